//! A workspace's source files, each read once, and the places in them that a catalogue names.

use std::{
    collections::BTreeMap,
    fs,
    ops::{Range, RangeInclusive},
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    functions::{self, Function},
    split_function,
};

/// Why something that the catalogue names is not in the source.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Missing {
    #[error("{0} is not a file inside the workspace, named from its root")]
    File(String),
    #[error("{0} cannot be read as Rust: {1}")]
    Unreadable(String, String),
    #[error("{0:?} is not of the form file.rs::function")]
    BadPath(String),
    #[error("{0} has no function `{1}`")]
    Function(String, String),
    #[error("its text is no longer in {0}")]
    Text(String),
    #[error("its text is in {0} {1} times, and must be there once")]
    Repeated(String, usize),
}

/// Both count from 1, and a column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn of(text: &str, offset: usize) -> Place {
        let lines = text[..offset].split('\n');
        let last = text[..offset].rsplit('\n').next().unwrap_or_default();
        Place { line: lines.count(), column: last.chars().count() + 1 }
    }

    pub fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        start + text[start..].chars().take(self.column - 1).map(char::len_utf8).sum::<usize>()
    }
}

pub(crate) struct Sources {
    /// A real path.
    root: PathBuf,
    texts: BTreeMap<String, String>,
    functions: BTreeMap<String, Vec<Function>>,
}

impl Sources {
    pub fn new(root: &Path) -> Sources {
        Sources { root: root.to_owned(), texts: BTreeMap::new(), functions: BTreeMap::new() }
    }

    /// Mutants are written to these files, so none may lead out of the workspace, even by a link.
    pub fn text(&mut self, file: &str) -> Result<&str, Missing> {
        if !self.texts.contains_key(file) {
            let goes_down =
                Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
            let real = fs::canonicalize(self.root.join(file)).ok();
            let real = real.filter(|real| goes_down && real.starts_with(&self.root));
            let text = fs::read_to_string(real.ok_or_else(|| Missing::File(file.into()))?)
                .map_err(|error| Missing::Unreadable(file.into(), error.to_string()))?;
            self.texts.insert(file.into(), text);
        }
        Ok(&self.texts[file])
    }

    /// The lines of each function that `file.rs::name` stands for.
    pub fn function(&mut self, path: &str) -> Result<Vec<RangeInclusive<usize>>, Missing> {
        let (file, name) = split_function(path).ok_or_else(|| Missing::BadPath(path.into()))?;
        if !self.functions.contains_key(file) {
            let found = functions::in_source(self.text(file)?)
                .map_err(|error| Missing::Unreadable(file.into(), error.to_string()))?;
            self.functions.insert(file.into(), found);
        }
        let named = self.functions[file].iter().filter(|function| function.name == name);
        let lines: Vec<_> = named.map(|function| function.lines.clone()).collect();
        match lines.is_empty() {
            true => Err(Missing::Function(file.into(), name.into())),
            false => Ok(lines),
        }
    }

    /// The bytes of the one place where `wanted` is in `file`.
    pub fn only(&mut self, file: &str, wanted: &str) -> Result<Range<usize>, Missing> {
        match &occurrences(self.text(file)?, wanted)[..] {
            [] => Err(Missing::Text(file.into())),
            [only] => Ok(only.clone()),
            all => Err(Missing::Repeated(file.into(), all.len())),
        }
    }
}

/// White space is ignored, so that a patch outlives new indentation and new line breaks.
fn occurrences(text: &str, wanted: &str) -> Vec<Range<usize>> {
    let solid = |text: &str| -> Vec<(usize, u8)> {
        text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()).collect()
    };
    let (text, wanted) = (solid(text), solid(wanted));
    let Some(last) = wanted.len().checked_sub(1) else { return Vec::new() };
    let matches = |window: &&[(usize, u8)]| window.iter().zip(&wanted).all(|(a, b)| a.1 == b.1);
    let found = text.windows(wanted.len()).filter(matches);
    found.map(|window| window[0].0..window[last].0 + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_found_however_it_is_wrapped_and_overlapping_finds_all_count() {
        let text = "let é = a\r\n    + b + b + b;";
        assert_eq!(&text[occurrences(text, "é=a + b")[0].clone()], "é = a\r\n    + b");
        assert_eq!(occurrences(text, "b + b").len(), 2);
    }

    #[test]
    fn a_place_counts_characters_and_leads_back_to_its_byte() {
        let text = "é\r\n\tπ + 1";
        let (plus, place) = (text.find('+').unwrap(), Place { line: 2, column: 4 });
        assert_eq!(Place::of(text, plus), place);
        assert_eq!(place.offset_in(text), plus);
    }

    #[test]
    #[cfg(unix)]
    fn no_path_or_link_leads_out_of_the_workspace() {
        let folder = tempfile::tempdir().unwrap();
        let outside = fs::canonicalize(&folder).unwrap().join("outside.rs");
        let root = outside.with_file_name("root");
        fs::create_dir(&root).unwrap();
        fs::write(&outside, "").unwrap();
        std::os::unix::fs::symlink(&outside, root.join("link.rs")).unwrap();
        for file in ["../outside.rs", "link.rs", outside.to_str().unwrap()] {
            assert_eq!(Sources::new(&root).text(file), Err(Missing::File(file.into())));
        }
    }
}
