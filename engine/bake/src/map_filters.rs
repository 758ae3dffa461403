//! Filters on the pieces of the map. The engine has one for all of it, so a mesh that only some bodies
//! meet becomes a fixed body.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use firkin_engine::level::{Level, Mesh, Part, Prop, PropShape};
use firkin_engine::limits::{MAX_BODIES, MAX_COLLIDERS, MIN_HALF_SIZE};
use firkin_engine::{BodyKind, Filter};

use crate::draft::Draft;
use crate::placing::{extent, narrowed};
use crate::shapes::THICKNESS;
use crate::{Fault, Remark};

/// Triangles that one level may have as hulls, each of which costs far more than one of the map's.
const MOST_SLABS: usize = 16 * MAX_COLLIDERS;

/// A filter's groups and what it meets, which can be sorted.
type Key = (u32, u32);

fn key(filter: &Filter) -> Key {
    (filter.groups(), filter.meets())
}

fn passes(filter: Filter, &(groups, meets): &Key) -> bool {
    !filter.admits(Filter::new(groups, meets))
}

/// Those of its colliders' filters that could meet the map.
fn filters_of(prop: &mut Prop) -> Vec<&mut Filter> {
    let filters = match &mut prop.shape {
        _ if prop.kind != BodyKind::Dynamic => Vec::new(),
        PropShape::Compound { parts } => parts.iter_mut().map(|part| &mut part.filter).collect(),
        _ => vec![&mut prop.filter],
    };
    filters.into_iter().filter(|it| it.meets() != 0).collect()
}

/// Each filter that the map has, and the name of a piece that has it.
fn pieces(draft: &Draft) -> BTreeMap<Key, String> {
    let meshes = draft.baked.mesh_names.iter().zip(&draft.mesh_filters);
    let bounds = draft.bound_filters.iter().map(|(name, filter)| (name, filter));
    meshes.chain(bounds).map(|(name, filter)| (key(filter), name.clone())).collect()
}

pub fn apply(draft: &mut Draft) -> Result<(), Fault> {
    make_bodies(draft)?;
    let pieces = pieces(draft);
    for prop in &mut draft.baked.level.props {
        let name = prop.name.clone();
        for filter in filters_of(prop) {
            let passed: Vec<_> = pieces.iter().filter(|(it, _)| passes(*filter, it)).collect();
            match passed[..] {
                [] => {}
                _ if passed.len() == pieces.len() => {
                    *filter = Filter::new(filter.groups(), filter.meets() & !Filter::MAP)
                }
                [(_, piece), ..] => {
                    let text = format!(
                        "it meets {piece:?}, though its filter does not: that is an endless plane, \
                         or too large a mesh to have a filter of its own"
                    );
                    draft.baked.warnings.push(Remark { name: Some(name.clone()), text });
                }
            }
        }
    }
    draft.baked.warnings.dedup();
    Ok(())
}

/// The filters whose pieces must leave the map, so that each body meets all that stays or none of it.
fn unshared(draft: &mut Draft) -> BTreeSet<Key> {
    /// What a piece that cannot leave counts as.
    const IMMOVABLE: u64 = 1 << 32;
    let mut triangles = BTreeMap::<Key, u64>::new();
    for (mesh, filter) in draft.baked.level.meshes.iter().zip(&draft.mesh_filters) {
        let count = mesh.triangles.len();
        *triangles.entry(key(filter)).or_default() +=
            if count > MAX_COLLIDERS { IMMOVABLE } else { count as u64 };
    }
    triangles.extend(draft.bound_filters.iter().map(|(_, it)| (key(it), IMMOVABLE)));
    let filters = draft.baked.level.props.iter_mut().flat_map(filters_of);
    let filters: BTreeSet<_> = filters.map(|it| key(it)).collect();
    let mut filters: Vec<_> = filters.into_iter().map(|it| Filter::new(it.0, it.1)).collect();
    // The smallest go first: once a grate has gone, a body that meets only that needs no other change.
    filters.sort_by_cached_key(|&filter| {
        triangles.iter().filter(|it| passes(filter, it.0)).map(|it| it.1).sum::<u64>()
    });
    let mut leaving = BTreeSet::new();
    for filter in filters {
        if !triangles.keys().all(|it| passes(filter, it)) {
            leaving.extend(triangles.keys().filter(|it| passes(filter, it)));
            triangles.retain(|it, _| !passes(filter, it));
        }
    }
    leaving
}

fn make_bodies(draft: &mut Draft) -> Result<(), Fault> {
    let wanted = unshared(draft);
    let meshes = take(&mut draft.baked.level.meshes).into_iter();
    let labels = take(&mut draft.baked.mesh_names).into_iter().zip(take(&mut draft.mesh_filters));
    let mut allowance = MOST_SLABS;
    for (mesh, (name, filter)) in meshes.zip(labels) {
        let fits = mesh.triangles.len() <= allowance.min(MAX_COLLIDERS)
            && draft.baked.level.props.len() < MAX_BODIES;
        let is_wanted = fits && wanted.contains(&key(&filter));
        if let Some(mut prop) = is_wanted.then(|| slabs(&mesh, filter)).flatten() {
            allowance -= mesh.triangles.len();
            let text = format!(
                "its filter lets some bodies through, so it is a fixed body, \
                 with each triangle {THICKNESS} m thick behind its face"
            );
            draft.note(&name, text);
            prop.name = name;
            draft.add_prop(prop)?;
        } else {
            draft.baked.level.meshes.push(mesh);
            draft.baked.mesh_names.push(name);
            draft.mesh_filters.push(filter);
        }
    }
    Ok(())
}

/// A body with a prism behind each triangle, if the engine takes it. Unlike a decomposition, prisms keep
/// the faces where they are, and an open mesh open.
fn slabs(mesh: &Mesh, filter: Filter) -> Option<Prop> {
    let [low, high] = extent(mesh.vertices.iter().map(|it| it.as_dvec3()))?;
    let (middle, mut parts) = (narrowed(low.midpoint(high)), Vec::new());
    for triangle in &mesh.triangles {
        let [a, b, c] =
            triangle.map(|at| mesh.vertices[at as usize].as_dvec3() - middle.as_dvec3());
        let (normal, centre) = ((b - a).cross(c - a), narrowed((a + b + c) / 3.0));
        let back = normal.normalize_or_zero() * -THICKNESS;
        let points = [a, b, c, a + back, b + back, c + back];
        let is_a_sliver = [b - a, c - b, a - c]
            .iter()
            .any(|edge| normal.length() <= 2.0 * f64::from(MIN_HALF_SIZE) * edge.length());
        match PropShape::hull_of(&points.map(|it| narrowed(it - centre.as_dvec3()))) {
            Ok(shape) => {
                let mut part = Part::new(shape);
                (part.position, part.material, part.filter) = (centre, mesh.material, filter);
                parts.push(part);
            }
            Err(_) if is_a_sliver => {}
            Err(_) => return None,
        }
    }
    let (mut prop, mut alone) =
        (Prop::new("slabs", PropShape::Compound { parts }), Level::default());
    (prop.kind, prop.position) = (BodyKind::Fixed, middle);
    alone.props.push(prop);
    alone.check().ok().and(alone.props.pop())
}
