//! Nothing passes through the map or through another body, whatever sends it there.

use firkin_engine::glam::DQuat;

use super::*;

fn quad(corners: [[f32; 3]; 4]) -> ([Vec3; 4], [[u32; 3]; 2]) {
    (corners.map(Vec3::from), [[0, 1, 2], [0, 2, 3]])
}

/// A floor, and a wall at x = 2 whose front is towards `facing` along x.
fn yard(facing: f32, is_one_way: bool) -> World {
    let (mut map, z) = (MapBuilder::new(), 20.0 * facing);
    let (floor, two) = quad([[-20., 0., -20.], [-20., 0., 20.], [20., 0., 20.], [20., 0., -20.]]);
    let (wall, _) = quad([[2., 0., -z], [2., 40., -z], [2., 40., z], [2., 0., z]]);
    map.add_mesh(&floor, &two, Material::default()).unwrap();
    let add = if is_one_way { MapBuilder::add_one_way_mesh } else { MapBuilder::add_mesh };
    add(&mut map, &wall, &two, Material::default()).unwrap();
    World::new(map.build(), WorldSettings::default()).unwrap()
}

/// Each is `size` across.
fn shapes(size: f32) -> [Shape; 5] {
    let (half, corners) = (size / 2.0, [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    [
        Shape::sphere(half),
        Shape::capsule(half / 2.0, half / 2.0),
        Shape::cuboid(Vec3::splat(size)),
        Shape::cylinder(half, half),
        Shape::hull(&corners.map(|corner| (corner - 0.25) * size)),
    ]
    .map(Result::unwrap)
}

/// The farthest that a body gets along x in a second.
fn farthest(mut world: World, body: &BodyDef) -> f32 {
    let id = world.add_body(body).unwrap();
    let each = (0..60).map(|_| {
        world.step();
        world.body(id).unwrap().position().x
    });
    each.fold(f32::MIN, |most, x| if x > most { x } else { most })
}

#[test]
fn a_wall_stops_every_shape_from_either_side_and_after_a_ricochet() {
    for (facing, size, speed) in [(1.0, 0.6, 8.0), (-1.0, 0.6, 90.0), (1.0, 0.02, 40.0)] {
        for (shape, way) in
            shapes(size).iter().flat_map(|it| [(it, Vec3::X), (it, Vec3::new(0.6, -0.7, 0.3))])
        {
            let body = BodyDef::new(shape.clone()).position(Vec3::new(0.9, 1.0, 0.0));
            let reached = farthest(yard(facing, false), &body.velocity(way * speed));
            assert!((1.4..2.0 - 0.1 * size).contains(&reached), "{shape:?} got to {reached}");
        }
    }
}

#[test]
fn a_corner_that_has_sunk_a_hair_does_not_slip_under_a_wall() {
    let foot = [Vec3::X * 0.3, Vec3::new(-0.2, 0.0, 0.25), Vec3::new(-0.2, 0.0, -0.25)];
    let wedge = Shape::hull(&[foot[0], foot[1], foot[2], Vec3::Y * 0.4]).unwrap();
    for (sunk, speed) in [(5e-5, 0.1), (7e-5, 0.2), (7e-5, 0.6), (3e-4, 0.4)] {
        let body = BodyDef::new(wedge.clone())
            .position(Vec3::new(1.68, -sunk, 0.0))
            .velocity(Vec3::X * speed)
            .material(Material::new(0.0, 0.0).unwrap());
        let tip = farthest(yard(-1.0, false), &body) + 0.3;
        assert!((1.999..2.001).contains(&tip), "at {speed} m/s, its tip got to {tip}");
    }
}

#[test]
fn a_one_way_wall_lets_bodies_through_from_behind_only() {
    for shape in shapes(0.3) {
        let body = BodyDef::new(shape).position(Vec3::Y * 3.0).velocity(Vec3::X * 9.0);
        let [from_behind, from_the_front] = [1.0, -1.0].map(|it| farthest(yard(it, true), &body));
        assert!(from_behind > 5.0 && from_the_front < 2.0, "{from_behind} and {from_the_front}");
    }
}

#[test]
fn a_ram_drives_no_box_of_a_row_into_the_wall() {
    for (count, speed) in [(1_u8, 5.0), (3, 10.0), (7, 40.0)] {
        let mut world = yard(-1.0, false);
        let small = BodyDef::new(Shape::cuboid(Vec3::splat(0.1)).unwrap()).mass(1.0);
        let at = |place: u8| Vec3::new(1.91 - 0.101 * f32::from(place), 0.05, 0.0);
        let row = Vec::from_iter(
            (0..count).map(|it| world.add_body(&small.clone().position(at(it))).unwrap()),
        );
        world.add_body(&cube(0.0, 0.5).mass(50.0).velocity(Vec3::X * speed)).unwrap();
        for _ in 0..40 {
            world.step();
            assert!(row.iter().all(|&id| world.body(id).unwrap().position().x < 1.955));
        }
    }
}

#[test]
fn a_ball_that_is_struck_takes_the_pane_beyond_it_along() {
    for (speed, gap) in [(8.0, 0.04), (30.0, 0.2), (100.0, 0.5)] {
        let mut world = in_space();
        let mut add = |shape: Result<Shape, Error>, x: f32, mass, speed: f32| {
            let body = BodyDef::new(shape.unwrap()).position(Vec3::X * x).mass(mass);
            world.add_body(&body.velocity(Vec3::X * speed)).unwrap()
        };
        let all = [
            add(Shape::sphere(0.1), -0.135, 5.0, speed),
            add(Shape::sphere(0.03), 0.0, 0.2, 0.0),
            add(Shape::cuboid(Vec3::new(0.02, 1.0, 1.0)), 0.04 + gap, 44.8, 0.0),
        ];
        run(&mut world, 4);
        for id in all {
            assert_near(world.body(id).unwrap().velocity(), [0.1 * speed, 0.0, 0.0], 0.002 * speed);
        }
    }
}

#[test]
fn a_press_takes_the_overlap_and_what_it_crushes_is_named() {
    for speed in [0.5, 1.5, 12.0] {
        let mut world = on_ground();
        let [lower, upper] = [0.5, 1.5].map(|y| world.add_body(&cube(0.0, y)).unwrap());
        let press =
            BodyDef::new(Shape::cuboid(Vec3::splat(4.0)).unwrap()).kind(BodyKind::Kinematic);
        let by =
            world.add_body(&press.position(Vec3::Y * 4.01).velocity(Vec3::NEG_Y * speed)).unwrap();
        while height(&world, by) > 3.7 {
            world.step();
            assert!(height(&world, lower) > 0.495 && height(&world, upper) > 1.49);
        }
        assert_eq!(world.incidents(), [Incident::Crushed { body: upper, by }]);
    }
}

#[test]
fn a_press_that_is_a_little_off_level_does_not_squirt_out_what_it_crushes() {
    for (tilt, speed) in [(0.009, 1.0), (0.018, 2.0), (0.035, 6.0)] {
        for shape in &shapes(0.4)[..4] {
            let mut world = on_ground();
            let id = world.add_body(&BodyDef::new(shape.clone()).position(Vec3::Y * 0.2)).unwrap();
            let press = BodyDef::new(Shape::cuboid(Vec3::splat(4.0)).unwrap())
                .kind(BodyKind::Kinematic)
                .rotation(Quat::from_xyzw(0.5 * tilt, 0.0, 0.0, 1.0));
            let press = press.position(Vec3::Y * 2.41).velocity(Vec3::NEG_Y * speed);
            let press = world.add_body(&press).unwrap();
            while height(&world, press) > 2.215 {
                world.step();
            }
            let slid = world.body(id).unwrap().position().with_y(0.0).length();
            assert!(slid < 0.08, "at {speed} m/s, {shape:?} slid {slid} m");
        }
    }
}

#[test]
fn a_crate_that_is_pressed_on_a_turntable_stays_out_of_the_turntable() {
    for speed in [1.0, 6.0] {
        let mut world = World::new(Map::default(), WorldSettings::default()).unwrap();
        let driven = |y| {
            BodyDef::new(Shape::cylinder(3.0, 2.0).unwrap())
                .kind(BodyKind::Kinematic)
                .position(Vec3::Y * y)
        };
        world.add_body(&driven(-2.0).spin(Vec3::Y * 0.3)).unwrap();
        let press = world.add_body(&driven(3.01).velocity(Vec3::NEG_Y * speed)).unwrap();
        let id = world.add_body(&cube(0.0, 0.5)).unwrap();
        while height(&world, press) > 2.7 {
            world.step();
            assert!(height(&world, id) > 0.495, "{}", height(&world, id));
        }
    }
}

#[test]
fn a_bat_sends_a_ball_off_square_to_its_face() {
    for (spin, angle) in [(20.0_f32, 0.9), (60.0, 0.4), (5.0, 0.3)] {
        let (mut world, along) = (in_space(), DQuat::from_xyzw(0.0, angle, 0.0, 2.0).normalize());
        let bat = BodyDef::new(Shape::cuboid(Vec3::new(2.0, 0.2, 0.04)).unwrap());
        world.add_body(&bat.kind(BodyKind::Kinematic).spin(Vec3::Y * spin)).unwrap();
        let turned = |it: Vec3| (along * it.as_dvec3()).as_vec3();
        let ball =
            BodyDef::new(Shape::sphere(0.03).unwrap()).material(Material::new(0.0, 1.0).unwrap());
        let slick = world.add_body(&ball.position(turned(Vec3::new(0.8, 0.0, -0.05)))).unwrap();
        while world.body(slick).unwrap().velocity() == Vec3::ZERO {
            world.step();
        }
        let expected = turned(Vec3::NEG_Z) * (2.0 * 0.8 * spin);
        assert_near(world.body(slick).unwrap().velocity(), expected.into(), 0.02 * spin);
    }
}

#[test]
fn a_ball_that_clears_a_block_by_half_a_millimetre_falls_straight() {
    for drop in [0.3, 1.0, 20.0] {
        let mut world = World::new(Map::default(), WorldSettings::default()).unwrap();
        world.add_body(&cube(-0.5, -0.5).kind(BodyKind::Fixed)).unwrap();
        let ball =
            BodyDef::new(Shape::sphere(0.0135).unwrap()).position(Vec3::new(0.014, drop, 0.0));
        let id = world.add_body(&ball).unwrap();
        run(&mut world, 150);
        assert_eq!(world.body(id).unwrap().velocity().with_y(0.0), Vec3::ZERO);
    }
}

#[test]
fn a_ball_that_has_sunk_a_little_feels_the_next_face_of_a_gentle_crease() {
    let mut map = MapBuilder::new();
    for corners in [
        [[-1., 0., -1.], [-1., 0., 1.], [0., 0., 1.], [0., 0., -1.]],
        [[0., 0., -1.], [0., 0., 1.], [1., 0.12, 1.], [1., 0.12, -1.]],
    ] {
        let (corners, triangles) = quad(corners);
        map.add_mesh(&corners, &triangles, Material::new(0.0, 0.0).unwrap()).unwrap();
    }
    let mut world = World::new(map.build(), WorldSettings::default()).unwrap();
    let ball =
        BodyDef::new(Shape::sphere(0.008).unwrap()).position(Vec3::new(-0.003, 0.007_9, 0.0));
    let id = world.add_body(&ball.velocity(Vec3::X * 9.0)).unwrap();
    world.step();
    // It went all of its way up the slope, and was not merely put back on it.
    assert_near(world.body(id).unwrap().position(), [0.1446, 0.0254, 0.0], 0.001);
}

#[test]
fn a_ball_that_is_a_hair_deep_does_not_run_on_under_a_ramp_that_begins_just_ahead() {
    for (slope, speed) in [(0.01, 3.0), (0.02, 2.0), (0.03, 1.0)] {
        let mut map = MapBuilder::new();
        for corners in [
            [[-1., 0., -1.], [-1., 0., 1.], [0., 0., 1.], [0., 0., -1.]],
            [[0., 0., -1.], [0., 0., 1.], [1., slope, 1.], [1., slope, -1.]],
        ] {
            let (corners, triangles) = quad(corners);
            map.add_mesh(&corners, &triangles, Material::new(0.0, 0.0).unwrap()).unwrap();
        }
        let (map, normal) = (map.build(), Vec3::new(-slope, 1.0, 0.0).normalize());
        for (sunk, short) in [(2e-5, 2e-5), (3e-5, 6e-5), (6e-5, 5e-5), (8e-5, 8e-5)] {
            // It is about level with the ramp's plane already, though not yet over the ramp.
            let start = Vec3::new(-0.004 * slope - short / slope, 0.008 - sunk, 0.0);
            let ball = BodyDef::new(Shape::sphere(0.008).unwrap()).position(start);
            let mut world = World::new(map.clone(), WorldSettings::default()).unwrap();
            let id = world.add_body(&ball.velocity(Vec3::X * speed)).unwrap();
            world.step();
            let depth = 0.008 - world.body(id).unwrap().position().dot(normal);
            assert!(depth < 1.5e-4, "from {start}, it is {depth} m into a slope of {slope}");
        }
    }
}

#[test]
fn a_puck_that_lands_short_of_a_crest_slides_over_it_unchecked() {
    let mut map = MapBuilder::new();
    for corners in [
        [[-9., 0., -9.], [-9., 0., 9.], [0., 0., 9.], [0., 0., -9.]],
        [[0., 0., -9.], [0., 0., 9.], [9., -2., 9.], [9., -2., -9.]],
    ] {
        let (corners, triangles) = quad(corners);
        map.add_mesh(&corners, &triangles, Material::new(0.0, 0.0).unwrap()).unwrap();
    }
    let map = map.build();
    for (shape, step) in shapes(0.1).iter().flat_map(|it| (0..12_u8).map(move |step| (it, step))) {
        let mut world = World::new(map.clone(), WorldSettings::default()).unwrap();
        let start = Vec3::new(-0.1 - 0.02 * f32::from(step), 0.055, 0.0);
        let puck = BodyDef::new(shape.clone()).position(start).velocity(Vec3::new(30.0, -8.0, 0.0));
        let id = world.add_body(&puck).unwrap();
        run(&mut world, 2);
        assert!(world.body(id).unwrap().velocity().x > 29.99, "{shape:?} from {start}");
    }
}

#[test]
fn what_falls_just_past_the_tip_of_a_sliver_falls_straight() {
    let along = Vec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);
    let (base, across) = (-along, along.cross(Vec3::Y) * 5e-4);
    let sliver = [Vec3::ZERO, base - across, base + across];
    let mut map = MapBuilder::new();
    map.add_mesh(&sliver, &[[0, 1, 2]], Material::default()).unwrap();
    let map = map.build();
    let blade = [sliver, sliver.map(|it| it - Vec3::Y * 0.02)].concat();
    let blade = BodyDef::new(Shape::hull(&blade).unwrap()).kind(BodyKind::Fixed);
    let spike = [Vec3::NEG_Y, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|it| it * 0.01);
    let shapes = [Shape::sphere(0.01), Shape::capsule(0.01, 0.01), Shape::hull(&spike)];
    for shape in shapes.map(Result::unwrap) {
        for (is_a_hull, clearance) in
            [false, true].into_iter().flat_map(|it| [(it, 1e-3), (it, 3e-3)])
        {
            let mut world = World::new(
                if is_a_hull { Map::default() } else { map.clone() },
                WorldSettings::default(),
            )
            .unwrap();
            if is_a_hull {
                world.add_body(&blade).unwrap();
            }
            let start = along * (0.01 + clearance) + Vec3::Y * 0.03;
            let id = world.add_body(&BodyDef::new(shape.clone()).position(start)).unwrap();
            run(&mut world, 12);
            let off = world.body(id).unwrap().velocity().distance(Vec3::NEG_Y * 9.81 * 0.2);
            assert!(
                off < 1e-4,
                "{shape:?}, {clearance} m past it, is {off} m/s off. Hull: {is_a_hull}"
            );
        }
    }
}

#[test]
fn hundreds_of_crates_on_one_spot_part_gently_and_stay_over_the_floor() {
    let mut world = on_ground();
    for _ in 0..200 {
        world.add_body(&cube(0.0, 0.5)).unwrap();
    }
    world.step();
    let unmoved = world.bodies().filter(|(_, it)| it.position().distance(Vec3::Y * 0.5) < 1e-6);
    assert!(unmoved.count() < 20);
    for _ in 0..30 {
        world.step();
        assert!(
            world.bodies().all(|(_, it)| it.position().y > 0.45 && it.velocity().length() < 6.0)
        );
    }
    assert!(world.snapshot().len() < 200 * 1_500, "they hold a contact with each other one");
}

#[test]
fn a_body_that_leaves_the_limits_is_stopped_and_told_of_once() {
    let mut world = World::new(Map::default(), WorldSettings::default()).unwrap();
    let falling = |body: BodyDef| body.velocity(Vec3::NEG_Y * 60.0);
    let lift = cube(9.0, -16_380.5).kind(BodyKind::Kinematic);
    let ids = [ball(0.0, -16_380.5), lift].map(|body| world.add_body(&falling(body)).unwrap());
    let mut told = Vec::new();
    for _ in 0..30 {
        world.step();
        told.extend_from_slice(world.incidents());
    }
    assert_eq!(told, ids.map(Incident::OutOfBounds));
    assert!(
        world.body(ids[0]).unwrap().is_asleep()
            && ids.iter().all(|&id| height(&world, id) > -16_386.0)
    );
}

/// The couple that swings the beam takes forces of many times its weight and speed.
#[test]
fn a_short_key_turns_a_long_beam_by_its_fork() -> Result<(), Error> {
    let mut world = in_space();
    let part = |size: [f32; 3], at: [f32; 3]| {
        Ok::<_, Error>(ColliderDef::new(Shape::cuboid(size.into())?).position(at.into()))
    };
    let beam = BodyDef::compound([
        part([10.0, 0.3, 0.3], [5.3, 0.0, 0.0])?,
        part([0.6, 0.3, 0.1], [0.0, 0.0, 0.1])?,
        part([0.6, 0.3, 0.1], [0.0, 0.0, -0.1])?,
    ]);
    let beam = world.add_body(&beam)?;
    let key = BodyDef::new(Shape::cuboid(Vec3::new(0.1, 0.6, 0.1))?).kind(BodyKind::Kinematic);
    world.add_body(&key.spin(Vec3::Y * 0.5))?;
    world.step();
    let spin = world.body(beam)?.spin().y;
    assert!((spin - 0.5).abs() < 0.05, "{spin}");
    Ok(())
}
