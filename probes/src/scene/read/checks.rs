//! Reading `[[check]]`.

use super::Result;
use super::cast::Cast;
use super::events::Lives;
use super::node::Node;
use crate::scene::{Check, Column, Fault, limits};

/// `end` is the scene's last tick.
pub(super) fn read_check(
    node: Node<'_>,
    cast: &Cast<'_>,
    lives: &Lives<'_>,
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
    let ticks = table.read("ticks", |node| read_ticks(node, name, lives, end))?;
    let last = ticks.map_or(end, |[_, last]| last);
    if let Some(&added) = lives.added.get(name).filter(|&&added| last <= added) {
        return Err(node.error(Fault::TicksBeforeAddition { name: name.into(), last, added }));
    }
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
    if cast.is_a_joint(name) {
        return Err(node.error(Fault::CheckOfAJoint { name: name.into() }));
    }
    Ok((name, node.choose("column", column, &Column::NAMED)?))
}

fn read_ticks(node: Node<'_>, name: &str, lives: &Lives<'_>, end: u32) -> Result<[u32; 2]> {
    let [first, last] =
        node.array("two ticks, [first, last]", |tick| tick.whole(0..=limits::MAX_TICKS))?;
    let fault = match lives.removed.get(name) {
        _ if first > last => Fault::ReversedTicks { first, last },
        _ if last > end => Fault::TicksPastEnd { last, end },
        Some(&removed) if first > removed => {
            Fault::TicksAfterRemoval { name: name.into(), first, removed }
        }
        _ => return Ok([first, last]),
    };
    Err(node.error(fault))
}
