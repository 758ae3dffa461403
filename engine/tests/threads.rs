//! With the `parallel` feature, the bits do not depend on the number of threads.

use firkin_engine::glam::Vec3;
use firkin_engine::*;

/// The snapshot at every tick of 300 bodies, some of them joined, that fall, rest, sleep and are woken.
fn history() -> Result<Vec<Vec<u8>>, Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default())?;
    let mut world = World::new(map.build(), WorldSettings::default())?;
    let shapes =
        [Shape::cuboid(Vec3::splat(0.6))?, Shape::cylinder(0.3, 0.3)?, Shape::sphere(0.3)?];
    for index in 0..300_u16 {
        let [x, y, z] = [index % 10, index / 100, index / 10 % 10].map(f32::from);
        let shape = shapes[usize::from(index % 7) / 3].clone();
        let at = Vec3::new(x + 0.05 * y, 0.7 * y + 0.3, z);
        let id = world.add_body(&BodyDef::new(shape).position(at))?;
        if index % 9 == 1 {
            let rope = JointDef::distance([at - Vec3::X, at]).limits(0.0, 1.1).breaks_at(9e4, 9e4);
            world.add_joint(BodyId::from_bits((index - 1).into()), id, &rope)?;
        }
    }
    let ball = BodyDef::new(Shape::sphere(1.0)?).position(Vec3::new(-2.0, 1.0, 4.0));
    let mut snapshots = Vec::new();
    for tick in 0..150 {
        if tick == 100 {
            assert!(world.bodies().any(|(_, body)| body.is_asleep()));
            world.add_body(&ball.clone().velocity(Vec3::X * 12.0))?;
        }
        world.step();
        snapshots.push(world.snapshot());
    }
    Ok(snapshots)
}

/// The same of one heap that is large enough to be cut in four, and half of which is on a turntable.
/// The world is restored before each tick of a run on two threads.
fn history_of_a_heap() -> Result<Vec<Vec<u8>>, Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default())?;
    let mut world = World::new(map.build(), WorldSettings::default())?;
    let table = BodyDef::new(Shape::cylinder(4.0, 0.01)?).kind(BodyKind::Kinematic);
    world.add_body(&table.position(Vec3::new(4.0, -0.009, 4.0)).spin(Vec3::Y))?;
    let shapes = [Shape::cuboid(Vec3::splat(0.5))?, Shape::sphere(0.25)?];
    for index in 0..1_083_u16 {
        let at = Vec3::from([index % 19, index / 361, index / 19 % 19].map(f32::from)) * 0.502;
        let body = BodyDef::new(shapes[usize::from(index % 5 == 0)].clone());
        world.add_body(&body.position(at + Vec3::new(0.1 * at.y, 0.26, 0.0)))?;
    }
    let tick = |_| {
        if rayon::current_num_threads() == 2 {
            world.restore(&world.snapshot()).unwrap();
        }
        world.step();
        world.snapshot()
    };
    Ok((0..20).map(tick).collect())
}

fn is_the_same_on_any_threads(history: fn() -> Result<Vec<Vec<u8>>, Error>) -> bool {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(history).unwrap()
    });
    one == two && one == five
}

#[test]
fn two_threads_and_five_give_the_bits_of_one() {
    assert!(is_the_same_on_any_threads(history));
}

#[test]
fn so_do_they_within_one_heap() {
    assert!(is_the_same_on_any_threads(history_of_a_heap));
}
