//! Reading `[[joint]]`, and the events that change one.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec3};

use super::Result;
use super::cast::{Cast, check_count};
use super::node::{Node, Table};
use crate::scene::{
    Adjustment, Axis, Body, BodyKind, Fault, Freedom, Joint, JointKind, Motor, limits,
};

const OF_AN_AXIS: [&str; 3] = ["limits", "motor", "friction"];
const AIMS: [&str; 3] = ["axis", "rotation", "rotations"];
const OF_ANY_JOINT: [&str; 9] =
    ["name", "kind", "bodies", "anchor", "anchors", "swing_limit", "axes", "breaks_at", "collide"];
pub(super) const OF_AN_ADJUSTMENT: [&str; 3] = ["on", "limits", "motor"];

type Bodies<'a> = BTreeMap<&'a str, &'a Body>;

pub(super) fn read_joints<'a>(
    nodes: &[Node<'a>],
    cast: &mut Cast<'a>,
    bodies: &[Body],
) -> Result<Vec<Joint>> {
    check_count(nodes, "joints", limits::MAX_JOINTS)?;
    let keys = [&OF_ANY_JOINT[..], &AIMS, &OF_AN_AXIS].concat();
    let bodies: Bodies = bodies.iter().map(|body| (body.name.as_str(), body)).collect();
    let read = |(index, node): (usize, &Node<'a>)| {
        let table = node.table(&keys)?;
        let name = cast.name(&table, index)?;
        Ok(Joint { name, ..read_joint(&table, cast, &bodies)? })
    };
    nodes.iter().enumerate().map(read).collect()
}

fn read_joint(table: &Table<'_>, cast: &Cast<'_>, bodies: &Bodies) -> Result<Joint> {
    let kind = table.require("kind")?;
    let kind = kind.choose("kind of joint", kind.string()?, &JointKind::NAMED)?;
    let (first, second) = read_bodies(table.require("bodies")?, cast, bodies)?;
    let mut joint = Joint::new(kind, first, second, DVec3::ZERO);
    read_anchors(table, &mut joint)?;
    read_aim(table, &mut joint)?;
    match (kind.main_axes().first(), table.present(&OF_AN_AXIS).first()) {
        (Some(&axis), _) => joint.main = read_freedom(table, axis)?,
        (None, Some(node)) => {
            let (kind, mend) = (kind.name(), format!("write `axes.x.{} = …`", node.key));
            return Err(node.error(Fault::NoMainAxis { kind, key: node.key, mend }));
        }
        (None, None) => {}
    }
    joint.swing_limit = table.read("swing_limit", |node| node.number(0.0..=PI, "rad"))?;
    table.set(&mut joint.axes, "axes", read_axes)?;
    table.set(&mut joint.breaks_at, "breaks_at", read_strength)?;
    table.set(&mut joint.collide, "collide", Node::flag)?;
    Ok(joint)
}

fn read_bodies<'a>(
    node: Node<'a>,
    cast: &Cast<'_>,
    bodies: &Bodies,
) -> Result<(Option<&'a str>, &'a str)> {
    const EXPECTED: &str = "the names of two bodies, or of one that is joined to the world";
    let name = |node: Node<'a>| {
        let name = node.string()?;
        cast.require(node, name)?;
        match bodies.contains_key(name) {
            true => Ok(name),
            false => Err(node.error(Fault::JoinsNoBody { name: name.into() })),
        }
    };
    let names: Vec<_> = node.list(EXPECTED)?.map(name).collect::<Result<_>>()?;
    let pair = match names[..] {
        [only] => (None, only),
        [a, b] if a == b => return Err(node.error(Fault::JoinedToItself { name: a.into() })),
        [first, second] => (Some(first), second),
        _ => return Err(node.wrong_type(EXPECTED)),
    };
    if names.iter().all(|&name| bodies[name].kind != BodyKind::Dynamic) {
        return Err(node.error(Fault::JoinsNothingLoose { value: node.quote() }));
    }
    Ok(pair)
}

fn read_anchors(table: &Table<'_>, joint: &mut Joint) -> Result<()> {
    let wanted = if joint.kind == JointKind::Distance { "anchors" } else { "anchor" };
    table.at_most_one(&["anchor", "anchors"])?;
    match table.get("anchors").map_or_else(|| table.require(wanted), Ok)? {
        node if node.key == "anchor" => joint.anchor = node.position()?,
        node => {
            let [first, second]: [Vec3; 2] =
                node.array("two places, [[x, y, z], [x, y, z]]", Node::position)?;
            (joint.anchor, joint.second_anchor) = (first, Some(second));
        }
    }
    Ok(())
}

fn read_aim(table: &Table<'_>, joint: &mut Joint) -> Result<()> {
    let needs_one = matches!(joint.kind, JointKind::Hinge | JointKind::Slider);
    match table.at_most_one(&AIMS)? {
        None if needs_one => drop(table.require("axis")?),
        None => {}
        Some(node) if node.key == "axis" => *joint = joint.clone().along(node.direction()?.into()),
        Some(node) if node.key == "rotation" => joint.rotation = node.rotation()?,
        Some(node) => {
            let [first, second]: [Quat; 2] = node.array("two rotations", Node::rotation)?;
            (joint.rotation, joint.second_rotation) = (first, Some(second));
        }
    }
    Ok(())
}

fn read_axes(node: Node<'_>) -> Result<Vec<(Axis, Freedom)>> {
    let table = node.table(&Axis::NAMED.map(|it| it.1))?;
    let given = Axis::all().filter_map(|axis| Some((axis, table.get(axis.name())?)));
    given.map(|(axis, node)| Ok((axis, read_freedom(&node.table(&OF_AN_AXIS)?, axis)?))).collect()
}

fn read_freedom(table: &Table<'_>, axis: Axis) -> Result<Freedom> {
    Ok(Freedom {
        limits: table.read("limits", |node| read_limits(node, axis))?,
        motor: table.read("motor", |node| read_motor(node, axis))?,
        friction: table.read("friction", |node| read_effort(node, axis))?,
    })
}

fn read_coordinate(node: Node<'_>, axis: Axis) -> Result<f32> {
    let farthest = limits::MAX_JOINT_TRAVEL;
    let range = match axis {
        Axis::Swing => 0.0..=PI,
        Axis::Distance | Axis::Radius => 0.0..=farthest,
        _ => -farthest..=farthest,
    };
    node.number(range, if axis.is_an_angle() { "rad" } else { "m" })
}

fn read_effort(node: Node<'_>, axis: Axis) -> Result<f32> {
    node.number(limits::EFFORT, if axis.is_an_angle() { "N m" } else { "N" })
}

fn read_limits(node: Node<'_>, axis: Axis) -> Result<[f32; 2]> {
    match node.array("two numbers, [low, high]", |it| read_coordinate(it, axis))? {
        [low, high] if low > high => Err(node.error(Fault::CrossedLimits { value: node.quote() })),
        limits => Ok(limits),
    }
}

fn read_motor(node: Node<'_>, axis: Axis) -> Result<Motor> {
    let table = node.table(&[
        "speed",
        "max",
        "target",
        "hertz",
        "stiffness",
        "damping",
        "per_mass",
        "play",
    ])?;
    for key in ["per_mass", "play"] {
        if let (Some(node), None) = (table.get(key), table.get("stiffness")) {
            return Err(node.error(Fault::NeedsKey { key, needed: "stiffness" }));
        }
    }
    table.at_most_one(&["speed", "play"])?;
    let play = table.read("play", |node| {
        let unit = if axis.is_an_angle() { "rad" } else { "m" };
        let read = |it: Node<'_>| it.number(0.0..=2.0 * limits::MAX_JOINT_TRAVEL, unit);
        node.array("two numbers, [under, over]", read)
    })?;
    let target = table.read("target", |node| read_coordinate(node, axis))?;
    let max = table.read("max", |node| read_effort(node, axis))?;
    let (fastest, unit) =
        if axis.is_an_angle() { (limits::MAX_ROLL, "rad/s") } else { (limits::MAX_SPEED, "m/s") };
    let speed = table.read("speed", |node| node.number(-fastest..=fastest, unit))?;
    let number = |key, range| table.require(key)?.number(range, "");
    match (table.at_most_one(&["hertz", "stiffness"])?.map(|it| it.key), target, speed, max) {
        (Some("hertz"), Some(target), None, max) => Ok(Motor::Position {
            target,
            hertz: number("hertz", limits::HERTZ)?,
            damping: number("damping", limits::DAMPING_RATIO)?,
            max,
        }),
        (Some("stiffness"), ..) => Ok(Motor::Drive {
            target: target.unwrap_or_default(),
            play: play.unwrap_or_default(),
            speed: speed.unwrap_or_default(),
            stiffness: number("stiffness", limits::EFFORT)?,
            damping: number("damping", limits::EFFORT)?,
            per_mass: table.read("per_mass", Node::flag)?.unwrap_or_default(),
            max,
        }),
        (None, None, Some(speed), Some(max)) if table.get("damping").is_none() => {
            Ok(Motor::Speed { speed, max })
        }
        _ => Err(node.error(Fault::BadMotor { value: node.quote() })),
    }
}

fn read_strength(node: Node<'_>) -> Result<[Option<f32>; 2]> {
    let table = node.table(&["force", "torque"])?;
    let force = table.read("force", |node| read_effort(node, Axis::X))?;
    let torque = table.read("torque", |node| read_effort(node, Axis::AboutX))?;
    if torque.is_none() {
        table.require("force")?;
    }
    Ok([force, torque])
}

/// Of an event that changes `joint`.
pub(super) fn read_adjustment(table: &Table<'_>, joint: &Joint) -> Result<Adjustment> {
    let on = table.read("on", |node| node.choose("axis", node.string()?, &Axis::NAMED))?;
    let Some(&given) = table.present(&["limits", "motor"]).first() else {
        let (name, keys) = (joint.name.clone(), "limits, motor".into());
        return Err(table.node.error(Fault::NoChange { name, keys }));
    };
    let Some(axis) = on.or(joint.kind.main_axes().first().copied()) else {
        let (kind, mend) = (joint.kind.name(), "add `on = \"x\"`, or another axis".into());
        return Err(given.error(Fault::NoMainAxis { kind, key: given.key, mend }));
    };
    let is_taken_away = |node: Node<'_>| matches!(node.flag(), Ok(false));
    let limits = |node| (!is_taken_away(node)).then(|| read_limits(node, axis)).transpose();
    let motor = |node| (!is_taken_away(node)).then(|| read_motor(node, axis)).transpose();
    Ok(Adjustment { on, limits: table.read("limits", limits)?, motor: table.read("motor", motor)? })
}
