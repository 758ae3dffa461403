//! Getting a buried mover out of a plain box collider.

use glam::DVec3;

use super::Mover;
use crate::geometry::{AxisBox, Segment};
use crate::limits::MAX_COORDINATE;
use crate::math::rounding;
use crate::solids::Solids;
use crate::tolerance::{MOVER_SKIN, TOUCH};

/// In the order that ties are settled.
const WAYS: [DVec3; 6] = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Y];

/// Metres. A line through the very edge of two triangles would be counted by both.
const OFF_THE_GRID: DVec3 = DVec3::new(6.18e-8, 0.0, 4.14e-8);

impl Mover {
    pub(super) fn eject(&mut self, solids: &Solids<'_>) -> bool {
        let shape = self.shape();
        let mut shortest: Option<(f64, usize)> = None;
        solids.each_plain_box_round(shape.centre, |collider| {
            for (place, way) in WAYS.into_iter().enumerate() {
                let length = (collider.centre - shape.centre).dot(way)
                    + (collider.half + shape.half).dot(way.abs())
                    + MOVER_SKIN;
                let is_better = shortest.is_none_or(|held| (length, place) < held);
                if is_better && is_open(solids, &shape, way * length) {
                    shortest = Some((length, place));
                }
            }
        });
        let Some((length, place)) = shortest else { return false };
        self.place(shape.centre + WAYS[place] * length);
        true
    }
}

fn is_open(solids: &Solids<'_>, shape: &AxisBox, shift: DVec3) -> bool {
    let there = shape.shifted(shift);
    let mut is_clear = true;
    solids.each_obstacle(&there.bounds(), |obstacle| {
        is_clear &=
            solids.box_gap(&there, obstacle.part).distance >= -TOUCH - rounding(there.centre);
    });
    is_clear && !ends_under_the_map(solids, shape.centre, there.centre)
}

/// The map is a surface, so being under it shows in no overlap.
fn ends_under_the_map(solids: &Solids<'_>, start: DVec3, end: DVec3) -> bool {
    let [through_a_front, _] = solids.map_crossings(&Segment { start, end }).first;
    let look = |way: DVec3| {
        let from = end + OFF_THE_GRID;
        solids.map_crossings(&Segment {
            start: from,
            end: from + way * f64::from(2.0 * MAX_COORDINATE),
        })
    };
    let has_ground_overhead = || {
        let above = look(DVec3::Y);
        // A block that is sunk in the ground shows its own underside first, but has a back to match.
        above.first[1] < above.first[0] || above.counts[1] > above.counts[0]
    };
    // An upper floor may have no underside, so it is excused by ground underfoot.
    let has_ground_underfoot = || {
        let [front, back] = look(DVec3::NEG_Y).first;
        front < back
    };
    through_a_front.is_finite() || (has_ground_overhead() && !has_ground_underfoot())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn is_under(triangles: &[Corners]) -> bool {
        ends_under_the_map(&Solids::of_map(&map_of(triangles)), DVec3::X, DVec3::ZERO)
    }

    #[test]
    fn a_place_is_under_the_map_if_the_back_of_ground_is_over_it_and_no_front_is_under_it() {
        let [ground, roof] = [1.0, -1.0].map(|up| move |y| sheet(DVec3::Y * y, DVec3::Y * up));
        assert!(is_under(&[ground(16_000.0)]) && is_under(&[ground(1.0), roof(2.0)]));
        assert!(is_under(&[ground(1.0), roof(-1.0), ground(-2.0)]));
        assert!(!is_under(&[]) && !is_under(&[roof(1.0), ground(2.0)]));
        assert!(!is_under(&[ground(1.0), ground(-1.0)]));
        let highest = map_of(&[ground(16_000.0)]);
        assert!(ends_under_the_map(&Solids::of_map(&highest), DVec3::Y * -16e3, DVec3::Y * -16e3));
    }

    #[test]
    fn a_way_out_may_end_a_touch_and_a_rounding_inside_something() {
        let map = map_of(&[sheet(DVec3::X * 1_000.0, DVec3::X)]);
        let shape = AxisBox { centre: DVec3::X * 1_002.0, half: DVec3::ONE };
        let is_open =
            |depth: f64| is_open(&Solids::of_map(&map), &shape, DVec3::X * (-1.0 - depth));
        assert_eq!([1.6e-4, 1.8e-4].map(is_open), [true, false]);
    }
}
