//! Judges a trace, tick by tick, by every law that needs no second run.

use glam::DVec3;

use super::actors::Actors;
use super::course::Courses;
use super::energy::Energy;
use super::group::Accounts;
use super::momentum::Momentum;
use super::overlaps::Overlaps;
use super::passing::Passing;
use super::rest::Rest;
use super::stage::{Frame, Stage};
use super::state::State;
use super::step::Step;
use super::verdict::{Breach, Finding, Kind, Verdict};
use super::{Law, deflection};
use crate::oracle::{Limited, Walls};
use crate::scene::{Action, Scene};
use crate::simulation::Sample;

pub struct Judge<'a> {
    stage: Stage<'a>,
    /// The one law to judge, if not all.
    only: Option<Law>,
    frame: Frame,
    /// Those of the last step.
    neighbours: Vec<Vec<usize>>,
    is_cued: Vec<bool>,
    overlaps: Overlaps,
    passing: Passing,
    energy: Accounts<Energy>,
    momentum: Accounts<Momentum>,
    rest: Rest,
    courses: Courses,
    actors: Actors,
    /// The first tick at which something was overlapped or crushed, so that physics left its motion open.
    first_excuse: Option<u32>,
    pub verdict: Verdict,
}

impl<'a> Judge<'a> {
    /// `samples` are those of tick 0.
    pub fn new(
        scene: &'a Scene,
        walls: &'a Walls,
        only: Option<Law>,
        samples: &[(usize, Sample)],
    ) -> Self {
        let things = scene.thing_count();
        let mut judge = Self {
            stage: Stage::new(scene, walls),
            only,
            frame: Frame { states: vec![None; things], contacts: Vec::new() },
            neighbours: vec![Vec::new(); things],
            is_cued: vec![true; things],
            overlaps: Overlaps::new(things),
            passing: Passing::default(),
            energy: Accounts::new(things),
            momentum: Accounts::new(things),
            rest: Rest::new(things),
            courses: Courses::new(things),
            actors: Actors::new(things, scene.separation),
            first_excuse: None,
            verdict: Verdict::new(scene.ticks),
        };
        judge.begin(samples, &vec![true; things]);
        judge.is_cued.fill(false);
        judge
    }

    /// Takes in the events of this tick. If there are any, `samples` is asked what they left.
    pub fn cue<E>(
        &mut self,
        samples: impl FnOnce() -> Result<Vec<(usize, Sample)>, E>,
    ) -> Result<(), E> {
        let cues = self.stage.script.due(self.verdict.tick);
        if cues.is_empty() {
            return Ok(());
        }
        let mut is_placed = vec![false; self.is_cued.len()];
        for cue in cues {
            if let Some(thing) = cue.0 {
                self.neighbours[thing].iter().for_each(|&it| self.rest.disturb(it));
            }
            match cue {
                (_, Action::Separation(separates)) => self.actors.separation = *separates,
                (Some(thing), Action::Remove(_)) => {
                    self.energy.forget(thing);
                    self.momentum.forget(thing);
                }
                (Some(thing), Action::Add(_)) => {
                    (self.is_cued[thing], is_placed[thing]) = (true, true)
                }
                (Some(thing), Action::Change(_, change)) => {
                    self.is_cued[thing] = true;
                    is_placed[thing] |= change.is_a_placement();
                    change
                        .dead
                        .into_iter()
                        .for_each(|is_dead| self.actors.set_dead(thing, is_dead));
                }
                (None, _) => {}
            }
        }
        self.begin(&samples()?, &is_placed);
        Ok(())
    }

    fn begin(&mut self, samples: &[(usize, Sample)], is_placed: &[bool]) {
        let (states, tick) = (self.states(samples), self.verdict.tick);
        let before =
            Frame { states: states.clone(), contacts: std::mem::take(&mut self.frame.contacts) };
        let step = Step::new(&self.stage, &before, states, &self.is_cued);
        let placed = self.overlaps.place(&step, is_placed, tick);
        self.verdict.placed_depth = self.verdict.placed_depth.at_least(placed);
        if Law::Rest.is_wanted(self.only) {
            self.rest.begin(&step, &self.overlaps, tick);
        }
        (self.frame, self.neighbours) = (step.after, step.neighbours);
    }

    fn states(&self, samples: &[(usize, Sample)]) -> Vec<Option<State>> {
        let mut states = vec![None; self.stage.parts.len()];
        for &(thing, sample) in samples {
            let unmoved =
                self.frame.states[thing].as_ref().filter(|it| it.has_the_pose_of(&sample));
            states[thing] = Some(match unmoved {
                Some(old) => State {
                    sample,
                    velocity: sample.velocity.into(),
                    spin: sample.spin.into(),
                    ..old.clone()
                },
                None => State::new(self.stage.scene, thing, &self.stage.parts[thing], sample),
            });
        }
        states
    }

    /// Judges the step that led to `samples`. False if they are not numbers, and no more can be judged.
    pub fn see(&mut self, samples: &[(usize, Sample)]) -> bool {
        self.verdict.tick += 1;
        if !self.judge_finite(samples) {
            return false;
        }
        let judges = |law: Law| law.is_wanted(self.only);
        let step = Step::new(&self.stage, &self.frame, self.states(samples), &self.is_cued);
        let (overlaps, verdict, clusters) =
            (&mut self.overlaps, &mut self.verdict, step.clusters());
        overlaps.follow(&step, verdict.tick);
        if let Some(thing) = step.things().find(|&thing| overlaps.is_excused(thing)) {
            verdict.excused.get_or_insert((0, thing)).0 += 1;
            self.first_excuse.get_or_insert(verdict.tick);
        }
        if [Law::Contained, Law::NoTunnelling, Law::Player].into_iter().any(judges) {
            self.passing.judge(&step, overlaps, verdict);
        }
        if judges(Law::Depth) {
            overlaps.judge_depth(&step, verdict);
        }
        if judges(Law::Parting) {
            overlaps.judge_parting(&step, verdict);
        }
        if judges(Law::Energy) {
            self.energy.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::Momentum) {
            self.momentum.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::NoActionAtADistance) {
            deflection::judge(&step, &clusters, verdict);
        }
        if judges(Law::Rest) {
            self.rest.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::Player) {
            self.actors.judge(&step, overlaps, verdict);
        }
        self.courses.judge(&step, verdict);
        (self.frame, self.neighbours) = (step.after, step.neighbours);
        self.is_cued.fill(false);
        true
    }

    fn judge_finite(&mut self, samples: &[(usize, Sample)]) -> bool {
        let mut are_numbers = true;
        for &(thing, sample) in samples {
            let vectors = [sample.position, sample.velocity, sample.spin].map(|it| it.to_array());
            let numbers = || vectors.into_iter().flatten().chain(sample.rotation.to_array());
            let broken = numbers().find(|it| !it.is_finite());
            are_numbers &= broken.is_none();
            let odd = broken.or_else(|| numbers().find(|it| it.is_subnormal()));
            self.verdict.note(Law::Finite, if odd.is_some() { 2.0 } else { 0.0 }, || {
                let part = &self.stage.parts[thing];
                let clause = if broken.is_some() {
                    "has a state that is not finite"
                } else {
                    "has a subnormal number"
                };
                let place = self.frame.states[thing].as_ref().map_or(DVec3::ZERO, |it| it.centre);
                let says = format!("`{}` {clause}: {:e}", part.name, odd.unwrap_or_default());
                Finding { kind: Kind::new(Law::Finite, part.label, clause), thing, place, says }
            });
        }
        are_numbers
    }

    /// For how many ticks physics said how things must move, and they were not seen to do otherwise.
    pub fn lawful_ticks(&self) -> u32 {
        let of_motion =
            |it: &&Breach| !matches!(it.kind.law, Law::Finite | Law::Rollback | Law::SameAnywhere);
        let breaches = self.verdict.breaches().filter(of_motion).map(|it| it.first_tick);
        breaches.chain(self.first_excuse).min().map_or(self.verdict.tick, |tick| tick - 1)
    }

    /// Fills in each sample's deepest overlap, from whichever side.
    pub fn add_depths(&self, samples: &mut [(usize, Sample)]) {
        for contact in &self.frame.contacts {
            for thing in contact.things() {
                if let Ok(place) = samples.binary_search_by_key(&thing, |it| it.0) {
                    samples[place].1.depth = samples[place].1.depth.at_least(-contact.gap);
                }
            }
        }
    }
}
