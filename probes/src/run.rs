//! `firkin run`: a scene file, its trace and its checks.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use firkin_harness::{Exit, TraceWriter, Value};

use crate::scene::{Check, Scene, SceneError, limits};
use crate::simulation::{Sample, Simulation, TRACE_COLUMNS, names, numbers};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A scene file (TOML)
    scene: PathBuf,
    /// Run this many ticks instead of the scene's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(limits::MAX_TICKS)))]
    ticks: Option<u32>,
    /// Write every body, player and mover at every tick to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("the engine refused the scene: {0}")]
    Engine(#[from] firkin_engine::Error),
    #[error("--trace {} is the scene itself: give the trace another name", .0.display())]
    TraceIsScene(PathBuf),
    #[error("cannot create the trace {}: {source}", path.display())]
    CreateTrace { path: PathBuf, source: io::Error },
    #[error("cannot write the trace: {0}")]
    WriteTrace(io::Error),
    #[error("cannot write the results: {0}")]
    Print(io::Error),
}

impl Run {
    pub fn execute(&self) -> Exit {
        self.run().unwrap_or_else(|error| {
            // With standard error closed there is nowhere to say more, and the exit code still tells.
            let _ = writeln!(io::stderr(), "error: {error}");
            match error {
                RunError::WriteTrace(_) | RunError::Print(_) => Exit::NoVerdict,
                _ => Exit::BadUsage,
            }
        })
    }

    fn run(&self) -> Result<Exit, RunError> {
        let mut scene = Scene::load(&self.scene)?;
        scene.ticks = self.ticks.unwrap_or(scene.ticks);
        let mut simulation = Simulation::new(&scene)?;
        warn_of_dropped(simulation.server_mut().world().map().dropped_triangles());
        let mut trace = self.trace.as_deref().map(|path| self.create_trace(path)).transpose()?;

        let (names, numbers): (Vec<_>, _) = (names(&scene).collect(), numbers(&scene));
        let mut watches: Vec<_> = scene.checks.iter().map(Watch::new).collect();
        let mut watches_of = vec![Vec::new(); names.len()];
        for (index, check) in scene.checks.iter().enumerate() {
            watches_of[numbers[check.name.as_str()]].push(index);
        }
        simulation.run(|tick, thing, sample| {
            watches_of[thing].iter().for_each(|&index| watches[index].see(tick, sample));
            let Some(trace) = &mut trace else { return Ok(()) };
            trace.row(tick.into(), names[thing], &sample.values()).map_err(RunError::WriteTrace)
        })?;
        trace.map(TraceWriter::finish).transpose().map_err(RunError::WriteTrace)?;
        report(scene.ticks, &watches).map_err(RunError::Print)
    }

    fn create_trace(&self, path: &Path) -> Result<TraceWriter<File>, RunError> {
        if fs::canonicalize(path)
            .is_ok_and(|trace| fs::canonicalize(&self.scene).is_ok_and(|scene| scene == trace))
        {
            return Err(RunError::TraceIsScene(path.to_owned()));
        }
        let file = File::create(path)
            .map_err(|source| RunError::CreateTrace { path: path.to_owned(), source })?;
        TraceWriter::new(file, TRACE_COLUMNS).map_err(RunError::WriteTrace)
    }
}

fn warn_of_dropped(triangles: &[u32]) {
    if let Some(first) = triangles.first() {
        let count = triangles.len();
        let _ = writeln!(
            io::stderr(),
            "warning: dropped {count} of the map's triangles for having no area or repeating another; the first is number {first}"
        );
    }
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
