use firkin_engine::{Error, Map};
use firkin_harness::Draw;

use super::features::{Feature, Features};
use super::generate::{World, generate};
use crate::laws::{Law, Site, Trial};
use crate::scene::{Scene, limits};
use crate::simulation::{Engine, Firkin, Load, Sample, Stepper};

/// The first so many, or as many as `FIRKIN_WORLDS` says.
fn worlds(count: u64) -> impl Iterator<Item = (u64, World)> {
    let count = std::env::var("FIRKIN_WORLDS").map_or(count, |it| it.parse().unwrap());
    (0..count).map(|case| (case, generate(&mut Draw::new(1, "worlds", case))))
}

#[test]
fn every_world_is_a_scene_file_and_every_feature_is_used() {
    let mut unused: Vec<_> = Feature::all().collect();
    for (case, World { scene, features }) in worlds(600) {
        let read = Scene::parse(&scene.to_toml()).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert!(read == scene, "{case}");
        unused.retain(|&feature| !features.has(feature));
    }
    assert_eq!(unused, []);
}

#[test]
fn machines_for_the_smallest_bodies_are_within_the_engines_limits() {
    let draw = |case| Draw::new(1, "worlds", case);
    for case in 0..40_000 {
        let picked = Features::pick(&mut draw(case));
        if picked.has(Feature::Small) && (picked.has(Feature::Paddle) || picked.has(Feature::Press))
        {
            let World { scene, .. } = generate(&mut draw(case));
            Scene::parse(&scene.to_toml()).unwrap_or_else(|error| panic!("{case}: {error}"));
        }
    }
}

/// Firkin at so many times a scene's rate, seen only at the scene's own ticks.
struct Thinned(&'static Scene, u32);

struct Skipping(Box<dyn Stepper>, u32);

impl Engine for Thinned {
    fn start<'a>(&self, _: &'a Scene, map: Option<&Map>) -> Result<Box<dyn Stepper + 'a>, Error> {
        Ok(Box::new(Skipping(Firkin.start(self.0, map)?, self.1)))
    }
}

impl Stepper for Skipping {
    fn cue(&mut self) -> Result<(), Error> {
        self.0.cue()
    }

    fn advance(&mut self) -> Result<(), Error> {
        (0..self.1).try_for_each(|_| self.0.advance())
    }

    fn loads(&self) -> Vec<Option<Load>> {
        self.0.loads()
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        self.0.sample(samples)
    }
}

/// Whatever happens between two ticks, a law must not take it for a fault. So a run that is lawful
/// when it is seen often must be lawful when most of its ticks are hidden.
#[test]
fn hiding_ticks_of_a_lawful_run_breaks_no_law() {
    let laws = [
        Law::Contained,
        Law::NoTunnelling,
        Law::Depth,
        Law::Energy,
        Law::Momentum,
        Law::NoActionAtADistance,
        Law::Parting,
        Law::Rest,
        Law::Joint,
    ];
    let (mut lawful, mut invented) = (0, Vec::new());
    // Far out, the engine's rounding is a fault of its own, which more ticks make worse.
    let is_small = |it: &World| it.scene.bodies.len() <= 12 && !it.features.has(Feature::FarOut);
    for (case, World { mut scene, .. }) in worlds(150).filter(|it| is_small(&it.1)) {
        (scene.players, scene.movers, scene.events) = Default::default();
        scene.ticks = scene.ticks.min(2 * scene.rate);
        let (times, site) = ((limits::RATE.end() / scene.rate).min(16), Site::of(&scene).unwrap());
        let fine = Box::leak(Box::new(Scene {
            rate: scene.rate * times,
            ticks: scene.ticks * times,
            ..scene.clone()
        }));
        let breaches = |trial: Trial| {
            let verdict = trial.without_copies().unwrap();
            verdict.breaches().filter(|it| laws.contains(&it.kind.law)).cloned().collect::<Vec<_>>()
        };
        // Until the first fault of the fine run.
        let first = breaches(Trial::new(fine, &site)).iter().map(|it| it.first_tick).min();
        scene.ticks = first.map_or(scene.ticks, |tick| (tick - 1) / times);
        lawful += scene.ticks;
        let coarse = breaches(Trial { engine: &Thinned(fine, times), ..Trial::new(&scene, &site) });
        invented.extend(coarse.iter().map(|it| format!("case {case} x{times}: {it}")));
    }
    assert!(invented.is_empty(), "{}", invented.join("\n"));
    assert!(lawful > 3_000, "{lawful}");
}
