//! One thing at one tick: a row of a trace.

use firkin_engine::{Body, Mover, PlayerState};
use firkin_harness::Value;
use glam::{DQuat, Quat, Vec3};

use crate::oracle::Solid;
use crate::scene::{self, Column, Fitted, PlayerSettings, Scene, Thing};

/// The columns of a trace after `tick` and `name`.
pub const TRACE_COLUMNS: &[&str] = &[
    "x", "y", "z", "qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz", "grounded",
    "asleep", "depth",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// A body's origin, a mover's centre, or a player's feet.
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub grounded: bool,
    pub asleep: bool,
    /// Its deepest overlap with anything, by the oracle.
    pub depth: f64,
    /// The same, but for overlaps within a crowd.
    pub in_solids: f64,
    pub crouched: bool,
    pub swimming: bool,
    pub crushed: bool,
    /// The height of a player's camera, the lift that it is owed, and the tick's climb.
    pub eye: f32,
    pub lift: f32,
    pub climb: f32,
    /// The speed that a player has from riding.
    pub carried: f32,
    /// The speed at which a player is being knocked back.
    pub knockback: f32,
    /// The number of the body that it holds.
    pub holding: Option<u32>,
    /// The number of the event that last gave it settings. It comes from the scene, not the engine.
    pub settings_from: Option<u32>,
}

impl Sample {
    pub fn of_body(body: &Body) -> Self {
        Self {
            position: body.position(),
            rotation: body.rotation(),
            velocity: body.velocity(),
            spin: body.spin(),
            asleep: body.is_asleep(),
            ..Self::default()
        }
    }

    pub fn of_player(state: &PlayerState) -> Self {
        Self {
            position: state.feet(),
            velocity: state.velocity(),
            grounded: state.is_grounded(),
            crouched: state.is_crouched(),
            swimming: state.is_swimming(),
            eye: state.eye().y,
            lift: state.lift(),
            climb: state.climb(),
            carried: state.carried().length(),
            knockback: state.knockback().length(),
            crushed: state.crushed_by().is_some(),
            ..Self::default()
        }
    }

    pub(super) fn of_mover(mover: &Mover) -> Self {
        Self {
            position: mover.position(),
            velocity: mover.velocity(),
            grounded: mover.is_grounded(),
            ..Self::default()
        }
    }

    /// In the order of [`TRACE_COLUMNS`].
    pub fn values(&self) -> [Value; 16] {
        let Self { position: p, rotation: q, velocity: v, spin: w, .. } = *self;
        let numbers = [p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z];
        let rest = [self.grounded.into(), self.asleep.into(), self.depth.into()];
        std::array::from_fn(|index| {
            numbers.get(index).map_or_else(|| rest[index - numbers.len()], |&number| number.into())
        })
    }

    /// Its pose, its motion and its flags, for telling whether two runs are the same.
    pub fn bits(&self) -> impl PartialEq + use<> {
        let vectors =
            [self.position, self.velocity, self.spin].map(|it| it.to_array().map(f32::to_bits));
        let flags = [self.grounded, self.asleep, self.crouched, self.swimming, self.crushed];
        (
            vectors,
            self.rotation.to_array().map(f32::to_bits),
            flags,
            self.knockback.to_bits(),
            self.holding.is_some(),
        )
    }

    pub fn column(&self, column: Column) -> Value {
        match column {
            Column::Speed => self.velocity.as_dvec3().length().into(),
            _ => self.values()[column as usize],
        }
    }
}

/// A thing of `scene` where `sample` has it: for a body, each of the `colliders` that it has.
pub fn solids_of<'a>(
    scene: &Scene,
    thing: usize,
    colliders: impl IntoIterator<Item = &'a Fitted<'a>>,
    sample: &Sample,
) -> Vec<Solid> {
    let solid = |it| Solid::of_collider(it, sample.position.into(), sample.rotation.as_dquat());
    match scene.thing(thing) {
        Thing::Body(_) => colliders.into_iter().map(solid).collect(),
        Thing::Player(player) => {
            let settings = scene.settings_of(player, sample.settings_from);
            vec![capsule(settings, sample.position, sample.crouched)]
        }
        Thing::Mover(mover) => vec![mover_solid(mover, sample.position)],
    }
}

/// A player with the default settings.
pub fn player_solid(feet: Vec3, crouched: bool) -> Solid {
    capsule(&PlayerSettings::default(), feet, crouched)
}

fn capsule(settings: &PlayerSettings, feet: Vec3, crouched: bool) -> Solid {
    let height = settings.height_if(crouched);
    Solid::upright_capsule(feet.as_dvec3(), settings.radius.into(), height.into())
}

pub fn mover_solid(mover: &scene::Mover, centre: Vec3) -> Solid {
    Solid::cuboid(centre.as_dvec3(), DQuat::IDENTITY, mover.size.as_dvec3() / 2.0)
}
