//! Floors of every make.

use firkin_harness::Draw;
use glam::DVec3;

use super::{Draws, block, cuboid, fixed, xyz};
use crate::scene::{MapForm, MapPiece, Scene};

/// Level at y = 0 and 64 m wide or more: cells of any size, a block, a fixed box or a bound.
pub fn on_any_floor(draw: &mut Draw, ticks: u32) -> Scene {
    let scene = Scene::new(ticks);
    match draw.below(5) {
        0 => scene.with_map(MapPiece::bound(DVec3::Y)),
        1 => scene.with_map(block(xyz(-64.0, -1.0, -64.0), xyz(64.0, 0.0, 64.0))),
        2 => scene.with_body(fixed("floor", cuboid(xyz(128.0, 1.0, 128.0))).at(DVec3::NEG_Y * 0.5)),
        _ => {
            // Finer near the middle, where things land.
            let cell = draw.scale(0.25, 4.0);
            let lines = (-8..=8).map(|line| cell * f64::from(line));
            let lines: Vec<_> = [-64.0].into_iter().chain(lines).chain([64.0]).collect();
            let profile: Vec<_> = lines.iter().map(|&x| (x, 0.0)).collect();
            scene.with_map(shuffled(draw, super::extruded(&profile, &lines)))
        }
    }
}

/// The same triangles in another order, each starting from any of its corners.
pub fn shuffled(draw: &mut Draw, piece: MapPiece) -> MapPiece {
    let mut mesh = piece.mesh();
    draw.shuffle(&mut mesh.triangles);
    for triangle in &mut mesh.triangles {
        triangle.rotate_left(draw.below(3));
    }
    MapPiece { friction: piece.friction, ..MapPiece::new(MapForm::Mesh(mesh)) }
}
