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
        self.place((shape.centre + WAYS[place] * length).as_vec3());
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
