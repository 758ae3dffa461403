//! Runs a scene, and whatever copies of it the laws need, before the judge.

use firkin_engine::Error;

use super::bits::{self, Rollback};
use super::judge::Judge;
use super::site::Site;
use super::{Law, Verdict, anywhere};
use crate::scene::{Scene, limits::MAX_BODIES};
use crate::simulation::{Engine, Firkin, Sample};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub scene: &'a Scene,
    pub site: &'a Site,
    pub engine: &'a dyn Engine,
    /// The one law that must be judged, if not all. Others may be, where that costs nothing.
    pub only: Option<Law>,
}

impl<'a> Trial<'a> {
    /// By every law, on Firkin.
    pub fn new(scene: &'a Scene, site: &'a Site) -> Self {
        Self { scene, site, engine: &Firkin, only: None }
    }

    pub fn verdict(self) -> Result<Verdict, Error> {
        self.watched(|_, _| ())
    }

    /// `watch` is shown each tick.
    pub fn watched(self, mut watch: impl FnMut(u32, &[(usize, Sample)])) -> Result<Verdict, Error> {
        let Self { scene, site, engine, only } = self;
        let judges = |law| only.is_none_or(|only| only == law);
        let (mut run, mut samples, mut copies) =
            (engine.start(scene, Some(&site.map))?, Vec::new(), Vec::new());
        let has_room = scene.bodies.len() < MAX_BODIES;
        let crowded =
            (judges(Law::SameAnywhere) && has_room).then(|| bits::with_a_bystander(scene));
        let mut crowded =
            crowded.as_ref().map(|scene| engine.start(scene, Some(&site.map))).transpose()?;
        let has_snapshots = engine.is_firkin() && judges(Law::Rollback);
        let mut rollback =
            has_snapshots.then(|| site.start(scene).map(Rollback::new)).transpose()?;

        run.sample(&mut samples)?;
        let mut judge = Judge::new(scene, &site.walls, only, &samples);
        judge.add_depths(&mut samples);
        watch(0, &samples);
        for tick in 1..=scene.ticks {
            run.cue()?;
            judge.cue(|| run.sample(&mut copies).map(|()| copies.clone()))?;
            run.advance()?;
            run.sample(&mut samples)?;
            if !judge.see(&samples) {
                watch(tick, &samples);
                return Ok(judge.verdict);
            }
            if let Some(rollback) = &mut rollback {
                rollback.step(&mut copies)?;
                bits::judge(scene, Law::Rollback, [&samples, &copies], &mut judge.verdict);
            }
            if let Some(crowded) = &mut crowded {
                crowded.step()?;
                crowded.sample(&mut copies)?;
                bits::judge(scene, Law::SameAnywhere, [&samples, &copies[1..]], &mut judge.verdict);
            }
            judge.add_depths(&mut samples);
            watch(tick, &samples);
        }
        if judges(Law::SameAnywhere) {
            let ticks = judge.first_excuse.map_or(scene.ticks, |tick| tick - 1);
            anywhere::judge(scene, site, engine, ticks, &mut judge.verdict)?;
        }
        Ok(judge.verdict)
    }
}
