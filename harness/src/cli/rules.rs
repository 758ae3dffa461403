//! `rules`: the rule catalogue, and whether it still fits the source.

use std::path::PathBuf;

use super::{Harness, print};
use crate::{
    Exit,
    catalogue::{Catalogue, Rule, Sources, USUAL_FOLDER},
    error::Error,
    mutants::Project,
    wording::{counted, printable},
};

#[derive(Clone, Debug, clap::Args)]
pub struct Rules {
    /// Print only what is stale
    #[arg(long)]
    check: bool,
    /// The catalogue's folder, from the workspace's root [default: probes/rules]
    #[arg(long, value_name = "DIR")]
    catalogue: Option<PathBuf>,
}

impl Rules {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let root = Project::open(None)?.root;
        let catalogue = Catalogue::find(&root, self.catalogue.as_deref())?.ok_or_else(|| {
            let root = root.display();
            Error::Usage(format!("{root} has no catalogue in {USUAL_FOLDER}: give --catalogue DIR"))
        })?;
        let mut stale = catalogue.stale_against(&mut Sources::new(&root));
        stale.extend(catalogue.stale_against_probes(&harness.probes));

        let mut text: String = catalogue.rules.iter().filter(|_| !self.check).map(entry).collect();
        text.extend(stale.iter().map(|problem| format!("stale: {}\n", printable(problem))));
        let patches = catalogue.rules.iter().map(|rule| rule.mutants.len() as u64).sum();
        let state = match stale.len() {
            0 => "the catalogue is up to date".into(),
            count => format!("the catalogue is stale in {}", counted(count as u64, "place")),
        };
        let rules = counted(catalogue.rules.len() as u64, "rule");
        print(&format!("{text}{rules}, {}: {state}\n", counted(patches, "named mutant")))?;
        Ok(if stale.is_empty() { Exit::Held } else { Exit::Found })
    }
}

fn entry(rule: &Rule) -> String {
    let mut lines = vec![
        rule.statement.split_whitespace().collect::<Vec<_>>().join(" "),
        format!("checks: {}", rule.checks.join(", ")),
    ];
    lines.extend(rule.functions.iter().map(|function| format!("in: {function}")));
    lines.extend(rule.mutants.iter().map(|patch| match &patch.equivalent {
        Some(reason) => format!("mutant: {} (equivalent: {})", patch.name, reason.trim()),
        None => format!("mutant: {}", patch.name),
    }));
    let lines: String = lines.iter().map(|line| format!("    {}\n", printable(line))).collect();
    format!("{}\n{lines}\n", rule.id)
}
