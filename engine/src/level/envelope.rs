//! What every version of the world file has: a mark, a version and a length, and a checksum last.

use xxhash_rust::xxh3::xxh3_64;

use crate::error::Error;
use crate::limits::{MAX_NAME_LENGTH, MAX_WORLD_FILE_BYTES};
use crate::snapshot::{Reader, Writer};

/// The bytes that a world file begins with.
pub const MAGIC: [u8; 8] = *b"FRKWORLD";
/// The newest version.
pub(super) const VERSION: u32 = 2;
const VERSION_AT: usize = 8;
const LENGTH_AT: usize = 12;
const HEADER: usize = 16;
const CHECKSUM: usize = 8;

/// Why bytes were refused as a world file, or a level as its content.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldFileError {
    /// They do not begin as a world file does.
    #[error("this is not a world file: make one with `firkin bake`")]
    NotAWorldFile,
    /// There are fewer than the file says that it has.
    #[error("the world file is truncated after {0} bytes: copy or bake it again")]
    Truncated(usize),
    /// They do not match their checksum.
    #[error("the world file is damaged, by its checksum: copy or bake it again")]
    Damaged,
    /// There are more than the [limit](MAX_WORLD_FILE_BYTES).
    #[error("the world file is too large: the limit is {} MiB", MAX_WORLD_FILE_BYTES >> 20)]
    TooLarge,
    /// A later release wrote them.
    #[error("the world file has version {0}, newer than this release's {VERSION}: upgrade")]
    Newer(u32),
    /// They match their checksum, but hold something that is never written.
    #[error("the world file is malformed: it has a bad {0}")]
    Malformed(&'static str),
    /// A prop, a spawn or a joint has a name that is empty, too long, repeated or not printable.
    #[error("the name {0:?} is repeated, or is not 1 to {MAX_NAME_LENGTH} printable characters")]
    Name(String),
    /// A prop, a spawn or a joint is past the engine's limits.
    #[error("{name:?}: {cause}")]
    #[non_exhaustive]
    Part {
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: Error,
    },
    /// The map, the gravity or a count is past them.
    #[error(transparent)]
    Level(Error),
}

pub(super) fn seal(
    version: u32,
    write: impl FnOnce(&mut Writer),
) -> Result<Vec<u8>, WorldFileError> {
    let mut bytes = [&MAGIC[..], &version.to_le_bytes(), &[0; 4]].concat();
    write(&mut Writer(&mut bytes));
    let length = bytes.len() + CHECKSUM;
    if length > MAX_WORLD_FILE_BYTES {
        return Err(WorldFileError::TooLarge);
    }
    bytes[LENGTH_AT..HEADER].copy_from_slice(&(length as u32).to_le_bytes());
    let checksum = xxh3_64(&bytes);
    bytes.extend(checksum.to_le_bytes());
    Ok(bytes)
}

pub(super) fn open(bytes: &[u8]) -> Result<Reader<'_>, WorldFileError> {
    if bytes.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
        return Err(WorldFileError::NotAWorldFile);
    }
    if bytes.len() > MAX_WORLD_FILE_BYTES {
        return Err(WorldFileError::TooLarge);
    }
    let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
    if bytes.len() < HEADER + CHECKSUM || bytes.len() < word(LENGTH_AT) as usize {
        return Err(WorldFileError::Truncated(bytes.len()));
    }
    // Before the version, so that damage to that is not taken for a newer file.
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if xxh3_64(sealed).to_le_bytes() != checksum {
        return Err(WorldFileError::Damaged);
    }
    match word(VERSION_AT) {
        0 => Err(WorldFileError::Malformed("version")),
        version if version > VERSION => Err(WorldFileError::Newer(version)),
        _ if bytes.len() != word(LENGTH_AT) as usize => Err(WorldFileError::Malformed("length")),
        version => Ok(Reader::of_version(&sealed[HEADER..], version)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_be_as_short_as_its_envelope_and_as_long_as_the_limit() {
        assert!(open(&seal(1, |_| {}).unwrap()).is_ok());
        let mut longest = vec![0; 256 * 1024 * 1024];
        longest[..16].copy_from_slice(&[&MAGIC[..], &[255; 8]].concat());
        assert_eq!(open(&longest).err(), Some(WorldFileError::Truncated(longest.len())));
        assert_eq!(
            seal(1, |out| *out.0 = vec![0; longest.len() - 7]).err(),
            Some(WorldFileError::TooLarge)
        );
        assert!(seal(1, |out| *out.0 = vec![0; longest.len() - 8]).is_ok());
    }
}
