//! What a player or a mover last met, in a snapshot.

use super::Struck;
use crate::handles::{BodyId, MoverId, PieceId, PlayerId};
use crate::slots::Key;
use crate::snapshot::{Reader, SnapshotError, Writer};

const NOTHING: u8 = 0;
const TRIANGLE: u8 = 1;
const BOUND: u8 = 2;
const BODY: u8 = 3;
const PLAYER: u8 = 4;
const MOVER: u8 = 5;
const PIECE: u8 = 6;

impl Struck {
    pub(crate) fn save(struck: Option<Self>, out: &mut Writer) {
        match struck {
            None => out.byte(NOTHING),
            Some(Self::Triangle(index)) => {
                out.byte(TRIANGLE);
                out.whole(index);
            }
            Some(Self::Piece(id, index)) => {
                out.byte(PIECE);
                id.0.save(out);
                out.whole(index);
            }
            Some(Self::Bound(index)) => {
                out.byte(BOUND);
                out.whole(index);
            }
            Some(Self::Body(id)) => {
                out.byte(BODY);
                id.0.save(out);
            }
            Some(Self::Player(id)) => {
                out.byte(PLAYER);
                id.0.save(out);
            }
            Some(Self::Mover(id)) => {
                out.byte(MOVER);
                id.0.save(out);
            }
        }
    }

    /// A body may have been removed since it was met, so a stale handle is no fault.
    pub(crate) fn load(from: &mut Reader) -> Result<Option<Self>, SnapshotError> {
        Ok(match from.byte()? {
            NOTHING => None,
            TRIANGLE => Some(Self::Triangle(from.whole()?)),
            PIECE => Some(Self::Piece(PieceId(Key::load(from)?), from.whole()?)),
            BOUND => Some(Self::Bound(from.whole()?)),
            BODY => Some(Self::Body(BodyId(Key::load(from)?))),
            PLAYER => Some(Self::Player(PlayerId(Key::load(from)?))),
            MOVER => Some(Self::Mover(MoverId(Key::load(from)?))),
            _ => return Err(SnapshotError::Malformed("kind of solid")),
        })
    }
}
