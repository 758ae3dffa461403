//! The builds with other cargo features that a change must also be tried in.
//!
//! No reading of the source can rule a feature out: code behind it may use any function or constant
//! that has changed. So the features are built and run.

use std::{collections::BTreeSet, fmt};

use crate::error::Error;

/// How a build differs from the usual one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FeatureSet {
    pub added: Vec<String>,
    pub lacks_defaults: bool,
}

impl FeatureSet {
    /// For cargo.
    pub fn words(&self) -> Vec<String> {
        let defaults = self.lacks_defaults.then(|| "--no-default-features".to_owned());
        let added =
            (!self.added.is_empty()).then(|| format!("--features={}", self.added.join(",")));
        defaults.into_iter().chain(added).collect()
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words().join(" "))
    }
}

/// What could be otherwise in a build.
#[derive(Clone, Default)]
pub(crate) struct Features {
    /// Those that are off, as `name` or `package/name`.
    pub off: BTreeSet<String>,
    pub has_defaults: bool,
}

pub(crate) enum Attempt<T> {
    Held,
    Found(T),
    DoesNotBuild(Error),
}

fn bare(feature: &str) -> &str {
    feature.rsplit('/').next().unwrap_or(feature)
}

impl Features {
    pub fn with(mut self, other: &Features) -> Features {
        self.off.extend(other.off.iter().cloned());
        Features { has_defaults: self.has_defaults || other.has_defaults, ..self }
    }

    /// Skipping `default` leaves out the build without the default features.
    pub fn without(mut self, skipped: &[String]) -> Features {
        self.off.retain(|feature| !skipped.iter().any(|it| it == feature || it == bare(feature)));
        self.has_defaults &= !skipped.iter().any(|it| it == "default");
        self
    }

    /// Makes attempts until one finds something. `change` is the text of the files that have changed.
    pub fn try_all<T>(
        &self,
        change: &str,
        mut attempt: impl FnMut(&FeatureSet) -> Result<Attempt<T>, Error>,
    ) -> Result<Option<(FeatureSet, T)>, Error> {
        let set = |added: &[&String], lacks_defaults| FeatureSet {
            added: added.iter().copied().cloned().collect(),
            lacks_defaults,
        };
        let mut alone = Vec::from_iter(&self.off);
        if alone.len() > 1 {
            let all = set(&alone, false);
            match attempt(&all)? {
                Attempt::Found(found) => return Ok(Some((all, found))),
                // One feature can take the place of another, as in an `else if`.
                Attempt::Held => alone.retain(|it| change.contains(&format!("\"{}\"", bare(it)))),
                Attempt::DoesNotBuild(_) => {}
            }
        }
        for feature in alone {
            let mut one = set(&[feature], false);
            let mut result = attempt(&one)?;
            if matches!(result, Attempt::DoesNotBuild(_)) && self.has_defaults {
                one.lacks_defaults = true;
                result = attempt(&one)?;
            }
            match result {
                Attempt::Held => {}
                Attempt::Found(found) => return Ok(Some((one, found))),
                Attempt::DoesNotBuild(cause) => {
                    return Err(Error::FeatureUntested {
                        feature: feature.clone(),
                        cause: cause.into(),
                    });
                }
            }
        }
        // A project may well need one of its features, so this build is not held against it.
        let none = set(&[], true);
        Ok(match self.has_defaults.then(|| attempt(&none)).transpose()? {
            Some(Attempt::Found(found)) => Some((none, found)),
            _ => None,
        })
    }
}
