//! Whole servers: their snapshots, players who come and go, and players among movers.

use firkin_engine::{Error, PlayerSettings, PlayerState, Server, World, WorldSettings};
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Vec2, Vec3};

use super::kit::*;
use super::mashing::bedlam;
use crate::scene::{Command, Filter, Mover, MoverKind, Player, Scene};
use crate::simulation::{Sample, Simulation, TRACE_COLUMNS};

pub fn probes() -> Vec<Probe> {
    vec![server_tick(), bystanders(), players_in_crowds(), pressed_players()]
}

/// Eight movers of every kind, the last riding the first.
fn with_crowd(draw: &mut Draw, mut scene: Scene) -> Scene {
    let kinds = [MoverKind::Projectile, MoverKind::Sensor, MoverKind::Decor];
    for index in 0..8 {
        let base = draw.point_within(xyz(3.0, 0.0, 3.0)) + DVec3::Y;
        let mover = villager(format!("mover{index}"), base).moving(draw.level_direction() * 2.0);
        scene = scene.with_mover(match index {
            4..7 => mover.kind(kinds[index - 4]),
            7 => mover.riding("mover0", DVec3::Y),
            _ => mover.push_mass(draw.range(0.0, 3.0)),
        });
    }
    scene
}

/// Beside the scene's own players, guests join, walk, die, are born again and leave.
fn come_and_go(server: &mut Server, tick: u32) -> Result<(), Error> {
    let guests: Vec<_> = server.players().map(|(id, _)| id).skip(3).collect();
    let feet = Vec3::new((tick % 7) as f32 - 3.0, 2.0, (tick % 5) as f32 - 2.0);
    let guest = guests.get(tick as usize / 50 % guests.len().max(1));
    match (tick % 50, guest) {
        (0 | 5, _) => {
            let id = server.add_player(feet)?;
            server.set_command(id, firkin_engine::Command::moving(Vec2::new(feet.z, feet.x))?)?;
        }
        (10 | 15, Some(&id)) => server.player_mut(id)?.set_dead(true),
        (30, Some(&id)) if tick % 100 == 30 => *server.player_mut(id)? = PlayerState::new(feet)?,
        (40, Some(&id)) => server.remove_player(id)?,
        _ => {}
    }
    Ok(())
}

/// One with nothing in common with `server` but its map.
fn stranger(server: &Server) -> Result<Server, Error> {
    let (mut world, mut players) = (WorldSettings::default(), PlayerSettings::default());
    (world.rate, players.radius, players.max_slope) = (17, 0.1, 0.1);
    let mut stranger = Server::new(World::new(server.world().map().clone(), world)?, players)?;
    stranger.set_separation(false);
    Ok(stranger)
}

/// The debug form shows all that is held, and tells -0.0 from 0.0.
fn described(server: &Server) -> String {
    let (players, movers): (Vec<_>, Vec<_>) =
        (server.players().collect(), server.movers().collect());
    format!("{players:?}{movers:?}{:?}", server.controller())
}

fn compare_servers(case: &Case, record: &mut Record) -> Result<(), Error> {
    let plain = Simulation::new(&case.scene)?;
    let mut all = [plain.clone(), plain.clone(), plain];
    for tick in 0..case.scene.ticks {
        for simulation in &mut all {
            come_and_go(simulation.server_mut(), tick)?;
            simulation.step()?;
        }
        let [plain, twin, restored] = all.each_mut().map(Simulation::server_mut);
        let (ours, theirs) = (plain.snapshot(), restored.snapshot());
        record.figure("twin_differs", twin.snapshot() != ours);
        record.figure("restored_differs", theirs != ours);
        // A copy has none of the original's scratch memory.
        (*twin, *restored) = (twin.clone(), stranger(restored)?);
        restored.restore(&theirs)?;
        record.figure("restored_differs", described(restored) != described(plain));
        for (_, state) in plain.players() {
            record.step(tick.into(), "player", TRACE_COLUMNS, &Sample::of_player(state).values());
        }
    }
    Ok(())
}

fn server_tick() -> Probe {
    queried(
        "server-tick",
        "While players join, die and leave, servers given the same commands agree on every byte of \
         600 snapshots, though one is made anew from its snapshot at every tick",
        |draw| {
            let room = bedlam(draw, 600).rides(draw.index() % 2 == 0);
            let scene =
                with_crowd(draw, room).with_removal(200, "body0").with_removal(400, "mover0");
            Case::new(
                Scene { player_push_mass: (draw.index() % 3 == 0).then_some(2.0), ..scene },
                0.0,
            )
        },
        |_, case, record| compare_servers(case, record),
    )
    .cases(2, 24, 1_200)
    .rules(&["server-tick"])
    .figure(never("twin_differs"))
    .figure(never("restored_differs"))
    .build()
}

fn bystanders() -> Probe {
    queried(
        "crowd-bystanders",
        "Movers change no bit of the players that have no push mass, nor of the bodies unless they \
         are walkers that meet those",
        |draw| {
            let room = bedlam(draw, 120);
            let mut scene = with_crowd(draw, room);
            let stops_bodies = |it: &&mut Mover| it.kind == MoverKind::Walker && it.seat.is_none();
            scene
                .movers
                .iter_mut()
                .filter(stops_bodies)
                .for_each(|it| it.meets = Filter::MAP.groups);
            Case::new(scene, 0.0)
        },
        |_, case, record| {
            let alone = Case::new(Scene { movers: Vec::new(), ..case.scene.clone() }, 0.0);
            let case = Case::new(case.scene.clone(), 0.0);
            let (crowded, alone) =
                (Run::new(&case, record, |_| ())?, Run::new(&alone, record, |_| ())?);
            let bits = |at: &Moment| at.sample.values().map(|value| value.to_f64().to_bits());
            let moments = crowded.tracks().iter().flatten().zip(alone.tracks().iter().flatten());
            // The last column is the depth, which takes in the movers.
            record.figure(
                "differing",
                moments.filter(|(a, b)| bits(a)[..15] != bits(b)[..15]).count(),
            );
            Ok(())
        },
    )
    .cases(2, 32, 2_000)
    .rules(&["crowd-post-pass"])
    .figure(never("differing"))
    .build()
}

fn players_in_crowds() -> Probe {
    queried(
        "crowd-players",
        "A living player with a push mass is parted from a walker or another player by the other's \
         share. A dead one is not",
        |draw| {
            let (overlap, mass) = (draw.range(0.05, 0.3), draw.range(0.5, 4.0));
            let scene = Scene { player_push_mass: Some(mass as f32), ..on_ground(1) };
            let scene = scene.with_player(idle_player(DVec3::ZERO));
            let walker = villager("other", DVec3::X * (0.7 - overlap));
            let (scene, shares) = match draw.index() % 3 {
                0 => (scene.with_mover(walker), [1.0 / (1.0 + mass), mass / (1.0 + mass)]),
                1 => {
                    (scene.with_player(Player::new("other", DVec3::X * (0.6 - overlap))), [0.5; 2])
                }
                _ => (scene.with_mover(walker), [0.0; 2]),
            };
            Case::new(scene, 0.0).given(shares.map(|share| share * overlap))
        },
        |_, case, record| {
            let is_dead = case.given[0] == 0.0;
            let run = Run::new(case, record, |it| {
                if is_dead {
                    it.kill_players()
                }
            })?;
            record.figure("error", (run.travel("player").x + case.given[0]).abs());
            record.figure("error", (run.travel("other").x - case.given[1]).abs());
            record.figure("grounded", run.always_grounded("player"));
            Ok(())
        },
    )
    .cases(12, 120, 12_000)
    .rules(&["crowd-post-pass", "crowd-mass"])
    .figure(metres("error").at_most(1e-6))
    .figure(fact("grounded"))
    .build()
}

fn pressed_players() -> Probe {
    simulated(
        "crowd-pressed-players",
        "A heavy crowd presses a player at a thin wall: it stays on its side, and on the ground",
        |draw| {
            let walls = fence(2.0, draw.scale(0.002, 0.05)).map(|(low, high)| block(low, high));
            let scene = Scene { player_push_mass: Some(0.0), ..on_ground(90) };
            let mut scene = walls.into_iter().fold(scene, Scene::with_map);
            for index in 0..12 {
                let at = draw.point_within(xyz(0.7, 0.0, 1.3)) + xyz(-0.6, 0.9, 0.0);
                let mover = Mover::new(format!("mover{index}"), xyz(0.8, 1.8, 0.8), at);
                scene = scene
                    .with_mover(mover.moving(DVec3::X * 4.0).push_mass(draw.scale(1.0, 100.0)));
            }
            let way = draw.level_direction() * 0.3;
            Case::new(scene.with_player(player(DVec3::X, Command::walk(way.x, way.z))), draw.yaw())
        },
        |run, (), record| {
            record.figure("depth", run.depth("player"));
            record.figure("farthest", run.most("player", |at| at.position.abs().max_element()));
            record.figure("grounded", run.always_grounded("player"));
        },
    )
    .rules(&["crowd-clamp"])
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("farthest").at_most(1.7001))
    .figure(fact("grounded"))
    .build()
}
