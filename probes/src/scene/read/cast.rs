//! The names of a scene's things and joints, and reading `[[player]]`.

use std::collections::{BTreeMap, BTreeSet};

use firkin_engine::level::Spawn;
use glam::{DVec3, Vec3};

use super::Result;
use super::bodies::{body_keys, read_body, read_user_data};
use super::node::{Node, Table};
use super::text::{nearest, quote};
use crate::scene::{Body, Command, Fault, Player, PlayerSettings, Scene, TimedCommand, limits};

/// The names given so far, each with the place that gave it.
#[derive(Default)]
pub(super) struct Cast<'a> {
    names: BTreeMap<String, Node<'a>>,
    /// The pieces are among these.
    joints: BTreeSet<String>,
}

impl<'a> Cast<'a> {
    /// Claims the names of the bodies and the joints that `world` brought.
    pub fn take_in(&mut self, scene: &Scene, world: Node<'a>) {
        self.joints.extend(scene.joints.iter().map(|joint| joint.name.clone()));
        let bodies = scene.bodies.iter().map(|body| &body.name);
        self.names.extend(bodies.chain(&self.joints).map(|name| (name.clone(), world)));
    }

    pub fn read_bodies(&mut self, nodes: &[Node<'a>]) -> Result<Vec<Body>> {
        check_count(nodes, "bodies", limits::MAX_BODIES)?;
        let keys = body_keys();
        let read = |(index, node): (usize, &Node<'a>)| {
            let table = node.table(&keys)?;
            read_body(&table, self.name(&table, index)?)
        };
        nodes.iter().enumerate().map(read).collect()
    }

    pub fn read_players(
        &mut self,
        nodes: &[Node<'a>],
        spawns: &[Spawn],
        shared: PlayerSettings,
    ) -> Result<Vec<Player>> {
        check_count(nodes, "players", limits::MAX_PLAYERS)?;
        let read = |(index, node): (usize, &Node<'a>)| {
            let table =
                node.table(&["name", "feet", "spawn", "commands", "settings", "user_data"])?;
            let mut player = Player::new(self.name(&table, index)?, DVec3::ZERO);
            table.set(&mut player.feet, "feet", Node::position)?;
            table.set(&mut player.feet, "spawn", |node| match table.get("feet") {
                Some(_) => Err(node.error(Fault::FeetAndSpawn)),
                None => read_spawn(node, spawns),
            })?;
            table.set(&mut player.commands, "commands", read_commands)?;
            player.settings = table.read("settings", |node| read_player_settings(node, shared))?;
            table.set(&mut player.user_data, "user_data", read_user_data)?;
            Ok(player)
        };
        nodes.iter().enumerate().map(read).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn is_a_joint(&self, name: &str) -> bool {
        self.joints.contains(name)
    }

    /// Refuses `node` unless something is called `name`.
    pub fn require(&self, node: Node<'_>, name: &str) -> Result<()> {
        if self.has(name) {
            return Ok(());
        }
        Err(node.error(match nearest(name, self.names.keys().map(String::as_str)) {
            Some(nearest) => Fault::UnknownWord {
                what: match self.joints.is_empty() {
                    true => "body, player or mover".into(),
                    false => "body, player, mover, joint or piece".into(),
                },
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
        self.joints.extend(["joint", "piece"].contains(&table.node.key).then(|| name.clone()));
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

/// What it leaves out stays as it is in `settings`.
pub(super) fn read_player_settings(
    node: Node<'_>,
    mut settings: PlayerSettings,
) -> Result<PlayerSettings> {
    let (numbers, options) = (settings.keyed().map(|it| it.0), settings.optional().map(|it| it.0));
    let table = node.table(&[&numbers[..], &options, &["solid"]].concat())?;
    table.set(&mut settings.abilities.solid, "solid", Node::flag)?;
    for (key, setting) in settings.optional() {
        table.set(setting, key, |node| match node.flag() {
            Ok(false) => Ok(None),
            _ => node.any_number().map(Some),
        })?;
    }
    for (key, setting) in settings.keyed() {
        table.set(setting, key, Node::any_number)?;
    }
    // Their ranges depend on each other.
    firkin_engine::Controller::new(settings.for_the_engine(), &Default::default())
        .map_err(|cause| node.error(Fault::BadPlayerSettings { key: node.key.into(), cause }))?;
    Ok(settings)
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
