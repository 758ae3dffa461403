//! The rules of the game. All of its state is in the server, so a snapshot and the tick are a saved game.

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::*;

use super::level::{self, LIFT, PLATEAU, Tag};

/// What a player's keys say on one tick.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub heading: Vec2,
    /// Where it looks: a unit vector.
    pub aim: Vec3,
    pub act: Option<Act>,
}

#[derive(Clone, Copy)]
pub enum Act {
    Grab,
    Throw,
    Paddle,
    Shoot,
}

pub struct Game {
    pub server: Server,
    sections: [Map; 4],
}

impl Game {
    /// With nobody in it, as a client starts.
    pub fn new() -> Result<Self, Error> {
        let mut settings = PlayerSettings::default();
        (settings.mass, settings.acceleration, settings.air_acceleration) =
            (Some(80.0), Some(30.0), Some(5.0));
        (settings.rides, settings.solid) = (true, true);
        let (mut world, sections) =
            (World::new(Map::default(), WorldSettings::default())?, level::sections()?);
        sections.iter().try_for_each(|section| world.offer_piece(section))?;
        Ok(Self { server: Server::new(world, settings)?, sections })
    }

    /// One input for each player, in order.
    pub fn tick(&mut self, tick: u32, inputs: &[Input]) -> Result<(), Error> {
        let server = &mut self.server;
        level::stream(server, &self.sections)?;
        let lift = Tag::Lift.find(server.world()).next().map(|it| it.0);
        if let Some(lift) = lift {
            // Two seconds at the bottom, up, at the top, and down.
            let share = (1.5 - ((tick % 480) as f32 / 120.0 - 2.5).abs()).clamp(0.0, 1.0);
            let rise = (PLATEAU - LIFT.y - 0.1) * share * share * (3.0 - 2.0 * share);
            server.world_mut().set_target(lift, LIFT + Vec3::Y * rise, Quat::IDENTITY)?;
        }
        let players: Vec<_> = server.players().map(|(id, _)| id).collect();
        players.into_iter().zip(inputs).try_for_each(|(id, input)| obey(server, id, input))?;
        server.tick();
        Ok(())
    }
}

fn obey(server: &mut Server, id: PlayerId, input: &Input) -> Result<(), Error> {
    server.set_command(id, Command::moving(input.heading)?)?;
    let (player, hands) = (*server.player(id)?, input.aim.with_y(0.0) * 0.9 - Vec3::Y * 0.4);
    if let Some(held) = player.holding() {
        server.hold(id, held, hands, Some(Quat::IDENTITY))?;
    }
    let in_sight =
        |range: f32| server.solids().ignoring_player(id).ray(player.eye(), input.aim * range);
    match (input.act, player.standing_on()) {
        (Some(Act::Grab), _) => {
            if let Some(Struck::Body(body)) = in_sight(2.0)?.map(|hit| hit.struck) {
                server.hold(id, body, hands, Some(Quat::IDENTITY))?;
            }
        }
        (Some(Act::Throw), _) => _ = server.throw(id, input.aim * 5.0)?,
        (Some(Act::Paddle), Some(Struck::Body(raft))) => {
            server.world_mut().apply_force(raft, input.aim.with_y(0.0) * 250.0, player.feet())?;
        }
        (Some(Act::Shoot), _) => {
            // A player's user data counts the hits that it has taken.
            if let Some(Struck::Player(other)) = in_sight(30.0)?.map(|hit| hit.struck) {
                server.apply_player_impulse(other, input.aim * 300.0 + Vec3::Y * 200.0)?;
                server.set_user_data(other, server.user_data(other)? + 1)?;
            }
        }
        _ => {}
    }
    Ok(())
}
