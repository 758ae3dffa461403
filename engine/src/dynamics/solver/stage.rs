//! One kind of contact in the solver: packing it into batches, running them, and unpacking it.

use std::array::from_fn;

use glam::Vec3;

use super::batch::{Batch, Inertia, Row, WidePatch};
use super::colouring::{Coloured, Colouring};
use super::kernel::{Pass, Work};
use super::motion::{Mover, Stance, Velocity};
use super::stirs::Stirs;
use crate::contact::{Grip, Manifolds, Patch, Point};
use crate::dynamics::collide::Contact;
use crate::math::lanes::{Lanes, MAX_WIDTH};
use crate::math::{max, tangents};

pub struct Stage<L, const SIDES: usize> {
    batches: Vec<Batch<L, SIDES>>,
    patches: Vec<WidePatch<L, SIDES>>,
    rows: Vec<Row<L, SIDES>>,
}

impl<L, const SIDES: usize> Default for Stage<L, SIDES> {
    fn default() -> Self {
        Self { batches: Vec::new(), patches: Vec::new(), rows: Vec::new() }
    }
}

impl<L: Lanes, const SIDES: usize> Stage<L, SIDES> {
    pub fn load(
        &mut self,
        contacts: &[Contact],
        manifolds: &Manifolds,
        movers: &[Mover],
        colouring: &mut Colouring,
        h: f32,
    ) {
        self.batches.clear();
        self.patches.clear();
        self.rows.clear();
        if contacts.is_empty() {
            return;
        }
        for colour in
            colouring.sort(contacts, manifolds, movers).chunk_by(|a, b| a.colour == b.colour)
        {
            for members in colour.chunks(L::WIDTH) {
                L::run(
                    #[inline(always)]
                    || self.add_batch(members, contacts, manifolds, movers, h),
                );
            }
        }
    }

    #[inline(always)]
    fn add_batch(
        &mut self,
        members: &[Coloured],
        contacts: &[Contact],
        manifolds: &Manifolds,
        movers: &[Mover],
        h: f32,
    ) {
        let lanes = || members.iter().map(|member| &contacts[member.contact as usize]);
        let patches_of = |contact: &Contact| &manifolds.patches[contact.patches.clone()];
        let first_patch = self.patches.len();
        for place in 0..lanes().map(|contact| contact.patches.len()).max().unwrap_or(0) {
            let sizes = lanes()
                .filter_map(|contact| patches_of(contact).get(place))
                .map(|patch| patch.points.len());
            let rows = self.rows.len()..self.rows.len() + sizes.max().unwrap_or(0);
            for _ in rows.clone() {
                self.rows.push(Row::unused());
            }
            self.patches.push(WidePatch::unused(rows));
        }
        let mut batch = Batch {
            contacts: from_fn(|lane| members.get(lane).map_or(0, |member| member.contact)),
            used: members.len(),
            slots: [[movers.len() as u32 - 1; MAX_WIDTH]; SIDES],
            movable: [0; SIDES],
            inertias: [Inertia::NONE; SIDES],
            patches: first_patch..self.patches.len(),
            cap: None,
            softness: L::ZERO,
            stirred: L::ZERO,
            rounds: L::ZERO,
            unsettled: 0,
            has_been_loaded: members.iter().any(Coloured::is_loaded),
            has_bounce: false,
            has_friction: false,
            has_brakes: false,
            has_rims: false,
        };
        for (lane, contact) in lanes().enumerate() {
            for side in 0..SIDES {
                batch.slots[side][lane] = contact.slots[side];
                let mover = &movers[contact.slots[side] as usize];
                batch.movable[side] |= u32::from(mover.inverse_mass > 0.0) << lane;
                batch.has_rims |= mover.axle != Vec3::ZERO;
            }
            // A kinematic body is in no island, so the other speaks for the pair.
            let sides = contact.slots.map(|slot| &movers[slot as usize]);
            let effort = sides[usize::from(sides[0].inverse_mass == 0.0)].effort;
            batch.softness.set(lane, effort.softness);
            batch.stirred.set(lane, effort.stirred);
            batch.rounds.set(lane, effort.rounds as f32);
            if let Some((_, force)) = contact.push {
                batch.cap.get_or_insert(L::ZERO).set(lane, force * h);
            }
            for (wide, patch) in self.patches[first_patch..].iter_mut().zip(patches_of(contact)) {
                load_patch(wide, lane, patch, contact, movers);
                batch.has_bounce |= patch.material.restitution() > 0.0;
                batch.has_friction |= patch.material.has_grip();
                if patch.material.rolling_resistance() > 0.0 {
                    batch.has_brakes = true;
                    wide.brake_arm.set(lane, brake_arm(patch, manifolds));
                }
                for (row, point) in self.rows[wide.rows.clone()]
                    .iter_mut()
                    .zip(&manifolds.points[patch.points.clone()])
                {
                    load_point(row, lane, point);
                }
            }
        }
        self.batches.push(batch);
    }

    pub fn store(&self, contacts: &[Contact], manifolds: &mut Manifolds) {
        self.each_patch(contacts, manifolds, |wide, rows, lane, patch, points| {
            let [first, second] = [0, 1].map(|axis| wide.tangents[axis].get(lane));
            let across = |parts: &[L; 2]| first * parts[0].get(lane) + second * parts[1].get(lane);
            let (drag, brake) = (across(&wide.drag) + 0.0, across(&wide.brake) + 0.0);
            patch.grip = Grip { drag, twist: wide.twist.get(lane) + 0.0, brake };
            for (row, point) in rows.iter().zip(points) {
                point.impulse = row.impulse.get(lane) + 0.0;
            }
        });
    }

    /// Adds a substep's impulses to those of the tick.
    pub fn tally(&self, contacts: &[Contact], manifolds: &mut Manifolds) {
        self.each_patch(contacts, manifolds, |_, rows, lane, _, points| {
            for (row, point) in rows.iter().zip(points) {
                point.load += row.impulse.get(lane);
                point.last_arm = row.sides[0].arm.get(lane);
                point.last_separation = row.separation.get(lane);
            }
        });
    }

    /// Visits each patch as the solver holds it, with its lane, and as the manifolds do.
    fn each_patch(
        &self,
        contacts: &[Contact],
        manifolds: &mut Manifolds,
        mut visit: impl FnMut(&WidePatch<L, SIDES>, &[Row<L, SIDES>], usize, &mut Patch, &mut [Point]),
    ) {
        for batch in &self.batches {
            for (lane, &contact) in batch.contacts[..batch.used].iter().enumerate() {
                let patches = &mut manifolds.patches[contacts[contact as usize].patches.clone()];
                for (wide, patch) in self.patches[batch.patches.clone()].iter().zip(patches) {
                    let points = &mut manifolds.points[patch.points.clone()];
                    visit(wide, &self.rows[wide.rows.clone()], lane, patch, points);
                }
            }
        }
    }

    /// Notes how fast bouncy contacts close, before any impulse is given.
    pub fn note_approach(&mut self, velocities: &[Velocity]) {
        self.each(
            #[inline(always)]
            |mut work| {
                if work.batch.has_bounce {
                    work.note_approach(&work.batch.gather(velocities));
                }
            },
        );
    }

    pub fn warm_start(&mut self, velocities: &mut [Velocity]) {
        self.each(
            #[inline(always)]
            |mut work| {
                if work.batch.has_been_loaded {
                    let mut wide = work.batch.gather(velocities);
                    work.warm_start(&mut wide);
                    work.batch.scatter(&wide, velocities);
                }
            },
        );
    }

    /// Round 0 solves every contact. A later one solves those whose bodies `stirs` has marked since.
    pub fn solve(&mut self, velocities: &mut [Velocity], pass: &Pass, stirs: &mut Stirs) {
        let round = stirs.rounds_done() as f32;
        self.each(
            #[inline(always)]
            |mut work| {
                let active = if stirs.is_first_round() {
                    work.batch.unsettled = 0;
                    work.set_targets(pass)
                } else {
                    let Batch { slots, rounds, unsettled, .. } = &*work.batch;
                    let due = stirs.due_among(slots, L::WIDTH, pass.is_last) | unsettled;
                    L::mask(due) & rounds.above(L::splat(round))
                };
                if L::bits(active) == 0 {
                    return;
                }
                let mut wide = work.batch.gather(velocities);
                let change = work.solve(&mut wide, pass, active);
                let batch = work.batch;
                if !batch.has_been_loaded {
                    return;
                }
                batch.scatter(&wide, velocities);
                let jolted = L::bits(change.above(batch.stirred));
                for (slots, movable) in batch.slots.iter().zip(batch.movable) {
                    stirs.mark(slots, jolted & movable);
                }
                if jolted & L::bits(batch.rounds.above(L::splat(round + 1.0))) != 0 {
                    stirs.ask_for_a_round();
                }
            },
        );
    }

    /// After a substep of `h` seconds, or with none before the first.
    pub fn track(&mut self, stances: &[Stance], h: Option<f32>) {
        self.each(
            #[inline(always)]
            |mut work| work.track(stances, h),
        );
    }

    #[inline(always)]
    fn each(&mut self, mut run: impl FnMut(Work<'_, L, SIDES>)) {
        if self.batches.is_empty() {
            return;
        }
        L::run(
            #[inline(always)]
            || {
                for batch in &mut self.batches {
                    let patches = &mut self.patches[batch.patches.clone()];
                    run(Work { patches, rows: &mut self.rows, batch });
                }
            },
        );
    }
}

fn load_patch<L: Lanes, const SIDES: usize>(
    wide: &mut WidePatch<L, SIDES>,
    lane: usize,
    patch: &Patch,
    contact: &Contact,
    movers: &[Mover],
) {
    wide.normal.set(lane, patch.normal);
    for (axis, tangent) in tangents(patch.normal).into_iter().enumerate() {
        wide.tangents[axis].set(lane, tangent);
        wide.drag[axis].set(lane, patch.grip.drag.dot(tangent));
        wide.brake[axis].set(lane, patch.grip.brake.dot(tangent));
    }
    wide.twist.set(lane, patch.grip.twist);
    wide.friction.set(lane, patch.material.friction());
    wide.restitution.set(lane, patch.material.restitution());
    wide.surface_speed
        .set(lane, contact.push.map_or(Vec3::ZERO, |(velocity, _)| velocity).dot(patch.normal));
    for (side, slot) in wide.sides.iter_mut().zip(contact.slots) {
        side.axis.set(lane, movers[slot as usize].axle);
    }
}

/// How far ahead of the touch the load may act. It is zero where nothing round touches.
fn brake_arm(patch: &Patch, manifolds: &Manifolds) -> f32 {
    let anchors = manifolds.points[patch.points.clone()].iter().flat_map(|point| point.anchors);
    let radius = anchors.fold(0.0, |radius, anchor| max(radius, anchor.ball + anchor.rim));
    radius * patch.material.rolling_resistance()
}

fn load_point<L: Lanes, const SIDES: usize>(row: &mut Row<L, SIDES>, lane: usize, point: &Point) {
    row.base.set(lane, point.separation);
    row.impulse.set(lane, point.impulse);
    for (side, anchor) in row.sides.iter_mut().zip(&point.anchors) {
        side.offset.set(lane, anchor.offset);
        side.ball.set(lane, anchor.ball);
        side.rim.set(lane, anchor.rim);
    }
}
