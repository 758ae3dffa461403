//! The gap between a solid and a scene's whole map.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Tree};
use super::ground::Ground;
use super::separation::separation_below;
use super::sides::Sides;
use super::solid::Solid;
use super::surface::Surface;
use super::vectors::{greater, lesser};
use crate::scene::{MapForm, MapPiece, Mesh};

/// A scene's map, as the same f32 triangles that the engine is given.
///
/// - Ground and meshes form one surface, whose seams hide no depth. Its triangles have a front:
///   a solid that crosses one must leave by the front or round a free edge, and a solid wholly
///   behind a mesh, even a closed one, does not overlap it.
/// - Whatever is under a ground piece, within its extent, is sunk by its full depth.
/// - Each block is a solid box of its own, and each bound a solid half of space.
///
/// One pose cannot tell a thing that fell through from one that came from behind. [`follow`](Self::follow) can.
#[derive(Clone, Debug)]
pub struct Terrain {
    surface: Surface,
    grounds: Vec<Ground>,
    /// A point and the unit normal of each bound.
    planes: Vec<[DVec3; 2]>,
    blocks: Vec<Block>,
    block_tree: Tree<usize>,
    malformed: bool,
}

#[derive(Clone, Debug)]
struct Block {
    solid: Solid,
    bounds: Bounds,
    /// Once turned and rounded, the corners are no longer quite those of a box.
    rounded_faces: Option<Surface>,
}

impl Terrain {
    /// Indexes a map. If a vertex is not finite or an index is out of range, every answer is NaN.
    pub fn new(map: &[MapPiece]) -> Self {
        let (mut triangles, mut grounds, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let mut malformed = false;
        for piece in map {
            let mesh = piece.mesh();
            let Some(corners) = corners_of(&mesh) else {
                malformed = true;
                continue;
            };
            let bounds = Bounds::of_points(mesh.vertices.iter().map(|vertex| vertex.as_dvec3()));
            match piece.form {
                MapForm::Block { size } => blocks.push(Block::new(piece, size, bounds, corners)),
                MapForm::Bound { .. } => {}
                MapForm::Mesh(_) => triangles.extend(corners),
                MapForm::Ground { size, .. } => {
                    triangles.extend(corners);
                    grounds.push(Ground {
                        centre: piece.position.as_dvec3(),
                        rotation: piece.rotation.as_dquat().normalize(),
                        half_x: f64::from(size.x) / 2.0,
                        half_z: f64::from(size.y) / 2.0,
                        rounding: rounding(&bounds),
                    });
                }
            }
        }
        malformed |= blocks.iter().any(|block| block.solid.is_malformed());
        let indices: Vec<usize> = (0..blocks.len()).collect();
        let block_tree = Tree::new(&indices, |&index| blocks[index].bounds);
        let plane = |piece: &MapPiece| {
            Some([piece.position.as_dvec3(), piece.bound_normal()?.as_dvec3().normalize()])
        };
        let planes = map.iter().filter_map(plane).collect();
        Self { surface: Surface::new(triangles), grounds, planes, blocks, block_tree, malformed }
    }

    /// The deepest overlap of `solid` with the map; 0 if there is none.
    pub fn depth(&self, solid: &Solid) -> f64 {
        self.gap(solid, 0.0).abs()
    }

    /// The distance from `solid` to the map or, if negative, its [`depth`](Self::depth). Looks no
    /// farther than `up_to`, and returns that if nothing is nearer.
    pub fn gap(&self, solid: &Solid, up_to: f64) -> f64 {
        if self.malformed || solid.is_malformed() || up_to.is_nan() {
            return f64::NAN;
        }
        let to_surface = self.surface.gap(solid, greater(up_to, 0.0));
        lesser(self.gap_to_volumes(solid, to_surface, |_| true), up_to)
    }

    /// The [`depth`](Self::depth) of a thing that has moved to be `solid`, given where it has been.
    ///
    /// - It is sunk in a ground only if it came down through it, or was placed part way through.
    /// - It may leave by the back a triangle that it met from behind, if that way is shorter.
    pub fn follow(&self, solid: &Solid, sides: &mut Sides) -> f64 {
        if self.malformed || solid.is_malformed() {
            return f64::NAN;
        }
        let crossings = sides.crossings_of(solid, &self.surface);
        let has_fallen_through = |&index: &usize| {
            let ground = &self.grounds[index];
            let was_under = |&known: &usize| ground.is_level_with(&self.grounds[known]);
            ground.is_entered_by(solid, sides.last.as_ref())
                || (sides.fallen_through.iter().any(was_under) && ground.covers(solid))
        };
        let fallen_through = (0..self.grounds.len()).filter(has_fallen_through).collect();
        *sides = Sides { last: Some(solid.clone()), crossings, fallen_through };

        let from_behind = sides.crossings.iter().filter(|crossing| crossing.is_from_behind);
        let from_behind: Vec<usize> = from_behind.map(|crossing| crossing.number).collect();
        let to_surface = -self.surface.depth(solid, &from_behind);
        let is_solid = |index: usize| {
            sides.fallen_through.contains(&index) || self.grounds[index].is_stood_in_by(solid)
        };
        self.gap_to_volumes(solid, to_surface, is_solid).abs()
    }

    /// The lesser of `least` and the gap to the bounds, the blocks and the grounds that are solid.
    fn gap_to_volumes(
        &self,
        solid: &Solid,
        mut least: f64,
        is_solid: impl Fn(usize) -> bool,
    ) -> f64 {
        for &[point, normal] in &self.planes {
            least = lesser(least, -solid.extent(-normal) - normal.dot(point));
        }
        for (index, ground) in self.grounds.iter().enumerate() {
            // Within rounding, the triangles know better than the plane that they were cut from.
            let sunk = ground.depth_beyond(solid, greater(-least, 0.0) + ground.rounding);
            least = sunk.filter(|_| is_solid(index)).map_or(least, |depth| -depth);
        }
        self.block_tree.each_near(&solid.bounds(), greater(least, 0.0), |&index| {
            least = lesser(least, self.blocks[index].gap_below(solid, least));
            greater(least, 0.0)
        });
        least
    }
}

impl Block {
    fn new(piece: &MapPiece, size: Vec3, bounds: Bounds, faces: Vec<[Vec3; 3]>) -> Self {
        let rotation = piece.rotation.as_dquat();
        if rotation.xyz() == DVec3::ZERO {
            let (centre, half) =
                ((bounds.high + bounds.low) / 2.0, (bounds.high - bounds.low) / 2.0);
            return Self {
                solid: Solid::cuboid(centre, rotation, half),
                bounds,
                rounded_faces: None,
            };
        }
        let solid = Solid::cuboid(piece.position.as_dvec3(), rotation, size.as_dvec3() / 2.0);
        Self { solid, bounds, rounded_faces: Some(Surface::new(faces)) }
    }

    /// The signed gap if it is below `enough`, or else some value that is not.
    fn gap_below(&self, solid: &Solid, enough: f64) -> f64 {
        let Some(faces) = &self.rounded_faces else {
            return separation_below(solid, &self.solid, enough).gap;
        };
        let rounding = rounding(&self.bounds);
        let ideal = separation_below(solid, &self.solid, enough + rounding).gap;
        if ideal >= enough + rounding {
            return ideal;
        }
        // The faces give the last digits, but know nothing of a solid that is deep inside.
        let exact = faces.gap(solid, greater(ideal, 0.0) + 2.0 * rounding);
        if (exact - ideal).abs() <= rounding { exact } else { ideal }
    }
}

/// More than rounding to f32 can have moved a point within `bounds`.
fn rounding(bounds: &Bounds) -> f64 {
    f64::from(f32::EPSILON) * bounds.magnitude()
}

/// The corners of each triangle, unless the mesh is malformed.
fn corners_of(mesh: &Mesh) -> Option<Vec<[Vec3; 3]>> {
    let vertex =
        |index: u32| mesh.vertices.get(index as usize).copied().filter(|vertex| vertex.is_finite());
    mesh.triangles.iter().map(|&[a, b, c]| Some([vertex(a)?, vertex(b)?, vertex(c)?])).collect()
}
