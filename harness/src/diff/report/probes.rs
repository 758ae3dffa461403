//! Words the comparison of two sweeps.

use std::cmp::{Ordering, Reverse};

use super::{Findings, curves, signed};
use crate::{
    diff::{
        Verdict,
        blocks::BlocksDiff,
        probe::{FigureDiff, ProbeDiff},
        sweeps::SweepsDiff,
        traces::{Divergence, Field},
    },
    page::{
        histogram::Chart,
        section::{Picture, Section},
    },
    probe::{figure::Limit, rounding::brief},
    wording::{counted, grouped},
};

const SIDES: [&str; 2] = ["A", "B"];
const HEADER: [&str; 9] = [
    "figure",
    "changed",
    "worst in A",
    "worst in B",
    "limit",
    "failures",
    "trend",
    "largest change",
    "ULPs",
];

pub(super) fn findings(diff: &SweepsDiff) -> Findings {
    let has_moved = |probe: &&ProbeDiff| probe.verdict() == Verdict::Moved || probe.changed > 0;
    let mut moved = Vec::from_iter(diff.probes.iter().filter(has_moved));
    moved.sort_by_key(|probe| Reverse(weight(probe)));
    let mut sections = Vec::from_iter(moved.iter().map(|probe| changed_probe(probe, diff.seeds)));
    sections.extend([lone(diff, 1, "Added"), lone(diff, 0, "Removed")].into_iter().flatten());
    let mut notes: Vec<_> = diff.probes.iter().flat_map(redefinitions).collect();
    let [a, b] = diff.seeds;
    if a != b {
        notes.push(format!("The seeds differ, {a} in A and {b} in B, so the cases have other inputs: sweep both with one seed"));
    }
    if diff.sum(|probe| probe.tolerated) > 0 {
        notes.push("A tolerance holds the figures, and not the steps, of which a sweep keeps only a digest".into());
    }
    Findings { summary: summary(diff), notes, sections }
}

/// How much a probe's change matters: a verdict, then new failures, then its largest change against
/// that figure's largest value.
fn weight(probe: &ProbeDiff) -> impl Ord + use<> {
    let share = |diff: &FigureDiff| {
        let ends = diff.tally.iter().filter_map(|it| it.statistics()).flatten();
        let scale =
            ends.map(|it| it.to_f64().abs()).filter(|it| it.is_finite()).fold(0.0, libm::fmax);
        // The bits of a float that is not negative are in its order.
        diff.largest.filter(|it| it.0 != 0.0).map(|(change, _)| (change.abs() / scale).to_bits())
    };
    let new_failures = probe.failed[1].saturating_sub(probe.failed[0]);
    (
        probe.verdict(),
        probe.passed == [true, false],
        new_failures,
        probe.figures.iter().filter_map(share).max(),
    )
}

fn summary(diff: &SweepsDiff) -> String {
    let cases = counted(diff.sum(|probe| probe.cases), "case");
    let blocks = |count: fn(&BlocksDiff) -> u64| diff.sum(|it| it.blocks.as_ref().map_or(0, count));
    let shared = counted(blocks(|blocks| blocks.compared), "block");
    let is_by_blocks = diff.probes.iter().any(|probe| probe.blocks.is_some());
    match diff.verdict() {
        Verdict::Identical if diff.probes.iter().any(|probe| probe.is_budgeted) => {
            format!("{cases}, in the {shared} that both runs have")
        }
        Verdict::Moved if is_by_blocks => {
            let changed = grouped(blocks(|blocks| blocks.changed));
            let rows = counted(diff.sum(|probe| probe.changed), "kept row");
            format!("{changed} of the {shared} that both runs have, and {rows}")
        }
        Verdict::Identical => {
            let steps = match diff.probes.iter().all(|probe| probe.steps.is_some()) {
                true => counted(diff.sum(|probe| probe.steps.unwrap_or(0)), "step"),
                false => "uncounted steps".into(),
            };
            let figures =
                counted(diff.sum(|probe| probe.cases * probe.figures.len() as u64), "figure");
            format!("{cases}, {steps}, {figures} compared")
        }
        Verdict::Tolerated => {
            let (changed, tolerance) =
                (grouped(diff.sum(|it| it.changed)), diff.probes[0].tolerance);
            format!("{changed} of {cases} changed, with every figure within {tolerance}")
        }
        Verdict::Reshaped => {
            format!("not in the {cases} that both sides have, but in what else they hold")
        }
        Verdict::Moved => {
            let moved = grouped(diff.sum(|probe| (probe.verdict() == Verdict::Moved).into()));
            let (changed, probes) = (
                grouped(diff.sum(|probe| probe.changed)),
                counted(diff.probes.len() as u64, "probe"),
            );
            let inputs = match diff.sum(|probe| probe.new_inputs) {
                0 => String::new(),
                count => format!("; the inputs changed in {}", grouped(count)),
            };
            format!("{changed} of {cases}, in {moved} of {probes}{inputs}")
        }
    }
}

/// The probes, cases and figures that only one side has.
fn lone(diff: &SweepsDiff, side: usize, title: &str) -> Option<Section> {
    let probes = diff.lone_probes[side].iter();
    let mut facts: Vec<_> = probes
        .map(|(name, cases)| format!("probe {name}, of {}", counted(*cases, "case")))
        .collect();
    for probe in &diff.probes {
        let (name, cases) = (&probe.name, &probe.lone_cases[side]);
        if !cases.is_empty() {
            facts.push(format!(
                "{} of {name}, from case {}",
                counted(cases.end - cases.start, "case"),
                cases.start
            ));
        }
        facts.extend(
            probe.lone_figures[side].iter().map(|figure| format!("figure {figure} of {name}")),
        );
    }
    (!facts.is_empty()).then(|| Section { title: title.into(), facts, ..Section::default() })
}

fn redefinitions(probe: &ProbeDiff) -> Vec<String> {
    let (name, mut notes) = (&probe.name, Vec::new());
    for [a, b] in probe.figures.iter().map(|diff| &diff.figure) {
        if a.limit != b.limit {
            notes.push(format!(
                "In {name}, the limit of {} was {} and is {}",
                a.name, a.limit, b.limit
            ));
        }
        if a.unit != b.unit {
            notes.push(format!(
                "In {name}, the unit of {} was {:?} and is {:?}",
                a.name, a.unit, b.unit
            ));
        }
    }
    match probe.passed {
        [true, false] => notes.push(format!("{name} passed in A and FAILS in B")),
        [false, true] => notes.push(format!("{name} failed in A and passes in B")),
        [false, false] => notes.push(format!("{name} fails on both sides")),
        [true, true] => {}
    }
    notes
}

fn changed_probe(probe: &ProbeDiff, seeds: [u64; 2]) -> Section {
    let mut section = Section {
        title: format!(
            "{}: {} of {} changed",
            probe.name,
            grouped(probe.changed),
            counted(probe.cases, "case")
        ),
        facts: causes(probe),
        ..Section::default()
    };
    if let Some(blocks) = &probe.blocks {
        let (changed, compared) = (grouped(blocks.changed), counted(blocks.compared, "block"));
        section.title = format!("{}: {changed} of {compared} changed", probe.name);
        section.facts.splice(0..0, changed_blocks(&probe.name, blocks, seeds[1]));
    }
    if !probe.figures.is_empty() && (probe.blocks.is_none() || probe.changed > 0) {
        section.table = [HEADER.map(String::from).to_vec()]
            .into_iter()
            .chain(probe.figures.iter().map(figure_row))
            .collect();
    }
    if let Some(first) = probe.first {
        let (name, case) = (&probe.name, first.case);
        let inputs = if first.has_new_inputs { ", whose inputs changed" } else { "" };
        section.facts.push(match &probe.divergence {
            Some(divergence) => format!("Case {case}{inputs}: {}", where_they_part(divergence)),
            None => format!("First changed: case {case}{inputs}. For its steps, run on each side: replay {name} {case} --seed {} --trace FILE", seeds[1]),
        });
        let link = |address| (format!("View case {case}, with A and B overlaid"), address);
        section.link = probe.view.clone().map(link);
        if let Some(Divergence::Field(field)) = &probe.divergence {
            section.charts.extend(traces(case, field).into_iter().flatten());
        }
    }
    section.charts.extend(
        probe
            .figures
            .iter()
            .filter(|diff| diff.changed > 0 && probe.cases > 1)
            .filter_map(distributions)
            .flatten(),
    );
    section
}

fn changed_blocks(name: &str, blocks: &BlocksDiff, seed: u64) -> Vec<String> {
    let mut facts = vec!["Figures are compared only in the rows that both runs kept".to_owned()];
    if let Some(cases) = &blocks.first {
        let (first, last) = (cases.start(), cases.end());
        let options = format!("--probe {name} --seed {seed} --cases {}", last + 1);
        facts.push(format!(
            "The first changed block is cases {first} to {last}: diff the two commits with {options}"
        ));
    }
    if blocks.new_inputs > 0 {
        facts.push(format!("The inputs changed in {}", counted(blocks.new_inputs, "block")));
    }
    facts
}

fn causes(probe: &ProbeDiff) -> Vec<String> {
    let mut facts = Vec::new();
    if probe.tolerated > 0 {
        facts.push(format!("{} of them are within {}", grouped(probe.tolerated), probe.tolerance));
    }
    if probe.new_inputs > 0 {
        let cases = counted(probe.new_inputs, "case");
        facts.push(format!("The inputs changed in {cases}: look at how the cases are made before the code that runs them"));
    }
    if probe.inputs_only > 0 {
        facts.push(format!(
            "In {} of those, every step and figure kept its bits",
            grouped(probe.inputs_only)
        ));
    }
    if probe.digest_only > 0 {
        let cause = match probe.lone_figures.iter().all(Vec::is_empty) {
            true => "a step or another recording differs",
            false => "an added or removed figure is enough for that",
        };
        facts.push(format!(
            "In {} the figures are the same but the digest is not: {cause}",
            counted(probe.digest_only, "case")
        ));
    }
    if probe.failed != [0, 0] {
        facts.push(format!(
            "Failed cases: {} in A, {} in B",
            grouped(probe.failed[0]),
            grouped(probe.failed[1])
        ));
    }
    for (mark, [a, b]) in &probe.marks {
        facts.push(format!(
            "Cases that reached \"{mark}\": {} in A, {} in B",
            grouped(*a),
            grouped(*b)
        ));
    }
    facts
}

fn figure_row(diff: &FigureDiff) -> Vec<String> {
    let figure = &diff.figure[1];
    let [worst_a, worst_b] = worst_values(diff);
    let largest = diff
        .largest
        .map(|(change, case)| format!("{} in case {case}", figure.with_unit(signed(change))));
    vec![
        figure.name.clone(),
        grouped(diff.changed),
        worst_a,
        worst_b,
        figure.limit.to_string(),
        format!("{} → {}", grouped(diff.tally[0].failed), grouped(diff.tally[1].failed)),
        trend(diff).into(),
        largest.unwrap_or_default(),
        diff.most_ulps.map(grouped).unwrap_or_default(),
    ]
}

/// In full, if they differ only past the usual digits.
fn worst_values(diff: &FigureDiff) -> [String; 2] {
    let values =
        diff.tally.each_ref().map(|tally| tally.worst.first().and_then(|worst| worst.value));
    let shown = [0, 1].map(|side| brief(&diff.figure[side], values[side]));
    match values {
        [Some(a), Some(b)] if shown[0] == shown[1] && a.to_string() != b.to_string() => {
            [a, b].map(|value| diff.figure[1].with_unit(value))
        }
        _ => shown,
    }
}

/// By the number of failures, and then by the worst value against B's limit.
fn trend(diff: &FigureDiff) -> &'static str {
    let limit = diff.figure[1].limit;
    let [a, b] = diff
        .tally
        .each_ref()
        .map(|tally| limit.severity(tally.worst.first().and_then(|worst| worst.value)));
    let failures = match diff.figure[0].limit == limit {
        true => diff.tally[1].failed.cmp(&diff.tally[0].failed),
        false => Ordering::Equal,
    };
    match failures.then(b.compare(a)) {
        Ordering::Equal => "same",
        Ordering::Less if limit == Limit::None && failures.is_eq() => "lower",
        Ordering::Greater if limit == Limit::None && failures.is_eq() => "higher",
        Ordering::Less => "better",
        Ordering::Greater => "worse",
    }
}

fn where_they_part(divergence: &Divergence) -> String {
    match divergence {
        Divergence::Field(Field { tick, name, field, values, others, .. }) => {
            let [a, b] =
                values.each_ref().map(|value| if value.is_empty() { "nothing" } else { value });
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(" (also {})", others.join(", "))
            };
            format!(
                "first differs at tick {tick}, field {name}.{field}: {a} in A, {b} in B{others}"
            )
        }
        Divergence::Step(steps) => {
            let [a, b] = steps.each_ref().map(|step| match step {
                Some((tick, name)) => format!("goes on with {name} at tick {tick}"),
                None => "has ended".into(),
            });
            format!("the steps agree until A {a} and B {b}")
        }
        Divergence::NotInTheSteps(0) => "it records no steps, so there is no tick to name".into(),
        Divergence::NotInTheSteps(steps) => format!(
            "the fields that both sides record agree in all of its {}",
            counted(*steps, "step")
        ),
        Divergence::Unstable(side) => format!(
            "replayed in {}, it did not give the bits of its own sweep, so it is not deterministic: try --twice",
            SIDES[*side]
        ),
        Divergence::NoReplay(why) => format!("it could not be replayed: {why}"),
    }
}

fn traces(case: u64, field: &Field) -> Option<[Picture; 2]> {
    let title = format!("{}.{} in case {case}", field.name, field.field);
    curves::a_and_b(&title, "by tick", &field.curve, field.tick.parse().ok()?)
}

fn distributions(diff: &FigureDiff) -> Option<[Picture; 2]> {
    let [a, b] = Chart::pair(&diff.figure[1], &diff.tally)?;
    let picture = |Chart { svg, caption }, when| Picture {
        title: format!("{} {when}", diff.figure[1].label()),
        caption,
        svg,
    };
    Some([picture(a, "before, in A"), picture(b, "after, in B")])
}
