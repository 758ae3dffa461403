use super::*;

fn barrel(key: &str, value: Value) -> Baked {
    ramp(&[(&format!("{BARREL}/{key}"), value)]).unwrap()
}

fn collider(geometry: Value) -> Value {
    json!({ "KHR_physics_rigid_bodies": { "collider": { "geometry": geometry } } })
}

#[test]
fn implicit_shapes_are_exact_with_their_defaults_and_the_size_of_their_node_s_scale() {
    for (kind, shape) in [
        ("sphere", PropShape::Sphere { radius: 1.0 }),
        ("box", PropShape::Box { size: Vec3::splat(2.0) }),
        ("capsule", PropShape::Capsule { radius: 0.5, half_length: 0.5 }),
        ("cylinder", PropShape::Cylinder { radius: 0.5, half_length: 0.5 }),
    ] {
        let edits = [(SHAPE, json!({ "type": kind })), ("/nodes/1/scale", json!([2, -2, 2]))];
        let baked = ramp(&edits).unwrap();
        assert_eq!((&baked.level.props[0].shape, &baked.warnings[..]), (&shape, &[][..]));
    }
}

#[test]
fn a_body_has_its_mass_its_material_and_its_velocities_turned_into_the_world() {
    let motion = json!({ "mass": 7, "linearVelocity": [0, 2, 0], "angularVelocity": [0, 0, 3] });
    let prop = &barrel("motion", motion).level.props[0];
    assert_eq!((prop.kind, prop.mass, &*prop.name), (BodyKind::Dynamic, Some(7.0), "barrel"));
    assert_eq!((prop.material.friction(), prop.material.restitution()), (0.75, 0.25));
    assert!(prop.velocity.abs_diff_eq(Vec3::Z * 2.0, 1e-6), "{}", prop.velocity);
    assert!(prop.spin.abs_diff_eq(Vec3::Y * -3.0, 1e-6), "{}", prop.spin);

    let kind = |motion| barrel("motion", motion).level.props[0].kind;
    assert_eq!(kind(json!({ "isKinematic": true })), BodyKind::Kinematic);
    assert_eq!(kind(json!({ "mass": 0 })), BodyKind::Kinematic);
    assert_eq!(kind(Value::Null), BodyKind::Fixed);
    assert_eq!(barrel("motion", json!({})).level.props[0].mass, None);
}

#[test]
fn colliders_belong_to_the_nearest_node_with_motion_and_its_other_meshes_are_not_map() {
    let child = json!({ "translation": [3, 0, 0], "extensions": collider(json!({ "shape": 0 })) });
    let mut edits = vec![
        ("/nodes/-", child),
        ("/nodes/-", json!({ "mesh": 0 })),
        ("/nodes/1/children", json!([2, 3])),
    ];
    let both = ramp(&edits).unwrap();
    assert_warned(&both, "\"barrel\": a body has one shape: its 2 colliders");
    let centre = both.level.props[0].shape.shape().unwrap().centre_of_mass();
    assert!(centre.abs_diff_eq(Vec3::X * 1.5, 1e-5), "{centre}");

    let own = format!("{BARREL}/collider");
    edits.push((&own, Value::Null));
    let Baked { level, warnings, notes, .. } = ramp(&edits).unwrap();
    assert_eq!((level.meshes.len(), level.props.len(), warnings.len()), (1, 1, 0));
    assert_eq!((&*level.props[0].name, level.props[0].position.x), ("barrel", 3.0));
    assert_eq!(notes[0].name.as_deref(), Some("node3"));
}

#[test]
fn a_static_mesh_collider_is_map_whether_it_names_a_mesh_or_a_node() {
    let plain = ramp(&[]).unwrap().level;
    for geometry in [json!({ "mesh": 0 }), json!({ "node": 2 }), json!({ "node": 0 })] {
        let edits =
            [("/nodes/-", json!({ "mesh": 0 })), ("/nodes/0/extensions", collider(geometry))];
        assert_eq!(ramp(&edits).unwrap().level, plain);
    }
}

#[test]
fn a_plane_is_a_bound_or_with_sizes_a_quad() {
    let plane = |plane: Value| {
        let edits = [
            (
                "/extensions/KHR_implicit_shapes/shapes/-",
                json!({ "type": "plane", "plane": plane }),
            ),
            ("/nodes/0/extensions", collider(json!({ "shape": 1 }))),
            ("/nodes/0/scale", json!([-1, 1, 1])),
        ];
        ramp(&edits).unwrap().level
    };
    assert_eq!(plane(json!({})).bounds[0].normal, Vec3::Y);
    let quad = &plane(json!({ "sizeX": 2, "sizeZ": 6 })).meshes[0];
    assert!(faces_up(quad) && quad.vertices.contains(&Vec3::new(1.0, 0.0, 3.0)));
}

#[test]
fn a_tapered_cylinder_is_a_hull_with_its_wide_end_where_the_file_says() {
    let baked = ramp(&[(&format!("{SHAPE}/cylinder/radiusTop"), json!(0))]).unwrap();
    assert_warned(&baked, "\"barrel\": there are no tapered shapes");
    let cone = baked.level.props[0].shape.shape().unwrap();
    assert!((cone.centre_of_mass().y + 0.25).abs() < 1e-5);
    assert!((cone.volume() / (std::f32::consts::PI / 12.0) - 1.0).abs() < 0.012);
}

#[test]
fn whatever_is_approximated_or_skipped_is_warned_of_by_name() {
    for (key, value, why) in [
        ("collider/geometry", json!({ "mesh": 0 }), "a mesh cannot move"),
        ("collider/geometry", json!({ "mesh": 0, "convexHull": true }), "it is flat"),
        ("collider", Value::Null, "it has motion but no collider"),
        ("joint", json!({ "connectedNode": 0 }), "joints"),
        ("trigger", json!({}), "triggers"),
        ("motion/centerOfMass", json!([0, 0.2, 0]), "`centerOfMass`"),
        ("motion/inertiaDiagonal", json!([0, 1, 0]), "`inertiaDiagonal`"),
        ("motion/gravityFactor", json!(0), "`gravityFactor`"),
    ] {
        assert_warned(&barrel(key, value), &format!("\"barrel\": {why}"));
    }
    let material = "/extensions/KHR_physics_rigid_bodies/physicsMaterials/0";
    for (pointer, value, why) in [
        ("/nodes/1/scale", json!([1, 1, 2]), "\"barrel\": its scale"),
        (SHAPE, json!({ "type": "torus" }), "\"barrel\": its type of shape"),
        (SHAPE, json!({ "type": "plane" }), "\"barrel\": an endless plane"),
        (material, json!({ "staticFriction": 1, "dynamicFriction": 0.5 }), "one friction"),
        (material, json!({ "frictionCombine": "minimum" }), "`frictionCombine`"),
        (material, json!({ "restitutionCombine": "average" }), "`restitutionCombine`"),
        (
            "/animations",
            json!([{ "channels": [{ "target": { "node": 0 } }] }]),
            "\"ramp\": its anim",
        ),
        ("/nodes/0/weights", json!([1]), "\"ramp\": skins and morph"),
        (
            "/nodes/0/extensions",
            json!({ "EXT_mesh_gpu_instancing": {} }),
            "\"ramp\": its instances",
        ),
        ("/extensionsUsed/-", json!("OMI_physics_body"), "OMI_physics_body"),
    ] {
        assert_warned(&ramp(&[(pointer, value)]).unwrap(), why);
    }
    assert_eq!(barrel("motion/centerOfMass", json!([0, 0, 0])).warnings, []);
}

#[test]
fn a_collision_filter_is_warned_of_only_if_it_keeps_something_out() {
    let warnings = |key: &str| {
        let filter = json!([{ "collisionSystems": ["a"], key: ["a"] }]);
        let baked = ramp(&[
            ("/extensions/KHR_physics_rigid_bodies/collisionFilters", filter),
            (&format!("{BARREL}/collider/collisionFilter"), json!(0)),
        ]);
        baked.unwrap().warnings.len()
    };
    assert_eq!(["collideWithSystems", "notCollideWithSystems"].map(warnings), [0, 1]);
}

#[test]
fn names_are_made_unique_and_printable() {
    let long = "x".repeat(200);
    let nodes = [Some("a"), Some("a"), Some("a#2"), None, Some("b\nc"), Some(&long), Some(&long)]
        .map(|name| json!({ "name": name, "extensions": collider(json!({ "shape": 0 })) }));
    let level = ramp(&[("/nodes", json!(nodes)), ("/scenes", json!([]))]).unwrap().level;
    let names: Vec<_> = level.props.iter().map(|prop| prop.name.as_str()).collect();
    assert_eq!(names[..5], ["a", "a#2", "a#2#2", "node3", "b c"]);
    assert_eq!(names[5..], [&long[..128], &format!("{}#2", &long[..126])]);
}
