//! The random numbers from which one case is made.

use rand_pcg::{Pcg64Mcg, rand_core::Rng};
use xxhash_rust::xxh3::xxh3_128;

/// The seed of a run that names none.
pub(crate) const DEFAULT_SEED: u64 = 1;

/// One case's random numbers. They depend on the seed, the probe's name and the case's index alone.
///
/// The generator is PCG XSL 128/64 (MCG), started from an XXH3 hash of those three. Each method
/// spends exactly one [`Draw::unit`] and grows with it, so a case is a point in a unit cube, and
/// points near it are similar cases.
#[derive(Debug)]
pub struct Draw {
    index: u64,
    generator: Pcg64Mcg,
    tape: Option<Tape>,
}

/// Numbers to give in place of the generator's first, followed by those that it then gave.
#[derive(Debug)]
struct Tape {
    units: Vec<f64>,
    drawn: usize,
}

impl Draw {
    /// The numbers that a sweep with this seed gives to this case of this probe.
    pub fn new(seed: u64, probe: &str, index: u64) -> Self {
        let name = xxh3_128(probe.as_bytes());
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&index.to_le_bytes());
        key[16..].copy_from_slice(&name.to_le_bytes());
        let generator = Pcg64Mcg::new(xxh3_128(&key));
        Draw { index, generator, tape: None }
    }

    /// Gives these numbers in place of its first, and remembers all that it gives.
    pub(crate) fn starting_with(self, units: Vec<f64>) -> Self {
        Draw { tape: Some(Tape { units, drawn: 0 }), ..self }
    }

    /// What it has given since [`Draw::starting_with`].
    pub(crate) fn into_drawn(self) -> Vec<f64> {
        self.tape.map(|tape| tape.units[..tape.drawn].to_vec()).unwrap_or_default()
    }

    /// The case's index, from 0: for probes whose first cases are a grid.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// A uniform number in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        let unit = (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        let Some(Tape { units, drawn }) = &mut self.tape else { return unit };
        if *drawn == units.len() {
            units.push(unit);
        }
        *drawn += 1;
        units[*drawn - 1]
    }

    /// A uniform number from `low` to `high`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// A uniform integer in `0..count`. Panics if `count` is 0.
    #[track_caller]
    pub fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "there is nothing to draw from");
        ((self.unit() * count as f64) as usize).min(count - 1)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// One of `choices`, each as likely. Panics if there are none.
    #[track_caller]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
