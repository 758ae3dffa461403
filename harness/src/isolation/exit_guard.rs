//! Where nothing supervises, keeps a case's `exit(0)` from passing, whichever thread calls it.

use std::{
    ffi::c_int,
    io::{self, Write},
    process,
    sync::{
        Once,
        atomic::{AtomicUsize, Ordering},
    },
};

static GUARDS: AtomicUsize = AtomicUsize::new(0);

#[expect(unsafe_code, reason = "the standard library has no way to learn of an `exit`")]
// SAFETY: this is the C library's signature, and it only keeps the function for later.
unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> c_int;
}

extern "C" fn abort_if_guarded() {
    if GUARDS.load(Ordering::SeqCst) > 0 {
        let _ = writeln!(io::stderr(), "error: a thread called `exit` while cases ran");
        process::abort();
    }
}

/// While this lives, `exit` aborts.
pub(crate) struct ExitGuard(());

impl ExitGuard {
    pub fn start() -> Self {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| _ = atexit(abort_if_guarded));
        GUARDS.fetch_add(1, Ordering::SeqCst);
        ExitGuard(())
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, Ordering::SeqCst);
    }
}
