//! What only an event changes of a thing: its role, its pieces, its measures and its mass.

use glam::{DMat3, DQuat, DVec3};

use super::piece::Piece;
use crate::oracle::{Spread, greatest};
use crate::scene::{Body, BodyKind, Change, Material, Outfit, Scene, Shape, Thing, Tuning};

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
    /// From its centre to its farthest point.
    pub reach: f64,
    /// A player or a mover has one.
    pub pieces: Vec<Piece<'a>>,
    outfit: Option<Outfit<'a>>,
    /// Its one shape, if that alone gives its centre and its inertia.
    plain: Option<&'a Shape>,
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
            pieces: vec![Piece::of_an_actor(thing.filter(), [reach, core])],
            outfit: None,
            plain: None,
        };
        match thing {
            Thing::Body(body) => Self::of_body(Outfit::of(body)),
            Thing::Player(player) => {
                let settings = scene.settings_of(player, None);
                let (radius, height) = (f64::from(settings.radius), f64::from(settings.height));
                actor(Role::Player, "player", DVec3::Y * radius, [height - radius, radius])
            }
            Thing::Mover(mover) => {
                let half = mover.size.as_dvec3() / 2.0;
                actor(Role::Mover, "mover", DVec3::ZERO, [half.length(), half.min_element()])
            }
        }
    }

    fn of_body(outfit: Outfit<'a>) -> Self {
        let (body, Spread { centre, inertia }) = (outfit.body, Spread::of_body(&outfit));
        let pieces: Vec<_> =
            outfit.colliders.iter().map(|&it| Piece::of_a_body(it, centre)).collect();
        let is_lone =
            matches!(outfit.colliders[..], [only] if std::ptr::eq(only.shape, &body.shape));
        let is_plain = is_lone && body.centre_of_mass.is_none() && body.inertia.is_none();
        let role = match outfit.tuning.kind {
            BodyKind::Dynamic => Role::Dynamic,
            BodyKind::Kinematic => Role::Kinematic,
            BodyKind::Fixed => Role::Fixed,
        };
        Self {
            name: &body.name,
            role,
            label: if is_lone { body.shape.name() } else { "compound" },
            body: Some(body),
            mass: outfit.mass(),
            centre,
            inertia,
            inverse_inertia: inertia.inverse(),
            reach: greatest(pieces.iter().map(|it| it.offset.length() + it.reach)),
            pieces,
            outfit: Some(outfit),
            plain: is_plain.then_some(&body.shape),
        }
    }

    /// Takes in what an event makes of a body's build, or of a player's size.
    pub fn refit(&mut self, change: &'a Change) {
        if let Some(settings) = &change.settings {
            let (radius, height) = (f64::from(settings.radius), f64::from(settings.height));
            (self.centre, self.reach) = (DVec3::Y * radius, height - radius);
            self.pieces[0] = Piece::of_an_actor(self.pieces[0].filter, [self.reach, radius]);
        }
        if let Some(mut outfit) = self.outfit.take_if(|_| change.is_a_refit()) {
            outfit.apply(change);
            *self = Self::of_body(outfit);
        }
    }

    /// Of a player or a mover: from its centre to its nearest point.
    pub fn core(&self) -> f64 {
        self.pieces[0].core
    }

    /// How many times gravity a body feels.
    pub fn gravity_scale(&self) -> f64 {
        self.tuning().map_or(0.0, |it| it.gravity_scale.into())
    }

    /// Of a dynamic body.
    fn tuning(&self) -> Option<&Tuning> {
        self.outfit.as_ref().filter(|_| self.is_dynamic()).map(|it| &it.tuning)
    }

    pub fn floats(&self) -> bool {
        self.tuning().is_some_and(|it| it.buoyancy > 0.0)
    }

    pub fn has_locks(&self) -> bool {
        self.body.is_some_and(Body::has_locks)
    }

    /// Those of a body's pieces.
    pub fn materials(&self) -> impl Iterator<Item = Material> + Clone {
        self.pieces.iter().filter_map(Piece::material)
    }

    pub fn is_dynamic(&self) -> bool {
        self.role == Role::Dynamic
    }

    pub fn is_a_ball(&self) -> bool {
        matches!(self.plain, Some(Shape::Sphere { .. }))
    }

    /// What it is called where another thing meets it.
    pub fn label_as_object(&self) -> &'static str {
        match self.role {
            Role::Kinematic => "a kinematic body",
            Role::Fixed => "a fixed body",
            _ => self.label,
        }
    }

    pub fn is_damped(&self) -> bool {
        self.tuning().is_some_and(|it| it.damping != [0.0; 2])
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
        match self.plain {
            _ if self.body.is_none() => 0.0,
            Some(Shape::Sphere { .. }) => 0.0,
            Some(Shape::Capsule { .. } | Shape::Cylinder { .. }) => {
                spin.cross(rotation * DVec3::Y).length()
            }
            _ => spin.length(),
        }
    }

    /// How far its outline is at most from one rotation to the other.
    pub fn turned_by(&self, a: DQuat, b: DQuat) -> f64 {
        match self.plain {
            _ if self.body.is_none() => 0.0,
            Some(Shape::Sphere { .. }) => 0.0,
            Some(Shape::Capsule { .. } | Shape::Cylinder { .. }) => {
                (a * DVec3::Y).distance(b * DVec3::Y) * self.reach
            }
            _ => 2.0 * (a * b.conjugate()).xyz().length() * self.reach,
        }
    }
}
