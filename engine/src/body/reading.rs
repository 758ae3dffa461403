//! What a game can read of a body.

use glam::{DMat3, DVec3, Quat, Vec3};

use super::{Activity, Body, BodyKind, Collider, ColliderId};
use crate::error::Error;
use crate::filter::Filter;
use crate::math::{max, min};
use crate::shape::{Material, Shape};

impl Body {
    /// Its first collider's shape.
    pub fn shape(&self) -> &Shape {
        &self.colliders()[0].shape
    }

    /// All of its colliders, in order of id. There is always one.
    pub fn colliders(&self) -> &[Collider] {
        self.colliders.list()
    }

    /// One of them.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider, Error> {
        let place = self.colliders().binary_search_by_key(&id, |it| it.id);
        let stale = Error::StaleHandle { what: "collider", index: id.0 };
        Ok(&self.colliders()[place.map_err(|_| stale)?])
    }

    /// About its centre of mass, in its own axes, in kilogram square metres.
    pub fn inertia(&self) -> DMat3 {
        let own = self.colliders.mass_properties();
        let axes = DMat3::from_quat(own.principal.unwrap_or_default());
        axes * DMat3::from_diagonal(own.moments * f64::from(self.mass)) * axes.transpose()
    }

    /// How many times gravity it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// In kilograms. Only a dynamic body's has any effect.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Its origin: the centre of a lone shape, or the origin of a hull's points. It is rounded to `f32`.
    pub fn position(&self) -> Vec3 {
        self.position.as_vec3()
    }

    /// The same as the engine holds it, which matters far from the origin.
    pub fn precise_position(&self) -> DVec3 {
        self.position
    }

    /// The point that it turns about, and whose velocity it reports.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.centre().as_vec3()
    }

    /// How it is turned.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// In metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// In radians a second, about the world's axes.
    pub fn spin(&self) -> Vec3 {
        self.spin
    }

    /// Whether it has come to rest and costs nothing until woken. Only dynamic bodies sleep.
    pub fn is_asleep(&self) -> bool {
        matches!(self.activity, Activity::Asleep { .. })
    }

    /// Its first collider's friction and bounce.
    pub fn material(&self) -> Material {
        self.colliders()[0].material
    }

    /// What its first collider meets.
    pub fn filter(&self) -> Filter {
        self.colliders()[0].filter
    }

    /// Whether all of it senses what is in it instead of touching it.
    pub fn is_sensor(&self) -> bool {
        self.colliders().iter().all(|it| it.is_sensor)
    }

    /// The rates, per second, at which its velocity and its spin die away.
    pub fn damping(&self) -> [f32; 2] {
        self.damping
    }

    /// How many times Archimedes' force it feels.
    pub fn buoyancy(&self) -> f32 {
        self.buoyancy
    }

    /// The game's own number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Its position and its rotation at a `fraction` of the way through the last tick, for drawing.
    /// One that has since been put somewhere, or restored, is where it is now.
    pub fn pose_between(&self, fraction: f32) -> (Vec3, Quat) {
        let Some((position, rotation)) = self.before else {
            return (self.position(), self.rotation);
        };
        let (share, ends) = (min(max(f64::from(fraction), 0.0), 1.0), [rotation, self.rotation]);
        let [from, to] = ends.map(|it| it.as_dquat());
        let turned =
            crate::math::rotation::by(crate::math::rotation::between(from, to) * share) * from;
        // It is its centre of mass that goes straight.
        let own = self.colliders.centre();
        let centre = (position + from * own).lerp(self.position + to * own, share);
        ((centre - turned * own).as_vec3(), turned.as_quat())
    }
}
