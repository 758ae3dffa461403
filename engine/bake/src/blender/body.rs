//! Blender's rigid bodies, whose shapes are sized from their meshes. Y is up by now, so Blender's
//! X, Y and Z are x, z and y here.

use firkin_engine::level::{Prop, PropShape};
use firkin_engine::limits::{MAX_DAMPING, MIN_HALF_SIZE};
use firkin_engine::{BodyKind, Material};
use glam::{DAffine3, DVec3};

use super::stage::{Kind, Motion, RigidBody};
use crate::draft::{Draft, Geometry};
use crate::placing::{Placing, are_equal, corners, extent, narrowed};
use crate::{Fault, shapes};

/// Metres by which an origin may be off its mesh's middle without a note.
const OFF_CENTRE: f64 = 0.001;
/// A cylinder of six sides is 0.87 as wide one way as the other, and is round enough.
const LEAST_ROUNDNESS: f64 = 0.8;

pub fn add(
    name: &str,
    body: &RigidBody,
    mesh: &Geometry,
    transform: DAffine3,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let material =
        Material::new(body.friction, body.bounce).map_err(|cause| Fault::of(name, cause))?;
    let (placing, is_passive) = (Placing::of(transform), body.motion == Motion::Passive);
    if is_passive && body.shape.is_none() {
        return draft.add_mesh(name, mesh, transform, material);
    }
    draft.spend(mesh.vertices.len()).map_err(|why| Fault::of(name, why))?;
    let points: Vec<_> = mesh.points().map(|point| placing.stretch * point).collect();
    // A floor is often a plane that was made passive and left as a hull.
    if is_passive && matches!(body.shape, Some(Kind::Hull | Kind::Box)) && shapes::is_flat(&points)
    {
        draft.note(name, "it is flat, so it is baked as triangles of the map");
        return draft.add_mesh(name, mesh, transform, material);
    }
    let (shape, centre) = match body.shape {
        None => {
            draft.warn(name, "a mesh cannot move: it is baked as its convex hull");
            (shapes::hull(name, &points, draft)?, DVec3::ZERO)
        }
        Some(Kind::Hull) => (shapes::hull(name, &points, draft)?, DVec3::ZERO),
        Some(kind) => fitted(name, kind, mesh, &placing, draft)?,
    };

    let mut prop = Prop::new(name, shape);
    (prop.position, prop.rotation) =
        (narrowed(transform.transform_point3(centre)), placing.rotation());
    prop.material = material;
    match body.motion {
        Motion::Passive => prop.kind = BodyKind::Fixed,
        Motion::Animated => prop.kind = BodyKind::Kinematic,
        Motion::Active => {
            prop.mass = Some(body.mass);
            prop.linear_damping = damping_rate(name, body.linear_damping)?;
            prop.angular_damping = damping_rate(name, body.angular_damping)?;
        }
    }
    draft.add_prop(prop)
}

/// The shape that fills the mesh's dimensions, and its centre in the object's space.
fn fitted(
    name: &str,
    kind: Kind,
    mesh: &Geometry,
    placing: &Placing,
    draft: &mut Draft,
) -> Result<(PropShape, DVec3), Fault> {
    let [low, high] = extent(mesh.points()).ok_or_else(|| Fault::of(name, "its mesh is empty"))?;
    let (centre, size) = (low.midpoint(high), (high - low) * placing.scale);
    if kind == Kind::Box && placing.is_sheared {
        let points = corners([low, high]).map(|corner| placing.stretch * corner);
        return Ok((shapes::hull(name, &points, draft)?, DVec3::ZERO));
    }
    if (centre * placing.scale).length() > OFF_CENTRE {
        draft.note(name, "its origin is off its middle: the body is centred on the mesh");
    }
    let shape = match kind {
        Kind::Cylinder => cylinder(name, size, placing, draft)?,
        Kind::Capsule => capsule(size),
        Kind::Sphere => PropShape::Sphere { radius: (size.max_element() / 2.0) as f32 },
        _ => PropShape::Box { size: size.as_vec3() },
    };
    let is_distorted = match kind {
        Kind::Sphere => !placing.keeps_spheres(),
        Kind::Capsule | Kind::Cylinder => !placing.keeps_circles(),
        _ => false,
    };
    if is_distorted {
        draft.warn(name, "it is scaled unevenly or sheared, but its shape stays round");
    }
    Ok((shape, centre))
}

fn cylinder(
    name: &str,
    size: DVec3,
    placing: &Placing,
    draft: &mut Draft,
) -> Result<PropShape, Fault> {
    let DVec3 { x, z: y, .. } = placing.scale;
    if !are_equal(x, y) {
        let (x, y) = (x as f32, y as f32);
        let text = format!(
            "a cylinder's X and Y scales must be equal, and they are {x} and {y}: \
             make them so, or use a convex hull"
        );
        return Err(Fault::of(name, text));
    }
    if size.x + size.z - width(size) < LEAST_ROUNDNESS * width(size) {
        draft.note(name, "its mesh is not round about its own Z, which is the cylinder's axis");
    }
    Ok(PropShape::Cylinder { radius: width(size) as f32 / 2.0, half_length: size.y as f32 / 2.0 })
}

fn capsule(size: DVec3) -> PropShape {
    let radius = (width(size) / 2.0) as f32;
    match ((size.y - width(size)) / 2.0) as f32 {
        half_length if half_length >= MIN_HALF_SIZE => PropShape::Capsule { radius, half_length },
        _ => PropShape::Sphere { radius },
    }
}

/// The larger of Blender's X and Y dimensions.
fn width(size: DVec3) -> f64 {
    if size.x > size.z { size.x } else { size.z }
}

/// The rate at which a speed loses this `share` in a second.
fn damping_rate(name: &str, share: f64) -> Result<f32, Fault> {
    if !(0.0..=1.0).contains(&share) {
        return Err(Fault::of(name, format!("damping is {share}: it must be from 0 to 1")));
    }
    Ok((0.0 - libm::log1p(-share)).clamp(0.0, MAX_DAMPING.into()) as f32)
}
