//! What each kind of solve asks of the joints, and what is kept of the answer.
//!
//! A spring's force is taken half way through the move, and given half before it and half after: the
//! implicit midpoint rule, which keeps its energy. One that is too stiff for the step would ring from
//! step to step, so its second half leans towards the force at the end instead.

use glam::{DMat3, DVec3};

use super::layout::{Law, Measure, Row, beyond};
use super::stiffening::MOST_TURN;
use super::{Coupling, Couplings};
use crate::math::{across, max, min};
use crate::solver::{Activity, JointRow};
use crate::world::island::goal::{Goal, Overlaps};
use crate::world::island::strength::KINEMATIC_STRENGTH;
use crate::world::island::timing::INSTANT;
use crate::world::island::whole::note_push;
use crate::world::island::{Island, Member, Role};

/// The share of the speed that its impulse would give its whole island by which a joint in a loop
/// gives way. Smaller, and a taut bridge or joints that disagree press without bound.
const GIVE: f64 = 1e-3;
/// The same for one that is open, as it is drawn together or towed: contacts in its way must win.
const OPEN_GIVE: f64 = 0.2;
/// The share of its slop that a move may miss by.
const NEWTON: f64 = 0.06;
/// The share of its error that a step takes back. Larger, and a taut bridge rings.
const TAKEN_BACK: f64 = 0.1;
/// A correction swings no rod by much more than this share of its length.
const SHORT: f64 = 0.25;

/// One row of a joint, in one solve.
struct Asked<'a> {
    row: &'a Row,
    joint: &'a Coupling,
    members: &'a [Member],
    /// What a unit of its impulse would do to its speed, if its bodies were free.
    inverse_mass: f64,
    /// Whether the joint is a rod, or a rope at its length.
    is_taut: bool,
}

impl Asked<'_> {
    fn slop(&self) -> f64 {
        self.joint.slop[usize::from(self.row.measure.turns())]
    }

    /// The speeds that end a `step` within the limits, or nearer to them by no more than `back`.
    fn within(&self, [low, high]: [f64; 2], step: f64, back: f64) -> [f64; 2] {
        let (position, error) = (self.row.position, self.row.error());
        let kept = error - min(max(error, -back), back);
        let ends = if low == high { [kept; 2] } else { [min(kept, 0.0), max(kept, 0.0)] };
        [(low + ends[0] - position) / step, (high + ends[1] - position) / step]
    }

    /// A motor's `speed`, but for one that would take a size through zero in a `step`.
    fn reeled(&self, speed: f64, step: f64) -> f64 {
        match self.row.measure {
            Measure::Axis(axis) if axis.is_a_size() => {
                max(speed, min(2.0 * self.slop() - self.row.position, 0.0) / step)
            }
            _ => speed,
        }
    }

    fn for_a_move(&self, step: f64, span: f64, out: &mut JointRow) {
        let (row, half) = (self.row, 0.5 * step);
        match row.law {
            Law::Limit(limits) => {
                let back = if self.joint.is_open || self.joint.keeps_its_gap {
                    0.0
                } else {
                    TAKEN_BACK * min(row.error().abs(), self.slop()) * step / span
                };
                out.speeds = self.within(limits, step, back);
            }
            Law::Motor { speed, most } => {
                (out.speeds, out.most) = ([self.reeled(speed, step); 2], most * half)
            }
            Law::Spring { rest: rest @ [low, high], speed, stiffness, damping, most } => {
                let force = damping * speed - stiffness * beyond(row.position, rest);
                spring(force, stiffness * half + damping, (half, most), out);
                // An end of its play that it is short of counts once the middle of the move is past it.
                if low < high && row.position >= low {
                    out.speeds[0] = (low - row.position) / half;
                }
                if low < high && row.position <= high {
                    out.speeds[1] = (high - row.position) / half;
                }
            }
            Law::Brace => {
                self.brace(half, true, out);
                self.hold_sway(step, out);
            }
            Law::Unused => {}
        }
        out.speeds = out.speeds.map(|speed| speed - row.miss / step);
    }

    fn for_a_landing(&self, step: f64, out: &mut JointRow) {
        let (row, half) = (self.row, 0.5 * step);
        match row.law {
            Law::Limit([low, high]) => {
                // A limit that bore the move is closed, though its curve has left a gap.
                let near = if row.moved == 0.0 {
                    self.joint.closed_within(row.measure.turns())
                } else {
                    self.slop()
                };
                // It gives way only to more than the move's impulse, or a steady load would leave it moving.
                let still = if step > 0.0 { out.softness * row.moved } else { 0.0 };
                if row.position <= low + near || low == high {
                    out.speeds[0] = still;
                }
                if row.position >= high - near || low == high {
                    out.speeds[1] = still;
                }
            }
            Law::Motor { speed, most } => {
                (out.speeds, out.most) = ([self.reeled(speed, step); 2], most * half)
            }
            Law::Spring { rest: rest @ [low, high], speed, stiffness, damping, most } => {
                let pace =
                    step * ((stiffness * self.inverse_mass).sqrt() + damping * self.inverse_mass);
                let lean = (0.5 * (pace - 0.5)).clamp(1e-6, 1.0);
                let at = |[rate, position]: [f64; 2]| match beyond(position, rest) {
                    0.0 if low < high => 0.0,
                    stretch => damping * (speed - rate) - stiffness * stretch,
                };
                let force = (1.0 - lean) * at(row.midway) + lean * at([0.0, row.position]);
                spring(force, lean * (stiffness * half + damping), (half, most), out);
                if low < high && min(row.midway[1], row.position) >= low {
                    out.speeds[0] = f64::NEG_INFINITY;
                }
                if low < high && max(row.midway[1], row.position) <= high {
                    out.speeds[1] = f64::INFINITY;
                }
            }
            Law::Brace => self.brace(half, false, out),
            Law::Unused => {}
        }
    }

    fn for_a_correction(&self, overlaps: Overlaps, out: &mut JointRow) {
        let Law::Limit(limits) = self.row.law else { return };
        let kind = usize::from(self.row.measure.turns());
        let error = self.joint.error[kind];
        let undone = match overlaps {
            Overlaps::Old(most) => f64::from(most) / if kind == 1 { self.joint.reach } else { 1.0 },
            _ => self.joint.opened()[kind],
        };
        let share = if undone < error { undone / error } else { 1.0 };
        out.speeds = self.within(limits, 1.0, share * self.row.error().abs());
    }

    /// A move across a rod lengthens it, which its own row does not know. One that is short beside the
    /// `widest` opening would overshoot from side to side, so it keeps its direction.
    fn steady(&self, widest: f64, out: &mut JointRow) {
        if self.is_taut && widest > max(SHORT * self.joint.pose.offset.length(), self.slop()) {
            (out.speeds, out.most) = ([0.0; 2], f64::INFINITY);
            out.softness = GIVE * self.inverse_mass;
        }
    }

    /// A rod that would swing further in a `step` than Newton's method can follow is slowed. Steps are
    /// kept short enough for it while they can be.
    fn hold_sway(&self, step: f64, out: &mut JointRow) {
        let (offset, sway) = (self.joint.pose.offset, self.joint.relative_motion(self.members)[0]);
        let most = MOST_TURN * max(offset.length(), self.slop()) / step;
        let speed = across(sway, offset.normalize_or_zero()).length();
        if self.is_taut && speed > most {
            // Rest is among the speeds that it allows, so it disagrees with no other row.
            let own = self.row.gradient.rate(self.joint.motions(self.members));
            let kept = own.abs() * 0.5 * most / speed;
            (out.speeds, out.most) = ([-kept, kept], f64::INFINITY);
            out.softness = GIVE * self.inverse_mass;
        }
    }

    /// As a mass between the two anchors, which keeps the speed that it had before gravity acted for `time`.
    fn brace(&self, time: f64, begins_a_step: bool, out: &mut JointRow) {
        let Some((mass, kept)) = self.joint.added_mass(self.inverse_mass) else { return };
        let falls =
            self.joint.sides.map(|side| self.members[side as usize].moving.rigid.acceleration);
        let speed = self.row.gradient.rate(self.joint.motions(self.members))
            - time * self.row.gradient.rate(falls);
        out.most = f64::INFINITY;
        (out.speeds, out.softness) =
            ([speed * if begins_a_step { kept } else { 1.0 }; 2], 1.0 / mass);
    }
}

/// For a `force` that falls by `slope` for each unit of speed, and acts for a `time`.
fn spring(force: f64, slope: f64, (time, most): (f64, f64), out: &mut JointRow) {
    (out.speeds, out.softness, out.most) = ([force / slope; 2], 1.0 / (slope * time), most * time);
}

impl Island {
    /// Adds the joints to a system that has been loaded.
    pub(in crate::world::island) fn ask_joints(&mut self, goal: Goal) {
        self.system.joints.are_on = false;
        if matches!(
            goal,
            Goal::Ground { .. } | Goal::Correct(Overlaps::InWhatIsFirm | Overlaps::InTheGround)
        ) {
            return;
        }
        if let Goal::Bounce { .. } = goal {
            return self.system.joints.begin(true);
        }
        self.weigh_joints();
        if let Goal::Move { step, .. } | Goal::HoldMove { step } = goal {
            self.foresee(step);
        }
        let give =
            if self.system.joints.has_loops { GIVE / (self.mass * self.budget.care) } else { 0.0 };
        // A small link turns with the whole island behind it, so it must not give by its own size.
        let size = |it: &Coupling| {
            // The ground's arm is from the world's origin.
            let is_grounded = self.members[it.sides[0] as usize].role == Role::Ground;
            max(it.reach, if is_grounded { it.pose.offset } else { it.lever(0) }.length())
        };
        let size = self.joints.list.iter().map(size).fold(0.0, max);
        let widest = match goal {
            Goal::Correct(_) => self.joints.list.iter().map(|it| it.opened()[0]).fold(0.0, max),
            _ => 0.0,
        };
        for joint in &self.joints.list {
            let strength = self.strength_of(joint, goal);
            let gives = joint.is_open && (joint.tug.is_some() || matches!(goal, Goal::Correct(_)));
            let give = if gives { OPEN_GIVE / self.mass } else { give };
            let is_taut = joint.is_taut(&self.joints.rows);
            for place in joint.rows.clone() {
                let row = &self.joints.rows[place];
                let of =
                    |place: usize| self.system.joints.nodes[place / 3].inverse_masses[place % 3];
                // The two ways across are alike, or the choice of them would matter.
                let inverse_mass = match row.measure {
                    Measure::Sway(which) => 0.5 * (of(place - which) + of(place - which + 1)),
                    _ => of(place),
                };
                let out = &mut self.system.joints.nodes[place / 3].rows[place % 3];
                let asked = Asked { row, joint, members: &self.members, inverse_mass, is_taut };
                let softness = if row.measure.turns() { give / (size * size) } else { give };
                let most = strength[usize::from(row.measure.turns())];
                *out = JointRow { softness, most, activity: out.activity, ..JointRow::UNUSED };
                match goal {
                    _ if joint.is_broken => {}
                    Goal::Move { step, span } => {
                        asked.for_a_move(step, span, out);
                        out.impulse = 0.5 * step * row.load;
                        // With nothing taken back, it must give way only to a change of its load.
                        if joint.keeps_its_gap && matches!(row.law, Law::Limit(_)) {
                            out.speeds = out.speeds.map(|it| it + out.softness * out.impulse);
                        }
                    }
                    Goal::Land { step, .. } => {
                        asked.for_a_landing(step, out);
                        out.impulse = 0.5 * step * row.load;
                    }
                    Goal::Correct(_) if matches!(row.law, Law::Brace) => asked.steady(widest, out),
                    Goal::Correct(overlaps) => asked.for_a_correction(overlaps, out),
                    Goal::HoldMove { step } if matches!(row.law, Law::Brace) => {
                        asked.hold_sway(step, out)
                    }
                    _ if !matches!(row.law, Law::Limit(_)) => {}
                    // It takes back no error, which in an instant would take an enormous speed.
                    Goal::HoldMove { step } => asked.for_a_move(step, f64::INFINITY, out),
                    _ => asked.for_a_landing(0.0, out),
                }
            }
        }
        self.system.joints.begin(false);
    }

    /// The most impulse, and angular impulse, of each of its rows. A kinematic body pulls no harder than
    /// it pushes, so what it tows into a wall stays out of the wall, and the joint opens.
    fn strength_of(&self, joint: &Coupling, goal: Goal) -> [f64; 2] {
        let Some(side) = joint.tug else { return [f64::INFINITY; 2] };
        let step = match goal {
            Goal::Move { step, .. } | Goal::Land { step, .. } | Goal::HoldMove { step } => step,
            Goal::Hold => 0.0,
            _ => return [f64::INFINITY; 2],
        };
        let tug = &self.members[joint.sides[side] as usize].moving;
        let anchor = tug.centre() + joint.pose.arms[side];
        // A kinematic body that strikes what is towed must give way first.
        let (mut speed, mut reach) = (self.first_speed, joint.reach);
        for Member { moving, .. } in &self.members[..self.dynamic] {
            let arm = moving.centre() - tug.centre();
            let towed = tug.rigid.velocity.length()
                + tug.rigid.spin.length() * (arm.length() + moving.reach);
            speed = max(speed, moving.speed() + towed + (moving.pull + 1.0) * step);
            reach = max(reach, moving.centre().distance(anchor) + moving.reach);
        }
        // A joint may have to work through a lever, or beside a motor.
        [1.0, reach].map(|arm| KINEMATIC_STRENGTH * KINEMATIC_STRENGTH * self.mass * speed * arm)
    }

    fn weigh_joints(&mut self) {
        if std::mem::replace(&mut self.joints.is_weighed, true) {
            return;
        }
        let (rows, _) = self.joints.rows.as_chunks::<3>();
        self.system.joints.weigh(
            |body| &self.members[body as usize].moving.rigid,
            |place, node| {
                let [a, b, c] = rows[place].each_ref().map(|row| &row.gradient);
                let angular =
                    |it: usize| DMat3::from_cols(a.angular[it], b.angular[it], c.angular[it]);
                node.linear = DMat3::from_cols(a.linear, b.linear, c.linear);
                node.angular = [angular(0), angular(1)];
            },
        );
    }

    /// Finds each row's miss, for a move at the system's velocities. Returns how many times too large
    /// the greatest change of one that matters was.
    fn foresee(&mut self, step: f64) -> f64 {
        let (Couplings { list, rows, ahead, .. }, system) = (&mut self.joints, &self.system);
        if step <= INSTANT || self.is_straight {
            rows.iter_mut().for_each(|row| row.miss = 0.0);
            return 0.0;
        }
        let motion = |body: u32| system.velocity(body as usize).map(|it| it.as_dvec3());
        for &body in system.joints.joined() {
            let ([velocity, spin], rigid) =
                (motion(body), &self.members[body as usize].moving.rigid);
            ahead[body as usize] =
                (rigid.frame.origin + velocity * step, rigid.rotation_after(spin, step));
        }
        // With no contacts to hide it, what a few joints miss by would build up from swing to swing.
        let fineness =
            if self.budget.contacts == 0 { min(list.len() as f64 / 16.0, 1.0) } else { 1.0 };
        let (mut worst, allowed) = (0.0, NEWTON * fineness * fineness * fineness);
        for joint in list.iter().filter(|joint| !joint.is_broken) {
            let motions = joint.sides.map(motion);
            let pose = joint.pose_at(joint.sides.map(|side| ahead[side as usize]), motions, step);
            // A sum of squares, so that the way in which the rows happen to lie does not matter.
            let mut squared = 0.0;
            for place in joint.rows.clone() {
                let (row, solved) =
                    (&mut rows[place], &system.joints.nodes[place / 3].rows[place % 3]);
                let Some(end) = row.measure.position(&pose, &row.gradient) else { continue };
                let miss = end - row.position - step * row.gradient.rate(motions);
                let is_past = matches!(row.law, Law::Limit([low, high]) if end < low || end > high);
                if solved.activity != Activity::Idle || is_past {
                    let slops = (miss - row.miss) / joint.slop[usize::from(row.measure.turns())];
                    squared += slops * slops;
                }
                row.miss = miss;
            }
            worst = max(worst, squared);
        }
        worst.sqrt() / allowed
    }

    /// After a solve for a move. Unless that was near enough, or `worst` shows that it is getting no
    /// nearer, this aims the rows again for another.
    pub(in crate::world::island) fn aim_again(&mut self, step: f64, worst: &mut f64) -> bool {
        // Each row's speeds hold its miss, which is taken out before the new one is put in.
        let shift = |island: &mut Self, sense: f64| {
            let solved = island.system.joints.nodes.iter_mut().flat_map(|node| &mut node.rows);
            for (solved, row) in solved.zip(&island.joints.rows) {
                solved.speeds = solved.speeds.map(|speed| speed + sense * row.miss / step);
            }
        };
        shift(self, 1.0);
        let miss = self.foresee(step);
        shift(self, -1.0);
        miss > 1.0 && miss < std::mem::replace(worst, miss)
    }

    /// What the solve gave a joint's second body, and its moment about the anchor.
    pub(super) fn impulse_of(&self, joint: &Coupling) -> [DVec3; 2] {
        let (mut push, mut turn) = (DVec3::ZERO, DVec3::ZERO);
        for node in &self.system.joints.nodes[joint.rows.start / 3..joint.rows.end.div_ceil(3)] {
            (push, turn) =
                (push + node.linear * node.impulses(), turn + node.angular[1] * node.impulses());
        }
        [push, turn - joint.pose.arms[1].cross(push)]
    }

    /// Breaks the joint that the solve has loaded furthest past its strength, and says whether
    /// there was one.
    pub(in crate::world::island) fn break_a_joint(&mut self, goal: Goal) -> bool {
        let mut worst = (1.0, None);
        for (place, joint) in self.joints.list.iter().enumerate() {
            if joint.is_broken || joint.breaking == [f64::INFINITY; 2] {
                continue;
            }
            let (now, moved) =
                (self.impulse_of(joint), f64::from(!matches!(goal, Goal::Move { .. })));
            let all =
                [0, 1].map(|kind| joint.impulse[kind] + joint.moved[kind] * moved + now[kind]);
            for (impulse, most) in all.iter().zip(joint.breaking) {
                if impulse.length() > worst.0 * most {
                    worst = (min(impulse.length() / most, f64::MAX), Some((place, all)));
                }
            }
        }
        let Some((place, impulse)) = worst.1 else { return false };
        let joint = &mut self.joints.list[place];
        (joint.is_broken, joint.impulse, joint.error, joint.load) = (true, impulse, [0.0; 2], 0.0);
        self.joints.rows[joint.rows.clone()].iter_mut().for_each(|row| row.law = Law::Unused);
        self.joints.subspaces.are_found = false;
        true
    }

    /// Once the bodies have their velocities.
    pub(in crate::world::island) fn keep_joints(&mut self, goal: Goal) {
        for place in 0..self.joints.list.len() {
            let impulse = self.impulse_of(&self.joints.list[place]);
            let joint = &mut self.joints.list[place];
            *if let Goal::Move { .. } = goal { &mut joint.moved } else { &mut joint.landed } =
                impulse;
            if impulse != [DVec3::ZERO; 2] {
                note_push(&mut self.members, self.dynamic, joint.sides);
            }
            let motions = joint.motions(&self.members);
            for place in joint.rows.clone() {
                let (row, solved) = (
                    &mut self.joints.rows[place],
                    &self.system.joints.nodes[place / 3].rows[place % 3],
                );
                let is_pinned = matches!(solved.activity, Activity::Pushing | Activity::Pulling);
                joint.is_open |= is_pinned && matches!(row.law, Law::Limit(_));
                match goal {
                    Goal::Move { step, .. } => {
                        let rate = row.gradient.rate(motions) + row.miss / step;
                        (row.midway, row.moved) =
                            ([rate, row.position + 0.5 * step * rate], solved.impulse);
                    }
                    Goal::Land { step, span } => {
                        row.load =
                            row.load * (1.0 - step / span) + (row.moved + solved.impulse) / span;
                    }
                    _ => {}
                }
            }
        }
    }
}
