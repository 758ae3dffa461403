//! What games build from joints: chains, doors, linkages, bridges, ragdolls and carts.

use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Vec3Swizzles};

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Axis, Body, Filter, Joint, Motor, Scene};

pub fn probes() -> Vec<Probe> {
    vec![heavy_chains(), shot_doors(), four_bars(), bridges(), ragdolls(), carts()]
}

fn heavy_chains() -> Probe {
    holding_joints(simulated(
        "heavy-chains",
        "Twenty links of 1 kg are let go level with 1 to 1,000 kg on their end, and swing for 10 s",
        |draw| {
            let any = draw.scale(1.0, 1_000.0);
            let load = [1.0, 100.0, 1_000.0].get(draw.index() as usize).copied().unwrap_or(any);
            let scene = with_chain(Scene::new(600), 20, DVec3::X, load);
            Case::new(scene, draw.yaw()).given((load + 10.0) * GRAVITY * 20.0 * LINK)
        },
        |run, fall, record| {
            let energies = run.energies();
            record.figure("energy_gain", (greatest(energies.iter().copied()) - energies[0]) / fall);
            record.figure("swung_past", -run.least("load", |it| it.position.x));
            record_joints(run, record);
        },
    ))
    .rules(&["joints-hold"])
    .figure(number("energy_gain").at_most(0.01))
    .figure(metres("swung_past").at_least(8.0))
    .cases(4, 32, 1_000)
    .build()
}

fn shot_doors() -> Probe {
    holding_joints(simulated(
        "shot-doors",
        "A ball of up to 20 kg at up to 100 m/s slams a door of 20 kg against its limit",
        |draw| {
            let at = xyz(draw.range(0.5, 0.9), draw.range(0.5, 1.9), 0.5);
            let shot = Body::new("shot", ball(0.05)).mass(draw.scale(1.0, 20.0)).at(at);
            let shot = shot.moving(DVec3::NEG_Z * draw.range(30.0, 100.0));
            let scene =
                with_door(Scene::new(60), 0.0).with_body(shot.restitution(draw.range(0.0, 0.8)));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("widest", run.most_of_joints(|it| it.coordinate(Axis::AboutX)));
            record.figure("energy_gain", run.energy_gain());
            record.figure("depth", run.deepest());
            record_joints(run, record);
        },
    ))
    .rules(&["joint-limits"])
    .figure(radians("widest").within(DOOR_STOP, 0.01))
    .figure(number("energy_gain").at_most(0.01))
    .figure(metres("depth").at_most(0.005))
    .build()
}

/// Where a four-bar's rocker is pivoted. Its crank's pivot is the origin.
const PIVOT: DVec3 = DVec3::new(2.0, 0.0, 0.0);

/// Where the coupler meets the rocker, given the crank's pin: the upper crossing of two circles.
fn elbow(pin: DVec3, [coupler, rocker]: [f64; 2]) -> DVec3 {
    let (way, apart) = (PIVOT - pin).normalize_and_length();
    let along = (coupler * coupler - rocker * rocker + apart * apart) / (2.0 * apart);
    pin + way * along + DVec3::Z.cross(way) * (coupler * coupler - along * along).sqrt()
}

fn four_bar(draw: &mut Draw) -> Case<([f64; 2], f64)> {
    let (pin, lengths) =
        (DVec3::Y * draw.range(0.4, 0.7), [draw.range(1.8, 2.2), draw.range(1.3, 1.7)]);
    let (elbow, speed) = (elbow(pin, lengths), draw.range(2.0, 6.0));
    let bars =
        [("crank", [DVec3::ZERO, pin]), ("coupler", [pin, elbow]), ("rocker", [PIVOT, elbow])];
    let mut scene = Scene::new(300);
    for (name, ends) in bars {
        let bar = bone(name, ends, 0.03).mass(draw.scale(0.5, 20.0));
        scene = scene.with_body(Body { filter: Filter::NOTHING, ..bar });
    }
    let motor = Motor::Speed { speed: speed as f32, max: 1e5 };
    let closing = hinge(Some("coupler"), "rocker", elbow, DVec3::Z);
    let scene = scene
        .with_joint(hinge(None, "crank", DVec3::ZERO, DVec3::Z).motor(motor))
        .with_joint(hinge(Some("crank"), "coupler", pin, DVec3::Z))
        .with_joint(hinge(None, "rocker", PIVOT, DVec3::Z))
        .with_joint(Joint { name: "elbow".into(), ..closing });
    Case::new(scene, draw.yaw()).given((lengths, speed))
}

fn four_bars() -> Probe {
    holding_joints(simulated(
        "four-bars",
        "A motor turns the crank of a loop of four hinges, three of whose constraints are \
         redundant. The rocker goes where geometry puts it",
        four_bar,
        |run, &(lengths, speed), record| {
            let both = run.track("crank").iter().zip(run.track("rocker"));
            let error = |(crank, rocker): (&Moment, &Moment)| {
                elbow(2.0 * crank.position, lengths).distance(2.0 * rocker.position - PIVOT)
            };
            record.figure("rocker_error", greatest(both.map(error)));
            let turned = |tick: usize| run.joint(0)[tick].0.coordinate(Axis::AboutX);
            record.figure("speed_share", (turned(300) - turned(60)) / 4.0 / speed);
            record_joints(run, record);
        },
    ))
    .rules(&["joints-hold", "motors"])
    .figure(metres("rocker_error").at_most(0.002))
    .figure(number("speed_share").within(1.0, 0.005))
    .build()
}

const PLANK_MASS: f64 = 2.0;

/// Planks of 0.5 m slope down from each bank to a level one, which bears a crate. Gives how many slope each way.
fn bridge(draw: &mut Draw) -> Case<usize> {
    let (side, slope) = (3 + draw.below(7), draw.range(0.15, 0.35));
    let (mut scene, mut at, mut last) = (Scene::new(480).sleep(false), DVec3::ZERO, None);
    for index in 0..=2 * side {
        let rotation = turn(DVec3::Z, slope * f64::from(index.cmp(&side) as i8));
        let (name, length) = (format!("plank{index}"), rotation * DVec3::X * 0.5);
        let plank =
            Body::new(&name, cuboid(xyz(0.46, 0.04, 1.0))).mass(PLANK_MASS).turned(rotation);
        scene = scene.with_joint(hinge(last.as_deref(), &name, at, DVec3::Z));
        scene = scene.with_body(plank.at(at + length / 2.0).damping(3.0, 3.0));
        (at, last) = (at + length, Some(name));
    }
    let bank = hinge(None, &format!("plank{}", 2 * side), at, DVec3::Z);
    let base = scene.bodies[side].position.as_dvec3() + DVec3::Y * 0.02;
    let load = crate_on(base, 0.3, PLANK_MASS * draw.scale(10.0, 1_000.0)).damping(3.0, 3.0);
    let scene = scene.with_joint(Joint { name: "bank".into(), ..bank }).with_body(load);
    Case::new(scene, draw.yaw()).given(side)
}

fn judge_bridge(run: &Run, &side: &usize, record: &mut Record) {
    let force = |joint: usize| run.joint(joint)[480].1.force.as_dvec3();
    let (near, far) = (force(0), force(2 * side + 1));
    let weight = GRAVITY * run.scene.bodies.iter().map(Body::kilograms).sum::<f64>();
    record.figure("borne_share", (near.y + far.y) / weight);
    // No hinge bears a moment, so about the last of the near half, the bank's pull balances the rest.
    let hinge = run.joint(side)[480].0.frames[1].position;
    let span = hinge.xz().length();
    let arms = run.tracks()[..side].iter().map(|track| span - track[480].position.x);
    let moment = weight / 2.0 * span - PLANK_MASS * GRAVITY * arms.sum::<f64>();
    record.figure("tension_share", near.xz().length() * -hinge.y / moment);
    record.figure("depth", run.deepest());
    record_joints(run, record);
}

fn bridges() -> Probe {
    holding_joints(simulated(
        "bridges",
        "A bridge of 7 to 19 hinged planks bears a crate of up to 1,000 times a plank's mass. Its \
         banks bear the weight and the tension that statics gives",
        bridge,
        judge_bridge,
    ))
    .rules(&["joints-hold", "joint-loads"])
    .figure(number("borne_share").within(1.0, 0.01))
    .figure(number("tension_share").within(1.0, 0.01))
    .figure(metres("depth").at_most(0.005))
    .cases(4, 32, 1_000)
    .build()
}

fn ragdolls() -> Probe {
    holding_joints(simulated(
        "ragdolls",
        "A ragdoll of 14 capsules is thrown down stairs, keeps its limits, and is asleep within 15 s",
        |draw| {
            let rotation = turn(DVec3::Z, draw.range(0.0, 0.6)) * turn(DVec3::Y, draw.either_way(3.1));
            let scene = Scene::new(900).with_map(stairs(20, 0.2, 0.26));
            let mut scene = with_ragdoll(scene, "doll", xyz(4.7, 4.0, 0.0), rotation, Some(0.5));
            let throw = xyz(-draw.range(0.5, 2.0), 0.0, draw.either_way(0.5)).as_vec3();
            scene.bodies.iter_mut().for_each(|body| body.velocity = throw);
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("fell", -run.travel("doll-hips").y);
            let on_the_stairs = run.track("doll-hips").iter().filter(|it| it.position.x > 0.0);
            record.figure("ticks_on_the_stairs", on_the_stairs.count());
            record.figure("asleep", run.all_asleep());
            record.figure("energy_gain", run.energy_gain());
            record.figure("depth", run.deepest());
            record_joints(run, record);
        },
    ))
    .rules(&["joint-limits", "joints-sleep"])
    .figure(metres("fell").at_least(1.0))
    // It would fall their whole height in 60.
    .figure(number("ticks_on_the_stairs").at_least(80.0))
    .figure(fact("asleep"))
    .figure(number("energy_gain").at_most(0.01))
    .figure(metres("depth").at_most(0.005))
    .cases(4, 32, 1_000)
    .build()
}

fn cart(draw: &mut Draw) -> Case<f64> {
    let (radius, speed, mass) =
        (draw.range(0.15, 0.4), draw.range(1.0, 4.0), draw.scale(20.0, 1_000.0));
    let middle = xyz(-12.0, radius, draw.either_way(1.0));
    let chassis = Body::new("chassis", cuboid(xyz(1.6, 0.1, 0.8))).mass(mass).at(middle);
    let mut scene = on_ground(300).with_body(chassis);
    let motor =
        Motor::Speed { speed: (speed / radius) as f32, max: ((mass + 30.0) * radius) as f32 };
    for (index, [x, z]) in
        [[-0.7, -0.5], [-0.7, 0.5], [0.7, -0.5], [0.7, 0.5]].into_iter().enumerate()
    {
        let (name, hub) = (format!("wheel{index}"), middle + xyz(x, 0.0, z));
        let wheel = Body::new(&name, cylinder(radius, 0.05)).mass(5.0).turned(along_z()).at(hub);
        let axle = hinge(Some("chassis"), &name, hub, DVec3::NEG_Z);
        let is_driven = x < 0.0 || draw.index().is_multiple_of(2);
        scene = scene.with_body(wheel).with_joint(if is_driven { axle.motor(motor) } else { axle });
    }
    Case::new(scene, draw.yaw()).given(speed)
}

fn carts() -> Probe {
    holding_joints(simulated(
        "carts",
        "A cart on four cylinders, with motors in two or in all, drives straight and level at the \
         speed that its wheels give",
        cart,
        |run, speed, record| {
            let track = run.track("chassis");
            record.figure("speed_share", (track[300].position.x - track[240].position.x) / speed);
            record.figure("veered", run.travel("chassis").z.abs());
            record.figure(
                "bobbed",
                run.most("chassis", |it| (it.position.y - track[0].position.y).abs()),
            );
            record_joints(run, record);
        },
    ))
    .rules(&["motors"])
    .figure(number("speed_share").within(1.0, 0.005))
    .figure(metres("veered").at_most(0.01))
    .figure(metres("bobbed").at_most(0.001))
    .build()
}
