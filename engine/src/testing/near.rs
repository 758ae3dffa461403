//! Comparing numbers, vectors and lists of them.

use glam::{DVec2, DVec3, Vec3};

pub trait Numbers {
    fn numbers(self) -> Vec<f64>;
}

impl Numbers for f64 {
    fn numbers(self) -> Vec<f64> {
        vec![self]
    }
}

impl Numbers for f32 {
    fn numbers(self) -> Vec<f64> {
        vec![self.into()]
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn numbers(self) -> Vec<f64> {
        self.into_iter().flat_map(T::numbers).collect()
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn numbers(self) -> Vec<f64> {
        Vec::from(self).numbers()
    }
}

macro_rules! by_their_parts {
    ($($vector:ty),*) => {$(
        impl Numbers for $vector {
            fn numbers(self) -> Vec<f64> {
                self.to_array().numbers()
            }
        }
    )*};
}

by_their_parts!(DVec2, DVec3, Vec3);

#[track_caller]
pub fn assert_near(found: impl Numbers, expected: impl Numbers, tolerance: f64) {
    let (found, expected) = (found.numbers(), expected.numbers());
    let is_near = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
