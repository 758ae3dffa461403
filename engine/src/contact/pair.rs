//! Contacts between two convex shapes.

use glam::DVec3;

use super::clip::{self, Facing};
use super::outline::{Keep, has_face};
use super::{Anchor, Approach, Manifolds, Point};
use crate::geometry::{Convex, Gap, Solid, gap};
use crate::math::min;
use crate::shape::Material;
use crate::tolerance::{FORESIGHT, SWEEP_STEPS};

/// Adds the patches of two shapes, if they could touch during the tick.
pub fn between(
    first: &Convex,
    second: &Convex,
    material: Material,
    approach: Approach,
    out: &mut Manifolds,
) {
    add_patch(first, second, material, approach, out);
    if let Some(heart) = approach.heart_of(first) {
        add_patch(&heart, second, material, approach, out);
    }
    if let Some(heart) = approach.heart_of(second) {
        add_patch(first, &heart, material, approach, out);
    }
}

fn add_patch(
    first: &Convex,
    second: &Convex,
    material: Material,
    approach: Approach,
    out: &mut Manifolds,
) {
    if let Some(meeting) = Meeting::find(first, second, approach) {
        clip::manifold(&meeting.first, second, meeting.gap, |facing| {
            meeting.add(facing, meeting.gap.normal, material, out)
        });
    }
}

/// The point of `second` that is nearest to `first`, given their true `gap`.
pub fn touching_point(first: &Convex, second: &Convex, gap: Gap) -> DVec3 {
    let mut nearest = (f64::MAX, second.centre());
    clip::manifold(first, second, gap, |facing| {
        if facing.separation < nearest.0 {
            nearest = (facing.separation, facing.on[1]);
        }
    });
    nearest.1
}

/// Two shapes where they are set to meet, or to pass nearest, within the tick.
///
/// A contact holds a body behind a plane for the whole tick. The plane that separates them now
/// may stand in the way of a body that would miss; the one at the meeting does not.
pub struct Meeting<'a> {
    pub first: Convex<'a>,
    pub gap: Gap,
    second: &'a Convex<'a>,
    shift: DVec3,
    point_margin: f64,
    is_second_static: bool,
}

impl<'a> Meeting<'a> {
    pub fn find(first: &Convex<'a>, second: &'a Convex<'a>, approach: Approach) -> Option<Self> {
        let mut nearest = gap(first, second, approach.margin);
        if nearest.distance > approach.margin {
            return None;
        }
        let closing = |gap: Gap| -gap.normal.dot(approach.travel);
        let (mut fraction, mut passed) = (0.0, f64::MAX);
        for _ in 0..SWEEP_STEPS {
            let gap_at_end = nearest.distance - closing(nearest) * (1.0 - fraction);
            if nearest.distance <= FORESIGHT || gap_at_end >= FORESIGHT {
                break;
            }
            let next = min(
                fraction + nearest.distance / closing(nearest),
                min(0.5 * (fraction + passed), 1.0),
            );
            let there = gap(&first.shifted(approach.travel * next), second, f64::MAX);
            if closing(there) < 0.0 { passed = next } else { (fraction, nearest) = (next, there) }
        }
        let shift = approach.travel * fraction;
        Some(Self {
            first: first.shifted(shift),
            gap: nearest,
            second,
            shift,
            point_margin: approach.point_margin(),
            is_second_static: approach.is_second_static,
        })
    }

    pub fn add(&self, facing: Facing, normal: DVec3, material: Material, out: &mut Manifolds) {
        let separation = facing.separation - normal.dot(self.shift);
        if separation <= self.point_margin || facing.keep == Keep::Always {
            let is_on_a_floor = || self.is_second_static && has_face(self.second, normal);
            let anchors = [
                Anchor::on(&self.first, facing.on[0], -normal, is_on_a_floor),
                Anchor::on(self.second, facing.on[1], normal, || false),
            ];
            let arm = (facing.on[0] - self.first.centre()).as_vec3();
            out.add(normal, material, Point::new(anchors, arm, separation));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn shapes_meet_where_they_touch_or_pass_nearest_if_they_are_within_the_margin() {
        let post = ball(DVec3::ZERO, 0.5);
        let meeting = |y, margin| {
            let found = Meeting::find(
                &ball(at(-3.0, y, 0.0), 0.5),
                &post,
                approach(DVec3::X * 8.0, margin, 0.0),
            );
            found.map(|it| [it.first.centre().x, it.gap.distance])
        };
        assert_near(meeting(0.0, 2.0).unwrap(), [-1.0, 0.0], 1e-3);
        assert_eq!(meeting(0.0, 1.9), None);
        let [x, distance] = meeting(1.5, 9.0).unwrap();
        assert!((-0.2..=0.0).contains(&x) && distance < 0.52, "{x} {distance}");
    }

    #[test]
    fn a_miss_is_followed_only_until_its_plane_is_out_of_the_way() {
        let (post, mut dice) = (ball(DVec3::ZERO, 0.5), Dice::default());
        for _ in 0..40 {
            let (start, travel) =
                (at(-3.0, dice.between(1.01, 1.3), 0.0), DVec3::X * dice.between(2.5, 9.0));
            let met = Meeting::find(&ball(start, 0.5), &post, approach(travel, 9.0, 0.0)).unwrap();
            let left = start + travel - met.first.centre();
            assert!(
                met.gap.normal.x <= 0.0 && met.gap.distance + met.gap.normal.dot(left) >= FORESIGHT
            );
        }
    }

    #[test]
    fn a_rim_is_tracked_round_a_level_cap_only_on_a_static_face() {
        let barrel = Convex::Cylinder(drum(DVec3::Y * 10.05, turn(DVec3::X, 0.05), 1.0, 1.0));
        let is_tracked = |is_second_static| {
            let slow = Approach { is_second_static, ..approach(DVec3::ZERO, 0.02, 0.0) };
            let points = points_of(|out| {
                between(&barrel, &cube(DVec3::ZERO, 9.0), Material::default(), slow, out)
            });
            points.iter().any(|point| point.anchors[0].rim > 0.0)
        };
        assert_eq!([true, false].map(is_tracked), [true, false]);
    }

    #[test]
    fn a_pass_stops_being_followed_as_soon_as_the_rest_of_it_is_clear() {
        let (post, mut dice) = (cube(DVec3::ZERO, 0.5), Dice::default());
        assert_work("measures an axis", 133, || {
            for _ in 0..60 {
                let (start, travel) =
                    (at(-3.0, dice.between(1.01, 1.3), 0.0), DVec3::X * dice.between(1.9, 3.0));
                Meeting::find(&ball(start, 0.5), &post, approach(travel, 9.0, 0.0));
            }
        });
    }
}
