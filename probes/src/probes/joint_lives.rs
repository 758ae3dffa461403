//! Joints that start open or cannot all hold, that sleep and go, and that players meet.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{
    Action, Axis, Body, BodyKind, Change, Command, Joint, JointKind, Motor, Scene, names,
};

pub fn probes() -> Vec<Probe> {
    vec![
        open_joints(),
        contradictions(),
        sleeping_chains(),
        slow_servos(),
        pushed_doors(),
        rammed_doors(),
        jointed_rides(),
        swings(),
    ]
}

/// The fastest that any body is seen to go from a tick on, by its velocity or by its place.
fn fastest_from(run: &Run, tick: usize) -> f64 {
    let speeds = |pair: &[Moment]| {
        let moved = pair[0].position.distance(pair[1].position) * 60.0;
        [moved, pair[1].velocity.length() + 0.2 * pair[1].spin.length()]
    };
    greatest(run.tracks().iter().flat_map(|track| track[tick..].windows(2)).flat_map(speeds))
}

fn block(name: &str, draw: &mut Draw, place: DVec3) -> Body {
    Body::new(name, cuboid(xyz(0.4, 0.3, 0.2)))
        .mass(draw.scale(1.0, 100.0))
        .turned(draw.rotation())
        .at(place)
}

fn open_joints() -> Probe {
    simulated(
        "open-joints",
        "Two bodies whose joint starts up to 1 m and half a turn open are drawn together within \
         2 s, and are left with no speed",
        |draw| {
            let kind = [JointKind::Fixed, JointKind::Ball, JointKind::Hinge, JointKind::Slider];
            let joint = Joint::new(kind[draw.index() as usize % 4], Some("a"), "b", DVec3::Y * 0.2);
            let apart = DVec3::Y * draw.scale(0.01, 1.0);
            let joint = Joint {
                second_rotation: Some(draw.rotation().as_quat()),
                ..joint.to(DVec3::Y * 0.2 + apart)
            };
            let [a, b] = [("a", DVec3::ZERO), ("b", DVec3::Y * 0.4 + apart)]
                .map(|it| block(it.0, draw, it.1));
            Case::new(in_space(150).with_body(a).with_body(b).with_joint(joint), draw.yaw())
        },
        |run, (), record| {
            record.figure("gap", run.joint(0)[120].0.gap());
            record.figure("misalignment", run.joint(0)[120].0.misalignment());
            record.figure("speed_left", fastest_from(run, 120));
        },
    )
    .rules(&["contradictory-joints"])
    .figure(metres("gap").at_most(0.001))
    .figure(radians("misalignment").at_most(0.01))
    .figure(speed("speed_left").at_most(0.01))
    .build()
}

fn contradiction(draw: &mut Draw) -> Case {
    let (scene, short) = (in_space(240).sleep(false), draw.scale(0.01, 0.5));
    let second = |joint| Joint { name: "second".into(), ..joint };
    let scene = match draw.index() % 3 {
        // One body is held in two places.
        0 => {
            let kind = draw.pick(&[JointKind::Fixed, JointKind::Ball, JointKind::Hinge]);
            let pin = |at: DVec3| Joint::new(kind, None, "a", at);
            let scene =
                scene.with_body(block("a", draw, DVec3::ZERO)).with_joint(pin(DVec3::NEG_X * 0.2));
            scene.with_joint(second(pin(DVec3::X * (0.2 + short)).to(DVec3::X * 0.2)))
        }
        // A chain is too short for its span.
        1 => {
            let end = DVec3::X * 7.0 * LINK;
            let far = Joint::new(JointKind::Ball, None, "load", end + DVec3::X * short).to(end);
            with_chain(scene, 6, DVec3::X, draw.scale(1.0, 100.0)).with_joint(second(far))
        }
        // One side of a triangle of rods is longer than the other two.
        _ => {
            let corners = [("a", DVec3::NEG_X), ("b", DVec3::Y * 0.3), ("c", DVec3::X)];
            let scene =
                corners.iter().fold(scene, |scene, it| scene.with_body(block(it.0, draw, it.1)));
            [1.0, 1.0, 2.0 + short].into_iter().enumerate().fold(scene, |scene, (side, length)| {
                let [from, to] = [corners[side], corners[(side + 1) % 3]];
                let rod = Joint::new(JointKind::Distance, Some(from.0), to.0, from.1).to(to.1);
                scene.with_joint(rod.limits(length, length))
            })
        }
    };
    Case::new(scene, draw.yaw())
}

fn contradictions() -> Probe {
    simulated(
        "contradictions",
        "Joints that cannot all hold move their bodies no further than they disagree by, and \
         have let them stop within 3 s",
        contradiction,
        |run, (), record| {
            let strayed =
                |name| run.most(name, |it| it.position.distance(run.track(name)[0].position));
            record.figure("strayed", greatest(names(run.scene).map(strayed)));
            record.figure("speed_left", fastest_from(run, 180));
        },
    )
    .rules(&["contradictory-joints"])
    .figure(metres("strayed").at_most(0.75))
    .figure(speed("speed_left").at_most(0.01))
    .build()
}

fn sleeping_chains() -> Probe {
    simulated(
        "sleeping-chains",
        "A hanging chain sleeps. A blow to its load wakes all of it; or a link is removed, its \
         two joints go, and what was below it falls freely",
        |draw| {
            let (load, is_cut) = (draw.scale(1.0, 1_000.0), draw.index() % 2 == 1);
            let blow = Change { impulse: Some((DVec3::X * load).as_vec3()), ..Change::default() };
            let action = match is_cut {
                true => Action::Remove("link2".into()),
                false => Action::Change("load".into(), blow.into()),
            };
            let scene = with_chain(Scene::new(120), 5, DVec3::NEG_Y, load).with_event(90, action);
            Case::new(scene, draw.yaw()).given(is_cut)
        },
        |run, &is_cut, record| {
            record.figure("slept", run.tracks().iter().all(|track| track[90].sample.asleep));
            record.figure("woke", !run.track("link0")[91].sample.asleep);
            let left = (0..6).filter(|&joint| run.joint(joint).len() == 121).count();
            record.figure("has_its_joints", left == if is_cut { 4 } else { 6 });
            let (load, top) = (run.travel("load"), run.travel("link0"));
            let has_fallen = (load.y + GRAVITY / 8.0).abs() < 0.002 && top.length() < 0.001;
            record.figure(
                "moves_as_it_should",
                if is_cut { has_fallen } else { load.x > 0.2 && top.x > 0.001 },
            );
        },
    )
    .rules(&["joints-sleep"])
    .figure(fact("slept"))
    .figure(fact("woke"))
    .figure(fact("has_its_joints"))
    .figure(fact("moves_as_it_should"))
    .build()
}

fn slow_servos() -> Probe {
    simulated(
        "slow-servos",
        "A needle that a damped spring turns too slowly to count as moving gets to its target, and \
         only then sleeps",
        |draw| {
            let (target, hertz) = (draw.range(0.1, 0.3) as f32, draw.range(0.3, 0.6) as f32);
            let motor =
                Motor::Position { target, hertz, damping: draw.range(0.5, 1.5) as f32, max: None };
            let needle = Body::new("needle", cuboid(xyz(draw.range(0.03, 0.1), 0.01, 0.01)));
            let joint = hinge(None, "needle", DVec3::ZERO, DVec3::Y).motor(motor);
            Case::new(Scene::new(600).with_body(needle).with_joint(joint), draw.yaw()).given(target)
        },
        |run, &target, record| {
            let angle = run.joint(0)[600].0.coordinate(Axis::AboutX);
            record.figure("short_by", (angle - f64::from(target)).abs());
            record.figure("asleep", run.all_asleep());
        },
    )
    .rules(&["slow-starts-stay-awake"])
    .figure(radians("short_by").at_most(0.015))
    .figure(fact("asleep"))
    .build()
}

fn pushed_doors() -> Probe {
    holding_joints(simulated(
        "pushed-doors",
        "A player walks through a sleeping door that opens its way, and is stopped by one that \
         does not",
        |draw| {
            let (opens, friction) = (draw.index() % 2 == 0, draw.range(0.0, 20.0));
            let way = if opens { -1.0 } else { 1.0 };
            let walker = idle_player(xyz(draw.range(0.45, 0.7), 0.0, -1.5 * way));
            let walker = walker.starting_at(45, Command::walk(0.0, way));
            Case::new(with_door(on_ground(180), friction).with_player(walker), draw.yaw())
                .given(way)
        },
        |run, &way, record| {
            let past = run.end("player").position.z * way;
            let widest = run.most_of_joints(|it| it.coordinate(Axis::AboutX));
            let as_it_should =
                if way < 0.0 { past > 2.0 && widest > 0.7 } else { past < -0.3 && widest < 0.01 };
            record.figure("passes_if_it_opens", as_it_should);
            record.figure("depth", run.depth("player"));
            record_joints(run, record);
        },
    ))
    .rules(&["players-meet-joints"])
    .figure(fact("passes_if_it_opens"))
    .figure(metres("depth").at_most(0.001))
    .build()
}

fn rammed_doors() -> Probe {
    holding_joints(simulated(
        "rammed-doors",
        "A kinematic ball pushes a door open without sinking into it. From the other side it sinks \
         in, and the door stays on its hinge and its limit",
        |draw| {
            let (way, speed) = ([-1.0, 1.0][draw.index() as usize % 2], draw.range(0.5, 5.0));
            let ram = Body::new("ram", ball(0.2))
                .kind(BodyKind::Kinematic)
                .moving(DVec3::Z * way * speed);
            let ram = ram.at(xyz(draw.range(0.5, 0.9), draw.range(0.3, 1.7), -0.3 * way));
            let scene = with_door(Scene::new((45.0 / speed) as u32), 5.0).with_body(ram);
            Case::new(scene, draw.yaw()).given(way < 0.0)
        },
        |run, &opens, record| {
            record.figure("sinks_only_if_barred", (run.depth("ram") <= 0.005) == opens);
            record_joints(run, record);
        },
    ))
    .rules(&["joints-hold"])
    .figure(fact("sinks_only_if_barred"))
    .build()
}

fn jointed_rides() -> Probe {
    holding_joints(simulated(
        "jointed-rides",
        "An idle player stays in its place on a deck that a motor slides, lifts or turns",
        |draw| {
            let (kind, axis) = [
                (JointKind::Slider, DVec3::X),
                (JointKind::Slider, DVec3::Y),
                (JointKind::Hinge, DVec3::Y),
            ][draw.index() as usize % 3];
            let motor = Motor::Speed { speed: draw.range(0.5, 1.5) as f32, max: 1e4 };
            let deck = Body::new("deck", cuboid(xyz(4.0, 0.2, 4.0))).mass(draw.range(50.0, 500.0));
            let scene = Scene::new(180)
                .rides(true)
                .with_body(deck.at(DVec3::NEG_Y * 0.1))
                .with_joint(Joint::new(kind, None, "deck", DVec3::ZERO).along(axis).motor(motor))
                .with_player(idle_player(draw.level_direction() * draw.range(1.0, 1.5)));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            let both = run.track("player").iter().zip(run.track("deck")).skip(30);
            let places: Vec<_> = both
                .map(|(it, deck)| deck.rotation.conjugate() * (it.position - deck.position))
                .collect();
            record.figure("slipped", greatest(places.iter().map(|it| it.distance(places[0]))));
            record.figure("carried", run.travel("player").length());
            record_joints(run, record);
        },
    ))
    .rules(&["players-meet-joints"])
    .figure(metres("slipped").at_most(0.01))
    .figure(metres("carried").at_least(1.0))
    .build()
}

fn swings() -> Probe {
    simulated(
        "swings",
        "A seat on four ropes swings as high with a rider who has no mass as it does with none",
        |draw| {
            let (length, speed) = (draw.range(3.0, 6.0), draw.range(0.5, 2.0));
            let seat = Body::new("seat", cuboid(xyz(3.0, 0.1, 3.0))).mass(draw.scale(5.0, 200.0));
            let seat = seat.at(DVec3::NEG_Y * 0.05).moving(draw.level_direction() * speed);
            let scene =
                Scene::new(420).rides(true).with_body(seat).with_player(idle_player(DVec3::ZERO));
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
            let scene = corners.into_iter().fold(scene, |scene, [x, z]| {
                let rope = Joint::new(JointKind::Distance, None, "seat", xyz(x, length, z));
                let rope = rope.to(xyz(x, 0.0, z)).limits(0.0, length);
                scene.with_joint(Joint { name: format!("rope{x}{z}"), ..rope })
            });
            Case::new(scene, draw.yaw()).given(speed * speed / (2.0 * GRAVITY))
        },
        |run, rise, record| {
            let late = |name| greatest(run.track(name)[270..].iter().map(|it| it.position.y));
            record.figure("rise_share", (late("seat") + 0.05) / rise);
            record.figure("is_aboard", late("player") > 0.0);
        },
    )
    .rules(&["players-meet-joints"])
    .figure(number("rise_share").within(1.0, 0.02))
    .figure(fact("is_aboard"))
    .build()
}
