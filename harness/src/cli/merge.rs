//! `merge`: joins the shards of a sweep or of a mutation run.

use std::{fs, path::PathBuf};

#[cfg(feature = "mutants")]
use crate::mutants::{self, command::Since};
use crate::{
    error::{Error, Exit},
    program::Harness,
    store,
    sweep::{
        command::join::join,
        options::{Extras, Workers},
    },
};

#[derive(Clone, Debug, clap::Args)]
pub struct Merge {
    /// The run folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the whole: new, empty, or an earlier such run's to replace
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[cfg(feature = "mutants")]
    #[command(flatten)]
    since: Since,
    /// Afterwards, shrink a failure of each failed probe of a sweep into the folder's shrunk/
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    pub(super) workers: Workers,
}

impl Merge {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let out = fs::canonicalize(&self.out).ok();
        if out.is_some() && self.shards.iter().any(|shard| fs::canonicalize(shard).ok() == out) {
            let reason = "is one of the shards".into();
            return Err(Error::FolderTaken { path: self.out.clone(), reason });
        }
        #[cfg(feature = "mutants")]
        if !self.shards.iter().any(|shard| store::is_sweep(shard)) {
            return mutants::join::join(&self.shards, &self.out, &self.since);
        }
        join(harness, &self.shards, &self.out, (&self.extras, self.shrink), &self.workers)
    }
}
