//! Random directions and rotations, with the same bits on every machine.

use std::f64::consts::TAU;

use firkin_harness::Draw;
use glam::{DQuat, DVec3, Vec3};

use crate::scene::{HullPoints, Shape};

/// How many kinds of shape [`Draws::shape`] makes.
pub const KINDS: usize = 5;

/// The rotation by `angle` about the unit `axis`.
pub fn turn(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

pub trait Draws {
    fn either_way(&mut self, size: f64) -> f64;
    /// Even over the decades from `low` to `high`.
    fn scale(&mut self, low: f64, high: f64) -> f64;
    fn point_within(&mut self, half: DVec3) -> DVec3;
    fn direction(&mut self) -> DVec3;
    fn level_direction(&mut self) -> DVec3;
    fn rotation(&mut self) -> DQuat;
    /// An angle for the whole world to be turned by. A probe's first case is not turned.
    fn yaw(&mut self) -> f64;
    /// A ball, a capsule, a box, a cylinder or a hull for `kind` 0 to 4, by its range of half sizes.
    fn shape(&mut self, kind: usize, low: f64, high: f64) -> Shape;
    /// A rock, a prism, a cone or a box of repeated and coplanar points, of about these half sizes.
    fn hull(&mut self, half: DVec3) -> Shape;
    fn shuffle<T>(&mut self, items: &mut [T]);
}

impl Draws for Draw {
    fn either_way(&mut self, size: f64) -> f64 {
        self.range(-size, size)
    }

    fn scale(&mut self, low: f64, high: f64) -> f64 {
        low * libm::pow(high / low, self.unit())
    }

    fn point_within(&mut self, half: DVec3) -> DVec3 {
        DVec3::new(self.either_way(half.x), self.either_way(half.y), self.either_way(half.z))
    }

    fn direction(&mut self) -> DVec3 {
        let height = self.either_way(1.0);
        (self.level_direction() * (1.0 - height * height).sqrt()).with_y(height)
    }

    fn level_direction(&mut self) -> DVec3 {
        let (sine, cosine) = libm::sincos(self.range(0.0, TAU));
        DVec3::new(cosine, 0.0, sine)
    }

    /// Even over all rotations, by Shoemake's method.
    fn rotation(&mut self) -> DQuat {
        let share = self.unit();
        let (a, b) =
            (self.level_direction() * share.sqrt(), self.level_direction() * (1.0 - share).sqrt());
        DQuat::from_xyzw(a.x, a.z, b.x, b.z)
    }

    fn yaw(&mut self) -> f64 {
        if self.index() == 0 { 0.0 } else { self.range(0.0, TAU) }
    }

    fn shape(&mut self, kind: usize, low: f64, high: f64) -> Shape {
        let half = Vec3::from_array([(); 3].map(|()| self.range(low, high) as f32));
        match kind {
            0 => Shape::Sphere { radius: half.x },
            1 => Shape::Capsule { radius: half.x, half_length: half.y },
            2 => Shape::Box { size: half * 2.0 },
            3 => Shape::Cylinder { radius: half.x, half_length: half.y },
            _ => self.hull(half.as_dvec3()),
        }
    }

    fn hull(&mut self, half: DVec3) -> Shape {
        let (style, sides) = (self.below(4), 3 + self.below(10));
        let ring = |y: f64| {
            let angles = (0..sides).map(move |side| TAU * side as f64 / sides as f64);
            angles.map(move |angle| DVec3::new(libm::cos(angle), y, libm::sin(angle)))
        };
        let mut points: Vec<DVec3> = match style {
            0 => ring(-1.0).chain(ring(1.0)).collect(),
            1 => ring(-0.6).chain([DVec3::Y * 1.4]).collect(),
            2 => (0..40)
                .map(|at| glam::IVec3::new(at % 3, at / 3 % 3, at / 9 % 3).as_dvec3() - 1.0)
                .collect(),
            _ => {
                // Six points keep it about as large as asked.
                let spikes = DVec3::AXES.into_iter().flat_map(|axis| [axis * 0.8, axis * -0.8]);
                spikes.chain((0..2 * sides).map(|_| self.direction())).collect()
            }
        };
        self.shuffle(&mut points);
        let aside = self.point_within(DVec3::splat(0.2));
        Shape::Hull(HullPoints::new(
            points.iter().map(|at| ((at + aside) * half).as_vec3()).collect(),
        ))
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The inputs of a probe whose first cases are a grid, and whose later ones are drawn from its ranges.
pub struct GridOrRange<'a> {
    draw: &'a mut Draw,
    /// What is left of the case's index, while it is on the grid.
    place: Option<u64>,
}

impl<'a> GridOrRange<'a> {
    pub fn new(draw: &'a mut Draw, grid_size: u64) -> Self {
        Self { place: Some(draw.index()).filter(|&index| index < grid_size), draw }
    }

    /// One of `values`, which rise, or anything from the first to the last.
    pub fn among(&mut self, values: &[f64]) -> f64 {
        let Some(place) = &mut self.place else {
            return self.draw.range(values[0], values[values.len() - 1]);
        };
        let value = values[(*place % values.len() as u64) as usize];
        *place /= values.len() as u64;
        value
    }

    pub fn flag(&mut self) -> bool {
        self.among(&[0.0, 1.0]) > 0.5
    }
}

/// A rate from 20 to 240, and often 60.
pub fn any_rate(draw: &mut Draw) -> u32 {
    draw.pick(&[20, 30, 60, 60, 120, 240])
}
