//! A recording as a run of frames, each with its length and a checksum, so that a cut can be told from damage.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::RecordingError;
use crate::snapshot::{self, Reader, Writer};

const MAGIC: [u8; 4] = *b"FRKR";
/// The version that is written, and the newest that is read.
pub const VERSION: u8 = 1;
pub const HEADER: usize = MAGIC.len() + 2;

/// With the version of snapshots, in whose terms settings and the like are written.
pub fn header() -> [u8; HEADER] {
    let [a, b, c, d] = MAGIC;
    [a, b, c, d, VERSION, snapshot::VERSION as u8]
}

/// Returns that version.
pub fn read_header(bytes: &[u8]) -> Result<u32, RecordingError> {
    match *bytes.strip_prefix(&MAGIC).ok_or(RecordingError::NotARecording)? {
        [own, inner, ..] if own > VERSION || u32::from(inner) > snapshot::VERSION => {
            Err(RecordingError::Newer)
        }
        [1, inner @ (2..), ..] => Ok(inner.into()),
        [_, _, ..] => Err(RecordingError::Damaged { tick: 0 }),
        _ => Err(RecordingError::Empty),
    }
}

/// It is seeded with the frame's `number`, so that frames which are lost or out of order show.
fn checksum(bytes: &[u8], number: u64) -> [u8; 4] {
    (xxh3_64_with_seed(bytes, number) as u32).to_le_bytes()
}

/// Adds a frame to `bytes`: its length, two bytes that check that, its content, and four that check that.
pub fn write(content: &[u8], number: u64, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    Writer(bytes).count(content.len());
    let check = checksum(&bytes[start..], number);
    bytes.extend(&check[..2]);
    bytes.extend(content);
    bytes.extend(checksum(content, number));
}

pub enum Frame<'a> {
    /// With how many bytes it takes in all.
    Whole(&'a [u8], usize),
    Cut,
    Damaged,
}

/// The frame that `bytes` start with.
pub fn read(bytes: &[u8], number: u64) -> Frame<'_> {
    // A crash can leave a file longer than what reached it, with zeros for the rest.
    let faulty = |end: usize| match bytes.iter().rposition(|&byte| byte != 0) {
        Some(last) if last + 1 >= end => Frame::Damaged,
        _ => Frame::Cut,
    };
    let head = bytes.iter().take(5).position(|&byte| byte < 0x80).map_or(5, |last| last + 1);
    let length = match (Reader::new(bytes).whole(), bytes.get(head..head + 2)) {
        (Ok(length), Some(check)) if *check == checksum(&bytes[..head], number)[..2] => {
            length as usize
        }
        _ => return faulty(head + 2),
    };
    let end = (head + 6).saturating_add(length);
    match bytes.get(head + 2..end).and_then(<[u8]>::split_last_chunk) {
        Some((content, check)) if *check == checksum(content, number) => Frame::Whole(content, end),
        _ => faulty(end),
    }
}
