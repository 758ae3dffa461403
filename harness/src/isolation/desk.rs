//! Where a thread notes its task: a mapped file, which costs no system call and outlives a crash.

use std::{
    cell::RefCell,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU64, Ordering, compiler_fence},
};

use memmap2::MmapMut;

use super::{brief::DESK, task::Task, worker::Worker};

/// A file is a byte that says whether there is a task, the task's length, and the task.
const HEADER: usize = 1 + size_of::<u64>();
const PAGE: usize = 4096;

#[derive(Default)]
struct Desk {
    /// Empty between tasks.
    task: Vec<u8>,
    file: Option<(PathBuf, MmapMut)>,
}

thread_local! {
    static OWN: RefCell<Desk> = RefCell::default();
}

pub(super) fn note(task: &Task) {
    OWN.with_borrow_mut(|desk| {
        desk.task.clear();
        task.write(&mut desk.task);
        let Some(worker) = Worker::this() else { return };
        let end = HEADER + desk.task.len();
        if desk.file.as_ref().is_none_or(|(_, map)| map.len() < end) {
            // Without a file a crash has no name, and so is no verdict.
            desk.file = map(&worker.folder, end.next_power_of_two().max(PAGE)).ok();
        }
        if let Some((_, map)) = &mut desk.file {
            map[1..HEADER].copy_from_slice(&(desk.task.len() as u64).to_le_bytes());
            map[HEADER..end].copy_from_slice(&desk.task);
            // Another thread may end the process between any two stores.
            compiler_fence(Ordering::SeqCst);
            map[0] = 1;
            compiler_fence(Ordering::SeqCst);
        }
    });
}

pub(super) fn clear() {
    OWN.with_borrow_mut(|desk| {
        desk.task.clear();
        desk.file.iter_mut().for_each(|(_, map)| map[0] = 0);
    });
}

fn map(folder: &Path, length: usize) -> io::Result<(PathBuf, MmapMut)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let path = folder.join(format!("{DESK}{}", COUNT.fetch_add(1, Ordering::Relaxed)));
    let mut file = File::create_new(&path)?;
    // Written out, since a store into a hole faults on a full disk.
    file.write_all(&vec![0; length])?;
    #[expect(unsafe_code, reason = "a write to a file would cost more than a small case does")]
    // SAFETY: the file is this thread's own, in a private folder. The supervisor only reads it, and
    // only once this process has ended.
    let map = unsafe { MmapMut::map_mut(&file) }?;
    Ok((path, map))
}

/// Clears the desks of a worker that has ended, and gives the tasks that were under way.
pub(super) fn collect(folder: &Path) -> Vec<Vec<u8>> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let desks = files.filter(|file| file.file_name().to_string_lossy().starts_with(DESK));
    let task = |file: fs::DirEntry| {
        let bytes = fs::read(file.path()).ok()?;
        fs::remove_file(file.path()).ok()?;
        let (length, task) = bytes.strip_prefix(&[1])?.split_first_chunk()?;
        Some(task.get(..u64::from_le_bytes(*length) as usize)?.to_vec())
    };
    let mut tasks: Vec<_> = desks.filter_map(task).collect();
    tasks.sort();
    tasks.dedup();
    tasks
}

impl Drop for Desk {
    /// With a task, this is a case that has called `exit`, which drops its thread's locals.
    fn drop(&mut self) {
        match (Task::read(&self.task), self.file.take()) {
            (None, Some((path, _))) => drop(fs::remove_file(path)),
            // Nobody is watching, as under `cargo test`, and its exit code may say that all is well.
            (Some(Task { probe, index, .. }), None) => {
                let _ = writeln!(io::stderr(), "error: case {index} of {probe} called `exit`");
                process::abort();
            }
            _ => {}
        }
    }
}
