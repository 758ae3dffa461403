//! Unit quaternions, one to a lane.

use glam::Quat;

use super::{Lanes, Matrices, Vectors, each_lane};

#[derive(Clone, Copy)]
pub struct Rotations<L> {
    vector: Vectors<L>,
    w: L,
}

impl<L: Lanes> Rotations<L> {
    #[inline(always)]
    pub fn splat(rotation: Quat) -> Self {
        Self { vector: Vectors::splat(rotation.xyz()), w: L::splat(rotation.w) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Quat {
        let Vectors { x, y, z } = &self.vector;
        Quat::from_xyzw(x.get(lane), y.get(lane), z.get(lane), self.w.get(lane))
    }

    /// This, and then `second`, at unit length.
    #[inline(always)]
    pub fn then(self, second: Self) -> Self {
        let Self { vector: Vectors { x: ax, y: ay, z: az }, w: aw } = second;
        let Self { vector: Vectors { x: bx, y: by, z: bz }, w: bw } = self;
        let x = aw * bx + ax * bw + ay * bz - az * by;
        let y = aw * by - ax * bz + ay * bw + az * bx;
        let z = aw * bz + ax * by - ay * bx + az * bw;
        Self::unit(Vectors::new(x, y, z), aw * bw - ax * bx - ay * by - az * bz)
    }

    #[inline(always)]
    fn unit(vector: Vectors<L>, w: L) -> Self {
        let scale = L::splat(1.0) / (vector.dot(vector) + w * w).root();
        Self { vector: vector * scale, w: w * scale }
    }

    /// Turned further by an angle, given as a vector along its axis.
    #[inline(always)]
    pub fn turned(self, angle: Vectors<L>) -> Self {
        let squared = angle.dot(angle);
        // Two terms of tan(θ/2): with one, fast spin would lose 5% of its angle.
        let (mut scale, mut w) = (L::splat(0.5) + squared * L::splat(1.0 / 24.0), L::splat(1.0));
        for lane in each_lane(L::bits(squared.above(L::splat(0.25)))) {
            let size = squared.get(lane).sqrt();
            let (sine, cosine) = libm::sincosf(0.5 * size);
            scale.set(lane, sine / size);
            w.set(lane, cosine);
        }
        self.then(Self { vector: angle * scale, w })
    }

    /// The least rotation that takes the unit `from` to the unit `to`, and the lanes in which it
    /// can be trusted: those where the two are not near opposite.
    #[inline(always)]
    pub fn between(from: Vectors<L>, to: Vectors<L>) -> (Self, L::Mask) {
        let w = L::splat(1.0) + from.dot(to);
        (Self::unit(from.cross(to), w), w.above(L::splat(0.01)))
    }

    #[inline(always)]
    pub fn matrices(self) -> Matrices<L> {
        let (Self { vector: Vectors { x, y, z }, w }, one, two) =
            (self, L::splat(1.0), L::splat(2.0));
        Matrices([
            Vectors::new(one - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)),
            Vectors::new(two * (x * y - w * z), one - two * (x * x + z * z), two * (y * z + w * x)),
            Vectors::new(two * (x * z + w * y), two * (y * z - w * x), one - two * (x * x + y * y)),
        ])
    }
}
