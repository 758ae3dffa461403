//! The tests as checks that can be run one at a time, each seen to pass with nothing mutated.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    Rig,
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
    Test(Rc<Program>, String),
    /// For tests that cannot be listed, or that pass only together.
    Program(Rc<Program>),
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
    fn run(&self, rig: &Rig, limits: Limits) -> Result<Watched, Error> {
        rig.guard.clear_log();
        let (program, arguments) = match self {
            Launch::Cargo(stage) => {
                return rig.guard.cargo(stage, Phase::Test, &stage.test_args, limits);
            }
            Launch::Test(program, test) => (program, program.arguments_for(test)),
            Launch::Program(program) => (program, program.arguments.clone()),
        };
        let mut command = rig.guard.command(&program.launcher[0]);
        command.args(&program.launcher[1..]).args(arguments).envs(program.variables.clone());
        if let Some(package) = program.variable("CARGO_MANIFEST_DIR") {
            command.current_dir(package);
        }
        rig.guard.test_program(&mut command, limits)
    }

    /// `None` if it fails, and then the guard's log says how.
    fn baseline(self, rig: &Rig) -> Result<Option<Check>, Error> {
        let Watched { stop, usage, .. } = self.run(rig, BASELINE_LIMITS)?;
        let reached = rig.take_reached()?;
        Ok(stop.is_none().then(|| Check {
            launch: self,
            tests: log::passed(&rig.guard.log()).into_keys().collect(),
            reached,
            seconds: usage.seconds,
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

    pub fn passes(&self, rig: &Rig) -> Result<bool, Error> {
        Ok(self.launch.run(rig, BASELINE_LIMITS)?.stop.is_none())
    }

    /// Runs it on the code as it is now built and switched.
    pub fn judge(&self, rig: &Rig) -> Result<Judgement, Error> {
        for _ in 0..ATTEMPTS {
            let stop = self.launch.run(rig, self.limits)?.stop;
            let printed = rig.guard.log();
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
        Err(rig.guard.no_verdict(self.name(), what))
    }
}

/// Runs every test of the build that is there. `None` if one fails: the guard's log then says how.
pub(super) fn survey(rig: &Rig, stage: &Stage) -> Result<Option<Vec<Check>>, Error> {
    rig.set(RECORDING)?;
    let mut words = vec!["--verbose".into(), "--no-fail-fast".into()];
    words.push("--message-format=json-render-diagnostics".into());
    words.extend(stage.test_args.iter().cloned());
    words.extend((!words.iter().any(|word| word == "--")).then(|| "--".into()));
    words.push(LIST.into());
    rig.guard.clear_log();
    // A program with a `main` of its own may refuse to list, and is then run whole.
    rig.guard.cargo(stage, Phase::Test, &words, BASELINE_LIMITS)?;
    let listing = rig.guard.log();
    rig.take_reached()?;

    let (mut checks, mut wholes) = (Vec::new(), Vec::new());
    match programs::read(&listing) {
        None => wholes.push(Launch::Cargo(stage.clone())),
        Some(programs) => {
            for program in programs.into_iter().map(Rc::new) {
                match one_by_one(rig, &program)? {
                    Some(tests) => checks.extend(tests),
                    None => wholes.push(Launch::Program(program)),
                }
            }
            wholes
                .extend(programs::has_doctests(&listing).then(|| Launch::Cargo(stage.doctests())));
        }
    }
    for launch in wholes {
        let Some(check) = launch.baseline(rig)? else { return Ok(None) };
        checks.push(check);
    }
    let whole = rig.config.time_limit(checks.iter().map(|check| check.seconds).sum());
    checks.iter_mut().for_each(|it| it.limits.seconds = libm::fmin(it.limits.seconds, whole));
    Ok(Some(checks))
}

/// `None` unless each test of the program can be run alone, and passes so.
fn one_by_one(rig: &Rig, program: &Rc<Program>) -> Result<Option<Vec<Check>>, Error> {
    let mut checks = Vec::new();
    for test in &program.tests {
        match Launch::Test(program.clone(), test.clone()).baseline(rig)? {
            Some(check) if check.tests.contains(test) => checks.push(check),
            Some(_) if log::is_ignored(&rig.guard.log(), test) => {}
            _ => return Ok(None),
        }
    }
    Ok((!checks.is_empty()).then_some(checks))
}
