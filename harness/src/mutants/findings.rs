//! What a finished run shows: of each rule, each module and each check.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Judgement, Mutant, Origin, Plan, Route, Verdict,
    catalogue::{Rule, is_check},
    extra::CONSTANT,
    witness::Witness,
};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// Its place in the plan, by which its log is named.
    pub index: usize,
    pub mutant: &'a Mutant,
    pub judgement: &'a Judgement,
}

impl Row<'_> {
    pub fn survived(&self) -> bool {
        self.judgement.verdict == Verdict::Survived
    }

    pub fn witness(&self) -> Option<&Witness> {
        self.judgement.evidence.as_ref()?.witness.as_ref()
    }

    /// Why it survived, if no check of the baseline came to it.
    pub fn why_untried(&self) -> Option<&'static str> {
        (self.judgement.route == Route::Unreached).then(|| match self.mutant.is_comparison() {
            true => "No check reaches it with values that tell it from the original.",
            false => "No check reaches it.",
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts([u64; 7]);

impl Counts {
    fn of<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Counts {
        let mut counts = Counts::default();
        rows.into_iter().for_each(|row| counts.0[row.judgement.verdict as usize] += 1);
        counts
    }

    pub fn get(&self, verdict: Verdict) -> u64 {
        self.0[verdict as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pinning {
    /// No mutant of it survived, and one of its own checks killed some.
    Pinned,
    /// A mutant of it survived.
    Loose,
    /// None survived, but none was killed by a check of its own.
    ByOthers,
    /// The run had no mutant that says anything of it.
    Untried,
}

pub(crate) struct RuleFindings<'a> {
    pub rule: &'a Rule,
    pub rows: Vec<Row<'a>>,
    pub counts: Counts,
    /// Those of its own checks that killed a mutant of it.
    pub pinned_by: BTreeSet<&'a str>,
    pub pinning: Pinning,
}

/// How the survivors differ from those of an earlier run.
pub(crate) struct News<'a> {
    /// Each with the verdict that it had, if it was tried.
    pub survivors: Vec<(Row<'a>, Option<Verdict>)>,
    pub mended: Vec<Row<'a>>,
}

pub(crate) struct Findings<'a> {
    pub plan: &'a Plan,
    /// In the order of the plan.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Findings<'a> {
    pub fn of(plan: &'a Plan, judged: &'a BTreeMap<usize, Judgement>) -> Self {
        let row = |(&index, judgement)| Row { index, mutant: &plan.mutants[index], judgement };
        Findings { plan, rows: judged.iter().map(row).collect() }
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.rows)
    }

    pub fn held(&self) -> bool {
        !self.rows.iter().any(Row::survived) && self.flags().is_empty()
    }

    /// Whether no mutant got as far as a test.
    pub fn is_vacuous(&self) -> bool {
        let mut judgements = self.rows.iter().map(|row| row.judgement);
        judgements.all(|it| {
            matches!(it.verdict, Verdict::Unviable | Verdict::Unbuilt) || it.route == Route::Trusted
        })
    }

    /// Each way in which the catalogue is wrong.
    pub fn flags(&self) -> Vec<String> {
        let flag = |Row { mutant, judgement, .. }: &Row| {
            let (name, verdict) = (&mutant.name, judgement.verdict);
            if !matches!(verdict, Verdict::Equivalent | Verdict::Tolerated | Verdict::Unbuilt)
                && mutant.equivalent.is_some()
            {
                let claim = mutant
                    .bound
                    .map_or("listed as equivalent".into(), |it| format!("tolerated up to {it:?}"));
                let fact = judgement
                    .evidence
                    .as_ref()
                    .map_or(format!("its verdict is {verdict}"), ToString::to_string);
                Some(format!("`{name}` is {claim}, but {fact}"))
            } else if verdict == Verdict::Unviable && mutant.origin == Origin::Named {
                Some(format!("`{name}` does not compile: {}", judgement.detail.as_ref()?))
            } else {
                None
            }
        };
        self.plan.stale.iter().cloned().chain(self.rows.iter().filter_map(flag)).collect()
    }

    pub fn rules(&self) -> Vec<RuleFindings<'a>> {
        self.plan.rules.iter().map(|rule| self.of_rule(rule)).collect()
    }

    fn of_rule(&self, rule: &'a Rule) -> RuleFindings<'a> {
        let rows: Vec<_> =
            self.rows.iter().filter(|row| row.mutant.rules.contains(&rule.id)).copied().collect();
        let killers = rows.iter().flat_map(|row| &row.judgement.killed_by).map(String::as_str);
        let pinned_by: BTreeSet<_> =
            killers.filter(|test| rule.checks.iter().any(|check| is_check(check, test))).collect();
        let pinning = if rows.iter().any(Row::survived) {
            Pinning::Loose
        } else if !pinned_by.is_empty() {
            Pinning::Pinned
        } else if rows.iter().any(|row| row.judgement.verdict.is_caught()) {
            Pinning::ByOthers
        } else {
            Pinning::Untried
        };
        RuleFindings { rule, counts: Counts::of(&rows), rows, pinned_by, pinning }
    }

    /// The constants that survived both halving and doubling, each by the second of its mutants.
    pub fn loose_constants(&self) -> impl Iterator<Item = &'a Mutant> {
        let is_loose = |row: &Row| row.mutant.genre == CONSTANT && row.survived();
        let place = |row: &Row<'a>| (&row.mutant.file, row.mutant.start);
        let pairs = self.rows.windows(2).filter(move |pair| place(&pair[0]) == place(&pair[1]));
        pairs.filter(move |pair| pair.iter().all(is_loose)).map(|pair| pair[1].mutant)
    }

    /// By source file.
    pub fn modules(&self) -> BTreeMap<&'a str, Counts> {
        let of_file = |file| Counts::of(self.rows.iter().filter(|row| row.mutant.file == file));
        let files: BTreeSet<_> = self.rows.iter().map(|row| row.mutant.file.as_str()).collect();
        files.into_iter().map(|file| (file, of_file(file))).collect()
    }

    /// Those of `tests` that failed for no mutant.
    pub fn idle<'t>(&self, tests: &'t BTreeSet<String>) -> Vec<&'t str> {
        let killers: BTreeSet<_> =
            self.rows.iter().flat_map(|it| &it.judgement.killed_by).collect();
        tests.iter().filter(|test| !killers.contains(test)).map(String::as_str).collect()
    }

    pub fn news_since(&self, earlier: &Findings) -> News<'a> {
        let verdicts: BTreeMap<_, _> =
            earlier.rows.iter().map(|row| (&row.mutant.id, row.judgement.verdict)).collect();
        let mut news = News { survivors: Vec::new(), mended: Vec::new() };
        for row in &self.rows {
            let then = verdicts.get(&row.mutant.id).copied();
            match (then == Some(Verdict::Survived), row.survived()) {
                (false, true) => news.survivors.push((*row, then)),
                (true, false) if row.judgement.verdict != Verdict::Unbuilt => {
                    news.mended.push(*row)
                }
                _ => {}
            }
        }
        news
    }
}

#[cfg(test)]
mod tests;
