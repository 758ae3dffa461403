//! How a shape's mass is spread, from its second moments.

use glam::{DMat3, DVec3};

use crate::scene::{Outfit, Shape};

/// For one kilogram spread evenly, in the shape's own axes.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// The centre of mass.
    pub centre: DVec3,
    /// About that centre.
    pub inertia: DMat3,
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Spread {
    /// That of a body with these colliders, and with what it states in place of theirs.
    pub fn of_body(outfit: &Outfit) -> Self {
        let (body, mass) = (outfit.body, outfit.mass());
        let placed = outfit.colliders.iter().map(|it| {
            let (own, axes) =
                (Self::of(it.shape), DMat3::from_quat(it.rotation.as_dquat().normalize()));
            let centre = it.position.as_dvec3() + axes * own.centre;
            (it.mass / mass, Self { centre, inertia: axes * own.inertia * axes.transpose() })
        });
        let placed: Vec<_> = placed.collect();
        let centre: DVec3 = placed.iter().map(|(share, it)| it.centre * share).sum();
        let about_it = |(share, it): &(f64, Self)| {
            let arm = it.centre - centre;
            (it.inertia + Self::of_moments(arm, outer(arm, arm)).inertia) * *share
        };
        let stated = body.inertia.map(|moments| {
            let axes = DMat3::from_quat(body.inertia_axes.as_dquat().normalize());
            axes * DMat3::from_diagonal(moments.as_dvec3() * outfit.tuning.inertia_scale / mass)
                * axes.transpose()
        });
        Self {
            centre: body.centre_of_mass.map_or(centre, DVec3::from),
            inertia: stated.unwrap_or_else(|| placed.iter().map(about_it).sum()),
        }
    }

    /// A flat hull gives NaN, and so does a compound, whose masses only its body knows.
    pub fn of(shape: &Shape) -> Self {
        let round = |across: f64, along: f64| DVec3::new(across, along, across);
        let squares = match *shape {
            Shape::Sphere { radius } => DVec3::splat(f64::from(radius * radius) / 5.0),
            Shape::Compound(_) => DVec3::NAN,
            Shape::Box { size } => (size * size).as_dvec3() / 12.0,
            Shape::Cylinder { radius, half_length } => {
                round(f64::from(radius * radius) / 4.0, f64::from(half_length * half_length) / 3.0)
            }
            Shape::Capsule { radius, half_length } => {
                let (r, h) = (f64::from(radius), f64::from(half_length));
                let (tube, ends) = (2.0 * h, 4.0 * r / 3.0);
                let of_ends = round(r * r / 5.0, r * r / 5.0 + 0.75 * r * h + h * h);
                (round(r * r / 4.0, h * h / 3.0) * tube + of_ends * ends) / (tube + ends)
            }
            Shape::Hull(ref points) => {
                return Self::within(
                    points.wrapped().into_iter().flat_map(|hull| hull.triangles()),
                );
            }
        };
        Self::of_moments(DVec3::ZERO, DMat3::from_diagonal(squares))
    }

    /// Sums the tetrahedra from the origin to each triangle.
    fn within(surface: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for [a, b, c] in surface {
            let (part, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            volume += part;
            first += sum * (part / 4.0);
            second += [a, b, c, sum].map(|at| outer(at, at)).iter().sum::<DMat3>() * (part / 20.0);
        }
        let centre = first / volume;
        Self::of_moments(centre, second / volume - outer(centre, centre))
    }

    fn of_moments(centre: DVec3, second: DMat3) -> Self {
        let trace = second.x_axis.x + second.y_axis.y + second.z_axis.z;
        Self { centre, inertia: DMat3::IDENTITY * trace - second }
    }
}
