//! A light part that is welded to a heavy body, and is given what is meant for both.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::scene::{Body, Change, Hold, Joint, JointKind, Scene};

pub fn probes() -> Vec<Probe> {
    vec![blows(), brackets(), handles()]
}

/// A cube of 0.5 m on the origin, with a part of 4 cm on top that is `ratio` times as light.
fn with_case(scene: Scene, mass: f64, ratio: f64) -> Scene {
    let part = Body::new("part", cuboid(DVec3::splat(0.04))).mass(mass / ratio).at(DVec3::Y * 0.52);
    let weld = Joint::new(JointKind::Fixed, Some("crate"), "part", DVec3::Y * 0.5);
    scene.with_body(crate_on(DVec3::ZERO, 0.5, mass)).with_body(part).with_joint(weld)
}

/// Gives the velocity of the centre of mass, and the spin.
fn blow(draw: &mut Draw) -> Case<[f64; 2]> {
    let (mass, ratio, rate) = (draw.scale(1.0, 500.0), draw.scale(100.0, 1_000.0), any_rate(draw));
    let (speed, spin) = (draw.range(1.0, 30.0), draw.range(0.5, 5.0));
    let inertia = mass * (0.5 * 0.5 + 0.04 * 0.04 / ratio) / 6.0;
    let [linear, angular] = [(mass + mass / ratio) * speed, inertia * spin].map(|it| DVec3::Y * it);
    let change = match draw.index() % 2 {
        0 => Change {
            impulse: Some(linear.as_vec3()),
            angular_impulse: Some(angular.as_vec3()),
            ..Change::default()
        },
        _ => {
            let [force, torque] =
                [linear, angular].map(|it| Some((it * f64::from(rate)).as_vec3()));
            Change { force, torque, ..Change::default() }
        }
    };
    let scene = with_case(in_space(3).rate(rate), mass, ratio).with_change(0, "part", change);
    Case::new(scene, draw.yaw()).given([speed, spin])
}

fn blows() -> Probe {
    simulated(
        "welded-blows",
        "An impulse, or a tick of a force, moves the whole as it should, though it is far past the \
         limits of the light part that takes it",
        blow,
        |run, &[speed, spin], record| {
            record.figure("speed_share", run.end("crate").velocity.y / speed);
            record.figure("spin_share", run.end("crate").spin.y / spin);
        },
    )
    .rules(&["weldments"])
    .figure(number("speed_share").within(1.0, 0.001))
    .figure(number("spin_share").within(1.0, 0.005))
    .build()
}

fn brackets() -> Probe {
    holding_joints(simulated(
        "brackets",
        "A steady torque on the light bracket by which a heavy body hangs swings it to twice the \
         angle at which they would balance",
        |draw| {
            let (mass, ratio, rate) =
                (draw.scale(1.0, 500.0), draw.scale(30.0, 300.0), any_rate(draw));
            let balance = draw.range(0.01, 0.04);
            let torque = (DVec3::Z * mass * GRAVITY * 0.27 * balance).as_vec3();
            let change =
                Change { torque: Some(torque), until: Some(rate - 1), ..Change::default() };
            let scene = with_case(Scene::new(rate).rate(rate).sleep(false), mass, ratio)
                .with_joint(hinge(None, "part", DVec3::Y * 0.52, DVec3::Z))
                .with_change(0, "part", change);
            Case::new(scene, draw.yaw()).given(balance)
        },
        |run, balance, record| {
            record.figure(
                "swing_share",
                run.most("crate", |it| it.position.x) / (0.27 * 2.0 * balance),
            );
            record_joints(run, record);
        },
    ))
    .rules(&["weldments"])
    .figure(number("swing_share").within(1.0, 0.03))
    .build()
}

fn handles() -> Probe {
    holding_joints(simulated(
        "handles",
        "A player lifts a case of up to 40 kg by a light handle, holds it there, and throws it whole",
        |draw| {
            let (mass, ratio, rate) = (draw.scale(1.0, 40.0), draw.scale(10.0, 1_000.0), any_rate(draw));
            let hold = Hold { body: "part".into(), offset: glam::Vec3::X, rotation: None };
            let throw = Change { throw: Some(glam::Vec3::X * 5.0), ..Change::default() };
            let scene = with_case(on_ground(2 * rate + 1).rate(rate), mass, ratio)
                .with_player(idle_player(DVec3::NEG_X))
                .with_change(2, "player", Change { hold: Some(Some(hold)), ..Change::default() })
                .with_change(2 * rate, "player", throw);
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            let held = run.track("part")[2 * run.scene.rate as usize];
            record.figure("off_its_place", held.position.distance(DVec3::Y * 1.65));
            record.figure("thrown_share", run.end("crate").velocity.x / 5.0);
            record_joints(run, record);
        },
    ))
    .rules(&["weldments"])
    .figure(metres("off_its_place").at_most(0.005))
    .figure(number("thrown_share").within(1.0, 0.005))
    .build()
}
