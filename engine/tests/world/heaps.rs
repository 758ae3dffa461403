//! Islands of hundreds of bodies, which take shortcuts that a small one does not.

use firkin_engine::glam::{Quat, Vec3};
use firkin_engine::*;

const SIDE: f32 = 0.5;

fn world_with_a_floor(height: f32) -> Result<World, Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::Y * height, Vec3::Y, Material::default())?;
    World::new(map.build(), WorldSettings::default())
}

/// One layer of 12 by 12 crates that touch, with their feet at a height of nothing.
fn pave(world: &mut World) -> Result<Vec<BodyId>, Error> {
    let shape = Shape::cuboid(Vec3::splat(SIDE))?;
    let at = |index: u8| Vec3::new((index % 12).into(), 0.5, (index / 12).into()) * SIDE;
    (0..144)
        .map(|it| world.add_body(&BodyDef::new(shape.clone()).mass(10.0).position(at(it))))
        .collect()
}

/// A ball that spins on the first crate, and so keeps the heap astir.
fn stir(world: &mut World) -> Result<BodyId, Error> {
    let ball = BodyDef::new(Shape::sphere(0.1)?).mass(1.0).position(Vec3::Y * (SIDE + 0.1));
    world.add_body(&ball.spin(Vec3::Y * 20.0))
}

#[test]
fn a_heap_in_flight_falls_exactly() -> Result<(), Error> {
    let mut world = world_with_a_floor(-100.0)?;
    let crates = pave(&mut world)?;
    stir(&mut world)?;
    (0..60).for_each(|_| world.step());
    for id in crates {
        let fallen = 0.5 * SIDE - world.body(id)?.position().y;
        assert!((fallen - 0.5 * 9.81).abs() < 1e-3, "{fallen}");
    }
    Ok(())
}

#[test]
fn a_heap_that_is_astir_has_its_weight_and_what_slides_on_it_slows_by_its_friction()
-> Result<(), Error> {
    let mut world = world_with_a_floor(0.0)?;
    let crates = pave(&mut world)?;
    stir(&mut world)?;
    let tray = BodyDef::new(Shape::cuboid(Vec3::new(0.8, 0.1, 0.8))?).mass(1.0);
    let tray =
        world.add_body(&tray.position(Vec3::new(2.0, 0.05, 6.155)).velocity(Vec3::X * 3.0))?;
    (0..20).for_each(|_| world.step());
    let braking = (3.0 - world.body(tray)?.velocity().x) * 3.0;
    let friction = Material::default().friction();
    assert!((braking / (friction * 9.81) - 1.0).abs() < 0.01, "{braking}");
    let borne: f32 = world.contacts_of(crates[77])?.iter().filter_map(|it| it.force).sum();
    assert!((borne / 98.1 - 1.0).abs() < 0.01, "{borne}");
    Ok(())
}

#[test]
fn a_ball_bounces_on_a_heap_that_is_astir() -> Result<(), Error> {
    let mut world = world_with_a_floor(0.0)?;
    pave(&mut world)?;
    stir(&mut world)?;
    let rubber = Material::new(0.5, 0.8)?;
    let ball =
        BodyDef::new(Shape::sphere(0.1)?).mass(0.1).material(rubber).velocity(Vec3::Y * -4.0);
    let ball = world.add_body(&ball.position(Vec3::new(3.0, 1.0, 3.0)))?;
    (0..8).for_each(|_| world.step());
    assert!(world.body(ball)?.velocity().y > 2.5, "{}", world.body(ball)?.velocity());
    Ok(())
}

/// A club knocks a pellet at a post. It is nowhere near the post until then, and would be past it as that tick ends.
#[test]
fn what_is_knocked_across_a_heap_meets_what_is_in_its_way() -> Result<(), Error> {
    let mut world = world_with_a_floor(0.0)?;
    pave(&mut world)?;
    let top = Vec3::new(3.0, SIDE + 0.1, 3.0);
    world.add_body(&BodyDef::new(Shape::sphere(0.1)?).mass(0.1).position(top))?;
    let post = BodyDef::new(Shape::cuboid(Vec3::new(0.1, 0.4, 1.2))?).mass(5.0);
    let post = world.add_body(&post.position(top + Vec3::new(0.3, 0.1, 0.5)))?;
    let club = BodyDef::new(Shape::cuboid(Vec3::splat(0.2))?).mass(50.0).velocity(Vec3::Z * 100.0);
    let slant = Quat::from_xyzw(0.0, 0.382_683_43, 0.0, 0.923_879_5);
    world.add_body(&club.rotation(slant).position(top + Vec3::new(-0.14, 0.001, -0.15)))?;
    world.step();
    let knocked = world.body(post)?.velocity().x;
    assert!(knocked > 0.1, "{knocked}");
    Ok(())
}
