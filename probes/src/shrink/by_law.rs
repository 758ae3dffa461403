//! From a scene that breaks a law to the smallest one found that breaks it in the same way.
//!
//! A law holds in any scene, so every edit is fair: whatever still breaks it shows a fault.

use glam::DVec3;

use super::{edits, simpler};
use crate::laws::{Breach, Kind, Law, Site, Trial, Verdict};
use crate::oracle::Limited;
use crate::scene::{Body, Scene, Shape, names};

/// Shrinking is bounded by work and not by the clock, so that it repeats. A unit is one thing for one tick.
const MOST_WORK: u64 = 300_000;
/// What it costs to start a run, and to build so many triangles.
const WORK_OF_A_START: u64 = 150;
const TRIANGLES_FOR_A_UNIT: usize = 4;
/// A hull of so many points costs as much as one more thing. The cost grows as their square.
const POINTS_FOR_A_THING: usize = 32;
const PARTS_FOR_A_THING: usize = 3;
/// `same-anywhere` costs as much as so many runs.
const RUNS_OF_TWINS: u64 = 3;
/// A smaller scene must break the limit by this factor, or nearly as far as the first did.
const CLEARLY: f64 = 2.0;
/// An overlap of this share of what `depth` allows is that of things at rest.
const RESTING: f64 = 0.1;

struct Shrinker {
    best: Scene,
    site: Site,
    verdict: Verdict,
    breach: Breach,
    least_share: f64,
    /// No edit may put things deeper into each other than this.
    most_placed_depth: f64,
    work: u64,
}

/// The scene, its verdict and its breach. `None` if a file cannot say the scene.
pub fn by_law(scene: &Scene, breach: &Breach) -> Option<(Scene, Verdict, Breach)> {
    let best =
        Scene::parse(&Scene { laws: true, checks: Vec::new(), ..scene.clone() }.to_toml()).ok()?;
    let site = Site::of(&best).ok()?;
    let least_share = (1.0 + 0.8 * (breach.share - 1.0)).at_most(CLEARLY);
    let (verdict, breach) = breach_in(&best, &site, &breach.kind)?;
    let most_placed_depth = verdict.placed_depth.at_least(RESTING);
    let mut shrinker =
        Shrinker { best, site, verdict, breach, least_share, most_placed_depth, work: 0 };
    while shrinker.remove() | shrinker.simplify() {}
    shrinker.round();
    Some((shrinker.best, shrinker.verdict, shrinker.breach))
}

/// Of one run.
fn work_of(scene: &Scene) -> u64 {
    let extra = |body: &Body| match &body.shape {
        Shape::Hull(hull) => hull.points().len().pow(2) / POINTS_FOR_A_THING.pow(2),
        Shape::Compound(parts) => parts.len() / PARTS_FOR_A_THING,
        _ => 0,
    };
    let things = scene.thing_count() + scene.bodies.iter().map(extra).sum::<usize>();
    WORK_OF_A_START + u64::from(scene.ticks) * things as u64
}

fn breach_in(scene: &Scene, site: &Site, kind: &Kind) -> Option<(Verdict, Breach)> {
    let verdict = Trial { only: Some(kind.law), ..Trial::new(scene, site) }.verdict().ok()?;
    let breach = verdict.breaches().find(|breach| breach.kind == *kind)?.clone();
    Some((verdict, breach))
}

impl Shrinker {
    fn attempt(&mut self, candidate: Option<Scene>) -> bool {
        let is_worth_it = |scene: &Scene| self.work < MOST_WORK && *scene != self.best;
        let Some(scene) = candidate.filter(is_worth_it) else { return false };
        let runs = if self.breach.kind.law == Law::SameAnywhere { RUNS_OF_TWINS } else { 1 };
        self.work += runs * work_of(&scene);
        let mut site = None;
        if (&scene.map, &scene.water) != (&self.best.map, &self.best.water) {
            self.work += (simpler::triangles(&scene) / TRIANGLES_FOR_A_UNIT) as u64;
            let Ok(built) = Site::of(&scene) else { return false };
            site = Some(built);
        }
        let found = breach_in(&scene, site.as_ref().unwrap_or(&self.site), &self.breach.kind);
        let reads_back = || Scene::parse(&scene.to_toml()).is_ok_and(|it| it == scene);
        let is_alike = |(verdict, breach): &(Verdict, Breach)| {
            breach.share >= self.least_share && verdict.placed_depth <= self.most_placed_depth
        };
        let Some(found) = found.filter(|it| is_alike(it) && reads_back()) else {
            return false;
        };
        (self.best, (self.verdict, self.breach)) = (scene, found);
        if let Some(site) = site {
            self.site = site;
        }
        true
    }

    fn cut_short(&mut self) {
        let (first, worst) = (self.breach.first_tick, self.breach.tick);
        let ends = [first, first.midpoint(worst), worst];
        let _ = ends.into_iter().any(|end| self.attempt(Some(edits::ended_at(&self.best, end))));
    }

    /// Tries the last tick alone, with only the things nearest the breach. In a heap neither cut
    /// holds without the other: the rest overlap at a late start, and matter to an early one.
    fn cut_to_the_moment(&mut self) {
        let name = self.best.thing(self.breach.thing).name();
        let Some(late) = edits::begun_at(&self.best, self.breach.tick.saturating_sub(1)) else {
            return;
        };
        let Some(thing) = names(&late).position(|it| it == name) else { return };
        self.work += work_of(&self.best);
        let late = edits::ended_at(&late, 1);
        let mut fewer = [1, 2, 3, 4, 6, 8, 12].into_iter();
        fewer.any(|kept| self.attempt(simpler::with_the_nearest(&late, thing, kept)));
    }

    /// Takes out ticks, things, pieces and triangles. Tells whether any went.
    fn remove(&mut self) -> bool {
        let before = self.best.clone();
        self.cut_short();
        self.cut_to_the_moment();
        for kept in [2, 8, 32, 256, 2_048] {
            if self.attempt(simpler::cropped(&self.best, self.breach.place, kept)) {
                break;
            }
        }
        let ticks = self.best.ticks;
        let mut starts = [1, 2, 4, 16, 64].into_iter().filter_map(|left| ticks.checked_sub(left));
        starts.any(|start| self.attempt(edits::begun_at(&self.best, start)));
        for kept in [1, 2, 4, 8] {
            if self.attempt(simpler::with_the_nearest(&self.best, self.breach.thing, kept)) {
                break;
            }
        }
        let mut span = edits::parts(&self.best).next_power_of_two() / 2;
        while span > 0 {
            // From the end, so that a removal moves none of the parts yet to be tried.
            for first in (0..edits::parts(&self.best)).step_by(span).rev() {
                self.attempt(edits::without(&self.best, first..first + span));
            }
            span /= 2;
        }
        self.best != before
    }

    /// Puts back defaults. Tells whether any held.
    fn simplify(&mut self) -> bool {
        let before = self.best.clone();
        let far = self.breach.place.round();
        if far.abs().max_element() > 100.0 {
            self.attempt(Some(self.best.moved(DVec3::ZERO - far)));
        }
        for edit in simpler::OF_A_SCENE {
            let mut scene = self.best.clone();
            edit(&mut scene);
            self.attempt(Some(scene));
        }
        for (body, edit) in
            (0..self.best.bodies.len()).flat_map(|body| simpler::OF_A_BODY.map(|edit| (body, edit)))
        {
            let mut scene = self.best.clone();
            edit(&mut scene.bodies[body]);
            self.attempt(Some(scene));
        }
        for (joint, edit) in (0..self.best.joints.len())
            .flat_map(|joint| simpler::OF_A_JOINT.map(|edit| (joint, edit)))
        {
            let mut scene = self.best.clone();
            edit(&mut scene.joints[joint]);
            self.attempt(Some(scene));
        }
        self.best != before
    }

    fn round(&mut self) {
        for number in 0..edits::count_numbers(&self.best) {
            let rounder = edits::rounder(&self.best, number);
            let _ = rounder.into_iter().any(|scene| self.attempt(Some(scene)));
        }
        self.cut_short();
    }
}
