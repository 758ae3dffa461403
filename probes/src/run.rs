//! `firkin run`: a scene or a level, its trace, its view and its checks.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use firkin_harness::{Exit, TraceWriter, Value};

use crate::bake::{Baking, exit_of, say, tell_remarks};
use crate::scene::{Check, Opened, Scene, SceneError, limits, names, numbers};
use crate::simulation::{Sample, Simulation, TRACE_COLUMNS};
use crate::view;

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A scene file (TOML), a world file, or a .gltf, .glb or .blend file
    scene: PathBuf,
    /// Run this many ticks [default: the scene's own number; 300 for any other file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(limits::MAX_TICKS)))]
    ticks: Option<u32>,
    /// Write every body, player and mover at every tick to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the run to this HTML file, to be played in a browser
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    #[command(flatten)]
    baking: Baking,
}

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("the engine refused the scene: {0}")]
    Engine(#[from] firkin_engine::Error),
    #[error("--{what} {} is {other}: give the {what} another name", path.display())]
    Taken { what: &'static str, path: PathBuf, other: &'static str },
    #[error("cannot create the {what} {}: {source}", path.display())]
    Create { what: &'static str, path: PathBuf, source: io::Error },
    #[error("cannot write the {0}: {1}")]
    Write(&'static str, io::Error),
}

fn writing(what: &'static str) -> impl Fn(io::Error) -> RunError {
    move |error| RunError::Write(what, error)
}

impl Run {
    pub fn execute(&self) -> Exit {
        self.run().unwrap_or_else(|error| {
            say("error", &error);
            match error {
                RunError::Write(..) => Exit::NoVerdict,
                RunError::Scene(error) => error.of_level().map_or(Exit::BadUsage, exit_of),
                _ => Exit::BadUsage,
            }
        })
    }

    fn run(&self) -> Result<Exit, RunError> {
        let Opened { mut scene, baked } = Scene::open(&self.scene, &self.baking.options())?;
        scene.ticks = self.ticks.unwrap_or(scene.ticks);
        let mut simulation = Simulation::new(&scene)?;
        tell_remarks(&baked, simulation.server_mut().world().map());
        self.refuse_to_overwrite(&baked.sources)?;
        let page = create("view", self.view.as_deref())?;
        let trace = create("trace", self.trace.as_deref())?;
        let trace = trace.map(|file| TraceWriter::new(file, TRACE_COLUMNS));
        let mut trace = trace.transpose().map_err(writing("trace"))?;
        if page.is_some() {
            simulation.start_filming(None);
        }

        let (names, numbers): (Vec<_>, _) = (names(&scene).collect(), numbers(&scene));
        let mut watches: Vec<_> = scene.checks.iter().map(Watch::new).collect();
        let mut watches_of = vec![Vec::new(); names.len()];
        for (index, check) in scene.checks.iter().enumerate() {
            watches_of[numbers[check.name.as_str()]].push(index);
        }
        simulation.run(|tick, thing, sample| {
            watches_of[thing].iter().for_each(|&index| watches[index].see(tick, sample));
            let Some(trace) = &mut trace else { return Ok(()) };
            trace.row(tick.into(), names[thing], &sample.values()).map_err(writing("trace"))
        })?;
        trace.map(TraceWriter::finish).transpose().map_err(writing("trace"))?;
        if let Some((mut page, film)) = page.zip(simulation.take_film()) {
            let html = view::of_film(&scene, &film).html(&self.caption(&watches));
            page.write_all(html.as_bytes()).map_err(writing("view"))?;
        }
        report(scene.ticks, &watches).map_err(writing("results"))
    }

    fn caption(&self, watches: &[Watch]) -> String {
        let file = self.scene.file_name().unwrap_or_default().display();
        let failed = watches.iter().find(|watch| watch.first_failure.is_some());
        failed.map_or(file.to_string(), |watch| format!("{file}: {watch}"))
    }

    fn refuse_to_overwrite(&self, sources: &[PathBuf]) -> Result<(), RunError> {
        let mut taken = vec![(real(&self.scene), "the scene itself")];
        taken.extend(sources.iter().map(|file| (real(file), "a file that the scene is read from")));
        for (what, path) in [("trace", &self.trace), ("view", &self.view)] {
            let Some(path) = path else { continue };
            if let Some(&(_, other)) = taken.iter().find(|(file, _)| *file == real(path)) {
                return Err(RunError::Taken { what, path: path.clone(), other });
            }
            taken.push((real(path), "the trace too"));
        }
        Ok(())
    }
}

/// One spelling for a file, whether or not it is there yet.
pub fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn create(what: &'static str, path: Option<&Path>) -> Result<Option<File>, RunError> {
    let create = |path: &Path| {
        File::create(path).map_err(|source| RunError::Create { what, path: path.into(), source })
    };
    path.map(create).transpose()
}

fn report(ticks: u32, watches: &[Watch]) -> io::Result<Exit> {
    let mut out = io::stdout().lock();
    watches.iter().try_for_each(|watch| writeln!(out, "{watch}"))?;
    let failed = watches.iter().filter(|watch| watch.first_failure.is_some()).count();
    let unchecked = watches.iter().filter(|watch| watch.range.is_none()).count();
    writeln!(
        out,
        "ticks: {ticks}; checks held: {}, failed: {failed}, not reached: {unchecked}",
        watches.len() - failed - unchecked
    )?;
    out.flush()?;
    Ok(match (failed, unchecked) {
        (0, 0) => Exit::Held,
        (0, _) => Exit::NoVerdict,
        _ => Exit::Found,
    })
}

/// What one check has seen so far.
struct Watch<'a> {
    check: &'a Check,
    range: Option<[Value; 2]>,
    first_failure: Option<(u32, Value)>,
}

impl<'a> Watch<'a> {
    fn new(check: &'a Check) -> Self {
        Self { check, range: None, first_failure: None }
    }

    fn see(&mut self, tick: u32, sample: &Sample) {
        if !self.check.covers(tick) {
            return;
        }
        let value = sample.column(self.check.column);
        let [least, most] = self.range.get_or_insert([value; 2]);
        if value.to_f64() < least.to_f64() {
            *least = value;
        } else if value.to_f64() > most.to_f64() {
            *most = value;
        }
        if !self.check.allows(value.to_f64()) {
            self.first_failure.get_or_insert((tick, value));
        }
    }
}

impl fmt::Display for Watch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let check = self.check;
        let Some([least, most]) = self.range else {
            return write!(formatter, "NOT REACHED  {check}: the run ended before its first tick");
        };
        let verdict = if self.first_failure.is_some() { "FAILED" } else { "held" };
        write!(formatter, "{verdict}  {check}: from {least} to {most}")?;
        for (name, bound) in [("min", check.min), ("max", check.max)] {
            bound.map_or(Ok(()), |bound| write!(formatter, ", {name} {bound}"))?;
        }
        self.first_failure.map_or(Ok(()), |(tick, value)| {
            write!(formatter, "; first broken at tick {tick}, by {value}")
        })
    }
}
