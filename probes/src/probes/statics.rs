//! Stacks that statics says stand, and their twins that it says do not.

use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![crooked_towers(), walls(), stacks_on_slopes()]
}

/// Under 1 for a stack that stands, and over it for one that does not.
fn share_of_the_limit(draw: &mut Draw) -> f64 {
    if draw.index().is_multiple_of(2) { draw.range(0.5, 0.95) } else { draw.range(1.05, 1.15) }
}

/// The most that any body ever shifts, as a share of the `size`, and turns, in radians.
fn stir(run: &Run, size: f64) -> f64 {
    let each = run.tracks().iter().flat_map(|track| {
        track.iter().map(|it| {
            let turn = (it.rotation * track[0].rotation.inverse()).xyz().length() * 2.0;
            it.position.distance(track[0].position) / size + turn
        })
    });
    greatest(each)
}

fn record_stir(run: &Run, &(size, stands): &(f64, bool), record: &mut Record) {
    let stir = stir(run, size);
    record.figure("stir", if stands { stir } else { 0.0 });
    record.figure("as_statics_says", stands == (stir < 0.1));
}

fn crooked_towers() -> Probe {
    simulated(
        "crooked-towers",
        "Up to 30 slabs, 2 cm to 2 m wide and with masses up to 1,000 to 1, each juts out over the last. \
         They do not stir, unless the load on one is past its edge",
        |draw| {
            let (rate, width, count) = (any_rate(draw), draw.scale(0.02, 2.0), 2 + draw.below(29));
            let (share, weakest) = (share_of_the_limit(draw), 1 + draw.below(count - 1));
            let size = xyz(width, width * draw.range(0.1, 0.5), width);
            // From the top down, with the centre of all that is above each.
            let (mut centre, mut load, mut slabs) = (0.0, 0.0, Vec::new());
            for place in 0..count {
                let jut = if place == weakest { share } else { draw.either_way(0.9) };
                let (x, mass) = (centre - 0.5 * width * jut, draw.scale(1.0, 1_000.0));
                (centre, load) = ((centre * load + x * mass) / (load + mass), load + mass);
                let at = xyz(x, ((count - place) as f64 - 0.5) * size.y, 0.0);
                slabs.push(Body::new(format!("slab{place}"), cuboid(size)).mass(mass).at(at));
            }
            let scene = on_any_floor(draw, 3 * rate).rate(rate).sleep(share > 1.0);
            Case::new(slabs.into_iter().fold(scene, Scene::with_body), draw.yaw())
                .given((width, share < 1.0))
        },
        record_stir,
    )
    .cases(60, 120, 6_000)
    .rules(&["stacks-stand-still"])
    .figure(number("stir").at_most(1e-3))
    .figure(fact("as_statics_says"))
    .build()
}

fn walls() -> Probe {
    simulated(
        "bonded-walls",
        "Up to 20 courses of bricks of any size and of unlike masses, each brick on two, do not stir",
        |draw| {
            let (rate, length, courses) =
                (any_rate(draw), draw.scale(0.05, 2.0), 3 + draw.below(18));
            let size = xyz(1.0, draw.range(0.3, 1.0), draw.range(0.5, 1.0)) * length;
            let pitch = length * draw.pick(&[1.0, 1.1]);
            let mut scene = on_any_floor(draw, 2 * rate).rate(rate).sleep(false);
            for (course, place) in (0..courses).flat_map(|it| (it..courses).map(move |at| (it, at))) {
                let x = (place as f64 - 0.5 * (course + courses) as f64) * pitch;
                let brick = Body::new(format!("brick{course}-{place}"), cuboid(size));
                let at = xyz(x, (course as f64 + 0.5) * size.y, 0.0);
                scene = scene.with_body(brick.mass(draw.scale(1.0, 10.0)).at(at));
            }
            Case::new(scene, draw.yaw()).given(length)
        },
        |run, length, record| record.figure("stir", stir(run, *length)),
    )
    .cases(12, 12, 1_200)
    .rules(&["stacks-stand-still"])
    .figure(number("stir").at_most(1e-3))
    .build()
}

fn stacks_on_slopes() -> Probe {
    simulated(
        "stacks-on-slopes",
        "Wide slabs lie on each other under a slanted gravity. They do not stir, unless it is past \
         the angle of friction",
        |draw| {
            let (rate, width) = (any_rate(draw), draw.scale(0.1, 1.0));
            let (share, friction) = (share_of_the_limit(draw), draw.range(0.2, 0.8));
            let gravity = xyz(share * friction, -1.0, 0.0).normalize() * GRAVITY;
            let floor = MapPiece::bound(DVec3::Y).friction(friction);
            let mut scene = Scene::new(2 * rate).rate(rate).sleep(false).gravity(gravity);
            for level in 0..2 + draw.below(7) {
                let slab = Body::new(format!("slab{level}"), cuboid(xyz(1.0, 0.05, 1.0) * width));
                let slab = slab.mass(draw.scale(1.0, 100.0)).friction(friction);
                scene = scene.with_body(lowest_at(slab, 0.05 * width * level as f64));
            }
            Case::new(scene.with_map(floor), draw.yaw()).given((width, share < 1.0))
        },
        record_stir,
    )
    .cases(8, 60, 6_000)
    .rules(&["stacks-stand-still"])
    .figure(number("stir").at_most(1e-3))
    .figure(fact("as_statics_says"))
    .build()
}
