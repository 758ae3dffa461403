//! A replay's bodies and joints, and what was done to them, in a scene's terms.

use firkin_engine::{self as engine, Collider, inspect};
use glam::Vec3;

use crate::scene::{Adjustment, Axis, Body, Change, Retuning, level};

/// `now`, unless it is as it was.
pub fn if_new<T: PartialEq>(before: T, now: T) -> Option<T> {
    (before != now).then_some(now)
}

pub fn body(name: &str, body: &engine::Body) -> Body {
    Body {
        buoyancy: body.buoyancy(),
        user_data: body.user_data(),
        ..level::body(&inspect::prop(name.into(), body))
    }
}

/// Whether events can make one of the other. They give all of a body's parts one material and one filter.
pub fn lasts(before: &engine::Body, now: &engine::Body) -> bool {
    fn can_be_said<T: PartialEq>(bodies: [&engine::Body; 2], of: fn(&Collider) -> T) -> bool {
        let [before, now] = bodies.map(|it| it.colliders().iter().map(of));
        now.clone().all(|it| it == of(&bodies[1].colliders()[0])) || before.eq(now)
    }
    inspect::are_built_alike(before, now)
        && can_be_said([before, now], Collider::material)
        && can_be_said([before, now], Collider::filter)
}

pub fn change(before: &engine::Body, now: &engine::Body) -> Change {
    let is_moved =
        (before.precise_position(), before.rotation()) != (now.precise_position(), now.rotation());
    let is_fixed = now.kind() == engine::BodyKind::Fixed;
    let has_new_motion =
        !is_fixed && (before.velocity(), before.spin()) != (now.velocity(), now.spin());
    let differs = |of: &dyn Fn(&Collider, &Collider) -> bool| {
        before.colliders().iter().zip(now.colliders()).any(|(a, b)| of(a, b))
    };
    let [force, torque] = inspect::drive(now).map(|it| if_new(Vec3::ZERO, it));
    let weight = |it: &engine::Body| (it.kind() == engine::BodyKind::Dynamic).then_some(it.mass());
    Change {
        retuning: Retuning {
            kind: if_new(before.kind(), now.kind()).map(level::kind),
            mass: if_new(weight(before), weight(now)).flatten(),
            material: differs(&|a, b| a.material() != b.material())
                .then(|| level::material(now.material())),
            damping: [0, 1].map(|it| if_new(before.damping()[it], now.damping()[it])),
            gravity_scale: if_new(before.gravity_scale(), now.gravity_scale()),
            buoyancy: if_new(before.buoyancy(), now.buoyancy()),
        },
        position: is_moved.then(|| now.position()),
        rotation: is_moved.then(|| now.rotation()),
        velocity: has_new_motion.then(|| now.velocity()),
        spin: has_new_motion.then(|| now.spin()),
        filter: differs(&|a, b| a.filter() != b.filter()).then(|| level::filter(now.filter())),
        force,
        torque,
        ..Change::default()
    }
}

/// `None` if events cannot make one joint of the other.
pub fn adjustments(before: &engine::Joint, now: &engine::Joint) -> Option<Vec<Adjustment>> {
    let mut all = Vec::new();
    for (axis, own) in engine::Axis::ALL.into_iter().zip(Axis::all()) {
        let [before, now] = [before, now].map(|it| level::freedom(&it.freedom(axis)));
        if before.friction != now.friction {
            return None;
        }
        let (limits, motor) = (if_new(before.limits, now.limits), if_new(before.motor, now.motor));
        all.extend((before != now).then_some(Adjustment { on: Some(own), limits, motor }));
    }
    ((before.bodies(), before.frames(), before.kind()) == (now.bodies(), now.frames(), now.kind()))
        .then_some(all)
}
