//! Impacts and steady pushes that a game gives to bodies.

use glam::{DMat3, DVec3, Vec3};

use super::World;
use crate::body::{Body, BodyId};
use crate::error::{Error, each_within};
use crate::limits::{MAX_FORCE, MAX_ROLL, MAX_SPEED};
use crate::tape::Call;

/// Only a dynamic body is moved by these, and it wakes unless they are zero.
impl World {
    /// Changes a body's momentum at once, as an impact of `impulse` newton seconds at `point` would.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, point: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyImpulse, (id, impulse, point), |world| {
            let impact = acting_at(world.body(id)?, "impulse", impulse, point)?;
            world.strike(id, impact)
        })
    }

    /// Changes a body's angular momentum at once, in world axes.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyAngularImpulse, (id, impulse), |world| {
            world.strike(id, turning("angular impulse", impulse)?)
        })
    }

    /// Pushes a body with `force` newtons at `point`, throughout the next tick only.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3, point: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyForce, (id, force, point), |world| {
            let push = acting_at(world.body(id)?, "force", force, point)?;
            world.drive(id, push)
        })
    }

    /// Turns a body with `torque` newton metres, in world axes, throughout the next tick only.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyTorque, (id, torque), |world| {
            world.drive(id, turning("torque", torque)?)
        })
    }

    fn strike(&mut self, id: BodyId, impact: [DVec3; 2]) -> Result<(), Error> {
        if let Some(body) = self.woken_by(id, impact)? {
            let [velocity, spin] = with_effect(body, [body.velocity, body.spin], impact, 1.0);
            (body.velocity, body.spin) = (velocity, body.capped_spin(spin));
            body.obey_locks();
        }
        Ok(())
    }

    fn drive(&mut self, id: BodyId, push: [DVec3; 2]) -> Result<(), Error> {
        let rate = self.settings.rate.into();
        if let Some(body) = self.woken_by(id, push)? {
            body.drive = with_effect(body, body.drive, push, rate);
        }
        Ok(())
    }

    fn woken_by(&mut self, id: BodyId, cause: [DVec3; 2]) -> Result<Option<&mut Body>, Error> {
        if !self.body(id)?.is_dynamic() || cause == [DVec3::ZERO; 2] {
            return Ok(None);
        }
        self.bodies.rouse(id.index());
        Ok(Some(&mut self.bodies.all[id.index()]))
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

/// `motion` plus what `cause` does to the body's mass and inertia, held to `scale` times the limits.
fn with_effect(body: &Body, motion: [Vec3; 2], cause: [DVec3; 2], scale: f64) -> [Vec3; 2] {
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
    [(motion[0], cause[0], MAX_SPEED), (motion[1], turning, MAX_ROLL)].map(|(old, added, limit)| {
        let new = old.as_dvec3() + added / f64::from(body.mass);
        new.clamp_length_max(f64::from(limit) * scale).as_vec3()
    })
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
