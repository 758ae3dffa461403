//! A probe's side of a mutation run's search for witnesses.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::hunt::{Point, SavedCase, Search, Trial, Trier};
use crate::{
    error::Error,
    isolation::ExitGuard,
    probe::{
        Probe, Size, Value,
        case::Bench,
        testimony::{
            Draws, EXTENSION, Heading, PRESENT, SUMMONS, Statement, Summons, Trace, TracedStep,
            VARIABLE,
        },
        trace::Step,
    },
    program::cores::cores,
};

const CASE_TIMEOUT: Duration = Duration::from_secs(60);

/// Answers the summons if there is one, and says whether there was.
pub(crate) fn testify(probe: &Probe) -> Result<bool, Error> {
    let Some(folder) = env::var_os(VARIABLE).map(PathBuf::from) else { return Ok(false) };
    fs::write(folder.join(PRESENT), "").map_err(Error::writing(&folder))?;
    let path = folder.join(SUMMONS);
    let Ok(json) = fs::read(&path) else { return Ok(false) };
    let summons = serde_json::from_slice(&json)
        .map_err(|error| Error::Damaged { path, problem: error.to_string() })?;

    let (stem, _guard) = (stem_of(probe), ExitGuard::start());
    let path = folder.join(&stem).with_extension(EXTENSION);
    let figures = probe.spec.figures.iter().map(|it| (it.name.clone(), it.unit.clone())).collect();
    let package = env::var("CARGO_PKG_NAME").ok();
    let file = &mut File::create(&path).map_err(Error::writing(&path))?;
    let said = say(file, &Heading { probe: probe.name().into(), package, figures });
    said.map_err(Error::writing(&path))?;
    let said = match summons {
        Summons::Hunt { seed, effort } => {
            hunt(&Trier::new(probe, seed, cores(), CASE_TIMEOUT)?, effort, file)
        }
        Summons::Repeat { seed, mut cases, is_traced } => {
            let trier = Trier::new(probe, seed, 1, CASE_TIMEOUT)?;
            let mut cases = cases.remove(&stem).into_iter().flatten();
            cases.try_for_each(|draws| say(file, &repeat(&trier, draws, is_traced)))
        }
    };
    said.map(|()| true).map_err(Error::writing(&path))
}

/// One test may check several probes of one name.
fn stem_of(probe: &Probe) -> String {
    static COUNTS: Mutex<BTreeMap<u64, u32>> = Mutex::new(BTreeMap::new());
    let name = xxh3_64(probe.name().as_bytes());
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    format!("{name:016x}-{}", counts.entry(name).and_modify(|count| *count += 1).or_default())
}

fn say(file: &mut File, line: &impl Serialize) -> io::Result<()> {
    file.write_all((serde_json::to_string(line)? + "\n").as_bytes())
}

fn bits(value: Option<Value>) -> Option<u64> {
    value.map(|it| it.to_f64().to_bits())
}

fn hunt(trier: &Trier, effort: u64, file: &mut File) -> io::Result<()> {
    let (probe, mut said) = (&trier.probe, Ok(()));
    let fresh = probe.cases(Size::Quick).saturating_mul(effort).max(1);
    let mut tell = |trial: &Trial, is_fresh: bool| {
        let Point { index, units } = &trial.point;
        // A probe that draws nothing has only the cases that it declares.
        let is_declared = !units.is_empty() || *index < probe.cases(Size::Nightly);
        if said.is_ok() && !trial.is_lost && is_declared {
            let statement = Statement {
                draws: Draws {
                    index: *index,
                    units: if is_fresh { Vec::new() } else { units.clone() },
                },
                inputs: trial.inputs,
                digest: trial.digest,
                figures: trial.values.iter().copied().map(bits).collect(),
                why: trial.why.clone(),
                trace: None,
            };
            said = say(file, &statement);
        }
    };
    let mut search = Search::new(trier, 0..probe.spec.figures.len());
    search.survey = fresh;
    while search.advance_telling(fresh.saturating_mul(2), None, &mut tell) {}
    said
}

fn repeat(trier: &Trier, draws: Draws, is_traced: bool) -> Statement {
    let (probe, point) = (&trier.probe, Point { index: draws.index, units: draws.units.clone() });
    let (mut bench, mut draw) =
        (Bench::new(probe, trier.seed), point.draw(trier.seed, probe.name()));
    if is_traced {
        bench.keep_steps();
    }
    let case = bench.run_on(&mut draw, &point.units);
    let traced = |Step { tick, name, columns, values }: &Step| {
        let cells =
            columns.iter().zip(values).map(|(it, value)| (it.to_string(), value.to_string()));
        TracedStep { tick: *tick, name: name.clone(), cells: cells.collect() }
    };
    // Without the digest of its inputs, which the mutant may change.
    let trace = is_traced.then(|| Trace {
        file: SavedCase::text_of(trier, &point, None, "a mutant changed it"),
        steps: case.steps().iter().map(traced).collect(),
    });
    Statement {
        draws,
        inputs: case.inputs,
        digest: case.digest,
        figures: case.figures().map(|(_, value)| bits(value)).collect(),
        why: (!case.ok()).then(|| case.why()),
        trace,
    }
}
