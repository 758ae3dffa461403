//! World files: what is written reads back, and no other bytes get past the reader or panic it.

use firkin_engine::glam::Quat;
use firkin_engine::level::{Bound, Level, Mesh, Prop, PropShape, Spawn, Water, WorldFileError};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::snapshots::resealed;
use super::*;

/// Written by version 1, from [`busy_level`]. Every later release must read it.
const VERSION_1: &[u8] = include_bytes!("../fixtures/level-1.world");

/// The same for version 2, from [`jointed_level`].
const VERSION_2: &[u8] = include_bytes!("../fixtures/level-2.world");

/// With something of all that version 2 adds.
fn jointed_level() -> Level {
    let mut level = busy_level();
    let sticky = Material::default().with_friction_rule(Combine::Maximum);
    level.meshes[0].material = sticky.with_restitution_rule(Combine::Average);
    let mut parts = vec![level::Part::new(PropShape::Sphere { radius: 0.5 }); 2];
    (parts[1].position, parts[1].material) = (Vec3::X, sticky);
    (parts[1].filter, parts[1].is_sensor) = (Filter::new(2, 6), true);
    let mut toy = Prop::new("toy", PropShape::Compound { parts });
    (toy.position, toy.centre_of_mass, toy.inertia) =
        (Vec3::Y * 9.0, Some(Vec3::Z), Some(Vec3::ONE));
    (toy.gravity_scale, toy.locked_rotation) = (0.5, [true, false, false]);
    level.props.push(toy);
    let hinge = JointDef::hinge(Vec3::Y * 9.5, Vec3::Z).unwrap().limits(-1.0, 2.0).friction(3.0);
    let hinge = hinge.motor(Motor::spring(0.5, 2.0, 0.25)).breaks_at(1e6, f32::INFINITY);
    level.joints.push(level::Joint::new("hinge", None, level.props.len() as u32 - 1, hinge));
    level
}

#[test]
fn the_file_of_version_2_reads_as_its_level_and_makes_its_joints() {
    assert_eq!(Level::from_bytes(VERSION_2), Ok(jointed_level()));
    assert_eq!(jointed_level().to_bytes().unwrap(), VERSION_2);
    assert_eq!(jointed_level().world().unwrap().joints().count(), 1);
    let mut level = jointed_level();
    level.joints[0].first = Some(99);
    assert!(level.check().unwrap_err().to_string().starts_with("\"hinge\": body 99"));
}

/// Something of all that version 1 holds.
fn busy_level() -> Level {
    let rough = Material::new(0.8, 0.25).unwrap().with_rolling_resistance(0.125).unwrap();
    let floor = [[-9., 0., -9.], [-9., 0., 9.], [9., 0., 9.], [9., 0., -9.]].map(Vec3::from);
    let mut level = Level::default();
    level.gravity = Vec3::new(0.0, -4.0, 0.5);
    level.meshes.push(Mesh::new(floor.into(), vec![[0, 1, 2], [0, 2, 3]], rough));
    level.bounds.push(Bound::new(Vec3::X * -8.0, Vec3::X, Material::default()));
    level.waters.push(Water::new(Vec3::new(5.0, 1.0, 5.0), Vec3::new(1.0, 2.0, 3.0)));
    level.spawns.push(Spawn::new("größte Tür", Vec3::new(1.0, 0.0, 2.0), Vec3::NEG_Z));
    let shapes = [
        PropShape::Sphere { radius: 0.5 },
        PropShape::Capsule { radius: 0.25, half_length: 0.5 },
        PropShape::Box { size: Vec3::new(0.5, 1.0, 1.5) },
        PropShape::Hull { points: vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] },
        PropShape::Cylinder { radius: 0.5, half_length: 0.25 },
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        let mut prop = Prop::new(format!("prop{number}"), shape);
        prop.position = Vec3::new(2.0 * number as f32 - 4.0, 2.0, 0.0);
        level.props.push(prop);
    }
    let [ball, capsule, cuboid, ..] = &mut level.props[..] else { unreachable!() };
    (ball.mass, ball.material, ball.linear_damping) = (Some(3.0), rough, 0.5);
    (ball.velocity, ball.spin, ball.angular_damping) = (Vec3::Z, Vec3::X * 2.0, 0.25);
    (capsule.kind, cuboid.kind) = (BodyKind::Kinematic, BodyKind::Fixed);
    cuboid.rotation = Quat::from_xyzw(0.5, -0.5, 0.5, 0.5);
    level
}

#[test]
fn the_file_of_version_1_reads_as_its_level_and_is_written_the_same() {
    assert_eq!(Level::from_bytes(VERSION_1), Ok(busy_level()));
    assert_eq!(busy_level().to_bytes().unwrap(), VERSION_1);
}

#[test]
fn a_level_s_world_has_its_gravity_its_map_and_its_props_in_order() {
    let level = busy_level();
    let mut world = level.world().unwrap();
    assert_eq!((world.settings().gravity, world.map().triangle_count()), (level.gravity, 2));
    let wall = world.solids().ray(Vec3::Y * 9.0, Vec3::X * -20.0).unwrap().unwrap();
    assert_eq!((wall.struck, world.bodies().count()), (Struck::Bound(0), 5));
    for (prop, (_, body)) in level.props.iter().zip(world.bodies()) {
        assert_eq!((body.shape(), body.kind()), (&prop.shape.shape().unwrap(), prop.kind));
        assert_eq!((body.position(), body.rotation()), (prop.position, prop.rotation));
        assert_eq!((body.velocity(), body.spin()), (prop.velocity, prop.spin));
        assert_eq!(body.material(), prop.material);
    }
    world.step();
    let (_, ball) = world.bodies().next().unwrap();
    assert_eq!(ball.mass(), 3.0);
    assert!((ball.spin().x - (2.0 - 0.5 / 60.0)).abs() < 1e-4, "{}", ball.spin());

    let mut server = Server::new(world, PlayerSettings::default()).unwrap();
    let swimmer = server.add_player(Vec3::new(5.0, 0.0, 5.0)).unwrap();
    server.tick();
    assert!(server.player(swimmer).unwrap().is_swimming());
}

#[test]
fn a_file_cut_anywhere_is_truncated_and_any_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert_eq!(Level::from_bytes(&VERSION_1[..length]), Err(WorldFileError::Truncated(length)));
        for bit in 0..8 {
            let mut bytes = VERSION_1.to_vec();
            bytes[length] ^= 1 << bit;
            match (length, Level::from_bytes(&bytes).unwrap_err()) {
                (..8, WorldFileError::NotAWorldFile) | (8.., WorldFileError::Damaged) => {}
                (12..16, WorldFileError::Truncated(_)) => {}
                other => panic!("{other:?}"),
            }
        }
    }
}

#[test]
fn newer_oversized_and_padded_files_are_each_refused_as_such() {
    let refusal = |edit: fn(&mut Vec<u8>)| {
        let mut bytes = VERSION_1.to_vec();
        edit(&mut bytes);
        Level::from_bytes(&resealed(bytes)).unwrap_err()
    };
    assert_eq!(refusal(|bytes| bytes[8] = 3), WorldFileError::Newer(3));
    assert_eq!(refusal(|bytes| bytes[8] = 0), WorldFileError::Malformed("version"));
    assert_eq!(refusal(|bytes| bytes[12] -= 1), WorldFileError::Malformed("length"));
    let pad = |bytes: &mut Vec<u8>| {
        bytes.push(0);
        bytes[12] += 1;
    };
    assert_eq!(refusal(pad), WorldFileError::Malformed("length"));

    let mut huge = vec![0; limits::MAX_WORLD_FILE_BYTES + 1];
    huge[..VERSION_1.len()].copy_from_slice(VERSION_1);
    assert_eq!(Level::from_bytes(&huge), Err(WorldFileError::TooLarge));
}

#[test]
fn a_level_that_makes_no_world_is_not_written_and_the_culprit_is_named() {
    let refuse = |edit: fn(&mut Level), why: &str| {
        let mut level = busy_level();
        edit(&mut level);
        let refusal = level.to_bytes().unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    };
    refuse(|it| it.props[3].mass = Some(0.0), "\"prop3\": mass is 0");
    refuse(|it| it.props[2].velocity = Vec3::X, "\"prop2\": a fixed body cannot move");
    refuse(|it| it.spawns[0].feet.x = f32::NAN, "Tür\": position is NaN");
    refuse(|it| it.spawns[0].facing.y = 1.0, "Tür\": facing");
    refuse(|it| it.spawns[0].name = "prop1".into(), "\"prop1\" is repeated");
    refuse(|it| it.props[0].name = "a\nb".into(), "printable");
    refuse(|it| it.props[0].name.clear(), "printable");
    refuse(|it| it.meshes[0].triangles[1][2] = 4, "uses vertex 4");
    refuse(|it| it.gravity.y = 1e9, "gravity");
    refuse(|it| it.spawns = vec![it.spawns[0].clone(); 100_001], "too many spawns");
}

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn forged_content_is_refused_or_makes_a_world_that_steps(
        edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = VERSION_1.to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes[16..]) = byte;
        }
        if let Ok(level) = Level::from_bytes(&resealed(bytes)) {
            prop_assert_eq!(&Level::from_bytes(&level.to_bytes()?)?, &level);
            level.world()?.step();
        }
    }

    #[test]
    fn noise_in_a_sound_envelope_does_not_panic(noise in prop::collection::vec(0..6_u8, 0..200)) {
        let length = (16 + noise.len() as u32 + 8).to_le_bytes();
        let bytes = resealed([&VERSION_1[..12], &length, &noise, &[0; 8]].concat());
        prop_assert!(Level::from_bytes(&bytes).ok().is_none_or(|level| level.world().is_ok()));
    }
}
