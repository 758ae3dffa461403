//! Any scene within the limits comes back from its file bit for bit.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Vec2, Vec3};
use quickcheck::{Arbitrary, Gen, QuickCheck};

use crate::scene::{
    Action, Body, BodyKind, Change, Check, Column, Command, Event, Filter, Hold, MapForm, MapPiece,
    Mover, MoverKind, Player, PlayerSettings, Scene, Seat, Shape, Water, limits,
};

/// Any bits within the range, its ends and both zeros included.
fn float(source: &mut Gen, range: RangeInclusive<f32>) -> f32 {
    loop {
        let (bits, share) =
            (f32::from_bits(u32::arbitrary(source)), f32::from(i16::arbitrary(source)) / 32_768.0);
        let choices =
            [bits, bits, share, share * range.end(), 0.0, -0.0, *range.start(), *range.end()];
        let number = *source.choose(&choices).unwrap();
        if range.contains(&number) {
            return number;
        }
    }
}

fn vector(source: &mut Gen, range: RangeInclusive<f32>) -> Vec3 {
    Vec3::from(std::array::from_fn(|_| float(source, range.clone())))
}

fn rotation(source: &mut Gen) -> DQuat {
    DQuat::from_vec4(vector(source, -1.0..=1.0).extend(float(source, 1e-9..=1.0)).as_dvec4())
}

fn below(source: &mut Gen, count: u32) -> u32 {
    u32::arbitrary(source) % count
}

fn name(source: &mut Gen, index: u32) -> String {
    let awkward = source.choose(&["", "\"", "'", "\\", ".x", "'''\"\"\"", " # "]).unwrap();
    format!("{index}:{awkward}{}", String::arbitrary(source).replace(char::is_control, ""))
}

fn piece(source: &mut Gen) -> MapPiece {
    let size = vector(source, 0.001..=100.0);
    let piece = match below(source, 4) {
        0 => MapPiece::new(MapForm::Ground {
            size: size.truncate(),
            cell: float(source, 1.0..=10.0),
        }),
        1 => MapPiece::block(size.as_dvec3()),
        2 => MapPiece::bound(size.as_dvec3()),
        _ => MapPiece::triangles(
            [(); 4].map(|()| vector(source, -99.0..=99.0).as_dvec3()),
            [[0, 1, 2], [3, 2, 1]],
        ),
    };
    piece
        .at(vector(source, -16_000.0..=16_000.0).as_dvec3())
        .turned(rotation(source))
        .friction(float(source, limits::FRICTION).into())
        .restitution(float(source, limits::RESTITUTION).into())
        .rolling_resistance(float(source, limits::ROLLING_RESISTANCE).into())
}

fn body(source: &mut Gen, index: u32) -> Body {
    let size = vector(source, 0.001..=100.0);
    let (radius, half_length) = (size.x, size.y);
    let shapes = [
        Shape::Sphere { radius },
        Shape::Capsule { radius, half_length },
        Shape::Box { size },
        Shape::Cylinder { radius, half_length },
        Shape::Hull(crate::scene::HullPoints::new(
            [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::ONE].map(|corner| corner * (size + 1.0)).to_vec(),
        )),
    ];
    let kind = *source.choose(&BodyKind::ALL).unwrap();
    let fastest = if kind == BodyKind::Fixed { 0.0 } else { 100.0 };
    let body = Body::new(name(source, index), source.choose(&shapes).unwrap().clone())
        .kind(kind)
        .at(vector(source, -16_384.0..=16_384.0).as_dvec3())
        .turned(rotation(source))
        .moving(vector(source, -fastest..=fastest).as_dvec3())
        .spinning(vector(source, -fastest..=fastest).as_dvec3())
        .friction(float(source, limits::FRICTION).into())
        .restitution(float(source, limits::RESTITUTION).into())
        .rolling_resistance(float(source, limits::ROLLING_RESISTANCE).into())
        .damping(float(source, limits::DAMPING).into(), float(source, limits::DAMPING).into());
    let [sensor, reports_contacts] = [(); 2].map(|()| bool::arbitrary(source));
    let body = Body { filter: filter(source), sensor, reports_contacts, ..body };
    if bool::arbitrary(source) { body.mass(float(source, limits::MASS).into()) } else { body }
}

fn filter(source: &mut Gen) -> Filter {
    let any = Filter { groups: u32::arbitrary(source), meets: u32::arbitrary(source) };
    *source.choose(&[any, Filter::BODY]).unwrap()
}

/// One for each of a body, a player and a mover, with all that each can be told.
fn changes(source: &mut Gen, body: &Body, carrier: Option<&Mover>) -> [Change; 3] {
    let (kind, settings, turned) = (body.kind, Some(settings(source)), rotation(source));
    let mut any = |is_taken: bool| is_taken.then(|| vector(source, -99.0..=99.0));
    let (moves, feels) = (kind != BodyKind::Fixed, kind == BodyKind::Dynamic);
    let of_a_body = Change {
        position: any(true),
        velocity: any(moves),
        spin: any(moves),
        impulse: any(feels),
        angular_impulse: any(feels),
        force: any(feels),
        torque: any(feels),
        point: any(feels),
        until: Some(70),
        ..Change::default()
    };
    let rotation_held = moves.then(|| turned.normalize().as_quat());
    let hold =
        any(feels).map(|offset| Hold { body: body.name.clone(), offset, rotation: rotation_held });
    let of_a_player = Change {
        position: any(true),
        velocity: any(moves),
        impulse: any(feels),
        dead: Some(feels),
        settings,
        hold: Some(hold),
        throw: any(moves),
        ..Change::default()
    };
    let seat = carrier.zip(any(true)).map(|(it, offset)| Seat { carrier: it.name.clone(), offset });
    let (position, velocity, steer) = (any(true), any(true), any(true).map(Vec3::truncate));
    let of_a_mover =
        Change { position, velocity, steer, seat: Some(seat), eject: true, ..Change::default() };
    let (rotation, filter) = (Some(rotation(source).normalize().as_quat()), Some(filter(source)));
    [Change { rotation, filter, ..of_a_body }, of_a_player, of_a_mover]
}

fn settings(source: &mut Gen) -> PlayerSettings {
    let mut settings = PlayerSettings::default();
    if bool::arbitrary(source) {
        settings.keyed().into_iter().for_each(|(_, setting)| *setting *= float(source, 0.9..=1.1));
        for (_, setting) in settings.optional() {
            *setting = bool::arbitrary(source).then(|| float(source, 0.5..=1e6));
        }
        settings.abilities.solid = bool::arbitrary(source);
    }
    settings
}

fn player(source: &mut Gen, index: u32) -> Player {
    let mut player = Player::new(name(source, index), DVec3::from(vector(source, -99.0..=99.0)));
    player.settings = bool::arbitrary(source).then(|| settings(source));
    player.user_data = u64::arbitrary(source);
    for _ in 0..below(source, 4) {
        let movement = Vec2::new(float(source, -0.71..=0.71), float(source, -0.71..=0.71));
        let [sprint, crouch, jump] = [(); 3].map(|()| bool::arbitrary(source));
        player = player.starting_at(below(source, 200), Command { movement, sprint, crouch, jump });
    }
    player
}

fn mover(source: &mut Gen, index: u32, carrier: Option<&Mover>) -> Mover {
    let (size, position) = (vector(source, limits::BOX_SIZE), vector(source, -99.0..=99.0));
    let mut mover = Mover::new(name(source, index), size.into(), position.into())
        .kind(*source.choose(&MoverKind::ALL).unwrap())
        .moving(vector(source, -99.0..=99.0).into())
        .push_mass(float(source, limits::PUSH_MASS).into());
    mover.gravity_scale = float(source, limits::GRAVITY_SCALE);
    (mover.eject, mover.reports_contacts, mover.user_data) = Arbitrary::arbitrary(source);
    (mover.step_height, mover.meets) = (float(source, limits::STEP_HEIGHT), filter(source).meets);
    match carrier {
        Some(carrier) => mover.riding(&carrier.name, vector(source, -9.0..=9.0).into()),
        None => mover,
    }
}

fn check(source: &mut Gen, name: &str) -> Check {
    let column = source.choose(&Column::NAMED).unwrap().0;
    let bound = f64::from(float(source, -1e30..=1e30)) / 3.0;
    match below(source, 3) {
        0 => Check::at_least(name, column, bound),
        1 => Check::at_most(name, column, bound).during(below(source, 50), 100),
        _ => Check { min: Some(bound), ..Check::at_most(name, column, bound) },
    }
}

#[derive(Clone, Debug)]
struct AnyScene(Scene);

impl Arbitrary for AnyScene {
    fn arbitrary(source: &mut Gen) -> Self {
        let mut scene = Scene::new(100 + below(source, 1_000))
            .rate(10 + below(source, 991))
            .gravity(vector(source, -500.0..=500.0).as_dvec3())
            .sleep(bool::arbitrary(source))
            .rides(bool::arbitrary(source));
        scene.player_push_mass = bool::arbitrary(source).then(|| float(source, limits::PUSH_MASS));
        (scene.separation, scene.laws) = (bool::arbitrary(source), bool::arbitrary(source));
        scene.player_settings = settings(source);
        for index in 0..below(source, 4) {
            let (body, player) = (body(source, 2 * index), player(source, 2 * index + 1));
            let mover = mover(source, 100 + index, scene.movers.last());
            let (size, position) = (vector(source, limits::MAP_SIZE), vector(source, -99.0..=99.0));
            let names = [&body.name, &player.name, &mover.name].map(String::clone);
            let changes = names.into_iter().zip(changes(source, &body, scene.movers.last()));
            let actions = [Action::Add(body.name.clone()), Action::Separation(index == 1)];
            let actions = actions
                .into_iter()
                .chain(changes.map(|(name, it)| Action::Change(name, it.into())));
            scene.events.extend(actions.map(|action| Event { tick: index, action }));
            scene = scene
                .with_water(Water { size, position })
                .with_mover(mover)
                .with_map(piece(source))
                .with_check(check(source, &body.name))
                .with_removal(4 + below(source, 200), &player.name)
                .with_body(body)
                .with_player(player);
        }
        Self(scene)
    }
}

#[test]
fn any_scene_comes_back_from_its_file_bit_for_bit() {
    // Unlike `==`, `Debug` tells 0.0 from -0.0.
    let comes_back: fn(AnyScene) -> bool = |AnyScene(scene)| {
        format!("{:?}", Scene::parse(&scene.to_toml()).unwrap()) == format!("{scene:?}")
    };
    QuickCheck::new().rng(Gen::from_size_and_seed(20, 1)).tests(1_000).quickcheck(comes_back);
}
