//! Impacts and steady pushes that a game gives to bodies.

use glam::{DMat3, DVec3, Vec3};

use super::{Weldment, World};
use crate::body::{Body, BodyId};
use crate::error::{Error, each_within};
use crate::limits::{MAX_FORCE, MAX_ROLL, MAX_SPEED};
use crate::tape::Call;

/// An impulse acts at once, and a force through the next tick.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Impulse,
    Force,
}

/// Only a dynamic body is moved by these, and it wakes unless they are zero.
impl World {
    /// Changes a body's momentum at once, as an impact of `impulse` newton seconds at `point` would.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, point: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyImpulse, (id, impulse, point), |world| {
            let impact = acting_at(world.body(id)?, "impulse", impulse, point)?;
            world.exert(id, Effort::Impulse, impact)
        })
    }

    /// Changes a body's angular momentum at once, in world axes.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyAngularImpulse, (id, impulse), |world| {
            world.exert(id, Effort::Impulse, turning("angular impulse", impulse)?)
        })
    }

    /// Pushes a body with `force` newtons at `point`, throughout the next tick only.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3, point: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyForce, (id, force, point), |world| {
            let push = acting_at(world.body(id)?, "force", force, point)?;
            world.exert(id, Effort::Force, push)
        })
    }

    /// Turns a body with `torque` newton metres, in world axes, throughout the next tick only.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyTorque, (id, torque), |world| {
            world.exert(id, Effort::Force, turning("torque", torque)?)
        })
    }

    /// The `cause` is a vector and its moment about the body's centre of mass.
    fn exert(&mut self, id: BodyId, effort: Effort, cause: [DVec3; 2]) -> Result<(), Error> {
        let body = self.body(id)?;
        if !body.is_dynamic() || cause == [DVec3::ZERO; 2] {
            return Ok(());
        }
        let (motion, is_cut) = self.outcome_of(body, effort, cause);
        if is_cut && !body.ties.is_empty() {
            let whole = self.weldment(id);
            let moment = cause[1] + (body.centre() - whole.centre).cross(cause[0]);
            self.exert_on_all(&whole, effort, [cause[0], moment]);
        } else {
            self.take_on(id.index(), effort, motion);
        }
        Ok(())
    }

    /// The same about the centre of a `whole`.
    pub(crate) fn exert_on_all(&mut self, whole: &Weldment, effort: Effort, cause: [DVec3; 2]) {
        for index in whole.indices() {
            let body = self.bodies.at(index);
            let (motion, _) = self.outcome_of(body, effort, whole.share_of(body, cause));
            // Only a scene too extreme to solve gives one that is not finite.
            if cause != [DVec3::ZERO; 2] && motion.iter().all(|it| it.is_finite()) {
                self.take_on(index, effort, motion);
            }
        }
    }

    /// The body's velocities or its accelerations afterwards, and whether the limits have cut them.
    fn outcome_of(&self, body: &Body, effort: Effort, cause: [DVec3; 2]) -> ([Vec3; 2], bool) {
        let (before, scale) = match effort {
            Effort::Impulse => ([body.velocity, body.spin], 1.0),
            Effort::Force => (body.drive, f64::from(self.settings.rate)),
        };
        let wanted = with_effect(body, before, cause);
        let [linear, angular] = [(wanted[0], MAX_SPEED), (wanted[1], MAX_ROLL)]
            .map(|(it, limit)| it.clamp_length_max(f64::from(limit) * scale).as_vec3());
        let held = [
            linear,
            if let Effort::Impulse = effort { body.capped_spin(angular) } else { angular },
        ];
        (held, held != wanted.map(|it| it.as_vec3()))
    }

    fn take_on(&mut self, index: u32, effort: Effort, motion: [Vec3; 2]) {
        self.bodies.rouse(index);
        let body = &mut self.bodies.all[index];
        match effort {
            Effort::Impulse => [body.velocity, body.spin] = motion,
            Effort::Force => body.drive = motion,
        }
        body.obey_locks();
    }
}

/// A vector and its moment about the body's centre of mass.
fn acting_at(body: &Body, name: &'static str, vector: Vec3, at: Vec3) -> Result<[DVec3; 2], Error> {
    let vector = each_within(name, vector, MAX_FORCE)?.as_dvec3();
    // A body may have flown past the limit on positions, and can still be pushed where it is.
    let at = each_within("point", at, MAX_FORCE)?;
    // Its reported centre is rounded, and a push there must not turn it.
    let is_central = at == body.centre_of_mass();
    let arm = if is_central { DVec3::ZERO } else { at.as_dvec3() - body.centre() };
    Ok([vector, arm.cross(vector)])
}

fn turning(name: &'static str, vector: Vec3) -> Result<[DVec3; 2], Error> {
    Ok([DVec3::ZERO, each_within(name, vector, MAX_FORCE)?.as_dvec3()])
}

/// `motion` plus what `cause` does to the body's mass and inertia.
fn with_effect(body: &Body, motion: [Vec3; 2], cause: [DVec3; 2]) -> [DVec3; 2] {
    let own = body.colliders.mass_properties();
    let axes = body.frame().axes * DMat3::from_quat(own.principal.unwrap_or_default());
    let turning = if body.has_locks() {
        // The locks take the moment about their axes, and whatever holds it from turning about them.
        let free = DVec3::select(body.locks[1].into(), DVec3::ZERO, DVec3::ONE);
        let kept = DMat3::from_diagonal(free) * axes;
        let inertia = kept * DMat3::from_diagonal(own.moments) * kept.transpose();
        (inertia + DMat3::from_diagonal(1.0 - free)).inverse() * (cause[1] * free)
    } else {
        axes * (axes.transpose() * cause[1] / own.moments)
    };
    [(motion[0], cause[0]), (motion[1], turning)]
        .map(|(old, added)| old.as_dvec3() + added / f64::from(body.mass))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn no_blow_takes_a_body_past_the_limit_of_speed() {
        let mut world = world_of(&[], &[ball_at(0.0, 0.0)]);
        world.apply_impulse(world.bodies.id(0), Vec3::X * 1e9, Vec3::ZERO).unwrap();
        assert_eq!(world.bodies.at(0).velocity, Vec3::X * MAX_SPEED);
    }
}
