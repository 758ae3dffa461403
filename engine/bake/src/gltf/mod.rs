//! From glTF to a level: a walk over the scene's nodes, then a body for each that has `motion`, then
//! the joints.

mod bodies;
mod buffers;
mod colliders;
mod document;
mod filters;
mod joint_checks;
mod joints;
mod meshes;
mod physics;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use firkin_engine::{Filter, Material};
use glam::{DAffine3, DMat3, DVec3};

pub use buffers::GLB_MAGIC;

use crate::draft::Draft;
use crate::files::parse_json;
use crate::placing::corners;
use crate::role::{Role, Signs};
use crate::{Baked, Fault, Remark};
use buffers::Buffers;
use colliders::Part;
use document::{Document, Node, item};
use filters::Filters;
use meshes::Decoded;
use physics::{Collider, Motion, Trigger};

/// How the names begin of the extensions that are read, or that change only how a level looks.
const UNDERSTOOD: [&str; 11] = [
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "KHR_lights_",
    "KHR_xmp",
    "KHR_node_",
    "EXT_texture_",
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
];

pub fn bake(bytes: &[u8], folder: &Path) -> Result<Baked, Fault> {
    let (json, chunk) = buffers::split(bytes)?;
    let document: Document = parse_json(json, "glTF 2.0")?;
    if document.asset.version.split('.').next() != Some("2") {
        let text = format!("this is glTF {:?}, and only 2.0 is read", document.asset.version);
        return Err(Fault::Malformed(text));
    }
    if let Some(least) = document.asset.min_version.as_ref().filter(|it| *it != "2.0") {
        let text = format!("its `minVersion` is {least:?}, and only glTF 2.0 is read");
        return Err(Fault::Malformed(text));
    }
    let channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let physics = || document.nodes.iter().map(|node| &node.extensions.physics);
    let colliders = || physics().filter_map(|it| it.collider.as_ref());
    let triggers = || physics().filter_map(|it| it.trigger.as_ref());
    let outlines = colliders().map(|it| it.geometry).chain(triggers().filter_map(|it| it.geometry));
    let filters =
        colliders().map(|it| it.collision_filter).chain(triggers().map(|it| it.collision_filter));
    let mut import = Import {
        document: &document,
        buffers: Buffers::new(&document, chunk, folder),
        draft: Draft::default(),
        meshes: BTreeMap::new(),
        animated: channels.filter_map(|channel| channel.target.node).collect(),
        outlines: outlines.filter_map(|outline| outline.node).collect(),
        filters: Filters::new(&document.extensions.physics.collision_filters, filters.collect()),
        places: BTreeMap::new(),
        bodies: BTreeMap::new(),
        props: BTreeMap::new(),
        plain: Vec::new(),
        has_scenery: false,
    };
    import.warn_of_extensions();
    import.walk()?;
    import.add_plain_meshes()?;
    for (index, parts) in std::mem::take(&mut import.bodies) {
        import.add_body(index, import.places[&index].transform, parts)?;
    }
    for (index, physics) in physics().enumerate() {
        if let Some(joint) = physics
            .joint
            .as_ref()
            .filter(|_| import.places.get(&index).is_some_and(|it| !it.is_ignored))
        {
            import.add_joint(index, joint)?;
        }
    }
    import.draft.baked.sources = import.buffers.files;
    import.draft.finish()
}

struct Import<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    draft: Draft,
    meshes: BTreeMap<usize, Rc<Decoded>>,
    animated: BTreeSet<usize>,
    /// The nodes that give some collider its mesh.
    outlines: BTreeSet<usize>,
    filters: Filters,
    /// The rest are by node: where it is; the parts of one that has `motion` or a trigger; its prop.
    places: BTreeMap<usize, Place>,
    bodies: BTreeMap<usize, Vec<Part>>,
    props: BTreeMap<usize, u32>,
    /// The nodes that have a mesh and no physics, and whether each is marked as solid.
    plain: Vec<(usize, bool)>,
    /// Whether some collider is static or kinematic.
    has_scenery: bool,
}

/// What a node inherits.
#[derive(Clone, Copy, Default)]
struct Place {
    transform: DAffine3,
    /// The nearest node, at or above it, that has `motion`.
    body: Option<usize>,
    /// The nearest that has physics, or gives a collider its mesh. Under it a mesh is only looks.
    dressed: Option<usize>,
    /// The nearest that has a collider, and the nearest whose trigger is made of others.
    holder: Option<usize>,
    trigger: Option<usize>,
    /// The rotations of it and its parents, without their scales.
    turn: DMat3,
    is_hidden: bool,
    /// This alone is not inherited.
    is_ignored: bool,
}

impl Import<'_> {
    fn name(&self, node: usize) -> String {
        let name = self.document.nodes[node].name.clone().filter(|name| !name.trim().is_empty());
        name.unwrap_or_else(|| format!("node{node}"))
    }

    fn warn_of_extensions(&mut self) {
        let Document { extensions_used, extensions_required, .. } = self.document;
        let is_physics = |name: &&String| {
            ["physics", "rigid_bod", "colli"].iter().any(|word| name.contains(word))
        };
        let names = extensions_used.iter().filter(is_physics).chain(extensions_required);
        for name in names.collect::<BTreeSet<_>>() {
            if !UNDERSTOOD.iter().any(|start| name.starts_with(start)) {
                let text = format!("the extension {name:?} is not read: what it adds is left out");
                self.draft.baked.warnings.push(Remark { name: None, text });
            }
        }
    }

    fn roots(&mut self) -> Result<Vec<usize>, String> {
        let Document { scene, scenes, nodes, .. } = self.document;
        if scenes.is_empty() {
            let children: BTreeSet<_> = nodes.iter().flat_map(|node| &node.children).collect();
            return Ok((0..nodes.len()).filter(|node| !children.contains(node)).collect());
        }
        let scene = scene.unwrap_or(0);
        if scenes.len() > 1 {
            let text = format!("of the file's scenes, only number {scene} is baked");
            self.draft.baked.notes.push(Remark { name: None, text });
        }
        Ok(item(scenes, "scenes", scene)?.nodes.clone())
    }

    /// With a stack of its own, since a file may nest its nodes to any depth.
    fn walk(&mut self) -> Result<(), Fault> {
        let roots = self.roots().map_err(Fault::Malformed)?;
        let mut pending: Vec<_> = roots.iter().rev().map(|&at| (at, Place::default())).collect();
        while let Some((index, above)) = pending.pop() {
            let node = item(&self.document.nodes, "nodes", index).map_err(Fault::Malformed)?;
            if self.places.contains_key(&index) {
                return Err(Fault::of(&self.name(index), "it has two parents, or is its own"));
            }
            let place = self.visit(index, node, above)?;
            self.places.insert(index, place);
            pending.extend(node.children.iter().rev().map(|&child| (child, place)));
        }
        Ok(())
    }

    fn visit(&mut self, index: usize, node: &Node, above: Place) -> Result<Place, Fault> {
        let (name, physics) = (&self.name(index), &node.extensions.physics);
        let transform = above.transform * node.transform().map_err(|why| Fault::of(name, why))?;
        if !transform.is_finite() {
            return Err(Fault::of(name, "its transform is not finite"));
        }
        let has_physics =
            physics.motion.is_some() || physics.collider.is_some() || physics.trigger.is_some();
        let mark = node.extras.get("firkin").map(|mark| mark.as_str().unwrap_or("not text"));
        let signs = Signs { name, mark, has_mesh: node.mesh.is_some(), has_physics };
        let is_hidden = above.is_hidden || node.extensions.visibility.visible == Some(false);
        let mut place = Place {
            transform,
            turn: above.turn * node.turn(),
            is_hidden,
            is_ignored: false,
            ..above
        };
        match Role::of(&signs, &mut self.draft)? {
            Role::Ignored => place.is_ignored = true,
            Role::Spawn => self.draft.add_spawn(name, transform),
            Role::Water => {
                let points = match node.mesh {
                    Some(mesh) => self.mesh(name, mesh)?.geometry.points().collect(),
                    None => corners([DVec3::NEG_ONE, DVec3::ONE]).to_vec(),
                };
                self.draft.add_water(name, &points, transform)?;
            }
            Role::Solid => {
                if has_physics || self.outlines.contains(&index) {
                    place.dressed = Some(index);
                }
                if physics.motion.is_some() {
                    place.body = Some(index);
                    // A scale of zero turns it off.
                    self.bodies
                        .extend((transform.matrix3 != DMat3::ZERO).then_some((index, Vec::new())));
                }
                place.holder = physics.collider.as_ref().map(|_| index).or(place.holder);
                if let Some(trigger) = &physics.trigger {
                    self.add_trigger(index, trigger, &mut place)?;
                }
                self.add_solid(index, node, place, mark.is_some())?;
            }
        }
        Ok(place)
    }

    fn add_solid(
        &mut self,
        index: usize,
        node: &Node,
        place: Place,
        is_marked: bool,
    ) -> Result<(), Fault> {
        let (name, physics) = (&self.name(index), &node.extensions.physics);
        let is_in_use = node.mesh.is_some() || physics.collider.is_some();
        let is_animated =
            self.animated.contains(&index) && (is_in_use || !node.children.is_empty());
        for (applies, text) in [
            (is_animated, "its animation is not baked: it starts as it is posed"),
            (node.extensions.instancing.is_some(), "its instances are not baked: it is there once"),
        ] {
            if applies {
                self.draft.warn(name, text);
            }
        }
        match (&physics.collider, node.mesh, place.dressed) {
            (Some(collider), ..) => {
                let Some(part) = self.part(index, collider, &place)? else {
                    return Ok(());
                };
                let motion =
                    |body: usize| self.document.nodes[body].extensions.physics.motion.as_ref();
                self.has_scenery |= place.body.and_then(motion).is_none_or(Motion::is_driven);
                match place.body.and_then(|body| self.bodies.get_mut(&body)) {
                    Some(parts) => parts.push(part),
                    None => self.add_static(index, part)?,
                }
            }
            (None, Some(_), None) => self.plain.push((index, is_marked)),
            (None, Some(_), Some(owner)) if owner != index => {
                let text = format!("it is not solid, being only a child of {:?}", self.name(owner));
                self.draft.note(name, text);
            }
            _ => {}
        }
        Ok(())
    }

    /// It is part of its body if it has one, and otherwise of the trigger that lists it, if any.
    fn add_trigger(
        &mut self,
        index: usize,
        trigger: &Trigger,
        place: &mut Place,
    ) -> Result<(), Fault> {
        let Some(geometry) = trigger.geometry else {
            place.trigger = Some(index);
            return Ok(());
        };
        let of = |node: usize| self.document.nodes[node].extensions.physics.trigger.as_ref();
        let whole = place.trigger.filter(|&it| of(it).is_some_and(|it| it.nodes.contains(&index)));
        let collision_filter =
            trigger.collision_filter.or(whole.and_then(|it| of(it)?.collision_filter));
        let part = self.part(
            index,
            &Collider { geometry, physics_material: None, collision_filter },
            place,
        )?;
        let parts = self.bodies.entry(place.body.or(whole).unwrap_or(index)).or_default();
        parts.extend(part.map(|part| Part { is_sensor: true, ..part }));
        Ok(())
    }

    /// A file that gives its scenery colliders has said what is solid. In any other, all that shows is,
    /// or its bodies would have nothing to land on.
    fn add_plain_meshes(&mut self) -> Result<(), Fault> {
        for (index, is_marked) in std::mem::take(&mut self.plain) {
            let (name, node, place) =
                (&self.name(index), &self.document.nodes[index], self.places[&index]);
            if !is_marked && (self.has_scenery || place.is_hidden) {
                let why = if place.is_hidden {
                    "it is invisible"
                } else {
                    "it has no collider, and other scenery has"
                };
                self.draft.note(name, format!("{why}, so it is not solid; to make it so, give it the property firkin = solid"));
            } else if let Some(mesh) = node.mesh {
                if !is_marked && !self.bodies.is_empty() {
                    self.draft.note(name, "it has no collider, but nor has any scenery, so it is solid; if it is decoration, give it the property firkin = ignore");
                }
                let mesh = self.posed_mesh(name, node, mesh)?;
                let (material, filter) = (Material::default(), Filter::default());
                self.draft.add_mesh(name, &mesh.geometry, place.transform, material, filter)?;
            }
        }
        Ok(())
    }

    /// A node's mesh, with a warning if the node would deform it.
    fn posed_mesh(&mut self, name: &str, node: &Node, mesh: usize) -> Result<Rc<Decoded>, Fault> {
        let decoded = self.mesh(name, mesh)?;
        let weights = node.weights.as_ref().unwrap_or(&self.document.meshes[mesh].weights);
        if node.skin.is_some() || weights.iter().any(|&weight| weight != 0.0) {
            self.draft.warn(name, "skins and morph targets are not applied: it is baked at rest");
        }
        Ok(decoded)
    }

    fn mesh(&mut self, name: &str, mesh: usize) -> Result<Rc<Decoded>, Fault> {
        if !self.meshes.contains_key(&mesh) {
            let spend = |count| self.draft.spend(count);
            let decoded = meshes::decode(self.document, &mut self.buffers, mesh, spend);
            self.meshes.insert(mesh, Rc::new(decoded.map_err(|why| Fault::of(name, why))?));
        }
        if self.meshes[&mesh].has_lines {
            self.draft.warn(name, "points and lines are not solid: they are left out");
        }
        Ok(Rc::clone(&self.meshes[&mesh]))
    }
}
