//! Digests by which things are found in the cache, and known to be whole.

use std::{
    ffi::OsStr,
    fmt,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// A 128-bit digest of a list of texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Key(u128);

impl Key {
    pub fn with(self, part: impl AsRef<OsStr>) -> Key {
        Key(xxh3_128(&[&self.0.to_le_bytes(), part.as_ref().as_encoded_bytes()].concat()))
    }

    pub fn with_all(self, parts: impl IntoIterator<Item: AsRef<OsStr>>) -> Key {
        parts.into_iter().fold(self, Key::with).with("\0")
    }

    /// Of the names and bytes of the files in a folder.
    pub fn of_folder(folder: &Path) -> io::Result<Key> {
        files_under(folder)?.iter().try_fold(Key::default(), |key, file| {
            Ok(key.with(file).with(digest_of_file(&folder.join(file))?.to_string()))
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

pub(crate) fn digest_of(mut bytes: impl Read) -> io::Result<u128> {
    let (mut hasher, mut buffer) = (Xxh3::new(), [0; 1 << 14]);
    loop {
        match bytes.read(&mut buffer)? {
            0 => return Ok(hasher.digest128()),
            read => hasher.update(&buffer[..read]),
        }
    }
}

pub(crate) fn digest_of_file(path: &Path) -> io::Result<u128> {
    digest_of(File::open(path)?)
}

/// Everything but folders, sorted, as paths from `top`. Links are not followed.
pub(crate) fn files_under(top: &Path) -> io::Result<Vec<PathBuf>> {
    files_under_except(top, |_| false)
}

/// The same, without looking into some of the folders.
pub(crate) fn files_under_except(
    top: &Path,
    is_skipped: fn(&Path) -> bool,
) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(top.join(&folder))? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                files.push(folder.join(entry.file_name()));
            } else if !is_skipped(&entry.path()) {
                folders.push(folder.join(entry.file_name()));
            }
        }
    }
    files.sort();
    Ok(files)
}
