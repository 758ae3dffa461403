//! A body during a tick, and bounds on how it moves.

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::body::{Body, Colliders, Spine};
use crate::collision::{MotionBound, NEARLY, Pose};
use crate::limits::MAX_SPEED;
use crate::math::{Aabb, Frame, capped, flush, max, min};
use crate::shape::Symmetry;
use crate::solver::Rigid;
use crate::tolerance::{MARGIN, NEGLIGIBLE};

/// Manifolds allow for this much more swing than is foreseen, so that a small change keeps them.
pub const HEADROOM: f64 = 1.25;

/// The most that a slender body's spin across its spine grows by, as it turns about that.
const WOBBLE: f64 = 1.15;

#[derive(Clone, Copy, Debug)]
pub struct Moving {
    pub rigid: Rigid,
    pub symmetry: Symmetry,
    /// Its colliders'.
    pub reach: f64,
    pub inner_radius: f64,
    pub lever: f64,
    spine: Option<Spine>,
    pub is_spindly: bool,
    /// What it may stray by, however it moves.
    pub margin: f64,
    /// The size of its acceleration in free flight.
    pub pull: f64,
    /// In radians a second: the fastest that it could rock, if its weight is off its middle.
    pub rocking: f32,
}

/// A straight line that a body's centre follows through a tick, and how far its surface strays from that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    pub travel: DVec3,
    pub stray: f64,
}

/// What a tick leaves of a body that has moved.
#[derive(Clone, Copy)]
pub struct State {
    pub pose: Pose,
    velocity: Vec3,
    spin: Vec3,
}

impl State {
    #[inline]
    pub fn write_back(&self, body: &mut Body) {
        let Pose { position: centre, rotation } = self.pose;
        if !(centre.is_finite() && rotation.is_finite()) {
            // A scene too extreme to solve stays finite.
            return (body.velocity, body.spin) = Default::default();
        }
        body.rotation = Quat::from_array(rotation.as_quat().to_array().map(flush));
        let position = centre - body.frame().axes * body.colliders.centre();
        body.position =
            position.map(|part| if part.abs() < NEGLIGIBLE.into() { 0.0 } else { part });
        (body.velocity, body.spin) = (self.velocity.map(flush), self.spin.map(flush));
        body.drive = Default::default();
    }
}

impl Path {
    /// Round all that a body which starts within `bounds` can touch.
    pub fn bounds(&self, bounds: Aabb) -> Aabb {
        bounds.swept(self.travel.as_vec3()).grown((NEARLY * self.stray) as f32)
    }
}

impl Moving {
    pub const STILL: Self = Self {
        rigid: Rigid::STILL,
        symmetry: Symmetry::Ball,
        reach: 0.0,
        inner_radius: f64::MAX,
        lever: 0.0,
        spine: None,
        is_spindly: false,
        margin: 0.0,
        pull: 0.0,
        rocking: 0.0,
    };

    pub fn new(body: &Body, gravity: DVec3) -> Self {
        let Colliders { symmetry, reach, inner_radius, lever, spine, is_spindly, .. } =
            body.colliders;
        let own = body.colliders.mass_properties();
        let mut rigid = Rigid {
            velocity: body.velocity.as_dvec3(),
            spin: body.spin.as_dvec3(),
            ..Rigid::STILL
        };
        if body.is_dynamic() {
            rigid.inverse_mass = 1.0 / f64::from(body.mass);
            (rigid.moments, rigid.principal) = (own.moments, own.principal);
            let gravity = gravity * f64::from(body.gravity_scale);
            let [linear, angular] =
                [0, 1].map(|kind| (body.drive[kind] + body.wet.lift[kind]).as_dvec3());
            rigid.acceleration = [gravity + linear, angular];
            rigid.damping = [0, 1].map(|kind| f64::from(body.damping[kind] + body.wet.drag[kind]));
        }
        rigid.place(body.position, body.rotation.as_dquat().normalize());
        rigid.frame.origin = rigid.frame.world_point(own.centre);
        let margin = (MARGIN.0 * reach).clamp(MARGIN.1[0], MARGIN.1[1]);
        let pull = rigid.acceleration[0].length();
        let rocking = (pull as f32 * body.colliders.imbalance).sqrt();
        Self {
            rigid,
            symmetry,
            reach,
            inner_radius,
            lever,
            spine,
            is_spindly,
            margin,
            pull,
            rocking,
        }
    }

    #[inline]
    pub fn state(&self) -> State {
        let Rigid { frame, rotation, velocity, .. } = &self.rigid;
        let pose = Pose { position: frame.origin, rotation: *rotation };
        State { pose, velocity: capped(velocity.as_vec3(), MAX_SPEED), spin: self.capped_spin() }
    }

    /// Its spin, within the limits. Where its inertia is askew, less tumbling beside the same roll can
    /// be more energy, and then both are slowed.
    #[inline]
    pub fn capped_spin(&self) -> Vec3 {
        let spin = self.rigid.spin.as_vec3();
        let held = self.symmetry.capped_spin(&self.rigid.frame.axes, spin);
        if held == spin || !self.rigid.is_dynamic() {
            return held;
        }
        let energy = |it: Vec3| self.rigid.kinetic_energy(DVec3::ZERO, it.as_dvec3());
        held * min(energy(spin) / energy(held), 1.0).sqrt() as f32
    }

    /// Its margin in an island whose slop is so many times the usual.
    pub fn margin_among(&self, coarseness: f64) -> f64 {
        min(self.margin * coarseness, max(MARGIN.0 * self.reach, self.margin))
    }

    pub fn centre(&self) -> DVec3 {
        self.rigid.frame.origin
    }

    /// No point of it moves faster.
    pub fn speed(&self) -> f64 {
        self.rigid.velocity.length() + self.rigid.spin.length() * self.reach
    }

    /// How fast it turns, leaving out a spin that does not move its surface.
    #[inline]
    pub fn tumbling(&self) -> f64 {
        match self.symmetry {
            Symmetry::Ball => 0.0,
            Symmetry::About(own) => {
                (self.rigid.frame.axes * own.as_dvec3()).cross(self.rigid.spin).length()
            }
            Symmetry::None => self.rigid.spin.length(),
        }
    }

    /// The spin of a body of revolution about its axis.
    #[inline]
    pub fn roll(&self) -> DVec3 {
        let Symmetry::About(own) = self.symmetry else { return DVec3::ZERO };
        let axis = self.rigid.frame.axes * own.as_dvec3();
        axis * axis.dot(self.rigid.spin)
    }

    /// The fastest that this `tumbling` of its own moves its surface.
    #[inline]
    pub fn sway(&self, tumbling: f64) -> f64 {
        let Some(Spine { along, girth }) = self.spine else { return tumbling * self.lever };
        let across = (self.rigid.frame.axes * along.as_dvec3()).cross(self.rigid.spin).length();
        min(tumbling * self.lever, WOBBLE * across * self.lever + tumbling * f64::from(girth))
    }

    /// The most that turning for `time` moves its surface.
    #[inline]
    pub fn swing(&self, time: f64) -> f64 {
        min(self.sway(self.tumbling()) * time, self.lever)
    }

    /// What it is set to do in `time`, with room to spare.
    #[inline]
    pub fn path(&self, time: f64) -> Path {
        let stray = self.margin + HEADROOM * (self.swing(time) + 0.5 * self.pull * time * time);
        Path { travel: self.rigid.velocity * time, stray }
    }

    #[inline]
    pub fn seen_from(&self, other: &Self) -> Pose {
        let rotation: DQuat = other.rigid.rotation.conjugate() * self.rigid.rotation;
        Pose { position: other.rigid.frame.local_point(self.centre()), rotation }
    }
}

/// Of a kinematic body in `time`, with no room to spare.
pub fn path_of(body: &Body, time: f64) -> Path {
    let moving = Moving::new(body, DVec3::ZERO);
    Path { travel: moving.rigid.velocity * time, stray: moving.swing(time) }
}

/// Of one body on its path beside another on its own, in the `frame` of the second.
#[inline]
pub fn relative_motion([first, second]: [Path; 2], frame: &Frame) -> MotionBound {
    MotionBound {
        travel: frame.local_vector(first.travel - second.travel),
        slack: first.stray + second.stray,
    }
}

/// What to find a manifold for. A travel that is well within the `margin` need not be followed.
#[inline]
pub fn generous(motion: MotionBound, margin: f64) -> MotionBound {
    let is_slow = motion.travel.length_squared() < 0.0625 * margin * margin;
    MotionBound { travel: if is_slow { DVec3::ZERO } else { motion.travel }, ..motion }
}
