//! `hunt`: searches for a probe's worst case, and shrinks it if it fails.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use clap::value_parser;

use super::{
    Find, Point, SavedCase, Search, Trier,
    examples::Order,
    folder::{Catch, HuntFolder},
    report::Report,
    shrink_command::{answer, make_room, replay_command, shrink_into},
};
use crate::{
    error::{Error, Exit},
    isolation::{Interruption, Worker},
    probe::{
        Launcher, Probe,
        figure::Limit,
        kinds::{Group, Kind},
        rounding::brief,
        validate::MOST_CASES,
    },
    program::Harness,
    program::seed::Seed,
    store::{name_of_kind, write_of_kind, write_text},
    sweep::{
        options::{Workers, duration},
        report::kinds::{self, Replay, Table},
    },
    terminal::{
        note,
        progress::{Progress, Status},
    },
    wording::{counted, grouped, quoted},
};

const DEFAULT_BUDGET: Duration = Duration::from_secs(60);
const HEADER: [&str; 5] = ["figure", "worst", "found after", "worst plain sample", "limit"];

#[derive(Clone, Debug, clap::Args)]
pub struct Hunt {
    /// The probe's name
    probe: String,
    /// The figure to make worse [default: all that have a limit]
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
    /// Search for this long; shrinking comes after [default: 60s, unless --cases is given]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    budget: Option<Duration>,
    /// Try this many cases. The same seed and count give the same result
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_CASES))]
    cases: Option<u64>,
    /// The seed of the search, or `fresh` for a new one
    #[arg(long, value_name = "S", default_value = "1")]
    seed: Seed,
    #[command(flatten)]
    pub(crate) workers: Workers,
    /// The folder for the results: new, empty, or an earlier hunt's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Hunt {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let (probe, seed) = (harness.find(&self.probe)?, self.seed.choose()?);
        let figures = self.figures(probe)?;
        let trier = Trier::new(probe, seed, self.workers.jobs(), self.workers.case_timeout)?;
        let source = harness.source();
        let take =
            |out| HuntFolder::start(out, source.clone(), &harness.inputs, probe.name(), seed);
        let mut folder = take(self.out.as_deref())?;
        let interruption = Interruption::catch();
        note(format_args!("Hunting {}, seed {seed}", probe.name()));
        let (search, is_interrupted) = self.search(Search::new(&trier, figures), interruption)?;
        if is_interrupted && search.first_failure.is_none() {
            let tried = counted(search.tried, "case");
            return Err(Error::NoVerdict(format!(
                "the hunt was interrupted after {tried}, none of which failed"
            )));
        } else if is_interrupted && folder.holds_an_earlier_hunt() {
            // Half a hunt does not take the place of a whole one.
            folder = take(None)?;
        }
        make_room(&mut folder)?;

        let (mut report, launcher) = (findings(probe, &search), harness.launcher());
        report
            .facts
            .push(("To hunt the same again:".into(), Some(self.again(harness, &trier, &search))));
        let lead = search.quarries.iter().find_map(|quarry| quarry.leads.first());
        if let Some((worst, _)) = search.failure().or(lead.map(|lead| (&lead.trial, None))) {
            let path = folder.worst_case();
            write_text(&path, &SavedCase::text(&trier, worst))?;
            report.facts.push(("The worst case:".into(), Some(replay_command(&launcher, &path))));
        }
        self.write_kinds(&mut folder, &trier, (&search, !is_interrupted), &launcher, &mut report)?;
        if let Some((failure, figure)) = search.failure().filter(|_| !is_interrupted) {
            shrink_into(&folder.path, &trier, (failure, figure), &launcher, &mut report)?;
        }
        let first_failure_after = search.first_failure.as_ref().map(|find| find.after);
        answer(
            folder,
            &report,
            Catch { passed: report.passed, cases: search.tried, first_failure_after },
        )
    }

    /// Writes a case file and an example for each kind of failure, and tells of them in `report`.
    fn write_kinds(
        &self,
        folder: &mut HuntFolder,
        trier: &Trier,
        (Search { variety, .. }, with_examples): (&Search, bool),
        launcher: &Launcher,
        report: &mut Report,
    ) -> Result<(), Error> {
        let (probe, seed) = (&trier.probe, trier.seed);
        let groups = &variety.kinds.groups(probe.name(), &probe.spec.figures);
        folder.list_kinds(groups.iter().flat_map(Group::stems).collect())?;
        let save = |Kind { name, stem, .. }: &Kind, case: u64| {
            let kept = variety.case(case);
            let text = SavedCase::text_of(trier, &kept.point, kept.inputs, name);
            write_of_kind(&folder.path, stem, "case", &text).map(drop)
        };
        // Before the examples, which take long enough to be interrupted.
        let all = || groups.iter().flat_map(|group| &group.kinds);
        all().try_for_each(|kind| save(kind, kind.tally.smallest[0].case))?;
        let point = &|case| variety.case(case).point.clone();
        let order = Order { probe, seed, groups, point, with_pages: true };
        let examples = with_examples.then(|| order.write(&folder.path, &self.workers));
        let examples = examples.transpose()?.unwrap_or_default();
        for (kind, example) in all().filter_map(|it| Some((it, examples.get(&it.stem)?))) {
            if example.case != kind.tally.smallest[0].case {
                save(kind, example.case)?;
            }
        }
        report.commonest = groups.iter().map(|group| group.terminal("    ")).collect();
        report.kinds = Table::new(probe.name(), groups, &examples, |kind, _| {
            let file = name_of_kind(&kind.stem, "case");
            Replay { command: replay_command(launcher, &folder.path.join(&file)), file: Some(file) }
        });
        kinds::csv([&report.kinds]).map_or(Ok(()), |table| folder.write_kinds(&table))
    }

    fn figures(&self, probe: &Probe) -> Result<Vec<usize>, Error> {
        let figures = &probe.spec.figures;
        let Some(name) = &self.figure else {
            let has_limit = |&place: &usize| figures[place].limit != Limit::None;
            let none_has = !(0..figures.len()).any(|place| has_limit(&place));
            return Ok((0..figures.len()).filter(|place| none_has || has_limit(place)).collect());
        };
        let place = figures.iter().position(|figure| figure.name == *name).ok_or_else(|| {
            let names: Vec<_> = figures.iter().map(|figure| &figure.name).collect();
            Error::Usage(format!("{} has no figure {name:?}; it has {names:?}", probe.name()))
        })?;
        Ok(vec![place])
    }

    /// Also tells whether it was interrupted.
    fn search<'a>(
        &self,
        mut search: Search<'a>,
        interruption: Interruption,
    ) -> Result<(Search<'a>, bool), Error> {
        // After a crash the search is made again. If it had ended, it is to end at the same case.
        let ended: Option<(u64, usize)> = Worker::recall("search");
        let cases = ended.map(|(tried, _)| tried).or(self.cases);
        let budget = self.budget.or(self.cases.is_none().then_some(DEFAULT_BUDGET));
        let deadline = budget.filter(|_| ended.is_none()).map(|budget| Instant::now() + budget);
        let (progress, most) = (Progress::start(cases), cases.unwrap_or(MOST_CASES));
        // However short the budget, there is no verdict without a case.
        while search.advance(most, deadline.filter(|_| search.tried > 0))
            && !interruption.has_come()
        {
            let time_left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
            progress.show(Status { cases_done: search.tried, time_left });
        }
        let crashes = Worker::this().into_iter().flat_map(Worker::crashed_runs);
        let crashes =
            Vec::from_iter(crashes.take(ended.map_or(usize::MAX, |(_, crashes)| crashes)));
        Worker::remember("search", &(search.tried, crashes.len()))?;
        if let Some((task, _)) = crashes.first() {
            search.add_crash(Point { index: task.index, units: task.units.to_vec() });
        }
        Ok((search, interruption.has_come()))
    }

    fn again(&self, harness: &Harness, trier: &Trier, search: &Search) -> String {
        let figure = self.figure.iter().map(|it| format!(" --figure={}", quoted(it)));
        let (launcher, figure) = (harness.launcher().of("hunt"), String::from_iter(figure));
        format!("{launcher} {}{figure} --seed {} --cases {}", self.probe, trier.seed, search.tried)
    }
}

fn findings(probe: &Probe, search: &Search) -> Report {
    let mut report = Report { passed: search.first_failure.is_none(), ..Report::default() };
    let word = if report.passed { "Held" } else { "FAILED" };
    report.verdict =
        format!("{word}: {}, hunted for {}", probe.name(), counted(search.tried, "case"));
    report.table.push(HEADER.map(String::from));
    for quarry in &search.quarries {
        let figure = &probe.spec.figures[quarry.figure];
        if let Some((worst, (_, sampled))) = quarry.leads.first().zip(quarry.sampled) {
            let (value, after) = (worst.trial.values[quarry.figure], grouped(worst.after));
            let [value, sampled] = [value, sampled].map(|value| brief(figure, value));
            report.table.push([figure.name.clone(), value, after, sampled, figure.demand()]);
        }
    }
    if let Some(Find { trial, after, .. }) = &search.first_failure {
        let (after, why) = (counted(*after, "case"), trial.why.as_deref().unwrap_or_default());
        report.facts.push((format!("It first failed after {after}: {why}"), None));
    }
    report
}
