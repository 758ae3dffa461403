//! Capsule sweeps against the map's triangles.

use std::f64::consts::FRAC_PI_2;

use firkin_engine::{Capsule, Error, Hit, World};
use firkin_harness::{Draw, Probe, Record};
use glam::{DQuat, DVec3, Vec3};
use serde::Serialize;

use super::kit::*;
use crate::oracle::{Solid, first_touch, gap, greatest, least, least_gap, separation};
use crate::scene::{MapPiece, Scene};
use crate::simulation;
use crate::view::Ghost;

pub fn probes() -> Vec<Probe> {
    vec![
        touching(
            "sweeps-long",
            "Sweeps of 2 to 10 m that truly touch a turned quad, 2 or 20 m wide",
            |draw| {
                let length = draw.range(2.0, 10.0);
                touching_sweep(draw, length)
            },
        )
        .cases(4_000, 128_822, 12_882_200)
        .build(),
        touching(
            "sweeps-short",
            "Sweeps of 0.12 m that truly touch a turned quad, 2 or 20 m wide",
            |draw| touching_sweep(draw, 0.12),
        )
        .cases(2_000, 11_485, 1_148_500)
        .build(),
        stopping_short(),
        diagonals(),
    ]
}

/// A capsule and its move.
#[derive(Clone, Copy, Serialize)]
pub struct Sweep {
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub motion: Vec3,
}

impl Sweep {
    /// Mostly the upright player, and sometimes any capsule, centred on the origin and not moving.
    pub fn any_capsule(draw: &mut Draw) -> Self {
        let (arm, radius) = match draw.chance(0.7) {
            true => (DVec3::Y * 0.6, 0.3),
            false => (draw.direction() * draw.range(0.0, 0.8), draw.range(0.05, 0.5)),
        };
        Self { ends: [-arm.as_vec3(), arm.as_vec3()], radius: radius as f32, motion: Vec3::ZERO }
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { ends: self.ends.map(|end| (end.as_dvec3() + by).as_vec3()), ..self }
    }

    /// Some point inside the capsule.
    pub fn any_point(&self, draw: &mut Draw) -> DVec3 {
        let on_core = self.ends[0].as_dvec3().lerp(self.ends[1].as_dvec3(), draw.unit());
        on_core + draw.direction() * (f64::from(self.radius) * draw.unit().sqrt())
    }

    /// Where a caller, working in f32, puts it after `fraction` of the move.
    pub fn solid_at(&self, fraction: f32) -> Solid {
        let [start, end] = self.ends.map(|end| (end + self.motion * fraction).as_dvec3());
        Solid::capsule_between(start, end, self.radius.into())
    }

    pub fn capsule(&self) -> Result<Capsule, Error> {
        Capsule::new(self.ends[0], self.ends[1], self.radius)
    }

    pub fn cast(&self, world: &World, record: &mut Record) -> Result<Option<Hit>, Error> {
        let hit = world.solids().sweep(&self.capsule()?, self.motion)?;
        record_hit(hit, record);
        let (ends, radius) = (self.ends, self.radius);
        record.show(Ghost { label: "from", ends, radius, hit: None });
        record.show(Ghost {
            label: if hit.is_some() { "stopped" } else { "missed" },
            ends: ends.map(|end| end + self.motion * hit.map_or(1.0, |hit| hit.fraction)),
            radius,
            hit: hit.map(|hit| [hit.point, hit.normal]),
        });
        Ok(hit)
    }
}

pub fn record_hit(hit: Option<Hit>, record: &mut Record) {
    const COLUMNS: &[&str] =
        &["fraction", "x", "y", "z", "nx", "ny", "nz", "face_nx", "face_ny", "face_nz"];
    if let Some(Hit { fraction, point: p, normal: n, face_normal: f, .. }) = hit {
        record.step(
            0,
            "hit",
            COLUMNS,
            &[fraction, p.x, p.y, p.z, n.x, n.y, n.z, f.x, f.y, f.z].map(Into::into),
        );
    }
}

pub fn triangles(piece: &MapPiece) -> Vec<Solid> {
    let mesh = piece.mesh();
    mesh.triangles
        .iter()
        .map(|corners| {
            Solid::triangle(corners.map(|index| mesh.vertices[index as usize].as_dvec3()))
        })
        .collect()
}

pub fn gap_to(capsule: &Solid, triangles: &[Solid]) -> f64 {
    least(triangles.iter().map(|triangle| gap(capsule, triangle)))
}

/// The fraction of the first true touch, or infinity.
pub fn true_touch(sweep: &Sweep, triangles: &[Solid]) -> f64 {
    let start = sweep.solid_at(0.0);
    least(
        triangles
            .iter()
            .filter_map(|triangle| first_touch(&start, sweep.motion.as_dvec3(), triangle)),
    )
}

/// Walls and floors are common, since an upright capsule is exactly parallel or square to them.
fn any_quad(draw: &mut Draw) -> MapPiece {
    let (size, yaw) = (draw.pick(&[2.0, 20.0]), turn(DVec3::Y, draw.yaw()));
    let rotation = match draw.below(8) {
        0 => yaw,
        1 | 2 => yaw * turn(DVec3::X, FRAC_PI_2),
        3 => yaw * turn(DVec3::X, FRAC_PI_2 + draw.scale(1e-7, 1e-2)),
        _ => draw.rotation(),
    };
    MapPiece::ground(size, size).turned(rotation).at(draw.point_within(DVec3::splat(5.0)))
}

/// A sweep of `length` that starts clear of a quad and touches it, at any angle down to a graze.
fn touching_sweep(draw: &mut Draw, length: f64) -> Case<Sweep> {
    let quad = any_quad(draw);
    let (corners, triangles) = (quad.mesh().vertices, triangles(&quad));
    let plane: DQuat = quad.rotation.as_dquat();
    loop {
        let on_edge = draw.chance(0.3);
        let (u, v) = (draw.unit(), if on_edge { draw.pick(&[0.0, 1.0]) } else { draw.unit() });
        let (u, v) = if draw.chance(0.5) { (u, v) } else { (v, u) };
        let [a, b, c] = [0, 1, 2].map(|index| corners[index].as_dvec3());
        let target = a + (b - a) * u + (c - a) * v;
        let is_shallow = draw.chance(0.3);
        let way = match is_shallow {
            true => (plane
                * draw.level_direction().with_y(draw.scale(1e-4, 0.3) * draw.pick(&[-1.0, 1.0])))
            .normalize(),
            false => draw.direction(),
        };
        // From far off, find the touch; then start a random part of the length before it.
        let capsule = Sweep::any_capsule(draw);
        // Aimed by a point inside it, a capsule on a shallow way nearly always meets an edge head on.
        let facing = plane * DVec3::Y;
        let aimed = match is_shallow && draw.chance(0.5) {
            true => capsule.solid_at(0.0).support(facing * facing.dot(way).signum()) - way * 0.01,
            false => capsule.any_point(draw),
        };
        let from_afar =
            Sweep { motion: (way * 32.0).as_vec3(), ..capsule.moved(target - aimed - way * 32.0) };
        let to_touch = 32.0 * true_touch(&from_afar, &triangles);
        if to_touch.is_finite() {
            let sweep = Sweep {
                motion: (way * length).as_vec3(),
                ..from_afar.moved(way * (to_touch - length * draw.unit()))
            };
            if gap_to(&sweep.solid_at(0.0), &triangles) > 5e-5
                && true_touch(&sweep, &triangles) <= 1.0
            {
                return Case::new(Scene::new(0).with_map(quad), 0.0).given(sweep);
            }
        }
    }
}

const ON_FACE: &str = "a touch on a face";
const ON_EDGE: &str = "a touch on an edge or a corner";
const GRAZE: &str = "a graze of under a degree";

fn touching(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<Sweep>,
) -> firkin_harness::ProbeBuilder<Case<Sweep>> {
    queried(name, about, generate, |world, case, record| {
        let (sweep, triangles) = (&case.given, triangles(&case.scene.map[0]));
        let hit = match crate::peer::chosen() {
            Some(peer) => peer.sweep(&case.scene, sweep.ends, sweep.radius, sweep.motion),
            None => sweep.cast(world, record)?.map(|hit| hit.fraction),
        };
        record.figure("missed", hit.is_none());
        let fraction = hit.unwrap_or(1.0);
        // The gap is zero again on the far side, so the way there counts too.
        let way_there = (sweep.motion * fraction).as_dvec3();
        let passed_through = -least(
            triangles.iter().map(|triangle| least_gap(&sweep.solid_at(0.0), way_there, triangle)),
        );
        let stop = sweep.solid_at(fraction);
        record.figure("gap_error", greatest([gap_to(&stop, &triangles).abs(), passed_through]));

        let nearest = triangles
            .iter()
            .map(|triangle| separation(&stop, triangle))
            .min_by(|a, b| a.gap.total_cmp(&b.gap));
        if let Some(direction) = nearest.map(|nearest| nearest.direction) {
            let face = case.scene.map[0].rotation.as_dquat() * DVec3::Y;
            record.reach(if direction.dot(face).abs() > 0.999_999 { ON_FACE } else { ON_EDGE });
            if direction.dot(sweep.motion.as_dvec3().normalize()).abs() < 0.017 {
                record.reach(GRAZE);
            }
        }
        Ok(())
    })
    .rules(&["sweep-first-touch"])
    .figure(never("missed"))
    .figure(metres("gap_error").at_most(1e-4))
    .must_reach(ON_FACE)
    .must_reach(ON_EDGE)
    .must_reach(GRAZE)
}

fn stopping_short() -> Probe {
    queried(
        "sweeps-clear",
        "Sweeps that end, or pass, between 0.01 mm and 10 cm from a quad report no hit",
        |draw| loop {
            let mut case = touching_sweep(draw, 4.0);
            let (sweep, triangles) = (case.given, triangles(&case.scene.map[0]));
            let closest = |sweep: &Sweep| {
                least(triangles.iter().map(|triangle| {
                    least_gap(&sweep.solid_at(0.0), sweep.motion.as_dvec3(), triangle)
                }))
            };
            let margin = draw.scale(1e-5, 0.1);
            case.given = match draw.chance(0.5) {
                true => Sweep {
                    motion: sweep.motion * (true_touch(&sweep, &triangles) - margin) as f32,
                    ..sweep
                },
                false => {
                    Sweep { radius: sweep.radius + (closest(&sweep) - margin) as f32, ..sweep }
                }
            };
            if case.given.radius > 0.01 && (1e-5..0.1).contains(&closest(&case.given)) {
                return case;
            }
        },
        |world, case, record| {
            let hit = case.given.cast(world, record)?;
            record.figure("false_hit", hit.is_some());
            Ok(())
        },
    )
    .cases(500, 4_000, 400_000)
    .rules(&["sweep-first-touch"])
    .figure(never("false_hit"))
    .build()
}

fn diagonals() -> Probe {
    queried(
        "sweep-diagonals",
        "A sweep stops at the same place, with the same normal, whichever diagonal splits a quad",
        |draw| loop {
            // Corners on a grid of 1/64 m are exact in f32, so the quad is exactly flat.
            let [origin, u, v] =
                [(); 3].map(|()| (draw.point_within(DVec3::splat(3.0)) * 64.0).round() / 64.0);
            let quad = MapPiece::triangles(
                [origin, origin + u, origin + u + v, origin + v],
                [[0, 1, 2], [0, 2, 3]],
            );
            let (capsule, motion) =
                (Sweep::any_capsule(draw), draw.direction() * draw.range(2.0, 10.0));
            let target = origin + (u + v) * draw.unit() + u * draw.either_way(0.05);
            let sweep = Sweep {
                motion: motion.as_vec3(),
                ..capsule.moved(target - capsule.any_point(draw) - motion * draw.unit())
            };
            if u.cross(v).length() > 0.5
                && gap_to(&sweep.solid_at(0.0), &triangles(&quad)) > 0.001
                && true_touch(&sweep, &triangles(&quad)) < 1.0
            {
                return Case::new(Scene::new(0).with_map(quad), 0.0).given(sweep);
            }
        },
        |world, case, record| {
            let corners =
                case.scene.map[0].mesh().vertices.into_iter().map(|corner| corner.as_dvec3());
            let other = simulation::world(
                &Scene::new(0).with_map(MapPiece::triangles(corners, [[0, 1, 3], [1, 2, 3]])),
            )?;
            match (case.given.cast(world, record)?, case.given.cast(&other, record)?) {
                (Some(a), Some(b)) => {
                    record.figure(
                        "stop_difference",
                        (a.fraction - b.fraction).abs() * case.given.motion.length(),
                    );
                    record.figure("normal_difference", a.normal.distance(b.normal));
                }
                _ => record.fail("a sweep that touches the quad missed it"),
            }
            Ok(())
        },
    )
    .cases(500, 4_000, 400_000)
    .rules(&["sweep-first-touch"])
    .figure(metres("stop_difference").at_most(1e-4))
    .figure(number("normal_difference").at_most(1e-3))
    .build()
}
