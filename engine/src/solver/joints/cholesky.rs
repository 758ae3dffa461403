//! `A = L Lᵀ` for a sparse symmetric matrix of 3 × 3 blocks, in the places that an ordering gives.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::ordering::Ordering;
use crate::math::max;

/// No pivot is less than this share of its row's own entry. Rows that say the same thing twice
/// would otherwise divide by rounding.
const LEAST_PIVOT: f64 = 1e-12;

/// Most limits are slack at any time. A place whose rows are all left out takes no part, and costs nothing.
#[derive(Default)]
pub struct Cholesky {
    places: Vec<Place>,
    /// Where the ordering has its `later`: those that take part, each with the block whose columns
    /// are this place's, and rows that one's.
    below: Vec<(usize, DMat3)>,
}

#[derive(Clone, Default)]
struct Place {
    /// The matrix's own block, and after factoring the inverse of `L`'s.
    own: DMat3,
    least_pivots: DVec3,
    below: Range<usize>,
    is_used: bool,
}

impl Cholesky {
    pub fn resize(&mut self, ordering: &Ordering) {
        self.places.resize(ordering.nodes.len(), Place::default());
        self.below.resize(ordering.later.len(), (0, DMat3::ZERO));
    }

    /// Factors one group. `block` gives that of a place and a later one, or of a place with itself.
    /// Returns how many products of blocks it took.
    #[inline]
    pub fn factor(
        &mut self,
        ordering: &Ordering,
        group: Range<usize>,
        is_used: impl Fn(usize) -> bool,
        block: impl Fn(usize, usize) -> DMat3,
    ) -> usize {
        let (Self { places, below }, mut products) = (self, 0);
        for place in group.clone().rev() {
            places[place].is_used = is_used(place);
            if !places[place].is_used {
                continue;
            }
            let (own, entries) = (block(place, place), ordering.later_than(place));
            let mut end = entries.start;
            for later in ordering.later[entries.clone()].iter().map(|&it| it as usize) {
                if places[later].is_used {
                    below[end] = (later, block(place, later));
                    end += 1;
                }
            }
            let least_pivots = own.diagonal() * LEAST_PIVOT;
            let own = own + DMat3::from_diagonal(least_pivots);
            places[place] = Place { own, least_pivots, below: entries.start..end, is_used: true };
        }
        for place in group {
            let Place { own, least_pivots, below: entries, is_used: true } = &mut places[place]
            else {
                continue;
            };
            *own = inverse_root(own, *least_pivots);
            let (entries, across) = (entries.clone(), own.transpose());
            products += entries.len() * (entries.len() + 1) / 2;
            below[entries.clone()].iter_mut().for_each(|(_, block)| *block *= across);
            for first in entries.clone() {
                let (other, block) = below[first];
                let across = block.transpose();
                places[other].own -= block * across;
                let mut target = places[other].below.start;
                for second in first + 1..entries.end {
                    while below[target].0 != below[second].0 {
                        target += 1;
                    }
                    let product = below[second].1 * across;
                    below[target].1 -= product;
                }
            }
        }
        products
    }

    #[inline]
    pub fn is_used(&self, place: usize) -> bool {
        self.places[place].is_used
    }

    /// Replaces `b` with the `x` of `A x = b`, and returns `x·b`.
    pub fn solve(&self, group: Range<usize>, values: &mut [DVec3]) -> f64 {
        let used = group.clone().zip(&self.places[group]).filter(|(_, it)| it.is_used);
        let mut work = 0.0;
        for (place, Place { own, below, .. }) in used.clone() {
            let value = *own * values[place];
            (values[place], work) = (value, work + value.length_squared());
            for (later, block) in &self.below[below.clone()] {
                values[*later] -= *block * value;
            }
        }
        for (place, Place { own, below, .. }) in used.rev() {
            let mut value = values[place];
            for (later, block) in &self.below[below.clone()] {
                value -= block.transpose_mul_vec3(values[*later]);
            }
            values[place] = own.transpose_mul_vec3(value);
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
