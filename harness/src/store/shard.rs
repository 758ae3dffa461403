//! One of the parts into which a run is split.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Every `of`-th piece of the work, from the `index`-th.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Shard {
    pub index: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, of: 1 };

    /// Its share of the numbers below `count`.
    pub fn share(self, count: usize) -> impl Iterator<Item = usize> {
        (self.index..count).step_by(self.of.max(1))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (index, of) = text.split_once('/')?;
            Some(Shard { index: index.parse().ok()?, of: of.parse().ok()? })
        };
        parse().filter(|shard| shard.index < shard.of).ok_or("give K/N, with K from 0 to N - 1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
