//! Draws a scene's contenders as bars: dark to the mean tick, pale to the worst. Plotters escapes
//! their names.

use plotters::{prelude::*, style::text_anchor::HPos};

use super::time;
use crate::{
    bench::{Timing, ratio},
    page::chart::{Area, Drawn, HELD, INK, SIZE, ZERO, text},
    wording::clipped,
};

const LEFT: i32 = 100;
const RIGHT: i32 = SIZE.0 as i32 - 160;
const ROW: i32 = 26;
const MOST_LETTERS: usize = 14;

pub(super) fn svg(bars: &[(&str, Timing)]) -> String {
    let mut svg = String::new();
    let size = (SIZE.0, ROW as u32 * bars.len() as u32);
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    draw(&area, bars).expect("drawing into a string cannot fail");
    drop(area);
    svg
}

fn draw(area: &Area, bars: &[(&str, Timing)]) -> Drawn {
    let longest = bars.iter().map(|(_, timing)| timing.worst).fold(0.0, libm::fmax);
    let x = |time: f64| LEFT + 1 + (ratio(time, longest) * f64::from(RIGHT - LEFT)) as i32;
    for (place, (name, Timing { mean, worst, .. })) in (0..).zip(bars) {
        let y = place * ROW + ROW / 2;
        text(area, &clipped(name, MOST_LETTERS), (LEFT - 8, y), INK, HPos::Right)?;
        for (time, colour) in [(worst, ZERO), (mean, HELD)] {
            area.draw(&Rectangle::new([(LEFT, y - 8), (x(*time), y + 8)], colour.filled()))?;
        }
        let label = format!("{}, worst {}", time(*mean), time(*worst));
        text(area, &label, (x(*worst) + 6, y), INK, HPos::Left)?;
    }
    area.present()
}
