//! A value in few digits, which never make it seem to be on the other side of its limit.

use super::{Figure, Value, figure::Limit};
use crate::wording::rounded;

/// A value to as few digits as still tell it from its limit.
pub(crate) fn short(limit: Limit, value: Value) -> String {
    let x = value.to_f64();
    let least_digits = match limit {
        _ if x.fract() == 0.0 && x.abs() < 1e9 => 9,
        Limit::Within { .. } | Limit::Between { .. } | Limit::Exactly { .. } => 6,
        _ => 4,
    };
    let judged_alike = |text: &String| {
        let shown = text.parse().map(Value::F64);
        shown.is_ok_and(|shown| limit.holds(shown) == limit.holds(value))
    };
    let mut candidates = (least_digits..=17).map(|digits| rounded(x, digits));
    candidates.find(judged_alike).unwrap_or_else(|| value.to_string())
}

/// [`short`] with the unit, or that there is no value.
pub(crate) fn brief(figure: &Figure, value: Option<Value>) -> String {
    match value {
        Some(value) if value.to_f64().is_nan() => value.to_string(),
        Some(value) => figure.with_unit(short(figure.limit, value)),
        None => "missing".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_more_digits_if_it_is_whole_or_has_a_target_and_nan_has_no_unit() {
        let (loose, tight) = (Limit::None, Limit::Within { target: 1.0, tolerance: 1.0 });
        let shown = [
            (loose, 1.234_567_8),
            (tight, 1.234_567_8),
            (loose, 123_456_789.0),
            (loose, 1_234_567_890.0),
        ];
        let shown = shown.map(|(limit, x)| short(limit, Value::F64(x)).parse::<f64>().unwrap());
        assert_eq!(shown, [1.235, 1.234_57, 123_456_789.0, 1.235e9]);
        assert_eq!(brief(&Figure::new("", "m"), Some(f64::NAN.into())), "NaN");
    }
}
