use super::*;
use crate::testing::*;

fn point(x: f32, separation: f64) -> Point {
    Point::new([Anchor::CENTRE; 2], Vec3::X * x, separation)
}

#[test]
fn only_the_lowest_point_of_a_rim_is_tracked_round_it_and_on_a_level_cap_only_on_a_floor() {
    let barrel = Convex::Cylinder(drum(DVec3::ZERO, glam::Quat::IDENTITY, 2.0, 1.0));
    let rim = |x, tilt, is_on_a_floor| {
        Anchor::on(&barrel, at(x, -1.0, 0.0), at(tilt, -1.0, 0.0), || is_on_a_floor).rim
    };
    assert_eq!([rim(2.0, 0.31, false), rim(2.0, 0.002, true)], [2.0; 2]);
    assert_eq!(
        [rim(2.0, LEVEL_CAP, false), rim(2.0, UPRIGHT, true), rim(1.9, 0.5, true)],
        [0.0; 3]
    );
}

#[test]
fn of_two_points_at_one_place_the_first_stays_unless_the_second_is_truly_deeper() {
    let stays = |second: f64| {
        let points = points_of(|out| {
            for (source, separation) in [(1, 0.0), (2, second)] {
                out.source = Source::Body(source);
                out.add(DVec3::Y, Material::default(), point(0.0, separation));
            }
            assert_eq!(out.pending_points(), 1);
        });
        matches!(points[0].source, Source::Body(1))
    };
    assert_eq!([1.0, 0.0, -ARRIVED, -2.0 * ARRIVED].map(stays), [true, true, true, false]);
}

#[test]
fn a_point_hidden_by_another_patch_is_dropped_and_hides_nothing() {
    let mut manifolds = Manifolds::default();
    for (contacts, normals) in [(1, &DVec3::AXES[..2]), (2, &DVec3::AXES[..])] {
        normals.iter().for_each(|&it| manifolds.add(it, Material::default(), point(0.0, 0.0)));
        assert_eq!(manifolds.pending_points(), normals.len());
        manifolds.drop_pending(|_, _| |_, _: &Point| true);
        assert_eq!(manifolds.finish(), Some(contacts - 1..contacts));
    }
    manifolds.clear();
    assert!(manifolds.points.is_empty() && manifolds.patches.is_empty());
}

#[test]
fn room_is_made_for_eight_patches_and_sixteen_points_a_body() {
    let mut manifolds = Manifolds::default();
    manifolds.make_room(100);
    assert!((800..1_600).contains(&manifolds.patches.capacity()));
    assert!((1_600..3_200).contains(&manifolds.points.capacity()));
}
