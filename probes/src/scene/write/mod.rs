//! A scene as TOML that reads back to the same bits.

mod bodies;
mod joints;
mod values;

use std::fmt::{self, Display, Formatter};

use glam::Vec3;

use self::bodies::filter_table;
use self::values::{Entries, List, Number, quoted};
use super::{
    Action, Change, Check, Event, FORMAT, MapForm, MapPiece, Material, Mesh, Mover, Player,
    PlayerSettings, Scene, Seat, TimedCommand, Water,
};

impl Scene {
    /// The text of a scene file. If the scene keeps the [`limits`](super::limits),
    /// [`parse`](Self::parse) gives it back bit for bit.
    pub fn to_toml(&self) -> String {
        File(self).to_string()
    }
}

struct File<'a>(&'a Scene);

impl Display for File<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Scene {
            ticks,
            rate,
            gravity,
            sleep,
            rides,
            player_push_mass,
            player_settings,
            separation,
            laws,
            map,
            water,
            bodies,
            joints,
            players,
            movers,
            events,
            checks,
        } = self.0;
        writeln!(out, "format = {FORMAT}\nticks = {ticks}\nrate = {rate}")?;
        writeln!(out, "gravity = {}\nsleep = {sleep}", List(gravity.to_array()))?;
        if *rides {
            writeln!(out, "rides = true")?;
        }
        if let Some(mass) = player_push_mass {
            writeln!(out, "player_push_mass = {}", Number(mass))?;
        }
        write_player_settings(out, *player_settings)?;
        if !separation {
            writeln!(out, "separation = false")?;
        }
        if *laws {
            writeln!(out, "laws = true")?;
        }
        map.iter().try_for_each(|piece| write_piece(out, piece))?;
        water.iter().try_for_each(|water| write_water(out, water))?;
        bodies.iter().try_for_each(|body| write_table(out, "body", bodies::body(body)))?;
        joints.iter().try_for_each(|joint| write_table(out, "joint", joints::joint(joint)))?;
        players.iter().try_for_each(|player| write_player(out, player))?;
        movers.iter().try_for_each(|mover| write_mover(out, mover))?;
        events.iter().try_for_each(|event| write_event(out, event, players))?;
        checks.iter().try_for_each(|check| write_check(out, check))
    }
}

fn write_table(out: &mut Formatter<'_>, section: &str, entries: Entries) -> fmt::Result {
    writeln!(out, "\n[[{section}]]")?;
    entries.write(out)
}

fn write_unless<T: Display>(
    out: &mut Formatter<'_>,
    key: &str,
    value: T,
    default: T,
) -> fmt::Result {
    Entries::default().unless(key, value, default).write(out)
}

fn write_player_settings(out: &mut Formatter<'_>, mut settings: PlayerSettings) -> fmt::Result {
    let mut plain = PlayerSettings::default();
    for ((key, value), (_, default)) in settings.keyed().into_iter().zip(plain.keyed()) {
        write_unless(out, &format!("player_settings.{key}"), Number(value), Number(default))?;
    }
    Ok(())
}

fn write_piece(out: &mut Formatter<'_>, piece: &MapPiece) -> fmt::Result {
    writeln!(out, "\n[[map]]")?;
    match &piece.form {
        MapForm::Ground { size, cell } => {
            writeln!(
                out,
                "ground = {{ size = {}, cell = {} }}",
                List(size.to_array()),
                Number(cell)
            )?;
        }
        MapForm::Block { size } => writeln!(out, "block = {{ size = {} }}", List(size.to_array()))?,
        MapForm::Bound { normal } => {
            writeln!(out, "bound = {{ normal = {} }}", List(normal.to_array()))?
        }
        MapForm::Mesh(mesh) => write_mesh(out, mesh)?,
    }
    bodies::pose(piece.position, piece.rotation).write(out)?;
    bodies::material(piece.material(), Some(Material::default())).write(out)
}

fn write_mesh(out: &mut Formatter<'_>, mesh: &Mesh) -> fmt::Result {
    writeln!(out, "mesh.vertices = [")?;
    for vertex in &mesh.vertices {
        writeln!(out, "  {},", List(vertex.to_array()))?;
    }
    writeln!(out, "]\nmesh.triangles = [")?;
    for triangle in &mesh.triangles {
        writeln!(out, "  {triangle:?},")?;
    }
    writeln!(out, "]")
}

fn write_water(out: &mut Formatter<'_>, water: &Water) -> fmt::Result {
    writeln!(out, "\n[[water]]\nsize = {}", List(water.size.to_array()))?;
    writeln!(out, "position = {}", List(water.position.to_array()))
}

fn write_player(out: &mut Formatter<'_>, player: &Player) -> fmt::Result {
    writeln!(out, "\n[[player]]\nname = {}", quoted(&player.name))?;
    writeln!(out, "feet = {}\ncommands = [", List(player.feet.to_array()))?;
    for TimedCommand { tick, command } in &player.commands {
        write!(out, "  {{ tick = {tick}, move = {}", List(command.movement.to_array()))?;
        for (key, set) in
            [("sprint", command.sprint), ("crouch", command.crouch), ("jump", command.jump)]
        {
            if set {
                write!(out, ", {key} = true")?;
            }
        }
        writeln!(out, " }},")?;
    }
    writeln!(out, "]")
}

fn write_mover(out: &mut Formatter<'_>, mover: &Mover) -> fmt::Result {
    writeln!(out, "\n[[mover]]\nname = {}", quoted(&mover.name))?;
    writeln!(out, "kind = \"{}\"\nsize = {}", mover.kind.name(), List(mover.size.to_array()))?;
    writeln!(out, "position = {}", List(mover.position.to_array()))?;
    writeln!(out, "velocity = {}", List(mover.velocity.to_array()))?;
    writeln!(out, "push_mass = {}", Number(mover.push_mass))?;
    writeln!(out, "gravity_scale = {}\neject = {}", Number(mover.gravity_scale), mover.eject)?;
    write_unless(out, "step_height", Number(mover.step_height), Number(Mover::STEP_HEIGHT))?;
    write_unless(out, "meets", format!("{:#x}", mover.meets), format!("{:#x}", u32::MAX))?;
    mover.seat.as_ref().map_or(Ok(()), |seat| writeln!(out, "seat = {}", seat_table(seat)))
}

fn seat_table(seat: &Seat) -> String {
    format!("{{ on = {}, offset = {} }}", quoted(&seat.carrier), List(seat.offset.to_array()))
}

fn write_event(out: &mut Formatter<'_>, event: &Event, players: &[Player]) -> fmt::Result {
    writeln!(out, "\n[[event]]\ntick = {}", event.tick)?;
    match &event.action {
        Action::Remove(name) => writeln!(out, "remove = {}", quoted(name)),
        Action::Add(name) => writeln!(out, "add = {}", quoted(name)),
        Action::Separation(separates) => writeln!(out, "separation = {separates}"),
        Action::Joint(name, action) => joints::action(name, *action).write(out),
        Action::Change(name, change) => {
            writeln!(out, "change = {}", quoted(name))?;
            let is_a_player = players.iter().any(|player| player.name == *name);
            write_change(out, change, if is_a_player { "feet" } else { "position" })
        }
    }
}

fn write_change(out: &mut Formatter<'_>, change: &Change, position_key: &str) -> fmt::Result {
    let vector = |vector: Option<Vec3>| vector.map(|it| List(it.to_array()).to_string());
    let seat = |seat: &Option<Seat>| seat.as_ref().map_or("false".into(), seat_table);
    let entries = [
        (position_key, vector(change.position)),
        ("rotation", change.rotation.map(|it| List(it.to_array()).to_string())),
        ("velocity", vector(change.velocity)),
        ("spin", vector(change.spin)),
        ("filter", change.filter.map(filter_table)),
        ("add_part", change.add_part.as_ref().map(|it| bodies::part(it).to_string())),
        ("remove_part", change.remove_part.map(|number| number.to_string())),
        ("impulse", vector(change.impulse)),
        ("angular_impulse", vector(change.angular_impulse)),
        ("force", vector(change.force)),
        ("torque", vector(change.torque)),
        ("point", vector(change.point)),
        ("dead", change.dead.map(|dead| dead.to_string())),
        ("steer", change.steer.map(|it| List(it.to_array()).to_string())),
        ("seat", change.seat.as_ref().map(seat)),
        ("eject", change.eject.then(|| "true".into())),
        ("until", change.until.map(|tick| tick.to_string())),
    ];
    let mut given = entries.into_iter().filter_map(|(key, value)| Some((key, value?)));
    given.try_for_each(|(key, value)| writeln!(out, "{key} = {value}"))
}

fn write_check(out: &mut Formatter<'_>, check: &Check) -> fmt::Result {
    writeln!(out, "\n[[check]]\nfigure = {}", quoted(&check.to_string()))?;
    for (key, bound) in [("min", check.min), ("max", check.max)] {
        if let Some(bound) = bound {
            writeln!(out, "{key} = {}", Number(bound))?;
        }
    }
    check.ticks.map_or(Ok(()), |ticks| writeln!(out, "ticks = {ticks:?}"))
}
