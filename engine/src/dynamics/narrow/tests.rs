use super::*;
use crate::testing::*;
use crate::{BodyDef, World};

fn outlook<'a>(world: &'a World, moving: &'a [Moving]) -> Outlook<'a> {
    Outlook { map: &world.map, bodies: &world.bodies, moving, gravity: Vec3::Y * -8.0, dt: 0.25 }
}

#[test]
fn a_search_covers_all_that_a_sleeper_could_reach() {
    let searched = to_search(Aabb { min: Vec3::ZERO, max: Vec3::ZERO }, Vec3::Y * -8.0, 0.25);
    assert_near(searched.max, [0.53; 3], 1e-6);
    let world = world_of(&[], &[post_at(0.0, 0.0), ball_at(9.0, 0.0)]);
    let moving = [Moving::unturning(&ball(DVec3::ZERO, 1.0), DVec3::X * 7.0)];
    let outlook = outlook(&world, &moving);
    let reaches =
        |x| outlook.sleeper_reaches(world.bodies.at(0), &Aabb::around(DVec3::X * x, DVec3::ZERO));
    assert_eq!([0.51, 0.53].map(reaches), [true, false]);
    assert_eq!(outlook.moving_of(world.bodies.at(1)).pace, 7.0);
}

#[test]
fn a_contact_is_at_rest_while_it_moves_by_under_half_of_its_allowance() {
    let world = world_of(&[], &[]);
    let at_rest = |margin, motion, radius| {
        outlook(&world, &[]).at_rest(approach(DVec3::X, margin, 1.0), motion, radius)
    };
    let (allowed, still) = at_rest(0.5, 4e-5, 0.1).unwrap();
    assert_near(
        [allowed.into(), still.travel.x, still.swing, still.margin],
        [1e-4, 0.0, 0.0, 0.521],
        1e-9,
    );
    assert!(at_rest(0.5, 6e-5, 0.1).is_none() && at_rest(0.53, 0.0, 0.1).is_none());
    assert!(at_rest(0.5, 9e-5, 9.0).is_some() && at_rest(0.5, 0.5 * REST_DRIFT, 9.0).is_none());
}

/// How many pairs, and how many bodies on the map, keep their manifolds.
fn rests(bodies: &[BodyDef]) -> [u8; 2] {
    let mut world = world_of(&[floor()], bodies);
    world.step();
    world.bodies.rests.each_ref().map(|rests| written(|out| rests.save(out))[0])
}

#[test]
fn travel_and_whirl_add_up_against_a_rest() {
    // Each of these moves a point by 0.06 mm in a tick, and 0.1 mm ends a rest.
    let (velocity, spin) = (Vec3::Z * 0.0036, Vec3::Y * 0.0072);
    let (lower, upper) = (ball_at(0.0, 0.5), ball_at(0.0, 1.5));
    assert_eq!(rests(&[lower.clone().spin(spin), upper.clone()]), [1, 2]);
    assert_eq!(rests(&[lower.clone().spin(spin), upper.clone().spin(spin)]), [0, 2]);
    assert_eq!(rests(&[lower.spin(spin).velocity(velocity), upper]), [0, 1]);
}

#[test]
fn a_body_by_a_static_one_or_blind_to_the_map_keeps_no_rest_on_it() {
    assert_eq!(rests(&[ball_at(0.0, 0.5), post_at(1.0, 0.5)]), [0, 0]);
    assert_eq!(rests(&[ball_at(0.0, 0.5).filter(Filter::new(1, 1))]), [0, 0]);
}

#[test]
fn bodies_at_rest_keep_a_manifold_a_little_past_their_margin() {
    let pair = |gap: f32| [ball_at(0.0, 5.0), ball_at(0.6 + 0.6 * gap, 5.8 + 0.8 * gap)];
    assert_eq!([0.0205, 0.0215].map(|gap| rests(&pair(gap))[0]), [1, 0]);
}

#[test]
fn the_list_and_the_rest_of_a_body_are_asked_for_before_its_turn() {
    let mut world = world_of(&[], &Vec::from_iter((0..9_u8).map(|x| ball_at(x.into(), 0.0))));
    let fetched = [(); 2].map(|()| count_work("fetches a line", || world.step()));
    // A leaf and a list for each body but the first two, as pairs are found and then statics.
    assert_eq!(fetched[0], 7 * 2 * 2);
    // Of the eight rests, two have a patch six ahead. Four have two points from three ahead.
    let lines = |bytes: usize| bytes.div_ceil(64) as u32;
    let (patch, points) = (size_of::<contact::Patch>(), size_of::<[contact::Point; 2]>());
    assert_eq!(fetched[1] - fetched[0], 2 * lines(patch) + 4 * lines(points));
}
