//! Questions about the map and the bodies where they stand: a ray, a capsule sweep, an overlap.

mod actors;
mod boxes;
mod escape;
mod piece;
mod saved;
mod search;
mod shapes;
mod surface;
mod swept;
mod touching;
mod water;

use glam::{DVec3, Vec3};

pub(crate) use actors::Actors;
pub(crate) use boxes::Obstacle;
pub use escape::Escape;
pub(crate) use piece::Found;
pub(crate) use search::Among;
pub use shapes::Posed;

use crate::body::{Body, BodyId, ColliderId};
use crate::error::{Error, each_within, in_range, position};
use crate::filter::Filter;
use crate::geometry::sweep::Inside;
use crate::geometry::{Convex, Round, Segment, gap};
use crate::handles::{Actor, MoverId, PieceId, PlayerId};
use crate::limits::{MAX_COORDINATE, MAX_HALF_SIZE};
use crate::map::Map;
use crate::shape::{Material, half_size};
use crate::tolerance::TOUCH;
use crate::world::{Bodies, World};
use piece::Part;

/// A borrowed view of a map and, from [`World::solids`], of the bodies on it.
///
/// Queries meet both sides of a triangle. Between equal hits the map wins over a body, and a lower
/// index over a higher.
#[derive(Clone, Copy, Debug)]
pub struct Solids<'a> {
    map: &'a Map,
    bodies: Option<&'a Bodies>,
    actors: Option<&'a dyn Actors>,
    ignored_actor: Option<Actor>,
    filter: Filter,
    ignored: Option<BodyId>,
    /// By the player whose view this is.
    held: Option<BodyId>,
    finds_sensors: bool,
    finds_dynamic: bool,
}

impl World {
    /// The map and the bodies, where the last tick left them.
    pub fn solids(&self) -> Solids<'_> {
        Solids { bodies: Some(&self.bodies), ..Solids::of_map(&self.map) }
    }
}

/// The shape that queries are made with: all within a radius of a line.
#[derive(Clone, Copy, Debug)]
pub struct Capsule(pub(crate) Round);

impl Capsule {
    /// By the two ends of its core. If they are one point, it is a ball.
    pub fn new(start: Vec3, end: Vec3, radius: f32) -> Result<Self, Error> {
        let core = Segment {
            start: position("start", start)?.as_dvec3(),
            end: position("end", end)?.as_dvec3(),
        };
        Ok(Self(Round { core, radius: half_size("radius", radius)?.into() }))
    }

    /// Standing with its lowest point at `feet`.
    pub fn upright(feet: Vec3, radius: f32, height: f32) -> Result<Self, Error> {
        let radius = half_size("radius", radius)?;
        let height = in_range("height", height, 2.0 * radius, 2.0 * MAX_HALF_SIZE)?;
        Ok(Self::standing(position("feet", feet)?.as_dvec3(), radius.into(), height.into()))
    }

    pub(crate) fn standing(feet: DVec3, radius: f64, height: f64) -> Self {
        Self(Round {
            core: Segment {
                start: feet + DVec3::Y * radius,
                end: feet + DVec3::Y * (height - radius),
            },
            radius,
        })
    }
}

/// What a query met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Struck {
    /// A triangle of the map, numbered in the order that they were added, across all meshes.
    Triangle(u32),
    /// A triangle of a piece of the map, numbered in the same way within that piece.
    Piece(PieceId, u32),
    /// A bound of the map, numbered in the order that they were added.
    Bound(u32),
    /// A body.
    Body(BodyId),
    /// A player, in a view from [`Server::solids`](crate::Server::solids).
    Player(PlayerId),
    /// A mover, in the same.
    Mover(MoverId),
}

/// Where a ray or a sweep first touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it touches.
    pub struck: Struck,
    /// Which collider, if that is a body.
    pub collider: Option<ColliderId>,
    /// Which mesh, if that is a triangle. A builder numbers its meshes from 0 as they are added.
    pub mesh: Option<u32>,
    /// What it is made of there. A player and a mover have the default.
    pub material: Material,
    /// How much of the motion is made before the touch, from 0 to 1.
    pub fraction: f32,
    /// The touch, on what was struck.
    pub point: Vec3,
    /// Away from what was struck.
    pub normal: Vec3,
    /// The same on a face or a curve. At an edge or a corner: the normal of the face there that
    /// most opposes the motion.
    pub face_normal: Vec3,
    /// It overlapped before it moved, so `fraction` is 0.
    pub started_inside: bool,
}

/// Where a capsule is deepest in something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// What it is in.
    pub struck: Struck,
    /// Which collider, if that is a body.
    pub collider: Option<ColliderId>,
    /// Which mesh, if that is a triangle. A builder numbers its meshes from 0 as they are added.
    pub mesh: Option<u32>,
    /// What it is made of there. A player and a mover have the default.
    pub material: Material,
    /// How far it must move along `normal` to be out.
    pub depth: f32,
    /// On what it is in.
    pub point: Vec3,
    /// The shortest way out.
    pub normal: Vec3,
    /// The same on a face or a curve. At an edge or a corner: the normal of the face there that is
    /// closest to `normal`.
    pub face_normal: Vec3,
}

fn checked_motion(motion: Vec3) -> Result<DVec3, Error> {
    Ok(each_within("motion", motion, 2.0 * MAX_COORDINATE)?.as_dvec3())
}

impl<'a> Solids<'a> {
    /// A map with no bodies.
    pub fn of_map(map: &'a Map) -> Self {
        Self {
            map,
            bodies: None,
            actors: None,
            ignored_actor: None,
            filter: Filter::of(u32::MAX),
            ignored: None,
            held: None,
            finds_sensors: false,
            finds_dynamic: true,
        }
    }

    /// The view with only what `filter` admits. Without one, a query is in every group and meets all.
    #[must_use]
    pub fn filtered(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The view without one body, such as the one that a ray is cast from.
    #[must_use]
    pub fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: Some(body), ..self }
    }

    /// The view in which sensors are solid too.
    #[must_use]
    pub fn with_sensors(self) -> Self {
        Self { finds_sensors: true, ..self }
    }

    /// The body that it is, if it is one.
    pub(crate) fn body_struck(&self, struck: Struck) -> Option<&'a Body> {
        let Struck::Body(id) = struck else { return None };
        Some(self.bodies?.at(id.index()))
    }

    /// The view with only what cannot be pushed.
    pub(crate) fn without_dynamic(self) -> Self {
        Self { finds_dynamic: false, ..self }
    }

    pub(crate) fn without_actors(self) -> Self {
        Self { actors: None, ..self }
    }

    /// The view without the body that a player holds, whatever else it comes to ignore.
    pub(crate) fn holding(self, held: Option<BodyId>) -> Self {
        Self { held, ..self }
    }

    /// The view as a player has it.
    pub(crate) fn for_players(self) -> Self {
        let filter = Filter::new(Filter::PLAYERS, self.filter.meets());
        Self { filter, finds_sensors: false, ..self }
    }

    /// The first thing on the line from `origin` to `origin + motion`.
    pub fn ray(&self, origin: Vec3, motion: Vec3) -> Result<Option<Hit>, Error> {
        let point =
            Round { core: Segment::point(position("origin", origin)?.as_dvec3()), radius: 0.0 };
        Ok(self.first_hit(&point, checked_motion(motion)?))
    }

    /// The first thing that `capsule` touches as it moves by `motion`.
    ///
    /// A capsule that starts within 0.05 mm of a surface slides along it and leaves it freely.
    pub fn sweep(&self, capsule: &Capsule, motion: Vec3) -> Result<Option<Hit>, Error> {
        Ok(self.first_hit(&capsule.0, checked_motion(motion)?))
    }

    /// The deepest overlap of `capsule` with anything. The map is a surface: a capsule wholly
    /// within a closed mesh overlaps nothing.
    pub fn overlap(&self, capsule: &Capsule) -> Option<Overlap> {
        let found = self.deepest(&capsule.0, 0.0, Among::Everything)?;
        Some(self.overlap_at(&found, self.surface(&found, &capsule.0, found.gap.normal)))
    }

    fn overlap_at(&self, found: &Found, surface: surface::Surface) -> Overlap {
        Overlap {
            struck: self.struck(found.part),
            collider: self.collider(found.part),
            mesh: self.mesh(found.part),
            material: self.material(found.part),
            depth: -found.gap.distance as f32,
            point: surface.point.as_vec3(),
            normal: found.gap.normal.as_vec3(),
            face_normal: surface.face_normal.as_vec3(),
        }
    }

    /// Every body that `capsule` overlaps, in order of index.
    pub fn bodies_overlapping(&self, capsule: &Capsule) -> Vec<BodyId> {
        let (bounds, mut found) = (capsule.0.bounds(), Vec::new());
        self.each_collider(
            |other| other.overlaps(&bounds),
            |id, _, part| {
                if gap(&Convex::Round(capsule.0), &part.shape, 0.0).distance < 0.0 {
                    found.push(id);
                }
            },
        );
        found.sort_unstable();
        found.dedup();
        found
    }

    fn first_hit(&self, round: &Round, motion: DVec3) -> Option<Hit> {
        let found = self.first_in_the_way(round, motion, Inside::Hits, |_| false)?;
        Some(self.hit_at(&found, self.surface_struck(&found, round, motion)))
    }

    fn hit_at(&self, found: &Found, surface: surface::Surface) -> Hit {
        Hit {
            struck: self.struck(found.part),
            collider: self.collider(found.part),
            mesh: self.mesh(found.part),
            material: self.material(found.part),
            fraction: found.fraction as f32,
            point: surface.point.as_vec3(),
            normal: found.gap.normal.as_vec3(),
            face_normal: surface.face_normal.as_vec3(),
            started_inside: found.gap.distance < -TOUCH,
        }
    }

    pub(crate) fn surface_struck(
        &self,
        found: &Found,
        round: &Round,
        motion: DVec3,
    ) -> surface::Surface {
        self.surface(found, &round.shifted(motion * found.fraction), -motion)
    }

    fn collider(&self, part: Part) -> Option<ColliderId> {
        let Part::Body(id, place) = part else { return None };
        Some(self.body(id).colliders()[usize::from(place)].id)
    }

    fn mesh(&self, part: Part) -> Option<u32> {
        if let Part::Face(index) = part { Some(self.map.face(index).mesh) } else { None }
    }

    fn material(&self, part: Part) -> Material {
        match part {
            Part::Face(index) => self.map.face(index).material,
            Part::Bound(index) => self.map.bounds()[index as usize].material,
            Part::Body(id, place) => self.body(id).colliders()[usize::from(place)].material,
            Part::Actor(_) => Material::default(),
        }
    }

    pub(crate) fn struck(&self, part: Part) -> Struck {
        match part {
            Part::Face(index) => {
                let number = self.map.face(index).source;
                self.map
                    .piece_of(index)
                    .map_or(Struck::Triangle(number), |id| Struck::Piece(id, number))
            }
            Part::Bound(index) => Struck::Bound(index),
            Part::Body(id, _) => Struck::Body(id),
            Part::Actor(Actor::Player(id)) => Struck::Player(id),
            Part::Actor(Actor::Mover(id)) => Struck::Mover(id),
        }
    }
}

#[cfg(test)]
mod tests;
