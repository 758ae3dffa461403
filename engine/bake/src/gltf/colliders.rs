//! One node's collider: its form, its material, and the engine's shape that it comes to.

use std::rc::Rc;

use firkin_engine::level::PropShape;
use firkin_engine::{Combine, Filter, Material};
use glam::{DAffine3, DVec3};

use super::document::item;
use super::meshes::Decoded;
use super::physics::{Collider, Implicit, Outline, Plane, Rule, Tapered};
use super::{Import, Place};
use crate::placing::{Placing, are_equal, corners};
use crate::{Fault, shapes};

/// The extension's default, for a material that states none.
const FRICTION: f32 = 0.6;

pub struct Part {
    pub name: String,
    pub form: Form,
    /// From the collider's node to the world.
    pub transform: DAffine3,
    pub material: Material,
    pub filter: Filter,
    pub is_sensor: bool,
}

pub enum Form {
    Sphere(f64),
    Box(DVec3),
    Capsule(Tapered),
    Cylinder(Tapered),
    Plane(Plane),
    /// Each mesh has its transform into the collider's space.
    Meshes {
        meshes: Vec<(Rc<Decoded>, DAffine3)>,
        is_convex: bool,
    },
}

impl Form {
    /// `None` for a type that some other extension defines.
    fn of(shape: &Implicit) -> Result<Option<Self>, String> {
        let is_sound = |it: &Tapered| {
            let radii = [it.radius_bottom, it.radius_top];
            it.height >= 0.0 && radii.iter().all(|&radius| radius >= 0.0) && radii != [0.0; 2]
        };
        let Implicit { sphere, cuboid, capsule, cylinder, plane, .. } = shape;
        let has_area = [plane.size_x, plane.size_z].into_iter().flatten().all(|size| size > 0.0);
        let (form, is_sound) = match shape.kind.as_str() {
            "sphere" => (Self::Sphere(sphere.radius), sphere.radius > 0.0),
            "box" => (Self::Box(cuboid.size), cuboid.size.min_element() > 0.0),
            "capsule" => (Self::Capsule(*capsule), is_sound(capsule)),
            "cylinder" => (Self::Cylinder(*cylinder), is_sound(cylinder)),
            "plane" => (Self::Plane(*plane), has_area),
            _ => return Ok(None),
        };
        if is_sound {
            Ok(Some(form))
        } else {
            Err(format!("its {} has a size of zero or less", shape.kind))
        }
    }

    /// The engine's own shape for it, or else why only a hull will do, unless a hull is exact.
    pub fn exact(&self, placing: &Placing) -> Result<PropShape, Option<&'static str>> {
        let scale = placing.scale;
        let radius = |radius: f64| (radius * scale.x) as f32;
        let half = |height: f64| (height * scale.y / 2.0) as f32;
        match *self {
            Self::Capsule(it) | Self::Cylinder(it)
                if !are_equal(it.radius_bottom, it.radius_top) =>
            {
                Err(Some("it tapers"))
            }
            Self::Box(size) if !placing.is_sheared => {
                Ok(PropShape::Box { size: (size * scale).as_vec3() })
            }
            Self::Sphere(size) | Self::Capsule(Tapered { height: 0.0, radius_top: size, .. })
                if placing.keeps_spheres() =>
            {
                Ok(PropShape::Sphere { radius: radius(size) })
            }
            Self::Capsule(it) if placing.keeps_spheres() => Ok(PropShape::Capsule {
                radius: radius(it.radius_top),
                half_length: half(it.height),
            }),
            Self::Cylinder(it) if placing.keeps_circles() => Ok(PropShape::Cylinder {
                radius: radius(it.radius_top),
                half_length: half(it.height),
            }),
            Self::Sphere(_) | Self::Capsule(_) | Self::Cylinder(_) => {
                Err(Some("its scale leaves it no longer round"))
            }
            Self::Box(_) | Self::Plane(_) | Self::Meshes { .. } => Err(None),
        }
    }

    /// How many [`points`](Self::points) it has, told before they take any memory.
    pub fn point_count(&self) -> usize {
        match self {
            Self::Meshes { meshes, .. } => {
                meshes.iter().map(|it| it.0.geometry.vertices.len()).sum()
            }
            _ => self.points().len(),
        }
    }

    /// Points whose hull is this form, or near it. An endless plane has none.
    pub fn points(&self) -> Vec<DVec3> {
        let ends =
            |it: Tapered| [(it.radius_bottom, -it.height / 2.0), (it.radius_top, it.height / 2.0)];
        match *self {
            Self::Sphere(radius) => shapes::ball(radius, 0.0).collect(),
            Self::Box(size) => corners([-size / 2.0, size / 2.0]).to_vec(),
            Self::Capsule(it) => {
                ends(it).into_iter().flat_map(|(r, y)| shapes::ball(r, y)).collect()
            }
            Self::Cylinder(it) => {
                ends(it).into_iter().flat_map(|(r, y)| shapes::ring(r, y)).collect()
            }
            Self::Plane(Plane { size_x: Some(x), size_z: Some(z), .. }) => {
                Self::Box(DVec3::new(x, 0.0, z)).points()
            }
            Self::Plane(_) => Vec::new(),
            Self::Meshes { ref meshes, .. } => (meshes.iter())
                .flat_map(|(mesh, place)| {
                    mesh.geometry.points().map(|at| place.transform_point3(at))
                })
                .collect(),
        }
    }
}

impl Import<'_> {
    pub(super) fn part(
        &mut self,
        node: usize,
        collider: &Collider,
        place: &Place,
    ) -> Result<Option<Part>, Fault> {
        let (name, mut transform) = (self.name(node), place.transform);
        if transform.matrix3 == glam::DMat3::ZERO {
            self.draft.note(&name, "its scale is zero, which turns it off");
            return Ok(None);
        }
        let refuse = |why: String| Fault::of(&name, why);
        let material = self.material(&name, collider.physics_material).map_err(refuse)?;
        let filter = self.filter(&name, collider.collision_filter).map_err(refuse)?;
        let Outline { shape, mesh, node: outline, convex_hull: is_convex } = collider.geometry;
        let form = match (shape, mesh, outline) {
            (Some(shape), None, None) => {
                let shape = item(&self.document.extensions.implicit.shapes, "shapes", shape);
                // A shape takes its scale by its size alone, so a mirror does not turn it over.
                transform.matrix3.y_axis *=
                    transform.matrix3.y_axis.dot(place.turn.y_axis).signum();
                shape.and_then(Form::of).map_err(refuse)?
            }
            (None, Some(mesh), None) => {
                let meshes = vec![(self.mesh(&name, mesh)?, DAffine3::IDENTITY)];
                Some(Form::Meshes { meshes, is_convex })
            }
            (None, None, Some(outline)) => {
                Some(Form::Meshes { meshes: self.meshes_under(&name, outline, node)?, is_convex })
            }
            _ => return Err(refuse("its collider needs one of `shape`, `mesh` and `node`".into())),
        };
        if form.is_none() {
            self.draft.warn(&name, "its type of shape is not known: it is left out");
        }
        Ok(form.map(|form| Part { name, form, transform, material, filter, is_sensor: false }))
    }

    /// Those of `top` and its descendants, placed as if `top` were a child of the collider.
    fn meshes_under(
        &mut self,
        name: &str,
        top: usize,
        collider: usize,
    ) -> Result<Vec<(Rc<Decoded>, DAffine3)>, Fault> {
        let (nodes, refuse) = (&self.document.nodes, |why: String| Fault::of(name, why));
        let (mut meshes, mut pending) = (Vec::new(), vec![(top, DAffine3::IDENTITY)]);
        let mut seen = std::collections::BTreeSet::new();
        while let Some((index, above)) = pending.pop() {
            let node = item(nodes, "nodes", index).map_err(refuse)?;
            self.draft.spend(1 + node.children.len()).map_err(refuse)?;
            if !seen.insert(index) {
                return Err(refuse(format!("nodes[{index}] has two parents, or is its own")));
            }
            let own = if index == collider { Ok(DAffine3::IDENTITY) } else { node.transform() };
            let place = above * own.map_err(refuse)?;
            if let Some(mesh) = node.mesh {
                meshes.push((self.posed_mesh(name, node, mesh)?, place));
            }
            pending.extend(node.children.iter().rev().map(|&child| (child, place)));
        }
        if meshes.is_empty() {
            return Err(refuse(format!("its collider is nodes[{top}], which has no mesh")));
        }
        Ok(meshes)
    }

    fn material(&mut self, name: &str, index: Option<usize>) -> Result<Material, String> {
        let Some(index) = index else { return Ok(Material::default()) };
        let materials = &self.document.extensions.physics.physics_materials;
        let material = item(materials, "physicsMaterials", index)?;
        let friction = material.dynamic_friction.unwrap_or(FRICTION);
        if material.static_friction.is_some_and(|at_rest| at_rest != friction) {
            self.draft.warn(name, format!("there is one friction: its dynamic {friction} is used"));
        }
        let rule = |rule| match rule {
            None => Combine::WeakAverage,
            Some(Rule::Average) => Combine::Average,
            Some(Rule::Minimum) => Combine::Minimum,
            Some(Rule::Maximum) => Combine::Maximum,
            Some(Rule::Multiply) => Combine::Multiply,
        };
        let plain = Material::new(friction, material.restitution).map_err(|it| it.to_string())?;
        Ok(plain
            .with_friction_rule(rule(material.friction_combine))
            .with_restitution_rule(rule(material.restitution_combine)))
    }

    fn filter(&mut self, name: &str, index: Option<usize>) -> Result<Filter, String> {
        let all = &self.document.extensions.physics.collision_filters;
        index.map(|index| item(all, "collisionFilters", index)).transpose()?;
        let filter = self.filters.get(index);
        if filter.is_none() && index.is_some() {
            self.draft.warn(name, "the file has over 27 different filters: it meets everything");
        }
        Ok(filter.unwrap_or_default())
    }
}
