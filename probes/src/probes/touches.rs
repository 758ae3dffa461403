//! What a server reports of movers that touch, and of projectiles.

use firkin_engine::{Actor, Error, Struck, Touches};
use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::scene::{Mover, MoverKind};
use crate::simulation::Simulation;

pub fn probes() -> Vec<Probe> {
    vec![overlaps(), shots()]
}

/// Twenty movers of every kind, the last two riding the first, round a player.
fn jumble(draw: &mut Draw) -> Case {
    let kinds = [MoverKind::Walker, MoverKind::Projectile, MoverKind::Sensor, MoverKind::Decor];
    let mut scene = in_space(1).with_player(idle_player(DVec3::ZERO));
    for index in 0..20 {
        let size = DVec3::splat(0.9) + draw.point_within(DVec3::splat(0.7));
        let at = draw.point_within(DVec3::splat(1.5));
        let mover = Mover::new(format!("mover{index}"), size, at).kind(draw.pick(&kinds));
        scene = scene.with_mover(match index {
            18 => mover.riding("mover0", DVec3::Y * 0.2),
            19 => mover.riding("mover18", DVec3::X * 0.2),
            _ => mover,
        });
    }
    for rider in &mut scene.movers[18..] {
        rider.kind = MoverKind::Sensor;
    }
    Case::new(scene, 0.0)
}

const WITH_THE_PLAYER: &str = "a touch with the player";
const PARTED: &str = "walkers that still touch once parted";

fn judge_overlaps(case: &Case, record: &mut Record) -> Result<(), Error> {
    let (mut simulation, mut touches) = (Simulation::new(&case.scene)?, Touches::default());
    simulation.step()?;
    let server = simulation.server_mut();
    server.find_touches(&mut touches);

    let movers =
        server.movers().zip(&case.scene.movers).filter(|(_, it)| it.kind != MoverKind::Decor);
    let boxes: Vec<_> = movers
        .map(|((id, mover), _)| (Actor::Mover(id), mover.position(), mover.size()))
        .chain(server.players().map(|(id, state)| {
            (Actor::Player(id), state.feet() + glam::Vec3::Y * 0.9, glam::Vec3::new(0.6, 1.8, 0.6))
        }))
        .collect();
    let is_of_the_party =
        |actor| matches!(actor, Actor::Mover(id) if [0, 18, 19].contains(&id.index()));
    let mut reported = touches.all().iter().map(|it| (Actor::Mover(it.mover), it.other)).peekable();
    let mut wrong = 0_u32;
    for (place, a) in boxes.iter().enumerate() {
        for b in &boxes[place + 1..] {
            let gap = ((a.1 - b.1).abs() - (a.2 + b.2) / 2.0).max_element();
            let is_due = gap < 0.001 && !(is_of_the_party(a.0) && is_of_the_party(b.0));
            let is_reported = reported.next_if_eq(&(a.0, b.0)).is_some();
            wrong += u32::from(is_reported != is_due && (gap - 0.001).abs() > 1e-6);
            if is_reported && matches!(b.0, Actor::Player(_)) {
                record.reach(WITH_THE_PLAYER);
            } else if is_reported && gap.abs() < 1e-5 {
                record.reach(PARTED);
            }
        }
    }
    record.figure("wrong", wrong + reported.count() as u32);
    Ok(())
}

fn overlaps() -> Probe {
    queried(
        "mover-touches",
        "The touches reported are the boxes within 1 mm, once each and in order, but for decor \
         and for riders with their own carrier",
        jumble,
        |_, case, record| judge_overlaps(case, record),
    )
    .cases(16, 400, 40_000)
    .rules(&["crowd-exempt"])
    .figure(never("wrong"))
    .must_reach(WITH_THE_PLAYER)
    .must_reach(PARTED)
    .build()
}

fn judge_shot(case: &Case, record: &mut Record) -> Result<(), Error> {
    let (mut simulation, mut touches) = (Simulation::new(&case.scene)?, Touches::default());
    let (mut victims, mut strikes, mut before) = (Vec::new(), 0_u32, 0.0);
    let along = |point: glam::Vec3| case.unturned() * point.as_dvec3();
    for _ in 0..case.scene.ticks {
        simulation.step()?;
        let server = simulation.server_mut();
        server.find_touches(&mut touches);
        let Some((_, shot)) = server.movers().next() else { break };
        let at = along(shot.position());
        for touch in touches.all() {
            if !victims.contains(&touch.other) && matches!(touch.other, Actor::Mover(_)) {
                record.figure("met_at", before + (at.x - before) * f64::from(touch.fraction));
            }
            victims.push(touch.other);
        }
        strikes += u32::from(matches!(shot.struck(), Some(Struck::Triangle(_))));
        record.figure("off_the_line", at.z.abs());
        before = at.x;
    }
    victims.sort();
    victims.dedup();
    record.figure("victims", victims.len());
    record.figure("strikes", strikes);
    record.figure("stopped_at", before);
    Ok(())
}

fn shots() -> Probe {
    queried(
        "mover-shots",
        "A projectile at up to 500 m/s flies straight, touches the villager and the player in \
         its way but not the one behind the wall, and strikes the wall once",
        |draw| {
            let shot = Mover::new("shot", DVec3::splat(0.05), DVec3::Y)
                .kind(MoverKind::Projectile)
                .weightless();
            let scene = on_ground(30)
                .with_map(block(xyz(9.0, 0.0, -2.0), xyz(9.05, 3.0, 2.0)))
                .with_mover(shot.moving(DVec3::X * draw.scale(20.0, 499.0)))
                .with_mover(villager("victim", DVec3::X * 3.0))
                .with_mover(villager("beside", xyz(4.0, 0.0, 0.9)))
                .with_mover(villager("sheltered", DVec3::X * 10.0))
                .with_player(idle_player(DVec3::X * 6.0));
            Case::new(scene, draw.yaw())
        },
        |_, case, record| judge_shot(case, record),
    )
    .cases(16, 200, 20_000)
    .rules(&["crowd-exempt", "mover-sweep"])
    // A box is met from 0.425 m before its centre face on, to √2 times that corner on.
    .figure(metres("met_at").at_least(2.397).at_most(2.575))
    .figure(metres("off_the_line").at_most(1e-4))
    .figure(number("victims").exactly(2.0))
    .figure(number("strikes").exactly(1.0))
    .figure(metres("stopped_at").at_least(8.963).at_most(8.975))
    .build()
}
