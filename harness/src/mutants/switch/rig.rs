//! The copy of the project, and the lanes in which its tests run.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use super::{lane::Lane, variant::OFF, weave::Wires};
use crate::{
    error::Error,
    mutants::{
        Sandbox,
        baseline::MEMORY_FACTOR,
        guard::{Limits, Stop, Watched},
        stage::Stage,
    },
};

/// A check alone may be slowed this many times more than the whole suite may: a mutant that slows
/// one test has not been caught by it.
const SLOWER_ALONE: f64 = 4.0;

pub(super) struct Rig<'a> {
    pub sandbox: &'a Sandbox<'a>,
    /// The memory that any mutant may take.
    mebibytes: u64,
    /// Any process can find this one's switch, so it is in use only while no other is.
    main: Lane<'a>,
    side_by_side: Vec<Lane<'a>>,
}

impl<'a> Rig<'a> {
    pub fn new(sandbox: &'a Sandbox, mebibytes: u64, jobs: usize) -> Result<Self, Error> {
        let lane = |number| Lane::new(sandbox, number);
        let side_by_side = (1..=jobs).filter(|_| jobs > 1).map(lane).collect::<Result<_, _>>()?;
        Ok(Rig { sandbox, mebibytes, main: lane(0)?, side_by_side })
    }

    /// For builds, and for whatever else runs alone.
    pub fn lane(&self) -> &Lane<'a> {
        &self.main
    }

    pub fn wires(&self) -> Wires<'_> {
        self.main.wires()
    }

    /// From now on, one test runs at a time. Says whether that is a change.
    pub fn fall_into_line(&mut self) -> bool {
        !std::mem::take(&mut self.side_by_side).is_empty()
    }

    /// Does the `work` for each item, in whichever lane is free. Results are handed to `take` on this
    /// thread as they come, each with its item's place.
    pub fn share<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Lane, &T) -> Result<R, Error> + Sync,
        mut take: impl FnMut(usize, R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.side_by_side.is_empty() {
            let mut items = items.iter().enumerate();
            return items.try_for_each(|(place, item)| take(place, work(&self.main, item)?));
        }
        self.main.close()?;
        let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
        thread::scope(|scope| {
            for lane in &self.side_by_side {
                let (sender, next, work) = (sender.clone(), &next, &work);
                scope.spawn(move || {
                    let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let mut claims = claims.take_while(|&place| place < items.len());
                    claims.all(|place| sender.send((place, work(lane, &items[place]))).is_ok())
                });
            }
            drop(sender);
            results.into_iter().try_for_each(|(place, result)| take(place, result?))
        })?;
        self.main.set(OFF)
    }

    /// For a mutant, in a check whose `baseline` took so much.
    pub fn limits_after(&self, baseline: &Watched) -> Limits {
        Limits {
            seconds: self.sandbox.config.time_limit(baseline.usage.seconds * SLOWER_ALONE),
            mebibytes: self.mebibytes.max(baseline.usage.mebibytes * MEMORY_FACTOR),
        }
    }

    /// Builds the tests. `format` is cargo's `--message-format`.
    pub fn build(&self, stage: &Stage, format: &str) -> Result<Option<Stop>, Error> {
        self.main.guard.clear_log();
        self.main.guard.build(&stage.exact_test_build(format))
    }
}
