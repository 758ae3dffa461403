//! Holds a level to the engine's limits, without the cost of building its map.

use std::collections::BTreeSet;

use super::{Level, WorldFileError};
use crate::error::{Error, no_longer_than, position};
use crate::limits::{MAX_BODIES, MAX_JOINTS, MAX_NAME_LENGTH};
use crate::map::Map;
use crate::world::WorldSettings;

impl Level {
    /// Whether it makes a world and has usable names. The error names the prop, spawn or joint at fault.
    pub fn check(&self) -> Result<(), WorldFileError> {
        let unnamed = WorldFileError::Level;
        WorldSettings { gravity: self.gravity, ..Default::default() }.check().map_err(unnamed)?;
        for (what, count, limit) in [
            ("props", self.props.len(), MAX_BODIES),
            ("spawns", self.spawns.len(), MAX_BODIES),
            ("joints", self.joints.len(), MAX_JOINTS),
        ] {
            if count > limit {
                return Err(unnamed(Error::TooMany { what, limit }));
            }
        }
        self.map_builder().map_err(unnamed)?;

        let (empty, mut names) = (Map::default(), BTreeSet::new());
        let props = self.props.iter().map(|prop| (&prop.name, prop.check(&empty)));
        let spawns = self.spawns.iter().map(|spawn| {
            let facing = no_longer_than("facing", spawn.facing, 1.0);
            (&spawn.name, position("position", spawn.feet).and(facing).map(drop))
        });
        let joints = self.joints.iter().map(|joint| (&joint.name, joint.check(self.props.len())));
        for (name, verdict) in props.chain(spawns).chain(joints) {
            let is_usable = (1..=MAX_NAME_LENGTH).contains(&name.chars().count())
                && !name.contains(char::is_control);
            if !is_usable || !names.insert(name) {
                return Err(WorldFileError::Name(name.chars().take(MAX_NAME_LENGTH).collect()));
            }
            verdict.map_err(|cause| WorldFileError::Part { name: name.clone(), cause })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::Spawn;
    use super::*;

    #[test]
    fn a_level_may_have_as_many_spawns_as_the_limit() {
        let is_too_many = |count| {
            let spawns = vec![Spawn::new("", glam::Vec3::ZERO, glam::Vec3::X); count];
            matches!(Level { spawns, ..Level::default() }.check(), Err(WorldFileError::Level(_)))
        };
        assert_eq!([MAX_BODIES, MAX_BODIES + 1].map(is_too_many), [false, true]);
    }
}
