//! The gap between a hull and any shape.
//!
//! Shapes with corners go to `minkowski`. Against a cylinder each axis is first bounded by a few
//! points, which skips those that cannot win.

use glam::DVec3;

use super::cylinder_axes::{across_line, from_point};
use super::gap::Search;
use super::polytope::{Polytope, Ridge};
use super::{Convex, Cylinder, Gap, Round, Solid, minkowski};
use crate::math::{direction, max};
use crate::tolerance::ARRIVED;

pub fn hull_gap(other: &Convex, hull: &Polytope, enough: f64) -> Gap {
    match other {
        Convex::Round(round) => {
            let core =
                between_corners(&Round { radius: 0.0, ..*round }, hull, enough + round.radius);
            Gap { distance: core.distance - round.radius, ..core }
        }
        Convex::Cuboid(cuboid) => between_corners(cuboid, hull, enough),
        Convex::Hull(first) => between_corners(first, hull, enough),
        Convex::Cylinder(cylinder) => against_cylinder(Search::new(cylinder, hull, enough)),
    }
}

fn between_corners(first: &impl Solid, hull: &Polytope, enough: f64) -> Gap {
    let support = |toward: DVec3| first.farthest(toward) - hull.farthest(-toward);
    minkowski::gap(support, first.centre() - hull.centre(), enough)
}

fn try_faces(search: &mut Search<impl Solid, Polytope>) {
    let Polytope { frame, hull } = *search.second;
    let toward = direction(search.first.centre() - frame.origin).unwrap_or(DVec3::Y);
    // No face can part them by more than it clears any one point of the other shape.
    let mut witnesses = [frame.local_point(search.first.farthest(-toward)); 2];
    for face in [search.second.leading_face(toward).0].into_iter().chain(&hull.faces) {
        let clears = |point: &DVec3| face.normal.dot(*point) - face.height;
        if witnesses.iter().any(|point| clears(point) <= search.best.distance) {
            continue;
        }
        let normal = frame.axes * face.normal;
        witnesses[1] = frame.local_point(search.first.farthest(-normal));
        if search.offer(Gap { normal, distance: clears(&witnesses[1]) }) {
            witnesses[0] = witnesses[1];
        }
        if search.best.distance > search.enough {
            return;
        }
    }
}

/// How far behind the front of each shape their nearest features can lie, unless the best axis is
/// already known to be the true one.
fn depth_in_doubt(search: &Search<impl Solid, impl Solid>) -> Option<f64> {
    let (at_least, at_most) = (search.best.distance, search.upper_bound()?);
    Some(max(at_most, -at_least) - at_least + ARRIVED)
}

fn against_cylinder(mut search: Search<Cylinder, Polytope>) -> Gap {
    let (cylinder, hull) = (search.first, search.second);
    search.try_unit(cylinder.axis());
    try_faces(&mut search);
    let Some(depth) = depth_in_doubt(&search) else {
        return search.best;
    };
    hull.leading_ridges(search.best.normal, depth, |ridge| {
        let mut offer = |axis: DVec3| {
            let Some(axis) = direction(axis) else { return };
            let (middle, extent) = (cylinder.centre().dot(axis), cylinder.extent(axis));
            if clearance([middle - extent, middle + extent], &ridge, axis) > search.best.distance {
                search.try_unit(axis);
            }
        };
        across_line(cylinder, ridge.edge.start, ridge.edge.span().normalize(), &mut offer);
        from_point(cylinder, ridge.edge.start, &mut offer);
        from_point(cylinder, ridge.edge.end, &mut offer);
    });
    search.best
}

/// Between a shadow on `axis` and a ridge's.
fn clearance([low, high]: [f64; 2], ridge: &Ridge, axis: DVec3) -> f64 {
    let [ridge_low, ridge_high] = ridge.shadow(axis);
    max(low - ridge_high, ridge_low - high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use std::cell::Cell;

    use super::super::{Round, Segment};

    #[test]
    fn the_clearance_of_a_shadow_and_a_ridge_is_on_whichever_side_it_is() {
        let edge = Segment { start: DVec3::X * 2.0, end: DVec3::X * 3.0 };
        let ridge = Ridge { edge, wings: [DVec3::X, DVec3::X * 4.0] };
        assert_eq!(
            [[7.0, 9.0], [-4.0, -1.0]].map(|it| clearance(it, &ridge, DVec3::X)),
            [3.0, 2.0]
        );
    }

    /// Counts the times that it is asked for a farthest point.
    struct Counted(Round, Cell<u32>);

    impl Solid for Counted {
        fn centre(&self) -> DVec3 {
            self.0.centre()
        }
        fn extent(&self, toward: DVec3) -> f64 {
            self.0.extent(toward)
        }
        fn farthest(&self, toward: DVec3) -> DVec3 {
            self.1.set(self.1.get() + 1);
            self.0.farthest(toward)
        }
        fn distance_to(&self, point: DVec3) -> f64 {
            self.0.distance_to(point)
        }
    }

    #[test]
    fn over_the_middle_of_a_face_no_other_is_measured() {
        let shape = crate::Shape::hull(&corners_of_box(glam::Vec3::ONE)).unwrap();
        let Convex::Hull(hull) = Convex::new(&shape, unturned(at(9.0, -9.0, 9.0))) else {
            panic!()
        };
        for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let pole =
                Counted(round(hull.centre() + way * 1.5, hull.centre() + way * 3.0, 0.1), 0.into());
            try_faces(&mut Search::new(&pole, &hull, f64::MAX));
            assert_eq!(pole.1.get(), 2);
        }
    }

    #[test]
    fn the_first_face_that_is_more_than_enough_ends_the_search_of_faces() {
        let shape = spike();
        let Convex::Hull(hull) = Convex::new(&shape, unturned(DVec3::ZERO)) else { panic!() };
        let mut dice = Dice::default();
        let counts = [0.0, f64::MAX].map(|enough| {
            let count = |_| {
                let pole = Counted(round(dice.vector(4.0), dice.vector(4.0), 0.1), 0.into());
                try_faces(&mut Search::new(&pole, &hull, enough));
                pole.1.get()
            };
            (0..400).map(count).sum::<u32>()
        });
        assert!(counts[0] <= 1_050 && counts[1] <= 1_215, "{counts:?}");
    }
}
