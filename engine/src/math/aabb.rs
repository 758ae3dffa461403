//! Axis-aligned boxes.

use glam::{DVec3, Vec3};
use wide::f32x4;

use super::rounding;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    /// Rounded outwards, so that it holds the exact box.
    pub fn around(centre: DVec3, half: DVec3) -> Self {
        let half = half + rounding(centre.abs() + half);
        Self { min: (centre - half).as_vec3(), max: (centre + half).as_vec3() }
    }

    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// All that it covers on its way.
    pub fn swept(self, travel: Vec3) -> Self {
        self.union(Self { min: self.min + travel, max: self.max + travel })
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        is_nowhere_above([self.min, other.min], [other.max, self.max])
    }

    pub fn contains(&self, other: &Self) -> bool {
        is_nowhere_above([self.min, other.max], [other.min, self.max])
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// With no branch, since which part will fail cannot be foreseen.
#[inline]
fn is_nowhere_above(low: [Vec3; 2], high: [Vec3; 2]) -> bool {
    let wide = |vector: Vec3| f32x4::from(vector.extend(0.0).to_array());
    (wide(low[0]).simd_le(wide(high[0])) & wide(low[1]).simd_le(wide(high[1]))).all()
}

/// A box on its way along a line, in the form that a slab test wants.
#[derive(Clone, Copy)]
pub struct MovingBox {
    pub start: Aabb,
    pub inverse_motion: Vec3,
}

impl MovingBox {
    pub fn new(start: Aabb, motion: DVec3) -> Self {
        // The margin covers the test's own rounding, so that it never loses a hit or a tie.
        let margin = 1e-4 + 8.0 * rounding(motion.abs() + start.centre().abs().as_dvec3());
        let inverse = |part: f32| if part.abs() < 1e-20 { 1e20 } else { 1.0 / part };
        Self { start: start.grown(margin as f32), inverse_motion: motion.as_vec3().map(inverse) }
    }

    /// Whether it meets `other` within the fraction `limit` of its motion.
    pub fn meets(&self, other: &Aabb, limit: f32) -> bool {
        let low = (other.min - self.start.max) * self.inverse_motion;
        let high = (other.max - self.start.min) * self.inverse_motion;
        super::max(low.min(high).max_element(), 0.0)
            <= super::min(low.max(high).min_element(), limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_box_holds_what_it_was_rounded_from_and_little_more() {
        let mut dice = Dice::default();
        for (far, size) in [(0.0, 3.0), (9.0, 9.0), (1e4, 1e-3), (1e4, 1e4)].repeat(50) {
            let (centre, half) = (dice.vector(far), dice.vector(size).abs());
            let Aabb { min, max } = Aabb::around(centre, half);
            let spare = (centre - half - min.as_dvec3()).min(max.as_dvec3() - centre - half);
            assert!(spare.min_element() >= 0.0 && spare.max_element() < 2e-7 * (far + size));
        }
    }

    #[test]
    fn a_box_knows_its_centre_and_its_area() {
        let bounds = Aabb { min: Vec3::new(1.0, 2.0, 4.0), max: Vec3::new(4.0, 7.0, 11.0) };
        assert_eq!((bounds.centre(), bounds.half_area()), (Vec3::new(2.5, 4.5, 7.5), 71.0));
    }

    #[test]
    fn a_moving_box_meets_only_what_it_reaches_in_time() {
        let moving = MovingBox::new(Aabb::around(DVec3::ZERO, DVec3::ONE), DVec3::X * 10.0);
        let meets = |y, limit| moving.meets(&Aabb::around(at(7.0, y, 0.0), DVec3::ONE), limit);
        assert_eq!([meets(0.0, 0.5), meets(0.0, 0.49), meets(2.1, 1.0)], [true, false, false]);
    }
}
