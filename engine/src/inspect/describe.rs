//! What a running world has, as the plain values of a level.

use glam::{DMat3, Vec3};

use crate::body::{Body, Collider, Target};
use crate::handles::MoverId;
use crate::joint::{Joint, JointDef, JointFrame};
use crate::level::{Part, Prop, PropShape};
use crate::map::{Map, Piece};
use crate::movers::Mover;
use crate::player::PlayerState;
use crate::shape::Material;
use crate::world::World;

/// A compound states its centre and its inertia, since a prop's parts have no density.
pub fn prop(name: String, body: &Body) -> Prop {
    let part = |it: &Collider| Part {
        position: it.position(),
        rotation: it.rotation(),
        material: it.material,
        filter: it.filter,
        is_sensor: it.is_sensor,
        ..Part::new(it.shape().into())
    };
    let own = body.colliders.compound().map(|_| body.colliders.mass_properties());
    let shape = match own {
        Some(_) => PropShape::Compound { parts: body.colliders().iter().map(part).collect() },
        None => body.shape().into(),
    };
    Prop {
        kind: body.kind,
        mass: body.is_dynamic().then_some(body.mass),
        position: body.position(),
        rotation: body.rotation,
        velocity: body.velocity,
        spin: body.spin,
        material: body.material(),
        linear_damping: body.damping[0],
        angular_damping: body.damping[1],
        filter: body.filter(),
        is_sensor: body.is_sensor(),
        centre_of_mass: own.map(|it| it.centre.as_vec3()),
        inertia: own
            .filter(|_| body.is_dynamic())
            .map(|it| (it.moments * f64::from(body.mass)).as_vec3()),
        inertia_axes: own
            .and_then(|it| it.principal)
            .filter(|_| body.is_dynamic())
            .unwrap_or_default()
            .as_quat(),
        gravity_scale: body.gravity_scale,
        locked_position: body.locks[0],
        locked_rotation: body.locks[1],
        ..Prop::new(name, shape)
    }
}

/// Whether two bodies have the same shapes, in the same places and with their mass spread alike.
pub fn are_built_alike(a: &Body, b: &Body) -> bool {
    let is_alike = |(a, b): (&Collider, &Collider)| {
        (&a.shape, a.position(), a.rotation(), a.is_sensor)
            == (&b.shape, b.position(), b.rotation(), b.is_sensor)
    };
    let [own, other] = [a, b].map(|it| it.colliders.mass_properties());
    (a.locks, a.colliders().len()) == (b.locks, b.colliders().len())
        && a.colliders().iter().zip(b.colliders()).all(is_alike)
        && own.centre.distance(other.centre) <= 1e-5 * a.colliders.reach
        && own.moments.distance(other.moments) <= 1e-5 * own.moments.length()
}

/// The force and the torque that it has been given for the next tick.
pub fn drive(body: &Body) -> [Vec3; 2] {
    let axes: DMat3 = body.frame().axes;
    let torque = axes * body.inertia() * axes.transpose() * body.drive[1].as_dvec3();
    [body.drive[0] * body.mass, torque.as_vec3()]
}

/// Whether it has been given a target for the next tick.
pub fn has_a_target(body: &Body) -> bool {
    body.target == Target::Set
}

/// With its frames in the world, as its bodies now stand.
pub fn joint_def(world: &World, joint: &Joint) -> JointDef {
    let mut def = joint.def.clone();
    for (frame, body) in def.frames.iter_mut().zip(world.bodies.joined_by(joint)) {
        if let Some(body) = body {
            *frame = JointFrame {
                position: body.frame().world_point(frame.position.as_dvec3()).as_vec3(),
                rotation: (body.rotation.as_dquat() * frame.rotation.as_dquat()).as_quat(),
            };
        }
    }
    def
}

/// Triangles that were given to a builder together, where they now are.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
    pub is_one_way: bool,
}

/// The meshes of a `piece`, or else of the map without its pieces; and the corners of its water.
pub fn meshes(map: &Map, piece: Option<&Piece>) -> (Vec<Mesh>, Vec<[Vec3; 2]>) {
    let (faces, waters) = map.contents(piece);
    let (mut meshes, mut numbers, mut last) =
        (Vec::<Mesh>::new(), std::collections::BTreeMap::new(), None);
    for face in faces {
        if last.replace(face.mesh) != Some(face.mesh) {
            numbers.clear();
            meshes.push(Mesh {
                material: face.material,
                is_one_way: face.is_one_way,
                ..Mesh::default()
            });
        }
        let Some(Mesh { vertices, triangles, .. }) = meshes.last_mut() else { continue };
        triangles.push([0, 1, 2].map(|at| {
            *numbers.entry(face.vertices[at]).or_insert_with(|| {
                vertices.push(face.corners[at]);
                vertices.len() as u32 - 1
            })
        }));
    }
    (meshes, waters.iter().map(|water| water.map(|it| it.as_vec3())).collect())
}

/// A point, a normal and a material for each bound.
pub fn planes(map: &Map) -> Vec<(Vec3, Vec3, Material)> {
    map.bounds().iter().map(|it| (it.point.as_vec3(), it.normal.as_vec3(), it.material)).collect()
}

/// What a mover was made with, besides what it tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoverBuild {
    pub push_mass: f32,
    pub step_height: f32,
    pub gravity_scale: f32,
    pub meets: u32,
}

/// That, and its seat.
pub fn mover(mover: &Mover) -> (MoverBuild, Option<(MoverId, Vec3)>) {
    let Mover { push_mass, step_height, gravity_scale, meets, seat, .. } = *mover;
    (MoverBuild { push_mass, step_height, gravity_scale, meets }, seat)
}

/// Where a player holds what it holds, and how turned.
pub fn grip(state: &PlayerState) -> Option<(Vec3, Option<glam::Quat>)> {
    state.grip.map(|grip| (grip.offset, grip.rotation))
}

/// A player's heading, and whether it is told to sprint, to crouch and to jump.
pub fn command(server: &crate::Server, id: crate::PlayerId) -> Option<(glam::Vec2, [bool; 3])> {
    let crate::Command { heading, sprint, crouch, jump } = server.entry(id).ok()?.command;
    Some((heading, [sprint, crouch, jump]))
}

/// Whether it parts crowds.
pub fn separates(server: &crate::Server) -> bool {
    server.separates
}
