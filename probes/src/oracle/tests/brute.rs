//! Random solids, and answers about them by sampling.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::{DQuat, DVec3};
use proptest::prelude::*;

use super::{at, turn};
use crate::oracle::Solid;
use crate::oracle::vectors::greater;
use crate::scene::HullPoints;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Sphere,
    Capsule,
    Cuboid,
    Cylinder,
    Triangle,
    Hull(Cloud),
}

/// The points of a hull, within a cube of side 2.
#[derive(Clone, Copy, Debug)]
pub enum Cloud {
    /// With a leaning roof. Some of its points are repeated, coplanar or inside.
    House,
    /// So many points on a sphere.
    Ball(u32),
    /// On two circles, so that each cap is one face of many corners.
    Prism(u32),
    /// On a grid of latitude and longitude, whose poles and seam repeat but for rounding.
    Globe(u32),
    /// On two squares, each rough by about the rounding of f32.
    Sheets(u32),
}

impl Cloud {
    fn points(self) -> Vec<DVec3> {
        let ring = |step: u32, steps: u32| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(step) / f64::from(steps));
            at(cosine, 0.0, sine)
        };
        let layer = |index: u32| if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        match self {
            Self::House => {
                let grid =
                    (0..20).map(|at| glam::IVec3::new(at % 3 - 1, at / 3 % 2 - 1, at / 6 % 3 - 1));
                grid.map(|point| point.as_dvec3())
                    .chain([at(0.25, 1.0, 0.5), at(-0.5, 0.75, 0.0)])
                    .collect()
            }
            Self::Ball(count) => directions(count).collect(),
            Self::Prism(count) => (0..count)
                .map(|index| ring(index / 2, count.div_ceil(2)).with_y(layer(index)))
                .collect(),
            Self::Globe(count) => {
                let steps = count.isqrt() + 1;
                let point = |index: u32| {
                    let latitude = ring(index / (steps + 1), 2 * steps);
                    ring(index % (steps + 1), steps) * latitude.z + DVec3::Y * latitude.x
                };
                (0..(steps + 1) * (steps + 1)).map(point).collect()
            }
            Self::Sheets(count) => {
                let point = |index: u32| {
                    let [x, y, z] =
                        [1.0, 2.0, 3.0].map(|rate| libm::sin(rate * f64::from(index * index + 1)));
                    at(x, layer(index) + 2e-7 * y, z)
                };
                (0..count).map(point).collect()
            }
        }
    }
}

/// A solid described afresh, in its own frame. `size` is a radius and a half length, or half extents.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub kind: Kind,
    pub size: DVec3,
    pub centre: DVec3,
    pub rotation: DQuat,
}

impl Model {
    pub fn solid(&self) -> Solid {
        let Self { size, centre, rotation, .. } = *self;
        match self.kind {
            Kind::Sphere => Solid::sphere(centre, size.x),
            Kind::Capsule => Solid::capsule(centre, rotation, size.x, size.y),
            Kind::Cuboid => Solid::cuboid(centre, rotation, size),
            Kind::Cylinder => Solid::cylinder(centre, rotation, size.x, size.y),
            Kind::Hull(_) => {
                let points = self.points().iter().map(|point| point.as_vec3()).collect();
                Solid::hull(&HullPoints::new(points), centre, rotation)
            }
            Kind::Triangle => {
                Solid::triangle(self.corners().map(|corner| centre + rotation * corner))
            }
        }
    }

    fn corners(&self) -> [DVec3; 3] {
        let DVec3 { x, y, z } = self.size;
        [at(-x, 0.0, 0.0), at(y, 0.0, z), at(x, 0.0, 0.0)]
    }

    /// Those of a hull, in its own frame. Other kinds have none.
    pub fn points(&self) -> Vec<DVec3> {
        let Kind::Hull(cloud) = self.kind else { return Vec::new() };
        cloud.points().into_iter().map(|point| (point * self.size).as_vec3().as_dvec3()).collect()
    }

    /// The point farthest along a unit direction.
    pub fn farthest(&self, direction: DVec3) -> DVec3 {
        self.farthest_of(&self.points(), direction)
    }

    fn farthest_of(&self, points: &[DVec3], direction: DVec3) -> DVec3 {
        let (local, size) = (self.rotation.conjugate() * direction, self.size);
        let end = DVec3::Y * size.y.copysign(local.y);
        let by_height = |a: &DVec3, b: &DVec3| a.dot(local).total_cmp(&b.dot(local));
        let point = match self.kind {
            Kind::Sphere => local * size.x,
            Kind::Capsule => local * size.x + end,
            Kind::Cuboid => size.copysign(local),
            Kind::Cylinder => local.with_y(0.0).normalize_or_zero() * size.x + end,
            Kind::Triangle => self.corners().into_iter().max_by(by_height).unwrap(),
            Kind::Hull(_) => points.iter().copied().max_by(by_height).unwrap(),
        };
        self.centre + self.rotation * point
    }

    /// The room between the two solids' shadows, with this one on the positive side.
    pub fn clearance(&self, other: &Self, direction: DVec3) -> f64 {
        (self.farthest(-direction) - other.farthest(direction)).dot(direction)
    }
}

/// Directions spread evenly over the sphere.
pub fn directions(count: u32) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |index| {
        let y = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
        let (sine, cosine) = libm::sincos(f64::from(index) * PI * (3.0 - 5f64.sqrt()));
        at(cosine, 0.0, sine) * (1.0 - y * y).sqrt() + DVec3::Y * y
    })
}

/// The peak of a function that has only one between `low` and `high`.
pub fn peak(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    let share = (5f64.sqrt() - 1.0) / 2.0;
    let mut best = low + share * (high - low);
    let mut height = function(best);
    for _ in 0..44 {
        let next = high + share * (low - high);
        let next_height = function(next);
        if next_height > height {
            (high, best, height) = (best, next, next_height);
        } else {
            (low, high) = (high, next);
        }
    }
    height
}

/// The widest clearance, from 2,000 directions and a fine search round the best few and `hint`.
pub fn sampled_gap(a: &Model, b: &Model, hint: DVec3) -> f64 {
    let (of_a, of_b) = (a.points(), b.points());
    let clearance = |direction: DVec3| {
        (a.farthest_of(&of_a, -direction) - b.farthest_of(&of_b, direction)).dot(direction)
    };
    let mut samples: Vec<_> =
        directions(2_000).map(|direction| (clearance(direction), direction)).collect();
    samples.sort_by(|a, b| b.0.total_cmp(&a.0));
    let refine = |(start, window): (DVec3, f64)| {
        let (u, v) = start.any_orthonormal_pair();
        let clearance = |s: f64, t: f64| clearance((start + u * s + v * t).normalize());
        peak(-window, window, |s| peak(-window, window, |t| clearance(s, t)))
    };
    let starts = [0, 3, 12].map(|rank| (samples[rank].1, 0.1));
    starts.into_iter().chain([(hint, 0.02)]).map(refine).fold(samples[0].0, greater)
}

/// A number of either sign whose size is spread evenly over the powers of ten in `powers`.
pub fn any_scale(powers: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    (powers, any::<bool>())
        .prop_map(|(power, negative)| libm::exp10(power) * if negative { -1.0 } else { 1.0 })
}

pub fn any_direction() -> impl Strategy<Value = DVec3> {
    (-1.0..1.0f64, 0.0..TAU).prop_map(|(y, angle)| {
        at(libm::cos(angle), 0.0, libm::sin(angle)) * (1.0 - y * y).sqrt() + DVec3::Y * y
    })
}

pub fn any_rotation() -> impl Strategy<Value = DQuat> {
    (any_direction(), 0.0..TAU).prop_map(|(axis, angle)| turn(axis, angle))
}

/// Mostly square to the axes, exactly or very nearly.
fn awkward_rotation() -> impl Strategy<Value = DQuat> {
    let square = || {
        let angles = prop::sample::select(vec![0.0, 0.0, FRAC_PI_2, FRAC_PI_4, PI]);
        (0..3usize, angles).prop_map(|(axis, angle)| turn(DVec3::AXES[axis], angle))
    };
    let nearly = (square(), any_direction(), any_scale(-12.0..-0.5));
    prop_oneof![
        square(),
        nearly.prop_map(|(base, axis, angle)| turn(axis, angle) * base),
        any_rotation()
    ]
}

/// Mostly equal to another such size, sometimes very unequal.
fn size() -> impl Strategy<Value = f64> {
    prop_oneof![4 => Just(0.5), 4 => 0.1..1.5, 1 => any_scale(-3.3..3.6).prop_map(f64::abs)]
}

/// Mostly concentric or flush, exactly or very nearly.
fn coordinate() -> impl Strategy<Value = f64> {
    let flush = || prop::sample::select(vec![0.0, 0.0, 0.5, -0.5, 1.0]);
    prop_oneof![
        flush(),
        (flush(), any_scale(-10.0..-1.0)).prop_map(|(base, off)| base + off),
        -0.9..0.9
    ]
}

fn model() -> impl Strategy<Value = Model> {
    use Kind::*;
    let kind = prop::sample::select(vec![
        Sphere,
        Capsule,
        Cuboid,
        Cylinder,
        Cylinder,
        Triangle,
        Hull(Cloud::House),
    ]);
    let parts = (
        kind,
        [size(), size(), size()],
        [coordinate(), coordinate(), coordinate()],
        awkward_rotation(),
    );
    parts.prop_map(|(kind, size, centre, rotation)| Model {
        kind,
        size: size.into(),
        centre: centre.into(),
        rotation,
    })
}

/// Two solids in an awkward relation, in a world that is often turned and far from the origin.
pub fn pair() -> impl Strategy<Value = (Model, Model)> {
    let world = prop_oneof![Just(DQuat::IDENTITY), any_rotation()];
    let origin =
        prop_oneof![Just(DVec3::ZERO), any_direction().prop_map(|direction| direction * 16_000.0)];
    (model(), model(), world, origin).prop_map(|(a, b, world, origin)| {
        let place = |model: Model| Model {
            centre: origin + world * model.centre,
            rotation: world * model.rotation,
            ..model
        };
        (place(a), place(b))
    })
}

pub fn any_cloud(most_points: u32) -> impl Strategy<Value = Cloud> {
    let of = |cloud: fn(u32) -> Cloud, least| (least..=most_points).prop_map(cloud);
    prop_oneof![of(Cloud::Ball, 4), of(Cloud::Prism, 6), of(Cloud::Globe, 9), of(Cloud::Sheets, 6)]
}

/// An awkward [`pair`] of which the first is a hull, and often the second. Many are nearly flat.
pub fn hull_pair(most_points: u32) -> impl Strategy<Value = (Model, Model)> {
    let hull = || (any_cloud(most_points), prop_oneof![Just(1.0), any_scale(-6.0..-1.0)]);
    (pair(), hull(), prop::option::weighted(0.4, hull())).prop_map(|((a, b), first, second)| {
        let reshape = |model: Model, (cloud, squash): (Cloud, f64)| Model {
            kind: Kind::Hull(cloud),
            size: model.size * at(1.0, squash.abs(), 1.0),
            ..model
        };
        (reshape(a, first), second.map_or(b, |second| reshape(b, second)))
    })
}
