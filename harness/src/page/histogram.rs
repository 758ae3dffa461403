//! A figure's histogram, drawn and captioned.

use super::{chart, layout::Layout};
use crate::{
    probe::{Figure, Value, scale::Scaled, tally::FigureTally},
    wording::grouped,
};

pub(crate) struct Chart {
    pub svg: String,
    pub caption: String,
}

impl Chart {
    pub fn new(scaled: &Scaled, tally: &FigureTally) -> Option<Chart> {
        let counts = counts(tally).0.into_iter().map(|(value, count)| (scaled.value(value), count));
        let layout = Layout::new(&scaled.figure, &Vec::from_iter(counts))?;
        Some(Chart::draw(&layout, tally, layout.tallest()))
    }

    /// Two charts with the same axes.
    pub fn pair(figure: &Figure, tallies: &[FigureTally; 2]) -> Option<[Chart; 2]> {
        let parts = tallies.each_ref().map(|tally| counts(tally).0);
        let mut both = parts.concat();
        both.sort_by(|a, b| a.0.to_f64().total_cmp(&b.0.to_f64()));
        let [a, b] = parts.map(|part| Layout::of_part(figure, &both, &part));
        let layouts = [a?, b?];
        let tallest = layouts[0].tallest().max(layouts[1].tallest());
        Some([0, 1].map(|side| Chart::draw(&layouts[side], &tallies[side], tallest)))
    }

    fn draw(layout: &Layout, tally: &FigureTally, tallest: u64) -> Chart {
        let (finite, infinite) = counts(tally);
        let mut caption = String::from(match layout.logarithmic {
            true => "cases by value, both on log scales",
            false => "cases by value, counts on a log scale",
        });
        if let Some(zeros) = layout.bars.iter().find(|bar| bar.is_zero) {
            let or_less = if finite[0].0.to_f64() < 0.0 { " or less" } else { "" };
            caption += &format!("; {} at 0{or_less}", grouped(zeros.count));
        }
        match infinite.iter().map(|(_, count)| count).sum() {
            0 => {}
            count => caption += &format!("; {} infinite, not drawn", grouped(count)),
        }
        Chart { svg: chart::svg(layout, tallest), caption }
    }
}

type Counts = Vec<(Value, u64)>;

/// A figure's histogram: its finite buckets, and its infinite ones.
fn counts(tally: &FigureTally) -> (Counts, Counts) {
    (tally.histogram.counts().into_iter())
        .map(|(x, count)| (tally.as_recorded(x), count))
        .partition(|(value, _)| value.to_f64().is_finite())
}
