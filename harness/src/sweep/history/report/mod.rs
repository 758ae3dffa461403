//! The history, for a terminal, as Markdown and as a page.

mod strip;

use askama::Template;

use super::{Night, Point, Replayed, Series, Spell, State};
use crate::{
    page::section::{Section, fitted},
    probe::Launcher,
    probe::{Value, rounding::brief},
    wording::{abbreviated, clipped, counted, grouped},
};
use strip::{RUNS_DRAWN, Strip};

const HEADING: &str = "### History: ";
const MOST_SCENE_CHARACTERS: usize = 20_000;

#[derive(Template)]
#[template(path = "history.html")]
pub(crate) struct Report<'a> {
    pub has_failures: bool,
    verdict: String,
    findings: Vec<Finding>,
    rows: Vec<Row<'a>>,
    /// Newest first.
    nights: Vec<&'a Night>,
    /// What is wrong with each night that is unfinished or damaged.
    broken: Vec<String>,
    left_out: Vec<String>,
}

struct Finding {
    state: State,
    title: String,
    strip: Strip,
    /// Each is a sentence, and perhaps a command that follows it.
    facts: Vec<(String, Option<String>)>,
    /// Its path and its text.
    shrunk: Option<(String, String)>,
}

struct Row<'a> {
    series: &'a Series<'a>,
    worst: String,
    strip: Strip,
}

impl<'a> Report<'a> {
    pub fn new(
        nights: &'a [Night],
        series: &'a [Series<'a>],
        (broken, left_out): (Vec<String>, Vec<String>),
        launcher: &Launcher,
    ) -> Self {
        let finding = |series: &Series| Some(Finding::new(series, &series.spell()?, launcher));
        let mut findings: Vec<_> = series.iter().filter_map(finding).collect();
        findings.sort_by_key(|finding| finding.state);
        let count = |state| findings.iter().filter(|finding| finding.state == state).count();
        let [new, old, unseen, mended] =
            [State::New, State::StillFailing, State::NotSeenAgain, State::Mended].map(count);
        let runs = counted(nights.len() as u64, "run");
        let unseen = if unseen > 0 { format!("{unseen} not seen again, ") } else { String::new() };
        let row = |series: &'a Series| Row {
            series,
            worst: worst(&series.latest()),
            strip: strip(series),
        };
        let doubt = match broken.len() as u64 {
            0 => String::new(),
            count => format!("{} unfinished or damaged; in the rest, ", counted(count, "night")),
        };
        Report {
            has_failures: new + old > 0,
            broken,
            verdict: format!(
                "{doubt}{new} new, {old} still failing, {unseen}{mended} mended, in {runs}"
            ),
            findings,
            rows: series.iter().map(row).collect(),
            nights: nights.iter().rev().collect(),
            left_out,
        }
    }

    fn sections(&self) -> impl Iterator<Item = Section> {
        let broken = (!self.broken.is_empty()).then(|| Section {
            title: "Unfinished or damaged".into(),
            facts: self.broken.clone(),
            ..Section::default()
        });
        broken.into_iter().chain(self.findings.iter().map(|finding| {
            let fact = |(fact, code): &(String, Option<String>)| match code {
                Some(code) => format!("{fact} {code}"),
                None => fact.clone(),
            };
            let shrunk = finding.shrunk.iter().map(|(path, _)| format!("Shrunk: {path}"));
            Section {
                title: format!("{}: {}", finding.word(), finding.title),
                facts: finding.facts.iter().map(fact).chain(shrunk).collect(),
                ..Section::default()
            }
        }))
    }

    pub fn terminal(&self) -> String {
        let sections: String = self.sections().map(|section| section.terminal()).collect();
        format!("{sections}{}\n", self.verdict)
    }

    pub fn markdown(&self) -> String {
        let sections = self.sections().map(|section| section.markdown()).collect();
        fitted(format!("{HEADING}{}\n", self.verdict), sections)
    }

    /// Whether this is what an earlier [`Report::page`] or [`Report::markdown`] gave.
    pub fn is_one(text: &str) -> bool {
        text.starts_with(HEADING) || text.contains("<title>History: ")
    }

    pub fn page(&self) -> String {
        self.render().expect("rendering into a string cannot fail")
    }
}

impl Finding {
    fn new(series: &Series, spell: &Spell, launcher: &Launcher) -> Finding {
        let (probe, figure, Point { night, reading }) = (series.probe, series.figure(), spell.last);
        let (failed, cases) = (grouped(reading.failed), counted(reading.cases, "case"));
        let mut how = format!("Failed in {failed} of {cases} on {}", when(night));
        if reading.worst.is_some() {
            how +=
                &format!(": {} at worst, and must be {}", worst(&spell.last), reading.figure.limit);
        }
        let since = match spell.held_before {
            Some(held) => {
                format!("Since {}. It held on {}", when(spell.first.night), when(held.night))
            }
            None => format!("Since {}, the first run that has it", when(spell.first.night)),
        };
        let mut facts = vec![(how, None), (since, None)];
        if let Some(held) = spell.held_after {
            let rest = match (spell.state, &series.replayed) {
                (State::Mended, _) => ", and the old failure holds when replayed".into(),
                (_, Some(Replayed::Fails { .. })) => ", but only in other cases".into(),
                (_, Some(Replayed::ProvesNothing(why))) => format!(", but {why}"),
                _ => ", but on the same code, in far fewer cases or against another limit".into(),
            };
            facts.push((format!("It has held since {}{rest}", when(held.night)), None));
        }
        let replay = |night: &Night, case: u64| {
            Some(format!(
                "{} {probe} {case} --seed {}",
                launcher.of("replay"),
                night.run.setup.seed
            ))
        };
        if let Some(Replayed::Fails { night, case, why }) = &series.replayed {
            let (when, why) = (when(night), clipped(why, 300));
            facts.push((
                format!("Case {case} of {when} still fails ({why}):"),
                replay(night, *case),
            ));
        } else if let Some((case, why)) = &reading.failure {
            let why = why.as_ref().map(|why| format!(" ({})", clipped(why, 300)));
            facts.push((format!("Case {case}{}:", why.unwrap_or_default()), replay(night, *case)));
        }
        facts.extend(bisection(probe, spell, launcher).filter(|_| spell.state != State::Mended));
        let shrunk = night.shrunk(probe).map(|(path, text)| {
            (path.display().to_string(), clipped(&text, MOST_SCENE_CHARACTERS))
        });
        let title = format!("{probe}, {}", figure.name);
        Finding { state: spell.state, title, strip: strip(series), facts, shrunk }
    }

    fn tone(&self) -> &'static str {
        if self.state == State::Mended { "ok" } else { "bad" }
    }

    fn word(&self) -> &'static str {
        match self.state {
            State::New => "New",
            State::StillFailing => "Still failing",
            State::NotSeenAgain => "Not seen again",
            State::Mended => "Mended",
        }
    }
}

/// Over the first failing night's own cases, as far as one that failed.
fn bisection(probe: &str, spell: &Spell, launcher: &Launcher) -> Option<(String, Option<String>)> {
    let (held, Point { night, reading }) = (spell.held_before?.night, spell.first);
    let commits = [held, night].map(|night| night.run.source.commit.as_deref());
    let is_a_hash = |commit: &str| commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(match commits.map(|commit| commit.filter(|commit| is_a_hash(commit))) {
        _ if night.has_the_code_of(held) => {
            ("The code is that of the run before: new cases found an old fault".into(), None)
        }
        _ if !night.run.inputs.is_empty() => {
            ("The code or an input file has changed, and `bisect` takes no such file".into(), None)
        }
        [Some(good), Some(bad)] if good != bad => {
            let cases = reading.failure.as_ref().map_or(reading.cases, |it| it.0.saturating_add(1));
            let [good, bad] = [good, bad].map(|commit| commit.get(..12).unwrap_or(commit));
            let options =
                format!("--probe {probe} --seed {} --cases {cases}", night.run.setup.seed);
            let command = format!("{} {good} {bad} {options}", launcher.of("bisect"));
            ("To find the commit:".into(), Some(command))
        }
        _ => ("There is nothing to bisect: the two runs are not of two known commits".into(), None),
    })
}

fn strip(series: &Series) -> Strip {
    Strip::new(series, |point| format!("{}: {}", when(point.night), worst(point)))
}

fn worst(Point { reading, .. }: &Point) -> String {
    match reading.is_declared {
        true => brief(&reading.figure, reading.worst.map(Value::F64)),
        false => counted(reading.failed, "case"),
    }
}

/// `2026-03-14 02:00`, in UTC.
fn time(night: &Night) -> String {
    night.run.started.replace('T', " ").chars().take(16).collect()
}

fn commit(night: &Night) -> String {
    let source = &night.run.source;
    let changes = if source.dirty == Some(true) { " with changes" } else { "" };
    format!("{}{changes}", source.commit.as_deref().map_or("commit unknown", abbreviated))
}

fn when(night: &Night) -> String {
    format!("{} ({})", time(night), commit(night))
}
