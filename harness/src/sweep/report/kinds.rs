//! A probe's kinds of failure: a table for its page, rows of `kinds.csv`, and Markdown.

use std::collections::BTreeMap;

use askama::Template;

use crate::{
    page::section::Section,
    probe::{
        Value,
        cell::in_memory,
        kinds::{Group, Kind},
        rounding::brief,
    },
    wording::{clipped, counted, grouped},
};

const HEADER: &str =
    "probe,figure,kind,cases,worst_value,worst_case,smallest_case,detail,scene,page";
/// Of one probe. With more, `summary.md` would not fit a pull request.
const MOST_MARKDOWN_ROWS: usize = 400;

/// The examples that a folder has, by the stem of their kind.
pub(crate) type Examples = BTreeMap<String, Written>;

pub(crate) struct Written {
    /// The case that it was made from.
    pub case: u64,
    pub says: String,
    /// Paths from the run folder.
    pub scene: String,
    pub page: Option<String>,
}

/// How a kind's case is run again.
pub(crate) struct Replay {
    pub command: String,
    /// From the run folder, if no index names the case.
    pub file: Option<String>,
}

#[derive(Default, Template)]
#[template(path = "kinds.html")]
pub(crate) struct Table {
    probe: String,
    /// Each figure's heading, its limit, and its rows.
    groups: Vec<(String, String, Vec<Row>)>,
}

struct Row {
    figure: String,
    kind: String,
    cases: u64,
    value: Option<Value>,
    worst: String,
    worst_case: u64,
    smallest_case: u64,
    sentence: String,
    scene: Option<String>,
    page: Option<String>,
    replay: Replay,
}

impl Table {
    /// `replay` is given the case of a kind's example, or else its smallest.
    pub fn new(
        probe: &str,
        groups: &[Group],
        examples: &Examples,
        replay: impl Fn(&Kind, u64) -> Replay,
    ) -> Table {
        let row = |Group { figure, .. }: &Group, kind: &Kind| {
            let (tally, example) = (kind.tally, examples.get(&kind.stem));
            let (value, smallest_case) = (tally.worst.value, tally.smallest[0].case);
            Row {
                figure: figure.name.clone(),
                kind: kind.name.into(),
                cases: tally.cases,
                value,
                worst: value.map(|_| brief(figure, value)).unwrap_or_default(),
                worst_case: tally.worst.case,
                smallest_case,
                sentence: example.map_or(&tally.detail, |it| &it.says).clone(),
                scene: example.map(|it| it.scene.clone()),
                page: example.and_then(|it| it.page.clone()),
                replay: replay(kind, example.map_or(smallest_case, |it| it.case)),
            }
        };
        let group = |group: &Group| {
            let has_limit = group.figure.limit.bounds() != (None, None);
            let limit = if has_limit { group.figure.demand() } else { String::new() };
            (group.heading(), limit, group.kinds.iter().map(|kind| row(group, kind)).collect())
        };
        Table { probe: probe.into(), groups: groups.iter().map(group).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.groups.iter().flat_map(|(.., rows)| rows)
    }

    fn count(&self) -> String {
        counted(self.rows().count() as u64, "kind")
    }
}

/// `kinds.csv`. `None` if there are no kinds.
pub(crate) fn csv<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Option<String> {
    let rows = tables.into_iter().flat_map(|table| table.rows().map(|row| (&table.probe, row)));
    let mut rows = rows.peekable();
    rows.peek()?;
    Some(in_memory(HEADER, |cells| {
        for (probe, row) in rows {
            [probe, &row.figure, &row.kind].into_iter().try_for_each(|text| cells.text(text))?;
            cells.number(row.cases)?;
            cells.optional(row.value)?;
            cells.optional(row.replay.file.is_none().then_some(row.worst_case))?;
            match &row.replay.file {
                Some(file) => cells.text(file)?,
                None => cells.number(row.smallest_case)?,
            }
            cells.text(&row.sentence)?;
            cells.text(row.scene.as_deref().unwrap_or_default())?;
            cells.text(row.page.as_deref().unwrap_or_default())?;
            cells.end_row()?;
        }
        Ok(())
    }))
}

/// A section for each figure. If there are too many rows, the figures with the most give way.
pub(super) fn sections(probe: &str, groups: &[Group]) -> Vec<Section> {
    let rows = |each: usize| groups.iter().map(|it| it.kinds.len().min(each)).sum::<usize>();
    let each = (1..=MOST_MARKDOWN_ROWS).rfind(|&each| rows(each) <= MOST_MARKDOWN_ROWS);
    let section = |group: &Group| {
        let (shown, rest) = group.kinds.split_at(group.kinds.len().min(each.unwrap_or(1)));
        let mut table = vec![["kind", "cases", "worst", "smallest case"].map(String::from).into()];
        for Kind { name, tally, .. } in shown {
            let worst = tally.worst.value.map(|value| brief(&group.figure, Some(value)));
            let (cases, smallest) = (grouped(tally.cases), tally.smallest[0].case.to_string());
            table.push(vec![clipped(name, 100), cases, worst.unwrap_or_default(), smallest]);
        }
        let more = format!("kinds.csv has {}", counted(rest.len() as u64, "more kind"));
        let facts = Vec::from_iter((!rest.is_empty()).then_some(more));
        Section {
            title: format!("{probe}, {}", group.heading()),
            table,
            facts,
            ..Section::default()
        }
    };
    groups.iter().map(section).collect()
}
