//! Carrying impulses from one tick to the next, as the solver's first guess.
//!
//! Points have no identity. Each old impulse goes to the nearest new point of the same contact, so
//! a load is never lost when a manifold changes its shape.

use glam::{Mat3, Vec3};

use super::Bodies;
use super::collide::Contacts;
use crate::contact::{Manifolds, Patch, Point};
use crate::tolerance::{CONVERGED, SAME_NORMAL};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    Static,
    Body(u32),
    Player(u32),
}

/// A point that bore a load, with its share of its patch's friction. The first body keeps it.
#[derive(Clone, Copy, Debug)]
pub struct Remembered {
    partner: Partner,
    normal: Vec3,
    offset: Vec3,
    impulse: f32,
    drag: Vec3,
    twist: f32,
}

impl Remembered {
    pub fn is_with_body(&self, index: u32) -> bool {
        self.partner == Partner::Body(index)
    }

    /// Whether a player bore more of a body of this `mass` than rounding would explain.
    pub fn leans_on_a_player(&self, mass: f32) -> bool {
        matches!(self.partner, Partner::Player(_)) && self.impulse > mass * CONVERGED
    }
}

pub fn recall(bodies: &Bodies, contacts: &mut Contacts) {
    let Manifolds { patches, points, .. } = &mut contacts.manifolds;
    for contact in [&contacts.pairs, &contacts.pushes, &contacts.statics].into_iter().flatten() {
        let impulses = &bodies.all[bodies.awake_in(contact.slots[0])].impulses;
        for old in impulses.iter().filter(|old| old.partner == contact.partner) {
            give_to_nearest(old, &mut patches[contact.patches.clone()], points);
        }
    }
}

fn give_to_nearest(old: &Remembered, patches: &mut [Patch], points: &mut [Point]) {
    let alignment = |patch: &Patch| patch.normal.dot(old.normal);
    let distance = |point: &Point| point.anchors[0].offset.distance_squared(old.offset);
    let best = patches
        .iter_mut()
        .reduce(|best, next| if alignment(next) > alignment(best) { next } else { best });
    let Some(patch) = best.filter(|patch| alignment(patch) >= SAME_NORMAL) else {
        return;
    };
    let points = points[patch.points.clone()].iter_mut();
    if let Some(point) =
        points.reduce(|best, next| if distance(next) < distance(best) { next } else { best })
    {
        point.impulse += old.impulse;
        // A batch with no friction in it skips friction, and would never take this back.
        if patch.material.friction() > 0.0 {
            patch.drag += old.drag;
            patch.twist += old.twist;
        }
    }
}

/// `turn_of` gives how far the body in a slot has turned during the tick.
pub fn remember(bodies: &mut Bodies, contacts: &Contacts, turn_of: impl Fn(u32) -> Mat3) {
    for &index in &bodies.awake {
        bodies.all[index].impulses.clear();
    }
    for contact in [&contacts.pairs, &contacts.pushes, &contacts.statics].into_iter().flatten() {
        let (index, turn) = (bodies.awake_in(contact.slots[0]), turn_of(contact.slots[0]));
        for patch in &contacts.manifolds.patches[contact.patches.clone()] {
            let points = &contacts.manifolds.points[patch.points.clone()];
            let total: f32 = points.iter().map(|point| point.impulse).sum();
            if !(patch.drag + patch.twist + total).is_finite() {
                continue;
            }
            let loaded = points.iter().filter(|point| point.impulse > 0.0);
            bodies.all[index].impulses.extend(loaded.map(|point| Remembered {
                partner: contact.partner,
                normal: patch.normal,
                offset: turn * point.anchors[0].offset,
                impulse: point.impulse,
                drag: patch.drag * (point.impulse / total),
                twist: patch.twist * (point.impulse / total),
            }));
        }
    }
}
