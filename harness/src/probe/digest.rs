//! A portable 64-bit digest of a stream of values.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Value;

/// Bytes gathered before they are hashed. Changing it changes every recorded digest.
const BLOCK: usize = 4096;

/// XXH3-64 chained over blocks: each block's hash seeds the next. Values are a few bytes each, and
/// hashing them one at a time would cost more than the step that made them.
#[derive(Debug)]
pub(crate) struct Digest {
    block: Box<[u8; BLOCK]>,
    filled: usize,
    hash: u64,
}

impl Digest {
    pub fn new() -> Self {
        Digest { block: Box::new([0; BLOCK]), filled: 0, hash: 0 }
    }

    /// Adds at most a block of bytes.
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        if self.filled + bytes.len() > BLOCK {
            self.hash_block();
        }
        self.block[self.filled..][..bytes.len()].copy_from_slice(bytes);
        self.filled += bytes.len();
    }

    fn hash_block(&mut self) {
        self.hash = xxh3_64_with_seed(&self.block[..self.filled], self.hash);
        self.filled = 0;
    }

    #[inline]
    pub fn value(&mut self, value: impl Into<Value>) {
        let (tag, bits) = value.into().tagged_bits();
        let mut bytes = [tag; 9];
        bytes[1..].copy_from_slice(&bits.to_le_bytes());
        self.put(&bytes);
    }

    /// Adds the length first, so that `"ab", "c"` differs from `"a", "bc"`.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.value(bytes.len());
        bytes.chunks(BLOCK).for_each(|chunk| self.put(chunk));
    }

    /// The digest of everything added since the last call.
    pub fn take(&mut self) -> u64 {
        self.hash_block();
        std::mem::take(&mut self.hash)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_hashed_only_when_the_next_bytes_would_not_fit() {
        let (mut digest, bytes) = (Digest::new(), [7; BLOCK]);
        bytes.chunks(BLOCK / 2).for_each(|half| digest.put(half));
        digest.put(&[1]);
        assert_eq!(digest.take(), xxh3_64_with_seed(&[1], xxh3_64_with_seed(&bytes, 0)));
    }
}
