//! How much of a shape lies under a level plane, and where.

use std::f64::consts::PI;

use glam::DVec3;

use super::{Convex, Solid};
use crate::math::{across, direction, max};

/// Gauss-Legendre's eight points on -1 to 1, in pairs, with their weights.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// The volume of `shape` under the height `level`, and that volume's moment about the shape's centre.
pub fn volume_under(shape: &Convex, level: f64) -> (f64, DVec3) {
    let level = level - shape.centre().y;
    if level <= -shape.extent(-DVec3::Y) {
        return (0.0, DVec3::ZERO);
    }
    let (volume, moment) = match *shape {
        Convex::Round(round) => {
            let (span, radius) = (round.core.span(), round.radius);
            let (axis, half) = (direction(span).unwrap_or(DVec3::Y), 0.5 * span.length());
            let discs = Discs { axis, level };
            let ends = [-1.0, 1.0].map(|side| discs.half_ball(side * half, side * radius));
            sum(ends.into_iter().chain([discs.tube(half, radius)]))
        }
        Convex::Cylinder(it) => Discs { axis: it.axis(), level }.tube(it.half_length, it.radius),
        Convex::Cuboid(_) | Convex::Hull(_) => polyhedron(shape, level),
    };
    // Wholly under, its centroid is its centre, and no rounding may turn it.
    (volume, if level >= shape.extent(DVec3::Y) { DVec3::ZERO } else { moment })
}

fn sum(parts: impl Iterator<Item = (f64, DVec3)>) -> (f64, DVec3) {
    parts.fold((0.0, DVec3::ZERO), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// By tetrahedra from a point of the plane, which leaves the cut face none.
fn polyhedron(shape: &Convex, level: f64) -> (f64, DVec3) {
    let apex = DVec3::Y * crate::math::min(level, shape.extent(DVec3::Y));
    let mut total = (0.0, DVec3::ZERO);
    shape.each_triangle(|triangle, _| {
        let corners = triangle.corners.map(|corner| corner - shape.centre() - apex);
        let (mut kept, mut count) = ([DVec3::ZERO; 4], 0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
            let crossing = (from.y * to.y < 0.0).then(|| from.lerp(to, from.y / (from.y - to.y)));
            for point in (from.y <= 0.0).then_some(from).into_iter().chain(crossing) {
                (kept[count], count) = (point, count + 1);
            }
        }
        for last in 2..count {
            let [a, b, c] = [kept[0], kept[last - 1], kept[last]];
            let volume = a.dot(b.cross(c)) / 6.0;
            total = (total.0 + volume, total.1 + (apex + (a + b + c) * 0.25) * volume);
        }
    });
    total
}

/// A solid of revolution as discs along its `axis`, each of which the plane cuts in a chord.
struct Discs {
    axis: DVec3,
    level: f64,
}

impl Discs {
    fn tube(&self, half_length: f64, radius: f64) -> (f64, DVec3) {
        let rim = radius * across(DVec3::Y, self.axis).length();
        let grazes = [-rim, rim].map(|rim| (self.level + rim) / self.axis.y);
        self.integral([-half_length, half_length], grazes, |_| radius)
    }

    /// From its `centre` on the axis to its tip, a signed `radius` further.
    fn half_ball(&self, centre: f64, radius: f64) -> (f64, DVec3) {
        let height = self.level - centre * self.axis.y;
        let chord = |from_centre: f64| max(radius * radius - from_centre * from_centre, 0.0).sqrt();
        let rim = chord(height) * across(DVec3::Y, self.axis).length();
        let grazes = [-rim, rim].map(|rim| centre + height * self.axis.y + rim);
        let ends = if radius > 0.0 { [centre, centre + radius] } else { [centre + radius, centre] };
        self.integral(ends, grazes, |along| chord(along - centre))
    }

    /// Between `ends`, in stretches that stop where the plane `grazes` a disc and the area has a kink.
    fn integral(
        &self,
        ends: [f64; 2],
        grazes: [f64; 2],
        radius: impl Fn(f64) -> f64,
    ) -> (f64, DVec3) {
        let [a, b] =
            grazes.map(|it| if it.is_nan() { ends[0] } else { it.clamp(ends[0], ends[1]) });
        let stops = if a < b { [ends[0], a, b, ends[1]] } else { [ends[0], b, a, ends[1]] };
        let stretches = stops.windows(2).filter(|it| it[1] > it[0]);
        let points = GAUSS.iter().flat_map(|&(at, weight)| [(-at, weight), (at, weight)]);
        sum(stretches.flat_map(|stretch| {
            let (middle, half) = (0.5 * (stretch[0] + stretch[1]), 0.5 * (stretch[1] - stretch[0]));
            let radius = &radius;
            points.clone().map(move |(at, weight)| {
                // A change of variable that is flat at both ends, and so smooths the kinks away.
                let along = middle + half * 0.5 * at * (3.0 - at * at);
                let (area, moment) = self.disc(along, radius(along));
                let thickness = half * weight * 1.5 * (1.0 - at * at);
                (area * thickness, moment * thickness)
            })
        }))
    }

    fn disc(&self, along: f64, radius: f64) -> (f64, DVec3) {
        let (uphill, depth) = (across(DVec3::Y, self.axis), self.level - along * self.axis.y);
        let rim = radius * uphill.length();
        if depth.abs() >= rim {
            let area = if depth > 0.0 { PI * radius * radius } else { 0.0 };
            return (area, self.axis * along * area);
        }
        let (cosine, sine) = (-depth / rim, (1.0 - depth * depth / (rim * rim)).sqrt());
        let area = radius * radius * (libm::acos(cosine) - sine * cosine);
        let half_chord = radius * sine;
        let sunk = 2.0 / 3.0 * half_chord * half_chord * half_chord;
        (area, self.axis * along * area - uphill.normalize() * sunk)
    }
}
