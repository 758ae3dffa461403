//! One body against all that stands still: the map, and the bodies that are static.

use super::Bodies;
use super::body::{Activity, Body};
use super::flush::drop_hidden_points;
use crate::contact::{self, Approach, Manifolds, Source};
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::map::Map;
use crate::math::Aabb;

#[derive(Clone, Debug, Default)]
pub struct Statics {
    faces: Vec<u32>,
    bodies: Vec<u32>,
}

impl Statics {
    /// Lists the static bodies that the one at `index` could meet within `reach`, for [`Self::touch`].
    pub fn list_bodies(&mut self, bodies: &Bodies, index: u32, reach: Aabb) {
        self.bodies.clear();
        if bodies.immovable > 0 {
            let body = bodies.at(index);
            bodies.list_round(index, &reach, &mut self.bodies, |other| {
                other.activity == Activity::Static
                    && body.collides_with(other)
                    && other.convex().bounds().overlaps(&reach)
            });
        }
    }

    pub fn has_bodies(&self) -> bool {
        !self.bodies.is_empty()
    }

    /// Adds the patches of `body`, standing as `shape`. Returns whether any could be on an edge.
    pub fn touch(
        &mut self,
        map: &Map,
        bodies: &Bodies,
        body: &Body,
        shape: &Convex,
        approach: Approach,
        out: &mut Manifolds,
    ) -> bool {
        let is_on_edge = body.blocks(Filter::of(Filter::MAP))
            && contact::against_map(map, shape, body.material, approach, &mut self.faces, out);
        let before = out.pending_points();
        for &index in &self.bodies {
            let other = bodies.at(index);
            out.source = Source::Body(index);
            let material = body.material.against(other.material);
            contact::between(shape, &other.convex(), material, approach, out);
        }
        out.source = Source::Other;
        let is_on_body = out.pending_points() > before;
        drop_hidden_points(map, bodies, shape, approach.travel, out);
        is_on_edge || is_on_body
    }
}
