//! The tests as checks that can be run one at a time, each seen to pass with nothing mutated.

use std::{collections::BTreeSet, sync::Arc, time::Instant};

use super::{
    Rig,
    lane::Lane,
    programs::{self, LIST, Program},
    weave::RECORDING,
};
use crate::{
    error::Error,
    mutants::{
        Judgement, Verdict,
        config::Stage,
        guard::{Limits, Phase, Stop, Watched},
        lab::{ATTEMPTS, BASELINE_LIMITS, MEMORY_FACTOR, read_verdict},
        log,
    },
};

/// A check alone may be slowed this many times more than the whole suite may: a mutant that slows
/// one test has not been caught by it.
const SLOWER_ALONE: f64 = 4.0;

#[derive(Clone)]
enum Launch {
    Test(Arc<Program>, String),
    /// For tests that cannot be listed, or that pass only together.
    Program(Arc<Program>),
    /// For doctests, and where the programs are not known.
    Cargo(Stage),
}

#[derive(Clone)]
pub(super) struct Check {
    launch: Launch,
    /// Those that passed in it.
    pub tests: BTreeSet<String>,
    /// The positions of the mutants whose places it came to.
    pub reached: BTreeSet<u32>,
    pub seconds: f64,
    limits: Limits,
}

impl Launch {
    fn run(&self, lane: &Lane, limits: Limits) -> Result<Watched, Error> {
        lane.guard.clear_log();
        let (program, arguments) = match self {
            Launch::Cargo(stage) => {
                return lane.guard.cargo(stage, Phase::Test, &stage.test_args, limits);
            }
            Launch::Test(program, test) => (program, program.arguments_for(test)),
            Launch::Program(program) => (program, program.arguments.clone()),
        };
        let mut command = lane.guard.command(&program.launcher[0]);
        command.args(&program.launcher[1..]).args(arguments).envs(program.variables.clone());
        if let Some(package) = program.variable("CARGO_MANIFEST_DIR") {
            command.current_dir(package);
        }
        lane.guard.test_program(&mut command, limits)
    }

    /// `None` if it fails, and then the guard's log says how.
    fn baseline(self, rig: &Rig, lane: &Lane) -> Result<Option<Check>, Error> {
        lane.set(RECORDING)?;
        let started = Instant::now();
        let Watched { stop, usage, .. } = self.run(lane, BASELINE_LIMITS)?;
        let (elapsed, reached) = (started.elapsed().as_secs_f64(), lane.take_reached()?);
        Ok(stop.is_none().then(|| Check {
            launch: self,
            tests: log::passed(&lane.guard.log()).into_keys().collect(),
            reached,
            // The meter does not see a short one.
            seconds: if usage.seconds > 0.0 { usage.seconds } else { elapsed },
            limits: Limits {
                seconds: rig.config.time_limit(usage.seconds * SLOWER_ALONE),
                mebibytes: rig.mebibytes.max(usage.mebibytes * MEMORY_FACTOR),
            },
        }))
    }
}

impl Check {
    pub fn name(&self) -> &str {
        match &self.launch {
            Launch::Test(_, test) => test,
            Launch::Program(program) => &program.label,
            Launch::Cargo(_) => "cargo test",
        }
    }

    pub fn passes(&self, lane: &Lane) -> Result<bool, Error> {
        Ok(self.launch.run(lane, BASELINE_LIMITS)?.stop.is_none())
    }

    pub fn passes_in_half_its_time(&self, lane: &Lane) -> Result<bool, Error> {
        let limits = Limits { seconds: 0.5 * self.limits.seconds, ..self.limits };
        Ok(self.launch.run(lane, limits)?.stop.is_none())
    }

    /// Runs it on the code as it is now built and switched. One failure is not yet a kill: it may be
    /// chance, or come of what the last mutant left behind.
    pub fn judge(&self, lane: &Lane) -> Result<Judgement, Error> {
        match self.judge_once(lane)? {
            first if first.verdict == Verdict::Killed => self.judge_once(lane),
            first => Ok(first),
        }
    }

    fn judge_once(&self, lane: &Lane) -> Result<Judgement, Error> {
        for _ in 0..ATTEMPTS {
            let stop = self.launch.run(lane, self.limits)?.stop;
            let printed = lane.guard.log();
            let is_direct = !matches!(self.launch, Launch::Cargo(_));
            let has_failed =
                matches!(stop, Some(Stop::Failed(_))) && !log::ran_out_of_room(&printed);
            match read_verdict(stop, &printed) {
                Some(judgement) => return Ok(judgement),
                None if is_direct && has_failed => {
                    return Ok(Judgement {
                        killed_by: vec![self.name().into()],
                        detail: Some("it crashed".into()),
                        ..Judgement::of(Verdict::Killed)
                    });
                }
                None => {}
            }
        }
        let what = format!("failed {ATTEMPTS} times, for a reason that is not in the code");
        Err(lane.guard.no_verdict(self.name(), what))
    }
}

/// Runs every test of the build that is there. `None` if one fails: the guard's log then says how.
pub(super) fn survey(rig: &Rig, stage: &Stage) -> Result<Option<Vec<Check>>, Error> {
    let lane = rig.lane();
    lane.set(RECORDING)?;
    let mut words = vec!["--verbose".into(), "--no-fail-fast".into()];
    words.push("--message-format=json-render-diagnostics".into());
    words.extend(stage.test_args.iter().cloned());
    words.extend((!words.iter().any(|word| word == "--")).then(|| "--".into()));
    words.push(LIST.into());
    lane.guard.clear_log();
    // A program with a `main` of its own may refuse to list, and is then run whole.
    lane.guard.cargo(stage, Phase::Test, &words, BASELINE_LIMITS)?;
    let listing = lane.guard.log();
    lane.take_reached()?;

    let (mut checks, mut wholes) = (Vec::new(), Vec::new());
    match programs::read(&listing) {
        None => wholes.push(Launch::Cargo(stage.clone())),
        Some(programs) => {
            for program in programs.into_iter().map(Arc::new) {
                match one_by_one(rig, &program)? {
                    Some(tests) => checks.extend(tests),
                    None => wholes.push(Launch::Program(program)),
                }
            }
            wholes
                .extend(programs::has_doctests(&listing).then(|| Launch::Cargo(stage.doctests())));
        }
    }
    let mut have_passed = true;
    let baseline = |lane: &Lane, launch: &Launch| launch.clone().baseline(rig, lane);
    for launch in wholes.chunks(1) {
        rig.share(launch, baseline, |_, check| {
            have_passed = check.is_some();
            checks.extend(check);
            Ok(())
        })?;
        if !have_passed {
            return Ok(None);
        }
    }
    let whole = rig.config.time_limit(checks.iter().map(|check| check.seconds).sum());
    checks.iter_mut().for_each(|it| it.limits.seconds = libm::fmin(it.limits.seconds, whole));
    Ok(Some(checks))
}

/// `None` unless each test of the program can be run alone, and passes so.
fn one_by_one(rig: &Rig, program: &Arc<Program>) -> Result<Option<Vec<Check>>, Error> {
    let (mut checks, mut have_passed) = (Vec::new(), true);
    let alone = |lane: &Lane, test: &String| {
        let check = Launch::Test(program.clone(), test.clone()).baseline(rig, lane)?;
        Ok(check.map(|check| (check, log::is_ignored(&lane.guard.log(), test))))
    };
    rig.share(&program.tests, alone, |place, outcome| {
        match outcome {
            Some((check, _)) if check.tests.contains(&program.tests[place]) => {
                checks.push((place, check));
            }
            Some((_, is_ignored)) => have_passed &= is_ignored,
            None => have_passed = false,
        }
        Ok(())
    })?;
    checks.sort_by_key(|(place, _)| *place);
    let checks = Vec::from_iter(checks.into_iter().map(|(_, check)| check));
    Ok((have_passed && !checks.is_empty()).then_some(checks))
}
