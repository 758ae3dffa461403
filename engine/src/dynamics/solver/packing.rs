//! Packing contacts into the lanes of a batch, and taking their impulses out again.

use std::ops::Range;

use glam::Vec3;

use super::batch::{Batch, Inertia, Row, UNUSED, WidePatch};
use super::kernel::Work;
use super::motion::Mover;
use super::order::{Member, Seats};
use crate::contact::{Anchor, Grip, Manifolds, Patch, Point};
use crate::dynamics::collide::Contact;
use crate::math::lanes::{Lanes, MAX_WIDTH, Vectors, each_lane, gather_vectors};
use crate::math::max;
use crate::shape::Material;

/// What fills a lane that has fewer patches or points than the rest.
static NO_PATCH: Patch =
    Patch { normal: Vec3::ZERO, material: Material::SLIPPERY, points: 0..0, grip: Grip::NONE };
static NO_POINT: Point = Point::new([Anchor::CENTRE; 2], Vec3::ZERO, UNUSED as f64);

/// What a stage's batches are made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub contacts: &'a [Contact],
    pub manifolds: &'a Manifolds,
    /// The last stands still.
    pub movers: &'a [Mover],
    /// The length of a substep.
    pub h: f32,
}

/// The patches and rows of many batches.
pub struct Packed<L, const SIDES: usize> {
    pub patches: Vec<WidePatch<L, SIDES>>,
    /// Those past `rows_used` are of an earlier tick, and are kept because most of a row need not
    /// be written when it is packed.
    pub rows: Vec<Row<L, SIDES>>,
    rows_used: usize,
}

impl<L, const SIDES: usize> Default for Packed<L, SIDES> {
    fn default() -> Self {
        Self { patches: Vec::new(), rows: Vec::new(), rows_used: 0 }
    }
}

impl<L: Lanes, const SIDES: usize> Packed<L, SIDES> {
    pub fn clear(&mut self) {
        self.patches.clear();
        if self.rows.capacity() == 0 {
            // Enough for a batch or two, so that a first touch late in a game allocates nothing.
            self.patches.reserve(16);
            self.rows.reserve(64);
        }
        self.rows_used = 0;
    }

    #[inline(always)]
    pub fn work_on<'a>(&'a mut self, batch: &'a mut Batch<L, SIDES>) -> Work<'a, L, SIDES> {
        Work { patches: &mut self.patches[batch.patches.clone()], rows: &mut self.rows, batch }
    }

    /// Fills in an empty `batch`, and returns its rows.
    #[inline(always)]
    pub fn pack(
        &mut self,
        batch: &mut Batch<L, SIDES>,
        members: &[Member],
        from: &Sources,
    ) -> Range<usize> {
        let mut patches: [&[Patch]; MAX_WIDTH] = [&[]; MAX_WIDTH];
        let (mut axles, mut pushes) = ([Vectors::<L>::ZERO; SIDES], Vectors::ZERO);
        for (lane, member) in members.iter().enumerate() {
            let contact = &from.contacts[member.contact as usize];
            patches[lane] = &from.manifolds.patches[contact.patches.clone()];
            batch.seat(lane, member, from.movers);
            if let Some((velocity, force)) = contact.push {
                batch.cap.get_or_insert(L::ZERO).set(lane, force * from.h);
                pushes.set(lane, velocity);
            }
        }
        for (axle, slots) in axles.iter_mut().zip(&batch.slots) {
            (*axle, _) = gather_vectors(|lane| (from.movers[slots[lane] as usize].axle, 0.0));
            batch.has_rims |= L::any(axle.dot(*axle).above(L::ZERO));
        }
        batch.axles = axles;
        let (first, first_row) = (self.patches.len(), self.rows_used);
        for place in 0..patches[..L::WIDTH].iter().map(|patches| patches.len()).fold(0, usize::max)
        {
            let mut lanes = [&NO_PATCH; MAX_WIDTH];
            for lane in 0..L::WIDTH {
                lanes[lane] = patches[lane].get(place).unwrap_or(&NO_PATCH);
            }
            self.pack_patch(batch, &lanes, pushes, &from.manifolds.points);
        }
        batch.patches = first..self.patches.len();
        first_row..self.rows_used
    }

    #[inline(always)]
    fn pack_patch(
        &mut self,
        batch: &mut Batch<L, SIDES>,
        lanes: &[&Patch; MAX_WIDTH],
        pushes: Vectors<L>,
        points: &[Point],
    ) {
        let (normal, friction) =
            gather_vectors::<L>(|lane| (lanes[lane].normal, lanes[lane].material.friction()));
        let (drag, twist) = gather_vectors(|lane| (lanes[lane].grip.drag, lanes[lane].grip.twist));
        let [restitution, resistance, ..] = L::gather(|lane| {
            let material = lanes[lane].material;
            [material.restitution(), material.rolling_resistance(), 0.0, 0.0]
        });
        let (mut brake, mut brake_arm) = (Vectors::ZERO, L::ZERO);
        for lane in each_lane(L::bits(resistance.above(L::ZERO))) {
            batch.has_brakes = true;
            brake.set(lane, lanes[lane].grip.brake);
            brake_arm.set(lane, brake_arm_of(lanes[lane], points));
        }
        batch.has_bounce |= L::any(restitution.above(L::ZERO));
        batch.has_friction |= L::any((friction + resistance).above(L::ZERO));
        let (tangents, rows) = (tangents(normal), self.pack_points(lanes, points));
        self.patches.push(WidePatch {
            normal,
            tangents,
            friction,
            restitution,
            surface_speed: pushes.dot(normal),
            firmness: L::ZERO,
            drag: [drag.dot(tangents[0]), drag.dot(tangents[1])],
            twist,
            brake: [brake.dot(tangents[0]), brake.dot(tangents[1])],
            brake_arm,
            centres: [Vectors::ZERO; SIDES],
            rows,
        });
    }

    #[inline(always)]
    fn pack_points(&mut self, patches: &[&Patch; MAX_WIDTH], points: &[Point]) -> Range<usize> {
        let mut each: [&[Point]; MAX_WIDTH] = [&[]; MAX_WIDTH];
        let mut most = 0;
        for lane in 0..L::WIDTH {
            each[lane] = &points[patches[lane].points.clone()];
            most = most.max(each[lane].len());
        }
        let rows = self.rows_used..self.rows_used + most;
        self.rows_used = rows.end;
        if self.rows.len() < rows.end {
            self.rows.resize(rows.end, Row::ZERO);
        }
        for (place, row) in self.rows[rows.clone()].iter_mut().enumerate() {
            let (mut lanes, mut used) = ([&NO_POINT; MAX_WIDTH], 0);
            for lane in 0..L::WIDTH {
                lanes[lane] = each[lane].get(place).unwrap_or(&NO_POINT);
                used |= u32::from(place < each[lane].len()) << lane;
            }
            let [base, impulse, first_rim, second_rim] = L::gather(|lane| {
                let Point { separation, impulse, anchors, .. } = lanes[lane];
                [*separation, *impulse, anchors[0].rim, anchors[1].rim]
            });
            (row.base, row.impulse, row.approach, row.struck) = (base, impulse, L::ZERO, L::ZERO);
            row.lanes = used;
            for (side, part) in row.sides.iter_mut().enumerate() {
                (part.offset, part.ball) = gather_vectors(|lane| {
                    (lanes[lane].anchors[side].offset, lanes[lane].anchors[side].ball)
                });
                part.rim = [first_rim, second_rim][side];
            }
        }
        rows
    }
}

impl<L: Lanes, const SIDES: usize> Batch<L, SIDES> {
    /// With no contacts, and in every lane the body in the slot `still`.
    #[inline(always)]
    pub fn empty(still: u32) -> Self {
        Self {
            contacts: [0; MAX_WIDTH],
            used: 0,
            slots: [[still; MAX_WIDTH]; SIDES],
            movable: [0; SIDES],
            shared: [0; SIDES],
            inertias: [Inertia::NONE; SIDES],
            axles: [Vectors::ZERO; SIDES],
            patches: 0..0,
            cap: None,
            softness: L::ZERO,
            stirred: L::ZERO,
            slack: L::ZERO,
            rounds: L::ZERO,
            has_been_loaded: false,
            has_bounce: false,
            has_friction: false,
            has_brakes: false,
            has_rims: false,
        }
    }

    #[inline(always)]
    fn seat(&mut self, lane: usize, member: &Member, movers: &[Mover]) {
        (self.contacts[lane], self.used) = (member.contact, lane + 1);
        self.has_been_loaded |= member.is_loaded();
        let Seats { slots, are_shared } = member.seats;
        let sides = [&movers[slots[0] as usize], &movers[slots[1] as usize]];
        for side in 0..SIDES {
            self.slots[side][lane] = slots[side];
            self.shared[side] |= u32::from(are_shared[side]) << lane;
            self.movable[side] |= u32::from(sides[side].inverse_mass > 0.0) << lane;
        }
        // A kinematic body is in no island, so the other speaks for the pair.
        let effort = sides[usize::from(sides[0].inverse_mass == 0.0)].effort;
        self.softness.set(lane, effort.softness);
        self.stirred.set(lane, effort.stirred);
        if SIDES == 1 {
            self.slack.set(lane, effort.slack);
        }
        self.rounds.set(lane, effort.rounds as f32);
    }
}

impl<L: Lanes, const SIDES: usize> Work<'_, L, SIDES> {
    /// Leaves the impulses of the last substep in the manifolds.
    #[inline(always)]
    pub fn unpack(&self, contacts: &[Contact], manifolds: &mut Manifolds) {
        for (place, wide) in self.patches.iter().enumerate() {
            let (drag, brake) = (wide.across(wide.drag), wide.across(wide.brake));
            let rows = &self.rows[wide.rows.clone()];
            for lane in each_lane(rows[0].lanes) {
                let contact = &contacts[self.batch.contacts[lane] as usize];
                let patch = &mut manifolds.patches[contact.patches.start + place];
                let twist = wide.twist.get(lane) + 0.0;
                patch.grip = Grip { drag: drag.get(lane), twist, brake: brake.get(lane) };
                for (row, point) in rows.iter().zip(&mut manifolds.points[patch.points.clone()]) {
                    point.impulse = row.impulse.get(lane) + 0.0;
                }
            }
        }
    }

    /// Adds a substep's impulses to those of the tick.
    pub fn tally(&self, contacts: &[Contact], manifolds: &mut Manifolds) {
        for (lane, &contact) in self.batch.contacts[..self.batch.used].iter().enumerate() {
            let patches = &manifolds.patches[contacts[contact as usize].patches.clone()];
            for (wide, patch) in self.patches.iter().zip(patches) {
                let outcomes = &mut manifolds.outcomes[patch.points.clone()];
                for (row, outcome) in self.rows[wide.rows.clone()].iter().zip(outcomes) {
                    outcome.load += row.impulse.get(lane);
                    outcome.arm = row.sides[0].arm.get(lane);
                    outcome.separation = row.separation.get(lane);
                }
            }
        }
    }
}

/// Two unit vectors square to the unit `normal` and to each other. For no normal, they are zero.
#[inline(always)]
fn tangents<L: Lanes>(normal: Vectors<L>) -> [Vectors<L>; 2] {
    let is_off_x = L::splat(0.7).above(normal.x.magnitude());
    let square =
        normal.cross(Vectors::choose(is_off_x, Vectors::splat(Vec3::X), Vectors::splat(Vec3::Y)));
    let first = square * square.length().inverse_or_zero();
    [first, normal.cross(first)]
}

/// How far ahead of the touch the load may act. It is zero where nothing round touches.
fn brake_arm_of(patch: &Patch, points: &[Point]) -> f32 {
    let anchors = points[patch.points.clone()].iter().flat_map(|point| point.anchors);
    let radius = anchors.fold(0.0, |radius, anchor| max(radius, anchor.ball + anchor.rim));
    radius * patch.material.rolling_resistance()
}

#[cfg(test)]
mod tests;
