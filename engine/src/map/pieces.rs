//! Adding pieces to a map, and taking them out.
//!
//! What the map is depends only on which pieces it has, where, and at which indices: never on the
//! order in which they came. So a snapshot need list no more than that.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::face::{PAGE, Page};
use super::room::Room;
use super::sheet::Sheet;
use super::{Built, Map, Water};
use crate::error::{self, Error};
use crate::geometry::Cuboid;
use crate::handles::PieceId;
use crate::limits::{MAX_PIECES, MAX_STREAMED_TRIANGLES, MAX_WATERS};
use crate::math::{Aabb, Frame, Tree};
use crate::slots::Slots;

/// Metres. A piece's outline is so much larger, since it may be flat and its vertices are rounded.
const OUTLINE: f32 = 2e-3;

/// A piece of map, where it has been placed.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(super) built: Arc<Built>,
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(crate) user_data: u64,
    pub(super) sheet: Arc<Sheet>,
    pub(super) waters: Vec<Water>,
    /// Round its triangles and its water.
    pub(super) bounds: Aabb,
    /// The same, along its own axes.
    pub(super) outline: Cuboid,
    pub(super) leaf: u32,
}

impl Piece {
    /// What it was made from, before it was placed.
    pub fn map(&self) -> Map {
        Map::of(self.built.clone())
    }

    /// That map's [fingerprint](Map::fingerprint).
    pub fn fingerprint(&self) -> u64 {
        self.built.fingerprint
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// The game's own number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// With its faces numbered from `first`.
    pub(super) fn new(
        built: Arc<Built>,
        (position, rotation): (Vec3, Quat),
        first: u32,
    ) -> Result<Self, Error> {
        let (position, rotation) =
            (error::position("position", position)?, error::unit_rotation(rotation)?);
        let mut frame = Frame::new(position.as_dvec3(), rotation.as_dquat().normalize());
        // A quarter turn in `f32` is a little off, which would part the seams of a large piece.
        let square = frame.axes.to_cols_array().map(f64::round);
        let is_square = frame.axes.abs_diff_eq(glam::DMat3::from_cols_array(&square), 1e-6);
        if is_square {
            frame.axes = glam::DMat3::from_cols_array(&square);
        } else if !built.waters.is_empty() {
            return Err(Error::TurnedWater);
        }
        let (mut vertices, drafts) = built.sheet.drafts();
        let own = box_round(&vertices, &built.waters, Vec3::ZERO);
        let outline = Cuboid::of_box(&own.grown(OUTLINE), &frame);
        for vertex in &mut vertices {
            let placed = frame.world_point(vertex.as_dvec3()).as_vec3();
            *vertex = error::position("a placed vertex's coordinate", placed)?;
        }
        let place = |water: &Water| {
            let [a, b] = water.map(|corner| frame.world_point(corner));
            [a.min(b), a.max(b)]
        };
        let waters: Vec<_> = built.waters.iter().map(place).collect();
        let bounds = box_round(&vertices, &waters, position);
        let sheet = Arc::new(Sheet::build(&vertices, drafts, first));
        Ok(Self {
            built,
            position,
            rotation,
            user_data: 0,
            sheet,
            waters,
            bounds,
            outline,
            leaf: 0,
        })
    }
}

/// If there is nothing, round the `origin`.
fn box_round(vertices: &[Vec3], waters: &[Water], origin: Vec3) -> Aabb {
    if vertices.is_empty() && waters.is_empty() {
        return Aabb::of_points([origin]);
    }
    let wet = waters.iter().flatten().map(|corner| corner.as_vec3());
    Aabb::of_points(vertices.iter().copied().chain(wet))
}

/// All of a map that a change can write to.
#[derive(Clone, Debug)]
pub struct Pieces {
    pub all: Slots<Piece>,
    /// Of every sheet, with the edges of seams classed again.
    pub pages: Vec<Page>,
    /// The pieces that have faces, by the index of their first.
    pub owners: BTreeMap<u32, u32>,
    room: Room,
    pub tree: Tree,
    /// For a vertex on a seam, the far ends of the edges that leave it in other sheets.
    pub spokes: BTreeMap<u32, Vec<Vec3>>,
    pub waters: Vec<Water>,
}

/// Where a change was made, and round every face that it changed.
pub struct Changed {
    pub piece: Aabb,
    pub outline: Cuboid,
    pub faces: Aabb,
}

impl Pieces {
    pub fn on(built: &Built) -> Self {
        let (all, owners, tree, spokes) = Default::default();
        Self {
            all,
            pages: built.sheet.pages.clone(),
            owners,
            room: Room::beyond(built.sheet.count.next_multiple_of(PAGE)),
            tree,
            spokes,
            waters: built.waters.clone(),
        }
    }
}

pub(super) fn stale(id: PieceId) -> Error {
    Error::StaleHandle { what: "piece", index: id.index() }
}

impl Map {
    /// One of the pieces that its world has added.
    pub fn piece(&self, id: PieceId) -> Result<&Piece, Error> {
        self.pieces.all.get(id.0).ok_or_else(|| stale(id))
    }

    /// All of them, by index.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.all.iter().map(|(key, piece)| (PieceId(key), piece))
    }

    pub(crate) fn check_as_a_piece(&self) -> Result<(), Error> {
        let is_plain = self.built.bounds.is_empty() && self.pieces.all.len() == 0;
        if is_plain { Ok(()) } else { Err(Error::NotAPiece) }
    }

    pub(crate) fn add_piece(
        &mut self,
        piece: &Self,
        pose: (Vec3, Quat),
    ) -> Result<(PieceId, Changed), Error> {
        piece.check_as_a_piece()?;
        if self.pieces.all.len() >= MAX_PIECES {
            return Err(Error::TooMany { what: "pieces", limit: MAX_PIECES });
        }
        if self.pieces.waters.len() + piece.built.waters.len() > MAX_WATERS {
            return Err(Error::TooMany { what: "boxes of water", limit: MAX_WATERS });
        }
        let placed =
            Piece::new(piece.built.clone(), pose, self.room_for(piece.built.sheet.count)?)?;
        let id = PieceId(Arc::make_mut(&mut self.pieces).all.insert(placed));
        Ok((id, self.link(id.index())))
    }

    pub(crate) fn remove_piece(&mut self, id: PieceId) -> Result<Changed, Error> {
        self.piece(id)?;
        let changed = self.unlink(id.index());
        Arc::make_mut(&mut self.pieces).all.remove(id.0);
        Ok(changed)
    }

    pub(crate) fn place_piece(
        &mut self,
        id: PieceId,
        pose: (Vec3, Quat),
    ) -> Result<[Changed; 2], Error> {
        let old = self.piece(id)?;
        let new = Piece {
            user_data: old.user_data,
            ..Piece::new(old.built.clone(), pose, old.sheet.first)?
        };
        let left = self.unlink(id.index());
        Arc::make_mut(&mut self.pieces).all[id.index()] = new;
        Ok([left, self.link(id.index())])
    }

    pub(crate) fn set_user_data(&mut self, id: PieceId, data: u64) -> Result<(), Error> {
        self.piece(id)?;
        Arc::make_mut(&mut self.pieces).all[id.index()].user_data = data;
        Ok(())
    }

    /// An index from which `count` faces are free.
    fn room_for(&self, count: u32) -> Result<u32, Error> {
        let limit = MAX_STREAMED_TRIANGLES;
        let first = self.pieces.room.find(count).filter(|first| (first + count) as usize <= limit);
        first.ok_or(Error::TooMany { what: "triangles in pieces", limit })
    }

    /// Makes the piece at `index` part of the map.
    pub(super) fn link(&mut self, index: u32) -> Changed {
        let sheet = self.pieces.all[index].sheet.clone();
        let Pieces { all, pages, owners, room, tree, waters, .. } = Arc::make_mut(&mut self.pieces);
        let piece = &mut all[index];
        piece.leaf = tree.insert(piece.bounds, index);
        waters.extend(&piece.waters);
        if piece.built.sheet.count > 0 {
            let start = (sheet.first / PAGE) as usize;
            let end = start + sheet.pages.len();
            pages.resize(pages.len().max(end), Page::default());
            pages[start..end].clone_from_slice(&sheet.pages);
            owners.insert(sheet.first, index);
            room.take(sheet.first..(sheet.first + piece.built.sheet.count).next_multiple_of(PAGE));
        }
        let (bounds, outline) = (piece.bounds, piece.outline);
        let seams = self.faces_on_seams(&sheet);
        Changed { piece: bounds, outline, faces: self.stitch(&seams).union(bounds) }
    }

    /// Takes it out again, but leaves it its place among the pieces.
    pub(super) fn unlink(&mut self, index: u32) -> Changed {
        let sheet = self.pieces.all[index].sheet.clone();
        let mut seams = self.faces_on_seams(&sheet);
        let Pieces { all, pages, owners, room, tree, spokes, waters } =
            Arc::make_mut(&mut self.pieces);
        let piece = &all[index];
        tree.remove(piece.leaf);
        for water in &piece.waters {
            let place = waters.iter().position(|it| it == water).expect("it was linked");
            waters.swap_remove(place);
        }
        for &face in seams.iter().filter(|&&face| sheet.holds(face)) {
            super::face::face_in(pages, face).vertices.iter().for_each(|it| _ = spokes.remove(it));
        }
        if piece.built.sheet.count > 0 {
            let start = (sheet.first / PAGE) as usize;
            pages[start..start + sheet.pages.len()].fill(Page::default());
            owners.remove(&sheet.first);
            room.free(sheet.first..(sheet.first + piece.built.sheet.count).next_multiple_of(PAGE));
        }
        let (bounds, outline) = (piece.bounds, piece.outline);
        seams.retain(|&face| !sheet.holds(face));
        Changed { piece: bounds, outline, faces: self.stitch(&seams).union(bounds) }
    }
}
