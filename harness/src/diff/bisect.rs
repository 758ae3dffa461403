//! `bisect`: the first commit at which the figures changed.

use std::collections::BTreeSet;

use super::{
    Verdict,
    comparing::{Comparer, Options, Side},
    report::Sides,
};
use crate::{
    checkout::{Dependencies, Revision},
    error::{Error, Exit},
    program::Harness,
    terminal::{note, print},
    wording::{abbreviated, counted},
};

#[derive(Clone, Debug, clap::Args)]
pub struct Bisect {
    /// A commit with the old figures
    good: String,
    /// A later commit with other figures
    bad: String,
    #[command(flatten)]
    options: Options,
}

impl Bisect {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let repo = self.options.repo()?;
        let (good, bad) = (repo.commit(&self.good)?, repo.commit(&self.bad)?);
        if good != bad && repo.between(&good, &bad)?.is_empty() {
            let Bisect { good, bad, .. } = self;
            return Err(Error::Usage(format!(
                "{good} is not an ancestor of {bad}: give the older commit first, or their `git merge-base`"
            )));
        }
        let (mut comparer, folder) =
            Comparer::start(&self.options, harness, repo, Some(&bad), Dependencies::OnDisk)?;
        let reference = comparer.run(Revision::Commit(good.clone()))?;
        if let Some(again) = comparer.instability(&reference)? {
            comparer.answer(&reference, &again, Sides::OneArmTwice, folder)?;
            return Err(Error::NothingToCompare(format!(
                "{} does not even agree with itself",
                self.good
            )));
        }
        let last = comparer.run(Revision::Commit(bad.clone()))?;
        let [reference, last] = comparer.look_behind_features([reference, last])?;
        let sought = comparer.verdict(&reference, &last)?;
        if sought.holds() {
            return comparer.answer(&reference, &last, Sides::TwoVersions, folder);
        }

        let mut search = Search {
            comparer: &comparer,
            good,
            reference,
            sought,
            found: (bad, last),
            cleared: BTreeSet::new(),
            skipped: BTreeSet::new(),
        };
        let untested = search.narrow()?;
        let (commit, side) = &search.found;
        let exit = comparer.answer(&search.reference, side, Sides::TwoVersions, folder)?;
        let describe =
            |commit: &String| comparer.arms.repo.describe(&Revision::Commit(commit.clone()));
        let mut text = String::from("\n");
        for commit in &untested {
            text += &format!(
                "Passed over, so the change may be as early as this: {}\n",
                describe(commit)?
            );
        }
        print(&format!(
            "{text}The first commit that differs is {}\n{commit}\n",
            describe(commit)?
        ))?;
        Ok(exit)
    }
}

struct Search<'a> {
    comparer: &'a Comparer<'a>,
    good: String,
    reference: Side,
    /// How BAD differs. If its figures moved, a commit that only adds a probe or a line is not the one.
    sought: Verdict,
    /// The earliest commit known to differ.
    found: (String, Side),
    /// The commits that agree with GOOD, and their ancestors.
    cleared: BTreeSet<String>,
    skipped: BTreeSet<String>,
}

impl Search<'_> {
    /// Tests until no suspect is left but those that give no results, and returns those.
    fn narrow(&mut self) -> Result<Vec<String>, Error> {
        loop {
            let mut suspects = self.comparer.arms.repo.between(&self.good, &self.found.0)?;
            suspects.retain(|commit| *commit != self.found.0 && !self.cleared.contains(commit));
            let open: Vec<_> =
                suspects.iter().filter(|commit| !self.skipped.contains(*commit)).collect();
            let Some(&middle) = open.get(open.len() / 2) else {
                return Ok(suspects);
            };
            note(format_args!("{} left to search", counted(open.len() as u64, "commit")));
            self.test(middle)?;
        }
    }

    fn test(&mut self, commit: &str) -> Result<(), Error> {
        let ran = self.comparer.run(Revision::Commit(commit.to_owned()));
        let short = abbreviated(commit);
        match ran.and_then(|side| Ok((self.comparer.verdict(&self.reference, &side)?, side))) {
            Ok((verdict, side)) if verdict >= self.sought => {
                note(format_args!("{short} differs"));
                self.found = (commit.to_owned(), side);
            }
            Ok(_) => {
                note(format_args!("{short} has the old figures"));
                self.cleared.extend(self.comparer.arms.repo.between(&self.good, commit)?);
            }
            Err(error @ (Error::ArmFailed { .. } | Error::NothingToCompare(_))) => {
                note(format_args!("Passing over {short}: {error}"));
                self.skipped.insert(commit.to_owned());
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
