//! Reading `[[event]]` and `[[check]]`, which refer to bodies and players by name.

use std::collections::BTreeMap;

use super::Result;
use super::cast::Cast;
use super::node::Node;
use crate::scene::{Action, Check, Column, Event, Fault, limits};

/// The tick at which each name is removed.
pub(super) type Removals<'a> = BTreeMap<&'a str, u32>;

pub(super) fn read_event<'a>(
    node: Node<'a>,
    cast: &Cast<'_>,
    removals: &mut Removals<'a>,
) -> Result<Event> {
    let table = node.table(&["tick", "remove"])?;
    let tick = table.require("tick")?.whole(0..=limits::MAX_TICKS)?;
    let remove = table.require("remove")?;
    let name = remove.string()?;
    cast.require(remove, name)?;
    if let Some(other_tick) = removals.insert(name, tick) {
        return Err(remove.error(Fault::RemovedTwice { name: name.into(), other_tick }));
    }
    Ok(Event { tick, action: Action::Remove(name.into()) })
}

/// `end` is the scene's last tick.
pub(super) fn read_check(
    node: Node<'_>,
    cast: &Cast<'_>,
    removals: &Removals<'_>,
    end: u32,
) -> Result<Check> {
    let table = node.table(&["figure", "min", "max", "ticks"])?;
    let (name, column) = read_figure(table.require("figure")?, cast)?;
    let (min, max) = (table.read("min", Node::any_number)?, table.read("max", Node::any_number)?);
    match (min, max) {
        (None, None) => return Err(node.error(Fault::NoBound)),
        (Some(min), Some(max)) if min > max => {
            return Err(table.require("min")?.error(Fault::CrossedBounds { min, max }));
        }
        _ => {}
    }
    let ticks = table.read("ticks", |node| read_ticks(node, name, removals, end))?;
    Ok(Check { name: name.into(), column, min, max, ticks })
}

/// Names may contain dots and columns never do, so the last dot parts them.
fn read_figure<'a>(node: Node<'a>, cast: &Cast<'_>) -> Result<(&'a str, Column)> {
    let figure = node.string()?;
    let no_column = || node.error(Fault::NoColumn { value: node.quote() });
    let (name, column) = figure.rsplit_once('.').ok_or_else(no_column)?;
    if !cast.has(name) && cast.has(figure) {
        return Err(no_column());
    }
    cast.require(node, name)?;
    Ok((name, node.choose("column", column, &Column::NAMED)?))
}

fn read_ticks(node: Node<'_>, name: &str, removals: &Removals<'_>, end: u32) -> Result<[u32; 2]> {
    let [first, last] =
        node.array("two ticks, [first, last]", |tick| tick.whole(0..=limits::MAX_TICKS))?;
    let fault = match removals.get(name) {
        _ if first > last => Fault::ReversedTicks { first, last },
        _ if last > end => Fault::TicksPastEnd { last, end },
        Some(&removed) if first > removed => {
            Fault::TicksAfterRemoval { name: name.into(), first, removed }
        }
        _ => return Ok([first, last]),
    };
    Err(node.error(fault))
}
