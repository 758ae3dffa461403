//! What a body touches the world with.

use crate::filter::Filter;
use crate::shape::{Form, Material, Shape};

/// A shape, what it is made of, and what it meets. A body has one.
#[derive(Clone, Debug)]
pub struct Collider {
    pub shape: Shape,
    pub material: Material,
    pub filter: Filter,
    pub is_sensor: bool,
    /// From the centre of mass to the farthest point of the surface, and to the nearest.
    pub reach: f64,
    pub inner_radius: f64,
    /// The most that a radian of tumbling moves the surface. A ball's does not move.
    pub lever: f64,
}

impl Collider {
    pub fn new(shape: Shape) -> Self {
        let reach = shape.reach().into();
        Self {
            material: Material::default(),
            filter: Filter::default(),
            is_sensor: false,
            reach,
            inner_radius: shape.inner_radius().into(),
            lever: if let Form::Round { half_length, .. } = shape.0 {
                half_length.into()
            } else {
                reach
            },
            shape,
        }
    }

    pub fn blocks(&self, other: Filter) -> bool {
        !self.is_sensor && self.filter.admits(other)
    }

    pub fn meets(&self, other: &Self) -> bool {
        !other.is_sensor && self.blocks(other.filter)
    }
}
