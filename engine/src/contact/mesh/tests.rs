use super::*;
use crate::testing::*;

const STILL: Approach =
    Approach { travel: DVec3::ZERO, margin: SPECULATIVE, swing: 0.0, is_second_static: true };

/// Asks about a body on a map, and about the first face of that.
fn ask<T>(
    triangles: &[Corners],
    shape: Convex,
    approach: Approach,
    question: impl Fn(&Body, &Face, &Triangle) -> T,
) -> T {
    let (map, nearby) = (&map_of(triangles), &Vec::from_iter(0..triangles.len() as u32));
    let body = Body { map, nearby, shape: &shape, centre: shape.centre(), reach: 9.0, approach };
    question(&body, map.face(0), &map.triangle(map.face(0)))
}

/// The separations of its points, and whether an edge may take it by surprise.
fn meet(triangles: &[Corners], shape: Convex, approach: Approach) -> (Vec<f32>, bool) {
    let (map, mut is_wary) = (map_of(triangles), false);
    let found = separations(|out| {
        is_wary = against_map(&map, &shape, Material::default(), approach, &mut vec![], out);
    });
    (found, is_wary)
}

/// The wall under a [`ledge`] at the origin, or over it if its `end` is higher.
fn wall(end: f32) -> Corners {
    [[0.0, 0.0, -10.0], [0.0, 0.0, 10.0], [0.0, end, 0.0]]
}

#[test]
fn a_face_holds_a_point_out_to_the_margin_and_the_heart_of_a_fast_body() {
    assert_eq!(meet(&[floor()], ball(DVec3::Y * SPECULATIVE, 0.0), STILL).0, [0.02]);
    let fast = approach(DVec3::Y * -3.0, 0.76, 0.0);
    assert_eq!(meet(&[floor()], ball(DVec3::Y * 1.5, 1.0), fast).0, [0.5, 1.0]);
    assert_eq!(
        meet(&[ledge(0.0, 0.0)], ball(at(-0.01, -0.5, 0.0), 0.5), approach(DVec3::ZERO, 1.0, 1.0)),
        (vec![], false)
    );
}

#[test]
fn a_body_is_wary_of_an_edge_that_it_touches_or_may_swing_onto_and_of_a_crease() {
    let is_wary = |triangles: &[Corners], x, y, swing| {
        meet(triangles, ball(at(x, y, 0.0), 0.125), approach(DVec3::ZERO, 1.0, swing)).1
    };
    let (crease, step) = ([ledge(0.0, 0.0), wall(9.0)], [ledge(0.0, 0.0), wall(-9.0)]);
    assert_eq!([SPECULATIVE, 0.03].map(|swing| is_wary(&crease, -3.0, 0.2, swing)), [false, true]);
    assert!(!is_wary(&[floor()], 0.0, 0.2, 0.5) && is_wary(&step, 0.3, 0.3, 0.0));
    for (x, y) in [(-0.5, 0.25), (0.25, -0.5)] {
        assert_eq!([0.4, 0.5].map(|swing| is_wary(&step, x, y, swing)), [false, true]);
    }
    assert!(!is_wary(&step, -0.125, -0.125, 0.9) && !is_wary(&step, -0.3, -0.3, 0.9));
    assert_eq!(
        [0.375, 1.1].map(|swing| is_wary(&step, 0.0, if swing < 1.0 { 0.5 } else { 1.125 }, swing)),
        [false, true]
    );
}

#[test]
fn travel_towards_an_edge_comes_off_its_clearance() {
    let (shape, falling) = (ball(DVec3::Y * 2.0, 0.5), approach(DVec3::Y * -0.25, 1.5, 0.0));
    ask(&[ledge(0.0, 0.0)], shape, falling, |body, _, triangle| {
        assert_eq!(body.heights_over(triangle), [1.5, 2.5]);
        let edges = [0.0, -0.1].map(|y| triangle.edge(0).shifted(DVec3::Y * y));
        assert_eq!(edges.map(|edge| body.is_clear_of(&edge)), [false, true]);
        let wedge = Wedge::new(body.map, 0, 0);
        assert_eq!(
            body.on_edge(&wedge, Material::default(), &mut Manifolds::default()),
            Some(1.25)
        );
    });
}

#[test]
fn a_face_takes_a_corner_that_will_land_on_it_or_slide_onto_it() {
    let cases = [
        ([-0.1, 0.5], [1.0, -1.0], 0.0, false),
        ([-0.1, 0.5], [1.0, -1.0], 0.45, true),
        ([-0.1, 0.05], [10.0, -1.0], 0.0495, true),
        ([-0.1, 0.05], [10.0, -1.0], 0.048, false),
        ([0.1, 0.0], [-1.0, -1.0], 0.0, true),
        ([0.1, -2e-5], [-1.0, 0.0], 0.0, true),
        ([0.1, -0.01], [-1.0, 0.0], 0.0, false),
        ([0.1, 0.0], [-0.05, 0.0], 0.0, false),
    ];
    for ([x, y], [along, down], swing, expected) in cases {
        let (corner, moving) = (at(x, y, 0.0), approach(at(along, down, 0.0), 9.0, swing));
        let lands = ask(&[ledge(0.0, 0.0)], ball(corner, 0.0), moving, |body, face, triangle| {
            body.lands_in(&Prism::over(face, triangle), corner, y, DVec3::Y)
        });
        assert_eq!(lands, expected, "{corner} {swing}");
    }
}

#[test]
fn a_corner_follows_over_an_edge_that_it_would_land_beside() {
    let follows = |x, travel| {
        ask(
            &[ledge(0.0, 0.0)],
            cube(DVec3::Y, 0.5),
            approach(travel, 9.0, 0.0),
            |body, face, triangle| body.follows_over_an_edge(face, triangle, at(x, 0.5, 0.0), 0.5),
        )
    };
    assert_eq!([-0.0505, -0.052].map(|x| follows(x, DVec3::Y * -2.0)), [true, false]);
    assert!(follows(-0.0005, -DVec3::X));
}

fn is_held(triangles: &[Corners], centre: DVec3, corner: DVec3) -> bool {
    ask(triangles, ball(centre, 0.1), STILL, |body, face, triangle| {
        body.is_held_by(face, triangle, corner, triangle.height(corner))
    })
}

#[test]
fn just_inside_a_convex_edge_the_nearer_face_has_the_corner() {
    let step = [ledge(0.0, 0.0), wall(-9.0)];
    let by_the_top = |(x, y)| is_held(&step, at(1.0, 1.0, 0.0), at(x, y, 0.0));
    assert_eq!(
        [(-5e-4, -2e-3), (-0.00195, -2e-3), (-0.1, -2e-3)].map(by_the_top),
        [false, true, true]
    );
    assert_eq!([(1e-3, -5e-5), (1e-3, -OVERHANG), (-0.1, -SHALLOW)].map(by_the_top), [true; 3]);
    let flush = [step[0], step[1], sheet(DVec3::ZERO, -DVec3::X)];
    assert!(is_held(&flush, at(-1.0, 1.0, 0.0), at(-5e-4, -2e-3, 0.0)));
}

#[test]
fn a_corner_may_come_back_through_a_slab_or_a_face_that_is_covered() {
    let underside = flipped(floor());
    let is_held_beside =
        |other, y| is_held(&[underside, other], at(0.0, y, 0.1), at(1.0, -0.01, 0.1));
    let top = sheet(DVec3::Y * 0.1, DVec3::Y);
    assert!(
        !is_held_beside(top, 1.0) && is_held_beside(top, 0.05) && is_held_beside(flipped(top), 1.0)
    );
    assert!(is_held_beside(sheet(DVec3::X * 0.5, DVec3::X), 1.0));
    assert!(is_held_beside(floor(), -1.0) && is_held_beside(floor(), 0.0));
    assert!(!is_held(&[underside, floor()], DVec3::Y, at(1.0, 0.001, 0.1)));
}

#[test]
fn a_face_is_covered_by_one_that_lies_against_it_if_the_body_is_behind_it() {
    let is_covered = |other, y| {
        ask(&[flipped(floor()), other], ball(DVec3::Y * y, 0.1), STILL, |body, _, triangle| {
            body.is_covered(triangle, at(0.3, 0.5, 0.2))
        })
    };
    let below = |depth| sheet(DVec3::NEG_Y * depth, DVec3::Y);
    assert_eq!([0.002, 0.004].map(|depth| is_covered(below(depth), 1.0)), [true, false]);
    assert_eq!([0.0, -1.0].map(|y| is_covered(below(0.002), y)), [false; 2]);
    assert!(!is_covered(flipped(below(0.002)), 1.0));
    assert!(!is_covered(sheet(at(0.3, 0.0, 0.2), at(1.0, 1.0, 0.0)), 1.0));
}

fn sank(triangles: &[Corners], shape: Convex, corner: DVec3) -> bool {
    ask(triangles, shape, STILL, |body, _, triangle| body.sank_through(triangle, corner))
}

#[test]
fn a_corner_sank_through_a_face_if_the_way_from_the_open_to_it_does() {
    let corner = at(-0.05, -0.1, 0.0);
    assert!(!sank(&[ledge(0.0, 0.0)], ball(at(0.5, 0.5, 0.0), 1.0), corner));
    assert!(sank(&[ledge(0.0, 0.0)], ball(at(0.3, 0.0, 0.0), 1.0), corner));
}

#[test]
fn a_corner_a_little_inside_a_wall_is_held_by_a_floor_that_runs_up_to_the_wall() {
    let holds = |start: f32| {
        let ground = [[start, 0.0, -10.0], [start, 0.0, 10.0], [10.0, 0.0, 0.0]];
        let triangles = [ground, sheet(DVec3::ZERO, DVec3::X)];
        sank(&triangles, cube(at(0.49, 0.45, 0.0), 0.5), at(-0.01, -0.05, 0.0))
    };
    assert_eq!([8e-5, 1.5e-4].map(holds), [true, false]);
}

#[test]
fn a_corner_that_hangs_down_against_a_wall_did_not_sink_through_its_top() {
    let has_sunk = |x| {
        let pole = Convex::Round(round(at(x, -0.1, 0.0), at(x, 1.0, 0.0), 0.0));
        sank(&[ledge(0.002, 0.0), sheet(DVec3::ZERO, DVec3::X)], pole, at(x, -0.1, 0.0))
    };
    assert_eq!([2.3e-4, 2.7e-4].map(has_sunk), [false, true]);
}

#[test]
fn an_overhang_is_believed_no_deeper_than_the_true_gap_unless_it_is_barely_behind() {
    let wedge = Wedge::new(&map_of(&[ledge(0.0, 2.0)]), 0, 0);
    let edge = Convex::Round(Round { core: wedge.edge, radius: 0.0 });
    let count = |(depth, distance): (f64, f64)| {
        let mut meeting =
            Meeting::find(&cube(DVec3::Y * (2.5 - depth), 0.5), &edge, STILL).unwrap();
        meeting.gap = crate::geometry::Gap { normal: DVec3::Z, distance };
        points_of(|out| overhanging(&wedge, &meeting, Material::default(), out)).len()
    };
    assert_eq!([(0.01, 0.0), (2e-5, 0.001), (0.03, -0.05)].map(count), [2; 3]);
    assert_eq!([(0.03, 0.0), (0.01, 0.001)].map(count), [0; 2]);
}

#[test]
fn a_corner_follows_over_an_edge_only_if_the_body_already_hangs_well_past_it() {
    let is_held = |hang: f64| {
        let pole = Convex::Round(round(at(-5e-4, 0.0, 0.0), at(9.0, -hang, 0.0), 0.0));
        let on_face = |body: &Body, _: &Face, triangle: &Triangle| {
            points_of(|out| body.on_face(0, triangle, -hang, Material::default(), out)).len()
        };
        ask(&[ledge(0.0, 0.0)], pole, STILL, on_face) == 1
    };
    assert_eq!([0.002, SHALLOW, 0.004].map(is_held), [true, true, false]);
}

#[test]
fn a_body_centred_in_a_slab_is_held_by_its_top() {
    let [top, underside] = [1.0, -1.0].map(|up| sheet(DVec3::Y * 0.1 * up, DVec3::Y * up));
    let shape = ball(at(0.1, 0.0, 0.2), 0.5);
    assert!(sank(&[top, underside], shape, shape.farthest(-DVec3::Y)));
    assert!(!sank(&[underside, top], shape, shape.farthest(DVec3::Y)));
}

#[test]
fn how_far_a_hull_is_behind_an_edge_is_measured_from_its_underside() {
    let (wedge, spike) = (Wedge::new(&map_of(&[ledge(0.0, 0.0)]), 0, 0), spike());
    let edge = Convex::Round(Round { core: wedge.edge, radius: 0.0 });
    let mut meeting =
        Meeting::find(&Convex::new(&spike, unturned(DVec3::Y * 0.99)), &edge, STILL).unwrap();
    meeting.gap = crate::geometry::Gap { normal: DVec3::Z, distance: 0.0 };
    assert_near(
        separations(|out| overhanging(&wedge, &meeting, Material::default(), out)),
        [-0.01; 2],
        1e-6,
    );
}

#[test]
fn a_face_that_no_corner_is_over_is_passed_over_near_the_origin_or_far_from_it() {
    for x in [0.0, 8_000.0] {
        let ground =
            [ledge(x + 12.0, 0.020_01), ledge(x + 12.0, 0.020_01).map(|[x, y, z]| [x, y, z + 9.0])];
        assert_work("makes a prism", 1, || {
            _ = meet(&ground, cube(at(f64::from(x) + 5.0, 0.520_01, 0.0), 0.5), STILL)
        });
    }
}

#[test]
fn an_edge_beyond_the_ball_round_a_body_is_clear_without_being_measured() {
    let measures = |gap: f64| {
        let (edge, wide) = (Segment::point(DVec3::X * gap), approach(DVec3::ZERO, 2.0, 0.0));
        count_work("measures towards an edge", || {
            assert!(
                ask(&[floor()], ball(DVec3::ZERO, 1.0), wide, |body, _, _| body.is_clear_of(&edge))
            );
        })
    };
    assert_eq!([11.0, 11.1].map(measures), [1, 0]);
}

#[test]
fn a_search_for_what_is_deep_looks_at_every_face_that_an_ordinary_one_would() {
    let (map, deep, mut nearby) = (map_of(&[floor()]), Approach::still(-0.001), Vec::new());
    let shape = ball(DVec3::Y * 0.519, 0.5);
    against_map(&map, &shape, Material::default(), deep, &mut nearby, &mut Manifolds::default());
    assert_eq!(nearby, [0]);
}
