//! A histogram of fixed size that merges exactly.
//!
//! A bucket is a run of floats that share their leading bits, so the scale is logarithmic on both
//! sides of zero. The histogram drops as few trailing bits as leave it [`MOST_BUCKETS`] buckets.
//! That number depends only on the set of values, so neither their order nor the way they were
//! split among workers or shards can show in the result.

/// One for each sign and exponent of an f64, so that no bucket ever spans more than a factor of two.
const MOST_BUCKETS: usize = 4096;

#[derive(Clone, Debug, Default)]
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
        self.buckets.push(Bucket {
            top: key(x),
            count: 1,
        });
        if self.buckets.len() >= 2 * MOST_BUCKETS {
            self.compact();
        }
    }

    pub fn merge(&mut self, other: Histogram) {
        self.dropped_bits = self.dropped_bits.max(other.dropped_bits);
        self.buckets.extend(other.buckets);
        self.compact();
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
