//! Replaces the process with a new one that resumes its sweep: the one way to end a hung thread.

use std::{
    env,
    path::{Path, PathBuf},
    process,
};

/// Names the folder. It ends in the process's id, which an `exec` keeps and a child does not.
fn variable() -> String {
    format!("FIRKIN_RESTARTED_{}", process::id())
}

/// The sweep that this process was restarted to go on with.
pub(super) fn folder() -> Option<PathBuf> {
    env::var_os(variable()).map(PathBuf::from)
}

/// Returns only if it cannot be done. The sweep then goes on beside the hung thread.
#[cfg(unix)]
pub(super) fn restart(folder: &Path) {
    use std::os::unix::process::CommandExt;

    let mut arguments = env::args_os();
    let mut command = process::Command::new(crate::folder::this_program());
    command.arg0(arguments.next().unwrap_or_default()).args(arguments);
    let _ = command.env(variable(), folder).exec();
}

#[cfg(not(unix))]
pub(super) fn restart(_: &Path) {}
