//! `replay`: one case again.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{Harness, print};
use crate::{
    Draw, Exit, Figure, Probe, Value,
    case::{Bench, Case},
    draw::DEFAULT_SEED,
    error::Error,
    panics, trace,
    wording::{counted, table},
};

/// A case with a whole mesh in it would scroll its own verdict away.
const MOST_INPUT_CHARACTERS: usize = 4000;

#[derive(Clone, Debug, clap::Args)]
pub struct Replay {
    /// The probe's name
    probe: String,
    /// The case's index, from 0
    case: u64,
    /// The seed of the sweep that ran it
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write every step to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the case to this scene file
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
}

impl Replay {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let probe = harness.find(&self.probe)?;
        // The scene and the inputs come before the run, which may hang.
        if let Some(path) = &self.scene {
            self.write_scene(probe, path)?;
        }
        let Replay { case, seed, .. } = self;
        let (name, about, inputs) = (probe.name(), &probe.spec.about, self.inputs(probe));
        print(&format!("{name}, case {case}, seed {seed}\n{about}\n\n{inputs}\n\n"))?;

        let mut bench = Bench::new(probe, self.seed);
        if self.trace.is_some() {
            bench.keep_steps();
        }
        let case = bench.run(self.case);
        let mut text = describe(&case);
        if let Some(path) = &self.scene {
            text += &format!("Scene: {}\n", path.display());
        }
        if let Some(path) = &self.trace {
            let written =
                File::create(path).and_then(|file| trace::write_steps(file, case.steps()));
            written.map_err(Error::writing(path))?;
            let rows = counted(case.steps().len() as u64, "row");
            text += &format!("Trace: {} ({rows})\n", path.display());
        }
        let (verdict, exit) = match case.ok() {
            true => ("Passed".into(), Exit::Held),
            false => (format!("FAILED: {}", case.why()), Exit::Found),
        };
        print(&format!("{text}\n{verdict}\n"))?;
        Ok(exit)
    }

    fn draw(&self) -> Draw {
        Draw::new(self.seed, &self.probe, self.case)
    }

    fn write_scene(&self, probe: &Probe, path: &Path) -> Result<(), Error> {
        if self.trace.as_deref() == Some(path) {
            return Err(Error::SameFile(path.to_owned()));
        }
        let scene = panics::catch(|| probe.code.scene(&mut self.draw()))
            .map_err(Error::ScenePanicked)?
            .ok_or_else(|| Error::NoScene(self.probe.clone()))?;
        fs::write(path, scene).map_err(Error::writing(path))
    }

    fn inputs(&self, probe: &Probe) -> String {
        let json = match panics::catch(|| probe.code.inputs_as_json(&mut self.draw())) {
            Ok(Ok(json)) => json,
            Ok(Err(error)) => return format!("The inputs cannot be shown as JSON: {error}"),
            Err(_) => return "There are no inputs: making them panicked".into(),
        };
        match json.char_indices().nth(MOST_INPUT_CHARACTERS) {
            Some((cut, _)) => format!("Inputs: {}… ({} bytes in all)", &json[..cut], json.len()),
            None if json == "null" => "Inputs: none".into(),
            None => format!("Inputs: {json}"),
        }
    }
}

fn describe(case: &Case) -> String {
    let line = |(figure, value): (&Figure, Option<Value>)| {
        let failed = figure.limit.severity(value).fails();
        [
            if failed { "FAIL" } else { "ok" }.to_owned(),
            figure.name.clone(),
            value.map_or("missing".into(), |value| figure.with_unit(value)),
            value.map(|value| value.hex().to_string()).unwrap_or_default(),
            figure.demand(),
        ]
    };
    let mut text = table("", &case.figures().map(line).collect::<Vec<_>>()) + "\n";
    for mark in case.marks() {
        text += &format!("Reached: {mark}\n");
    }
    if let Some(inputs) = case.inputs {
        text += &format!("Digest of the inputs: {inputs:016x}\n");
    }
    text + &format!("Digest of the run:    {:016x}\n", case.digest)
}
