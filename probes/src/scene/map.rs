//! The pieces of a scene's map, and the triangles that they stand for.

use glam::{DMat3, DQuat, DVec3, Quat, Vec2, Vec3};
use serde::Serialize;

use super::material::has_a_material;
use super::{Combine, DEFAULT_FRICTION, Material};

/// Indices of [`block_corners`], counter-clockwise from outside.
#[rustfmt::skip]
const BLOCK_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5], // -x, +x
    [0, 1, 5], [0, 5, 4], [2, 6, 7], [2, 7, 3], // -y, +y
    [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6], // -z, +z
];

/// Triangles that share vertices.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mesh {
    /// In metres.
    pub vertices: Vec<Vec3>,
    /// Indices of vertices, counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

/// What a piece of map is, before it is turned and placed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum MapForm {
    /// A rectangle in the plane y = 0, centred and facing up, of two triangles a cell.
    Ground {
        /// The full extents along x and z.
        size: Vec2,
        /// The side of a cell. Where it does not divide the size, all the cells shrink to fit.
        cell: f32,
    },
    /// A centred box of twelve triangles.
    Block {
        /// The full extents.
        size: Vec3,
    },
    /// An endless plane through the piece's position, with all solid behind it.
    Bound {
        /// Towards its open side. Not zero.
        normal: Vec3,
    },
    /// Any triangles.
    Mesh(Mesh),
}

/// A piece of the static map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MapPiece {
    /// What it is.
    pub form: MapForm,
    /// Where its own origin lies.
    pub position: Vec3,
    /// About its own origin. Of length 1, to within rounding.
    pub rotation: Quat,
    /// A pair takes the geometric mean.
    pub friction: f32,
    /// A pair takes the larger.
    pub restitution: f32,
    /// A pair takes the larger.
    #[serde(skip_serializing_if = "super::is_zero")]
    pub rolling_resistance: f32,
    /// How its friction combines with another's.
    #[serde(skip_serializing_if = "Combine::is_usual")]
    pub friction_rule: Combine,
    /// The same for its restitution.
    #[serde(skip_serializing_if = "Combine::is_usual")]
    pub restitution_rule: Combine,
}

has_a_material!(MapPiece);

impl MapPiece {
    /// A piece at the origin, with friction 0.5 and no bounce.
    pub fn new(form: MapForm) -> Self {
        Self {
            form,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            friction: DEFAULT_FRICTION,
            restitution: 0.0,
            rolling_resistance: 0.0,
            friction_rule: Combine::Usual,
            restitution_rule: Combine::Usual,
        }
    }

    /// A square of ground, `size` along each side.
    pub fn ground(size: f64, cell: f64) -> Self {
        Self::new(MapForm::Ground { size: Vec2::splat(size as f32), cell: cell as f32 })
    }

    /// A block, by its full extents.
    pub fn block(size: DVec3) -> Self {
        Self::new(MapForm::Block { size: size.as_vec3() })
    }

    /// A bound, by the way that it faces.
    pub fn bound(normal: DVec3) -> Self {
        Self::new(MapForm::Bound { normal: normal.as_vec3() })
    }

    /// A mesh, each triangle counter-clockwise seen from its front.
    pub fn triangles(
        vertices: impl IntoIterator<Item = DVec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self::new(MapForm::Mesh(Mesh {
            vertices: vertices.into_iter().map(|vertex| vertex.as_vec3()).collect(),
            triangles: triangles.into_iter().collect(),
        }))
    }

    /// Sets the position.
    #[must_use]
    pub fn at(self, position: DVec3) -> Self {
        Self { position: position.as_vec3(), ..self }
    }

    /// Sets the rotation, normalised.
    #[must_use]
    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation: rotation.normalize().as_quat(), ..self }
    }

    /// Sets the friction.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: friction as f32, ..self }
    }

    /// Sets the restitution.
    #[must_use]
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: restitution as f32, ..self }
    }

    /// Sets the rolling resistance.
    #[must_use]
    pub fn rolling_resistance(self, coefficient: f64) -> Self {
        Self { rolling_resistance: coefficient as f32, ..self }
    }

    /// The piece's triangles in world space, computed in f64 and rounded once.
    pub fn mesh(&self) -> Mesh {
        let place = self.placement();
        match &self.form {
            MapForm::Ground { size, cell } => ground_mesh(*size, *cell, place),
            MapForm::Block { size } => Mesh {
                vertices: block_corners(*size).map(place).to_vec(),
                triangles: BLOCK_TRIANGLES.to_vec(),
            },
            MapForm::Bound { .. } => Mesh { vertices: Vec::new(), triangles: Vec::new() },
            MapForm::Mesh(mesh) => Mesh {
                vertices: mesh.vertices.iter().map(|vertex| place(vertex.as_dvec3())).collect(),
                triangles: mesh.triangles.clone(),
            },
        }
    }

    /// If it is a bound, its normal in world space.
    pub fn bound_normal(&self) -> Option<Vec3> {
        let MapForm::Bound { normal } = self.form else { return None };
        Some((self.rotation.as_dquat().normalize() * normal.as_dvec3().normalize()).as_vec3())
    }

    /// From the piece's own space to the world's.
    pub(super) fn placement(&self) -> impl Fn(DVec3) -> Vec3 + use<> {
        let axes = DMat3::from_quat(self.rotation.as_dquat().normalize());
        let position = self.position.as_dvec3();
        move |point| (axes * point + position).as_vec3()
    }
}

impl MapForm {
    /// Counted without building them.
    pub fn triangle_count(&self) -> u64 {
        match self {
            Self::Ground { size, cell } => {
                let [along_x, along_z] = cells(*size, *cell).map(u64::from);
                (along_x * along_z).saturating_mul(2)
            }
            Self::Block { .. } => BLOCK_TRIANGLES.len() as u64,
            Self::Bound { .. } => 0,
            Self::Mesh(mesh) => mesh.triangles.len() as u64,
        }
    }
}

/// Bits 0, 1 and 2 of a corner's index put it on the positive side in x, y and z.
pub(super) fn block_corners(size: Vec3) -> [DVec3; 8] {
    std::array::from_fn(|index| {
        let side = |bit: usize| if index & bit == 0 { -0.5 } else { 0.5 };
        size.as_dvec3() * DVec3::new(side(1), side(2), side(4))
    })
}

/// The cells of a ground along x and along z.
fn cells(size: Vec2, cell: f32) -> [u32; 2] {
    // Rounding to f32 must not turn 3 m of 0.3 m cells into eleven.
    let forgiving = 1.0 - 2.0 * f64::from(f32::EPSILON);
    size.to_array()
        .map(|side| ((f64::from(side) / f64::from(cell) * forgiving).ceil() as u32).max(1))
}

fn ground_mesh(size: Vec2, cell: f32, place: impl Fn(DVec3) -> Vec3) -> Mesh {
    let [along_x, along_z] = cells(size, cell);
    let line = |index: u32, count: u32, side: f32| {
        f64::from(side) * (f64::from(index) - f64::from(count) / 2.0) / f64::from(count)
    };
    let row = along_x + 1;
    let mut vertices = Vec::with_capacity(row as usize * (along_z as usize + 1));
    for j in 0..=along_z {
        let z = line(j, along_z, size.y);
        vertices.extend((0..row).map(|i| place(DVec3::new(line(i, along_x, size.x), 0.0, z))));
    }
    Mesh { vertices, triangles: grid_triangles([along_x, along_z]) }
}

/// Two for each of so many cells along x and along z, whose vertices come in rows along x.
pub(super) fn grid_triangles([along_x, along_z]: [u32; 2]) -> Vec<[u32; 3]> {
    let row = along_x + 1;
    let mut triangles = Vec::with_capacity(2 * along_x as usize * along_z as usize);
    for first in (0..along_z).flat_map(|j| j * row..j * row + along_x) {
        triangles.push([first, first + row, first + row + 1]);
        triangles.push([first, first + row + 1, first + 1]);
    }
    triangles
}
