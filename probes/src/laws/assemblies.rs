//! The sets of dynamic bodies that joints hold together.

use std::collections::{BTreeMap, BTreeSet};

use super::part::Part;
use super::sets::Sets;
use crate::simulation::Linkage;

#[derive(Default)]
pub struct Assembly {
    pub bodies: Vec<usize>,
    pub joints: Vec<usize>,
    /// What it is joined to that is not dynamic. `None` is the world.
    pub moorings: BTreeSet<Option<usize>>,
}

#[derive(Default)]
pub struct Assemblies {
    pub all: Vec<Assembly>,
    /// By body, the place of its assembly among those.
    places: BTreeMap<usize, usize>,
}

impl Assemblies {
    pub fn new(linkage: &Linkage, parts: &[Part]) -> Self {
        let loose = |body: Option<usize>| body.filter(|&it| parts[it].is_dynamic());
        let mut sets = Sets::new(parts.len());
        for (_, link) in linkage.each() {
            if let [Some(a), Some(b)] = link.bodies.map(loose) {
                sets.join(a, b);
            }
        }
        let (mut this, mut by_root) = (Self::default(), BTreeMap::new());
        for (joint, link) in linkage.each() {
            let Some(member) = link.bodies.into_iter().find_map(loose) else { continue };
            let place = *by_root.entry(sets.root(member)).or_insert_with(|| {
                this.all.push(Assembly::default());
                this.all.len() - 1
            });
            let assembly = &mut this.all[place];
            assembly.joints.push(joint);
            for body in link.bodies {
                match loose(body) {
                    Some(it) if this.places.insert(it, place).is_none() => assembly.bodies.push(it),
                    Some(_) => {}
                    None => _ = assembly.moorings.insert(body),
                }
            }
        }
        this
    }

    /// That of a dynamic body which has any joint.
    pub fn of(&self, thing: usize) -> Option<&Assembly> {
        self.places.get(&thing).map(|&place| &self.all[place])
    }

    /// Of that assembly among them all.
    pub fn place(&self, thing: usize) -> Option<usize> {
        self.places.get(&thing).copied()
    }

    /// The bodies of its assembly, itself among them; or none.
    pub fn fellows(&self, thing: usize) -> &[usize] {
        self.of(thing).map_or(&[], |it| &it.bodies)
    }
}
