//! Reading `[[event]]`.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::Result;
use super::cast::{Cast, read_filter};
use super::movers::read_seat;
use super::node::{Node, Table};
use crate::scene::{Action, BodyKind, Change, Event, Fault, Scene, Seat, Thing, limits, numbers};

const VERBS: [&str; 4] = ["remove", "add", "change", "separation"];
const OF_A_BODY: [&str; 10] = [
    "position",
    "rotation",
    "velocity",
    "spin",
    "filter",
    "impulse",
    "angular_impulse",
    "force",
    "torque",
    "point",
];
const OF_A_PLAYER: [&str; 2] = ["feet", "dead"];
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
    let known = [&["tick"][..], &VERBS, &["until"], &OF_A_BODY, &OF_A_PLAYER, &OF_A_MOVER[2..]];
    let known = known.concat();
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
        let name = verb.string()?;
        cast.require(verb, name)?;
        let once = |ticks: &mut BTreeMap<&'a str, u32>, what| match ticks.insert(name, tick) {
            Some(other_tick) => {
                Err(verb.error(Fault::DoneTwice { name: name.into(), what, other_tick }))
            }
            None => Ok(name.to_owned()),
        };
        let action = match verb.key {
            "remove" => Action::Remove(once(&mut lives.removed, "removed")?),
            "add" => Action::Add(once(&mut lives.added, "added")?),
            _ => {
                let change = read_change(&table, tick, scene, scene.thing(numbers[name]))?;
                Action::Change(name.into(), change.into())
            }
        };
        events.push(Event { tick, action });
    }
    check_presence(nodes, &events, &lives)?;
    check_seats(nodes, &events, scene)?;
    Ok((events, lives))
}

/// An event for a thing that is not there would do nothing, and say nothing.
fn check_presence(nodes: &[Node<'_>], events: &[Event], lives: &Lives<'_>) -> Result<()> {
    let mut order: Vec<_> = nodes.iter().zip(events).collect();
    order.sort_by_key(|(_, event)| event.tick);
    let mut is_there: BTreeMap<&str, bool> = lives.added.keys().map(|&it| (it, false)).collect();
    for (node, Event { tick, action }) in order {
        let carrier = match action {
            Action::Add(name) => {
                is_there.insert(name, true);
                continue;
            }
            Action::Change(_, change) => change.seat.as_ref().and_then(Option::as_ref),
            _ => None,
        };
        for name in action.subject().into_iter().chain(carrier.map(|it| it.carrier.as_str())) {
            if is_there.get(name) == Some(&false) {
                return Err(node.error(Fault::NotThere { name: name.into(), tick: *tick }));
            }
        }
        if let Action::Remove(name) = action {
            is_there.insert(name, false);
        }
    }
    Ok(())
}

/// No mover may come to carry itself.
fn check_seats(nodes: &[Node<'_>], events: &[Event], scene: &Scene) -> Result<()> {
    let seated = scene.movers.iter().filter_map(|it| Some((&it.name, &it.seat.as_ref()?.carrier)));
    let (mut carriers, mut order): (BTreeMap<_, _>, Vec<_>) =
        (seated.collect(), nodes.iter().zip(events).collect());
    order.sort_by_key(|(_, event)| event.tick);
    for (node, event) in order {
        match &event.action {
            Action::Remove(name) => _ = carriers.remove(name),
            Action::Change(name, change) => match &change.seat {
                Some(Some(Seat { carrier, .. })) => {
                    if std::iter::successors(Some(carrier), |it| carriers.get(it).copied())
                        .any(|it| it == name)
                    {
                        return Err(node.error(Fault::CarriesItself {
                            rider: name.clone(),
                            carrier: carrier.clone(),
                        }));
                    }
                    carriers.insert(name, carrier);
                }
                Some(None) => _ = carriers.remove(name),
                None => {}
            },
            _ => {}
        }
    }
    Ok(())
}

fn read_change(table: &Table<'_>, tick: u32, scene: &Scene, thing: Thing<'_>) -> Result<Change> {
    let (what, own): (_, &[&str]) = match thing {
        Thing::Body(body) => match body.kind {
            BodyKind::Dynamic => ("dynamic body", &OF_A_BODY),
            BodyKind::Kinematic => ("kinematic body", &OF_A_BODY[..5]),
            BodyKind::Fixed => ("fixed body", &["position", "rotation", "filter"]),
        },
        Thing::Player(_) => ("player", &OF_A_PLAYER),
        Thing::Mover(_) => ("mover", &OF_A_MOVER),
    };
    let given = table.present(&[&OF_A_BODY[..], &OF_A_PLAYER, &OF_A_MOVER].concat());
    let (name, keys) = (thing.name().to_owned(), own.join(", "));
    if let Some(node) = given.iter().find(|node| !own.contains(&node.key)) {
        return Err(node.error(Fault::CannotChange { key: node.key.into(), name, what, keys }));
    }
    let push = |node: Node<'_>| node.vector(limits::MAX_FORCE, "");
    let place = |key| table.read(key, Node::position);
    let is_a_carrier = |it: &str| scene.movers.iter().any(|mover| mover.name == it && it != name);
    let seat = |node: Node<'_>| match node.flag() {
        Ok(false) => Ok(None),
        _ => read_seat(node, is_a_carrier).map(Some),
    };
    let change = Change {
        position: place("position")?.or(place("feet")?),
        rotation: table.read("rotation", Node::rotation)?,
        velocity: table.read("velocity", |node| node.vector(limits::MAX_SPEED, "m/s"))?,
        spin: table.read("spin", |node| node.vector(limits::MAX_SPIN, "rad/s"))?,
        filter: table.read("filter", read_filter)?,
        impulse: table.read("impulse", push)?,
        angular_impulse: table.read("angular_impulse", push)?,
        force: table.read("force", push)?,
        torque: table.read("torque", push)?,
        point: place("point")?,
        dead: table.read("dead", Node::flag)?,
        steer: table.read("steer", read_steer)?,
        seat: table.read("seat", seat)?,
        eject: table.read("eject", Node::flag)?.unwrap_or_default(),
        until: table.read("until", |node| node.whole(tick..=limits::MAX_TICKS))?,
    };
    if change == (Change { until: change.until, ..Change::default() }) {
        return Err(table.node.error(Fault::NoChange { name, keys }));
    }
    match table.get("point") {
        Some(point) if change.impulse.or(change.force).is_none() => {
            Err(point.error(Fault::PointOfNothing))
        }
        _ => Ok(change),
    }
}

fn read_steer(node: Node<'_>) -> Result<Vec2> {
    let [x, z] = node.array("two numbers, [x, z]", Node::any_number)?;
    if Vec3::new(x, 0.0, z).as_dvec3().length() > f64::from(limits::MAX_SPEED) {
        let expected = format!("a vector whose length is at most {} m/s", limits::MAX_SPEED);
        return Err(node.out_of_range(expected));
    }
    Ok(Vec2::new(x, z))
}
