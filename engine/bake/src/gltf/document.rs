//! The parts of a glTF document that bear on physics.
//!
//! Nothing else is parsed, so no fault in a material or an image can refuse a level. An index is
//! checked where it is followed.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::physics::{ImplicitShapes, NodePhysics, Shared};
use crate::placing::Placing;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub asset: Asset,
    pub scene: Option<usize>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<BufferView>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub extensions: Extensions,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

/// Item `index` of one of the document's lists, which is called `list` there.
pub fn item<'a, T>(items: &'a [T], list: &str, index: usize) -> Result<&'a T, String> {
    let missing = || format!("there is no {list}[{index}]: the file has {}", items.len());
    items.get(index).ok_or_else(missing)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extensions {
    #[serde(rename = "KHR_implicit_shapes")]
    pub implicit: ImplicitShapes,
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub physics: Shared,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    matrix: Option<DMat4>,
    translation: DVec3,
    rotation: DQuat,
    scale: Option<DVec3>,
    pub extensions: NodeExtensions,
    pub extras: serde_json::Value,
}

impl Node {
    /// From its own space to its parent's.
    pub fn transform(&self) -> Result<DAffine3, String> {
        if let Some(matrix) = self.matrix {
            return Ok(DAffine3::from_mat4(matrix));
        }
        let (rotation, scale) = (self.rotation.normalize(), self.scale.unwrap_or(DVec3::ONE));
        if !rotation.is_finite() {
            return Err("its rotation is zero: write [0, 0, 0, 1] for none".into());
        }
        Ok(DAffine3::from_scale_rotation_translation(scale, rotation, self.translation))
    }

    /// The same with no scale, and so no mirroring.
    pub fn turn(&self) -> DMat3 {
        let of_matrix = |matrix| Placing::of(DAffine3::from_mat4(matrix)).axes;
        self.matrix.map_or(DMat3::from_quat(self.rotation.normalize()), of_matrix)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub physics: NodePhysics,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<IgnoredAny>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub extensions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one of their own.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: usize,
}

#[derive(Deserialize)]
pub struct Animation {
    #[serde(default)]
    pub channels: Vec<Channel>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
}
