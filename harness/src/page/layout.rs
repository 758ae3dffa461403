//! Chooses the axis and the bars of a figure's histogram.

use crate::{
    probe::{Figure, Value},
    wording::{exact, rounded},
};

const BINS: f64 = 48.0;
/// Values whose highest is more than so many times their lowest get a logarithmic axis.
const LOG_RATIO: f64 = 50.0;

/// A histogram ready to draw. Places along the axis are in its own units: decades if logarithmic.
#[derive(Debug)]
pub(super) struct Layout {
    pub logarithmic: bool,
    pub span: (f64, f64),
    pub bars: Vec<Bar>,
    pub ticks: Vec<(f64, String)>,
    pub limits: Vec<f64>,
    pub goal: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Bar {
    pub span: (f64, f64),
    pub count: u64,
    pub fails: bool,
    /// The bar set apart for values that a logarithmic axis has no place for.
    pub is_zero: bool,
}

impl Layout {
    /// `counts` are finite and ascending. `None` if they cannot share an axis.
    pub fn new(figure: &Figure, counts: &[(Value, u64)]) -> Option<Layout> {
        Layout::of_part(figure, counts, counts)
    }

    /// The bars of `part` on the axis of `counts`, so that two parts can be told apart by eye.
    pub fn of_part(
        figure: &Figure,
        counts: &[(Value, u64)],
        part: &[(Value, u64)],
    ) -> Option<Layout> {
        let (low, high) = figure.limit.bounds();
        let logarithmic = wants_logarithms(figure, counts);
        let place = |x: f64| match logarithmic {
            true => (x > 0.0).then(|| libm::log10(x)),
            false => Some(x),
        };
        let limits: Vec<f64> = [low, high].into_iter().flatten().filter_map(place).collect();
        // Beside a two-sided limit a goal could be a target or a tolerance, so it has no place.
        let goal = figure.goal.filter(|_| low.is_none() || high.is_none()).and_then(place);
        let has_no_place = |(value, _): &(Value, u64)| place(value.to_f64()).is_none();
        let (zeros, placed) = counts.split_at(counts.partition_point(has_no_place));
        let (own_zeros, own_placed) = part.split_at(part.partition_point(has_no_place));

        let ends = [placed.first(), placed.last()].into_iter().flatten();
        let ends = ends.filter_map(|(value, _)| place(value.to_f64()));
        let (from, to) = extent(ends.chain(limits.iter().copied()).chain(goal))?;
        let (from, to) = if logarithmic { (from.floor(), to.floor() + 1.0) } else { (from, to) };
        let width = (to - from) / BINS;
        if !width.is_normal() {
            return None;
        }
        let mut layout = Layout {
            logarithmic,
            span: (from - 1.5 * width, to + 1.5 * width),
            bars: Vec::new(),
            ticks: if logarithmic { decade_ticks(from, to) } else { round_ticks(from, to) },
            limits,
            goal,
        };
        for &(value, count) in own_placed {
            let fails = !figure.limit.holds(value);
            layout.add(place(value.to_f64())?, width, count, fails);
        }
        if let Some(&(lowest, _)) = zeros.first() {
            layout.add_zeros(figure, lowest, own_zeros, width);
        }
        Some(layout)
    }

    /// The count of the tallest bar.
    pub fn tallest(&self) -> u64 {
        self.bars.iter().map(|bar| bar.count).max().unwrap_or(1)
    }

    /// One edge lies on the limit, and no bar mixes values that hold with values that fail.
    fn add(&mut self, place: f64, width: f64, count: u64, fails: bool) {
        let origin = self.limits.last().copied().unwrap_or(self.span.0);
        // The lowest value may lie on an edge, and would then get a bar to itself.
        let edge = ((place - origin) / width).ceil().clamp(1.0 - BINS, f64::INFINITY);
        let end = origin + edge * width;
        match self.bars.last_mut() {
            Some(bar) if bar.span.1 == end && bar.fails == fails => bar.count += count,
            _ => self.bars.push(Bar { span: (end - width, end), count, fails, is_zero: false }),
        }
    }

    fn add_zeros(&mut self, figure: &Figure, lowest: Value, zeros: &[(Value, u64)], width: f64) {
        let middle = self.span.0 - 3.5 * width;
        self.span.0 = middle - 2.0 * width;
        let label = if lowest.to_f64() < 0.0 { "≤ 0" } else { "0" };
        self.ticks.push((middle, label.into()));
        if zeros.is_empty() {
            return;
        }
        self.bars.push(Bar {
            span: (middle - width, middle + width),
            count: zeros.iter().map(|(_, count)| count).sum(),
            fails: zeros.iter().any(|&(value, _)| !figure.limit.holds(value)),
            is_zero: true,
        });
    }
}

/// Errors spread over decades do. A band round a target, or a spread of both signs, does not.
fn wants_logarithms(figure: &Figure, counts: &[(Value, u64)]) -> bool {
    let values = counts.iter().map(|(value, _)| value.to_f64());
    let (low, high) = figure.limit.bounds();
    let has_negatives = values.clone().any(|x| x < 0.0);
    let negatives_are_no_error = high.is_some_and(|high| high > 0.0);
    if (low.is_some() && high.is_some()) || (has_negatives && !negatives_are_no_error) {
        return false;
    }
    // Not from the very lowest: an even spread from 0 to 1 has a few tiny values too.
    let positive = &counts[counts.partition_point(|(value, _)| value.to_f64() <= 0.0)..];
    let mut to_skip = positive.iter().map(|(_, count)| count).sum::<u64>() / 20;
    let typical = positive.iter().skip_while(move |(_, count)| {
        let skipped = *count <= to_skip;
        to_skip = to_skip.saturating_sub(*count);
        skipped
    });
    let places = typical.map(|(value, _)| value.to_f64()).chain(low).chain(high);
    extent(places.filter(|&x| x > 0.0)).is_some_and(|(from, to)| to > from * LOG_RATIO)
}

pub(crate) fn extent(places: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    places.clone().min_by(f64::total_cmp).zip(places.max_by(f64::total_cmp))
}

fn decade_ticks(from: f64, to: f64) -> Vec<(f64, String)> {
    let step = ((to - from) / 7.0).ceil() as usize;
    let label = |power: i32| match power {
        -2..=3 => rounded(libm::exp10(power.into()), 1),
        _ => format!("1e{power}"),
    };
    let powers = (from as i32..=to as i32).rev().step_by(step);
    powers.map(|power| (power.into(), label(power))).collect()
}

/// About five ticks, a power of ten times 1, 2 or 5 apart.
pub(crate) fn round_ticks(from: f64, to: f64) -> Vec<(f64, String)> {
    let least_step = (to - from) / 6.0;
    let decade = libm::exp10(libm::log10(least_step).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
    let step = steps.find(|&step| step >= least_step).unwrap_or(10.0 * decade);
    let first = (from / step).ceil();
    let places = (0..=6).map(|count| (first + f64::from(count)) * step);
    let label = |x: f64| if x == 0.0 { exact(0.0) } else { rounded(x, 12) };
    places.filter(|&x| x <= to + step / 100.0).map(|x| (x, label(x))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(figure: Figure, counts: &[(f64, u64)]) -> Layout {
        let counts: Vec<_> = counts.iter().map(|&(x, count)| (x.into(), count)).collect();
        Layout::new(&figure, &counts).unwrap()
    }

    #[test]
    fn errors_get_decades_with_zeros_apart_and_failures_past_the_limit() {
        let counts = [(0.0, 900), (1e-9, 50), (1e-4, 7), (1.001e-4, 2)];
        let layout = layout(Figure::new("depth", "m").at_most(1e-4), &counts);
        assert!(layout.logarithmic);
        let bars: Vec<_> =
            layout.bars.iter().map(|bar| (bar.count, bar.fails, bar.is_zero)).collect();
        let expected =
            [(50, false, false), (7, false, false), (2, true, false), (900, false, true)];
        assert_eq!(bars, expected);
        assert_eq!(layout.limits, [layout.bars[1].span.1]);
        let (from, to) = layout.span;
        assert!(layout.bars.iter().all(|bar| from < bar.span.0 && bar.span.1 < to));
    }

    #[test]
    fn a_band_round_a_target_gets_a_linear_axis_with_round_ticks() {
        let figure = Figure::new("speed", "m/s").within(1.3333, 0.0005);
        let layout = layout(figure, &[(1.3332, 1), (1.3334, 1)]);
        let labels: Vec<_> = layout.ticks.iter().map(|(_, label)| label.as_str()).collect();
        assert!(labels.contains(&"1.333") && labels.contains(&"1.3336"), "{labels:?}");
        assert_eq!(layout.limits.len(), 2);
    }
}
