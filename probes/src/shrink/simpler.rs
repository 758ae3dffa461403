//! Edits that change what a scene is about, and so suit only a failure that any scene could show.

use glam::{DVec3, Quat, Vec3};

use super::edits::keeping;
use crate::oracle::{Pose, Solid, gap};
use crate::scene::{
    Abilities, Body, Collider, Filter, Freedom, HullPoints, Joint, MapForm, MapPiece,
    PlayerSettings, Scene, Shape, Thing,
};

pub(super) const OF_A_SCENE: [fn(&mut Scene); 17] = [
    |scene| {
        (scene.map, scene.water) = scene.scenery_at(Some(scene.ticks));
        scene.pieces.clear();
        scene.drop_loose_events();
    },
    |scene| (scene.ticks, scene.rate) = ((scene.ticks * 60).div_ceil(scene.rate), 60),
    |scene| scene.gravity = Scene::new(0).gravity,
    |scene| scene.sleep = true,
    |scene| scene.rides = false,
    |scene| (scene.player_push_mass, scene.player_settings) = Default::default(),
    |scene| scene.players.iter_mut().for_each(|player| player.settings = None),
    |scene| each_player(scene, |it| *it = it.abilities.into()),
    |scene| each_player(scene, |it| it.abilities.mass = None),
    |scene| each_player(scene, |it| it.abilities.solid = false),
    |scene| {
        each_player(scene, |it| {
            it.abilities = Abilities {
                mass: it.abilities.mass,
                solid: it.abilities.solid,
                ..Abilities::default()
            }
        })
    },
    |scene| scene.map.iter_mut().for_each(|piece| piece.friction = 0.5),
    |scene| scene.map.iter_mut().for_each(|piece| piece.restitution = 0.0),
    |scene| scene.map.iter_mut().for_each(|piece| piece.rotation = Quat::IDENTITY),
    |scene| {
        scene
            .map
            .iter_mut()
            .for_each(|it| (it.friction_rule, it.restitution_rule) = Default::default())
    },
    |scene| scene.bodies.iter_mut().for_each(|body| body.mass = None),
    |scene| scene.map.iter_mut().for_each(in_one_cell),
];

pub(super) const OF_A_BODY: [fn(&mut Body); 17] = [
    |body| body.spin = Vec3::ZERO,
    |body| body.velocity = Vec3::ZERO,
    |body| body.rotation = Quat::IDENTITY,
    |body| body.friction = 0.5,
    |body| body.restitution = 0.0,
    |body| {
        (body.rolling_resistance, body.linear_damping, body.angular_damping) = Default::default()
    },
    |body| (body.filter, body.sensor) = (Filter::BODY, false),
    |body| with_half_the_points(body, 0),
    |body| with_half_the_points(body, 1),
    |body| (body.friction_rule, body.restitution_rule) = Default::default(),
    |body| body.centre_of_mass = None,
    |body| (body.inertia, body.inertia_axes) = Default::default(),
    |body| body.gravity_scale = 1.0,
    |body| body.locked_position = [false; 3],
    |body| body.locked_rotation = [false; 3],
    with_plain_parts,
    as_its_only_part,
];

pub(super) const OF_A_JOINT: [fn(&mut Joint); 8] = [
    |joint| joint.breaks_at = [None; 2],
    |joint| joint.collide = false,
    |joint| joint.swing_limit = None,
    |joint| each_freedom(joint, |it| it.motor = None),
    |joint| each_freedom(joint, |it| it.friction = None),
    |joint| each_freedom(joint, |it| it.limits = it.limits.filter(|_| it.is_locked())),
    |joint| (joint.second_anchor, joint.second_rotation) = (None, None),
    |joint| joint.rotation = Quat::IDENTITY,
];

fn each_player(scene: &mut Scene, edit: fn(&mut PlayerSettings)) {
    scene.players.iter_mut().flat_map(|player| &mut player.settings).for_each(edit);
    scene.changes().flat_map(|change| &mut change.settings).for_each(edit);
}

fn each_freedom(joint: &mut Joint, edit: fn(&mut Freedom)) {
    joint.axes.iter_mut().map(|it| &mut it.1).chain([&mut joint.main]).for_each(edit);
    joint.axes.retain(|it| it.1 != Freedom::default());
}

fn with_plain_parts(body: &mut Body) {
    let Shape::Compound(parts) = &mut body.shape else { return };
    for part in parts {
        (part.material, part.filter, part.sensor, part.density) = Default::default();
    }
}

fn as_its_only_part(body: &mut Body) {
    let Shape::Compound(parts) = &body.shape else { return };
    let [Collider { shape, position, rotation, .. }] = &parts[..] else { return };
    let pose = Pose::new(body.position, body.rotation).carry(Pose::new(*position, *rotation));
    *body = Body { shape: shape.clone(), ..body.clone() }.at(pose.position).turned(pose.rotation);
}

fn in_one_cell(piece: &mut MapPiece) {
    if let MapForm::Ground { size, cell } = &mut piece.form {
        *cell = size.max_element();
    }
}

fn with_half_the_points(body: &mut Body, first: usize) {
    if let Shape::Hull(hull) = &body.shape {
        let half = HullPoints::new(hull.points().iter().copied().skip(first).step_by(2).collect());
        if half.wrapped().is_some() {
            body.shape = Shape::Hull(half);
        }
    }
}

pub(super) fn triangles(scene: &Scene) -> usize {
    scene.whole_map().map(|piece| piece.form.triangle_count() as usize).sum()
}

/// With only so many triangles of its meshes, those nearest to `place`. Other pieces stay whole.
pub(super) fn cropped(scene: &Scene, place: DVec3, kept: usize) -> Option<Scene> {
    let (point, mut gaps) = (Solid::sphere(place, 0.0), Vec::new());
    let _ = scene.with_triangles(|number, corners| {
        gaps.push((gap(&point, &Solid::triangle(corners)), number));
        false
    });
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let &farthest = gaps.get(kept)?;
    Some(scene.with_triangles(|number, corners| {
        (gap(&point, &Solid::triangle(corners)), number) < farthest
    }))
}

/// With only so many things: `thing`, and those that start nearest to it.
pub(super) fn with_the_nearest(scene: &Scene, thing: usize, kept: usize) -> Option<Scene> {
    let place = |thing: Thing| match thing {
        Thing::Body(body) => body.position,
        Thing::Player(player) => player.feet,
        Thing::Mover(mover) => mover.position,
    };
    let (own, mut things) = (scene.thing(thing), Vec::from_iter(scene.things()));
    let distance =
        |it: &Thing| (it.name() != own.name(), place(*it).distance(place(own)).to_bits());
    things.sort_by_key(distance);
    let nearest = things.get(..kept)?;
    Some(keeping(scene, |name| nearest.iter().any(|it| it.name() == name)))
}
