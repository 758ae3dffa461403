//! Changing a body between ticks.

use glam::{Quat, Vec3};

use super::World;
use crate::body::{self, Body, BodyId, BodyKind, ColliderDef, ColliderId, Target};
use crate::error::{self, Error};
use crate::filter::Filter;
use crate::limits::{MAX_ROLL, MAX_SPEED};
use crate::math::Aabb;
use crate::math::rotation;
use crate::shape::Material;
use crate::tape::Call;

/// Radians. A rotation that is kept in `f32` may come no nearer than this to its target.
const ROUNDED_TURN: f64 = 4.0 * f32::EPSILON as f64;
/// Metres. The most that is left of a move whose end rounds to the target. Far out, that can be much more.
const ROUNDED_MOVE: f64 = 1e-6;

impl World {
    /// Sets a body's velocity and spin, and wakes it.
    pub fn set_motion(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) -> Result<(), Error> {
        self.told(Call::SetMotion, (id, velocity, spin), |world| {
            world.bodies.set_motion(id, velocity, spin)
        })
    }

    /// Puts a body somewhere else at once, and wakes what it was holding up and what it now touches.
    /// To carry things along instead, make it kinematic and set its motion.
    pub fn set_pose(&mut self, id: BodyId, position: Vec3, rotation: Quat) -> Result<(), Error> {
        self.told(Call::SetPose, (id, position, rotation), |world| {
            let pose = (error::position("position", position)?, error::unit_rotation(rotation)?);
            world.change(id, |body| {
                (body.position, body.rotation, body.is_placed) = (pose.0.as_dvec3(), pose.1, true);
                body.before = None;
            })
        })
    }

    /// Changes what all of a body's colliders meet, and wakes it and its neighbours.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.told(Call::SetFilter, (id, filter), |world| {
            world.reshape(id, |body| body.refinish(|it| it.filter = filter))
        })
    }

    /// Gives a body another collider, and its mass. One with no density is as dense as the body, and what
    /// else it does not set it takes from the first. The body keeps its pose and its motion.
    pub fn add_collider(&mut self, id: BodyId, def: &ColliderDef) -> Result<ColliderId, Error> {
        self.told(Call::AddCollider, (id, def), |world| {
            let body = world.body(id)?;
            let (added, colliders) = (body.colliders.next_id(), body.colliders_with(def)?);
            world.reshape(id, |body| body.set_colliders(colliders)).map(|()| added)
        })
    }

    /// Takes a collider and its mass from a body, which must keep some.
    pub fn remove_collider(&mut self, id: BodyId, collider: ColliderId) -> Result<(), Error> {
        self.told(Call::RemoveCollider, (id, collider), |world| {
            let colliders = world.body(id)?.colliders_without(collider)?;
            world.reshape(id, |body| body.set_colliders(colliders))
        })
    }

    /// Sends a kinematic body to this pose during the next tick, carrying and pushing what it meets.
    /// It stops there unless it is given another target, or a motion.
    pub fn set_target(&mut self, id: BodyId, position: Vec3, rotation: Quat) -> Result<(), Error> {
        self.told(Call::SetTarget, (id, position, rotation), |world| {
            let (body, rate) = (world.body(id)?, f64::from(world.settings.rate));
            if body.kind != BodyKind::Kinematic {
                return Err(Error::NotKinematic);
            }
            let turned = error::unit_rotation(rotation)?.as_dquat().normalize();
            let (origin, own) =
                (error::position("target", position)?.as_dvec3(), body.colliders.centre());
            let (centre, turn) =
                (origin + turned * own, rotation::between(body.rotation.as_dquat(), turned));
            // A target that it has reached but for rounding is no move, or it would never let its load sleep.
            let rounding = if position == body.position() { ROUNDED_MOVE } else { 0.0 };
            let is_near = origin.distance(body.position) <= rounding + ROUNDED_TURN * own.length();
            let rate = if is_near && turn.length() <= ROUNDED_TURN { 0.0 } else { rate };
            let spin = turn * rate;
            world.bodies.set_motion(
                id,
                ((centre - body.centre()) * rate).as_vec3(),
                spin.as_vec3(),
            )?;
            world.bodies.all[id.index()].target = Target::Set;
            Ok(())
        })
    }

    /// Changes what moves a body. It keeps its motion, unless it becomes fixed.
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        self.told(Call::SetKind, (id, kind), |world| {
            if world.body(id)?.kind != kind {
                world.contacts.forget(id);
                world.with_the_ground(id, |world| world.bodies.set_kind(id.index(), kind));
            }
            Ok(())
        })
    }

    /// Changes a body's mass, and its inertia in proportion. It keeps its velocity and its spin.
    pub fn set_mass(&mut self, id: BodyId, mass: f32) -> Result<(), Error> {
        self.told(Call::SetMass, (id, mass), |world| {
            let colliders = world.body(id)?.colliders_weighing(mass)?;
            world.reshape(id, |body| (body.mass, body.colliders) = (mass, colliders))
        })
    }

    /// Changes the friction and the bounce of all of a body's colliders.
    pub fn set_material(&mut self, id: BodyId, material: Material) -> Result<(), Error> {
        self.told(Call::SetMaterial, (id, material), |world| {
            world.reshape(id, |body| body.refinish(|it| it.material = material))
        })
    }

    /// Changes the rates, per second, at which a body's velocity and its spin die away.
    pub fn set_damping(&mut self, id: BodyId, linear: f32, angular: f32) -> Result<(), Error> {
        self.told(Call::SetDamping, (id, linear, angular), |world| {
            let damping = body::checked_damping([linear, angular])?;
            world.change(id, |body| body.damping = damping)
        })
    }

    /// Changes how many times gravity a body feels.
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: f32) -> Result<(), Error> {
        self.told(Call::SetGravityScale, (id, scale), |world| {
            let scale = body::checked_gravity_scale(scale)?;
            world.change(id, |body| body.gravity_scale = scale)
        })
    }

    /// Changes how many times Archimedes' force a body feels.
    pub fn set_buoyancy(&mut self, id: BodyId, scale: f32) -> Result<(), Error> {
        self.told(Call::SetBuoyancy, (id, scale), |world| {
            let scale = body::checked_buoyancy(scale)?;
            world.change(id, |body| body.buoyancy = scale)
        })
    }

    /// Changes the game's own number for a body. It wakes nothing.
    pub fn set_user_data(&mut self, id: BodyId, data: u64) -> Result<(), Error> {
        self.told(Call::SetUserData, (id, data), |world| {
            world.body(id)?;
            world.bodies.all[id.index()].user_data = data;
            Ok(())
        })
    }

    fn change(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        self.with_the_ground(id, |world| world.bodies.change(id, change))
    }

    /// For a change that its manifolds do not outlast.
    fn reshape(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        let (before, rate) = (self.body(id)?.mass, f64::from(self.settings.rate));
        self.change(id, |body| {
            change(body);
            // The forces on it are kept as accelerations.
            let scale = f64::from(before) / f64::from(body.mass);
            for (drive, limit) in
                body.drive.iter_mut().zip([MAX_SPEED, MAX_ROLL]).filter(|_| scale != 1.0)
            {
                *drive =
                    (drive.as_dvec3() * scale).clamp_length_max(f64::from(limit) * rate).as_vec3();
            }
        })?;
        self.contacts.forget(id);
        Ok(())
    }

    /// Makes a `change` to a body. If that is fixed, before or after, the ground changes with it.
    pub(super) fn with_the_ground<T>(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let bounds = |world: &Self| {
            world.bodies.get(id).ok().filter(|it| it.kind == BodyKind::Fixed).map(Body::bounds)
        };
        let (before, result) = (bounds(self), change(self));
        let after = bounds(self);
        if let Some(changed) = before.or(after).zip(after.or(before)) {
            self.change_ground(&<[Aabb; 2]>::from(changed));
        }
        result
    }

    /// Manifolds hold only while the ground stays as it is.
    pub(super) fn change_ground(&mut self, changed: &[Aabb]) {
        self.contacts.find_again_near(changed, &self.bodies, self.bodies.ground(&self.map));
    }
}
