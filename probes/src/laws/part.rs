//! What never changes of a thing: its role, its measures and its mass.

use std::cell::OnceCell;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use crate::oracle::{Limited, Solid, Spread, facets, greatest, least};
use crate::scene::{Body, BodyKind, Scene, Shape, Thing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Dynamic,
    Kinematic,
    Fixed,
    Player,
    Mover,
}

pub struct Part<'a> {
    pub name: &'a str,
    pub role: Role,
    /// Its shape's name, "player" or "mover".
    pub label: &'static str,
    pub body: Option<&'a Body>,
    pub mass: f64,
    /// From its position to its centre, in its own axes. A player's centre is that of its round foot.
    pub centre: DVec3,
    /// For one kilogram, about its centre.
    inertia: DMat3,
    inverse_inertia: DMat3,
    /// From its centre to its farthest point, and to its nearest.
    pub reach: f64,
    pub core: f64,
    /// Its least width.
    pub thickness: f64,
    facets: OnceCell<Vec<[DVec3; 3]>>,
}

impl<'a> Part<'a> {
    pub fn new(scene: &'a Scene, thing: Thing<'a>) -> Self {
        let actor = |role, label, centre, [reach, core]: [f64; 2]| Self {
            name: thing.name(),
            role,
            label,
            body: None,
            mass: 0.0,
            centre,
            inertia: DMat3::IDENTITY,
            inverse_inertia: DMat3::IDENTITY,
            reach,
            core,
            thickness: 2.0 * core,
            facets: OnceCell::new(),
        };
        match thing {
            Thing::Body(body) => Self::of_body(body),
            Thing::Player(_) => {
                let settings = &scene.player_settings;
                let (radius, height) = (f64::from(settings.radius), f64::from(settings.height));
                actor(Role::Player, "player", DVec3::Y * radius, [height - radius, radius])
            }
            Thing::Mover(mover) => {
                let half = mover.size.as_dvec3() / 2.0;
                actor(Role::Mover, "mover", DVec3::ZERO, [half.length(), half.min_element()])
            }
        }
    }

    fn of_body(body: &'a Body) -> Self {
        let Spread { centre, inertia } = Spread::of(&body.shape);
        let [reach, core, thickness] = measures(&body.shape, centre);
        let role = match body.kind {
            BodyKind::Dynamic => Role::Dynamic,
            BodyKind::Kinematic => Role::Kinematic,
            BodyKind::Fixed => Role::Fixed,
        };
        Self {
            name: &body.name,
            role,
            label: body.shape.name(),
            body: Some(body),
            mass: body.kilograms(),
            centre,
            inertia,
            inverse_inertia: inertia.inverse(),
            reach,
            core,
            thickness,
            facets: OnceCell::new(),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.role == Role::Dynamic
    }

    pub fn is_a_ball(&self) -> bool {
        matches!(self.body, Some(Body { shape: Shape::Sphere { .. }, .. }))
    }

    /// What it is called where another thing meets it.
    pub fn label_as_object(&self) -> &'static str {
        match self.role {
            Role::Kinematic => "a kinematic body",
            Role::Fixed => "a fixed body",
            _ => self.label,
        }
    }

    pub fn friction(&self) -> f64 {
        self.body.map_or(0.0, |body| body.friction.into())
    }

    pub fn is_damped(&self) -> bool {
        self.body.is_some_and(|body| body.linear_damping > 0.0 || body.angular_damping > 0.0)
    }

    /// For one kilogram, about its centre.
    pub fn momentum_of(&self, rotation: DQuat, spin: DVec3) -> DVec3 {
        rotation * (self.inertia * (rotation.conjugate() * spin))
    }

    pub fn spin_of(&self, rotation: DQuat, momentum: DVec3) -> DVec3 {
        rotation * (self.inverse_inertia * (rotation.conjugate() * momentum))
    }

    /// The fastest that it could spin, about any axis, with the energy that this spin has.
    pub fn most_spin(&self, rotation: DQuat, spin: DVec3) -> f64 {
        self.spin_with(self.momentum_of(rotation, spin).dot(spin).sqrt())
    }

    /// The fastest that it could spin with the energy of this speed.
    pub fn spin_with(&self, speed: f64) -> f64 {
        let DMat3 { x_axis, y_axis, z_axis } = self.inverse_inertia;
        speed * greatest([x_axis, y_axis, z_axis].map(|row| row.abs().element_sum())).sqrt()
    }

    /// The part of a spin that moves its outline: a ball's none, and a barrel's not its roll.
    pub fn tumble(&self, rotation: DQuat, spin: DVec3) -> f64 {
        match self.body.map(|body| &body.shape) {
            None | Some(Shape::Sphere { .. }) => 0.0,
            Some(Shape::Capsule { .. } | Shape::Cylinder { .. }) => {
                spin.cross(rotation * DVec3::Y).length()
            }
            Some(_) => spin.length(),
        }
    }

    /// How far its outline is at most from one rotation to the other.
    pub fn turned_by(&self, a: DQuat, b: DQuat) -> f64 {
        match self.body.map(|body| &body.shape) {
            None | Some(Shape::Sphere { .. }) => 0.0,
            Some(Shape::Capsule { .. } | Shape::Cylinder { .. }) => {
                (a * DVec3::Y).distance(b * DVec3::Y) * self.reach
            }
            Some(_) => 2.0 * (a * b.conjugate()).xyz().length() * self.reach,
        }
    }

    /// A body with its centre at a place that need be no tick's.
    pub fn solid_at(&self, centre: DVec3, rotation: DQuat) -> Option<Solid> {
        Some(match self.body?.shape {
            Shape::Sphere { radius } => Solid::sphere(centre, radius.into()),
            Shape::Capsule { radius, half_length } => {
                Solid::capsule(centre, rotation, radius.into(), half_length.into())
            }
            Shape::Cylinder { radius, half_length } => {
                Solid::cylinder(centre, rotation, radius.into(), half_length.into())
            }
            Shape::Box { size } => Solid::cuboid(centre, rotation, size.as_dvec3() / 2.0),
            Shape::Hull(ref points) => {
                Solid::hull(points, centre - rotation * self.centre, rotation)
            }
        })
    }

    /// A body's surface in its own axes, from its centre.
    pub fn facets(&self) -> &[[DVec3; 3]] {
        self.facets.get_or_init(|| {
            let facets = self.body.iter().flat_map(|body| facets(&body.shape));
            facets.map(|corners| corners.map(|corner| corner - self.centre)).collect()
        })
    }
}

/// The reach, the core and the thickness of a shape whose centre of mass is `centre`.
fn measures(shape: &Shape, centre: DVec3) -> [f64; 3] {
    let (reach, core) = match *shape {
        Shape::Sphere { radius } => (radius.into(), radius.into()),
        Shape::Capsule { radius, half_length } => ((radius + half_length).into(), radius.into()),
        Shape::Cylinder { radius, half_length } => {
            let (radius, half_length) = (f64::from(radius), f64::from(half_length));
            (libm::hypot(radius, half_length), radius.at_most(half_length))
        }
        Shape::Box { size } => {
            (size.as_dvec3().length() / 2.0, size.as_dvec3().min_element() / 2.0)
        }
        Shape::Hull(_) => {
            let (solid, faces) =
                (Solid::of_shape(shape, Vec3::ZERO, Quat::IDENTITY), facets(shape));
            let normal = |[a, b, c]: &[DVec3; 3]| Some(((b - a).cross(c - a).try_normalize()?, *a));
            let planes = || faces.iter().filter_map(normal);
            // Measured across its faces alone, a hull can only read thicker, and so be allowed more.
            let width =
                |(normal, corner): (DVec3, DVec3)| normal.dot(corner) + solid.extent(-normal);
            return [
                greatest(faces.iter().flatten().map(|corner| corner.distance(centre))),
                least(planes().map(|(normal, corner)| normal.dot(corner - centre))),
                least(planes().map(width)),
            ];
        }
    };
    [reach, core, 2.0 * core]
}
