//! `A = L Lᵀ` for a sparse symmetric matrix of 3 × 3 blocks, in the places that an ordering gives.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::ordering::Ordering;
use crate::math::max;

/// No pivot is less than this share of its row's own entry. Rows that say the same thing twice
/// would otherwise divide by rounding.
const LEAST_PIVOT: f64 = 1e-12;

/// Most limits are slack at any time. A node whose rows are all left out has no pivot, and costs nothing.
#[derive(Default)]
pub struct Cholesky {
    /// A group's lie together, from its first place on.
    pivots: Vec<Pivot>,
    /// By place: its pivot, if it has one.
    seats: Vec<Option<u32>>,
    /// Where the ordering has its `later`: each of those that has a pivot, with the block whose columns
    /// are this pivot's, and rows that one's.
    below: Vec<(usize, DMat3)>,
    /// By pivot: the unknowns. They are zero between solves.
    values: Vec<DVec3>,
}

#[derive(Clone, Default)]
struct Pivot {
    node: usize,
    below: Range<usize>,
    /// The matrix's own block, and after factoring the inverse of `L`'s.
    own: Lower,
    least: DVec3,
}

/// The diagonal of a block, and what is under it: `yx`, `zx` and `zy`.
#[derive(Clone, Copy, Default)]
struct Lower(DVec3, DVec3);

impl Cholesky {
    pub fn resize(&mut self, ordering: &Ordering) {
        self.pivots.resize(ordering.nodes.len(), Pivot::default());
        self.seats.resize(ordering.nodes.len(), None);
        self.values.resize(ordering.nodes.len(), DVec3::ZERO);
        self.below.resize(ordering.later.len(), (0, DMat3::ZERO));
    }

    /// Factors the nodes of one group that are used. `own` gives the block of one, and `block` that of one
    /// and a later one. Returns their pivots, and how many products of blocks it took.
    #[inline]
    pub fn factor(
        &mut self,
        (ordering, group): (&Ordering, Range<usize>),
        is_used: impl Fn(usize) -> bool,
        own: impl Fn(usize) -> DMat3,
        block: impl Fn(usize, usize) -> DMat3,
    ) -> (Range<usize>, usize) {
        let (Self { pivots, seats, below, .. }, mut used) = (self, group.start..group.start);
        for place in group.clone() {
            seats[place] = is_used(ordering.nodes[place] as usize).then_some(used.end as u32);
            used.end += usize::from(seats[place].is_some());
        }
        for (place, seat) in group.filter_map(|place| Some((place, seats[place]?))) {
            let (node, entries) = (ordering.nodes[place] as usize, ordering.later_than(place));
            let mut end = entries.start;
            for later in ordering.later[entries.clone()].iter().map(|&it| it as usize) {
                if let Some(seat) = seats[later] {
                    below[end] = (seat as usize, block(node, ordering.nodes[later] as usize));
                    end += 1;
                }
            }
            let own = own(node);
            let least = own.diagonal() * LEAST_PIVOT;
            let own =
                Lower(own.diagonal() + least, DVec3::new(own.x_axis.y, own.x_axis.z, own.y_axis.z));
            pivots[seat as usize] = Pivot { node, below: entries.start..end, own, least };
        }
        let products = used.clone().map(|seat| eliminate(seat, pivots, below)).sum();
        (used, products)
    }

    /// Solves `A x = b`, where `wanted` gives a node's part of `b`. Returns `x·b`.
    #[inline(always)]
    pub fn solve(&mut self, used: Range<usize>, mut wanted: impl FnMut(usize) -> DVec3) -> f64 {
        let (Self { pivots, below, values, .. }, mut work) = (self, 0.0);
        for (seat, pivot) in used.clone().zip(&pivots[used.clone()]) {
            let value = pivot.own.times(wanted(pivot.node) + values[seat]);
            (values[seat], work) = (value, work + value.length_squared());
            for (later, block) in &below[pivot.below.clone()] {
                values[*later] -= *block * value;
            }
        }
        for (seat, pivot) in used.clone().zip(&pivots[used]).rev() {
            let mut value = values[seat];
            for (later, block) in &below[pivot.below.clone()] {
                value -= block.transpose_mul_vec3(values[*later]);
            }
            values[seat] = pivot.own.transposed_times(value);
        }
        work
    }

    /// Each node's part of `x`.
    #[inline(always)]
    pub fn answer(&self, used: Range<usize>) -> impl Iterator<Item = (usize, DVec3)> {
        self.pivots[used.clone()].iter().map(|it| it.node).zip(self.values[used].iter().copied())
    }

    /// This must follow each solve.
    #[inline(always)]
    pub fn forget_answer(&mut self, used: Range<usize>) {
        self.values[used].fill(DVec3::ZERO);
    }
}

/// Takes one pivot's column out of the later ones. Returns how many products of blocks that took.
#[inline]
fn eliminate(seat: usize, pivots: &mut [Pivot], below: &mut [(usize, DMat3)]) -> usize {
    let Pivot { own, least, below: entries, .. } = &mut pivots[seat];
    *own = own.inverse_root(*least);
    let (entries, Lower(own, under)) = (entries.clone(), *own);
    for (_, block) in &mut below[entries.clone()] {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *block;
        *block = DMat3::from_cols(
            x * own.x,
            x * under.x + y * own.y,
            x * under.y + y * under.z + z * own.z,
        );
    }
    for first in entries.clone() {
        let (other, block) = below[first];
        let across = block.transpose();
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = across;
        let Pivot { own, below: theirs, .. } = &mut pivots[other];
        own.0 -= DVec3::new(x.dot(x), y.dot(y), z.dot(z));
        own.1 -= DVec3::new(x.dot(y), x.dot(z), y.dot(z));
        let mut target = theirs.start;
        for second in first + 1..entries.end {
            while below[target].0 != below[second].0 {
                target += 1;
            }
            let product = below[second].1 * across;
            below[target].1 -= product;
        }
    }
    entries.len() * (entries.len() + 1) / 2
}

impl Lower {
    /// `L⁻¹`, for the symmetric block that this is half of.
    #[inline]
    fn inverse_root(self, least: DVec3) -> Self {
        let Self(own, under) = self;
        let a = 1.0 / max(own.x, least.x).sqrt();
        let (yx, zx) = (under.x * a, under.y * a);
        let b = 1.0 / max(own.y - yx * yx, least.y).sqrt();
        let zy = (under.z - yx * zx) * b;
        let c = 1.0 / max(own.z - zx * zx - zy * zy, least.z).sqrt();
        let ba = -yx * a * b;
        Self(DVec3::new(a, b, c), DVec3::new(ba, -(zx * a + zy * ba) * c, -zy * b * c))
    }

    #[inline(always)]
    fn times(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let Self(own, under) = self;
        DVec3::new(own.x * x, under.x * x + own.y * y, under.y * x + under.z * y + own.z * z)
    }

    #[inline(always)]
    fn transposed_times(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let Self(own, under) = self;
        DVec3::new(own.x * x + under.x * y + under.y * z, own.y * y + under.z * z, own.z * z)
    }
}
