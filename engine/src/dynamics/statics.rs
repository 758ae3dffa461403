//! One body against all that stands still: the map, and the bodies that are static.

use super::Bodies;
use super::body::Activity;
use crate::contact::{self, Approach, Manifolds};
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
        if bodies.immovable == 0 {
            return is_on_edge;
        }
        let (reach, before) = (shape.bounds().grown(approach.margin as f32), out.pending_points());
        bodies.list_near(&reach, &mut self.nearby);
        for &index in &self.nearby {
            let other = &bodies.all[index];
            if other.activity != Activity::Static || !body.collides_with(other) {
                continue;
            }
            let theirs = other.convex();
            if theirs.bounds().overlaps(&reach) {
                out.static_body = Some(index);
                contact::between(
                    shape,
                    &theirs,
                    body.material.against(other.material),
                    approach,
                    out,
                );
            }
        }
        out.static_body = None;
        is_on_edge || out.pending_points() > before
    }
}
