use super::*;

const DEBRIS: u32 = 1 << 1;

#[test]
fn two_bodies_collide_only_if_each_meets_the_other() {
    let (shy, open) = (Filter::new(1, !DEBRIS), Filter::new(DEBRIS, u32::MAX));
    for kind in [BodyKind::Dynamic, BodyKind::Fixed] {
        for (lower, upper, rests_at) in [(open, open, 1.5), (shy, open, 0.5), (open, shy, 0.5)] {
            let mut world = on_ground();
            world.add_body(&cube(0.0, 0.5).kind(kind).filter(lower)).unwrap();
            let falling = world.add_body(&cube(0.0, 2.0).filter(upper)).unwrap();
            run(&mut world, 60);
            assert!((height(&world, falling) - rests_at).abs() < 1e-3, "{lower:?} {upper:?}");
        }
    }
}

#[test]
fn a_body_that_stops_meeting_the_map_falls_and_so_does_its_load() {
    let mut world = on_ground();
    let [lower, upper] = [0.5, 1.5].map(|y| world.add_body(&cube(0.0, y)).unwrap());
    run(&mut world, 60);
    assert!(world.body(upper).unwrap().is_asleep());
    world.set_filter(lower, Filter::new(1, !Filter::MAP)).unwrap();
    run(&mut world, 60);
    assert!(height(&world, lower) < -3.0 && (height(&world, upper) - 0.5).abs() < 1e-3);
}

#[test]
fn a_query_finds_only_what_its_filter_admits() {
    let mut world = on_ground();
    let fixed = |y| cube(0.0, y).kind(BodyKind::Fixed);
    let plain = world.add_body(&fixed(1.0)).unwrap();
    let debris = world.add_body(&fixed(3.0).filter(Filter::new(DEBRIS, u32::MAX))).unwrap();
    let sensor = world.add_body(&fixed(5.0).sensor(true)).unwrap();
    let (all, top) = (world.solids(), Vec3::new(0.1, 8.0, 0.2));
    let meeting = |groups| all.filtered(Filter::new(1, groups));
    let cases = [
        (all, Some(3.5), vec![plain, debris]),
        (all.with_sensors(), Some(5.5), vec![plain, debris, sensor]),
        (all.ignoring(debris), Some(1.5), vec![plain]),
        (meeting(!DEBRIS), Some(1.5), vec![plain]),
        (meeting(Filter::MAP), Some(0.0), vec![]),
        (meeting(0), None, vec![]),
    ];
    let pebble = Capsule::new(top, top, 0.1).unwrap();
    let pole = Capsule::new(Vec3::ZERO, top, 0.1).unwrap();
    for (solids, surface, bodies) in cases {
        let rounded = |hit: Hit| (hit.point.y * 100.0).round() / 100.0;
        assert_eq!(solids.ray(top, Vec3::NEG_Y * 9.0).unwrap().map(rounded), surface);
        assert_eq!(solids.sweep(&pebble, Vec3::NEG_Y * 9.0).unwrap().map(rounded), surface);
        assert_eq!(solids.overlap(&pole).is_some(), surface.is_some());
        assert_eq!(solids.bodies_overlapping(&pole), bodies);
    }
}
