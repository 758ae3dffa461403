//! Reads the compiler's errors from cargo's JSON.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

/// Lints that are errors unless allowed, and that look at nothing but the expression.
const LOCAL_LINTS: [&str; 3] =
    ["arithmetic_overflow", "unconditional_panic", "overflowing_literals"];

pub(super) struct Objection {
    /// A real path and a byte: where each macro that led to it was called, then where it is.
    pub places: Vec<(PathBuf, usize)>,
    /// From a lint that may judge a copy of a body otherwise than it would the body.
    pub is_lint: bool,
    /// As the compiler prints it.
    pub text: String,
}

#[derive(Deserialize)]
struct Line {
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: PathBuf,
    byte_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// `root` is the workspace's.
pub(super) fn objections(log: &str, root: &Path) -> Vec<Objection> {
    let messages = log.lines().flat_map(serde_json::from_str).map(|line: Line| line.message);
    let objection = |Message { code, spans, rendered, .. }| {
        let primary = spans.iter().find(|span| span.is_primary);
        let calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        let place = |span: &Span| {
            Some((fs::canonicalize(root.join(&span.file_name)).ok()?, span.byte_start))
        };
        // The outermost first: a macro's own text is shared by all the copies that call it.
        let mut places: Vec<_> = calls.filter_map(place).collect();
        places.reverse();
        let is_lint = code
            .is_some_and(|Code { code }| !code.starts_with('E') && !LOCAL_LINTS.contains(&&*code));
        Objection { places, is_lint, text: rendered }
    };
    messages.filter(|message| message.level == "error").map(objection).collect()
}
