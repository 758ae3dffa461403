//! Changing a world's map, a piece at a time.

use glam::{Quat, Vec3};

use super::World;
use crate::error::Error;
use crate::geometry::Convex;
use crate::handles::PieceId;
use crate::map::{Changed, Map};
use crate::tape::Call;

/// How long a piece that has left the map is kept for a restore, if the game has dropped it too.
const KEPT_SECONDS: u32 = 30;

impl World {
    /// Makes another map's meshes and water part of this world's, at a pose. Its edges join any that
    /// they meet, as if both had been built together. It wakes the bodies within its box.
    pub fn add_piece(
        &mut self,
        piece: &Map,
        position: Vec3,
        rotation: Quat,
    ) -> Result<PieceId, Error> {
        self.told(Call::AddPiece, (piece, position, rotation), |world| {
            let (id, changed) = world.map.add_piece(piece, (position, rotation))?;
            world.change_map(&changed);
            world.bodies.note_placed_within(&changed.piece);
            Ok(id)
        })
    }

    /// Takes a piece out of the map, and wakes what it was holding up.
    pub fn remove_piece(&mut self, id: PieceId) -> Result<(), Error> {
        self.told(Call::RemovePiece, id, |world| {
            world.shelve(&world.map.piece(id)?.map());
            let changed = world.map.remove_piece(id)?;
            world.change_map(&changed);
            Ok(())
        })
    }

    /// Puts a piece somewhere else at once. It carries nothing with it.
    pub fn place_piece(
        &mut self,
        id: PieceId,
        position: Vec3,
        rotation: Quat,
    ) -> Result<(), Error> {
        self.told(Call::PlacePiece, (id, position, rotation), |world| {
            let [left, came] = world.map.place_piece(id, (position, rotation))?;
            [&left, &came].into_iter().for_each(|it| world.change_map(it));
            world.bodies.note_placed_within(&came.piece);
            Ok(())
        })
    }

    /// Changes the game's own number for a piece.
    pub fn set_piece_user_data(&mut self, id: PieceId, data: u64) -> Result<(), Error> {
        self.told(Call::SetPieceUserData, (id, data), |world| world.map.set_user_data(id, data))
    }

    /// Lets a restore bring in a piece that this world has not had, as a client or a saved game needs.
    /// It is known for 30 s of ticks, and after that for as long as the game keeps it.
    pub fn offer_piece(&mut self, piece: &Map) -> Result<(), Error> {
        piece.check_as_a_piece()?;
        self.shelve(piece);
        Ok(())
    }

    fn shelve(&mut self, piece: &Map) {
        self.shelf.put(piece, KEPT_SECONDS * self.settings.rate);
    }

    /// A restore may take out pieces that the next one brings back.
    pub(super) fn replace_map(&mut self, map: Map) {
        let old = std::mem::replace(&mut self.map, map);
        for (id, piece) in old.pieces() {
            if !self.map.piece(id).is_ok_and(|new| new.fingerprint() == piece.fingerprint()) {
                self.shelve(&piece.map());
            }
        }
    }

    fn change_map(&mut self, changed: &Changed) {
        self.change_ground(&[changed.faces]);
        self.bodies.disturb_within(&Convex::Cuboid(changed.outline), |_| true);
        self.bodies.immerse_sleepers_near(&changed.piece, &self.map, &self.settings);
    }
}
