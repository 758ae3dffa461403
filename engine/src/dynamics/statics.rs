//! One body against all that stands still: the map, and the bodies that are static.

use super::Bodies;
use super::body::Activity;
use crate::contact::{self, Approach, Manifolds};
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
        let material = bodies.all[index].material;
        let is_on_edge =
            contact::against_map(map, shape, material, approach, &mut self.nearby, out);
        if bodies.immovable == 0 {
            return is_on_edge;
        }
        let (reach, before) = (shape.bounds().grown(approach.margin as f32), out.pending_points());
        bodies.list_near(&reach, &mut self.nearby);
        let others = self.nearby.iter().map(|&index| &bodies.all[index]);
        for other in others.filter(|other| other.activity == Activity::Static) {
            let theirs = other.convex();
            if theirs.bounds().overlaps(&reach) {
                contact::between(shape, &theirs, material.against(other.material), approach, out);
            }
        }
        is_on_edge || out.pending_points() > before
    }
}
