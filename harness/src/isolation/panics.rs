//! Turns a probe's panic into a message, and leaves every other panic alone.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    /// Only the hook is told where a panic happened.
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `code`. If it panics, nothing is printed, and the error says where and why.
pub(crate) fn catch<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);

    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(was_catching);
    let location = LOCATION.take();
    result.map_err(|payload| {
        let message = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("(no message)");
        match location {
            Some(location) => format!("panicked at {location}: {message}"),
            None => format!("panicked: {message}"),
        }
    })
}

fn install_hook() {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // Under `panic = "abort"` nothing is caught, and the message is all that the user gets.
        if cfg!(panic = "unwind") && CATCHING.get() {
            LOCATION.set(info.location().map(ToString::to_string));
        } else {
            earlier_hook(info);
        }
    }));
}
