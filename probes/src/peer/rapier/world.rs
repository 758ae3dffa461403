//! A scene, as Rapier takes it.

use glam::Quat;
use rapier3d::na::Unit;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    Rotation, TriMeshFlags,
};

use super::{Rapier, ours, player::Player, theirs};
use crate::peer::Stepper;
use crate::scene::{Body, BodyKind, MapPiece, Scene, Shape, limits::DENSITY};
use crate::simulation::Sample;

pub struct Running<'a> {
    pub world: PhysicsWorld,
    pub bodies: Vec<RigidBodyHandle>,
    pub players: Vec<Player<'a>>,
    tick: u32,
}

impl<'a> Running<'a> {
    pub fn new(rapier: Rapier, scene: &'a Scene) -> Self {
        let is_plain = scene.movers.is_empty() && scene.water.is_empty() && scene.events.is_empty();
        assert!(is_plain && !scene.rides, "Rapier is given no movers, water, riding or events");
        let mut world = PhysicsWorld::new();
        world.gravity = theirs(scene.gravity);
        world.integration_parameters = rapier.parameters(scene.rate);
        for piece in &scene.map {
            world.insert_collider(of_piece(piece), None);
        }
        let add = |body| world.insert(rigid_body(body, scene.sleep), of_body(body)).0;
        let bodies = scene.bodies.iter().map(add).collect();
        let players = scene.players.iter().map(|player| Player::new(player, &mut world)).collect();
        let running = Running { world, bodies, players, tick: 0 };
        if scene.players.is_empty() { running } else { running.ready_for_queries() }
    }

    /// Until its first step, a world's queries see nothing.
    pub fn ready_for_queries(mut self) -> Self {
        let PhysicsWorld { colliders, broad_phase, integration_parameters, .. } = &mut self.world;
        for (handle, collider) in colliders.iter() {
            broad_phase.set_aabb(integration_parameters, handle, collider.compute_aabb());
        }
        self
    }
}

impl Stepper for Running<'_> {
    fn step(&mut self) {
        for player in &mut self.players {
            player.walk(self.tick, &self.world);
            player.push(&mut self.world);
        }
        self.world.step();
        self.tick += 1;
    }

    fn samples(&self) -> Vec<Sample> {
        let sample = |handle: &RigidBodyHandle| {
            let body = &self.world.bodies[*handle];
            Sample {
                position: ours(body.translation()),
                rotation: Quat::from_array(body.rotation().to_array()),
                velocity: ours(body.linvel()),
                spin: ours(body.angvel()),
                asleep: body.is_sleeping(),
                ..Sample::default()
            }
        };
        self.bodies.iter().map(sample).chain(self.players.iter().map(Player::sample)).collect()
    }
}

fn rigid_body(body: &Body, may_sleep: bool) -> RigidBodyBuilder {
    let builder = match body.kind {
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        BodyKind::Fixed => RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
    };
    builder
        .pose((theirs(body.position), Rotation::from_array(body.rotation.to_array())).into())
        .linvel(theirs(body.velocity))
        .angvel(theirs(body.spin))
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .can_sleep(may_sleep)
}

fn of_body(body: &Body) -> ColliderBuilder {
    let collider = match body.shape {
        Shape::Sphere { radius } => ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_length } => ColliderBuilder::capsule_y(half_length, radius),
        Shape::Box { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Cylinder { radius, half_length } => ColliderBuilder::cylinder(half_length, radius),
        Shape::Hull(ref hull) => {
            let points: Vec<_> = hull.points().iter().copied().map(theirs).collect();
            ColliderBuilder::convex_hull(&points).expect("Rapier wraps the hull's points")
        }
    };
    let collider = match body.mass {
        Some(mass) => collider.mass(mass),
        None => collider.density(DENSITY),
    };
    with_material(collider, body.friction, body.restitution, body.rolling_resistance)
}

fn of_piece(piece: &MapPiece) -> ColliderBuilder {
    let collider = match piece.bound_normal() {
        Some(normal) => ColliderBuilder::halfspace(Unit::new_unchecked(theirs(normal.normalize())))
            .translation(theirs(piece.position)),
        None => {
            let mesh = piece.mesh();
            let vertices = mesh.vertices.into_iter().map(theirs).collect();
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
            ColliderBuilder::trimesh_with_flags(vertices, mesh.triangles, flags)
                .expect("Rapier takes the mesh")
        }
    };
    with_material(collider, piece.friction, piece.restitution, piece.rolling_resistance)
}

/// A pair's materials combine as a scene says that they do.
fn with_material(
    collider: ColliderBuilder,
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
) -> ColliderBuilder {
    assert!(rolling_resistance == 0.0, "Rapier has no rolling resistance");
    collider
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
