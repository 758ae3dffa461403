//! Carrying impulses from one tick to the next, as the solver's first guess.
//!
//! Points have no identity. Each old impulse goes to the nearest new point of the same contact, so
//! a load is never lost when a manifold changes its shape.

use glam::{Mat3, Vec3};

use super::Bodies;
use super::collide::{Contact, Contacts};
use crate::contact::{Grip, Manifolds, Patch, Point};
use crate::math::Columns;
use crate::snapshot::{Reader, SnapshotError, Writer, require};
use crate::tolerance::{CONVERGED, SAME_NORMAL, SAME_POINT};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    Static,
    Body(u32),
    Player(u32),
}

/// A point that bore a load. The first body keeps it.
#[derive(Clone, Copy, Debug)]
pub struct Remembered {
    partner: Partner,
    normal: Vec3,
    offset: Vec3,
    impulse: f32,
    /// Only the first point of each patch has one.
    grip: Option<Grip>,
}

impl Remembered {
    pub const NONE: Self = Self {
        partner: Partner::Static,
        normal: Vec3::ZERO,
        offset: Vec3::ZERO,
        impulse: 0.0,
        grip: None,
    };

    pub fn is_with_body(&self, index: u32) -> bool {
        self.partner == Partner::Body(index)
    }

    /// Whether a player bore more of a body of this `mass` than rounding would explain.
    pub fn leans_on_a_player(&self, mass: f32) -> bool {
        matches!(self.partner, Partner::Player(_)) && self.impulse > mass * CONVERGED
    }
}

/// For a new `contact`, whose first body is the one at `index`. The patches that get a load are put
/// first, so that those of a batch line up, and the rest can be passed over together.
#[inline]
pub fn recall(bodies: &Bodies, index: u32, contact: &Contact, manifolds: &mut Manifolds) {
    let Manifolds { patches, points, .. } = manifolds;
    let (patches, mut loaded) = (&mut patches[contact.patches.clone()], 0);
    let mut rest = bodies.impulses.of(index);
    while let Some(first) = rest.iter().position(|old| old.partner == contact.partner) {
        let others = rest[first + 1..].iter().take_while(|old| old.grip.is_none()).count();
        let old;
        (old, rest) = rest[first..].split_at(1 + others);
        if let Some(place) = give_to_nearest(old, patches, points).filter(|&place| place >= loaded)
        {
            patches.swap(loaded, place);
            loaded += 1;
        }
    }
}

/// For the points of one `old` patch. Returns the place of the patch that took them, if any did.
fn give_to_nearest(
    old: &[Remembered],
    patches: &mut [Patch],
    points: &mut [Point],
) -> Option<usize> {
    let alignment = |place: usize| patches[place].normal.dot(old[0].normal);
    let best = (0..patches.len())
        .reduce(|best, next| if alignment(next) > alignment(best) { next } else { best })
        .filter(|&best| alignment(best) >= SAME_NORMAL)?;
    let patch = &mut patches[best];
    let (points, mut guess) = (&mut points[patch.points.clone()], 0);
    for old in old {
        let place = nearest(points, old.offset, guess);
        points[place].impulse += old.impulse;
        guess = place + 1;
    }
    // A batch with no friction in it skips friction, and would never take this back.
    if let Some(grip) = old[0].grip.filter(|_| patch.material.has_grip()) {
        patch.grip.drag += grip.drag;
        patch.grip.twist += grip.twist;
        if patch.material.rolling_resistance() > 0.0 {
            patch.grip.brake += grip.brake;
        }
    }
    Some(best)
}

/// Points mostly keep their order, so a `guess` that is all but at `offset` is taken at once.
fn nearest(points: &[Point], offset: Vec3, guess: usize) -> usize {
    let distance = |point: &Point| point.anchors[0].offset.distance_squared(offset);
    let is_same = |point| distance(point) < (0.25 * SAME_POINT * SAME_POINT) as f32;
    if points.len() == 1 {
        return 0;
    }
    if points.get(guess).is_some_and(is_same) {
        return guess;
    }
    // The bits of a distance sort as it does, and picking the least of them needs no branch.
    let keys =
        (0..).zip(points).map(|(place, point)| u64::from(distance(point).to_bits()) << 32 | place);
    keys.fold(u64::MAX, u64::min) as u32 as usize
}

/// `turn_of` gives how far the body in a slot has turned during the tick.
pub fn remember<'a>(bodies: &mut Bodies, contacts: &Contacts, turn_of: impl Fn(u32) -> &'a Mat3) {
    for &index in &bodies.awake {
        bodies.impulses.clear(index);
    }
    for contact in [&contacts.pairs, &contacts.pushes, &contacts.statics].into_iter().flatten() {
        let index = bodies.awake_in(contact.slots[0]);
        let turn = Columns::of(*turn_of(contact.slots[0]));
        for patch in &contacts.manifolds.patches[contact.patches.clone()] {
            let points = &contacts.manifolds.points[patch.points.clone()];
            let total: f32 = points.iter().map(|point| point.impulse).sum();
            if total == 0.0
                || !(patch.grip.drag + patch.grip.brake + patch.grip.twist + total).is_finite()
            {
                continue;
            }
            let (partner, normal) = (contact.partner, patch.normal);
            bodies.impulses.write(index, points.len(), |room| {
                // With no branch on which points are loaded, since that cannot be foreseen.
                let mut kept = 0;
                for &Point { ref anchors, impulse, .. } in points {
                    let offset = turn.times(anchors[0].offset);
                    room[kept] = Remembered { partner, normal, offset, impulse, grip: None };
                    kept += usize::from(impulse > 0.0);
                }
                room[0].grip = Some(patch.grip);
                kept
            });
        }
    }
}

pub fn save(impulses: &[Remembered], out: &mut Writer) {
    let patches = || impulses.chunk_by(|_, next| next.grip.is_none());
    out.count(patches().count());
    for points in patches() {
        let Remembered { partner, normal, grip, .. } = points[0];
        let Grip { drag, twist, brake } = grip.unwrap_or(Grip::NONE);
        out.whole(match partner {
            Partner::Static => 0,
            Partner::Body(index) => 2 * index + 1,
            Partner::Player(index) => 2 * index + 2,
        });
        out.vector(normal);
        out.floats(drag.extend(twist).to_array());
        out.flags([brake != Vec3::ZERO]);
        if brake != Vec3::ZERO {
            out.vector(brake);
        }
        out.count(points.len());
        points.iter().for_each(|point| out.floats(point.offset.extend(point.impulse).to_array()));
    }
}

pub fn load(from: &mut Reader) -> Result<Vec<Remembered>, SnapshotError> {
    let mut impulses = Vec::new();
    for _ in 0..from.whole()? {
        let partner = match from.whole()? {
            0 => Partner::Static,
            odd if odd % 2 == 1 => Partner::Body(odd / 2),
            even => Partner::Player(even / 2 - 1),
        };
        let (normal, drag, twist, [has_brake]) =
            (from.vector()?, from.vector()?, from.float()?, from.flags()?);
        let brake = if has_brake { from.vector()? } else { Vec3::ZERO };
        for place in 0..from.whole()? {
            let (offset, impulse) = (from.vector()?, from.float()?);
            require(impulse > 0.0, "impulse")?;
            let grip = (place == 0).then_some(Grip { drag, twist, brake });
            impulses.push(Remembered { partner, normal, offset, impulse, grip });
        }
    }
    Ok(impulses)
}

#[cfg(test)]
mod tests;
