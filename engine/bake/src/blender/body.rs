//! Blender's rigid bodies, whose shapes are sized from their meshes. Y is up by now, so Blender's
//! X, Y and Z are x, z and y here.

use firkin_engine::level::PropShape;
use firkin_engine::limits::{MAX_DAMPING, MIN_HALF_SIZE};
use firkin_engine::{BodyKind, Filter, Material};
use glam::{DAffine3, DVec3};

use super::stage::{Form, Kind, Motion, RigidBody};
use crate::assembly::{Placed, assemble, balance_on};
use crate::decompose::{self, Piece};
use crate::draft::{Draft, Geometry};
use crate::placing::{Placing, are_equal, corners, extent};
use crate::{Fault, shapes};

/// Metres by which an origin may be off its mesh's middle without a note.
const OFF_CENTRE: f64 = 0.001;
/// A cylinder of six sides is 0.87 as wide one way as the other, and is round enough.
const LEAST_ROUNDNESS: f64 = 0.8;
/// Blender has 20 collision collections.
const COLLECTIONS: u32 = (1 << 20) - 1;

/// A stage's meshes, and the metres in its unit.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub meshes: &'a [Geometry],
    pub unit: f64,
}

impl<'a> Scene<'a> {
    pub fn mesh(self, name: &str, index: usize) -> Result<&'a Geometry, Fault> {
        self.meshes
            .get(index)
            .ok_or_else(|| Fault::of(name, format!("the stage has no mesh {index}")))
    }
}

pub fn add(
    name: &str,
    body: &RigidBody,
    (mesh, transform): (&Geometry, DAffine3),
    scene: Scene,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let material =
        Material::new(body.friction, body.bounce).map_err(|cause| Fault::of(name, cause))?;
    // Two bodies meet if they share a collection. Each meets the map and the players.
    let in_collections = |bits| Filter::new(bits & COLLECTIONS, bits | !COLLECTIONS);
    let filter = body.collections.map_or(Filter::default(), in_collections);
    // A floor is often a plane that was made passive and left as a hull.
    let is_flat =
        || shapes::is_flat(&mesh.points().map(|it| transform.matrix3 * it).collect::<Vec<_>>());
    let is_map = body.motion == Motion::Passive
        && match body.shape {
            None => matches!(body.form, Form::Surface | Form::Mesh),
            Some(kind) => matches!(kind, Kind::Hull | Kind::Box) && is_flat(),
        };
    if is_map {
        if body.shape.is_some() {
            draft.note(name, "it is flat, so it is baked as triangles of the map");
        }
        return draft.add_mesh(name, mesh, transform, material, filter);
    }
    let mut parts = Vec::new();
    for child in &body.parts {
        let own = (scene.mesh(&child.name, child.mesh)?, child.matrix.transform(scene.unit));
        parts.extend(colliders(&child.name, (child.shape, child.form), own, draft)?);
    }
    if parts.is_empty() {
        parts = colliders(name, (body.shape, body.form), (mesh, transform), draft)?;
    }
    parts.iter_mut().for_each(|it| (it.part.material, it.part.filter) = (material, filter));
    let mut prop = assemble(name, &Placing::of(transform), parts);
    if body.turns_about_origin && body.motion != Motion::Passive {
        balance_on(&mut prop, transform.translation);
    }
    match body.motion {
        Motion::Passive => prop.kind = BodyKind::Fixed,
        Motion::Animated => prop.kind = BodyKind::Kinematic,
        Motion::Active => {
            prop.mass = Some(body.mass);
            prop.linear_damping = damping_rate(name, body.linear_damping)?;
            prop.angular_damping = damping_rate(name, body.angular_damping)?;
        }
    }
    draft.add_prop(prop).map(drop)
}

fn colliders(
    name: &str,
    shape: (Option<Kind>, Form),
    (mesh, transform): (&Geometry, DAffine3),
    draft: &mut Draft,
) -> Result<Vec<Placed>, Fault> {
    draft.spend(mesh.vertices.len()).map_err(|why| Fault::of(name, why))?;
    let mut placing = Placing::of(transform);
    let points: Vec<_> = mesh.points().map(|point| placing.stretch * point).collect();
    let shapes = match shape {
        (None, Form::Mesh) => {
            decompose::hulls(name, &Piece { points, triangles: mesh.triangles.clone() }, draft)?
        }
        (None, Form::Cone) => {
            draft.note(name, shapes::faceted("it is a cone", shapes::RING_ERROR));
            vec![shapes::hull(name, &cone(&points), draft)?]
        }
        (None, form) => {
            let why = if form == Form::Compound {
                "it has no children with a rigid body"
            } else {
                "a mesh cannot move"
            };
            draft.warn(name, format!("{why}: it is baked as its convex hull"));
            vec![shapes::hull(name, &points, draft)?]
        }
        (Some(Kind::Hull), _) => vec![shapes::hull(name, &points, draft)?],
        (Some(kind), _) => {
            let (shape, centre) = fitted(name, kind, mesh, &placing, draft)?;
            placing.position = transform.transform_point3(centre);
            vec![shape]
        }
    };
    Ok(shapes.into_iter().map(|shape| Placed::new(shape, &placing)).collect())
}

/// Points of the cone that fills the dimensions of these, with its tip at the top.
fn cone(points: &[DVec3]) -> Vec<DVec3> {
    let Some([low, high]) = extent(points.iter().copied()) else { return Vec::new() };
    let rim = shapes::ring(width(high - low) / 2.0, low.y).chain([DVec3::Y * high.y]);
    rim.map(|point| point + low.midpoint(high).with_y(0.0)).collect()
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
        draft.note(name, "its origin is off its middle: its shape is centred on the mesh");
    }
    let shape = match kind {
        Kind::Cylinder => cylinder(name, size, placing, draft)?,
        Kind::Capsule => capsule(size),
        Kind::Sphere => PropShape::Sphere { radius: (size.max_element() / 2.0) as f32 },
        _ if size.min_element() >= 2.0 * f64::from(MIN_HALF_SIZE) => {
            PropShape::Box { size: size.as_vec3() }
        }
        _ => {
            draft.note(name, format!("it is flat: its box is made {} m thick", shapes::THICKNESS));
            let is_flat = size.cmplt(DVec3::splat(2.0 * f64::from(MIN_HALF_SIZE)));
            PropShape::Box {
                size: DVec3::select(is_flat, DVec3::splat(shapes::THICKNESS), size).as_vec3(),
            }
        }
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
