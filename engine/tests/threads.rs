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

#[test]
fn two_threads_and_five_give_the_bits_of_one() {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(history).unwrap()
    });
    assert!(one == two && one == five);
}
