//! The reach of each body that is awake, packed tight.
//!
//! A body in a heap has some sixty neighbours and can touch ten. This rules out the rest without
//! fetching them.

use wide::f32x4;

use crate::math::Aabb;

/// It holds from the numbering of the bodies awake to the end of that tick.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// By the index of the body.
    spans: Vec<Span>,
    is_awake: Vec<bool>,
    entered: Vec<u32>,
}

/// A box whose fourth axis counts slots, so that one comparison tests both.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Span {
    low: f32x4,
    high: f32x4,
}

impl Span {
    const EVERYTHING: Self = Self { low: f32x4::splat(f32::MIN), high: f32x4::splat(f32::MAX) };

    fn new(bounds: Aabb, slots: [f32; 2]) -> Self {
        let [low, high] = [bounds.min.extend(slots[0]), bounds.max.extend(slots[1])];
        Self { low: low.to_array().into(), high: high.to_array().into() }
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.low.simd_le(other.high) & other.low.simd_le(self.high)).all()
    }
}

impl Roster {
    /// Leaves no body entered, among so many `places`.
    pub fn clear(&mut self, places: usize) {
        for index in self.entered.drain(..).map(|index| index as usize) {
            (self.spans[index], self.is_awake[index]) = (Span::EVERYTHING, false);
        }
        self.spans.resize(places, Span::EVERYTHING);
        self.is_awake.resize(places, false);
    }

    pub fn enter(&mut self, index: u32, slot: usize, reach: Aabb) {
        self.spans[index as usize] = Span::new(reach, [slot as f32; 2]);
        self.is_awake[index as usize] = true;
        self.entered.push(index);
    }

    /// Passes a body that comes after `slot` and reaches into `bounds`, or is not awake.
    #[inline]
    pub fn later_within(&self, bounds: Aabb, slot: usize) -> impl Fn(u32) -> bool {
        let (spans, span) = (&self.spans[..], Span::new(bounds, [(slot + 1) as f32, f32::MAX]));
        move |index| spans[index as usize].meets(&span)
    }

    #[inline]
    pub fn not_awake(&self) -> impl Fn(u32) -> bool {
        let is_awake = &self.is_awake[..];
        move |index| !is_awake[index as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec3;

    #[test]
    fn a_body_is_sifted_by_its_reach_and_its_slot_until_the_roster_is_cleared() {
        let (mut roster, cube) = (Roster::default(), |x| Aabb::around(DVec3::X * x, DVec3::ONE));
        let passes = |roster: &Roster| {
            [(1.9, 4), (-1.9, 0), (2.1, 4), (-2.1, 4), (0.0, 5)]
                .map(|(x, slot)| roster.later_within(cube(x), slot)(1))
        };
        roster.clear(3);
        roster.enter(1, 5, cube(0.0));
        assert_eq!(passes(&roster), [true, true, false, false, false]);
        assert_eq!([0, 1, 2].map(roster.not_awake()), [true, false, true]);
        roster.clear(3);
        assert_eq!((passes(&roster), roster.not_awake()(1)), ([true; 5], true));
    }
}
