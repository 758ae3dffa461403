//! The probe `worlds`: random scenes, judged by the laws.

mod actors;
mod arrangements;
mod changes;
mod compounds;
mod drivers;
mod events;
mod features;
mod generate;
mod joints;
mod layout;
mod places;
#[cfg(test)]
mod tests;
mod things;

use firkin_harness::{Draw, Probe, ProbeBuilder, Record};

pub use actors::wanderer;
pub use drivers::{aim, spin};

use crate::by_laws;
use crate::laws::{Breach, Site};
use features::{ALTERNATIVES, Feature};
use generate::{World, generate, generate_with_actors};

pub fn probe() -> Probe {
    let about =
        "Random worlds, each made of a few features picked at random, and judged by the laws";
    of_worlds("worlds", about, generate).cases(100, 5_000, 10_000_000).build()
}

pub fn actors_probe() -> Probe {
    let about = "Such worlds as have players, with a few bodies and often movers and machines";
    of_worlds("actor-worlds", about, generate_with_actors).cases(100, 2_000, 2_000_000).build()
}

fn of_worlds(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> World,
) -> ProbeBuilder<World> {
    let probe = Probe::new(name, about, generate, run)
        .only_when_named()
        .scene(|world| world.scene.to_generated_toml())
        .view(|world, shown| by_laws::view(&world.scene, shown))
        .example(|world, wanted| {
            let site = Site::of(&world.scene).ok()?;
            by_laws::example(&world.scene, &site, wanted, |breach| kind(world, breach))
        });
    let names = |is_in: &dyn Fn(&str) -> bool| -> Vec<_> {
        Feature::all().filter(|it| is_in(it.group())).map(Feature::name).collect()
    };
    let probe =
        ALTERNATIVES.iter().fold(probe, |probe, group| probe.one_of(&names(&|it| it == *group)));
    let probe = probe.features(&names(&|it| !ALTERNATIVES.contains(&it)));
    by_laws::with_figures_and_a_tail(probe)
}

fn run(world: &World, record: &mut Record) {
    world.features.iter().for_each(|feature| record.feature(feature.name()));
    if let Err(error) = by_laws::record_scene(&world.scene, record, |it| kind(world, it)) {
        record.fail(error);
    }
}

fn kind(world: &World, breach: &Breach) -> String {
    let place = world.features.of("place")[0].name().trim_start_matches("place: ");
    breach.kind.describe(&format!("the map ({place})"))
}
