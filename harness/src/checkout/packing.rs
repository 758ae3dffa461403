//! Copies a revision into the cache, and refuses one that leads back to the checkout.

use std::path::Path;

use super::{
    archive::{Archive, Dependencies},
    cache::Cache,
    environment,
    repo::{Repo, Revision},
};
use crate::error::Error;

/// A revision's label and its files. `out` is the run's own folder, which is left out of them.
pub(crate) fn packed(
    repo: &Repo,
    cache: &Cache,
    revision: &Revision,
    dependencies: Dependencies,
    out: &Path,
) -> Result<(String, Archive), Error> {
    cache.trim();
    let label = repo.describe(revision)?;
    let is_a_commit = matches!(revision, Revision::Commit(_));
    let dependencies = if is_a_commit { dependencies } else { Dependencies::OnDisk };
    let archive = Archive::make(&repo.root, revision, dependencies, cache.scratch()?, out)?;
    let leads_back = |target| {
        environment::in_checkout(target, &repo.root).is_some_and(|place| archive.has(&place))
    };
    match archive.links.iter().find(|(_, target)| leads_back(target)) {
        None => Ok((label, archive)),
        Some((link, _)) => Err(Error::ArmFailed {
            arm: label,
            what: format!(
                "would use the checkout's files through its link {}: make that link relative",
                link.display()
            ),
            log: String::new(),
        }),
    }
}
