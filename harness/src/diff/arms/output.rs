//! What a command gave: the two streams that it printed, and the files that it wrote.

use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use regex::bytes::{NoExpand, Regex};
use serde::{Deserialize, Serialize};

use super::byproducts;
use crate::{
    checkout::{
        key::{digest_of, digest_of_file, files_under_except},
        process::{self, MOST_OUTPUT_MIB},
    },
    error::Error,
    foreign::is_a_greeting,
};

const FILES: &str = "files.json";

/// In all of it, the arm's own path is replaced by `<arm>`.
#[derive(Default)]
pub(crate) struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// By their paths from the repository's root.
    pub files: BTreeMap<String, Left>,
    pub end_of_log: String,
}

/// How a command left a file.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Left {
    Untouched,
    Deleted,
    Text(String),
    /// A digest of anything else: binary data, a link, or more text than is held in memory.
    Opaque(String),
    /// A digest of a program, a library or an object file.
    Compiled(String),
}

/// A file's length and time, and on Unix when its inode last changed, which no program can set back.
pub(super) type Stamp = (u64, Option<SystemTime>, [i64; 2]);

pub(super) fn stamp(file: &Path) -> Option<Stamp> {
    let metadata = file.symlink_metadata().ok().filter(|it| it.is_file() || it.is_symlink())?;
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        [metadata.ctime(), metadata.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let changed = [0; 2];
    Some((metadata.len(), metadata.modified().ok(), changed))
}

/// A file or a folder outside the arm that the command names.
pub(super) struct Named {
    pub path: PathBuf,
    /// What was in it before is then not this run's.
    pub is_appended_to: bool,
}

impl Named {
    /// It, what it links to, and the files in it. Not those of a folder that all programs write in.
    fn files(&self, arm: &Path) -> Vec<PathBuf> {
        let mut files = vec![self.path.clone()];
        let Ok(real) = self.path.canonicalize() else { return files };
        let common = [arm.to_owned(), env::temp_dir(), "/tmp".into()].into_iter();
        let mut common = common.chain(env::home_dir()).flat_map(fs::canonicalize);
        if real.is_file() && self.path.is_symlink() {
            files.push(real);
        } else if !common.any(|it| it.starts_with(&real)) {
            let mut folders = vec![self.path.clone()];
            while let Some(folder) = folders.pop() {
                // What cannot be read is hardly where the command writes.
                let entries =
                    folder.read_dir().ok().filter(|_| !byproducts::is_build_folder(&folder));
                for entry in entries.into_iter().flatten().flatten() {
                    match entry.file_type().is_ok_and(|it| it.is_dir()) {
                        true => folders.push(entry.path()),
                        false if byproducts::is_build_file(&entry.path()) => {}
                        false => files.push(entry.path()),
                    }
                }
            }
        }
        files
    }

    fn is_the_log(&self, file: &Path) -> bool {
        self.is_appended_to
            && (self.path == file || self.path.canonicalize().is_ok_and(|it| it == file))
    }
}

/// The files as they were before the command ran.
pub(super) struct Watch<'a> {
    watched: &'a Path,
    unpacked: &'a Path,
    root: &'a Path,
    named: &'a [Named],
    before: BTreeMap<PathBuf, Stamp>,
    /// The most bytes of text that are kept to be compared line by line.
    room: u64,
}

impl<'a> Watch<'a> {
    /// `root` is the copy of the checkout within `unpacked`, and that lies in `watched`.
    pub fn start(
        watched: &'a Path,
        unpacked: &'a Path,
        root: &'a Path,
        named: &'a [Named],
    ) -> Result<Self, Error> {
        let (before, room) = (BTreeMap::new(), MOST_OUTPUT_MIB << 20);
        let mut watch = Watch { watched, unpacked, root, named, before, room };
        watch.before = watch.stamps().map_err(Error::reading(unpacked))?;
        Ok(watch)
    }

    fn stamps(&self) -> io::Result<BTreeMap<PathBuf, Stamp>> {
        let own = files_under_except(self.watched, byproducts::is_build_folder)?;
        let own = own.iter().filter(|file| !byproducts::is_build_file(file));
        let all = own.map(|file| self.watched.join(file));
        let all = all.chain(self.named.iter().flat_map(|it| it.files(self.watched)));
        Ok(all.filter_map(|file| Some((stamp(&file)?, file))).map(|it| (it.1, it.0)).collect())
    }

    /// Saves what has become of the files in `folder`, beside the streams. It goes by their times,
    /// since a file that is written with the bytes that it had is a result as well.
    pub fn save(self, folder: &Path) -> Result<(), Error> {
        let after = self.stamps().map_err(Error::reading(self.unpacked))?;
        let (mut files, mut room) = (BTreeMap::new(), self.room);
        let own_path = own_path(self.root, self.unpacked);
        for file in
            self.before.keys().chain(after.keys().filter(|it| !self.before.contains_key(*it)))
        {
            let left = match (self.before.get(file), after.get(file)) {
                (_, None) => Left::Deleted,
                (before, after) if before == after => Left::Untouched,
                (before, Some(&(length, ..))) => {
                    let is_log = self.named.iter().any(|it| it.is_the_log(file));
                    let earlier = before.filter(|_| is_log).map_or(0, |stamp| stamp.0 as usize);
                    let left = read(file, (earlier, length <= room), &own_path);
                    let left = left.map_err(Error::reading(file))?;
                    if matches!(left, Left::Text(_)) {
                        room -= length;
                    }
                    left
                }
            };
            let inner =
                file.starts_with(self.watched).then(|| pathdiff::diff_paths(file, self.root));
            let name = inner.flatten().unwrap_or_else(|| file.clone());
            files.insert(escaped(&name), left);
        }
        let json = serde_json::to_vec(&files).map_err(Error::writing(folder))?;
        fs::write(folder.join(FILES), json).map_err(Error::writing(folder))
    }
}

/// Two names that are not UTF-8 stay two.
fn escaped(path: &Path) -> String {
    let bytes = || path.as_os_str().as_encoded_bytes().escape_ascii().to_string();
    path.to_str().map_or_else(bytes, String::from)
}

fn own_path(root: &Path, unpacked: &Path) -> Regex {
    let [root, unpacked] = [root, unpacked].map(|path| regex::escape(&path.to_string_lossy()));
    Regex::new(&format!("{root}|{unpacked}")).expect("it is escaped")
}

fn without(own_path: &Regex, bytes: &[u8]) -> Vec<u8> {
    own_path.replace_all(bytes, NoExpand(b"<arm>")).into_owned()
}

fn read(file: &Path, (skipped, fits): (usize, bool), own_path: &Regex) -> io::Result<Left> {
    if let Ok(target) = fs::read_link(file) {
        let target = without(own_path, target.as_os_str().as_encoded_bytes());
        return Ok(Left::Opaque(format!("link {}", digest_of(&*target)?)));
    }
    if !fits {
        return Ok(Left::Opaque(digest_of_file(file)?.to_string()));
    }
    let bytes = without(own_path, fs::read(file)?.get(skipped..).unwrap_or_default());
    let digest = digest_of(&*bytes)?.to_string();
    Ok(match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Left::Text(text),
        other => {
            let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
            if byproducts::is_compiled(&bytes) {
                Left::Compiled(digest)
            } else {
                Left::Opaque(digest)
            }
        }
    })
}

impl Output {
    pub(super) fn is_of_a_worker(&self) -> bool {
        self.stdout.split(|&byte| byte == b'\n').flat_map(str::from_utf8).any(is_a_greeting)
    }

    /// From the `folder` of a run.
    pub(super) fn read(folder: &Path, root: &Path, unpacked: &Path) -> Result<Output, Error> {
        let own_path = own_path(root, unpacked);
        let [stdout, stderr, files] = ["stdout", "stderr", FILES].map(|name| folder.join(name));
        let read = |file: &Path| fs::read(file).map_err(Error::reading(file));
        Ok(Output {
            stdout: byproducts::without_progress(&without(&own_path, &read(&stdout)?)),
            stderr: byproducts::without_progress_or_warnings(&without(&own_path, &read(&stderr)?)),
            files: serde_json::from_slice(&read(&files)?).map_err(Error::reading(&files))?,
            end_of_log: process::end_of(&[stdout, stderr]),
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// What `work` left, if its command names these paths, of which `log` is appended to.
    /// There is room for 20 bytes of text.
    fn left_by(names: &[&str], before: impl Fn(&Path), work: impl Fn(&Path)) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        let arm = top.join("arm");
        ["arm", "results"].iter().for_each(|it| fs::create_dir(top.join(it)).unwrap());
        before(&top);
        let named = |name: &&str| Named { path: top.join(name), is_appended_to: *name == "log" };
        let named = Vec::from_iter(names.iter().map(named));
        let watch = Watch { room: 20, ..Watch::start(&arm, &arm, &arm, &named).unwrap() };
        work(&top);
        watch.save(&top).unwrap();
        let files: BTreeMap<PathBuf, Left> =
            serde_json::from_slice(&fs::read(top.join(FILES)).unwrap()).unwrap();
        let told = |(file, left): (PathBuf, Left)| {
            let name = file.file_name().unwrap().display();
            match left {
                Left::Text(text) => format!("{name}: {text}"),
                Left::Opaque(_) => format!("{name} opaque"),
                other => format!("{name} {other:?}"),
            }
        };
        files.into_iter().map(told).collect()
    }

    fn write(top: &Path, files: &[&str], text: &str) {
        files.iter().for_each(|file| fs::write(top.join(file), text).unwrap());
    }

    #[test]
    fn only_a_log_loses_what_it_had_before_even_by_way_of_a_link() {
        let plain = left_by(
            &["log", "other"],
            |top| write(top, &["log", "other"], "old "),
            |top| write(top, &["log", "other"], "old new"),
        );
        assert_eq!(plain, ["log: new", "other: old new"]);
        let before = |top: &Path| {
            write(top, &["real"], "old ");
            symlink("real", top.join("log")).unwrap();
        };
        let linked = left_by(&["log"], before, |top| write(top, &["real"], "old new"));
        assert_eq!(linked, ["log Untouched", "real: new"]);
    }

    #[test]
    fn a_named_folder_counts_through_a_link_and_without_what_a_build_leaves() {
        let left = left_by(
            &["link"],
            |top| symlink("results", top.join("link")).unwrap(),
            |top| write(top, &["results/a", "results/Cargo.lock", "arm/Cargo.lock"], "x"),
        );
        assert_eq!(left, ["link Untouched", "a: x"]);
    }

    #[test]
    fn text_for_which_there_is_no_more_room_is_compared_by_its_digest() {
        let left =
            left_by(&[], |_| {}, |top| write(top, &["arm/a", "arm/b", "arm/c"], "ten bytes."));
        assert_eq!(left, ["a: ten bytes.", "b: ten bytes.", "c opaque"]);
    }
}
