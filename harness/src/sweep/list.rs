//! `list`: the probes, their sizes and the rules they pin.

use super::options::Foreign;
use crate::{
    error::{Error, Exit},
    probe::Probe,
    program::Harness,
    terminal::print,
    wording::{grouped, table},
};

#[derive(Clone, Debug, clap::Args)]
pub struct List {
    /// Also show what each probe does, its figures, and what it must reach
    #[arg(long)]
    long: bool,
    #[command(flatten)]
    pub(crate) foreign: Foreign,
}

impl List {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let header = ["probe", "quick", "full", "nightly", "rules"].map(String::from);
        let rows: Vec<_> = [header].into_iter().chain(harness.probes.iter().map(row)).collect();
        let mut text = String::new();
        let probes = [None].into_iter().chain(harness.probes.iter().map(Some));
        for (line, probe) in table("", &rows).split_inclusive('\n').zip(probes) {
            text += line;
            text.extend(probe.filter(|_| self.long).map(details));
        }
        print(&text)?;
        Ok(Exit::Held)
    }
}

fn row(probe: &Probe) -> [String; 5] {
    let [quick, full, nightly] = probe.spec.cases.map(grouped);
    let rules = probe.spec.rules.join(", ").replace('\n', " ");
    let mark = if probe.spec.is_only_when_named { "(only when named) " } else { "" };
    [probe.name().to_owned(), quick, full, nightly, format!("{mark}{rules}")]
}

fn details(probe: &Probe) -> String {
    let mut text = format!("    {}\n", probe.spec.about);
    for figure in &probe.spec.figures {
        text += &format!("    {}: {}\n", figure.label(), figure.demand());
    }
    for mark in &probe.spec.marks {
        text += &format!("    must reach: {mark}\n");
    }
    if !probe.spec.features.names.is_empty() {
        text += &format!("    features: {}\n", probe.spec.features.names.join("; "));
    }
    text
}
