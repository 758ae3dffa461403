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

#[cfg(test)]
mod tests {
    use super::*;

    fn features(off: &[&str], has_defaults: bool) -> Features {
        Features { off: off.iter().map(|it| it.to_string()).collect(), has_defaults }
    }

    /// The builds that are tried, and then the answer. Each has `+` for `--features=` and `-` for
    /// `--no-default-features`.
    fn tried(features: &Features, change: &str, broken: &[&str], changed: &str) -> String {
        let short = |set: &FeatureSet| {
            set.to_string().replace("--no-default-features", "-").replace("--features=", "+")
        };
        let mut tried = Vec::new();
        let found = features.try_all(change, |set| {
            tried.push(short(set));
            Ok(match short(set) {
                set if broken.contains(&&*set) => Attempt::DoesNotBuild(Error::Usage(set)),
                set if set == changed => Attempt::Found(()),
                _ => Attempt::Held,
            })
        });
        let answer = match found {
            Ok(found) => found.map_or("held".into(), |(set, ())| format!("found {}", short(&set))),
            Err(Error::FeatureUntested { feature, .. }) => format!("{feature} untested"),
            Err(error) => panic!("{error}"),
        };
        format!("{}: {answer}", tried.join("; "))
    }

    #[test]
    fn features_are_tried_together_then_alone_if_the_change_names_them_then_without_defaults() {
        let both = features(&["a", "p/b"], true);
        assert_eq!(tried(&both, "", &[], "+a,p/b"), "+a,p/b: found +a,p/b");
        assert_eq!(tried(&both, "\"b\"", &[], "+p/b"), "+a,p/b; +p/b: found +p/b");
        assert_eq!(tried(&both, "", &[], "-"), "+a,p/b; -: found -");
        assert_eq!(tried(&both, "", &["-"], ""), "+a,p/b; -: held");
        assert_eq!(tried(&features(&["a"], true), "\"a\"", &[], ""), "+a; -: held");
        assert_eq!(tried(&features(&[], false), "", &[], ""), ": held");
    }

    #[test]
    fn a_feature_that_builds_in_no_way_gives_no_verdict() {
        let (both, clash) = (features(&["a", "b"], true), ["+a,b", "+a"]);
        assert_eq!(tried(&both, "", &clash, ""), "+a,b; +a; - +a; +b; -: held");
        assert_eq!(tried(&features(&["a", "b"], false), "", &clash, ""), "+a,b; +a: a untested");
    }

    #[test]
    fn the_features_of_either_side_are_tried_unless_they_are_skipped() {
        let either = features(&["a", "p/b"], false).with(&features(&["p/c", "p/d"], true));
        let less = |names: &[&str]| {
            let skipped = Vec::from_iter(names.iter().map(|it| it.to_string()));
            tried(&either.clone().without(&skipped), "", &[], "")
        };
        assert_eq!(less(&["b", "p/c"]), "+a,p/d; -: held");
        assert_eq!(less(&["default"]), "+a,p/b,p/c,p/d: held");
        assert!(!features(&[], false).without(&[]).has_defaults);
    }
}
