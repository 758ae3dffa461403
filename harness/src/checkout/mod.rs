//! Copies of commits and of the working tree, the cache that holds them, and the processes that
//! build and run them. The user's own checkout is only ever read.

pub(crate) mod archive;
pub(crate) mod cache;
mod caching;
mod cargo;
pub(crate) mod environment;
pub(crate) mod features;
pub(crate) mod key;
pub(crate) mod packing;
pub(crate) mod process;
pub(crate) mod program;
pub(crate) mod repo;
pub(crate) mod seed;

pub(crate) use archive::Dependencies;
pub(crate) use caching::Caching;
pub(crate) use cargo::{Choice, workspace_features};
pub(crate) use environment::run_key;
pub(crate) use features::{Attempt, FeatureSet, Features};
pub(crate) use process::end_of;
pub(crate) use program::{Building, Program, Sweeping};
pub(crate) use repo::{Repo, Revision};
