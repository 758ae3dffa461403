//! Where the things of one case went.

use glam::{DVec3, Vec3};

use super::mishaps::{self, Mishap};
use super::survey::Survey;
use super::visits::Visit;
use crate::laws::Verdict;
use crate::oracle::{Bounds, greatest};
use crate::scene::{BodyKind, Outfit, Scene};
use crate::simulation::{Sample, solids_of};

/// Metres. A page shows the level so far round the place concerned, and along each thing's way.
const SURROUNDINGS: f64 = 8.0;
const WAYSIDE: f64 = 2.5;
/// Each way is covered by a box for so many ticks.
const TICKS_IN_A_BOX: u32 = 15;

/// Each visitor's sample at every tick.
pub struct Tracks {
    first: usize,
    start: Vec3,
    all: Vec<Vec<Sample>>,
    /// For each stretch of ticks, a box round the way of each thing.
    ground: Vec<Vec<Bounds>>,
    /// How far each thing reaches from its position, and more.
    margins: Vec<f64>,
}

impl Tracks {
    pub fn new(scene: &Scene, visit: &Visit) -> Self {
        let margin = |thing| {
            let outfit = scene.bodies.get(thing).map(Outfit::of);
            let colliders = outfit.iter().flat_map(|it| &it.colliders);
            let solids = solids_of(scene, thing, colliders, &Sample::default());
            let reach = |Bounds { low, high }| low.abs().max(high).length();
            greatest(solids.iter().map(|it| reach(it.bounds()))) + WAYSIDE
        };
        Self {
            first: scene.thing_count() - visit.visitors(),
            start: visit.start,
            all: vec![Vec::new(); visit.visitors()],
            ground: Vec::new(),
            margins: (0..scene.thing_count()).map(margin).collect(),
        }
    }

    pub fn see(&mut self, scene: &Scene, tick: u32, samples: &[(usize, Sample)]) {
        self.all.iter_mut().zip(&samples[self.first..]).for_each(|(track, it)| track.push(it.1));
        let is_loose =
            |it: &&(usize, _)| scene.bodies.get(it.0).is_none_or(|it| it.kind == BodyKind::Dynamic);
        let round = |(thing, it): &(usize, Sample)| {
            Bounds::of_points([it.position.into()]).grown(self.margins[*thing])
        };
        let boxes: Vec<_> = samples.iter().filter(is_loose).map(round).collect();
        self.ground
            .last_mut()
            .into_iter()
            .flatten()
            .zip(&boxes)
            .for_each(|(old, new)| *old = old.with(*new));
        if tick.is_multiple_of(TICKS_IN_A_BOX) {
            self.ground.push(boxes);
        }
    }

    pub fn mishaps(&self, survey: &Survey, scene: &Scene, verdict: &Verdict) -> Vec<Mishap> {
        let tracks = (self.first..).zip(&self.all);
        tracks
            .filter_map(|(thing, track)| {
                mishaps::of(survey, scene, (thing, self.start), track, verdict)
            })
            .collect()
    }

    /// The scene with only the part of its meshes that is round `place`, or that anything can have
    /// met. It runs as the whole does.
    pub fn cropped(&self, scene: &Scene, place: DVec3) -> Scene {
        let round = Bounds::of_points([place]).grown(SURROUNDINGS);
        let boxes = || [&round].into_iter().chain(self.ground.iter().flatten());
        scene.with_triangles(|_, corners| {
            let bounds = Bounds::of_points(corners);
            boxes().any(|it| it.is_within(0.0, &bounds))
        })
    }
}
