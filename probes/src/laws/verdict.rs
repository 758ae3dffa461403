//! What the laws made of a run.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Law;
use crate::oracle::greatest;

/// A law's curve has at most so many points, each the worst of its ticks.
const MOST_POINTS: u32 = 4_000;

/// One way in which a law was broken. Breaches that agree in all of these are of one kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub law: Law,
    /// Which part of the law, as in "passes through".
    pub clause: &'static str,
    /// The shape of the thing concerned, or "bodies" for several.
    pub subject: &'static str,
    /// The shape of what it met, [`Kind::MAP`], or nothing.
    pub object: &'static str,
    /// What else had a hand in it, if that is told apart.
    pub cause: &'static str,
}

impl Kind {
    pub const MAP: &'static str = "the map";
    pub const SEVERAL: &'static str = "bodies";

    pub fn new(law: Law, subject: &'static str, clause: &'static str) -> Self {
        Self { law, clause, subject, object: "", cause: "" }
    }

    pub fn with(self, object: &'static str) -> Self {
        Self { object, ..self }
    }

    /// In words, with `map` for the name of the map.
    pub fn describe(&self, map: &str) -> String {
        let object = if self.object == Self::MAP { map } else { self.object };
        let text = format!("{} {} {object}", self.subject, self.clause);
        match self.cause {
            "" => text.trim_end().to_owned(),
            cause => format!("{}, {cause}", text.trim_end()),
        }
    }
}

/// What a law found at one tick.
pub struct Finding {
    pub kind: Kind,
    pub thing: usize,
    pub place: DVec3,
    /// A sentence that names the thing, what was measured and what is allowed.
    pub says: String,
}

/// The worst finding of its kind.
#[derive(Clone, Debug)]
pub struct Breach {
    pub kind: Kind,
    pub thing: usize,
    pub place: DVec3,
    pub says: String,
    /// What was measured over what is allowed, so above 1.
    pub share: f64,
    pub tick: u32,
    /// Of the first finding of this kind.
    pub first_tick: u32,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    /// The tick that is being judged.
    pub(super) tick: u32,
    /// The deepest that anything was put into anything, as a share of what `depth` allows.
    pub placed_depth: f64,
    /// In how many ticks some thing was excused, and the first such thing.
    pub excused: Option<(u32, usize)>,
    /// For how many ticks every twin was compared.
    pub twin_ticks: u32,
    stride: u32,
    /// For each law, the greatest share in each `stride` of ticks. Empty if it never applied.
    curves: [Vec<f64>; Law::ALL.len()],
    breaches: BTreeMap<Kind, Breach>,
}

impl Verdict {
    pub(super) fn new(ticks: u32) -> Self {
        let (curves, breaches) = Default::default();
        Self {
            tick: 0,
            placed_depth: 0.0,
            excused: None,
            twin_ticks: 0,
            stride: ticks.div_ceil(MOST_POINTS).max(1),
            curves,
            breaches,
        }
    }

    /// Notes that `law` applied at this tick, and used `share` of what it allows. `finding` is asked
    /// for only if that breaks it. A share that is NaN breaks it too.
    pub(super) fn note(&mut self, law: Law, share: f64, finding: impl FnOnce() -> Finding) {
        self.plot(law, share);
        if share <= 1.0 {
            return;
        }
        let Finding { kind, thing, place, says } = finding();
        let (tick, earlier) = (self.tick, self.breaches.get(&kind));
        if earlier.is_none_or(|it| share > it.share) {
            let first_tick = earlier.map_or(tick, |it| it.first_tick.min(tick));
            let breach = Breach { kind: kind.clone(), thing, place, says, share, tick, first_tick };
            self.breaches.insert(kind, breach);
        }
    }

    /// The same for a share that is known to hold.
    pub(super) fn plot(&mut self, law: Law, share: f64) {
        let (curve, point) = (&mut self.curves[law as usize], (self.tick / self.stride) as usize);
        if curve.len() <= point {
            curve.resize(point + 1, 0.0);
        }
        curve[point] = greatest([curve[point], share]);
    }

    /// The most of its limit that a law used, if the run gave it anything to judge.
    pub fn share(&self, law: Law) -> Option<f64> {
        let curve = &self.curves[law as usize];
        (!curve.is_empty()).then(|| greatest(curve.iter().copied()))
    }

    /// The same by tick.
    pub fn curve(&self, law: Law) -> impl Iterator<Item = (u32, f64)> {
        (0..).step_by(self.stride as usize).zip(self.curves[law as usize].iter().copied())
    }

    /// The one that began first, and so may have caused the rest.
    pub fn first(&self) -> Option<&Breach> {
        self.breaches().min_by_key(|breach| breach.first_tick)
    }

    /// By law, and then by kind.
    pub fn breaches(&self) -> impl Iterator<Item = &Breach> {
        self.breaches.values()
    }
}

impl std::fmt::Display for Breach {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "At tick {}, {}", self.tick, self.says)?;
        if self.first_tick < self.tick {
            write!(out, " (first broken at tick {})", self.first_tick)?;
        }
        Ok(())
    }
}
