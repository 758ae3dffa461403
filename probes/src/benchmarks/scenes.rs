//! What the benchmarks are made of. Nothing sleeps in them, but for the sleepers.

use std::f64::consts::TAU;

use firkin_harness::Draw;
use glam::{DQuat, DVec3, Vec3};

use super::{OPERATIONS, TICKS};
use crate::probes::kit::*;
use crate::scene::{Body, Command, MapPiece, Player, Scene};

pub const PROPS: usize = 20;
/// Ticks for a lap of a player's circle, which at 4 m/s makes it 12.7 m across.
pub const LAP: u32 = 600;
const CIRCLE: f64 = 4.0 * (LAP as f64 / 60.0) / TAU;

pub(super) fn draws(seed: u64, scene: &str) -> Draw {
    Draw::new(seed, scene, 0)
}

fn height(x: f64, z: f64) -> f64 {
    0.5 * libm::sin(0.21 * x) * libm::cos(0.17 * z) + 0.15 * libm::sin(0.9 * x + 0.6 * z)
}

/// 64 by 64 cells of a metre, and a player who walks two laps of a circle on them.
pub fn lone_player() -> Scene {
    let mesh = MapPiece::ground(64.0, 1.0).mesh();
    let raised = |at: &Vec3| at.as_dvec3().with_y(height(at.x.into(), at.z.into()));
    let terrain = MapPiece::triangles(mesh.vertices.iter().map(raised), mesh.triangles);
    let start = Player::new("player", xyz(CIRCLE, height(CIRCLE, 0.0) + 0.1, 0.0));
    let player = (0..2 * LAP).fold(start, |player, tick| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(tick) / f64::from(LAP));
        player.starting_at(tick, Command::walk(-sine, cosine))
    });
    Scene::new(TICKS).sleep(false).with_map(terrain).with_player(player)
}

/// Five each of crates, balls, capsules and barrels, some of them in the player's way.
pub fn props(seed: u64) -> Scene {
    let mut draw = draws(seed, "props");
    (0..PROPS).fold(lone_player(), |scene, index| {
        let way = turn(DVec3::Y, TAU * (index as f64 + 1.0) / (PROPS as f64 + 1.0)) * DVec3::X;
        scene.with_body(prop(index, way * (CIRCLE + draw.range(-2.0, 2.0)), &mut draw))
    })
}

/// Over the terrain.
fn prop(index: usize, at: DVec3, draw: &mut Draw) -> Body {
    let barrel = cylinder(BARREL_RADIUS, BARREL_HALF_LENGTH);
    let shapes = [cuboid(DVec3::splat(0.8)), ball(0.4), capsule(0.3, 0.4), barrel];
    let body = Body::new(format!("prop{index}"), shapes[index % 4].clone()).mass(30.0);
    body.turned(draw.rotation()).at(at.with_y(height(at.x, at.z) + 1.2))
}

/// 200 of them, 2.5 m apart on the same terrain, with no player.
pub fn many_props(seed: u64) -> Scene {
    let (mut draw, terrain) =
        (draws(seed, "many-props"), Scene { players: Vec::new(), ..lone_player() });
    grid(200, 2.5)
        .enumerate()
        .fold(terrain, |scene, (index, at)| scene.with_body(prop(index, at, &mut draw)))
}

pub fn props_and_sleepers(seed: u64) -> Scene {
    let middle = xyz(100.0, 0.0, 0.0);
    let yard = props(seed).sleep(true).with_map(MapPiece::ground(128.0, 16.0).at(middle));
    grid(10_000, 1.2).zip(0..).fold(yard, |scene, (place, index)| {
        scene.with_body(named(format!("sleeper{index}"), crate_on(middle + place, 0.6, 20.0)))
    })
}

/// `count` places on the level, in a square about the origin.
pub(super) fn grid(count: u32, spacing: f64) -> impl Iterator<Item = DVec3> {
    let across = (count - 1).isqrt() + 1;
    let along = move |line: u32| (f64::from(line) - f64::from(across - 1) / 2.0) * spacing;
    (0..count).map(move |index| xyz(along(index % across), 0.0, along(index / across)))
}

/// A box and not triangles, as a user of any engine would make a floor.
pub(super) fn on_a_slab(half: f64) -> Scene {
    let slab = plain_box("floor", xyz(-half, -1.0, -half), xyz(half, 0.0, half));
    Scene::new(TICKS).sleep(false).with_body(slab)
}

/// Layers of `across` by `across` bodies of 0.4 to 0.8 m, over a bin of a square metre for each.
pub fn pile(seed: u64, count: u32, across: u32) -> Scene {
    let (mut draw, half) = (draws(seed, "pile"), f64::from(across) / 2.0);
    let bin = fence(half, 1.0).into_iter().zip(0..).fold(on_a_slab(half + 1.0), |scene, wall| {
        let ((low, high), index) = wall;
        scene.with_body(plain_box(&format!("wall{index}"), low, high.with_y(16.0)))
    });
    let layer: Vec<_> = grid(across * across, 0.9).collect();
    (0..count as usize).fold(bin, |scene, index| {
        let [a, b, c] = [(); 3].map(|()| draw.range(0.2, 0.4));
        let shape = match draw.below(4) {
            0 => cuboid(xyz(a, b, c) * 2.0),
            1 => ball(a),
            2 => capsule(0.2, a - 0.19),
            _ => cylinder(a, b),
        };
        let above = DVec3::Y * (0.5 + 0.9 * (index / layer.len()) as f64);
        let at = layer[index % layer.len()] + above + draw.point_within(DVec3::splat(0.04));
        scene.with_body(Body::new(format!("body{index}"), shape).at(at))
    })
}

pub fn pyramid() -> Scene {
    let places = (0..20).flat_map(|row| (0..20 - row).map(move |place| (row, place)));
    places.fold(on_a_slab(20.0), |scene, (row, place)| {
        let base = xyz(f64::from(place) + f64::from(row) / 2.0 - 9.5, row.into(), 0.0);
        scene.with_body(named(format!("cube{row}-{place}"), crate_on(base, 1.0, 100.0)))
    })
}

/// On 32 triangles.
pub fn one_barrel() -> Scene {
    let barrel = lying_barrel().moving(DVec3::X * 2.0);
    Scene::new(180).sleep(false).with_map(MapPiece::ground(16.0, 4.0)).with_body(barrel)
}

fn quad_rotation() -> DQuat {
    turn(DVec3::Y, 0.7) * turn(DVec3::X, 1.1)
}

pub fn quad() -> Scene {
    Scene::new(0).with_map(MapPiece::ground(20.0, 20.0).turned(quad_rotation()))
}

/// The feet and the move of a standing player who starts clear of the [`quad`], and meets it.
pub fn sweeps(seed: u64) -> Vec<(Vec3, Vec3)> {
    let (mut draw, plane) = (draws(seed, "sweeps"), quad_rotation());
    let sweep = |_| {
        let target = plane * draw.point_within(xyz(9.0, 0.0, 9.0));
        let back = plane * draw.point_within(xyz(3.0, 0.0, 3.0)).with_y(draw.range(1.5, 4.0));
        ((target + back - DVec3::Y * 0.9).as_vec3(), (back * -1.5).as_vec3())
    };
    (0..OPERATIONS).map(sweep).collect()
}

fn on_a_plain() -> Scene {
    Scene::new(TICKS).with_map(MapPiece::ground(128.0, 8.0))
}

/// Shoulder to shoulder.
pub fn crowd(seed: u64, count: u32) -> Scene {
    let mut draw = draws(seed, "crowd");
    grid(count, 0.85).zip(0..).fold(on_a_plain(), |scene, (place, index)| {
        let base = place + draw.point_within(xyz(0.02, 0.0, 0.02));
        scene.with_mover(villager(format!("mover{index}"), base))
    })
}

/// 500 cubes of a metre, 4 m apart.
pub fn with_statics(mut scene: Scene) -> Scene {
    for (place, index) in grid(500, 4.0).zip(0..) {
        let is_taken = |mover: &crate::scene::Mover| {
            (mover.position.as_dvec3() - place).with_y(0.0).abs().max_element() < 0.9
        };
        // A mover that stood there starts on top of it instead.
        for mover in scene.movers.iter_mut().filter(|mover| is_taken(mover)) {
            mover.position.y += 1.0;
        }
        let [low, high] = [xyz(-0.5, 0.0, -0.5), xyz(0.5, 1.0, 0.5)].map(|corner| place + corner);
        scene = scene.with_body(plain_box(&format!("box{index}"), low, high));
    }
    scene
}

/// Each walks its own way.
pub fn village(seed: u64) -> Scene {
    let mut draw = draws(seed, "village");
    with_statics(grid(12, 12.0).zip(0..).fold(on_a_plain(), |scene, (place, index)| {
        let mover = villager(format!("mover{index}"), place);
        scene.with_mover(mover.moving(draw.level_direction() * 1.5))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::{gap, least};
    use crate::simulation::player_solid;

    #[test]
    fn the_scenes_have_the_sizes_that_their_names_promise() {
        let triangles = |scene: Scene| scene.map[0].mesh().triangles.len();
        assert_eq!([props(1), one_barrel(), quad()].map(triangles), [64 * 64 * 2, 32, 2]);
        let scenes = [props(1), props_and_sleepers(1), pile(1, 1_000, 8), pyramid(), village(1)];
        assert_eq!(scenes.map(|scene| scene.bodies.len()), [20, 10_020, 1_005, 211, 500]);
        let layers = |scene: Scene| (scene.bodies[scene.bodies.len() - 1].position.y / 0.9) as u32;
        assert_eq!([pile(1, 1_000, 8), pile(1, 10_000, 25)].map(layers), [15, 15]);
    }

    #[test]
    fn no_prop_starts_in_another_and_every_sweep_goes_from_clear_of_the_quad_to_past_it() {
        let solids: Vec<_> = props(1).bodies.iter().map(solid).collect();
        for (place, one) in solids.iter().enumerate() {
            assert!(least(solids[..place].iter().map(|other| gap(one, other))) > 0.0);
        }
        let normal = quad_rotation() * DVec3::Y;
        for (feet, motion) in sweeps(1) {
            let behind = |feet| player_solid(feet, false).extent(-normal);
            assert!(behind(feet) < 0.0 && behind(feet + motion) > 0.0);
        }
    }
}
