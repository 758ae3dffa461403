//! Scenes of the kinds that other engines time themselves on. The first seven follow benchmarks of
//! Box3D, Jolt and PEEL, some made smaller. Nothing sleeps in them.

use firkin_harness::Draw;
use glam::{DVec3, Vec3};

use super::scenes::{draws, grid, on_a_slab};
use crate::probes::kit::*;
use crate::scene::{Body, HullPoints, MapPiece, Scene, Shape};

fn with_all(scene: Scene, bodies: impl IntoIterator<Item = Body>) -> Scene {
    let named =
        bodies.into_iter().zip(0..).map(|(body, index)| named(format!("body{index}"), body));
    named.fold(scene, Scene::with_body)
}

/// The hull of so many random points on a sphere.
fn rock(mut draw: Draw, points: usize, radius: f64) -> Shape {
    Shape::Hull(HullPoints::new(
        (0..points).map(|_| (draw.direction() * radius).as_vec3()).collect(),
    ))
}

/// Square layers of one shape, 4 m apart each way, from a height up.
fn lattice(shape: Shape, across: u32, layers: u32, lowest: f64) -> impl Iterator<Item = Body> {
    let layer = move |layer| {
        grid(across * across, 4.0).map(move |at| at.with_y(lowest + 4.0 * f64::from(layer)))
    };
    (0..layers).flat_map(layer).map(move |at| Body::new("", shape.clone()).at(at))
}

pub fn convex_pile(seed: u64) -> Scene {
    with_all(on_a_slab(100.0), lattice(rock(draws(seed, "convex-pile"), 32, 2.0), 8, 12, 2.0))
}

pub fn junkyard(seed: u64) -> Scene {
    let bin = fence(19.0, 1.0).into_iter().zip(0..).fold(
        on_a_slab(100.0),
        |scene, ((low, high), index)| {
            scene.with_body(plain_box(&format!("wall{index}"), low, high.with_y(30.0)))
        },
    );
    with_all(bin, lattice(rock(draws(seed, "junkyard"), 10, 1.5), 9, 16, 25.0))
}

pub fn convex_vs_mesh(seed: u64) -> Scene {
    let mesh = MapPiece::ground(300.0, 3.0).mesh();
    let raised = |at: &Vec3| {
        let cell = at.as_dvec3() / 3.0 + 50.0;
        at.as_dvec3().with_y(5.0 + 5.0 * libm::sin(cell.x / 2.0) * libm::cos(cell.z / 2.0))
    };
    let terrain = MapPiece::triangles(mesh.vertices.iter().map(raised), mesh.triangles);
    let pyramid = [[0., 1., 0.], [1., 0., 0.], [-1., 0., 0.], [0., 0., 1.], [0., 0., -1.]];
    let shapes = [
        cuboid(xyz(1.0, 1.5, 2.0)),
        ball(0.5),
        capsule(0.5, 0.75),
        Shape::Hull(HullPoints::new(pyramid.map(Vec3::from).to_vec())),
    ];
    let aside = draws(seed, "convex-vs-mesh").point_within(xyz(9.0, 0.0, 9.0));
    let column = |at: DVec3| {
        let at = at + aside;
        let body =
            move |(shape, level)| Body::new("", shape).at(at.with_y(15.0 + 2.0 * f64::from(level)));
        shapes.clone().into_iter().zip(0..).map(body).map(|body| body.restitution(0.6))
    };
    with_all(Scene::new(0).sleep(false).with_map(terrain), grid(121, 7.5).flat_map(column))
}

/// One cube deep, of cubes a metre wide.
fn flat_pyramid(middle: DVec3, base: u32) -> impl Iterator<Item = Body> {
    let row = move |row: u32| {
        let along = move |place| f64::from(place) + (f64::from(row) + 1.0 - f64::from(base)) / 2.0;
        (0..base - row)
            .map(move |place| crate_on(middle + xyz(along(place), row.into(), 0.0), 1.0, 1_000.0))
    };
    (0..base).flat_map(row)
}

pub fn large_pyramid() -> Scene {
    with_all(on_a_slab(100.0), flat_pyramid(DVec3::ZERO, 100))
}

pub fn pyramid_40() -> Scene {
    with_all(on_a_slab(100.0), flat_pyramid(DVec3::ZERO, 40))
}

pub fn many_pyramids() -> Scene {
    with_all(on_a_slab(100.0), grid(49, 12.0).flat_map(|middle| flat_pyramid(middle, 10)))
}

pub fn wide_pyramid() -> Scene {
    let layer = |layer: u32| {
        let base = move |at: DVec3| at.with_y(2.45 * f64::from(layer));
        grid((15 - layer) * (15 - layer), 2.0).map(move |at| crate_on(base(at), 1.95, 1_000.0))
    };
    with_all(on_a_slab(100.0), (0..15).flat_map(layer))
}

pub fn wreck(seed: u64) -> Scene {
    let size = xyz(0.5, 0.25, 0.25);
    let brick = |index: u32| {
        let (row, place) = (f64::from(index / 20), f64::from(index % 20));
        let along = place - 9.75 + 0.5 * f64::from(index / 20 % 2);
        Body::new("", cuboid(size)).mass(60.0).at(xyz(along, row + 0.5, 0.0) * size)
    };
    let from = xyz(0.0, 1.3, -5.0) + draws(seed, "wreck").point_within(xyz(1.0, 0.2, 0.0));
    let steel = Body::new("", ball(0.5)).mass(4_100.0).at(from).moving(DVec3::Z * 20.0);
    with_all(on_a_slab(200.0), (0..200).map(brick).chain([steel]))
}

pub fn crates(seed: u64) -> Scene {
    let mut draw = draws(seed, "crates");
    let falling = |level| {
        let at = draw.point_within(xyz(0.2, 0.0, 0.2)).with_y(1.4 * f64::from(level));
        Body::new("", cuboid(DVec3::splat(draw.range(0.6, 0.8)))).turned(draw.rotation()).at(at)
    };
    with_all(on_a_slab(100.0), (1..=30).map(falling))
}
