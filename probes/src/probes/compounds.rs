//! Bodies of several shapes, and what a body can be told of its mass, its freedom and its surface.

use firkin_harness::{Draw, Probe, Record};
use glam::{DMat3, DVec3, Vec3};

use super::kit::*;
use crate::oracle::{Spread, greatest, least};
use crate::scene::limits::MAX_SPIN;
use crate::scene::{
    Action, Body, BodyKind, Change, Collider, Combine, Filter, MapPiece, Material, Outfit, Scene,
    Shape,
};

pub fn probes() -> Vec<Probe> {
    vec![flush_parts(), tiled_twins(), mass_properties(), unlike_parts(), locks()]
}

/// A centred box of this size, cut into so many along each axis.
fn tiled(size: DVec3, [across, up, along]: [usize; 3]) -> Shape {
    let cell = size / xyz(across as f64, up as f64, along as f64);
    let tile = |at: usize| {
        let place = [at % across, at / across % up, at / across / up].map(|it| it as f64 + 0.5);
        Collider::new(cuboid(cell)).at(DVec3::from(place) * cell - size / 2.0)
    };
    Shape::Compound((0..across * up * along).map(tile).collect())
}

fn flush_floor(draw: &mut Draw) -> Case {
    let kind = [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic][draw.index() as usize % 3];
    let floor = tiled(xyz(12.0, 0.25, 4.0), [8 + draw.below(17), 1, 2 + draw.below(4)]);
    let floor = Body::new("floor", floor).kind(kind).at(DVec3::Y * 0.125);
    let shape = match draw.index() as usize / 3 % 4 {
        0 => cuboid(xyz(0.5, 0.3, 0.4)),
        1 => ball(0.15),
        2 => cylinder(0.25, 0.15),
        _ => tiled(xyz(0.5, 0.3, 0.4), [2, 1, 2]),
    };
    let slider =
        Body::new("slider", shape).mass(10.0).friction(0.0).turned(turn(DVec3::Y, draw.yaw()));
    let velocity = xyz(draw.range(2.0, 10.0), 0.0, draw.either_way(1.0));
    let slider = slider.at(xyz(-5.3, 0.4, draw.either_way(0.5))).moving(velocity);
    Case::new(on_ground(60).with_body(floor).with_body(slider), draw.yaw())
}

fn flush_parts() -> Probe {
    simulated(
        "flush-parts",
        "A box, a ball, a puck or a compound slides without friction over the seams of a fixed, \
         kinematic or dynamic compound of flush boxes, and feels none",
        flush_floor,
        |run, (), record| {
            let start = run.track("slider")[0];
            record.figure("jolted", run.most("slider", |it| it.velocity.distance(start.velocity)));
            record.figure("tipped", run.most("slider", |it| it.spin.length()));
            record.figure("depth", run.depth("slider"));
        },
    )
    .rules(&["compound-contacts"])
    .figure(speed("jolted").at_most(0.01))
    .figure(firkin_harness::Figure::new("tipped", "rad/s").at_most(0.05))
    .figure(metres("depth").at_most(0.001))
    .cases(12, 96, 4_000)
    .build()
}

/// From a box to its twin.
const ASIDE: DVec3 = DVec3::new(0.0, 0.0, 6.0);

fn twins(draw: &mut Draw) -> Case {
    let size = DVec3::from([(); 3].map(|()| draw.range(0.3, 1.0))) * xyz(1.5, 0.5, 1.5);
    let whole = Body::new("whole", cuboid(size)).at(xyz(-4.0, size.y / 2.0, -3.0));
    let (scene, whole) = match draw.index() % 3 {
        0 => (in_space(90), whole.turned(draw.rotation()).spinning(draw.direction() * 3.0)),
        1 => (on_ground(90), whole.moving(xyz(draw.range(2.0, 5.0), draw.range(0.0, 2.0), 0.0))),
        _ => (
            on_ground(90),
            whole.turned(turn(DVec3::Z, draw.range(0.1, 0.4))).at(xyz(0.0, 0.8, -3.0)),
        ),
    };
    let (shape, place) =
        (tiled(size, [2, 1, 1].map(|it| it + draw.below(3))), whole.position.as_dvec3());
    let twin = Body { shape, ..named("tiled", whole.clone()).at(place + ASIDE) };
    Case::new(scene.with_body(whole).with_body(twin), draw.yaw())
}

fn tiled_twins() -> Probe {
    simulated(
        "tiled-twins",
        "A box that is cut into up to 36 parts tumbles, skids and lands on an edge as the whole one does",
        twins,
        |run, (), record| {
            let both = || run.track("whole").iter().zip(run.track("tiled"));
            let apart = both().map(|(whole, tiled)| (whole.position + ASIDE).distance(tiled.position));
            let turned = both().map(|(a, b)| 2.0 * (a.rotation * b.rotation.conjugate()).xyz().length());
            record.figure("apart", greatest(apart));
            record.figure("turned_apart", greatest(turned));
            record.figure("depth", run.depth("tiled"));
        },
    )
    .rules(&["compound-contacts", "mass-properties"])
    .figure(metres("apart").at_most(0.01))
    .figure(radians("turned_apart").at_most(0.02))
    .figure(metres("depth").at_most(0.005))
    .build()
}

fn any_part(draw: &mut Draw) -> Collider {
    let kind = draw.below(KINDS);
    let part = Collider::new(draw.shape(kind, 0.1, 0.4)).turned(draw.rotation());
    let density = draw.chance(0.4).then(|| draw.scale(50.0, 2_000.0) as f32);
    Collider { density, ..part.at(draw.point_within(DVec3::splat(0.8))) }
}

/// At rest in space. At tick 0 it may gain and lose a part, and is then struck.
fn struck_compound(draw: &mut Draw) -> Case {
    let mut parts: Vec<_> = (0..2 + draw.below(5)).map(|_| any_part(draw)).collect();
    parts.push(Collider { sensor: Some(true), density: None, ..any_part(draw) });
    let mut body = Body::new("body", Shape::Compound(parts)).turned(draw.rotation());
    let (mass, case) = (body.kilograms(), draw.index());
    body.mass = (case % 2 == 1).then_some((mass * draw.range(1.0, 3.0)) as f32);
    body.centre_of_mass = (case % 3 == 1).then(|| draw.point_within(DVec3::splat(0.5)).as_vec3());
    if case % 4 >= 2 {
        body.inertia = Some(Vec3::from([(); 3].map(|()| (mass * draw.range(0.2, 0.4)) as f32)));
        body.inertia_axes = draw.rotation().as_quat();
    }
    let change = Change {
        add_part: (case % 5 >= 3).then(|| any_part(draw)),
        remove_part: (case % 5 % 2 == 0).then_some(1),
        impulse: Some((draw.direction() * mass * 0.3).as_vec3()),
        point: Some(draw.direction().as_vec3()),
        ..Change::default()
    };
    Case::new(
        in_space(30).with_body(body).with_event(0, Action::Change("body".into(), change.into())),
        0.0,
    )
}

/// The least and the most of an angular momentum that the limit on spin leaves: all of it, unless
/// the body starts past the limit or can tumble past it.
fn kept_under_the_spin_limit(momentum: DVec3, inertia: DMat3) -> [f64; 2] {
    let inverse = inertia.inverse();
    let spin = inverse * momentum;
    // Power iteration finds the axis of least inertia.
    let easiest = (0..64).fold(spin.normalize(), |axis, _| (inverse * axis).normalize());
    let fastest = (inverse * easiest).length() * momentum.length();
    [fastest, spin.length()].map(|it| least([f64::from(MAX_SPIN) / it, 1.0]))
}

/// Two balls have an axis of symmetry, and the limit on spin leaves out their roll about it.
fn axle_of(outfit: &Outfit) -> Option<DVec3> {
    let [a, b] = &outfit.colliders[..] else { return None };
    let is_plain = outfit.body.centre_of_mass.is_none() && outfit.body.inertia.is_none();
    let are_balls = [a, b].iter().all(|it| matches!(it.shape, Shape::Sphere { .. }));
    (is_plain && are_balls).then(|| (a.position - b.position).as_dvec3())
}

fn judge_blow(run: &Run, (): &(), record: &mut Record) {
    let Action::Change(_, change) = &run.scene.events[0].action else {
        unreachable!("it is struck")
    };
    let mut outfit = Outfit::of(&run.scene.bodies[0]);
    outfit.apply(change);
    let (Spread { centre, inertia }, mass) = (Spread::of_body(&outfit), outfit.mass());
    let [impulse, point] =
        [change.impulse, change.point].map(|it| it.unwrap_or_default().as_dvec3());
    let (start, end) = (run.track("body")[0], run.end("body"));
    let [from, to] = [start, end].map(|it| it.position + it.rotation * centre);
    let momentum = end.rotation * (inertia * (end.rotation.conjugate() * end.spin)) * mass;
    let given = start.rotation.conjugate() * (point - from).cross(impulse);
    let roll = axle_of(&outfit).map_or(DVec3::ZERO, |axle| given.project_onto(axle));
    let [low, high] = kept_under_the_spin_limit(given - roll, inertia * mass);
    let [roll, given] = [roll, given - roll].map(|it| start.rotation * it);
    let kept =
        roll + given * least([greatest([momentum.distance(roll) / given.length(), low]), high]);
    let errors = [
        ("momentum_error", (end.velocity * mass).distance(impulse)),
        ("path_error", ((to - from) * 2.0 * mass).distance(impulse)),
        ("angular_momentum_error", momentum.distance(kept)),
    ];
    errors.into_iter().for_each(|(name, error)| record.figure(name, error / impulse.length()));
}

fn mass_properties() -> Probe {
    simulated(
        "mass-properties",
        "A compound with densities, a sensor, a stated mass, centre or inertia, and parts added \
         and removed, takes a blow as the oracle's mass properties say",
        struck_compound,
        judge_blow,
    )
    .rules(&["mass-properties"])
    .figure(number("momentum_error").at_most(1e-4))
    .figure(number("path_error").at_most(1e-3))
    .figure(metres("angular_momentum_error").at_most(1e-3))
    .cases(20, 120, 10_000)
    .build()
}

/// It lies on its sole, and its keel reaches into the ground. Gives the friction between sole and ground.
fn sled(draw: &mut Draw) -> Case<f64> {
    let (own, theirs) = (draw.range(0.2, 0.9), draw.range(0.2, 0.9));
    let rules = [draw.index() % 6, draw.index() / 6 % 6].map(|it| Combine::NAMED[it as usize].0);
    let material =
        Material { friction: own as f32, friction_rule: rules[0], ..Material::default() };
    let sole = Collider { material: Some(material), ..Collider::new(cuboid(xyz(1.0, 0.1, 0.6))) };
    let mut keel = Collider::new(ball(0.1)).at(DVec3::NEG_Y * 0.05);
    match draw.chance(0.5) {
        true => keel.sensor = Some(true),
        false => keel.filter = Some(Filter { groups: 1, meets: !Filter::MAP.groups }),
    }
    let sled = Body::new("sled", Shape::Compound(vec![keel, sole])).friction(5.0);
    let ground =
        MapPiece { friction_rule: rules[1], ..MapPiece::ground(32.0, 2.0).friction(theirs) };
    let scene =
        Scene::new(15).with_map(ground).with_body(sled.at(DVec3::Y * 0.05).moving(DVec3::X * 4.0));
    Case::new(scene, draw.yaw()).given(rules[0].max(rules[1]).friction(own, theirs))
}

fn unlike_parts() -> Probe {
    simulated(
        "unlike-parts",
        "A sled skids by the friction of the part that touches, under each pair of combine rules. \
         A part that is a sensor, or does not meet the map, goes through it",
        sled,
        |run, friction, record| {
            let slowed = (4.0 - run.end("sled").velocity.x) * 4.0;
            record.figure("friction_error", (slowed / GRAVITY - friction).abs());
            record.figure("rose", run.travel("sled").y.abs());
        },
    )
    .rules(&["part-surfaces"])
    .figure(number("friction_error").at_most(0.001))
    .figure(metres("rose").at_most(0.001))
    .cases(36, 108, 4_000)
    .build()
}

/// Two bodies with the same locks: one flies alone, and the other is struck by a heavy ball.
fn locked_pair(draw: &mut Draw) -> Case {
    let (free, turning) = (draw.below(3), draw.below(4));
    let locked = Body {
        locked_position: [0, 1, 2].map(|axis| axis != free && draw.chance(0.7)),
        locked_rotation: [0, 1, 2].map(|axis| axis != turning),
        gravity_scale: draw.either_way(2.0) as f32,
        ..Body::new("struck", cuboid(xyz(0.8, 0.6, 0.4))).mass(10.0).turned(draw.rotation())
    };
    let flying =
        named("flying", locked.clone()).at(DVec3::X * 100.0).moving(draw.direction() * 3.0);
    let from = draw.direction();
    let shot =
        Body::new("shot", ball(0.1)).mass(30.0).at(from + draw.point_within(DVec3::splat(0.05)));
    let scene = Scene::new(60)
        .sleep(false)
        .with_body(locked)
        .with_body(flying)
        .with_body(shot.moving(from * -30.0));
    Case::new(scene, 0.0)
}

fn judge_locks(run: &Run, (): &(), record: &mut Record) {
    let (given, start) = (&run.scene.bodies[1], run.track("struck")[0]);
    let [held, unturning] =
        [given.locked_position, given.locked_rotation].map(|it| DVec3::from(it.map(f64::from)));
    let flight =
        given.velocity.as_dvec3() - DVec3::Y * GRAVITY * f64::from(given.gravity_scale) / 2.0;
    record.figure("flight_error", run.travel("flying").distance(flight * (1.0 - held)));
    record.figure("moved", run.most("struck", |it| (it.position * held).length()));
    let turned =
        |it: &Moment| 2.0 * ((it.rotation * start.rotation.conjugate()).xyz() * unturning).length();
    record.figure("turned", run.most("struck", turned));
    let free = run.track("shot")[0].velocity - DVec3::Y * GRAVITY;
    record.figure("shot_deflected", run.end("shot").velocity.distance(free));
    record.figure("depth", run.deepest());
}

fn locks() -> Probe {
    simulated(
        "locks",
        "A body keeps its locked axes through a blow of three times its mass, and along its free \
         ones flies by its own scale of gravity",
        locked_pair,
        judge_locks,
    )
    .rules(&["locked-axes"])
    .figure(metres("flight_error").at_most(0.001))
    .figure(metres("moved").at_most(1e-5))
    .figure(radians("turned").at_most(1e-4))
    .figure(speed("shot_deflected").at_least(0.5))
    .figure(metres("depth").at_most(0.005))
    .build()
}
