//! `rules`: the rule catalogue, and whether it still fits the source.

use std::path::PathBuf;

use super::{
    Project,
    catalogue::{Catalogue, Rule, Sources, USUAL_FOLDER},
};
use crate::{
    error::{Error, Exit},
    program::Harness,
    terminal::print,
    wording::{counted, printable},
};

#[derive(Clone, Debug, clap::Args)]
pub struct Rules {
    /// Print only what is stale
    #[arg(long)]
    check: bool,
    /// The Cargo project that has the catalogue [default: the workspace of the current folder]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// The catalogue's folder, from the workspace's root [default: probes/rules]
    #[arg(long, value_name = "DIR")]
    catalogue: Option<PathBuf>,
}

impl Rules {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let (root, catalogue) = match self.in_the_source() {
            Err(Error::Usage(_) | Error::Tool { .. }) if self.needs_no_source(harness) => {
                return list_built_in(harness);
            }
            found => found?,
        };
        let mut stale = catalogue.stale_against(&mut Sources::new(&root));
        // A second catalogue need not repeat the rules of the usual one.
        let usual = Catalogue::find(&root, None).ok().flatten().unwrap_or_default();
        stale.extend(catalogue.stale_against_probes(&harness.probes, &usual.rules));

        let mut text: String = catalogue.rules.iter().filter(|_| !self.check).map(entry).collect();
        text.extend(stale.iter().map(|problem| format!("stale: {}\n", printable(problem))));
        let state = match stale.len() {
            0 => "the catalogue is up to date".into(),
            count => format!("the catalogue is stale in {}", counted(count as u64, "place")),
        };
        print(&format!("{text}{}: {state}\n", size(&catalogue)))?;
        Ok(if stale.is_empty() { Exit::Held } else { Exit::Found })
    }

    fn in_the_source(&self) -> Result<(PathBuf, Catalogue), Error> {
        let root = Project::open(self.repo.as_deref())?.root;
        let catalogue = Catalogue::find(&root, self.catalogue.as_deref())?.ok_or_else(|| {
            let root = root.display();
            Error::Usage(format!("{root} has no catalogue in {USUAL_FOLDER}: give --catalogue DIR"))
        })?;
        Ok((root, catalogue))
    }

    fn needs_no_source(&self, harness: &Harness) -> bool {
        let names_a_place = self.repo.is_some() || self.catalogue.is_some();
        !(self.check || names_a_place || harness.catalogue.is_empty())
    }
}

fn list_built_in(harness: &Harness) -> Result<Exit, Error> {
    let catalogue = Catalogue::built_in(harness.catalogue)?;
    let text: String = catalogue.rules.iter().map(entry).collect();
    let state = "the program's own copy, with no source here to check it against";
    print(&format!("{text}{}: {state}\n", size(&catalogue)))?;
    Ok(Exit::Held)
}

fn size(catalogue: &Catalogue) -> String {
    let patches = catalogue.rules.iter().map(|rule| rule.mutants.len() as u64).sum();
    let rules = counted(catalogue.rules.len() as u64, "rule");
    format!("{rules}, {}", counted(patches, "named mutant"))
}

fn entry(rule: &Rule) -> String {
    let mut lines = vec![
        rule.statement.split_whitespace().collect::<Vec<_>>().join(" "),
        format!("area: {}", rule.area),
        format!("checks: {}", rule.checks.join(", ")),
    ];
    lines.extend(rule.functions.iter().map(|function| format!("in: {function}")));
    lines.extend(rule.mutants.iter().map(|patch| match (&patch.equivalent, &patch.tolerated) {
        (Some(reason), _) => format!("mutant: {} (equivalent: {})", patch.name, reason.trim()),
        (_, Some(it)) => {
            format!("mutant: {} (tolerated up to {:?}: {})", patch.name, it.bound, it.reason.trim())
        }
        _ => format!("mutant: {}", patch.name),
    }));
    let lines: String = lines.iter().map(|line| format!("    {}\n", printable(line))).collect();
    format!("{}\n{lines}\n", rule.id)
}
