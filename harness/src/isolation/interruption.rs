//! Ctrl-C and `kill`, put off until the work is saved.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, Ordering},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use super::worker::Worker;

/// One for the process, since a handler cannot be taken back.
static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal kills, which costs only the work that is not yet saved.
        let _ = flag::register_conditional_default(signal, Arc::clone(&flags.is_fatal))
            .and_then(|_| flag::register(signal, Arc::clone(&flags.has_come)));
        // A worker gets one Ctrl-C twice, from the terminal and from its supervisor, so it leaves
        // the counting to that.
        if Worker::this().is_none() {
            let _ = flag::register(signal, Arc::clone(&flags.is_fatal));
        }
    }
    flags
});

#[derive(Default)]
struct Flags {
    has_come: Arc<AtomicBool>,
    is_fatal: Arc<AtomicBool>,
}

/// While this lives, the first signal only sets a flag. A second ends the command at once.
pub(crate) struct Interruption(());

impl Interruption {
    pub fn catch() -> Self {
        FLAGS.has_come.store(false, Ordering::SeqCst);
        FLAGS.is_fatal.store(false, Ordering::SeqCst);
        Interruption(())
    }

    pub fn has_come(&self) -> bool {
        FLAGS.has_come.load(Ordering::SeqCst)
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        FLAGS.is_fatal.fetch_or(!self.has_come(), Ordering::SeqCst);
    }
}
