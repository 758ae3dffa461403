//! Starts a process so that it cannot outlive this one.

use std::{
    io,
    process::{Child, Command, Stdio},
};

/// What runs a command that the user gave.
pub(crate) const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["/bin/sh", "-c"] };

/// A child and all that it starts, killed when this is dropped or when we die.
pub(crate) struct Group {
    pub child: Child,
    watchdog: Option<Child>,
}

impl Group {
    /// The group is led by a shell that waits on a pipe from us, and kills the group when that
    /// closes. Unlike a signal handler, this works however we end, even by SIGKILL.
    #[cfg(unix)]
    pub fn start(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        let watchdog =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let child = command.process_group(watchdog.id() as i32).spawn()?;
        Ok(Group { child, watchdog: Some(watchdog) })
    }

    /// Here Ctrl-C reaches every process of the console.
    #[cfg(not(unix))]
    pub fn start(command: &mut Command) -> io::Result<Group> {
        Ok(Group { child: command.spawn()?, watchdog: None })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the watchdog's pipe. Errors only say that a process has already gone.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
