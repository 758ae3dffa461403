//! Draws a histogram as SVG. No text from a probe goes into it, so the page takes it unescaped.

use std::io;

use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::layout::{Bar, Layout};
use crate::wording::grouped;

pub(crate) const SIZE: (u32, u32) = (520, 190);
const LEFT: i32 = 62;
pub(crate) const RIGHT: i32 = SIZE.0 as i32 - 22;
pub(crate) const TOP: i32 = 22;
pub(crate) const BOTTOM: i32 = SIZE.1 as i32 - 24;
/// The height of a bar of one case, in decades: a lone outlier must be plain to see.
const ONE_CASE: f64 = 0.5;

pub(crate) const HELD: RGBColor = RGBColor(0x3d, 0x76, 0xb8);
pub(crate) const ZERO: RGBColor = RGBColor(0x9d, 0xb4, 0xcf);
pub(crate) const FAILED: RGBColor = RGBColor(0xc0, 0x2b, 0x22);
pub(crate) const GOAL: RGBColor = RGBColor(0x1a, 0x74, 0x3c);
pub(crate) const INK: RGBColor = RGBColor(0x58, 0x62, 0x6e);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// `tallest` is the count at the top of the axis.
pub(super) fn svg(layout: &Layout, tallest: u64) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    let canvas = Canvas { area, layout, tallest: tallest.max(10) };
    canvas.draw().expect("drawing into a string cannot fail");
    drop(canvas);
    svg
}

struct Canvas<'a> {
    area: Area<'a>,
    layout: &'a Layout,
    tallest: u64,
}

impl Canvas<'_> {
    fn draw(&self) -> Drawn {
        self.axes()?;
        self.layout.bars.iter().try_for_each(|bar| self.bar(bar))?;
        if let Some(goal) = self.layout.goal {
            self.marker(goal, "goal", GOAL, HPos::Right)?;
        }
        for &limit in &self.layout.limits {
            self.marker(limit, "limit", FAILED, HPos::Left)?;
        }
        self.area.present()
    }

    fn x(&self, place: f64) -> i32 {
        let (from, to) = self.layout.span;
        LEFT + ((place - from) / (to - from) * f64::from(RIGHT - LEFT)).round() as i32
    }

    fn y(&self, count: u64) -> i32 {
        let height = |count: u64| libm::log10(count as f64) + ONE_CASE;
        BOTTOM - (height(count) / height(self.tallest) * f64::from(BOTTOM - TOP)).round() as i32
    }

    fn axes(&self) -> Drawn {
        for count in (0..=self.tallest.ilog10()).map(|power| 10_u64.pow(power)) {
            let y = self.y(count);
            line(&self.area, (LEFT, y), (RIGHT, y), GRID)?;
            text(&self.area, &grouped(count), (LEFT - 6, y), INK, HPos::Right)?;
        }
        line(&self.area, (LEFT, BOTTOM), (RIGHT, BOTTOM), INK)?;
        for (place, label) in &self.layout.ticks {
            let x = self.x(*place);
            line(&self.area, (x, BOTTOM), (x, BOTTOM + 4), INK)?;
            text(&self.area, label, (x, BOTTOM + 14), INK, HPos::Center)?;
        }
        Ok(())
    }

    fn bar(&self, bar: &Bar) -> Drawn {
        let colour = match bar {
            Bar { fails: true, .. } => FAILED,
            Bar { is_zero: true, .. } => ZERO,
            _ => HELD,
        };
        let corners = [(self.x(bar.span.0) + 1, self.y(bar.count)), (self.x(bar.span.1), BOTTOM)];
        self.area.draw(&Rectangle::new(corners, colour.filled()))
    }

    /// The goal's label ends at its line and the limit's starts at its own, so they do not collide.
    fn marker(&self, place: f64, label: &str, colour: RGBColor, align: HPos) -> Drawn {
        let x = self.x(place);
        line(&self.area, (x, TOP - 6), (x, BOTTOM), colour)?;
        text(&self.area, label, (x, TOP - 13), colour, align)
    }
}

pub(crate) fn line(area: &Area, from: (i32, i32), to: (i32, i32), colour: RGBColor) -> Drawn {
    area.draw(&PathElement::new([from, to], colour))
}

pub(crate) fn text(
    area: &Area,
    text: &str,
    at: (i32, i32),
    colour: RGBColor,
    align: HPos,
) -> Drawn {
    let font = ("sans-serif", 14).into_font().color(&colour);
    area.draw_text(text, &font.pos(Pos::new(align, VPos::Center)), at)
}
