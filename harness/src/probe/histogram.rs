//! A histogram of fixed size that merges exactly.
//!
//! A bucket is a run of floats that share their leading bits, so the scale is logarithmic on both
//! sides of zero. The histogram drops as few trailing bits as leave it [`MOST_BUCKETS`] buckets.
//! That number depends only on the set of values, so neither their order nor the way they were
//! split among workers or shards can show in the result.

use serde::{Deserialize, Serialize};

/// One for each sign and exponent of an f64, so that no bucket ever spans more than a factor of two.
const MOST_BUCKETS: usize = 4096;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Histogram {
    dropped_bits: u32,
    /// Sorted buckets, followed by single values not yet sorted in.
    buckets: Vec<Bucket>,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    /// The key of the highest value in it.
    top: u64,
    count: u64,
}

/// The dropped bits, and for each bucket its count and how far its top is above the one before.
type Stored = (u32, Vec<(u64, u64)>);

impl From<Histogram> for Stored {
    fn from(mut histogram: Histogram) -> Stored {
        histogram.compact();
        let mut below = 0;
        let step = |&Bucket { top, count }| (count, top - std::mem::replace(&mut below, top));
        (histogram.dropped_bits, histogram.buckets.iter().map(step).collect())
    }
}

impl From<Stored> for Histogram {
    fn from((dropped_bits, steps): Stored) -> Histogram {
        let mut top = 0_u64;
        let bucket = |(count, step)| {
            top = top.wrapping_add(step);
            Bucket { top, count }
        };
        Histogram { dropped_bits, buckets: steps.into_iter().map(bucket).collect() }
    }
}

const SIGN: u64 = 1 << 63;

/// An integer that sorts as `x` does.
fn key(x: f64) -> u64 {
    let bits = x.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

fn number(key: u64) -> f64 {
    f64::from_bits(if key & SIGN == 0 { !key } else { key & !SIGN })
}

impl Histogram {
    /// Adds a value that is not NaN.
    pub fn add(&mut self, x: f64) {
        self.push(Bucket { top: key(x), count: 1 });
    }

    fn push(&mut self, bucket: Bucket) {
        self.buckets.push(bucket);
        if self.buckets.len() >= 2 * MOST_BUCKETS {
            self.compact();
        }
    }

    pub fn merge(&mut self, other: Histogram) {
        self.dropped_bits = self.dropped_bits.max(other.dropped_bits);
        for bucket in other.buckets {
            self.push(bucket);
        }
    }

    fn compact(&mut self) {
        self.buckets.sort_by_key(|bucket| bucket.top);
        loop {
            let dropped = self.dropped_bits;
            self.buckets.dedup_by(|higher, lower| {
                let same = higher.top >> dropped == lower.top >> dropped;
                if same {
                    lower.top = higher.top;
                    lower.count += higher.count;
                }
                same
            });
            if self.buckets.len() <= MOST_BUCKETS {
                return;
            }
            self.dropped_bits += 1;
        }
    }

    /// Each bucket's highest value and its count, in ascending order.
    pub fn counts(&self) -> Vec<(f64, u64)> {
        let mut sorted = self.clone();
        sorted.compact();
        let pair = |bucket: &Bucket| (number(bucket.top), bucket.count);
        sorted.buckets.iter().map(pair).collect()
    }

    /// The nearest-rank percentile, rounded up to the highest value recorded in its bucket.
    pub fn percentile(&self, percent: u64) -> Option<f64> {
        let total: u64 = self.buckets.iter().map(|bucket| bucket.count).sum();
        let rank = (total * percent).div_ceil(100);
        let mut seen = 0;
        self.counts().into_iter().find_map(|(top, count)| {
            seen += count;
            (seen >= rank).then_some(top)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::Draw;

    fn sample(count: usize, mut make: impl FnMut(&mut Draw) -> f64) -> Vec<f64> {
        let mut draw = Draw::new(1, "histogram", 0);
        (0..count).map(|_| make(&mut draw)).collect()
    }

    fn of(values: &[f64]) -> Histogram {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&x| histogram.add(x));
        histogram
    }

    fn percentile_error(mut values: Vec<f64>, percent: usize) -> f64 {
        let found = of(&values).percentile(percent as u64).unwrap();
        values.sort_by(f64::total_cmp);
        (found / values[(values.len() * percent).div_ceil(100) - 1] - 1.0).abs()
    }

    #[test]
    fn neither_the_split_nor_the_order_shows_in_a_merged_histogram() {
        let mut values = sample(30_000, |draw| draw.range(-1.0, 1.0) / draw.unit());
        let whole = of(&values).counts();
        values.sort_by(f64::total_cmp);
        for part in [700, 9_000, 29_999] {
            let mut merged = Histogram::default();
            values.rchunks(part).for_each(|part| merged.merge(of(part)));
            assert_eq!(merged.counts(), whole);
        }
    }

    #[test]
    fn percentiles_are_exact_for_few_values_and_close_for_many() {
        let band = |draw: &mut Draw| draw.range(1.3328, 1.3338);
        let decades = |draw: &mut Draw| libm::exp10(draw.range(-12.0, -2.0));
        for percent in [50, 99] {
            assert_eq!(percentile_error(sample(MOST_BUCKETS, decades), percent), 0.0);
            assert!(percentile_error(sample(50_000, band), percent) < 1e-6);
            assert!(percentile_error(sample(50_000, decades), percent) < 0.02);
        }
    }

    #[test]
    fn memory_is_bounded_even_for_every_sign_and_exponent() {
        let values: Vec<_> = (0..1 << 16).map(|top: u64| f64::from_bits(top << 48)).collect();
        let numbers: Vec<_> = values.into_iter().filter(|x| !x.is_nan()).collect();
        let histogram = of(&numbers);
        assert!(histogram.buckets.len() < 2 * MOST_BUCKETS);
        assert_eq!(histogram.dropped_bits, 52);
        assert_eq!(histogram.percentile(100), Some(f64::INFINITY));
    }
}
