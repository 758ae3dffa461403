//! Reading `[[body]]` and `[[player]]`: the things that have names.

use std::collections::BTreeMap;

use firkin_engine::level::Spawn;
use glam::{DVec3, Vec3};

use super::Result;
use super::node::{Node, Table};
use super::quantities::span;
use super::text::{nearest, quote};
use crate::scene::{
    Body, BodyKind, Command, Fault, Filter, HullPoints, Player, PlayerSettings, Shape,
    TimedCommand, limits,
};

const SHAPES: [&str; 5] = ["sphere", "capsule", "box", "cylinder", "hull"];
const BODY_KEYS: [&str; 20] = [
    "name",
    "sphere",
    "capsule",
    "box",
    "cylinder",
    "hull",
    "kind",
    "mass",
    "position",
    "rotation",
    "velocity",
    "spin",
    "friction",
    "restitution",
    "rolling_resistance",
    "linear_damping",
    "angular_damping",
    "filter",
    "sensor",
    "reports_contacts",
];

/// The names given so far, each with the place that gave it.
#[derive(Default)]
pub(super) struct Cast<'a> {
    names: BTreeMap<String, Node<'a>>,
}

impl<'a> Cast<'a> {
    /// Claims the names of the bodies that `world` brought.
    pub fn take_in(&mut self, bodies: &[Body], world: Node<'a>) {
        self.names.extend(bodies.iter().map(|body| (body.name.clone(), world)));
    }

    pub fn read_bodies(&mut self, nodes: &[Node<'a>]) -> Result<Vec<Body>> {
        check_count(nodes, "bodies", limits::MAX_BODIES)?;
        let read = |(index, node): (usize, &Node<'a>)| {
            let table = node.table(&BODY_KEYS)?;
            read_body(&table, self.name(&table, index)?)
        };
        nodes.iter().enumerate().map(read).collect()
    }

    pub fn read_players(&mut self, nodes: &[Node<'a>], spawns: &[Spawn]) -> Result<Vec<Player>> {
        check_count(nodes, "players", limits::MAX_PLAYERS)?;
        let read = |(index, node): (usize, &Node<'a>)| {
            let table = node.table(&["name", "feet", "spawn", "commands"])?;
            let mut player = Player::new(self.name(&table, index)?, DVec3::ZERO);
            table.set(&mut player.feet, "feet", Node::position)?;
            table.set(&mut player.feet, "spawn", |node| match table.get("feet") {
                Some(_) => Err(node.error(Fault::FeetAndSpawn)),
                None => read_spawn(node, spawns),
            })?;
            table.set(&mut player.commands, "commands", read_commands)?;
            Ok(player)
        };
        nodes.iter().enumerate().map(read).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// Refuses `node` unless something is called `name`.
    pub fn require(&self, node: Node<'_>, name: &str) -> Result<()> {
        if self.has(name) {
            return Ok(());
        }
        Err(node.error(match nearest(name, self.names.keys().map(String::as_str)) {
            Some(nearest) => Fault::UnknownWord {
                what: "body, player or mover".into(),
                word: quote(name),
                nearest: nearest.into(),
            },
            None => Fault::NothingToName { name: quote(name) },
        }))
    }

    /// Claims the name of the table that is number `index` of its kind.
    pub fn name(&mut self, table: &Table<'a>, index: usize) -> Result<String> {
        let (node, name) = match table.get("name") {
            Some(node) => (node, node.string()?.to_owned()),
            None => (table.node, format!("{}{index}", table.node.key)),
        };
        if !(1..=limits::MAX_NAME_LENGTH).contains(&name.chars().count())
            || name.contains(char::is_control)
        {
            return Err(node.error(Fault::BadName { value: node.quote() }));
        }
        match self.names.insert(name.clone(), node) {
            Some(other) => Err(node.error(Fault::DuplicateName { name, other_line: other.line() })),
            None => Ok(name),
        }
    }
}

pub(super) fn check_count(nodes: &[Node<'_>], what: &str, limit: usize) -> Result<()> {
    nodes.get(limit).map_or(Ok(()), |first_too_many| {
        let count = limit as u64 + 1;
        Err(first_too_many.error(Fault::TooMany {
            what: what.into(),
            count,
            limit,
            mend: "fewer".into(),
        }))
    })
}

fn read_spawn(node: Node<'_>, spawns: &[Spawn]) -> Result<Vec3> {
    if spawns.is_empty() {
        return Err(node.error(Fault::NoSpawns { value: node.quote() }));
    }
    let choices: Vec<_> = spawns.iter().map(|spawn| (spawn.feet, spawn.name.as_str())).collect();
    node.choose("spawn marker", node.string()?, &choices)
}

fn read_body(table: &Table<'_>, name: String) -> Result<Body> {
    let shape = table.only_shape(&SHAPES)?;
    let mut body = Body::new(name, read_shape(shape)?);
    let kinds = BodyKind::ALL.map(|kind| (kind, kind.name()));
    table
        .set(&mut body.kind, "kind", |node| node.choose("kind of body", node.string()?, &kinds))?;
    body.mass = table.read("mass", |node| node.number(limits::MASS, "kg"))?;
    table.set(&mut body.position, "position", Node::position)?;
    table.set(&mut body.rotation, "rotation", Node::rotation)?;
    table.set(&mut body.velocity, "velocity", |node| {
        read_motion(node, body.kind, limits::MAX_SPEED, "m/s")
    })?;
    table.set(&mut body.spin, "spin", |node| {
        read_motion(node, body.kind, limits::MAX_SPIN, "rad/s")
    })?;
    table.set(&mut body.friction, "friction", |node| node.number(limits::FRICTION, ""))?;
    table.set(&mut body.restitution, "restitution", |node| node.number(limits::RESTITUTION, ""))?;
    table.set(&mut body.rolling_resistance, "rolling_resistance", |node| {
        node.number(limits::ROLLING_RESISTANCE, "")
    })?;
    let damping = |node: Node<'_>| node.number(limits::DAMPING, "");
    table.set(&mut body.linear_damping, "linear_damping", damping)?;
    table.set(&mut body.angular_damping, "angular_damping", damping)?;
    table.set(&mut body.filter, "filter", read_filter)?;
    table.set(&mut body.sensor, "sensor", Node::flag)?;
    table.set(&mut body.reports_contacts, "reports_contacts", Node::flag)?;

    let mass = body.shape.volume() * f64::from(limits::DENSITY);
    if body.kind == BodyKind::Dynamic
        && body.mass.is_none()
        && !limits::MASS.contains(&(mass as f32))
    {
        return Err(shape.error(Fault::DerivedMass { mass, expected: span(&limits::MASS, "kg") }));
    }
    Ok(body)
}

pub(super) fn read_filter(node: Node<'_>) -> Result<Filter> {
    let (table, mut filter) = (node.table(&["groups", "meets"])?, Filter::BODY);
    table.set(&mut filter.groups, "groups", |node| node.whole(0..=u32::MAX))?;
    table.set(&mut filter.meets, "meets", |node| node.whole(0..=u32::MAX))?;
    Ok(filter)
}

pub(super) fn read_player_settings(node: Node<'_>) -> Result<PlayerSettings> {
    let mut settings = PlayerSettings::default();
    let table = node.table(&settings.keyed().map(|(key, _)| key))?;
    for (key, setting) in settings.keyed() {
        table.set(setting, key, Node::any_number)?;
    }
    // Their ranges depend on each other.
    firkin_engine::Controller::new(settings.for_the_engine(), &Default::default())
        .map_err(|cause| node.error(Fault::BadPlayerSettings { cause }))?;
    Ok(settings)
}

fn read_shape(node: Node<'_>) -> Result<Shape> {
    let half_size = |table: &Table<'_>, key| table.require(key)?.number(limits::HALF_SIZE, "m");
    Ok(match node.key {
        "sphere" => Shape::Sphere { radius: half_size(&node.table(&["radius"])?, "radius")? },
        "hull" => read_hull(node)?,
        "box" => {
            Shape::Box { size: node.table(&["size"])?.require("size")?.lengths(limits::BOX_SIZE)? }
        }
        key => {
            let table = node.table(&["radius", "half_length"])?;
            let (radius, half_length) =
                (half_size(&table, "radius")?, half_size(&table, "half_length")?);
            match key {
                "capsule" => Shape::Capsule { radius, half_length },
                _ => Shape::Cylinder { radius, half_length },
            }
        }
    })
}

fn read_hull(node: Node<'_>) -> Result<Shape> {
    let (farthest, list) = (*limits::HALF_SIZE.end(), node.table(&["points"])?.require("points")?);
    let coordinate = |node: Node<'_>| node.number(-farthest..=farthest, "m");
    let point = |node: Node<'_>| node.array("three numbers, [x, y, z]", coordinate).map(Vec3::from);
    let points: Vec<_> = list.list("a list of [x, y, z]")?.map(point).collect::<Result<_>>()?;
    // Only building it shows whether it is too flat, or has too many corners.
    firkin_engine::Shape::hull(&points).map_err(|cause| list.error(Fault::BadHull { cause }))?;
    Ok(Shape::Hull(HullPoints::new(points)))
}

/// A velocity or a spin.
fn read_motion(node: Node<'_>, kind: BodyKind, fastest: f32, unit: &str) -> Result<Vec3> {
    let motion = node.vector(fastest, unit)?;
    if kind == BodyKind::Fixed && motion != Vec3::ZERO {
        return Err(node.error(Fault::FixedBodyMoves { key: node.key.into(), value: node.quote() }));
    }
    Ok(motion)
}

fn read_commands(node: Node<'_>) -> Result<Vec<TimedCommand>> {
    let mut commands: Vec<TimedCommand> = Vec::new();
    for node in node.list("a list such as [{ tick = 0, move = [1, 0] }]")? {
        let table = node.table(&["tick", "move", "sprint", "crouch", "jump"])?;
        let tick_node = table.require("tick")?;
        let tick = tick_node.whole(0..=limits::MAX_TICKS)?;
        if let Some(previous) = commands.last().filter(|previous| previous.tick >= tick) {
            return Err(tick_node.error(Fault::CommandOutOfOrder { tick, previous: previous.tick }));
        }
        let mut command = Command::default();
        table.set(&mut command.movement, "move", Node::movement)?;
        table.set(&mut command.sprint, "sprint", Node::flag)?;
        table.set(&mut command.crouch, "crouch", Node::flag)?;
        table.set(&mut command.jump, "jump", Node::flag)?;
        commands.push(TimedCommand { tick, command });
    }
    Ok(commands)
}
