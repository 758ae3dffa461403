//! Divides the tests into checks, and runs each with nothing mutated.

use std::sync::Arc;

use super::{
    check::{Check, Launch, Turn},
    lane::Lane,
    programs::{self, LIST},
    rig::Rig,
    variant::RECORDING,
};
use crate::{
    error::Error,
    mutants::{
        baseline::BASELINE_LIMITS,
        guard::RENDERED,
        log,
        stage::{Stage, TestTool},
    },
};

struct Survey<'a> {
    rig: &'a Rig<'a>,
    stage: Arc<Stage>,
    checks: Vec<Check>,
}

/// Runs every test of the build that is there. `None` if one fails: the guard's log then says how.
pub(super) fn survey(rig: &Rig, stage: &Stage) -> Result<Option<Vec<Check>>, Error> {
    let mut survey = Survey { rig, stage: Arc::new(stage.clone()), checks: Vec::new() };
    let has_passed = match stage.tool {
        TestTool::Cargo => survey.of_cargo()?,
        TestTool::Nextest => survey.of_nextest()?,
    };
    let mut checks = survey.checks;
    let each_test_once = checks.iter().filter(|check| check.turn != Turn::Last);
    let whole = rig.sandbox.config.time_limit(each_test_once.map(|check| check.seconds).sum());
    checks.iter_mut().for_each(|it| it.limits.seconds = libm::fmin(it.limits.seconds, whole));
    Ok(has_passed.then_some(checks))
}

impl Survey<'_> {
    fn of_cargo(&mut self) -> Result<bool, Error> {
        let listing = self.listing()?;
        let Some(programs) = programs::read(&listing) else { return self.add_whole(Launch::All) };
        for program in programs.into_iter().map(Arc::new) {
            let parts =
                self.one_by_one(&program.tests, |test| Launch::Test(program.clone(), test))?;
            if program.tests.len() == 1 && !parts.is_empty() {
                self.checks.extend(parts);
                continue;
            }
            let whole = self.baseline(Launch::Program(program))?;
            if whole.is_none() && parts.is_empty() {
                return Ok(false);
            }
            self.add(parts, whole);
        }
        Ok(!programs::has_doctests(&listing) || self.add_whole(Launch::Doctests)?)
    }

    /// Each test goes through nextest, which has settings and scripts of its own.
    fn of_nextest(&mut self) -> Result<bool, Error> {
        let Some(whole) = self.baseline(Launch::All)? else { return Ok(false) };
        let parts = self.one_by_one(&Vec::from_iter(whole.tests.clone()), Launch::Nextest)?;
        self.add(parts, Some(whole));
        Ok(true)
    }

    /// What cargo prints when it has each test program list its tests.
    fn listing(&self) -> Result<String, Error> {
        let (lane, mut stage) = (self.rig.lane(), self.stage.to_the_end());
        stage.cargo_args.extend(["--verbose".into(), format!("--message-format={RENDERED}")]);
        let words = &mut stage.test_args;
        words.extend((!words.iter().any(|word| word == "--")).then(|| "--".into()));
        words.push(LIST.into());
        lane.set(RECORDING)?;
        lane.guard.clear_log();
        // A program with a `main` of its own may refuse to list, and is then run whole.
        lane.guard.test(&stage, BASELINE_LIMITS)?;
        lane.take_reached()?;
        Ok(lane.guard.log())
    }

    /// Some tests may pass only alone, and some only together.
    fn add(&mut self, mut parts: Vec<Check>, mut whole: Option<Check>) {
        if let Some(whole) = whole.as_mut().filter(|_| !parts.is_empty()) {
            whole.turn = Turn::Last;
            parts.iter_mut().for_each(|part| part.turn = Turn::IfReached);
        }
        self.checks.extend(parts.into_iter().chain(whole));
    }

    /// Says whether it passed.
    fn add_whole(&mut self, launch: Launch) -> Result<bool, Error> {
        let check = self.baseline(launch)?;
        Ok(check.map(|check| self.checks.push(check)).is_some())
    }

    fn baseline(&self, launch: Launch) -> Result<Option<Check>, Error> {
        let mut result = None;
        let baseline = |lane: &Lane, launch: &Launch| launch.baseline(&self.stage, self.rig, lane);
        self.rig.share(&[launch], baseline, |_, check| {
            result = check;
            Ok(())
        })?;
        Ok(result)
    }

    /// Empty unless each of the `tests` can be run alone, and passes so.
    fn one_by_one(
        &self,
        tests: &[String],
        launch: impl Fn(String) -> Launch + Sync,
    ) -> Result<Vec<Check>, Error> {
        let tests = Vec::from_iter(tests.iter().filter(|it| !self.stage.discounted.contains(*it)));
        let (mut checks, mut have_passed) = (Vec::new(), true);
        let alone = |lane: &Lane, test: &&String| {
            let check = launch(test.to_string()).baseline(&self.stage, self.rig, lane)?;
            Ok(check.map(|check| (check, log::is_ignored(&lane.guard.log(), test))))
        };
        self.rig.share(&tests, alone, |place, outcome| {
            match outcome {
                Some((check, _)) if check.tests.contains(tests[place]) => {
                    checks.push((place, check))
                }
                Some((_, is_ignored)) => have_passed &= is_ignored,
                None => have_passed = false,
            }
            Ok(())
        })?;
        checks.sort_by_key(|(place, _)| *place);
        Ok(checks.into_iter().map(|(_, check)| check).filter(|_| have_passed).collect())
    }
}
