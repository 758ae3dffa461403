//! Every probe, a file for each family of rules.

pub mod kit;

mod abilities;
mod actor_events;
mod awkward;
mod bake;
mod barrels;
mod bodies;
mod camera;
mod carrying;
mod climbing;
mod compounds;
mod controls;
mod crowds;
mod cylinder_sides;
mod economies;
mod edges;
mod ejection;
mod escapes;
mod field_bodies;
mod field_player;
mod first_map;
mod friction;
mod hard_queries;
mod heaped_escapes;
mod joint_lives;
mod joint_mechanics;
mod large_heaps;
mod lone_bodies;
mod loose_decks;
mod manifolds;
mod mashing;
mod masses;
mod mechanisms;
mod movement;
mod movers;
mod obstacles;
mod pinches;
#[cfg(test)]
mod properties;
mod push_out;
mod pushing;
mod riding;
mod seam_queries;
mod server;
mod solids;
mod statics;
mod sweeps;
mod swimming;
mod terrain;
mod tight_escapes;
mod touches;
mod weldments;

use firkin_harness::Probe;

/// All the probes, in the order that they are run and reported.
pub fn probes() -> Vec<Probe> {
    let families = [
        escapes::probes,
        tight_escapes::probes,
        push_out::probes,
        edges::probes,
        sweeps::probes,
        solids::probes,
        statics::probes,
        seam_queries::probes,
        barrels::probes,
        manifolds::probes,
        cylinder_sides::probes,
        terrain::probes,
        bodies::probes,
        lone_bodies::probes,
        friction::probes,
        large_heaps::probes,
        controls::probes,
        awkward::probes,
        economies::probes,
        field_bodies::probes,
        compounds::probes,
        joint_mechanics::probes,
        mechanisms::probes,
        joint_lives::probes,
        weldments::probes,
        hard_queries::probes,
        pushing::probes,
        movement::probes,
        climbing::probes,
        pinches::probes,
        swimming::probes,
        camera::probes,
        riding::probes,
        abilities::probes,
        masses::probes,
        loose_decks::probes,
        carrying::probes,
        actor_events::probes,
        obstacles::probes,
        field_player::probes,
        mashing::probes,
        heaped_escapes::probes,
        server::probes,
        movers::probes,
        crowds::probes,
        touches::probes,
        ejection::probes,
        bake::probes,
        first_map::probes,
    ];
    let probes = families.into_iter().flat_map(|family| family());
    crate::regressions::after(
        probes.chain([crate::worlds::probe(), crate::worlds::actors_probe()]).collect(),
    )
}
