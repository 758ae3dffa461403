//! Movers that overlap, and the pass that parts them.

use firkin_engine::Error;
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Mover, MoverKind, Scene};

pub fn probes() -> Vec<Probe> {
    vec![pairs(), chains(), post_pass(), one_spot(), dead_end(), against_walls(), exempt()]
}

fn with_movers(scene: Scene, movers: impl IntoIterator<Item = Mover>) -> Scene {
    movers.into_iter().fold(scene, Scene::with_mover)
}

fn pairs() -> Probe {
    simulated(
        "crowd-pairs",
        "In one tick a pair parts along the level axis that overlaps less, even if y overlaps \
         least, each by the other's share of their push mass",
        |draw| {
            let masses = [
                ([1.0, 1.0], 0.5),
                ([4.0, 1.0], 0.2),
                ([0.0, 0.0], 0.5),
                ([0.0, 3.0], 0.75),
                ([4.0, 0.0], 0.2),
            ];
            let (masses, share) = masses[draw.index() as usize % masses.len()];
            let (way, across) = draw.pick(&[(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)]);
            let (way, overlap) = (way * draw.pick(&[-1.0, 1.0]), draw.range(0.1, 0.4));
            let offset = way * (0.8 - overlap)
                + across * draw.either_way(0.35)
                + DVec3::Y * draw.pick(&[0.0, 1.75, -1.75]);
            let at = draw.point_within(DVec3::splat(4.0));
            let movers = [
                villager("first", at).push_mass(masses[0]),
                villager("second", at + offset).push_mass(masses[1]),
            ];
            Case::new(with_movers(in_space(1), movers), 0.0)
                .given([way * overlap * -share, way * overlap * (1.0 - share)])
        },
        |run, [first, second], record| {
            record.figure("error", run.travel("first").distance(*first));
            record.figure("error", run.travel("second").distance(*second));
        },
    )
    .cases(40, 1_000, 100_000)
    .rules(&["crowd-horizontal", "crowd-mass", "crowd-grid"])
    .figure(metres("error").at_most(2e-6))
    .build()
}

/// Where the rules put equally tall movers after some passes, testing all against all and parting the
/// deepest first.
fn by_the_rules(movers: &[Mover], passes: u32) -> Vec<DVec2> {
    let mut at: Vec<_> = movers.iter().map(|mover| mover.position.xz().as_dvec2()).collect();
    let overlap = |at: &[DVec2], a: usize, b: usize| {
        (movers[a].size.as_dvec3() + movers[b].size.as_dvec3()).xz() / 2.0 - (at[a] - at[b]).abs()
    };
    for _ in 0..passes {
        let all = (0..at.len()).flat_map(|a| (a + 1..movers.len()).map(move |b| (a, b)));
        let depth = |&(a, b): &(usize, usize)| overlap(&at, a, b).min_element() as f32;
        let mut pairs: Vec<_> = all.filter(|pair| depth(pair) > 0.0).collect();
        pairs.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        for (a, b) in pairs {
            let (axis, depth) =
                (overlap(&at, a, b).min_position(), overlap(&at, a, b).min_element());
            if depth > 5e-5 + f64::from(f32::EPSILON) * at[a].abs().max_element() {
                let [mass_a, mass_b] = [a, b].map(|index| f64::from(movers[index].push_mass));
                let apart = depth * (at[b] - at[a])[axis].signum() / (mass_a + mass_b);
                at[a][axis] -= apart * mass_b;
                at[b][axis] += apart * mass_a;
            }
        }
    }
    at
}

const THIRD: &str = "a crowd that two passes or four would have left elsewhere";

fn chains() -> Probe {
    simulated(
        "crowd-chains",
        "One tick leaves a chain or a heap of movers where exactly three passes over all pairs \
         would",
        |draw| {
            let is_a_chain = draw.index() % 2 == 0;
            let movers = (0..if is_a_chain { 4 } else { 30 }).map(|index| {
                let spot = if is_a_chain {
                    DVec3::X * (0.6 * f64::from(index))
                } else {
                    draw.point_within(xyz(2.5, 0.0, 2.5))
                };
                let size = xyz(0.8, 1.8, 0.8) + draw.point_within(xyz(0.15, 0.0, 0.15));
                Mover::new(format!("mover{index}"), size, spot).push_mass(draw.scale(0.5, 4.0))
            });
            Case::new(with_movers(in_space(1), movers), 0.0)
        },
        |run, (), record| {
            let error = |passes| {
                let ruled = by_the_rules(&run.scene().movers, passes);
                greatest(
                    run.movers()
                        .iter()
                        .zip(ruled)
                        .map(|(track, at)| track[1].position.xz().distance(at)),
                )
            };
            record.figure("error", error(3));
            if error(2) > 0.001 && error(4) > 0.001 {
                record.reach(THIRD);
            }
        },
    )
    .cases(16, 400, 40_000)
    .rules(&["crowd-three-passes", "crowd-grid", "crowd-mass", "crowd-horizontal"])
    .figure(metres("error").at_most(1e-6))
    .must_reach(THIRD)
    .build()
}

fn differing(a: &Run, b: &Run, names: &[&str]) -> usize {
    let bits = |moment: &Moment| moment.sample.values().map(|value| value.to_f64().to_bits());
    let moments = names.iter().flat_map(|name| a.track(name).iter().zip(b.track(name)));
    moments.filter(|(ours, theirs)| bits(ours) != bits(theirs)).count()
}

fn judge_post_pass(case: &Case, record: &mut Record) -> Result<(), Error> {
    let run = Run::new(case, record, |_| ())?;
    let unparted = Run::new(case, record, |it| it.server_mut().set_separation(false))?;
    record.figure("changed_by_the_pass", differing(&run, &unparted, &["loner", "climber"]));
    record.figure("pass_acted", differing(&run, &unparted, &["ox"]) > 0);

    let mut reversed = case.scene.clone();
    reversed.movers[..4].reverse();
    let reversed = Case::new(reversed, 0.0);
    let reversed = Run::new(&reversed, record, |_| ())?;
    let names = ["loner", "climber", "ox", "ram", "rider"];
    record.figure("changed_by_the_order", differing(&run, &reversed, &names));
    for (ox, rider) in run.track("ox").iter().zip(run.track("rider")).skip(1) {
        record.figure("off_its_seat", rider.position.distance(ox.position + DVec3::Y * 1.2));
    }
    Ok(())
}

fn post_pass() -> Probe {
    queried(
        "crowd-post-pass",
        "The pass changes no bit of movers that meet no one. A pair that meets does so alike in \
         either order, and a rider stays on its shoved carrier",
        |draw| {
            let movers = [
                villager("loner", xyz(0.0, 1.0, 6.0)).moving(draw.level_direction()),
                villager("climber", xyz(-1.0, 0.0, -6.0)).moving(DVec3::X * 2.0),
                villager("ox", DVec3::NEG_X).moving(DVec3::X * draw.range(1.0, 3.0)).push_mass(4.0),
                villager("ram", xyz(1.0, 0.0, draw.either_way(0.5)))
                    .moving(DVec3::NEG_X * draw.range(1.0, 3.0)),
                villager("rider", DVec3::ZERO).riding("ox", DVec3::Y * 1.2),
            ];
            Case::new(
                with_movers(
                    on_ground(90).with_map(block(xyz(0.0, 0.0, -8.0), xyz(1.0, 0.4, -4.0))),
                    movers,
                ),
                0.0,
            )
        },
        |_, case, record| judge_post_pass(case, record),
    )
    .rules(&["crowd-post-pass"])
    .figure(never("changed_by_the_pass"))
    .figure(fact("pass_acted"))
    .figure(never("changed_by_the_order"))
    .figure(metres("off_its_seat").at_most(1e-6))
    .build()
}

fn judge_one_spot(case: &Case, record: &mut Record) -> Result<(), Error> {
    let (run, again) = (Run::new(case, record, |_| ())?, Run::new(case, record, |_| ())?);
    let names: Vec<_> = case.scene.movers.iter().map(|mover| mover.name.as_str()).collect();
    record.figure("differing", differing(&run, &again, &names));
    for name in names {
        record.figure("overlap", run.end(name).sample.depth);
        record.figure("off_the_ground", (run.end(name).position.y - 0.9).abs());
    }
    Ok(())
}

fn one_spot() -> Probe {
    queried(
        "crowd-one-spot",
        "Two or forty idle movers on one spot, or a stack of five, have come apart on the \
         ground after 300 ticks, alike in two runs",
        |draw| {
            let (count, rise) = [(2, 0.0), (40, 0.0), (5, 1.8)][draw.index() as usize % 3];
            let spot =
                if draw.index() < 3 { DVec3::ZERO } else { draw.point_within(xyz(1.0, 0.0, 1.0)) };
            let movers = (0..count).map(|index| {
                villager(format!("mover{index}"), spot + DVec3::Y * (rise * f64::from(index)))
            });
            Case::new(with_movers(on_ground(300), movers), 0.0)
        },
        |_, case, record| judge_one_spot(case, record),
    )
    .cases(3, 24, 600)
    .rules(&["crowd-horizontal"])
    .figure(never("differing"))
    .figure(metres("overlap").at_most(0.01))
    .figure(metres("off_the_ground").at_most(0.0011))
    .build()
}

fn with_walls(draw: &mut Draw, scene: Scene, walls: &[(DVec3, DVec3)]) -> Scene {
    walls.iter().zip(0..).fold(scene, |scene, (&(low, high), index)| match draw.chance(0.5) {
        true => scene.with_map(block(low, high)),
        false => scene.with_body(plain_box(&format!("wall{index}"), low, high)),
    })
}

const PACKED: &str = "a crowd packed so hard that movers overlap by 10 cm";

fn judge_pressed(run: &Run, record: &mut Record) {
    record.figure("in_a_wall", run.most_of_movers(|moment| moment.sample.in_solids));
    record.figure("off_the_ground", run.most_of_movers(|moment| (moment.position.y - 0.9).abs()));
    if greatest(run.movers().iter().map(|track| track[track.len() - 1].sample.depth)) > 0.1 {
        record.reach(PACKED);
    }
}

fn dead_end() -> Probe {
    simulated(
        "crowd-dead-end",
        "Thirty movers and one of four times the push mass walk into a 2 m dead end with 5 cm \
         walls. None enters a wall or stands on another",
        |draw| {
            let walls = [
                (xyz(0.0, 0.0, -1.05), xyz(0.05, 3.0, 1.05)),
                (xyz(-30.0, 0.0, 1.0), xyz(0.0, 3.0, 1.05)),
                (xyz(-30.0, 0.0, -1.05), xyz(0.0, 3.0, -1.0)),
            ];
            let scene = with_walls(
                draw,
                Scene::new(240).with_map(crate::scene::MapPiece::ground(64.0, 2.0)),
                &walls,
            );
            let movers = (0..31).map(|index| {
                let mover = villager(
                    format!("mover{index}"),
                    xyz(-1.0 - 0.45 * f64::from(index), 0.0, draw.either_way(0.4)),
                );
                mover.moving(DVec3::X * 3.0).push_mass(if index == 30 { 4.0 } else { 1.0 })
            });
            let scene = with_movers(scene, movers);
            Case::new(scene, if draw.index() % 2 == 0 { 0.0 } else { draw.yaw() })
        },
        |run, (), record| {
            judge_pressed(run, record);
            record.figure(
                "past_a_wall",
                run.most_of_movers(|moment| {
                    greatest([moment.position.x, moment.position.z.abs() - 1.0])
                }),
            );
        },
    )
    .cases(2, 24, 1_000)
    .rules(&["crowd-clamp", "crowd-horizontal"])
    .figure(metres("in_a_wall").at_most(1e-4))
    .figure(metres("off_the_ground").at_most(0.0011))
    .figure(metres("past_a_wall").at_most(-0.39))
    .must_reach(PACKED)
    .build()
}

fn against_walls() -> Probe {
    simulated(
        "crowd-walls",
        "A crowd of mixed widths and masses, too large for its pen, presses at walls 2 mm to 5 \
         cm thick and stays on its side",
        |draw| {
            let (half, way) = (draw.range(1.0, 2.5), draw.level_direction());
            let walls = fence(half, draw.scale(0.002, 0.05));
            let scene = with_walls(draw, on_ground(60), &walls);
            let movers = (0..24).map(|index| {
                let size = xyz(draw.range(0.1, 1.2), 1.8, draw.range(0.1, 1.2));
                let at = draw.point_within(xyz(1.0, 0.0, 1.0) * (half - 0.9)) + DVec3::Y * 0.9;
                let velocity = (way + draw.level_direction() * 0.5) * draw.range(0.0, 8.0);
                Mover::new(format!("mover{index}"), size, at)
                    .moving(velocity)
                    .push_mass(draw.scale(0.01, 100.0))
            });
            let scene = with_movers(scene, movers);
            Case::new(scene, if draw.chance(0.5) { 0.0 } else { draw.yaw() }).given(half)
        },
        |run, half, record| {
            judge_pressed(run, record);
            record.figure(
                "past_a_wall",
                run.most_of_movers(|moment| moment.position.xz().abs().max_element() - half),
            );
        },
    )
    .cases(6, 200, 10_000)
    .rules(&["crowd-clamp"])
    .figure(metres("in_a_wall").at_most(1e-4))
    .figure(metres("off_the_ground").at_most(0.0011))
    .figure(metres("past_a_wall").at_most(-0.049))
    .must_reach(PACKED)
    .build()
}

fn exempt() -> Probe {
    simulated(
        "crowd-exempt",
        "A projectile, a sensor, decor or a rider that overlaps a walker neither shoves it nor \
         is shoved",
        |draw| {
            let offset = draw.point_within(xyz(0.6, 0.0, 0.6));
            let other = villager("other", offset);
            let other = match draw.index() % 4 {
                0 => other.kind(MoverKind::Projectile),
                1 => other.kind(MoverKind::Sensor),
                2 => other.kind(MoverKind::Decor),
                _ => other.riding("carrier", offset + DVec3::X * 4.0),
            };
            let movers =
                [villager("walker", DVec3::ZERO), villager("carrier", DVec3::NEG_X * 4.0), other];
            Case::new(with_movers(on_ground(10), movers), 0.0)
        },
        |run, (), record| {
            for name in ["walker", "other"] {
                record.figure("moved", run.travel(name).length());
            }
        },
    )
    .rules(&["crowd-exempt"])
    .figure(metres("moved").at_most(1e-6))
    .build()
}
