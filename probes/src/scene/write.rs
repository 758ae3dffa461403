//! A scene as TOML that reads back to the same bits.

use std::fmt::{self, Debug, Display, Formatter};

use glam::{Quat, Vec3};

use super::{
    Action, Body, Change, Check, DEFAULT_FRICTION, Event, FORMAT, Filter, MapForm, MapPiece, Mesh,
    Mover, Player, PlayerSettings, Scene, Seat, Shape, TimedCommand, Water,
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
        bodies.iter().try_for_each(|body| write_body(out, body))?;
        players.iter().try_for_each(|player| write_player(out, player))?;
        movers.iter().try_for_each(|mover| write_mover(out, mover))?;
        events.iter().try_for_each(|event| write_event(out, event, players))?;
        checks.iter().try_for_each(|check| write_check(out, check))
    }
}

/// Writes the key unless its value has the bits of the default, so that a small scene is a short file.
fn write_unless<T: Display>(
    out: &mut Formatter<'_>,
    key: &str,
    value: T,
    default: T,
) -> fmt::Result {
    let value = value.to_string();
    if value == default.to_string() { Ok(()) } else { writeln!(out, "{key} = {value}") }
}

fn write_player_settings(out: &mut Formatter<'_>, mut settings: PlayerSettings) -> fmt::Result {
    let mut plain = PlayerSettings::default();
    for ((key, value), (_, default)) in settings.keyed().into_iter().zip(plain.keyed()) {
        write_unless(out, &format!("player_settings.{key}"), Number(value), Number(default))?;
    }
    Ok(())
}

fn write_pose(out: &mut Formatter<'_>, position: Vec3, rotation: Quat) -> fmt::Result {
    write_unless(out, "position", List(position.to_array()), List([0.0; 3]))?;
    write_unless(out, "rotation", List(rotation.to_array()), List(Quat::IDENTITY.to_array()))
}

fn write_material(out: &mut Formatter<'_>, [friction, bounce, rolling]: [f32; 3]) -> fmt::Result {
    write_unless(out, "friction", Number(friction), Number(DEFAULT_FRICTION))?;
    write_unless(out, "restitution", Number(bounce), Number(0.0))?;
    write_unless(out, "rolling_resistance", Number(rolling), Number(0.0))
}

fn write_piece(out: &mut Formatter<'_>, piece: &MapPiece) -> fmt::Result {
    let MapPiece { form, position, rotation, friction, restitution, rolling_resistance } = piece;
    writeln!(out, "\n[[map]]")?;
    match form {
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
    write_pose(out, *position, *rotation)?;
    write_material(out, [*friction, *restitution, *rolling_resistance])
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

fn write_body(out: &mut Formatter<'_>, body: &Body) -> fmt::Result {
    writeln!(out, "\n[[body]]\nname = {}", quoted(&body.name))?;
    let round = |radius, half_length| {
        format!("{{ radius = {}, half_length = {} }}", Number(radius), Number(half_length))
    };
    match body.shape {
        Shape::Sphere { radius } => writeln!(out, "sphere = {{ radius = {} }}", Number(radius)),
        Shape::Capsule { radius, half_length } => {
            writeln!(out, "capsule = {}", round(radius, half_length))
        }
        Shape::Hull(ref hull) => {
            writeln!(out, "hull.points = [")?;
            hull.points().iter().try_for_each(|at| writeln!(out, "  {},", List(at.to_array())))?;
            writeln!(out, "]")
        }
        Shape::Box { size } => writeln!(out, "box = {{ size = {} }}", List(size.to_array())),
        Shape::Cylinder { radius, half_length } => {
            writeln!(out, "cylinder = {}", round(radius, half_length))
        }
    }?;
    write_unless(out, "kind", quoted(body.kind.name()), quoted("dynamic"))?;
    if let Some(mass) = body.mass {
        writeln!(out, "mass = {}", Number(mass))?;
    }
    write_pose(out, body.position, body.rotation)?;
    write_unless(out, "velocity", List(body.velocity.to_array()), List([0.0; 3]))?;
    write_unless(out, "spin", List(body.spin.to_array()), List([0.0; 3]))?;
    write_material(out, [body.friction, body.restitution, body.rolling_resistance])?;
    write_unless(out, "linear_damping", Number(body.linear_damping), Number(0.0))?;
    write_unless(out, "angular_damping", Number(body.angular_damping), Number(0.0))?;
    write_unless(out, "filter", filter_table(body.filter), filter_table(Filter::BODY))?;
    write_unless(out, "sensor", body.sensor, false)?;
    write_unless(out, "reports_contacts", body.reports_contacts, false)
}

fn filter_table(Filter { groups, meets }: Filter) -> String {
    format!("{{ groups = {groups:#x}, meets = {meets:#x} }}")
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

fn quoted(text: &str) -> toml::Value {
    toml::Value::from(text)
}

/// The shortest decimal that reads back to a float's bits.
struct Number<T>(T);

impl<T: Debug> Display for Number<T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Rust's `NaN` is TOML's `nan`.
        out.write_str(&format!("{:?}", self.0).to_ascii_lowercase())
    }
}

struct List<const N: usize>([f32; N]);

impl<const N: usize> Display for List<N> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "[{}]", self.0.map(|number| Number(number).to_string()).join(", "))
    }
}
