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

/// `count` of the `chosen` mutants, at random among those that are cargo-mutants' own.
pub(crate) fn sample_to_verify(
    plan: &Plan,
    chosen: &[usize],
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let mut sample = chosen.to_vec();
    sample.retain(|&index| plan.mutants[index].origin == Origin::CargoMutants);
    sample.sort_by_key(|&index| xxh3_64_with_seed(plan.mutants[index].id.as_bytes(), !seed));
    sample.truncate(count);
    sample
}

impl Verdicts<'_> {
    /// Has `lab` judge a `sample` of them again, and says how the two compare.
    pub fn verify(&self, lab: Lab, sample: &[usize]) -> Result<String, Error> {
        if sample.is_empty() {
            return Err(Error::NoVerdict(
                "--verify found no mutant of cargo-mutants' to try".into(),
            ));
        }
        let started = Instant::now();
        let mut again =
            Verdicts { plan: self.plan, judged: BTreeMap::new(), took: Duration::ZERO, jobs: 1 };
        lab.judge_all(&[], sample, &mut again)?;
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
            return Err(Error::RunnersDisagree { differences });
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

#[cfg(test)]
mod tests {
    use super::super::samples::run_of;
    use super::*;
    use Verdict::{Killed, Survived, Timeout, Unviable};

    #[test]
    fn verdicts_agree_if_they_are_the_same_or_both_are_catches() {
        assert!(agree(Survived, Survived) && agree(Killed, Timeout));
        assert!(!agree(Killed, Survived) && !agree(Unviable, Timeout));
    }

    #[test]
    fn the_sample_is_timed_with_its_share_of_each_runners_one_off_work() {
        let (plan, mut judged) = run_of(&[Killed; 8]);
        for (index, it) in &mut judged {
            (it.seconds, it.route) =
                (6.0, if *index == 0 { Route::Rebuilt } else { Route::Switched });
        }
        let run = |judged, seconds, jobs| Verdicts {
            plan: &plan,
            judged,
            took: Duration::from_secs(seconds),
            jobs,
        };
        let (switched, mut rebuilt) = (run(judged, 100, 3), run(BTreeMap::new(), 400, 1));
        for index in [0, 1] {
            rebuilt
                .record(index, Judgement { seconds: 90.0, ..Judgement::of(Timeout) }, "")
                .unwrap();
        }
        let agreed =
            "cargo-mutants agrees on 2 of 2, in 235 s to the switch's 28 s: 8.4 times as long\n";
        assert_eq!(switched.compare(&rebuilt).unwrap(), agreed);
        rebuilt.record(1, Judgement::of(Survived), "").unwrap();
        assert!(
            switched
                .compare(&rebuilt)
                .unwrap_err()
                .to_string()
                .contains("m1: killed when switched")
        );
        rebuilt.withdraw().unwrap();
        assert!(rebuilt.judged.is_empty());
    }
}
