//! `replay`: one case again.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{hunt::SavedCase, options::Foreign};
use crate::{
    error::{Error, Exit},
    isolation::{self, Stage, Task},
    probe::{
        Draw, Figure, Probe, Value,
        case::{Bench, Case, inputs_in_words},
        draw::DEFAULT_SEED,
        rounding::brief,
        trace,
    },
    program::Harness,
    store::{FileKind, Outputs},
    terminal::print,
    wording::{counted, table},
};

#[derive(Clone, Debug, clap::Args)]
pub struct Replay {
    /// The probe's name
    #[arg(required_unless_present = "from")]
    probe: Option<String>,
    /// The case's index, from 0
    #[arg(required_unless_present = "from")]
    case: Option<u64>,
    /// Instead, the case in this .case file, as `hunt` and `shrink` write it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["probe", "case", "seed"])]
    from: Option<PathBuf>,
    /// The seed of the sweep that ran it
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write every step to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the case to this scene file
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Write the case to this HTML file, to be played in a browser
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) foreign: Foreign,
}

impl Replay {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let (probe, case, title) = &self.subject(harness)?;
        let draw = || Draw::new(self.seed, probe.name(), *case);
        let scene = self.scene.as_ref().map(|_| scene_of(probe, self.seed, draw())).transpose()?;
        self.check_outputs(harness, probe, scene.as_deref().unwrap_or_default())?;
        // The scene and the inputs come before the run, which may hang.
        if let Some((path, scene)) = self.scene.as_ref().zip(scene) {
            Outputs::replace(path, &scene).map_err(Error::writing(path))?;
        }
        let task = Task::new(Stage::Inputs, probe.name(), self.seed, *case);
        let inputs = inputs_in_words(probe, &task, draw());
        print(&format!("{title}\n{}\n\n{inputs}\n\n", probe.spec.about))?;

        let mut bench = Bench::new(probe, self.seed);
        if self.trace.is_some() {
            bench.keep_steps();
        }
        if self.view.is_some() {
            bench.keep_shown();
        }
        let case = bench.run(*case);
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
        if let Some(path) = &self.view {
            Outputs::replace(path, &case.page(probe, self.seed, title)?)
                .map_err(Error::writing(path))?;
            text += &format!("View: {}\n", path.display());
        }
        let (verdict, exit) = match case.ok() {
            true => ("Passed".into(), Exit::Held),
            false => (format!("FAILED: {}", case.why()), Exit::Found),
        };
        print(&format!("{text}\n{verdict}\n"))?;
        Ok(exit)
    }

    /// The probe, the index of the case, and what to call them.
    fn subject(&self, harness: &Harness) -> Result<(Probe, u64, String), Error> {
        let Some(path) = &self.from else {
            let (name, case) = (self.probe.clone().unwrap_or_default(), self.case.unwrap_or(0));
            let title = format!("{name}, case {case}, seed {}", self.seed);
            return Ok((harness.find(&name)?.clone(), case, title));
        };
        let text = fs::read_to_string(path).map_err(|error| error.to_string());
        let saved = text.and_then(|text| SavedCase::parse(&text));
        let saved = saved.map_err(|problem| Error::Damaged { path: path.clone(), problem })?;
        let probe = harness.find(&saved.probe)?;
        let title = format!("{}, the case in {}", probe.name(), path.display());
        Ok((saved.pin(probe.name().to_owned(), probe), 0, title))
    }

    fn check_outputs(&self, harness: &Harness, probe: &Probe, scene: &str) -> Result<(), Error> {
        let inputs = harness.inputs.iter().map(|input| Path::new(&input.value));
        let mut outputs = Outputs::beside(inputs.chain(self.from.as_deref()));
        let options = [
            ("--trace", &self.trace, FileKind::Trace),
            ("--scene", &self.scene, FileKind::SceneLike(scene)),
            ("--view", &self.view, FileKind::View),
        ];
        for (option, path, kind) in options {
            path.iter().try_for_each(|path| outputs.claim(option, path, kind))?;
        }
        match self.view.is_some() && !probe.code.has_view() {
            true => Err(Error::NoView(probe.name().to_owned())),
            false => Ok(()),
        }
    }
}

fn scene_of(probe: &Probe, seed: u64, mut draw: Draw) -> Result<String, Error> {
    let task = Task::new(Stage::Scene, probe.name(), seed, draw.index());
    isolation::catch(&task, || probe.code.scene(&mut draw))
        .map_err(Error::ScenePanicked)?
        .ok_or_else(|| Error::NoScene(probe.name().to_owned()))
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
    for symptom in case.symptoms().iter().filter(|it| it.is_named) {
        // A panic has no figure, and is told in the verdict.
        if let Some(figure) = case.declared_figures().get(symptom.figure) {
            let (kind, value) = (&symptom.kind, brief(figure, symptom.value));
            text += &format!("Broke {} at {value}: {kind}\n    {}\n", figure.name, symptom.detail);
        }
    }
    if !case.features().is_empty() {
        text += &format!("Features: {}\n", Vec::from_iter(case.feature_names()).join("; "));
    }
    for mark in case.marks() {
        text += &format!("Reached: {mark}\n");
    }
    if let Some(inputs) = case.inputs {
        text += &format!("Digest of the inputs: {inputs:016x}\n");
    }
    text + &format!("Digest of the run:    {:016x}\n", case.digest)
}
