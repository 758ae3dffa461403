//! Heaps of hundreds of bodies, which the engine steps in ways that no generated world is large enough for.

use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::by_laws;
use crate::laws::Kind;
use crate::scene::{Body, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    let about = "Up to 600 bodies of any shape, 4 cm to 3 m across, fall into a heap that may be \
                 shot at, and keep the laws";
    let probe = Probe::new("large-heaps", about, generate, run)
        .scene(Scene::to_generated_toml)
        .view(by_laws::view)
        .cases(1, 6, 600)
        .rules(&["large-islands"]);
    vec![by_laws::with_figures_and_a_tail(probe).build()]
}

fn generate(draw: &mut Draw) -> Scene {
    let (half, count) = (draw.scale(0.02, 1.5), draw.scale(130.0, 600.0) as usize);
    // No shape reaches past twice its greatest half size.
    let (pitch, across) = (4.0 * half, 4 + draw.below(4));
    let ticks = 30.0 + 60.0 * (count.div_ceil(across * across) as f64 * pitch / 4.9).sqrt();
    let ground = MapPiece::ground(100.0 * pitch, 100.0 * pitch / (1 + draw.below(40)) as f64);
    let mut scene = Scene::new(ticks as u32).with_map(ground);
    let restitution = if draw.below(3) == 0 { 0.4 } else { 0.0 };
    for index in 0..count {
        let cell = [index % across, index / (across * across), index / across % across];
        let at = (DVec3::from(cell.map(|it| it as f64)) + DVec3::Y * 0.5) * pitch;
        let kind = draw.below(KINDS);
        let body = Body::new(format!("body{index}"), draw.shape(kind, 0.5 * half, half));
        let at = at + draw.point_within(DVec3::ONE.with_y(0.0) * 0.01 * half);
        scene = scene.with_body(body.at(at).turned(draw.rotation()).restitution(restitution));
    }
    if draw.below(2) == 0 {
        let shot = Body::new("shot", ball(half)).at(xyz(-3.0, 1.0, 1.5) * pitch);
        scene = scene.with_body(shot.moving(DVec3::X * draw.scale(5.0, 100.0)));
    }
    scene
}

fn run(scene: &Scene, record: &mut Record) {
    if let Err(error) = by_laws::record_scene(scene, record, |it| it.kind.describe(Kind::MAP)) {
        record.fail(error);
    }
}
