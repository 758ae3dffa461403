//! What a command says: results on standard output, and the rest on standard error.

pub(crate) mod progress;

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::{
    error::{Error, Exit},
    isolation::Worker,
};

/// Prints an error, and gives its exit code.
pub(crate) fn complain(error: &Error) -> Exit {
    note(format_args!("error: {error}"));
    error.exit()
}

/// A line on standard error. If that is closed there is nowhere to say so, and results still count.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Results on standard output. Unlike `print!`, this does not panic on a closed pipe.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    if Worker::has_printed_the_next() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    (stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())).map_err(Error::Stdout)
}
