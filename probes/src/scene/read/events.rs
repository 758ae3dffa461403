//! Reading `[[event]]`.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3};

use super::Result;
use super::bodies::{MATERIAL_KEYS, read_filter, read_part, read_retuning};
use super::cast::{Cast, read_player_settings};
use super::joints::{OF_AN_ADJUSTMENT, read_adjustment};
use super::movers::read_seat;
use super::node::{Node, Table};
use super::pieces::{OF_A_PIECE, read_placing};
use crate::scene::{
    Action, BodyKind, Change, Event, Fault, Hold, JointAction, Material, PieceAction, Scene, Thing,
    limits, numbers,
};

const VERBS: [&str; 5] = ["remove", "add", "change", "separation", "gravity"];
const OF_A_BODY: [&str; 12] = [
    "position",
    "rotation",
    "filter",
    "add_part",
    "remove_part",
    "velocity",
    "spin",
    "impulse",
    "angular_impulse",
    "force",
    "torque",
    "point",
];
const OF_ANY_BODY: [&str; 6] =
    ["kind", "mass", "linear_damping", "angular_damping", "gravity_scale", "buoyancy"];
const OF_A_PLAYER: [&str; 7] = ["feet", "dead", "settings", "hold", "throw", "velocity", "impulse"];
const OF_A_MOVER: [&str; 5] = ["position", "velocity", "steer", "seat", "eject"];

/// The ticks of the events that bring each name in and take it out.
#[derive(Default)]
pub(super) struct Lives<'a> {
    pub added: BTreeMap<&'a str, u32>,
    pub removed: BTreeMap<&'a str, u32>,
}

pub(super) fn read_events<'a>(
    nodes: &[Node<'a>],
    cast: &Cast<'_>,
    scene: &Scene,
) -> Result<(Vec<Event>, Lives<'a>)> {
    let (mut events, mut lives, numbers) = (Vec::new(), Lives::default(), numbers(scene));
    let known =
        [&["tick"][..], &VERBS, &["until"], &OF_A_BODY, &OF_A_PLAYER[..5], &OF_A_MOVER[2..]];
    let known = [&known.concat()[..], &OF_ANY_BODY, &MATERIAL_KEYS, &["target"], &OF_AN_ADJUSTMENT]
        .concat();
    let pieces: BTreeMap<_, _> = scene.pieces.iter().map(|it| (it.name.as_str(), it)).collect();
    let mut kinds = BTreeMap::new();
    let joints: BTreeMap<_, _> = scene.joints.iter().map(|it| (it.name.as_str(), it)).collect();
    for node in nodes {
        let table = node.table(&known)?;
        let tick = table.require("tick")?.whole(0..=limits::MAX_TICKS)?;
        let verb = table.only_action(&VERBS)?;
        if verb.key != "change" {
            table.allow_only(&["tick", verb.key])?;
        }
        if verb.key == "separation" {
            events.push(Event { tick, action: Action::Separation(verb.flag()?) });
            continue;
        }
        if verb.key == "gravity" {
            events.push(Event {
                tick,
                action: Action::Gravity(verb.vector(limits::MAX_GRAVITY, "m/s²")?),
            });
            continue;
        }
        let name = verb.string()?;
        cast.require(verb, name)?;
        let once = |ticks: &mut BTreeMap<&'a str, u32>, what| match ticks.insert(name, tick) {
            Some(other_tick) => {
                Err(verb.error(Fault::DoneTwice { name: name.into(), what, other_tick }))
            }
            None => Ok(name.to_owned()),
        };
        let action = match (verb.key, joints.get(name)) {
            (verb, _) if pieces.contains_key(name) => match verb {
                "remove" => {
                    Action::Piece(once(&mut lives.removed, "removed")?, PieceAction::Remove)
                }
                "add" => Action::Piece(once(&mut lives.added, "added")?, PieceAction::Add),
                _ => {
                    allow_only_changes(&table, name, "piece", &OF_A_PIECE)?;
                    table.allow_only(&[&["tick", "change"][..], &OF_A_PIECE].concat())?;
                    Action::Piece(name.into(), read_placing(&table, pieces[name])?)
                }
            },
            ("remove", None) => Action::Remove(once(&mut lives.removed, "removed")?),
            ("add", None) => Action::Add(once(&mut lives.added, "added")?),
            ("remove", _) => {
                Action::Joint(once(&mut lives.removed, "removed")?, JointAction::Remove)
            }
            ("add", _) => Action::Joint(once(&mut lives.added, "added")?, JointAction::Add),
            (_, Some(joint)) => {
                allow_only_changes(&table, name, "joint", &OF_AN_ADJUSTMENT)?;
                table.allow_only(&[&["tick", "change"][..], &OF_AN_ADJUSTMENT].concat())?;
                Action::Joint(name.into(), JointAction::Adjust(read_adjustment(&table, joint)?))
            }
            _ => {
                let change = read_change(
                    &table,
                    tick,
                    scene,
                    scene.thing(numbers[name]),
                    kinds.get(name).copied(),
                )?;
                kinds.extend(change.retuning.kind.map(|kind| (name, kind)));
                Action::Change(name.into(), change.into())
            }
        };
        events.push(Event { tick, action });
    }
    Ok((events, lives))
}

/// Refuses the first change in the table that is not one of the subject's `own`.
fn allow_only_changes(
    table: &Table<'_>,
    name: &str,
    what: &'static str,
    own: &[&str],
) -> Result<()> {
    let all = [
        &OF_A_BODY[..],
        &OF_ANY_BODY,
        &MATERIAL_KEYS,
        &["target"],
        &OF_A_PLAYER,
        &OF_A_MOVER,
        &OF_AN_ADJUSTMENT,
    ]
    .concat();
    table.present(&all).iter().find(|node| !own.contains(&node.key)).map_or(Ok(()), |node| {
        let (key, name, keys) = (node.key.into(), name.into(), own.join(", "));
        Err(node.error(Fault::CannotChange { key, name, what, keys }))
    })
}

/// `kind` is the one that an earlier event in the file has given a body.
fn read_change(
    table: &Table<'_>,
    tick: u32,
    scene: &Scene,
    thing: Thing<'_>,
    kind: Option<BodyKind>,
) -> Result<Change> {
    let material =
        if let Thing::Body(body) = thing { body.material() } else { Material::default() };
    let retuning = read_retuning(table, material)?;
    let of_a_body = |own: &[&'static str], more| [own, more, &OF_ANY_BODY, &MATERIAL_KEYS].concat();
    let (what, own) = match thing {
        Thing::Body(body) => match retuning.kind.or(kind).unwrap_or(body.kind) {
            BodyKind::Dynamic => ("dynamic body", of_a_body(&OF_A_BODY, &[])),
            BodyKind::Kinematic => ("kinematic body", of_a_body(&OF_A_BODY[..7], &["target"])),
            BodyKind::Fixed => ("fixed body", of_a_body(&OF_A_BODY[..5], &[])),
        },
        Thing::Player(_) => ("player", OF_A_PLAYER.to_vec()),
        Thing::Mover(_) => ("mover", OF_A_MOVER.to_vec()),
    };
    allow_only_changes(table, thing.name(), what, &own)?;
    let (name, keys) = (thing.name().to_owned(), own.join(", "));
    let push = |node: Node<'_>| node.vector(limits::MAX_FORCE, "");
    let place = |key| table.read(key, Node::position);
    let is_a_carrier = |it: &str| scene.movers.iter().any(|mover| mover.name == it && it != name);
    let seat = |node: Node<'_>| match node.flag() {
        Ok(false) => Ok(None),
        _ => read_seat(node, is_a_carrier).map(Some),
    };
    let change = Change {
        retuning,
        target: table.read("target", read_target)?,
        position: place("position")?.or(place("feet")?),
        rotation: table.read("rotation", Node::rotation)?,
        velocity: table.read("velocity", |node| node.vector(limits::MAX_SPEED, "m/s"))?,
        spin: table.read("spin", |node| node.vector(limits::MAX_SPIN, "rad/s"))?,
        filter: table.read("filter", read_filter)?,
        add_part: table.read("add_part", |node| read_part(node, material))?,
        remove_part: table.read("remove_part", |node| node.whole(0..=u32::MAX))?,
        impulse: table.read("impulse", push)?,
        angular_impulse: table.read("angular_impulse", push)?,
        force: table.read("force", push)?,
        torque: table.read("torque", push)?,
        point: place("point")?,
        dead: table.read("dead", Node::flag)?,
        settings: table
            .read("settings", |node| read_player_settings(node, scene.player_settings))?,
        hold: table.read("hold", |node| read_hold(node, scene))?,
        throw: table.read("throw", |node| node.vector(limits::MAX_SPEED, "m/s"))?,
        steer: table.read("steer", read_steer)?,
        seat: table.read("seat", seat)?,
        eject: table.read("eject", Node::flag)?.unwrap_or_default(),
        until: table.read("until", |node| node.whole(tick..=limits::MAX_TICKS))?,
    };
    if change == (Change { until: change.until, ..Change::default() }) {
        return Err(table.node.error(Fault::NoChange { name, keys }));
    }
    if let (Some(_), [node, ..]) = (change.until, &table.present(&["add_part", "remove_part"])[..])
    {
        return Err(node.error(Fault::RepeatedPart { key: node.key }));
    }
    match table.get("point") {
        Some(point) if change.impulse.or(change.force).is_none() => {
            Err(point.error(Fault::PointOfNothing))
        }
        _ => Ok(change),
    }
}

fn read_target(node: Node<'_>) -> Result<(Vec3, Quat)> {
    let table = node.table(&OF_A_PIECE)?;
    Ok((
        table.require("position")?.position()?,
        table.read("rotation", Node::rotation)?.unwrap_or_default(),
    ))
}

fn read_hold(node: Node<'_>, scene: &Scene) -> Result<Option<Hold>> {
    if let Ok(false) = node.flag() {
        return Ok(None);
    }
    let table = node.table(&["body", "offset", "rotation"])?;
    let (body, farthest) = (table.require("body")?, *limits::BOX_SIZE.end());
    let name = body.string()?;
    if !scene.bodies.iter().any(|it| it.name == name && it.kind == BodyKind::Dynamic) {
        return Err(body.error(Fault::NothingToHold { value: body.quote() }));
    }
    let offset = table.require("offset")?.lengths(-farthest..=farthest)?;
    Ok(Some(Hold { body: name.into(), offset, rotation: table.read("rotation", Node::rotation)? }))
}

fn read_steer(node: Node<'_>) -> Result<Vec2> {
    let [x, z] = node.array("two numbers, [x, z]", Node::any_number)?;
    if Vec3::new(x, 0.0, z).as_dvec3().length() > f64::from(limits::MAX_SPEED) {
        let expected = format!("a vector whose length is at most {} m/s", limits::MAX_SPEED);
        return Err(node.out_of_range(expected));
    }
    Ok(Vec2::new(x, z))
}
