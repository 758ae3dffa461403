//! What the switch runner keeps in the cache from one run for the next.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Judgement, Mutant, Plan, witness::Terms, workbench::Bench};
use crate::{checkout::run_key, error::Error};

const FILE: &str = "memory-v3.json";

#[derive(Default, Deserialize, Serialize)]
struct Stored {
    /// Of all that the verdicts rest on.
    ground: String,
    /// By [`key`].
    verdicts: BTreeMap<String, Judgement>,
    /// Those that passed in the baselines.
    tests: BTreeSet<String>,
    /// By a mutant's id. These outlast a change of ground, since they only set an order.
    killers: BTreeMap<String, String>,
}

pub(crate) struct Memory {
    file: PathBuf,
    stored: Stored,
}

impl Memory {
    /// Call it while nothing is mutated. `terms` is whatever else a verdict depends on.
    pub fn open(bench: &Bench, catalogue: &Path, terms: &str) -> Result<Memory, Error> {
        let file = bench.scratch(FILE);
        let read = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let mut stored: Stored = read.unwrap_or_default();
        let (code, runner) =
            (digest_of_code_and_checks(bench, catalogue)?, env!("CARGO_PKG_VERSION"));
        let ground = format!("{code} {runner} {} {terms}", run_key());
        if stored.ground != ground {
            stored = Stored { ground, killers: stored.killers, ..Stored::default() };
        }
        Ok(Memory { file, stored })
    }

    pub fn killers(&self) -> BTreeMap<String, String> {
        self.stored.killers.clone()
    }

    pub fn tests(&self) -> &BTreeSet<String> {
        &self.stored.tests
    }

    /// The verdict that the same mutant had from the same code and checks, and on the same cases.
    pub fn recall(&self, mutant: &Mutant, plan: &Plan, terms: Terms) -> Option<Judgement> {
        let judgement = self.stored.verdicts.get(&key(mutant, plan))?.clone().excused(mutant);
        let holds = judgement.evidence.as_ref().is_none_or(|it| it.terms == terms);
        holds.then_some(Judgement { provisional: false, ..judgement })
    }

    /// For a switch that has been shown wrong.
    pub fn forget(self) -> Result<(), Error> {
        fs::write(&self.file, "").map_err(Error::writing(&self.file))
    }

    /// For a run whose baseline held to the end.
    pub fn keep(
        mut self,
        plan: &Plan,
        judged: &BTreeMap<usize, Judgement>,
        tests: &BTreeSet<String>,
    ) -> Result<(), Error> {
        for (&index, judgement) in judged {
            let mutant = &plan.mutants[index];
            self.stored.verdicts.insert(key(mutant, plan), judgement.clone());
            let killer = judgement.killed_by.first();
            self.stored.killers.extend(killer.map(|test| (mutant.id.clone(), test.clone())));
        }
        self.stored.tests.extend(tests.iter().cloned());
        let json = serde_json::to_vec(&self.stored).expect("it is plain data");
        fs::write(&self.file, json).map_err(Error::writing(&self.file))
    }
}

/// The change itself, and the checks of its rules, which decide the killer that is named.
fn key(mutant: &Mutant, plan: &Plan) -> String {
    let rules = plan.rules.iter().filter(|rule| mutant.rules.contains(&rule.id));
    let checks = Vec::from_iter(rules.map(|rule| &rule.checks));
    let change = (&mutant.file, mutant.start, mutant.end, mutant.inserted(), mutant.origin, checks);
    format!("{:032x}", xxh3_128(&serde_json::to_vec(&change).expect("it is plain data")))
}

/// Any file may be read by a test. Only the catalogue is left out, and the Markdown at the
/// workspace's root that the code asks for neither by name nor by kind.
fn digest_of_code_and_checks(bench: &Bench, catalogue: &Path) -> Result<String, Error> {
    let has = |file: &Path, extension: &str| file.extension().is_some_and(|it| it == extension);
    let files = bench.files()?;
    let code = files.iter().filter(|file| has(file, "rs")).flat_map(fs::read_to_string);
    let code = String::from_iter(code);
    let asks_for_any = ["\"md\"", "\".md\"", "*.md"].iter().any(|kind| code.contains(kind));
    let is_named = |file: &Path| {
        asks_for_any
            || code
                .contains(&format!("{}\"", file.file_name().unwrap_or_default().to_string_lossy()))
    };
    let catalogue = bench.root.join(catalogue);
    let is_aside = |file: &Path| {
        has(file, "md") && file.parent() == Some(&bench.root) && !is_named(file)
            || has(file, "toml") && file.parent() == Some(&catalogue)
    };
    bench.digest_of(files.iter().filter(|file| !is_aside(file)))
}
