//! The options that place and bound the cache.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::cache::Cache;
use crate::error::Error;

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Caching {
    /// Where copies of the code are built and kept [default: firkin, in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "FIRKIN_CACHE")]
    cache: Option<PathBuf>,
    /// The most that the cache keeps, in MiB
    #[arg(long, value_name = "N", env = "FIRKIN_CACHE_MIB", default_value_t = 4096)]
    cache_mib: u32,
}

impl Caching {
    /// As they would be typed.
    pub fn words(&self) -> Vec<OsString> {
        let mut words = vec![format!("--cache-mib={}", self.cache_mib).into()];
        words.extend(self.cache.iter().flat_map(|folder| ["--cache".into(), folder.into()]));
        words
    }

    pub fn open(&self, checkout: &Path) -> Result<Cache, Error> {
        Cache::open(self.cache.as_deref(), u64::from(self.cache_mib) << 20, checkout)
    }
}
