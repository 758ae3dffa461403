//! How far a number may move, and how far one has.

use std::fmt;

use super::ulps;
use crate::{
    probe::Value,
    wording::{counted, exact},
};

/// How far a figure may move. It is enough to be within any one of the bounds. By default there is none.
///
/// A NaN, an infinity and a missing value are within no tolerance of anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Tolerance {
    /// Tolerate a change of up to so many units in the last place
    #[arg(long, value_name = "N")]
    ulps: Option<u64>,
    /// Tolerate a change of up to this share of the larger value, such as 1e-9
    #[arg(long, value_name = "X", value_parser = share, allow_hyphen_values = true)]
    relative: Option<f64>,
    /// Tolerate a change of up to this much
    #[arg(long, value_name = "X", value_parser = amount, allow_hyphen_values = true)]
    absolute: Option<f64>,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let x = text.parse().ok().filter(|x| (0.0..f64::INFINITY).contains(x));
    x.ok_or("give a finite number that is not negative, such as 1e-9")
}

/// At 1, any number would be within it of zero.
fn share(text: &str) -> Result<f64, &'static str> {
    amount(text).ok().filter(|&x| x < 1.0).ok_or("give a share from 0 to below 1, such as 1e-9")
}

/// Between two values that differ. Each measure is `None` where it has no meaning.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub ulps: Option<u64>,
    /// The size of the difference, and of the larger value.
    pub sizes: Option<(f64, f64)>,
}

impl Gap {
    pub fn between(a: Value, b: Value) -> Gap {
        let [x, y] = [a, b].map(Value::to_f64);
        match x.is_finite() && y.is_finite() {
            true => {
                Gap { ulps: ulps(a, b), sizes: Some(((y - x).abs(), libm::fmax(x.abs(), y.abs()))) }
            }
            false => Gap::default(),
        }
    }
}

impl Tolerance {
    /// Tolerates so many units in the last place.
    pub fn ulps(self, ulps: u64) -> Self {
        Tolerance { ulps: Some(ulps), ..self }
    }

    /// Tolerates this share of the larger of the two values.
    pub fn relative(self, share: f64) -> Self {
        Tolerance { relative: Some(share), ..self }
    }

    /// Tolerates this much.
    pub fn absolute(self, amount: f64) -> Self {
        Tolerance { absolute: Some(amount), ..self }
    }

    pub(super) fn is_given(self) -> bool {
        self != Tolerance::default()
    }

    pub(super) fn admits(self, Gap { ulps, sizes }: Gap) -> bool {
        let is_near = |(change, larger): (f64, f64)| {
            self.absolute.is_some_and(|most| change <= most)
                || self.relative.is_some_and(|share| change <= share * larger)
        };
        ulps.zip(self.ulps).is_some_and(|(ulps, most)| ulps <= most) || sizes.is_some_and(is_near)
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = [
            self.ulps.map(|ulps| counted(ulps, "ULP")),
            self.relative.map(|share| format!("{} relative", exact(share))),
            self.absolute.map(|amount| format!("{} absolute", exact(amount))),
        ];
        f.write_str(&Vec::from_iter(bounds.into_iter().flatten()).join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bound_is_inclusive_and_any_one_is_enough() {
        let none = Tolerance::default();
        let admits = |it: Tolerance, a: f64, b: f64| it.admits(Gap::between(a.into(), b.into()));
        let two_up = 1_f64.next_up().next_up();
        assert!(admits(none.ulps(2), 1.0, two_up) && !admits(none.ulps(1), 1.0, two_up));
        assert!(admits(none.absolute(0.5), -3.0, -3.5) && !admits(none.absolute(0.49), 3.5, 3.0));
        assert!(admits(none.relative(0.25), -3.0, -4.0) && admits(none.relative(0.25), 4.0, 3.0));
        assert!(!admits(none.relative(0.24), 3.0, 4.0) && !admits(none, 0.0, -0.0));
        let all = none.ulps(1).relative(1e-9).absolute(2.0);
        assert!(admits(all, 1.0, 3.0) && !admits(all, 1.0, 3.1));
        assert_eq!(all.to_string(), "1 ULP or 1e-9 relative or 2 absolute");
    }

    #[test]
    fn what_is_no_number_is_within_nothing() {
        let all = Tolerance::default().ulps(u64::MAX).relative(0.9).absolute(f64::MAX);
        for (a, b) in [(f64::MAX, f64::INFINITY), (f64::NAN, 1.0), (f64::NEG_INFINITY, 0.0)] {
            assert!(!all.admits(Gap::between(a.into(), b.into())), "{a} and {b}");
        }
        assert_eq!(["0", "2.5"].map(amount), [Ok(0.0), Ok(2.5)]);
        assert!(["-1e-9", "inf", "nan", "5%"].iter().all(|text| amount(text).is_err()));
        assert!(share("1").is_err() && share("0.5") == Ok(0.5));
    }
}
