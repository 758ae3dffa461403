//! `--verify`: a sample of the switch's verdicts, held against cargo-mutants' own.

use std::{collections::BTreeMap, time::Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Journal, Judgement, Lab, Origin, Plan, Route, Verdict};
use crate::{error::Error, terminal::note, wording::printable};

/// How far a verification has got. It can take hours, so it is kept after every verdict.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Verification {
    /// Of the switch. `None` unless it gave all its verdicts in one go.
    pub timing: Option<Timing>,
    /// cargo-mutants' verdicts, by place in the plan.
    rebuilt: BTreeMap<usize, Judgement>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Timing {
    pub seconds: f64,
    /// How many mutants were tried at once.
    pub jobs: usize,
}

pub(crate) struct Verifier<'a> {
    pub plan: &'a Plan,
    /// The switch's verdicts, by place in the plan.
    pub switched: &'a BTreeMap<usize, Judgement>,
    pub sample: &'a [usize],
    pub progress: Verification,
    pub keep: &'a dyn Fn(&Verification) -> Result<(), Error>,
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
    sample.sort_by_key(|&index| xxh3_64_with_seed(plan.mutants[index].id.as_bytes(), seed));
    sample.truncate(count);
    sample
}

impl Verifier<'_> {
    /// Has `lab` judge what is left of the sample, and says how the two runners compare.
    pub fn verify(mut self, lab: Lab) -> Result<String, Error> {
        if self.sample.is_empty() {
            return Err(Error::NoVerdict(
                "--verify found no mutant of cargo-mutants' to try".into(),
            ));
        }
        let (mut done, mut left) = (self.progress.rebuilt.clone(), self.sample.to_vec());
        done.retain(|index, judgement| self.sample.contains(index) && !judgement.provisional);
        left.retain(|index| !done.contains_key(index));
        let started = Instant::now();
        lab.bare().judge_all(&done, &left, &mut self)?;
        self.compare(started.elapsed().as_secs_f64(), &left)
    }

    /// cargo-mutants has just taken so many `seconds` over its baselines and the `latest` mutants.
    fn compare(&self, seconds: f64, latest: &[usize]) -> Result<String, Error> {
        let (mut differences, Verification { timing, rebuilt }) = (String::new(), &self.progress);
        for index in self.sample {
            let (ours, theirs) = (self.switched[index].verdict, rebuilt[index].verdict);
            if !agree(ours, theirs) {
                let name = printable(&self.plan.mutants[*index].name);
                differences += &format!("\n  {name}: {ours} when switched, {theirs} when rebuilt");
            }
        }
        if !differences.is_empty() {
            return Err(Error::RunnersDisagree { differences });
        }
        let agreement = format!("cargo-mutants agrees on {0} of {0}", self.sample.len());
        let Some(timing) = timing else {
            return Ok(agreement + ". No times are compared, since the switch was interrupted");
        };
        let ours = self.cost_of_sample(self.switched, *timing, self.switched.keys());
        let theirs = self.cost_of_sample(rebuilt, Timing { seconds, jobs: 1 }, latest.iter());
        let ratio = theirs / ours;
        Ok(format!(
            "{agreement}, in {theirs:.0} s to the switch's {ours:.0} s: {ratio:.1} times as long"
        ))
    }

    /// In seconds, with the sample's share of what the `timed` mutants leave unexplained: the
    /// builds and baselines that a whole run needs once.
    fn cost_of_sample<'a>(
        &self,
        judged: &BTreeMap<usize, Judgement>,
        Timing { seconds, jobs }: Timing,
        timed: impl Iterator<Item = &'a usize>,
    ) -> f64 {
        let own = |index: &usize| match &judged[index] {
            Judgement { route: Route::Rebuilt, seconds, .. } => *seconds,
            Judgement { seconds, .. } => seconds / jobs as f64,
        };
        let one_off = seconds - timed.map(own).sum::<f64>();
        let share = self.sample.len() as f64 / self.switched.len() as f64;
        self.sample.iter().map(own).sum::<f64>() + one_off * share
    }
}

/// A mutant that fails one test and hangs another is killed or timed out by which comes first.
/// cargo-mutants does not see that `cfg` leaves one out, and so misses it. Nor does it look for witnesses.
fn agree(ours: Verdict, theirs: Verdict) -> bool {
    ours == theirs
        || ours.is_caught() && theirs.is_caught()
        || (ours == Verdict::Unbuilt || ours.is_missed()) && theirs.is_missed()
}

impl Journal for Verifier<'_> {
    fn record(&mut self, index: usize, judgement: Judgement, _: &str) -> Result<(), Error> {
        let name = printable(&self.plan.mutants[index].name);
        self.note(&format!("rebuilt: {:10} {name}", judgement.verdict));
        self.progress.rebuilt.insert(index, judgement);
        (self.keep)(&self.progress)
    }

    fn withdraw(&mut self) -> Result<(), Error> {
        self.progress.rebuilt.clear();
        (self.keep)(&self.progress)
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
        assert!(agree(Verdict::Unbuilt, Survived) && !agree(Verdict::Unbuilt, Killed));
        assert!(!agree(Killed, Survived) && !agree(Unviable, Timeout));
    }

    #[test]
    fn the_sample_is_timed_with_its_share_of_each_runners_one_off_work() {
        let (plan, mut judged) = run_of(&[Killed; 8]);
        for (index, it) in &mut judged {
            (it.seconds, it.route) =
                (6.0, if *index == 0 { Route::Rebuilt } else { Route::Switched });
        }
        let kept = std::cell::Cell::new(0);
        let mut verifier = Verifier {
            plan: &plan,
            switched: &judged,
            sample: &[0, 1],
            progress: Verification::default(),
            keep: &|progress| {
                kept.set(progress.rebuilt.len());
                Ok(())
            },
        };
        for index in [0, 1] {
            let judgement = Judgement { seconds: 90.0, ..Judgement::of(Timeout) };
            verifier.record(index, judgement, "").unwrap();
        }
        assert!(verifier.compare(400.0, &[0, 1]).unwrap().contains("2 of 2. No times"));
        verifier.progress.timing = Some(Timing { seconds: 100.0, jobs: 3 });
        let agreed =
            "cargo-mutants agrees on 2 of 2, in 235 s to the switch's 28 s: 8.4 times as long";
        assert_eq!((&*verifier.compare(400.0, &[0, 1]).unwrap(), kept.get()), (agreed, 2));
        assert_eq!(verifier.compare(310.0, &[1]).unwrap(), agreed);
        verifier.record(1, Judgement::of(Survived), "").unwrap();
        let refusal = verifier.compare(400.0, &[]).unwrap_err().to_string();
        assert!(refusal.contains("m1: killed when switched"));
        verifier.withdraw().unwrap();
        assert_eq!(kept.get(), 0);
    }

    #[test]
    fn the_sample_is_of_the_chosen_mutants_that_cargo_mutants_knows() {
        let (mut plan, _) = run_of(&[Killed; 8]);
        plan.mutants[3].origin = Origin::Named;
        let mut all = sample_to_verify(&plan, &[2, 3, 4, 5], 9, 1);
        assert_eq!(sample_to_verify(&plan, &[2, 3, 4, 5], 2, 1), all[..2]);
        all.sort();
        assert_eq!(all, [2, 4, 5]);
    }
}
