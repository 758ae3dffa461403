//! The probe `worlds`: random scenes, judged by the laws.

mod actors;
mod arrangements;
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

use firkin_harness::{Probe, Record};

pub use actors::wanderer;
pub use drivers::{aim, spin};

use crate::by_laws;
use crate::laws::{Breach, Site};
use features::{ALTERNATIVES, Feature};
use generate::{World, generate};

pub fn probe() -> Probe {
    let about =
        "Random worlds, each made of a few features picked at random, and judged by the laws";
    let probe = Probe::new("worlds", about, generate, run)
        .cases(100, 5_000, 10_000_000)
        .only_when_named()
        .scene(|world| world.scene.to_toml())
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
    by_laws::with_figures(probe.features(&names(&|it| !ALTERNATIVES.contains(&it)))).build()
}

fn run(world: &World, record: &mut Record) {
    world.features.iter().for_each(|feature| record.feature(feature.name()));
    let judged = Site::of(&world.scene).and_then(|site| {
        by_laws::record(&world.scene, &site, record, |breach| kind(world, breach), |_, _| ())
    });
    if let Err(error) = judged {
        record.fail(error);
    }
}

fn kind(world: &World, breach: &Breach) -> String {
    let place = world.features.of("place")[0].name().trim_start_matches("place: ");
    breach.kind.describe(&format!("the map ({place})"))
}
