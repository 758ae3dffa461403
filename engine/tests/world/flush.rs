//! What joints or locked axes hold flush with a floor, or with another body, moves as if that were not there.

use super::*;

/// How far each is sunk in the floor. A level is seldom built more exactly.
const DEPTHS: [f32; 5] = [0.0, 1e-5, 5e-4, 3e-3, 0.02];

/// `build` puts its bodies with their feet at the height that it is given. They must end as they do
/// well clear of the floor, and still moving.
fn assert_unhindered(build: impl Fn(&mut World, f32) -> Vec<BodyId>) {
    let motions = |feet: f32| {
        let mut world = on_ground();
        let ids = build(&mut world, feet);
        run(&mut world, 90);
        let bodies = ids.iter().map(|&id| world.body(id).unwrap());
        bodies.flat_map(|it| [it.velocity(), it.spin()]).collect::<Vec<_>>()
    };
    let free = motions(0.5);
    assert!(free.iter().any(|it| it.length() > 0.3), "{free:?}");
    for depth in DEPTHS {
        let found = motions(-depth);
        let is_alike = found.iter().zip(&free).all(|(a, b)| a.distance(*b) < 0.02);
        assert!(is_alike, "{depth} m deep: {found:?}, and clear of the floor: {free:?}");
    }
}

/// A leaf of a door, from `x` to a metre further.
fn leaf(world: &mut World, x: f32, feet: f32) -> BodyId {
    let shape = Shape::cuboid(Vec3::new(1.0, 2.0, 0.05)).unwrap();
    world
        .add_body(&BodyDef::new(shape).mass(20.0).position(Vec3::new(x + 0.5, feet + 1.0, 0.0)))
        .unwrap()
}

fn upright_hinge(x: f32, feet: f32) -> JointDef {
    JointDef::hinge(Vec3::new(x, feet + 1.0, 0.0), Vec3::Y).unwrap()
}

/// It strikes a leaf near its top, which would tip it, and flies back.
fn shoot(world: &mut World, x: f32, feet: f32) {
    let shot = BodyDef::new(Shape::sphere(0.1).unwrap()).mass(2.0).gravity_scale(0.0);
    let shot = shot.material(Material::new(0.0, 0.8).unwrap());
    world
        .add_body(&shot.position(Vec3::new(x, feet + 1.8, 0.5)).velocity(Vec3::NEG_Z * 8.0))
        .unwrap();
}

#[test]
fn a_door_that_stands_on_the_floor_swings_freely() {
    assert_unhindered(|world, feet| {
        let door = leaf(world, 0.0, feet);
        world.add_joint(None, door, &upright_hinge(0.0, feet)).unwrap();
        shoot(world, 0.8, feet);
        vec![door]
    });
}

#[test]
fn a_gate_on_two_pins_swings_freely() {
    assert_unhindered(|world, feet| {
        let gate = leaf(world, 0.0, feet);
        for height in [0.3, 1.7] {
            world.add_joint(None, gate, &JointDef::ball(Vec3::Y * (feet + height))).unwrap();
        }
        shoot(world, 0.8, feet);
        vec![gate]
    });
}

#[test]
fn a_folding_door_on_a_kinematic_post_swings_freely_whichever_hinge_comes_first() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        assert_unhindered(|world, feet| {
            let post = world.add_body(&ball(0.0, 9.0).kind(BodyKind::Kinematic)).unwrap();
            let parts =
                [post, leaf(world, 0.0, feet), leaf(world, 1.0, feet), leaf(world, 2.0, feet)];
            for at in order {
                world.add_joint(parts[at], parts[at + 1], &upright_hinge(at as f32, feet)).unwrap();
            }
            shoot(world, 2.8, feet);
            parts.to_vec()
        });
    }
}

#[test]
fn a_body_whose_height_is_locked_slides_and_spins_on() {
    let shapes = [Shape::cuboid(Vec3::ONE), Shape::sphere(0.5), Shape::cylinder(0.5, 0.5)];
    for (shape, is_upright) in shapes.iter().flatten().flat_map(|it| [(it, false), (it, true)]) {
        assert_unhindered(|world, feet| {
            let puck = BodyDef::new(shape.clone())
                .position(Vec3::Y * (feet + 0.5))
                .velocity(Vec3::new(2.0, 0.0, 1.0))
                .spin(Vec3::Y * 3.0)
                .locked_position([false, true, false])
                .locked_rotation([is_upright, false, is_upright]);
            vec![world.add_body(&puck).unwrap()]
        });
    }
}

#[test]
fn pucks_whose_height_alone_is_locked_glide_on_after_a_blow() {
    assert_unhindered(|world, feet| {
        let puck = BodyDef::new(Shape::cylinder(0.4, 0.05).unwrap())
            .material(Material::new(0.5, 0.9).unwrap())
            .locked_position([false, true, false]);
        let at = |x: f32, z: f32| puck.clone().position(Vec3::new(x, feet + 0.05, z));
        [at(0.0, 0.0).velocity(Vec3::X * 3.0), at(2.0, 0.3)]
            .iter()
            .map(|it| world.add_body(it).unwrap())
            .collect()
    });
}

#[test]
fn a_log_whose_height_alone_is_locked_slides_and_spins_on() {
    assert_unhindered(|world, feet| {
        let log = BodyDef::new(Shape::capsule(0.2, 0.5).unwrap())
            .position(Vec3::Y * (feet + 0.2))
            .rotation(Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2))
            .locked_position([false, true, false]);
        vec![world.add_body(&log.velocity(Vec3::X * 2.0).spin(Vec3::Y * 3.0)).unwrap()]
    });
}

#[test]
fn a_door_that_can_slide_down_its_hinge_rests_on_the_floor_and_drags() {
    let mut world = on_ground();
    let door = leaf(&mut world, 0.0, 0.0);
    let pin = upright_hinge(0.0, 0.0).limits_on(Axis::X, -1.0, 1.0);
    world.add_joint(None, door, &pin).unwrap();
    world.set_motion(door, Vec3::NEG_Z, Vec3::Y * 2.0).unwrap();
    run(&mut world, 6);
    let body = world.body(door).unwrap();
    assert!(body.velocity().y.abs() < 1e-3 && (0.5..1.8).contains(&body.spin().y), "{body:?}");
    run(&mut world, 90);
    assert!((height(&world, door) - 1.0).abs() < 0.001);
    assert_near(world.body(door).unwrap().spin(), [0.0; 3], 1e-3);
}

/// Of a driven wheel whose face is `depth` inside a cart. `build` adds the cart and a hub, and returns the hub.
fn spin_of_a_wheel(depth: f32, build: impl Fn(&mut World, Vec3) -> BodyId) -> f32 {
    let (mut world, at) = (in_space(), Vec3::Y * (0.6 - depth));
    let hub = build(&mut world, at);
    let wheel = BodyDef::new(Shape::cylinder(0.3, 0.1).unwrap()).mass(5.0).position(at);
    let wheel = world.add_body(&wheel).unwrap();
    let axle = JointDef::hinge(at, Vec3::Y).unwrap().motor(Motor::speed(10.0, 2.0));
    world.add_joint(hub, wheel, &axle).unwrap();
    run(&mut world, 120);
    let [cart, wheel] = [hub, wheel].map(|id| world.body(id).unwrap().spin());
    wheel.distance(cart)
}

fn add_hub(world: &mut World, at: Vec3) -> BodyId {
    world.add_body(&ball(0.0, 0.0).position(at).filter(Filter::new(0, 0))).unwrap()
}

#[test]
fn a_wheel_that_is_flush_with_its_cart_or_sunk_in_it_turns_freely() {
    for (depth, kind) in
        DEPTHS.into_iter().flat_map(|it| [(it, BodyKind::Dynamic), (it, BodyKind::Kinematic)])
    {
        let spin = spin_of_a_wheel(depth, |world, at| {
            let cart = cube(0.0, 0.0).mass(500.0).kind(kind).spin(Vec3::new(0.5, 0.0, 1.0));
            let (cart, hub) = (world.add_body(&cart).unwrap(), add_hub(world, at));
            let strut = JointDef::slider(at, Vec3::X).unwrap().motor(Motor::spring(0.0, 3.0, 1.0));
            world.add_joint(cart, hub, &strut).unwrap();
            hub
        });
        assert!((spin - 10.0).abs() < 0.05, "{depth} m deep in a {kind:?} cart: {spin}");
    }
}

#[test]
fn a_wheel_that_is_pressed_against_its_cart_is_braked() {
    let spin = spin_of_a_wheel(0.0, |world, at| {
        let (cart, hub) =
            (world.add_body(&cube(0.0, 0.0).mass(500.0)).unwrap(), add_hub(world, at));
        let clamp = JointDef::slider(at, Vec3::Y).unwrap().motor(Motor::speed(-1.0, 200.0));
        world.add_joint(cart, hub, &clamp).unwrap();
        hub
    });
    assert!(spin < 0.05, "{spin}");
}

/// Each is welded to the next alone, and the last come round to overlap the first.
fn welded_ring(world: &mut World, count: u16, weld: impl Fn(u16, Vec3) -> JointDef) -> Vec<BodyId> {
    let place = |it: u16| {
        let (sine, cosine) =
            libm::sincosf(std::f32::consts::TAU * f32::from(it) / f32::from(count));
        Vec3::new(cosine, 0.0, sine) * f32::from(count) * 0.15 + Vec3::Y * 0.6
    };
    let ids = Vec::from_iter(
        (0..count).map(|it| world.add_body(&ball(0.0, 0.0).position(place(it))).unwrap()),
    );
    for (it, pair) in (1..).zip(ids.windows(2)) {
        world.add_joint(pair[0], pair[1], &weld(it, place(it))).unwrap();
    }
    ids
}

#[test]
fn bodies_that_are_welded_into_each_other_lie_still_and_sleep() {
    for count in [8, 60] {
        let mut world = on_ground();
        let ids = welded_ring(&mut world, count, |_, at| JointDef::fixed(at));
        // A second weld makes a loop, whose joints give a little to a contact that strains them.
        world.add_joint(ids[1], ids[2], &JointDef::fixed(Vec3::ZERO)).unwrap();
        let ends = |world: &World| {
            [ids[0], ids[ids.len() - 1]].map(|id| world.body(id).unwrap().position())
        };
        let before = ends(&world);
        run(&mut world, 90);
        assert!(world.body(ids[0]).unwrap().is_asleep(), "{count} balls");
        for (now, before) in ends(&world).into_iter().zip(before) {
            assert_near(now, (before - Vec3::Y * 0.1).into(), 0.001);
        }
    }
}

#[test]
fn bodies_that_are_welded_into_each_other_part_once_a_weld_breaks() {
    let mut world = on_ground();
    let weld = |it, at| JointDef::fixed(at).breaks_at(if it == 7 { 500.0 } else { 1e9 }, 1e9);
    let ids = welded_ring(&mut world, 8, weld);
    run(&mut world, 60);
    world.apply_impulse(ids[7], Vec3::Y * 15.0, world.body(ids[7]).unwrap().position()).unwrap();
    run(&mut world, 60);
    let [first, last] = [ids[0], ids[7]].map(|id| world.body(id).unwrap().position());
    assert!(first.distance(last) > 0.998, "{first} and {last}");
}
