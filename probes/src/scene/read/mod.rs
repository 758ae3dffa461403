//! From a file to a [`Scene`], refusing the first fault with its line.

mod cast;
mod map;
mod movers;
mod node;
mod quantities;
mod script;
mod text;
mod water;

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::cast::Cast;
use self::node::{Node, Table};
use super::{FORMAT, Fault, Scene, SceneError, limits};

type Result<T> = std::result::Result<T, SceneError>;

/// The keys of the whole scene that hold a value rather than tables.
const SETTINGS: [&str; 7] =
    ["format", "ticks", "rate", "gravity", "sleep", "rides", "player_push_mass"];
const SECTIONS: [&str; 7] = ["map", "water", "body", "player", "mover", "event", "check"];
/// Part of the format, but not of this version.
const NOT_SIMULATED: [&str; 1] = ["world"];

impl Scene {
    /// Reads a scene file: UTF-8, or UTF-16 with a byte-order mark.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        text::read(path).and_then(|text| Self::parse(&text)).map_err(|error| error.in_file(path))
    }

    /// Reads the text of a scene file.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > limits::MAX_FILE_BYTES {
            return Err(SceneError::new(None, Fault::TooLarge));
        }
        let text = text.trim_start_matches('\u{feff}');
        let document = DeTable::parse(text).map_err(|error| text::syntax_error(text, &error))?;
        let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
        let top = Node::root(text, &document).any_table()?;
        // A newer file is likely to have keys that would otherwise be reported as typos.
        top.read("format", check_format)?;
        top.refuse_not_simulated(&NOT_SIMULATED)?;
        top.allow_only(&[&SETTINGS[..], &SECTIONS, &NOT_SIMULATED].concat())?;
        read_scene(&top)
    }
}

fn check_format(node: Node<'_>) -> Result<()> {
    if node.float::<f64>().is_some_and(|format| format.is_finite() && format > f64::from(FORMAT)) {
        return Err(node.error(Fault::NewerFormat { value: node.quote() }));
    }
    node.whole(1..=FORMAT).map(drop)
}

fn read_scene(top: &Table<'_>) -> Result<Scene> {
    let mut scene = Scene::new(top.require("ticks")?.whole(0..=limits::MAX_TICKS)?);
    top.set(&mut scene.rate, "rate", |node| node.whole(limits::RATE))?;
    top.set(&mut scene.gravity, "gravity", |node| node.vector(limits::MAX_GRAVITY, "m/s²"))?;
    top.set(&mut scene.sleep, "sleep", Node::flag)?;
    top.set(&mut scene.rides, "rides", Node::flag)?;
    scene.player_push_mass =
        top.read("player_push_mass", |node| node.number(limits::PUSH_MASS, ""))?;
    scene.map = map::read_map(&top.tables("map")?)?;
    scene.water = water::read_water(&top.tables("water")?)?;

    let mut cast = Cast::default();
    scene.bodies = cast.read_bodies(&top.tables("body")?)?;
    scene.players = cast.read_players(&top.tables("player")?)?;
    scene.movers = movers::read_movers(&top.tables("mover")?, &mut cast)?;

    let mut removals = script::Removals::new();
    for node in top.tables("event")? {
        scene.events.push(script::read_event(node, &cast, &mut removals)?);
    }
    for node in top.tables("check")? {
        scene.checks.push(script::read_check(node, &cast, &removals, scene.ticks)?);
    }
    Ok(scene)
}
