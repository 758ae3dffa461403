//! A player's settings, state and command in a snapshot.

use glam::Vec2;

use super::camera::Camera;
use super::grip::Grip;
use super::{Command, PlayerSettings, PlayerState};
use crate::body::BodyId;
use crate::limits::{MAX_HALF_SIZE, MAX_SPEED};
use crate::slots::Key;
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};
use crate::solids::Struck;
use crate::tape::wire;

wire!(PlayerSettings, |it, out| it.save(out), |from| Self::load(from));
wire!(PlayerState, |it, out| it.save(out), |from| Self::load(from));
wire!(Command, |it, out| it.save(out), |from| Self::load(from));

impl PlayerSettings {
    /// In the order that they are saved.
    fn numbers(&mut self) -> [&mut f32; 12] {
        [
            &mut self.radius,
            &mut self.height,
            &mut self.crouch_height,
            &mut self.walk_speed,
            &mut self.sprint_speed,
            &mut self.crouch_speed,
            &mut self.swim_speed,
            &mut self.jump_speed,
            &mut self.step_height,
            &mut self.max_slope,
            &mut self.push_force,
            &mut self.camera_lag,
        ]
    }

    /// Those that version 1 lacks.
    fn later_numbers(&mut self) -> ([&mut f32; 4], [&mut Option<f32>; 3]) {
        (
            [&mut self.braking, &mut self.max_escape, &mut self.carry_force, &mut self.carry_reach],
            [&mut self.acceleration, &mut self.air_acceleration, &mut self.mass],
        )
    }

    pub(crate) fn save(mut self, out: &mut Writer) {
        out.floats(self.numbers().map(|number| *number));
        out.flags([self.rides, self.push_mass.is_some(), self.solid]);
        self.push_mass.into_iter().for_each(|mass| out.float(mass));
        let (numbers, options) = self.later_numbers();
        out.floats(numbers.map(|number| *number));
        options.into_iter().for_each(|number| out.option(*number, Writer::float));
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let mut settings = Self::default();
        for number in settings.numbers() {
            *number = from.float()?;
        }
        let [rides, has_push_mass, solid] = from.flags()?;
        (settings.rides, settings.solid) = (rides, solid);
        settings.push_mass = has_push_mass.then(|| from.float()).transpose()?;
        if from.version() > 1 {
            let (numbers, options) = settings.later_numbers();
            for number in numbers {
                *number = from.float()?;
            }
            for number in options {
                *number = from.option(Reader::float)?;
            }
        }
        checked(settings.check(), "setting of the players")?;
        Ok(settings)
    }
}

impl PlayerState {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.wide_vector(self.feet);
        [self.velocity, self.carried].into_iter().for_each(|it| out.vector(it));
        out.floats([self.camera.eye, self.camera.lift, self.camera.climb]);
        out.flags([self.crouched, self.swimming, self.dead]);
        [self.footing, self.crushed_by].into_iter().for_each(|it| Struck::save(it, out));
        out.sparse([self.gait, self.knockback]);
        out.float(self.steady_for);
        out.option(self.grip, |out, grip| {
            grip.body.0.save(out);
            out.vector(grip.offset);
            out.option(grip.rotation, |out, rotation| out.floats(rotation.to_array()));
        });
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let (feet, velocity, carried) = (from.position()?, from.vector()?, from.vector()?);
        let ([eye, lift, climb], [crouched, swimming, dead]) = (from.floats()?, from.flags()?);
        let (footing, crushed_by) = (Struck::load(from)?, Struck::load(from)?);
        require(feet.abs().max_element() <= FARTHEST.into(), "position of a player")?;
        let ([gait, knockback], steady_for, grip) = match from.version() {
            1 => Default::default(),
            _ => (from.sparse()?, from.float()?, from.option(load_grip)?),
        };
        let is_slow = velocity.y.abs() <= MAX_SPEED
            && [carried, gait, knockback].iter().all(|it| it.length() <= 1.001 * MAX_SPEED);
        require(is_slow && gait.y == 0.0 && knockback.y == 0.0, "velocity of a player")?;
        let heights = 0.0..=2.0 * MAX_HALF_SIZE;
        require(heights.contains(&eye) && heights.contains(&lift.abs()), "camera")?;
        let camera = Camera { eye, lift, climb };
        Ok(Self {
            feet,
            velocity,
            gait,
            knockback,
            carried,
            grip,
            steady_for,
            footing,
            crouched,
            swimming,
            dead,
            crushed_by,
            camera,
        })
    }
}

fn load_grip(from: &mut Reader) -> Result<Grip, SnapshotError> {
    let (body, offset) = (BodyId(Key::load(from)?), from.vector()?);
    checked(Grip::new(body, offset, from.option(Reader::rotation)?), "grip")
}

impl Command {
    pub(crate) fn has_the_bits_of(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| it.heading.to_array().map(f32::to_bits));
        self == other && own == theirs
    }

    pub(crate) fn save(&self, out: &mut Writer) {
        out.floats(self.heading.to_array());
        out.flags([self.sprint, self.crouch, self.jump]);
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let (heading, [sprint, crouch, jump]) = (Vec2::from(from.floats()?), from.flags()?);
        require(heading.length() <= 1.0 + 4.0 * f32::EPSILON, "command")?;
        Ok(Self { heading, sprint, crouch, jump })
    }
}
