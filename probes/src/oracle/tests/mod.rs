//! The oracle against closed forms, and against brute force that shares none of its geometry.

mod brute;
mod hulls;
mod pairs;
mod sides;
mod sweeps;
mod terrain;

use glam::{DQuat, DVec3};
use proptest::test_runner::{Config, RngSeed};

/// Metres: a tenth of what the oracle promises.
const ACCURACY: f64 = 1e-8;

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
fn seeded(cases: u32) -> Config {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    proptest::test_runner::contextualize_config(config)
}

fn turn(axis: DVec3, radians: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(radians / 2.0);
    DQuat::from_vec4((axis.normalize() * sine).extend(cosine))
}

fn at(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= ACCURACY, "{found} is not {expected}");
}
