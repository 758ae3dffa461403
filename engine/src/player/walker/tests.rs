use super::*;
use crate::testing::*;
use crate::{PlayerSettings, WorldSettings};

/// Its radius is 0.3.
fn with_walker<T>(
    triangles: &[Corners],
    feet: DVec3,
    act: impl FnOnce(&mut Walker) -> T,
) -> (DVec3, T) {
    let controller = Controller::new(PlayerSettings::default(), &WorldSettings::default()).unwrap();
    let map = map_of(triangles);
    let solids = Solids::of_map(&map);
    let mut walker = Walker::new(&controller, &solids, feet, false);
    let answer = act(&mut walker);
    (walker.feet, answer)
}

/// Two steep slopes whose crease rises by `gradient` along z, and where a player is wedged in them.
fn gully(gradient: f64) -> ([Corners; 2], DVec3) {
    let normals = [2.0, -2.0].map(|x| at(x, 1.0, -gradient).normalize());
    (normals.map(|normal| sheet(DVec3::ZERO, normal)), DVec3::Y * (0.3005 / normals[0].y - 0.3))
}

#[test]
fn a_motion_is_deflected_along_a_surface_or_along_its_crease_with_the_last() {
    let (motion, slope) = (at(0.0, -5.0, 2.0), at(0.6, 0.8, 0.0));
    assert_near(
        [None, Some(DVec3::X)].map(|last| deflected(motion, slope, last)),
        [[2.4, -1.8, 2.0]; 2],
        1e-12,
    );
    assert_near(deflected(motion, slope, Some(-DVec3::X)), [0.0, 0.0, 2.0], 1e-12);
}

#[test]
fn a_gully_is_open_above_and_its_crease_can_be_walked() {
    let plane = |(up, gradient): (f64, f64)| {
        with_walker(&[], DVec3::ZERO, |it| {
            it.gully(at(1.0, up, -up * gradient), at(-1.0, up, -up * gradient))
        })
        .1
    };
    assert_near(
        [(0.011, 0.0), (0.5, 0.75)].map(|it| plane(it).unwrap()),
        [[0.0, 1.0, 0.0], [0.0, 0.8, -0.6]],
        1e-12,
    );
    assert_eq!([(0.01, 0.0), (-0.5, 0.0), (0.5, 1.1)].map(plane), [None; 3]);
}

#[test]
fn a_player_falls_into_a_gully_stands_on_its_crease_and_walks_up_it() {
    let (slopes, wedged) = gully(0.5);
    let (feet, stop) =
        with_walker(&slopes, wedged + at(0.1, 0.5, 0.0), |it| it.slip(DVec3::Y * -2.0));
    assert_near(stop.unwrap().face_normal, at(0.0, 1.0, -0.5).normalize(), 1e-6);
    assert_near([feet.x, feet.y - 0.5 * feet.z], [0.0, wedged.y], 1e-5);
    let (feet, _) = with_walker(&slopes, wedged, |it| it.slide(DVec3::Z * 0.4, true));
    assert!(feet.z > 0.3 && (feet.y - wedged.y - 0.5 * feet.z).abs() < 1e-4, "{feet}");
}

#[test]
fn a_slip_goes_on_with_what_is_left_and_down_a_crease_too_steep_to_stand_in() {
    let slope = [sheet(DVec3::ZERO, at(0.8, 0.6, 0.0))];
    let (feet, stop) = with_walker(&slope, DVec3::Y * 1.2, |it| it.slip(DVec3::Y * -4.0).is_some());
    assert_near(feet, [1.44, -1.72, 0.0], 2e-3);
    let (slopes, wedged) = gully(2.0);
    let (feet, in_crease) = with_walker(&slopes, wedged, |it| it.slip(DVec3::NEG_Y).is_some());
    assert!(!stop && !in_crease && feet.y < wedged.y - 0.5);
}

#[test]
fn a_player_settles_into_a_gully_a_little_past_its_reach_but_not_down_a_slope() {
    let (slopes, wedged) = gully(0.0);
    let settles =
        |start, reach| with_walker(&slopes, wedged + start, |it| it.settle(reach).is_some()).1;
    assert_eq!([0.0, 0.3].map(|y| settles(at(0.001, y + 0.002, 0.0), y)), [true; 2]);
    assert!(!settles(at(0.003, 0.006, 0.0), 0.0) && !settles(at(0.1, 0.5, 0.0), 0.31));
    assert!(settles(at(0.1, 0.5, 0.0), 0.6));
}

#[test]
fn the_floor_is_ground_within_a_few_skins_of_the_feet() {
    let has_floor = |y: f64| with_walker(&[floor()], DVec3::Y * y, |it| it.floor().is_some()).1;
    assert_eq!([0.0024, 0.0026].map(has_floor), [true, false]);
}

#[test]
fn headroom_is_lacking_by_what_the_ceiling_takes_of_a_rise() {
    let ceiling = [sheet(DVec3::Y * 2.0, -DVec3::Y)];
    assert_near(with_walker(&ceiling, DVec3::ZERO, |it| it.lack_of_headroom(0.5)).1, 0.3005, 1e-6);
}

#[test]
fn a_move_looks_only_a_little_past_its_end_and_takes_a_flush_joint_for_the_face() {
    let stop = |triangles: &[Corners], feet, motion| {
        with_walker(triangles, feet, |it| it.advance(motion).map(|stop| stop.normal)).1
    };
    assert_eq!(stop(&[floor()], DVec3::Y * 6e-4, at(0.2, -2e-4, 0.0)), None);
    let onto_an_edge = |x, y| stop(&[ledge(0.0, 0.0)], at(x, y, 0.0), DVec3::NEG_Y).unwrap().x;
    assert_near(
        [onto_an_edge(0.003, 0.1), onto_an_edge(0.006, 0.1), onto_an_edge(0.003, 0.0)],
        [0.0, 0.02, 0.01],
        1e-5,
    );
}

#[test]
fn a_walk_keeps_down_as_far_as_the_steepest_slope_would_take_it() {
    let settings = PlayerSettings { max_slope: libm::atanf(2.0), ..PlayerSettings::default() };
    let (controller, map) =
        (Controller::new(settings, &WorldSettings::default()).unwrap(), map_of(&[floor()]));
    let solids = Solids::of_map(&map);
    let keeps_down = |y: f64| {
        let mut walker = Walker::new(&controller, &solids, DVec3::Y * y, false);
        walker.walk(DVec3::X * 3.0);
        walker.footing().is_some()
    };
    assert_eq!([5.9, 6.1].map(keeps_down), [true, false]);
}

#[test]
fn a_long_stride_is_shortened_to_one_stair_and_ends_standing_on_it() {
    let stairs = [
        vec![floor()],
        block(at(0.31, -1.0, -9.0), at(9.0, 0.2, 9.0)),
        block(at(0.9, -1.0, -8.0), at(9.0, 0.4, 8.0)),
    ]
    .concat();
    let (_, walker) = with_walker(&stairs, DVec3::Y * SKIN, |it| {
        it.stepped_up(DVec3::X * 0.9, it.step_height()).map(|it| (it.feet, it.footing()))
    });
    let (feet, footing) = walker.unwrap();
    assert_near(feet, [0.45, 0.2005, 0.0], 1e-6);
    assert!(footing.is_some());
}

#[test]
fn a_step_is_not_a_way_down_and_its_rise_is_from_the_plane_underfoot() {
    let lands = |y: f64| {
        with_walker(&[floor()], DVec3::Y * y, |it| {
            it.stepped_up(DVec3::X * 0.1, it.step_height()).is_some()
        })
        .1
    };
    assert_eq!([0.0014, 0.0016].map(lands), [true, false]);
    let normal = at(-0.6, 0.8, 0.0);
    let footing =
        Stop { left: 0.0, normal, face_normal: normal, point: DVec3::X, struck: Struck::Bound(0) };
    assert_near(
        with_walker(&[], DVec3::ZERO, |it| it.rise_to(at(2.0, 1.0, 0.0), Some(&footing))).1,
        0.25,
        1e-12,
    );
}

#[test]
fn a_player_is_squeezed_in_only_if_it_is_level_and_its_skin_is_worn() {
    let is_squeezed = |(y, theirs): (f64, f64)| {
        with_walker(&[floor()], DVec3::Y * y, |it| {
            it.is_squeezed_in_beside(&Walker { feet: DVec3::Y * theirs, ..*it })
        })
        .1
    };
    assert_eq!(
        [(4.9e-4, 5e-4), (4.97e-4, 5e-4), (4.9e-4, 0.1)].map(is_squeezed),
        [true, false, false]
    );
}

#[test]
fn a_slide_goes_on_round_a_blunt_corner_and_along_an_overhang_met_on_a_ramp() {
    let walls = [sheet(DVec3::X, at(-1.0, 0.0, 1.0)), sheet(DVec3::X * 2.0, at(-1.0, 0.0, 0.5))];
    let (feet, _) = with_walker(&walls, DVec3::ZERO, |it| it.slide(DVec3::X * 20.0, true));
    assert!(feet.z > 5.0, "{feet}");
    let (ramp, roof) = (at(-0.5, 1.0, 0.0), at(-0.2, -1.0, 0.6).normalize());
    let (feet, _) = with_walker(
        &[sheet(DVec3::ZERO, ramp), sheet(DVec3::Y * 2.5, roof)],
        DVec3::Y * 0.1,
        |it| it.slide(DVec3::X * 4.0, true),
    );
    assert!(feet.z > 1.0, "{feet}");
    assert_near((feet + DVec3::Y * -1.0).dot(roof), 0.3005, 1e-5);
}

#[test]
fn a_drift_makes_all_that_no_wall_opposes() {
    let (feet, kept) = with_walker(&[sheet(DVec3::X * 1.3005, -DVec3::X)], DVec3::ZERO, |it| {
        it.drift(at(4.0, 0.0, 2.0))
    });
    assert_near([feet, kept], [[1.0, 0.0, 2.0], [0.0, 0.0, 2.0]], 1e-6);
}

#[test]
fn a_step_is_tried_from_a_step_higher_and_no_more() {
    let kerb = [vec![floor()], block(at(0.31, -1.0, -9.0), at(9.0, 0.3, 9.0))].concat();
    let lintel = block(at(0.31, 2.2, -9.0), at(9.0, 9.0, 9.0));
    let (feet, _) =
        with_walker(&[kerb, lintel].concat(), DVec3::Y * SKIN, |it| it.stride(DVec3::X * 0.5));
    assert_near(feet, [0.5, 0.3005, 0.0], 1e-6);
}

#[test]
fn a_stride_far_shorter_than_a_skin_is_still_made() {
    assert_eq!(with_walker(&[], DVec3::ZERO, |it| it.slide(DVec3::X * 1e-5, true)).0.x, 1e-5);
    let ceiling = [sheet(DVec3::Y * 1.8, -DVec3::Y)];
    assert_eq!(with_walker(&ceiling, DVec3::Y * -1e-4, |it| it.lack_of_headroom(TOUCH)).1, 0.0);
}

#[test]
fn a_stride_up_a_gully_is_turned_along_its_crease_at_any_slant() {
    let (slopes, wedged) = gully(0.5);
    let (feet, _) = with_walker(&slopes, wedged, |it| it.slide(DVec3::Z * 0.4, true));
    assert_near(feet.z, 0.4 * 16.0 / 17.0, 0.03);
}

#[test]
fn the_least_move_is_free_while_it_keeps_the_skin() {
    assert!(
        with_walker(&[floor()], DVec3::Y * (SKIN + 1e-7), |it| it.advance(DVec3::Y * -1e-8))
            .1
            .is_none()
    );
}

#[test]
fn a_player_wedged_between_all_but_upright_walls_has_landed() {
    let walls = [1.0, -1.0].map(|side| sheet(DVec3::X * -0.302 * side, at(side, 0.005, 0.0)));
    assert!(with_walker(&walls, DVec3::ZERO, |it| it.slip(DVec3::Y * -4.0)).1.is_some());
}

#[test]
fn a_sloping_kerb_is_climbed_though_a_taller_step_is_close_behind_its_top() {
    let face = [[0.174, 0.0, -9.0], [0.174, 0.0, 9.0], [0.289, 0.2, 0.0]];
    let kerb = block(at(0.289, -1.0, -9.0), at(0.6, 0.2, 9.0));
    let taller = block(at(0.474, -1.0, -8.0), at(9.0, 0.45, 8.0));
    let triangles = [vec![floor(), face], kerb, taller].concat();
    assert!(
        with_walker(&triangles, DVec3::Y * SKIN, |it| it
            .stepped_up(DVec3::X * 0.01, it.step_height())
            .is_some())
        .1
    );
}

#[test]
fn an_edge_that_a_stride_only_grazes_does_not_stop_it() {
    for hair in 0..=20 {
        let clearance = f64::from(hair) * 0.05 * ARRIVED;
        for before in [0.005, 0.0154, 0.04] {
            let stride = DVec3::NEG_X * 0.008;
            let over = (ledge(0.0, 0.0), at(before, clearance, 0.0));
            let wall = [[0.0, 10.0, 0.0], [0.0, -10.0, 0.0], [-10.0, 0.0, 0.0]];
            for (triangle, start) in [over, (wall, at(before, 0.0, f64::from(0.3_f32) + clearance))]
            {
                let (feet, _) = with_walker(&[triangle], start, |it| it.slide(stride, true));
                assert_near(feet - start, stride, 1e-4);
            }
        }
    }
}

#[test]
fn only_a_graze_is_swept_again_by_a_thinner_capsule() {
    let sunk = |slant: f64| {
        let (feet, path) = (DVec3::Y * 2.0 * slant, at(4.0, -4.0 * slant, 0.0));
        let fraction =
            |it: &mut Walker| it.first_past_a_graze(&it.capsule(), path).unwrap().fraction;
        -(feet + path * with_walker(&[floor()], feet, fraction).1).y
    };
    assert_near([1.1 * SLIDING, 0.9 * SLIDING].map(sunk), [0.0, 2.0 * ARRIVED], 1e-9);
}
