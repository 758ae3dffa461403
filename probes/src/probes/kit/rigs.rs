//! Things that are made of joints.

use firkin_harness::{ProbeBuilder, Record};
use glam::{DQuat, DVec3};
use serde::Serialize;

use super::{Run, ball, capsule, cuboid, metres, radians, xyz};
use crate::oracle::Link;
use crate::scene::{Body, Freedom, Joint, JointKind, Scene};

/// How far a door opens, in radians.
pub const DOOR_STOP: f64 = 1.6;
/// Of one of a chain's links, in metres.
pub const LINK: f64 = 0.5;

pub fn hinge(first: Option<&str>, second: &str, anchor: DVec3, axis: DVec3) -> Joint {
    Joint::new(JointKind::Hinge, first, second, anchor).along(axis)
}

/// A capsule whose core runs between two points.
pub fn bone(name: impl Into<String>, [from, to]: [DVec3; 2], radius: f64) -> Body {
    let rotation = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize());
    Body::new(name, capsule(radius, from.distance(to) / 2.0)).turned(rotation).at(from.midpoint(to))
}

/// Adds a `door` of 20 kg, 1 m wide along x from its hinge over the origin. It opens towards -z.
pub fn with_door(scene: Scene, friction: f64) -> Scene {
    let door = Body::new("door", cuboid(xyz(1.0, 2.0, 0.04))).mass(20.0).at(xyz(0.5, 1.02, 0.0));
    let joint = hinge(None, "door", DVec3::Y, DVec3::Y).limits(0.0, DOOR_STOP).friction(friction);
    scene.with_body(door).with_joint(joint)
}

/// Adds links of 1 kg on ball joints, stretched out along `way` from the world's origin, and on their
/// end a ball called `load`.
pub fn with_chain(mut scene: Scene, links: u32, way: DVec3, load: f64) -> Scene {
    let (at, mut last) = (|link: u32| way * LINK * f64::from(link), None);
    let link = |it| {
        bone(format!("link{it}"), [at(it) + way * 0.05, at(it + 1) - way * 0.05], 0.05).mass(1.0)
    };
    let load = Body::new("load", ball(LINK / 2.0)).mass(load).at(at(links) + way * LINK / 2.0);
    for (body, place) in (0..links).map(link).chain([load]).zip(0..) {
        let joint = Joint::new(JointKind::Ball, last.as_deref(), &body.name, at(place));
        last = Some(body.name.clone());
        scene = scene.with_body(body).with_joint(joint);
    }
    scene
}

/// A name, the bone that it hangs from, its two ends and its radius. Those after the head have a twin.
type Bone = (&'static str, &'static str, [[f64; 3]; 2], f64);

const BONES: [Bone; 9] = [
    ("hips", "", [[-0.06, 0.98, 0.0], [0.06, 0.98, 0.0]], 0.11),
    ("belly", "hips", [[0.0, 1.08, 0.0], [0.0, 1.18, 0.0]], 0.1),
    ("chest", "belly", [[0.0, 1.25, 0.0], [0.0, 1.38, 0.0]], 0.13),
    ("head", "chest", [[0.0, 1.58, 0.0], [0.0, 1.68, 0.0]], 0.09),
    ("arm", "chest", [[0.19, 1.42, 0.0], [0.46, 1.42, 0.0]], 0.05),
    ("forearm", "arm", [[0.49, 1.42, 0.0], [0.78, 1.42, 0.0]], 0.04),
    ("thigh", "hips", [[0.1, 0.88, 0.0], [0.1, 0.54, 0.0]], 0.07),
    ("shin", "thigh", [[0.1, 0.5, 0.0], [0.1, 0.12, 0.0]], 0.05),
    ("foot", "shin", [[0.1, 0.05, 0.0], [0.1, 0.05, 0.15]], 0.04),
];
const SPINE: usize = 4;

/// Adds a figure of 14 capsules and about 70 kg, with limits and this `friction` in its joints. It stands on
/// `feet` with its arms out before it is turned, and its bodies are called `{name}-hips` and so on.
pub fn with_ragdoll(
    mut scene: Scene,
    name: &str,
    feet: DVec3,
    rotation: DQuat,
    friction: Option<f32>,
) -> Scene {
    let sided =
        (0..BONES.len()).map(|it| (it, 1.0)).chain((SPINE..BONES.len()).map(|it| (it, -1.0)));
    for (index, side) in sided {
        let (own, parent, ends, radius) = BONES[index];
        let full = |bone: &str| {
            let is_a_twin = side < 0.0 && BONES[SPINE..].iter().any(|it| it.0 == bone);
            format!("{name}-{bone}{}", if is_a_twin { "2" } else { "" })
        };
        let ends = ends.map(|[x, y, z]| feet + rotation * xyz(side * x, y, z));
        scene = scene.with_body(bone(full(own), ends, radius));
        if parent.is_empty() {
            continue;
        }
        let (parent, own_name) = (full(parent), full(own));
        let bend = |axis: DVec3| hinge(Some(&parent), &own_name, ends[0], rotation * axis);
        let socket = |swing: f32| {
            let joint = Joint::new(JointKind::Ball, Some(&parent), &own_name, ends[0]);
            Joint { swing_limit: Some(swing), ..joint.along(ends[1] - ends[0]).limits(-0.4, 0.4) }
        };
        let joint = match own {
            "forearm" => bend(DVec3::NEG_Y * side).limits(0.0, 2.4),
            "shin" => bend(DVec3::X).limits(0.0, 2.4),
            "foot" => bend(DVec3::X).limits(-0.5, 0.7),
            "arm" => socket(1.5),
            "thigh" => socket(1.1),
            _ => socket(0.45),
        };
        scene = scene.with_joint(Joint { main: Freedom { friction, ..joint.main }, ..joint });
    }
    scene
}

/// Gives a probe the two figures of the `joint` law, which [`record_joints`] records.
pub fn holding_joints<C: Serialize + 'static>(probe: ProbeBuilder<C>) -> ProbeBuilder<C> {
    probe.figure(metres("gap").at_most(0.001)).figure(radians("misalignment").at_most(0.01))
}

pub fn record_joints(run: &Run, record: &mut Record) {
    record.figure("gap", run.most_of_joints(Link::gap));
    record.figure("misalignment", run.most_of_joints(Link::misalignment));
}
