//! `shrink`, and the shrinking that `hunt` and `--shrink` end with.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use super::{
    Point, SavedCase, Shrunk, Trial, Trier,
    folder::{Catch, HuntFolder},
    report::Report,
    shrink,
};
use crate::{
    error::{Error, Exit},
    probe::{Launcher, Outcome, draw::DEFAULT_SEED, tally::FAILURES_KEPT},
    program::Harness,
    store::{SHRUNK, write_text},
    sweep::{options::Workers, report::ShrunkCase},
    terminal::{note, print},
    wording::{counted, quoted},
};

#[derive(Clone, Debug, clap::Args)]
pub struct Shrink {
    /// The probe's name
    probe: String,
    /// The failing case's index, from 0
    case: u64,
    /// The seed of the sweep that ran it
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    pub(crate) workers: Workers,
    /// The folder for the results: new, empty, or an earlier hunt's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Shrink {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let Shrink { probe: name, case, seed, workers, out } = self;
        let trier = Trier::new(harness.find(name)?, *seed, 2, workers.case_timeout)?;
        let failure = trier.one(Point::of_sweep(*case));
        let Some(why) = &failure.why else {
            print(&format!("Case {case} of {name} holds at seed {seed}: nothing to shrink\n"))?;
            return Ok(Exit::Held);
        };
        let source = harness.source();
        let mut folder = HuntFolder::start(out.as_deref(), source, &harness.inputs, name, *seed)?;
        make_room(&mut folder)?;
        let verdict = format!("FAILED: {name}, case {case}, seed {seed}");
        let mut report = Report { verdict, facts: vec![(why.clone(), None)], ..Report::default() };
        shrink_into(&folder.path, &trier, (&failure, None), &harness.launcher(), &mut report)?;
        answer(folder, &report, Catch { passed: false, cases: 1, first_failure_after: Some(1) })
    }
}

pub(super) fn make_room(folder: &mut HuntFolder) -> Result<(), Error> {
    if let Some(aside) = folder.make_room()? {
        note(format_args!("The earlier hunt's finding is now in {}", aside.display()));
    }
    Ok(())
}

pub(super) fn answer(folder: HuntFolder, report: &Report, catch: Catch) -> Result<Exit, Error> {
    let page = folder.finish(catch, &report.page())?;
    print(&format!("{}Report: {}\n", report.terminal(), page.display()))?;
    Ok(if report.passed { Exit::Held } else { Exit::Found })
}

/// Shrinks a swept probe's worst failure, if it has one that did not hang.
pub(crate) fn of_sweep(
    outcome: &Outcome,
    hung: &BTreeSet<u64>,
    folder: &Path,
    workers: &Workers,
) -> Result<Option<ShrunkCase>, Error> {
    let worst = outcome.tally.figures.iter().enumerate().filter_map(|(figure, tally)| {
        let worst = tally.worst.iter().find(|it| it.severity.fails() && it.value.is_some())?;
        Some((worst.case, Some(figure)))
    });
    let first = outcome.tally.first_failures(FAILURES_KEPT).into_iter().map(|it| (it.case, None));
    let Some((case, figure)) = worst.chain(first).find(|(case, _)| !hung.contains(case)) else {
        return Ok(None);
    };
    let trier = Trier::new(&outcome.probe, outcome.seed, 2, workers.case_timeout)?;
    let failure = trier.one(Point::of_sweep(case));
    let verdict = format!("\n{}, case {case}", outcome.probe.name());
    let mut report = Report { verdict, ..Report::default() };
    match failure.why {
        Some(_) => shrink_into(folder, &trier, (&failure, figure), &outcome.launcher, &mut report)?,
        None => report.facts.push(("It held when run again, so it was not shrunk".into(), None)),
    }
    print(&report.terminal())?;
    Ok(Some(ShrunkCase { facts: report.facts, scene: report.scene }))
}

/// Writes what comes of a failure, and of its figure, under `folder`, and tells it in `report`.
pub(super) fn shrink_into(
    folder: &Path,
    trier: &Trier,
    (failure, figure): (&Trial, Option<usize>),
    launcher: &Launcher,
    report: &mut Report,
) -> Result<(), Error> {
    let (name, folder) = (trier.probe.name(), folder.join(SHRUNK));
    note(format_args!("Shrinking a case of {name}"));
    let Shrunk { trial, tries, scene, says } = shrink(trier, failure, figure);
    fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
    let [case_file, scene_file] = ["case", "toml"].map(|end| folder.join(format!("{name}.{end}")));
    write_text(&case_file, &SavedCase::text(trier, &trial))?;
    let [before, after] = [failure, &trial].map(|trial| {
        let draws = counted(trial.structure.choices.len() as u64, "draw");
        match failure.steps {
            0 => draws,
            _ => format!("{draws} and {}", counted(trial.steps, "step")),
        }
    });
    let (tries, why) = (counted(tries, "attempt"), trial.why.as_deref().unwrap_or_default());
    let replay = Some(replay_command(launcher, &case_file));
    if trier.probe.code.has_examples() {
        report.facts.push((format!("The case, of {before}:"), replay));
    } else {
        report.facts.push((format!("Shrunk in {tries} from {before} to {after}: {why}"), None));
        report.facts.push((trier.inputs(&trial.point), None));
        report.facts.push(("The shrunk case:".into(), replay));
    }
    report.facts.extend(says.map(|says| (format!("Its example: {says}"), None)));
    if let Some(scene) = &scene {
        write_text(&scene_file, scene)?;
        let file = Some(scene_file.display().to_string());
        report.facts.push(("A scene that fails by itself:".into(), file));
    } else if trier.probe.code.shrinks_scenes() {
        report
            .facts
            .push(("No scene shows this failure by itself: keep the case file".into(), None));
    }
    report.scene = scene;
    Ok(())
}

pub(super) fn replay_command(launcher: &Launcher, file: &Path) -> String {
    format!("{} --from {}", launcher.of("replay"), quoted(&file.to_string_lossy()))
}
