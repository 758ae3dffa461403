//! The colliders of two bodies that may meet, found by their trees of boxes.

use super::builder::{Candidate, Source};
use super::flush::{Backing, Behind, drop_hidden};
use super::{Builder, Meeting, MotionBound};
use crate::body::{Body, Part};
use crate::geometry::Cuboid;
use crate::math::Frame;

/// Visits each collider of the first body, in this `frame` as the second sees it, that may come near that.
fn each_near<'a>(
    [first, second]: [&'a Body; 2],
    frame: &Frame,
    motion: MotionBound,
    visit: impl FnMut(Part<'a>),
) {
    let is_near = |own: &Cuboid| second.colliders.may_lie_on(&motion.path_of(own.bounds()));
    first.colliders.each_part(frame, is_near, visit);
}

/// Visits each collider of the second body, in its own frame, that may stop `part`.
#[inline]
fn each_partner<'a>(
    part: &Part,
    second: &'a Body,
    motion: MotionBound,
    mut visit: impl FnMut(Part<'a>),
) {
    let path = std::cell::LazyCell::new(|| motion.path_of(part.shape.bounds()));
    second.colliders.each_own_part(
        |it| path.meets(it, 1.0),
        |other| {
            if part.collider.meets(other.collider) {
                visit(other);
            }
        },
    );
}

/// Visits each collider of a body in this `frame` that may stop `part`.
#[inline]
pub(super) fn each_in_the_way<'a>(
    part: &Part,
    (body, frame): (&'a Body, &Frame),
    motion: MotionBound,
    mut visit: impl FnMut(Part<'a>),
) {
    let path = std::cell::LazyCell::new(|| motion.path_of(part.shape.bounds()));
    body.colliders.each_part(
        frame,
        |it| path.meets(&it.bounds(), 1.0),
        |other| {
            if part.collider.meets(other.collider) {
                visit(other);
            }
        },
    );
}

/// Whether two bodies in these `frames` may touch within the `motion` of the first.
pub fn may_meet(bodies: [&Body; 2], frames: [&Frame; 2], motion: MotionBound) -> bool {
    let [a, b] = frames;
    let frame = Frame { origin: b.local_point(a.origin), axes: b.axes.transpose() * a.axes };
    let (motion, mut is_met) =
        (MotionBound { travel: b.local_vector(motion.travel), ..motion }, false);
    each_near(bodies, &frame, motion, |part| {
        each_partner(&part, bodies[1], motion, |other| {
            is_met = is_met || Meeting::find(&part.shape, &other.shape, motion).is_ok();
        });
    });
    is_met
}

/// Gathers the points of the first body, in this `frame` as the second sees it. If there are none,
/// it returns no more than their gap.
#[inline]
pub(super) fn find(
    bodies: [&Body; 2],
    frame: &Frame,
    motion: MotionBound,
    out: &mut Builder,
) -> f64 {
    let ([first, second], mut clearance) = (bodies, 0.0);
    each_near(bodies, frame, motion, |part| {
        each_partner(&part, second, motion, |other| {
            let found =
                Meeting::add_pair([&part, &other], motion, Source::Partner, &mut out.candidates);
            clearance = found.err().unwrap_or(0.0);
        });
        out.gather(first, &part, frame);
    });
    if bodies.iter().all(|body| body.colliders.compound().is_none()) {
        return clearance;
    }
    drop_hidden(second, (first, frame), motion.travel, &mut out.gathered);
    0.0
}

impl Behind for Body {
    fn backing(&self, point: &Candidate) -> Backing<'_> {
        Backing::Shape(self.colliders.part(&Frame::WORLD, point.parts[1]).shape)
    }
}
