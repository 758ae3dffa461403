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
            let sieve = bodies.roster.not_awake();
            bodies.list_round((index, &reach), &mut self.bodies, sieve, |other| {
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
        let may_meet_an_edge = body.blocks(Filter::of(Filter::MAP))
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
        may_meet_an_edge || is_on_body
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use glam::DVec3;

    #[test]
    fn a_body_may_be_on_an_edge_if_it_has_a_point_on_a_static_body() {
        let mut world = world_of(&[floor()], &[ball_at(0.0, 0.5), post_at(1.1, 0.5)]);
        world.bodies.renumber_awake();
        let (body, mut statics) = (world.bodies.at(0), Statics::default());
        let touch = |margin| {
            statics.list_bodies(&world.bodies, 0, body.convex().bounds().grown(1.0));
            let approach = approach(DVec3::ZERO, margin, 0.0);
            statics.touch(
                &world.map,
                &world.bodies,
                body,
                &body.convex(),
                approach,
                &mut Manifolds::default(),
            )
        };
        assert_eq!([0.05, 0.2].map(touch), [false, true]);
    }
}
