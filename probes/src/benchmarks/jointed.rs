//! Scenes of joints and compounds. The last four follow benchmarks of Box3D. Nothing sleeps in them.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::scenes::{draws, grid};
use crate::probes::kit::*;
use crate::scene::{
    Body, BodyKind, Collider, Filter, HullPoints, Joint, JointKind, MapPiece, Scene, Shape,
};

/// Twenty links, let go level.
pub fn chain(load: f64) -> Scene {
    with_chain(Scene::new(0).sleep(false), 20, DVec3::X, load)
}

/// 100 by 100 balls that do not meet, each joined to the next both ways, and hung by the top row.
pub fn net(seed: u64) -> Scene {
    const ACROSS: u32 = 100;
    let swing = draws(seed, "net").range(0.01, 0.03);
    let mut scene = Scene::new(0).sleep(false);
    let name = |column: u32, row: u32| format!("knot{column}-{row}");
    for (column, row) in (0..ACROSS * ACROSS).map(|it| (it % ACROSS, it / ACROSS)) {
        let (own, at) = (name(column, row), xyz(column.into(), -f64::from(row), 0.0));
        let knot = Body::new(&own, ball(0.4)).at(at).moving(DVec3::Z * f64::from(row) * swing);
        scene = scene.with_body(Body { filter: Filter::NOTHING, ..knot });
        let above = row.checked_sub(1).map(|row| name(column, row));
        let beside = column.checked_sub(1).map(|column| (Some(name(column, row)), DVec3::NEG_X));
        for (other, way) in [(above, DVec3::Y)].into_iter().chain(beside) {
            let joint = Joint::new(JointKind::Ball, other.as_deref(), &own, at + way / 2.0);
            scene.joints.push(Joint { name: format!("joint{}", scene.joints.len()), ..joint });
        }
    }
    scene
}

fn hills(size: f64, cell: f64, height: f64) -> Scene {
    let mesh = MapPiece::ground(size, cell).mesh();
    let raised = |at: &Vec3| {
        let at = at.as_dvec3();
        at.with_y(height * libm::sin(at.x / 2.0) * libm::cos(at.z / 2.0))
    };
    Scene::new(0)
        .sleep(false)
        .with_map(MapPiece::triangles(mesh.vertices.iter().map(raised), mesh.triangles))
}

/// 300 of them, in three layers of 10 by 10. Rapier takes no friction beside a swing limit, so they have none.
pub fn ragdolls(seed: u64) -> Scene {
    let mut draw = draws(seed, "ragdolls");
    let places =
        [4.0, 9.0, 14.0].into_iter().flat_map(|y| grid(100, 4.0).map(move |at| at.with_y(y)));
    places.zip(0..).fold(hills(60.0, 1.0, 0.5), |scene, (at, index)| {
        with_ragdoll(scene, &format!("doll{index}"), at, draw.rotation(), None)
    })
}

/// The hull between two rings of eight corners, each given by its middle and its radius.
fn log(rings: [(DVec3, f64); 2]) -> Collider {
    let corner = |side: u32| turn(DVec3::Y, TAU * f64::from(side) / 8.0) * DVec3::X;
    let ring = |(middle, radius): (DVec3, f64)| {
        (0..8).map(move |it| (middle + corner(it) * radius).as_vec3())
    };
    Collider::new(Shape::Hull(HullPoints::new(rings.into_iter().flat_map(ring).collect())))
}

/// 50 trunks, each of 22 hulls end to end and 11 m tall, that lean and fall on cells of 25 cm.
pub fn trunks(seed: u64) -> Scene {
    let mut draw = draws(seed, "trunks");
    let ring = |level: u32| {
        let height = 0.5 * f64::from(level);
        (xyz(0.1 * libm::sin(height), height, 0.0), 0.4 - 0.025 * height)
    };
    let trunk = Shape::Compound((0..22).map(|level| log([ring(level), ring(level + 1)])).collect());
    grid(50, 8.0).zip(0..).fold(hills(90.0, 0.25, 0.2), |scene, (at, index)| {
        let body = Body::new(format!("trunk{index}"), trunk.clone()).at(at.with_y(0.4));
        scene.with_body(body.turned(turn(draw.level_direction(), 0.2)))
    })
}

/// 8,000 cubes of 0.4 m in a kinematic drum of 40 boxes: 34 staves, 4 paddles and 2 ends.
pub fn drum(seed: u64) -> Scene {
    const RADIUS: f64 = 9.0;
    const LENGTH: f64 = 11.0;
    let ring = |count: u32, size: DVec3, out: f64| {
        (0..count).map(move |index| {
            let rotation = turn(DVec3::Z, TAU * f64::from(index) / f64::from(count));
            Collider::new(cuboid(size)).turned(rotation).at(rotation * DVec3::Y * out)
        })
    };
    let end = |side: f64| {
        let size = xyz(2.0 * RADIUS + 2.0, 2.0 * RADIUS + 2.0, 1.0);
        Collider::new(cuboid(size)).at(DVec3::Z * side * (LENGTH + 1.0) / 2.0)
    };
    let staves = ring(34, xyz(TAU * (RADIUS + 1.0) / 34.0, 1.0, LENGTH), RADIUS + 0.5);
    let paddles = ring(4, xyz(0.4, 1.5, LENGTH), RADIUS - 0.75);
    let parts = staves.chain(paddles).chain([-1.0, 1.0].map(end)).collect();
    let drum = Body::new("drum", Shape::Compound(parts))
        .kind(BodyKind::Kinematic)
        .spinning(DVec3::Z * 0.4);
    let mut draw = draws(seed, "drum");
    let places =
        (0..20).flat_map(|it| grid(400, 0.5).map(move |at| at.with_y(0.5 * f64::from(it) - 4.75)));
    places.zip(0..).fold(Scene::new(0).sleep(false).with_body(drum), |scene, (at, index)| {
        let at = at + draw.point_within(DVec3::splat(0.02));
        scene.with_body(Body::new(format!("cube{index}"), cuboid(DVec3::splat(0.4))).at(at))
    })
}
