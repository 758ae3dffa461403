use super::*;

const PRIMITIVE: &str = "/meshes/0/primitives/0";

fn with_buffer(bytes: &[u8]) -> (&'static str, Value) {
    let uri = format!("data:application/gltf-buffer;base64,{}", BASE64_STANDARD.encode(bytes));
    ("/buffers/-", json!({ "byteLength": bytes.len(), "uri": uri }))
}

#[test]
fn a_glb_a_byte_order_mark_and_indices_with_points_give_the_level_of_the_plain_file() {
    let level = ramp(&[]).unwrap().level;
    assert!(
        faces_up(&level.meshes[0]) && level.meshes[0].vertices[2] == Vec3::new(20.0, -2.0, 4.0)
    );
    let with_points = edited(RAMP, &[("/accessors/1/count", json!(6.0))]);
    for bytes in [ramp_as_glb(), with_points, format!("\u{feff}{RAMP}").into()] {
        assert_eq!(from_gltf(&bytes, Path::new("")).unwrap().level, level);
    }
}

#[test]
fn parents_and_matrices_are_applied_and_a_mirrored_mesh_keeps_its_front() {
    let matrix = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 7, 0, 1];
    let baked = ramp(&[
        ("/nodes/-", json!({ "matrix": matrix, "children": [0] })),
        ("/nodes/0/translation", json!([1, 0, 0])),
        ("/scenes/0/nodes", json!([2])),
    ]);
    let mesh = &baked.unwrap().level.meshes[0];
    assert!(faces_up(mesh) && mesh.vertices[2] == Vec3::new(-42.0, 5.0, 4.0), "{mesh:?}");
}

#[test]
fn strips_fans_and_lines_are_each_read_for_what_they_are() {
    let mode = |mode: u8, indices: Value| {
        let primitive =
            json!({ "attributes": { "POSITION": 0 }, "mode": mode, "indices": indices });
        ramp(&[
            with_buffer(&[0, 1, 3, 2]),
            ("/bufferViews/-", json!({ "buffer": 1, "byteLength": 4 })),
            (
                "/accessors/-",
                json!({ "bufferView": 2, "componentType": 5121, "count": 4, "type": "SCALAR" }),
            ),
            (PRIMITIVE, primitive),
        ])
        .unwrap()
    };
    assert_eq!(mode(5, json!(2)).level.meshes[0].triangles, [[0, 1, 3], [1, 2, 3]]);
    assert_eq!(mode(6, Value::Null).level.meshes[0].triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_warned(&mode(1, Value::Null), "\"ramp\": points and lines");
}

#[test]
fn positions_may_be_quantized_interleaved_and_sparse() {
    let shorts: [i16; 20] =
        [-32767, 0, 0, 9, 0, 0, 32767, 9, 0, 0, 0, 9, 0, 0, -32768, 9, 2, 32767, 0, 0];
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 3, "componentType": 5123 },
        "values": { "bufferView": 3, "byteOffset": 2 },
    });
    let baked = ramp(&[
        with_buffer(shorts.map(i16::to_le_bytes).as_flattened()),
        ("/bufferViews/-", json!({ "buffer": 1, "byteLength": 32, "byteStride": 8 })),
        ("/bufferViews/-", json!({ "buffer": 1, "byteOffset": 32, "byteLength": 8 })),
        ("/accessors/0/bufferView", json!(2)),
        ("/accessors/0/componentType", json!(5122)),
        ("/accessors/0/normalized", json!(true)),
        ("/accessors/0/sparse", sparse),
    ]);
    assert_eq!(baked.unwrap().level.meshes[0].vertices, [-Vec3::X, Vec3::Z, Vec3::X, -Vec3::Z]);
}

#[test]
fn nodes_are_spawns_water_or_ignored_by_their_names_or_extras() {
    let level = ramp(&[
        ("/nodes/0/extras", json!({ "firkin": "ignore" })),
        ("/nodes/-", json!({ "name": "SpawnPoint", "translation": [1, 2, 3] })),
        ("/nodes/-", json!({ "name": "Spawner_Zombies" })),
        ("/nodes/-", json!({ "name": "Water", "scale": [1, 2, 3] })),
        ("/scenes", json!([])),
    ]);
    let level = level.unwrap().level;
    assert_eq!((level.meshes.len(), level.spawns[0].feet), (0, Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(level.spawns.len(), 1);
    assert_eq!(level.waters[0].size, Vec3::new(2.0, 4.0, 6.0));
}

#[test]
fn a_chain_of_fifty_thousand_nodes_does_not_overflow_the_stack() {
    let mut nodes: Vec<_> = (1..50_000).map(|child| json!({ "children": [child] })).collect();
    nodes.push(json!({ "mesh": 0 }));
    let baked = ramp(&[("/nodes", nodes.into()), ("/scenes/0/nodes", json!([0]))]).unwrap();
    assert_eq!(baked.mesh_names, ["node49999"]);
}

#[test]
fn a_bad_file_is_refused_with_its_node_and_its_cause() {
    for (pointer, value, why) in [
        ("/asset/version", json!("1.0"), "only 2.0"),
        ("/asset/minVersion", json!("2.1"), "its `minVersion` is \"2.1\""),
        ("/scene", json!(3), "no scenes[3]"),
        ("/scenes/0/nodes/0", json!(9), "no nodes[9]"),
        ("/nodes/0/children", json!([0]), "\"ramp\": it has two parents, or is its own"),
        ("/nodes/0/mesh", json!(9), "\"ramp\": there is no meshes[9]"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "\"ramp\": its rotation is zero"),
        ("/nodes/0/scale", json!("big"), "line 1 column"),
        ("/accessors/0/count", json!(5), "accessors[0]: its 5 elements do not fit"),
        ("/accessors/0/count", json!(3), "a triangle uses vertex 3, of 3"),
        ("/accessors/0/count", json!(1_u64 << 40), "past 12000000"),
        ("/accessors/1/count", json!(5), "5 indices make no whole triangles"),
        ("/accessors/1/componentType", json!(5126), "indices cannot have"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/buffers/0/byteLength", json!(61), "has 60 of 61 bytes"),
        ("/buffers/0/uri", json!("ramp.bin"), "ramp.bin\", which is missing"),
        ("/buffers/0/uri", json!("/ramp.bin"), "only a path relative"),
        ("/buffers/0/uri", json!("file:ramp.bin"), "only a path relative"),
        ("/extensionsRequired/-", json!("EXT_meshopt_compression"), "without compression"),
    ] {
        assert_refused(ramp(&[(pointer, value)]), why);
    }
    let draco = "KHR_draco_mesh_compression";
    let extensions = format!("{PRIMITIVE}/extensions");
    let edits = [("/extensionsRequired/-", json!(draco)), (&extensions, json!({ draco: {} }))];
    assert_refused(ramp(&edits), draco);
}
