//! A scene as TOML that reads back to the same bits.

mod bodies;
mod joints;
mod values;

use std::fmt::{self, Display, Formatter};

use glam::Vec3;

use self::bodies::filter_table;
use self::values::{Entries, List, Number, quoted};
use super::{
    Action, Change, Check, Event, FORMAT, Hold, MapForm, MapPiece, Material, Mesh, Mover,
    PieceAction, Player, PlayerSettings, Scene, Seat, TimedCommand, Water,
};

/// No command writes over a scene that lacks this first line.
pub const GENERATED: &str =
    "# @generated: a command may write over this file until you delete this line.";

impl Scene {
    /// The text of a scene file. If the scene keeps the [`limits`](super::limits),
    /// [`parse`](Self::parse) gives it back bit for bit.
    pub fn to_toml(&self) -> String {
        File(self).to_string()
    }

    /// The same, for a file that a command may write over.
    pub fn to_generated_toml(&self) -> String {
        format!("{GENERATED}\n{}", File(self))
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
            pieces,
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
        let [own, plain] = [*player_settings, PlayerSettings::default()];
        write_unless(out, "player_settings", settings_table(own, plain), Entries::default())?;
        if !separation {
            writeln!(out, "separation = false")?;
        }
        if *laws {
            writeln!(out, "laws = true")?;
        }
        map.iter().try_for_each(|piece| write_piece(out, "map", piece))?;
        water.iter().try_for_each(|water| write_water(out, "water", water))?;
        for piece in pieces {
            let name = Entries::default().with("name", quoted(&piece.name));
            write_table(out, "piece", name.and(bodies::pose(piece.position, piece.rotation)))?;
            piece.map.iter().try_for_each(|mesh| write_piece(out, "piece.map", mesh))?;
            piece.water.iter().try_for_each(|water| write_water(out, "piece.water", water))?;
        }
        bodies.iter().try_for_each(|body| write_table(out, "body", bodies::body(body)))?;
        joints.iter().try_for_each(|joint| write_table(out, "joint", joints::joint(joint)))?;
        players.iter().try_for_each(|player| write_player(out, player, own))?;
        movers.iter().try_for_each(|mover| write_mover(out, mover))?;
        events.iter().try_for_each(|event| write_event(out, event, self.0))?;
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

/// Those that differ from `base`.
fn settings_table(mut settings: PlayerSettings, mut base: PlayerSettings) -> Entries {
    let mut entries = Entries::default();
    for ((key, value), (_, base)) in settings.keyed().into_iter().zip(base.keyed()) {
        entries = entries.unless(key, Number(value), Number(base));
    }
    let text = |value: &Option<f32>| value.map_or("false".into(), |it| Number(it).to_string());
    for ((key, value), (_, base)) in settings.optional().into_iter().zip(base.optional()) {
        entries = entries.unless(key, text(value), text(base));
    }
    entries.unless("solid", settings.abilities.solid, base.abilities.solid)
}

fn hold_table(hold: &Hold) -> String {
    let entries = Entries::default().with("body", quoted(&hold.body));
    let rotation = hold.rotation.map(|it| List(it.to_array()));
    entries.with("offset", List(hold.offset.to_array())).with_any("rotation", rotation).to_string()
}

fn write_piece(out: &mut Formatter<'_>, section: &str, piece: &MapPiece) -> fmt::Result {
    writeln!(out, "\n[[{section}]]")?;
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

fn write_water(out: &mut Formatter<'_>, section: &str, water: &Water) -> fmt::Result {
    writeln!(out, "\n[[{section}]]\nsize = {}", List(water.size.to_array()))?;
    writeln!(out, "position = {}", List(water.position.to_array()))
}

fn write_player(out: &mut Formatter<'_>, player: &Player, shared: PlayerSettings) -> fmt::Result {
    writeln!(out, "\n[[player]]\nname = {}", quoted(&player.name))?;
    if let Some(own) = player.settings {
        writeln!(out, "settings = {}", settings_table(own, shared))?;
    }
    write_unless(out, "user_data", player.user_data, 0)?;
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
    write_unless(out, "reports_contacts", mover.reports_contacts, false)?;
    write_unless(out, "user_data", mover.user_data, 0)?;
    mover.seat.as_ref().map_or(Ok(()), |seat| writeln!(out, "seat = {}", seat_table(seat)))
}

fn seat_table(seat: &Seat) -> String {
    format!("{{ on = {}, offset = {} }}", quoted(&seat.carrier), List(seat.offset.to_array()))
}

fn write_event(out: &mut Formatter<'_>, event: &Event, scene: &Scene) -> fmt::Result {
    writeln!(out, "\n[[event]]\ntick = {}", event.tick)?;
    match &event.action {
        Action::Remove(name) | Action::Piece(name, PieceAction::Remove) => {
            writeln!(out, "remove = {}", quoted(name))
        }
        Action::Add(name) | Action::Piece(name, PieceAction::Add) => {
            writeln!(out, "add = {}", quoted(name))
        }
        Action::Separation(separates) => writeln!(out, "separation = {separates}"),
        Action::Gravity(gravity) => writeln!(out, "gravity = {}", List(gravity.to_array())),
        Action::Piece(name, PieceAction::Place(position, rotation)) => {
            writeln!(out, "change = {}", quoted(name))?;
            bodies::whole_pose(*position, *rotation).write(out)
        }
        Action::Joint(name, action) => joints::action(name, *action).write(out),
        Action::Change(name, change) => {
            writeln!(out, "change = {}", quoted(name))?;
            let is_a_player = scene.players.iter().any(|player| player.name == *name);
            write_change(
                out,
                change,
                if is_a_player { "feet" } else { "position" },
                scene.player_settings,
            )
        }
    }
}

fn write_change(
    out: &mut Formatter<'_>,
    change: &Change,
    position_key: &str,
    shared: PlayerSettings,
) -> fmt::Result {
    let vector = |vector: Option<Vec3>| vector.map(|it| List(it.to_array()).to_string());
    let seat = |seat: &Option<Seat>| seat.as_ref().map_or("false".into(), seat_table);
    let entries = [
        (position_key, vector(change.position)),
        ("rotation", change.rotation.map(|it| List(it.to_array()).to_string())),
        ("velocity", vector(change.velocity)),
        ("spin", vector(change.spin)),
        ("target", change.target.map(|(at, turned)| bodies::whole_pose(at, turned).to_string())),
        ("filter", change.filter.map(filter_table)),
        ("add_part", change.add_part.as_ref().map(|it| bodies::part(it).to_string())),
        ("remove_part", change.remove_part.map(|number| number.to_string())),
        ("impulse", vector(change.impulse)),
        ("angular_impulse", vector(change.angular_impulse)),
        ("force", vector(change.force)),
        ("torque", vector(change.torque)),
        ("point", vector(change.point)),
        ("dead", change.dead.map(|dead| dead.to_string())),
        ("settings", change.settings.map(|own| settings_table(own, shared).to_string())),
        ("hold", change.hold.as_ref().map(|it| it.as_ref().map_or("false".into(), hold_table))),
        ("throw", vector(change.throw)),
        ("steer", change.steer.map(|it| List(it.to_array()).to_string())),
        ("seat", change.seat.as_ref().map(seat)),
        ("eject", change.eject.then(|| "true".into())),
        ("until", change.until.map(|tick| tick.to_string())),
    ];
    bodies::retuning(&change.retuning).write(out)?;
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
