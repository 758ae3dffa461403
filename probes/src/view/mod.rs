//! The viewer: one HTML file that plays a run. The page's own parts are the files beside this one.

mod focus;
mod take;

use std::panic::{AssertUnwindSafe, catch_unwind};

use firkin_harness::{Breach, Shown, View};
use glam::Vec3;
use serde::Serialize;

use crate::scene::Scene;
use crate::shrink;
use crate::simulation::{Film, Simulation};
pub use focus::Focus;
use take::Take;

const PAGE: &str = concat!(
    include_str!("page.html"),
    "<script>\n\"use strict\";\n",
    include_str!("shapes.js"),
    include_str!("takes.js"),
    include_str!("raster.js"),
    include_str!("stage.js"),
    include_str!("plot.js"),
    include_str!("controls.js"),
    "</script>\n</body>\n</html>\n",
);
/// Some probes ask hundreds of questions in a case.
const MOST_GHOSTS: usize = 16;

/// A capsule that a probe asked about, and that is no part of its scene.
#[derive(Clone, Serialize)]
pub struct Ghost {
    pub label: &'static str,
    pub ends: [Vec3; 2],
    pub radius: f32,
    /// The point and the normal of what it met.
    pub hit: Option<[Vec3; 2]>,
}

pub fn of_film(scene: &Scene, film: &Film, focus: Option<Focus>) -> View {
    View::new(PAGE, &Take::new(scene, film, Vec::new(), Vec::new()).with_focus(focus))
}

/// Runs the scene as it stands.
pub fn of_scene(scene: &Scene, focus: Option<Focus>) -> View {
    let mut notes = Vec::new();
    let film = plainly(scene, focus.as_ref().map(|it| it.tick), &mut notes);
    View::new(PAGE, &Take::new(scene, &film, Vec::new(), notes).with_focus(focus))
}

/// The film that the probe's run showed. Failing that, the scene is run as it stands.
pub fn of_case(scene: &Scene, shown: &Shown) -> View {
    let (mut notes, mut filmed) = (Vec::new(), None);
    let film = shown.all::<(Scene, Film)>().next().map(|(scene, film)| (scene, film));
    let (scene, film) = film.unwrap_or_else(|| {
        let why = "The probe steps or queries this scene in its own way; here it is left to run by itself.";
        notes.push(why.into());
        (scene, filmed.insert(plainly(scene, None, &mut notes)))
    });
    let ghosts: Vec<_> = shown.all::<Ghost>().take(MOST_GHOSTS).cloned().collect();
    if shown.all::<Ghost>().count() > MOST_GHOSTS {
        notes.push(format!(
            "Only the first {MOST_GHOSTS} capsules of the probe's queries are drawn."
        ));
    }
    let check = shown.all::<Breach>().find_map(|breach| shrink::check_of(scene, breach));
    let focus = check.map(|(check, tick)| Focus::of_check(scene, film, &check, tick));
    View::new(PAGE, &Take::new(scene, film, ghosts, notes).with_focus(focus))
}

fn plainly(scene: &Scene, key_tick: Option<u32>, notes: &mut Vec<String>) -> Film {
    let mut simulation = Simulation::new(scene).expect("the engine takes a probe's scene");
    simulation.start_filming(key_tick);
    // The ticks that lead up to a panic are the ones most worth seeing.
    let run = AssertUnwindSafe(|| simulation.run(|_, _, _| Ok::<_, firkin_engine::Error>(())));
    if !matches!(catch_unwind(run), Ok(Ok(()))) {
        notes.push("The run broke off after the last tick shown.".into());
    }
    simulation.take_film().expect("it was being filmed")
}
