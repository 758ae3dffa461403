//! The arithmetic on one batch, written once for any number of lanes.
//!
//! No lane may affect another. Where a batch skips work, the work would have changed nothing; where
//! it repeats work, the lanes that are done are masked out.

use glam::Vec3;

use super::batch::{Batch, Inertia, Row, UNUSED, WidePatch, WideVelocity, along, for_side};
use super::motion::Stance;
use crate::math::lanes::{Lanes, Vectors};
use crate::tolerance::{
    BLOW, BOUNCE_SPEED, CONVERGED, CREEP, HAIR, PAIR_STIFFENING, RECOVERY_SPEED, TOUCH, UPRIGHT,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Stop at the surface, and push out of any overlap.
    Recover,
    /// Take back the speed that pushing out gave.
    Relax,
    Bounce,
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub goal: Goal,
    /// Substeps a second.
    pub rate: f32,
    /// The share of an overlap to remove in a substep.
    pub recovery: f32,
    /// Whether an overlap gives under load, like a stiff damped spring.
    pub is_sprung: bool,
    pub sweeps: u32,
    /// Whether it ends the tick, after which a body may leave with whatever error it has.
    pub is_last: bool,
    /// Whether the bodies have moved, for a substep of so many seconds, since the last pass.
    pub after: Option<f32>,
    /// Added to a bounce. A body leaves at once, but takes a whole substep of gravity before it moves.
    pub lead: Vec3,
}

pub struct Work<'a, L, const SIDES: usize> {
    pub batch: &'a mut Batch<L, SIDES>,
    pub patches: &'a mut [WidePatch<L, SIDES>],
    /// Those of every batch.
    pub rows: &'a mut [Row<L, SIDES>],
}

impl<L: Lanes, const SIDES: usize> Work<'_, L, SIDES> {
    /// Finds every point, its separation and its lever arms again, after a substep of `h` seconds.
    /// With none, nothing has moved yet, and each row's base is set to read the separation measured.
    #[inline(always)]
    pub fn track(&mut self, stances: &[Stance], h: Option<f32>) {
        let poses = self.batch.gather_poses(stances);
        let inertias = &self.batch.inertias;
        let mut axles = [Vectors::ZERO; SIDES];
        for side in 0..SIDES {
            axles[side] = poses[side].turn.times(self.batch.axles[side]);
        }
        for patch in self.patches.iter() {
            let mut leans = [Vectors::ZERO; SIDES];
            if self.batch.has_rims {
                for side in 0..SIDES {
                    leans[side] = lean(for_side(side, patch.normal), axles[side]);
                }
            }
            let shifted = along::<L, SIDES>(patch.normal, [poses[0].shift, poses[SIDES - 1].shift]);
            for row in &mut self.rows[patch.rows.clone()] {
                let (mut moved, mut give) = (shifted, inverse_mass(inertias));
                for (side, point) in row.sides.iter_mut().enumerate() {
                    let push = for_side(side, patch.normal);
                    point.arm = poses[side].turn.times(point.offset)
                        - push * point.ball
                        - leans[side] * point.rim;
                    point.torque = point.arm.cross(push);
                    if self.batch.has_rims {
                        // Rolling about its axis takes no part of a cylinder nearer to anything.
                        point.torque = point.torque - axles[side] * axles[side].dot(point.torque);
                    }
                    point.response = inertias[side].inverse.times(point.torque);
                    moved += push.dot(point.arm);
                    give += point.torque.dot(point.response);
                }
                row.mass = give.inverse_or_zero();
                if let Some(h) = h {
                    row.base = row.base - patch.surface_speed * L::splat(h);
                    row.separation = row.base + moved;
                } else {
                    row.separation = row.base;
                    row.base = row.base - moved;
                }
            }
        }
    }

    #[inline(always)]
    pub fn note_approach(&mut self, velocities: &[WideVelocity<L>; SIDES]) {
        for patch in self.patches.iter() {
            let parting = patch.parting(velocities);
            for row in &mut self.rows[patch.rows.clone()] {
                row.approach = L::choose(
                    row.struck.above(L::ZERO),
                    row.approach,
                    parting + row.turning(velocities),
                );
            }
        }
    }

    #[inline(always)]
    pub fn warm_start(&mut self, velocities: &mut [WideVelocity<L>; SIDES]) {
        for patch in self.patches.iter_mut() {
            let rows = &self.rows[patch.rows.clone()];
            let mut total = L::ZERO;
            for row in rows {
                row.spin_up(row.impulse, velocities);
                total += row.impulse;
            }
            if !L::any(total.above(L::ZERO)) {
                continue;
            }
            push(patch.normal * total, &self.batch.inertias, velocities);
            if self.batch.has_friction {
                patch.warm_start_friction(rows, total, &self.batch.inertias, velocities);
            }
        }
    }

    /// Sweeps over each lane's points until they agree, so that a contact acts as one constraint.
    /// Returns, for each lane, roughly how much that changed its speeds, and a bit if it ran out of
    /// sweeps.
    #[inline(always)]
    pub fn solve(
        &mut self,
        velocities: &mut [WideVelocity<L>; SIDES],
        pass: &Pass,
        mut active: L::Mask,
    ) -> (L, u32) {
        let (mut greatest, least) = (L::ZERO, self.batch.stirred.at_least(L::splat(CONVERGED)));
        let on_the_move = if pass.is_last { least } else { least.at_least(self.batch.slack) };
        for _ in 0..pass.sweeps {
            let mut change = L::ZERO;
            for patch in self.patches.iter_mut() {
                let mut sweep =
                    Sweep { inertias: &self.batch.inertias, velocities, active, change };
                let rows = &mut self.rows[patch.rows.clone()];
                let used = rows.iter().take_while(|row| row.lanes & L::bits(active) != 0).count();
                if used == 0 {
                    break;
                }
                let rows = &mut rows[..used];
                let Some(load) = sweep.hold_apart(patch, rows, pass.is_sprung, self.batch.cap)
                else {
                    continue;
                };
                self.batch.has_been_loaded = true;
                if self.batch.has_brakes {
                    sweep.resist_rolling(patch, load);
                }
                if self.batch.has_friction {
                    sweep.rub(patch, rows, load);
                }
                change = sweep.change;
            }
            greatest = greatest.at_least(change);
            // What a sweep leaves of a steady load, the next pass takes up. A blow has no next pass.
            let enough = L::choose(greatest.above(L::splat(BLOW)), least, on_the_move);
            active = active & change.above(enough);
            if !L::any(active) {
                break;
            }
        }
        if self.batch.has_bounce {
            self.note_struck();
        }
        (greatest, L::bits(active))
    }

    #[inline(always)]
    fn note_struck(&mut self) {
        for patch in self.patches.iter() {
            for row in &mut self.rows[patch.rows.clone()] {
                row.struck = L::choose(row.impulse.above(L::ZERO), L::splat(1.0), row.struck);
            }
        }
    }

    /// Sets what each point must reach in this pass, and returns the lanes that have work to do.
    #[inline(always)]
    pub fn set_targets(&mut self, pass: &Pass) -> L::Mask {
        let mut active = L::mask(if pass.goal == Goal::Recover { u32::MAX } else { 0 });
        // A body that is left with the speed to close a hair's gap in one substep may keep it for
        // many, if it leaves the surface. A barrel would rock more at each step of a stair.
        let hair = L::splat(if pass.goal == Goal::Relax { HAIR * pass.rate } else { 0.0 });
        for patch in self.patches.iter_mut() {
            if pass.is_sprung {
                // A cap's seventeen points must give as much as a box's four, or they would not damp.
                let mut give = L::splat(1.0);
                for row in &self.rows[patch.rows.clone()] {
                    let softness = softness(self.batch.softness, row.separation);
                    give += L::choose(row.separation.above(L::ZERO), L::ZERO, softness);
                }
                patch.firmness = L::splat(1.0) / give;
            }
            // Once one point has landed, the rest are solved with it. Otherwise a hair between
            // a barrel's ends would put a whole blow on one of them.
            let mut has_landed = L::mask(0);
            if pass.goal == Goal::Relax {
                for row in &self.rows[patch.rows.clone()] {
                    has_landed = has_landed | !row.is_clear();
                }
                active = active | has_landed;
            }
            for row in &mut self.rows[patch.rows.clone()] {
                let closing = -row.separation * L::splat(pass.rate);
                let recovering =
                    (closing * L::splat(pass.recovery)).at_most(L::splat(RECOVERY_SPEED));
                let closing = (closing + hair).at_most(L::ZERO);
                row.target = patch.surface_speed
                    + L::choose(row.separation.above(L::ZERO), closing, recovering);
                if pass.goal == Goal::Recover {
                    continue;
                }
                // A point that is clear is left for the substep in which it lands. Slowing it now
                // would rob it of its bounce, or turn a body that is about to miss.
                let waits = if pass.goal == Goal::Relax { !has_landed } else { row.is_clear() };
                row.target = L::choose(waits, L::splat(-UNUSED), row.target);

                if pass.goal == Goal::Bounce {
                    let is_bouncy = patch.restitution.above(L::ZERO) & row.struck.above(L::ZERO);
                    let bounces = is_bouncy & (-row.approach).above(L::splat(BOUNCE_SPEED));
                    let lead = patch.normal.dot(Vectors::splat(pass.lead));
                    row.target =
                        L::choose(bounces, lead - row.approach * patch.restitution, row.target);
                    active = active | bounces;
                }
            }
        }
        active
    }
}

/// One sweep over one patch.
pub struct Sweep<'a, L: Lanes, const SIDES: usize> {
    pub inertias: &'a [Inertia<L>; SIDES],
    pub velocities: &'a mut [WideVelocity<L>; SIDES],
    pub active: L::Mask,
    /// The most that it has changed a speed by.
    pub change: L,
}

impl<L: Lanes, const SIDES: usize> Sweep<'_, L, SIDES> {
    /// Solves along the normal, and returns the patch's whole impulse, unless no active lane
    /// has or had any: then there is no friction to solve either.
    #[inline(always)]
    fn hold_apart(
        &mut self,
        patch: &WidePatch<L, SIDES>,
        rows: &mut [Row<L, SIDES>],
        is_sprung: bool,
        cap: Option<L>,
    ) -> Option<L> {
        let give = inverse_mass(self.inertias);
        let parting = patch.parting(self.velocities);
        let (mut added, mut total, mut largest) = (L::ZERO, L::ZERO, L::ZERO);
        for row in rows.iter_mut() {
            let speed = parting + added * give + row.turning(self.velocities);
            #[cfg(test)]
            crate::testing::spend("solves a row");
            let rigid = row.impulse + row.mass * (row.target - speed);
            // The spring gives way no faster than a creep, so that it is rigid to a blow.
            let sprung = (rigid * patch.firmness)
                .at_least(row.impulse - row.mass * (speed + L::splat(CREEP)));
            let wanted = if is_sprung {
                L::choose(row.separation.above(L::ZERO), rigid, sprung)
            } else {
                rigid
            };
            let step = row.set_impulse(
                L::choose(self.active, wanted.at_least(L::ZERO), row.impulse),
                self.velocities,
            );
            added += step;
            total += row.impulse;
            largest = largest.at_least(step.magnitude());
        }
        if !L::any(self.active & (total + largest).above(L::ZERO)) {
            return None;
        }
        if let Some(cap) = cap {
            // Scaling every point alike keeps the push aimed where it would be with no cap.
            let is_capped = self.active & total.above(cap);
            let scale = L::choose(is_capped, cap * total.inverse_or_zero(), L::splat(1.0));
            for row in rows.iter_mut() {
                added += row.set_impulse(row.impulse * scale, self.velocities);
            }
            largest = L::choose(is_capped, L::ZERO, largest);
        }
        push(patch.normal * added, self.inertias, self.velocities);
        self.change = self.change.at_least(largest * give);
        Some(total)
    }
}

impl<L: Lanes, const SIDES: usize> WidePatch<L, SIDES> {
    /// How fast the bodies' centres part along the normal.
    #[inline(always)]
    fn parting(&self, velocities: &[WideVelocity<L>; SIDES]) -> L {
        along::<L, SIDES>(self.normal, [velocities[0].linear, velocities[SIDES - 1].linear])
    }
}

impl<L: Lanes, const SIDES: usize> Row<L, SIDES> {
    /// Whether it neither touches nor bears a load.
    #[inline(always)]
    fn is_clear(&self) -> L::Mask {
        self.separation.above(L::splat(TOUCH as f32)) & !self.impulse.above(L::ZERO)
    }

    /// What the bodies' spins add to the speed of parting.
    #[inline(always)]
    fn turning(&self, velocities: &[WideVelocity<L>; SIDES]) -> L {
        let first = self.sides[0].torque.dot(velocities[0].angular);
        let second = self.sides[SIDES - 1].torque.dot(velocities[SIDES - 1].angular);
        if SIDES == 1 { first } else { first + second }
    }

    #[inline(always)]
    fn spin_up(&self, impulse: L, velocities: &mut [WideVelocity<L>; SIDES]) {
        for (side, velocity) in self.sides.iter().zip(velocities) {
            velocity.angular += side.response * impulse;
        }
    }

    /// Applies the spin of the change, and returns the change for the caller to apply along the normal.
    #[inline(always)]
    fn set_impulse(&mut self, impulse: L, velocities: &mut [WideVelocity<L>; SIDES]) -> L {
        let step = impulse - self.impulse;
        self.impulse = impulse;
        self.spin_up(step, velocities);
        step
    }
}

/// The spring stiffens as it is squeezed, so that no load sinks one body far into another.
#[inline(always)]
fn softness<L: Lanes>(at_first: L, separation: L) -> L {
    (at_first + separation * L::splat(PAIR_STIFFENING)).at_least(L::ZERO)
}

/// The unit part of `push` square to `axis`. Within `UPRIGHT` it shrinks to nothing, so a tracked
/// rim point crosses the cap instead of jumping.
#[inline(always)]
fn lean<L: Lanes>(push: Vectors<L>, axis: Vectors<L>) -> Vectors<L> {
    // Two cross products stay square to the axis; subtracting the part along it would not.
    let across = axis.cross(push.cross(axis));
    across * (L::splat(1.0) / across.length().at_least(L::splat(UPRIGHT as f32)))
}

#[inline(always)]
pub fn push<L: Lanes, const SIDES: usize>(
    impulse: Vectors<L>,
    inertias: &[Inertia<L>; SIDES],
    velocities: &mut [WideVelocity<L>; SIDES],
) {
    for (side, velocity) in velocities.iter_mut().enumerate() {
        velocity.linear += for_side(side, impulse) * inertias[side].inverse_mass;
    }
}

#[inline(always)]
pub fn inverse_mass<L: Lanes, const SIDES: usize>(inertias: &[Inertia<L>; SIDES]) -> L {
    let first = inertias[0].inverse_mass;
    if SIDES == 1 { first } else { first + inertias[SIDES - 1].inverse_mass }
}

#[cfg(test)]
mod tests;
