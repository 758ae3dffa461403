//! A map's pieces in a snapshot, and a whole map in a recording.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Weak};

use super::face::{Finish, PAGE};
use super::pieces::Piece;
use super::sheet::Sheet;
use super::{Bound, Built, Map};
use crate::error::position;
use crate::limits::{MAX_BOUNDS, MAX_PIECES, MAX_STREAMED_TRIANGLES, MAX_TRIANGLES, MAX_WATERS};
use crate::shape::Material;
use crate::slots::Slots;
use crate::snapshot::{Reader, SnapshotError, Writer, checked, require};

type Result<T> = std::result::Result<T, SnapshotError>;

/// The pieces that a restore can bring back: those that anything still holds, by fingerprint.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Equal pieces may have been built apart, and the game may keep any one of them.
    known: BTreeMap<u64, Vec<Weak<Built>>>,
    /// Each with the tick at which it is let go.
    held: VecDeque<(u64, Arc<Built>)>,
    ticks: u64,
}

impl Shelf {
    /// Knows a piece from now on, and holds it for so many `ticks` even if nothing else does.
    pub fn put(&mut self, piece: &Map, ticks: u32) {
        let known = self.known.entry(piece.fingerprint()).or_default();
        let built = known.iter().find_map(Weak::upgrade).unwrap_or_else(|| piece.built.clone());
        let own = Arc::downgrade(&piece.built);
        known.retain(|it| it.strong_count() > 0 && !it.ptr_eq(&own));
        known.push(own);
        self.held.push_back((self.ticks + u64::from(ticks), built));
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        while self.held.front().is_some_and(|(until, _)| *until < self.ticks) {
            let fingerprint = self.held.pop_front().map_or(0, |(_, built)| built.fingerprint);
            if self.known.get(&fingerprint).into_iter().flatten().all(|it| it.strong_count() == 0) {
                self.known.remove(&fingerprint);
            }
        }
    }

    pub fn get(&self, fingerprint: u64) -> Option<Map> {
        self.known.get(&fingerprint)?.iter().find_map(Weak::upgrade).map(Map::of)
    }
}

impl Map {
    pub(crate) fn has_had_pieces(&self) -> bool {
        self.pieces.all.places() > 0
    }

    pub(crate) fn save_pieces(&self, out: &mut Writer) {
        self.pieces.all.save(out, |_, piece, out| {
            out.long(piece.built.fingerprint);
            out.vector(piece.position);
            out.floats(piece.rotation.to_array());
            out.whole(piece.sheet.first / PAGE);
            out.option(Some(piece.user_data).filter(|&it| it != 0), Writer::long);
        });
    }

    /// The same map with the pieces that were saved. Only those that differ cost anything.
    pub(crate) fn with_saved_pieces(
        &self,
        from: Option<&mut Reader>,
        shelf: &Shelf,
    ) -> Result<Self> {
        let mut map = self.clone();
        if from.is_none() && !self.has_had_pieces() {
            return Ok(map);
        }
        let own: BTreeMap<_, _> = self.pieces().map(|(_, it)| (it.built.fingerprint, it)).collect();
        let read = |index: u32, from: &mut Reader| {
            let (fingerprint, pose) = (from.long()?, (from.vector()?, from.rotation()?));
            let page = from.whole()?;
            require(page <= MAX_STREAMED_TRIANGLES as u32 / PAGE, "piece")?;
            let (first, user_data) = (page * PAGE, from.option(Reader::long)?.unwrap_or(0));
            let bits = |(position, rotation): (glam::Vec3, glam::Quat)| {
                (position.to_array().map(f32::to_bits), rotation.to_array().map(f32::to_bits))
            };
            let is_same = |it: &&Piece| {
                (it.built.fingerprint, it.sheet.first) == (fingerprint, first)
                    && bits((it.position, it.rotation)) == bits(pose)
            };
            let held =
                ((index as usize) < self.pieces.all.places()).then(|| self.pieces.all.at(index));
            let piece = match held.flatten().filter(is_same) {
                Some(piece) => piece.clone(),
                None => {
                    let source =
                        own.get(&fingerprint).map(|it| it.map()).or_else(|| shelf.get(fingerprint));
                    let source = source.ok_or(SnapshotError::UnknownPiece(fingerprint))?;
                    checked(Piece::new(source.built, pose, first), "piece")?
                }
            };
            Ok(Piece { user_data, ..piece })
        };
        let all = match from {
            Some(from) => Slots::load_indexed(from, MAX_PIECES, read)?,
            None => Slots::default(),
        };
        self.check_room(&all)?;
        let is_in = |slots: &Slots<Piece>, index: u32, piece: &Piece| {
            (index as usize) < slots.places()
                && slots.at(index).is_some_and(|it| Arc::ptr_eq(&it.sheet, &piece.sheet))
        };
        for (id, _) in self.pieces().filter(|(id, piece)| !is_in(&all, id.index(), piece)) {
            map.unlink(id.index());
        }
        let fresh = all.iter().filter(|(key, piece)| !is_in(&self.pieces.all, key.index, piece));
        let fresh: Vec<_> = fresh.map(|(key, _)| key.index).collect();
        Arc::make_mut(&mut map.pieces).all = all;
        fresh.into_iter().for_each(|index| _ = map.link(index));
        Ok(map)
    }

    fn check_room(&self, pieces: &Slots<Piece>) -> Result<()> {
        let spans = pieces.iter().map(|(_, it)| (it.sheet.first, it.built.sheet.count));
        let mut spans: Vec<_> = spans.filter(|span| span.1 > 0).collect();
        spans.sort_unstable();
        let mut free = self.built.sheet.count;
        for (first, count) in spans {
            require(first >= free, "piece")?;
            free = first + count;
        }
        let waters: usize = pieces.iter().map(|(_, piece)| piece.waters.len()).sum();
        require(self.built.waters.len() + waters <= MAX_WATERS, "piece")
    }

    /// All that it was built from, without its pieces.
    pub(crate) fn save(&self, out: &mut Writer) {
        let Built { sheet, bounds, waters, fingerprint } = &*self.built;
        out.long(*fingerprint);
        out.count(bounds.len());
        for bound in bounds {
            [bound.point, bound.normal].into_iter().for_each(|it| out.wide_vector(it));
            bound.material.save(out);
        }
        out.count(waters.len());
        waters.iter().flatten().for_each(|&corner| out.wide_vector(corner));
        let (vertices, drafts) = sheet.drafts();
        out.count(vertices.len());
        vertices.iter().for_each(|&vertex| out.vector(vertex));
        out.count(drafts.len());
        let (mut last, mut next, mut seen) = (None, 0, 0);
        for (indices, finish, source) in drafts {
            let is_new = last.replace(finish) != Some(finish);
            out.whole((source - next) << 1 | u32::from(is_new));
            next = source + 1;
            if is_new {
                finish.material.save(out);
                out.flags([finish.is_one_way]);
                out.whole(finish.mesh);
            }
            // Vertices come in the order of first use, so most are a short way back.
            for index in indices {
                out.whole(seen - index);
                seen += u32::from(index == seen);
            }
        }
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self> {
        let fingerprint = from.long()?;
        let bounds = from.list(|from| {
            let (point, normal) = (from.wide_vector()?, from.wide_vector()?);
            require(normal.is_normalized() && position("", point.as_vec3()).is_ok(), "bound")?;
            Ok(Bound { point, normal, material: Material::load(from)? })
        })?;
        let waters = from.list(|from| Ok([from.wide_vector()?, from.wide_vector()?]))?;
        let vertices = from.list(|from| checked(position("", from.vector()?), "vertex"))?;
        let (mut finish, mut next, mut seen) = (Finish::default(), 0_u32, 0_u32);
        let drafts = from.list(|from| {
            let head = from.whole()?;
            let source = next.saturating_add(head >> 1);
            next = source.saturating_add(1);
            if head & 1 == 1 {
                let (material, [is_one_way]) = (Material::load(from)?, from.flags()?);
                finish = Finish { material, is_one_way, mesh: from.whole()? };
            }
            let mut indices = [0; 3];
            for index in &mut indices {
                let known =
                    seen.checked_sub(from.whole()?).filter(|&it| (it as usize) < vertices.len());
                *index = checked(known.ok_or(()), "triangle")?;
                seen += u32::from(*index == seen);
            }
            Ok((indices, finish, source))
        })?;
        let counts =
            [(bounds.len(), MAX_BOUNDS), (waters.len(), MAX_WATERS), (drafts.len(), MAX_TRIANGLES)];
        require(counts.iter().all(|(count, limit)| count <= limit), "count")?;
        let sheet = Sheet::build(&vertices, drafts, 0);
        Ok(Self::of(Arc::new(Built { sheet, bounds, waters, fingerprint })))
    }
}
