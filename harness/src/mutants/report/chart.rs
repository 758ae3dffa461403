//! Draws each module's verdicts as a stacked bar. Plotters escapes the names of the files.

use std::collections::BTreeMap;

use plotters::{prelude::*, style::text_anchor::HPos};

use super::VERDICTS;
use crate::{
    mutants::Counts,
    page::chart::{Area, Drawn, FAILED, GOAL, HELD, INK, ZERO, text},
    wording::grouped,
};

const WIDTH: i32 = 1040;
const LEFT: i32 = 300;
const RIGHT: i32 = WIDTH - 60;
const ROW: i32 = 20;
const LEGEND_STEP: i32 = 100;
const MOST_LETTERS: usize = 44;
const COLOURS: [RGBColor; 7] = [
    GOAL,
    HELD,
    FAILED,
    ZERO,
    RGBColor(0xb9, 0xa6, 0xd6),
    RGBColor(0xd5, 0xd9, 0xde),
    RGBColor(0xe8, 0xdc, 0xb8),
];

pub(super) fn svg(modules: &BTreeMap<&str, Counts>) -> String {
    let mut svg = String::new();
    let size = (WIDTH as u32, ROW as u32 * (modules.len() as u32 + 2));
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    draw(&area, modules).expect("drawing into a string cannot fail");
    drop(area);
    svg
}

fn draw(area: &Area, modules: &BTreeMap<&str, Counts>) -> Drawn {
    for (place, (verdict, colour)) in (0..).zip(VERDICTS.iter().zip(COLOURS)) {
        let x = LEFT + place * LEGEND_STEP;
        block(area, (x, x + 14), ROW / 2, colour)?;
        text(area, &verdict.to_string(), (x + 20, ROW / 2), INK, HPos::Left)?;
    }
    let longest = modules.values().map(Counts::total).max().unwrap_or(0).max(1);
    let x = |count: u64| LEFT + (count * (RIGHT - LEFT) as u64 / longest) as i32;
    for (place, (file, counts)) in (2..).zip(modules) {
        let (y, mut before) = (place * ROW, 0);
        text(area, &end_of(file), (LEFT - 8, y), INK, HPos::Right)?;
        for (&verdict, colour) in VERDICTS.iter().zip(COLOURS) {
            let after = before + counts.get(verdict);
            if after > before {
                block(area, (x(before), x(after)), y, colour)?;
            }
            before = after;
        }
        text(area, &grouped(before), (x(before) + 6, y), INK, HPos::Left)?;
    }
    area.present()
}

fn block(area: &Area, (from, to): (i32, i32), y: i32, colour: RGBColor) -> Drawn {
    area.draw(&Rectangle::new([(from, y - 7), (to, y + 7)], colour.filled()))
}

fn end_of(file: &str) -> String {
    match file.char_indices().nth_back(MOST_LETTERS) {
        Some((cut, _)) => format!("…{}", &file[cut..]),
        None => file.to_owned(),
    }
}
