//! The triangles that wrap a cloud of points, by Quickhull (Barber, Dobkin and Huhdanpaa).
//!
//! Which side of a triangle a point is on is decided exactly, in whole numbers, so repeated,
//! collinear and coplanar points cannot tear the surface.

use glam::DVec3;

use crate::error::Error;
use crate::limits::MAX_HULL_CORNERS;

/// Counter-clockwise from outside. Edge `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [u32; 3],
    /// The facet across each edge.
    pub neighbours: [u32; 3],
}

/// A point within `flatness` of the surface is left out.
pub fn wrap(points: &[DVec3], flatness: f64) -> Result<Vec<Facet>, Error> {
    let mut wrapping = Wrapping::new(points, flatness)?;
    while let Some((facet, point)) = wrapping.farthest_outside() {
        wrapping.take_in(facet, point);
        // A closed surface of triangles has two for each corner, less four.
        if wrapping.open.len() > 2 * MAX_HULL_CORNERS - 4 {
            return Err(Error::TooMany { what: "corners on a hull", limit: MAX_HULL_CORNERS });
        }
    }
    Ok(wrapping.finish())
}

type Exact = [i128; 3];

struct Wrapping {
    /// The points on a grid of 2³⁸ steps, which is as fine as lets a volume fit an `i128`.
    exact: Vec<[i64; 3]>,
    step: f64,
    flatness: f64,
    faces: Vec<Face>,
    /// The faces that are still on the surface.
    open: Vec<u32>,
}

struct Face {
    facet: Facet,
    /// Twice its area, along its normal.
    area: Exact,
    outside: Vec<u32>,
    farthest: (f64, u32),
    is_covered: bool,
}

impl Wrapping {
    fn new(points: &[DVec3], flatness: f64) -> Result<Self, Error> {
        let [a, b, c, d] = widest_tetrahedron(points, flatness).ok_or(Error::FlatHull)?;
        let largest = points.iter().fold(DVec3::ZERO, |most, point| most.max(point.abs()));
        let step = libm::scalbn(1.0, libm::ilogb(largest.max_element()) - 37);
        let exact = points.iter().map(|point| point.to_array().map(|x| (x / step) as i64));
        let mut wrapping =
            Self { exact: exact.collect(), step, flatness, faces: vec![], open: vec![] };
        for (corners, neighbours) in [
            ([a, b, c], [1, 2, 3]),
            ([b, a, d], [0, 3, 2]),
            ([c, b, d], [0, 1, 3]),
            ([a, c, d], [0, 2, 1]),
        ] {
            wrapping.add_face(Facet { corners, neighbours });
        }
        (0..points.len() as u32).for_each(|point| wrapping.assign(point, 0));
        Ok(wrapping)
    }

    fn between(&self, from: u32, to: u32) -> Exact {
        [0, 1, 2]
            .map(|axis| (self.exact[to as usize][axis] - self.exact[from as usize][axis]).into())
    }

    fn add_face(&mut self, facet: Facet) {
        let [a, b, c] = facet.corners;
        let (u, v) = (self.between(a, b), self.between(a, c));
        let area = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
        self.open.push(self.faces.len() as u32);
        self.faces.push(Face {
            facet,
            area,
            outside: vec![],
            farthest: (0.0, 0),
            is_covered: false,
        });
    }

    /// Positive if `point` is outside the face.
    fn volume_over(&self, face: usize, point: u32) -> i128 {
        let Face { facet, area, .. } = &self.faces[face];
        self.between(facet.corners[0], point).iter().zip(area).map(|(a, b)| a * b).sum()
    }

    /// Gives a point to the face, from `first` on, that it is furthest outside.
    fn assign(&mut self, point: u32, first: usize) {
        let mut best = (0.0, first);
        for index in first..self.faces.len() {
            let volume = self.volume_over(index, point);
            if volume > 0 {
                let area = DVec3::from_array(self.faces[index].area.map(|part| part as f64));
                let height = volume as f64 / area.length() * self.step;
                best = if height > best.0 { (height, index) } else { best };
            }
        }
        let (height, face) = (best.0, &mut self.faces[best.1]);
        if height > 0.0 {
            face.outside.push(point);
            if height > face.farthest.0 {
                face.farthest = (height, point);
            }
        }
    }

    fn farthest_outside(&self) -> Option<(u32, u32)> {
        let height = |face: u32| self.faces[face as usize].farthest.0;
        let best =
            self.open.iter().copied().reduce(|a, b| if height(b) > height(a) { b } else { a });
        best.filter(|&face| height(face) > self.flatness)
            .map(|face| (face, self.faces[face as usize].farthest.1))
    }

    /// Replaces the faces that `point` sees with a fan from their rim to it.
    fn take_in(&mut self, seen: u32, point: u32) {
        let (mut waiting, mut rim, mut orphans) = (vec![seen], Vec::new(), Vec::new());
        self.faces[seen as usize].is_covered = true;
        while let Some(index) = waiting.pop() {
            orphans.append(&mut std::mem::take(&mut self.faces[index as usize].outside));
            let Facet { corners, neighbours } = self.faces[index as usize].facet;
            for (edge, next) in neighbours.into_iter().enumerate() {
                if self.volume_over(next as usize, point) <= 0 {
                    rim.push((corners[edge], corners[(edge + 1) % 3], next));
                } else if !std::mem::replace(&mut self.faces[next as usize].is_covered, true) {
                    waiting.push(next);
                }
            }
        }
        self.open.retain(|&index| !self.faces[index as usize].is_covered);
        rim.sort_unstable();
        let first = self.faces.len();
        let starting_at = |corner: u32| first + rim.partition_point(|edge| edge.0 < corner);
        for (index, &(from, to, kept)) in (first as u32..).zip(&rim) {
            let facet = &mut self.faces[kept as usize].facet;
            for edge in (0..3).filter(|&edge| facet.corners[edge] == to) {
                facet.neighbours[edge] = index;
            }
            let neighbours = [kept, starting_at(to) as u32, 0];
            self.add_face(Facet { corners: [from, to, point], neighbours });
        }
        for (index, &(_, to, _)) in (first as u32..).zip(&rim) {
            self.faces[starting_at(to)].facet.neighbours[2] = index;
        }
        orphans.into_iter().for_each(|orphan| self.assign(orphan, first));
    }

    fn finish(self) -> Vec<Facet> {
        let renumber = |face: u32| self.open.partition_point(|&other| other < face) as u32;
        let facets = self.open.iter().map(|&face| self.faces[face as usize].facet);
        facets.map(|facet| Facet { neighbours: facet.neighbours.map(renumber), ..facet }).collect()
    }
}

/// Four points far apart, the last behind the first three.
fn widest_tetrahedron(points: &[DVec3], flatness: f64) -> Option<[u32; 4]> {
    let farthest = |distance: &dyn Fn(DVec3) -> f64| {
        let measured = (0..).zip(points).map(|(index, &point)| (distance(point), index, point));
        let (most, index, point) = measured.reduce(|a, b| if b.0 > a.0 { b } else { a })?;
        (most > flatness).then_some((index, point))
    };
    let (a, start) = farthest(&|point| point.distance(points[0]))?;
    let (b, end) = farthest(&|point| point.distance(start))?;
    let along = (end - start).normalize();
    let (c, aside) = farthest(&|point| along.cross(point - start).length())?;
    let normal = along.cross(aside - start).normalize();
    let (d, apex) = farthest(&|point| normal.dot(point - start).abs())?;
    Some(if normal.dot(apex - start) < 0.0 { [a, b, c, d] } else { [b, a, c, d] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_point_counts_only_if_it_stands_out_by_more_than_the_flatness() {
        let facets = |height: f64| {
            let corners = corners_of_box(glam::Vec3::splat(3.0)).map(DVec3::from);
            wrap(&[&corners[..], &[at(0.5, 3.0 + height, 0.25)]].concat(), 0.125).unwrap().len()
        };
        assert_eq!([0.12, 0.125, 0.13].map(facets), [12, 12, 14]);
    }

    #[test]
    fn a_hull_may_have_as_many_corners_as_the_limit() {
        let mut dice = Dice::default();
        let points = Vec::from_iter((0..=MAX_HULL_CORNERS).map(|_| dice.direction()));
        assert!(wrap(&points, 0.0).is_err() && wrap(&points[1..], 0.0).is_ok());
    }

    #[test]
    fn the_first_tetrahedron_has_the_first_of_the_farthest_points_wherever_they_are() {
        let star = [DVec3::ZERO, DVec3::X * 2.0, DVec3::X * -2.0, DVec3::Y, -DVec3::Y, DVec3::Z];
        for shift in [DVec3::ZERO, at(7.0, -9.0, 5.0), at(-7.0, 9.0, -5.0)] {
            for (sense, expected) in [(1.0, [1, 2, 3, 5]), (-1.0, [2, 1, 3, 5])] {
                let points = star.map(|point| point * sense + shift);
                assert_eq!(widest_tetrahedron(&points, 0.5), Some(expected));
                assert_eq!(widest_tetrahedron(&points, 1.0), None);
            }
        }
    }
}
