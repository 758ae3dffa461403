//! Reading `[[water]]`.

use glam::Vec3;

use super::Result;
use super::cast::check_count;
use super::node::Node;
use crate::scene::{Water, limits};

pub(super) fn read_water(nodes: &[Node<'_>]) -> Result<Vec<Water>> {
    check_count(nodes, "boxes of water", limits::MAX_WATERS)?;
    let read = |node: &Node<'_>| {
        let table = node.table(&["size", "position"])?;
        let size = table.require("size")?.lengths(limits::MAP_SIZE)?;
        Ok(Water { size, position: table.read("position", Node::position)?.unwrap_or(Vec3::ZERO) })
    };
    nodes.iter().map(read).collect()
}
