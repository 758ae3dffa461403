//! One body by itself: rolling, bouncing, skidding, resting and flying.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![rolling_ball(), bounces(), skids(), long_rests(), bullets(), free_flight()]
}

fn rolling_ball() -> Probe {
    simulated(
        "rolling-ball",
        "A ball of radius 0.1 rolls at 4 m/s, and neither sinks nor slows",
        |draw| {
            let rolling = Body::new("ball", ball(0.1))
                .at(xyz(-6.0, 0.1, draw.either_way(1.0)))
                .moving(DVec3::X * 4.0)
                .spinning(DVec3::NEG_Z * 40.0);
            Case::new(on_ground(180).with_body(rolling), draw.yaw())
        },
        |run, (), record| {
            record.figure("depth", run.depth("ball"));
            record.figure("speed", run.end("ball").velocity.length());
        },
    )
    .rules(&["round-contacts-track"])
    .figure(metres("depth").at_most(0.001))
    .figure(speed("speed").within(4.0, 0.001))
    .build()
}

fn bounces() -> Probe {
    simulated(
        "bounces",
        "A ball of restitution e, or one that lands on ground of that restitution, regains e² \
         of a drop of about 2 m",
        |draw| {
            let (restitution, height) = (draw.range(0.3, 0.9), draw.range(1.9, 2.1));
            let [ours, theirs] =
                if draw.index() % 2 == 0 { [restitution, 0.1] } else { [0.0, restitution] };
            let scene = Scene::new(90).with_map(MapPiece::ground(8.0, 2.0).restitution(theirs));
            let dropped =
                Body::new("ball", ball(0.25)).at(DVec3::Y * (0.25 + height)).restitution(ours);
            Case::new(scene.with_body(dropped), draw.yaw())
                .given(restitution * restitution * height)
        },
        |run, expected, record| {
            let rising = run.track("ball").iter().skip_while(|moment| moment.velocity.y <= 0.0);
            record.figure(
                "height_share",
                (greatest(rising.map(|moment| moment.position.y)) - 0.25) / expected,
            );
        },
    )
    .rules(&["materials"])
    .figure(number("height_share").within(1.0, 0.03))
    .build()
}

fn skids() -> Probe {
    simulated(
        "skids",
        "A flat box slows at the geometric mean of its friction and the ground's, in a straight \
         line, and a spinning one stops",
        |draw| {
            let (ours, theirs) = (draw.range(0.1, 1.0), draw.range(0.1, 1.0));
            let slab = |name: &str| {
                Body::new(name, cuboid(xyz(1.0, 0.2, 0.6)))
                    .friction(ours)
                    .turned(turn(DVec3::Y, 0.4))
            };
            let scene = Scene::new(150)
                .with_map(MapPiece::ground(32.0, 2.0).friction(theirs))
                .with_body(slab("sliding").at(DVec3::Y * 0.1).moving(DVec3::X * 4.0))
                .with_body(slab("spinning").at(xyz(0.0, 0.1, 3.0)).spinning(DVec3::Y * 5.0));
            Case::new(scene, draw.yaw()).given((ours * theirs).sqrt())
        },
        |run, friction, record| {
            let slowed = (4.0 - run.track("sliding")[15].velocity.x) * 4.0;
            record.figure("friction_error", (slowed / GRAVITY - friction).abs());
            record.figure("veered", run.travel("sliding").z.abs());
            record.figure("spun_at_first", run.track("spinning")[3].spin.y);
            record.figure("spin_at_end", run.end("spinning").spin.length());
        },
    )
    .rules(&["materials"])
    .figure(number("friction_error").at_most(0.001))
    .figure(metres("veered").at_most(0.001))
    .figure(firkin_harness::Figure::new("spun_at_first", "rad/s").at_least(2.0))
    .figure(firkin_harness::Figure::new("spin_at_end", "rad/s").at_most(0.001))
    .build()
}

fn long_rests() -> Probe {
    simulated(
        "long-rests",
        "With sleep off, a box, a lying capsule or a stack of three cylinders stays where it is \
         for 20 s",
        |draw| {
            let scene = on_ground(1_200).sleep(false);
            let scene = match draw.index() % 3 {
                0 => scene.with_body(named("top", crate_on(DVec3::ZERO, 0.8, 20.0))),
                1 => scene.with_body(
                    Body::new("top", capsule(0.2, 0.4)).turned(along_z()).at(DVec3::Y * 0.2),
                ),
                _ => [("bottom", 0.5), ("middle", 1.5), ("top", 2.5)].into_iter().fold(
                    scene,
                    |scene, (name, y)| {
                        scene.with_body(Body::new(name, cylinder(0.4, 0.5)).at(DVec3::Y * y))
                    },
                ),
            };
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("drift", run.travel("top").length());
            record.figure("slept", run.end("top").sample.asleep);
        },
    )
    .cases(3, 12, 600)
    .rules(&["islands-sleep"])
    .figure(metres("drift").at_most(0.001))
    .figure(never("slept"))
    .build()
}

fn bullets() -> Probe {
    simulated(
        "bullets",
        "A small body of any shape at 20 to 400 m/s stays on its side of a wall of no \
         thickness, or of a fixed box 5 cm thick",
        |draw| {
            let shape = draw.shape(draw.index() as usize % KINDS, 0.03, 0.15);
            let shape = if draw.chance(0.25) { cylinder(0.2, 0.01) } else { shape };
            let velocity = (DVec3::X + draw.point_within(xyz(0.0, 0.3, 0.3))).normalize()
                * draw.scale(20.0, 400.0);
            let bullet = Body::new("bullet", shape)
                .turned(draw.rotation())
                .at(DVec3::NEG_X * draw.range(1.0, 3.0))
                .moving(velocity);
            let scene = match draw.chance(0.5) {
                true => in_space(12).with_map(
                    MapPiece::ground(256.0, 8.0)
                        .turned(turn(DVec3::Z, std::f64::consts::FRAC_PI_2)),
                ),
                false => in_space(12)
                    .with_body(fixed("wall", cuboid(xyz(0.05, 256.0, 256.0))).at(DVec3::X * 0.025)),
            };
            Case::new(scene.with_body(bullet), draw.yaw())
        },
        |run, (), record| {
            record.figure("centre_past_wall", run.most("bullet", |moment| moment.position.x))
        },
    )
    .cases(16, 128, 8_000)
    .rules(&["no-tunnelling"])
    .figure(metres("centre_past_wall").at_most(0.0))
    .build()
}

fn free_flight() -> Probe {
    simulated(
        "free-flight",
        "A tumbling box keeps its energy and its angular momentum, and a damped ball slows at \
         the rates given",
        |draw| {
            let size = xyz(draw.range(0.2, 0.4), draw.range(0.5, 0.7), draw.range(0.9, 1.2));
            let tumbling = Body::new("box", cuboid(size))
                .turned(draw.rotation())
                .spinning(draw.direction() * 5.0);
            let damped = Body::new("ball", ball(0.2))
                .at(DVec3::X * 3.0)
                .moving(DVec3::X)
                .spinning(DVec3::Y)
                .damping(0.5, 1.0);
            Case::new(in_space(120).with_body(tumbling).with_body(damped), 0.0)
                .given(DVec3::splat(size.length_squared()) - size * size)
        },
        |run, &inertia, record| {
            let momentum = |moment: &Moment| {
                moment.rotation * (inertia * (moment.rotation.conjugate() * moment.spin))
            };
            let start = &run.track("box")[0];
            let energy = |moment: &Moment| momentum(moment).dot(moment.spin);
            record.figure(
                "energy_change",
                run.most("box", |moment| (energy(moment) / energy(start) - 1.0).abs()),
            );
            record.figure(
                "momentum_change",
                run.most("box", |moment| momentum(moment).distance(momentum(start)))
                    / momentum(start).length(),
            );
            record.figure("damping_error", (run.end("ball").velocity.x - libm::exp(-1.0)).abs());
            record.figure("damping_error", (run.end("ball").spin.y - libm::exp(-2.0)).abs());
        },
    )
    .rules(&["free-flight"])
    .figure(number("energy_change").at_most(0.001))
    .figure(number("momentum_change").at_most(0.05))
    .figure(number("damping_error").at_most(0.001))
    .build()
}
