//! The stage: what `extract.py` writes, in Blender's own axes and units. See `docs/maps.md`.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use serde::Deserialize;

use crate::Fault;
use crate::draft::Geometry;
use crate::files::parse_json;

/// The version that the script writes, and the newest that is read.
const FORMAT: u32 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    format: u32,
    pub gravity: DVec3,
    /// Metres in one of Blender's units.
    pub unit_scale: f64,
    meshes: Vec<Mesh>,
    pub objects: Vec<Object>,
    #[serde(default)]
    pub constraints: Vec<Constraint>,
    /// Each is an object's name, or none, and what is said of it.
    #[serde(default)]
    pub warnings: Vec<(Option<String>, String)>,
    #[serde(default)]
    pub notes: Vec<(Option<String>, String)>,
}

/// Three numbers for each vertex, and three for each triangle.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mesh {
    vertices: Vec<f32>,
    triangles: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub name: String,
    pub matrix: Matrix,
    pub mesh: Option<usize>,
    /// Half the width of an empty, as it is drawn.
    #[serde(default)]
    pub empty_size: f64,
    /// Its `firkin` property.
    pub mark: Option<String>,
    pub body: Option<RigidBody>,
    /// The moving body that it is a child of.
    pub part_of: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigidBody {
    pub motion: Motion,
    /// With none, it is the mesh itself.
    pub shape: Option<Kind>,
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    /// The share of its speed that it loses in a second.
    pub linear_damping: f64,
    pub angular_damping: f64,
    /// What a shape of no kind is.
    #[serde(default)]
    pub form: Form,
    /// A compound's children.
    #[serde(default)]
    pub parts: Vec<Child>,
    /// Whether its centre of mass is its origin, and not its shape's own.
    #[serde(default)]
    pub turns_about_origin: bool,
    /// A bit for each collision collection that it is in, unless that is just the first.
    pub collections: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Triangles of the map, or if it moves their hull.
    #[default]
    Surface,
    /// The same, or if it moves several hulls.
    Mesh,
    Cone,
    Compound,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Child {
    pub name: String,
    pub matrix: Matrix,
    pub mesh: usize,
    pub shape: Option<Kind>,
    pub form: Form,
}

/// Each list of six is along its own X, Y and Z, and then about them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Constraint {
    pub name: String,
    pub matrix: Matrix,
    pub bodies: [String; 2],
    pub collide: bool,
    /// The force that breaks it, and the torque.
    pub breaks_at: Option<f64>,
    pub breaks_at_torque: Option<f64>,
    pub limits: [Option<[f64; 2]>; 6],
    /// Stiffness and damping.
    pub springs: [Option<[f64; 2]>; 6],
    /// Speed, and the most force.
    pub motors: [Option<[f64; 2]>; 6],
}

/// The top three rows of a world matrix.
#[derive(Deserialize)]
pub struct Matrix([[f64; 4]; 3]);

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Motion {
    Active,
    Passive,
    Animated,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "u64")]
pub enum Kind {
    Sphere,
    Capsule,
    Box,
    Hull,
    Cylinder,
}

impl TryFrom<u64> for Kind {
    type Error = String;

    fn try_from(number: u64) -> Result<Self, String> {
        match number {
            0 => Ok(Self::Sphere),
            1 => Ok(Self::Capsule),
            2 => Ok(Self::Box),
            3 => Ok(Self::Hull),
            4 => Ok(Self::Cylinder),
            _ => Err(format!("shape kind {number} is malformed, as kinds run from 0 to 4,")),
        }
    }
}

impl Stage {
    pub fn parse(json: &[u8]) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let stage = parse_json::<Self>(json, "a stage");
        // A newer stage is likely to have keys that would otherwise be reported as mistakes.
        let format = match &stage {
            Ok(stage) => stage.format,
            Err(_) => parse_json::<Version>(json, "").map_or(FORMAT, |version| version.format),
        };
        if !(1..=FORMAT).contains(&format) {
            let text =
                format!("the stage has format {format}, and this release reads 1 to {FORMAT}");
            return Err(Fault::Malformed(text));
        }
        match stage? {
            stage if stage.unit_scale > 0.0 => Ok(stage.migrated()),
            _ => Err(Fault::Malformed("`unit_scale` must be above zero".into())),
        }
    }

    /// In format 1, any empty whose name began with "spawn" was a marker.
    fn migrated(mut self) -> Self {
        for object in self.objects.iter_mut().filter(|_| self.format == 1) {
            let own = object.name.rsplit('/').next().unwrap_or_default().trim().to_lowercase();
            if own.starts_with("spawn") && object.mesh.is_none() && object.body.is_none() {
                object.mark.get_or_insert("spawn".into());
            }
        }
        self
    }

    /// With Y up.
    pub fn take_meshes(&mut self) -> Result<Vec<Geometry>, Fault> {
        let convert = |(index, mesh): (usize, Mesh)| {
            let refuse = |flaw| match self.objects.iter().find(|it| it.mesh == Some(index)) {
                Some(object) => Fault::of(&object.name, flaw),
                None => Fault::Malformed(format!("mesh {index}: {flaw}")),
            };
            let ((vertices, []), (triangles, [])) =
                (mesh.vertices.as_chunks(), mesh.triangles.as_chunks())
            else {
                return Err(refuse("a mesh's numbers must come in threes".to_owned()));
            };
            let vertices = vertices.iter().map(|&at| y_up(Vec3::from(at).as_dvec3()).as_vec3());
            let geometry = Geometry { vertices: vertices.collect(), triangles: triangles.to_vec() };
            geometry.flaw().map_or(Ok(geometry), |flaw| Err(refuse(flaw)))
        };
        std::mem::take(&mut self.meshes).into_iter().enumerate().map(convert).collect()
    }
}

impl Matrix {
    /// In metres, with Y up both in the world and in the object.
    pub fn transform(&self, unit_scale: f64) -> DAffine3 {
        let [x, y, z, origin] =
            [0, 1, 2, 3].map(|column| y_up(self.0.map(|row| row[column]).into()) * unit_scale);
        DAffine3::from_mat3_translation(DMat3::from_cols(x, z, -y), origin)
    }
}

pub fn y_up(z_up: DVec3) -> DVec3 {
    DVec3::new(z_up.x, z_up.z, -z_up.y)
}
