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
