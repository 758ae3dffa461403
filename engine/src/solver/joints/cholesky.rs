//! `A = L Lᵀ` for a sparse symmetric matrix of 3 × 3 blocks, in the places that an ordering gives.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::ordering::Ordering;
use crate::math::max;

/// No pivot is less than this share of its row's own entry. Rows that say the same thing twice
/// would otherwise divide by rounding.
const LEAST_PIVOT: f64 = 1e-12;

#[derive(Default)]
pub struct Cholesky {
    /// By place: the matrix's own block, and after factoring the inverse of `L`'s.
    pub diagonal: Vec<DMat3>,
    /// Beside the ordering's `later`: the block whose columns are this place's, and rows that one's.
    pub below: Vec<DMat3>,
    pub least_pivots: Vec<DVec3>,
}

impl Cholesky {
    pub fn resize(&mut self, ordering: &Ordering) {
        self.diagonal.resize(ordering.nodes.len(), DMat3::ZERO);
        self.least_pivots.resize(ordering.nodes.len(), DVec3::ZERO);
        self.below.resize(ordering.later.len(), DMat3::ZERO);
    }

    /// Factors, where they lie, the blocks of one group.
    pub fn factor(&mut self, ordering: &Ordering, places: Range<usize>) {
        for place in places.clone() {
            let own = &mut self.diagonal[place];
            self.least_pivots[place] = own.diagonal() * LEAST_PIVOT;
            *own += DMat3::from_diagonal(self.least_pivots[place]);
        }
        for place in places {
            let inverse = inverse_root(&self.diagonal[place], self.least_pivots[place]);
            let (own, across) = (ordering.later_than(place), inverse.transpose());
            self.diagonal[place] = inverse;
            self.below[own.clone()].iter_mut().for_each(|block| *block *= across);
            for first in own.clone() {
                let (other, block) = (ordering.later[first] as usize, self.below[first]);
                let across = block.transpose();
                self.diagonal[other] -= block * across;
                let mut target = ordering.ends[other];
                for second in first + 1..own.end {
                    while ordering.later[target] != ordering.later[second] {
                        target += 1;
                    }
                    let product = self.below[second] * across;
                    self.below[target] -= product;
                }
            }
        }
    }

    /// Replaces `b` with the `x` of `A x = b`, and returns `x·b`.
    pub fn solve(&self, ordering: &Ordering, places: Range<usize>, values: &mut [DVec3]) -> f64 {
        let mut work = 0.0;
        for place in places.clone() {
            let value = self.diagonal[place] * values[place];
            (values[place], work) = (value, work + value.length_squared());
            for entry in ordering.later_than(place) {
                values[ordering.later[entry] as usize] -= self.below[entry] * value;
            }
        }
        for place in places.rev() {
            let mut value = values[place];
            for entry in ordering.later_than(place) {
                value -=
                    self.below[entry].transpose_mul_vec3(values[ordering.later[entry] as usize]);
            }
            values[place] = self.diagonal[place].transpose_mul_vec3(value);
        }
        work
    }
}

/// `L⁻¹` for one block.
#[inline]
fn inverse_root(block: &DMat3, least: DVec3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *block;
    let a = 1.0 / max(x.x, least.x).sqrt();
    let (yx, zx) = (x.y * a, x.z * a);
    let b = 1.0 / max(y.y - yx * yx, least.y).sqrt();
    let zy = (y.z - yx * zx) * b;
    let c = 1.0 / max(z.z - zx * zx - zy * zy, least.z).sqrt();
    let ba = -yx * a * b;
    DMat3::from_cols(
        DVec3::new(a, ba, -(zx * a + zy * ba) * c),
        DVec3::new(0.0, b, -zy * b * c),
        DVec3::new(0.0, 0.0, c),
    )
}
