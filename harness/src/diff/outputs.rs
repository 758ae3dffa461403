//! Compares all that a command gave in two arms: both streams, and each file that it wrote.

use std::collections::BTreeSet;

use globset::GlobMatcher;

use super::{
    Listing, Tolerance, Verdict,
    arms::{Left, Output},
    lines::{LinesDiff, Rules},
    listing::Source,
};
use crate::error::Error;

#[derive(Default)]
pub(crate) struct OutputsDiff {
    /// Of the streams and the text files together.
    pub lines: LinesDiff,
    /// Those that both arms wrote.
    pub files: u64,
    /// Those that differ and cannot be shown by their lines.
    pub changed_files: Vec<(String, FileChange)>,
    /// Compiled code that differs, as it does after any edit.
    pub recompiled: Vec<String>,
    pub tolerance: Tolerance,
    has_opaque_files: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileChange {
    Added,
    Removed,
    Changed,
}

impl FileChange {
    pub fn word(self) -> &'static str {
        match self {
            FileChange::Added => "added",
            FileChange::Removed => "removed",
            FileChange::Changed => "changed",
        }
    }
}

impl OutputsDiff {
    pub fn between(
        outputs: [&Output; 2],
        rules: Rules,
        ignored_files: &[GlobMatcher],
        listing: &mut Listing,
    ) -> Result<OutputsDiff, Error> {
        let mut diff = OutputsDiff { tolerance: rules.tolerance, ..OutputsDiff::default() };
        diff.lines.add(Source::Stdout, outputs.map(|it| &*it.stdout), rules, listing)?;
        diff.lines.add(Source::Stderr, outputs.map(|it| &*it.stderr), rules, listing)?;
        let mut has_given = diff.lines.has_text;
        let names = BTreeSet::from_iter(outputs.iter().flat_map(|it| it.files.keys()));
        for name in
            names.into_iter().filter(|it| !ignored_files.iter().any(|glob| glob.is_match(it)))
        {
            let left = outputs.map(|output| output.files.get(name));
            diff.add_file(name, left, rules, listing)?;
            has_given = [0, 1].map(|side| has_given[side] || is_a_result(left[side]));
        }
        if let Some(side) = has_given.iter().position(|has| !has) {
            let beyond = if diff.lines.ignored > 0 { " but what --ignore drops" } else { "" };
            let (name, log) = (["A", "B"][side], &outputs[side].end_of_log);
            return Err(Error::NothingToCompare(format!(
                "in {name} the command printed nothing{beyond}, and wrote no file{log}"
            )));
        }
        if diff.lines.numbers == 0 && !diff.has_opaque_files && diff.verdict() == Verdict::Identical
        {
            let log = &outputs[1].end_of_log;
            return Err(Error::NothingToCompare(format!("the command gave no numbers{log}")));
        }
        Ok(diff)
    }

    fn add_file(
        &mut self,
        name: &str,
        left: [Option<&Left>; 2],
        rules: Rules,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let change = match (left, left.map(is_a_result)) {
            ([Some(Left::Text(a)), Some(Left::Text(b))], _) => {
                self.files += 1;
                return self.lines.add(
                    Source::File(name),
                    [a, b].map(|it| it.as_bytes()),
                    rules,
                    listing,
                );
            }
            ([a, b], [true, true]) => {
                self.files += 1;
                self.has_opaque_files = true;
                (a != b).then_some(FileChange::Changed)
            }
            (_, [false, true]) | ([Some(Left::Deleted), Some(Left::Untouched)], _) => {
                Some(FileChange::Added)
            }
            (_, [true, false]) | ([Some(Left::Untouched), Some(Left::Deleted)], _) => {
                Some(FileChange::Removed)
            }
            ([a, b], [false, false]) => {
                if a != b && left.iter().any(|it| matches!(it, Some(Left::Compiled(_)))) {
                    self.recompiled.push(name.to_owned());
                }
                None
            }
        };
        let Some(change) = change else { return Ok(()) };
        self.changed_files.push((name.to_owned(), change));
        listing.change(&Source::File(name).column(), 0, change.word(), "")
    }

    pub fn verdict(&self) -> Verdict {
        let has_moved = self.changed_files.iter().any(|file| file.1 == FileChange::Changed);
        self.lines.verdict().max(Verdict::of(has_moved, !self.changed_files.is_empty()))
    }
}

fn is_a_result(left: Option<&Left>) -> bool {
    matches!(left, Some(Left::Text(_) | Left::Opaque(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(printed: &str, left: [Option<Left>; 2]) -> Result<OutputsDiff, Error> {
        let [a, b] = left.map(|left| Output {
            stdout: printed.into(),
            files: left.map(|left| ("file".to_owned(), left)).into_iter().collect(),
            ..Output::default()
        });
        OutputsDiff::between([&a, &b], Rules::default(), &[], &mut Listing::nowhere())
    }

    fn data(digest: &str) -> Option<Left> {
        Some(Left::Opaque(digest.into()))
    }

    #[test]
    fn a_changed_file_is_a_moved_figure_and_an_added_one_only_reshapes() {
        let code = |digest: &str| Some(Left::Compiled(digest.into()));
        for (left, expected) in [
            ([data("a"), data("a")], (Verdict::Identical, 1, 0)),
            ([data("a"), data("b")], (Verdict::Moved, 1, 0)),
            ([data("a"), Some(Left::Text("a".into()))], (Verdict::Moved, 1, 0)),
            ([code("a"), data("a")], (Verdict::Reshaped, 0, 0)),
            ([None, Some(Left::Untouched)], (Verdict::Identical, 0, 0)),
            ([None, Some(Left::Deleted)], (Verdict::Identical, 0, 0)),
            ([code("a"), code("a")], (Verdict::Identical, 0, 0)),
            ([code("a"), code("b")], (Verdict::Identical, 0, 1)),
        ] {
            let diff = compared("x 1\n", left).unwrap();
            assert_eq!((diff.verdict(), diff.files, diff.recompiled.len()), expected);
        }
    }

    #[test]
    fn a_binary_file_is_enough_to_compare_if_both_arms_write_it() {
        assert_eq!(compared("", [data("a"), data("a")]).unwrap().verdict(), Verdict::Identical);
        let refusal = compared("", [None, data("a")]).err().unwrap().to_string();
        assert!(
            refusal.ends_with("in A the command printed nothing, and wrote no file"),
            "{refusal}"
        );
    }
}
