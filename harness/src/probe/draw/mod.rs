//! The random numbers from which one case is made.

pub(crate) mod choice;
mod collections;
#[cfg(any(test, feature = "proptest", feature = "quickcheck"))]
mod guided;
mod numbers;
mod random;

use std::ops::Range;

use rand_pcg::{Pcg64Mcg, rand_core::Rng};
use xxhash_rust::xxh3::xxh3_128;

use choice::{Choice, LIMB};
pub use numbers::{Float, Integer};

/// The seed of a run that names none.
pub(crate) const DEFAULT_SEED: u64 = 1;

/// One case's random numbers. They depend on the seed, the probe's name and the case's index alone.
///
/// The generator is PCG XSL 128/64 (MCG), started from an XXH3 hash of those three. Whatever is
/// drawn can be written as numbers from 0 to 1, so a case is a point in a unit cube, and points near
/// it are similar cases. That is all that `hunt` and `shrink` need.
#[derive(Debug)]
pub struct Draw {
    index: u64,
    generator: Pcg64Mcg,
    tape: Option<Tape>,
    earlier: numbers::Earlier,
}

/// Numbers to give in place of the generator's first, followed by those that it then gave.
#[derive(Debug)]
struct Tape {
    units: Vec<f64>,
    drawn: usize,
    structure: Structure,
}

/// What a generator made of its numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Structure {
    pub choices: Vec<Choice>,
    /// Runs of choices that make one thing, such as an element of a list. They nest.
    pub spans: Vec<Range<usize>>,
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
        Draw { index, generator, tape: None, earlier: numbers::Earlier::default() }
    }

    /// Gives these numbers in place of its first, and remembers all that it gives.
    pub(crate) fn starting_with(self, units: Vec<f64>) -> Self {
        Draw { tape: Some(Tape { units, drawn: 0, structure: Structure::default() }), ..self }
    }

    /// What it has given since [`Draw::starting_with`].
    pub(crate) fn into_drawn(self) -> (Vec<f64>, Structure) {
        let drawn = |tape: Tape| (tape.units[..tape.drawn].to_vec(), tape.structure);
        self.tape.map(drawn).unwrap_or_default()
    }

    /// The case's index, from 0: for probes whose first cases are a grid.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// A uniform number in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        let unit = self.next_unit();
        self.note(|| Choice::Uniform { unit, low: 0.0, high: 1.0 });
        unit
    }

    /// A uniform number from `low` to `high`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        let unit = self.next_unit();
        self.note(|| Choice::Uniform { unit, low, high });
        low + (high - low) * unit
    }

    /// A uniform integer in `0..count`. Panics if `count` is 0.
    #[track_caller]
    pub fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "there is nothing to draw from");
        let unit = self.next_unit();
        let value = ((unit * count as f64) as usize).min(count - 1);
        self.note(|| match count as u128 <= LIMB {
            true => Choice::Whole { value: value as u128, most: count as u128 - 1 },
            false => Choice::Uniform { unit, low: 0.0, high: count as f64 },
        });
        value
    }

    /// True with this probability. It shrinks to false.
    pub fn chance(&mut self, probability: f64) -> bool {
        let is_true = self.next_unit() < probability;
        self.note(|| Choice::Chance { is_true, probability });
        is_true
    }

    /// One of `choices`, each as likely. It shrinks towards the first. Panics if there are none.
    #[track_caller]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of `choices`, each as likely as its weight says. It shrinks towards the first, and never
    /// to one of weight 0. Panics if all have that.
    #[track_caller]
    pub fn weighted<T: Clone>(&mut self, choices: &[(u32, T)]) -> T {
        let possible = || choices.iter().filter(|(weight, _)| *weight > 0);
        let total: u128 = possible().map(|(weight, _)| u128::from(*weight)).sum();
        assert!(total > 0, "there is nothing to draw from");
        let throw = self.roll(total - 1);
        let ends = possible().scan(0, |end, (weight, _)| {
            *end += u128::from(*weight);
            Some(*end)
        });
        let sampled = ends.take_while(|&end| end <= throw).count();
        let place = self.whole(sampled as u128, possible().count() as u128 - 1);
        possible().nth(place as usize).expect("it is one of them").1.clone()
    }

    /// Says that what `make` draws is one thing, such as a node of a tree. Shrinking then deletes it,
    /// moves it, or puts a part of it in its place.
    pub fn span<T>(&mut self, make: impl FnOnce(&mut Draw) -> T) -> T {
        let start = self.choices_made();
        let made = make(self);
        self.end_span(start);
        made
    }

    fn choices_made(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| tape.structure.choices.len())
    }

    fn end_span(&mut self, start: usize) {
        if let Some(Tape { structure: Structure { choices, spans }, .. }) = &mut self.tape {
            let span = start..choices.len();
            if !span.is_empty() && spans.last() != Some(&span) {
                spans.push(span);
            }
        }
    }

    fn note(&mut self, choice: impl FnOnce() -> Choice) {
        if let Some(tape) = &mut self.tape {
            tape.structure.choices.push(choice());
        }
    }

    fn next_unit(&mut self) -> f64 {
        let own = self.fresh_unit();
        self.taped(own)
    }

    /// The tape's next number, or `own` past its end.
    fn taped(&mut self, own: f64) -> f64 {
        let Some(Tape { units, drawn, .. }) = &mut self.tape else { return own };
        if *drawn == units.len() {
            units.push(own);
        }
        *drawn += 1;
        units[*drawn - 1]
    }

    /// Off the tape, like `roll`. A bias is thrown with these, and only its result is taped, so that
    /// shrinking sees plain values.
    fn fresh_unit(&mut self) -> f64 {
        (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `0..=most`.
    fn roll(&mut self, most: u128) -> u128 {
        let mask = u128::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        loop {
            let [high, low] = [(); 2].map(|()| u128::from(self.generator.next_u64()));
            let throw = (high << 64 | low) & mask;
            if throw <= most {
                return throw;
            }
        }
    }

    /// `sampled`, unless the tape has another number of `0..=most`.
    fn whole(&mut self, sampled: u128, most: u128) -> u128 {
        let value = self.taped_whole(sampled, most);
        self.note(|| Choice::Whole { value, most });
        value
    }

    fn taped_whole(&mut self, sampled: u128, most: u128) -> u128 {
        match self.tape {
            None => sampled,
            Some(_) => {
                choice::from_units(choice::to_units(sampled, most).map(|own| self.taped(own)), most)
            }
        }
    }
}

#[cfg(test)]
mod tests;
