//! A joint, and an event of one, as TOML.

use glam::Vec3;

use super::values::{Entries, List, Number, quoted};
use crate::scene::{Adjustment, Freedom, Joint, JointAction, Motor};

pub fn joint(joint: &Joint) -> Entries {
    let bodies: Vec<_> = joint.bodies().map(|name| quoted(name).to_string()).collect();
    let [force, torque] = joint.breaks_at.map(|it| it.map(Number));
    let strength = Entries::default().with_any("force", force).with_any("torque", torque);
    let entries = Entries::default()
        .with("name", quoted(&joint.name))
        .with("kind", quoted(joint.kind.name()))
        .with("bodies", format!("[{}]", bodies.join(", ")))
        .and(frames(joint))
        .and(freedom(joint.main))
        .with_any("swing_limit", joint.swing_limit.map(Number));
    let axes = joint.axes.iter().map(|&(axis, it)| (format!("axes.{}", axis.name()), freedom(it)));
    axes.fold(entries, |entries, (key, table)| entries.with(&key, table))
        .with_any("breaks_at", (joint.breaks_at != [None; 2]).then_some(strength))
        .unless("collide", joint.collide, false)
}

fn frames(joint: &Joint) -> Entries {
    let (anchor, rotation) = (List(joint.anchor.to_array()), List(joint.rotation.to_array()));
    let entries = match joint.second_anchor.map(|it| List(it.to_array())) {
        Some(second) => Entries::default().with("anchors", format!("[{anchor}, {second}]")),
        None => Entries::default().with("anchor", anchor),
    };
    let gives_it = |axis: &Vec3| {
        let bits = |it: &Joint| it.rotation.to_array().map(f32::to_bits);
        bits(&joint.clone().along(axis.as_dvec3())) == bits(joint)
    };
    match (joint.second_rotation, Vec3::AXES.into_iter().find(gives_it)) {
        (Some(second), _) => {
            entries.with("rotations", format!("[{rotation}, {}]", List(second.to_array())))
        }
        (None, Some(axis)) => entries.with("axis", List(axis.to_array())),
        (None, None) => entries.with("rotation", rotation),
    }
}

fn freedom(freedom: Freedom) -> Entries {
    Entries::default()
        .with_any("limits", freedom.limits.map(List))
        .with_any("motor", freedom.motor.map(motor))
        .with_any("friction", freedom.friction.map(Number))
}

fn motor(motor: Motor) -> Entries {
    let (numbers, max): (&[_], _) = match motor {
        Motor::Speed { speed, max } => (&[("speed", speed)], Some(max)),
        Motor::Position { target, hertz, damping, max } => {
            (&[("target", target), ("hertz", hertz), ("damping", damping)], max)
        }
        Motor::Drive { target, speed: 0.0, stiffness, damping, max, .. } => {
            (&[("target", target), ("stiffness", stiffness), ("damping", damping)], max)
        }
        Motor::Drive { target, speed, stiffness, damping, max, .. } => (
            &[("target", target), ("speed", speed), ("stiffness", stiffness), ("damping", damping)],
            max,
        ),
    };
    let entries = numbers.iter().fold(Entries::default(), |all, it| all.with(it.0, Number(it.1)));
    let (per_mass, play) = match motor {
        Motor::Drive { per_mass, play, .. } => (per_mass, Some(play).filter(|&it| it != [0.0; 2])),
        _ => (false, None),
    };
    let entries = entries.with_any("play", play.map(List));
    entries.unless("per_mass", per_mass, false).with_any("max", max.map(Number))
}

pub fn action(name: &str, action: JointAction) -> Entries {
    let verb = |verb| Entries::default().with(verb, quoted(name));
    let or_false = |value: Option<String>| value.unwrap_or("false".into());
    match action {
        JointAction::Add => verb("add"),
        JointAction::Remove => verb("remove"),
        JointAction::Adjust(Adjustment { on, limits, motor: new }) => verb("change")
            .with_any("on", on.map(|axis| quoted(axis.name())))
            .with_any("limits", limits.map(|it| or_false(it.map(|it| List(it).to_string()))))
            .with_any("motor", new.map(|it| or_false(it.map(|it| motor(it).to_string())))),
    }
}
