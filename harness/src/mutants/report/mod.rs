//! The survival report. It is worded once, then laid out for a terminal, as Markdown and as a page.

mod chart;
mod excerpt;
mod sections;
mod stryker;
mod text;

use std::{cmp::Reverse, io, path::Path};

use askama::Template;

use super::{
    Findings, Origin, Pinning, Row, RuleFindings, Verdict,
    catalogue::functions,
    folder::{MutationRun, Subject},
};
use crate::{
    page::section::Section,
    probe::cell::Cells,
    store::Shard,
    wording::{abbreviated, counted, grouped, quoted},
};
use excerpt::Line;

/// In the order in which they are counted and drawn.
const VERDICTS: [Verdict; 7] = [
    Verdict::Killed,
    Verdict::Timeout,
    Verdict::Survived,
    Verdict::Equivalent,
    Verdict::Tolerated,
    Verdict::Unviable,
    Verdict::Unbuilt,
];

#[derive(Template)]
#[template(path = "mutants.html")]
pub(crate) struct Report<'a> {
    run: &'a MutationRun,
    findings: Findings<'a>,
    held: bool,
    verdict: String,
    /// What was mutated.
    about: String,
    /// What needs attention, apart from the survivors.
    alerts: Vec<Section>,
    survivors: Vec<Survivor<'a>>,
    rules: Vec<RuleFindings<'a>>,
    appendices: Vec<Section>,
}

struct Survivor<'a> {
    row: Row<'a>,
    excerpt: Vec<Line>,
    /// Tries it again.
    command: String,
}

/// The survivors of one file, by the function that each is in.
struct Survivors<'a> {
    file: &'a str,
    count: usize,
    functions: Vec<(String, Vec<&'a Survivor<'a>>)>,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a MutationRun, earlier: Option<&MutationRun>) -> Self {
        let (findings, subject) = (run.findings(), &run.manifest.subject);
        let survivor = |row: &Row<'a>| Survivor {
            row: *row,
            excerpt: excerpt::of(row.mutant, &run.plan.sources[&row.mutant.file]),
            command: command_for(row, subject),
        };
        let news = earlier.map(|earlier| sections::news(&findings, earlier));
        let alerts = [
            sections::flags(&findings),
            news,
            sections::loose_constants(&findings),
            sections::unbuilt(&findings),
            sections::discounted(&findings),
        ];
        let appendices = [
            sections::excused(&findings, Verdict::Equivalent, "Equivalent mutants"),
            sections::excused(&findings, Verdict::Tolerated, "Tolerated mutants"),
            sections::stopped(&findings),
            sections::rebuilt(&findings),
            sections::idle(&findings, &run.manifest.tests),
        ];
        Report {
            run,
            held: findings.held(),
            verdict: verdict(&findings),
            about: describe(subject, run.manifest.verified.as_deref()),
            alerts: alerts.into_iter().flatten().collect(),
            survivors: findings.rows.iter().filter(|row| row.survived()).map(survivor).collect(),
            rules: findings.rules(),
            appendices: appendices.into_iter().flatten().collect(),
            findings,
        }
    }

    /// The page, the Markdown, the table and Stryker's JSON.
    pub fn files(&self) -> [String; 4] {
        let page = self.render().expect("rendering into a string cannot fail");
        let table = self.csv().expect("writing into memory cannot fail");
        [page, self.markdown(), table, stryker::report(self.run)]
    }

    /// The files with the most come first, and their functions are in the order of the source.
    fn survivors_by_file(&self) -> Vec<Survivors<'_>> {
        let mut all = Vec::from_iter(&self.survivors);
        all.sort_by_key(|it| (&it.row.mutant.file, it.row.mutant.start.line));
        let files = all.chunk_by(|a, b| a.row.mutant.file == b.row.mutant.file).map(|survivors| {
            let file = &survivors[0].row.mutant.file;
            let found = functions::in_source(&self.run.plan.sources[file]).unwrap_or_default();
            let name = |survivor: &Survivor| {
                let holder =
                    found.iter().rfind(|it| it.lines.contains(&survivor.row.mutant.start.line));
                holder.map_or("outside any function", |it| &it.name)
            };
            let alike = survivors.chunk_by(|a, b| name(a) == name(b));
            let functions = alike.map(|it| (name(it[0]).to_owned(), it.to_vec())).collect();
            Survivors { file, count: survivors.len(), functions }
        });
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|file| Reverse(file.count));
        files
    }

    fn counts(&self) -> Vec<(Verdict, String)> {
        let counts = self.findings.counts();
        let found =
            VERDICTS.into_iter().filter(|&it| counts.get(it) > 0 || it == Verdict::Survived);
        found.map(|verdict| (verdict, grouped(counts.get(verdict)))).collect()
    }

    /// Of the mutants that a check could catch, rounded down so that 100 means all.
    fn percent_caught(&self) -> Option<u64> {
        let counts = self.findings.counts();
        let caught = counts.get(Verdict::Killed) + counts.get(Verdict::Timeout);
        (100 * caught).checked_div(caught + counts.get(Verdict::Survived))
    }

    fn rules_pinned(&self) -> String {
        let count = |is_counted: fn(Pinning) -> bool| {
            self.rules.iter().filter(|it| is_counted(it.pinning)).count()
        };
        format!("{} of {}", count(|it| it == Pinning::Pinned), count(|it| it != Pinning::Untried))
    }

    fn chart(&self) -> String {
        chart::svg(&self.findings.modules())
    }

    fn csv(&self) -> io::Result<String> {
        let mut cells = Cells::new(Vec::new());
        cells.header("name,source,rule,file,line,verdict,killed_by,witness".split(','))?;
        for Row { mutant, judgement, .. } in &self.findings.rows {
            cells.text(&mutant.name)?;
            cells.number(mutant.origin)?;
            cells.text(mutant.rules.first().map_or("", String::as_str))?;
            cells.text(&mutant.file)?;
            cells.number(mutant.start.line)?;
            cells.number(judgement.verdict)?;
            cells.text(judgement.killed_by.first().map_or("", String::as_str))?;
            cells
                .text(&judgement.evidence.as_ref().map(ToString::to_string).unwrap_or_default())?;
            cells.end_row()?;
        }
        String::from_utf8(cells.finish()?).map_err(io::Error::other)
    }
}

impl Survivor<'_> {
    fn evidence(&self) -> Option<String> {
        self.row.judgement.evidence.as_ref().map(|it| format!("With fresh and hunted cases: {it}."))
    }

    /// Runs its witness on whichever code is checked out. `folder` is the run's.
    fn replay(&self, folder: impl AsRef<Path>) -> Option<String> {
        let witness = self.row.witness().filter(|it| !it.file.is_empty())?;
        let package =
            witness.package.as_ref().map(|it| format!(" -p {}", quoted(it))).unwrap_or_default();
        let file = folder.as_ref().join(MutationRun::witness_name(self.row.index));
        Some(format!(
            "cargo run{package} -- replay --from {} --trace witness.csv",
            quoted(&file.to_string_lossy())
        ))
    }
}

impl RuleFindings<'_> {
    fn state(&self) -> &'static str {
        match self.pinning {
            Pinning::Pinned => "pinned",
            Pinning::Loose => "NOT pinned",
            Pinning::ByOthers => "not by its own checks",
            Pinning::Untried => "not tried",
        }
    }

    fn checks(&self) -> String {
        Vec::from_iter(self.pinned_by.iter().copied()).join(", ")
    }
}

fn command_for(row: &Row, subject: &Subject) -> String {
    let file = quoted(&globset::escape(&row.mutant.file)).to_string();
    let among = match row.mutant.origin {
        Origin::Named => "--named".into(),
        Origin::CargoMutants => format!("--file={file}"),
        Origin::Extra => format!("--extra --file={file}"),
    };
    format!("{} {among} --mutant={}", subject.command, quoted(&row.mutant.name))
}

/// `2 survived of 40 mutants (35 killed, 3 unviable)`.
fn verdict(findings: &Findings) -> String {
    let counts = findings.counts();
    let survived = match counts.get(Verdict::Survived) {
        0 => "none".into(),
        count => grouped(count),
    };
    let others = VERDICTS.iter().filter(|it| **it != Verdict::Survived && counts.get(**it) > 0);
    let others: Vec<_> = others.map(|it| format!("{} {it}", grouped(counts.get(*it)))).collect();
    let mut text = format!("{survived} survived of {}", counted(counts.total(), "mutant"));
    if !others.is_empty() {
        text += &format!(" ({})", others.join(", "));
    }
    match findings.flags().len() {
        0 => text,
        count => format!("{text}; the catalogue is wrong in {}", counted(count as u64, "place")),
    }
}

fn describe(subject: &Subject, verified: Option<&str>) -> String {
    let mut parts = vec![subject.project.clone()];
    let changes = if subject.dirty == Some(true) { " with uncommitted changes" } else { "" };
    parts.extend(subject.commit.iter().map(|it| format!("commit {}{changes}", abbreviated(it))));
    parts.extend((subject.shard != Shard::WHOLE).then(|| format!("shard {}", subject.shard)));
    parts.extend(subject.cargo_mutants.iter().map(|version| format!("cargo-mutants {version}")));
    parts.push(subject.toolchain.clone());
    parts.extend(verified.map(String::from));
    parts.join(" · ")
}
