//! A level in the making. Every importer adds to it, so limits and names are handled once.

use std::collections::BTreeMap;

use firkin_engine::level::{Bound, Joint, Level, Mesh, Prop, PropShape, Spawn, Water};
use firkin_engine::limits::{
    MAX_BODIES, MAX_COORDINATE, MAX_JOINTS, MAX_NAME_LENGTH, MAX_TRIANGLES,
};
use firkin_engine::{BodyKind, Filter, JointDef, MapBuilder, Material};
use glam::{DAffine3, DVec3, Vec3};

use crate::placing::{corners, extent, narrowed};
use crate::{Baked, Fault, Remark, map_filters};

/// Vertices handled in one bake, counting each use of a mesh. Instancing lets a small file ask for
/// any number.
const MOST_VERTICES: usize = 12 * MAX_TRIANGLES;
/// Metres by which water may stick out of its mesh before it counts as turned.
const WATER_SLACK: f64 = 0.001;

/// Triangles in an object's own space. Their indices have been checked.
#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Geometry {
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.vertices.iter().map(|vertex| vertex.as_dvec3())
    }

    /// What is wrong with it, if anything.
    pub fn flaw(&self) -> Option<String> {
        let count = self.vertices.len();
        let stray = self.triangles.as_flattened().iter().find(|&&index| index as usize >= count);
        let stray = stray.map(|index| format!("a triangle uses vertex {index}, of {count}"));
        let wild = self.vertices.iter().position(|vertex| !vertex.is_finite());
        stray.or(wild.map(|index| format!("vertex {index} is not finite")))
    }
}

/// A small ball that meets nothing, for a body that has no shape.
pub fn ghost(name: &str) -> Prop {
    let mut prop = Prop::new(name, PropShape::Sphere { radius: 0.1 });
    prop.filter = Filter::new(0, 0);
    prop
}

#[derive(Default)]
pub struct Draft {
    pub baked: Baked,
    /// Each name in use, and the last number that was tried after it.
    names: BTreeMap<String, u32>,
    /// The filter that the file gives each of the level's meshes, and each named bound.
    pub mesh_filters: Vec<Filter>,
    pub bound_filters: Vec<(String, Filter)>,
    triangles: usize,
    vertices: usize,
}

impl Draft {
    pub fn warn(&mut self, name: &str, text: impl Into<String>) {
        self.baked.warnings.push(Remark { name: Some(name.into()), text: text.into() });
    }

    pub fn note(&mut self, name: &str, text: impl Into<String>) {
        self.baked.notes.push(Remark { name: Some(name.into()), text: text.into() });
    }

    /// To be called before so many vertices, or nodes, are handled.
    pub fn spend(&mut self, vertices: usize) -> Result<(), String> {
        self.vertices = self.vertices.saturating_add(vertices);
        if self.vertices > MOST_VERTICES {
            return Err(format!("it takes the level past {MOST_VERTICES} vertices: use fewer"));
        }
        Ok(())
    }

    pub fn add_mesh(
        &mut self,
        name: &str,
        geometry: &Geometry,
        transform: DAffine3,
        material: Material,
        filter: Filter,
    ) -> Result<(), Fault> {
        if geometry.triangles.is_empty() {
            self.note(name, "it has no faces, so nothing of it is solid");
            return Ok(());
        }
        self.triangles += geometry.triangles.len();
        if self.triangles > MAX_TRIANGLES {
            let text = format!("it takes the map past {MAX_TRIANGLES} triangles: use fewer");
            return Err(Fault::of(name, text));
        }
        self.spend(geometry.vertices.len()).map_err(|why| Fault::of(name, why))?;
        let place = |point| narrowed(transform.transform_point3(point));
        let vertices: Vec<_> = geometry.points().map(place).collect();
        let is_near = |vertex: &&Vec3| vertex.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        if let Some(far) = vertices.iter().find(|vertex| !is_near(vertex)) {
            let text = format!("it has a vertex at {far:?}: keep within ±{MAX_COORDINATE} m");
            return Err(Fault::of(name, text));
        }
        let mut triangles = geometry.triangles.clone();
        if transform.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.baked.level.meshes.push(Mesh::new(vertices, triangles, material));
        self.baked.mesh_names.push(name.into());
        self.mesh_filters.push(filter);
        Ok(())
    }

    /// Water that fills the box round `points`.
    pub fn add_water(
        &mut self,
        name: &str,
        points: &[DVec3],
        transform: DAffine3,
    ) -> Result<(), Fault> {
        self.spend(points.len()).map_err(|why| Fault::of(name, why))?;
        let placed: Vec<_> = points.iter().map(|&at| transform.transform_point3(at)).collect();
        let has_volume = |[low, high]: &[DVec3; 2]| (high - low).min_element() > WATER_SLACK;
        let Some([low, high]) = extent(placed.iter().copied()).filter(has_volume) else {
            self.warn(name, "water needs a box to fill, and this has no depth: it is left out");
            return Ok(());
        };
        let is_met = |corner: &DVec3| placed.iter().any(|at| at.distance(*corner) <= WATER_SLACK);
        if !corners([low, high]).iter().all(is_met) {
            self.warn(name, "water is a box that is not turned: it fills the box round this");
        }
        let water = Water::new(narrowed(low.midpoint(high)), narrowed(high - low));
        let verdict = MapBuilder::new().add_water(water.centre, water.size);
        self.baked.level.waters.push(water);
        verdict.map_err(|cause| Fault::of(name, cause))
    }

    pub fn add_bound(&mut self, name: &str, bound: Bound, filter: Filter) -> Result<(), Fault> {
        self.bound_filters.push((name.into(), filter));
        self.baked.level.bounds.push(bound);
        let verdict = MapBuilder::new().add_bound(bound.point, bound.normal, bound.material);
        verdict.map_err(|cause| Fault::of(name, cause))
    }

    /// It faces along its own -Z, as a glTF camera does, which is +Y in Blender.
    pub fn add_spawn(&mut self, name: &str, transform: DAffine3) {
        let facing = (-transform.matrix3.z_axis).with_y(0.0).normalize_or(DVec3::NEG_Z);
        let name = self.claim(name);
        let spawn = Spawn::new(name, narrowed(transform.translation), narrowed(facing));
        self.baked.level.spawns.push(spawn);
    }

    /// Returns its index.
    pub fn add_prop(&mut self, mut prop: Prop) -> Result<u32, Fault> {
        if self.baked.level.props.len() >= MAX_BODIES {
            return Err(Fault::of(
                &prop.name,
                format!("it is past {MAX_BODIES} bodies: use fewer"),
            ));
        }
        prop.name = self.claim(&prop.name);
        self.baked.level.props.push(prop);
        Ok(self.baked.level.props.len() as u32 - 1)
    }

    /// Each end is a prop's index, or `None` for the world.
    pub fn add_joint(
        &mut self,
        name: &str,
        ends: [Option<u32>; 2],
        def: JointDef,
    ) -> Result<(), Fault> {
        if self.baked.level.joints.len() >= MAX_JOINTS {
            return Err(Fault::of(name, format!("it is past {MAX_JOINTS} joints: use fewer")));
        }
        let second = match ends {
            [first, second] if first == second => {
                self.note(name, "both of its ends are on one thing, so it does nothing");
                return Ok(());
            }
            [_, Some(second)] => second,
            // To swap the ends would measure its limits along the other's axes.
            [_, None] => {
                let mut anchor = ghost(&format!("{name} anchor"));
                (anchor.kind, anchor.position) = (BodyKind::Fixed, def.frames[1].position);
                self.add_prop(anchor)?
            }
        };
        let name = self.claim(name);
        self.baked.level.joints.push(Joint::new(name, ends[0], second, def));
        Ok(())
    }

    /// The name, or with a note the nearest that is usable and free.
    fn claim(&mut self, wanted: &str) -> String {
        let clean = match wanted {
            "" => "unnamed".into(),
            _ => wanted.replace(char::is_control, " "),
        };
        let cut = |length: usize| clean.chars().take(length).collect::<String>();
        let (first, mut name) = (cut(MAX_NAME_LENGTH), cut(MAX_NAME_LENGTH));
        let mut number = self.names.get(&first).copied().unwrap_or(1);
        while self.names.contains_key(&name) {
            number += 1;
            let suffix = format!("#{number}");
            name = cut(MAX_NAME_LENGTH - suffix.len()) + &suffix;
        }
        self.names.extend([(name.clone(), 1), (first, number)]);
        if name != wanted {
            self.note(wanted, format!("its name is taken or not usable, so it is called {name:?}"));
        }
        name
    }

    pub fn finish(mut self) -> Result<Baked, Fault> {
        map_filters::apply(&mut self)?;
        let (level, mut empty) = (&self.baked.level, Level::default());
        level.check()?;
        empty.gravity = level.gravity;
        if *level == empty { Err(Fault::Empty(self.baked.warnings)) } else { Ok(self.baked) }
    }
}
