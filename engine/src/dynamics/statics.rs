//! One body against all that stands still: the map, and the bodies that are static.

use super::Bodies;
use super::body::{Activity, Body};
use super::flush::drop_hidden_points;
use crate::contact::{self, Approach, Manifolds, Source};
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::map::Map;

#[derive(Clone, Debug, Default)]
pub struct Statics {
    nearby: Vec<u32>,
}

impl Statics {
    /// Adds the patches of the body at `index`. Returns whether any could be on an edge.
    pub fn touch(
        &mut self,
        map: &Map,
        bodies: &Bodies,
        index: u32,
        shape: &Convex,
        approach: Approach,
        out: &mut Manifolds,
    ) -> bool {
        let body = &bodies.all[index];
        let is_on_edge = body.blocks(Filter::of(Filter::MAP))
            && contact::against_map(map, shape, body.material, approach, &mut self.nearby, out);
        let before = out.pending_points();
        if bodies.immovable > 0 {
            self.touch_bodies(bodies, body, shape, approach, out);
        }
        let is_on_body = out.pending_points() > before;
        drop_hidden_points(map, bodies, shape, approach.travel, out);
        is_on_edge || is_on_body
    }

    fn touch_bodies(
        &mut self,
        bodies: &Bodies,
        body: &Body,
        shape: &Convex,
        approach: Approach,
        out: &mut Manifolds,
    ) {
        let reach = shape.bounds().grown(approach.margin as f32);
        bodies.list_near(&reach, &mut self.nearby);
        for &index in &self.nearby {
            let other = &bodies.all[index];
            if other.activity != Activity::Static || !body.collides_with(other) {
                continue;
            }
            let theirs = other.convex();
            if theirs.bounds().overlaps(&reach) {
                out.source = Source::Body(index);
                contact::between(
                    shape,
                    &theirs,
                    body.material.against(other.material),
                    approach,
                    out,
                );
            }
        }
        out.source = Source::Other;
    }
}
