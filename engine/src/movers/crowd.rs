//! Parting the members of a crowd that overlap.

use std::cmp::Reverse;

use glam::DVec3;

use super::grid::Grid;
use super::nearby::Clearing;
use crate::geometry::AxisBox;
use crate::math::{min, sign};
use crate::tolerance::TOUCH;

/// Always this many, so that a tick's cost and result never depend on a test for being done.
const PASSES: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub shape: AxisBox,
    /// Most shoves stay inside this, and need no sweep.
    pub(super) clearing: Clearing,
    push_mass: f64,
    /// Its index among the movers, or among the players.
    pub index: u32,
    pub is_player: bool,
}

impl Member {
    pub fn new(shape: AxisBox, push_mass: f32, index: u32, is_player: bool) -> Self {
        let push_mass = if push_mass == 0.0 { 1.0 } else { push_mass.into() };
        Self { shape, clearing: Clearing::NONE, push_mass, index, is_player }
    }

    #[inline]
    fn shove(&mut self, by: DVec3, sweep: &mut impl FnMut(&mut Self, DVec3)) {
        let to = self.shape.centre + by.with_y(0.0);
        if self.clearing.holds(to) {
            self.shape.centre = to;
        } else {
            sweep(self, by);
        }
    }
}

#[derive(Default)]
pub struct Crowd {
    pub members: Vec<Member>,
    grid: Grid,
    partners: Vec<u32>,
    /// Those that overlap as a pass begins, after the bits of their depth.
    pairs: Vec<(Reverse<u32>, [u32; 2])>,
}

impl Crowd {
    /// `sweep` moves a member as far as the solids let it.
    pub fn separate(&mut self, mut sweep: impl FnMut(&mut Member, DVec3)) {
        for _ in 0..PASSES {
            self.grid.fill(self.members.iter().map(|member| member.shape));
            self.list_pairs();
            for place in 0..self.pairs.len() {
                let [first, second] = self.pairs[place].1.map(|member| member as usize);
                let Some(apart) = self.parting(first, second) else { continue };
                let (a, b) = (self.members[first].push_mass, self.members[second].push_mass);
                let each = apart / (a + b);
                self.members[first].shove(each * -b, &mut sweep);
                self.members[second].shove(each * a, &mut sweep);
            }
        }
    }

    /// The deepest first, so that the order in which members were added only settles ties.
    fn list_pairs(&mut self) {
        let Self { grid, partners, pairs, members } = self;
        pairs.clear();
        for first in 0..members.len() as u32 {
            grid.later_overlaps(first, partners);
            pairs.extend(partners.iter().map(|&second| {
                let overlap = grid.shape(first as usize).overlap(grid.shape(second as usize));
                (Reverse((min(overlap.x, overlap.z) as f32).to_bits()), [first, second])
            }));
        }
        pairs.sort_unstable();
    }

    /// The move that would take the second out of the first.
    fn parting(&self, first: usize, second: usize) -> Option<DVec3> {
        let (a, b) = (&self.members[first].shape, &self.members[second].shape);
        let overlap = a.overlap(b);
        if overlap.min_element() <= TOUCH {
            return None;
        }
        // Those that began the pass level on both axes take turns with them. Otherwise the first
        // shove would decide for all, and a heap on one spot would creep out into a single file.
        let began = self.grid.shape(first).overlap(self.grid.shape(second));
        let is_along_x =
            if began.x == began.z { (first + second) % 2 == 1 } else { overlap.x <= overlap.z };
        let axis = if is_along_x { DVec3::X } else { DVec3::Z };
        Some(axis * (overlap.dot(axis) * sign((b.centre - a.centre).dot(axis))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parting(centres: &[DVec3], first: usize, second: usize) -> Option<DVec3> {
        let member = |&centre| Member::new(AxisBox { centre, half: DVec3::ONE }, 1.0, 0, false);
        let mut crowd = Crowd { members: centres.iter().map(member).collect(), ..Crowd::default() };
        crowd.grid.fill(crowd.members.iter().map(|member| member.shape));
        crowd.parting(first, second)
    }

    #[test]
    fn members_on_one_spot_take_turns_with_the_axes() {
        let ways = [(0, 1), (0, 2), (1, 2), (1, 3)]
            .map(|(a, b)| parting(&[DVec3::ZERO; 4], a, b).unwrap());
        assert_eq!(ways, [DVec3::X, DVec3::Z, DVec3::X, DVec3::Z].map(|way| way * 2.0));
    }

    #[test]
    fn an_overlap_within_a_touch_is_left() {
        let is_parted =
            |depth: f64| parting(&[1_000.0, 1_002.0 - depth].map(|x| DVec3::X * x), 0, 1).is_some();
        assert_eq!([4e-5, 6e-5].map(is_parted), [false, true]);
    }
}
