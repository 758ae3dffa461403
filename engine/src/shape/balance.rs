//! How the mass of a solid with flat faces is spread.

use glam::{DMat3, DQuat, DVec3, Mat3, Vec3};

use crate::math::sign;

#[derive(Clone, Copy, Debug)]
pub struct Balance {
    pub volume: f64,
    pub centre: DVec3,
    /// The principal axes, and one kilogram's moment of inertia about each.
    pub axes: Mat3,
    /// Takes its own axes to those.
    pub rotation: DQuat,
    pub unit_inertia: Vec3,
}

impl Balance {
    /// Sums the tetrahedra between each triangle of a closed surface and one of its corners.
    pub fn of(surface: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let (mut apex, mut volume, mut first, mut second) = (None, 0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle in surface {
            let apex = *apex.get_or_insert(triangle[0]);
            let [a, b, c] = triangle.map(|corner| corner - apex);
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            first += (a + b + c) * (part / 4.0);
            second += (square(a) + square(b) + square(c) + square(a + b + c)) * (part / 20.0);
        }
        let centre = first / volume;
        let (axes, spread) = diagonalised(second / volume - square(centre));
        let moments = DVec3::new(spread.y + spread.z, spread.z + spread.x, spread.x + spread.y);
        Self {
            volume,
            centre: centre + apex.unwrap_or_default(),
            axes: axes.as_mat3(),
            rotation: DQuat::from_mat3(&axes),
            unit_inertia: moments.as_vec3(),
        }
    }
}

/// The eigenvectors and eigenvalues of a symmetric matrix, by Jacobi's rotations.
pub fn diagonalised(mut matrix: DMat3) -> (DMat3, DVec3) {
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (1, 2), (0, 2)].into_iter().cycle().take(24) {
        let (first, second, coupling) = (matrix.col(p)[p], matrix.col(q)[q], matrix.col(p)[q]);
        if coupling.abs() <= 1e-12 * (first + second) {
            continue;
        }
        let cotangent = (second - first) / (2.0 * coupling);
        let tangent = sign(cotangent) / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = DMat3::IDENTITY;
        *turn.col_mut(p) = (DVec3::AXES[p] - DVec3::AXES[q] * tangent) * cosine;
        *turn.col_mut(q) = (DVec3::AXES[q] + DVec3::AXES[p] * tangent) * cosine;
        matrix = turn.transpose() * matrix * turn;
        axes *= turn;
    }
    (axes, DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_matrix_of_any_size_is_made_diagonal_to_its_last_digits() {
        let mut dice = Dice::default();
        for scale in [1e-9, 1.0, 1e9].repeat(20) {
            let (turn, own) = (dice.frame(0.0).axes, dice.vector(0.45) + 0.5);
            let matrix = turn * DMat3::from_diagonal(own) * turn.transpose();
            let (axes, values) = diagonalised(matrix * scale);
            let rebuilt = axes * DMat3::from_diagonal(values / scale) * axes.transpose();
            assert_near(rebuilt.to_cols_array(), matrix.to_cols_array(), 3e-12);
            assert_near(axes.determinant(), 1.0, 1e-13);
        }
    }
}
