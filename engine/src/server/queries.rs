//! A server's players and movers, for queries to meet and for drawing.

use glam::Vec3;

use super::Server;
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::handles::Actor;
use crate::math::Aabb;
use crate::movers::MoverKind;
use crate::solids::{Actors, Solids};
use crate::world::{Drawn, Line};

impl Server {
    /// The map, the bodies, the living players, and the movers that walk or fly. A [`Filter`] that
    /// leaves out [`Filter::PLAYERS`] or [`Filter::MOVERS`] leaves those out.
    pub fn solids(&self) -> Solids<'_> {
        self.world.solids().with_actors(self)
    }

    /// As [`World::draw`](crate::World::draw), with every player and mover.
    pub fn draw(&self, corners: [Vec3; 2], mut draw: impl FnMut(Line)) {
        self.world.draw(corners, &mut draw);
        let players = self.players().map(|(id, _)| Actor::Player(id));
        for actor in players.chain(self.movers().map(|(id, _)| Actor::Mover(id))) {
            let shape = self.shape(actor);
            if shape.bounds().overlaps(&Aabb::of_points(corners)) {
                shape.each_line(|ends| draw(Line::new(ends, Drawn::Actor(actor))));
            }
        }
    }
}

impl Actors for Server {
    fn visit(&self, groups: u32, test: &dyn Fn(&Aabb) -> bool, visit: &mut dyn FnMut(Actor)) {
        if groups & Filter::PLAYERS != 0 {
            let living = self.players().filter(|(_, state)| !state.is_dead());
            let each = living.map(|(id, _)| Actor::Player(id));
            each.filter(|&actor| test(&self.shape(actor).bounds())).for_each(&mut *visit);
        }
        if groups & Filter::MOVERS != 0 {
            for (id, mover) in self.movers() {
                let is_solid = matches!(mover.kind(), MoverKind::Walker | MoverKind::Projectile);
                if is_solid && test(&mover.shape().bounds()) {
                    visit(Actor::Mover(id));
                }
            }
        }
    }

    fn shape(&self, actor: Actor) -> Convex<'static> {
        let shape = match actor {
            Actor::Player(id) => self.entry(id).map(|player| player.shape()),
            Actor::Mover(id) => self.mover(id).map(|mover| mover.shape().convex()),
        };
        shape.expect("it was visited")
    }
}
