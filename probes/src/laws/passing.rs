//! The `contained` and `no-tunnelling` laws, and the part of `player` that says the same.
//!
//! There are two proofs that a thing went through another. Its centre got to a side that no short
//! enough path leads to; or it flew on undisturbed along a path that lies deep in the other.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec3};

use super::Law;
use super::crush::is_crushed;
use super::overlaps::Overlaps;
use super::part::Role;
use super::stage::{Contact, Other};
use super::step::{Approach, Step, approach};
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{
    Bounds, Crossing, Limited, Solid, crossings, greatest, is_walled_off, separation,
};
use crate::wording::length;

/// An overlap in mid-step is a passing once it is this share of the thinner's thickness, and so many metres.
const THROUGH: [f64; 2] = [0.4, 0.002];
/// The cosine between the normals of triangles that push the same way.
const ALIGNED: f64 = 0.9;
/// The share that a law shows for a thing that is nearly through, so that a hunt has a slope to climb.
const NEARLY: f64 = 0.99;

/// The last place at which a centre was clearly on its own side, and how far it can have gone since.
#[derive(Clone, Copy)]
struct Anchor {
    place: DVec3,
    length: f64,
}

#[derive(Default)]
pub struct Passing {
    /// For a thing whose centre is in a body, in that body's frame, or within rounding of the map.
    anchors: BTreeMap<(usize, Other), Anchor>,
    /// The things that have passed through what stands still. What they then meet is no new fault.
    strays: BTreeSet<usize>,
}

impl Passing {
    pub fn judge(&mut self, step: &Step, overlaps: &Overlaps, verdict: &mut Verdict) {
        let (stage, anchors) = (step.stage, std::mem::take(&mut self.anchors));
        let anchor = |key: (usize, Other)| {
            let is_cued = [key.0].into_iter().chain(key.1.thing()).any(|it| step.is_cued[it]);
            anchors.get(&key).copied().filter(|_| !is_cued)
        };
        for thing in step.things().filter(|&thing| stage.is_loose(thing)) {
            if !self.strays.contains(&thing) {
                self.through_statics(step, overlaps, thing, anchor((thing, Other::Map)), verdict);
            }
            if self.strays.contains(&thing) {
                continue;
            }
            for &other in step.neighbours[thing].iter().filter(|&&it| step.part(it).body.is_some())
            {
                let Some(key) = stage.key_of([thing.min(other), thing.max(other)]) else {
                    continue;
                };
                let is_parting = overlaps.is_parting(thing) || overlaps.is_parting(other);
                // A dynamic body feels nothing of a mover.
                let is_unfelt =
                    step.part(thing).role == Role::Mover && step.part(other).is_dynamic();
                if is_parting || is_unfelt || overlaps.excuses(key) {
                    continue;
                }
                if step.part(other).role != Role::Fixed {
                    let anchor = anchor((thing, Other::Thing(other)));
                    self.through_a_body(step, [thing, other], anchor, verdict);
                }
                if key.0 == thing
                    && (step.part(thing).is_dynamic() || step.part(other).role == Role::Kinematic)
                {
                    unfelt_by_a_body(step, [thing, other], verdict);
                }
            }
            if step.part(thing).is_dynamic() && !overlaps.is_parting(thing) {
                unfelt_by_the_map(step, thing, verdict);
            }
        }
        for contact in step.after.contacts.iter().filter(|it| step.part(it.thing).is_dynamic()) {
            if !overlaps.excuses(contact.key()) {
                let share = contact.depth() / (stage.thickness(contact.key()) / 2.0);
                verdict.plot(law_of(step, contact.key()), share.at_most(NEARLY));
            }
        }
    }

    /// The map and the fixed bodies are taken together, since one may bar the way round another.
    fn through_statics(
        &mut self,
        step: &Step,
        overlaps: &Overlaps,
        thing: usize,
        anchor: Option<Anchor>,
        verdict: &mut Verdict,
    ) {
        let ([before, after], part) = (step.ends(thing), step.part(thing));
        let Anchor { place, length: gone } =
            anchor.unwrap_or(Anchor { place: before.centre, length: 0.0 });
        let (ends, most) = ([place, after.centre], gone + step.path(thing).length);
        if ends[0] == ends[1] {
            return;
        }
        let line = Bounds::of_points(ends);
        let crossed_of = |other| crossings(&statics(step, thing, other, &line), ends);
        let fixed = step.neighbours[thing].iter().filter(|&&it| step.part(it).role == Role::Fixed);
        let all = [Other::Map].into_iter().chain(fixed.map(|&it| Other::Thing(it)));
        let mut each = all.clone().map(|other| (other, crossed_of(other)));
        let Some((other, crossed)) = each.find(|(_, crossed)| !crossed.is_empty()) else {
            if step.may_touch_the_map(thing) {
                verdict.plot(law_of(step, (thing, Other::Map)), 0.0);
            }
            return;
        };
        if overlaps.is_parting(thing) && is_leaving(step, overlaps, (thing, other), &crossed) {
            return;
        }
        let beyond =
            greatest(crossed.iter().map(|it| it.beyond - 2.0 * after.rounding_along(it.normal)));
        if beyond <= 0.0 {
            self.anchors.insert((thing, Other::Map), Anchor { place, length: most });
            return;
        }
        let reach = Bounds::of_points([ends[0].midpoint(ends[1])]).grown(0.6 * most + part.core);
        let triangles: Vec<_> = all.flat_map(|other| statics(step, thing, other, &reach)).collect();
        if is_walled_off(&triangles, ends, most, part.core) {
            self.strays.insert(thing);
            // The first that it crossed is the one that it is farthest past, near enough.
            let first = crossed.iter().max_by(|a, b| a.beyond.total_cmp(&b.beyond));
            let is_from_behind =
                other == Other::Map && first.is_some_and(|it| !it.is_from_the_front);
            let clause =
                if is_from_behind { "passes through the back of" } else { "passes through" };
            report(step, (thing, other), clause, 1.0 + beyond / part.thickness, verdict, || {
                format!("its centre ends {} past the surface", length(beyond))
            });
        }
    }

    fn through_a_body(
        &mut self,
        step: &Step,
        [thing, other]: [usize; 2],
        anchor: Option<Anchor>,
        verdict: &mut Verdict,
    ) {
        let (own, theirs, wall) = (step.ends(thing), step.ends(other), step.part(other));
        // A ball is the same however it turns.
        let frame =
            |end: usize| if wall.is_a_ball() { DQuat::IDENTITY } else { theirs[end].rotation };
        let [start, end] =
            [0, 1].map(|end| frame(end).conjugate() * (own[end].centre - theirs[end].centre));
        let travel = step.path(thing).length + step.path(other).length;
        let arm = start.length().at_least(end.length()) + travel / 2.0;
        let turn = if wall.is_a_ball() { 0.0 } else { step.path(other).turn };
        let Anchor { place, length: gone } = anchor.unwrap_or(Anchor { place: start, length: 0.0 });
        let (key, most) = ((thing, Other::Thing(other)), gone + travel + turn * arm);
        let line = end - place;
        let nearest = place + line * (-place.dot(line) / line.length_squared()).clamp(0.0, 1.0);
        if line == DVec3::ZERO && anchor.is_none() || nearest.length() > wall.reach {
            return;
        }
        // A centre that has been clear of the body at both ends has moved by both their thicknesses.
        let is_in = end.length() <= wall.reach && theirs[1].solid.holds(own[1].centre);
        if is_in {
            self.anchors.insert(key, Anchor { place, length: most });
        } else if line.length() > wall.thickness / 2.0
            && crossings(wall.facets(), [place, end]).len() == 2
            && is_walled_off(wall.facets(), [place, end], most, step.part(thing).core)
        {
            let share = 1.0 + line.length() / (wall.thickness + step.part(thing).thickness);
            report(step, key, "passes through", share, verdict, || {
                format!("it is on the far side, and the way round is over {}", length(most))
            });
        }
    }
}

/// The triangles of the map or of a fixed body that matter within `bounds`.
fn statics(step: &Step, thing: usize, other: Other, bounds: &Bounds) -> Vec<[DVec3; 3]> {
    match other {
        Other::Map if step.stage.meets(thing, other) => step.stage.walls.triangles_in(bounds),
        Other::Thing(body) if step.after.state(body).bounds.is_within(0.0, bounds) => {
            let (state, facets) = (step.after.state(body), step.part(body).facets());
            facets.iter().map(|corners| corners.map(|corner| state.to_world(corner))).collect()
        }
        _ => Vec::new(),
    }
}

/// What starts part way through a surface leaves by its front, and what starts in several by any.
fn is_leaving(
    step: &Step,
    overlaps: &Overlaps,
    (thing, other): (usize, Other),
    crossed: &[Crossing],
) -> bool {
    let start = step.ends(thing)[0];
    let faces_otherwise = |&[a, b, c]: &[DVec3; 3]| {
        crossed.iter().any(|it| it.normal.dot((b - a).cross(c - a).normalize()) < ALIGNED)
            && separation(&start.solid, &Solid::triangle([a, b, c])).gap < 0.0
    };
    let is_in_a_static = |contact: &&Contact| {
        contact.other.thing().is_none_or(|it| step.part(it).role == Role::Fixed)
            && overlaps.excuses(contact.key())
    };
    let mut holders =
        step.before.contacts_of(thing).iter().filter(is_in_a_static).map(|it| it.other);
    let is_coming_out = crossed.iter().any(|it| !it.is_from_the_front);
    holders.any(|holder| {
        is_coming_out
            || holder != other
            || statics(step, thing, holder, &start.bounds).iter().any(faces_otherwise)
    })
}

/// The most that a whole step can narrow a gap of a body's along `direction`.
fn closing(step: &Step, thing: usize, direction: DVec3) -> f64 {
    let ([before, after], part, dt) = (step.ends(thing), step.part(thing), step.stage.dt);
    let tumble = greatest([before, after].map(|it| part.tumble(it.rotation, it.spin)));
    let bend = direction.dot(after.velocity - before.velocity).abs() * dt / 2.0;
    bend + tumble * dt * part.reach - direction.dot(after.centre - before.centre)
}

/// The gap below which a pair's paths prove a passing, if they move enough to get there and back.
fn proving_gap(step: &Step, key: (usize, Other)) -> Option<f64> {
    let things = || [key.0].into_iter().chain(key.1.thing());
    let through = (THROUGH[0] * step.stage.thickness(key)).at_least(THROUGH[1]);
    let level = through + things().map(|it| step.path(it).slack).sum::<f64>();
    let travel = |it| step.surface_speed(it) * step.stage.dt;
    let is_deep = |contact: Option<&Contact>| contact.is_some_and(|it| -it.gap > through / 2.0);
    let is_a_depth = is_deep(step.before.contact(key)) || is_deep(step.after.contact(key));
    let can_be = level < things().map(|it| step.part(it).reach).sum();
    (can_be && things().map(travel).sum::<f64>() > level && !is_a_depth).then_some(-level)
}

fn unfelt_by_a_body(step: &Step, [thing, other]: [usize; 2], verdict: &mut Verdict) {
    let key = (thing, Other::Thing(other));
    verdict.plot(law_of(step, key), 0.0);
    let Some(level) = proving_gap(step, key) else { return };
    let at = |share| separation(&step.solid_at(thing, share), &step.solid_at(other, share));
    let closing = |way: DVec3| closing(step, thing, way) + closing(step, other, -way);
    if let Approach::Down(gap) = approach(level, at, closing) {
        report_unfelt(step, key, gap, level, verdict);
    }
}

fn unfelt_by_the_map(step: &Step, thing: usize, verdict: &mut Verdict) {
    let key = (thing, Other::Map);
    let Some(level) = proving_gap(step, key).filter(|_| step.stage.meets(thing, key.1)) else {
        return;
    };
    let ([before, after], reach) = (step.ends(thing), step.part(thing).reach);
    let bend = (after.velocity - before.velocity).length() * step.stage.dt / 8.0;
    for corners in step.stage.walls.triangles_in(&step.path(thing).sweep) {
        let ([a, b, c], triangle) = (corners, Solid::triangle(corners));
        let normal = (b - a).cross(c - a).normalize();
        let [from, to] = [before, after].map(|it| normal.dot(it.centre - a));
        if from * to > 0.0 && from.abs().at_most(to.abs()) - bend - reach > level {
            continue;
        }
        let at = |share| separation(&step.solid_at(thing, share), &triangle);
        if let Approach::Down(gap) = approach(level, at, |way| closing(step, thing, way)) {
            return report_unfelt(step, key, gap, level, verdict);
        }
    }
}

fn report_unfelt(step: &Step, key: (usize, Other), gap: f64, level: f64, verdict: &mut Verdict) {
    report(step, key, "sweeps unfelt through", 1.0 + gap / level, verdict, || {
        format!("between two ticks they overlap by {} or more", length(-gap))
    });
}

fn law_of(step: &Step, (thing, other): (usize, Other)) -> Law {
    match other.thing().map_or(Role::Fixed, |it| step.part(it).role) {
        _ if !step.part(thing).is_dynamic() => Law::Player,
        Role::Fixed => Law::Contained,
        _ => Law::NoTunnelling,
    }
}

fn report(
    step: &Step,
    key: (usize, Other),
    clause: &'static str,
    share: f64,
    verdict: &mut Verdict,
    proof: impl FnOnce() -> String,
) {
    let ((thing, other), law, stage) = (key, law_of(step, key), step.stage);
    let may_be_crushed =
        step.part(thing).role != Role::Player || step.after.state(thing).sample.crushed;
    if may_be_crushed && is_crushed(step, key) {
        return;
    }
    verdict.note(law, share, || {
        let has = |role| {
            let others = step.neighbours[thing].iter().filter(|&&it| Other::Thing(it) != other);
            others.into_iter().any(|&it| step.part(it).role == role && !step.path(it).is_still)
        };
        let cause = match () {
            () if law == Law::Player || clause != "passes through" => "",
            () if has(Role::Kinematic) => "pushed by a kinematic body",
            () if has(Role::Dynamic) => "among other bodies",
            () => "",
        };
        let (subject, object) = stage.labels(key);
        let (name, other) = (step.part(thing).name, stage.name_of(other));
        Finding {
            kind: Kind { cause, ..Kind::new(law, subject, clause).with(object) },
            thing,
            place: step.ends(thing)[0].centre,
            says: format!("`{name}` {clause} {other}: {}", proof()),
        }
    });
}
