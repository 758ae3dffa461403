//! Counts a probe's kinds of failure in bounded room, with the same result in any order.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, btree_map::Entry},
};

use serde::{Deserialize, Serialize};

use super::symptom::Symptom;
use crate::probe::{
    as_bits,
    figure::{Figure, Limit, Severity},
    value::Value,
};

/// Of one probe.
const MOST_KINDS: usize = 2_000;
const SMALLEST_KEPT: usize = 3;

/// By the figure's place, as in [`Symptom`].
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Kinds(pub(super) BTreeMap<usize, OfFigure>);

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct OfFigure {
    pub kinds: BTreeMap<String, KindTally>,
    /// Failures of the kinds for which there was no room.
    pub untallied: u64,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct KindTally {
    pub cases: u64,
    pub is_named: bool,
    /// Among equals, the lowest index.
    pub worst: Sighting,
    /// Of the worst case.
    pub detail: String,
    /// Fewest steps first, and then lowest index.
    pub smallest: Vec<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Sighting {
    pub case: u64,
    steps: u64,
    #[serde(with = "as_bits")]
    pub value: Option<Value>,
    severity: Severity,
}

impl Kinds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, figures: &[Figure], case: u64, steps: u64, symptoms: &[Symptom]) {
        for Symptom { figure, kind, is_named, value, detail } in symptoms.iter().cloned() {
            let limit = figures.get(figure).map_or(Limit::None, |figure| figure.limit);
            let worst = Sighting { case, steps, value, severity: limit.severity(value) };
            let tally = KindTally { cases: 1, is_named, worst, detail, smallest: vec![worst] };
            self.0.entry(figure).or_default().enter(kind, tally);
        }
        self.trim();
    }

    pub fn merge(&mut self, other: Kinds) {
        for (figure, other) in other.0 {
            let ours = self.0.entry(figure).or_default();
            ours.untallied += other.untallied;
            other.kinds.into_iter().for_each(|(kind, tally)| ours.enter(kind, tally));
        }
        self.trim();
    }

    /// The figure with the most kinds loses its last by name. A kind that the whole run keeps is
    /// then kept by every part of it too, so its count is exact. Dropping the rarest would not do.
    fn trim(&mut self) {
        let count: usize = self.0.values().map(|figure| figure.kinds.len()).sum();
        for _ in MOST_KINDS..count {
            if let Some(fullest) = self.0.values_mut().max_by_key(|figure| figure.kinds.len()) {
                fullest.untallied += fullest.kinds.pop_last().map_or(0, |(_, it)| it.cases);
            }
        }
    }

    /// Each kind's tally, with the place of its figure.
    pub fn tallies(&self) -> impl Iterator<Item = (usize, &KindTally)> {
        self.0.iter().flat_map(|(&place, it)| it.kinds.values().map(move |tally| (place, tally)))
    }

    /// The worst and the smallest cases of every kind.
    pub fn cases(&self) -> impl Iterator<Item = u64> {
        let kept = self.tallies().flat_map(|(_, it)| it.smallest.iter().chain([&it.worst]));
        kept.map(|sighting| sighting.case)
    }
}

impl OfFigure {
    fn enter(&mut self, kind: String, tally: KindTally) {
        match self.kinds.entry(kind) {
            Entry::Vacant(place) => drop(place.insert(tally)),
            Entry::Occupied(place) => place.into_mut().merge(tally),
        }
    }
}

impl KindTally {
    fn merge(&mut self, other: KindTally) {
        self.cases += other.cases;
        self.is_named |= other.is_named;
        let by_index = Reverse(other.worst.case).cmp(&Reverse(self.worst.case));
        if other.worst.severity.compare(self.worst.severity).then(by_index).is_gt() {
            (self.worst, self.detail) = (other.worst, other.detail);
        }
        self.smallest.extend(other.smallest);
        self.smallest.sort_by_key(|sighting| (sighting.steps, sighting.case));
        self.smallest.truncate(SMALLEST_KEPT);
    }
}

#[test]
fn past_its_bound_a_tally_is_the_same_in_any_order_and_no_figure_crowds_out_another() {
    let figures = ["flood", "trickle"].map(|name| Figure::new(name, "").at_most(0.0));
    let tally = |cases: &mut dyn Iterator<Item = u64>| {
        let mut kinds = Kinds::default();
        for case in cases {
            let symptom = |figure, kind: u64| {
                Symptom::new(figure, kind.to_string(), Some((1 + case % 7).into()), case)
            };
            let symptoms = [symptom(0, case * 7 % 3000), symptom(1, case % 300)];
            kinds.add(&figures, case, case % 11, &symptoms);
        }
        kinds
    };
    let whole = tally(&mut (0..9000));
    let mut merged = tally(&mut (0..9000).rev().filter(|case| case % 13 < 9));
    merged.merge(tally(&mut (0..9000).filter(|case| case % 13 >= 9)));
    assert!(whole == merged);
    let counts = [0, 1].map(|figure| (whole.0[&figure].kinds.len(), whole.0[&figure].untallied));
    assert_eq!(counts, [(1700, 1300 * 3), (300, 0)]);
    let first = &whole.0[&1].kinds["0"];
    assert_eq!((first.cases, first.worst.case, &*first.detail), (30, 300, "300"));
    assert_eq!(Vec::from_iter(first.smallest.iter().map(|it| it.case)), [0, 3300, 6600]);
}

#[test]
fn a_kind_names_its_smallest_and_its_worst_cases_and_is_named_if_any_case_named_it() {
    let (figures, mut kinds) = ([Figure::new("x", "").at_most(0.0)], Kinds::default());
    assert!(kinds.is_empty());
    for case in 5..10_u64 {
        let symptom = Symptom::new(0, "sunk".into(), Some(case.into()), "");
        kinds.add(&figures, case, 1, &[Symptom { is_named: case == 6, ..symptom }]);
    }
    assert!(!kinds.is_empty() && kinds.tallies().all(|(_, tally)| tally.is_named));
    assert_eq!(Vec::from_iter(kinds.cases()), [5, 6, 7, 9]);
}
