//! A world in the making: where there is room, and what a thing would come to rest on.

use firkin_harness::Draw;
use glam::DVec3;

use super::compounds;
use super::features::Feature;
use super::things::Maker;
use crate::oracle::{Bounds, Solid, Spread, Walls, depth, first_touch, least};
use crate::probes::kit::Draws;
use crate::scene::{Body, BodyKind, Outfit, Scene, Shape};

/// Metres. A smaller overlap is the rounding of things that were meant to touch.
const FLUSH: f64 = 1e-5;
/// Places tried for one thing, before it is left out.
pub const TRIES: u32 = 12;

pub struct Layout<'a> {
    pub draw: &'a mut Draw,
    pub maker: Maker,
    pub scene: Scene,
    pub walls: Walls,
    /// Half the width of the ground in use.
    pub half: f64,
    /// Where things may start.
    space: Bounds,
    /// All that has been put in, each with its place among the bodies if it is one.
    pub solids: Vec<(Solid, Option<usize>)>,
}

/// For a compound, the box round it in its own axes.
pub fn solid(body: &Body) -> Solid {
    let Shape::Compound(_) = body.shape else {
        return Solid::of_shape(&body.shape, body.position, body.rotation);
    };
    let (Bounds { low, high }, rotation) =
        (compounds::bounds(&body.shape), body.rotation.as_dquat());
    Solid::cuboid(
        body.position.as_dvec3() + rotation * low.midpoint(high),
        rotation,
        (high - low) / 2.0,
    )
}

pub fn shifted(body: Body, by: DVec3) -> Body {
    let position = body.position.as_dvec3();
    body.at(position + by)
}

impl<'a> Layout<'a> {
    pub fn new(draw: &'a mut Draw, maker: Maker, scene: Scene, half: f64, space: Bounds) -> Self {
        let solids = scene.bodies.iter().map(solid).zip((0..).map(Some)).collect();
        Self { draw, maker, walls: Walls::new(&scene.map), scene, half, space, solids }
    }

    pub fn uses(&mut self, feature: Feature, chance: f64) -> bool {
        self.maker.uses(self.draw, feature, chance)
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.scene.ticks) / f64::from(self.scene.rate)
    }

    /// Anywhere over the ground in use, or over a deck if there is one.
    pub fn spot(&mut self) -> DVec3 {
        let decks: Vec<_> =
            self.solids.iter().filter(|it| self.is_a_deck(it.1)).map(|it| it.0.bounds()).collect();
        if !decks.is_empty() && self.draw.chance(0.7) {
            let Bounds { low, high } = self.draw.pick(&decks);
            let over = low.midpoint(high) + self.draw.point_within((high - low) / 3.0);
            return over.with_y(high.y + self.half * self.draw.range(0.1, 0.6));
        }
        let room = self.space.high.min(DVec3::splat(self.half));
        self.draw.point_within(room * DVec3::new(0.9, 0.45, 0.9)) + DVec3::Y * room.y / 2.0
    }

    fn is_a_deck(&self, body: Option<usize>) -> bool {
        body.map(|it| &self.scene.bodies[it])
            .is_some_and(|it| it.name == "lift" || it.name == "turntable")
    }

    pub fn is_clear_of_the_map(&self, solid: &Solid) -> bool {
        let bounds = solid.bounds();
        let is_fixed = |body: Option<usize>| {
            body.is_some_and(|it| self.scene.bodies[it].kind == BodyKind::Fixed)
        };
        self.walls.nearest(solid, -FLUSH).is_none()
            && self.is_in_the_open(bounds.low.midpoint(bounds.high))
            && self
                .solids
                .iter()
                .all(|(other, body)| !is_fixed(*body) || depth(solid, other) <= FLUSH)
    }

    pub fn is_in_the_open(&self, point: DVec3) -> bool {
        self.space.is_within(0.0, &Bounds::of_points([point])) && !self.walls.buries(point)
    }

    pub fn has_room(&self, solid: &Solid) -> bool {
        self.has_room_but_for(solid, None)
    }

    /// It may overlap the `host`.
    pub fn has_room_but_for(&self, solid: &Solid, host: Option<usize>) -> bool {
        let bounds = solid.bounds();
        let is_clear = |(other, body): &(Solid, _)| {
            (host.is_some() && *body == host)
                || !other.bounds().is_within(0.0, &bounds)
                || depth(solid, other) <= FLUSH
        };
        self.solids.iter().all(is_clear) && self.is_clear_of_the_map(solid)
    }

    /// The part of `motion` after which `solid` first touches anything, and the body if it is one.
    pub fn slide(&self, solid: &Solid, motion: DVec3) -> Option<(DVec3, Option<usize>)> {
        let reach = solid.bounds().swept(motion);
        let near = self.solids.iter().filter(|it| it.0.bounds().is_within(0.0, &reach));
        let bodies =
            near.filter_map(|(other, body)| Some((first_touch(solid, motion, other)?, *body)));
        let triangles = self.walls.triangles_in(&reach).into_iter().map(Solid::triangle);
        let map = least(triangles.filter_map(|it| first_touch(solid, motion, &it)));
        let first = bodies.chain([(map, None)]).min_by(|a, b| a.0.total_cmp(&b.0))?;
        first.0.is_finite().then(|| (motion * first.0, first.1))
    }

    /// The body let down onto whatever is under it, and moving with that. In free space it stays.
    pub fn set_down(&self, body: Body) -> Body {
        let Some((drop, support)) = self.slide(&solid(&body), DVec3::NEG_Y * 4.0 * self.half)
        else {
            return body;
        };
        self.riding(shifted(body, drop), support)
    }

    pub fn riding(&self, body: Body, support: Option<usize>) -> Body {
        let Some(support) = support.map(|it| &self.scene.bodies[it]) else { return body };
        let centre = |it: &Body| {
            it.position.as_dvec3()
                + it.rotation.as_dquat() * Spread::of_body(&Outfit::of(it)).centre
        };
        let velocity = support.velocity.as_dvec3()
            + support.spin.as_dvec3().cross(centre(&body) - centre(support));
        body.moving(velocity).spinning(support.spin.into())
    }

    /// Puts it in, room or none, and gives its place among the bodies.
    pub fn put(&mut self, body: Body) -> usize {
        self.solids.push((solid(&body), Some(self.scene.bodies.len())));
        self.scene.bodies.push(body);
        self.scene.bodies.len() - 1
    }

    pub fn put_if_it_fits(&mut self, body: Body) -> Option<usize> {
        self.has_room(&solid(&body)).then(|| self.put(body))
    }

    /// The body at some spot where there is room for it.
    pub fn somewhere(&mut self, body: &Body) -> Option<Body> {
        (0..TRIES)
            .find_map(|_| Some(body.clone().at(self.spot())).filter(|it| self.has_room(&solid(it))))
    }

    pub fn dynamic_bodies(&self) -> Vec<usize> {
        self.bodies_of(BodyKind::Dynamic)
    }

    pub fn bodies_of(&self, kind: BodyKind) -> Vec<usize> {
        let bodies = &self.scene.bodies;
        (0..bodies.len()).filter(|&it| bodies[it].kind == kind).collect()
    }

    /// A point of some thing, or a face, an edge or a corner of the map.
    pub fn target(&mut self, but: Option<usize>) -> DVec3 {
        let others: Vec<_> =
            self.solids.iter().filter(|it| it.1.is_none() || it.1 != but).map(|it| &it.0).collect();
        let ground = Bounds::of_points([DVec3::ZERO]).grown(1.5 * self.half);
        let triangles = self.walls.triangles_in(&ground);
        if !others.is_empty() && (triangles.is_empty() || self.draw.chance(0.6)) {
            let other = self.draw.pick(&others);
            let middle = other.bounds().low.midpoint(other.bounds().high);
            return middle
                .lerp(other.support(self.draw.direction()), self.draw.pick(&[0.0, 0.5, 1.0]));
        } else if triangles.is_empty() {
            return self.spot();
        }
        let mut corners = self.draw.pick(&triangles);
        corners.rotate_left(self.draw.below(3));
        let ([a, b, c], [along, inward]) =
            (corners, [(); 2].map(|()| self.draw.pick(&[0.0, 1.0, 1.0]) * self.draw.unit()));
        a.lerp(b, along).lerp(c, inward * inward).clamp(ground.low, ground.high)
    }
}
