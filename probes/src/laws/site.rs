//! A map made ready for runs.

use firkin_engine::{Error, Map};

use crate::oracle::Walls;
use crate::scene::Scene;
use crate::simulation::{self, OnFirkin};

/// A scene's map, as the oracle and as the engine have it.
pub struct Site {
    pub walls: Walls,
    pub(super) map: Map,
    /// Whether many scenes are run on it, so that building it again, turned or moved, costs too much.
    pub(super) is_shared: bool,
}

impl Site {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        Ok(Self::on(simulation::map(scene)?, scene))
    }

    /// `map` was built from `scene`.
    pub fn on(map: Map, scene: &Scene) -> Self {
        Self { walls: Walls::new(&scene.map), map, is_shared: false }
    }

    /// For all the scenes that have the map and the water of `scene`.
    pub fn shared(scene: &Scene) -> Result<Self, Error> {
        Ok(Self { is_shared: true, ..Self::of(scene)? })
    }

    pub fn start<'a>(&self, scene: &'a Scene) -> Result<OnFirkin<'a>, Error> {
        OnFirkin::new(scene, self.map.clone())
    }
}
