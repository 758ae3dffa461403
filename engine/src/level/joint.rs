//! A joint as a level describes it.

use crate::body::BodyId;
use crate::error::Error;
use crate::joint::{JointDef, JointId};
use crate::limits::MAX_COORDINATE;
use crate::world::World;

/// A named joint at the start of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Unique among the level's spawns, props and joints.
    pub name: String,
    /// The index of its first prop, or `None` for the world.
    pub first: Option<u32>,
    /// That of its second.
    pub second: u32,
    /// In the world, as the props start.
    pub def: JointDef,
}

impl Joint {
    /// From its fields.
    pub fn new(name: impl Into<String>, first: Option<u32>, second: u32, def: JointDef) -> Self {
        Self { name: name.into(), first, second, def }
    }

    /// Adds it to a world in which `props` are the handles of its level's.
    pub fn add_to(&self, world: &mut World, props: &[BodyId]) -> Result<JointId, Error> {
        self.check(props.len())?;
        world.add_joint(
            self.first.map(|it| props[it as usize]),
            props[self.second as usize],
            &self.def,
        )
    }

    /// Whether a world of so many `props` would take it.
    pub(super) fn check(&self, props: usize) -> Result<(), Error> {
        match self.first.into_iter().chain([self.second]).find(|&it| it as usize >= props) {
            Some(index) => Err(Error::StaleHandle { what: "body", index }),
            None if self.first == Some(self.second) => Err(Error::JoinedToItself),
            None => self.def.checked(MAX_COORDINATE).map(drop),
        }
    }
}
