//! The importers, on files that are written here. None of this needs Blender.

mod damage;
mod files;
mod gltf_bodies;
mod gltf_joints;
mod gltf_meshes;
mod map_filters;
mod stages;

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use firkin_bake::{Baked, Fault, from_gltf, from_stage};
use firkin_engine::BodyKind;
use firkin_engine::level::{Mesh, PropShape};
use glam::Vec3;
use serde_json::{Value, json};

/// A barrel lying on a ramp of one quad.
const RAMP: &str = include_str!("../fixtures/ramp.gltf");
/// A stage in format 1, which every later release must read.
const STAGE: &str = include_str!("../fixtures/stage-1.json");
const BARREL: &str = "/nodes/1/extensions/KHR_physics_rigid_bodies";
const SHAPE: &str = "/extensions/KHR_implicit_shapes/shapes/0";

/// The text with each JSON pointer's value set, or added to its object or list.
fn edited(text: &str, edits: &[(&str, Value)]) -> Vec<u8> {
    let mut document: Value = serde_json::from_str(text).unwrap();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(items) if key == "-" => items.push(value.clone()),
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    document.to_string().into()
}

fn ramp(edits: &[(&str, Value)]) -> Result<Baked, Fault> {
    from_gltf(&edited(RAMP, edits), Path::new("no such folder"))
}

fn stage(edits: &[(&str, Value)]) -> Result<Baked, Fault> {
    from_stage(&edited(STAGE, edits))
}

fn ramp_buffer() -> Vec<u8> {
    let digits = RAMP.split_once("base64,").unwrap().1.split_once('"').unwrap().0;
    BASE64_STANDARD.decode(digits).unwrap()
}

fn ramp_as_glb() -> Vec<u8> {
    let mut json = edited(RAMP, &[("/buffers/0", json!({ "byteLength": 60 }))]);
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks =
        [&word(json.len())[..], b"JSON", &json, &word(60), b"BIN\0", &ramp_buffer()].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

fn faces_up(mesh: &Mesh) -> bool {
    let corners = mesh.triangles.iter().map(|it| it.map(|at| mesh.vertices[at as usize]));
    !mesh.triangles.is_empty() && corners.into_iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, why: &str) {
    let refusal = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(refusal.contains(why), "no {why:?} in: {refusal}");
}

#[track_caller]
fn assert_warned(baked: &Baked, why: &str) {
    let warnings: Vec<_> = baked.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.iter().any(|it| it.contains(why)), "no {why:?} in {warnings:?}");
}
