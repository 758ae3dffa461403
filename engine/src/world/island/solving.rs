//! One solve of an island.

use glam::DVec3;

use super::goal::Goal;
use super::shares::Share;
use super::{Island, Link, Member, Surroundings};
use crate::math::{max, min};
use crate::solver::{Constraint, IterationBudget};
use crate::threads::Run;
use crate::tolerance::{AT_REST, JOINT_SLOP};

/// The most times that a move is solved again for the curves of its joints.
const NEWTON_STEPS: u32 = 6;
/// It has diverged if its miss grows, and is so many times what is allowed.
const LOST: f64 = 200.0;

impl Island {
    pub(super) fn solve(&mut self, around: &Surroundings, goal: Goal) {
        if self.budget.contacts > 0 || !self.joints.is_empty() {
            self.joints.rates = None;
            while self.solve_once(around, goal).is_none() {}
        }
    }

    /// Whether it may be a stack that stands, or one that is just setting off.
    pub(super) fn may_stand(&self) -> bool {
        self.joints.is_empty() && self.dynamic > 1 && self.first_speed < AT_REST.1
    }

    /// It fails, and changes no velocity, if a joint breaks.
    fn solve_once(&mut self, around: &Surroundings, goal: Goal) -> Option<()> {
        self.find_subspaces(goal);
        self.find_opposition();
        if self.budget.is_coarse() {
            self.members.iter_mut().for_each(|member| member.speed = member.moving.speed());
        }
        self.ask_all(around, goal);
        let patches = self.system.constraints.len() + self.joints.size();
        if patches == 0 {
            return Some(());
        }
        self.system.load(self.members.iter().map(|member| &member.moving.rigid), self.drift());
        if !self.joints.is_empty() {
            self.ask_joints(goal);
        }
        let burden = self.shares().iter().map(|it| it.asking.burden).fold(0.0, max).into();
        let iterations = match goal {
            Goal::Correct(_) => {
                let sources = self.shares[..self.runs].iter().flat_map(|it| &it.asking.sources);
                let slop = sources.fold(
                    if self.joints.is_empty() { f64::MAX } else { JOINT_SLOP[0] },
                    |least, it| min(least, self.links[it.link].slop),
                );
                self.budget.iterations_to_correct(patches, slop, self.first_speed < AT_REST.1)
            }
            // The move has just done the sweeps that a stack needs.
            Goal::Land { .. } => {
                IterationBudget { least_sweeps: 0, ..self.budget.iterations(patches, burden) }
            }
            _ => self.budget.iterations(patches, burden),
        };
        let may_stand = matches!(goal, Goal::Move { .. } | Goal::Land { .. }) && self.may_stand();
        let up = may_stand.then(|| -around.settings.gravity.normalize_or_zero());
        let mut sweeps = self.solver.solve(&mut self.system, IterationBudget { up, ..iterations });
        self.budget.has_run_out |= sweeps >= iterations.most_sweeps;
        if self.system.joints.are_on {
            sweeps += self.follow_curves(goal, iterations);
        }
        self.budget.spend(patches, sweeps, std::mem::take(&mut self.system.joints.products));
        let is_kept = matches!(goal, Goal::Move { .. } | Goal::Land { .. } | Goal::Bounce { .. });
        // A bounce goes on from its landing, and cannot be taken back.
        if is_kept && self.break_a_joint(goal) && !matches!(goal, Goal::Bounce { .. }) {
            return None;
        }
        self.take_velocities();
        if is_kept {
            self.keep(goal);
            self.keep_joints(goal);
        }
        Some(())
    }

    /// Solves for a move again until its joints end where they should. Returns the sweeps that this took.
    fn follow_curves(&mut self, goal: Goal, iterations: IterationBudget) -> u32 {
        let (step, span) = match goal {
            Goal::Move { step, span } => (step, Some(span).filter(|_| !self.is_last_try)),
            Goal::HoldMove { step } => (step, None),
            _ => return 0,
        };
        // In a loop, a first answer that misses has rows straining against each other.
        let has_loops = self.system.joints.has_loops;
        if !has_loops && span.is_some_and(|span| self.find_overloads(step, span)) {
            return 0;
        }
        let (mut sweeps, mut worst, mut is_lost) = (0, f64::MAX, false);
        let passes = if self.system.joints.is_direct() { NEWTON_STEPS } else { 1 };
        for pass in 0..passes {
            let last = worst;
            if !self.aim_again(step, &mut worst) {
                if worst <= max(last, LOST) {
                    break;
                }
                // There is no such move. The straight one makes no speed, and is corrected afterwards.
                is_lost = true;
                let was_straight = std::mem::replace(&mut self.is_straight, true);
                self.aim_again(step, &mut worst);
                self.is_straight = was_straight;
            }
            self.system.forget_guesses();
            let most_sweeps = (iterations.most_sweeps >> (1 + pass)).max(2);
            sweeps += self.solver.solve(
                &mut self.system,
                IterationBudget { least_sweeps: 0, most_sweeps, ..iterations },
            );
            if is_lost {
                break;
            }
        }
        if let Some(span) = span.filter(|_| has_loops) {
            self.find_overloads(step, span);
        }
        sweeps
    }

    /// Only the change is rounded, so a body that was not pushed keeps its bits.
    fn take_velocities(&mut self) {
        let drift = self.drift();
        let mut gained = DVec3::ZERO;
        for (place, Member { moving, .. }) in self.members[..self.dynamic].iter_mut().enumerate() {
            let (rigid, [velocity, spin]) = (&mut moving.rigid, self.system.velocity(place));
            let change = (velocity - (rigid.velocity - drift).as_vec3()).as_dvec3();
            rigid.velocity += change;
            rigid.spin += (spin - rigid.spin.as_vec3()).as_dvec3();
            gained += change / rigid.mobility();
        }
        if !self.joints.reaches_past(self.dynamic) {
            self.take_back_momentum(gained);
        }
    }

    /// Sweeps round the momentum, tick after tick if the bodies press on each other. Where nothing else
    /// has a share of it, what was `gained` is taken from all that were pushed, as one speed. It is the
    /// heavy ones that were rounded, and a light one would feel their share.
    fn take_back_momentum(&mut self, gained: DVec3) {
        let Self { system, members, pushed, .. } = self;
        let bodies = &mut members[..self.dynamic];
        let is_loaded =
            |it: &&Constraint| system.rows[it.rows.clone()].iter().any(|row| row.impulse != 0.0);
        pushed.clear();
        for sides in system.constraints.iter().rev().filter(is_loaded).map(|it| it.bodies) {
            if sides[0].max(sides[1]) as usize >= bodies.len() {
                return;
            }
            pushed.extend(sides);
        }
        pushed.extend(system.joints.joined());
        pushed.sort_unstable();
        pushed.dedup();
        let mass_of = |&place: &u32| 1.0 / bodies[place as usize].moving.rigid.mobility();
        let speed = gained / pushed.iter().map(mass_of).sum::<f64>();
        pushed.iter().for_each(|&place| bodies[place as usize].moving.rigid.velocity -= speed);
    }

    /// Gives the system the constraints of every link.
    fn ask_all(&mut self, around: &Surroundings, goal: Goal) {
        // Each of the two common goals gets a copy of the loop, with the others left out.
        self.each_run(|island, run| match goal {
            Goal::Move { step, span } => island.ask_run(around, run, Goal::Move { step, span }),
            Goal::Land { step, span } => island.ask_run(around, run, Goal::Land { step, span }),
            _ => island.ask_run(around, run, goal),
        });
        self.system.clear();
        for Share { asking, .. } in &mut self.shares[..self.runs] {
            asking.first = self.system.constraints.len();
            self.system.take_in(&mut asking.constraints, &mut asking.rows);
        }
    }

    #[inline(always)]
    fn ask_run(&self, around: &Surroundings, run: Run<Link, Share>, goal: Goal) {
        let first = if let Goal::Ground { .. } = goal { self.first_on_the_ground } else { 0 };
        run.share.asking.clear();
        for (place, link) in (run.first..).zip(run.items) {
            if link.contact.is_near() && place >= first {
                self.ask(around, (place, link), goal, run.share);
            }
        }
    }
}
