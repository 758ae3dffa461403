//! Numbers as people write them.

/// `1 tick`, `2 ticks`.
pub fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

/// In millimetres if it is under a metre.
pub fn length(metres: f64) -> String {
    match metres.abs() {
        1.0.. => format!("{} m", number(metres)),
        _ => format!("{} mm", number(metres * 1e3)),
    }
}

/// To three digits.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    let is_plain = rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs());
    if is_plain { rounded.to_string() } else { format!("{rounded:e}") }
}
