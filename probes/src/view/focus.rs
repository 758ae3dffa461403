//! The figure that failed, which a page plots and opens on.

use serde::Serialize;

use crate::laws::{Breach, Verdict};
use crate::scene::{Check, Column, Scene, numbers};
use crate::simulation::Film;

#[derive(Clone, Serialize)]
pub struct Focus {
    pub title: String,
    /// "m" is shown in millimetres where that reads better.
    pub unit: &'static str,
    /// The name of the thing concerned, and the tick to open at.
    pub thing: String,
    pub tick: u32,
    /// Ticks and values.
    pub curve: Vec<(u32, f32)>,
    /// The least and the greatest that hold.
    pub limits: [Option<f64>; 2],
}

impl Focus {
    pub fn of_law(scene: &Scene, verdict: &Verdict, breach: &Breach) -> Self {
        let law = breach.kind.law;
        Self {
            title: format!("The law {}", law.name()),
            unit: "× the limit",
            thing: scene.thing(breach.thing).name().into(),
            tick: breach.tick,
            curve: verdict.curve(law).map(|(tick, share)| (tick, share as f32)).collect(),
            limits: [None, Some(1.0)],
        }
    }

    /// For a check that is broken at `tick`.
    pub fn of_check(scene: &Scene, film: &Film, check: &Check, tick: u32) -> Self {
        use Column::*;
        let thing = numbers(scene).get(check.name.as_str()).copied();
        let curve = film.frames.iter().filter_map(|frame| {
            let (_, sample) = frame.samples.iter().find(|it| Some(it.0) == thing)?;
            Some((frame.tick, sample.column(check.column).to_f64() as f32))
        });
        let unit = match check.column {
            X | Y | Z | Depth => "m",
            Vx | Vy | Vz | Speed => "m/s",
            Wx | Wy | Wz => "rad/s",
            Qx | Qy | Qz | Qw | Grounded | Asleep => "",
        };
        let (title, limits) = (check.to_string(), [check.min, check.max]);
        Self { title, unit, thing: check.name.clone(), tick, curve: curve.collect(), limits }
    }
}
