//! Numbers and tables as people read them. Files that scripts read use `Value`'s own display.

use crate::Value;

/// The shortest decimal that reads back to `x`, without a trailing `.0`.
pub(crate) fn exact(x: f64) -> String {
    let text = Value::F64(x).to_string();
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

/// Rows as lines, with the columns lined up.
pub(crate) fn table<const N: usize>(indent: &str, rows: &[[String; N]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths);
        let padded: String = cells.map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{indent}{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}
