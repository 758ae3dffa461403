//! A player on a deck that is free to move.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Abilities, Body, Collider, Command, Player, Scene, Shape};

pub fn probes() -> Vec<Probe> {
    vec![cargoes(), roundabouts(), pallets()]
}

fn of_mass(player: Player, mass: f64) -> Player {
    player.with(Abilities { mass: Some(mass as f32), ..Abilities::default() }.into())
}

fn cargoes() -> Probe {
    simulated(
        "cargoes",
        "On a barge that coasts, a player pushes a crate forward at a walk. Pushing it on against \
         the bow does not drive the barge",
        |draw| {
            let (speed, mass) = (draw.range(0.0, 8.0), draw.scale(1_000.0, 5_000.0));
            let parts = [
                (xyz(12.0, 0.2, 4.0), xyz(0.0, -0.1, 0.0)),
                (xyz(0.2, 2.0, 4.0), xyz(5.0, 1.0, 0.0)),
            ];
            let parts = parts.map(|(size, place)| Collider::new(cuboid(size)).at(place));
            let mut barge = Body::new("barge", Shape::Compound(parts.into())).mass(mass);
            (barge.locked_position[1], barge.locked_rotation) = (true, [true; 3]);
            let cargo =
                Body::new("crate", cuboid(xyz(2.0, 1.0, 2.0))).mass(20.0).at(xyz(1.5, 0.5, 0.0));
            let scene = Scene::new(420)
                .rides(true)
                .with_body(barge.moving(DVec3::X * speed))
                .with_body(cargo.moving(DVec3::X * speed))
                .with_player(idle_player(DVec3::ZERO).starting_at(10, Command::walk(1.0, 0.0)));
            Case::new(scene, draw.yaw()).given(speed)
        },
        |run, speed, record| {
            let [barge, cargo] = ["barge", "crate"].map(|name| run.track(name));
            record.figure("pace_share", (cargo[40].velocity.x - barge[40].velocity.x) / 4.0);
            record.figure("speed_gained", (barge[420].velocity.x - speed).abs());
        },
    )
    .rules(&["loose-decks"])
    .figure(number("pace_share").within(1.0, 0.01))
    // Its 500 N would add 0.6 m/s or more.
    .figure(speed("speed_gained").at_most(0.1))
    .build()
}

fn roundabouts() -> Probe {
    simulated(
        "roundabouts",
        "A roundabout with no friction keeps its spin under a rider who has a mass and stands still",
        |draw| {
            let (spin, rate) = (draw.range(0.5, 2.0), any_rate(draw));
            let deck = Body::new("deck", cylinder(2.0, 0.05)).mass(draw.scale(50.0, 300.0));
            let rider = idle_player(draw.level_direction() * draw.range(0.8, 1.6));
            let scene = Scene::new(8 * rate)
                .rate(rate)
                .rides(true)
                .with_body(deck.at(DVec3::NEG_Y * 0.05).spinning(DVec3::Y * spin))
                .with_joint(hinge(None, "deck", DVec3::ZERO, DVec3::Y))
                .with_player(of_mass(rider, draw.range(40.0, 120.0)));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            let boarded = run.track("deck")[run.scene.rate as usize].spin.y;
            record.figure("spin_left", run.end("deck").spin.y / boarded);
        },
    )
    .rules(&["loose-decks"])
    .figure(number("spin_left").within(1.0, 0.01))
    .build()
}

fn pallets() -> Probe {
    simulated(
        "pallets",
        "A player with a mass steps on to a pallet and does not kick it away, though a stride ends \
         just as they touch",
        |draw| {
            // The foot, of radius 0.3, meets an edge 0.1 below its centre.
            let touch = 0.08_f64.sqrt() + draw.range(0.0, 0.002);
            let edge = (10 + draw.below(20)) as f64 * 4.0 / 60.0 + touch;
            let pallet =
                Body::new("pallet", cuboid(xyz(2.0, 0.2, 2.0))).mass(draw.range(20.0, 60.0));
            let walker = of_mass(player(DVec3::ZERO, Command::walk(1.0, 0.0)), 80.0);
            let scene =
                on_ground(50).with_body(pallet.at(xyz(edge + 1.0, 0.1, 0.0))).with_player(walker);
            Case::new(scene, draw.yaw())
        },
        |run, (), record| record.figure("moved", run.travel("pallet").length()),
    )
    .rules(&["loose-decks"])
    .figure(metres("moved").at_most(0.05))
    .build()
}
