//! The `no-action-at-a-distance` law: a body whose free flight meets nothing flies free.

use glam::DVec3;

use super::Law;
use super::part::Role;
use super::stage::Other;
use super::step::{Approach, Step, approach};
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{Limited, Solid, separation};
use crate::scene::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::wording::number;

/// Metres.
const CLEARANCE: f64 = 1e-4;
/// A change of velocity that is no deflection: in m/s, and as a share of the speed.
const NOISE: [f64; 2] = [1e-3, 1e-4];
/// In m/s: what a body may lose by falling asleep.
const DROWSY: f64 = 0.025;
/// An engine's flight may differ from the exact one by this share of its turning.
const TURN_ERROR: f64 = 0.05;
/// And it may fall this much further: so it does if it adds gravity in four steps a tick.
const SAG: f64 = 1.25;
/// Among more bodies than this, some nearly always touch, and the search is not worth making.
const MOST_BODIES: usize = 4;

pub fn judge(step: &Step, clusters: &[Vec<usize>], verdict: &mut Verdict) {
    for cluster in clusters.iter().filter(|it| it.len() <= MOST_BODIES) {
        let is_plain = |&thing: &usize| {
            let is_beside_an_actor =
                step.neighbours[thing].iter().any(|&it| step.part(it).body.is_none());
            let is_capped = step.ends(thing).iter().any(|it| {
                it.velocity.length() > 0.99 * f64::from(MAX_SPEED)
                    || it.centre.abs().max_element() >= MAX_COORDINATE.into()
            });
            !(step.is_cued[thing]
                || step.is_wet(thing)
                || step.part(thing).is_damped()
                || step.stage.is_tied(thing)
                || is_beside_an_actor
                || is_capped)
        };
        let touched = |&thing: &usize| {
            step.before.contacts_of(thing).iter().any(|it| it.gap <= CLEARANCE + it.rounding)
        };
        if !cluster.iter().all(is_plain) || cluster.iter().any(touched) {
            continue;
        }
        let worst = cluster.iter().map(|&thing| (deflection(step, thing), thing));
        let Some(([change, allowed], thing)) =
            worst.max_by(|(a, _), (b, _)| (a[0] / a[1]).total_cmp(&(b[0] / b[1])))
        else {
            continue;
        };
        if change <= allowed {
            verdict.plot(Law::NoActionAtADistance, change / allowed);
        } else if cluster.iter().all(|&thing| flies_clear(step, thing)) {
            verdict
                .note(Law::NoActionAtADistance, change / allowed, || finding(step, thing, change));
        }
    }
}

/// How far its velocity is from that of free flight, and how far it may be.
fn deflection(step: &Step, thing: usize) -> [f64; 2] {
    let [before, after] = step.ends(thing);
    let free = before.velocity + step.stage.gravity_on(thing) * step.stage.dt;
    let drowsy = if after.sample.asleep { DROWSY } else { 0.0 };
    [after.velocity.distance(free), NOISE[0] + NOISE[1] * free.length() + drowsy]
}

fn finding(step: &Step, thing: usize, change: f64) -> Finding {
    let (part, after) = (step.part(thing), step.after.state(thing));
    let nearest = step.neighbours[thing].first().map(|&other| Other::Thing(other));
    let (clause, object) = match nearest.filter(|_| !step.may_touch_the_map(thing)) {
        _ if after.sample.asleep => ("sleeps in the air", ""),
        Some(_) => ("is deflected without touching", "a body"),
        None => ("is deflected without touching", Kind::MAP),
    };
    let says = format!(
        "`{}` is deflected by {} m/s, though its flight comes within 0.1 mm of nothing",
        part.name,
        number(change)
    );
    let kind = Kind::new(Law::NoActionAtADistance, part.label, clause).with(object);
    Finding { kind, thing, place: after.centre, says }
}

/// A body's flight from the start of a step, with `sag` times the gravity that it feels.
#[derive(Clone, Copy)]
struct Flight<'a> {
    step: &'a Step<'a>,
    thing: usize,
    sag: f64,
}

impl Flight<'_> {
    fn fall(&self) -> DVec3 {
        let stage = self.step.stage;
        stage.gravity_on(self.thing) * self.sag * stage.dt * stage.dt / 2.0
    }

    fn at(&self, piece: usize, share: f64) -> Solid {
        let (start, part) = (self.step.ends(self.thing)[0], self.step.part(self.thing));
        let time = share * self.step.stage.dt;
        let centre = start.centre + start.velocity * time + self.fall() * share * share;
        part.pieces[piece]
            .solid_at(centre, start.turned_freely(part, time).0)
            .expect("only bodies fly")
    }

    /// How far its outline can move by turning.
    fn swing(&self) -> f64 {
        let (start, part) = (self.step.ends(self.thing)[0], self.step.part(self.thing));
        let tumble = part.tumble(start.rotation, start.spin);
        let is_lopsided = part.role == Role::Dynamic && tumble > 0.0;
        let spin = if is_lopsided { part.most_spin(start.rotation, start.spin) } else { tumble };
        spin * self.step.stage.dt * part.reach
    }

    fn closing(&self, direction: DVec3) -> f64 {
        let travel = self.step.ends(self.thing)[0].velocity * self.step.stage.dt;
        (-2.0 * direction.dot(self.fall())).at_least(0.0) - direction.dot(travel) + self.swing()
    }

    fn doubt(&self) -> f64 {
        TURN_ERROR * self.swing() + 2.0 * self.step.ends(self.thing)[0].rounding.length()
    }
}

fn flies_clear(step: &Step, thing: usize) -> bool {
    // `approach` proves four fifths of its level.
    let level = |doubt: f64| (CLEARANCE + doubt) / 0.8;
    let is_clear = |approach| matches!(approach, Approach::Clear);
    [1.0, SAG].into_iter().all(|sag| {
        let own = Flight { step, thing, sag };
        let of_a_body = |&other: &usize| {
            let theirs = Flight { thing: other, ..own };
            let closing = |way: DVec3| own.closing(way) + theirs.closing(-way);
            step.stage.pairs(thing, Other::Thing(other)).all(|[a, b]| {
                let at = |share| separation(&own.at(a, share), &theirs.at(b, share));
                is_clear(approach(level(own.doubt() + theirs.doubt()), at, closing))
            })
        };
        let of_the_map = |[piece, _]: [usize; 2]| {
            let of_a_triangle = |corners| {
                let triangle = Solid::triangle(corners);
                let at = |share| separation(&own.at(piece, share), &triangle);
                is_clear(approach(level(own.doubt()), at, |way| own.closing(way)))
            };
            let reach = step
                .path(thing)
                .sweep
                .with(own.at(piece, 1.0).bounds())
                .grown(own.doubt() + own.swing().at_most(step.part(thing).reach));
            step.stage.walls.triangles_in(&reach).into_iter().all(of_a_triangle)
        };
        let is_in_a_bound = step.after.contact((thing, Other::Map)).is_some_and(|it| it.gap < 0.0);
        step.neighbours[thing].iter().all(of_a_body)
            && !is_in_a_bound
            && step.stage.pairs(thing, Other::Map).all(of_the_map)
    })
}
