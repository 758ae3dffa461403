//! Parting the members of a crowd that overlap.

use std::cmp::Reverse;

use glam::DVec3;

use super::grid::Grid;
use super::nearby::Clearing;
use crate::geometry::AxisBox;
use crate::math::{min, sign};
use crate::tolerance::{ARRIVED, TOUCH};

/// Always this many, so that a tick's cost and result never depend on a test for being done.
const PASSES: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub shape: AxisBox,
    /// Where its centre was as the tick began.
    came_from: DVec3,
    /// Most shoves stay inside this, and need no sweep.
    pub(super) clearing: Clearing,
    push_mass: f64,
    /// Its index among the movers, or among the players.
    pub index: u32,
    pub is_player: bool,
}

impl Member {
    pub fn new(
        came_from: DVec3,
        shape: AxisBox,
        push_mass: f32,
        index: u32,
        is_player: bool,
    ) -> Self {
        let push_mass = if push_mass == 0.0 { 1.0 } else { push_mass.into() };
        Self { shape, came_from, clearing: Clearing::NONE, push_mass, index, is_player }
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
        let began = self.grid.shape(first).overlap(self.grid.shape(second));
        // Two that have run into one corner go back the way that they came.
        let came = self.members[second].came_from - self.members[first].came_from;
        let is_along_x = match () {
            () if (began.x - began.z).abs() > ARRIVED => overlap.x <= overlap.z,
            () if came.x.abs() != came.z.abs() => came.x.abs() > came.z.abs(),
            // Those that were put on one spot take turns with the axes. Otherwise the first shove would
            // decide for all, and a heap would creep out into a single file.
            () => (first + second) % 2 == 1,
        };
        let axis = if is_along_x { DVec3::X } else { DVec3::Z };
        let [now, before] = [b.centre - a.centre, came].map(|it| it.dot(axis));
        Some(axis * (overlap.dot(axis) * sign(if now.abs() > TOUCH { now } else { now + before })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parting(centres: &[DVec3], first: usize, second: usize) -> Option<DVec3> {
        let member =
            |&centre| Member::new(centre, AxisBox { centre, half: DVec3::ONE }, 1.0, 0, false);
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
    fn two_that_run_onto_one_spot_go_back_the_way_that_they_came() {
        for way in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
            let spot = AxisBox { centre: DVec3::ZERO, half: DVec3::ONE };
            let members = [-way, way].map(|from| Member::new(from, spot, 1.0, 0, false));
            let mut crowd = Crowd { members: members.into(), ..Crowd::default() };
            crowd.grid.fill(crowd.members.iter().map(|member| member.shape));
            assert_eq!(crowd.parting(0, 1), Some(way * 2.0));
        }
    }

    #[test]
    fn an_overlap_within_a_touch_is_left() {
        let is_parted =
            |depth: f64| parting(&[1_000.0, 1_002.0 - depth].map(|x| DVec3::X * x), 0, 1).is_some();
        assert_eq!([4e-5, 6e-5].map(is_parted), [false, true]);
    }
}
