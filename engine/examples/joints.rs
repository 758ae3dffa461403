//! A door, a ragdoll and a cart. `docs/joints.md` shows the three functions that make them.

use firkin_engine::glam::{Quat, Vec3, vec3};
use firkin_engine::*;

/// A quarter turn about Z, which lays a cylinder along X.
const ON_ITS_SIDE: Quat = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0);

fn door(world: &mut World) -> Result<(BodyId, JointId), Error> {
    let leaf = BodyDef::new(Shape::cuboid(vec3(1.0, 2.0, 0.05))?).mass(25.0);
    let leaf = world.add_body(&leaf.position(vec3(0.5, 1.05, 0.0)))?;
    let closer = Motor::spring(0.0, 0.5, 1.0);
    let hinge = JointDef::hinge(Vec3::Y, Vec3::Y)?.limits(-1.6, 1.6).motor(closer);
    Ok((leaf, world.add_joint(None, leaf, &hinge)?))
}

fn ragdoll(world: &mut World, hips: Vec3) -> Result<(), Error> {
    let mut limb = |parent, top: Vec3, radius, length: f32| {
        let shape = Shape::capsule(radius, 0.5 * length - radius)?;
        let body = world.add_body(&BodyDef::new(shape).position(top - Vec3::Y * 0.5 * length))?;
        if let Some((parent, joint)) = parent {
            world.add_joint(Some(parent), body, &JointDef::friction(joint, 0.5))?;
        }
        Ok::<_, Error>(body)
    };
    let socket = |at| Ok::<_, Error>(JointDef::ball(at).axis(Vec3::Y)?.limits(-0.5, 0.5));
    let neck = hips + Vec3::Y * 0.6;
    let trunk = limb(None, neck, 0.15, 0.6)?;
    limb(Some((trunk, socket(neck)?.swing_limit(0.6))), neck + Vec3::Y * 0.25, 0.1, 0.25)?;
    for side in [Vec3::X, Vec3::NEG_X] {
        for (top, length) in [(hips + side * 0.1, 0.45), (neck + side * 0.22, 0.28)] {
            let upper = limb(Some((trunk, socket(top)?.swing_limit(1.4))), top, 0.06, length)?;
            let knee = top - Vec3::Y * length;
            let hinge = JointDef::hinge(knee, Vec3::X)?.limits(0.0, 2.4);
            limb(Some((upper, hinge)), knee, 0.05, length)?;
        }
    }
    Ok(())
}

fn cart(world: &mut World, at: Vec3) -> Result<BodyId, Error> {
    let bed = ColliderDef::new(Shape::cuboid(vec3(1.0, 0.1, 2.0))?);
    let seat = ColliderDef::new(Shape::cuboid(Vec3::splat(0.4))?).position(vec3(0.0, 0.25, 0.5));
    let cart = world.add_body(&BodyDef::compound([bed, seat]).mass(200.0).position(at))?;
    for (x, z) in [(-0.6, -0.8), (0.6, -0.8), (-0.6, 0.8), (0.6, 0.8)] {
        let (hub, wheel) = (at + vec3(x, 0.0, z), BodyDef::new(Shape::cylinder(0.3, 0.05)?));
        let wheel = world.add_body(&wheel.mass(5.0).position(hub).rotation(ON_ITS_SIDE))?;
        let axle = JointDef::hinge(hub, Vec3::X)?.motor(Motor::speed(10.0, 50.0));
        world.add_joint(cart, wheel, &axle)?;
    }
    Ok(cart)
}

fn main() -> Result<(), Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default().with_rolling_resistance(0.02)?)?;
    let mut world = World::new(map.build(), WorldSettings::default())?;
    ragdoll(&mut world, vec3(-4.0, 2.0, 0.0))?;
    let limbs: Vec<_> = world.bodies().map(|(id, _)| id).collect();
    let (leaf, hinge) = door(&mut world)?;
    let cart = cart(&mut world, vec3(4.0, 0.3, 0.0))?;

    world.apply_impulse(leaf, Vec3::Z * -500.0, vec3(0.9, 1.0, 0.0))?;
    world.apply_impulse(limbs[0], Vec3::Z * 30.0, vec3(-4.0, 2.5, 0.0))?;
    let mut angles = Vec::new();
    for _ in 0..600 {
        world.step();
        angles.push(world.joint_position(hinge, Axis::AboutX)?);
    }
    let widest = angles.iter().copied().max_by(f32::total_cmp).unwrap_or(0.0);
    let (angle, speed) = (angles[angles.len() - 1], world.body(cart)?.velocity().z);
    println!(
        "The door opened to {widest:.2} rad, and is at {angle:.2}. The cart does {speed:.2} m/s."
    );
    assert!((1.55..1.61).contains(&widest) && angle.abs() < 0.03 && (speed - 3.0).abs() < 0.01);
    assert!(limbs.iter().all(|&id| world.body(id).is_ok_and(|limb| limb.is_asleep())));
    Ok(())
}

#[test]
fn the_door_shuts_the_ragdoll_sleeps_and_the_cart_drives() {
    main().unwrap();
}

#[test]
fn the_page_shows_this_code() {
    let (page, code) = (include_str!("../../docs/joints.md"), include_str!("joints.rs"));
    let shown = page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next());
    assert_eq!(shown.filter(|block| code.contains(block)).count(), 3);
}
