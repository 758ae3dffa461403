use firkin_engine::level::Level;
use firkin_engine::{BodyId, World};

use super::*;

const PHYSICS: &str = "KHR_physics_rigid_bodies";

/// After a second, through a world file.
fn run(level: &Level) -> World {
    let mut world = Level::from_bytes(&level.to_bytes().unwrap()).unwrap().world().unwrap();
    (0..60).for_each(|_| world.step());
    world
}

fn place(world: &World, prop: u64) -> Vec3 {
    world.body(BodyId::from_bits(prop as _)).unwrap().position()
}

/// A passive mesh in these `collections`, 8 m square and 2 m over a floor, whose height goes by its
/// `slope` from the line y = 0. Over it are a `shape` in the first two collections, and one in the first.
fn sheet(collections: u32, cells: u32, slope: f32, shape: u8) -> Baked {
    let along = |step: u32| 8.0 * step as f32 / cells as f32 - 4.0;
    let grid = |count: u32| (0..count).flat_map(move |y| (0..count).map(move |x| (x, y)));
    let vertices = grid(cells + 1).flat_map(|(x, y)| [along(x), along(y), slope * along(y).abs()]);
    let triangles = grid(cells).flat_map(|(x, y)| {
        [0, 1, cells + 2, 0, cells + 2, cells + 1].map(|corner| y * (cells + 1) + x + corner)
    });
    // A triangle with no area must not stand in the way.
    let triangles: Vec<_> = triangles.chain([0, 1, 2]).collect();
    let object = |name, mesh, [x, z]: [i32; 2], shape: Option<u8>, collections: Option<u32>| {
        let motion = if shape.is_some() { "active" } else { "passive" };
        json!({
            "name": name, "mesh": mesh, "matrix": [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, z]],
            "body": {
                "motion": motion, "shape": shape, "collections": collections, "mass": 1,
                "friction": 0.1, "bounce": 0, "linear_damping": 0, "angular_damping": 0,
            },
        })
    };
    stage(&[
        (
            "/meshes/1",
            json!({ "vertices": [-0.25, -0.25, -0.25, 0.25, 0.25, 0.25], "triangles": [] }),
        ),
        ("/meshes/-", json!({ "vertices": vertices.collect::<Vec<_>>(), "triangles": triangles })),
        ("/warnings", json!([])),
        (
            "/objects",
            json!([
                object("floor", 0, [0, 0], None, None),
                object("sheet", 2, [0, 2], None, Some(collections)),
                object("on", 1, [-3, 3], Some(shape), Some(0b11)),
                object("through", 1, [2, 3], Some(shape), None),
            ]),
        ),
    ])
    .unwrap()
}

#[test]
fn a_mesh_that_only_some_bodies_meet_stops_those_as_the_map_would_and_lets_the_rest_through() {
    let (ball, block) = (0, 2);
    for (shape, slope, start, velocity) in [
        (ball, 0.0, Vec3::new(-3.0, 3.0, 0.3), Vec3::ZERO),
        (ball, 0.0, Vec3::new(-3.0, 3.0, 0.3), Vec3::NEG_Y * 100.0),
        (block, 0.0, Vec3::new(-3.0, 3.0, 0.3), Vec3::NEG_Y * 100.0),
        (block, 0.0, Vec3::new(-3.0, 2.25, 0.3), Vec3::new(5.0, 0.0, 1.0)),
        (ball, 0.0, Vec3::new(-3.0, 2.25, 0.3), Vec3::new(5.0, 0.0, 1.0)),
        (ball, 0.5, Vec3::new(-3.0, 2.3, 0.0), Vec3::X * 4.0),
        (block, 0.5, Vec3::new(-3.0, 4.2, 3.5), Vec3::X),
    ] {
        let [mut body, mut map] = [0b10, 0b11].map(|bits| sheet(bits, 8, slope, shape));
        assert_eq!((&body.warnings, body.mesh_names.join(" ")), (&vec![], "floor".into()));
        assert!(body.notes.iter().any(|it| it.to_string().contains("\"sheet\": its filter")));
        assert_eq!(map.mesh_names, ["floor", "sheet"]);
        let [body, map] = [&mut body.level, &mut map.level].map(|level| {
            (level.props[0].position, level.props[0].velocity) = (start, velocity);
            run(level)
        });
        let [found, expected] = [&body, &map].map(|world| place(world, 0));
        assert!(found.y > 2.24 && found.distance(expected) < 0.01, "{found}, not {expected}");
        assert!((place(&body, 1).y - 0.25).abs() < 0.01 && place(&map, 1).y > 2.24);
    }
}

#[test]
fn a_mesh_of_too_many_triangles_for_a_body_stays_in_the_map_with_a_warning() {
    assert_eq!(sheet(0b10, 45, 0.0, 0).warnings, []);
    let baked = sheet(0b10, 46, 0.0, 0);
    assert_warned(&baked, "\"through\": it meets \"sheet\", though its filter does not");
    assert_eq!(baked.mesh_names, ["floor", "sheet"]);
}

#[test]
fn a_gltf_plane_keeps_its_filter_unless_it_is_endless() {
    let node = |name, y, shape, filter: Option<u8>, motion| {
        let collider = json!({ "geometry": { "shape": shape }, "collisionFilter": filter });
        let physics = json!({ "collider": collider, "motion": motion });
        json!({ "name": name, "translation": [0, y, 0], "extensions": { PHYSICS: physics } })
    };
    let with_grate = |plane: Value| {
        let filters = json!([{ "collisionSystems": ["a"] }, { "notCollideWithSystems": ["a"] }]);
        let shapes =
            json!([{ "type": "sphere" }, { "type": "plane" }, { "type": "plane", "plane": plane }]);
        let nodes = json!([
            node("ground", 0, 1, None, Value::Null),
            node("grate", 2, 2, Some(0), Value::Null),
            node("ghost", 3, 0, Some(1), json!({})),
            node("ball", 5, 0, None, json!({})),
        ]);
        ramp(&[
            (&format!("/extensions/{PHYSICS}/collisionFilters"), filters),
            ("/extensions/KHR_implicit_shapes/shapes", shapes),
            ("/nodes", nodes),
            ("/scenes", json!([])),
        ])
        .unwrap()
    };
    let world = run(&with_grate(json!({ "sizeX": 4, "sizeZ": 4 })).level);
    assert!((place(&world, 0).y - 0.5).abs() < 0.001 && (place(&world, 1).y - 2.5).abs() < 0.001);
    assert_warned(&with_grate(json!({})), "\"ghost\": it meets \"grate\"");
}
