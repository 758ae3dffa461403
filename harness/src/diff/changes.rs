//! The numbers that changed in a command's output: whether each is tolerated, and which matter most.
//!
//! A change is weighed against the largest value of its series. Against its own value, noise round
//! zero would outweigh everything.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Listing,
    line::{CONTEXT, Line, Pair},
    listing::Source,
    names::Namer,
    number::{Number, Width, numbers},
    tolerance::Tolerance,
};
use crate::{error::Error, wording::clipped};

const MOST_KEPT: usize = 20;
/// So that one column does not fill the table.
const MOST_OF_A_SERIES: usize = 5;
const MOST_PLOTS: usize = 3;
const MOST_POINTS: u64 = 512;

#[derive(Default)]
pub(crate) struct Changes {
    pub count: u64,
    pub tolerated: u64,
    /// Those that matter most, in that order.
    pub kept: Vec<Change>,
    pub largest: Option<f64>,
    pub most_ulps: Option<u64>,
    pub plots: Vec<Plot>,
}

pub(crate) struct Change {
    /// In A's output.
    pub place: String,
    pub name: String,
    pub values: [String; 2],
    pub ulps: Option<u64>,
    pub width: Width,
    pub is_tolerated: bool,
    /// Of its series' largest value. Infinite if a number became none, and `None` for hex.
    pub share: Option<f64>,
    series: u64,
    title: String,
}

/// A series, thinned to the points that changed most.
pub(crate) struct Plot {
    series: u64,
    pub title: String,
    /// Its place in the series, and the value in A and in B.
    pub points: Vec<(f64, [f64; 2])>,
}

#[derive(Clone, Copy, Default)]
struct Series {
    count: u64,
    largest: f64,
    width: Width,
}

/// All of A's lines, and those that have a partner in B, in A's order.
type Text<'a> = (&'a [Line<'a>], &'a [Pair<'a>]);

/// A number and its partner.
struct Met<'a> {
    line: u64,
    pair: [&'a Number<'a>; 2],
    series: u64,
    namer: &'a Namer<'a>,
}

fn each_number(
    source: Source,
    (lines, pairs): Text,
    mut visit: impl FnMut(Met) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut namer, source) = (Namer::new(lines), xxh3_64(source.column().as_bytes()));
    for &[a, b] in pairs {
        for (nth, (ours, theirs)) in numbers(a.text).zip(numbers(b.text)).enumerate() {
            let series = namer.go_to(a, nth, &ours) ^ source;
            visit(Met { line: a.number, pair: [&ours, &theirs], series, namer: &namer })?;
        }
    }
    Ok(())
}

impl Change {
    /// Lower matters more.
    fn rank(is_tolerated: bool, share: Option<f64>) -> (bool, std::cmp::Reverse<Option<u64>>) {
        // The bits of a float that is not negative are in its order.
        (is_tolerated, std::cmp::Reverse(share.map(f64::to_bits)))
    }
}

impl Changes {
    pub(super) fn add(
        &mut self,
        source: Source,
        text: Text,
        tolerance: Tolerance,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let mut all = BTreeMap::<u64, Series>::new();
        each_number(source, text, |Met { pair, series, .. }| {
            let series = all.entry(series).or_default();
            series.count += 1;
            for number in pair {
                let size = number.float().filter(|x| x.is_finite()).unwrap_or(0.0).abs();
                series.largest = libm::fmax(series.largest, size);
                if series.width != Width::Wide {
                    series.width = series.width.max(number.width());
                }
            }
            Ok(())
        })?;
        each_number(source, text, |met| match met.pair[0].differs_from(met.pair[1]) {
            true => self.note(source, &met, all[&met.series], tolerance, listing),
            false => Ok(()),
        })?;
        self.plot(source, text, &all)
    }

    fn note(
        &mut self,
        source: Source,
        met: &Met,
        series: Series,
        tolerance: Tolerance,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let (&Met { line, pair, .. }, width) = (met, series.width);
        let ([name, title], ulps) = (met.namer.names(pair[0]), Number::ulps(pair, width));
        let is_tolerated = tolerance.admits(Number::gap(pair, width));
        listing.number((source, line), &name, (pair, width), is_tolerated)?;
        self.count += 1;
        self.tolerated += u64::from(is_tolerated);
        self.most_ulps = self.most_ulps.max(ulps);
        let change = pair[0].float().zip(pair[1].float()).map(|(a, b)| b - a);
        if change.is_some_and(|change| change.abs() > self.largest.map_or(0.0, f64::abs)) {
            self.largest = change;
        }
        let share = change.map(|change| match change.abs() {
            0.0 => 0.0,
            size if size.is_finite() => size / series.largest,
            _ => f64::INFINITY,
        });
        let rank = Change::rank(is_tolerated, share);
        let place = self.kept.partition_point(|it| Change::rank(it.is_tolerated, it.share) <= rank);
        if place < MOST_KEPT {
            let (values, series) = (pair.map(|number| clipped(number.text, CONTEXT)), met.series);
            let at = source.place(line);
            self.kept.insert(
                place,
                Change { place: at, name, values, ulps, width, is_tolerated, share, series, title },
            );
            let mut of_its_series = 0;
            self.kept.retain(|it| {
                of_its_series += usize::from(it.series == series);
                it.series != series || of_its_series <= MOST_OF_A_SERIES
            });
            self.kept.truncate(MOST_KEPT);
        }
        Ok(())
    }

    /// Keeps plots of the series that now matter most. If none has two values, all the numbers of the
    /// first text that changed are one.
    fn plot(
        &mut self,
        source: Source,
        text: Text,
        all: &BTreeMap<u64, Series>,
    ) -> Result<(), Error> {
        let (mut earlier, mut new) = (std::mem::take(&mut self.plots), Vec::new());
        for Change { series, title, .. } in &self.kept {
            let is_planned = self.plots.iter().any(|plot| plot.series == *series);
            if is_planned || self.plots.len() == MOST_PLOTS {
                continue;
            } else if let Some(place) = earlier.iter().position(|plot| plot.series == *series) {
                self.plots.push(earlier.remove(place));
            } else if let Some(&Series { count: count @ 2.., .. }) = all.get(series) {
                new.push((self.plots.len(), Some(*series), count));
                self.plots.push(Plot {
                    series: *series,
                    title: source.titled(title),
                    points: Vec::new(),
                });
            }
        }
        if self.plots.is_empty() && earlier.is_empty() {
            new.push((0, None, all.values().map(|series| series.count).sum()));
            self.plots.push(Plot {
                series: 0,
                title: source.titled("every figure"),
                points: Vec::new(),
            });
        } else if self.plots.is_empty() {
            self.plots = earlier;
        }
        let mut seen = vec![0; new.len()];
        each_number(source, text, |Met { pair, series, .. }| {
            for (&(plot, wanted, count), seen) in new.iter().zip(&mut seen) {
                if wanted.is_none_or(|wanted| wanted == series) {
                    let values = pair.map(|number| number.float().unwrap_or(f64::NAN));
                    self.plots[plot].add(*seen, count.div_ceil(MOST_POINTS), values);
                    *seen += 1;
                }
            }
            Ok(())
        })
    }
}

impl Plot {
    /// Of every `stride` points it keeps the one that changed most.
    fn add(&mut self, place: u64, stride: u64, values: [f64; 2]) {
        let (point, change) = (((place + 1) as f64, values), |[a, b]: [f64; 2]| (b - a).abs());
        match self.points.last_mut().filter(|_| !place.is_multiple_of(stride)) {
            Some(last) if change(values) > change(last.1) => *last = point,
            Some(_) => {}
            None => self.points.push(point),
        }
    }
}
