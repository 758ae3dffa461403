//! The joints of a world: which bodies they join, and what each allows.

use glam::DVec3;

use super::features::Feature;
use super::layout::{Layout, TRIES, shifted, solid};
use crate::oracle::{Limited, gap};
use crate::probes::kit::Draws;
use crate::scene::{Axis, BodyKind, Freedom, Joint, JointKind, Motor};

/// Bodies that are more than so many of their sizes apart are joined only by a rod, a rope or a spring.
const ARM: f64 = 2.0;
/// The most loops that are closed in one world.
const MOST_LOOPS: usize = 4;

/// How heavy and how large a joint's bodies are, which sets how strong it is.
#[derive(Clone, Copy)]
pub struct Heft {
    mass: f64,
    size: f64,
}

impl Heft {
    /// The force or the torque that gives it this acceleration.
    fn effort(self, axis: Axis, acceleration: f64) -> f32 {
        (self.mass * acceleration * if axis.is_an_angle() { self.size } else { 1.0 }) as f32
    }

    /// A long way on this axis.
    fn span(self, axis: Axis) -> f64 {
        if axis.is_an_angle() { 1.2 } else { self.size }
    }
}

impl Layout<'_> {
    /// Each body overlaps the tip of an earlier one and is joined to it there, as in a rope or a ragdoll.
    pub fn limbs(&mut self, count: usize) {
        let Some(first) = self.single(false) else { return };
        let (branches, bend) = (self.draw.chance(0.5), self.draw.pick(&[0.0, 0.5, 3.0]));
        let heading = self.draw.direction();
        for _ in 1..count {
            let body = self.maker.body(self.draw).turned(self.draw.rotation());
            (0..TRIES).find_map(|_| {
                let grown = self.scene.bodies.len() - first;
                let host = first + if branches { self.draw.below(grown) } else { grown - 1 };
                let way = (heading + self.draw.direction() * bend).try_normalize()?;
                let tip = self.point_of(host, way, 0.9);
                let limb = shifted(body.clone(), tip - solid(&body).support(-way) * 0.9);
                self.has_room_but_for(&solid(&limb), Some(host)).then(|| {
                    let limb = self.put(limb);
                    self.join(Some(host), limb, Some(tip));
                })
            });
        }
    }

    /// Joins the bodies that are there, as they stand.
    pub fn add_joints(&mut self) {
        let bodies = self.dynamic_bodies();
        for (rank, &body) in bodies.iter().enumerate().skip(1) {
            if self.uses(Feature::Chains, 0.85) {
                self.join(Some(bodies[rank - 1]), body, None);
            } else if self.uses(Feature::Trees, 0.85) {
                self.join(self.nearest(body, &bodies[..rank]), body, None);
            }
        }
        let Some(&first) = bodies.first() else { return };
        for _ in 0..self.scene.joints.len().min(MOST_LOOPS) {
            if self.uses(Feature::Loops, 0.7) {
                let [a, b] = [(); 2].map(|()| self.draw.pick(&bodies));
                self.join(Some(a).filter(|&a| a != b), b, None);
            }
        }
        // A second one makes a bridge of a chain.
        for (body, chance) in [(first, 1.0), (bodies[bodies.len() - 1], 0.3)] {
            if self.uses(Feature::Moored, chance) {
                let fixed = self.nearest(body, &self.bodies_of(BodyKind::Fixed));
                let fixed = fixed.filter(|_| self.draw.chance(0.5));
                self.join(fixed, body, None);
            }
        }
        for machine in self.bodies_of(BodyKind::Kinematic) {
            if let Some(body) =
                self.nearest(machine, &bodies).filter(|_| self.uses(Feature::Towed, 0.8))
            {
                self.join(Some(machine), body, None);
            }
        }
    }

    fn middle(&self, body: usize) -> DVec3 {
        let bounds = solid(&self.scene.bodies[body]).bounds();
        bounds.low.midpoint(bounds.high)
    }

    /// So large a `share` of the way from a body's middle to its tip.
    fn point_of(&self, body: usize, way: DVec3, share: f64) -> DVec3 {
        self.middle(body).lerp(solid(&self.scene.bodies[body]).support(way), share)
    }

    fn nearest(&self, body: usize, others: &[usize]) -> Option<usize> {
        let distance = |&other: &usize| self.middle(other).distance(self.middle(body));
        others.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn heft(&self, joint: &Joint) -> Heft {
        let body = self.scene.bodies.iter().find(|body| body.name == joint.second);
        let body = body.expect("a joint is of the scene's bodies");
        let bounds = solid(body).bounds();
        Heft { mass: body.kilograms(), size: bounds.low.distance(bounds.high) / 2.0 }
    }

    /// `second` is dynamic. With an `anchor`, the two overlap there.
    fn join(&mut self, first: Option<usize>, second: usize, anchor: Option<DVec3>) {
        let name = |body: usize| self.scene.bodies[body].name.as_str();
        let mut joint = Joint::new(JointKind::Distance, first.map(name), name(second), DVec3::ZERO);
        joint.name = format!("j{}", self.scene.joints.len());
        let (heft, middle) = (self.heft(&joint), self.middle(second));
        let above =
            middle + (DVec3::Y + self.draw.direction()) * heft.size * self.draw.range(0.0, ARM);
        let toward = first.map_or(above, |it| self.middle(it)) - middle;
        let (way, share) = (toward.normalize_or(DVec3::Y), self.draw.pick(&[0.0, 1.0, 1.0]));
        let own = self.point_of(second, way, share);
        let theirs = first.map_or(above, |it| self.point_of(it, -way, share));
        let solids = first.map(|it| [it, second].map(|it| solid(&self.scene.bodies[it])));
        if solids.is_none_or(|[a, b]| gap(&a, &b) < ARM * heft.size) {
            joint.kind = self.kind_of_joint();
        }
        let (any, rotation) = (self.draw.direction(), self.draw.rotation());
        joint = joint.along(self.draw.pick(&[DVec3::Y, DVec3::Z, way, any]));
        if joint.kind == JointKind::Distance {
            (joint.anchor, joint.second_anchor) = (theirs.as_vec3(), Some(own.as_vec3()));
        } else {
            let near = own + (theirs - own).clamp_length_max(ARM * heft.size) * self.draw.unit();
            joint.anchor = anchor.unwrap_or(near).as_vec3();
            if self.uses(Feature::OpenJoints, 0.4) {
                let off = joint.anchor.as_dvec3() + any * heft.size * self.draw.scale(0.01, 1.0);
                joint.second_anchor = Some(off.as_vec3());
                joint.second_rotation = self.draw.chance(0.5).then(|| rotation.as_quat());
            }
        }
        self.equip(&mut joint, heft);
        joint.collide = anchor.is_none() && self.uses(Feature::JoinedMeet, 0.7);
        self.scene.joints.push(joint);
    }

    fn kind_of_joint(&mut self) -> JointKind {
        let feature = self.maker.one_of(self.draw, "joint");
        JointKind::NAMED[feature as usize - Feature::FixedJoint as usize].0
    }

    /// Gives it limits, motors, springs, friction and a strength.
    fn equip(&mut self, joint: &mut Joint, heft: Heft) {
        let length = joint.second_anchor.map_or(0.0, |it| it.distance(joint.anchor).into());
        match joint.kind {
            JointKind::Generic => {
                for axis in Axis::SLIDING.into_iter().chain(Axis::TURNING) {
                    let is_locked = self.draw.chance(0.55);
                    let freedom = if is_locked {
                        Freedom::within(0.0, 0.0)
                    } else {
                        self.freedom(axis, heft, 0.0)
                    };
                    joint.axes.push((axis, freedom));
                }
                if self.uses(Feature::Limits, 0.3) {
                    let axis = self.draw.pick(&[Axis::Distance, Axis::Radius]);
                    joint
                        .axes
                        .push((axis, Freedom::within(0.0, heft.size * self.draw.scale(0.1, 2.0))));
                }
            }
            JointKind::Fixed => {}
            JointKind::Distance => joint.main = self.freedom(Axis::Distance, heft, length),
            kind => joint.main = self.freedom(kind.main_axes()[0], heft, 0.0),
        }
        if joint.kind == JointKind::Ball && self.uses(Feature::Limits, 0.8) {
            joint.swing_limit = Some(self.draw.scale(0.1, 2.5) as f32);
        }
        if self.uses(Feature::Breaking, 0.6) {
            let axes = [Axis::X, Axis::AboutX];
            joint.breaks_at =
                axes.map(|axis| Some(heft.effort(axis, self.draw.scale(3.0, 3_000.0))));
        }
    }

    /// For an axis whose coordinate is `now`.
    fn freedom(&mut self, axis: Axis, heft: Heft, now: f64) -> Freedom {
        let limits = self.uses(Feature::Limits, 0.8).then(|| self.limits(axis, heft, now));
        let has_friction = self.uses(Feature::JointFriction, 0.8);
        let friction = has_friction.then(|| heft.effort(axis, self.draw.scale(0.1, 30.0)));
        Freedom { limits, motor: self.motor(axis, heft, now), friction }
    }

    /// It may start on one of them.
    pub fn limits(&mut self, axis: Axis, heft: Heft, now: f64) -> [f32; 2] {
        let mut room =
            || heft.span(axis) * self.draw.pick(&[0.0, 1.0, 1.0]) * self.draw.scale(0.05, 2.0);
        let [low, high] = [now - room(), now + room()];
        let is_a_rope = axis == Axis::Distance && (low < 0.0 || self.draw.chance(0.6));
        [if is_a_rope { 0.0 } else { low as f32 }, high as f32]
    }

    pub fn motor(&mut self, axis: Axis, heft: Heft, now: f64) -> Option<Motor> {
        let (span, max) = (heft.span(axis), heft.effort(axis, self.draw.scale(1.0, 300.0)));
        if self.uses(Feature::Motors, 0.5) {
            let speed = (self.draw.either_way(8.0) * span) as f32;
            return Some(Motor::Speed { speed, max });
        } else if !self.uses(Feature::Springs, 0.7) {
            return None;
        }
        let target = now + span * self.draw.pick(&[0.0, 1.0]) * self.draw.either_way(1.0);
        let target = if axis == Axis::Distance { target.at_least(0.0) } else { target } as f32;
        let (hertz, ratio) = (self.draw.scale(0.5, 30.0), self.draw.pick(&[0.0, 0.1, 1.0, 3.0]));
        let (max, rate) = (self.draw.chance(0.3).then_some(max), std::f64::consts::TAU * hertz);
        Some(match self.draw.chance(0.7) {
            true => Motor::Position { target, hertz: hertz as f32, damping: ratio as f32, max },
            false => {
                let [stiffness, damping] = [rate * rate, 2.0 * ratio * rate]
                    .map(|it| heft.effort(axis, it * heft.size / span));
                let has_play = self.uses(Feature::Limits, 0.5);
                let play =
                    [(); 2].map(|()| if has_play { (span * self.draw.unit()) as f32 } else { 0.0 });
                Motor::Drive { target, play, speed: 0.0, stiffness, damping, per_mass: false, max }
            }
        })
    }
}
