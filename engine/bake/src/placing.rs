//! Splitting an object's transform into a pose, and what it does to the object's shape.

use glam::{DAffine3, DMat3, DVec3, Vec3};

/// Scales that differ by less than this share are equal, and axes this near to square are square.
/// A chain of parents in f32 leaves errors of about 1e-6.
const ROUNDING: f64 = 1e-4;

pub struct Placing {
    pub position: DVec3,
    /// A rotation, which keeps the direction of the object's own Y.
    pub axes: DMat3,
    /// Scale, mirroring and shear: all that is done before the rotation.
    pub stretch: DMat3,
    /// Along its own axes, and never negative.
    pub scale: DVec3,
    pub is_sheared: bool,
}

impl Placing {
    pub fn of(transform: DAffine3) -> Self {
        let linear = transform.matrix3;
        let y = (linear.y_axis.try_normalize())
            .unwrap_or_else(|| linear.z_axis.cross(linear.x_axis).normalize_or(DVec3::Y));
        let z = linear.z_axis.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
        let axes = DMat3::from_cols(y.cross(z), y, z);
        let stretch = axes.transpose() * linear;
        let scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
        let diagonal = DMat3::from_diagonal(DVec3::from([0, 1, 2].map(|at| stretch.col(at)[at])));
        let is_sheared =
            (0..3).any(|axis| (stretch - diagonal).col(axis).length() > ROUNDING * scale[axis]);
        let stretch = if is_sheared { stretch } else { diagonal };
        Self { position: transform.translation, axes, stretch, scale, is_sheared }
    }

    /// Without the stretch.
    pub fn pose(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.axes, self.position)
    }

    /// Whether a circle about its Y is still one.
    pub fn keeps_circles(&self) -> bool {
        !self.is_sheared && are_equal(self.scale.x, self.scale.z)
    }

    pub fn keeps_spheres(&self) -> bool {
        self.keeps_circles() && are_equal(self.scale.x, self.scale.y)
    }
}

pub fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().midpoint(b.abs())
}

/// Rounded once, and with no negative zero, so that equal levels have equal bytes.
pub fn narrowed(vector: DVec3) -> Vec3 {
    vector.as_vec3() + Vec3::ZERO
}

/// The least and the greatest corner of the box round some points.
pub fn extent(points: impl IntoIterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

pub fn corners([low, high]: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        DVec3::select(glam::BVec3::from_array([1, 2, 4].map(|bit| corner & bit != 0)), high, low)
    })
}
