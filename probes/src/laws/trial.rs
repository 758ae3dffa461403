//! Runs a scene, and whatever copies of it the laws need, before the judge.

use firkin_engine::Error;

use super::bits::{self, Rollback};
use super::judge::Judge;
use super::site::Site;
use super::{Law, Verdict, anywhere};
use crate::recording::Recording;
use crate::scene::{Scene, limits::MAX_BODIES};
use crate::simulation::{Engine, Firkin, Restorable, Sample, Stepper};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub scene: &'a Scene,
    pub site: &'a Site,
    pub engine: &'a dyn Engine,
    /// The one law that must be judged, if not all. Others may be, where that costs nothing.
    pub only: Option<Law>,
    /// The recording that the scene was written from, which is run in its place. It has no twins.
    pub recording: Option<&'a Recording>,
}

impl<'a> Trial<'a> {
    /// By every law, on Firkin.
    pub fn new(scene: &'a Scene, site: &'a Site) -> Self {
        Self { scene, site, engine: &Firkin, only: None, recording: None }
    }

    pub fn of_recording(recording: &'a Recording, site: &'a Site) -> Self {
        Self { recording: Some(recording), ..Self::new(&recording.scene, site) }
    }

    pub fn verdict(self) -> Result<Verdict, Error> {
        self.watched(|_, _| ())
    }

    /// `watch` is shown each tick.
    pub fn watched(self, watch: impl FnMut(u32, &[(usize, Sample)])) -> Result<Verdict, Error> {
        if let Some(recording) = self.recording {
            self.follow_with_rollback(recording.play(), watch)
        } else if self.engine.is_firkin() && Law::Rollback.is_wanted(self.only) {
            self.follow_with_rollback(self.site.start(self.scene)?, watch)
        } else {
            let run = self.engine.start(self.scene, Some(&self.site.map))?;
            self.follow(run, |_, _| Ok(false), watch)
        }
    }

    fn follow_with_rollback(
        self,
        run: impl Restorable,
        watch: impl FnMut(u32, &[(usize, Sample)]),
    ) -> Result<Verdict, Error> {
        let mut rollback = Rollback::new(&run);
        self.follow(run, |run, copies| rollback.step(run, copies).map(|()| true), watch)
    }

    /// By the laws that need no second run.
    #[cfg(test)]
    pub fn without_copies(self) -> Result<Verdict, Error> {
        let (mut run, mut samples) =
            (self.engine.start(self.scene, Some(&self.site.map))?, Vec::new());
        run.sample(&mut samples)?;
        let mut judge = Judge::new(self.scene, &self.site.walls, None, &samples);
        for _ in 0..self.scene.ticks {
            run.step()?;
            run.sample(&mut samples)?;
            judge.see(&samples, &run.loads());
        }
        Ok(judge.verdict)
    }

    /// `restore` gives the samples that a restored copy of `run` has after the next step, if it can.
    pub(super) fn follow<S: Stepper>(
        self,
        mut run: S,
        mut restore: impl FnMut(&S, &mut Vec<(usize, Sample)>) -> Result<bool, Error>,
        mut watch: impl FnMut(u32, &[(usize, Sample)]),
    ) -> Result<Verdict, Error> {
        let Self { scene, site, engine, only, recording } = self;
        let is_anywhere = Law::SameAnywhere.is_wanted(only) && recording.is_none();
        let crowded =
            (is_anywhere && scene.bodies.len() < MAX_BODIES).then(|| bits::with_a_bystander(scene));
        let mut crowded =
            crowded.as_ref().map(|it| engine.start(it, Some(&site.map))).transpose()?;
        let (mut samples, mut copies) = (Vec::new(), Vec::new());
        run.sample(&mut samples)?;
        // Twins are compared only until another law breaks, so that law needs all the others.
        let mut judge = Judge::new(scene, &site.walls, only.filter(|_| !is_anywhere), &samples);
        judge.add_depths(&mut samples);
        watch(0, &samples);
        for tick in 1..=scene.ticks {
            let is_restored = restore(&run, &mut copies)?;
            run.cue()?;
            judge.cue(|| run.sample(&mut samples).map(|()| samples.clone()))?;
            run.advance()?;
            run.sample(&mut samples)?;
            let are_numbers = judge.see(&samples, &run.loads());
            judge.add_depths(&mut samples);
            watch(tick, &samples);
            if !are_numbers {
                break;
            } else if is_restored {
                bits::judge(scene, Law::Rollback, [&samples, &copies], &mut judge.verdict);
            }
            if let Some(crowded) = &mut crowded {
                crowded.step()?;
                crowded.sample(&mut copies)?;
                bits::judge(scene, Law::SameAnywhere, [&samples, &copies[1..]], &mut judge.verdict);
            }
        }
        if is_anywhere {
            anywhere::judge(scene, site, engine, judge.lawful_ticks(), &mut judge.verdict)?;
        }
        Ok(judge.verdict)
    }
}
