//! Which of the mutants a run is to try.

use std::collections::BTreeSet;

use clap::value_parser;
use globset::{GlobBuilder, GlobSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Mutant, Origin, catalogue::Catalogue};
use crate::{error::Error, probe::draw::DEFAULT_SEED};

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Selection {
    /// The named mutants alone; with --sample, the named mutants as well
    #[arg(long)]
    pub named: bool,
    /// Also halve and double constants, delete statements, and swap `min` and `max`
    #[arg(long, conflicts_with = "named")]
    pub extra: bool,
    /// Only mutants in code that has changed since this commit
    #[arg(long, value_name = "REV")]
    pub in_diff: Option<String>,
    /// Only mutants in these files, in place of the config's `examine_globs`. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub file: Vec<String>,
    /// Only the mutants of this rule. May be repeated
    #[arg(long, value_name = "ID")]
    pub rule: Vec<String>,
    /// Only the mutants of the rules in this file of the catalogue, less `.toml`. May be repeated
    #[arg(long, value_name = "NAME")]
    pub area: Vec<String>,
    /// Only the mutant of this name. May be repeated
    #[arg(long, value_name = "NAME")]
    pub mutant: Vec<String>,
    /// This many generated mutants, taken at random
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub sample: Option<u32>,
    /// The seed of --sample, of --verify and of the search for witnesses
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl Selection {
    pub(super) fn wants_named(&self) -> bool {
        self.named || self.sample.is_none()
    }

    pub fn wants_generated(&self) -> bool {
        !self.named || self.sample.is_some()
    }

    /// A misspelt name must not pass for a mutant that needs no trying.
    pub(super) fn refuse_unknown(&self, rules: &Catalogue, all: &[Mutant]) -> Result<(), Error> {
        if let Some(id) = self.rule.iter().find(|id| rules.rules.iter().all(|it| it.id != **id)) {
            return Err(Error::Usage(format!("there is no rule {id:?}; `rules` lists them")));
        }
        if let Some(area) =
            self.area.iter().find(|area| rules.rules.iter().all(|it| it.area != **area))
        {
            return Err(Error::Usage(format!(
                "no rule is in an area {area:?}; `rules` lists them"
            )));
        }
        match self.mutant.iter().find(|name| all.iter().all(|it| it.name != **name)) {
            Some(name) => Err(Error::Usage(format!(
                "there is no mutant {name:?}; `mutants --list` lists them"
            ))),
            None => Ok(()),
        }
    }

    /// Whether `--rule`, `--area` and `--mutant` let it through.
    pub(super) fn names(&self, mutant: &Mutant, catalogue: &Catalogue) -> bool {
        let mut own = catalogue.rules.iter().filter(|rule| mutant.rules.contains(&rule.id));
        let is_any_rule = self.rule.is_empty() && self.area.is_empty();
        (is_any_rule || own.any(|it| self.rule.contains(&it.id) || self.area.contains(&it.area)))
            && (self.mutant.is_empty() || self.mutant.contains(&mutant.name))
    }

    /// Keeps the generated mutants whose hashes are least, so a larger sample holds a smaller one.
    pub(super) fn take_sample(&self, mutants: &mut Vec<Mutant>) {
        let Some(count) = self.sample else { return };
        let rank = |it: &Mutant| (xxh3_64_with_seed(it.id.as_bytes(), self.seed), it.id.clone());
        let generated = mutants.iter().filter(|mutant| mutant.origin != Origin::Named);
        let ranks: BTreeSet<_> = generated.map(rank).collect();
        if let Some(first_left_out) = ranks.iter().nth(count as usize) {
            mutants.retain(|it| it.origin == Origin::Named || rank(it) < *first_left_out);
        }
    }
}

/// Matches as cargo-mutants does: a glob with no `/` is for a file or a folder at any depth, and no
/// glob at all is for every file.
pub(super) fn glob_set(globs: &[String]) -> Result<GlobSet, Error> {
    let mut patterns = Vec::from_iter(globs.is_empty().then(|| "**".to_owned()));
    for glob in globs {
        match glob.contains('/') {
            true => patterns.push(glob.clone()),
            false => patterns.extend([format!("**/{glob}"), format!("**/{glob}/**")]),
        }
    }
    let parse = |pattern: &String| GlobBuilder::new(pattern).literal_separator(true).build();
    let parsed: Result<Vec<_>, _> = patterns.iter().map(parse).collect();
    parsed.and_then(GlobSet::new).map_err(|error| Error::Usage(error.to_string()))
}
