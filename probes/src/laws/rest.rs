//! The `rest` law: what can stand stands and does not creep, and what has stopped falls asleep.

use glam::{DQuat, DVec3};

use super::Law;
use super::overlaps::Overlaps;
use super::stage::Other;
use super::state::angle_between;
use super::statics::{Bearing, bearings, carrier_of};
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{Limited, least};
use crate::scene::MapPiece;
use crate::wording::{length, number};

/// In m/s: 10 mm a minute.
const CREEP: f64 = 0.01 / 60.0;
/// Metres that a body may move as it beds in: the depth of a rest, and as much again each way.
const BEDDING: f64 = 0.0015;
/// Radians. A body that has tipped so far on its support has not crept but fallen.
const TIPPED: f64 = 0.05;
/// Seconds between attempts to prove that a cluster stands.
const PATIENCE: f64 = 0.5;
/// Seconds with nothing driving it in which a body must fall asleep, if it has gone nowhere for so many.
const BEDTIME: [f64; 2] = [30.0, 10.0];
/// Going nowhere is staying within so many metres, at a speed that friction would stop in so many seconds.
const NOWHERE: [f64; 2] = [0.05, 2.0];
/// In m/s. Nothing need slow what hangs from a joint, so that has stopped only when it is this slow.
const HANGING_STILL: f64 = 0.001;
/// A livelier body may rightly bounce for longer than that.
const MOST_RESTITUTION: f32 = 0.8;

/// That a body must stay where it bears on its support.
#[derive(Clone, Copy)]
struct Claim {
    /// The tick of the proof, and the first body of its cluster.
    proof: (u32, usize),
    members: usize,
    support: Other,
    /// The point of bearing in the body's frame and in the support's.
    points: [DVec3; 2],
    rotation: DQuat,
}

#[derive(Clone, Copy, Default)]
struct Vigil {
    undriven_for: u32,
    idle_for: u32,
    anchor: DVec3,
}

pub struct Rest {
    claims: Vec<Option<Claim>>,
    vigils: Vec<Vigil>,
}

impl Rest {
    pub fn new(things: usize) -> Self {
        Self { claims: vec![None; things], vigils: vec![Vigil::default(); things] }
    }

    pub fn disturb(&mut self, thing: usize) {
        (self.claims[thing], self.vigils[thing]) = (None, Vigil::default());
    }

    /// Proves afresh round the things that have just been made or changed.
    pub fn begin(&mut self, step: &Step, overlaps: &Overlaps, tick: u32) {
        let is_near_a_cue = |&thing: &usize| {
            step.neighbours[thing].iter().chain([&thing]).any(|&it| step.is_cued[it])
        };
        for cluster in step.clusters().iter().filter(|cluster| cluster.iter().any(is_near_a_cue)) {
            cluster.iter().for_each(|&thing| self.disturb(thing));
            self.prove(step, cluster, overlaps, tick);
        }
    }

    pub fn judge(
        &mut self,
        step: &Step,
        clusters: &[Vec<usize>],
        overlaps: &Overlaps,
        verdict: &mut Verdict,
    ) {
        let tick = verdict.tick;
        for cluster in clusters {
            let is_disturbed = |&thing: &usize| {
                step.is_cued[thing] || step.is_wet(thing) || overlaps.is_excused(thing)
            };
            let proofs =
                || cluster.iter().map(|&thing| self.claims[thing].map(|it| (it.proof, it.members)));
            // Every body that a proof spoke of must still be here, and no other.
            let is_whole = |(proof, members)| {
                proofs().filter(|it| it.is_some_and(|it| it.0 == proof)).count() == members
            };
            let mut distinct: Vec<_> = proofs().collect();
            distinct.sort_unstable();
            distinct.dedup();
            let stands = distinct.into_iter().all(|it| it.is_some_and(is_whole));
            if stands && !cluster.iter().any(is_disturbed) && carrier_of(step, cluster).is_some() {
                cluster.iter().for_each(|&thing| self.judge_claim(step, thing, verdict));
            } else {
                cluster.iter().for_each(|&thing| self.claims[thing] = None);
                let is_awake = |&thing: &usize| !step.after.state(thing).sample.asleep;
                if tick.is_multiple_of(step.stage.ticks_in(PATIENCE))
                    && cluster.iter().any(is_awake)
                {
                    self.prove(step, cluster, overlaps, tick);
                }
            }
            self.judge_sleep(step, cluster, overlaps, verdict);
        }
    }

    fn prove(&mut self, step: &Step, cluster: &[usize], overlaps: &Overlaps, tick: u32) {
        if cluster.iter().any(|&thing| overlaps.is_excused(thing)) {
            return;
        }
        for Bearing { thing, support, point } in bearings(step, cluster).unwrap_or_default() {
            let (own, theirs) =
                (step.after.state(thing), support.thing().map(|it| step.after.state(it)));
            self.claims[thing] = Some(Claim {
                proof: (tick, cluster[0]),
                members: cluster.len(),
                support,
                points: [own.to_local(point), theirs.map_or(point, |it| it.to_local(point))],
                rotation: theirs.map_or(own.rotation, |it| it.rotation.conjugate() * own.rotation),
            });
        }
    }

    fn judge_claim(&self, step: &Step, thing: usize, verdict: &mut Verdict) {
        let Some(Claim { proof: (since, _), support, points, rotation, .. }) = self.claims[thing]
        else {
            return;
        };
        let (own, theirs) =
            (step.after.state(thing), support.thing().map(|it| step.after.state(it)));
        let slip =
            own.to_world(points[0]).distance(theirs.map_or(points[1], |it| it.to_world(points[1])));
        let rounding = 2.0 * (own.rounding + theirs.map_or(DVec3::ZERO, |it| it.rounding)).length();
        let seconds = f64::from(verdict.tick - since) * step.stage.dt;
        let allowed = BEDDING + CREEP * seconds;
        verdict.note(Law::Rest, (slip - rounding).at_least(0.0) / allowed, || {
            let was = theirs.map_or(rotation, |it| it.rotation * rotation);
            let up = step.stage.gravity.normalize();
            let tilt = (own.rotation * was.conjugate() * up)
                .distance(up)
                .at_most(angle_between(own.rotation, was));
            let clause = if tilt > TIPPED { "topples from" } else { "creeps on" };
            let (part, stage) = (step.part(thing), step.stage);
            Finding {
                kind: Kind::new(Law::Rest, part.label, clause).with(stage.label_of(support)),
                thing,
                place: own.centre,
                says: format!(
                    "`{}` {clause} {}, where statics holds it: {} in {} s, where {} is allowed",
                    part.name,
                    stage.name_of(support),
                    length(slip),
                    number(seconds),
                    length(allowed)
                ),
            }
        });
    }

    fn judge_sleep(
        &mut self,
        step: &Step,
        cluster: &[usize],
        overlaps: &Overlaps,
        verdict: &mut Verdict,
    ) {
        let stage = step.stage;
        let is_driven = cluster
            .iter()
            .any(|&it| step.is_driven(it) || step.is_powered(it) || overlaps.is_excused(it));
        let is_tied = cluster.iter().any(|&thing| stage.is_tied(thing));
        let is_idle = |&thing: &usize| {
            let (state, part) = (step.after.state(thing), step.part(thing));
            let near = step.neighbours[thing].iter().flat_map(|&it| step.part(it).materials());
            let others = stage.scene.whole_map().map(MapPiece::material).chain(near);
            let grips = others.clone().flat_map(|theirs| {
                part.materials().map(move |own| {
                    let rule = own.friction_rule.max(theirs.friction_rule);
                    let friction = rule.friction(own.friction.into(), theirs.friction.into());
                    friction.at_most(own.rolling_resistance.into())
                })
            });
            let rolling = part.materials().map(|it| it.rolling_resistance.into());
            let drag = least(grips.chain(rolling)) * stage.gravity_on(thing).length();
            let stoppable = drag * NOWHERE[1];
            let slow = if is_tied { stoppable.at_most(HANGING_STILL) } else { stoppable };
            state.centre.distance(self.vigils[thing].anchor) <= NOWHERE[0]
                && state.surface_speed(part) < slow
                && others.chain(part.materials()).all(|it| it.restitution <= MOST_RESTITUTION)
        };
        let awake = cluster.iter().find(|&&thing| !step.after.state(thing).sample.asleep);
        let has_resistance =
            |&it: &usize| step.part(it).materials().all(|it| it.rolling_resistance > 0.0);
        let is_idle = stage.scene.sleep
            && awake.is_some()
            && cluster.iter().all(has_resistance)
            && cluster.iter().all(is_idle);
        for &thing in cluster {
            let vigil = &mut self.vigils[thing];
            vigil.undriven_for = if is_driven { 0 } else { vigil.undriven_for + 1 };
            vigil.idle_for = if is_idle && !is_driven { vigil.idle_for + 1 } else { 0 };
            if vigil.idle_for == 0 {
                vigil.anchor = step.after.state(thing).centre;
            }
        }
        let Some(&thing) = awake.filter(|_| is_idle) else { return };
        let seconds = |count: fn(&Vigil) -> u32| {
            least(cluster.iter().map(|&it| f64::from(count(&self.vigils[it])))) * stage.dt
        };
        let (undriven, idle) = (seconds(|it| it.undriven_for), seconds(|it| it.idle_for));
        verdict.note(Law::Rest, (undriven / BEDTIME[0]).at_most(idle / BEDTIME[1]), || {
            let part = step.part(thing);
            let kind = match cluster.len() {
                1 => Kind::new(Law::Rest, part.label, "never sleeps"),
                _ => Kind::new(Law::Rest, Kind::SEVERAL, "never sleep"),
            };
            let says = format!(
                "`{}` is awake after {} s, with friction and rolling resistance, and has gone nowhere for {} s",
                part.name,
                number(undriven),
                number(idle)
            );
            Finding { kind, thing, place: step.after.state(thing).centre, says }
        });
    }
}
