//! A scene, as Rapier takes it.

use firkin_engine::Error;
use glam::Quat;
use rapier3d::na::Unit;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, Group, ImpulseJointHandle, InteractionGroups,
    InteractionTestMode, MassProperties, Matrix, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    Rotation, SharedShape, TriMeshFlags,
};

use super::{Rapier, joints, ours, player::Player, theirs};
use crate::oracle::{Link, Pose, Spread};
use crate::scene::{
    Action, Body, BodyKind, Change, Filter, Fitted, JointAction, MapPiece, Outfit, Scene, Script,
    Shape, limits::DENSITY, numbers,
};
use crate::simulation::{Load, Sample, Stepper};

pub struct Running<'a> {
    pub world: PhysicsWorld,
    /// `None` for a body that is not there.
    pub bodies: Vec<Option<RigidBodyHandle>>,
    joints: Vec<Option<ImpulseJointHandle>>,
    pub players: Vec<Player<'a>>,
    rapier: Rapier,
    scene: &'a Scene,
    script: Script<'a>,
    /// Rapier keeps a force until it is told otherwise.
    pushed: Vec<RigidBodyHandle>,
    tick: u32,
}

/// What the scene has that Rapier is not given.
pub fn lacks(scene: &Scene) -> Option<&'static str> {
    let colliders = scene.bodies.iter().flat_map(|body| Outfit::of(body).colliders);
    let pieces = scene.map.iter().map(MapPiece::material);
    let materials: Vec<_> = pieces.chain(colliders.map(|it| it.material)).collect();
    let is_a_refit = |action: &Action| match action {
        Action::Change(_, change) => {
            change.changes_the_parts()
                || change.retuning != Default::default()
                || change.target.is_some()
        }
        Action::Gravity(_) => true,
        action => matches!(action, Action::Joint(_, JointAction::Adjust(_))),
    };
    let is_a_player = |name: &str| scene.players.iter().any(|player| player.name == name);
    let mut subjects = scene.events.iter().filter_map(|event| event.action.subject());
    let has_players = !scene.players.is_empty();
    let has_own_settings = scene.rides
        || scene.player_push_mass.is_some()
        || scene.players.iter().any(|it| !scene.settings_of(it, None).is_plain());
    let lacks = [
        (!scene.movers.is_empty(), "movers"),
        (!scene.water.is_empty(), "water"),
        (!scene.pieces.is_empty(), "pieces"),
        (has_players && has_own_settings, "riding or other settings of players"),
        (!scene.players.iter().all(Player::can_play), "players that jump, sprint or duck"),
        (subjects.any(is_a_player), "events of players"),
        (materials.iter().any(|it| it.rolling_resistance > 0.0), "rolling resistance"),
        (
            materials.iter().any(|it| !it.friction_rule.max(it.restitution_rule).is_usual()),
            "combine rules",
        ),
        (
            scene.events.iter().any(|it| is_a_refit(&it.action)),
            "events that change gravity, a body's build, limits or motors, or that set targets",
        ),
    ];
    lacks
        .into_iter()
        .find_map(|(has, what)| has.then_some(what))
        .or_else(|| scene.joints.iter().find_map(joints::lacks))
}

impl<'a> Running<'a> {
    pub fn new(rapier: Rapier, scene: &'a Scene) -> Self {
        assert_eq!(lacks(scene), None, "Rapier cannot run this scene");
        let mut world = PhysicsWorld::new();
        world.gravity = theirs(scene.gravity);
        world.integration_parameters = rapier.parameters(scene.rate);
        for piece in &scene.map {
            world.insert_collider(of_piece(piece).collision_groups(groups(Filter::MAP)), None);
        }
        let script = Script::new(scene);
        let add = |thing| (!script.is_late(thing)).then(|| add(rapier, &mut world, scene, thing));
        let bodies = (0..scene.bodies.len()).map(add).collect();
        let players = scene.players.iter().map(|player| Player::new(player, &mut world)).collect();
        let (joints, pushed) = (vec![None; scene.joints.len()], Vec::new());
        let mut running =
            Running { world, bodies, joints, players, rapier, scene, script, pushed, tick: 0 };
        running.join(&running.script.early_joints());
        if scene.players.is_empty() { running } else { running.ready_for_queries() }
    }

    pub fn tick(&mut self) {
        self.step().expect("Rapier refuses nothing");
    }

    fn join(&mut self, joints: &[usize]) {
        if joints.is_empty() {
            return;
        }
        let (numbers, world) =
            (numbers(self.scene), self.world.insert_body(RigidBodyBuilder::fixed()));
        for &number in joints {
            let joint = &self.scene.joints[number];
            let bodies = [joint.first.as_deref(), Some(joint.second.as_str())]
                .map(|it| it.map(|it| numbers[it]));
            let handles = bodies.map(|it| it.and_then(|it| self.bodies[it]).unwrap_or(world));
            let pose = |handle: RigidBodyHandle| {
                let body = &self.world.bodies[handle];
                Pose::new(ours(body.translation()), Quat::from_array(body.rotation().to_array()))
            };
            let joint = joints::of_link(&Link::new(joint, bodies, handles.map(pose)));
            self.joints[number] =
                Some(self.world.insert_impulse_joint(handles[0], handles[1], joint));
        }
    }

    fn change(&mut self, handle: RigidBodyHandle, change: &Change) {
        let body = &mut self.world.bodies[handle];
        change.position.into_iter().for_each(|it| body.set_translation(theirs(it), true));
        change.rotation.into_iter().for_each(|it| body.set_rotation(rotation(it), true));
        change.velocity.into_iter().for_each(|it| body.set_linvel(theirs(it), true));
        change.spin.into_iter().for_each(|it| body.set_angvel(theirs(it), true));
        let point = change.point.map_or(*body.position() * body.local_center_of_mass(), theirs);
        let arm = point - *body.position() * body.local_center_of_mass();
        let [impulse, angular_impulse, force, torque] =
            [change.impulse, change.angular_impulse, change.force, change.torque]
                .map(|it| theirs(it.unwrap_or_default()));
        body.apply_impulse(impulse, true);
        body.apply_torque_impulse(angular_impulse + arm.cross(impulse), true);
        body.add_force(force, true);
        body.add_torque(torque + arm.cross(force), true);
        self.pushed.push(handle);
        if let Some(filter) = change.filter {
            for &collider in body.colliders() {
                self.world.colliders[collider].set_collision_groups(groups(filter));
            }
        }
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
    fn cue(&mut self) -> Result<(), Error> {
        for (thing, action) in self.script.due(self.tick) {
            let Some(thing) = thing else { continue };
            match (action, self.bodies.get(thing).copied().flatten()) {
                (Action::Joint(_, JointAction::Add), _) => self.join(&[thing]),
                (Action::Joint(_, JointAction::Remove), _) => {
                    self.joints[thing].take().and_then(|it| self.world.remove_impulse_joint(it));
                }
                (Action::Add(_), _) => {
                    self.bodies[thing] = Some(add(self.rapier, &mut self.world, self.scene, thing));
                }
                (Action::Remove(_), Some(handle)) => {
                    self.world.remove_body(handle);
                    self.bodies[thing] = None;
                }
                (Action::Change(_, change), Some(handle)) => self.change(handle, change),
                _ => {}
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<(), Error> {
        for player in &mut self.players {
            player.walk(self.tick, &self.world);
            player.push(&mut self.world);
        }
        (0..self.rapier.steps()).for_each(|_| self.world.step());
        for handle in self.pushed.drain(..) {
            if let Some(body) = self.world.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        self.tick += 1;
        Ok(())
    }

    /// Rapier's impulses are of one substep and in each joint's own axes, so none are told.
    fn loads(&self) -> Vec<Option<Load>> {
        let load = |it: &Option<_>| self.world.impulse_joints.get((*it)?).map(|_| Load::default());
        self.joints.iter().map(load).collect()
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        let sample = |handle: &Option<RigidBodyHandle>| {
            let body = &self.world.bodies[(*handle)?];
            Some(Sample {
                position: ours(body.translation()),
                rotation: Quat::from_array(body.rotation().to_array()),
                velocity: ours(body.linvel()),
                spin: ours(body.angvel()),
                asleep: body.is_dynamic() && body.is_sleeping(),
                ..Sample::default()
            })
        };
        let players = self.players.iter().map(|player| Some(player.sample()));
        let all = self.bodies.iter().map(sample).chain(players).enumerate();
        samples.clear();
        samples.extend(all.filter_map(|(thing, sample)| Some((thing, sample?))));
        Ok(())
    }
}

fn add(rapier: Rapier, world: &mut PhysicsWorld, scene: &Scene, thing: usize) -> RigidBodyHandle {
    let body = &scene.bodies[thing];
    let (outfit, mut builder) = (Outfit::of(body), rigid_body(body, scene.sleep));
    let states_its_spread = body.centre_of_mass.is_some() || body.inertia.is_some();
    if states_its_spread {
        let (Spread { centre, inertia }, mass) = (Spread::of_body(&outfit), outfit.mass());
        let inertia = Matrix::from_cols_array(&(inertia * mass).as_mat3().to_cols_array());
        let own =
            MassProperties::with_inertia_matrix(theirs(centre.as_vec3()), mass as f32, inertia);
        builder = builder.additional_mass_properties(own);
    }
    let handle = world.insert_body(builder.soft_ccd_prediction(rapier.soft_ccd()));
    for fitted in &outfit.colliders {
        let collider = match (&body.shape, body.mass) {
            _ if states_its_spread => of_collider(fitted).density(0.0),
            (Shape::Compound(_), _) | (_, Some(_)) => of_collider(fitted).mass(fitted.mass as f32),
            _ => of_collider(fitted).density(DENSITY),
        };
        world.insert_collider(collider, Some(handle));
    }
    // Otherwise it has no mass for an impulse to act on until its first step.
    world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
    handle
}

pub fn groups(filter: Filter) -> InteractionGroups {
    let [groups, meets] = [filter.groups, filter.meets].map(Group::from_bits_retain);
    InteractionGroups::new(groups, meets, InteractionTestMode::And)
}

fn rotation(rotation: Quat) -> Rotation {
    Rotation::from_array(rotation.to_array())
}

fn rigid_body(body: &Body, may_sleep: bool) -> RigidBodyBuilder {
    let builder = match body.kind {
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        BodyKind::Fixed => RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
    };
    let [[x, y, z], [a, b, c]] = [body.locked_position, body.locked_rotation];
    builder
        .enabled_translations(!x, !y, !z)
        .enabled_rotations(!a, !b, !c)
        .gravity_scale(body.gravity_scale)
        .pose((theirs(body.position), rotation(body.rotation)).into())
        .linvel(theirs(body.velocity))
        .angvel(theirs(body.spin))
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .can_sleep(may_sleep)
}

fn of_collider(fitted: &Fitted) -> ColliderBuilder {
    let collider = match *fitted.shape {
        Shape::Compound(_) => unreachable!("no part is a compound"),
        Shape::Sphere { radius } => ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_length } => ColliderBuilder::capsule_y(half_length, radius),
        Shape::Box { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Cylinder { radius, half_length } => ColliderBuilder::cylinder(half_length, radius),
        Shape::Hull(ref hull) => {
            let points: Vec<_> = hull.points().iter().copied().map(theirs).collect();
            let wrap =
                || SharedShape::convex_hull(&points).expect("Rapier wraps the hull's points");
            ColliderBuilder::new(hull.for_rapier().get_or_init(wrap).clone())
        }
    };
    with_material(collider, fitted.material.friction, fitted.material.restitution)
        .position((theirs(fitted.position), rotation(fitted.rotation)).into())
        .collision_groups(groups(fitted.filter))
        .sensor(fitted.sensor)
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
    with_material(collider, piece.friction, piece.restitution)
}

/// A pair's materials combine as a scene says that they do.
fn with_material(collider: ColliderBuilder, friction: f32, restitution: f32) -> ColliderBuilder {
    collider
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
