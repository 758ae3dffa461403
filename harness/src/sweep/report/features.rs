//! Which features and pairs of them a sweep reached: a matrix for its page, and `features.csv`.

use askama::Template;

use crate::{
    probe::{
        cell::in_memory,
        features::{Count, Coverage},
    },
    wording::{counted, grouped},
};

/// As in the style sheet, where they are `s1` and so on.
const SHADES: u32 = 5;

#[derive(Template)]
#[template(path = "features.html")]
pub(super) struct Matrix<'a> {
    coverage: Coverage<'a>,
    rows: Vec<Row<'a>>,
    /// The cases of the commonest pair.
    most: u64,
    unreached: Vec<&'a str>,
    /// A feature, and the later ones that it never met, though each was reached.
    unmet: Vec<(&'a str, Vec<&'a str>)>,
}

struct Row<'a> {
    name: &'a str,
    count: Count,
    /// With each earlier feature: the cell's class and its tooltip.
    cells: Vec<(String, String)>,
}

impl<'a> Matrix<'a> {
    pub fn new(coverage: Coverage<'a>) -> Self {
        let (features, names) = (coverage.features, &coverage.features.names);
        let most = coverage.pairs().map(|(a, b)| coverage.count(a, b).cases).max().unwrap_or(0);
        let cell = |a: usize, b: usize| {
            let Count { cases, failed } = coverage.count(a, b);
            let (class, says) = match cases {
                0 if features.can_meet(a, b) => ("never".into(), "never reached".into()),
                0 => ("apart".into(), "exclusive".into()),
                _ => (
                    format!("s{}", shade(cases, most)),
                    format!("{}, {} failed", counted(cases, "case"), grouped(failed)),
                ),
            };
            (class, format!("{} + {}: {says}", names[a], names[b]))
        };
        let row = |a: usize| Row {
            name: &names[a],
            count: coverage.count(a, a),
            cells: (0..a).map(|b| cell(a, b)).collect(),
        };
        let (reached, unreached): (Vec<_>, Vec<_>) =
            (0..names.len()).partition(|&a| coverage.count(a, a).cases > 0);
        let unmet = |&a: &usize| {
            let never_met =
                |&&b: &&usize| b > a && features.can_meet(a, b) && coverage.count(a, b).cases == 0;
            let others = Vec::from_iter(reached.iter().filter(never_met).map(|&b| &*names[b]));
            (!others.is_empty()).then_some((&*names[a], others))
        };
        Matrix {
            coverage,
            rows: (0..names.len()).map(row).collect(),
            most,
            unreached: unreached.iter().map(|&a| &*names[a]).collect(),
            unmet: reached.iter().filter_map(unmet).collect(),
        }
    }
}

/// From 1 for a single case to [`SHADES`] for the most, on a logarithmic scale.
fn shade(cases: u64, most: u64) -> u32 {
    let share = libm::log2(cases as f64) / libm::log2(most.max(2) as f64);
    1 + (share * f64::from(SHADES - 1)).round() as u32
}

/// `features.csv`, from each probe's name and coverage. `None` if there are none.
pub(crate) fn csv(probes: &[(&str, Coverage)]) -> Option<String> {
    probes.first()?;
    Some(in_memory("probe,first,second,cases,failed", |cells| {
        for &(probe, coverage) in probes {
            let names = &coverage.features.names;
            for (a, b) in (0..names.len()).map(|a| (a, a)).chain(coverage.pairs()) {
                let Count { cases, failed } = coverage.count(a, b);
                if cases > 0 || coverage.features.can_meet(a, b) {
                    let second = if a == b { "" } else { &names[b] };
                    [probe, &names[a], second].into_iter().try_for_each(|it| cells.text(it))?;
                    cells.number(cases)?;
                    cells.number(failed)?;
                    cells.end_row()?;
                }
            }
        }
        Ok(())
    }))
}
