//! The lines of the working tree that differ from a commit, for `--in-diff`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::Project;
use crate::{checkout::Repo, error::Error, store::git};

type Lines = RangeInclusive<usize>;

pub(super) struct Changes<'a> {
    repo: &'a Repo,
    base: String,
    files: BTreeMap<String, Vec<Lines>>,
}

impl<'a> Changes<'a> {
    /// Since the point at which `HEAD` left `revision`: what has happened there since is not ours.
    pub fn since(project: &'a Project, revision: &str) -> Result<Self, Error> {
        let outside = || Error::Usage("--in-diff needs a project that git tracks".into());
        let repo = project.repo.as_ref().ok_or_else(outside)?;
        let commit = repo.commit(revision).map_err(|_| {
            Error::Usage(format!("--in-diff: {revision:?} is no commit; `git log` lists them"))
        })?;
        let base = repo.fork_from(commit);
        Ok(Changes { repo, base, files: BTreeMap::new() })
    }

    pub fn touch(&mut self, file: &str, lines: &Lines) -> Result<bool, Error> {
        if !self.files.contains_key(file) {
            self.files.insert(file.into(), self.changed_in(file)?);
        }
        let overlaps = |hunk: &Lines| hunk.start() <= lines.end() && lines.start() <= hunk.end();
        Ok(self.files[file].iter().any(overlaps))
    }

    fn changed_in(&self, file: &str) -> Result<Vec<Lines>, Error> {
        let path = self.repo.prefix.join(file);
        let ask = |words: &[&str]| {
            let mut git = self.repo.git();
            git::text(
                git.arg("--literal-pathspecs").args(words).args([&self.base, "--"]).arg(&path),
            )
        };
        // A diff says nothing of a new file that is not yet tracked.
        if ask(&["ls-tree"])?.is_empty() {
            return Ok(vec![1..=usize::MAX]);
        }
        Ok(ask(&["diff-index", "--patch", "--text", "-U0"])?.lines().filter_map(hunk).collect())
    }
}

/// The new lines of `@@ -1,2 +3,4 @@`. Where lines were only deleted, those on either side.
fn hunk(header: &str) -> Option<Lines> {
    let new = header.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = new.split_once(',').unwrap_or((new, "1"));
    match (first.parse().ok()?, count.parse::<usize>().ok()?) {
        (first, 0) => Some(first..=first + 1),
        (first, count) => Some(first..=first + count - 1),
    }
}

#[test]
fn a_hunk_covers_its_new_lines_or_the_neighbours_of_a_deletion() {
    assert_eq!(hunk("@@ -1,2 +3,4 @@ fn a() {"), Some(3..=6));
    assert_eq!(hunk("@@ -7 +7 @@"), Some(7..=7));
    assert_eq!(hunk("@@ -5,2 +4,0 @@"), Some(4..=5));
    assert_eq!(hunk("+@@ -7 +7 @@"), None);
}
