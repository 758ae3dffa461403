//! Finding out which threads will take part. Crews wait for each other, so a slab is given only to
//! a thread that has come: one that the game keeps busy costs speed, and cannot hold up the tick.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Tries: some 0.2 ms, which is time for a sleeping thread to wake.
pub const PATIENCE: u64 = 10_000;

/// A bit for each crew that has signed on. The first signs on last, and so closes it.
#[derive(Default)]
pub struct Roll(AtomicU32);

impl Roll {
    /// Returns whether it was in time.
    pub fn sign_on(&self, crew: usize) -> bool {
        self.0.fetch_or(1 << crew, Relaxed) & 1 == 0
    }

    /// Returns a bit for each crew that takes part.
    pub fn close(&self, wanted: usize, patience: u64) -> u32 {
        let (mut tries, have_come) =
            (0..patience, || self.0.load(Relaxed).count_ones() as usize + 1);
        while have_come() < wanted && tries.next().is_some() {
            std::hint::spin_loop();
        }
        self.0.fetch_or(1, Relaxed) | 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crew_takes_part_only_if_it_signed_on_before_the_roll_was_closed() {
        let roll = Roll::default();
        assert!(roll.sign_on(1) && roll.sign_on(3));
        assert_eq!(roll.close(3, u64::MAX), 0b1011);
        assert!(!roll.sign_on(2));
    }

    #[test]
    fn the_roll_stays_open_for_a_crew_that_is_on_its_way() {
        let roll = Roll::default();
        std::thread::scope(|scope| {
            let closer = scope.spawn(|| roll.close(2, u64::MAX));
            std::thread::sleep(std::time::Duration::from_millis(10));
            assert!(roll.sign_on(1));
            assert_eq!(closer.join().unwrap(), 0b11);
        });
    }
}
