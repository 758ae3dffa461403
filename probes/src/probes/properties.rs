//! What must hold for any two shapes. Unlike a probe's, a failure here is shrunk on the spot.

use firkin_engine::inspect::{self, ContactPoint};
use firkin_engine::{Capsule, World};
use glam::{DQuat, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::kit::*;
use crate::oracle::{Solid, Spread, gap, greatest, least, least_gap, separation};
use crate::scene::{Body, HullPoints, Scene, Shape};
use crate::simulation;

fn vector(size: f64) -> impl Strategy<Value = DVec3> {
    [-size..size, -size..size, -size..size].prop_map(DVec3::from)
}

fn rotation() -> impl Strategy<Value = DQuat> {
    vector(2.0).prop_map(|part| DQuat::from_vec4(part.extend(1.0).normalize()))
}

fn shape() -> impl Strategy<Value = Shape> {
    let points = prop::collection::vec(vector(1.0), 0..12);
    (0..KINDS, vector(0.3), points).prop_map(|(kind, half, points)| {
        let half = half + 0.4;
        let core = [DVec3::splat(-0.6), DVec3::X, DVec3::Y, DVec3::Z];
        let corners = core.iter().chain(&points).map(|point| (*point * half).as_vec3());
        match kind {
            0 => ball(half.x),
            1 => capsule(half.x, half.y),
            2 => cuboid(half * 2.0),
            3 => cylinder(half.x, half.y),
            _ => Shape::Hull(HullPoints::new(corners.collect())),
        }
    })
}

/// From 2 mm deep to 5 mm apart. Corners that just touch have many normals, so none do.
fn pair() -> impl Strategy<Value = [Body; 2]> {
    let gap = prop_oneof![-0.002..-0.0005, 0.0005..0.005];
    let parts = ([shape(), shape()], [rotation(), rotation(), rotation()], gap);
    parts.prop_map(|([a, b], [turn_a, turn_b, way], wanted): (_, _, f64)| {
        let first = Body::new("first", a).turned(turn_a).at(way * DVec3::X * 3.0);
        let second = Body::new("second", b).turned(turn_b);
        let apart = separation(&solid(&first), &solid(&second));
        let position = first.position.as_dvec3() + apart.direction * (wanted - apart.gap);
        [first.at(position), second]
    })
}

fn world(bodies: &[Body]) -> World {
    simulation::world(&bodies.iter().cloned().fold(in_space(0), Scene::with_body)).unwrap()
}

fn manifold(bodies: &[Body]) -> Vec<ContactPoint> {
    inspect::contacts(&world(bodies))
}

/// Whether each point that could bear a load has a twin among `others`, once it is `changed`.
fn is_among(
    points: &[ContactPoint],
    others: &[ContactPoint],
    changed: impl Fn(DVec3, DVec3, f64) -> [DVec3; 2],
) -> bool {
    let deepest = least(points.iter().map(|point| point.separation.into()));
    points.iter().filter(|point| f64::from(point.separation) < deepest + 0.005).all(|point| {
        let [place, normal] = changed(point.point, point.normal.into(), point.separation.into());
        others.iter().any(|other| match normal.distance(other.normal.into()) < 0.002 {
            true => {
                other.point.distance(place) < 0.002 && other.separation < point.separation + 5e-4
            }
            // An overlap can have two ways out that are as short.
            false => deepest < 0.0 && (f64::from(other.separation) - deepest).abs() < 1e-6,
        })
    })
}

/// Each body's momentum, and its angular momentum about the origin.
fn momenta(world: &World, bodies: &[Body]) -> Vec<[DVec3; 2]> {
    let momenta = world.bodies().zip(bodies).map(|((_, body), given)| {
        let (spread, rotation) = (Spread::of(&given.shape), body.rotation().as_dquat());
        let (mass, velocity) = (f64::from(body.mass()), body.velocity().as_dvec3());
        let centre = body.position().as_dvec3() + rotation * spread.centre;
        let own = rotation * (spread.inertia * (rotation.conjugate() * body.spin().as_dvec3()));
        [velocity * mass, (centre.cross(velocity) + own) * mass]
    });
    momenta.collect()
}

/// About the fastest that two surfaces can pass, for shapes that reach 1 m.
fn surface_speed(world: &World) -> f64 {
    let bodies: Vec<_> = world.bodies().map(|(_, body)| body).collect();
    let turning = bodies[0].spin().length() + bodies[1].spin().length();
    (bodies[0].velocity().distance(bodies[1].velocity()) + turning).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn swapping_a_pair_mirrors_its_manifold([a, b] in pair()) {
        let (ahead, back) = (manifold(&[a.clone(), b.clone()]), manifold(&[b, a]));
        let across = |point, normal: DVec3, gap| [point - normal * gap, -normal];
        prop_assert!(!ahead.is_empty() && is_among(&ahead, &back, across), "{ahead:?} {back:?}");
    }

    #[test]
    fn moving_a_pair_moves_its_manifold(pair in pair(), turn in rotation(), by in vector(5.0)) {
        let moved = pair.clone().map(|body| {
            let (position, rotation) = (body.position.as_dvec3(), body.rotation.as_dquat());
            body.at(turn * position + by).turned(turn * rotation)
        });
        let (before, after) = (manifold(&pair), manifold(&moved));
        let carried = |point, normal, _| [turn * point + by, turn * normal];
        prop_assert!(is_among(&before, &after, carried), "{before:?} {after:?}");
    }

    #[test]
    fn the_deepest_point_is_on_both_surfaces_and_reads_the_oracles_gap(pair in pair()) {
        let [first, second] = pair.each_ref().map(solid);
        let points = manifold(&pair).into_iter();
        let deepest = points.min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap();
        let across = deepest.point - (deepest.normal * deepest.separation).as_dvec3();
        prop_assert!((f64::from(deepest.separation) - gap(&first, &second)).abs() < 1e-5);
        prop_assert!(first.distance_to(deepest.point).abs() < 2e-4);
        prop_assert!(second.distance_to(across).abs() < 0.002);
    }

    #[test]
    fn a_sweep_never_passes_an_overlap(
        (shape, turn) in (shape(), rotation()),
        (way, aim, half) in (rotation(), vector(1.0), vector(0.5)),
        radius in 0.01..0.5_f32,
    ) {
        let body = fixed("body", shape).turned(turn);
        let start = way * DVec3::X * 3.0;
        let ends = [start - half, start + half].map(|end| end.as_vec3());
        let motion = ((aim - start) * 2.0).as_vec3();
        let capsule = Capsule::new(ends[0], ends[1], radius).unwrap();
        let hit = world(std::slice::from_ref(&body)).solids().sweep(&capsule, motion).unwrap();
        let travelled = motion.as_dvec3() * hit.map_or(1.0, |hit| hit.fraction.into());
        let swept = Solid::capsule_between(ends[0].into(), ends[1].into(), radius.into());
        let nearest = least_gap(&swept, travelled, &solid(&body));
        prop_assert!(nearest > -1e-5 && (hit.is_none() || nearest < 1e-4), "{nearest}");
    }

    #[test]
    fn a_free_collision_keeps_momentum(
        [a, b] in pair(),
        (aside, spin, bounce) in (vector(1.0), vector(3.0), 0.0..1.0),
        mass in 1.0..100.0,
    ) {
        let toward = -separation(&solid(&a), &solid(&b)).direction;
        let a = a.mass(mass).moving(toward * 4.0 + aside).spinning(spin).restitution(bounce);
        let bodies = [a, b.mass(10.0)];
        let mut world = world(&bodies);
        for _ in 0..10 {
            let (before, speed) = (momenta(&world, &bodies), surface_speed(&world));
            world.step();
            let after = momenta(&world, &bodies);
            let gain = |body: usize, kind: usize| after[body][kind] - before[body][kind];
            let size = |kind: usize| before[0][kind].length() + before[1][kind].length();
            prop_assert!((gain(0, 0) + gain(1, 0)).length() < 1e-4 * size(0));
            // A blow acts at a point of each body, and in a tick the two slide this far apart.
            // Tumbling alone errs by the square of it.
            let slide = greatest([speed, surface_speed(&world)]) / 60.0;
            let allowed = gain(0, 0).length() * slide + (1e-5 + slide * slide) * size(1);
            prop_assert!((gain(0, 1) + gain(1, 1)).length() < allowed, "{before:?} {after:?}");
        }
    }
}
