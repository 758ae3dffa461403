//! A closed surface of triangles that grows a point at a time: the step common to quickhull and EPA.

use std::ops::Range;

use glam::DVec3;

/// Positive if `point` is behind the triangle. The sign is exact, by Shewchuk's predicate.
pub(super) fn behind([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let coordinates = |DVec3 { x, y, z }| robust::Coord3D { x, y, z };
    robust::orient3d(coordinates(a), coordinates(b), coordinates(c), coordinates(point))
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Counter-clockwise from outside.
    pub corners: [usize; 3],
    /// The face across the edge that starts at each corner.
    pub neighbours: [usize; 3],
    pub is_removed: bool,
}

impl Face {
    /// Which of its edges starts at `corner`.
    pub fn edge_from(&self, corner: usize) -> usize {
        usize::from(self.corners[1] == corner) + 2 * usize::from(self.corners[2] == corner)
    }
}

/// Faces keep their numbers: a removed one stays in the list.
pub(super) struct Shell {
    pub faces: Vec<Face>,
    /// The faces that the last [`add`](Self::add) removed.
    pub removed: Vec<usize>,
    /// Edges of removed faces that are still to be crossed.
    stack: Vec<(usize, usize)>,
}

impl Shell {
    /// `d` must be behind the triangle `a`, `b`, `c`.
    pub fn tetrahedron([a, b, c, d]: [usize; 4]) -> Self {
        let face = |corners, neighbours| Face { corners, neighbours, is_removed: false };
        let mut faces = Vec::with_capacity(64);
        faces.extend([
            face([a, b, c], [1, 2, 3]),
            face([b, a, d], [0, 3, 2]),
            face([c, b, d], [0, 1, 3]),
            face([a, c, d], [0, 2, 1]),
        ]);
        Self { faces, removed: Vec::with_capacity(16), stack: Vec::with_capacity(16) }
    }

    /// Replaces `first`, and the faces round it that `apex` sees, with a fan from their horizon.
    /// Returns the new faces. `None` if the horizon is not one loop, which an exact `sees` rules
    /// out; the shell is then of no more use.
    pub fn add(
        &mut self,
        apex: usize,
        first: usize,
        sees: impl Fn(&Face) -> bool,
    ) -> Option<Range<usize>> {
        let start = self.faces.len();
        self.faces[first].is_removed = true;
        self.removed.clear();
        self.removed.push(first);
        // Depth first and counter-clockwise, which meets the horizon's edges in order.
        self.stack.extend([(first, 2), (first, 1), (first, 0)]);
        while let Some((face, edge)) = self.stack.pop() {
            let Face { corners, neighbours, .. } = self.faces[face];
            let (from, to, beyond) = (corners[edge], corners[(edge + 1) % 3], neighbours[edge]);
            if self.faces[beyond].is_removed {
                continue;
            }
            let back = self.faces[beyond].edge_from(to);
            if sees(&self.faces[beyond]) {
                self.faces[beyond].is_removed = true;
                self.removed.push(beyond);
                self.stack.extend([(beyond, (back + 2) % 3), (beyond, (back + 1) % 3)]);
            } else {
                let new = self.faces.len();
                self.faces[beyond].neighbours[back] = new;
                let neighbours = [beyond, new + 1, new - 1];
                self.faces.push(Face { corners: [from, to, apex], neighbours, is_removed: false });
            }
        }
        let end = self.faces.len();
        self.faces.get_mut(start)?.neighbours[2] = end - 1;
        self.faces[end - 1].neighbours[1] = start;
        let joins = |face: &Face| self.faces[face.neighbours[1]].corners[0] == face.corners[1];
        self.faces[start..].iter().all(joins).then_some(start..end)
    }
}
