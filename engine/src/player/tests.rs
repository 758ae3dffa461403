use super::*;
use crate::testing::*;
use glam::Vec2;

use super::camera::Camera;
use crate::{BodyKind, Struck};

fn controller() -> Controller {
    Controller::new(
        PlayerSettings { rides: true, ..PlayerSettings::default() },
        &WorldSettings::default(),
    )
    .unwrap()
}

fn standing(x: f32, y: f32) -> PlayerState {
    PlayerState::new(Vec3::new(x, y, 0.0)).unwrap()
}

fn ceiling(y: f64) -> Corners {
    sheet(DVec3::Y * y, -DVec3::Y)
}

#[test]
fn a_player_stands_on_the_steepest_slope_itself_and_under_a_ceiling_that_it_touches() {
    assert!(controller().walkable < libm::cos(PlayerSettings::default().max_slope.into()));
    let map = map_of(&[ceiling(1.8 - 2e-5)]);
    assert!(controller().has_headroom(&standing(0.0, 0.0), &Solids::of_map(&map)));
    assert!(PlayerState::crouching(Vec3::ZERO).unwrap().is_crouched());
    assert!(PlayerSettings { height: 8_192.0, ..PlayerSettings::default() }.check().is_ok());
}

#[test]
fn a_player_ducks_before_it_is_pushed_out_and_climbs_only_by_its_own_walk() {
    let map = map_of(&[ceiling(6.5), sheet(DVec3::Y * 5.0, DVec3::Y)]);
    let step =
        |state| controller().step(&state, &Command::default().crouch(true), &Solids::of_map(&map));
    let first = step(standing(0.0, 5.0005));
    assert_near([first.feet().y, step(first).climb()], [5.0005, 0.0], 1e-6);
    assert_eq!(first.crushed_by(), None);
}

fn camera(triangles: &[Corners], feet: f64, before: [f32; 2], rise: f64) -> [f32; 3] {
    // Over one tick, it then makes up half of what it owes.
    let settings = PlayerSettings { camera_lag: 1.0 / 60.0, ..PlayerSettings::default() };
    let (controller, map) =
        (Controller::unchecked(settings, &WorldSettings::default()), map_of(triangles));
    let solids = Solids::of_map(&map);
    let walker = Walker::new(&controller, &solids, DVec3::Y * feet, true);
    let camera = controller.camera_after(
        Camera { eye: before[0], lift: before[1], climb: 0.0 },
        &walker,
        DVec3::Y * rise,
    );
    let state = PlayerState { camera, ..standing(0.0, 0.0) };
    [state.eye_height(), state.lift(), state.climb()]
}

#[test]
fn a_camera_owes_no_rounding_and_no_more_than_half_its_height() {
    assert_near(
        [4e-5, 6e-5].map(|rise| camera(&[], 1_000.0, [1.05, 0.0], rise)[2]),
        [0.0, 6e-5],
        1e-9,
    );
    assert_near(
        [9.0, -9.0].map(|rise| camera(&[], 0.0, [1.05, 0.0], rise)[1]),
        [0.525, -0.525],
        1e-6,
    );
}

#[test]
fn a_camera_under_a_ceiling_gives_up_the_height_of_its_eye_first_and_then_its_lag() {
    assert_near(camera(&[ceiling(1.3005)], 0.0, [1.65, -0.4], 0.0), [1.05, -0.1, 0.0], 1e-6);
    assert_near(camera(&[ceiling(1.6005)], 0.0, [1.65, -0.4], 0.0), [1.25, -0.2, 0.0], 1e-6);
}

fn pushed_out(triangles: &[Corners], state: PlayerState) -> PlayerState {
    controller().push_out(&state, &Solids::of_map(&map_of(triangles)))
}

#[test]
fn a_player_is_crushed_only_by_what_it_cannot_leave_and_only_until_it_has() {
    let crushed = pushed_out(&[floor(), ceiling(1.7)], standing(0.0, 0.0));
    assert!(matches!(crushed.crushed_by(), Some(Struck::Triangle(_))));
    assert_eq!(pushed_out(&[], crushed).crushed_by(), None);
    assert_eq!(pushed_out(&[floor(), ceiling(1.8 - 4e-5)], standing(0.0, 0.0)).crushed_by(), None);
    let pinched = standing(0.0, -1e-5);
    assert_eq!(pushed_out(&[floor(), ceiling(1.8)], pinched).feet(), pinched.feet());
}

#[test]
fn a_player_leaves_a_sharp_corner_along_its_walls_unless_that_is_too_far() {
    let wedge = |slant: f64| [1.0, -1.0].map(|side| sheet(DVec3::ZERO, at(slant, 0.0, side)));
    let freed = pushed_out(&wedge(0.1), standing(2.8, 0.0));
    assert_near(freed.feet(), [0.3 * 101.0_f64.sqrt(), 0.0, 0.0], 0.006);
    assert_eq!(freed.crushed_by(), None);
    let stuck = pushed_out(&wedge(0.1), standing(2.0, 0.0));
    assert!(stuck.crushed_by().is_some() && stuck.feet().x < 2.9, "{stuck:?}");
}

#[test]
fn a_worn_skin_is_only_topped_up_and_a_lost_one_is_given_back_with_its_rounding() {
    let skin = |y| pushed_out(&[floor()], standing(0.0, y)).feet().y;
    assert_near([2.1e-4, 1.9e-4, -0.1].map(skin), [2.501e-4, 5e-4, 5e-4], 1e-8);
    let far = pushed_out(&[sheet(DVec3::Y * 8_192.0, DVec3::Y)], standing(9.0, 8_191.9));
    assert!(far.feet().y > 8_192.0);
}

#[test]
fn a_rider_takes_the_velocity_of_its_place() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let world =
            world_of(&[], &[crate_at(3.0, 0.0).kind(kind).velocity(Vec3::X).spin(Vec3::Y * 2.0)]);
        let mut state =
            PlayerState { footing: Some(Struck::Body(world.bodies.id(0))), ..standing(3.25, 0.5) };
        controller().board(&mut state, &world);
        assert_eq!(state.carried(), Vec3::new(1.0, 0.0, -0.5));
    }
}

#[test]
fn what_riding_gave_is_kept_only_in_the_air() {
    let keeps = |(footing, swimming)| {
        let mut state = PlayerState { carried: Vec3::X, footing, swimming, ..standing(0.0, 0.0) };
        controller().carry(&mut state, None, &world_of(&[], &[]));
        state.carried() != Vec3::ZERO
    };
    assert_eq!(
        [(None, false), (Some(Struck::Bound(0)), false), (None, true)].map(keeps),
        [true, false, false]
    );
}

#[test]
fn a_swimmer_may_rise_to_a_skin_under_half_its_height() {
    let mut map = builder_of(&[sheet(DVec3::Y * 990.0, at(-0.5, 1.0, 0.0))]);
    map.add_water(Vec3::Y * 990.0, Vec3::new(99.0, 20.0, 99.0)).unwrap();
    let (map, controller) = (map.build(), controller());
    let solids = Solids::of_map(&map);
    let room = controller.room_to_swim(DVec3::Y * 998.1, &solids).unwrap();
    assert_near(room, 1.9 - f64::from(0.9_f32) - 5e-4, 1e-9);
    let mut walker = Walker::new(&controller, &solids, DVec3::Y * 990.1, false);
    controller.swim(&mut walker, &Command::default().jump(true), DVec3::X, 60.0, 0.6);
    assert_near(walker.feet.y, 990.7, 1e-9);
}

#[test]
fn a_saved_player_is_read_back_whole_unless_it_is_past_a_limit() {
    let is_read = |change: fn(&mut PlayerState)| {
        let mut state = standing(0.0, 0.0);
        change(&mut state);
        read_back(|out| state.save(out), PlayerState::load) == Ok(state)
    };
    assert!(is_read(|it| (it.carried.x, it.camera.eye) = (500.4, 8_192.0)));
    assert!(!is_read(|it| it.carried.x = 500.6) && !is_read(|it| it.camera.eye = -1.0));
    let is_read = |x| {
        read_back(
            |out| Command { heading: Vec2::X * x, ..Command::default() }.save(out),
            Command::load,
        )
        .is_ok()
    };
    assert_eq!([1.000_000_4, 1.000_001].map(is_read), [true, false]);
}

#[test]
fn an_eased_value_arrives_once_it_is_within_a_touch() {
    let controller = controller();
    let eased = |value| controller.eased(value, 0.0, controller.dt);
    assert_near([2.0 * TOUCH, 2.1 * TOUCH].map(eased), [0.0, 1.05 * TOUCH], 1e-12);
}

#[test]
fn far_from_the_origin_a_skin_is_given_back_from_a_rounding_inside_a_body() {
    let world = world_of(&[], &[crate_at(1_000.0, 1.0)]);
    let freed = controller().push_out(&standing(1_000.8, 0.0), &world.solids());
    assert_near(freed.feet().x, 1_000.800_6, 1.3e-4);
}

#[test]
fn a_swimmer_leaps_at_a_bank_from_within_a_skin_of_the_surface() {
    let (map, controller) = (map_of(&[sheet(at(0.301, 1e3, 0.0), -DVec3::X)]), controller());
    let solids = Solids::of_map(&map);
    let leaps = |room| {
        let mut walker = Walker::new(&controller, &solids, DVec3::Y * 1e3, false);
        controller.swim(&mut walker, &Command::default().jump(true), DVec3::X, 0.0, room) > 4.0
    };
    assert_eq!([4.9e-4, 5.1e-4].map(leaps), [true, false]);
}

#[test]
fn a_body_never_pushes_a_player_towards_a_wall_that_leaves_it_no_room() {
    let world = world_of(&[sheet(DVec3::X * 0.9, -DVec3::X)], &[crate_at(0.0, 1.0)]);
    let freed = controller().push_out(&standing(0.55, 0.0), &world.solids());
    assert_near(freed.feet().abs(), [0.55, 0.0, 0.796], 1e-3);
    assert_eq!(freed.crushed_by(), None);
}
