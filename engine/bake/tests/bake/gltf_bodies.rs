use firkin_engine::{Combine, Filter};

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
    let PropShape::Compound { parts } = &both.level.props[0].shape else { panic!("{both:?}") };
    assert!(parts[1].position.abs_diff_eq(Vec3::X * 3.0, 1e-5) && both.warnings.is_empty());
    assert_eq!([0, 1].map(|place| parts[place].material.friction()), [0.75, 0.5]);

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
            ("/nodes/0/scale", json!([-1, -1, 1])),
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
    assert!(baked.warnings.is_empty() && baked.notes[1].text.contains("it tapers"));
    let cone = baked.level.props[0].shape.shape().unwrap();
    assert!((cone.centre_of_mass().y + 0.25).abs() < 1e-5);
    assert!((cone.volume() / (std::f32::consts::PI / 12.0) - 1.0).abs() < 0.012);
}

#[test]
fn a_round_shape_s_hull_is_as_far_inside_it_as_its_note_says() {
    for (kind, stated) in [("cylinder", 0.9), ("capsule", 1.7)] {
        let sizes = json!({ "height": 1, "radiusBottom": 1, "radiusTop": 0 });
        let baked = ramp(&[(SHAPE, json!({ "type": kind, kind: sizes }))]).unwrap();
        assert!(baked.notes[1].text.contains(&format!("at most {stated}%")), "{:?}", baked.notes);
        let PropShape::Hull { points } = &baked.level.props[0].shape else { panic!("{baked:?}") };
        // How much further the true shape reaches than the hull, each way at steps of 2.5°.
        let gaps = (0..144).flat_map(|turn| (0..=72).map(move |tilt| [turn, tilt])).map(|steps| {
            let [(z, x), (out, y)] = steps.map(|it| libm::sincosf((2.5 * it as f32).to_radians()));
            let way = Vec3::new(x * out, y, z * out);
            let base = if kind == "cylinder" { out } else { 1.0 } - y / 2.0;
            let hull = points.iter().map(|it| it.dot(way)).max_by(f32::total_cmp).unwrap();
            (if base > y / 2.0 { base } else { y / 2.0 }) - hull
        });
        let worst = 100.0 * gaps.max_by(f32::total_cmp).unwrap();
        assert!((stated - 0.1..=stated).contains(&worst), "{worst}% for a {kind}");
    }
}

#[test]
fn whatever_is_approximated_or_skipped_is_warned_of_by_name() {
    assert_warned(&barrel("collider/geometry", json!({ "mesh": 0 })), "\"barrel\": it is flat");
    let material = "/extensions/KHR_physics_rigid_bodies/physicsMaterials/0";
    for (pointer, value, why) in [
        (SHAPE, json!({ "type": "torus" }), "\"barrel\": its type of shape"),
        (SHAPE, json!({ "type": "plane" }), "\"barrel\": an endless plane"),
        (material, json!({ "staticFriction": 1, "dynamicFriction": 0.5 }), "one friction"),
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
}

#[test]
fn mass_properties_are_kept_and_a_zero_among_them_is_infinite() {
    let prop = |motion| {
        let baked = barrel("motion", motion);
        assert_eq!(baked.warnings, []);
        baked.level.props[0].clone()
    };
    let set = prop(
        json!({ "centerOfMass": [0, 0.2, 0], "inertiaDiagonal": [1, 2, 3], "gravityFactor": 0 }),
    );
    assert!(set.centre_of_mass.unwrap().abs_diff_eq(Vec3::Y * 0.2, 1e-6));
    assert_eq!((set.inertia, set.gravity_scale), (Some(Vec3::new(1.0, 2.0, 3.0)), 0.0));
    assert_eq!(prop(json!({ "centerOfMass": [0, 0, 0] })).centre_of_mass, None);
    assert_eq!(prop(json!({ "inertiaDiagonal": [0, 0, 0] })).locked_rotation, [true; 3]);
    assert_eq!(
        prop(json!({ "inertiaDiagonal": [0, 2, 0] })).inertia,
        Some(Vec3::new(2e4, 2.0, 2e4))
    );
    let spinner = prop(json!({ "mass": 0, "inertiaDiagonal": [1, 1, 1] }));
    assert_eq!((spinner.kind, spinner.locked_position), (BodyKind::Dynamic, [true; 3]));
    assert_eq!(barrel("collider", Value::Null).level.props[0].filter, Filter::new(0, 0));
}

#[test]
fn a_material_has_the_schema_s_defaults_and_a_rule_that_it_leaves_out_gives_way() {
    let material = |json| {
        let edit = ("/extensions/KHR_physics_rigid_bodies/physicsMaterials/0", json);
        let material = ramp(&[edit]).unwrap().level.props[0].material;
        (material.friction(), material.friction_rule(), material.restitution_rule())
    };
    let stated = json!({ "staticFriction": 0.1, "frictionCombine": "minimum" });
    assert_eq!(material(stated), (0.6, Combine::Minimum, Combine::WeakAverage));
}

#[test]
fn colliders_meet_just_as_their_filters_say_and_one_may_pass_through_the_map() {
    let filters = json!([
        { "collisionSystems": ["a"], "notCollideWithSystems": ["a"] },
        { "collisionSystems": ["b"], "collideWithSystems": ["a", "b"] },
        { "collisionSystems": ["c"] },
    ]);
    let nodes = [0, 1, 2].map(|filter| {
        let collider = json!({ "geometry": { "shape": 0 }, "collisionFilter": filter });
        json!({ "extensions": { "KHR_physics_rigid_bodies": { "motion": {}, "collider": collider } } })
    });
    let mut floor = json!({ "extensions": collider(json!({ "mesh": 0 })) });
    floor["extensions"]["KHR_physics_rigid_bodies"]["collider"]["collisionFilter"] = json!(2);
    let Baked { level, warnings, .. } = ramp(&[
        ("/extensions/KHR_physics_rigid_bodies/collisionFilters", filters),
        ("/nodes", json!(nodes)),
        ("/nodes/-", floor),
        ("/scenes", json!([])),
    ])
    .unwrap();
    let [a, b, c] = [0, 1, 2].map(|place| level.props[place].filter);
    let others = [a, b, c, Filter::new(Filter::MAP, !0), Filter::new(Filter::PLAYERS, !0)];
    let met = [a, b, c].map(|own| others.map(|other| u8::from(own.admits(other))));
    assert_eq!((met, warnings), ([[0, 1, 1, 1, 1], [1, 1, 0, 0, 1], [1, 0, 1, 1, 1]], vec![]));
}

#[test]
fn a_trigger_is_a_sensor_of_its_body_or_of_the_trigger_that_lists_it() {
    let trigger = |trigger| json!({ "KHR_physics_rigid_bodies": { "trigger": trigger } });
    let leaf = json!({ "extensions": trigger(json!({ "geometry": { "shape": 0 } })) });
    let whole = json!({ "name": "gate", "children": [3, 4], "extensions": trigger(json!({ "nodes": [3, 4] })) });
    let mut edits =
        [whole, leaf.clone(), leaf.clone(), leaf].map(|node| ("/nodes/-", node)).to_vec();
    edits.extend([("/nodes/1/children", json!([5])), ("/scenes", json!([]))]);
    let found = ramp(&edits).unwrap().level.props.into_iter().map(|prop| {
        let PropShape::Compound { parts } = prop.shape else { panic!("{prop:?}") };
        (prop.kind, parts.iter().map(|part| part.is_sensor).collect::<Vec<_>>())
    });
    let expected = [(BodyKind::Dynamic, vec![false, true]), (BodyKind::Fixed, vec![true, true])];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn a_plain_mesh_is_solid_only_if_it_shows_and_no_scenery_has_a_collider() {
    let wall = ("/nodes/-", json!({ "extensions": collider(json!({ "shape": 0 })) }));
    let hidden = ("/nodes/0/extensions", json!({ "KHR_node_visibility": { "visible": false } }));
    let marked = ("/nodes/0/extras", json!({ "firkin": "solid" }));
    let meshes = |edits: &[_]| {
        ramp(&[edits, &[("/scenes", json!([]))]].concat()).unwrap().level.meshes.len()
    };
    assert_eq!(
        [&[][..], std::slice::from_ref(&wall), &[hidden], &[wall.clone(), marked]].map(meshes),
        [1, 0, 0, 1]
    );
}

#[test]
fn a_kinematic_floor_is_scenery_and_a_plain_mesh_beside_physics_is_always_remarked_on() {
    let solid = "no collider, but nor has any scenery, so it is solid";
    for (motion, meshes, why) in [
        (json!({ "isKinematic": true }), 0, "so it is not solid"),
        (json!({ "mass": 0 }), 0, "so it is not solid"),
        (json!({ "mass": 0, "inertiaDiagonal": [1, 1, 1] }), 1, solid),
        (json!({}), 1, solid),
    ] {
        let Baked { level, notes, warnings, .. } = barrel("motion", motion);
        assert_eq!((level.meshes.len(), notes.len(), warnings.len()), (meshes, 1, 0));
        assert!(notes[0].name.as_deref() == Some("ramp") && notes[0].text.contains(why));
    }
    let marked = ("/nodes/0/extras", json!({ "firkin": "solid" }));
    for edit in [marked, ("/nodes/1/extensions", json!({}))] {
        let Baked { level, notes, .. } = ramp(&[edit]).unwrap();
        assert_eq!((level.meshes.len(), notes), (1, vec![]));
    }
}

#[test]
fn a_scale_of_zero_turns_a_collider_off() {
    let off = json!({ "scale": [0, 0, 0], "extensions": collider(json!({ "shape": 0 })) });
    let edits = [
        ("/nodes/-", off.clone()),
        ("/nodes/-", off),
        ("/nodes/1/children", json!([2])),
        ("/scenes", json!([])),
    ];
    assert_eq!(ramp(&edits).unwrap().level, ramp(&[]).unwrap().level);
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
