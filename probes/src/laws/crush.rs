//! Whether a kinematic body has left a dynamic body or a mover nowhere to go. It must then take the overlap.

use std::collections::BTreeSet;

use glam::DVec3;

use super::part::Role;
use super::stage::{Frame, Other};
use super::step::Step;
use crate::oracle::{Limited, Solid, least_gap, separation};

/// Metres. A move that deepens an overlap by less is a slide along it.
const GRAZE: f64 = 2e-5;
/// What turns does not push in a straight line, so a push is taken this much further.
const CURVE: f64 = 1.5;
/// The cosine between the normals of two walls that face each other.
const OPPOSED: f64 = -0.9;

/// Whether `other` is kinematic, and its way in this step, or the way out of it, is barred to the body.
pub fn is_crushed(step: &Step, (thing, other): (usize, Other)) -> bool {
    let Some(press) = other.thing().filter(|&it| step.part(it).role == Role::Kinematic) else {
        return false;
    };
    let ([own, _], [theirs, _], dt) = (step.ends(thing), step.ends(press), step.stage.dt);
    let travel = step.surface_speed(press) * dt;
    let way_out = step.after.contact((thing, other)).map(|it| it.normal * (travel - it.gap));
    let each = step.stage.solids([thing, press], [own, theirs]).map(|[a, b]| separation(a, b));
    let nearest =
        each.min_by(|a, b| a.gap.total_cmp(&b.gap)).map_or(DVec3::ZERO, |it| it.direction);
    let pushes = [theirs.velocity_at(own.centre) * dt * CURVE, nearest * travel];
    pushes.into_iter().any(|push| is_barred(step, step.before, [thing, press], push))
        || way_out.is_some_and(|push| is_barred(step, &step.after, [thing, press], push))
        || (travel > 0.0
            && [step.before, &step.after].into_iter().any(|it| may_wedge(step, it, [thing, press])))
}

/// Whether a body is between two things that cannot give, with no room to turn. A push can then
/// wedge it, as it does a drawer.
fn may_wedge(step: &Step, frame: &Frame, [thing, press]: [usize; 2]) -> bool {
    let part = step.part(thing);
    if !part.is_dynamic() || part.is_a_ball() {
        return false;
    }
    let (state, stage) = (frame.state(thing), step.stage);
    let circle = Solid::sphere(state.centre, part.reach);
    let triangles = stage.walls.triangles_in(&circle.bounds());
    let of_the_map = triangles.into_iter().filter(|_| stage.meets(thing, Other::Map));
    let is_a_wall =
        |&&it: &&usize| it != press && step.part(it).body.is_some() && !step.part(it).is_dynamic();
    let bodies = step.neighbours[thing].iter().filter(is_a_wall);
    let solids = bodies.flat_map(|&it| stage.solids([thing, it], [state, frame.state(it)]));
    let each = of_the_map.map(|it| separation(&circle, &Solid::triangle(it)));
    let each = each.chain(solids.map(|[_, wall]| separation(&circle, wall)));
    let ways: Vec<_> = each.filter(|it| it.gap < 0.0).map(|it| it.direction).collect();
    ways.iter().any(|way| ways.iter().any(|other| way.dot(*other) < OPPOSED))
}

/// Whether the push, passed on from body to body, comes to something that cannot give. A joint to
/// what is not dynamic is taken to be such, since the trace does not show how far it would.
fn is_barred(step: &Step, frame: &Frame, [thing, press]: [usize; 2], push: DVec3) -> bool {
    let (mut pushes, mut seen) = (vec![(thing, push)], BTreeSet::from([press, thing]));
    let stage = step.stage;
    while let Some((thing, push)) = pushes.pop() {
        let (state, assembly) = (frame.state(thing), stage.assemblies.of(thing));
        let locks = step.part(thing).body.map_or([false; 3], |body| body.locked_position);
        let is_locked = (push * DVec3::from(locks.map(f64::from))).length() > GRAZE;
        if is_locked || assembly.is_some_and(|it| !it.moorings.is_empty()) {
            return true;
        }
        // Friction above 1 can jam a body against what it only slides along.
        let friction = stage.friction(thing, Other::Thing(press), &state.bounds);
        let can_jam = friction.is_some_and(|[_, most]| most > 1.0);
        let is_met = |solid: &Solid, other: &Solid| {
            let level =
                if can_jam { GRAZE } else { separation(solid, other).gap.at_most(0.0) - GRAZE };
            least_gap(solid, push, other) < level
        };
        for solid in stage.pairs(thing, Other::Map).map(|[own, _]| &state.solids[own]) {
            let triangles = stage.walls.triangles_in(&solid.bounds().swept(push).grown(GRAZE));
            if triangles.into_iter().any(|it| is_met(solid, &Solid::triangle(it))) {
                return true;
            }
        }
        for &other in step.neighbours[thing].iter().filter(|&&it| step.part(it).body.is_some()) {
            let mut pairs = stage.solids([thing, other], [state, frame.state(other)]);
            let Some([solid, theirs]) = pairs.find(|[a, b]| !seen.contains(&other) && is_met(a, b))
            else {
                continue;
            };
            if !step.part(other).is_dynamic() {
                return true;
            }
            seen.insert(other);
            // It may be driven off along the push, or square to where it is touched.
            let away = -separation(solid, theirs).direction;
            pushes.extend([(other, push), (other, away * away.dot(push).at_least(0.0))]);
        }
        let fellows = stage.assemblies.fellows(thing).iter().filter(|&&it| seen.insert(it));
        pushes.extend(fellows.map(|&other| (other, push)));
    }
    false
}
