//! A joint's coordinates, and how far they are from what it allows, from its bodies' poses alone.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::extremes::{Limited, greatest};
use super::pose::Pose;
use crate::scene::{Adjustment, Axis, Freedom, Joint, Motor};

/// Radians. Whole turns are counted while a tick's turn is less than the first, and the swing, at
/// half a turn of which the twist has no meaning, is less than the second.
const COUNTABLE: [f64; 2] = [1.5, 2.8];
/// Radians. A twist that was so near to its limits is taken to be on the same turn as they are.
const HELD: f64 = 0.1;

/// A joint that is in the world.
#[derive(Clone, Debug)]
pub struct Link<'a> {
    pub joint: &'a Joint,
    /// By number. `None` is the world.
    pub bodies: [Option<usize>; 2],
    /// Each end's frame, in its body's.
    pub ends: [Pose; 2],
    pub freedoms: [Freedom; Axis::NAMED.len()],
    /// Each end's frame in the world, when last seen.
    pub frames: [Pose; 2],
    coordinates: [f64; Axis::NAMED.len()],
    /// Whether the twist's whole turns are known.
    pub is_counted: bool,
    pub twist_axis: Axis,
}

fn is_narrow(limits: [f32; 2]) -> bool {
    limits.iter().all(|it| it.abs() < std::f32::consts::PI)
}

impl<'a> Link<'a> {
    /// `poses` are those of its bodies as it is added.
    pub fn new(joint: &'a Joint, bodies: [Option<usize>; 2], poses: [Pose; 2]) -> Self {
        let frames = joint.frames().map(|(anchor, rotation)| Pose::new(anchor, rotation));
        let (ends, freedoms) = ([0, 1].map(|it| poses[it].see(frames[it])), joint.freedoms());
        let coordinates = Default::default();
        let mut link = Self {
            joint,
            bodies,
            ends,
            freedoms,
            frames,
            coordinates,
            is_counted: true,
            twist_axis: Axis::AboutX,
        };
        link.twist_axis = link.best_axis().unwrap_or(Axis::AboutX);
        link.read(0.0);
        link
    }

    pub fn coordinate(&self, axis: Axis) -> f64 {
        self.coordinates[axis as usize]
    }

    pub fn freedom(&self, axis: Axis) -> Freedom {
        self.freedoms[axis as usize]
    }

    /// The turning axis that is freer than both the others, or else the only one that is locked.
    fn best_axis(&self) -> Option<Axis> {
        let rank = |Freedom { limits, motor, friction }| match (limits, motor) {
            (Some([low, high]), _) if low == high => 0,
            (Some(limits), _) if is_narrow(limits) => 1,
            (Some(_), _) => 2,
            (_, Some(Motor::Position { hertz: it, .. } | Motor::Drive { stiffness: it, .. }))
                if it > 0.0 =>
            {
                2
            }
            (_, Some(_)) => 5,
            _ if friction.is_some_and(|it| it > 0.0) => 3,
            _ => 4,
        };
        let cone = self.freedom(Axis::Swing);
        let most =
            |axis| if axis == Axis::AboutX || cone.limits.is_none() { 5 } else { rank(cone) };
        let mut ranked = Axis::TURNING.map(|it| (rank(self.freedom(it)).min(most(it)), it));
        ranked.sort_unstable();
        match ranked {
            [_, (second, _), (first, axis)] if first > second => Some(axis),
            [(0, axis), (1.., _), _] => Some(axis),
            _ => None,
        }
    }

    pub fn adjust(&mut self, adjustment: Adjustment) {
        for (axis, Adjustment { limits, motor, .. }) in adjustment.by_axis(self.joint.kind) {
            self.set(axis, |own| own.limits = limits.unwrap_or(own.limits));
            self.set(axis, |own| own.motor = motor.unwrap_or(own.motor));
        }
    }

    /// A twist gives way to a better axis if it is locked at zero, or if that one was until now.
    fn set(&mut self, axis: Axis, change: impl Fn(&mut Freedom)) {
        let was_shut = self.freedom(axis).limits == Some([0.0; 2]);
        change(&mut self.freedoms[axis as usize]);
        let own = self.freedom(self.twist_axis).limits;
        let may_take = |&best: &Axis| {
            own == Some([0.0; 2]) || (best == axis && was_shut && own.is_some_and(is_narrow))
        };
        self.twist_axis = self.best_axis().filter(may_take).unwrap_or(self.twist_axis);
        self.read(self.coordinate(self.twist_axis));
    }

    /// Its bodies have come to these `poses`, and one has turned against the other by about `turn`.
    pub fn follow(&mut self, poses: [Pose; 2], turn: f64) {
        let axis = self.twist_axis;
        let is_held = self.is_counted && self.excess(axis) < HELD;
        let range = self.freedom(axis).limits.map(|it| it.map(f64::from));
        self.frames = [0, 1].map(|end| poses[end].carry(self.ends[end]));
        match range.filter(|[low, high]| is_held && high - low < TAU) {
            Some([low, high]) => self.read(low.midpoint(high)),
            None => {
                let (before, swung) = (self.coordinate(axis), self.swing());
                self.read(before);
                // A spin that comes and goes within the tick shows only in how far it has got.
                let turns = [turn, (self.coordinate(axis) - before).abs()];
                // The nearer it passes to half a turn of swing, the more that twists it.
                let widest = (swung + self.swing() + turn) / 2.0;
                self.is_counted &= turns.iter().all(|&it| it < COUNTABLE[0])
                    && self.swing() < COUNTABLE[1]
                    && turn <= (TAU - COUNTABLE[0]) * libm::cos(widest / 2.0);
            }
        }
    }

    /// Splits the turn as swing × twist, with the twist on the whole turn that is nearest to `near`.
    fn read(&mut self, near: f64) {
        let Pose { position, rotation } = self.frames[0].see(self.frames[1]);
        let index = self.twist_axis as usize - Axis::AboutX as usize;
        let half = libm::atan2(rotation.xyz()[index], rotation.w);
        let (sine, cosine) = libm::sincos(half);
        let swing = rotation * DQuat::from_vec4((DVec3::AXES[index] * -sine).extend(cosine));
        let angle = 2.0 * libm::atan2(swing.xyz().length(), swing.w);
        let mut turns = swing.xyz().normalize_or_zero() * angle;
        turns[index] = 2.0 * half + TAU * ((near - 2.0 * half) / TAU).round();
        let (DVec3 { x, y, z }, aim) = (position, rotation * DVec3::X);
        let between = libm::atan2(libm::hypot(aim.y, aim.z), aim.x);
        let (distance, radius) = (position.length(), libm::hypot(y, z));
        self.coordinates = [x, y, z, turns.x, turns.y, turns.z, between, distance, radius];
    }

    /// The angle by which the twist's axis is tilted.
    fn swing(&self) -> f64 {
        let tilts =
            Axis::TURNING.map(|it| if it == self.twist_axis { 0.0 } else { self.coordinate(it) });
        DVec3::from(tilts).length()
    }

    /// How far the coordinate is outside its limits.
    fn excess(&self, axis: Axis) -> f64 {
        let Some([low, high]) = self.freedom(axis).limits else { return 0.0 };
        let now = self.coordinate(axis);
        greatest([f64::from(low) - now, now - f64::from(high), 0.0])
    }

    /// In metres: how far the second anchor is from where it may be.
    pub fn gap(&self) -> f64 {
        let offset = DVec3::from(Axis::SLIDING.map(|axis| self.excess(axis))).length();
        greatest([offset, self.excess(Axis::Distance), self.excess(Axis::Radius)])
    }

    /// In radians: how far the second frame is turned from how it may be.
    pub fn misalignment(&self) -> f64 {
        let excess = |axis: Axis| match axis == self.twist_axis {
            // The more it has swung, the less of a turn it takes to change the twist.
            true if self.is_counted => self.excess(axis) * libm::cos(self.swing() / 2.0),
            true => 0.0,
            false => self.excess(axis),
        };
        DVec3::from(Axis::TURNING.map(excess)).length().at_least(self.excess(Axis::Swing))
    }

    /// Whether it has limits of twist that cannot be measured, as the count of its turns is lost.
    pub fn is_in_doubt(&self) -> bool {
        !self.is_counted && self.freedom(self.twist_axis).limits.is_some()
    }
}
