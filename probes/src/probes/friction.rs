//! Friction that resists more than a slide: a twist, and a roll.

use firkin_harness::{Draw, Probe};
use glam::{DVec2, DVec3};

use super::kit::*;
use crate::scene::{Body, Change, Scene};

pub fn probes() -> Vec<Probe> {
    vec![spinning_slides(), benches(), rolls_on_round_ground()]
}

/// The ground's and a body's, unless they say otherwise.
const FRICTION: f64 = 0.5;

/// How far a square plate slides if Coulomb's friction acts on a quarter of its weight at each corner.
fn slide_of_a_plate(side: f64, speed: f64, mut spin: f64) -> f64 {
    let (step, mut velocity, mut angle, mut distance) = (1e-3, DVec2::X * speed, 0.0, 0.0);
    while velocity.x > 0.01 {
        let (sine, cosine) = libm::sincos(angle);
        let (mut arm, mut force, mut torque) =
            (DVec2::new(cosine, sine) * side / 2_f64.sqrt(), DVec2::ZERO, 0.0);
        for _ in 0..4 {
            let drag =
                (velocity + arm.perp() * spin).normalize_or_zero() * -FRICTION * GRAVITY / 4.0;
            (force, torque, arm) = (force + drag, torque + arm.perp_dot(drag), arm.perp());
        }
        (velocity, spin) = (velocity + force * step, spin + torque * 6.0 / (side * side) * step);
        (angle, distance) = (angle + spin * step, distance + velocity.x * step);
    }
    distance
}

fn spinning_slides() -> Probe {
    simulated(
        "spinning-slides",
        "A plate that spins as it slides goes about as far as friction at its corners would let it, \
         which is up to twice as far as with no spin. It never backs up",
        |draw| {
            let (side, speed) = (draw.range(0.3, 1.0), draw.range(1.0, 3.0));
            let spin = draw.range(0.0, 12.0) * speed / side;
            let plate = Body::new("plate", cuboid(xyz(side, 0.02, side))).at(DVec3::Y * 0.01);
            let plate = plate.moving(DVec3::X * speed).spinning(DVec3::Y * spin);
            let rate = any_rate(draw);
            let scene = on_ground(3 * rate).rate(rate).with_body(plate);
            Case::new(scene, draw.yaw()).given(slide_of_a_plate(side, speed, spin))
        },
        |run, distance, record| {
            record.figure("distance_share", run.travel("plate").x / distance);
            record.figure("backing_speed", run.most("plate", |it| -it.velocity.x));
        },
    )
    .rules(&["friction-is-shared"])
    .figure(number("distance_share").within(1.0, 0.25))
    .figure(speed("backing_speed").at_most(0.01))
    .build()
}

fn benches() -> Probe {
    simulated(
        "benches",
        "A bench that is pushed sideways at one end swings round under less force than would slide \
         it. Under less than 0.4 of that, it stands",
        |draw| {
            let (length, mass, swings) =
                (draw.range(1.5, 3.0), draw.scale(5.0, 500.0), draw.index() % 2 == 0);
            let share = if swings { draw.range(0.8, 0.95) } else { draw.range(0.1, 0.4) };
            let bench = Body::new("bench", cuboid(xyz(length, 0.2, 0.4))).mass(mass);
            let push = Change {
                force: Some((DVec3::Z * share * FRICTION * GRAVITY * mass).as_vec3()),
                point: Some(xyz(length / 2.0, 0.02, 0.0).as_vec3()),
                until: Some(59),
                ..Change::default()
            };
            let scene =
                on_ground(60).with_body(bench.at(DVec3::Y * 0.1)).with_change(0, "bench", push);
            Case::new(scene, draw.yaw()).given(swings)
        },
        |run, &swings, record| {
            let sine = (run.end("bench").rotation * DVec3::X).z;
            record
                .figure("does_as_it_should", if swings { sine > 0.05 } else { sine.abs() < 1e-4 });
        },
    )
    .rules(&["friction-is-shared"])
    .figure(fact("does_as_it_should"))
    .build()
}

/// A ball rolls along the top of a fixed log, and a pole leans on a fixed globe. Gives the ball's way.
fn on_round_ground(draw: &mut Draw) -> Case<f64> {
    let (radius, resistance, speed) =
        (draw.range(0.05, 0.3), draw.range(0.05, 0.1), draw.range(0.5, 1.0));
    let (girth, globe) = (draw.range(20.0, 60.0), draw.range(20.0, 200.0));
    let rolling =
        Body::new("ball", ball(radius)).at(DVec3::Y * radius).rolling_resistance(resistance);
    let rolling = rolling.moving(DVec3::Z * speed).spinning(DVec3::X * speed / radius);
    let pole = Body::new("pole", cuboid(xyz(0.1, 2.0, 0.1))).turned(turn(DVec3::Z, 0.35));
    let scene = Scene::new(240)
        .with_body(fixed("log", cylinder(girth, 5.0)).turned(along_z()).at(DVec3::NEG_Y * girth))
        .with_body(fixed("globe", ball(globe)).at(xyz(0.0, -globe, 300.0)))
        .with_body(rolling)
        .with_body(lowest_at(pole.at(DVec3::Z * 300.0), 0.0).rolling_resistance(resistance));
    Case::new(scene, draw.yaw()).given(0.7 * speed * speed / (resistance * GRAVITY))
}

fn rolls_on_round_ground() -> Probe {
    simulated(
        "rolls-on-round-ground",
        "Rolling resistance stops a ball on a great log where it would on a floor, and does not hold \
         up a pole that leans on a globe",
        on_round_ground,
        |run, distance, record| {
            record.figure("distance_share", run.travel("ball").z / distance);
            record.figure("pole_height", run.end("pole").position.y);
        },
    )
    .rules(&["rolling-resistance"])
    .figure(number("distance_share").within(1.0, 0.01))
    .figure(metres("pole_height").at_most(0.2))
    .build()
}
