//! The value of `--seed`.

use std::{
    hash::{BuildHasher, RandomState},
    str::FromStr,
    time::SystemTime,
};

use crate::{error::Error, isolation::Worker};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seed {
    Given(u64),
    Fresh,
}

impl Seed {
    pub fn choose(self) -> Result<u64, Error> {
        if let Seed::Given(seed) = self {
            return Ok(seed);
        }
        // Short enough to type, and for any reader of JSON to keep exactly.
        let fresh = || RandomState::new().hash_one(SystemTime::now()) >> 24;
        let seed = Worker::recall("seed").unwrap_or_else(fresh);
        Worker::remember("seed", &seed).map(|()| seed)
    }
}

impl FromStr for Seed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "fresh" => Ok(Seed::Fresh),
            _ => {
                text.parse().map(Seed::Given).or(Err("give a whole number below 2^64, or `fresh`"))
            }
        }
    }
}
