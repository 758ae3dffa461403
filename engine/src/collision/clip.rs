//! The points of a manifold: where two outlines overlap, seen along the normal.

use glam::DVec3;

use super::flat::Flat;
use super::outline::{Keep, Outline, leading_line};
use crate::geometry::{Convex, Gap, Segment, Solid};
use crate::math::{across, direction, max, min};
use crate::tolerance::{ARRIVED, FLUSH, OVERHANG, PARALLEL, SAME_POINT};

/// A point on each surface, facing each other along the normal.
#[derive(Clone, Copy)]
pub struct Facing {
    pub on: [DVec3; 2],
    pub separation: f64,
    pub keep: Keep,
}

impl Facing {
    fn new(on: [DVec3; 2], normal: DVec3, keep: Keep) -> Self {
        Self { on, separation: normal.dot(on[0] - on[1]), keep }
    }
}

/// The whole manifold for the true `gap` of two shapes. It always holds their nearest points, and
/// may leave out those that are wider apart by over `depth`.
pub fn manifold(
    first: &Convex,
    second: &Convex,
    gap: Gap,
    depth: f64,
    mut emit: impl FnMut(Facing),
) {
    let normal = gap.normal;
    let across_gap = normal * gap.distance;
    let on_a_ball = (first.tip_of_ball(-normal).map(|tip| [tip, tip - across_gap]))
        .or_else(|| second.tip_of_ball(normal).map(|tip| [tip + across_gap, tip]));
    if let Some(on) = on_a_ball {
        return emit(Facing { on, separation: gap.distance, keep: Keep::IfNear });
    }
    let mut deepest = Facing { on: [DVec3::ZERO; 2], separation: f64::MAX, keep: Keep::IfNear };
    match (Outline::of(first, -normal, depth), Outline::of(second, normal, depth)) {
        (Outline::Line(a), Outline::Line(b)) => {
            let is_side_on = normal.dot(a.span()).abs() <= PARALLEL * a.span().length();
            if is_side_on && let Some(ends) = shared_stretch(&a, &b) {
                return ends.into_iter().for_each(|on| emit(Facing::new(on, normal, Keep::IfNear)));
            }
        }
        (a, b) => against_flat(&a, &b, normal, gap.distance + depth, |facing| {
            if facing.separation < deepest.separation {
                deepest = facing;
            }
            // A corner that overhangs a tilted face can read a hair deeper than the shapes are.
            emit(Facing { separation: max(facing.separation, gap.distance), ..facing });
        }),
    }
    if deepest.separation > gap.distance + 1e-6 {
        let on = nearest_points(first, second, gap);
        let aside = across(on[0] - on[1], normal).length_squared();
        if aside <= SAME_POINT * SAME_POINT {
            emit(Facing { on, separation: gap.distance, keep: Keep::IfNear });
        } else if deepest.separation <= gap.distance + FLUSH {
            // Where rims graze, an axis that is a hair out has no two points that face each other.
            emit(Facing { separation: gap.distance, ..deepest });
        } else if on[0].distance(on[1]) < deepest.separation {
            // Of the two, the one that is the nearer to having the other shape across the gap.
            let misses =
                [second.distance_to(on[0] - across_gap), first.distance_to(on[1] + across_gap)];
            let on = if misses[0] <= misses[1] { on } else { [on[1] + across_gap, on[1]] };
            emit(Facing { on, separation: gap.distance, keep: Keep::IfNear });
        }
    }
}

/// Only the places where the outlines truly overlap along `normal`, which can be any direction.
/// Parallel lines count as overlapping if it `is_toward_nearest`.
pub fn overlap_along(
    first: &Convex,
    second: &Convex,
    normal: DVec3,
    depth: f64,
    is_toward_nearest: bool,
    mut emit: impl FnMut(Facing),
) {
    match (Outline::of(first, -normal, depth), Outline::of(second, normal, depth)) {
        (Outline::Line(a), Outline::Line(b)) => match shared_stretch(&a, &b) {
            Some(ends) if is_toward_nearest => {
                ends.into_iter().for_each(|on| emit(Facing::new(on, normal, Keep::IfNear)));
            }
            stretch => {
                let places = stretch.into_iter().flatten().chain([crossing(&a, &b, normal)]);
                places.filter_map(|on| under_side(first, on, normal)).for_each(emit);
            }
        },
        (a, b) => against_flat(&a, &b, normal, f64::MAX, emit),
    }
}

/// Where two lines cross or come nearest, seen along `normal`.
fn crossing(a: &Segment, b: &Segment, normal: DVec3) -> [DVec3; 2] {
    let flatten = |line: &Segment| Segment {
        start: across(line.start, normal),
        end: across(line.end, normal),
    };
    let (on_a, on_b) = flatten(a).nearest_fractions(&flatten(b));
    [a.at(on_a), b.at(on_b)]
}

/// For a point on the leading line of `shape` and one that may be under it. A round side also
/// hangs over what lies just beside that line: without this, a barrel that comes down along an edge
/// can be off the face by a hair, and yet not quite on the edge.
fn under_side(shape: &Convex, on: [DVec3; 2], normal: DVec3) -> Option<Facing> {
    let aside = across(on[0] - on[1], normal);
    if aside.length_squared() <= OVERHANG * OVERHANG {
        return Some(Facing::new(on, normal, Keep::IfNear));
    }
    let (radius, axis) = match shape {
        Convex::Round(round) => (round.radius, direction(round.core.span())?),
        Convex::Cylinder(cylinder) => (cylinder.radius, cylinder.axis()),
        Convex::Cuboid(_) | Convex::Hull(_) => return None,
    };
    let is_beside = aside.dot(axis).abs() <= OVERHANG + PARALLEL * aside.length();
    let rise = 0.5 * aside.length_squared() / radius;
    (is_beside && aside.length() <= PARALLEL * radius)
        .then(|| Facing::new([on[0] - aside + normal * rise, on[1]], normal, Keep::IfNear))
}

/// Emits nothing unless one of the two is flat. It may leave out gaps of over `widest`.
fn against_flat(
    first: &Outline,
    second: &Outline,
    normal: DVec3,
    widest: f64,
    mut emit: impl FnMut(Facing),
) {
    let (flat, other, first_is_flat) = match (first, second) {
        (Outline::Flat(a), Outline::Flat(b)) if a.clips_better_than(b) => (a, second, true),
        (_, Outline::Flat(b)) => (b, first, false),
        (Outline::Flat(a), _) => (a, second, true),
        _ => return,
    };
    let outward = if first_is_flat { -normal } else { normal };
    clip(flat, other, (outward, widest), |on_flat, on_other, keep| {
        emit(Facing::new(
            if first_is_flat { [on_flat, on_other] } else { [on_other, on_flat] },
            normal,
            keep,
        ));
    });
}

/// The corners of each that lie over the other, and the places where their boundaries cross.
fn clip(
    flat: &Flat,
    other: &Outline,
    (outward, widest): (DVec3, f64),
    mut emit: impl FnMut(DVec3, DVec3, Keep),
) {
    if let Outline::Flat(cap) = other
        && cap.is_round()
    {
        return clip_caps(flat, cap, outward, emit);
    }
    let (rise, mut may_overhang) = (flat.rise_along(outward), false);
    other.corners(-outward, |corner, keep| {
        let (under, is_near) = (corner - outward * rise(corner), rise(corner) <= widest);
        if (is_near || !may_overhang) && !flat.holds(under) {
            may_overhang = true
        } else if is_near {
            emit(flat.surface(under), corner, keep)
        }
    });
    if !may_overhang {
        return;
    }
    if let Outline::Flat(other) = other {
        let fall = other.rise_along(-outward);
        flat.corners(outward, |corner, keep| {
            let over = corner + outward * fall(corner);
            if (fall(corner) <= widest || keep == Keep::Always) && other.holds(over) {
                emit(corner, other.surface(over), keep);
            }
        });
    }
    let surfaced = |[on_flat, on_other]: [DVec3; 2]| match other {
        Outline::Flat(other) => [flat.surface(on_flat), other.surface(on_other)],
        _ => [flat.surface(on_flat), on_other],
    };
    other.edges(|edge| {
        let rises = [edge.start, edge.end].map(rise);
        if min(rises[0], rises[1]) > widest {
            return;
        }
        let under =
            Segment { start: edge.start - outward * rises[0], end: edge.end - outward * rises[1] };
        for fraction in flat
            .span_of(&under)
            .into_iter()
            .flatten()
            .filter(|&fraction| fraction > 0.0 && fraction < 1.0)
        {
            let mut on = surfaced([under.at(fraction), edge.at(fraction)]);
            // The edges of a face that is only nearly flat lie under its plane, and so cross elsewhere.
            if across(on[0] - on[1], outward).length_squared() > SAME_POINT * SAME_POINT {
                on = surfaced(crossing(&flat.edge_nearest(on[0]), &edge, outward));
            }
            emit(on[0], on[1], Keep::IfNear);
        }
    });
}

/// The rim of `cap`, drawn in to that of `wider` where it overhangs. Clipping two rims of one size
/// would make points come and go with every tremor, and a stack would never be still.
fn clip_caps(wider: &Flat, cap: &Flat, outward: DVec3, mut emit: impl FnMut(DVec3, DVec3, Keep)) {
    cap.corners(-outward, |corner, keep| {
        let under = wider.within_rim(wider.under(corner, outward));
        let over = cap.under(under, outward);
        if cap.holds(over) {
            emit(under, over, keep);
        }
    });
}

/// The two ends of the stretch along which nearly parallel lines lie side by side.
fn shared_stretch(a: &Segment, b: &Segment) -> Option<[[DVec3; 2]; 2]> {
    let (length_a, length_b) = (a.span().length_squared(), b.span().length_squared());
    if a.span().cross(b.span()).length_squared() > PARALLEL * PARALLEL * length_a * length_b {
        return None;
    }
    let (one, other) = (a.fraction_of(b.start), a.fraction_of(b.end));
    let (from, to) = (max(min(one, other), 0.0), min(max(one, other), 1.0));
    let is_long = (to - from) * length_a.sqrt() > SAME_POINT;
    is_long.then(|| [from, to].map(|fraction| [a.at(fraction), b.nearest(a.at(fraction))]))
}

/// For when clipping has not found them: at a corner, an edge, a curve, or between the chords of a rim.
fn nearest_points(first: &Convex, second: &Convex, gap: Gap) -> [DVec3; 2] {
    let across_gap = gap.normal * gap.distance;
    let (tip_a, tip_b) = (first.farthest(-gap.normal), second.farthest(gap.normal));
    if second.distance_to(tip_a - across_gap) <= ARRIVED {
        return [tip_a, tip_a - across_gap];
    }
    if first.distance_to(tip_b + across_gap) <= ARRIVED {
        return [tip_b + across_gap, tip_b];
    }
    // Where a whole face is equally far along the normal, take its part nearest the other shape.
    let nudge = direction(across(second.centre() - first.centre(), gap.normal))
        .unwrap_or(DVec3::ZERO)
        * 1e-9;
    let (a, b) =
        (leading_line(first, nudge - gap.normal), leading_line(second, gap.normal - nudge));
    let (on_a, on_b) = a.nearest_fractions(&b.shifted(across_gap));
    [a.at(on_a), b.at(on_b)]
}

#[cfg(test)]
mod tests;
