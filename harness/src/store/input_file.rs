//! A file, named by an option of the program's own, from which its probes are made.

use serde::{Deserialize, Serialize};

use crate::wording::{printable, quoted};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct InputFile {
    /// With its dashes.
    pub option: String,
    pub value: String,
    /// In hex, since not every reader of JSON keeps 64 bits.
    pub digest: String,
}

impl InputFile {
    pub fn new(option: &str, value: &str, digest: u64) -> Self {
        let option = if option.starts_with('-') { option.into() } else { format!("--{option}") };
        InputFile { option, value: value.into(), digest: format!("{digest:016x}") }
    }

    /// As it is typed in a shell.
    pub fn words(&self) -> String {
        // Or else such a value would be read as another option.
        let joint = if self.value.starts_with('-') { '=' } else { ' ' };
        format!("{}{joint}{}", self.option, quoted(&self.value))
    }
}

/// What to give so that a program with the files `now` may join a run that had the files `then`.
/// `None` if it may already: a file can move, so long as its content stays.
pub(crate) fn mismatch(then: &[InputFile], now: &[InputFile]) -> Option<String> {
    let missing = then.iter().find_map(|old| {
        let words = old.words();
        match now.iter().find(|new| new.option == old.option) {
            None => Some(format!("it was run with {words}: give that option")),
            Some(new) if new.digest == old.digest => None,
            Some(new) => Some(format!(
                "it was run with {words} of digest {}, and {} has digest {}: give the file as it \
                 was then",
                old.digest, new.value, new.digest
            )),
        }
    });
    let extra = now.iter().find(|new| then.iter().all(|old| old.option != new.option));
    let extra = extra.map(|new| format!("it was run without {}: leave that out", new.option));
    missing.or(extra).map(|why| printable(&why))
}

/// Whether these are the same files, though they may have been either edited or moved.
pub(crate) fn are_versions(a: &[InputFile], b: &[InputFile]) -> bool {
    let is_in_b = |a: &InputFile| {
        b.iter().any(|b| a.option == b.option && (a.value == b.value || a.digest == b.digest))
    };
    a.len() == b.len() && a.iter().all(is_in_b)
}
