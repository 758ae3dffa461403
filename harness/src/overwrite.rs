//! Keeps a command from writing over a file of another kind than the one that it writes.

use std::{fs, path::Path};

use crate::error::Error;

/// Fails if `path` holds anything but text that `is_of_kind`. `kind` is such as `a trace`.
pub(crate) fn check(
    path: &Path,
    kind: &'static str,
    is_of_kind: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    // A device or a pipe has nothing to lose.
    if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
        return Ok(());
    }
    match fs::read_to_string(path).is_ok_and(|text| is_of_kind(text.trim_start_matches('\u{feff}')))
    {
        true => Ok(()),
        false => Err(Error::OfAnotherKind { path: path.to_owned(), kind }),
    }
}

/// Whether two names lead to one file, by links of either kind, or will once it is written.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let are_files = a.is_file() && b.is_file();
    a == b
        || (place(a).is_some() && place(a) == place(b))
        || (are_files && same_file::is_same_file(a, b).unwrap_or(false))
}

/// For a format that only the probe knows: whether two texts share a TOML key that says something,
/// or else start with the same word.
pub(crate) fn are_alike(old: &str, new: &str) -> bool {
    match [old, new].map(str::parse::<toml::Table>) {
        [Ok(old), Ok(new)] => old.keys().any(|key| key != "format" && new.contains_key(key)),
        [Err(_), Err(_)] => old.split_whitespace().next() == new.split_whitespace().next(),
        _ => false,
    }
}
