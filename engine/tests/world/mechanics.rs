//! What the textbook says of blows, stacks, tops and turntables, at any size and anywhere.

use firkin_engine::glam::Quat;

use super::*;

fn wakeful(map: Map) -> World {
    let mut settings = WorldSettings::default();
    settings.sleep = false;
    World::new(map, settings).unwrap()
}

fn block(size: Vec3, centre: Vec3) -> BodyDef {
    BodyDef::new(Shape::cuboid(size).unwrap()).position(centre)
}

#[test]
fn elastic_blows_in_one_tick_come_in_turn() {
    for (count, speed) in [(3_u8, 4.0), (6, 20.0)] {
        let (mut world, elastic) = (in_space(), Material::new(0.5, 1.0).unwrap());
        let ball = BodyDef::new(Shape::sphere(0.03).unwrap()).material(elastic);
        let at = |place: u8| ball.clone().position(Vec3::X * 0.07 * f32::from(place));
        let row = Vec::from_iter((0..count).map(|place| world.add_body(&at(place)).unwrap()));
        world.set_motion(row[0], Vec3::X * speed, Vec3::ZERO).unwrap();
        run(&mut world, 3);
        for &id in &row {
            let expected = if Some(&id) == row.last() { speed } else { 0.0 };
            assert_near(world.body(id).unwrap().velocity(), [expected, 0.0, 0.0], 0.002);
        }
    }
}

#[test]
fn balls_that_touch_pass_a_blow_on_as_in_newtons_cradle() {
    for (thrown, sunk) in [1, 2, 3].into_iter().flat_map(|it| [(it, 0.0), (it, 2e-5)]) {
        let (mut world, elastic) = (in_space(), Material::new(0.0, 1.0).unwrap());
        let add = |place: u8| {
            let ball = ball((1.0 - sunk) * f32::from(place), 0.0).material(elastic);
            let back = ball.clone().position(Vec3::X * ((1.0 - sunk) * f32::from(place) - 0.11));
            world
                .add_body(&if place < thrown { back.velocity(Vec3::X * 3.0) } else { ball })
                .unwrap()
        };
        let row = Vec::from_iter((0..7).map(add));
        run(&mut world, 5);
        for (place, id) in (0..).zip(row.into_iter().rev()) {
            let expected = if place < thrown { 3.0 } else { 0.0 };
            assert_near(world.body(id).unwrap().velocity(), [expected, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn a_light_ball_that_is_dropped_on_a_heavy_one_leaves_three_times_as_fast() {
    let (mut world, elastic) = (on_ground(), Material::new(0.5, 1.0).unwrap());
    world.add_body(&ball(0.0, 2.5).mass(1_000.0).material(elastic)).unwrap();
    let light = world.add_body(&ball(0.0, 3.5).mass(1.0).material(elastic)).unwrap();
    run(&mut world, 40);
    let body = world.body(light).unwrap();
    let rise = body.position().y - 1.5 + body.velocity().length_squared() / (2.0 * 9.81);
    assert!((rise / 2.0 - 9.0).abs() < 0.1, "{rise}");
}

#[test]
fn a_peg_that_is_struck_on_the_floor_bounces_though_friction_sends_it_spinning() {
    let peg = BodyDef::new(Shape::capsule(0.015, 0.015).unwrap());
    let peg = peg.material(Material::new(0.5, 0.8).unwrap()).position(Vec3::Y * 0.03);
    for speed in [5.0, 10.0, 15.0, 20.0, 30.0] {
        for slant in [0.1, 0.2, 0.3, 0.45, 0.6] {
            let mut world = on_ground();
            let id = world.add_body(&peg.clone().velocity(Vec3::new(slant, -1.0, 0.0) * speed));
            world.step();
            let kept = world.body(id.unwrap()).unwrap().velocity().y / speed;
            assert!((0.7..0.85).contains(&kept), "it kept {kept} of {speed} m/s, at {slant}");
        }
    }
}

#[test]
fn a_stack_keeps_its_height_at_any_scale_and_under_any_load() {
    for (thickness, count, load) in
        [(0.001, 20_u8, 1.0), (0.05, 8, 1_000.0), (0.2, 3, 10_000.0), (4.0, 10, 1.0)]
    {
        let (mut world, size) = (wakeful(ground()), Vec3::new(0.06, 0.0, 0.09) + thickness);
        let at = |place: u8| Vec3::new(0.5, (f32::from(place) + 0.5) * thickness, 0.7);
        let layer =
            |place| block(size, at(place)).mass(if place == count - 1 { load } else { 1.0 });
        let stack = Vec::from_iter((0..count).map(|place| world.add_body(&layer(place)).unwrap()));
        run(&mut world, 240);
        assert!((height(&world, stack[stack.len() - 1]) - at(count - 1).y).abs() < 2e-4);
        for pair in stack.windows(2) {
            // The slip that the `rest` law allows.
            let [lower, upper] = [0, 1].map(|side| world.body(pair[side]).unwrap().position());
            assert_near(upper - lower, [0.0, thickness, 0.0], 1.5e-3);
        }
    }
}

#[test]
fn a_grain_that_is_set_down_a_hair_too_high_does_not_hover() {
    let shapes =
        [Shape::sphere(5e-4), Shape::cylinder(5e-4, 5e-4), Shape::cuboid(Vec3::splat(1e-3))];
    for shape in shapes.map(Result::unwrap) {
        // Such a gap counts as a touch, but it is a thirtieth of the grain's height.
        for gap in [3e-5, 3.5e-5] {
            let (mut world, grain) = (wakeful(ground()), BodyDef::new(shape.clone()).mass(1e-5));
            let id = world.add_body(&grain.position(Vec3::Y * (5e-4 + gap))).unwrap();
            run(&mut world, 30);
            let left = height(&world, id) - 5e-4;
            assert!(left.abs() < 1.6e-5, "{shape:?} rests {left} m up");
        }
    }
}

#[test]
fn hulls_that_are_all_but_flat_rest_one_on_another() {
    for roughness in [1e-5, 1e-4] {
        let corner = |index: u8| {
            let side = Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
            side * Vec3::new(0.3, 0.15 + roughness * f32::from(index * 5 % 3), 0.3)
        };
        let shape = Shape::hull(&Vec::from_iter((0..8).map(corner))).unwrap();
        let mut world = on_ground();
        let [_, top] = [0.155, 0.465]
            .map(|y| world.add_body(&BodyDef::new(shape.clone()).position(Vec3::Y * y)).unwrap());
        run(&mut world, 180);
        assert_near(world.body(top).unwrap().position(), [0.0, 0.45, 0.0], 0.002);
    }
}

#[test]
fn a_crate_stays_where_it_is_on_a_turntable() {
    for (spin, radius, height) in
        [(1.0, 2.0, 0.2), (3.0, 0.4, 0.2), (6.0, 0.1, 0.1), (1.5, 1.7, 0.002)]
    {
        let mut world = wakeful(Map::default());
        let table = BodyDef::new(Shape::cylinder(5.0, 0.1).unwrap()).kind(BodyKind::Kinematic);
        let table = world.add_body(&table.position(Vec3::Y * -0.1).spin(Vec3::Y * spin)).unwrap();
        let start = Vec3::new(radius, 0.5 * height, 0.0);
        let rider = block(Vec3::new(0.4, height, 0.4), start);
        let id = world
            .add_body(&rider.velocity(Vec3::NEG_Z * spin * radius).spin(Vec3::Y * spin))
            .unwrap();
        run(&mut world, 1_800);
        let seat = world.body(table).unwrap().rotation().as_dquat() * start.as_dvec3();
        let crept = world.body(id).unwrap().position().as_dvec3().distance(seat);
        assert!(crept < 5e-4, "at {spin} rad/s, it crept {crept} m");
    }
}

/// Builds a crooked stack of crates on `deck`, whose top is at y = 0. Gives how far the top one has
/// moved on the deck after ten seconds, in widths of a crate.
fn sway_of_a_stack(
    mut world: World,
    (deck, velocity): (BodyDef, Vec3),
    count: u8,
    width: f32,
) -> f32 {
    let deck = world.add_body(&deck.velocity(velocity)).unwrap();
    let stack = (0..count).map(|level| {
        let centre = Vec3::new(
            [0.0, 0.04, -0.05, 0.02][usize::from(level % 4)],
            0.6 * f32::from(level) + 0.3,
            0.0,
        );
        let one = block(Vec3::new(1.0, 0.6, 1.0) * width, centre * width);
        world.add_body(&one.mass(100.0 * width * width * width).velocity(velocity)).unwrap()
    });
    let top = *Vec::from_iter(stack).last().unwrap();
    let seat = |world: &World| {
        world.body(top).unwrap().precise_position() - world.body(deck).unwrap().precise_position()
    };
    let start = seat(&world);
    run(&mut world, 600);
    seat(&world).distance(start) as f32 / width
}

fn deck() -> BodyDef {
    block(Vec3::new(3.0, 0.2, 3.0), Vec3::Y * -0.1)
}

#[test]
fn a_tall_stack_stands_on_a_lift_and_on_a_train() {
    for velocity in [Vec3::Y * 5.0, Vec3::X * 0.2, Vec3::new(30.0, 0.0, 10.0)] {
        let deck = (deck().kind(BodyKind::Kinematic), velocity);
        let sway = sway_of_a_stack(wakeful(Map::default()), deck, 30, 0.5);
        assert!(sway < 0.1, "at {velocity} it sways by {sway} of its width");
    }
}

/// A block of 1 kg that is turned and spun in another way for each `case`, at up to `spin` on each axis.
fn tumbler(size: Vec3, centre: Vec3, spin: f32, case: u8) -> BodyDef {
    let [x, y, z, a, b, c] = [2.0_f32, 3.0, 5.0, 7.0, 11.0, 13.0]
        .map(|prime| 2.0 * (prime.sqrt() * (f32::from(case) + 1.0)).fract() - 1.0);
    let rotation = Quat::from_xyzw(x, y, z, 0.5);
    block(size, centre).mass(1.0).rotation(rotation).spin(Vec3::new(a, b, c) * spin)
}

/// The kinetic energy of a [`tumbler`], as one who moves at `velocity` sees it.
fn energy_of_motion(body: &Body, size: Vec3, velocity: Vec3) -> f64 {
    let squares = (size * size).as_dvec3();
    let spin = body.rotation().as_dquat().inverse() * body.spin().as_dvec3();
    let turning = (spin * spin).dot((squares.element_sum() - squares) / 12.0);
    0.5 * (body.velocity().as_dvec3().distance_squared(velocity.as_dvec3()) + turning)
}

/// The most that an energy rises in so many ticks, as a share of what it was at first.
fn greatest_gain(mut world: World, ticks: u32, energy: impl Fn(&World) -> f64) -> f64 {
    let first = energy(&world);
    let (mut least, mut most) = (first, 0.0);
    for _ in 0..ticks {
        world.step();
        let now = energy(&world);
        least = if now < least { now } else { least };
        most = if now - least > most { now - least } else { most };
    }
    most / first
}

#[test]
fn a_chip_that_bounces_on_a_lift_a_train_or_a_turntable_gains_no_energy_there() {
    let (size, elastic) = (Vec3::new(0.02, 0.004, 0.01), Material::new(0.0, 1.0).unwrap());
    for (velocity, spin) in
        [(Vec3::Y * 2.0, 0.0), (Vec3::NEG_Y, 0.0), (Vec3::X * 5.0, 0.0), (Vec3::ZERO, 1.0)]
    {
        for case in 0..16 {
            let mut world = wakeful(Map::default());
            let deck = deck().kind(BodyKind::Kinematic).spin(Vec3::Y * spin);
            let chip = tumbler(size, Vec3::Y * 0.0125, 5.0, case).material(elastic);
            let [deck, chip] =
                [deck, chip].map(|it| world.add_body(&it.velocity(velocity)).unwrap());
            let gain = greatest_gain(world, 120, |world| {
                let [deck, chip] = [deck, chip].map(|id| world.body(id).unwrap());
                let height = chip.precise_position().y - deck.precise_position().y - 0.1;
                9.81 * height + energy_of_motion(chip, size, velocity)
            });
            assert!(gain < 5e-3, "at {velocity}, chip {case} gains {gain} of its energy");
        }
    }
}

#[test]
fn blocks_that_tumble_into_each_other_in_space_gain_no_energy() {
    for (size, restitution) in [
        (Vec3::new(0.5, 0.05, 0.1), 0.0),
        (Vec3::new(0.5, 0.05, 0.1), 1.0),
        (Vec3::splat(0.2), 0.0),
    ] {
        for case in 0..40 {
            let (mut world, slick) = (in_space(), Material::new(0.0, restitution).unwrap());
            let pair = [
                tumbler(size, Vec3::ZERO, 30.0, case),
                tumbler(size, Vec3::X * size.length(), 30.0, 200 - 3 * case)
                    .velocity(Vec3::X * -3.0),
            ];
            let pair = pair.map(|it| world.add_body(&it.material(slick)).unwrap());
            let gain = greatest_gain(world, 20, |world| {
                let of = |id| energy_of_motion(world.body(id).unwrap(), size, Vec3::ZERO);
                of(pair[0]) + of(pair[1])
            });
            assert!(gain < 2e-5, "pair {case} of {size} gains {gain} of its energy");
        }
    }
}

#[test]
fn a_stack_stands_on_a_sled_at_any_speed() {
    for speed in [0.5, 3.0, 30.0] {
        let mut ice = MapBuilder::new();
        ice.add_bound(Vec3::Y * -0.2, Vec3::Y, Material::new(0.0, 0.0).unwrap()).unwrap();
        let sway =
            sway_of_a_stack(wakeful(ice.build()), (deck().mass(1e3), Vec3::X * speed), 15, 0.5);
        assert!(sway < 0.1, "at {speed} m/s it sways by {sway} of its width");
    }
}

#[test]
fn a_stack_of_dice_stands_though_it_may_not_sleep() {
    for (count, width) in [(12, 0.02), (14, 0.004)] {
        let table = (deck().kind(BodyKind::Fixed), Vec3::ZERO);
        let sway = sway_of_a_stack(wakeful(Map::default()), table, count, width);
        assert!(sway < 0.25, "one of {width} m sways by {sway} of its width");
    }
}

#[test]
fn a_top_on_ice_keeps_its_tilt() {
    let mut world = on_ground();
    let rim = (0..8).map(|index| {
        let [a, b] = [[0.1, 0.0], [0.070_71, 0.070_71]][index % 2];
        let [x, z] = [[a, b], [-b, a], [-a, -b], [b, -a]][index / 2];
        Vec3::new(x, 0.08, z)
    });
    let shape = Shape::hull(&Vec::from_iter(rim.chain([Vec3::ZERO]))).unwrap();
    let top = BodyDef::new(shape).rotation(Quat::from_xyzw(0.0, 0.0, 0.087_156, 0.996_195));
    let spin = Vec3::new(-0.173_648, 0.984_808, 0.0) * 100.0;
    let id = world.add_body(&top.spin(spin).material(Material::new(0.0, 0.0).unwrap())).unwrap();
    for _ in 0..300 {
        world.step();
        let upright = (world.body(id).unwrap().rotation().as_dquat() * glam::DVec3::Y).y;
        assert!((0.978..0.99).contains(&upright), "{upright}");
    }
}

#[test]
fn a_weighted_ball_rocks_on_ice_as_a_pendulum_does() {
    // It turns about its centre of mass, which hardly moves.
    for (below, tilt) in [(0.02, 0.01), (0.02, 0.02), (0.05, 0.01), (0.01, 0.02)] {
        let mut world = wakeful(ground());
        let toy = BodyDef::new(Shape::sphere(0.1).unwrap()).mass(1.0).position(Vec3::Y * 0.1);
        let toy = toy.centre_of_mass(Vec3::NEG_Y * below).inertia(Vec3::splat(0.004));
        let toy = toy.rotation(Quat::from_xyzw(0.0, 0.0, 0.5 * tilt, 1.0));
        let id = world.add_body(&toy.material(Material::new(0.0, 0.0).unwrap())).unwrap();
        let rate = (9.81 * below / 0.004).sqrt();
        for tick in 1..=60_u8 {
            world.step();
            let found = 2.0 * world.body(id).unwrap().rotation().z / tilt;
            let expected = libm::cosf(rate * f32::from(tick) / 60.0);
            assert!((found - expected).abs() < 0.3, "{found} of its tilt, and not {expected}");
        }
    }
}

#[test]
fn a_plank_that_spins_about_its_length_does_not_start_to_wobble() {
    for hair in [1e-18, 1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-10] {
        let mut world = in_space();
        let plank = block(Vec3::new(1.0, 2.0, 0.05), Vec3::ZERO).spin(Vec3::new(hair, 2.0, hair));
        let plank = world.add_body(&plank).unwrap();
        run(&mut world, 300);
        assert_near(world.body(plank).unwrap().rotation() * Vec3::Y, [0.0, 1.0, 0.0], 1e-6);
    }
}

#[test]
fn a_slow_body_goes_as_far_anywhere() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic] {
        let mut world = in_space();
        let ids = [0.0, 16_000.0]
            .map(|x| world.add_body(&cube(x, 0.0).kind(kind).velocity(Vec3::X * 0.03)).unwrap());
        run(&mut world, 600);
        let [near, far] = ids.map(|id| world.body(id).unwrap().precise_position().x);
        assert!((near - 0.3).abs() < 1e-7 && (far - 16_000.3).abs() < 1e-7, "{near} and {far}");
    }
}

#[test]
fn a_speed_that_dies_away_becomes_zero_and_never_subnormal() {
    let mut world = wakeful(ground());
    let id = world
        .add_body(&ball(0.0, 0.5).velocity(Vec3::X).spin(Vec3::Y).damping(50.0, 50.0))
        .unwrap();
    for _ in 0..240 {
        world.step();
        let body = world.body(id).unwrap();
        assert!(
            [body.velocity(), body.spin()]
                .iter()
                .flat_map(Vec3::to_array)
                .all(|it| !it.is_subnormal())
        );
    }
    assert_eq!(world.body(id).unwrap().spin().y, 0.0);
}

#[test]
fn a_blow_on_a_stack_does_the_same_in_whatever_order_it_was_built() {
    let bodies = [
        block(Vec3::new(0.1, 0.1, 0.07), Vec3::Y * 0.05).velocity(Vec3::new(3.7, 4.3, 0.0)),
        block(Vec3::new(0.1, 0.06, 0.09), Vec3::new(0.003, 0.13, 0.0))
            .velocity(Vec3::new(5.6, 5.0, 0.6)),
        block(Vec3::new(0.15, 0.08, 0.2), Vec3::new(0.0, 0.2, -0.014)).velocity(Vec3::Y * -8.4),
        block(Vec3::splat(0.1), Vec3::new(-0.09, 0.29, -0.014)),
    ];
    let [forwards, backwards] = [[0, 1, 2, 3], [3, 2, 1, 0]].map(|order| {
        let mut world = on_ground();
        let ids = order.map(|place| world.add_body(&bodies[place]).unwrap());
        run(&mut world, 3);
        order.map(|place| world.body(ids[place]).unwrap().position())
    });
    forwards.iter().zip(backwards).for_each(|(&one, other)| assert_near(one, other.into(), 1e-5));
}

#[test]
fn a_fast_machine_that_passes_a_stack_changes_none_of_its_bits() {
    let [alone, passed] = [false, true].map(|has_a_machine| {
        let mut world = on_ground();
        let cube = BodyDef::new(Shape::cuboid(Vec3::ONE).unwrap());
        let at = |level: u8| Vec3::new(0.0, f32::from(level) + 0.5, 0.0);
        let stack =
            [0, 1, 2, 3, 4].map(|it| world.add_body(&cube.clone().position(at(it))).unwrap());
        if has_a_machine {
            // Its box takes in the stack, which it is a metre from.
            let beam = BodyDef::new(Shape::cuboid(Vec3::new(0.1, 0.1, 12.0)).unwrap());
            let slant = Quat::from_xyzw(0.0, 0.382_683_43, 0.0, 0.923_879_5);
            let beam =
                beam.kind(BodyKind::Kinematic).rotation(slant).position(Vec3::new(2.5, 2.0, 0.0));
            world.add_body(&beam.velocity(slant * Vec3::Z * 40.0)).unwrap();
        }
        (0..3).for_each(|_| world.step());
        stack.map(|id| world.body(id).map(|it| (it.position(), it.velocity(), it.spin())).unwrap())
    });
    assert_eq!(alone, passed);
}

#[test]
fn a_ball_sets_off_down_the_faintest_slope_though_a_machine_whirls_nearby() {
    for pull in [0.005, 0.01, 0.02] {
        let mut settings = WorldSettings::default();
        settings.gravity.x = -pull;
        let mut world = World::new(ground(), settings).unwrap();
        let id = world.add_body(&ball(0.0, 0.5)).unwrap();
        // Its box takes in the ball, which it is half a metre from.
        let wheel = BodyDef::new(Shape::cylinder(2.0, 0.1).unwrap()).kind(BodyKind::Kinematic);
        world.add_body(&wheel.position(Vec3::new(2.1, 0.5, 2.1)).spin(Vec3::Y * 5.0)).unwrap();
        run(&mut world, 120);
        let speed = 2.0 * pull * 5.0 / 7.0;
        assert_near(world.body(id).unwrap().velocity(), [-speed, 0.0, 0.0], 0.2 * speed);
    }
}

proptest! {
    #[test]
    fn a_weightless_hull_that_nothing_touches_keeps_its_pose(
        rotation in any_rotation(),
        at in any_vector(0.01),
    ) {
        let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let (mut world, hull) = (in_space(), BodyDef::new(Shape::hull(&points).unwrap()));
        let id = world.add_body(&hull.position(at).rotation(rotation)).unwrap();
        let pose = |world: &World| world.body(id).map(|it| (it.precise_position(), it.rotation()));
        let before = pose(&world);
        (0..3).for_each(|_| world.step());
        prop_assert_eq!(pose(&world), before);
    }
}
