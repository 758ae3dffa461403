use firkin_engine::glam::Quat;

use super::*;

fn outline(events: &[ContactEvent]) -> Vec<(bool, BodyId, Against)> {
    events.iter().map(|event| (event.began, event.body, event.against)).collect()
}

#[test]
fn a_landing_is_told_once_with_its_place_and_its_impulse() {
    let mut world = on_ground();
    let def = ball(2.0, 0.52).velocity(Vec3::NEG_Y * 4.0);
    let id = world.add_body(&def.reports_contacts(true)).unwrap();
    world.add_body(&ball(-2.0, 1.0)).unwrap();
    let events = run(&mut world, 120);
    assert!(world.body(id).unwrap().is_asleep());
    assert_eq!(outline(&events), [(true, id, Against::Map)]);
    let landing = events[0];
    // All its momentum, and a tick of its weight.
    assert!((landing.impulse - 10.0 * (4.0 + 9.81 / 60.0)).abs() < 0.01, "{landing:?}");
    assert_near(landing.point, [2.0, 0.0, 0.0], 1e-4);
    assert_near(landing.normal, [0.0, 1.0, 0.0], 1e-6);
    assert!(!landing.is_sensed);

    world.set_motion(id, Vec3::Y * 3.0, Vec3::ZERO).unwrap();
    assert_eq!(outline(&run(&mut world, 10)), [(false, id, Against::Map)]);
}

#[test]
fn a_near_miss_is_no_touch() {
    let mut world = in_space();
    world.add_body(&ball(0.0, 1.001)).unwrap();
    world.add_body(&ball(-2.0, 0.0).velocity(Vec3::X * 3.0).reports_contacts(true)).unwrap();
    assert_eq!(run(&mut world, 90), []);
}

#[test]
fn a_pair_is_told_by_its_lower_index_whichever_reports_and_whichever_moves() {
    for (kind, first_reports) in [BodyKind::Dynamic, BodyKind::Fixed]
        .into_iter()
        .flat_map(|kind| [(kind, true), (kind, false)])
    {
        let mut world = in_space();
        let first = cube(0.0, 0.0).kind(kind).reports_contacts(first_reports);
        let second = ball(2.0, 0.0).velocity(Vec3::NEG_X * 2.0).reports_contacts(!first_reports);
        let [first, second] = [first, second].map(|def| world.add_body(&def).unwrap());
        let events = run(&mut world, 40);
        assert_eq!(outline(&events), [(true, first, Against::Body(second))]);
        assert_near(events[0].normal, [-1.0, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn ends_come_before_beginnings_and_each_are_in_order_of_index() {
    let mut world = on_ground();
    let mut add = |x, y| world.add_body(&cube(x, y).reports_contacts(true)).unwrap();
    let [a, b, c, d] = [add(6.0, 9.0), add(4.0, 0.5), add(2.0, 9.0), add(0.0, 0.5)];
    run(&mut world, 2);
    for id in [c, a] {
        let place = world.body(id).unwrap().position().with_y(0.5);
        world.set_pose(id, place, Quat::IDENTITY).unwrap();
    }
    for id in [d, b] {
        world.remove_body(id).unwrap();
    }
    let expected = [(false, b), (false, d), (true, a), (true, c)];
    assert_eq!(outline(&run(&mut world, 1)), expected.map(|(began, id)| (began, id, Against::Map)));
}

#[test]
fn a_sensor_tells_of_what_passes_through_at_any_speed_and_never_slows_it() {
    for speed in [2.0, 400.0] {
        let mut world = in_space();
        let pane = BodyDef::new(Shape::cuboid(Vec3::new(0.01, 4.0, 4.0)).unwrap());
        let sensor = world.add_body(&pane.kind(BodyKind::Fixed).sensor(true)).unwrap();
        let id = world.add_body(&ball(-2.0, 0.0).velocity(Vec3::X * speed)).unwrap();
        world.add_body(&ball(-2.0, 2.51).velocity(Vec3::X * speed)).unwrap();
        let events = run(&mut world, 120);
        let inside = Against::Body(id);
        assert_eq!(outline(&events), [(true, sensor, inside), (false, sensor, inside)]);
        assert!(events.iter().all(|event| event.is_sensed));
        assert_eq!(world.body(id).unwrap().velocity(), Vec3::X * speed);
    }
}

#[test]
fn a_sensor_keeps_a_sleeper_and_passes_over_fixed_bodies_sensors_and_what_it_filters_out() {
    let mut world = on_ground();
    let zone = BodyDef::new(Shape::sphere(5.0).unwrap()).kind(BodyKind::Fixed).sensor(true);
    let sensor = world.add_body(&zone.filter(Filter::new(1, 1))).unwrap();
    let sleeper = world.add_body(&cube(0.0, 0.5)).unwrap();
    world.add_body(&cube(2.0, 0.5).kind(BodyKind::Fixed)).unwrap();
    world.add_body(&cube(0.0, 3.0).kind(BodyKind::Kinematic).sensor(true)).unwrap();
    world.add_body(&cube(-2.0, 0.5).filter(Filter::new(2, u32::MAX))).unwrap();
    assert_eq!(outline(&run(&mut world, 90)), [(true, sensor, Against::Body(sleeper))]);
    assert!(world.body(sleeper).unwrap().is_asleep());
}
