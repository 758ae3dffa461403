//! Reading `[[piece]]`, and the events of one.

use glam::{Quat, Vec3};

use super::cast::{Cast, check_count};
use super::node::{Node, Table};
use super::{Result, map, water};
use crate::scene::{Fault, Piece, PieceAction, Stay, limits};

pub(super) const OF_A_PIECE: [&str; 2] = ["position", "rotation"];

pub(super) fn read_pieces<'a>(nodes: &[Node<'a>], cast: &mut Cast<'a>) -> Result<Vec<Piece>> {
    check_count(nodes, "pieces", limits::MAX_PIECES)?;
    let mut triangles = 0;
    let read = |(index, node): (usize, &Node<'a>)| {
        let table = node.table(&["name", "position", "rotation", "map", "water"])?;
        let (name, meshes) = (cast.name(&table, index)?, table.tables("map")?);
        let mut piece = Piece::new(name, map::read_map(&meshes, &[])?);
        piece.water = water::read_water(&table.tables("water")?)?;
        if let Some((node, _)) =
            meshes.iter().zip(&piece.map).find(|it| it.1.bound_normal().is_some())
        {
            return Err(node.error(Fault::BadPiece { cause: firkin_engine::Error::NotAPiece }));
        } else if meshes.is_empty() && piece.water.is_empty() {
            return Err(node.error(Fault::EmptyPiece));
        }
        triangles += piece.map.iter().map(|it| it.form.triangle_count()).sum::<u64>();
        if triangles > limits::MAX_TRIANGLES as u64 {
            let (what, mend) = ("triangles in pieces".into(), "fewer".into());
            return Err(node.error(Fault::TooMany {
                what,
                count: triangles,
                limit: limits::MAX_TRIANGLES,
                mend,
            }));
        }
        (piece.position, piece.rotation) = read_pose(&table, &piece)?;
        Ok(piece)
    };
    nodes.iter().enumerate().map(read).collect()
}

pub(super) fn read_placing(table: &Table<'_>, piece: &Piece) -> Result<PieceAction> {
    if table.present(&OF_A_PIECE).is_empty() {
        return Err(table
            .node
            .error(Fault::NoChange { name: piece.name.clone(), keys: OF_A_PIECE.join(", ") }));
    }
    read_pose(table, piece).map(|(position, rotation)| PieceAction::Place(position, rotation))
}

/// What the table leaves out is as the piece is written.
fn read_pose(table: &Table<'_>, piece: &Piece) -> Result<(Vec3, Quat)> {
    let position = table.read("position", Node::position)?.unwrap_or(piece.position);
    let rotation = table.read("rotation", Node::rotation)?.unwrap_or(piece.rotation);
    let axes = glam::DMat3::from_quat(rotation.as_dquat().normalize()).to_cols_array();
    if !piece.water.is_empty() && axes.iter().any(|it| (it - it.round()).abs() > 1e-6) {
        return Err(table.node.error(Fault::BadPiece { cause: firkin_engine::Error::TurnedWater }));
    }
    let placed = Stay { piece, pose: (position, rotation), ticks: [None; 2] }.placed();
    let mut vertices = placed.map.iter().flat_map(|it| it.mesh().vertices);
    match vertices.find(|it| it.abs().max_element() > limits::MAX_COORDINATE) {
        Some(vertex) => Err(table.node.error(Fault::VertexTooFar { vertex: vertex.to_string() })),
        None => Ok((position, rotation)),
    }
}
