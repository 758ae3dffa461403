//! What version 2 of the world file adds to the meshes, bounds and props of version 1.

use glam::Quat;

use super::envelope::VERSION;
use super::{Level, Prop, PropShape};
use crate::filter::Filter;
use crate::snapshot::{Reader, SnapshotError, Writer};

/// The oldest that can hold it.
pub(super) fn version_for(level: &Level) -> u32 {
    let is_old = level.joints.is_empty()
        && rules(level).all(|rules| rules == 0)
        && !level
            .props
            .iter()
            .any(|it| has_more(it) || matches!(it.shape, PropShape::Compound { .. }));
    if is_old { 1 } else { VERSION }
}

fn rules(level: &Level) -> impl Iterator<Item = u8> {
    let map =
        level.meshes.iter().map(|it| it.material).chain(level.bounds.iter().map(|it| it.material));
    map.chain(level.props.iter().map(|it| it.material)).map(|it| it.rules_to_byte())
}

fn has_more(prop: &Prop) -> bool {
    let more = |it: &Prop| {
        let mass = (it.centre_of_mass, it.inertia, it.inertia_axes, it.gravity_scale);
        (it.filter, it.is_sensor, mass, it.locked_position, it.locked_rotation)
    };
    more(prop) != more(&Prop::new("", PropShape::Sphere { radius: 0.0 }))
}

pub(super) fn write(level: &Level, out: &mut Writer) {
    rules(level).for_each(|rules| out.byte(rules));
    for prop in &level.props {
        out.option(Some(prop).filter(|it| has_more(it)), |out, prop| {
            prop.filter.save(out);
            out.flags([prop.is_sensor]);
            out.option(prop.centre_of_mass, Writer::vector);
            out.option(prop.inertia, Writer::vector);
            out.floats(prop.inertia_axes.to_array());
            out.float(prop.gravity_scale);
            out.flags(prop.locked_position);
            out.flags(prop.locked_rotation);
        });
    }
}

pub(super) fn read(level: &mut Level, from: &mut Reader) -> Result<(), SnapshotError> {
    let Level { meshes, bounds, props, .. } = level;
    let map = meshes
        .iter_mut()
        .map(|it| &mut it.material)
        .chain(bounds.iter_mut().map(|it| &mut it.material));
    for material in map.chain(props.iter_mut().map(|it| &mut it.material)) {
        *material = material.load_rules(from)?;
    }
    for prop in props {
        from.option(|from| {
            (prop.filter, [prop.is_sensor]) = (Filter::load(from)?, from.flags()?);
            prop.centre_of_mass = from.option(Reader::vector)?;
            prop.inertia = from.option(Reader::vector)?;
            (prop.inertia_axes, prop.gravity_scale) =
                (Quat::from_array(from.floats()?), from.float()?);
            (prop.locked_position, prop.locked_rotation) = (from.flags()?, from.flags()?);
            Ok(())
        })?;
    }
    Ok(())
}
