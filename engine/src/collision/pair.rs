//! Contacts between two convex shapes.

use glam::DVec3;

use super::builder::{Candidate, Source, rolling_radius, roundness};
use super::clip::{self, Facing};
use super::outline::{Keep, leading_line};
use super::{MotionBound, NEARLY};
use crate::body::Part;
use crate::geometry::{Convex, Gap, Solid, gap};
use crate::math::{max, min};
use crate::shape::Material;
use crate::tolerance::{LANDED, SWEEP_STEPS};

/// The sine of the widest angle at which lines cross narrowly.
const NARROW: f64 = 0.3;

/// The point of `second` that is nearest to `first`, given their true `gap`.
pub fn touching_point(first: &Convex, second: &Convex, gap: Gap) -> DVec3 {
    let mut nearest = (f64::MAX, second.centre());
    clip::manifold(first, second, gap, 0.0, |facing| {
        if facing.separation < nearest.0 {
            nearest = (facing.separation, facing.on[1]);
        }
    });
    nearest.1
}

/// Two shapes where they are set to meet, or to pass nearest.
///
/// A contact holds a body behind a plane. The plane that separates them now may stand in the way
/// of a body that would miss; the one at the meeting does not.
pub struct Meeting<'a> {
    pub(super) first: Convex<'a>,
    pub(super) gap: Gap,
    second: &'a Convex<'a>,
    shift: DVec3,
    /// How much wider than the least a gap may be, and still close.
    pub(super) depth: f64,
}

impl<'a> Meeting<'a> {
    /// By conservative advancement. If they stay further apart than the slack, it fails with no
    /// more than the gap that they have now.
    pub fn find(
        first: &Convex<'a>,
        second: &'a Convex<'a>,
        motion: MotionBound,
    ) -> Result<Self, f64> {
        let MotionBound { travel, slack } = motion;
        let now = gap(first, second, 2.0 * slack + travel.length());
        let closing = |gap: Gap| -gap.normal.dot(travel);
        let (mut nearest, mut fraction, mut passed) = (now, 0.0, f64::MAX);
        for _ in 0..SWEEP_STEPS {
            let least = nearest.distance - max(closing(nearest), 0.0) * (1.0 - fraction);
            if least > slack {
                return Err(now.distance);
            }
            // Whether they come within the slack must be settled, or it would depend on their boxes.
            if nearest.distance <= LANDED
                || (least >= 0.5 * nearest.distance && nearest.distance <= NEARLY * slack)
            {
                break;
            }
            let arrival = fraction + (nearest.distance - 0.5 * LANDED) / closing(nearest);
            let next = min(arrival, min(0.5 * (fraction + passed), 1.0));
            let there = gap(&first.shifted(travel * next), second, f64::MAX);
            if closing(there) < 0.0 { passed = next } else { (fraction, nearest) = (next, there) }
        }
        let shift = travel * fraction;
        let rest = MotionBound { travel: travel - shift, slack };
        let depth = rest.depth(nearest.normal, nearest.distance);
        Ok(Self { first: first.shifted(shift), gap: nearest, second, shift, depth })
    }

    /// Offers the whole manifold of two colliders. If they stay apart, it fails as [`Self::find`] does.
    #[inline]
    pub(super) fn add_pair(
        [first, second]: [&'a Part<'a>; 2],
        motion: MotionBound,
        source: Source,
        out: &mut Vec<Candidate>,
    ) -> Result<(), f64> {
        let meeting = Self::find(&first.shape, &second.shape, motion)?;
        let (material, start) =
            (first.collider.material.against(second.collider.material), out.len());
        meeting.add_all(material, source, out);
        out[start..].iter_mut().for_each(|candidate| candidate.parts[1] = second.place);
        Ok(())
    }

    /// Offers the whole manifold.
    pub(super) fn add_all(&self, material: Material, source: Source, out: &mut Vec<Candidate>) {
        let start = out.len();
        clip::manifold(&self.first, self.second, self.gap, self.depth, |facing| {
            self.add(facing, self.gap.normal, material, source, out);
        });
        if let [only] = &mut out[start..] {
            only.is_narrow = self.crosses_narrowly();
        }
    }

    /// Whether a round side crosses a line at a narrow angle. The least tilt then moves their nearest
    /// points far along.
    fn crosses_narrowly(&self) -> bool {
        let normal = self.gap.normal;
        let is_a_side = |shape: &Convex| roundness(shape, normal) > 0.0;
        (is_a_side(&self.first) || is_a_side(self.second)) && {
            let [a, b] = [leading_line(&self.first, -normal), leading_line(self.second, normal)]
                .map(|line| line.span());
            a.cross(b).length_squared() < NARROW * NARROW * a.length_squared() * b.length_squared()
        }
    }

    /// Of two round surfaces the smaller rolls. What is not round rolls on no more than its own size.
    fn rolling_radius(&self, normal: DVec3) -> f32 {
        match [&self.first, self.second].map(|shape| rolling_radius(shape, normal)) {
            [own, 0.0] => own,
            [0.0, theirs] => min(theirs, self.first.reach() as f32),
            [own, theirs] => min(own, theirs),
        }
    }

    pub(super) fn add(
        &self,
        facing: Facing,
        normal: DVec3,
        material: Material,
        source: Source,
        out: &mut Vec<Candidate>,
    ) {
        if facing.separation <= self.gap.distance + self.depth || facing.keep == Keep::Always {
            out.push(Candidate {
                normal,
                arm: facing.on[0] - self.first.centre(),
                separation: facing.separation - normal.dot(self.shift),
                ahead: self.shift.as_vec3(),
                material,
                radius: self.rolling_radius(normal),
                roundness: roundness(&self.first, normal),
                source,
                parts: [0; 2],
                is_narrow: false,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use crate::Shape;
    use crate::body::{Body, BodyDef};
    use crate::collision::{Builder, Contact, Manifolds, MotionBound, Partner, Pose};
    use crate::testing::*;

    #[test]
    fn a_manifold_that_is_kept_while_crossed_logs_tilt_hides_no_depth() {
        let log = Body::new(&BodyDef::new(Shape::capsule(0.5, 1.0).unwrap())).unwrap();
        let (mut builder, mut manifolds) = (Builder::default(), Manifolds::default());
        let motion = MotionBound { travel: DVec3::ZERO, slack: 0.02 };
        let mut kept = 0;
        for angle in (1..30).map(|it| 0.05 * f64::from(it)) {
            let [before, after] = [0.0, 0.007].map(|tilt| Pose {
                position: DVec3::X,
                rotation: (turn(DVec3::Z, tilt) * turn(DVec3::X, angle)).as_dquat(),
            });
            let [mut old, new] = [before, after].map(|pose| {
                Contact::find(
                    (&log, Partner::Body(&log)),
                    &pose,
                    motion,
                    (&mut builder, &mut manifolds),
                )
            });
            old.track(|| after, 1.5, 0.012, &mut manifolds);
            assert!(!old.is_true() || old.gap() - new.gap() < 0.001, "at {angle} rad");
            kept += u32::from(old.is_true());
        }
        assert!(kept > 20, "only {kept} were kept");
    }
}
