//! Times the programs of two arms in alternate rounds, and says whether they differ.

use std::{fmt, time::Instant};

use serde::{Deserialize, Serialize};

use super::{
    Effort, Round, Timing,
    timing::{middle, ratio, sorted},
};
use crate::{checkout::Program, error::Error, terminal::note};

/// With fewer, even rounds that all agree could be chance.
pub(crate) const LEAST_ROUNDS: usize = 7;
/// The chance, on each side, that the true ratio lies outside the interval given for it.
const DOUBT: f64 = 0.01;
/// Where the linker puts the same code can change its speed by about this much.
const LAYOUT: f64 = 1.03;
const FORMAT: u64 = 1;

/// What `bench --raw` prints. Programs of different commits read it, so it only ever grows.
#[derive(Deserialize, Serialize)]
pub(crate) struct Raw {
    format: u64,
    pub scenes: Vec<RawScene>,
}

/// Of a scene's first contender.
#[derive(Deserialize, Serialize)]
pub(crate) struct RawScene {
    pub name: String,
    pub engine: String,
    pub threads: u32,
    /// `None` in a listing.
    pub round: Option<Round>,
}

impl Raw {
    pub fn new(scenes: Vec<RawScene>) -> Raw {
        Raw { format: FORMAT, scenes }
    }

    fn ask(program: &Program, words: &[String]) -> Result<Vec<RawScene>, Error> {
        let printed = program.output(&[&["bench".into(), "--raw".into()], words].concat())?;
        let raw = serde_json::from_str(&printed).ok().filter(|raw: &Raw| raw.format == FORMAT);
        raw.map(|raw| raw.scenes).ok_or_else(|| unreadable(program))
    }
}

fn unreadable(program: &Program) -> Error {
    Error::NoVerdict(format!("{} gives no times that this program can read", program.label))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Faster,
    Slower,
    WithinNoise,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Change::Faster => "faster",
            Change::Slower => "slower",
            Change::WithinNoise => "within noise",
        })
    }
}

/// One scene in both arms.
pub(crate) struct Duel {
    pub scene: RawScene,
    pub timings: [Timing; 2],
    /// B's mean tick over A's: the least that it may be, the estimate, and the most.
    pub ratios: [f64; 3],
}

impl Duel {
    fn new(scene: RawScene, rounds: [Vec<Round>; 2]) -> Duel {
        let pairs = rounds[0].iter().zip(&rounds[1]);
        let ratios = sorted(pairs.map(|(a, b)| ratio(b.mean(), a.mean())));
        let outliers = outliers_among(ratios.len());
        Duel {
            scene,
            timings: rounds.each_ref().map(|rounds| Timing::of(rounds)),
            ratios: [ratios[outliers], middle(&ratios), ratios[ratios.len() - 1 - outliers]],
        }
    }

    pub fn change(&self) -> Change {
        match self.ratios {
            [least, ..] if least > LAYOUT => Change::Slower,
            [.., most] if most < 1.0 / LAYOUT => Change::Faster,
            _ => Change::WithinNoise,
        }
    }
}

/// How many of `count` pairs may be set aside at each end, by the sign test.
fn outliers_among(count: usize) -> usize {
    let mut exactly = libm::pow(0.5, count as f64);
    let (mut at_most, mut outliers) = (exactly, 0);
    loop {
        exactly *= (count - outliers) as f64 / (outliers + 1) as f64;
        at_most += exactly;
        if at_most > DOUBT {
            return outliers;
        }
        outliers += 1;
    }
}

pub(crate) struct Duels {
    pub labels: [String; 2],
    pub duels: Vec<Duel>,
    /// What a reader must know besides.
    pub caveats: Vec<String>,
}

impl Duels {
    /// Of the `wanted` scenes, or of all.
    pub fn run(
        programs: [&Program; 2],
        wanted: &[String],
        seed: Option<u64>,
        effort: Effort,
    ) -> Result<Duels, Error> {
        let [a, b] = programs.map(|program| Raw::ask(program, &["--list".into()]));
        let (a, b) = (a?, b?);
        let has = |scenes: &[RawScene], name: &str| scenes.iter().any(|scene| scene.name == name);
        if let Some(name) = wanted.iter().find(|name| !has(&a, name) && !has(&b, name)) {
            return Err(Error::Usage(format!("neither arm has a scene {name:?}")));
        }
        let is_wanted = |it: &RawScene| wanted.is_empty() || wanted.contains(&it.name);
        let mut caveats = Vec::new();
        for (own, other, program) in [(&a, &b, programs[0]), (&b, &a, programs[1])] {
            let alone = own.iter().filter(|it| is_wanted(it) && !has(other, &it.name));
            caveats.extend(alone.map(|it| format!("Only {} has {}", program.label, it.name)));
        }
        let shared = b.into_iter().filter(|it| is_wanted(it) && has(&a, &it.name));
        let duels = shared.map(|scene| duel(programs, scene, seed, effort));
        match duels.collect::<Result<Vec<_>, _>>()? {
            none if none.is_empty() => Err(Error::NothingToCompare("no scene is in both".into())),
            duels => Ok(Duels { labels: programs.map(|it| it.label.clone()), duels, caveats }),
        }
    }

    pub fn count(&self, change: Change) -> usize {
        self.duels.iter().filter(|duel| duel.change() == change).count()
    }
}

/// Each round is a new process, so that luck in where memory lies counts as noise.
fn duel(
    programs: [&Program; 2],
    scene: RawScene,
    seed: Option<u64>,
    effort: Effort,
) -> Result<Duel, Error> {
    note(format_args!("Timing {}", scene.name));
    let mut words = Vec::from_iter(effort.most_ticks.map(|ticks| format!("--ticks={ticks}")));
    words.extend(seed.map(|seed| format!("--seed={seed}")));
    words.extend(["--".into(), scene.name.clone()]);
    let (mut rounds, started) = ([Vec::new(), Vec::new()], Instant::now());
    while effort.wants_more(rounds[0].len(), LEAST_ROUNDS, started.elapsed() / 2) {
        let first = rounds[0].len() % 2;
        for side in [first, 1 - first] {
            let round = Raw::ask(programs[side], &words)?.pop().and_then(|scene| scene.round);
            let round = round.filter(|round| !round.ticks.is_empty());
            rounds[side].push(round.ok_or_else(|| unreadable(programs[side]))?);
        }
    }
    Ok(Duel::new(scene, rounds))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The machine's speed differs from pair to pair, and B takes so many times A's time in each.
    fn change(ratios: &[f64]) -> Change {
        let round = |time| Round { ticks: vec![time], allocations: None };
        let pairs = (1..).map(f64::from).zip(ratios).map(|(a, ratio)| (round(a), round(a * ratio)));
        let scene =
            RawScene { name: String::new(), engine: String::new(), threads: 1, round: None };
        Duel::new(scene, pairs.unzip::<_, _, Vec<_>, Vec<_>>().into()).change()
    }

    #[test]
    fn a_change_needs_nearly_every_pair_to_agree_by_more_than_layout_explains() {
        assert_eq!(change(&[1.1; 7]), Change::Slower);
        assert_eq!(change(&[0.9; 7]), Change::Faster);
        assert_eq!([change(&[1.02; 31]), change(&[0.98; 31])], [Change::WithinNoise; 2]);
        assert_eq!(change(&[&[1.5; 9][..], &[0.9]].concat()), Change::WithinNoise);
        assert_eq!(change(&[&[1.5; 10][..], &[0.9]].concat()), Change::Slower);
        assert_eq!([7, 10, 11, 14, 20, 31].map(outliers_among), [0, 0, 1, 2, 4, 8]);
    }

    #[test]
    fn a_few_slow_ticks_make_a_scene_slower() {
        let rounds =
            |last| (0..7).map(move |_| Round { ticks: vec![1.0, 1.0, last], allocations: None });
        let scene =
            RawScene { name: String::new(), engine: String::new(), threads: 1, round: None };
        let duel = Duel::new(scene, [1.0, 4.0].map(|last| rounds(last).collect()));
        assert_eq!((duel.change(), duel.ratios[1]), (Change::Slower, 2.0));
    }

    #[test]
    fn the_first_format_of_raw_times_is_still_read() {
        let text = r#"{"format":1,"scenes":[{"name":"pile","engine":"firkin","threads":1,
            "round":{"ticks":[5.0,7.5],"allocations":0.0}}]}"#;
        let raw: Raw = serde_json::from_str(text).unwrap();
        assert_eq!((raw.format, raw.scenes[0].round.as_ref().unwrap().mean()), (FORMAT, 6.25));
    }
}
