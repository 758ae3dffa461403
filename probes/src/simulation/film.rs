//! What is kept of a run for the viewer: poses, depths and contacts, thinned if there are too many.

use glam::Vec3;

use super::{Linkage, Sample, Touch};
use crate::oracle::greatest;
use crate::scene::Scene;

/// These three keep a page to some 20 MB.
const MOST_FRAMES: u64 = 4_000;
const MOST_SAMPLES: u64 = 120_000;
const MOST_TOUCHES: u64 = 160_000;

#[derive(Clone)]
pub struct Film {
    pub frames: Vec<Frame>,
    /// Ticks between frames. A tick with the greatest depth so far is kept besides.
    pub stride: u32,
    /// The most in one frame, and whether any frame had more.
    pub most_touches: usize,
    pub has_lost_touches: bool,
    key_tick: Option<u32>,
    last_tick: u32,
    deepest: f64,
}

#[derive(Clone)]
pub struct Frame {
    pub tick: u32,
    pub samples: Vec<(usize, Sample)>,
    /// In order of their things.
    pub touches: Vec<Touch>,
    pub joints: Vec<JointMark>,
}

/// Where a joint is at one tick.
#[derive(Clone, Copy)]
pub struct JointMark {
    pub joint: usize,
    pub anchors: [Vec3; 2],
    /// The X of its first frame.
    pub axis: Vec3,
    /// How far it is from what it allows, in metres and in radians.
    pub errors: [f32; 2],
}

impl Film {
    pub(super) fn new(scene: &Scene, key_tick: Option<u32>) -> Self {
        let (ticks, things) =
            (u64::from(scene.ticks) + 1, (scene.thing_count() + scene.joints.len()) as u64);
        let stride = ticks.div_ceil(MOST_FRAMES).max((ticks * things).div_ceil(MOST_SAMPLES));
        Self {
            frames: Vec::new(),
            stride: stride.min(ticks) as u32,
            most_touches: (MOST_TOUCHES / ticks.div_ceil(stride)) as usize,
            has_lost_touches: false,
            key_tick,
            last_tick: scene.ticks,
            deepest: 0.0,
        }
    }

    pub(super) fn see(
        &mut self,
        tick: u32,
        samples: &[(usize, Sample)],
        linkage: &Linkage,
        touches: impl FnOnce() -> Vec<Touch>,
    ) {
        let is_due = |tick: u32| {
            tick.is_multiple_of(self.stride)
                || tick == self.last_tick
                || Some(tick) == self.key_tick
        };
        let depth = greatest(samples.iter().map(|(_, sample)| sample.depth));
        // The start is as it was given, so only what a step leaves counts as worst.
        if tick > 0 && depth > self.deepest {
            self.deepest = depth;
            self.frames.pop_if(|frame| !is_due(frame.tick));
        } else if !is_due(tick) {
            return;
        }
        let mut touches = touches();
        if touches.len() > self.most_touches {
            touches.sort_by(|a, b| a.separation.total_cmp(&b.separation));
            touches.truncate(self.most_touches);
            self.has_lost_touches = true;
        }
        touches.sort_by_key(|touch| touch.thing);
        let marks = linkage.each().map(|(joint, link)| JointMark {
            joint,
            anchors: link.frames.map(|frame| frame.position.as_vec3()),
            axis: (link.frames[0].rotation * glam::DVec3::X).as_vec3(),
            errors: [link.gap(), link.misalignment()].map(|it| it as f32),
        });
        self.frames.push(Frame {
            tick,
            samples: samples.to_vec(),
            touches,
            joints: marks.collect(),
        });
    }
}
