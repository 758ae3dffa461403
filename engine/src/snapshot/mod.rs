//! The envelope round saved state: what it is, its version, its map, and a checksum.
//!
//! Each part of the engine writes and reads its own state. Reading trusts nothing, since a
//! checksum is no proof that the engine wrote the bytes.

mod bytes;

use xxhash_rust::xxh3::xxh3_64;

pub(crate) use bytes::{Reader, Writer};

const MAGIC: [u8; 4] = *b"FRKN";
/// The version that is written, and the newest that is read.
pub(crate) const VERSION: u32 = 2;
/// Metres. Rounding stops a falling thing long before it gets this far.
pub(crate) const FARTHEST: f32 = 1e12;

/// Why bytes were refused as a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not begin as a snapshot does.
    #[error("these bytes are not a snapshot")]
    NotASnapshot,
    /// A later release wrote them.
    #[error("the snapshot has version {0}, and this release reads up to {VERSION}: upgrade")]
    Newer(u32),
    /// They do not match their checksum.
    #[error("the snapshot is damaged or cut short: its checksum does not match")]
    Damaged,
    /// They are a world's and were given to a server, or the other way about.
    #[error("the snapshot is not of a {0}")]
    NotOfA(&'static str),
    /// They were made on another map.
    #[error("the snapshot was made on another map")]
    OtherMap,
    /// They have a piece of map, with this fingerprint, that the world does not know.
    #[error("the snapshot has the piece of map {0:016x}: give it to `World::offer_piece` first")]
    UnknownPiece(u64),
    /// They match their checksum, but hold something that the engine never writes.
    #[error("the snapshot is malformed: it has a bad {0}")]
    Malformed(&'static str),
}

/// What a snapshot is of.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub tag: u8,
    pub name: &'static str,
}

/// Replaces `bytes` with a snapshot whose content `write` gives.
pub(crate) fn seal(
    bytes: &mut Vec<u8>,
    subject: Subject,
    map: u64,
    write: impl FnOnce(&mut Writer),
) {
    bytes.clear();
    bytes.extend(MAGIC);
    let mut writer = Writer(bytes);
    writer.whole(VERSION);
    writer.byte(subject.tag);
    writer.long(map);
    write(&mut writer);
    let checksum = xxh3_64(bytes);
    bytes.extend(checksum.to_le_bytes());
}

/// Checks the envelope, and that `read` takes all that is in it.
pub(crate) fn open<T>(
    bytes: &[u8],
    subject: Subject,
    map: u64,
    read: impl FnOnce(&mut Reader) -> Result<T, SnapshotError>,
) -> Result<T, SnapshotError> {
    if !bytes.starts_with(&MAGIC) {
        return Err(SnapshotError::NotASnapshot);
    }
    // Every version ends in this checksum, so damage to the version is not taken for a newer one.
    let sealed =
        bytes.split_last_chunk().filter(|(rest, sum)| xxh3_64(rest).to_le_bytes() == **sum);
    let content = sealed.and_then(|(rest, _)| rest.get(MAGIC.len()..));
    let mut reader = Reader::new(content.ok_or(SnapshotError::Damaged)?);
    match reader.whole()? {
        0 => return Err(SnapshotError::Malformed("version")),
        version if version > VERSION => return Err(SnapshotError::Newer(version)),
        version => reader.1 = version,
    }
    if reader.byte()? != subject.tag {
        return Err(SnapshotError::NotOfA(subject.name));
    }
    if reader.long()? != map {
        return Err(SnapshotError::OtherMap);
    }
    let state = read(&mut reader)?;
    require(reader.is_empty(), "length")?;
    Ok(state)
}

/// Refuses a snapshot for its `what`, unless that `is_sound`.
pub(crate) fn require(is_sound: bool, what: &'static str) -> Result<(), SnapshotError> {
    if is_sound { Ok(()) } else { Err(SnapshotError::Malformed(what)) }
}

/// For a value that was read, and then checked as a user's would be.
pub(crate) fn checked<T, E>(value: Result<T, E>, what: &'static str) -> Result<T, SnapshotError> {
    value.map_err(|_| SnapshotError::Malformed(what))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn whole_numbers_take_seven_bits_a_byte() {
        let cases: [(u32, &[u8]); 4] = [
            (127, &[127]),
            (128, &[128, 1]),
            (300, &[172, 2]),
            (u32::MAX, &[255, 255, 255, 255, 15]),
        ];
        for (value, bytes) in cases {
            assert_eq!(written(|out| out.whole(value)), bytes);
            assert_eq!(Reader::new(bytes).whole(), Ok(value));
        }
    }

    #[test]
    fn there_is_no_version_zero() {
        let mut bytes = [&MAGIC[..], &[0; 10]].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let opened = open(&bytes, Subject { tag: 0, name: "" }, 0, |_| Ok(()));
        assert_eq!(opened, Err(SnapshotError::Malformed("version")));
    }
}
