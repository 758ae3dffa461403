//! What is kept of a run for the viewer: poses, depths and contacts, thinned if there are too many.

use std::ops::Range;

use firkin_engine::{BodyKind, Capsule, Filter, World, inspect};
use glam::Vec3;

use super::{Sample, names};
use crate::oracle::greatest;
use crate::scene::Scene;

/// These three keep a page to some 20 MB.
const MOST_FRAMES: u64 = 4_000;
const MOST_SAMPLES: u64 = 120_000;
const MOST_TOUCHES: u64 = 160_000;
/// Metres. The engine keeps points that are farther off, for a body that is closing fast.
const NEAR: f32 = 0.02;
/// Metres by which a player's capsule is swollen to find what it touches.
const FEELER: f32 = 0.005;

#[derive(Clone)]
pub struct Film {
    pub frames: Vec<Frame>,
    /// Ticks between frames. A tick with the greatest depth so far is kept besides.
    pub stride: u32,
    /// The most in one frame, and whether any frame had more.
    pub most_touches: usize,
    pub has_lost_touches: bool,
    players: Range<usize>,
    last_tick: u32,
    deepest: f64,
}

#[derive(Clone)]
pub struct Frame {
    pub tick: u32,
    pub samples: Vec<(usize, Sample)>,
    /// In order of their things.
    pub touches: Vec<Touch>,
}

/// A contact point of one thing, whose `normal` pushes that thing.
#[derive(Clone, Copy)]
pub struct Touch {
    pub thing: usize,
    pub point: Vec3,
    pub normal: Vec3,
    pub separation: f32,
}

impl Film {
    pub(super) fn new(scene: &Scene) -> Self {
        let (ticks, things) = (u64::from(scene.ticks) + 1, names(scene).count() as u64);
        let stride = ticks.div_ceil(MOST_FRAMES).max((ticks * things).div_ceil(MOST_SAMPLES));
        Self {
            frames: Vec::new(),
            stride: stride.min(ticks) as u32,
            most_touches: (MOST_TOUCHES / ticks.div_ceil(stride)) as usize,
            has_lost_touches: false,
            players: scene.bodies.len()..scene.bodies.len() + scene.players.len(),
            last_tick: scene.ticks,
            deepest: 0.0,
        }
    }

    pub(super) fn see(&mut self, tick: u32, samples: &[(usize, Sample)], world: &World) {
        let is_due = |tick: u32| tick.is_multiple_of(self.stride) || tick == self.last_tick;
        let depth = greatest(samples.iter().map(|(_, sample)| sample.depth));
        // The start is as it was given, so only what a step leaves counts as worst.
        if tick > 0 && depth > self.deepest {
            self.deepest = depth;
            self.frames.pop_if(|frame| !is_due(frame.tick));
        } else if !is_due(tick) {
            return;
        }
        let mut touches = of_bodies(world);
        let players = samples.iter().filter(|(thing, _)| self.players.contains(thing));
        touches.extend(players.flat_map(|(thing, sample)| of_player(*thing, sample, world)));
        if touches.len() > self.most_touches {
            touches.sort_by(|a, b| a.separation.total_cmp(&b.separation));
            touches.truncate(self.most_touches);
            self.has_lost_touches = true;
        }
        touches.sort_by_key(|touch| touch.thing);
        self.frames.push(Frame { tick, samples: samples.to_vec(), touches });
    }
}

/// The engine's own points, from a copy of the world in which nothing sleeps.
fn of_bodies(world: &World) -> Vec<Touch> {
    let mut awake = world.clone();
    for (id, body) in world.bodies() {
        if body.kind() == BodyKind::Dynamic && body.is_asleep() {
            awake.set_motion(id, Vec3::ZERO, Vec3::ZERO).expect("a body can be told to rest");
        }
    }
    let near = inspect::contacts(&awake).into_iter().filter(|it| it.separation <= NEAR);
    near.map(|inspect::ContactPoint { body, point, normal, separation }| Touch {
        thing: body as usize,
        point: point.as_vec3(),
        normal,
        separation,
    })
    .collect()
}

/// A player has no manifolds, so the map and the bodies are each felt for: below, and higher up.
fn of_player(thing: usize, sample: &Sample, world: &World) -> Vec<Touch> {
    let (radius, height) = (0.3, if sample.crouched { 1.2 } else { 1.8 });
    let at = |y: f32| sample.position + Vec3::Y * y;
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
