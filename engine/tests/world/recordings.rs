use std::io;
use std::sync::{Arc, Mutex};

use super::*;

/// A file that can be read while it is written, and that is full at so many bytes.
#[derive(Clone)]
struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    fn new() -> Self {
        Self(Arc::default(), usize::MAX)
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl io::Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut held = self.0.lock().unwrap();
        if held.len() + bytes.len() > self.1 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        held.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn slope() -> Map {
    let (mut map, ice) = (MapBuilder::new(), Material::new(0.1, 0.3).unwrap());
    map.add_height_field(&[0.0, 0.2, 0.5, 0.1, 0.3, 0.9], 3, Vec3::NEG_Z, Vec2::splat(2.0), ice)
        .unwrap();
    map.add_one_way_mesh(
        &[Vec3::Y, Vec3::ONE, Vec3::X, Vec3::X],
        &[[0, 3, 2], [0, 1, 2]],
        Material::default(),
    )
    .unwrap();
    map.add_water(Vec3::ZERO, Vec3::splat(3.0)).unwrap();
    map.build()
}

/// Makes every call that a world takes, with a tick after each. Returns the state after each tick.
fn tell_everything(world: &mut World) -> Result<Vec<Vec<u8>>, Error> {
    let mut states = Vec::new();
    macro_rules! told {
        ($($call:tt)*) => {{
            let result = world.$($call)*?;
            world.step();
            states.push(world.snapshot());
            result
        }};
    }
    let knob = ColliderDef::new(wedge()).position(Vec3::X).density(90.0).filter(Filter::new(2, !4));
    let a =
        told!(add_body(&BodyDef::compound([knob.clone()]).inertia(Vec3::ONE).user_data(1 << 40)));
    let b = told!(add_body(
        &cube(0.0, 2.0).velocity(Vec3::X * -0.0).locked_rotation([true, false, false])
    ));
    let piece = told!(add_piece(&slope(), Vec3::Y * 0.1, QUARTER));
    told!(set_piece_user_data(piece, 5));
    let saved = world.snapshot();
    told!(set_motion(a, Vec3::Y, Vec3::X));
    told!(set_pose(a, Vec3::ONE, Quat::from_xyzw(1.0, 2.0, 3.0, 4.0)));
    told!(set_filter(b, Filter::new(4, !0)));
    let part = told!(add_collider(b, &knob));
    told!(remove_collider(b, part));
    told!(set_mass(a, 7.0));
    told!(set_material(a, Material::new(0.9, 0.2)?.with_friction_rule(Combine::Maximum)));
    told!(set_damping(a, 0.1, 0.2));
    told!(set_gravity_scale(a, 0.5));
    told!(set_buoyancy(a, 0.01));
    told!(set_user_data(a, 9));
    told!(set_gravity(Vec3::NEG_ONE));
    told!(apply_impulse(a, Vec3::X, Vec3::Y));
    told!(apply_angular_impulse(a, Vec3::Z));
    told!(apply_force(a, Vec3::Y, Vec3::Z));
    told!(apply_torque(a, Vec3::X));
    let joint = told!(add_joint(a, b, &JointDef::hinge(Vec3::Y, Vec3::X)?));
    told!(set_motor(joint, Axis::AboutX, Some(Motor::spring(0.1, 2.0, 1.0))));
    told!(set_limits(joint, Axis::AboutX, Some([-1.0, 1.0])));
    told!(set_joint_friction(joint, Axis::AboutX, 2.0));
    told!(set_joint_user_data(joint, 3));
    told!(remove_joint(joint));
    told!(add_joint(None, b, &JointDef::ball(Vec3::Y)));
    told!(set_kind(a, BodyKind::Kinematic));
    told!(set_target(a, Vec3::ONE * 1.1, QUARTER));
    told!(place_piece(piece, Vec3::X, Quat::IDENTITY));
    told!(remove_piece(piece));
    assert!(world.set_mass(b, f32::NAN).is_err());
    told!(remove_body(b));
    told!(restore(&saved));
    Ok(states)
}

/// Begun in mid-game, with a piece in the map and a body in contact.
fn recorded() -> (Vec<u8>, Vec<Vec<u8>>) {
    let (mut world, disk) = (on_ground(), Disk::new());
    world.add_piece(&slope(), Vec3::X * 9.0, Quat::IDENTITY).unwrap();
    world.add_body(&cube(10.0, 1.0)).unwrap();
    run(&mut world, 9);
    world.record(disk.clone()).unwrap();
    let states = tell_everything(&mut world).unwrap();
    run(&mut world.clone(), 3);
    drop(world);
    (disk.bytes(), states)
}

/// The states that it plays, and how it ends.
fn played(bytes: &[u8]) -> Result<(Vec<Vec<u8>>, Replay), RecordingError> {
    let (mut replay, mut states) = (Replay::new(bytes.to_vec())?, Vec::new());
    while replay.tick()? {
        states.push(replay.server().world().snapshot());
    }
    Ok((states, replay))
}

#[test]
fn all_that_a_world_is_told_plays_again_bit_for_bit() {
    let (bytes, states) = recorded();
    let (again, replay) = played(&bytes).unwrap();
    assert!(again == states);
    assert_eq!(
        (replay.checked_ticks(), replay.first_difference(), replay.is_whole()),
        (33, None, true)
    );
}

#[test]
fn all_that_a_server_is_told_plays_again_bit_for_bit_even_if_only_its_world_was_set_recording()
-> Result<(), Error> {
    for is_by_its_world in [false, true] {
        let (mut server, disk, mut states) =
            (Server::new(on_ground(), PlayerSettings::default())?, Disk::new(), Vec::new());
        let first = server.add_player(Vec3::X * 5.0)?;
        server.world_mut().add_body(&cube(-5.0, 0.5).kind(BodyKind::Fixed))?;
        if is_by_its_world {
            server.world_mut().record(disk.clone())
        } else {
            server.record(disk.clone())
        }
        .unwrap();
        macro_rules! told {
            ($call:expr) => {{
                let result = $call;
                server.tick();
                states.push(server.snapshot());
                result
            }};
        }
        let mut settings = PlayerSettings::default();
        (settings.mass, settings.solid) = (Some(70.0), true);
        told!(server.player_mut(first)?.set_dead(true));
        let id = told!(server.add_player(Vec3::ZERO)?);
        let body = told!(server.world_mut().add_body(&cube(1.0, 0.5))?);
        let saved = server.snapshot();
        told!(server.set_command(id, Command::moving(Vec2::Y)?.sprint(true))?);
        told!(server.set_player_settings(id, settings)?);
        assert!(told!(server.hold(id, body, Vec3::X, Some(QUARTER))?));
        told!(server.release(id)?);
        told!(server.hold(id, body, Vec3::X, None)?);
        told!(server.throw(id, Vec3::X)?);
        told!(server.launch_player(id, Vec3::ONE)?);
        told!(server.apply_player_impulse(id, Vec3::X * 99.0)?);
        told!(server.teleport_player(id, Vec3::Z)?);
        told!(server.set_user_data(id, 7)?);
        told!(*server.player_mut(first)? = PlayerState::crouching(Vec3::NEG_Z)?);
        let [mover, rider] = told!([3.0, 6.0].map(|y| {
            server.add_mover(&MoverDef::new(Vec3::splat(0.5)).position(Vec3::Y * y)).unwrap()
        }));
        told!((
            server.mover_mut(mover)?.steer(Vec2::X)?,
            server.mover_mut(rider)?.set_velocity(Vec3::Y)?
        ));
        told!((
            server.mover_mut(mover)?.set_position(Vec3::new(-5.0, 0.6, 0.1))?,
            assert!(server.eject_from_solid(mover)?)
        ));
        told!(server.attach(rider, mover, Vec3::Y)?);
        told!(server.set_user_data(rider, 8)?);
        told!(server.detach(rider)?);
        told!(server.set_separation(false));
        told!((server.mover_mut(rider)?.steer(Vec2::Y)?, server.remove_mover(rider)?));
        told!(server.remove_player(first)?);
        told!(server.restore(&saved)?);
        server.stop_recording().unwrap();
        let mut replay = Replay::new(disk.bytes()).unwrap();
        for state in &states {
            assert!(
                replay.tick().unwrap() && replay.server().snapshot() == *state,
                "tick {}",
                replay.ticks()
            );
        }
        assert_eq!((replay.tick(), replay.first_difference()), (Ok(false), None));
    }
    Ok(())
}

#[test]
fn a_replay_that_takes_another_course_names_the_first_tick_that_differs() {
    let mut replay = Replay::new(recorded().0).unwrap();
    while replay.tick().unwrap() {
        if replay.ticks() == 5 {
            let nudged = Vec3::new(0.0, -9.810_1, 0.0);
            replay.server_mut().world_mut().set_gravity(nudged).unwrap();
        }
    }
    assert_eq!(replay.first_difference(), Some(6));
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_up_to_the_cut_even_with_zeros_after_it() {
    let ((bytes, states), mut counts) = (recorded(), Vec::new());
    for length in (6..bytes.len()).step_by(11) {
        for padding in [0, 4_096] {
            match played(&[&bytes[..length], &vec![0; padding]].concat()) {
                Ok((again, replay)) => {
                    assert!(states.starts_with(&again) && !replay.is_whole());
                    counts.push(again.len());
                }
                Err(error) => assert!(
                    error == RecordingError::Empty && counts.is_empty(),
                    "{error} at {length}"
                ),
            }
        }
    }
    counts.dedup();
    assert_eq!(counts, Vec::from_iter(0..=33));
}

#[test]
fn damage_anywhere_in_a_recording_is_refused_and_never_taken_for_a_cut() {
    let (mut bytes, _) = recorded();
    for place in (0..bytes.len()).step_by(7) {
        bytes[place] ^= 0x10;
        assert!(played(&bytes).is_err(), "byte {place}");
        bytes[place] ^= 0x10;
    }
    bytes[4] = 2;
    assert_eq!(played(&bytes).unwrap_err(), RecordingError::Newer);
    assert_eq!(played(b"ticks = 3").unwrap_err(), RecordingError::NotARecording);
}

#[test]
fn a_tick_with_no_calls_takes_thirteen_bytes_and_a_full_disk_stops_only_the_recording() {
    let (mut world, disk) = (on_ground(), Disk(Arc::default(), 2_000));
    world.add_body(&cube(0.0, 9.0)).unwrap();
    world.record(disk.clone()).unwrap();
    world.step();
    let start = disk.bytes().len();
    run(&mut world, 10);
    assert!(disk.bytes().len() - start == 130 && world.is_recording());
    run(&mut world, 200);
    assert!(!world.is_recording());
    assert_eq!(world.stop_recording().unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert!(played(&disk.bytes()).unwrap().0.len() > 100);
    assert!(world.record(Disk(Arc::default(), 9)).is_err() && !world.is_recording());
}

#[test]
fn a_change_to_a_player_just_before_the_end_is_recorded() {
    for is_by_starting_another in [false, true] {
        let mut server = Server::new(on_ground(), PlayerSettings::default()).unwrap();
        let (id, disk) = (server.add_player(Vec3::ZERO).unwrap(), Disk::new());
        server.record(disk.clone()).unwrap();
        server.tick();
        server.player_mut(id).unwrap().set_dead(true);
        if is_by_starting_another { server.record(Disk::new()) } else { server.stop_recording() }
            .unwrap();
        assert!(played(&disk.bytes()).unwrap().1.server().snapshot() == server.snapshot());
    }
}
