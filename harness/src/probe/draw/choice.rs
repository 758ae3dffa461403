//! One decision of a generator: how it is written as numbers from 0 to 1, and how simple it is.

/// The most values that one number stands for. An f64 keeps the middle of each with bits to spare.
pub(super) const LIMB: u128 = 1 << LIMB_BITS;
const LIMB_BITS: u32 = 48;
/// A guided choice's moves are counted in these.
const MOST_MOVES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    /// Of `0..=most`.
    Whole {
        value: u128,
        most: u128,
    },
    Chance {
        is_true: bool,
        probability: f64,
    },
    /// `low + (high - low) * unit`.
    Uniform {
        unit: f64,
        low: f64,
        high: f64,
    },
    /// A float without its sign. Its bits, and those of its bounds, are an f32's if it is narrow.
    Magnitude {
        bits: u64,
        least: u64,
        most: u64,
        is_narrow: bool,
    },
    /// Whether a list goes on, where its bounds leave no choice. It keeps the elements in step.
    Forced(bool),
    /// Another library's value, and the moves of its own shrinker: to a simpler value if true, and
    /// on from one that held if false. `is_valid` is false if the last could not be made.
    #[cfg_attr(not(any(test, feature = "proptest", feature = "quickcheck")), allow(dead_code))]
    Guided {
        seed: u64,
        moves: Vec<bool>,
        is_valid: bool,
    },
}

/// The shift and the count of each limb of a number up to `most`, from the highest.
fn limbs(most: u128) -> impl Iterator<Item = (u32, u128)> {
    let top = most.checked_ilog2().unwrap_or(0) / LIMB_BITS;
    (0..=top).rev().map(move |limb| {
        let shift = limb * LIMB_BITS;
        (shift, if limb == top { (most >> shift) + 1 } else { LIMB })
    })
}

/// Zero stays zero, which is the simplest to whatever draw reads it.
pub(super) fn to_units(value: u128, most: u128) -> impl Iterator<Item = f64> {
    limbs(most).map(move |(shift, count)| match (value >> shift) % LIMB {
        0 => 0.0,
        limb => (limb as f64 + 0.5) / count as f64,
    })
}

pub(super) fn from_units(units: impl Iterator<Item = f64>, most: u128) -> u128 {
    let limb = |((shift, count), unit): ((u32, u128), f64)| {
        ((unit * count as f64) as u128).min(count - 1) << shift
    };
    limbs(most).zip(units).map(limb).sum::<u128>().min(most)
}

/// The number of moves that a unit stands for. One that a hunt has nudged stands for none.
#[cfg(any(test, feature = "proptest", feature = "quickcheck"))]
pub(super) fn count_of_moves(unit: f64) -> usize {
    let count = unit * MOST_MOVES as f64;
    if count.fract() == 0.0 { count as usize } else { 0 }
}

pub(crate) fn magnitude(bits: u64, is_narrow: bool) -> f64 {
    if is_narrow { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

pub(crate) fn bits_of(x: f64, is_narrow: bool) -> u64 {
    if is_narrow { (x.abs() as f32).to_bits().into() } else { x.abs().to_bits() }
}

impl Choice {
    pub fn write(&self, units: &mut Vec<f64>) {
        match *self {
            Choice::Whole { value, most } => units.extend(to_units(value, most)),
            Choice::Chance { is_true: true, .. } => units.push(0.0),
            Choice::Chance { .. } => units.push(1_f64.next_down()),
            Choice::Uniform { unit, .. } => units.push(unit),
            Choice::Magnitude { bits, least, most, .. } => {
                units.extend(to_units((bits - least).into(), (most - least).into()));
            }
            Choice::Forced(goes_on) => units.extend(to_units(goes_on.into(), 1)),
            Choice::Guided { seed, ref moves, .. } => {
                units.extend(to_units(seed.into(), u64::MAX.into()));
                units.push(moves.len() as f64 / MOST_MOVES as f64);
                for chunk in moves.chunks(LIMB_BITS as usize) {
                    let bits = chunk.iter().rev().fold(0, |bits, &bit| bits << 1 | u128::from(bit));
                    units.extend(to_units(bits, LIMB - 1));
                }
            }
        }
    }

    /// Its value and the most that it can be, if it is a count or a flag.
    pub fn count(&self) -> Option<(u128, u128)> {
        match *self {
            Choice::Whole { value, most } => Some((value, most)),
            Choice::Chance { is_true, .. } => Some((is_true.into(), 1)),
            _ => None,
        }
    }

    pub fn with_count(&self, value: u128) -> Option<Choice> {
        match *self {
            Choice::Whole { most, .. } if value <= most => Some(Choice::Whole { value, most }),
            Choice::Chance { probability, .. } if value <= 1 => {
                Some(Choice::Chance { is_true: value == 1, probability })
            }
            _ => None,
        }
    }

    /// Its value, if it is a float. A uniform one is without the noise in its last digits.
    pub fn real(&self) -> Option<f64> {
        match *self {
            Choice::Uniform { unit, low, high } => {
                let scale = libm::fmax(low.abs(), high.abs());
                let (x, last) = (low + (high - low) * unit, libm::log10(scale).ceil() - 14.0);
                let noise = libm::exp10(last);
                let digits = (libm::log10(x.abs()).floor() - last).clamp(0.0, 17.0) as usize;
                let x =
                    if x.abs() < noise { 0.0 } else { format!("{x:.digits$e}").parse().ok()? };
                Some(x).filter(|x: &f64| x.is_finite())
            }
            Choice::Magnitude { bits, is_narrow: true, .. } => {
                // By way of its shortest decimal, or else 0.1 would have 17 digits.
                f32::from_bits(bits as u32).to_string().parse().ok()
            }
            Choice::Magnitude { bits, .. } => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The same draw with the value `x`, as nearly as it can give that. `None` outside its bounds.
    pub fn with_real(&self, x: f64) -> Option<Choice> {
        match *self {
            Choice::Uniform { low, high, .. } => {
                let near = (x - low) / (high - low);
                let (up, down) = (near.next_up(), near.next_down());
                let nudged = [near, up, down, up.next_up(), down.next_down()];
                let unit = nudged.into_iter().find(|unit| low + (high - low) * unit == x);
                let unit = Some(unit.unwrap_or(near) + 0.0).filter(|it| (0.0..1.0).contains(it))?;
                Some(Choice::Uniform { unit, low, high })
            }
            Choice::Magnitude { least, most, is_narrow, .. } => {
                let bits = Some(bits_of(x, is_narrow)).filter(|it| (least..=most).contains(it))?;
                (x >= 0.0).then_some(Choice::Magnitude { bits, least, most, is_narrow })
            }
            _ => None,
        }
    }

    /// The same draw at its lower bound.
    pub fn lowest(&self) -> Choice {
        match *self {
            Choice::Uniform { low, high, .. } => Choice::Uniform { unit: 0.0, low, high },
            Choice::Magnitude { least, most, is_narrow, .. } => {
                Choice::Magnitude { bits: least, least, most, is_narrow }
            }
            _ => self.with_count(0).unwrap_or_else(|| self.clone()),
        }
    }

    /// Zero if it can be that, and otherwise its lower bound.
    pub fn simplest(&self) -> Choice {
        self.with_real(0.0).unwrap_or_else(|| self.lowest())
    }

    /// Lower is simpler. A float goes by its decimal places, then by its size, then by its sign.
    pub fn rank(&self) -> (u32, u128) {
        match (self.count(), self.real()) {
            (Some((value, _)), _) => (0, value),
            (_, Some(x)) if x.is_nan() => (u32::MAX, u128::MAX),
            (_, Some(x)) => (places(x), u128::from(x.abs().to_bits()) << 1 | u128::from(x < 0.0)),
            _ => (0, matches!(self, Choice::Forced(true)).into()),
        }
    }
}

/// The decimal places of the shortest decimal that is `x`.
pub(crate) fn places(x: f64) -> u32 {
    let text = format!("{:e}", x.abs());
    let Some((digits, power)) = text.split_once('e') else { return u32::MAX };
    let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    (fraction - power.parse().unwrap_or(0)).max(0) as u32
}
