use super::*;

const STAGE_2: &str = include_str!("../fixtures/stage-2.json");
const KEG: &str = "/objects/1/body";

fn keg(key: &str, value: Value) -> Result<Baked, Fault> {
    stage(&[(&format!("{KEG}/{key}"), value)])
}

#[test]
fn a_stage_of_format_1_is_turned_from_z_up_to_y_up() {
    let Baked { level, warnings, notes, .. } = stage(&[]).unwrap();
    assert_eq!(level.gravity, Vec3::new(0.0, -9.81, 0.0));
    let ([floor], [keg], [spawn], [pond]) =
        (&level.meshes[..], &level.props[..], &level.spawns[..], &level.waters[..])
    else {
        panic!("{level:?}")
    };
    assert!(faces_up(floor) && floor.vertices[0] == Vec3::new(-5.0, 0.0, 3.0));
    assert_eq!(keg.shape, PropShape::Cylinder { radius: 0.5, half_length: 0.75 });
    assert_eq!((keg.position, keg.mass), (Vec3::new(1.0, 3.0, -2.0), Some(30.0)));
    assert_eq!((keg.material.friction(), keg.material.restitution()), (0.75, 0.25));
    assert_eq!((keg.linear_damping, keg.angular_damping), (std::f32::consts::LN_2, 1000.0));
    assert_eq!((spawn.feet, spawn.facing), (Vec3::new(4.0, 6.0, -5.0), Vec3::NEG_X));
    assert_eq!((pond.centre, pond.size), (Vec3::X * 7.0, Vec3::new(2.0, 6.0, 4.0)));
    assert_eq!(warnings[0].name.as_deref(), Some("hinge"));
    assert_eq!(notes[0].name.as_deref(), Some("label"));
}

#[test]
fn a_stage_of_format_2_has_compounds_collections_and_constraints() {
    let Baked { level, warnings, notes, .. } = from_stage(STAGE_2.as_bytes()).unwrap();
    assert!(notes[0].text.contains("it is a cone") && notes[0].text.contains("at most 0.9%"));
    let ([frame, gate], [hinge]) = (&level.props[..], &level.joints[..]) else {
        panic!("{level:?}")
    };
    assert!(matches!(&gate.shape, PropShape::Compound { parts } if parts.len() == 2));
    assert_eq!(
        (gate.centre_of_mass, frame.filter.groups(), warnings),
        (Some(Vec3::ZERO), 3, vec![])
    );
    assert_eq!(
        (hinge.first, hinge.second, hinge.def.freedoms[5].limits),
        (Some(0), 1, Some([-1.0, 0.5]))
    );
    assert!((hinge.def.frames[0].rotation * Vec3::Z).abs_diff_eq(Vec3::Y, 1e-6));
}

/// How far a gate of 1 kg, whose centre is one unit from its constraint, has dropped after a second.
fn drop_of_gate(unit: f32, constraint: &[(&str, Value)]) -> f32 {
    let mut stage: Value = serde_json::from_str(STAGE_2).unwrap();
    stage["unit_scale"] = json!(unit);
    stage["constraints"][0]["limits"] = json!(vec![[0; 2]; 6]);
    constraint.iter().for_each(|(key, value)| stage["constraints"][0][key] = value.clone());
    let mut world = from_stage(stage.to_string().as_bytes()).unwrap().level.world().unwrap();
    (0..60).for_each(|_| world.step());
    -world.body(firkin_engine::BodyId::from_bits(1)).unwrap().position().y
}

#[test]
fn a_constraint_bears_the_same_weight_on_the_same_lever_whatever_the_scene_s_unit() {
    let free =
        |axis: usize| json!((0..6).map(|at| (at != axis).then_some([0; 2])).collect::<Vec<_>>());
    let on = |axis: usize, it: [f32; 2]| {
        json!((0..6).map(|at| (at == axis).then_some(it)).collect::<Vec<_>>())
    };
    for unit in [0.5, 1.0, 2.0] {
        for (most, gives) in [(9.0, true), (11.0, false)] {
            for constraint in [
                &[("breaks_at", json!(most))][..],
                &[("breaks_at_torque", json!(most))],
                &[("limits", free(2)), ("motors", on(2, [0.0, most]))],
                &[("limits", free(4)), ("motors", on(4, [0.0, most]))],
            ] {
                let drop = drop_of_gate(unit, constraint);
                assert_eq!(drop > 0.05, gives, "{drop} m for {constraint:?} in units of {unit}");
            }
        }
        let sag = drop_of_gate(unit, &[("limits", free(2)), ("springs", on(2, [196.2, 20.0]))]);
        assert!((sag / unit - 0.05).abs() < 0.001, "{sag} m in units of {unit}");
    }
}

#[test]
fn in_format_1_any_empty_that_begins_with_spawn_is_still_a_marker() {
    let spawns = |format| {
        let edits = [
            ("/objects/2/name", json!("Spawner")),
            ("/objects/2/mark", Value::Null),
            ("/format", json!(format)),
        ];
        stage(&edits).unwrap().level.spawns.len()
    };
    assert_eq!([1, 2].map(spawns), [1, 0]);
}

#[test]
fn each_shape_fills_its_mesh_s_dimensions() {
    let shape = |kind: u8| keg("shape", json!(kind)).unwrap().level.props[0].shape.clone();
    assert_eq!(shape(0), PropShape::Sphere { radius: 0.75 });
    assert_eq!(shape(1), PropShape::Capsule { radius: 0.5, half_length: 0.25 });
    assert_eq!(shape(2), PropShape::Box { size: Vec3::new(1.0, 1.5, 1.0) });
    assert!(matches!(shape(3), PropShape::Hull { points } if points.contains(&(Vec3::Y * 0.75))));
    assert_warned(&keg("shape", json!(0)).unwrap(), "\"keg\": it is scaled unevenly");
    assert_warned(&keg("shape", Value::Null).unwrap(), "\"keg\": a mesh cannot move");
}

#[test]
fn a_body_is_centred_on_its_mesh_wherever_its_origin_is() {
    let baked = stage(&[("/meshes/1/vertices/14", json!(3))]).unwrap();
    assert_eq!(baked.level.props[0].position, Vec3::new(1.0, 3.75, -2.0));
}

#[test]
fn a_passive_body_is_fixed_unless_it_is_flat_or_a_mesh_which_are_map() {
    let passive =
        |edit| stage(&[("/objects/1/body/motion", json!("passive")), edit]).unwrap().level;
    let (hull, mesh) = (json!(3), Value::Null);
    assert_eq!(passive(("/objects/1/body/shape", hull)).props[0].kind, BodyKind::Fixed);
    assert_eq!(passive(("/objects/1/body/shape", mesh)).meshes[1].material.friction(), 0.75);
    let mut flat =
        json!({ "motion": "passive", "shape": 3, "mass": 1, "friction": 1, "bounce": 0 });
    (flat["linear_damping"], flat["angular_damping"]) = (json!(0), json!(0));
    assert_eq!(passive(("/objects/0/body", flat)).meshes[0].material.friction(), 1.0);
    assert_eq!(keg("motion", json!("animated")).unwrap().level.props[0].kind, BodyKind::Kinematic);
}

#[test]
fn a_mirrored_floor_still_faces_up_and_the_unit_scales_every_length() {
    let edits = [("/objects/0/matrix/0/0", json!(-1)), ("/unit_scale", json!(0.5))];
    let level = stage(&edits).unwrap().level;
    assert!(faces_up(&level.meshes[0]) && level.meshes[0].vertices[0].x == 2.5);
    assert_eq!(level.props[0].shape, PropShape::Cylinder { radius: 0.25, half_length: 0.375 });
}

#[test]
fn only_what_is_called_just_water_is_water_and_a_turned_or_flat_one_is_warned_of() {
    let called =
        |name| stage(&[("/objects/3/mark", Value::Null), ("/objects/3/name", json!(name))]);
    let counts = ["Water", "water.001", "Watermelon", "Water tower"]
        .map(|name| called(name).unwrap().level.waters.len());
    assert_eq!(counts, [1, 1, 0, 0]);
    assert_warned(
        &stage(&[("/objects/3/matrix/0/1", json!(1))]).unwrap(),
        "\"pond\": water is a box",
    );
    assert_warned(&stage(&[("/objects/0/mark", json!("Water"))]).unwrap(), "has no depth");
}

#[test]
fn a_bad_stage_is_refused_with_its_place() {
    for (pointer, value, why) in [
        ("/format", json!(3), "has format 3"),
        ("/unit_scale", json!(0), "`unit_scale`"),
        ("/objects/1/bodie", json!(1), "unknown field `bodie`"),
        ("/objects/1/mesh", json!(9), "\"keg\": the stage has no mesh 9"),
        ("/objects/1/matrix/1/1", json!(0.6), "\"keg\": a cylinder's X and Y scales"),
        ("/objects/1/matrix/2/2", json!(0), "\"keg\": half length is 0"),
        ("/objects/1/body/shape", json!(5), "shape kind 5"),
        ("/objects/1/body/mass", json!(0), "\"keg\": mass is 0"),
        ("/objects/1/body/friction", json!(-1), "\"keg\": friction is -1"),
        ("/objects/1/body/linear_damping", json!(2), "\"keg\": damping is 2"),
        ("/objects/0/matrix/0/3", json!(1e5), "\"floor\": it has a vertex at"),
        ("/objects/0/mark", json!("lava"), "\"floor\": its `firkin` property"),
        ("/meshes/0/triangles/0", json!(4), "\"floor\": a triangle uses vertex 4"),
        ("/meshes/0/vertices/-", json!(4), "\"floor\": a mesh's numbers must come in threes"),
        ("/objects", json!([]), "no mesh, body, water or spawn"),
    ] {
        assert_refused(stage(&[(pointer, value)]), why);
    }
}
