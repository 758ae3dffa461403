//! A worker's `probe` line.

use serde::Deserialize;

use super::generator::{Datum, Generator};
use crate::probe::{Draw, Figure, Probe, Record};

const USUAL_CASES: [u64; 3] = [100, 1_000, 100_000];

/// Unknown keys are refused, since a misspelt limit would hold for ever.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    name: String,
    #[serde(default)]
    about: String,
    area: Option<String>,
    inputs: Generator,
    cases: Option<[u64; 3]>,
    #[serde(default)]
    figures: Vec<DeclaredFigure>,
    #[serde(default)]
    must_reach: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DeclaredFigure {
    name: String,
    #[serde(default)]
    unit: String,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

/// `run` is given the probe's name and a case. The error says what is wrong with the JSON.
pub(super) fn probe(
    json: &str,
    run: impl Fn(&str, &Datum, &mut Record) + Send + Sync + 'static,
) -> Result<Probe, String> {
    let Declaration { name, about, area, inputs, cases, figures, must_reach } =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    inputs.most_values()?;
    let [quick, full, nightly] = cases.unwrap_or(USUAL_CASES);
    let (own, generate) = (name.clone(), move |draw: &mut Draw| inputs.draw(draw));
    let mut probe = Probe::new(name, about, generate, move |case, record| run(&own, case, record));
    for DeclaredFigure { name, unit, at_least, at_most } in figures {
        let figure = at_least.into_iter().fold(Figure::new(name, unit), Figure::at_least);
        probe = probe.figure(at_most.into_iter().fold(figure, Figure::at_most));
    }
    let probe = must_reach.into_iter().fold(probe, |probe, mark| probe.must_reach(mark));
    Ok(probe.cases(quick, full, nightly).area(area.unwrap_or_default()).build())
}
