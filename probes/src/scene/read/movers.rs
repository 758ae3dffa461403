//! Reading `[[mover]]`.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::Result;
use super::bodies::read_user_data;
use super::cast::{Cast, check_count};
use super::events::Lives;
use super::node::Node;
use crate::scene::{Fault, Mover, MoverKind, Seat, limits};

const KEYS: [&str; 13] = [
    "name",
    "kind",
    "size",
    "position",
    "velocity",
    "push_mass",
    "gravity_scale",
    "eject",
    "seat",
    "step_height",
    "meets",
    "reports_contacts",
    "user_data",
];

pub(super) fn read_movers<'a>(nodes: &[Node<'a>], cast: &mut Cast<'a>) -> Result<Vec<Mover>> {
    check_count(nodes, "movers", limits::MAX_MOVERS)?;
    let (mut movers, mut earlier) = (Vec::new(), BTreeSet::<String>::new());
    let kinds = MoverKind::ALL.map(|kind| (kind, kind.name()));
    for (index, node) in nodes.iter().enumerate() {
        let table = node.table(&KEYS)?;
        let size = table.require("size")?.lengths(limits::BOX_SIZE)?;
        let mut mover = Mover::new(cast.name(&table, index)?, size.as_dvec3(), DVec3::ZERO);
        table.set(&mut mover.kind, "kind", |node| {
            node.choose("kind of mover", node.string()?, &kinds)
        })?;
        table.set(&mut mover.position, "position", Node::position)?;
        table.set(&mut mover.velocity, "velocity", |node| node.vector(limits::MAX_SPEED, "m/s"))?;
        table.set(&mut mover.push_mass, "push_mass", |node| node.number(limits::PUSH_MASS, ""))?;
        table.set(&mut mover.gravity_scale, "gravity_scale", |node| {
            node.number(limits::GRAVITY_SCALE, "")
        })?;
        table.set(&mut mover.eject, "eject", Node::flag)?;
        table.set(&mut mover.step_height, "step_height", |node| {
            node.number(limits::STEP_HEIGHT, "m")
        })?;
        table.set(&mut mover.meets, "meets", |node| node.whole(0..=u32::MAX))?;
        table.set(&mut mover.reports_contacts, "reports_contacts", Node::flag)?;
        table.set(&mut mover.user_data, "user_data", read_user_data)?;
        // A carrier comes before its riders, so no mover can carry itself.
        mover.seat = table.read("seat", |node| read_seat(node, |it| earlier.contains(it)))?;
        earlier.insert(mover.name.clone());
        movers.push(mover);
    }
    Ok(movers)
}

pub(super) fn read_seat(node: Node<'_>, can_carry: impl Fn(&str) -> bool) -> Result<Seat> {
    let table = node.table(&["on", "offset"])?;
    let on = table.require("on")?;
    if !can_carry(on.string()?) {
        return Err(on.error(Fault::NoCarrier { value: on.quote() }));
    }
    let farthest = *limits::BOX_SIZE.end();
    let offset = table.read("offset", |node| node.lengths(-farthest..=farthest))?;
    Ok(Seat { carrier: on.string()?.into(), offset: offset.unwrap_or(Vec3::ZERO) })
}

/// A rider is seated as it enters the world, so its carrier must be there by then.
pub(super) fn check_carriers(
    nodes: &[Node<'_>],
    movers: &[Mover],
    lives: &Lives<'_>,
) -> Result<()> {
    for (node, Mover { name, seat, .. }) in nodes.iter().zip(movers) {
        let Some(Seat { carrier, .. }) = seat else { continue };
        let enters = lives.added.get(name.as_str());
        let is_late = lives.added.get(carrier.as_str()).is_some_and(|tick| enters <= Some(tick));
        if is_late || lives.removed.get(carrier.as_str()).is_some_and(|tick| Some(tick) <= enters) {
            let (rider, carrier) = (name.clone(), carrier.clone());
            return Err(node.error(Fault::CarrierNotThere { rider, carrier }));
        }
    }
    Ok(())
}
