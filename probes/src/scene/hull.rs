//! The points that a scene gives for a convex hull.

use std::sync::{Arc, OnceLock};

use firkin_engine::{Error, Shape};
use glam::Vec3;
use serde::Serialize;

use crate::oracle::Wrapped;

/// Measured from the body's position. Clones share the hulls that are built from them, as the copies
/// of a prop do in a game.
#[derive(Clone, Serialize)]
pub struct HullPoints {
    points: Vec<Vec3>,
    #[serde(skip)]
    built: Arc<Built>,
}

#[derive(Default)]
struct Built {
    wrapped: OnceLock<Option<Arc<Wrapped>>>,
    shape: OnceLock<Result<Shape, Error>>,
    #[cfg(feature = "rapier")]
    for_rapier: OnceLock<rapier3d::prelude::SharedShape>,
}

impl HullPoints {
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, built: Arc::default() }
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Their hull by the oracle, unless they are flat.
    pub fn wrapped(&self) -> Option<&Arc<Wrapped>> {
        self.built.wrapped.get_or_init(|| Wrapped::new(&self.points).map(Arc::new)).as_ref()
    }

    /// Their hull by the engine.
    pub fn shape(&self) -> Result<Shape, Error> {
        self.built.shape.get_or_init(|| Shape::hull(&self.points)).clone()
    }

    #[cfg(feature = "rapier")]
    pub fn for_rapier(&self) -> &OnceLock<rapier3d::prelude::SharedShape> {
        &self.built.for_rapier
    }
}

impl PartialEq for HullPoints {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl std::fmt::Debug for HullPoints {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.points.fmt(formatter)
    }
}
