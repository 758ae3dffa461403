//! The `joint` law, and the cases in which physics leaves a joint no way to hold.

use glam::{DQuat, DVec3};

use super::Law;
use super::overlaps::Overlaps;
use super::part::Role;
use super::stage::Other;
use super::state::angle_between;
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{Limited, Link};
use crate::scene::{JointKind, limits::MAX_SPEED};
use crate::wording::{length, number};

/// In metres and in radians.
const ALLOWED: [f64; 2] = [0.001, 0.01];
/// The share of those within which a joint is closed.
const CLOSED: f64 = 0.5;
/// Ticks on end for which an open one must be so, since it may be only swinging past.
const TICKS_TO_CLOSE: u32 = 3;

/// Where a body with locked axes was put, and how far it has since turned about each axis.
#[derive(Clone, Copy)]
struct Berth {
    centre: DVec3,
    rotation: DQuat,
    turned: DVec3,
}

pub struct Joints {
    /// By joint: for how many more ticks it must be seen closed, before it is held to the law.
    open_for: Vec<u32>,
    /// By joint: how far the rounding of its bodies' poses, as it was added, can have moved its ends.
    doubts: Vec<Option<f64>>,
    berths: Vec<Option<Berth>>,
}

impl Joints {
    pub fn new(joints: usize, things: usize) -> Self {
        Self { open_for: vec![0; joints], doubts: vec![None; joints], berths: vec![None; things] }
    }

    /// The gap and the misalignment that rounding does not explain.
    fn errors(&self, step: &Step, joint: usize, link: &Link) -> [f64; 2] {
        let rounding = rounding(step, link) + self.doubts[joint].unwrap_or_default();
        [(link.gap() - rounding).at_least(0.0), link.misalignment()]
    }

    fn is_open(&self, step: &Step, joint: usize, link: &Link) -> bool {
        let [gap, turn] = self.errors(step, joint, link);
        gap > CLOSED * ALLOWED[0] || turn > CLOSED * ALLOWED[1] || link.is_in_doubt()
    }

    /// Excuses the joints that the start or an event has left open. `is_set` tells those that were added
    /// or given limits, and `is_moved` the things that were put somewhere.
    pub fn place(&mut self, step: &Step, is_set: &[bool], is_moved: &[bool], tick: u32) {
        for (joint, link) in step.stage.linkage.each() {
            // A scene's own poses are exact.
            self.doubts[joint].get_or_insert(if tick == 0 { 0.0 } else { rounding(step, link) });
            let is_new = is_set[joint] || link.bodies.iter().flatten().any(|&it| is_moved[it]);
            if is_new && self.is_open(step, joint, link) {
                self.open_for[joint] = TICKS_TO_CLOSE;
            }
        }
        for thing in step.things().filter(|&it| is_moved[it] && step.part(it).has_locks()) {
            let (centre, rotation) =
                (step.after.state(thing).centre, step.after.state(thing).rotation);
            self.berths[thing] = Some(Berth { centre, rotation, turned: DVec3::ZERO });
        }
    }

    /// Brings the excuses up to the end of `step`, and gives the bodies that have one. What one joint
    /// cannot hold is shared by all that are joined to it.
    pub fn follow(&mut self, step: &Step, overlaps: &Overlaps) -> Vec<usize> {
        let (stage, mut excused) = (step.stage, Vec::new());
        for assembly in &stage.assemblies.all {
            let was_open = assembly.joints.iter().any(|&joint| self.open_for[joint] > 0);
            let is_forced = is_torn(step, assembly.bodies[0])
                || assembly.bodies.iter().any(|&thing| overlaps.is_parting(thing))
                || assembly
                    .joints
                    .iter()
                    .any(|&joint| is_prised(step, overlaps, stage.link(joint)));
            let mut is_excused = was_open;
            for &joint in assembly.joints.iter().filter(|_| was_open || is_forced) {
                let is_open = self.is_open(step, joint, stage.link(joint));
                let ticks = &mut self.open_for[joint];
                *ticks = if is_open { TICKS_TO_CLOSE } else { ticks.saturating_sub(1) };
                is_excused |= is_open;
            }
            excused.extend(assembly.bodies.iter().filter(|_| is_excused));
        }
        excused
    }

    /// `broken` are the joints that the engine let go in this step.
    pub fn judge(&mut self, step: &Step, broken: &[usize], verdict: &mut Verdict) {
        for (joint, link) in step.stage.linkage.each() {
            let mut bodies = link.bodies.into_iter().flatten();
            let Some(thing) = bodies.rfind(|&it| step.part(it).is_dynamic()) else {
                // Nothing holds it now, and it may be open when one of its bodies is made dynamic.
                self.open_for[joint] = TICKS_TO_CLOSE * u32::from(self.is_open(step, joint, link));
                continue;
            };
            let note = |verdict: &mut Verdict, share, clause, says: &dyn Fn() -> String| {
                verdict.note(Law::Joint, share, || Finding {
                    kind: Kind::new(Law::Joint, label(link.joint.kind), clause),
                    thing,
                    place: link.frames[1].position,
                    says: format!("`{}` {clause}{}", link.joint.name, says()),
                });
            };
            if broken.contains(&joint) {
                // It is past what a tail allows.
                let share = if link.joint.breaks_at == [None; 2] { 5.0 } else { 0.0 };
                note(verdict, share, "lets go", &|| ", though it has no `breaks_at`".into());
            } else if self.open_for[joint] == 0 {
                let [gap, turn] = self.errors(step, joint, link);
                note(verdict, gap / ALLOWED[0], "opens", &|| {
                    format!(" by {}, where {} is allowed", length(gap), length(ALLOWED[0]))
                });
                note(verdict, turn / ALLOWED[1], "turns too far", &|| {
                    format!(" by {} rad, where {} rad is allowed", number(turn), ALLOWED[1])
                });
            }
        }
        step.things().for_each(|thing| self.judge_locks(step, thing, verdict));
    }

    fn judge_locks(&mut self, step: &Step, thing: usize, verdict: &mut Verdict) {
        let (part, now) = (step.part(thing), step.after.state(thing));
        let (Some(berth), Some(body)) = (&mut self.berths[thing], part.body) else { return };
        let [slides, turns] =
            [body.locked_position, body.locked_rotation].map(|it| DVec3::from(it.map(f64::from)));
        let moved =
            (((now.centre - berth.centre).abs() - 2.0 * now.rounding) * slides).max(DVec3::ZERO);
        berth.turned += now.spin * turns * step.stage.dt;
        let free = DVec3::ONE - turns;
        let turned = match body.locked_rotation.iter().filter(|&&it| it).count() {
            3 => angle_between(now.rotation, berth.rotation),
            2 => (now.rotation * berth.rotation.conjugate() * free).distance(free),
            // Turns about the other two can bring it to any rotation, so only its spin tells.
            _ => berth.turned.length(),
        };
        let both = [
            (moved.length() / ALLOWED[0], "moves along a locked axis"),
            (turned / ALLOWED[1], "turns about a locked axis"),
        ];
        for (index, (share, clause)) in both.into_iter().enumerate() {
            verdict.note(Law::Joint, share, || {
                let by = [length(moved.length()), format!("{} rad", number(turned))];
                let says = format!("`{}` {clause} by {}", part.name, by[index]);
                let kind = Kind::new(Law::Joint, part.label, clause);
                Finding { kind, thing, place: now.centre, says }
            });
        }
    }
}

fn rounding(step: &Step, link: &Link) -> f64 {
    let of_an_end = |end: usize| {
        let arm = 4.0 * link.ends[end].position.length() * f64::from(f32::EPSILON);
        link.bodies[end].map_or(0.0, |it| step.after.state(it).rounding.length() + arm)
    };
    of_an_end(0) + of_an_end(1)
}

/// Whether a moving kinematic body draws the assembly of `thing`, and something that cannot give holds
/// it back: a joint to anything else that is not dynamic, a locked axis, a solid in its way, or the
/// limit of speed.
fn is_torn(step: &Step, thing: usize) -> bool {
    let Some(assembly) = step.stage.assemblies.of(thing) else { return false };
    let moves = |it: usize| step.part(it).role == Role::Kinematic && !step.path(it).is_still;
    if !assembly.moorings.iter().flatten().any(|&it| moves(it)) {
        return false;
    }
    let is_stopped = |&thing: &usize| {
        let is_solid = |other: Other| other.thing().is_none_or(|it| !step.part(it).is_dynamic());
        let mut contacts =
            [step.before, &step.after].into_iter().flat_map(|it| it.contacts_of(thing));

        let is_moored = step
            .stage
            .assemblies
            .of(thing)
            .is_some_and(|it| !std::ptr::eq(it, assembly) && !it.moorings.is_empty());
        let state = step.after.state(thing);
        let towed = |&tug: &usize| {
            let tug = step.after.state(tug);
            tug.velocity + tug.spin.cross(state.centre - tug.centre)
        };
        let mut velocities = assembly.moorings.iter().flatten().map(towed).chain([state.velocity]);
        // One that is whirled round can strike the map, and be clear of it at both ticks.
        step.part(thing).has_locks()
            || is_moored
            || velocities.any(|it| it.length() > 0.99 * f64::from(MAX_SPEED))
            || step.may_touch_the_map(thing)
            || contacts.any(|it| is_solid(it.other))
    };
    assembly.moorings.len() > 1 || step.cluster_of(thing).iter().any(is_stopped)
}

fn label(kind: JointKind) -> &'static str {
    match kind {
        JointKind::Fixed => "fixed joint",
        JointKind::Ball => "ball joint",
        JointKind::Hinge => "hinge",
        JointKind::Slider => "slider",
        JointKind::Distance => "distance joint",
        JointKind::Generic => "generic joint",
    }
}

/// Whether its own two bodies were put a little way into each other, and are being parted.
fn is_prised(step: &Step, overlaps: &Overlaps, link: &Link) -> bool {
    let [Some(a), Some(b)] = link.bodies else { return false };
    let contact = step.stage.key_of([a.min(b), a.max(b)]).and_then(|key| step.before.contact(key));
    contact.is_some_and(|it| it.depth() > 0.0 && overlaps.is_settling(it.thing))
}
