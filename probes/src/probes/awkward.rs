//! Awkward shapes and loads, over sizes as well as poses: thin, long, small, fast, tall and heavy.

use firkin_harness::{Draw, Probe, ProbeBuilder};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, Scene, Shape};

pub fn probes() -> Vec<Probe> {
    vec![
        discs(),
        coins(),
        cylinders(),
        rods(),
        plates(),
        hull_drops(),
        fast_boxes(),
        spinners(),
        flat_landings(),
        small_on_large(),
        heavy_loads(),
        tall_stacks(),
    ]
}

/// `shape`, turned any way and spinning, let fall on any floor from as high as `height`.
fn tumbling(draw: &mut Draw, shape: Shape, height: f64, spin: f64) -> Case {
    // Nearly flat is the hardest landing, since the far side comes down twice as fast.
    let rotation = match draw.chance(0.3) {
        true => turn(draw.level_direction(), draw.scale(1e-3, 0.3)),
        false => draw.rotation(),
    };
    let body = Body::new("body", shape).turned(rotation).at(draw.point_within(DVec3::ONE));
    let body = lowest_at(body, draw.range(0.05, height))
        .moving(draw.level_direction() * draw.range(0.0, 2.0))
        .spinning(draw.direction() * draw.range(0.0, spin));
    Case::new(on_any_floor(draw, 180).with_body(body), draw.yaw())
}

fn landing(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case,
    depth: f64,
) -> ProbeBuilder<Case> {
    held_to(name, about, generate, depth).figure(number("energy_gain").at_most(0.01))
}

/// It records `energy_gain` too, and leaves its limit to the caller.
fn held_to(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case,
    depth: f64,
) -> ProbeBuilder<Case> {
    simulated(name, about, generate, |run, (), record| {
        record.figure("depth", run.depth("body"));
        record.figure("energy_gain", run.energy_gain());
    })
    .cases(24, 400, 40_000)
    .rules(&["awkward-bodies"])
    .figure(metres("depth").at_most(depth))
}

fn discs() -> Probe {
    let about = "Discs from a coin to a millstone, 10 to 60 times as wide as thick, fall up to 2 m";
    let generate = |draw: &mut Draw| {
        let radius = draw.scale(0.04, 1.2);
        let shape = cylinder(radius, radius / draw.scale(10.0, 60.0));
        tumbling(draw, shape, 2.0, 8.0)
    };
    landing("discs", about, generate, 0.003).build()
}

fn coins() -> Probe {
    let about = "A disc is set whirling on its rim at up to 60 rad/s";
    let generate = |draw: &mut Draw| {
        let (tilt, pace) = (turn(DVec3::X, draw.range(0.9, 1.4)), draw.range(20.0, 60.0));
        let body = Body::new("body", cylinder(draw.range(0.1, 0.3), 0.02)).turned(tilt);
        let body = lowest_at(body, 0.0).spinning((DVec3::Y + tilt * DVec3::Y * 0.3) * pace);
        Case::new(on_ground(300).with_body(body), draw.yaw())
    };
    let probe = held_to("coins", about, generate, 0.003).cases(24, 100, 10_000);
    probe.figure(number("energy_gain").at_most(1e-4)).build()
}

fn cylinders() -> Probe {
    let about = "Cylinders whose radius and half length are each 0.03 to 2 m fall up to 3 m";
    let generate = |draw: &mut Draw| {
        let shape = cylinder(draw.scale(0.03, 2.0), draw.scale(0.03, 2.0));
        tumbling(draw, shape, 3.0, 6.0)
    };
    landing("cylinders", about, generate, 0.004).build()
}

fn rods() -> Probe {
    let about = "Round, capped and square rods 1 to 6 m long and 1 to 10 cm thick fall up to 3 m";
    let generate = |draw: &mut Draw| {
        let (radius, half) = (draw.scale(0.005, 0.05), draw.scale(0.5, 3.0));
        let shapes = [
            capsule(radius, half),
            cylinder(radius, half),
            cuboid(xyz(radius, half, radius) * 2.0),
        ];
        let shape = shapes[draw.index() as usize % 3].clone();
        tumbling(draw, shape, 3.0, 6.0)
    };
    landing("rods", about, generate, 0.005).build()
}

fn plates() -> Probe {
    let about = "Plates 0.3 to 4 m wide and 5 to 50 mm thick tumble from as high as 10 m";
    let generate = |draw: &mut Draw| {
        let shape =
            cuboid(xyz(draw.scale(0.3, 4.0), draw.scale(0.005, 0.05), draw.scale(0.3, 4.0)));
        tumbling(draw, shape, 10.0, 8.0)
    };
    landing("plates", about, generate, 0.01).build()
}

fn hull_drops() -> Probe {
    let about = "Rocks, prisms and cones, squat or slender and 0.1 to 2 m across, fall up to 3 m";
    let generate = |draw: &mut Draw| {
        let half = DVec3::from_array([(); 3].map(|()| draw.scale(0.05, 1.0)));
        let shape = draw.hull(half);
        tumbling(draw, shape, 3.0, 6.0)
    };
    landing("hull-drops", about, generate, 0.004).build()
}

fn fast_boxes() -> Probe {
    let about =
        "Boxes 2 to 30 cm across, spinning at up to 50 rad/s, strike the floor at 10 to 100 m/s";
    let generate = |draw: &mut Draw| {
        let size = draw.scale(0.02, 0.3) * (DVec3::ONE + draw.point_within(DVec3::splat(0.4)));
        let way = (draw.level_direction() * draw.range(0.0, 1.5) - DVec3::Y).normalize();
        let body = Body::new("body", cuboid(size)).turned(draw.rotation());
        let body = lowest_at(body, draw.range(0.1, 3.0))
            .moving(way * draw.scale(10.0, 100.0))
            .spinning(draw.direction() * draw.range(0.0, 50.0));
        Case::new(on_any_floor(draw, 20).with_body(body), draw.yaw())
    };
    landing("fast-boxes", about, generate, 0.005).cases(100, 2_000, 200_000).build()
}

fn spinners() -> Probe {
    let about = "Bodies of every shape, 0.1 to 1 m across, spin at up to 40 rad/s as they land";
    let generate = |draw: &mut Draw| {
        let shape = draw.shape(draw.index() as usize % KINDS, 0.05, 0.5);
        tumbling(draw, shape, 1.0, 40.0)
    };
    landing("spinners", about, generate, 0.005).build()
}

fn flat_landings() -> Probe {
    simulated(
        "flat-landings",
        "A plate, a disc, a crate or a cylinder of any size that lands flat stays where it lands",
        |draw| {
            let (width, height) = (draw.scale(0.05, 3.0), draw.scale(0.005, 1.5));
            let height = greatest([height * width, 0.002]);
            let shape = match draw.index() % 2 {
                0 => cuboid(xyz(width, height, draw.range(0.5, 1.0) * width)),
                _ => cylinder(width / 2.0, height / 2.0),
            };
            let body = Body::new("body", shape).turned(turn(DVec3::Y, draw.yaw()));
            let body = lowest_at(body.at(draw.point_within(DVec3::ONE)), draw.scale(0.01, 5.0));
            Case::new(on_any_floor(draw, 120).with_body(body), draw.yaw())
        },
        |run, (), record| {
            let (start, end) = (run.track("body")[0], run.end("body"));
            record.figure("depth", run.depth("body"));
            record.figure("drift", run.travel("body").with_y(0.0).length());
            record
                .figure("turned", 2.0 * (end.rotation * start.rotation.conjugate()).xyz().length());
            record.figure("asleep", end.sample.asleep);
        },
    )
    .cases(24, 400, 40_000)
    .rules(&["awkward-bodies"])
    .figure(metres("depth").at_most(0.001))
    .figure(metres("drift").at_most(0.001))
    .figure(firkin_harness::Figure::new("turned", "rad").at_most(0.002))
    .figure(fact("asleep"))
    .build()
}

fn small_on_large() -> Probe {
    let about = "Bodies 1 to 20 cm across fall on a loose slab or drum 10 to 400 m wide";
    let generate = |draw: &mut Draw| {
        let (width, thickness) = (draw.scale(10.0, 400.0), draw.scale(0.1, 4.0));
        let large = match draw.chance(0.5) {
            true => cuboid(xyz(width, thickness, width)),
            false => cylinder(width / 2.0, thickness / 2.0),
        };
        let size = draw.scale(0.005, 0.1);
        let small = Body::new("body", draw.shape(draw.index() as usize % KINDS, 0.6 * size, size));
        let small = small.turned(draw.rotation()).at(draw.level_direction() * (0.25 * width));
        let scene = Scene::new(120)
            .with_map(crate::scene::MapPiece::bound(DVec3::Y).at(DVec3::NEG_Y * thickness))
            .with_body(Body::new("large", large).at(DVec3::NEG_Y * (thickness / 2.0)))
            .with_body(lowest_at(small, draw.range(0.01, 1.5)));
        Case::new(scene, draw.yaw())
    };
    simulated("small-on-large", about, generate, |run, (), record| {
        record.figure("depth", run.deepest());
        record.figure("lowest", run.least("body", |moment| moment.position.y));
    })
    .cases(20, 300, 30_000)
    .rules(&["awkward-bodies"])
    .figure(metres("depth").at_most(0.004))
    .figure(metres("lowest").at_least(0.0))
    .build()
}

/// A box or a standing cylinder.
fn column(draw: &mut Draw, width: f64, height: f64) -> Shape {
    match draw.chance(0.5) {
        true => cuboid(xyz(width, height, width)),
        false => cylinder(width / 2.0, height / 2.0),
    }
}

fn heavy_loads() -> Probe {
    simulated(
        "heavy-loads",
        "A load 100 times the mass of the one or two bodies under it is let down on them",
        |draw| {
            let (width, mass) = (draw.scale(0.2, 2.0), draw.scale(0.5, 50.0));
            let (mut scene, mut top) = (on_any_floor(draw, 240), 0.0);
            for level in 0..1 + draw.below(2) {
                let height = width * draw.range(0.3, 1.0);
                let bearer = Body::new(format!("bearer{level}"), column(draw, width, height));
                scene = scene.with_body(lowest_at(bearer.mass(mass), top));
                top += height;
            }
            let size = width * draw.range(0.7, 2.0);
            let load = Body::new("load", column(draw, size, size)).mass(100.0 * mass);
            let load = load.turned(turn(DVec3::Y, draw.yaw()));
            let load = load.at(draw.level_direction() * (width * draw.range(0.0, 0.1)));
            Case::new(scene.with_body(lowest_at(load, top + draw.scale(1e-4, 0.05))), draw.yaw())
        },
        record_standing,
    )
    .cases(12, 200, 20_000)
    .rules(&["awkward-bodies"])
    .figure(metres("depth").at_most(0.005))
    .figure(metres("settled_depth").at_most(0.005))
    .figure(metres("drift").at_most(0.01))
    .figure(number("energy_gain").at_most(0.01))
    .figure(fact("asleep"))
    .build()
}

fn tall_stacks() -> Probe {
    simulated(
        "tall-stacks",
        "Ten to twenty crates or cylinders, 0.3 to 1.5 m wide, are stacked a little out of line",
        |draw| {
            let width = draw.scale(0.3, 1.5);
            let height = width * draw.range(0.5, 1.0);
            let (shape, mut scene) = (column(draw, width, height), on_any_floor(draw, 480));
            for level in 0..10 + draw.below(11) {
                let at = draw.point_within(DVec3::splat(0.02 * width));
                let body = Body::new(format!("level{level}"), shape.clone()).at(at);
                let body = body.turned(turn(DVec3::Y, draw.either_way(0.1)));
                scene = scene.with_body(lowest_at(body, height * level as f64));
            }
            Case::new(scene, draw.yaw())
        },
        record_standing,
    )
    .cases(2, 24, 2_400)
    .rules(&["awkward-bodies"])
    .figure(metres("depth").at_most(0.005))
    .figure(metres("settled_depth").at_most(0.005))
    .figure(metres("drift").at_most(0.05))
    .figure(number("energy_gain").at_most(0.01))
    .figure(fact("asleep"))
    .build()
}

fn record_standing(run: &Run, (): &(), record: &mut firkin_harness::Record) {
    let ends = || run.tracks().iter().map(|track| (track[0], track[track.len() - 1]));
    record.figure("depth", run.deepest());
    record.figure("settled_depth", greatest(ends().map(|(_, end)| end.sample.depth)));
    let drifts = ends().map(|(start, end)| (end.position - start.position).with_y(0.0).length());
    record.figure("drift", greatest(drifts));
    record.figure("energy_gain", run.energy_gain());
    let speed = greatest(ends().map(|(_, end)| end.velocity.length()));
    record.figure("asleep", speed == 0.0);
}
