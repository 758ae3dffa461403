//! Numbers and tables as people read them. Files that scripts read use `Value`'s own display.

use std::{collections::BTreeSet, path::Path};

/// The shortest decimal that reads back to `x`, without a trailing `.0`.
pub(crate) fn exact(x: f64) -> String {
    let text = format!("{x:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// `x` to so many significant digits.
pub(crate) fn rounded(x: f64, digits: usize) -> String {
    let decimals = digits - 1;
    exact(format!("{x:.decimals$e}").parse().unwrap_or(x))
}

/// `128822` as `128,822`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `1 case`, `2,000 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// The first few of some paths, and how many more there are. `None` if there are none.
pub(crate) fn named(paths: impl IntoIterator<Item: AsRef<Path>>) -> Option<String> {
    const MOST: usize = 5;
    let all = BTreeSet::from_iter(paths.into_iter().map(|it| it.as_ref().display().to_string()));
    let mut names: Vec<_> = all.iter().take(MOST).cloned().collect();
    if all.len() > MOST {
        names.push(format!("and {}", counted((all.len() - MOST) as u64, "other")));
    }
    (!names.is_empty()).then(|| names.join(", "))
}

/// The first seven digits of a commit's hash.
pub(crate) fn abbreviated(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

/// Someone else's text on one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(shown).collect()
}

/// One word of a Unix shell command.
pub(crate) fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| printable(word), |quoted| quoted.into_owned())
}

/// At most so many characters of `text`.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Rows of equal length as lines, with the columns lined up.
pub(crate) fn table<Row: AsRef<[String]>>(indent: &str, rows: &[Row]) -> String {
    let width = |column: usize| rows.iter().map(|row| row.as_ref()[column].chars().count()).max();
    let columns = rows.first().map_or(0, |row| row.as_ref().len());
    let widths: Vec<_> = (0..columns).filter_map(width).collect();
    let line = |row: &Row| {
        let cells = row.as_ref().iter().zip(widths.iter().copied());
        let padded: String = cells.map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{indent}{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}
