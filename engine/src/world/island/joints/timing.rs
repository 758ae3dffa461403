//! How long a step may be, for the joints.

use super::layout::Law;
use crate::math::{across, max, min};
use crate::tolerance::{BOUNCE_SPEED, LONGEST_STEP, STEP_TURN};
use crate::world::island::Island;
use crate::world::island::timing::INSTANT;

/// Radians of a turn, a swing or a spring that a step takes: in a few joints, whose period shows, and
/// of a swing or a spring in any. Larger, and a whirling body's period is out by over 0.4%.
const PHASE: [f64; 2] = [0.15, 0.55];
/// The most steps in a sixtieth of a second for each: the first is shared among the joints, and the
/// contacts that bear a load.
const STEPS: [f64; 2] = [32.0, 2.0];

/// The steps that turning may ask for, however large the island is.
const STEPS_TO_TURN: f64 = 8.0;
/// Metres a second. A joint that is being opened faster than this takes an impact.
const JERK: f64 = 0.02;
/// Seconds after which a pace that has not been needed is halved.
const PATIENCE: f64 = 4.0;

impl Island {
    /// A few joints get the steps that show a swing's period truly. Steps whose length followed the
    /// swing would pump it or run it down, so the most that it has lately needed are kept.
    pub(super) fn set_the_pace(&mut self, dt: f64) {
        let (most, [turning, ringing]) =
            ((STEPS[0] / self.joints.list.len() as f64).floor(), self.rates());
        let needed = min((LONGEST_STEP * max(turning, ringing) / PHASE[0]).ceil(), most);
        let (held, left) =
            (min(self.joints.pace.floor(), most), self.joints.pace.fract() - dt / PATIENCE);
        self.joints.pace = match () {
            () if needed >= held => needed + 0.99,
            () if left > 0.0 => held + left,
            () => max((0.5 * held).floor(), needed) + 0.99,
        };
    }

    pub(in crate::world::island) fn longest_for_the_joints(&mut self) -> f64 {
        let [turning, ringing] = self.rates();
        let shortest = min(self.budget.shortest_step(), LONGEST_STEP / STEPS_TO_TURN);
        // A step of a net costs too much to take twice, and stiffening keeps it steady.
        let steps = if self.budget.is_a_net { 1.0 } else { STEPS[1] * self.budget.care };
        let for_loads = max(PHASE[1] / ringing, LONGEST_STEP / steps);
        let loaded = self.links.iter().filter(|link| link.contact.is_loaded).count();
        let pace = min(self.joints.pace, STEPS[0] / (self.joints.list.len() + loaded) as f64);
        min(
            min(for_loads, LONGEST_STEP / pace.floor()),
            max(STEP_TURN / turning / self.budget.rigour(), shortest),
        )
    }

    /// When a joint is first jerked or meets a limit, if that is within `span`. Spread over a move, a
    /// impact would pass for a steady load.
    pub(in crate::world::island) fn first_jerk(&self, span: f64, is_a_heap: bool) -> f64 {
        let mut first = span;
        for joint in &self.joints.list {
            let (motions, mut jerk) = (joint.motions(&self.members), 0.0);
            for row in &self.joints.rows[joint.rows.clone()] {
                let Law::Limit([low, high]) = row.law else { continue };
                let (rate, turns) = (row.gradient.rate(motions), row.measure.turns());
                let gap = if rate < 0.0 { row.position - low } else { high - row.position };
                let speed = rate.abs() * if turns { joint.reach } else { 1.0 };
                if low == high || gap <= joint.closed_within(turns) {
                    jerk += speed * speed;
                } else if speed > BOUNCE_SPEED.into() && !is_a_heap {
                    first = min(first, max(gap / rate.abs(), INSTANT));
                }
            }
            if jerk > JERK * JERK && !(joint.is_open && joint.tug.is_some()) && !self.is_stalled {
                return INSTANT;
            }
        }
        first
    }

    /// In radians a second: the fastest that an arm is turning, and that a load or a spring would ring.
    fn rates(&mut self) -> [f64; 2] {
        if let Some(rates) = self.joints.rates {
            return rates;
        }
        let mut turning = 0.0;
        let mut ringing = if self.system.joints.is_direct() { self.ringing() } else { 0.0 };
        for joint in self.joints.list.iter().filter(|it| !it.is_broken) {
            let (motions, pose) = (joint.motions(&self.members), &joint.pose);
            let mut swings = |way: glam::DVec3, tip: glam::DVec3| {
                // Rounding leaves a wheel's anchor a hair off its centre.
                if way.length_squared() > joint.slop[0] * joint.slop[0] {
                    turning = max(turning, tip.length_squared() / way.length_squared());
                }
            };
            for side in (0..2).filter(|_| joint.joint.is_some()) {
                swings(pose.arms[side], motions[side][1].cross(pose.arms[side]));
                if joint.is_oriented {
                    swings(pose.poles()[side], motions[side][1].cross(pose.poles()[side]));
                }
            }
            for row in &self.joints.rows[joint.rows.clone()] {
                match row.law {
                    Law::Spring { stiffness, damping, .. } => {
                        let [a, b] =
                            joint.sides.map(|side| &self.members[side as usize].moving.rigid);
                        let inverse = (a.inverse_mass + b.inverse_mass)
                            / if row.measure.turns() { joint.reach * joint.reach } else { 1.0 };
                        // However light its bodies are, its damping lets it ring no faster than this.
                        let most = 2.0 * stiffness / max(damping, f64::MIN_POSITIVE);
                        ringing = max(ringing, min(stiffness * inverse, most * most));
                    }
                    Law::Brace if joint.load > 0.0 || joint.is_taut(&self.joints.rows) => {
                        let sway = joint.relative_motion(&self.members)[0];
                        swings(pose.offset, across(sway, pose.offset.normalize_or_zero()));
                    }
                    _ => {}
                }
            }
        }
        *self.joints.rates.insert([turning, ringing].map(f64::sqrt))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use crate::testing::*;
    use crate::{JointDef, Motor, World, WorldSettings};

    /// A ball on a vertical slider over a crate, which stands on the floor or is fixed.
    fn sprung(is_on_the_floor: bool, motor: Motor) -> World {
        let mut world = World::new(map_of(&[floor()]), WorldSettings::default()).unwrap();
        let base = if is_on_the_floor { crate_at(0.0, 0.5) } else { post_at(0.0, 0.5) };
        let [base, ball] = [base, ball_at(0.0, 2.0)].map(|it| world.add_body(&it).unwrap());
        let slider = JointDef::slider(Vec3::Y * 2.0, Vec3::Y).unwrap();
        world.add_joint(base, ball, &slider.motor(motor)).unwrap();
        world
    }

    #[test]
    fn a_spring_that_is_too_damped_to_ring_takes_few_steps() {
        let mut world = sprung(false, Motor::spring(0.0, 20.0, 8.0));
        assert_work("moves", 2 * 20, || (0..20).for_each(|_| world.step()));
    }

    #[test]
    fn a_contact_that_bears_a_load_takes_its_share_of_the_steps() {
        let mut world = sprung(true, Motor::spring(0.0, 60.0, 0.0));
        world.step();
        assert_work("moves", 17 * 20, || (0..20).for_each(|_| world.step()));
    }
}
