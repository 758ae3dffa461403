//! What is near each mover, found once a tick so that its many short sweeps need no tree.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::geometry::sweep::close_in;
use crate::geometry::{AxisBox, Gap};
use crate::math::{Aabb, max, min, rounding};
use crate::solids::{Obstacle, Solids, Struck};
use crate::tolerance::{MOVER_FORESIGHT, MOVER_ROOM, MOVER_SKIN, TOUCH};

/// A box round one mover, and the run of the shared list that holds everything in it.
#[derive(Clone, Debug)]
pub struct Patch {
    bounds: Aabb,
    run: Range<usize>,
}

impl Default for Patch {
    fn default() -> Self {
        Self { bounds: Aabb::EMPTY, run: 0..0 }
    }
}

/// The solids as one mover sees them. A sweep that leaves its patch makes a larger one, so no
/// answer depends on what was gathered before.
pub struct Nearby<'a> {
    pub solids: Solids<'a>,
    pub list: &'a mut Vec<Obstacle>,
    pub patch: &'a mut Patch,
}

/// Where a box's centre can go, at its present height, without a solid coming into its sight.
#[derive(Clone, Copy, Debug)]
pub struct Clearing {
    low: DVec2,
    high: DVec2,
}

impl Clearing {
    pub const NONE: Self = Self { low: DVec2::MAX, high: DVec2::MIN };

    pub fn holds(&self, centre: DVec3) -> bool {
        (self.low.cmple(centre.xz()) & centre.xz().cmple(self.high)).all()
    }
}

/// What ends a move.
#[derive(Clone, Copy)]
pub struct Stop {
    /// The share of the move that can be made.
    pub made: f64,
    pub normal: DVec3,
    pub struck: Struck,
}

/// So that it slides over the seams of whatever it was set down against.
fn thinned(shape: &AxisBox) -> AxisBox {
    shape.grown(-0.5 * TOUCH)
}

impl Nearby<'_> {
    pub fn cover(&mut self, bounds: &Aabb) {
        if self.patch.bounds.contains(bounds) {
            return;
        }
        let bounds = self.patch.bounds.union(bounds.grown(MOVER_ROOM));
        let start = self.list.len();
        self.solids.each_obstacle(&bounds, |obstacle| self.list.push(obstacle));
        *self.patch = Patch { bounds, run: start..self.list.len() };
    }

    fn within(&self, bounds: Aabb) -> impl Iterator<Item = &Obstacle> {
        self.list[self.patch.run.clone()].iter().filter(move |it| it.bounds.overlaps(&bounds))
    }

    /// A clearing round `shape`, at most its own width each way.
    pub fn clearing(&mut self, shape: &AxisBox) -> Clearing {
        let shape = thinned(shape);
        let own = shape.bounds();
        let mut free = Aabb::around(shape.centre, shape.half * DVec3::new(3.0, 1.0, 3.0));
        self.cover(&free);
        for Obstacle { bounds, .. } in self.within(free) {
            // Cut it off on the side where it is farthest away.
            let (before, after) = ((own.min - bounds.max).xz(), (bounds.min - own.max).xz());
            if before.max_element() > after.max_element() {
                let axis = 2 * before.max_position();
                free.min[axis] = max(free.min[axis], bounds.max[axis]);
            } else {
                let axis = 2 * after.max_position();
                free.max[axis] = min(free.max[axis], bounds.min[axis]);
            }
        }
        let sight = shape.half.xz() + MOVER_FORESIGHT + rounding(shape.centre);
        let [low, high] = [free.min, free.max].map(|corner| corner.xz().as_dvec2());
        let clearing = Clearing { low: low + sight, high: high - sight };
        if clearing.holds(shape.centre) { clearing } else { Clearing::NONE }
    }

    /// Where `shape` must stop to keep its skin, if that is short of all of `motion`.
    pub fn sweep(&mut self, shape: &AxisBox, motion: DVec3) -> Option<Stop> {
        let length = motion.length();
        let way = motion.try_normalize()?;
        let (thin, path) = (thinned(shape), length + MOVER_FORESIGHT);
        let bounds = thin.swept(way * path).bounds();
        self.cover(&bounds);
        let mut first = None;
        for &Obstacle { part, .. } in self.within(bounds) {
            let Some((fraction, normal)) = self.solids.box_touch(&thin, way * path, part) else {
                continue;
            };
            // Of two that it reaches together, the one that it meets more squarely stops it.
            let rank = (fraction * path + 0.1 * TOUCH * normal.dot(way), part);
            if first.is_none_or(|(held, _, _)| rank < held) {
                first = Some((rank, fraction * path, normal));
            }
        }
        let ((_, part), distance, normal) = first?;
        let skin = MOVER_SKIN + 0.5 * TOUCH * normal.abs().element_sum();
        let struck = self.solids.struck(part);
        let mut free = max(distance - skin / max(-normal.dot(way), 1e-12), 0.0);
        if distance - free > 2.0 * skin && free < length && matches!(struck, Struck::Body(_)) {
            // A curve falls away from its tangent, so the skin is reached later than on a plane.
            let gap_at = |shift| {
                let gap = self.solids.box_gap(&thin.shifted(way * free + shift), part);
                Gap { distance: gap.distance - skin, ..gap }
            };
            let (gap, rest) = (gap_at(DVec3::ZERO), distance - free);
            if gap.distance > TOUCH {
                free += close_in(gap, way * rest, 1.0, gap_at).map_or(0.0, |(made, _)| made * rest);
            }
        }
        (free < length).then(|| Stop { made: free / length, normal, struck })
    }

    /// The deepest overlap with a body that may have moved into `shape`.
    pub fn intrusion(&mut self, shape: &AxisBox) -> Option<Gap> {
        self.cover(&shape.bounds());
        let bodies = self.within(shape.bounds()).filter(|obstacle| obstacle.can_move);
        bodies
            .map(|obstacle| (self.solids.box_gap(shape, obstacle.part), obstacle.part))
            .filter(|(gap, _)| gap.distance < -TOUCH)
            .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance).then(a.1.cmp(&b.1)))
            .map(|(gap, _)| gap)
    }
}
