//! A proof that some bodies can stand as they are.
//!
//! Each must bear on one support, over a flat patch, with the line of its load well inside that
//! patch and well inside the cone of friction. Other contacts can then carry nothing, so they are
//! passed over. What needs two supports, as a bridge does, is not proved, nor is what
//! has a joint or a locked axis.

use glam::DVec3;

use super::part::Role;
use super::stage::{Contact, Other};
use super::step::Step;
use crate::oracle::{Limited, Solid};

/// The share of the friction that a load may need.
const GRIP: f64 = 0.8;
/// Less friction than this takes too long to stop what still moves a little.
const LEAST_FRICTION: f64 = 0.02;
/// The patch must reach this far round the load: in metres, and as a share of the load's height.
const MARGIN: [f64; 2] = [0.001, 0.05];
/// Radians by which a patch may be out of flat.
const FLATNESS: f64 = 1e-3;
/// In metres and in m/s: a support is nearer than this, and moves slower against its body.
const TOUCHING: f64 = 1e-4;
const SLIP: f64 = 0.005;

/// Where a body bears on its support.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub thing: usize,
    pub support: Other,
    pub point: DVec3,
}

/// The force and the torque about the origin that hold some bodies up, and the top of their centres.
#[derive(Clone, Copy)]
struct Load {
    force: DVec3,
    torque: DVec3,
    top: DVec3,
}

/// The one moving kinematic body beside the cluster, if any; or `None` if they may be disturbed.
pub fn carrier_of(step: &Step, cluster: &[usize]) -> Option<Option<usize>> {
    let near = || cluster.iter().flat_map(|&thing| &step.neighbours[thing]).copied();
    let moves =
        |&other: &usize| step.part(other).role == Role::Kinematic && !step.path(other).is_still;
    if near().any(|other| step.part(other).body.is_none()) {
        return None;
    }
    let Some(carrier) = near().find(moves) else { return Some(None) };
    let (gravity, travel) = (step.stage.gravity, step.surface_speed(carrier) * step.stage.dt);
    let is_scraping = |&thing: &usize| {
        let solids = &step.after.state(thing).solids;
        solids.iter().any(|it| step.stage.walls.nearest(it, travel + TOUCHING).is_some())
    };
    let is_alone = near().all(|other| other == carrier || step.part(other).is_dynamic());
    // Only then is all that it carries at rest in its frame.
    let is_steady = step.after.state(carrier).spin.cross(gravity) == DVec3::ZERO;
    (is_alone && is_steady && !cluster.iter().any(is_scraping)).then_some(Some(carrier))
}

/// Where each body of `cluster` bears, if all can stand as they are at the end of `step`.
pub fn bearings(step: &Step, cluster: &[usize]) -> Option<Vec<Bearing>> {
    let (frame, gravity) = (&step.after, step.stage.gravity);
    let (up, carrier) =
        (-gravity.try_normalize()?, carrier_of(step, cluster)?.map(|it| frame.state(it)));
    let origin = frame.state(cluster[0]).centre;
    let mut order = cluster.to_vec();
    order.sort_by(|&a, &b| up.dot(frame.state(b).centre).total_cmp(&up.dot(frame.state(a).centre)));
    let mut loads = Vec::new();
    for &thing in &order {
        let (state, part) = (frame.state(thing), step.part(thing));
        let (velocity, spin) =
            carrier.map_or(Default::default(), |it| (it.velocity_at(state.centre), it.spin));
        let slip = state.velocity.distance(velocity) + state.spin.distance(spin) * part.reach;
        if slip > SLIP
            || step.stage.is_tied(thing)
            || step.is_wet(thing)
            || (carrier.is_some() && part.is_damped())
        {
            return None;
        }
        let inward =
            carrier.map_or(DVec3::ZERO, |it| spin.cross(spin.cross(state.centre - it.centre)));
        let (force, arm) =
            ((inward - step.stage.gravity_on(thing)) * part.mass, state.centre - origin);
        let torque =
            arm.cross(force) + spin.cross(part.momentum_of(state.rotation, spin)) * part.mass;
        loads.push(Load { force, torque, top: arm });
    }
    let mut bearings = Vec::new();
    for (rank, &thing) in order.iter().enumerate() {
        let load = loads[rank];
        let below =
            |other: Other| order[rank + 1..].iter().position(|&it| Other::Thing(it) == other);
        let can_bear = |it: &Contact| {
            below(it.other).is_some()
                || it.other.thing().is_none_or(|it| !step.part(it).is_dynamic())
        };
        let theirs = step.neighbours[thing]
            .iter()
            .filter_map(|&it| frame.contact((it, Other::Thing(thing))));
        let theirs = theirs.map(|it| Contact {
            thing,
            other: Other::Thing(it.thing),
            normal: -it.normal,
            ..*it
        });
        let mut contacts = frame.contacts_of(thing).iter().copied().chain(theirs).filter(can_bear);
        let bearing = contacts.find_map(|contact| bearing(step, &contact, load, origin))?;
        if let Some(lower) = below(bearing.support).map(|it| &mut loads[rank + 1 + it]) {
            let top = if up.dot(load.top) > up.dot(lower.top) { load.top } else { lower.top };
            *lower =
                Load { force: lower.force + load.force, torque: lower.torque + load.torque, top };
        }
        bearings.push(bearing);
    }
    Some(bearings)
}

fn bearing(step: &Step, contact: &Contact, load: Load, origin: DVec3) -> Option<Bearing> {
    let Contact { thing, other, normal, gap, .. } = *contact;
    let (stage, own) = (step.stage, step.after.state(thing));
    let [friction, _] = stage.friction(thing, other, &own.bounds.grown(TOUCHING))?;
    let pressure = load.force.dot(normal);
    let shear = load.force.distance(normal * pressure);
    if gap > TOUCHING || friction < LEAST_FRICTION || shear >= GRIP * friction * pressure {
        return None;
    }
    // The centre of pressure: the point of the patch about which the load only twists.
    let foot = normal * (-own.extent(-normal) - normal.dot(origin));
    let torque = load.torque - foot.cross(load.force);
    let centre = foot + normal.cross(torque) / pressure;
    let margin = (MARGIN[1] * normal.dot(load.top - centre)).at_least(MARGIN[0]);
    let twist = normal.dot(load.torque - centre.cross(load.force)).abs();
    let (point, tolerance) = (origin + centre, FLATNESS * margin);
    let is_borne = |way: DVec3| {
        let (upper, lower) = (point + way * margin, point + way * margin - normal * gap);
        stage.pairs(thing, other).any(|[piece, theirs]| {
            own.solids[piece].distance_to(upper) <= tolerance
                && match other.thing().map(|it| step.after.state(it)) {
                    None => stage.walls.nearest(&Solid::sphere(lower, 0.0), tolerance).is_some(),
                    Some(other) => other.solids[theirs].distance_to(lower) <= tolerance,
                }
        })
    };
    let (u, v) = normal.any_orthonormal_pair();
    let holds = twist <= (1.0 - GRIP) / 2.0 * friction * pressure * margin
        && [u, v, -u, -v].into_iter().all(is_borne);
    holds.then_some(Bearing { thing, support: other, point })
}
