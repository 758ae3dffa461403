//! One figure's worst value by run against its limit, laid out for a small picture.

use crate::{
    page::layout::extent,
    sweep::history::{Point, Series},
};

pub(super) const RUNS_DRAWN: usize = 30;
const WIDTH: f64 = 360.0;
const HEIGHT: f64 = 36.0;
const MARGIN: f64 = 5.0;

pub(super) struct Strip {
    pub dots: Vec<Dot>,
    /// The heights of the limits.
    pub limits: Vec<i32>,
}

pub(super) struct Dot {
    pub x: i32,
    pub y: i32,
    pub fails: bool,
    pub label: String,
}

impl Strip {
    pub fn new(series: &Series, label: impl Fn(&Point) -> String) -> Strip {
        let points = &series.points[series.points.len().saturating_sub(RUNS_DRAWN)..];
        let (low, high) = series.figure().limit.bounds();
        let limits = low.into_iter().chain(high);
        let value = |point: &Point| point.reading.worst.filter(|x| x.is_finite());
        // From zero under a lone upper limit, so that half the height is half the limit.
        let floor = high.filter(|_| low.is_none()).map(|_| 0.0);
        let all = points.iter().filter_map(value).chain(limits.clone()).chain(floor);
        let (bottom, top) = extent(all).unwrap_or_default();
        let y = |x: f64| {
            let share = Some((x - bottom) / (top - bottom)).filter(|it| it.is_finite());
            (HEIGHT - MARGIN - share.unwrap_or(0.5) * (HEIGHT - 2.0 * MARGIN)).round() as i32
        };
        let pitch = (WIDTH - 2.0 * MARGIN) / (points.len().max(8) - 1) as f64;
        let dot = |(place, point): (usize, &Point)| Dot {
            x: (WIDTH - MARGIN - pitch * (points.len() - 1 - place) as f64).round() as i32,
            y: value(point).map_or(if point.fails() { MARGIN } else { HEIGHT - MARGIN } as i32, y),
            fails: point.fails(),
            label: label(point),
        };
        Strip {
            dots: points.iter().enumerate().map(dot).collect(),
            limits: limits.map(y).collect(),
        }
    }

    pub fn line(&self) -> String {
        self.dots.iter().map(|Dot { x, y, .. }| format!("{x},{y} ")).collect()
    }
}
