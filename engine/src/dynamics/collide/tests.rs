use super::*;
use crate::testing::*;
use crate::{BodyDef, World};

/// At 64 ticks a second.
fn found(triangles: &[Corners], bodies: &[BodyDef]) -> (World, Contacts) {
    let (mut world, mut contacts) = (world_of(triangles, bodies), Contacts::default());
    contacts.find(&world.map, &mut world.bodies, &[], Vec3::ZERO, 1.0 / 64.0);
    (world, contacts)
}

#[test]
fn a_struck_body_looks_as_far_ahead_as_what_strikes_it() {
    let bodies = [
        ball_at(0.0, 0.7),
        ball_at(0.0, 1.7).velocity(Vec3::Y * -16.0),
        ball_at(5.0, 0.5),
        ball_at(9.0, 9.0),
    ];
    let (_, contacts) = found(&[floor()], &bodies);
    assert_eq!(Vec::from_iter(contacts.statics.iter().map(|it| it.slots[0])), [0, 2]);
    assert_eq!(
        [0, 1, 2, 3].map(|it| contacts.touches_only_statics(it)),
        [false, false, true, false]
    );
    assert!(contacts.pushes.capacity() >= 4);
}

#[test]
fn a_body_on_an_edge_or_tumbling_may_be_lifted_by_as_much_as_it_moves() {
    let sliding = crate_at(0.0, 0.5).velocity(Vec3::Z * 16.0).spin(Vec3::Y * 8.0);
    let (_, mut contacts) = found(&[ledge(0.0, 0.0)], &[sliding]);
    assert_near(contacts.moving[0].lift, 0.25 + 0.125 * 0.75_f64.sqrt(), 1e-9);
    contacts.ask_second_look(0, 0.5);
    assert_eq!(contacts.moving[0].lift, 0.75);
}

#[test]
fn a_second_look_parts_only_what_moved_fast_and_goes_on_down_a_row() {
    let overlaps = |speed: f32| {
        let row =
            [ball_at(0.0, 0.0), ball_at(1.0, 0.0), ball_at(1.99, 0.0).velocity(Vec3::Z * speed)];
        let (mut world, mut contacts) = found(&[], &row);
        contacts.look_again(&world.map, &mut world.bodies);
        let x = |index| world.bodies.at(index).position.x;
        [1.0 + x(0) - x(1), 1.0 + x(1) - x(2)]
    };
    assert_near(overlaps(1.0), [0.0, 0.01], 1e-6);
    assert_near(overlaps(2.0), [0.001; 2], 0.001);
}

#[test]
fn a_lift_is_paid_for_only_by_a_body_that_meets_nothing_that_moves() {
    for meets_movers in [false, true] {
        let (mut world, mut contacts) =
            found(&[floor()], &[crate_at(0.0, 0.49).spin(Vec3::Y * 9.0)]);
        (contacts.gravity, contacts.moving[0].lift) = (Vec3::NEG_Y, 0.1);
        contacts.moving[0].meets_movers = meets_movers;
        contacts.look_again(&world.map, &mut world.bodies);
        assert_eq!(world.bodies.at(0).spin.y == 9.0, meets_movers);
    }
}

#[test]
fn a_player_wakes_what_it_walks_into_at_more_than_a_millimetre_a_second() {
    let (player, body) = (ball(DVec3::ZERO, 0.5), ball(DVec3::X, 0.5));
    let wakes = |speed| {
        walks_into(&Moving::unturning(&player, DVec3::X * speed / 64.0), &player, &body, 1.0 / 64.0)
    };
    assert_eq!([WAKING_SPEED, 1.1 * WAKING_SPEED].map(wakes), [false, true]);
}
