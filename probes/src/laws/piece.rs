//! One convex piece of a thing: a collider of a body, or the whole of a player or a mover.

use std::cell::OnceCell;

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::oracle::{Limited, Solid, Spread, facets, greatest, least};
use crate::scene::{Filter, Fitted, Material, Shape};

pub struct Piece<'a> {
    pub collider: Option<Fitted<'a>>,
    pub filter: Filter,
    /// From its thing's centre to its own centroid, in the thing's axes.
    pub offset: DVec3,
    /// From that centroid to its farthest point, and to its nearest.
    pub reach: f64,
    pub core: f64,
    /// Its least width.
    pub thickness: f64,
    /// From its thing's centre to its thing's origin.
    origin: DVec3,
    facets: OnceCell<Vec<[DVec3; 3]>>,
}

impl<'a> Piece<'a> {
    pub fn of_an_actor(filter: Filter, [reach, core]: [f64; 2]) -> Self {
        let (offset, origin, facets) = Default::default();
        Self { collider: None, filter, offset, reach, core, thickness: 2.0 * core, origin, facets }
    }

    /// `centre` is the centre of mass of its body, in the body's frame.
    pub fn of_a_body(collider: Fitted<'a>, centre: DVec3) -> Self {
        let centroid = Spread::of(collider.shape).centre;
        let [reach, core, thickness] = measures(collider.shape, centroid);
        let (position, rotation) = collider.pose(DVec3::ZERO, DQuat::IDENTITY);
        Self {
            collider: Some(collider),
            filter: collider.solid_filter(),
            offset: position + rotation * centroid - centre,
            reach,
            core,
            thickness,
            origin: -centre,
            facets: OnceCell::new(),
        }
    }

    pub fn material(&self) -> Option<Material> {
        self.collider.map(|it| it.material)
    }

    /// A body's, with the body's centre at a place that need be no tick's.
    pub fn solid_at(&self, centre: DVec3, rotation: DQuat) -> Option<Solid> {
        Some(Solid::of_collider(&self.collider?, centre + rotation * self.origin, rotation))
    }

    /// Its surface in its body's axes, from the body's centre.
    pub fn facets(&self) -> &[[DVec3; 3]] {
        self.facets.get_or_init(|| {
            let Some(collider) = self.collider else { return Vec::new() };
            let (position, rotation) = collider.pose(self.origin, DQuat::IDENTITY);
            let placed = |corners: [DVec3; 3]| corners.map(|corner| position + rotation * corner);
            facets(collider.shape).into_iter().map(placed).collect()
        })
    }
}

/// The reach, the core and the thickness of a shape whose centre of mass is `centre`.
fn measures(shape: &Shape, centre: DVec3) -> [f64; 3] {
    let (reach, core) = match *shape {
        Shape::Sphere { radius } => (radius.into(), radius.into()),
        Shape::Capsule { radius, half_length } => ((radius + half_length).into(), radius.into()),
        Shape::Cylinder { radius, half_length } => {
            let (radius, half_length) = (f64::from(radius), f64::from(half_length));
            (libm::hypot(radius, half_length), radius.at_most(half_length))
        }
        Shape::Box { size } => {
            (size.as_dvec3().length() / 2.0, size.as_dvec3().min_element() / 2.0)
        }
        Shape::Hull(_) | Shape::Compound(_) => {
            let (solid, faces) =
                (Solid::of_shape(shape, Vec3::ZERO, Quat::IDENTITY), facets(shape));
            let normal = |[a, b, c]: &[DVec3; 3]| Some(((b - a).cross(c - a).try_normalize()?, *a));
            let planes = || faces.iter().filter_map(normal);
            // Measured across its faces alone, a hull can only read thicker, and so be allowed more.
            let width =
                |(normal, corner): (DVec3, DVec3)| normal.dot(corner) + solid.extent(-normal);
            return [
                greatest(faces.iter().flatten().map(|corner| corner.distance(centre))),
                least(planes().map(|(normal, corner)| normal.dot(corner - centre))),
                least(planes().map(width)),
            ];
        }
    };
    [reach, core, 2.0 * core]
}
