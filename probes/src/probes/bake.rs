//! The bake's rules, checked on stages that are written here, with no Blender.

use firkin_engine::level::{Level, PropShape, WorldFileError};
use firkin_harness::{Draw, Probe, Record};
use glam::{DMat3, DQuat, DVec3};
use serde::Serialize;
use serde_json::json;

use super::kit::*;
use crate::oracle::greatest;

pub fn probes() -> Vec<Probe> {
    vec![cylinders(), kinds()]
}

/// An active rigid body called `keg`, in Blender's axes.
#[derive(Clone, Copy, Serialize)]
struct Object {
    /// Of its mesh, before it is scaled.
    size: DVec3,
    scale: DVec3,
    rotation: DQuat,
    position: DVec3,
}

impl Object {
    fn any(draw: &mut Draw) -> Self {
        let [x, y, z, across, along] = [(); 5].map(|()| draw.scale(0.2, 3.0));
        let mirror = xyz(draw.pick(&[1.0, -1.0]), 1.0, draw.pick(&[1.0, -1.0]));
        Self {
            size: xyz(x, y, z),
            scale: xyz(across, across, along) * mirror,
            rotation: draw.rotation(),
            position: draw.point_within(DVec3::splat(20.0)),
        }
    }

    /// Through the stage and then through the world file.
    fn baked(&self, kind: u8) -> Result<Level, String> {
        let axes = DMat3::from_quat(self.rotation) * DMat3::from_diagonal(self.scale);
        let tips = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let vertices: Vec<_> = tips.flat_map(|tip| (tip * self.size / 2.0).to_array()).collect();
        let stage = json!({
            "format": 1, "gravity": [0, 0, -9.81], "unit_scale": 1,
            "meshes": [{ "vertices": vertices, "triangles": [] }],
            "objects": [{
                "name": "keg", "mesh": 0,
                "matrix": ([0, 1, 2].map(|row| axes.row(row).extend(self.position[row]))),
                "body": {
                    "motion": "active", "shape": kind, "mass": 30, "friction": 0.5, "bounce": 0,
                    "linear_damping": 0, "angular_damping": 0,
                },
            }],
        });
        let baked = firkin_bake::from_stage(stage.to_string().as_bytes());
        let bytes = baked.map_err(|fault| fault.to_string())?.level.to_bytes();
        bytes.and_then(|bytes| Level::from_bytes(&bytes)).map_err(|error| error.to_string())
    }
}

fn y_up(z_up: DVec3) -> DVec3 {
    xyz(z_up.x, z_up.z, -z_up.y)
}

fn judge_cylinder(object: &Object, unevenness: f64, record: &mut Record) -> Result<(), String> {
    let prop = &object.baked(4)?.props[0];
    let PropShape::Cylinder { radius, half_length } = prop.shape else {
        return Err(format!("it became {:?}", prop.shape));
    };
    let size = (object.size * object.scale).abs();
    record.figure("size_error", (f64::from(radius) - greatest([size.x, size.y]) / 2.0).abs());
    record.figure("size_error", (f64::from(half_length) - size.z / 2.0).abs());
    let axis = prop.rotation.as_dquat() * DVec3::Y;
    record.figure("axis_error", axis.cross(y_up(object.rotation * DVec3::Z)).length());
    record.figure("place_error", prop.position.as_dvec3().distance(y_up(object.position)));

    let uneven = Object { scale: object.scale * xyz(1.0, unevenness, 1.0), ..*object };
    let is_named = |why: String| why.contains("\"keg\"") && why.contains("X and Y scales");
    record.figure("uneven_y_refused", uneven.baked(4).is_err_and(is_named));
    Ok(())
}

fn cylinders() -> Probe {
    Probe::new(
        "bake-cylinder",
        "A Blender cylinder of any size, pose and Z scale is sized from its dimensions. With \
         uneven X and Y scales it is refused by name",
        |draw| {
            let (object, ratio) = (Object::any(draw), 1.0 + draw.scale(0.001, 2.0));
            (object, if draw.chance(0.5) { ratio } else { 1.0 / ratio })
        },
        |(object, unevenness), record| {
            judge_cylinder(object, *unevenness, record).unwrap_or_else(|why| record.fail(why));
        },
    )
    .cases(32, 1_000, 100_000)
    .rules(&["bake-cylinder"])
    .figure(metres("size_error").at_most(1e-6))
    .figure(number("axis_error").at_most(1e-6))
    .figure(metres("place_error").at_most(2e-6))
    .figure(fact("uneven_y_refused"))
    .build()
}

fn judge_kinds(object: &Object, record: &mut Record) -> Result<(), String> {
    for kind in 0..5 {
        let level = object.baked(kind)?;
        let found = match level.props[0].shape {
            PropShape::Sphere { .. } => 0,
            PropShape::Capsule { .. } => 1,
            PropShape::Box { .. } => 2,
            PropShape::Hull { .. } => 3,
            PropShape::Cylinder { .. } => 4,
            _ => u8::MAX,
        };
        let mut bytes = level.to_bytes().map_err(|error| error.to_string())?;
        let at = bytes.windows(4).position(|it| it == b"\x03keg").ok_or("it has no name")? + 4;
        record.figure("kind_kept", found == kind && bytes[at] == kind);

        bytes[at] = 5;
        bytes.truncate(bytes.len() - 8);
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        let malformed = Err(WorldFileError::Malformed("kind of shape"));
        record.figure("file_refuses_5", Level::from_bytes(&bytes) == malformed);
    }
    record.figure("stage_refuses_5", object.baked(5).is_err_and(|why| why.contains("kind 5")));
    Ok(())
}

fn kinds() -> Probe {
    Probe::new(
        "bake-kinds",
        "Shape kinds 0 to 4 go through the stage and the world file as themselves, and both \
         refuse kind 5",
        // Long enough for a capsule to have a core.
        |draw| Object { size: xyz(1.0, 1.0, 3.0), scale: DVec3::ONE, ..Object::any(draw) },
        |object, record| judge_kinds(object, record).unwrap_or_else(|why| record.fail(why)),
    )
    .cases(2, 16, 16)
    .rules(&["bake-kinds"])
    .figure(fact("kind_kept"))
    .figure(fact("file_refuses_5"))
    .figure(fact("stage_refuses_5"))
    .build()
}
