//! The points that a scene gives for a convex hull.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use serde::Serialize;

use crate::oracle::Wrapped;

/// Measured from the body's position.
#[derive(Clone, Serialize)]
pub struct HullPoints {
    points: Vec<Vec3>,
    #[serde(skip)]
    wrapped: OnceLock<Option<Arc<Wrapped>>>,
}

impl HullPoints {
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, wrapped: OnceLock::new() }
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Their hull by the oracle, unless they are flat.
    pub fn wrapped(&self) -> Option<&Arc<Wrapped>> {
        self.wrapped.get_or_init(|| Wrapped::new(&self.points).map(Arc::new)).as_ref()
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
