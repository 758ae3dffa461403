//! Dropping the points of a contact that a neighbouring surface hides.
//!
//! Things that lie flush but share no edge, such as tiles, fixed boxes in a row or the parts of a
//! body, have real edges and sides, which would catch a body that is only passing over. They are out
//! of its reach while it stays in front of the plane that their neighbour holds it to.

use glam::DVec3;

use super::builder::{Candidate, Source};
use crate::body::Body;
use crate::geometry::{Convex, Solid};
use crate::math::{Frame, across, direction, max, min};
use crate::tolerance::{COPLANAR, FLUSH, SAME_SURFACE, SHALLOW, TOUCH};

/// Radians. The way that a normal leans by less than this says little of where its edge is.
const FAINT: f64 = 0.01;

/// The share of its inner radius past which a small body feels a lip that is under `FLUSH`.
const LIP: f64 = 0.03;

/// Metres. More than a point can be off either of its surfaces, or a flush one off its plane.
const ROUGHLY: f64 = 5.0 * FLUSH;

/// How far apart in their list a point and what hides it may be. Neighbouring colliders lie together.
const WINDOW: usize = 256;

const NO_BALL: (DVec3, f64) = (DVec3::ZERO, f64::MIN);

/// What one point is against.
pub enum Backing<'a> {
    /// A face's, or an edge's with one of them twice.
    Corners([DVec3; 3]),
    Shape(Convex<'a>),
    Endless,
}

impl Backing<'_> {
    /// How far it gets along the unit `way`, from the origin.
    #[inline]
    fn reach(&self, way: DVec3) -> f64 {
        match self {
            Self::Corners([a, b, c]) => max(max(a.dot(way), b.dot(way)), c.dot(way)),
            Self::Shape(shape) => shape.centre().dot(way) + shape.extent(way),
            Self::Endless => f64::MAX,
        }
    }

    /// The centre and the radius of a ball within it, if it is a shape.
    #[inline]
    fn ball(&self) -> (DVec3, f64) {
        match self {
            Self::Shape(shape) => (shape.centre(), shape.inner_radius()),
            _ => NO_BALL,
        }
    }
}

/// What the first body's points are against.
pub trait Behind {
    fn backing(&self, point: &Candidate) -> Backing<'_>;

    /// Whether it is an edge from which a face rises steeply along `up`.
    fn is_the_foot_of_a_wall(&self, _point: &Candidate, _up: DVec3) -> bool {
        false
    }
}

/// A dropped point hides nothing.
pub fn drop_hidden(
    behind: &impl Behind,
    (body, frame): (&Body, &Frame),
    travel: DVec3,
    candidates: &mut Vec<Candidate>,
) {
    // On a plain floor all have one normal, and none need be compared with the rest.
    let is_alike = |it: &Candidate| {
        it.normal.distance_squared(candidates[0].normal) <= 0.25 * COPLANAR * COPLANAR
    };
    if candidates.iter().all(is_alike) {
        return;
    }
    for place in (0..candidates.len()).rev() {
        let point = candidates[place];
        let part = std::cell::LazyCell::new(|| body.colliders.part(frame, point.parts[0]).shape);
        let backing = std::cell::LazyCell::new(|| behind.backing(&point));
        let flush = || min(FLUSH, LIP * part.inner_radius());
        let ahead = point.ahead.as_dvec3();
        let across_the_gap = point.normal * (point.separation + point.normal.dot(ahead)) - ahead;
        let is_on_its_source =
            point.separation >= 0.0 && !matches!(point.source, Source::FaceAhead(_));
        let is_sunk = point.separation < -SHALLOW;
        // Supports come in runs that share a normal.
        let mut reach = (DVec3::ZERO, 0.0);
        let near = &candidates[place.saturating_sub(WINDOW)..candidates.len().min(place + WINDOW)];
        let is_a_shape = matches!(point.source, Source::Partner | Source::Fixed(_));
        let (centre, radius) = if is_a_shape { backing.ball() } else { NO_BALL };
        let (to_the_ball, lowest) =
            (centre - frame.origin - point.arm, min(point.separation, 0.0) - 2.0 * ROUGHLY);
        let highest = if is_on_its_source { ROUGHLY } else { f64::MAX };
        // Most are ruled out by their planes alone, which spares a search of each shape. Each test
        // goes either way at random, so none has a branch of its own.
        let may_hide = |&&Candidate { normal, arm, separation, .. }: &&Candidate| {
            let own = separation + normal.dot(point.arm - arm);
            (normal.distance_squared(point.normal) > COPLANAR * COPLANAR)
                & (own >= lowest)
                & (own - normal.dot(across_the_gap) <= highest)
                & (own + normal.dot(to_the_ball) + radius <= ROUGHLY)
        };
        let hides = |support: &&Candidate| {
            let normal = support.normal;
            let is_a_face = !matches!(support.source, Source::Edge(..) | Source::FaceAhead(_));
            if !(is_a_face || is_sunk) {
                return false;
            }
            // Heights are taken from the support, so the rounding of its normal does not grow with distance.
            let rest = frame.origin + support.arm - normal * support.separation;
            let level = rest.dot(normal);
            if reach.0 != normal {
                reach = (normal, backing.reach(normal));
            }
            let height = reach.1 - level;
            if height > FLUSH
                || (height < -FLUSH && !is_sunk)
                || behind.is_the_foot_of_a_wall(&point, normal)
            {
                return false;
            }
            let (shape, centre, flush) = (&*part, part.centre(), flush());
            let beyond = |way: DVec3| backing.reach(way) - rest.dot(way);
            let clearance = || normal.dot(centre - rest) - shape.extent(-normal);
            if is_sunk && height <= flush {
                let clearance = clearance();
                // A plane that the body is behind must itself bear it, or nothing would.
                if clearance <= -flush && support.separation >= 0.5 * clearance {
                    return false;
                }
                // Just inside a block's top, a corner is not deep in its side.
                if clearance > point.separation + SHALLOW {
                    return true;
                }
            }
            let leans_back = || {
                // An edge of the supporting surface itself leans away from the support, never towards it.
                let lean = across(point.normal, normal);
                let is_felt = lean.length_squared() > FAINT * FAINT || -lean.dot(travel) > TOUCH;
                // The same from the other side: a part that is yet to come over the edge of the support.
                let overhangs = |way: DVec3| {
                    point.parts[0] != support.parts[0]
                        && way.dot(centre - rest) - shape.extent(-way) > FLUSH
                        && (clearance() - support.separation).abs() <= 5.0 * flush
                };
                direction(lean)
                    .is_some_and(|way| is_felt && (beyond(way) < -FLUSH || overhangs(way)))
            };
            // A body that dips behind the support's plane, as on rough ground, can come to rest there.
            let dip = || match point.normal.dot(normal) >= SAME_SURFACE {
                true => flush - min(support.separation, 0.0),
                false => f64::MAX,
            };
            // What is nearest to the plane may pass beside the support, and go on through it.
            let sinking = || {
                let holds =
                    near.iter().filter(|it| it.normal.distance_squared(normal) <= FAINT * FAINT);
                max(holds.fold(-normal.dot(travel), |most, it| min(most, it.separation)), 0.0)
            };
            is_a_face
                && height.abs() <= flush
                && leans_back()
                && clearance() - sinking()
                    >= -min(min(5.0 * FLUSH, 0.25 * shape.inner_radius()), dip())
        };
        let Some(&support) = near.iter().filter(may_hide).find(hides) else { continue };
        let separation = support.separation + support.normal.dot(point.arm - support.arm);
        // A corner over a sliver of that floor has no other face to bear it.
        if matches!(point.source, Source::Face(_))
            && point.normal.dot(support.normal) >= SAME_SURFACE
            && (separation - point.separation).abs() <= flush()
        {
            candidates[place] = Candidate { normal: support.normal, separation, ..point };
        } else {
            candidates.remove(place);
        }
    }
}
