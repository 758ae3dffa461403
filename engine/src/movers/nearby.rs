//! What is near each mover, found once a tick so that its many short sweeps need no tree.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::body::BodyKind;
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

    /// The deepest overlap with a body that may have moved into `shape`, of those that `count`.
    pub fn intrusion(
        &mut self,
        shape: &AxisBox,
        counts: impl Fn(BodyKind, Gap) -> bool,
    ) -> Option<Gap> {
        self.cover(&shape.bounds());
        let bodies =
            self.within(shape.bounds()).filter(|obstacle| obstacle.kind != BodyKind::Fixed);
        bodies
            .map(|obstacle| (self.solids.box_gap(shape, obstacle.part), obstacle))
            .filter(|&(gap, obstacle)| gap.distance < -TOUCH && counts(obstacle.kind, gap))
            .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance).then(a.1.part.cmp(&b.1.part)))
            .map(|(gap, _)| gap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;
    use crate::testing::*;

    fn near<T>(world: &World, ask: impl FnOnce(Nearby) -> T) -> T {
        ask(Nearby { solids: world.solids(), list: &mut Vec::new(), patch: &mut Patch::default() })
    }

    fn half_metre_round(centre: DVec3) -> AxisBox {
        AxisBox { centre, half: DVec3::splat(0.5) }
    }

    #[test]
    fn a_clearing_is_a_width_each_way_less_what_brings_a_solid_into_sight() {
        let post = |x, z| post_at(0.0, 0.0).position(glam::Vec3::new(x, 0.0, z));
        let extent = |posts: &[_]| {
            let clearing = near(&world_of(&[], posts), |mut it| {
                it.clearing(&half_metre_round(at(9.0, 0.0, 5.0)))
            });
            assert!(clearing.holds(at(9.0, 0.0, 5.0)));
            [clearing.low, clearing.high]
        };
        assert_near(extent(&[]), [[8.02, 4.02], [9.98, 5.98]], 1e-4);
        assert_near(extent(&[post(7.5, 5.3), post(8.7, 6.25)]), [[8.52, 4.02], [9.98, 5.23]], 1e-4);
        assert_near(
            extent(&[post(10.5, 4.7), post(9.3, 3.75)]),
            [[8.02, 4.77], [9.48, 5.98]],
            1e-4,
        );
        let far =
            near(&world_of(&[], &[]), |mut it| it.clearing(&half_metre_round(DVec3::Y * 16e3)));
        assert_near(far.high.x, 0.98, 1e-4);
    }

    #[test]
    fn a_sweep_stops_a_skin_from_a_slope_or_a_curve_at_any_slant() {
        let rest = |world: &World, start: DVec3, motion: DVec3| {
            let shape = half_metre_round(start);
            let made = near(world, |mut it| it.sweep(&shape, motion)).unwrap().made;
            shape.shifted(motion * made).convex()
        };
        let on_the_floor = rest(&world_of(&[floor()], &[]), DVec3::Y, at(4.0, -1.0, 0.0));
        assert_near(crate::geometry::Solid::centre(&on_the_floor).y, 0.501, 1e-9);
        for y in [0.9, 0.99, 0.9995] {
            let by_the_ball =
                rest(&world_of(&[], &[ball_at(0.0, 0.0)]), at(-3.0, y, 0.0), DVec3::X * 5.0);
            assert_near(
                crate::geometry::gap(&by_the_ball, &ball(DVec3::ZERO, 0.5), 9.0).distance,
                0.001,
                TOUCH,
            );
        }
    }

    #[test]
    fn of_two_solids_reached_together_the_squarer_stops_it_and_otherwise_the_nearer() {
        let stopped_by = |ahead: f64| {
            let slope = sheet(at(2.0 - ahead, -0.5, 0.0), at(-1.0, 1.0, 0.0));
            let world = world_of(&[slope, sheet(DVec3::X * 2.0, -DVec3::X)], &[]);
            near(&world, |mut it| it.sweep(&half_metre_round(DVec3::ZERO), DVec3::X * 8.0))
                .unwrap()
                .struck
        };
        assert_eq!([2.55e-5, 3.5e-5].map(stopped_by), [Struck::Triangle(1), Struck::Triangle(0)]);
    }

    #[test]
    fn a_body_that_only_touches_is_no_intrusion() {
        let intrudes = |x| {
            near(&world_of(&[], &[crate_at(x, 0.0)]), |mut it| {
                it.intrusion(&half_metre_round(DVec3::ZERO), |_, _| true)
            })
            .is_some()
        };
        assert_eq!([0.999_98, 0.999_9].map(intrudes), [false, true]);
    }

    #[test]
    fn only_a_slant_onto_a_body_within_the_move_is_looked_at_again() {
        let (world, shape) =
            (world_of(&[], &[ball_at(0.0, 0.0)]), half_metre_round(at(-3.0, 0.99, 0.0)));
        assert_work("measures an axis", 17, || {
            for (y, far) in [(0.0, 5.0), (0.99, 5.0), (0.99, 2.385)] {
                near(&world, |mut it| {
                    it.sweep(&AxisBox { centre: shape.centre.with_y(y), ..shape }, DVec3::X * far)
                });
            }
        });
    }

    #[test]
    fn the_skin_is_the_same_from_a_slope_as_from_a_floor() {
        let (world, shape) = (
            world_of(&[sheet(DVec3::ZERO, at(0.6, 0.8, 0.0))], &[]),
            half_metre_round(DVec3::Y * 2.0),
        );
        let made = near(&world, |mut it| it.sweep(&shape, DVec3::Y * -2.0)).unwrap().made;
        assert_near(0.8 * (2.0 - 2.0 * made) - 0.7, MOVER_SKIN, 2e-6);
    }

    #[test]
    fn the_faintest_slant_onto_the_widest_curve_still_ends_a_skin_from_it() {
        let hill = crate::BodyDef::new(crate::Shape::sphere(4_000.0).unwrap())
            .position(glam::Vec3::Y * -4_000.0);
        let shape = half_metre_round(at(-100.0, 0.499_9, 0.0));
        let made = near(&world_of(&[], &[hill]), |mut it| it.sweep(&shape, DVec3::X * 200.0))
            .unwrap()
            .made;
        let rest = shape.shifted(DVec3::X * 200.0 * made).convex();
        assert_near(
            crate::geometry::gap(&rest, &ball(DVec3::Y * -4e3, 4e3), 9.0).distance,
            MOVER_SKIN,
            TOUCH,
        );
    }
}
