//! A recording as a probe of one case, which holds it to the laws.

use std::sync::{Arc, LazyLock};

use firkin_harness::{Example, Probe, Record, Shown, View};
use serde::Serialize;

use crate::by_laws;
use crate::laws::{Breach, Kind, Site, Trial, Verdict};
use crate::recording::{Recording, Unplayable};
use crate::simulation::Simulation;
use crate::view::{self, Focus};

/// Ticks before a breach from which a scene is tried. A short one has less time to part from the replay.
const LEADS: [u32; 5] = [1, 4, 30, 240, u32::MAX];

#[derive(Serialize)]
struct Case {
    /// Of the file.
    digest: u64,
}

/// The recording is opened only if the probe is run.
pub fn probe(name: String, bytes: impl AsRef<[u8]> + Send + 'static) -> Probe {
    let digest = xxhash_rust::xxh3::xxh3_64(bytes.as_ref());
    let open = move || {
        let recording = Recording::new(bytes.as_ref())?;
        recording.check_for_the_laws().map(|()| recording)
    };
    let opened: LazyLock<_, Box<dyn FnOnce() -> Result<Recording, Unplayable> + Send>> =
        LazyLock::new(Box::new(open));
    let opened = Arc::new(opened);
    let [a, b, c, d] = [(); 4].map(|()| Arc::clone(&opened));
    let run = move |_: &Case, record: &mut Record| match &**a {
        Ok(recording) if recording.scene.ticks == 0 => record.fail("the recording has no tick"),
        Ok(recording) => run(recording, record).unwrap_or_else(|error| record.fail(error)),
        Err(error) => record.fail(error),
    };
    let probe = Probe::new(name, "A game's recording", move |_| Case { digest }, run)
        .cases(1, 1, 1)
        .scene(move |_| (**b).as_ref().map(|it| it.scene.to_generated_toml()).unwrap_or_default())
        .view(move |_, shown| match &**c {
            Ok(recording) => page(recording, shown),
            Err(_) => view::of_scene(&crate::scene::Scene::new(0), None),
        })
        .example(move |_, wanted| example((**d).as_ref().ok()?, wanted));
    by_laws::with_figures(probe).build()
}

fn kind(breach: &Breach) -> String {
    breach.kind.describe(Kind::MAP)
}

fn run(recording: &Recording, record: &mut Record) -> Result<(), firkin_engine::Error> {
    let site = Site::of(&recording.scene)?;
    by_laws::record(Trial::of_recording(recording, &site), record, kind, |_, _| ()).map(drop)
}

fn page(recording: &Recording, shown: &Shown) -> View {
    let (scene, verdict) = (&recording.scene, shown.all::<Verdict>().next());
    let focus = verdict.and_then(|it| Some(Focus::of_law(scene, it, it.first()?)));
    let mut simulation = Simulation::on(recording.play(), scene);
    simulation.start_filming(focus.as_ref().map(|it| it.tick));
    simulation.run(|_, _, _| Ok::<_, firkin_engine::Error>(())).expect("it has been played before");
    view::of_film(scene, &simulation.take_film().expect("it was being filmed"), focus)
}

fn example(recording: &Recording, wanted: &firkin_harness::Breach) -> Option<Example> {
    let verdict =
        Trial::of_recording(recording, &Site::of(&recording.scene).ok()?).verdict().ok()?;
    let is_it = |it: &&Breach| {
        it.kind.law.name() == wanted.figure
            && wanted.kind.as_ref().is_none_or(|name| *name == kind(it))
    };
    let breach = verdict.breaches().find(is_it)?;
    let ends = [breach.first_tick, breach.tick];
    LEADS
        .into_iter()
        .flat_map(|lead| ends.map(|last| (last.saturating_sub(lead), last)))
        .find_map(|(first, last)| by_laws::shrunk(&recording.scene_between(first, last)?, breach))
}
