//! `firkin run`: a scene, a level or a recording, its trace, its view, its checks and the laws.

mod watch;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use firkin_harness::{Example, Exit, FileKind, OutputError, Outputs, TraceWriter};

use crate::bake::{Baking, exit_of, say, tell_remarks};
use crate::by_laws;
use crate::laws::{Breach, Law, Site, Trial, Verdict};
use crate::peer::Peer;
use crate::recording::{self, Recording, Unplayable};
use crate::scene::{GENERATED, Opened, Scene, SceneError, limits, names, numbers};
use crate::simulation::{self, Engine, Film, Simulation, TRACE_COLUMNS};
use crate::view::{self, Focus};
use crate::wording::counted;
use watch::Watch;

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A scene file (TOML), a recording, a world file, or a .gltf, .glb or .blend file
    scene: PathBuf,
    /// Run this many ticks [default: all of a scene or a recording; 300 for a level]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(limits::MAX_TICKS)))]
    ticks: Option<u32>,
    /// Write every body, player and mover at every tick to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the run to this HTML file, to be played in a browser
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    /// Judge the run by the laws, as well as by the scene's own checks
    #[arg(long)]
    laws: bool,
    /// As --laws. If one is broken, write the smallest scene found that breaks it in the same way to this file
    #[arg(long, value_name = "FILE")]
    shrink: Option<PathBuf>,
    #[command(flatten)]
    baking: Baking,
}

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("{}: {cause}", path.display())]
    Recording { path: PathBuf, cause: Unplayable },
    #[error("the recording has {0}: give no more to --ticks")]
    PastTheEnd(String),
    #[error("--shrink takes a scene or a level on Firkin. `firkin shrink FILE` takes a recording")]
    CannotShrink,
    #[error("the engine refused the scene: {0}")]
    Engine(#[from] firkin_engine::Error),
    #[error("{engine} cannot run this scene: it is not given {what}")]
    Lacks { engine: &'static str, what: &'static str },
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error("cannot create the trace {}: {source}", path.display())]
    Create { path: PathBuf, source: io::Error },
    #[error("cannot write the {0}: {1}")]
    Write(&'static str, io::Error),
}

fn writing(what: &'static str) -> impl Fn(io::Error) -> RunError {
    move |error| RunError::Write(what, error)
}

impl Run {
    /// On Firkin, unless a `peer` is given.
    pub fn execute(&self, peer: Option<&'static dyn Peer>) -> Exit {
        self.run(peer).unwrap_or_else(|error| {
            say("error", &error);
            match error {
                RunError::Write(..) => Exit::NoVerdict,
                RunError::Scene(error) => error.of_level().map_or(Exit::BadUsage, exit_of),
                _ => Exit::BadUsage,
            }
        })
    }

    fn run(&self, peer: Option<&'static dyn Peer>) -> Result<Exit, RunError> {
        let recording = self.recording(peer)?;
        if self.shrink.is_some() && (peer.is_some() || recording.is_some()) {
            return Err(RunError::CannotShrink);
        }
        let Opened { mut scene, baked } = match &recording {
            Some(recording) => Opened { scene: recording.scene.clone(), baked: Default::default() },
            None => Scene::open(&self.scene, &self.baking.options())?,
        };
        scene.ticks = self.ticks.unwrap_or(scene.ticks);
        let scene = &scene;
        if let Some((peer, what)) = peer.and_then(|peer| Some((peer, peer.lacks(scene)?))) {
            return Err(RunError::Lacks { engine: peer.name(), what });
        }
        let (recording, map) = (recording.as_ref(), simulation::map(scene)?);
        let own = recording.map_or(&simulation::Firkin as &dyn Engine, |recording| recording);
        let engine = peer.map_or(own, |peer| peer);
        tell_remarks(&baked, &map);
        let mut simulation = Simulation::on(engine.start(scene, Some(&map))?, scene);
        self.claim_outputs(&baked.sources)?;
        let judge =
            || Trial { engine, recording, ..Trial::new(scene, &Site::on(map, scene)) }.verdict();
        let verdict = (self.laws || scene.laws || self.shrink.is_some()).then(judge).transpose()?;
        let trace = self.create_trace()?.map(|file| TraceWriter::new(file, TRACE_COLUMNS));
        let mut trace = trace.transpose().map_err(writing("trace"))?;
        if self.view.is_some() {
            simulation.start_filming(verdict.as_ref().and_then(|it| Some(it.first()?.tick)));
        }

        let (names, numbers): (Vec<_>, _) = (names(scene).collect(), numbers(scene));
        let mut watches: Vec<_> =
            scene.checks.iter().map(|check| Watch::new(check, scene.ticks)).collect();
        let mut watches_of = vec![Vec::new(); names.len()];
        for (index, check) in scene.checks.iter().enumerate() {
            watches_of[numbers[check.name.as_str()]].push(index);
        }
        // With nothing to watch, the laws' run was the whole of it.
        if verdict.is_none() || !watches.is_empty() || trace.is_some() || self.view.is_some() {
            simulation.run(|tick, thing, sample| {
                watches_of[thing].iter().for_each(|&index| watches[index].see(tick, sample));
                let Some(trace) = &mut trace else { return Ok(()) };
                trace.row(tick.into(), names[thing], &sample.values()).map_err(writing("trace"))
            })?;
        }
        trace.map(TraceWriter::finish).transpose().map_err(writing("trace"))?;
        if let Some((path, film)) = self.view.as_ref().zip(simulation.take_film()) {
            let html = self.page(scene, &film, &watches, verdict.as_ref());
            Outputs::replace(path, &html).map_err(writing("view"))?;
        }
        let exit =
            report(scene, &watches, verdict.as_ref(), recording).map_err(writing("results"))?;
        if let Some((path, breach)) =
            self.shrink.as_ref().zip(verdict.as_ref().and_then(Verdict::first))
        {
            write_shrunk(path, scene, breach).map_err(writing("shrunk scene"))?;
        }
        Ok(exit)
    }

    fn recording(&self, peer: Option<&dyn Peer>) -> Result<Option<Recording>, RunError> {
        if !recording::is_a_recording(&self.scene) {
            return Ok(None);
        } else if let Some(peer) = peer {
            return Err(RunError::Lacks { engine: peer.name(), what: "recordings" });
        }
        let open = || {
            let recording = Recording::new(&recording::read(&self.scene)?)?;
            if self.laws {
                recording.check_for_the_laws().map(|()| recording)
            } else {
                Ok(recording)
            }
        };
        let recording =
            open().map_err(|cause| RunError::Recording { path: self.scene.clone(), cause })?;
        if self.ticks > Some(recording.scene.ticks) {
            return Err(RunError::PastTheEnd(counted(recording.scene.ticks as usize, "tick")));
        }
        Ok(Some(recording))
    }

    /// It opens on the first check that failed, or else on the first breach of a law.
    fn page(
        &self,
        scene: &Scene,
        film: &Film,
        watches: &[Watch],
        verdict: Option<&Verdict>,
    ) -> String {
        let of_check = watches.iter().find_map(|watch| {
            let (tick, _) = watch.first_failure?;
            Some((watch.to_string(), Focus::of_check(scene, film, watch.check, tick)))
        });
        let of_law = || {
            let (verdict, breach) = (verdict?, verdict?.first()?);
            let says = format!("FAILED  {}: {breach}", breach.kind.law.name());
            Some((says, Focus::of_law(scene, verdict, breach)))
        };
        let file = self.scene.file_name().unwrap_or_default().display();
        let (says, focus) = of_check.or_else(of_law).unzip();
        let caption = says.map_or(file.to_string(), |says| format!("{file}: {says}"));
        view::of_film(scene, film, focus).html(&caption)
    }

    fn claim_outputs(&self, sources: &[PathBuf]) -> Result<(), OutputError> {
        let mut outputs = Outputs::beside(sources.iter().chain([&self.scene]));
        self.trace.iter().try_for_each(|path| outputs.claim("--trace", path, FileKind::Trace))?;
        let scene = Scene::new(0).to_generated_toml();
        let kind = FileKind::SceneLike(&scene);
        self.shrink.iter().try_for_each(|path| outputs.claim("--shrink", path, kind))?;
        self.view.iter().try_for_each(|path| outputs.claim("--view", path, FileKind::View))
    }

    fn create_trace(&self) -> Result<Option<File>, RunError> {
        let create = |path: &PathBuf| {
            File::create(path).map_err(|source| RunError::Create { path: path.clone(), source })
        };
        self.trace.as_ref().map(create).transpose()
    }
}

fn write_shrunk(path: &Path, scene: &Scene, breach: &Breach) -> io::Result<()> {
    let Example { scene, says, .. } = by_laws::shrunk(scene, breach)
        .ok_or_else(|| io::Error::other("the breach does not show once the scene is a file"))?;
    Outputs::replace(path, &format!("{GENERATED}\n{scene}"))?;
    writeln!(io::stdout(), "shrunk to {says}\nwritten to {}", path.display())
}

fn report(
    scene: &Scene,
    watches: &[Watch],
    verdict: Option<&Verdict>,
    recording: Option<&Recording>,
) -> io::Result<Exit> {
    let (mut out, bits) = (io::stdout().lock(), recording.map(Recording::fidelity));
    bits.iter().try_for_each(|(_, said)| writeln!(out, "{said}"))?;
    watches.iter().try_for_each(|watch| writeln!(out, "{watch}"))?;
    let laws = verdict
        .map(|verdict| report_laws(&mut out, scene, verdict, recording.is_none()))
        .transpose()?;
    let failed = watches.iter().filter(|watch| watch.first_failure.is_some()).count();
    let unchecked = watches.iter().filter(|watch| watch.is_undecided()).count();
    let (ticks, of_bits) = (scene.ticks, bits.map_or(Exit::Held, |(exit, _)| exit));
    let has_no_verdict = unchecked > 0 || laws == Some([0, 0]) || of_bits == Exit::NoVerdict;
    let held = watches.len() - failed - unchecked;
    write!(out, "ticks: {ticks}; checks held: {held}, failed: {failed}, not reached: {unchecked}")?;
    if let Some([held, broken]) = laws {
        write!(out, "; laws held: {held}, broken: {broken}")?;
    }
    writeln!(out)?;
    out.flush()?;
    let other_bits = usize::from(of_bits == Exit::Found);
    Ok(match (other_bits + failed + laws.map_or(0, |[_, broken]| broken), has_no_verdict) {
        (0, false) => Exit::Held,
        (0, true) => Exit::NoVerdict,
        _ => Exit::Found,
    })
}

/// Gives how many held, and how many were broken.
fn report_laws(
    out: &mut impl Write,
    scene: &Scene,
    verdict: &Verdict,
    has_twins: bool,
) -> io::Result<[usize; 2]> {
    let (mut held, mut idle) = (0, Vec::new());
    for law in Law::ALL {
        match verdict.share(law) {
            None => idle.push(law.name()),
            Some(share) if share <= 1.0 => {
                held += 1;
                writeln!(out, "held  {}: {:.0}% of its limit at most", law.name(), 100.0 * share)?;
            }
            Some(_) => {}
        }
    }
    if !idle.is_empty() {
        writeln!(out, "not judged, as the run gave them no hold: {}", idle.join(", "))?;
    }
    if let Some((ticks, thing)) = verdict.excused {
        let (ticks, name) = (counted(ticks as usize, "tick"), scene.thing(thing).name());
        writeln!(
            out,
            "excused for {ticks}: what started inside something, was crushed or had an open joint, `{name}` first"
        )?;
    }
    if !has_twins {
        writeln!(out, "a recording has no twins")?;
    } else if verdict.twin_ticks < scene.ticks {
        let (ticks, why) =
            (counted(verdict.twin_ticks as usize, "tick"), "chaos, an excuse or another breach");
        writeln!(out, "twins compared for only {ticks}, until {why}")?;
    }
    let mut breaches: Vec<_> = verdict.breaches().collect();
    breaches.sort_by_key(|breach| breach.first_tick);
    breaches.iter().try_for_each(|it| writeln!(out, "FAILED  {}: {it}", it.kind.law.name()))?;
    Ok([held, Law::ALL.len() - held - idle.len()])
}
