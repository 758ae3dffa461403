//! One prop from the parts that an importer has found for it.

use firkin_engine::level::{Part, Prop, PropShape};
use glam::{DAffine3, DQuat, Quat, Vec3};

use crate::placing::{Placing, narrowed};

/// Metres by which a stated centre of mass may miss a lone shape's own, and be taken for it.
const OFF_CENTRE: f32 = 0.001;

/// A part at this `placing` in the world.
pub struct Placed {
    pub part: Part,
    pub pose: DAffine3,
}

impl Placed {
    pub fn new(shape: PropShape, placing: &Placing) -> Self {
        Self { part: Part::new(shape), pose: placing.pose() }
    }
}

/// Of one part or more. A lone one keeps its own pose, so that it is a plain body; several are posed
/// from the `body`.
pub fn assemble(name: &str, body: &Placing, mut parts: Vec<Placed>) -> Prop {
    let (pose, mut prop);
    if let [_] = parts[..] {
        let Placed { part, pose: own } = parts.remove(0);
        (pose, prop) = (own, Prop::new(name, part.shape));
        (prop.material, prop.filter, prop.is_sensor) = (part.material, part.filter, part.is_sensor);
    } else {
        let to_body = body.pose().inverse();
        let parts = parts.into_iter().map(|Placed { mut part, pose }| {
            (part.position, part.rotation) = split(to_body * pose);
            part
        });
        (pose, prop) =
            (body.pose(), Prop::new(name, PropShape::Compound { parts: parts.collect() }));
    }
    (prop.position, prop.rotation) = split(pose);
    prop
}

/// With no negative zero.
pub fn split(pose: DAffine3) -> (Vec3, Quat) {
    let rotation = DQuat::from_mat3(&pose.matrix3).normalize().as_quat();
    (narrowed(pose.translation), Quat::from_array(rotation.to_array().map(|part| part + 0.0)))
}

/// Puts its centre of mass at a point of the world.
pub fn balance_on(prop: &mut Prop, centre: glam::DVec3) {
    let own = narrowed(prop.rotation.as_dquat().conjugate() * (centre - prop.position.as_dvec3()));
    let is_there =
        prop.shape.shape().is_ok_and(|it| it.centre_of_mass().distance(own) <= OFF_CENTRE);
    prop.centre_of_mass = (!is_there).then_some(own);
}
