//! One joint against the textbook: pendulums, springs, motors, friction and strength.

use std::f64::consts::TAU;

use firkin_engine::{Error, World};
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Vec3};

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{
    Action, Adjustment, Axis, Body, Freedom, Joint, JointAction, JointKind, Motor, Scene,
};

pub fn probes() -> Vec<Probe> {
    vec![
        pendulums(),
        springs(),
        dampers(),
        soft_limits(),
        stalls(),
        steered_wheels(),
        joint_friction(),
        breaking(),
    ]
}

/// The mean time between its rises through zero, in seconds at 60 ticks each.
fn period(values: &[f64]) -> f64 {
    let rises = values.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<_> = rises.map(|(it, tick)| f64::from(tick) + it[0] / (it[0] - it[1])).collect();
    let span = times.last().zip(times.first()).map_or(f64::NAN, |(last, first)| last - first);
    span / (times.len() as f64 - 1.0) / 60.0
}

/// Of the scene's first joint, by tick.
fn coordinates(run: &Run, axis: Axis) -> Vec<f64> {
    run.joint(0).iter().map(|it| it.0.coordinate(axis)).collect()
}

fn pendulum(draw: &mut Draw) -> Case<[f64; 2]> {
    let (length, radius, swing) =
        (draw.range(0.5, 2.0), draw.range(0.05, 0.2), draw.range(0.1, 1.5));
    let place = turn(DVec3::Z, swing) * DVec3::NEG_Y * length;
    let bob = Body::new("bob", ball(radius)).mass(draw.scale(0.1, 100.0)).at(place);
    // A rod to its centre leaves the bob unturned.
    let (joint, own) = match draw.index() % 3 {
        0 => (hinge(None, "bob", DVec3::ZERO, DVec3::Z), 0.4),
        1 => (Joint::new(JointKind::Ball, None, "bob", DVec3::ZERO), 0.4),
        _ => (Joint::new(JointKind::Distance, None, "bob", DVec3::ZERO).to(place), 0.0),
    };
    let small = TAU * ((length * length + own * radius * radius) / (GRAVITY * length)).sqrt();
    // The period of a wide swing, by the arithmetic-geometric mean.
    let means =
        (0..6).fold([1.0, libm::cos(swing / 2.0)], |[a, b], _| [(a + b) / 2.0, (a * b).sqrt()]);
    let scene = Scene::new(3_600).with_body(bob).with_joint(joint);
    Case::new(scene, draw.yaw()).given([small / means[0], swing])
}

fn pendulums() -> Probe {
    holding_joints(simulated(
        "pendulums",
        "A bob on a hinge, a ball joint or a rod swings with the exact period of its amplitude, \
         and still has that amplitude after a minute",
        pendulum,
        |run, &[expected, swing], record| {
            let angle = |it: &Moment| libm::atan2(it.position.x, -it.position.y);
            let angles: Vec<_> = run.track("bob").iter().map(angle).collect();
            record.figure("period_share", period(&angles) / expected);
            record
                .figure("swing_left", greatest(angles[3_400..].iter().map(|it| it.abs())) / swing);
            record_joints(run, record);
        },
    ))
    .rules(&["joints-keep-energy"])
    .figure(number("period_share").within(1.0, 0.002))
    .figure(number("swing_left").at_least(0.98).at_most(1.005))
    .cases(6, 48, 2_000)
    .build()
}

/// Two free balls on a spring, which starts stretched. Gives its axis, its target and its frequency.
fn sprung_pair(draw: &mut Draw) -> Case<([f64; 2], Axis)> {
    let (hertz, masses) = (draw.range(0.5, 2.5), [(); 2].map(|()| draw.scale(0.5, 50.0)));
    let reduced = 1.0 / (1.0 / masses[0] + 1.0 / masses[1]);
    let joint = |kind| Joint::new(kind, Some("a"), "b", DVec3::ZERO);
    let (joint, target, inertia) = match draw.index() % 3 {
        0 => (joint(JointKind::Slider), 0.2, reduced),
        1 => (joint(JointKind::Distance).to(DVec3::X), 0.8, reduced),
        _ => (joint(JointKind::Hinge), 0.5, reduced * 0.4 * 0.2 * 0.2),
    };
    let (stiffness, axis) = (inertia * (TAU * hertz) * (TAU * hertz), joint.kind.main_axes()[0]);
    let (stiffness, damping, max) = (stiffness as f32, 0.0, None);
    let motor = match draw.index() % 2 {
        0 => Motor::Position { target, hertz: hertz as f32, damping, max },
        _ => Motor::Drive {
            target,
            play: [0.0; 2],
            speed: 0.0,
            stiffness,
            damping,
            per_mass: false,
            max,
        },
    };
    let scene = in_space(600)
        .with_body(Body::new("a", ball(0.2)).mass(masses[0]))
        .with_body(Body::new("b", ball(0.2)).mass(masses[1]).at(DVec3::X))
        .with_joint(joint.motor(motor));
    Case::new(scene, draw.yaw()).given(([target.into(), hertz], axis))
}

fn springs() -> Probe {
    holding_joints(simulated(
        "springs",
        "Two free bodies on an undamped spring, given in hertz or by its stiffness, ring at its \
         frequency for 10 s. It slides, stretches or twists",
        sprung_pair,
        |run, &([target, hertz], axis), record| {
            let stretch: Vec<_> = coordinates(run, axis).iter().map(|it| it - target).collect();
            record.figure("frequency_share", 1.0 / period(&stretch) / hertz);
            let last = greatest(stretch[450..].iter().map(|it| it.abs()));
            record.figure("swing_left", last / stretch[0].abs());
            record_joints(run, record);
        },
    ))
    .rules(&["springs"])
    .figure(number("frequency_share").within(1.0, 0.01))
    .figure(number("swing_left").at_least(0.98).at_most(1.005))
    .build()
}

fn dampers() -> Probe {
    simulated(
        "dampers",
        "A weight that is let go on a damped spring overshoots as its damping ratio says, and \
         comes to hang g / ω² down",
        |draw| {
            let (hertz, ratio) = (draw.range(0.7, 2.0), draw.range(0.3, 1.2));
            let motor = Motor::Position {
                target: 0.0,
                hertz: hertz as f32,
                damping: ratio as f32,
                max: None,
            };
            let joint =
                Joint::new(JointKind::Slider, None, "weight", DVec3::ZERO).along(DVec3::NEG_Y);
            let weight = Body::new("weight", ball(0.1)).mass(draw.scale(0.1, 1_000.0));
            let scene =
                Scene::new(420).sleep(false).with_body(weight).with_joint(joint.motor(motor));
            let overshoot = match ratio < 1.0 {
                true => libm::exp(-TAU / 2.0 * ratio / (1.0 - ratio * ratio).sqrt()),
                false => 0.0,
            };
            Case::new(scene, draw.yaw()).given([GRAVITY / (TAU * hertz * TAU * hertz), overshoot])
        },
        |run, &[sag, overshoot], record| {
            record.figure("sag_share", -run.end("weight").position.y / sag);
            let lowest = run.most("weight", |it| -it.position.y);
            record.figure("overshoot_error", (lowest / sag - 1.0 - overshoot).abs());
        },
    )
    .rules(&["springs"])
    .figure(number("sag_share").within(1.0, 0.005))
    .figure(number("overshoot_error").at_most(0.02))
    .build()
}

/// Two weights, each on a slider that points up or down, or on a cord. Gives their free fall, and the
/// stretch that would hold them up.
fn bungees(draw: &mut Draw) -> Case<[f64; 2]> {
    let (mass, rate) = (draw.scale(0.1, 500.0), TAU * draw.range(0.7, 3.0));
    let (fall, spare) = (draw.range(0.3, 2.0), draw.range(0.1, 1.0));
    let mut scene = Scene::new(480).sleep(false);
    for (name, place, ratio) in [("lively", DVec3::ZERO, 0.0), ("damped", DVec3::X, 0.75)] {
        let joint = |kind| Joint::new(kind, None, name, place + DVec3::Y);
        let (joint, target, play) = match draw.index() % 3 {
            0 => (joint(JointKind::Slider).along(DVec3::Y), 0.0, [fall, spare]),
            1 => (joint(JointKind::Slider).along(DVec3::NEG_Y), 0.0, [spare, fall]),
            _ => (joint(JointKind::Distance).to(place), 1.0, [spare, fall]),
        };
        let [stiffness, damping] = [rate * rate, 2.0 * ratio * rate].map(|it| (mass * it) as f32);
        let (play, speed, per_mass, max) = (play.map(|it| it as f32), 0.0, false, None);
        let motor = Motor::Drive { target, play, speed, stiffness, damping, per_mass, max };
        let weight = Body::new(name, ball(0.1)).mass(mass).at(place);
        scene = scene.with_body(weight).with_joint(joint.motor(motor));
    }
    Case::new(scene, draw.yaw()).given([fall, GRAVITY / (rate * rate)])
}

fn soft_limits() -> Probe {
    simulated(
        "soft-limits",
        "A weight falls freely through a spring's play. With a damper it comes to hang by the \
         spring's stretch past that. With none it goes as low as its energy allows, and comes back up",
        bungees,
        |run, &[fall, sag], record| {
            let [lively, damped] = ["lively", "damped"].map(|name| run.track(name));
            let tick = (60.0 * (2.0 * fall / GRAVITY).sqrt()) as u32 - 1;
            let (time, fallen) = (f64::from(tick) / 60.0, -damped[tick as usize].position.y);
            record.figure("free_fall_error", (fallen - GRAVITY * time * time / 2.0).abs());
            record.figure("sag_share", (-damped[480].position.y - fall) / sag);
            let lowest = fall + sag + (sag * sag + 2.0 * sag * fall).sqrt();
            record.figure("lowest_share", run.most("lively", |it| -it.position.y) / lowest);
            let highest = greatest(lively[240..].iter().map(|it| it.position.y));
            record.figure("rebound_share", 1.0 + highest / lowest);
        },
    )
    .rules(&["soft-limits"])
    .figure(metres("free_fall_error").at_most(1e-4))
    .figure(number("sag_share").within(1.0, 0.005))
    .figure(number("lowest_share").within(1.0, 0.01))
    .figure(number("rebound_share").at_least(0.95).at_most(1.01))
    .build()
}

/// Any turning axis of a generic joint is the axle, and either other the kingpin. Gives the two, the
/// angle that it is steered to, and its motor's speed.
fn steered_wheel(draw: &mut Draw) -> Case<([usize; 2], [f64; 2])> {
    let axle = draw.index() as usize % 3;
    let kingpin = (axle + 1 + draw.index() as usize / 3 % 2) % 3;
    let (angle, speed) = (draw.either_way(0.7), draw.range(4.0, 30.0));
    let steering = Motor::Position { target: angle as f32, hertz: 4.0, damping: 1.0, max: None };
    let mut freedoms = [Freedom::within(0.0, 0.0); 6];
    freedoms[3 + axle] = Freedom::default();
    freedoms[3 + axle].motor = Some(Motor::Speed { speed: speed as f32, max: 1e3 });
    freedoms[3 + kingpin] =
        if draw.chance(0.5) { Freedom::within(-0.8, 0.8) } else { Freedom::default() };
    freedoms[3 + kingpin].motor = Some(steering);
    let mut joint = Joint::new(JointKind::Generic, None, "wheel", DVec3::ZERO);
    joint.axes = Axis::all().zip(freedoms).collect();
    // After two seconds a spring turns it back, and is then no freer than the steering.
    let parking = Motor::Position { target: 5.0, hertz: 2.0, damping: 1.0, max: None };
    let parking =
        Adjustment { on: Some(Axis::TURNING[axle]), limits: None, motor: Some(Some(parking)) };
    let parking = Action::Joint(joint.name.clone(), JointAction::Adjust(parking));
    let wheel = Body::new("wheel", ball(0.3)).mass(draw.scale(1.0, 50.0));
    let scene =
        in_space(300).sleep(false).with_body(wheel).with_joint(joint).with_event(120, parking);
    Case::new(scene, draw.yaw()).given(([axle, kingpin], [angle, speed]))
}

fn steered_wheels() -> Probe {
    holding_joints(simulated(
        "steered-wheels",
        "A wheel on one generic joint is steered about one axis, and driven about its own axle for \
         turn after turn at its motor's speed. A spring then parks it at an angle of over half a turn",
        steered_wheel,
        |run, &([axle, kingpin], [angle, speed]), record| {
            let (steered, own) = (turn(DVec3::AXES[kingpin], angle), DVec3::AXES[axle]);
            let spin = run.track("wheel")[120].spin;
            record.figure("spin_error", spin.distance(steered * own * speed) / speed);
            let (parked, end) = (steered * turn(own, 5.0), run.end("wheel").rotation);
            let off = DVec3::AXES.map(|axis| (parked * axis).distance(end * axis));
            record.figure("parking_error", greatest(off));
            record_joints(run, record);
        },
    ))
    .rules(&["the-freest-axis-twists"])
    .figure(number("spin_error").at_most(0.005))
    .figure(radians("parking_error").at_most(0.005))
    .build()
}

fn stalls() -> Probe {
    holding_joints(simulated(
        "stalls",
        "A motor lifts a hanging arm at its speed, until the arm's weight has the motor's most \
         torque. The joint tells that torque, and that weight",
        |draw| {
            let (mass, length) = (draw.scale(0.1, 500.0), draw.range(0.3, 1.5));
            let max = draw.range(0.4, 0.8) * mass * GRAVITY * length;
            let arm =
                Body::new("arm", ball(0.1)).mass(mass).at(DVec3::NEG_Y * length).damping(2.0, 2.0);
            let motor = Motor::Speed { speed: 0.3, max: max as f32 };
            let joint = hinge(None, "arm", DVec3::ZERO, DVec3::Z).motor(motor);
            let scene = Scene::new(600).sleep(false).with_body(arm).with_joint(joint);
            Case::new(scene, draw.yaw()).given([mass * GRAVITY, max])
        },
        |run, &[weight, max], record| {
            let (angles, (link, load)) = (coordinates(run, Axis::AboutX), run.joint(0)[600]);
            let axis = link.frames[0].rotation * DVec3::X;
            record.figure("speed_share", (angles[45] - angles[15]) * 2.0 / 0.3);
            record.figure("stall_share", weight * run.end("arm").position.x / max);
            record.figure("told_torque_share", load.torque.as_dvec3().dot(axis) / max);
            record.figure("told_force_share", f64::from(load.force.y) / weight);
            record_joints(run, record);
        },
    ))
    .rules(&["motors", "joint-loads"])
    .figure(number("speed_share").within(1.0, 0.005))
    .figure(number("stall_share").within(1.0, 0.005))
    .figure(number("told_torque_share").within(1.0, 0.005))
    .figure(number("told_force_share").within(1.0, 0.005))
    .build()
}

fn joint_friction() -> Probe {
    holding_joints(simulated(
        "joint-friction",
        "A weight on an upright slider falls at g less its friction, or is held if that is more. A \
         flywheel on a hinge slows at its friction over its inertia",
        |draw| {
            let (mass, share) = (draw.scale(0.1, 500.0), draw.range(0.2, 1.5));
            let (slowing, place) = (draw.range(1.0, 8.0), DVec3::X * 2.0);
            let slider = Joint::new(JointKind::Slider, None, "weight", DVec3::ZERO).along(DVec3::Y);
            let wheel = Body::new("wheel", cylinder(0.5, 0.05)).mass(mass).at(place);
            let scene = Scene::new(60)
                .with_body(Body::new("weight", ball(0.1)).mass(mass))
                .with_body(wheel.spinning(DVec3::Y * 10.0))
                .with_joint(slider.friction(share * mass * GRAVITY))
                .with_joint(hinge(None, "wheel", place, DVec3::Y).friction(slowing * mass / 8.0));
            Case::new(scene, draw.yaw()).given([greatest([1.0 - share, 0.0]) * GRAVITY, slowing])
        },
        |run, &[falling, slowing], record| {
            record.figure("fall_error", (run.travel("weight").y + falling / 2.0).abs());
            record.figure("slowing_share", (10.0 - run.end("wheel").spin.y) / slowing);
            record_joints(run, record);
        },
    ))
    .rules(&["motors"])
    .figure(metres("fall_error").at_most(0.002))
    .figure(number("slowing_share").within(1.0, 0.005))
    .build()
}

/// Pulls on the scene's one body by 1% more of its joint's strength each tick.
fn pull_until_it_breaks(
    world: &World,
    case: &Case<bool>,
    record: &mut Record,
) -> Result<(), Error> {
    let (mut world, twists) = (world.clone(), case.given);
    let (joint, body) =
        world.joints().map(|(id, it)| (id, it.bodies().1)).next().expect("it has one");
    let strength = case.scene.joints[0].breaks_at[usize::from(twists)].expect("it can break");
    let mut breaks = Vec::new();
    for tick in 1..=120_u8 {
        let pull = Vec3::Y * strength * (f32::from(tick) - 0.5) / 100.0;
        match twists {
            _ if !breaks.is_empty() => {}
            true => world.apply_torque(body, pull)?,
            false => world.apply_force(body, pull, world.body(body)?.centre_of_mass())?,
        }
        world.step();
        record_world(&world, tick.into(), record);
        breaks.extend(world.broken_joints().iter().map(|&it| (tick, it)));
    }
    let [(tick, event)] = breaks[..] else {
        record.fail(format_args!("it broke {} times, and not once", breaks.len()));
        return Ok(());
    };
    record.figure("broke_at_share", (f64::from(tick) - 0.5) / 100.0);
    record.figure("told_share", -[event.force, event.torque][usize::from(twists)].y / strength);
    let names_it = (event.joint, event.first, event.second) == (joint, None, body);
    record.figure("is_named_and_gone", names_it && world.joint(joint).is_err());
    Ok(())
}

fn breaking() -> Probe {
    queried(
        "breaking",
        "A joint that is pulled or twisted harder and harder breaks once, as that passes its \
         strength, and tells what it bore",
        |draw| {
            let (twists, mass) = (draw.index() % 2 == 1, draw.scale(0.1, 500.0));
            let kind = draw.pick(&[JointKind::Fixed, JointKind::Hinge, JointKind::Slider]);
            let mut joint = Joint::new(kind, None, "body", DVec3::ZERO);
            joint.breaks_at[usize::from(twists)] = Some((mass * draw.scale(1.0, 300.0)) as f32);
            let body = Body::new("body", cuboid(DVec3::splat(0.5))).mass(mass);
            Case::new(in_space(120).with_body(body).with_joint(joint), draw.yaw()).given(twists)
        },
        pull_until_it_breaks,
    )
    .rules(&["joint-loads"])
    .figure(number("broke_at_share").within(1.005, 0.001))
    .figure(number("told_share").within(1.005, 0.004))
    .figure(fact("is_named_and_gone"))
    .build()
}
