//! Line segments, and where two of them are nearest.

use glam::DVec3;

/// Its ends may coincide.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: DVec3,
    pub end: DVec3,
}

impl Segment {
    pub fn point(at: DVec3) -> Self {
        Self { start: at, end: at }
    }

    pub fn about(centre: DVec3, half: DVec3) -> Self {
        Self { start: centre - half, end: centre + half }
    }

    /// The sides of a polygon.
    pub fn ring(corners: &[DVec3]) -> impl Iterator<Item = Self> {
        let ends = corners.iter().cycle().skip(1);
        corners.iter().zip(ends).map(|(&start, &end)| Self { start, end })
    }

    pub fn span(&self) -> DVec3 {
        self.end - self.start
    }

    pub fn at(&self, fraction: f64) -> DVec3 {
        self.start + self.span() * fraction
    }

    pub fn shifted(&self, by: DVec3) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    /// Where `point` falls along the line, as an unclamped fraction.
    pub fn fraction_of(&self, point: DVec3) -> f64 {
        let squared = self.span().length_squared();
        if squared > 0.0 { (point - self.start).dot(self.span()) / squared } else { 0.0 }
    }

    pub fn nearest(&self, point: DVec3) -> DVec3 {
        self.at(self.fraction_of(point).clamp(0.0, 1.0))
    }

    /// The fractions along each at which they are nearest. Parallel ones give one such pair.
    #[inline]
    pub fn nearest_fractions(&self, other: &Self) -> (f64, f64) {
        let (span, their_span, offset) = (self.span(), other.span(), other.start - self.start);
        let (length, their_length) = (span.length_squared(), their_span.length_squared());
        let square = span.cross(their_span);
        let squared = square.length_squared();
        let on_lines = if squared > 1e-24 * length * their_length {
            share(offset.cross(their_span).dot(square), squared)
        } else {
            0.5
        };
        let both = span.dot(their_span);
        let theirs = share(both * on_lines - offset.dot(their_span), their_length);
        (share(both * theirs + offset.dot(span), length), theirs)
    }
}

/// `part` over `whole`, held between 0 and 1. Of nothing it is 0.
#[inline]
fn share(part: f64, whole: f64) -> f64 {
    if part <= 0.0 {
        0.0
    } else if part < whole {
        part / whole
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn lines_of_any_length_that_all_but_lie_together_still_cross_where_they_do() {
        for length in [1e-6, 1.0, 1e6] {
            let a = Segment { start: DVec3::ZERO, end: DVec3::X * length };
            let b =
                Segment { start: at(0.0, -1e-9, 0.0) * length, end: at(1.0, 3e-9, 0.0) * length };
            assert_near(<[f64; 2]>::from(a.nearest_fractions(&b)), [0.25; 2], 1e-9);
            assert_eq!(a.nearest_fractions(&a.shifted(DVec3::Y)), (0.5, 0.5));
        }
    }
}
