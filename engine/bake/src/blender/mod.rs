//! From a `.blend` to a level: Blender writes a stage of plain facts, and they are judged here.

mod body;
mod launch;
mod stage;

use firkin_engine::Material;
use glam::{DAffine3, DVec3};

pub use launch::extract;

use crate::draft::{Draft, Geometry};
use crate::placing::{corners, narrowed};
use crate::role::{Role, Signs};
use crate::{Baked, Fault, Remark};
use stage::{Object, Stage, y_up};

pub fn bake(json: &[u8]) -> Result<Baked, Fault> {
    let mut stage = Stage::parse(json)?;
    let meshes = stage.take_meshes()?;
    let mut draft = Draft::default();
    draft.baked.level.gravity = narrowed(y_up(stage.gravity));
    if stage.unit_scale != 1.0 {
        let text = format!("the scene's unit is {} m, and is applied", stage.unit_scale as f32);
        draft.baked.notes.push(Remark { name: None, text });
    }
    for (remarks, kept) in
        [(&stage.warnings, &mut draft.baked.warnings), (&stage.notes, &mut draft.baked.notes)]
    {
        kept.extend(remarks.iter().cloned().map(|(name, text)| Remark { name, text }));
    }
    for object in &stage.objects {
        let missing = |index| Fault::of(&object.name, format!("the stage has no mesh {index}"));
        let mesh = object.mesh.map(|index| meshes.get(index).ok_or_else(|| missing(index)));
        add(object, mesh.transpose()?, object.transform(stage.unit_scale), &mut draft)?;
    }
    draft.finish()
}

fn add(
    object: &Object,
    mesh: Option<&Geometry>,
    transform: DAffine3,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let Object { name, mark, body, part_of, .. } = object;
    let signs = Signs {
        name,
        mark: mark.as_deref(),
        has_mesh: mesh.is_some(),
        has_physics: body.is_some(),
    };
    match (Role::of(&signs, draft)?, mesh, body, part_of) {
        (Role::Spawn, ..) => draft.add_spawn(name, transform),
        (Role::Water, ..) => {
            let cube = corners([-1.0, 1.0].map(|sign| DVec3::splat(sign * object.empty_size)));
            let points = mesh.map_or(cube.to_vec(), |mesh| mesh.points().collect());
            draft.add_water(name, &points, transform)?;
        }
        (Role::Solid, Some(mesh), Some(body), _) => body::add(name, body, mesh, transform, draft)?,
        (Role::Solid, None, Some(_), _) => return Err(Fault::of(name, "a body needs a mesh")),
        (Role::Solid, Some(_), None, Some(owner)) => {
            draft.note(name, format!("it is not solid, being only a child of the body {owner:?}"));
        }
        (Role::Solid, Some(mesh), None, None) => {
            draft.add_mesh(name, mesh, transform, Material::default())?;
        }
        (Role::Solid, None, None, _) | (Role::Ignored, ..) => {}
    }
    Ok(())
}
