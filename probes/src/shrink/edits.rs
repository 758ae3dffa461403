//! The ways to make a scene simpler. Reading the result back refuses any that makes no sense.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{Quat, Vec3};

use super::watch;
use crate::scene::{Action, Scene, Shape, TimedCommand, names};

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
    watch(&ended_at(scene, start), |tick, name, sample| {
        samples.extend((tick == start).then(|| (name.to_owned(), *sample)));
    })?;
    let comes_later = |name: &str| {
        scene.events.iter().any(|it| it.tick >= start && it.action == Action::Add(name.into()))
    };
    let gone: Vec<_> =
        names.into_iter().filter(|it| !samples.contains_key(*it) && !comes_later(it)).collect();
    let mut later =
        Scene { ticks: scene.ticks - start, ..keeping(scene, |name| !gone.contains(&name)) };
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
        player.feet = samples.get(&player.name).map_or(player.feet, |it| it.position);
        let first = TimedCommand { tick: 0, command: player.command_at(start) };
        let rest = player.commands.iter().filter(|it| it.tick > start);
        let rest = rest.map(|it| TimedCommand { tick: it.tick - start, ..*it });
        player.commands = [first].into_iter().chain(rest).collect();
    }
    later.events.retain(|event| event.tick >= start);
    later.events.iter_mut().for_each(|event| event.tick -= start);
    later.changes().flat_map(|change| &mut change.until).for_each(|until| *until -= start);
    for ticks in later.checks.iter_mut().filter_map(|check| check.ticks.as_mut()) {
        *ticks = ticks.map(|tick| tick.saturating_sub(start).max(1));
    }
    (start > 0).then_some(later)
}

/// With only the things whose names `stays` takes, and their events.
pub(super) fn keeping(scene: &Scene, stays: impl Fn(&str) -> bool) -> Scene {
    let mut less = scene.clone();
    less.bodies.retain(|body| stays(&body.name));
    less.players.retain(|player| stays(&player.name));
    less.movers.retain(|mover| stays(&mover.name));
    less.events.retain(|event| event.action.subject().is_none_or(&stays));
    less
}

/// How many things, pieces of map, waters, events and commands there are to remove.
pub(super) fn parts(scene: &Scene) -> usize {
    let commands: usize = scene.players.iter().map(|player| player.commands.len()).sum();
    names(scene).count() + scene.map.len() + scene.water.len() + scene.events.len() + commands
}

/// It keeps any thing that is checked. `None` if that leaves nothing to remove.
pub(super) fn without(scene: &Scene, parts: Range<usize>) -> Option<Scene> {
    let (mut less, mut place) = (scene.clone(), 0..);
    let mut stays = || place.next().is_some_and(|place| !parts.contains(&place));
    less.map.retain(|_| stays());
    less.water.retain(|_| stays());
    let is_checked = |name: &str| scene.checks.iter().any(|check| check.name == name);
    let left: BTreeSet<_> = names(scene).filter(|name| stays() || is_checked(name)).collect();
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
    fn parts(vector: &mut Vec3) -> [&mut f32; 3] {
        [&mut vector.x, &mut vector.y, &mut vector.z]
    }
    let (mut plain, mut motions) = (Vec::new(), Vec::new());
    for piece in &mut scene.map {
        plain.extend(parts(&mut piece.position));
        plain.extend([&mut piece.friction, &mut piece.restitution]);
    }
    for body in &mut scene.bodies {
        motions.extend(parts(&mut body.velocity).into_iter().chain(parts(&mut body.spin)));
        plain.extend(parts(&mut body.position).into_iter().chain(&mut body.mass));
        plain.extend([&mut body.friction, &mut body.restitution]);
        match &mut body.shape {
            Shape::Sphere { radius } => plain.push(radius),
            Shape::Box { size } => plain.extend(parts(size)),
            Shape::Capsule { radius, half_length } | Shape::Cylinder { radius, half_length } => {
                plain.extend([radius, half_length]);
            }
            Shape::Hull(_) => {}
        }
    }
    plain.extend(scene.players.iter_mut().flat_map(|player| parts(&mut player.feet)));
    for mover in &mut scene.movers {
        motions.extend(parts(&mut mover.velocity));
        plain.extend(parts(&mut mover.position).into_iter().chain(parts(&mut mover.size)));
    }
    motions.into_iter().map(|x| (x, true)).chain(plain.into_iter().map(|x| (x, false))).collect()
}
