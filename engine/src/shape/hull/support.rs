//! Finding what of a hull is farthest along a direction.

use glam::{DVec3, Vec3};
use wide::f32x4;

use super::{Hull, HullFace};
use crate::math::{max, min};

/// With more corners, climbing along edges finds the farthest sooner than trying them all.
const FEW_CORNERS: usize = 64;

impl Hull {
    /// A corner that is farthest along `toward`.
    #[inline]
    pub fn farthest(&self, toward: DVec3) -> usize {
        // Heights in `f32` leave the few that could be it.
        let mut left = match self.packed.len() {
            0 => return self.climb(toward),
            1..=2 => self.leading::<2>(toward),
            3..=4 => self.leading::<4>(toward),
            5..=8 => self.leading::<8>(toward),
            _ => self.leading::<16>(toward),
        };
        let mut best = (f64::MIN, 0);
        if left.is_power_of_two() {
            return left.trailing_zeros() as usize;
        }
        while left != 0 {
            let index = left.trailing_zeros() as usize;
            let height = self.corner(index).dot(toward);
            best = if height > best.0 { (height, index) } else { best };
            left &= left - 1;
        }
        best.1
    }

    /// A bit for each corner that may be the farthest, of those that are packed in so many `FOURS`.
    #[inline(always)]
    fn leading<const FOURS: usize>(&self, toward: DVec3) -> u64 {
        let (packed, [x, y, z]) =
            (&self.packed[..FOURS], toward.as_vec3().to_array().map(f32x4::splat));
        let heights: [_; FOURS] =
            std::array::from_fn(|it| packed[it][0] * x + packed[it][1] * y + packed[it][2] * z);
        let [a, b, c, d] = heights.into_iter().fold(heights[0], f32x4::fast_max).to_array();
        self.reaching(heights.into_iter(), toward, max(max(a, b), max(c, d)))
    }

    /// How far it reaches against and along a unit `axis`, or a rounding more.
    #[inline]
    pub fn shadow(&self, axis: DVec3) -> [f64; 2] {
        if self.packed.is_empty() {
            return [-axis, axis].map(|way| self.corners[self.climb(way)].dot(way));
        }
        let start = [f32::MIN; 2].map(f32x4::splat);
        let ends = self
            .rough_heights(axis)
            .fold(start, |[low, high], it| [low.fast_max(-it), high.fast_max(it)]);
        let [low, high] = ends.map(|end| {
            f64::from(end.to_array().into_iter().fold(f32::MIN, max) + 0.5 * self.rounding)
        });
        [low + self.balance.centre.dot(axis), high - self.balance.centre.dot(axis)]
    }

    /// The same as that of `corners`, from memory that a search has just read.
    #[inline]
    pub fn corner(&self, index: usize) -> DVec3 {
        match self.packed.get(index / 4) {
            Some([x, y, z]) => {
                let of = |parts: &f32x4| f64::from(parts.as_array()[index % 4]);
                DVec3::new(of(x), of(y), of(z)) - self.balance.centre
            }
            None => self.corners[index],
        }
    }

    /// Of its packed `points`.
    #[inline]
    fn rough_heights(&self, toward: DVec3) -> impl Iterator<Item = f32x4> + Clone {
        let toward = toward.as_vec3().to_array().map(f32x4::splat);
        self.packed.iter().map(move |[x, y, z]| *x * toward[0] + *y * toward[1] + *z * toward[2])
    }

    /// A bit for each of them whose height may be `least` or more.
    #[inline(always)]
    fn reaching(&self, heights: impl Iterator<Item = f32x4>, toward: DVec3, least: f32) -> u64 {
        let least = f32x4::splat(least - self.rounding * toward.abs().element_sum() as f32);
        let each = heights.map(|heights| heights.simd_ge(least).to_bitmask());
        let all =
            each.zip((0..).step_by(4)).fold(0, |all, (four, first)| all | u64::from(four) << first);
        all & u64::MAX >> (FEW_CORNERS - self.corners.len())
    }

    /// Visits the corners that are at `least` so far along `toward`. Each is far from the last: the
    /// solver converges much faster in such an order.
    #[inline]
    pub fn each_beyond(&self, toward: DVec3, least: f64, mut visit: impl FnMut(DVec3)) {
        if self.packed.is_empty() {
            let each = self.spread.iter().map(|&index| self.corners[index as usize]);
            return each.filter(|corner| corner.dot(toward) >= least).for_each(visit);
        }
        let chosen = self.reaching(
            self.rough_heights(toward),
            toward,
            (least + self.balance.centre.dot(toward)) as f32,
        );
        if chosen.is_power_of_two() {
            return visit(self.corner(chosen.trailing_zeros() as usize));
        }
        let each = self.spread.iter().filter(|&&index| chosen >> index & 1 == 1);
        each.for_each(|&index| visit(self.corner(index as usize)));
    }

    /// Of the contact faces at a `corner`, the one that looks most along `toward`.
    pub fn face_at(&self, corner: usize, toward: DVec3) -> &HullFace {
        let [first, end] = [corner, corner + 1].map(|it| self.first_face_round[it] as usize);
        let each = self.faces_round[first..end]
            .iter()
            .map(|&(normal, at)| (normal.as_dvec3().dot(toward), at));
        &self.contact_faces
            [each.fold((f64::MIN, 0), |a, b| if b.0 > a.0 { b } else { a }).1 as usize]
    }

    fn climb(&self, toward: DVec3) -> usize {
        let highest = |from: (f64, usize), among: &[u32]| {
            among.iter().fold(from, |best, &index| {
                let height = self.corners[index as usize].dot(toward);
                if height > best.0 { (height, index as usize) } else { best }
            })
        };
        let mut best = highest((f64::MIN, 0), &self.spread[..self.corners.len().isqrt()]);
        loop {
            let next = highest(best, &self.neighbours[best.1]);
            if next.1 == best.1 {
                return best.1;
            }
            best = next;
        }
    }
}

/// The last point is repeated, to make two fours or a greater power of two.
pub fn packed(points: &[Vec3]) -> Vec<[f32x4; 3]> {
    let at = |index: usize| points[index.min(points.len() - 1)];
    let four = |four: usize| {
        [0, 1, 2].map(|axis| f32x4::from([0, 1, 2, 3].map(|lane| at(4 * four + lane)[axis])))
    };
    let fours = if points.len() > FEW_CORNERS {
        0
    } else {
        points.len().div_ceil(4).next_power_of_two().max(2)
    };
    (0..fours).map(four).collect()
}

pub fn spread(corners: &[DVec3]) -> Vec<u32> {
    let (mut room, mut next) = (vec![f64::MAX; corners.len()], 0);
    let take = |_| {
        let taken = next;
        for (room, corner) in room.iter_mut().zip(corners) {
            *room = min(*room, corner.distance_squared(corners[taken]));
        }
        next = (0..corners.len()).fold(0, |a, b| if room[b] > room[a] { b } else { a });
        taken as u32
    };
    (0..corners.len()).map(take).collect()
}
