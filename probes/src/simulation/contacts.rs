//! Firkin's contact points, for the viewer.

use std::collections::BTreeMap;

use firkin_engine::{BodyKind, Capsule, Filter, PlayerState, World, inspect};
use glam::Vec3;

use super::Touch;
use crate::scene::PlayerSettings;

/// Metres. The engine keeps points that are farther off, for a body that is closing fast.
const NEAR: f32 = 0.02;
/// Metres by which a player's capsule is swollen to find what it touches.
const FEELER: f32 = 0.005;

/// The engine's own points, from a copy of the world in which nothing sleeps. `things` has the number of
/// each body by its index.
pub fn of_bodies(world: &World, things: &BTreeMap<u32, usize>) -> Vec<Touch> {
    let mut awake = world.clone();
    for (id, body) in world.bodies() {
        if body.kind() == BodyKind::Dynamic && body.is_asleep() {
            awake.set_motion(id, Vec3::ZERO, Vec3::ZERO).expect("a body can be told to rest");
        }
    }
    let near = inspect::contacts(&awake).into_iter().filter(|it| it.separation <= NEAR);
    near.filter_map(|inspect::ContactPoint { body, point, normal, separation, .. }| {
        Some(Touch { thing: *things.get(&body)?, point: point.as_vec3(), normal, separation })
    })
    .collect()
}

/// A player has no manifolds, so the map and the bodies are each felt for: below, and higher up.
pub fn of_player(
    thing: usize,
    state: &PlayerState,
    settings: &PlayerSettings,
    world: &World,
) -> Vec<Touch> {
    let (radius, height) = (settings.radius, settings.height_if(state.is_crouched()));
    let at = |y: f32| state.feet() + Vec3::Y * y;
    let mut touches: Vec<Touch> = Vec::new();
    for meets in [Filter::MAP, !Filter::MAP] {
        let solids = world.solids().filtered(Filter::new(Filter::PLAYERS, meets));
        for foot in [radius, radius + 4.0 * FEELER] {
            let capsule = Capsule::new(at(foot), at(height - radius), radius + FEELER);
            let overlap = capsule.ok().and_then(|capsule| solids.overlap(&capsule));
            let is_new = |normal: Vec3| touches.iter().all(|old| old.normal.dot(normal) < 0.99);
            if let Some(it) = overlap.filter(|it| is_new(it.normal)) {
                let separation = FEELER - it.depth;
                touches.push(Touch { thing, point: it.point, normal: it.normal, separation });
            }
        }
    }
    touches
}
