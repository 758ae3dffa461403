//! `--verify`: a sample of the switch's verdicts, held against cargo-mutants' own.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Journal, Judgement, Lab, Origin, Plan, Route, Verdict};
use crate::{cli::note, error::Error, wording::printable};

/// Some mutants' verdicts, by place in the plan, and how long the whole run took.
pub(crate) struct Verdicts<'a> {
    pub plan: &'a Plan,
    pub judged: BTreeMap<usize, Judgement>,
    pub took: Duration,
    /// How many were tried at once.
    pub jobs: usize,
}

impl Verdicts<'_> {
    /// Has `lab` judge `count` of them again, and says how the two compare.
    pub fn verify(&self, lab: Lab, count: usize, seed: u64) -> Result<String, Error> {
        let mutants = &self.plan.mutants;
        let mut sample = Vec::from_iter(self.judged.keys().copied());
        sample.retain(|&index| mutants[index].origin == Origin::CargoMutants);
        sample.sort_by_key(|&index| xxh3_64_with_seed(mutants[index].id.as_bytes(), !seed));
        sample.truncate(count);
        if sample.is_empty() {
            return Err(Error::NoVerdict(
                "--verify found no mutant of cargo-mutants' to try".into(),
            ));
        }
        let started = Instant::now();
        let mut again =
            Verdicts { plan: self.plan, judged: BTreeMap::new(), took: Duration::ZERO, jobs: 1 };
        lab.judge_all(&[], &sample, &mut again)?;
        again.took = started.elapsed();
        self.compare(&again)
    }

    fn compare(&self, again: &Self) -> Result<String, Error> {
        let mut differences = String::new();
        for (index, theirs) in &again.judged {
            let (ours, theirs) = (self.judged[index].verdict, theirs.verdict);
            if !agree(ours, theirs) {
                let name = printable(&self.plan.mutants[*index].name);
                differences += &format!("\n  {name}: {ours} when switched, {theirs} when rebuilt");
            }
        }
        if !differences.is_empty() {
            return Err(Error::NoVerdict(format!("the two runners disagree:{differences}")));
        }
        let [switched, rebuilt] = [self, again].map(|run| {
            let own = |(_, it): (_, &Judgement)| match it.route {
                Route::Rebuilt => it.seconds,
                _ => it.seconds / run.jobs as f64,
            };
            let one_off = run.took.as_secs_f64() - run.judged.iter().map(own).sum::<f64>();
            let sampled = run.judged.iter().filter(|(index, _)| again.judged.contains_key(index));
            sampled.map(own).sum::<f64>()
                + one_off * again.judged.len() as f64 / self.judged.len() as f64
        });
        Ok(format!(
            "cargo-mutants agrees on {0} of {0}, in {rebuilt:.0} s to the switch's {switched:.0} s: \
             {1:.1} times as long\n",
            again.judged.len(),
            rebuilt / switched
        ))
    }
}

/// A mutant that fails one test and hangs another is killed or timed out by which comes first.
fn agree(one: Verdict, other: Verdict) -> bool {
    one == other || one.is_caught() && other.is_caught()
}

impl Journal for Verdicts<'_> {
    fn record(&mut self, index: usize, judgement: Judgement, _: &str) -> Result<(), Error> {
        let name = printable(&self.plan.mutants[index].name);
        self.note(&format!("rebuilt: {:10} {name}", judgement.verdict));
        self.judged.insert(index, judgement);
        Ok(())
    }

    fn withdraw(&mut self) -> Result<(), Error> {
        self.judged.clear();
        Ok(())
    }

    fn note(&self, line: &str) {
        note(line);
    }
}
