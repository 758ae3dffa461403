//! Friction for a whole patch: a drag at its centre of pressure, and a twist about its normal.
//!
//! Friction at each of a cap's 17 points would take many sweeps to agree; this takes one.

use super::batch::{Inertia, Row, WidePatch, WideVelocity, along, for_side};
use super::kernel::{Sweep, inverse_mass, push};
use crate::math::lanes::{Lanes, Vectors};

impl<L: Lanes, const SIDES: usize> WidePatch<L, SIDES> {
    /// The vector with these parts along its tangents.
    #[inline(always)]
    pub fn across(&self, parts: [L; 2]) -> Vectors<L> {
        self.tangents[0] * parts[0] + self.tangents[1] * parts[1]
    }

    #[inline(always)]
    pub fn warm_start_friction(
        &mut self,
        rows: &[Row<L, SIDES>],
        load: L,
        inertias: &[Inertia<L>; SIDES],
        velocities: &mut [WideVelocity<L>; SIDES],
    ) {
        let drag = self.across(self.drag);
        let couple = self.normal * self.twist + self.across(self.brake);
        push(drag, inertias, velocities);
        for (side, velocity) in velocities.iter_mut().enumerate() {
            self.centres[side] = centre_of_pressure(rows, side, load);
            let torque = self.centres[side].cross(drag) + couple;
            velocity.angular += inertias[side].inverse.times(for_side(side, torque));
        }
    }
}

/// It is measured from the first point, so that a lone point is its own centre to the last bit.
#[inline(always)]
fn centre_of_pressure<L: Lanes, const SIDES: usize>(
    rows: &[Row<L, SIDES>],
    side: usize,
    load: L,
) -> Vectors<L> {
    let first = rows[0].sides[side].arm;
    if rows.len() == 1 {
        return first;
    }
    let mut moment = Vectors::ZERO;
    for row in &rows[1..] {
        moment += (row.sides[side].arm - first) * row.impulse;
    }
    first + moment * load.inverse_or_zero()
}

impl<L: Lanes, const SIDES: usize> Sweep<'_, L, SIDES> {
    #[inline(always)]
    pub fn rub(&mut self, patch: &mut WidePatch<L, SIDES>, rows: &[Row<L, SIDES>], load: L) {
        self.follow_pressure(patch, rows, load);
        // A lone point has no leverage.
        if rows.len() > 1 || L::any((patch.twist.magnitude() + patch.brake_arm).above(L::ZERO)) {
            self.resist_twisting(patch, rows, load);
        }
        self.resist_sliding(patch, load);
    }

    /// Moves the drag already applied to where the load now is.
    #[inline(always)]
    fn follow_pressure(
        &mut self,
        patch: &mut WidePatch<L, SIDES>,
        rows: &[Row<L, SIDES>],
        load: L,
    ) {
        let (drag, moves) = (patch.across(patch.drag), self.active & load.above(L::ZERO));
        for (side, velocity) in self.velocities.iter_mut().enumerate() {
            let old = patch.centres[side];
            let new = Vectors::choose(moves, centre_of_pressure(rows, side, load), old);
            velocity.angular +=
                self.inertias[side].inverse.times((new - old).cross(for_side(side, drag)));
            patch.centres[side] = new;
        }
    }

    #[inline(always)]
    fn resist_twisting(
        &mut self,
        patch: &mut WidePatch<L, SIDES>,
        rows: &[Row<L, SIDES>],
        load: L,
    ) {
        let mut leverage = L::ZERO;
        #[cfg(test)]
        crate::testing::spend("twists");
        for row in rows {
            leverage += (row.sides[0].arm - patch.centres[0]).length() * row.impulse;
        }
        let limit = leverage * patch.friction + load * patch.brake_arm;
        let mut responses = [Vectors::ZERO; SIDES];
        for (side, response) in responses.iter_mut().enumerate() {
            *response = self.inertias[side].inverse.times(for_side(side, patch.normal));
        }
        let give = along::<L, SIDES>(patch.normal, [responses[0], responses[SIDES - 1]]);
        let spins = [self.velocities[0].angular, self.velocities[SIDES - 1].angular];
        let twisting = along::<L, SIDES>(patch.normal, spins);
        let wanted =
            (patch.twist - twisting * give.inverse_or_zero()).at_most(limit).at_least(-limit);
        let twist = L::choose(self.active, wanted, patch.twist);
        for (velocity, response) in self.velocities.iter_mut().zip(responses) {
            velocity.angular += response * (twist - patch.twist);
        }
        patch.twist = twist;
    }

    #[inline(always)]
    fn resist_sliding(&mut self, patch: &mut WidePatch<L, SIDES>, load: L) {
        let linear = inverse_mass(self.inertias);
        let (mut give, mut coupling, mut slip) = ([linear; 2], L::ZERO, [L::ZERO; 2]);
        let mut responses = [[Vectors::ZERO; 2]; SIDES];
        for (side, velocity) in self.velocities.iter().enumerate() {
            for axis in 0..2 {
                let tangent = for_side(side, patch.tangents[axis]);
                let torque = patch.centres[side].cross(tangent);
                responses[side][axis] = self.inertias[side].inverse.times(torque);
                give[axis] += torque.dot(responses[side][axis]);
                slip[axis] += tangent.dot(velocity.linear) + torque.dot(velocity.angular);
                if axis == 1 {
                    coupling += torque.dot(responses[side][0]);
                }
            }
        }
        let wanted = coulomb(patch.drag, slip, give, coupling, load * patch.friction);
        let drag = either(self.active, wanted, patch.drag);
        let step = [drag[0] - patch.drag[0], drag[1] - patch.drag[1]];
        patch.drag = drag;
        push(patch.across(step), self.inertias, self.velocities);
        for (velocity, response) in self.velocities.iter_mut().zip(responses) {
            velocity.angular += response[0] * step[0] + response[1] * step[1];
        }
        self.change = self.change.at_least((step[0].magnitude() + step[1].magnitude()) * linear);
    }

    #[inline(always)]
    pub fn resist_rolling(&mut self, patch: &mut WidePatch<L, SIDES>, load: L) {
        let (mut give, mut coupling, mut roll) = ([L::ZERO; 2], L::ZERO, [L::ZERO; 2]);
        let mut responses = [[Vectors::ZERO; 2]; SIDES];
        for (side, velocity) in self.velocities.iter().enumerate() {
            let axes = [for_side(side, patch.tangents[0]), for_side(side, patch.tangents[1])];
            for axis in 0..2 {
                responses[side][axis] = self.inertias[side].inverse.times(axes[axis]);
                give[axis] += axes[axis].dot(responses[side][axis]);
                roll[axis] += axes[axis].dot(velocity.angular);
            }
            coupling += axes[1].dot(responses[side][0]);
        }
        let wanted = coulomb(patch.brake, roll, give, coupling, load * patch.brake_arm);
        let brake = either(self.active, wanted, patch.brake);
        for (velocity, response) in self.velocities.iter_mut().zip(responses) {
            velocity.angular += response[0] * (brake[0] - patch.brake[0])
                + response[1] * (brake[1] - patch.brake[1]);
        }
        patch.brake = brake;
    }
}

/// The drag that stops the slip if `limit` allows it, and otherwise one of that size against it.
#[inline(always)]
fn coulomb<L: Lanes>(drag: [L; 2], slip: [L; 2], give: [L; 2], coupling: L, limit: L) -> [L; 2] {
    let inverse = (give[0] * give[1] - coupling * coupling).inverse_or_zero();
    let sticking = [
        drag[0] - (give[1] * slip[0] - coupling * slip[1]) * inverse,
        drag[1] - (give[0] * slip[1] - coupling * slip[0]) * inverse,
    ];
    let sticks = (limit * limit).above(sticking[0] * sticking[0] + sticking[1] * sticking[1]);
    if !L::any(!sticks & limit.above(L::ZERO)) {
        return either(sticks, sticking, [L::ZERO; 2]);
    }
    // Shortening that one would drag a barrel askew, since it gives more one way than the other.
    // Steps straight against the slip settle on Coulomb's direction.
    let mass = (give[0].at_least(give[1]) + coupling.magnitude()).inverse_or_zero();
    #[cfg(test)]
    crate::testing::spend("slides");
    let sliding = [drag[0] - slip[0] * mass, drag[1] - slip[1] * mass];
    let size = (sliding[0] * sliding[0] + sliding[1] * sliding[1]).root();
    let scale = (limit * size.inverse_or_zero()).at_most(L::splat(1.0));
    either(sticks, sticking, [sliding[0] * scale, sliding[1] * scale])
}

#[inline(always)]
fn either<L: Lanes>(mask: L::Mask, yes: [L; 2], no: [L; 2]) -> [L; 2] {
    [L::choose(mask, yes[0], no[0]), L::choose(mask, yes[1], no[1])]
}

#[cfg(test)]
mod tests;
