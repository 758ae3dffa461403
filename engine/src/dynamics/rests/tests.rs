use super::*;
use crate::testing::*;
use glam::DVec3;

use crate::{BodyDef, Material};

fn pair(index: u64) -> [BodyId; 2] {
    [BodyId::from_bits(index); 2]
}

fn listing(indices: &[u64]) -> Rests {
    let rest = |&it| Rest {
        between: pair(it),
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        patches: Patches::Unknown,
    };
    Rests { list: indices.iter().map(rest).collect(), ..Rests::default() }
}

#[test]
fn a_rest_is_found_wherever_the_cursor_was() {
    let rests = listing(&[1, 3, 5, 7]);
    for (index, mut cursor) in (0..9).flat_map(|index| (0..7).map(move |cursor| (index, cursor))) {
        let found = rests.find(pair(index), &mut cursor).map(|rest| rest.between);
        assert_eq!((found, cursor as u64), ((index % 2 == 1).then(|| pair(index)), index / 2));
    }
}

#[test]
fn a_pair_cannot_be_saved_twice() {
    assert!(read_back(|out| listing(&[1, 1]).save(out), Rests::load).is_err());
}

/// Ends a tick in which each of `bodies` had a point 1 m along x, as seen from `seen_from`. Gives
/// the points, and how many were found anew.
fn tick(old: &mut Rests, new: &mut Rests, bodies: &[BodyDef], seen_from: Quat) -> (Vec<Point>, u8) {
    let (mut out, mut fresh, frame) = (Manifolds::default(), 0, Frame::new(Vec3::ZERO, seen_from));
    new.clear();
    for (index, def) in (0..).zip(bodies) {
        let first = &Body::new(def).unwrap();
        let resting =
            Resting { between: pair(index), first, seen_from: (&frame, seen_from), allowed: 0.01 };
        new.carry_over((old, &mut 0), &resting, &mut out, |_, kept| {
            let anchor = Anchor { offset: Vec3::X, ..Anchor::CENTRE };
            kept.add(DVec3::Y, Material::default(), Point::new([anchor; 2], Vec3::X, 0.0));
            fresh += 1;
        });
    }
    new.replace(old);
    (out.points, fresh)
}

#[test]
fn a_manifold_is_kept_and_corrected_until_some_point_has_drifted_too_far() {
    // Its centre of mass is 2 m along x, and no point is over 5 m from its position.
    let corners = [[2., 3., 0.], [2.5, -1., 0.], [1.75, -1., 0.5], [1.75, -1., -0.5]];
    let hull = BodyDef::new(crate::Shape::hull(&corners.map(Vec3::from)).unwrap());
    for (angle, fresh, separation) in [(0.0015, 0, 0.0065), (0.0017, 1, 0.0)] {
        let (mut old, mut new) = Default::default();
        tick(&mut old, &mut new, std::slice::from_ref(&hull), Quat::IDENTITY);
        let moved = hull.clone().position(Vec3::Y * 0.002).rotation(turn(DVec3::Z, angle));
        let (points, found) = tick(&mut old, &mut new, &[moved], Quat::IDENTITY);
        assert_eq!(found, fresh);
        assert_near(points[0].separation, separation, 1e-6);
    }
}

#[test]
fn kept_points_turn_with_the_second_body() {
    let (mut old, mut new) = Default::default();
    let quarter = turn(DVec3::Z, std::f64::consts::FRAC_PI_2);
    let point = tick(&mut old, &mut new, &[ball_at(0.0, 0.0)], quarter).0[0];
    assert_near([point.anchors[0].offset, point.anchors[1].offset, point.arm], [Vec3::Y; 3], 1e-6);
}

#[test]
fn what_is_kept_is_packed_again_once_under_half_of_it_is_needed() {
    let (mut old, mut new) = (Rests::default(), Rests::default());
    old.make_room(9);
    assert!(old.list.capacity() >= 9);
    let sizes = [6, 6, 3, 2].map(|count| {
        let (points, _) = tick(&mut old, &mut new, &vec![ball_at(0.0, 0.0); count], Quat::IDENTITY);
        assert_eq!((points.len(), old.list.len()), (count, count));
        old.kept.patches.len()
    });
    assert_eq!(sizes, [6, 6, 6, 2]);
}

#[test]
fn pairs_rank_as_they_sort() {
    let ids = [0, 1, 1 << 32, u64::from(u32::MAX), u64::MAX].map(BodyId::from_bits);
    let pairs = Vec::from_iter(ids.iter().flat_map(|&first| ids.map(|second| [first, second])));
    for a in &pairs {
        assert!(pairs.iter().all(|b| rank(*a).cmp(&rank(*b)) == a.cmp(b)));
    }
}
