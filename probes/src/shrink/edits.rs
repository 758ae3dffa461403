//! The ways to make a scene simpler. Reading the result back refuses any that makes no sense.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use firkin_engine::Error;
use glam::{Quat, Vec3};

use crate::oracle::Link;
use crate::scene::{
    Action, Axis, Change, Freedom, Joint, JointAction, Scene, Shape, TimedCommand, names,
};
use crate::simulation::Simulation;

/// A number is rounded by no more than this share of it, or of 1 if it is less.
const MOST_ROUNDING: f32 = 0.05;

pub(super) fn ended_at(scene: &Scene, end: u32) -> Scene {
    let mut scene = Scene { ticks: end, ..scene.clone() };
    scene.events.retain(|event| event.tick < end);
    for player in &mut scene.players {
        player.commands.retain(|timed| timed.tick < end);
    }
    for [_, last] in scene.checks.iter_mut().filter_map(|check| check.ticks.as_mut()) {
        *last = end.min(*last);
    }
    scene
}

/// Starts from the state at a later tick, as nearly as a file can say it.
pub(super) fn begun_at(scene: &Scene, start: u32) -> Option<Scene> {
    let (mut samples, names) = (BTreeMap::new(), Vec::from_iter(names(scene)));
    let earlier = ended_at(scene, start);
    let rebuilds = |it: &Change| it.changes_the_parts() || it.retuning != Default::default();
    if earlier.events.iter().any(|it| matches!(&it.action, Action::Change(_, it) if rebuilds(it))) {
        return None;
    }
    let mut simulation = Simulation::new(&earlier).ok()?;
    let run = simulation.run(|tick, thing, sample| {
        samples.extend((tick == start).then(|| (names[thing].to_owned(), *sample)));
        Ok::<_, Error>(())
    });
    run.ok()?;
    let comes_later = |name: &str| {
        scene.events.iter().any(|it| it.tick >= start && it.action == Action::Add(name.into()))
    };
    let gone: Vec<_> =
        names.into_iter().filter(|it| !samples.contains_key(*it) && !comes_later(it)).collect();
    let mut later = Scene {
        ticks: scene.ticks - start,
        ..keeping(&scene.with_pieces_placed(start), |name| !gone.contains(&name))
    };
    let joint_later = |(joint, link): (&Joint, &Option<Link>)| {
        let added = Action::Joint(joint.name.clone(), JointAction::Add);
        let comes_later = scene.events.iter().any(|it| it.tick >= start && it.action == added);
        link.as_ref().map(as_it_stands).or(comes_later.then(|| joint.clone()))
    };
    later.joints =
        scene.joints.iter().zip(&simulation.linkage().links).filter_map(joint_later).collect();
    later.drop_loose_joints();
    for body in &mut later.bodies {
        if let Some(it) = samples.get(&body.name) {
            (body.position, body.rotation) = (it.position, it.rotation);
            (body.velocity, body.spin) = (it.velocity, it.spin);
        }
    }
    for mover in &mut later.movers {
        if let Some(it) = samples.get(&mover.name) {
            (mover.position, mover.velocity) = (it.position, it.velocity);
        }
    }
    for player in &mut later.players {
        if let Some(event) = samples.get(&player.name).and_then(|it| it.settings_from) {
            player.settings = Some(*earlier.settings_of(player, Some(event)));
        }
        player.feet = samples.get(&player.name).map_or(player.feet, |it| it.position);
        let first = TimedCommand { tick: 0, command: player.command_at(start) };
        let rest = player.commands.iter().filter(|it| it.tick > start);
        let rest = rest.map(|it| TimedCommand { tick: it.tick - start, ..*it });
        player.commands = [first].into_iter().chain(rest).collect();
    }
    let mut gravities: Vec<_> = earlier
        .events
        .iter()
        .filter_map(
            |it| if let Action::Gravity(new) = it.action { Some((it.tick, new)) } else { None },
        )
        .collect();
    gravities.sort_by_key(|it| it.0);
    later.gravity = gravities.last().map_or(later.gravity, |it| it.1);
    later.events.retain(|event| event.tick >= start);
    later.events.iter_mut().for_each(|event| event.tick -= start);
    later.changes().flat_map(|change| &mut change.until).for_each(|until| *until -= start);
    for ticks in later.checks.iter_mut().filter_map(|check| check.ticks.as_mut()) {
        *ticks = ticks.map(|tick| tick.saturating_sub(start).max(1));
    }
    (start > 0).then_some(later)
}

/// The joint with each end where it has got to, and with what events have made of its axes.
fn as_it_stands(link: &Link) -> Joint {
    let [first, second] = link.frames.map(|it| (it.position.as_vec3(), it.rotation.as_quat()));
    let mut joint = Joint {
        anchor: first.0,
        rotation: first.1,
        second_anchor: Some(second.0),
        second_rotation: Some(second.1),
        ..link.joint.clone()
    };
    if joint.freedoms() != link.freedoms {
        (joint.main, joint.swing_limit, joint.axes) = Default::default();
        let each = Axis::all().zip(link.freedoms).zip(joint.freedoms());
        let differing = each.filter(|((_, own), usual)| own != usual && *own != Freedom::default());
        joint.axes = differing.map(|it| it.0).collect();
    }
    joint
}

/// With only the things whose names `stays` takes, their joints and their events.
pub(super) fn keeping(scene: &Scene, stays: impl Fn(&str) -> bool) -> Scene {
    let mut less = scene.clone();
    less.bodies.retain(|body| stays(&body.name));
    less.players.retain(|player| stays(&player.name));
    less.movers.retain(|mover| stays(&mover.name));
    let is_of_no_thing = |action: &Action| matches!(action, Action::Joint(..) | Action::Piece(..));
    less.events.retain(|it| is_of_no_thing(&it.action) || it.action.subject().is_none_or(&stays));
    less.events.retain(
        |it| !matches!(&it.action, Action::Change(_, it) if !it.held_body().is_none_or(&stays)),
    );
    less.drop_loose_joints();
    less
}

/// How many things, pieces of map, waters, joints, parts of compounds, events and commands there are to remove.
pub(super) fn parts(scene: &Scene) -> usize {
    let commands: usize = scene.players.iter().map(|player| player.commands.len()).sum();
    let parts = |shape: &Shape| if let Shape::Compound(parts) = shape { parts.len() } else { 0 };
    let parts: usize = scene.bodies.iter().map(|body| parts(&body.shape)).sum();
    parts
        + scene.joints.len()
        + names(scene).count()
        + scene.map.len()
        + scene.water.len()
        + scene.pieces.len()
        + scene.events.len()
        + commands
}

/// It keeps any thing that is checked. `None` if that leaves nothing to remove.
pub(super) fn without(scene: &Scene, parts: Range<usize>) -> Option<Scene> {
    let (mut less, mut place) = (scene.clone(), 0..);
    let mut stays = || place.next().is_some_and(|place| !parts.contains(&place));
    less.map.retain(|_| stays());
    less.water.retain(|_| stays());
    less.pieces.retain(|_| stays());
    let is_checked = |name: &str| scene.checks.iter().any(|check| check.name == name);
    let left: BTreeSet<_> = names(scene).filter(|name| stays() || is_checked(name)).collect();
    less.joints.retain(|_| stays());
    for body in &mut less.bodies {
        if let Shape::Compound(parts) = &mut body.shape {
            let first = parts[0].clone();
            parts.retain(|_| stays());
            parts.extend(parts.is_empty().then_some(first));
        }
    }
    less.events.retain(|_| stays());
    less.players.iter_mut().for_each(|player| player.commands.retain(|_| stays()));
    Some(keeping(&less, |name| left.contains(name))).filter(|less| less != scene)
}

/// `thing` counts the pieces of map, and then the bodies.
pub(super) fn unturned(scene: &Scene, thing: usize) -> Scene {
    let mut scene = scene.clone();
    let pieces = scene.map.iter_mut().map(|piece| &mut piece.rotation);
    let mut rotations = pieces.chain(scene.bodies.iter_mut().map(|body| &mut body.rotation));
    if let Some(rotation) = rotations.nth(thing) {
        *rotation = Quat::IDENTITY;
    }
    scene
}

pub(super) fn count_numbers(scene: &Scene) -> usize {
    numbers(&mut scene.clone()).len()
}

/// The scene with one of its numbers made rounder, roundest first.
pub(super) fn rounder(scene: &Scene, number: usize) -> Vec<Scene> {
    let (x, is_motion) = numbers(&mut scene.clone())
        .into_iter()
        .map(|(x, is)| (*x, is))
        .nth(number)
        .unwrap_or_default();
    // Adding zero turns -0 into 0.
    let rounded = [1.0, 10.0, 100.0, 1000.0].map(|scale| (x * scale).round() / scale + 0.0);
    let is_near = |new: &f32| (new - x).abs() <= MOST_ROUNDING * x.abs().clamp(1.0, f32::MAX);
    let values = is_motion.then_some(0.0).into_iter().chain(rounded.into_iter().filter(is_near));
    let mut values: Vec<_> = values.take_while(|&new| new != x).collect();
    values.dedup();
    let with = |value| {
        let mut scene = scene.clone();
        *numbers(&mut scene)[number].0 = value;
        scene
    };
    values.into_iter().map(with).collect()
}

/// Each number that may be rounded, and whether it is of a motion, which may be stilled too.
fn numbers(scene: &mut Scene) -> Vec<(&mut f32, bool)> {
    let (mut plain, mut motions) = (Vec::new(), Vec::new());
    for piece in &mut scene.map {
        plain.extend(components(&mut piece.position));
        plain.extend([&mut piece.friction, &mut piece.restitution]);
    }
    for body in &mut scene.bodies {
        motions
            .extend(components(&mut body.velocity).into_iter().chain(components(&mut body.spin)));
        plain.extend(components(&mut body.position).into_iter().chain(&mut body.mass));
        plain.extend([&mut body.friction, &mut body.restitution]);
        plain.extend(lengths(&mut body.shape));
    }
    for joint in &mut scene.joints {
        plain.extend(joint.main.limits.iter_mut().flatten());
        // To round one of two anchors would open the joint.
        plain.extend(
            components(&mut joint.anchor).into_iter().filter(|_| joint.second_anchor.is_none()),
        );
    }
    plain.extend(scene.players.iter_mut().flat_map(|player| components(&mut player.feet)));
    for mover in &mut scene.movers {
        motions.extend(components(&mut mover.velocity));
        plain
            .extend(components(&mut mover.position).into_iter().chain(components(&mut mover.size)));
    }
    for event in &mut scene.events {
        if let Action::Change(_, change) = &mut event.action {
            let Change { velocity, impulse, throw, hold, .. } = &mut **change;
            motions.extend([velocity, impulse, throw].into_iter().flatten().flat_map(components));
            plain.extend(hold.iter_mut().flatten().flat_map(|it| components(&mut it.offset)));
        }
    }
    motions.into_iter().map(|x| (x, true)).chain(plain.into_iter().map(|x| (x, false))).collect()
}

fn components(vector: &mut Vec3) -> [&mut f32; 3] {
    [&mut vector.x, &mut vector.y, &mut vector.z]
}

fn lengths(shape: &mut Shape) -> Vec<&mut f32> {
    match shape {
        Shape::Sphere { radius } => vec![radius],
        Shape::Box { size } => components(size).into(),
        Shape::Capsule { radius, half_length } | Shape::Cylinder { radius, half_length } => {
            vec![radius, half_length]
        }
        Shape::Hull(_) => Vec::new(),
        Shape::Compound(parts) => {
            let each =
                parts.iter_mut().map(|it| (components(&mut it.position), lengths(&mut it.shape)));
            each.flat_map(|(position, own)| own.into_iter().chain(position)).collect()
        }
    }
}
