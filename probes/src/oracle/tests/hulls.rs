//! Hulls of many corners, and nearly flat ones, against the points that they were made from.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Vec3};
use proptest::prelude::*;

use super::brute::{
    Cloud, Kind, Model, any_cloud, any_direction, any_scale, hull_pair, sampled_gap,
};
use super::{ACCURACY, assert_near, at, seeded};
use crate::oracle::separation::{clearance, each_parting_direction, separation_below};
use crate::oracle::shell::behind;
use crate::oracle::{Wrapped, gap, greatest, separation};

fn unit_hull(cloud: Cloud) -> Model {
    Model {
        kind: Kind::Hull(cloud),
        size: DVec3::ONE,
        centre: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_hull_is_closed_and_has_no_point_outside_it(cloud in any_cloud(400)) {
        let points = unit_hull(cloud).points();
        let given: Vec<Vec3> = points.iter().map(|point| point.as_vec3()).collect();
        let triangles: Vec<_> = Wrapped::new(&given).unwrap().triangles().collect();
        let edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        prop_assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
        for triangle in triangles {
            prop_assert!(points.iter().all(|&point| behind(triangle, point) >= 0.0));
        }
    }

    /// Along a face's normal, many corners tie or nearly tie.
    #[test]
    fn a_climb_ends_at_the_farthest_corner(cloud in any_cloud(1_024), random in any_direction(), nudge in any_scale(-18.0..0.0)) {
        let model = unit_hull(cloud);
        let (solid, points) = (model.solid(), model.points());
        let mut normals = DVec3::AXES.to_vec();
        solid.core.each_face_normal(|normal| normals.push(normal));
        for normal in normals.into_iter().take(200) {
            for direction in [normal, -normal, (normal + random * nudge).normalize()] {
                let expected = greatest(points.iter().map(|point| point.dot(direction)));
                prop_assert!((solid.extent(direction) - expected).abs() < 1e-14);
            }
        }
    }

    #[test]
    fn no_sampled_direction_beats_the_one_reported((a, b) in hull_pair(256)) {
        let found = separation(&a.solid(), &b.solid());
        prop_assert!((a.clearance(&b, found.direction) - found.gap).abs() < ACCURACY);
        let sampled = sampled_gap(&a, &b, found.direction);
        prop_assert!(sampled < found.gap + ACCURACY, "{sampled} beats {}", found.gap);
    }
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn no_pair_of_features_beats_the_direction_reported(
        (a, b) in hull_pair(40),
        wanted in prop_oneof![1 => Just(None), 1 => Just(Some(0.0)), 4 => any_scale(-10.0..-1.0).prop_map(Some)],
    ) {
        let (a, b) = (a.solid(), b.solid());
        let start = separation(&a, &b);
        let a = a.moved(start.direction * wanted.map_or(0.0, |wanted| wanted - start.gap));
        let mut widest = f64::NEG_INFINITY;
        each_parting_direction(&a, &b, |direction| widest = greatest([widest, clearance(&a, &b, direction)]));
        assert_near(gap(&a, &b), widest);
        assert_near(gap(&b, &a), widest);
        // Stopping early must still give a real clearance, and one that is enough.
        let early = separation_below(&a, &b, widest - 0.01);
        assert_near(clearance(&a, &b, early.direction), early.gap);
        prop_assert!(early.gap > widest - 0.01 - ACCURACY);
    }

    #[test]
    fn hulls_set_a_known_distance_apart_read_that_distance(
        (a, b) in hull_pair(256),
        random in any_direction(),
        nudge in prop_oneof![Just(0.0), Just(1e6), any_scale(-12.0..0.0)],
        distance in prop_oneof![1 => Just(0.0), 8 => any_scale(-10.0..0.5).prop_map(f64::abs)],
    ) {
        let direction = (a.rotation * DVec3::Y + random * nudge).normalize();
        let shift = b.farthest(direction) - a.farthest(-direction) + direction * distance;
        assert_near(gap(&a.solid().moved(shift), &b.solid()), distance);
    }
}

#[test]
fn a_prism_has_the_volume_of_its_polygon_and_flat_points_have_no_hull() {
    let points = unit_hull(Cloud::Prism(2_048)).points();
    let wrap = |scale: DVec3| {
        Wrapped::new(&Vec::from_iter(points.iter().map(|&point| (point * scale).as_vec3())))
    };
    let expected = 1_024.0 * libm::sin(TAU / 1_024.0);
    assert!((wrap(DVec3::ONE).unwrap().volume() - expected).abs() < 1e-6);
    assert!(wrap(at(1.0, 0.0, 1.0)).is_none() && wrap(DVec3::NAN).is_none());
    assert!(Wrapped::new(&[]).is_none());
}
