//! Finds a `[[check]]` that says what a broken figure says.

use firkin_harness::Breach;

use super::{failure, watch};
use crate::scene::{Check, Column, Scene};

/// Those that a figure is likely to be. The rest match only by chance.
const COLUMNS: [Column; 11] = {
    use Column::*;
    [Depth, Speed, X, Y, Z, Vx, Vy, Vz, Wx, Wy, Wz]
};
/// A judge reads the trace turned back by the case's yaw, which moves the last bits of an f64.
const SAME: f64 = 1e-12;

#[derive(Clone, Copy)]
pub(super) struct Broken {
    pub value: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Whether the figure goes by the name that the probes give to the deepest overlap of a run.
    pub is_depth: bool,
}

impl From<&Breach> for Broken {
    fn from(breach: &Breach) -> Self {
        let Breach { value, low, high, .. } = *breach;
        Self { value, low, high, is_depth: breach.figure == "depth" }
    }
}

/// One of the scene's own that fails, or else the figure's limit on the cell of the trace that has
/// the figure's value.
pub(super) fn check(scene: &Scene, broken: Broken) -> Option<Check> {
    let fails = |check: &&Check| {
        failure(&Scene { checks: vec![(*check).clone()], ..scene.clone() }).is_some()
    };
    scene.checks.iter().find(fails).cloned().or_else(|| of_cell(scene, broken))
}

fn of_cell(scene: &Scene, Broken { value, low, high, is_depth }: Broken) -> Option<Check> {
    // A count or a flag equals many cells that have nothing to do with it.
    if !value.is_finite() || value.fract() == 0.0 {
        return None;
    }
    let is_too_high = high.is_some_and(|high| value > high);
    let (mut found, mut deeper) = (None, Vec::new());
    watch(scene, |tick, name, sample| {
        if tick > 0 && sample.depth > value && !deeper.iter().any(|other| other == name) {
            deeper.push(name.to_owned());
        }
        for column in COLUMNS {
            let cell = sample.column(column).to_f64();
            if tick > 0 && (cell.abs() - value.abs()).abs() <= SAME * value.abs() {
                found = Some((name.to_owned(), column, tick, cell * value < 0.0));
            }
        }
    })?;
    let (name, column, tick, is_negated) = found?;
    let is_throughout = is_depth && column == Column::Depth && !deeper.contains(&name);
    let bound = if is_too_high { high } else { low }?;
    let bound = if is_negated { -bound } else { bound };
    let check = match is_too_high != is_negated {
        true => Check::at_most(name, column, bound),
        false => Check::at_least(name, column, bound),
    };
    Some(check.during(if is_throughout && is_too_high { 1 } else { tick }, tick))
}
