//! A world as lines, for a game to draw over its own picture.

use glam::{DVec3, Vec3};

use super::World;
use crate::geometry::AxisBox;
use crate::handles::{Actor, BodyId, JointId};
use crate::map::Edge;
use crate::math::Aabb;

/// One line of a picture of the physics.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its two ends, in the world.
    pub ends: [Vec3; 2],
    /// What it shows, to choose a colour by.
    pub of: Drawn,
}

/// What a [`Line`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drawn {
    /// An edge of the map that can be felt. Seams within a plane are left out.
    Map,
    /// An edge of a box of water.
    Water,
    /// The outline of a body's collider.
    Body(BodyId),
    /// From a body's centre of mass to a joint's anchor, or between its anchors.
    Joint(JointId),
    /// The outline of a player or a mover.
    Actor(Actor),
}

impl Line {
    pub(crate) fn new(ends: [DVec3; 2], of: Drawn) -> Self {
        Self { ends: ends.map(|end| end.as_vec3()), of }
    }
}

impl World {
    /// Gives `draw` the lines of all that is near the box between two `corners`. Their order is not set.
    pub fn draw(&self, corners: [Vec3; 2], mut draw: impl FnMut(Line)) {
        let view = Aabb::of_points(corners);
        self.map.near(&view, |index| {
            let face = self.map.face(index);
            for (place, edge) in face.edges.into_iter().enumerate() {
                let is_drawn = match edge {
                    Edge::Flat => false,
                    Edge::Sharp { neighbour, .. } => {
                        index < neighbour || !self.map.face(neighbour).bounds().overlaps(&view)
                    }
                    Edge::Buried | Edge::Open => true,
                };
                if is_drawn {
                    draw(Line {
                        ends: [place, (place + 1) % 3].map(|it| face.corners[it]),
                        of: Drawn::Map,
                    });
                }
            }
        });
        for &[low, high] in self.map.waters() {
            let water = AxisBox { centre: (low + high) * 0.5, half: (high - low) * 0.5 };
            if water.bounds().overlaps(&view) {
                water.convex().each_line(|ends| draw(Line::new(ends, Drawn::Water)));
            }
        }
        let is_seen = |bounds: &Aabb| bounds.overlaps(&view);
        self.bodies.visit(is_seen, |index| {
            let (body, of) = (self.bodies.at(index), Drawn::Body(self.bodies.id(index)));
            if is_seen(&body.bounds()) {
                body.each_part(is_seen, |part| {
                    part.shape.each_line(|ends| draw(Line::new(ends, of)))
                });
            }
        });
        for (id, joint) in self.joints() {
            let bodies = self.bodies.joined_by(joint);
            let [[a, first], [b, second]] = [0, 1].map(|side| {
                let own = joint.frames()[side].position.as_dvec3();
                bodies[side].map_or([own; 2], |it| [it.centre(), it.frame().world_point(own)])
            });
            let lines = [[a, first], [first, second], [second, b]]
                .map(|it| Line::new(it, Drawn::Joint(id)));
            let shown =
                |line: &Line| line.ends[0] != line.ends[1] && is_seen(&Aabb::of_points(line.ends));
            lines.into_iter().filter(shown).for_each(&mut draw);
        }
    }
}
