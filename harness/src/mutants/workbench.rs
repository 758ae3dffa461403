//! A bench: a copy of the working tree that may be edited, with a target directory that stays warm.
//!
//! Unlike an arm's, its target directory sees many versions of the code. So a file that differs
//! from the one it replaces is given the present time, as if it had been edited, and cargo rebuilds it.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use crate::{
    checkout::{
        Repo, Revision,
        archive::{self, Archive, Dependencies},
        cache::{Cache, Slot, remove_folder},
        environment::{self, Environment},
        key::{Key, digest_of_file, files_under},
        process::Job,
        seed::TARGET,
    },
    error::Error,
    store::is_manifest,
};

const SOURCE: &str = "source";

pub(crate) struct Bench {
    /// The copy of the workspace's root.
    pub root: PathBuf,
    /// Of the copied files. Run folders among them are left out.
    pub digest: String,
    /// What the copy lacks.
    pub warnings: Vec<String>,
    environment: Environment,
    slot: Slot,
    _work: File,
}

impl Bench {
    /// Copies the workspace at `root`, a real path, with the rest of the `repo` that tracks it.
    pub fn set_up(cache: &Cache, root: &Path, repo: Option<&Repo>) -> Result<Bench, Error> {
        let (slot, _work) = free_slot(cache, root)?;
        let (scratch, files) = (cache.scratch()?, Revision::WorkingTree);
        let archive = match repo {
            Some(repo) => {
                Archive::make(&repo.root, &files, Dependencies::OnDisk, scratch, &slot.path)?
            }
            None => Archive::of_folder(root, scratch)?,
        };
        let (checkout, prefix) = repo.map_or((root, Path::new("")), |it| (&it.root, &it.prefix));
        // Unpacked aside, so that a kill cannot leave new text in place under an old time.
        let (source, incoming) = (slot.path.join(SOURCE), slot.path.join("incoming"));
        archive.unpack(&incoming)?;
        let digest = freshen(&incoming, &source).map_err(Error::writing(&incoming))?.to_string();
        remove_folder(&source)?;
        fs::rename(&incoming, &source).map_err(Error::writing(&source))?;

        let mut environment = Environment::new(&archive, checkout, prefix, &source);
        environment.set("CARGO_TARGET_DIR", slot.path.join(TARGET));
        environment.set("CARGO_BUILD_BUILD_DIR", slot.path.join(TARGET));
        let warnings = archive::warnings([&archive.left_out; 2]);
        let root = archive.root_in(&source).join(prefix).components().collect();
        Ok(Bench { root, digest, warnings, environment, slot, _work })
    }

    /// A place for a file of this run's own, outside the copy.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.slot.path.join(name)
    }

    /// Every file of the copy as it now is, but for those in run folders.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        let source = self.slot.path.join(SOURCE);
        let files = outside_run_folders(&source).map_err(Error::reading(&source))?;
        Ok(files.iter().map(|file| source.join(file)).collect())
    }

    /// Of the names and contents of some of its [`Bench::files`].
    pub fn digest_of<'f>(&self, files: impl Iterator<Item = &'f PathBuf>) -> Result<String, Error> {
        let mut key = Key::default();
        for file in files {
            key = match fs::read_link(file) {
                Ok(target) => key.with(file).with(target),
                Err(_) => {
                    let digest = digest_of_file(file).map_err(Error::reading(file))?;
                    key.with(file).with(digest.to_string())
                }
            };
        }
        Ok(key.to_string())
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.environment.command(program, &self.root)
    }

    /// Runs a tool to its end, showing its progress, and gives what it printed.
    pub fn output(&self, what: &str, command: &mut Command) -> Result<String, Error> {
        let job = Job { arm: what, folder: &self.slot.path };
        match job.run(command)? {
            status if status.success() => {
                fs::read_to_string(job.stdout()).map_err(Error::reading(&job.stdout()))
            }
            status => Err(job.failed_showing(format!("failed ({status})"), &[job.stderr()])),
        }
    }
}

/// Runs at the same time, such as shards, each get a slot of their own.
fn free_slot(cache: &Cache, root: &Path) -> Result<(Slot, File), Error> {
    const MOST_AT_ONCE: usize = 256;
    let family = Key::default().with(root).with(environment::build_key());
    for lane in 0..MOST_AT_ONCE {
        let slot = cache.slot(&format!("bench-{family}-{lane}"))?;
        if let Some(work) = slot.try_work() {
            return Ok((slot, work));
        }
    }
    Err(Error::Usage(format!("{MOST_AT_ONCE} mutation runs already share this cache")))
}

/// The files under `top`, as paths from there.
fn outside_run_folders(top: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = files_under(top)?;
    let manifests = files.iter().filter(|file| is_manifest(&top.join(file)));
    let run_folders: Vec<_> = manifests.filter_map(|it| Some(it.parent()?.to_owned())).collect();
    files.retain(|file| !run_folders.iter().any(|run| file.starts_with(run)));
    Ok(files)
}

/// Gives each file the time of its twin in `earlier`, or else the present time, and digests them.
fn freshen(source: &Path, earlier: &Path) -> io::Result<Key> {
    let (now, mut key) = (SystemTime::now(), Key::default());
    let mut times = Vec::new();
    let mut links_differ = false;
    for file in &outside_run_folders(source)? {
        let (path, twin) = (source.join(file), earlier.join(file));
        key = key.with(file);
        if let Ok(target) = fs::read_link(&path) {
            links_differ |= fs::read_link(twin).ok().as_ref() != Some(&target);
            key = key.with(target);
        } else {
            let digest = digest_of_file(&path)?;
            let is_same = !twin.is_symlink() && digest_of_file(&twin).is_ok_and(|it| it == digest);
            times.push((path, if is_same { twin.metadata()?.modified()? } else { now }));
            key = key.with(digest.to_string());
        }
    }
    for (path, time) in times {
        // A link that leads somewhere new changes a file's text and not its time.
        File::open(path)?.set_modified(if links_differ { now } else { time })?;
    }
    Ok(key)
}

#[test]
#[cfg(unix)]
fn only_a_file_with_the_same_text_keeps_its_time() {
    let (earlier, source) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let long_ago = SystemTime::UNIX_EPOCH;
    let write = |folder: &Path, name: &str, text: &str| {
        fs::write(folder.join(name), text).unwrap();
        File::open(folder.join(name)).unwrap().set_modified(long_ago).unwrap();
    };
    write(earlier.path(), "same", "a < b");
    write(earlier.path(), "left mutated", "a > b");
    let names = ["same", "left mutated", "new"];
    names.iter().for_each(|name| write(source.path(), name, "a < b"));
    freshen(source.path(), earlier.path()).unwrap();
    let time = |name| source.path().join(name).metadata().unwrap().modified().unwrap();
    assert_eq!(names.map(|name| time(name) == long_ago), [true, false, false]);
}
