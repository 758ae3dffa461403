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
    pub fn nearest_fractions(&self, other: &Self) -> (f64, f64) {
        let square = self.span().cross(other.span());
        let squared = square.length_squared();
        let on_lines =
            if squared > 1e-24 * self.span().length_squared() * other.span().length_squared() {
                (other.start - self.start).cross(other.span()).dot(square) / squared
            } else {
                0.5
            };
        let theirs = other.fraction_of(self.at(on_lines.clamp(0.0, 1.0))).clamp(0.0, 1.0);
        (self.fraction_of(other.at(theirs)).clamp(0.0, 1.0), theirs)
    }
}
