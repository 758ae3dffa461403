//! A [`Draw`] as a generator for the `rand` crates. Its words shrink towards zero.

use std::convert::Infallible;

use rand_pcg::rand_core::TryRng;

use super::Draw;

impl Draw {
    fn word(&mut self, most: u64) -> u64 {
        let sampled = self.roll(most.into());
        self.whole(sampled, most.into()) as u64
    }

    fn fill_with_words(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.word(u8::MAX.into()) as u8);
    }
}

/// For `rand` 0.10.
impl TryRng for Draw {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word(u32::MAX.into()) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.word(u64::MAX))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill_with_words(bytes);
        Ok(())
    }
}

#[cfg(feature = "older-rand")]
macro_rules! words {
    () => {
        fn next_u32(&mut self) -> u32 {
            self.word(u32::MAX.into()) as u32
        }

        fn next_u64(&mut self) -> u64 {
            self.word(u64::MAX)
        }

        fn fill_bytes(&mut self, bytes: &mut [u8]) {
            self.fill_with_words(bytes);
        }
    };
}

/// For `rand` 0.9.
#[cfg(feature = "older-rand")]
impl rand_core_09::RngCore for Draw {
    words!();
}

/// For `rand` 0.8.
#[cfg(feature = "older-rand")]
impl rand_core_06::RngCore for Draw {
    words!();

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        self.fill_with_words(bytes);
        Ok(())
    }
}
