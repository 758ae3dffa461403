//! The maps of generated worlds. Each has its floor at about y = 0, and is `half` wide from the middle.

use std::f64::consts::{FRAC_PI_2, TAU};

use firkin_harness::Draw;
use glam::{DVec2, DVec3};

use super::features::Feature;
use crate::oracle::{Bounds, Limited};
use crate::probes::kit::{Draws, turn};
use crate::scene::{Body, BodyKind, MapPiece, Scene, Shape};

/// Along one side of a terrain.
const MOST_CELLS: f64 = 48.0;
/// Metres. No level is finer than this, however small the things on it.
const FINEST_CELL: f64 = 0.02;

/// Gives the space that things may start in: a room's inside, or everywhere.
pub fn build(draw: &mut Draw, place: Feature, half: f64, scene: &mut Scene) -> Bounds {
    let floor = |draw: &mut Draw| MapPiece::ground(8.0 * half, half * draw.pick(&[8.0, 2.0, 0.5]));
    let size = DVec3::new(half, half * draw.range(0.5, 1.0), half * draw.range(0.6, 1.0)) * 2.0;
    scene.map = match place {
        Feature::Floor => vec![floor(draw)],
        Feature::MeshRoom => vec![inside_out(MapPiece::block(size).at(DVec3::Y * size.y / 2.0))],
        Feature::BlockRoom => {
            slabs(draw, size).map(|(size, at)| MapPiece::block(size).at(at)).collect()
        }
        Feature::BodyRoom => {
            let wall = |((size, at), index): ((DVec3, _), u32)| {
                let shape = Shape::Box { size: size.as_vec3() };
                Body::new(format!("wall{index}"), shape).kind(BodyKind::Fixed).at(at)
            };
            scene.bodies.extend(slabs(draw, size).zip(0..).map(wall));
            Vec::new()
        }
        Feature::BoundRoom => {
            let bound = |out: DVec3| MapPiece::bound(-out).at((out + DVec3::Y) * size / 2.0);
            outwards().map(bound).collect()
        }
        Feature::Terrain => vec![terrain(draw, half)],
        Feature::Stairs => stairs(draw, half).into_iter().chain([floor(draw)]).collect(),
        Feature::Gully => {
            let [left, right] = [(); 2].map(|()| half * draw.scale(0.05, 3.0));
            let profile = [[-half, left], [0.0, 0.0], [half, right]].map(DVec2::from);
            vec![
                extruded(&profile, 3.0 * half).turned(turn(DVec3::X, draw.pick(&[0.0, 0.0, 0.05]))),
            ]
        }
        Feature::Funnel => vec![funnel(draw, half), floor(draw).at(DVec3::NEG_Y * half * 0.5)],
        Feature::Bend => vec![bend(draw, half)],
        Feature::ThinWalls => {
            let walls: Vec<_> = (0..1 + draw.below(4)).map(|_| thin_wall(draw, half)).collect();
            walls.into_iter().chain([floor(draw)]).collect()
        }
        Feature::Clutter => {
            let blocks: Vec<_> = (0..2 + draw.below(8)).map(|_| obstacle(draw, half)).collect();
            blocks.into_iter().chain([floor(draw)]).collect()
        }
        _ => Vec::new(),
    };
    let rooms = [Feature::MeshRoom, Feature::BlockRoom, Feature::BodyRoom, Feature::BoundRoom];
    let corner = if rooms.contains(&place) { size / 2.0 } else { DVec3::INFINITY };
    let middle = DVec3::Y * size.y / 2.0;
    Bounds { low: middle - corner, high: middle + corner }
}

fn outwards() -> impl Iterator<Item = DVec3> {
    DVec3::AXES.into_iter().flat_map(|axis| [-axis, axis])
}

fn inside_out(piece: MapPiece) -> MapPiece {
    let mesh = piece.mesh();
    let triangles = mesh.triangles.into_iter().map(|[a, b, c]| [a, c, b]);
    MapPiece::triangles(mesh.vertices.into_iter().map(DVec3::from), triangles)
}

/// The size and the centre of each side of a room. They overlap at its edges.
fn slabs(draw: &mut Draw, room: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> + use<> {
    let thickness = draw.scale(0.005, 1.0);
    outwards().map(move |out| {
        let size = (room + 2.0 * thickness) * (1.0 - out.abs()) + out.abs() * thickness;
        (size, DVec3::Y * room.y / 2.0 + out * (room + thickness) / 2.0)
    })
}

/// Rolling hills, with any roughness on top.
fn terrain(draw: &mut Draw, half: f64) -> MapPiece {
    let cell = (4.0 * half / draw.scale(3.0, MOST_CELLS).round()).at_least(FINEST_CELL);
    let (hills, wave) = (draw.scale(0.01, 0.6), half * draw.scale(0.1, 1.0));
    let (roughness, phase) = (draw.scale(1e-4, 0.4), draw.range(0.0, TAU));
    // One draw seeds every bump, so that a hunt has the rest of the world to vary.
    let mut bumps = Draw::new(0, "terrain", draw.below(1 << 20) as u64);
    let flat = MapPiece::ground(4.0 * half, cell).mesh();
    let raised = flat.vertices.iter().map(|it| it.as_dvec3()).map(|at| {
        let hill = libm::sin(at.x / wave + phase) * libm::cos(at.z / wave);
        at.with_y(hills * wave * hill + cell * bumps.either_way(roughness))
    });
    MapPiece::triangles(raised, flat.triangles)
}

/// A profile in x and y, open above as it runs towards +x, drawn out along z.
fn extruded(profile: &[DVec2], half_length: f64) -> MapPiece {
    let vertices = profile.iter().flat_map(|at| [at.extend(-half_length), at.extend(half_length)]);
    let quads = (0..profile.len() as u32 - 1).map(|index| 2 * index);
    MapPiece::triangles(vertices, quads.flat_map(|at| [[at, at + 1, at + 3], [at, at + 3, at + 2]]))
}

fn stairs(draw: &mut Draw, half: f64) -> Vec<MapPiece> {
    let (tread, steps) = (draw.scale(0.15, 1.0).at_most(half / 3.0), 2 + draw.below(8));
    let rise = draw.range(0.02, 0.4).at_most(1.5 * tread);
    let noses = (0..steps)
        .map(|step| DVec2::new(step as f64 * tread - half / 2.0, (step + 1) as f64 * rise));
    if draw.chance(0.5) {
        let block = |nose: DVec2| {
            let length = (2.0 * half - nose.x).at_least(tread);
            MapPiece::block(DVec3::new(length, rise, 2.0 * half))
                .at((nose + DVec2::new(length, -rise) / 2.0).extend(0.0))
        };
        return noses.map(block).collect();
    }
    let mut profile: Vec<_> = noses.flat_map(|nose| [nose - DVec2::Y * rise, nose]).collect();
    profile.push(profile[profile.len() - 1] + DVec2::X * half);
    vec![extruded(&profile, half)]
}

/// A cone of any number of sides, open at its throat or all but closed.
fn funnel(draw: &mut Draw, half: f64) -> MapPiece {
    let (sides, throat, height) =
        (3 + draw.below(22) as u32, half * draw.scale(0.002, 0.4), half * draw.scale(0.2, 2.0));
    let vertices = (0..sides).flat_map(|side| {
        let out = turn(DVec3::Y, TAU * f64::from(side) / f64::from(sides)) * DVec3::X;
        [out * throat, out * 1.5 * half + DVec3::Y * height]
    });
    let quad = |side: u32| {
        let (own, next) = (2 * side, 2 * ((side + 1) % sides));
        [[own, own + 1, next + 1], [own, next + 1, next]]
    };
    MapPiece::triangles(vertices, (0..sides).flat_map(quad))
}

/// A half pipe with a flat bottom, coarse or smooth.
fn bend(draw: &mut Draw, half: f64) -> MapPiece {
    let (facets, radius) = (draw.scale(2.0, 24.0) as u32, half * draw.range(0.2, 0.9));
    let side = (0..=facets).map(|facet| {
        let (sine, cosine) = libm::sincos(FRAC_PI_2 * f64::from(facet) / f64::from(facets));
        DVec2::new(half - radius + radius * sine, radius * (1.0 - cosine))
    });
    let side: Vec<_> = side.chain([DVec2::new(half, 2.0 * half)]).collect();
    let mirrored = side.iter().rev().map(|at| DVec2::new(-at.x, at.y));
    extruded(&mirrored.chain(side.iter().copied()).collect::<Vec<_>>(), 3.0 * half)
}

/// Upright, or leaning by anything from a hair to a lot.
fn leaning(draw: &mut Draw) -> glam::DQuat {
    let lean = draw.scale(0.002, 0.6) * draw.pick(&[0.0, 1.0, -1.0]);
    turn(DVec3::Y, draw.pick(&[0.0, 1.0, 1.0]) * draw.range(0.0, TAU)) * turn(DVec3::Z, lean)
}

/// A single quad, or a block from 1 mm thick.
fn thin_wall(draw: &mut Draw, half: f64) -> MapPiece {
    let (height, thickness) = (half * draw.range(0.5, 1.5), draw.scale(0.001, 0.3));
    let wall = match draw.chance(0.5) {
        true => extruded(&[DVec2::NEG_Y * height, DVec2::Y * height], half),
        false => MapPiece::block(DVec3::new(thickness, 2.0 * height, 2.0 * half)),
    };
    wall.turned(leaning(draw)).at(draw.point_within(DVec3::new(half, 0.0, half)))
}

/// A sill, a ceiling, a wall or a post.
fn obstacle(draw: &mut Draw, half: f64) -> MapPiece {
    let [wide, long] = [(); 2].map(|()| half * draw.range(0.4, 1.6));
    let (at, rotation) = (draw.point_within(DVec3::new(half, 0.0, half)), leaning(draw));
    let (low, thin) = (draw.scale(0.01, 0.6), draw.scale(0.02, 1.0));
    match draw.below(4) {
        0 => MapPiece::block(DVec3::new(wide, 2.0 * low, long)).at(at),
        1 => MapPiece::block(DVec3::new(2.0 * wide, thin, 2.0 * long))
            .at(at.with_y(draw.range(1.25, 2.5) + thin / 2.0)),
        2 => MapPiece::block(DVec3::new(thin, 2.0 * half, 2.0 * long)).turned(rotation).at(at),
        _ => MapPiece::block(DVec3::new(thin, wide, low)).turned(rotation).at(at),
    }
}
