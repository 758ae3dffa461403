//! One world from its random numbers.

use firkin_harness::Draw;
use glam::DVec3;
use serde::Serialize;

use super::features::{ALTERNATIVES, Feature, Features};
use super::layout::Layout;
use super::places;
use super::things::Maker;
use crate::oracle::Limited;
use crate::probes::kit::Draws;
use crate::scene::{MapPiece, Scene};

/// A world's bodies times its ticks. A large world runs for less time.
const MOST_WORK: usize = 4_000;
const LONG_RUN: f64 = 40.0;

#[derive(Serialize)]
pub struct World {
    pub scene: Scene,
    /// What it was made of. A feature that was picked but found no use is left out.
    #[serde(skip)]
    pub features: Features,
}

pub fn generate(draw: &mut Draw) -> World {
    let picked = Features::pick(draw);
    made_of(draw, picked)
}

/// A short world of a few bodies that always has players, and often has movers and machines.
pub fn generate_with_actors(draw: &mut Draw) -> World {
    use Feature::*;
    let mut picked = Features::pick(draw);
    [One, Some, Many, LongRun, HeavyLoad].into_iter().for_each(|it| picked.remove(it));
    [Few, Players].into_iter().for_each(|it| picked.add(it));
    for (feature, chance) in [(Movers, 0.5), (Lift, 0.15), (Press, 0.15), (Paddle, 0.2)] {
        if !draw.chance(1.0 - chance) {
            picked.add(feature);
        }
    }
    made_of(draw, picked)
}

fn made_of(draw: &mut Draw, picked: Features) -> World {
    let mut maker = Maker::new(draw, picked);
    ALTERNATIVES.iter().flat_map(|group| picked.of(group)).for_each(|it| maker.used.add(it));
    let count = match picked.of("count")[..] {
        [Feature::One] => 1,
        [Feature::Few] => 2 + draw.below(5),
        [Feature::Some] => 7 + draw.below(19),
        _ => 26 + draw.below(75),
    };
    let half = half_width(draw, picked, maker.scale, count);
    let mut scene = settings(draw, &mut maker, picked, count);
    let mut space = places::build(draw, picked.of("place")[0], half, &mut scene);
    let has_a_floor = !scene.map.is_empty() || !scene.bodies.is_empty();
    if has_a_floor && half > 1.0 && maker.uses(draw, Feature::LowCeiling, 1.0) {
        let height = draw.range(1.3, 2.6);
        scene.map.push(
            MapPiece::block(DVec3::new(4.0 * half, 0.2, 4.0 * half)).at(DVec3::Y * (height + 0.1)),
        );
        space.high.y = space.high.y.at_most(height);
    }
    let [friction, restitution] = maker.surface(draw);
    scene.map.iter_mut().for_each(|it| (it.friction, it.restitution) = (friction, restitution));
    let rules = maker.rules(draw, Default::default());
    let rules = (rules.friction_rule, rules.restitution_rule);
    scene.map.iter_mut().for_each(|it| (it.friction_rule, it.restitution_rule) = rules);
    scene.bodies.iter_mut().for_each(|it| (it.friction, it.restitution) = (friction, restitution));

    let mut layout = Layout::new(draw, maker, scene, half, space);
    layout.add_decks();
    let arrangements = picked.of("arrangement");
    for (rank, &arrangement) in arrangements.iter().enumerate() {
        let share = (count + rank) / arrangements.len();
        if share > 0 {
            layout.arrange(arrangement, share);
        }
    }
    layout.add_actors();
    // A load of 1,000 to 1 is asked to hold only at rest.
    if !layout.maker.used.has(Feature::HeavyLoad) {
        layout.add_machines();
        layout.add_joints();
        layout.throw_and_spin();
        layout.add_events();
        layout.add_player_events();
        layout.add_changes();
    }
    let is_far = layout.uses(Feature::FarOut, 1.0);
    let Layout { draw, maker, scene, .. } = layout;
    let away = (draw.level_direction() * draw.scale(500.0, 15_000.0)).round();
    World { scene: if is_far { scene.moved(away) } else { scene }, features: maker.used }
}

fn half_width(draw: &mut Draw, picked: Features, scale: f64, count: usize) -> f64 {
    let has_actors = picked.has(Feature::Players) || picked.has(Feature::Movers);
    let bodies = scale * (2.0 + libm::cbrt(count as f64)) * draw.scale(2.0, 10.0);
    let rods = if picked.has(Feature::Long) { (40.0 * scale).at_most(8.0) } else { 0.0 };
    bodies
        .at_least(rods)
        .at_least(if has_actors { draw.range(3.0, 6.0) } else { 0.0 })
        .at_most(30.0)
}

fn settings(draw: &mut Draw, maker: &mut Maker, picked: Features, count: usize) -> Scene {
    let rate = match picked.of("rate")[..] {
        [Feature::Slowest] => 10,
        [Feature::Slow] => 20 + draw.below(40),
        [Feature::Quick] => 61 + draw.below(180),
        _ => 60,
    };
    let has_actors = picked.has(Feature::Players) || picked.has(Feature::Movers);
    let seconds = draw.scale(0.5, 4.0) * if has_actors { 2.0 } else { 1.0 };
    let ticks = match count <= 6 && maker.uses(draw, Feature::LongRun, 1.0) {
        true => LONG_RUN as usize * rate,
        false => ((seconds * rate as f64) as usize).min(MOST_WORK / count),
    };
    let scene =
        Scene::new(ticks as u32).rate(rate as u32).sleep(!maker.uses(draw, Feature::NoSleep, 1.0));
    let scene = Scene { laws: true, ..scene };
    if maker.uses(draw, Feature::NoGravity, 1.0) { scene.gravity(DVec3::ZERO) } else { scene }
}
