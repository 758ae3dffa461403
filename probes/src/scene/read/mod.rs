//! From a file to a [`Scene`], refusing the first fault with its line.

mod bodies;
mod cast;
mod checks;
mod events;
mod joints;
mod map;
mod movers;
mod node;
mod pieces;
mod presence;
mod quantities;
mod text;
mod water;

use std::path::Path;

use firkin_bake::{Baked, Options};
use firkin_engine::level::Level;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::cast::Cast;
use self::node::{Node, Table};
use super::{FORMAT, Fault, Scene, SceneError, limits};

type Result<T> = std::result::Result<T, SceneError>;

/// The keys of the whole scene that hold a value rather than tables.
const SETTINGS: [&str; 11] = [
    "format",
    "ticks",
    "rate",
    "gravity",
    "sleep",
    "rides",
    "player_push_mass",
    "player_settings",
    "separation",
    "laws",
    "world",
];
const SECTIONS: [&str; 9] =
    ["map", "water", "piece", "body", "joint", "player", "mover", "event", "check"];
/// For a level that is run by itself.
const LEVEL_TICKS: u32 = 300;

/// A scene, and the level that it starts from, which is empty if there is none.
pub struct Opened {
    pub scene: Scene,
    pub baked: Baked,
}

impl Scene {
    /// Reads a level of any format, or else a scene file: UTF-8, or UTF-16 with a byte-order mark.
    pub fn open(path: &Path, options: &Options) -> Result<Opened> {
        if firkin_bake::is_level(path) {
            let baked = firkin_bake::load(path, options);
            let baked = baked.map_err(|error| SceneError::new(None, Fault::Level(error)))?;
            return Ok(Opened { scene: Self::of_level(&baked.level, LEVEL_TICKS), baked });
        }
        let folder = path.parent().unwrap_or(path);
        let load = |world: &str| {
            // As typed on Windows, where both kinds of slash do.
            firkin_bake::load(&folder.join(world.replace('\\', "/")), options).map_err(Fault::Level)
        };
        text::read(path).and_then(|text| read(&text, load)).map_err(|error| error.in_file(path))
    }

    /// Reads the text of a scene file that has no `world`.
    pub fn parse(text: &str) -> Result<Self> {
        read(text, |_| Err(Fault::WorldWithoutFolder)).map(|opened| opened.scene)
    }
}

fn read(
    text: &str,
    load_world: impl Fn(&str) -> std::result::Result<Baked, Fault>,
) -> Result<Opened> {
    if text.len() > limits::MAX_FILE_BYTES {
        return Err(SceneError::new(None, Fault::TooLarge));
    }
    let text = text.trim_start_matches('\u{feff}');
    let document = DeTable::parse(text).map_err(|error| text::syntax_error(text, &error))?;
    let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    let top = Node::root(text, &document).any_table()?;
    // A newer file is likely to have keys that would otherwise be reported as typos.
    top.read("format", check_format)?;
    top.allow_only(&[&SETTINGS[..], &SECTIONS].concat())?;
    let world =
        top.read("world", |node| load_world(node.string()?).map_err(|it| node.error(it)))?;
    let baked = world.unwrap_or_default();
    Ok(Opened { scene: read_scene(&top, &baked.level)?, baked })
}

fn check_format(node: Node<'_>) -> Result<()> {
    if node.float::<f64>().is_some_and(|format| format.is_finite() && format > f64::from(FORMAT)) {
        return Err(node.error(Fault::NewerFormat { value: node.quote() }));
    }
    node.whole(1..=FORMAT).map(drop)
}

fn read_scene(top: &Table<'_>, level: &Level) -> Result<Scene> {
    let mut scene = Scene::of_level(level, top.require("ticks")?.whole(0..=limits::MAX_TICKS)?);
    top.set(&mut scene.rate, "rate", |node| node.whole(limits::RATE))?;
    top.set(&mut scene.gravity, "gravity", |node| node.vector(limits::MAX_GRAVITY, "m/s²"))?;
    top.set(&mut scene.sleep, "sleep", Node::flag)?;
    top.set(&mut scene.rides, "rides", Node::flag)?;
    scene.player_push_mass =
        top.read("player_push_mass", |node| node.number(limits::PUSH_MASS, ""))?;
    top.set(&mut scene.player_settings, "player_settings", |node| {
        cast::read_player_settings(node, Default::default())
    })?;
    top.set(&mut scene.separation, "separation", Node::flag)?;
    top.set(&mut scene.laws, "laws", Node::flag)?;
    scene.map.extend(map::read_map(&top.tables("map")?, &scene.map)?);
    scene.water.extend(water::read_water(&top.tables("water")?)?);

    let mut cast = Cast::default();
    if let Some(world) = top.get("world") {
        cast.take_in(&scene, world);
    }
    scene.pieces = pieces::read_pieces(&top.tables("piece")?, &mut cast)?;
    scene.bodies.extend(cast.read_bodies(&top.tables("body")?)?);
    scene.players =
        cast.read_players(&top.tables("player")?, &level.spawns, scene.player_settings)?;
    scene.movers = movers::read_movers(&top.tables("mover")?, &mut cast)?;
    scene.joints.extend(joints::read_joints(&top.tables("joint")?, &mut cast, &scene.bodies)?);

    let lives;
    (scene.events, lives) = events::read_events(&top.tables("event")?, &cast, &scene)?;
    presence::check(&top.tables("event")?, &scene, &lives)?;
    movers::check_carriers(&top.tables("mover")?, &scene.movers, &lives)?;
    for node in top.tables("check")? {
        scene.checks.push(checks::read_check(node, &cast, &lives, scene.ticks)?);
    }
    Ok(scene)
}
