//! The folder in which arms are built and their results kept: bounded, and shared between diffs.
//!
//! Three locks, all of which the system releases if their holder is killed:
//! - a slot's `used`, shared by all who have it open, keeps it from being evicted;
//! - a slot's `work` lets one diff at a time write there. Nobody waits for one while holding another;
//! - the cache's `lock` keeps a slot from being opened while it is being evicted.

use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

use super::key::{Key, files_under};
use crate::{error::Error, terminal::note};

/// Everything lies under this name, so that eviction cannot reach a file of the user's.
const LAYOUT: &str = "arms-v1";
const SCRATCH: &str = "scratch-";
const USED: &str = "used";
const WORK: &str = "work";

pub(crate) struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    /// Opens the cache in `given`, or in the user's cache folder.
    pub fn open(given: Option<&Path>, most_bytes: u64, checkout: &Path) -> Result<Cache, Error> {
        let parent = given.map_or_else(default_folder, Path::to_owned);
        let parent = std::path::absolute(&parent).map_err(Error::writing(&parent))?;
        // Tools look upwards for a project, and from an arm in there they would find the checkout.
        let existing = parent.ancestors().find_map(|folder| fs::canonicalize(folder).ok());
        if existing.is_some_and(|folder| folder.starts_with(checkout)) {
            let parent = parent.display();
            return Err(Error::Usage(format!(
                "the cache {parent} is inside the repository: give --cache a folder outside it"
            )));
        }
        let folder = parent.join(LAYOUT);
        let folder = fs::create_dir_all(&folder)
            .and_then(|()| fs::canonicalize(&folder))
            .map_err(Error::writing(&folder))?;
        Ok(Cache { folder, most_bytes })
    }

    /// The folders in which tools are kept, where they are never evicted: this cache's, then the usual.
    pub fn homes(&self) -> Vec<PathBuf> {
        vec![self.folder.with_file_name(""), default_folder()]
    }

    fn lock(&self) -> io::Result<File> {
        let lock = lock_file(&self.folder.join("lock"))?;
        lock.lock().map(|()| lock)
    }

    /// Opens a slot, which is empty if it is new.
    pub(crate) fn slot(&self, name: &str) -> Result<Slot, Error> {
        let path = self.folder.join(name);
        let open = || {
            let _lock = self.lock()?;
            fs::create_dir_all(&path)?;
            let used = lock_file(&path.join(USED))?;
            used.lock_shared()?;
            used.set_modified(SystemTime::now())?;
            io::Result::Ok(used)
        };
        let used = open().map_err(Error::writing(&path))?;
        Ok(Slot { path, used })
    }

    /// A slot of one's own, which is evicted as soon as it is no longer in use.
    pub(crate) fn scratch(&self) -> Result<Slot, Error> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let unique = (process::id(), SystemTime::now(), COUNT.fetch_add(1, Ordering::Relaxed));
        self.slot(&format!("{SCRATCH}{}", Key::default().with(format!("{unique:?}"))))
    }

    /// The names of the slots, the last used first.
    pub(super) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut names: Vec<_> =
            folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let last_used = |name: &String| self.folder.join(name).join(USED).metadata()?.modified();
        names.sort_by_cached_key(|name| std::cmp::Reverse(last_used(name).ok()));
        names
    }

    /// Evicts the slots that were used longest ago until the rest fit. Those in use stay.
    pub(super) fn trim(&self) {
        let Ok(_lock) = self.lock() else { return };
        let mut kept = 0;
        for name in self.names() {
            let path = self.folder.join(&name);
            let bytes = bytes_under(&path);
            let is_wanted = !name.starts_with(SCRATCH) && kept + bytes <= self.most_bytes;
            if is_wanted || self.evict(&name).is_err() {
                kept += bytes;
            }
        }
    }

    fn evict(&self, name: &str) -> io::Result<()> {
        let mut path = self.folder.join(name);
        lock_file(&path.join(USED))?.try_lock()?;
        // Renamed first, so that a kill cannot leave half a slot under its name.
        if !name.starts_with(SCRATCH) {
            let doomed = self.folder.join(format!("{SCRATCH}{name}"));
            fs::rename(&path, &doomed)?;
            path = doomed;
        }
        fs::remove_dir_all(path)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.trim();
    }
}

fn default_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let of_the_user = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    let folder = of_the_user.or_else(|| Some(env::home_dir()?.join(".cache")));
    folder.unwrap_or_else(env::temp_dir).join("firkin")
}

fn lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn bytes_under(folder: &Path) -> u64 {
    let files = files_under(folder).unwrap_or_default();
    let sizes = files.iter().filter_map(|file| folder.join(file).symlink_metadata().ok());
    sizes.map(|metadata| metadata.len()).sum()
}

pub(crate) fn remove_folder(folder: &Path) -> Result<(), Error> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::writing(folder)),
    }
}

/// A folder in the cache, safe from eviction while this lives.
pub(crate) struct Slot {
    pub path: PathBuf,
    used: File,
}

impl Slot {
    /// Waits for the right to write here, which lasts as long as the file returned.
    pub fn work(&self) -> Result<File, Error> {
        let take = || {
            let lock = lock_file(&self.path.join(WORK))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    note("Waiting for another diff that is working on the same arm");
                    lock.lock()?;
                }
                other => other?,
            }
            io::Result::Ok(lock)
        };
        take().map_err(Error::writing(&self.path))
    }

    /// As [`Slot::work`], but without waiting.
    pub fn try_work(&self) -> Option<File> {
        lock_file(&self.path.join(WORK)).ok().filter(|lock| lock.try_lock().is_ok())
    }

    /// The result kept under `key`, unless a file of it has changed or was never finished.
    pub fn result(&self, key: Key) -> Option<PathBuf> {
        let folder = self.path.join(key.to_string());
        let seal = fs::read_to_string(folder.with_extension("seal")).ok()?;
        (Key::of_folder(&folder).ok()?.to_string() == seal).then_some(folder)
    }

    /// Has `fill` write a result into an empty folder, and keeps it under `key` if that succeeds.
    pub fn keep(
        &self,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<PathBuf, Error> {
        let folder = self.path.join(key.to_string());
        let (draft, seal) = (folder.with_extension("draft"), folder.with_extension("seal"));
        remove_folder(&draft)?;
        fs::create_dir(&draft).map_err(Error::writing(&draft))?;
        fill(&draft)?;
        remove_folder(&folder)?;
        let finish = || {
            fs::write(seal, Key::of_folder(&draft)?.to_string())?;
            fs::rename(&draft, &folder)
        };
        finish().map_err(Error::writing(&folder))?;
        Ok(folder)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // Closing is not enough while a child process, between fork and exec, shares the handle.
        let _ = self.used.unlock();
    }
}

pub(crate) fn note_cached(arm: &str) {
    note(format_args!("Taking {arm} from the cache; --fresh would run it again"));
}
