//! Triangles that were welded together: all that a builder made, or one piece where it was placed.

use glam::Vec3;

use super::bvh::Bvh;
use super::edges::{self, Spokes};
use super::face::{Edge, Face, Finish, PAGE, Page};
use super::weld;
use crate::geometry::Triangle;
use crate::math::{max, rounding};
use crate::tolerance::ARRIVED;

/// A triangle to be built: the indices of its vertices, its finish, and its `source`.
pub type Draft = ([u32; 3], Finish, u32);

#[derive(Debug)]
pub struct Sheet {
    /// The index of its first face, which starts a page. Its tree counts from there.
    pub first: u32,
    pub count: u32,
    /// With each edge classed as if there were no other sheet.
    pub pages: Vec<Page>,
    pub spokes: Spokes,
    pub bvh: Bvh,
    /// The `source` of each triangle that was left out.
    pub dropped: Vec<u32>,
}

impl Sheet {
    /// Welds the triangles, classes their edges and indexes them.
    pub fn build(vertices: &[Vec3], mut drafts: Vec<Draft>, first: u32) -> Self {
        let welded = weld::representatives(vertices);
        for (indices, ..) in &mut drafts {
            *indices = indices.map(|index| welded[index as usize]);
        }
        let repeats = weld::repeats(drafts.iter().map(|(indices, ..)| *indices));
        let mut names = vec![None; vertices.len()];
        let (mut faces, mut dropped) = (Vec::with_capacity(drafts.len()), Vec::new());
        for ((indices, finish, source), is_repeat) in drafts.into_iter().zip(repeats) {
            let corners = indices.map(|index| vertices[index as usize]);
            let Some(Triangle { normal, .. }) =
                Triangle::new(corners).filter(|triangle| !is_repeat && has_width(triangle))
            else {
                dropped.push(source);
                continue;
            };
            let own = 3 * (first + faces.len() as u32);
            let vertices =
                [0, 1, 2].map(|at| *names[indices[at] as usize].get_or_insert(own + at as u32));
            let (Finish { material, is_one_way, mesh }, edges) = (finish, [Edge::Open; 3]);
            faces.push(Face {
                corners,
                vertices,
                edges,
                normal,
                material,
                is_one_way,
                mesh,
                source,
            });
        }
        edges::classify(first, &mut faces);
        Self {
            first,
            count: faces.len() as u32,
            pages: faces.chunks(PAGE as usize).map(Page::from).collect(),
            spokes: Spokes::new(first, &faces),
            bvh: Bvh::new(faces.iter().map(Face::bounds)),
            dropped,
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub fn holds(&self, index: u32) -> bool {
        (self.first..self.first + self.count).contains(&index)
    }

    /// Each vertex once, in the order of first use, and the triangles that would build it again.
    pub fn drafts(&self) -> (Vec<Vec3>, Vec<Draft>) {
        let (mut vertices, mut drafts) = (Vec::new(), Vec::<Draft>::new());
        for (face, own) in self.faces().zip(self.first..) {
            let indices = [0, 1, 2].map(|at| match face.vertices[at] {
                name if name / 3 == own => {
                    vertices.push(face.corners[at]);
                    vertices.len() as u32 - 1
                }
                name => drafts[(name / 3 - self.first) as usize].0[name as usize % 3],
            });
            drafts.push((indices, face.finish(), face.source));
        }
        (vertices, drafts)
    }
}

/// A sliver's normal is noise, and no query can tell it from its neighbours' edges. Where it
/// lies does not count, or a map would have cracks far from the origin that it has not near it.
fn has_width(triangle: &Triangle) -> bool {
    let [a, b, c] = [0, 1, 2].map(|index| triangle.edge(index).span());
    let longest = max(max(a.length_squared(), b.length_squared()), c.length_squared());
    let least = [a, b, c].into_iter().map(rounding).fold(2.0 * ARRIVED, max);
    a.cross(b).length_squared() > longest * least * least
}
