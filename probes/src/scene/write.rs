//! A scene as TOML that reads back to the same bits.

use std::fmt::{self, Debug, Display, Formatter};

use super::{
    Action, Body, Check, FORMAT, MapForm, MapPiece, Mesh, Mover, Player, Scene, Shape,
    TimedCommand, Water,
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
        map.iter().try_for_each(|piece| write_piece(out, piece))?;
        water.iter().try_for_each(|water| write_water(out, water))?;
        bodies.iter().try_for_each(|body| write_body(out, body))?;
        players.iter().try_for_each(|player| write_player(out, player))?;
        movers.iter().try_for_each(|mover| write_mover(out, mover))?;
        for event in events {
            let Action::Remove(name) = &event.action;
            writeln!(out, "\n[[event]]\ntick = {}\nremove = {}", event.tick, quoted(name))?;
        }
        checks.iter().try_for_each(|check| write_check(out, check))
    }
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
    writeln!(out, "position = {}", List(position.to_array()))?;
    writeln!(out, "rotation = {}", List(rotation.to_array()))?;
    writeln!(out, "friction = {}", Number(friction))?;
    writeln!(out, "restitution = {}", Number(restitution))?;
    writeln!(out, "rolling_resistance = {}", Number(rolling_resistance))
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
    writeln!(out, "kind = \"{}\"", body.kind.name())?;
    if let Some(mass) = body.mass {
        writeln!(out, "mass = {}", Number(mass))?;
    }
    writeln!(out, "position = {}", List(body.position.to_array()))?;
    writeln!(out, "rotation = {}", List(body.rotation.to_array()))?;
    writeln!(out, "velocity = {}", List(body.velocity.to_array()))?;
    writeln!(out, "spin = {}", List(body.spin.to_array()))?;
    writeln!(out, "friction = {}", Number(body.friction))?;
    writeln!(out, "restitution = {}", Number(body.restitution))?;
    writeln!(out, "rolling_resistance = {}", Number(body.rolling_resistance))?;
    writeln!(out, "linear_damping = {}", Number(body.linear_damping))?;
    writeln!(out, "angular_damping = {}", Number(body.angular_damping))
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
    mover.seat.as_ref().map_or(Ok(()), |seat| {
        let (carrier, offset) = (quoted(&seat.carrier), List(seat.offset.to_array()));
        writeln!(out, "seat = {{ on = {carrier}, offset = {offset} }}")
    })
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
