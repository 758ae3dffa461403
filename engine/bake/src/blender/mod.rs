//! From a `.blend` to a level: Blender writes a stage of plain facts, and they are judged here.

mod body;
mod constraint;
mod launch;
mod stage;

use std::collections::BTreeMap;

use firkin_engine::{Filter, Material};
use glam::DVec3;

pub use launch::extract;

use crate::draft::Draft;
use crate::placing::{corners, narrowed};
use crate::role::{Role, Signs};
use crate::{Baked, Fault, Remark};
use body::Scene;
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
    let (scene, mut props) = (Scene { meshes: &meshes, unit: stage.unit_scale }, BTreeMap::new());
    for object in &stage.objects {
        let before = draft.baked.level.props.len();
        add(object, scene, &mut draft)?;
        props.insert(
            &object.name,
            (draft.baked.level.props.len() > before).then_some(before as u32),
        );
    }
    for constraint in &stage.constraints {
        match constraint.bodies.each_ref().map(|name| props.get(name).copied()) {
            [Some(first), Some(second)] => {
                draft.add_joint(
                    &constraint.name,
                    [first, second],
                    constraint::joint(constraint, scene.unit),
                )?;
            }
            _ => draft.warn(&constraint.name, "one of its bodies is not baked: it is left out"),
        }
    }
    draft.finish()
}

fn add(object: &Object, scene: Scene, draft: &mut Draft) -> Result<(), Fault> {
    let Object { name, mark, body, part_of, .. } = object;
    let mesh = object.mesh.map(|index| scene.mesh(name, index)).transpose()?;
    let transform = object.matrix.transform(scene.unit);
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
        (Role::Solid, Some(mesh), Some(body), _) => {
            body::add(name, body, (mesh, transform), scene, draft)?
        }
        (Role::Solid, None, Some(_), _) => return Err(Fault::of(name, "a body needs a mesh")),
        (Role::Solid, Some(_), None, Some(owner)) => {
            draft.note(name, format!("it is not solid, being only a child of the body {owner:?}"));
        }
        (Role::Solid, Some(mesh), None, None) => {
            let meets_all = Filter::new(u32::MAX, u32::MAX);
            draft.add_mesh(name, mesh, transform, Material::default(), meets_all)?;
        }
        (Role::Solid, None, None, _) | (Role::Ignored, ..) => {}
    }
    Ok(())
}
