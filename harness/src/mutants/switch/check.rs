//! Some tests that are run as one, and have been seen to pass with nothing mutated.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{lane::Lane, programs::Program, rig::Rig, stand::Accounts, variant::RECORDING};
use crate::{
    error::Error,
    mutants::{
        Judgement, Verdict,
        baseline::{BASELINE_LIMITS, repeats},
        guard::{Limits, Phase, Stop, Watched},
        log,
        stage::Stage,
        verdict::{conclusive, confirmed, read_verdict},
    },
    probe::testimony::Summons,
};

#[derive(Clone)]
pub(super) enum Launch {
    Test(Arc<Program>, String),
    Program(Arc<Program>),
    /// One test, by way of nextest.
    Nextest(String),
    Doctests,
    /// Every test, by the user's own command.
    All,
}

/// When a mutant meets a check.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    /// If it reached the mutant in the baseline. A check whose turn is `Last` holds its test too.
    IfReached,
    /// If it has survived those that reached it.
    Last,
    /// The first of the two that applies.
    Either,
}

pub(super) struct Check {
    launch: Launch,
    stage: Arc<Stage>,
    pub turn: Turn,
    /// Those that passed in it.
    pub tests: BTreeSet<String>,
    /// The positions of the mutants whose places it came to.
    pub reached: BTreeSet<u32>,
    pub seconds: f64,
    pub limits: Limits,
    pub has_probes: bool,
    /// Whether it has both failed and passed for a mutant that it killed.
    is_erratic: AtomicBool,
    /// The functions that it has passed with, slowed as for a mutant.
    rehearsed: Mutex<BTreeSet<(usize, usize)>>,
}

impl Launch {
    fn run(&self, stage: &Stage, lane: &Lane, limits: Limits) -> Result<Watched, Error> {
        let guard = &lane.guard;
        guard.clear_log();
        let (program, arguments) = match self {
            Launch::All => return guard.test(stage, limits),
            Launch::Doctests => return guard.test(&stage.doctests(), limits),
            Launch::Nextest(test) => return guard.test(&stage.only(&[test]), limits),
            Launch::Test(program, test) => (program, program.arguments_for(test)),
            Launch::Program(program) => (program, program.arguments.clone()),
        };
        let mut command = guard.command(&program.launcher[0]);
        command.args(&program.launcher[1..]).args(arguments).envs(program.variables.clone());
        if let Some(package) = program.variable("CARGO_MANIFEST_DIR") {
            command.current_dir(package);
        }
        let mut watched = guard.test_program(&mut command, limits)?;
        if matches!(watched.stop, Some(Stop::Failed(Phase::Test))) {
            watched.stop = match log::names_its_failures(&guard.log()) {
                true => guard.discount(watched.stop, stage),
                false => watched.stop.filter(|_| !program.is_among(&stage.discounted)),
            };
        }
        Ok(watched)
    }

    /// `None` if it fails, and then the guard's log says how.
    pub fn baseline(
        &self,
        stage: &Arc<Stage>,
        rig: &Rig,
        lane: &Lane,
    ) -> Result<Option<Check>, Error> {
        lane.set(RECORDING)?;
        lane.stand.clear()?;
        let watched = self.run(stage, lane, BASELINE_LIMITS)?;
        let reached = lane.take_reached()?;
        Ok(watched.stop.is_none().then(|| Check {
            launch: self.clone(),
            stage: stage.clone(),
            turn: Turn::Either,
            tests: log::passed(&lane.guard.log()).into_keys().collect(),
            reached,
            seconds: watched.seconds(),
            limits: rig.limits_after(&watched),
            has_probes: lane.stand.has_seen_a_probe(),
            is_erratic: AtomicBool::new(false),
            rehearsed: Mutex::default(),
        }))
    }
}

impl Check {
    pub fn name(&self) -> &str {
        match &self.launch {
            Launch::Test(_, test) | Launch::Nextest(test) => test,
            Launch::Program(program) => &program.label,
            Launch::Doctests => "the doctests",
            Launch::All => "all the tests",
        }
    }

    /// Whether it is, or holds, one of these `killers`.
    pub fn has_any(&self, killers: &BTreeSet<&String>) -> bool {
        killers.iter().any(|killer| *killer == self.name() || self.tests.contains(*killer))
    }

    /// Whether it passes often enough for its failures not to have been chance.
    pub fn keeps_passing(&self, lane: &Lane) -> Result<bool, Error> {
        for _ in 0..repeats(self.seconds, self.is_erratic.load(Relaxed)) {
            if self.launch.run(&self.stage, lane, BASELINE_LIMITS)?.stop.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it passes while the lane is set to slow this `function`, and to mutate nothing. All
    /// the mutants of a function slow it alike, so once is enough.
    pub fn passes_rehearsal(&self, lane: &Lane, function: (usize, usize)) -> Result<bool, Error> {
        let rehearsed = || self.rehearsed.lock().unwrap_or_else(PoisonError::into_inner);
        if !rehearsed().contains(&function) {
            if self.launch.run(&self.stage, lane, self.limits)?.stop.is_some() {
                return Ok(false);
            }
            rehearsed().insert(function);
        }
        Ok(true)
    }

    pub fn passes_in_half_its_time(&self, lane: &Lane) -> Result<bool, Error> {
        let limits = Limits { seconds: 0.5 * self.limits.seconds, ..self.limits };
        Ok(self.launch.run(&self.stage, lane, limits)?.stop.is_none())
    }

    /// Runs it for what its probes say, and not for its verdict.
    pub fn summon(
        &self,
        lane: &Lane,
        summons: &Summons,
        limits: Limits,
    ) -> Result<(Accounts, Watched), Error> {
        conclusive(&lane.guard, self.name(), || {
            lane.stand.summon(summons)?;
            let watched = self.launch.run(&self.stage, lane, limits)?;
            let is_disturbed = matches!(watched.stop, Some(Stop::Disturbed))
                || log::ran_out_of_room(&lane.guard.log());
            Ok(Some((lane.stand.take()?, watched)).filter(|_| !is_disturbed))
        })
    }

    /// Runs it on the code as it is now built and switched.
    pub fn judge(&self, lane: &Lane) -> Result<Judgement, Error> {
        let end = confirmed(self.judge_once(lane)?, || self.judge_once(lane))?;
        self.is_erratic.fetch_or(end.is_erratic, Relaxed);
        Ok(end.judgement)
    }

    fn judge_once(&self, lane: &Lane) -> Result<Judgement, Error> {
        conclusive(&lane.guard, self.name(), || {
            let stop = self.launch.run(&self.stage, lane, self.limits)?.stop;
            let printed = lane.guard.log();
            let has_crashed = matches!(self.launch, Launch::Test(..) | Launch::Program(_))
                && matches!(stop, Some(Stop::Failed(_)))
                && !log::ran_out_of_room(&printed);
            let crash = has_crashed.then(|| Judgement {
                killed_by: vec![self.name().into()],
                detail: Some("it crashed".into()),
                ..Judgement::of(Verdict::Killed)
            });
            Ok(read_verdict(stop, &printed, &self.stage.discounted).or(crash))
        })
    }
}
