use glam::DVec3;

use super::blame::{self, Broken};
use super::*;
use crate::scene::{Body, BodyKind, MapPiece, Player, Shape};

/// A kinematic ball sinks into the ground whatever the engine does, among bystanders.
fn sinking() -> Scene {
    let ball = |name: &str, at| Body::new(name, Shape::Sphere { radius: 0.503_17 }).at(at);
    let sinker = ball("sinker", DVec3::new(0.012_3, 1.512_7, -0.021)).kind(BodyKind::Kinematic);
    let mut scene = Scene::new(70)
        .with_map(MapPiece::ground(32.0, 8.0))
        .with_map(MapPiece::ground(2.0, 1.0).at(DVec3::new(9.0, 3.0, 9.0)))
        .with_player(Player::new("watcher", DVec3::new(-5.0, 0.0, 0.0)))
        .with_removal(30, "other3");
    for place in 0..6 {
        scene = scene.with_body(ball(
            &format!("other{place}"),
            DVec3::new(3.0, 1.0, 2.0 * f64::from(place)),
        ));
    }
    scene.with_body(sinker.moving(DVec3::new(0.123, -1.013_7, 0.0)).spinning(DVec3::splat(0.77)))
}

fn last(scene: &Scene, column: Column) -> f64 {
    let mut value = 0.0;
    watch(scene, |_, name, sample| {
        if name == "sinker" {
            value = sample.column(column).to_f64();
        }
    });
    value
}

#[test]
fn an_overlap_is_shrunk_to_one_body_a_few_ticks_and_round_numbers() {
    let (scene, high) = (sinking(), Some(0.01));
    let broken = Broken { value: last(&scene, Column::Depth), low: None, high, is_depth: true };
    let small = smallest(&scene, blame::check(&scene, broken).unwrap()).unwrap();
    assert_eq!((names(&small).count(), small.map.len(), small.events.len()), (1, 1, 0));
    let body = &small.bodies[0];
    assert!(small.ticks <= 16, "{}", small.to_toml());
    assert_eq!((body.velocity.to_array(), body.spin.to_array()), ([0.0, -1.0, 0.0], [0.0; 3]));
    assert_eq!(body.shape, Shape::Sphere { radius: 0.5 });
    assert_eq!((small.checks[0].to_string(), small.checks[0].max), ("sinker.depth".into(), high));
    assert!(failure(&small).unwrap().1.start_depth <= START_SLACK);
}

#[test]
fn a_scene_that_fails_on_another_column_keeps_all_that_it_holds() {
    let scene = sinking();
    let value = -last(&scene, Column::Y);
    let broken = Broken { value, low: None, high: Some(-0.5), is_depth: false };
    let check = blame::check(&scene, broken).unwrap();
    assert_eq!(check, Check::at_least("sinker", Column::Y, 0.5).during(70, 70));
    let small = smallest(&scene, check).unwrap();
    assert_eq!((&small.bodies, &small.map), (&scene.bodies, &scene.map));
}

#[test]
fn a_figure_that_is_no_cell_of_the_trace_gets_no_check() {
    for value in [1.0, 0.123_456_789, f64::NAN] {
        let broken = Broken { value, low: None, high: Some(0.0), is_depth: false };
        assert_eq!(blame::check(&sinking(), broken), None);
    }
}

#[test]
fn a_later_start_keeps_each_joint_as_it_stood_and_a_joint_goes_with_its_body() {
    let scene = crate::probes::kit::with_door(Scene::new(60), 0.0);
    let mut scene = crate::probes::kit::with_chain(scene, 2, DVec3::NEG_X, 5.0);
    (scene.bodies[0].spin.y, scene.bodies[0].velocity.z) = (3.0, -1.5);
    let later = edits::begun_at(&scene, 20).unwrap();
    let ends = [&scene, &later].map(|scene| {
        let mut end = Vec::new();
        watch(scene, |tick, _, it| end.extend((tick == scene.ticks).then_some(it.position)));
        end
    });
    assert!(ends[0][0].x.abs() < 0.05, "the door is at its limit");
    assert!(ends[0].iter().zip(&ends[1]).all(|(a, b)| a.distance(*b) < 0.01), "{ends:?}");
    assert_eq!(edits::keeping(&scene, |name| name != "link1").joints.len(), 2);
}
