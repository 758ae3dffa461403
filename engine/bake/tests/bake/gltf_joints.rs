use firkin_engine::{Axis, BodyId, World};
use glam::Quat;

use super::*;

const PHYSICS: &str = "KHR_physics_rigid_bodies";

/// A box of 1 kg at (1, 0, 0), joined at the origin to a static one that is there.
fn joined(rules: Value, is_swapped: bool) -> Result<Baked, Fault> {
    let collider = json!({ "geometry": { "shape": 0 } });
    let [own, other] = if is_swapped { [3, 1] } else { [1, 3] };
    let mut nodes = json!([
        { "name": "post", "children": [1], "extensions": { PHYSICS: { "collider": collider } } },
        {},
        {
            "name": "arm", "translation": [1, 0, 0], "children": [3],
            "extensions": { PHYSICS: { "motion": { "mass": 1 }, "collider": collider } },
        },
        { "translation": [-1, 0, 0] },
    ]);
    nodes[own]["extensions"] =
        json!({ PHYSICS: { "joint": { "connectedNode": other, "joint": 0 } } });
    ramp(&[
        ("/nodes", nodes),
        ("/scenes", json!([])),
        (SHAPE, json!({ "type": "box" })),
        (&format!("/extensions/{PHYSICS}/physicsJoints"), json!([rules])),
    ])
}

fn shut(kind: &str, axes: &[u8]) -> Value {
    json!({ kind: axes, "min": 0, "max": 0 })
}

/// Through a world file, with enough damping to come to rest.
fn at_rest(baked: &Baked) -> World {
    assert_eq!(baked.warnings, []);
    let mut level =
        firkin_engine::level::Level::from_bytes(&baked.level.to_bytes().unwrap()).unwrap();
    assert_eq!(level, baked.level);
    level.props[1].linear_damping = 3.0;
    let mut world = level.world().unwrap();
    (0..600).for_each(|_| world.step());
    world
}

#[test]
fn limits_hold_the_connected_node_where_the_file_says() {
    let (pinned, upright) = (shut("linearAxes", &[0, 1, 2]), shut("angularAxes", &[0, 1, 2]));
    let tipped = Vec3::new(libm::cosf(0.5), -libm::sinf(0.5), 0.0);
    for (limits, place) in [
        (json!([pinned, upright]), Vec3::X),
        (json!([pinned]), Vec3::NEG_Y),
        (
            json!([pinned, shut("angularAxes", &[0, 1]), { "angularAxes": [2], "min": -0.5, "max": 0.1 }]),
            tipped,
        ),
        (json!([pinned, { "angularAxes": [0, 2], "max": 0.5 }]), tipped),
        (json!([pinned, { "angularAxes": [0, 1], "max": 0.5 }]), Vec3::NEG_Y),
        (
            json!([upright, shut("linearAxes", &[0, 2]), { "linearAxes": [1], "min": -2 }]),
            Vec3::new(1.0, -2.0, 0.0),
        ),
        (json!([upright, { "linearAxes": [0, 1, 2], "max": 0.5 }]), Vec3::new(1.0, -0.5, 0.0)),
        (json!([upright, { "linearAxes": [0, 1], "max": 0.25 }]), Vec3::new(1.0, -0.25, 0.0)),
        (
            json!([upright, { "linearAxes": [0, 1, 2], "min": 0, "max": 0, "stiffness": 98.1 }]),
            Vec3::new(1.0, -0.1, 0.0),
        ),
        (
            json!([upright, { "linearAxes": [0, 1, 2], "max": 0.5, "stiffness": 98.1 }]),
            Vec3::new(1.0, -0.6, 0.0),
        ),
        (
            json!([
                upright,
                { "linearAxes": [1], "min": -0.25, "stiffness": 49.05 },
                { "linearAxes": [1], "min": -0.25, "max": 3, "stiffness": 49.05 },
            ]),
            Vec3::new(1.0, -0.35, 0.0),
        ),
    ] {
        let world = at_rest(&joined(json!({ "limits": limits }), false).unwrap());
        let found = world.body(BodyId::from_bits(1)).unwrap().position();
        assert!(found.abs_diff_eq(place, 0.01), "{found} for {limits}");
    }
}

#[test]
fn a_drive_is_a_spring_and_a_damper_on_the_connected_node() {
    let limits = json!([shut("linearAxes", &[0, 1, 2]), shut("angularAxes", &[0, 2])]);
    let drive = json!({ "type": "angular", "mode": "force", "axis": 1, "positionTarget": 1, "stiffness": 20, "damping": 2 });
    for (is_swapped, angle) in [(false, 1.0_f32), (true, -1.0)] {
        let world =
            at_rest(&joined(json!({ "limits": limits, "drives": [drive] }), is_swapped).unwrap());
        let turned = Quat::from_xyzw(0.0, libm::sinf(0.5 * angle), 0.0, libm::cosf(0.5 * angle));
        assert!(world.body(BodyId::from_bits(1)).unwrap().rotation().abs_diff_eq(turned, 0.005));
        let joint = world.joints().next().unwrap().0;
        assert!((world.joint_position(joint, Axis::AboutY).unwrap() - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_bad_joint_is_refused_and_one_that_cannot_be_exact_is_warned_of() {
    let limited = |limit| joined(json!({ "limits": [limit] }), false);
    assert_refused(limited(json!({ "linearAxes": [3] })), "\"node1 (nodes[1])\": it names axis 3");
    assert_refused(
        limited(json!({ "linearAxes": [0], "min": 1, "max": -1 })),
        "limits are 1 to -1",
    );
    assert_refused(joined(json!({ "drives": [{ "type": "round", "axis": 0 }] }), false), "`round`");
    let joint = format!("{BARREL}/joint");
    assert_refused(
        ramp(&[(&joint, json!({ "connectedNode": 0, "joint": 0 }))]),
        "no physicsJoints[0]",
    );
    assert_warned(&limited(json!({ "angularAxes": [0, 1, 2], "max": 1 })).unwrap(), "each alone");
}

#[test]
fn a_limit_or_a_drive_that_means_nothing_is_refused_with_its_cause_and_its_place() {
    let pinned = shut("linearAxes", &[0, 1, 2]);
    for (limit, why) in [
        (json!({ "angularAxes": [0, 1], "min": 0.5, "max": 0 }), "limits are 0.5 to 0"),
        (json!({ "angularAxes": [0, 1, 2], "min": 2, "max": 1 }), "limits are 2 to 1"),
        (json!({ "linearAxes": [0, 1, 2], "min": 1, "max": 0 }), "limits are 1 to 0"),
        (json!({ "angularAxes": [0, 1], "max": -1 }), "`max` is -1"),
        (json!({ "min": 0, "max": 0 }), "names no axes"),
        (json!({ "linearAxes": [], "max": 1 }), "names no axes"),
        (json!({ "angularAxes": [1, 1], "max": 1 }), "angular axis 1 twice"),
        (json!({ "angularAxes": [0, 1, 2, 0], "max": 0 }), "angular axis 0 twice"),
        (json!({ "angularAxes": [0, 3], "max": 0 }), "it names axis 3"),
        (json!({ "angularAxes": [0], "max": 1, "stiffness": -9 }), "`stiffness` is -9"),
        (json!({ "angularAxes": [0], "max": 1, "damping": -2 }), "`damping` is -2"),
        (json!({ "linearAxes": [1], "min": 1 }), "linear axis 1 do not overlap"),
        (json!({ "linearAxes": [2], "max": -1 }), "linear axis 2 do not overlap"),
    ] {
        for part in [why, "(in limits[1])"] {
            assert_refused(joined(json!({ "limits": [pinned, limit] }), false), part);
        }
    }
    let sound = json!({ "type": "linear", "axis": 0 });
    for (key, value, why) in [
        ("axis", 3, "it names axis 3"),
        ("stiffness", -1, "`stiffness` is -1"),
        ("damping", -1, "`damping` is -1"),
        ("maxForce", -1, "`maxForce` is -1"),
    ] {
        let mut drive = sound.clone();
        drive[key] = json!(value);
        for part in [why, "(in drives[0])"] {
            assert_refused(joined(json!({ "drives": [drive, sound] }), false), part);
        }
    }
    // A spring may pull towards a place that a hard limit keeps it from.
    let spring = json!({ "linearAxes": [0], "min": 1, "max": 1, "stiffness": 9 });
    assert!(joined(json!({ "limits": [pinned, spring] }), false).is_ok());
}
