//! The cases of a level's sweep: some props thrown, or a player let loose.

use firkin_harness::Draw;
use glam::{DVec3, Vec3};
use serde::Serialize;

use super::survey::Survey;
use crate::oracle::{Bounds, Solid, depth};
use crate::probes::kit::{Draws, KINDS};
use crate::scene::{Body, BodyKind, Player, Scene, names};
use crate::worlds::{aim, spin, wanderer};

const THROW_SECONDS: u32 = 4;
const WALK_SECONDS: u32 = 10;
/// In m/s.
const THROWS: [f64; 2] = [1.0, 60.0];
/// Metres from its start within which a prop is aimed.
const RANGE: f64 = 8.0;
/// A case has only so many of the level's own loose props, those nearest to its start.
const MOST_PROPS: usize = 24;

/// What a case adds to the level.
#[derive(Serialize)]
pub struct Visit {
    pub start: Vec3,
    seconds: u32,
    props: Vec<Body>,
    players: Vec<Player>,
}

impl Visit {
    pub fn of_props(draw: &mut Draw, survey: &Survey) -> Self {
        let start = draw.pick(survey.starts());
        let mut props: Vec<Body> = Vec::new();
        for index in 0..draw.pick(&[1, 1, 2, 3]) {
            let (kind, size) = (draw.below(KINDS), draw.scale(0.015, 0.4));
            let hand = start.as_dvec3()
                + DVec3::Y * draw.range(0.5, 1.6)
                + draw.level_direction() * f64::from(index);
            let name = unused(survey, &format!("prop{index}"));
            let prop = Body::new(name, draw.shape(kind, size / 2.0, size))
                .at(hand)
                .turned(draw.rotation());
            let speed = draw.scale(THROWS[0], THROWS[1]);
            let [velocity, _] =
                aim(target(draw, survey, hand) - hand, speed, survey.scene.gravity.into());
            let spin = spin(draw, &prop) * draw.pick(&[0.0, 0.3]);
            let prop =
                prop.moving(velocity).spinning(spin).restitution(draw.pick(&[0.0, 0.0, 0.3, 0.7]));
            let solid = |it: &Body| Solid::of_shape(&it.shape, it.position, it.rotation);
            let is_in_sight = survey.walls.is_open(start.as_dvec3() + DVec3::Y * 0.3, hand);
            let mut others = props.iter().chain(&survey.scene.bodies).flat_map(Solid::all_of);
            if is_in_sight
                && survey.walls.nearest(&solid(&prop), 0.0).is_none()
                && others.all(|other| depth(&solid(&prop), &other) == 0.0)
            {
                props.push(prop);
            }
        }
        Self { start, seconds: THROW_SECONDS, props, players: Vec::new() }
    }

    pub fn of_a_player(draw: &mut Draw, survey: &Survey) -> Self {
        // The first cases set out from the spawns themselves.
        let any = draw.pick(survey.starts());
        let start = survey.spawns.get(draw.index() as usize).copied().unwrap_or(any);
        let (player, rate) =
            (Player::new(unused(survey, "player"), start.into()), survey.scene.rate);
        let heading = target(draw, survey, start.into()) - start.as_dvec3();
        let players = vec![wanderer(draw, player, heading, [WALK_SECONDS * rate, rate])];
        Self { start, seconds: WALK_SECONDS, props: Vec::new(), players }
    }

    /// The level with the visitors in it, who are its last things.
    pub fn scene(&self, survey: &Survey) -> Scene {
        let mut scene = Scene { ticks: self.seconds * survey.scene.rate, ..survey.scene.clone() };
        let distance = |body: &Body| body.position.distance(self.start).to_bits();
        let loose = scene.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic);
        let mut distances: Vec<_> = loose.map(distance).collect();
        distances.sort_unstable();
        if let Some(&too_far) = distances.get(MOST_PROPS) {
            let is_near = |body: &Body| body.kind != BodyKind::Dynamic || distance(body) < too_far;
            let near = scene.bodies.iter().filter(|body| is_near(body));
            let kept = survey
                .scene
                .joined_to(near.filter(|it| it.kind == BodyKind::Dynamic).map(|it| &it.name));
            scene.bodies.retain(|body| is_near(body) || kept.contains(&body.name));
            scene.drop_loose_joints();
        }
        scene.bodies.extend(self.props.iter().cloned());
        scene.players.clone_from(&self.players);
        scene
    }

    pub fn visitors(&self) -> usize {
        self.props.len() + self.players.len()
    }
}

fn unused(survey: &Survey, name: &str) -> String {
    let mut name = name.to_owned();
    while names(&survey.scene).any(|taken| taken == name) {
        name.push('_');
    }
    name
}

/// A corner or an edge of the level nearby, where faults are likeliest; or any way at all.
fn target(draw: &mut Draw, survey: &Survey, from: DVec3) -> DVec3 {
    let near = Bounds::of_points([from]).grown(RANGE);
    let triangles = survey.walls.triangles_in(&near);
    if triangles.is_empty() || draw.chance(0.3) {
        return from + draw.direction() * RANGE / 2.0;
    }
    let mut corners = draw.pick(&triangles);
    corners.rotate_left(draw.below(3));
    corners[0]
        .lerp(corners[1], draw.pick(&[0.0, 1.0, 1.0]) * draw.unit())
        .clamp(near.low, near.high)
}
