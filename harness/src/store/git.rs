//! Starts git so that it reads the repository it is pointed at, and takes no locks there.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use crate::error::Error;

/// A hook of some other repository may have started us, with these pointing at that one.
pub(crate) const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command.arg("--no-optional-locks").arg("-C").arg(folder).stdin(Stdio::null());
    command
}

/// What a git command prints when it is fed `input`.
pub(crate) fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Error> {
    let failed = |problem: String| Error::Tool { tool: "git".into(), problem };
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|error| failed(format!("{error}; is it installed?")))?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // If git stops reading, its status says why.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(|error| failed(error.to_string()))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(failed(String::from_utf8_lossy(&output.stderr).trim().to_owned())),
    }
}

/// What a git command prints, without its last line break.
pub(crate) fn text(command: &mut Command) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&output(command, &[])?).trim_end_matches('\n').to_owned())
}

/// The records of a listing made with `-z`.
pub(crate) fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// A path as git prints it with `-z`.
pub(crate) fn path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
