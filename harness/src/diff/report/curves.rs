//! Draws values against ticks as SVG. No text from a probe goes into it.

use plotters::{prelude::*, style::text_anchor::HPos};

use crate::page::{
    chart::{Area, BOTTOM, Drawn, GRID, HELD, INK, RIGHT, SIZE, TOP, line, text},
    layout::{extent, round_ticks},
    section::Picture,
};

const LEFT: i32 = 84;
/// A is drawn wide and B thin over it, so that both show where they coincide.
const BEFORE: (RGBColor, u32) = (RGBColor(0xf0, 0xb8, 0x6e), 5);
const AFTER: (RGBColor, u32) = (HELD, 2);

struct Curve {
    points: Vec<(f64, f64)>,
    stroke: (RGBColor, u32),
}

/// The two curves, and their difference, without which a few ULPs could not be seen.
pub(super) fn a_and_b(
    title: &str,
    order: &str,
    points: &[(f64, [f64; 2])],
    parting: f64,
) -> Option<[Picture; 2]> {
    let curve = |stroke, value: fn([f64; 2]) -> f64| Curve {
        points: points.iter().map(|&(tick, pair)| (tick, value(pair))).collect(),
        stroke,
    };
    let picture = |caption: &str, curves: &[Curve]| {
        let (title, caption) = (title.to_owned(), format!("{order}: {caption}"));
        Some(Picture { title, caption, svg: svg(curves, parting)? })
    };
    Some([
        picture("A in orange, B in blue", &[curve(BEFORE, |[a, _]| a), curve(AFTER, |[_, b]| b)])?,
        picture("B less A", &[curve(AFTER, |[a, b]| b - a)])?,
    ])
}

/// With a line at the tick `parting`. `None` if there is nothing finite to draw.
fn svg(curves: &[Curve], parting: f64) -> Option<String> {
    let points = curves.iter().flat_map(Curve::finite);
    let axes = Axes {
        ticks: span(points.clone().map(|point| point.0).chain([parting]))?,
        values: span(points.map(|point| point.1))?,
    };
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    axes.draw(&area, curves, parting).expect("drawing into a string cannot fail");
    drop(area);
    Some(svg)
}

impl Curve {
    fn finite(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.points.iter().copied().filter(|point| point.1.is_finite())
    }
}

/// The extent, widened if it is too narrow for its labels to differ.
fn span(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let (low, high) = extent(values)?;
    let margin = match high - low > high.abs() * 1e-5 {
        true => 0.0,
        false if high == 0.0 => 1.0,
        false => high.abs() / 10.0,
    };
    Some((low - margin, high + margin)).filter(|(low, high)| (high - low).is_normal())
}

struct Axes {
    ticks: (f64, f64),
    values: (f64, f64),
}

impl Axes {
    fn x(&self, tick: f64) -> i32 {
        LEFT + ((tick - self.ticks.0) / (self.ticks.1 - self.ticks.0) * f64::from(RIGHT - LEFT))
            .round() as i32
    }

    fn y(&self, value: f64) -> i32 {
        BOTTOM
            - ((value - self.values.0) / (self.values.1 - self.values.0) * f64::from(BOTTOM - TOP))
                .round() as i32
    }

    fn draw(&self, area: &Area, curves: &[Curve], parting: f64) -> Drawn {
        for (value, label) in round_ticks(self.values.0, self.values.1) {
            line(area, (LEFT, self.y(value)), (RIGHT, self.y(value)), GRID)?;
            text(area, &label, (LEFT - 6, self.y(value)), INK, HPos::Right)?;
        }
        line(area, (LEFT, BOTTOM), (RIGHT, BOTTOM), INK)?;
        for (tick, label) in round_ticks(self.ticks.0, self.ticks.1)
            .into_iter()
            .filter(|(tick, _)| tick.fract() == 0.0)
        {
            line(area, (self.x(tick), BOTTOM), (self.x(tick), BOTTOM + 4), INK)?;
            text(area, &label, (self.x(tick), BOTTOM + 14), INK, HPos::Center)?;
        }
        let x = self.x(parting);
        line(area, (x, TOP - 6), (x, BOTTOM), INK)?;
        let align = if x < (LEFT + RIGHT) / 2 { HPos::Left } else { HPos::Right };
        text(area, "first difference", (x, TOP - 13), INK, align)?;
        for curve in curves {
            let (colour, width) = curve.stroke;
            let path: Vec<_> =
                curve.finite().map(|(tick, value)| (self.x(tick), self.y(value))).collect();
            match path[..] {
                [only] => area.draw(&Circle::new(only, width + 1, colour.filled()))?,
                _ => area.draw(&PathElement::new(path, colour.stroke_width(width)))?,
            }
        }
        area.present()
    }
}
