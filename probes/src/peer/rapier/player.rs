//! A scene's player as a kinematic capsule, moved by Rapier's character controller.

use rapier3d::control::{CharacterCollision, KinematicCharacterController};
use rapier3d::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
    Vector,
};

use super::ours;
use super::world::groups;
use crate::scene::{self, Filter};
use crate::simulation::Sample;

const RADIUS: f32 = 0.3;
/// In kg, for the blows that it gives to bodies.
const MASS: f32 = 80.0;

pub struct Player<'a> {
    script: &'a scene::Player,
    controller: KinematicCharacterController,
    body: RigidBodyHandle,
    capsule: Capsule,
    centre: Vector,
    velocity: Vector,
    is_grounded: bool,
    is_crouched: bool,
    collisions: Vec<CharacterCollision>,
}

impl<'a> Player<'a> {
    /// It only stands or walks, and keeps the height that it starts with.
    pub fn can_play(script: &scene::Player) -> bool {
        let is_crouched = script.command_at(0).crouch;
        let mut commands = script.commands.iter().map(|timed| timed.command);
        commands.all(|it| it.crouch == is_crouched && !it.jump && !it.sprint)
    }

    pub fn new(script: &'a scene::Player, world: &mut PhysicsWorld) -> Self {
        let is_crouched = script.command_at(0).crouch;
        let half_height = if is_crouched { 0.6 } else { 0.9 };
        let centre = super::theirs(script.feet) + Vector::Y * half_height;
        let (body, _) = world.insert(
            RigidBodyBuilder::kinematic_position_based().translation(centre),
            ColliderBuilder::capsule_y(half_height - RADIUS, RADIUS)
                .collision_groups(groups(Filter::PLAYER)),
        );
        Player {
            script,
            controller: KinematicCharacterController::default(),
            body,
            capsule: Capsule::new_y(half_height - RADIUS, RADIUS),
            centre,
            velocity: Vector::ZERO,
            is_grounded: false,
            is_crouched,
            collisions: Vec::new(),
        }
    }

    fn others(&self) -> QueryFilter<'static> {
        QueryFilter::default()
            .exclude_rigid_body(self.body)
            .exclude_sensors()
            .groups(groups(Filter::PLAYER))
    }

    /// The controller leaves an overlap only when it is asked for no move.
    pub fn escape(&self, world: &PhysicsWorld) -> Vector {
        let queries = world.query_pipeline_with_filter(self.others());
        let (dt, pose) = (world.integration_parameters.dt, Pose::from_translation(self.centre));
        self.controller
            .move_shape(dt, &queries, &self.capsule, &pose, Vector::ZERO, |_| {})
            .translation
    }

    /// One call of the controller, with gravity in the move as its manual asks.
    pub fn walk(&mut self, tick: u32, world: &PhysicsWorld) {
        let dt = world.integration_parameters.dt;
        let level =
            self.script.command_at(tick).movement * if self.is_crouched { 2.0 } else { 4.0 };
        let fall = if self.is_grounded { 0.0 } else { self.velocity.y } + world.gravity.y * dt;
        self.velocity = Vector::new(level.x, fall, level.y);
        self.collisions.clear();
        let moved = self.controller.move_shape(
            dt,
            &world.query_pipeline_with_filter(self.others()),
            &self.capsule,
            &Pose::from_translation(self.centre),
            self.velocity * dt,
            |collision| self.collisions.push(collision),
        );
        self.centre += moved.translation;
        self.is_grounded = moved.grounded;
    }

    /// Shoves what it walked into, and has its body follow.
    pub fn push(&self, world: &mut PhysicsWorld) {
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            self.others(),
        );
        self.controller.solve_character_collision_impulses(
            world.integration_parameters.dt,
            &mut queries,
            &self.capsule,
            MASS,
            &self.collisions,
        );
        world.bodies[self.body].set_next_kinematic_translation(self.centre);
    }

    pub fn sample(&self) -> Sample {
        Sample {
            position: ours(self.centre - Vector::Y * (self.capsule.half_height() + RADIUS)),
            velocity: ours(self.velocity),
            grounded: self.is_grounded,
            crouched: self.is_crouched,
            ..Sample::default()
        }
    }
}
