//! A box that never turns, and when it meets a triangle or another such box on its way.

use glam::{DMat3, DVec3};

use super::{Convex, Cuboid, Gap, Triangle};
use crate::math::{Aabb, Frame, direction, min, sign};

#[derive(Clone, Copy, Debug)]
pub struct AxisBox {
    pub centre: DVec3,
    pub half: DVec3,
}

impl AxisBox {
    pub fn shifted(&self, by: DVec3) -> Self {
        Self { centre: self.centre + by, half: self.half }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { centre: self.centre, half: self.half + by }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, self.half)
    }

    /// The box that holds all of a move.
    pub fn swept(&self, motion: DVec3) -> Self {
        Self { centre: self.centre + motion * 0.5, half: self.half + motion.abs() * 0.5 }
    }

    pub fn convex(&self) -> Convex<'static> {
        let frame = Frame { origin: self.centre, axes: DMat3::IDENTITY };
        Convex::Cuboid(Cuboid { frame, half: self.half })
    }

    /// How far the two overlap along each axis. They are apart if any is negative.
    pub fn overlap(&self, other: &Self) -> DVec3 {
        self.half + other.half - (self.centre - other.centre).abs()
    }

    fn shadow_of(&self, centre: DVec3, extent: f64, axis: DVec3) -> Shadow {
        let (middle, reach) =
            ((centre - self.centre).dot(axis), extent + self.half.dot(axis.abs()));
        Shadow { axis, low: middle - reach, high: middle + reach }
    }

    /// On the axes that can part it from `other`.
    pub fn shadows_of_box(&self, other: &Self) -> impl Iterator<Item = Shadow> {
        let shadow = |axis: DVec3| self.shadow_of(other.centre, other.half.dot(axis), axis);
        [DVec3::Y, DVec3::X, DVec3::Z].map(shadow).into_iter()
    }

    /// On the axes that can part it from `triangle`, the likeliest first.
    pub fn shadows_of_triangle(&self, triangle: &Triangle) -> impl Iterator<Item = Shadow> {
        let corners = triangle.corners.map(|corner| corner - self.centre);
        let across_edges = (0..3).flat_map(|index| {
            let edge = triangle.edge(index).span();
            DVec3::AXES.map(|axis| axis.cross(edge))
        });
        let axes = [triangle.normal, DVec3::Y, DVec3::X, DVec3::Z].into_iter().chain(across_edges);
        axes.filter(|axis| axis.length_squared() > 1e-20).map(move |axis| {
            let heights = DVec3::from_array(corners.map(|corner| corner.dot(axis)));
            let reach = self.half.dot(axis.abs());
            Shadow { axis, low: heights.min_element() - reach, high: heights.max_element() + reach }
        })
    }
}

/// Along an axis of any length, the shifts of a box between which it overlaps something else.
#[derive(Clone, Copy)]
pub struct Shadow {
    axis: DVec3,
    low: f64,
    high: f64,
}

/// The fraction of `motion` at which all the shadows first overlap, and the normal there. It is
/// negative if they overlap from the start.
pub fn entry(shadows: impl Iterator<Item = Shadow>, motion: DVec3) -> Option<(f64, DVec3)> {
    let (mut enters, mut exits, mut normal) = (f64::MIN, f64::MAX, DVec3::Y);
    for Shadow { axis, low, high } in shadows {
        let speed = axis.dot(motion);
        if speed == 0.0 {
            if low >= 0.0 || high <= 0.0 {
                return None;
            }
            continue;
        }
        let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
        // Faces come first, and keep their ties.
        if near / speed > enters + 1e-12 {
            (enters, normal) = (near / speed, axis * -sign(speed));
        }
        exits = min(exits, far / speed);
        if enters > min(exits, 1.0) || exits <= 0.0 {
            return None;
        }
    }
    Some((enters, direction(normal)?))
}

/// The depth of shapes that overlap. Of shapes apart, no more than their distance.
pub fn widest_gap(shadows: impl Iterator<Item = Shadow>) -> Gap {
    let mut widest = Gap { normal: DVec3::Y, distance: f64::MIN };
    for Shadow { axis, low, high } in shadows {
        let scale = axis.length_recip();
        for (normal, distance) in [(axis, -high), (-axis, low)] {
            if distance * scale > widest.distance {
                widest = Gap { normal: normal * scale, distance: distance * scale };
            }
        }
    }
    widest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn shadow(axis: DVec3, low: f64, high: f64) -> Shadow {
        Shadow { axis, low, high }
    }

    #[test]
    fn a_swept_box_holds_both_ends_and_no_more() {
        let swept = AxisBox { centre: DVec3::ZERO, half: DVec3::ONE }.swept(at(6.0, -4.0, 0.0));
        assert_near([swept.centre, swept.half], [[3.0, -2.0, 0.0], [4.0, 3.0, 1.0]], 0.0);
    }

    #[test]
    fn the_widest_gap_is_in_metres_whatever_the_lengths_of_the_axes_and_the_first_wins_a_tie() {
        let widest = |shadows: [Shadow; 2]| widest_gap(shadows.into_iter());
        let gap = widest([shadow(DVec3::Y, -2.0, 9.0), shadow(DVec3::X * 4.0, -3.0, 9.0)]);
        assert_eq!((gap.normal, gap.distance), (-DVec3::X, -0.75));
        let gap = widest([shadow(DVec3::Y, -9.0, 0.5), shadow(DVec3::X * 4.0, -3.0, 2.0)]);
        assert_eq!((gap.normal, gap.distance), (DVec3::Y, -0.5));
    }

    #[test]
    fn a_touch_at_the_very_end_counts_and_the_first_axis_wins_a_tie() {
        let shadows = [shadow(DVec3::Y, 1.0, 9.0), shadow(DVec3::X, 1.0, 9.0)];
        assert_eq!(entry(shadows.into_iter(), DVec3::ONE), Some((1.0, -DVec3::Y)));
    }

    #[test]
    fn a_later_axis_must_enter_clearly_later() {
        let shadows = [shadow(DVec3::Y, 0.0, 9.0), shadow(DVec3::X, 1e-12, 9.0)];
        assert_eq!(entry(shadows.into_iter(), DVec3::ONE), Some((0.0, -DVec3::Y)));
    }
}
