use super::*;
use crate::testing::*;

fn is_restored(change: impl FnOnce(&mut World)) -> bool {
    let mut world = world_of(&[], &[ball_at(0.0, 0.0)]);
    change(&mut world);
    world_of(&[], &[]).restore(&world.snapshot()).is_ok()
}

#[test]
fn motion_and_drive_may_be_a_hair_past_their_limits_and_no_more() {
    let limits = [(0, 500.0), (1, 5_000.0), (2, 5e5), (3, 5e6)];
    for ((part, limit), share) in
        limits.into_iter().flat_map(|it| [(it, 1.0005), (it, 1.02), (it, 1.002)])
    {
        let is_taken = is_restored(|world| {
            let Body { velocity, spin, drive: [force, torque], .. } = &mut world.bodies.all[0];
            [velocity, spin, force, torque][part].x = limit * share;
        });
        assert_eq!(is_taken, share < [1.001, 1.01][part % 2], "{limit} {share}");
    }
}

#[test]
fn only_a_state_of_motion_that_a_tick_can_leave_is_restored() {
    use BodyKind::{Dynamic, Fixed, Kinematic};
    let (awake, asleep) = (Activity::Awake { slot: 0 }, Activity::Asleep { next: 0 });
    let refused = [
        (Dynamic, Activity::Static, 0.0, 0.0),
        (Kinematic, Activity::Static, 1.0, 0.0),
        (Kinematic, awake, 1.0, 1.0),
        (Fixed, awake, 0.0, 0.0),
        (Dynamic, asleep, 1.0, 0.0),
        (Dynamic, asleep, 0.0, 1.0),
        (Kinematic, asleep, 0.0, 0.0),
        (Dynamic, Activity::Asleep { next: 1 }, 0.0, 0.0),
    ];
    for (kind, activity, speed, drive) in refused {
        assert!(!is_restored(|world| {
            let body = &mut world.bodies.all[0];
            (body.kind, body.activity, body.velocity.x, body.drive[0].x) =
                (kind, activity, speed, drive);
        }));
    }
    let touch = Touch { body: BodyId::from_bits(0), against: Against::Map, is_sensed: false };
    assert!(!is_restored(|world| world.events.touches = vec![touch; 2]));
}
