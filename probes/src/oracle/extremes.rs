//! The greatest and least of some numbers, in which a NaN is never lost.

/// Minus infinity if there are none.
pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    let greater = |most: f64, value: f64| if value > most || value.is_nan() { value } else { most };
    values.into_iter().fold(f64::NEG_INFINITY, greater)
}

/// Infinity if there are none.
pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    -greatest(values.into_iter().map(|value| -value))
}

/// `max` and `min` with the same bits in every build. A NaN stays NaN.
pub trait Limited {
    fn at_least(self, low: f64) -> f64;
    fn at_most(self, high: f64) -> f64;
}

impl Limited for f64 {
    fn at_least(self, low: f64) -> f64 {
        if self < low { low } else { self }
    }

    fn at_most(self, high: f64) -> f64 {
        if self > high { high } else { self }
    }
}

#[test]
fn a_nan_wins_wherever_it_stands() {
    assert_eq!((greatest([1.0, 3.0, 2.0]), least([2.0, 1.0, 3.0])), (3.0, 1.0));
    for values in [[f64::NAN, 1.0], [1.0, f64::NAN]] {
        assert!(greatest(values).is_nan() && least(values).is_nan());
    }
}
