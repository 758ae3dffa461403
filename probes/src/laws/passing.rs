//! The `contained` and `no-tunnelling` laws, and the part of `player` that says the same.
//!
//! There are two proofs that a thing went through another. Its centre got to a side that no short
//! enough path leads to; or it flew on undisturbed along a path that lies deep in the other. A compound is
//! judged piece by piece, since its own centre may be in none of them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec3};

use super::Law;
use super::crush::is_crushed;
use super::overlaps::Overlaps;
use super::part::Role;
use super::piece::Piece;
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
    /// For a pair of pieces: a centre that is in a body, in that body's frame, or within rounding of the map.
    anchors: BTreeMap<((usize, Other), [usize; 2]), Anchor>,
    /// The things that have passed through what stands still. What they then meet is no new fault.
    strays: BTreeSet<usize>,
}

impl Passing {
    pub fn judge(&mut self, step: &Step, overlaps: &Overlaps, verdict: &mut Verdict) {
        let (stage, anchors) = (step.stage, std::mem::take(&mut self.anchors));
        let anchor = |key: (usize, Other), pieces| {
            let is_cued = [key.0].into_iter().chain(key.1.thing()).any(|it| step.is_cued[it]);
            anchors.get(&(key, pieces)).copied().filter(|_| !is_cued)
        };
        for thing in step.things().filter(|&thing| stage.is_loose(thing)) {
            for piece in 0..step.part(thing).pieces.len() {
                if !self.strays.contains(&thing) {
                    let anchor = anchor((thing, Other::Map), [piece, 0]);
                    self.through_statics(step, overlaps, [thing, piece], anchor, verdict);
                }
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
                    for pieces in stage.pairs(thing, Other::Thing(other)) {
                        let anchor = anchor((thing, Other::Thing(other)), pieces);
                        self.through_a_body(step, [thing, other], pieces, anchor, verdict);
                    }
                }
                if key.0 == thing
                    && (step.part(thing).is_dynamic() || step.part(other).role == Role::Kinematic)
                {
                    let pairs = stage.pairs(thing, key.1);
                    pairs
                        .for_each(|pieces| unfelt_by_a_body(step, [thing, other], pieces, verdict));
                }
            }
            if step.part(thing).is_dynamic() && !overlaps.is_parting(thing) {
                let pairs = stage.pairs(thing, Other::Map);
                pairs.for_each(|[piece, _]| unfelt_by_the_map(step, [thing, piece], verdict));
            }
        }
        for contact in step.after.contacts.iter().filter(|it| step.part(it.thing).is_dynamic()) {
            if !overlaps.excuses(contact.key()) {
                let share = contact.depth() / (contact.thickness / 2.0);
                verdict.plot(law_of(step, contact.key()), share.at_most(NEARLY));
            }
        }
    }

    /// The map and the fixed bodies are taken together, since one may bar the way round another.
    fn through_statics(
        &mut self,
        step: &Step,
        overlaps: &Overlaps,
        [thing, piece]: [usize; 2],
        anchor: Option<Anchor>,
        verdict: &mut Verdict,
    ) {
        let ([before, after], part) = (step.ends(thing), &step.part(thing).pieces[piece]);
        let Anchor { place, length: gone } =
            anchor.unwrap_or(Anchor { place: before.to_world(part.offset), length: 0.0 });
        let (ends, most) =
            ([place, after.to_world(part.offset)], gone + step.length_of(thing, piece));
        if ends[0] == ends[1] {
            return;
        }
        let line = Bounds::of_points(ends);
        let crossed_of = |other| crossings(&statics(step, [thing, piece], other, &line), ends);
        let fixed = step.neighbours[thing].iter().filter(|&&it| step.part(it).role == Role::Fixed);
        let all = [Other::Map].into_iter().chain(fixed.map(|&it| Other::Thing(it)));
        let mut each = all.clone().map(|other| (other, crossed_of(other)));
        let Some((other, crossed)) = each.find(|(_, crossed)| !crossed.is_empty()) else {
            if step.may_touch_the_map(thing) {
                verdict.plot(law_of(step, (thing, Other::Map)), 0.0);
            }
            return;
        };
        // A part that was put wholly behind a surface has no depth, and leaves by the front with the rest.
        let is_cut_off = |own: &Piece| {
            let spoke = [ends[0], before.to_world(own.offset)];
            !crossings(&statics(step, [thing, piece], other, &Bounds::of_points(spoke)), spoke)
                .is_empty()
        };
        let rejoins = || {
            step.is_cued[thing]
                && crossed.iter().all(|it| !it.is_from_the_front)
                && step.part(thing).pieces.iter().any(is_cut_off)
        };
        if rejoins()
            || (overlaps.is_parting(thing)
                && is_leaving(step, overlaps, (thing, other), piece, &crossed))
        {
            return;
        }
        let beyond =
            greatest(crossed.iter().map(|it| it.beyond - 2.0 * after.rounding_along(it.normal)));
        if beyond <= 0.0 {
            self.anchors.insert(((thing, Other::Map), [piece, 0]), Anchor { place, length: most });
            return;
        }
        let reach = Bounds::of_points([ends[0].midpoint(ends[1])]).grown(0.6 * most + part.core);
        let triangles: Vec<_> =
            all.flat_map(|other| statics(step, [thing, piece], other, &reach)).collect();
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
        pieces: [usize; 2],
        anchor: Option<Anchor>,
        verdict: &mut Verdict,
    ) {
        let (own, theirs, wall) = (step.ends(thing), step.ends(other), step.part(other));
        let (piece, pane) = (&step.part(thing).pieces[pieces[0]], &wall.pieces[pieces[1]]);
        let centre = |end: usize| own[end].to_world(piece.offset);
        // A ball is the same however it turns.
        let frame =
            |end: usize| if wall.is_a_ball() { DQuat::IDENTITY } else { theirs[end].rotation };
        let [start, end] =
            [0, 1].map(|end| frame(end).conjugate() * (centre(end) - theirs[end].centre));
        let travel = step.length_of(thing, pieces[0]) + step.path(other).length;
        let arm = start.length().at_least(end.length()) + travel / 2.0;
        let turn = if wall.is_a_ball() { 0.0 } else { step.path(other).turn };
        let Anchor { place, length: gone } = anchor.unwrap_or(Anchor { place: start, length: 0.0 });
        let (key, most) = ((thing, Other::Thing(other)), gone + travel + turn * arm);
        let line = end - place;
        let from = place - pane.offset;
        let nearest = from + line * (-from.dot(line) / line.length_squared()).clamp(0.0, 1.0);
        if line == DVec3::ZERO && anchor.is_none() || nearest.length() > pane.reach {
            return;
        }
        // A centre that has been clear of the body at both ends has moved by both their thicknesses.
        let is_in =
            end.distance(pane.offset) <= pane.reach && theirs[1].solids[pieces[1]].holds(centre(1));
        let facets = || facets_met(step, [thing, pieces[0]], other);
        if is_in {
            self.anchors.insert((key, pieces), Anchor { place, length: most });
        } else if line.length() > pane.thickness / 2.0
            && crossings(pane.facets(), [place, end]).len() == 2
            && is_walled_off(&facets(), [place, end], most, piece.core)
        {
            let share = 1.0 + line.length() / (pane.thickness + piece.thickness);
            report(step, key, "passes through", share, verdict, || {
                format!("it is on the far side, and the way round is over {}", length(most))
            });
        }
    }
}

/// The surfaces of those pieces of a body that a piece of a thing meets, from the body's centre.
fn facets_met(step: &Step, [thing, piece]: [usize; 2], body: usize) -> Vec<[DVec3; 3]> {
    let pairs = step.stage.pairs(thing, Other::Thing(body)).filter(|it| it[0] == piece);
    pairs.flat_map(|[_, theirs]| step.part(body).pieces[theirs].facets()).copied().collect()
}

/// The triangles of the map or of a fixed body that matter to a piece of a thing within `bounds`.
fn statics(step: &Step, own: [usize; 2], other: Other, bounds: &Bounds) -> Vec<[DVec3; 3]> {
    let is_met = || step.stage.pairs(own[0], other).any(|it| it[0] == own[1]);
    match other {
        Other::Map if is_met() => step.stage.walls.triangles_in(bounds),
        Other::Thing(body) if step.after.state(body).bounds.is_within(0.0, bounds) => {
            let (state, facets) = (step.after.state(body), facets_met(step, own, body));
            facets.iter().map(|corners| corners.map(|corner| state.to_world(corner))).collect()
        }
        _ => Vec::new(),
    }
}

/// What starts part way through a surface leaves by its front, and what starts in several by any.
/// So may a compound, whose pieces can start on both sides.
fn is_leaving(
    step: &Step,
    overlaps: &Overlaps,
    (thing, other): (usize, Other),
    piece: usize,
    crossed: &[Crossing],
) -> bool {
    let start = step.ends(thing)[0];
    let faces_otherwise = |&[a, b, c]: &[DVec3; 3]| {
        crossed.iter().any(|it| it.normal.dot((b - a).cross(c - a).normalize()) < ALIGNED)
            && separation(&start.solids[piece], &Solid::triangle([a, b, c])).gap < 0.0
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
            || start.solids.len() > 1
            || holder != other
            || statics(step, [thing, piece], holder, &start.bounds).iter().any(faces_otherwise)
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
fn proving_gap(step: &Step, key: (usize, Other), pieces: [usize; 2]) -> Option<f64> {
    let things = || [key.0].into_iter().chain(key.1.thing());
    let through = (THROUGH[0] * step.stage.thickness(key, pieces)).at_least(THROUGH[1]);
    let level = through + things().map(|it| step.path(it).slack).sum::<f64>();
    let travel = |it| step.surface_speed(it) * step.stage.dt;
    let is_deep = |contact: Option<&Contact>| contact.is_some_and(|it| -it.gap > through / 2.0);
    let is_a_depth = is_deep(step.before.contact(key)) || is_deep(step.after.contact(key));
    let can_be = level < things().map(|it| step.part(it).reach).sum();
    (can_be && things().map(travel).sum::<f64>() > level && !is_a_depth).then_some(-level)
}

fn unfelt_by_a_body(
    step: &Step,
    [thing, other]: [usize; 2],
    pieces @ [a, b]: [usize; 2],
    verdict: &mut Verdict,
) {
    let key = (thing, Other::Thing(other));
    verdict.plot(law_of(step, key), 0.0);
    let Some(level) = proving_gap(step, key, pieces) else { return };
    let at = |share| separation(&step.solid_at(thing, a, share), &step.solid_at(other, b, share));
    let closing = |way: DVec3| closing(step, thing, way) + closing(step, other, -way);
    if let Approach::Down(gap) = approach(level, at, closing) {
        report_unfelt(step, key, gap, level, verdict);
    }
}

fn unfelt_by_the_map(step: &Step, [thing, piece]: [usize; 2], verdict: &mut Verdict) {
    let key = (thing, Other::Map);
    let Some(level) = proving_gap(step, key, [piece, 0]) else {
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
        let at = |share| separation(&step.solid_at(thing, piece, share), &triangle);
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
