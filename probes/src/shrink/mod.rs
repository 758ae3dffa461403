//! From a failing case's scene to the smallest one found that fails by a `[[check]]` of its own.
//!
//! Only an overlap is a fault whatever else the scene holds. A body that fell through the floor
//! falls just as well without the floor, and that scene would fail for ever. So a scene that fails
//! on any other column is only cut short.

mod blame;
mod by_law;
mod edits;
mod simpler;
#[cfg(test)]
mod tests;

use firkin_engine::Error;
use firkin_harness::Breach;

pub use by_law::by_law;

use crate::scene::{Check, Column, Scene, names};
use crate::simulation::{Sample, Simulation};

/// Shrinking is bounded by work and not by the clock, so that it repeats.
const MOST_SAMPLES: u64 = 1_500_000;
const MOST_RUNS: u64 = 3_000;
/// Rounding may sink a body that rests on the ground by so much, in metres.
const START_SLACK: f64 = 1e-5;

/// The text of a scene file. `None` if no column of the trace shows the breach.
pub fn shrunk(scene: &Scene, breach: &Breach) -> Option<String> {
    let smallest = smallest(scene, blame::check(scene, breach.into())?)?;
    Some(format!(
        "# Shrunk from a case whose {:?} broke its limit\n{}",
        breach.figure,
        smallest.to_toml()
    ))
}

/// A check that the scene fails as it broke the figure, and the tick at which it is worst.
pub fn check_of(scene: &Scene, breach: &Breach) -> Option<(Check, u32)> {
    let check = blame::check(scene, breach.into())?;
    let (_, Failure { tick, .. }) =
        failure(&Scene { checks: vec![check.clone()], ..scene.clone() })?;
    Some((check, tick))
}

fn smallest(scene: &Scene, check: Check) -> Option<Scene> {
    let is_an_overlap = check.column == Column::Depth && check.min.is_none();
    let (best, first) = failure(&Scene { checks: vec![check], ..scene.clone() })?;
    let mut shrinker = Shrinker { best, first, latest: first, samples: 0, runs: 0 };
    shrinker.cut_short();
    while is_an_overlap && shrinker.simplify() {}
    Some(shrinker.best)
}

/// How a scene broke its one check.
#[derive(Clone, Copy)]
struct Failure {
    /// The value furthest out of bounds, and its tick.
    value: f64,
    tick: u32,
    /// The greatest depth of anything before the first step.
    start_depth: f64,
}

/// The scene as it reads back from its file, if that fails.
fn failure(scene: &Scene) -> Option<(Scene, Failure)> {
    let scene = Scene::parse(&scene.to_toml()).ok()?;
    let check = scene.checks.first()?;
    let excess = |value: f64| match check.max {
        Some(max) if value > max => value - max,
        _ => check.min.unwrap_or_default() - value,
    };
    let (mut worst, mut start_depth) = (None::<(f64, u32)>, 0.0);
    watch(&scene, |tick, name, sample| {
        if tick == 0 && sample.depth > start_depth {
            start_depth = sample.depth;
        }
        let value = sample.column(check.column).to_f64();
        let is_broken = name == check.name && check.covers(tick) && !check.allows(value);
        if is_broken && worst.is_none_or(|(worst, _)| excess(value) > excess(worst)) {
            worst = Some((value, tick));
        }
    })?;
    let (value, tick) = worst?;
    Some((scene, Failure { value, tick, start_depth }))
}

/// `None` if the engine refuses the scene.
fn watch(scene: &Scene, mut see: impl FnMut(u32, &str, &Sample)) -> Option<()> {
    let names: Vec<_> = names(scene).collect();
    let see = |tick, thing: usize, sample: &Sample| {
        see(tick, names[thing], sample);
        Ok::<_, Error>(())
    };
    Simulation::new(scene).ok()?.run(see).ok()
}

struct Shrinker {
    best: Scene,
    first: Failure,
    latest: Failure,
    samples: u64,
    runs: u64,
}

impl Shrinker {
    /// Keeps the candidate if it still fails, no more than twice as badly and from a start no deeper.
    fn attempt(&mut self, candidate: Option<Scene>) -> bool {
        let has_work_left = self.samples < MOST_SAMPLES && self.runs < MOST_RUNS;
        let Some(candidate) = candidate.filter(|scene| has_work_left && *scene != self.best) else {
            return false;
        };
        self.runs += 1;
        self.samples += u64::from(candidate.ticks) * names(&candidate).count() as u64;
        let is_alike = |(_, new): &(Scene, Failure)| {
            new.value.abs() <= 2.0 * self.first.value.abs()
                && new.start_depth <= self.first.start_depth + START_SLACK
        };
        let kept = failure(&candidate).filter(is_alike);
        kept.map(|kept| (self.best, self.latest) = kept).is_some()
    }

    fn cut_short(&mut self) {
        self.attempt(Some(edits::ended_at(&self.best, self.latest.tick)));
    }

    /// One round of every edit. Tells whether any was kept.
    fn simplify(&mut self) -> bool {
        let before = self.best.clone();
        let mut span = edits::parts(&self.best).next_power_of_two();
        while span > 0 {
            // From the end, so that a removal moves none of the parts yet to be tried.
            for first in (0..edits::parts(&self.best)).step_by(span).rev() {
                self.attempt(edits::without(&self.best, first..first + span));
            }
            span /= 2;
        }
        self.cut_short();
        let ticks = self.best.ticks;
        let starts = [2, 4, 8, 16, 32, 64].into_iter().filter_map(|left| ticks.checked_sub(left));
        let _ = starts.into_iter().any(|start| self.attempt(edits::begun_at(&self.best, start)));
        for thing in 0..self.best.map.len() + self.best.bodies.len() {
            self.attempt(Some(edits::unturned(&self.best, thing)));
        }
        for number in 0..edits::count_numbers(&self.best) {
            let rounder = edits::rounder(&self.best, number);
            let _ = rounder.into_iter().any(|scene| self.attempt(Some(scene)));
        }
        self.cut_short();
        self.best != before
    }
}
