//! A replay's players and movers, and what was done to them, in a scene's terms.

use firkin_engine::{self as engine, MoverId, PlayerId, Server, inspect};
use glam::{Vec3, Vec3Swizzles};

use super::bodies::if_new;
use crate::scene::{
    Abilities, Change, Command, Hold, Mover, MoverKind, Player, PlayerSettings, Scene, Seat,
    TimedCommand,
};
use crate::simulation::Handle;

/// Kilograms. What an impulse takes a player with no mass to weigh.
const NOMINAL_MASS: f32 = 80.0;

fn settings(of: &engine::PlayerSettings) -> PlayerSettings {
    macro_rules! copied {
        ($type:ident { $($field:ident)* } $($rest:tt)*) => { $type { $($field: of.$field,)* $($rest)* } };
    }
    let abilities = copied!(Abilities {
        acceleration air_acceleration braking mass solid max_escape carry_force carry_reach
    });
    copied!(PlayerSettings {
        radius height crouch_height walk_speed sprint_speed crouch_speed swim_speed jump_speed
        step_height max_slope push_force camera_lag
    } abilities)
}

/// A scene has one setting of riding and one of crowds, so any player's stands for all.
pub fn add_player(scene: &mut Scene, name: &str, server: &Server, id: PlayerId) {
    let (Ok(state), Ok(controller)) = (server.player(id), server.controller_of(id)) else { return };
    let own = controller.settings();
    scene.rides |= own.rides;
    scene.player_push_mass = scene.player_push_mass.or(own.push_mass);
    let settings = Some(settings(own)).filter(|it| !it.is_plain());
    scene.players.push(Player { settings, ..Player::new(name, state.feet().into()) });
}

pub fn note_command(player: &mut Player, tick: u32, server: &Server, id: PlayerId) {
    let Some((movement, [sprint, crouch, jump])) = inspect::command(server, id) else { return };
    let command = Command { movement, sprint, crouch, jump };
    if player.commands.last().map(|it| it.command).unwrap_or_default() != command {
        player.commands.push(TimedCommand { tick, command });
    }
}

/// One that `is_fresh` starts at rest, alive and with empty hands in the scene.
pub fn change_of_player(
    before: &Server,
    now: &Server,
    id: PlayerId,
    is_fresh: bool,
    name_of: impl Fn(Handle) -> Option<String>,
) -> Change {
    let look = |server: &Server| {
        let (state, own) =
            (*server.player(id).ok()?, settings(server.controller_of(id).ok()?.settings()));
        let hold = state.holding().zip(inspect::grip(&state));
        let hold = hold.and_then(|(body, (offset, rotation))| {
            Some(Hold { body: name_of(Handle::Body(body))?, offset, rotation })
        });
        Some((state, own, hold))
    };
    let (Some((old, old_settings, old_hold)), Some((new, own, hold))) = (look(before), look(now))
    else {
        return Change::default();
    };
    let position = if_new(old.feet(), new.feet());
    let was_going = if is_fresh || position.is_some() { Vec3::ZERO } else { old.velocity() };
    // At a start, the level part of its velocity comes of its command, but for its knockback.
    let goes = if is_fresh { new.knockback().with_y(new.velocity().y) } else { new.velocity() };
    Change {
        position,
        impulse: if_new(
            Vec3::ZERO,
            (goes - was_going) * own.abilities.mass.unwrap_or(NOMINAL_MASS),
        ),
        dead: if_new(old.is_dead() && !is_fresh, new.is_dead()),
        settings: if_new(old_settings, own),
        hold: if_new(old_hold.filter(|_| !is_fresh), hold),
        ..Change::default()
    }
}

pub fn mover(name: &str, mover: &engine::Mover) -> Mover {
    let inspect::MoverBuild { push_mass, step_height, gravity_scale, meets } =
        inspect::mover(mover).0;
    let kind = match mover.kind() {
        engine::MoverKind::Walker => MoverKind::Walker,
        engine::MoverKind::Projectile => MoverKind::Projectile,
        engine::MoverKind::Sensor => MoverKind::Sensor,
        _ => MoverKind::Decor,
    };
    let plain = Mover::new(name, mover.size().into(), mover.position().into());
    Mover {
        kind,
        velocity: mover.velocity(),
        push_mass,
        step_height,
        gravity_scale,
        meets,
        eject: false,
        ..plain
    }
}

pub fn change_of_mover(
    before: &Server,
    now: &Server,
    id: MoverId,
    is_fresh: bool,
    name_of: impl Fn(Handle) -> Option<String>,
) -> Change {
    let (Ok(old), Ok(new)) = (before.mover(id), now.mover(id)) else { return Change::default() };
    let [old_seat, seat] = [old, new].map(|it| {
        let (carrier, offset) = inspect::mover(it).1?;
        Some((carrier, offset))
    });
    let seat = if_new(old_seat.filter(|_| !is_fresh), seat);
    let velocity = if_new(old.velocity(), new.velocity());
    let is_steered = old.velocity().y == new.velocity().y;
    Change {
        position: if_new(old.position(), new.position()),
        velocity: velocity.filter(|_| !is_steered),
        steer: velocity.filter(|_| is_steered).map(Vec3::xz),
        seat: seat.map(|it| {
            it.and_then(|(id, offset)| Some(Seat { carrier: name_of(Handle::Mover(id))?, offset }))
        }),
        ..Change::default()
    }
}
