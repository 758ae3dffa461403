//! What drives one axis of a joint.

use crate::error::{Error, in_range};
use crate::limits::{MAX_DAMPING_RATIO, MAX_FORCE, MAX_HERTZ, MAX_JOINT_TRAVEL, MAX_ROLL};

/// A motor or a spring. On an axis that turns, metres are radians and newtons are newton metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Where it pulls to, if it has any stiffness.
    pub target: f32,
    /// How far under and over the target it may be before it pulls or damps.
    pub play: [f32; 2],
    /// The speed that it aims for.
    pub speed: f32,
    /// How hard it pulls.
    pub response: Response,
    /// The most force that it gives. It may be infinite.
    pub max: f32,
}

/// How hard a [`Motor`] pulls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Response {
    /// As hard as it takes to keep its speed.
    Rigid,
    /// As a spring of this frequency and damping ratio would on the joint's two bodies alone.
    Tuned { hertz: f32, damping_ratio: f32 },
    /// With a force of `stiffness × (target − position) + damping × (speed − velocity)`.
    Force { stiffness: f32, damping: f32 },
    /// The same times the two bodies' reduced mass, so that it is an acceleration.
    Acceleration { stiffness: f32, damping: f32 },
}

impl Motor {
    /// Keeps a `speed`, with no more force than `max`.
    pub fn speed(speed: f32, max: f32) -> Self {
        Self { target: 0.0, play: [0.0; 2], speed, response: Response::Rigid, max }
    }

    /// Pulls to a `target` as a [spring](Self::spring) does, with no more force than `max`.
    pub fn position(target: f32, hertz: f32, damping_ratio: f32, max: f32) -> Self {
        Self { target, response: Response::Tuned { hertz, damping_ratio }, ..Self::speed(0.0, max) }
    }

    /// Rests at `target`. With a damping ratio of 0 it rings for ever, and with 1 not at all.
    pub fn spring(target: f32, hertz: f32, damping_ratio: f32) -> Self {
        Self::position(target, hertz, damping_ratio, f32::INFINITY)
    }

    /// A spring in newtons a metre and a damper in newton seconds a metre.
    pub fn drive(target: f32, speed: f32, stiffness: f32, damping: f32, max: f32) -> Self {
        Self { target, response: Response::Force { stiffness, damping }, ..Self::speed(speed, max) }
    }

    /// Sets how hard it pulls.
    #[must_use]
    pub fn response(self, response: Response) -> Self {
        Self { response, ..self }
    }

    /// Makes a spring a pair of soft limits, so far `under` and `over` its target. Between them it
    /// does nothing. It may have no speed.
    #[must_use]
    pub fn play(self, under: f32, over: f32) -> Self {
        Self { play: [under, over], ..self }
    }

    /// The ends of its play.
    pub(crate) fn rest(&self) -> [f64; 2] {
        let (target, [under, over]) = (f64::from(self.target), self.play.map(f64::from));
        [target - under, target + over]
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        in_range("motor target", self.target, -MAX_JOINT_TRAVEL, MAX_JOINT_TRAVEL)?;
        in_range("motor speed", self.speed, -MAX_ROLL, MAX_ROLL)?;
        in_range("motor's most force", self.max, 0.0, f32::INFINITY)?;
        for play in self.play {
            match self.response == Response::Rigid || self.speed != 0.0 {
                true => in_range("play of a motor with a speed", play, 0.0, 0.0),
                false => in_range("motor's play", play, 0.0, 2.0 * MAX_JOINT_TRAVEL),
            }?;
        }
        match self.response {
            Response::Rigid => Ok(()),
            Response::Tuned { hertz, damping_ratio } => {
                in_range("hertz", hertz, 0.0, MAX_HERTZ)?;
                in_range("damping ratio", damping_ratio, 0.0, MAX_DAMPING_RATIO).map(drop)
            }
            Response::Force { stiffness, damping }
            | Response::Acceleration { stiffness, damping } => {
                in_range("stiffness", stiffness, 0.0, MAX_FORCE)?;
                in_range("motor damping", damping, 0.0, MAX_FORCE).map(drop)
            }
        }
    }

    /// Its stiffness and its damping between bodies of this reduced `mass`, unless it is rigid.
    pub(crate) fn gains(&self, mass: f64) -> Option<[f64; 2]> {
        match self.response {
            Response::Rigid => None,
            Response::Tuned { hertz, damping_ratio } => {
                let rate = std::f64::consts::TAU * f64::from(hertz);
                Some([mass * rate * rate, 2.0 * mass * rate * f64::from(damping_ratio)])
            }
            Response::Force { stiffness, damping } => Some([stiffness, damping].map(f64::from)),
            Response::Acceleration { stiffness, damping } => {
                Some([stiffness, damping].map(|it| mass * f64::from(it)))
            }
        }
    }
}
