//! Queries that are made with any shape, and those that list all that they meet.

use std::cell::Cell;

use glam::{DVec3, Quat, Vec3};

use super::piece::{Found, Part, Piece};
use super::search::pieces;
use super::surface::Surface;
use super::{Hit, Overlap, Solids, checked_motion};
use crate::collision::touching_point;
use crate::error::{Error, position, unit_rotation};
use crate::geometry::sweep::{Inside, first_touch, leaves, stays_clear};
use crate::geometry::{Convex, Gap, Round, Segment, Solid, Triangle, gap, minkowski};
use crate::math::{Frame, MovingBox, min, sign};
use crate::shape::Shape;
use crate::tolerance::{ARRIVED, COPLANAR, TOUCH};

/// A shape at a pose, to ask a query with.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a>(Convex<'a>);

impl Shape {
    /// The shape with its origin at `position`, for [`Solids::cast`] and [`Solids::overlaps`].
    pub fn at(&self, at: Vec3, rotation: Quat) -> Result<Posed<'_>, Error> {
        let frame =
            Frame::new(position("position", at)?.as_dvec3(), unit_rotation(rotation)?.as_dquat());
        Ok(Posed(Convex::about(self, Frame { origin: frame.world_point(self.centre()), ..frame })))
    }
}

fn line(edge: Segment) -> Convex<'static> {
    Convex::Round(Round { core: edge, radius: 0.0 })
}

fn plane_gap(shape: &Convex, triangle: &Triangle) -> Gap {
    let height = triangle.height(shape.centre());
    let normal = triangle.normal * sign(height);
    Gap { normal, distance: height.abs() - shape.extent(-normal) }
}

/// Apart, a shape is nearest to the face or to one of the edges, so the best of those axes is exact.
fn triangle_gap(shape: &Convex, triangle: &Triangle) -> Gap {
    let along = |normal: DVec3| {
        let each = triangle.corners.map(|corner| normal.dot(shape.centre() - corner));
        Gap { normal, distance: each.into_iter().fold(f64::MAX, min) - shape.extent(-normal) }
    };
    let axes = (0..3).flat_map(|it| {
        [gap(shape, &line(triangle.edge(it)), f64::MAX).normal, -triangle.inward(it)]
    });
    let better = |a: Gap, b: Gap| if b.distance > a.distance + ARRIVED { b } else { a };
    let best = axes.map(along).fold(plane_gap(shape, triangle), better);
    if best.distance >= -TOUCH {
        return best;
    }
    // Once they overlap, the shortest way off an edge may lead into the face.
    let support = |toward: DVec3| {
        let is_behind = |a: DVec3, b: DVec3| if b.dot(toward) < a.dot(toward) { b } else { a };
        shape.farthest(toward) - triangle.corners.into_iter().fold(triangle.corners[0], is_behind)
    };
    better(best, along(minkowski::gap(support, shape.centre() - triangle.corners[0], 0.0).normal))
}

fn gap_between(shape: &Convex, piece: &Piece) -> Gap {
    match piece {
        Piece::Triangle(triangle, _) => triangle_gap(shape, triangle),
        Piece::Bound(bound) => bound.gap(shape),
        Piece::Convex(other) => gap(shape, other, f64::MAX),
    }
}

fn touch_of(shape: &Convex, piece: &Piece, motion: DVec3, limit: f64) -> Option<(f64, Gap)> {
    if let Piece::Triangle(triangle, _) = piece {
        // One that slides along a floor does not meet the edges that lie in it.
        let to_plane = plane_gap(shape, triangle);
        if stays_clear(to_plane, motion * limit, ARRIVED) || leaves(to_plane, motion) {
            return None;
        }
    }
    first_touch(motion, limit, Inside::Hits, |shift| gap_between(&shape.shifted(shift), piece))
}

/// A point of `piece` at which `shape` touches it.
fn point_on(piece: &Piece, shape: &Convex, between: Gap) -> DVec3 {
    let lowest = shape.farthest(-between.normal);
    match piece {
        Piece::Bound(bound) => lowest - bound.normal * bound.height(lowest),
        Piece::Convex(other) => touching_point(shape, other, between),
        Piece::Triangle(triangle, _) => {
            let on_edges = (0..3).map(|place| {
                let edge = line(triangle.edge(place));
                touching_point(shape, &edge, gap(shape, &edge, f64::MAX))
            });
            let under =
                triangle.nearest(&Round { core: Segment::point(lowest), radius: 0.0 }).point;
            let is_nearer = |a, b| shape.distance_to(b) < shape.distance_to(a) - ARRIVED;
            on_edges.fold(under, |a, b| if is_nearer(a, b) { b } else { a })
        }
    }
}

impl<'a> Solids<'a> {
    /// The first thing that a shape touches as it moves by `motion`, without turning.
    pub fn cast(&self, shape: &Posed, motion: Vec3) -> Result<Option<Hit>, Error> {
        let (motion, mut first) = (checked_motion(motion)?, None::<Found>);
        self.each_struck(&shape.0, motion, |found| {
            if first.is_none_or(|held| rank(&found) < rank(&held)) {
                first = Some(found);
            }
            // A little past it, so that a tie is still found.
            found.fraction + 1e-6
        });
        Ok(first.map(|found| self.hit_of(&found, &shape.0, motion)))
    }

    /// Replaces `hits` with all that a shape would touch if nothing stopped it, the nearest first. A
    /// collider, a player or a mover is listed once, and the map once for each surface that it comes to.
    pub fn cast_all(&self, shape: &Posed, motion: Vec3, hits: &mut Vec<Hit>) -> Result<(), Error> {
        let (motion, mut all) = (checked_motion(motion)?, Vec::new());
        self.each_struck(&shape.0, motion, |found| {
            all.push(found);
            1.0
        });
        hits.clear();
        let firsts = self.one_for_each(all).into_iter();
        hits.extend(firsts.map(|found| self.hit_of(&found, &shape.0, motion)));
        Ok(())
    }

    /// The same for the line from `origin` to `origin + motion`.
    pub fn ray_all(&self, origin: Vec3, motion: Vec3, hits: &mut Vec<Hit>) -> Result<(), Error> {
        self.cast_all(
            &Posed(line(Segment::point(position("origin", origin)?.as_dvec3()))),
            motion,
            hits,
        )
    }

    /// Replaces `found` with all that a shape overlaps, the deepest first, listed as for [`Self::cast_all`].
    pub fn overlaps(&self, Posed(shape): &Posed, found: &mut Vec<Overlap>) {
        let (bounds, mut all) = (shape.bounds(), Vec::new());
        let mut try_piece = |part, piece: Piece<'a>| {
            let gap = gap_between(shape, &piece);
            all.extend((gap.distance < 0.0).then_some(Found { part, piece, fraction: 0.0, gap }));
        };
        if self.has_map() {
            self.each_bound(&mut try_piece);
            self.map.near(&bounds, |index| {
                try_piece(Part::Face(index), Piece::of_map(self.map, index))
            });
        }
        self.each_convex(
            |other| other.overlaps(&bounds),
            |part, it| try_piece(part, Piece::Convex(it)),
        );
        found.clear();
        for it in self.one_for_each(all) {
            found.push(self.overlap_at(&it, self.surface_of(&it, shape, it.gap.normal)));
        }
    }

    /// Each visit returns how much of the way still matters.
    fn each_struck(&self, shape: &Convex, motion: DVec3, mut visit: impl FnMut(Found<'a>) -> f64) {
        let (moving, limit) = (MovingBox::new(shape.bounds(), motion), Cell::new(1.0));
        let mut try_piece = |part, piece: Piece<'a>| {
            let touch = match shape {
                Convex::Round(round) => {
                    piece.first_touch(round, motion, limit.get(), Inside::Hits, || true)
                }
                _ => touch_of(shape, &piece, motion, limit.get()),
            };
            if let Some((fraction, gap)) = touch {
                limit.set(min(limit.get(), visit(Found { part, piece, fraction, gap })));
            }
            limit.get()
        };
        self.each_of_the_map_along(&moving, &mut try_piece);
        self.each_convex(
            |bounds| moving.meets(bounds, limit.get() as f32),
            |part, convex| {
                let is_round = matches!(shape, Convex::Round(_));
                let from_outside = is_round && gap(shape, &convex, f64::MAX).distance > TOUCH;
                pieces(&convex, from_outside, |piece| _ = try_piece(part, piece));
            },
        );
    }

    /// In order, with only the first touch of each collider, and of each plane of a mesh.
    fn one_for_each(&self, mut all: Vec<Found<'a>>) -> Vec<Found<'a>> {
        all.sort_unstable_by_key(rank);
        let (mut parts, mut planes) =
            (std::collections::BTreeSet::new(), Vec::<(_, Triangle)>::new());
        all.retain(|found| {
            let (Part::Face(index), Piece::Triangle(triangle, _)) = (found.part, found.piece)
            else {
                return parts.insert(found.part);
            };
            let mesh = (self.map.piece_of(index), self.map.face(index).mesh);
            let is_in = |(other, plane): &(_, Triangle)| {
                *other == mesh
                    && plane.normal.cross(triangle.normal).length() <= COPLANAR
                    && plane.height(triangle.corners[0]).abs() <= TOUCH
            };
            let is_new = !planes.iter().rev().take(RECENT_PLANES).any(is_in);
            planes.extend(is_new.then_some((mesh, triangle)));
            is_new
        });
        all
    }

    fn surface_of(&self, found: &Found, shape: &Convex, preferred: DVec3) -> Surface {
        match shape {
            Convex::Round(round) => self.surface(found, round, preferred),
            _ => self.face_at(found, point_on(&found.piece, shape, found.gap), preferred),
        }
    }

    fn hit_of(&self, found: &Found, shape: &Convex, motion: DVec3) -> Hit {
        self.hit_at(found, self.surface_of(found, &shape.shifted(motion * found.fraction), -motion))
    }
}

/// How far back a plane is looked for, which keeps a query of rough ground from costing the square.
const RECENT_PLANES: usize = 64;

/// What it starts in comes first, by depth. Fractions that look the same are settled by the part.
fn rank(found: &Found) -> (u32, i64, Part) {
    let inside = if found.gap.distance < -TOUCH { (found.gap.distance * 1e9) as i64 } else { 0 };
    ((found.fraction as f32).abs().to_bits(), inside, found.part)
}
