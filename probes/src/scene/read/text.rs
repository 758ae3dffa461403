//! The text of a scene file: decoding it, and pointing into it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Result;
use crate::scene::limits::{MAX_FILE_BYTES, MAX_NAME_LENGTH};
use crate::scene::{Fault, SceneError};

/// Characters of the file that a message quotes.
const QUOTE_LENGTH: usize = 72;

pub(super) fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    // A pipe has no size to ask for, so the limit is on what is read.
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| SceneError::new(None, Fault::Unreadable(error)))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(SceneError::new(None, Fault::TooLarge));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // UTF-16 without its mark, and much binary data, is valid UTF-8 full of zeros.
    match text.find(|it| it == '\0' || (is_malformed && it == char::REPLACEMENT_CHARACTER)) {
        Some(at) => Err(SceneError::new(Some(line_at(text.as_bytes(), at)), Fault::NotText)),
        None => Ok(text.into_owned()),
    }
}

/// Counts from the top each time, so it is for errors only.
pub(super) fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

pub(super) fn syntax_error(text: &str, error: &toml::de::Error) -> SceneError {
    let offset = error.span().map(|span| span.start);
    let line = offset.map(|offset| line_at(text.as_bytes(), offset));
    let source = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
    SceneError::new(line, Fault::Syntax { text: quote(source), cause: error.message().to_owned() })
}

/// A piece of the file, on one short line, with nothing invisible in it.
pub(super) fn quote(source: &str) -> String {
    let mut characters =
        source.split_ascii_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut quoted = String::new();
    for character in characters.by_ref().take(QUOTE_LENGTH) {
        match character {
            '"' | '\'' | '\\' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    if characters.next().is_some() {
        quoted.push('…');
    }
    quoted
}

/// The first of the `known` words that is the fewest edits from `word`.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(MAX_NAME_LENGTH).collect::<String>().to_lowercase();
    known.into_iter().min_by_key(|known| {
        let known = known.to_lowercase();
        // `pos` is nearer to `position` than to `box`, whatever the edits say.
        let holds = |whole: &str, part: &str| part.len() >= 3 && whole.contains(part);
        let related = holds(&known, &word) || holds(&word, &known);
        (!related, strsim::osa_distance(&word, &known))
    })
}
