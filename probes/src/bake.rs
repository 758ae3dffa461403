//! `firkin bake`, and what it shares with `firkin run`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use firkin_bake::{Baked, Fault, Options};
use firkin_engine::{Map, level::MAGIC};
use firkin_harness::{Exit, FileKind, OutputError, Outputs};

#[derive(Debug, clap::Args)]
pub struct Bake {
    /// A .blend, .gltf or .glb file, or a stage (.json) that the extract script wrote
    input: PathBuf,
    /// The world file to write. If the bake fails, an older one is left as it is
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    baking: Baking,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Baking {
    /// Refuse a level of which anything would be approximated or skipped
    #[arg(long)]
    strict: bool,
    /// Blender, or a Python that has the bpy module [default: either, from the PATH]
    #[arg(long, value_name = "PROGRAM", env = "FIRKIN_BLENDER")]
    blender: Option<std::ffi::OsString>,
}

impl Baking {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.strict = self.strict;
        options.blender = self.blender.clone().filter(|it| !it.is_empty()).map(PathBuf::from);
        options
    }
}

#[derive(Debug, thiserror::Error)]
enum BakeError {
    #[error(transparent)]
    Level(#[from] firkin_bake::Error),
    #[error("the engine refused the level: {0}")]
    Engine(#[from] firkin_engine::Error),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error("cannot write the results: {0}")]
    Print(#[from] io::Error),
}

impl Bake {
    pub fn execute(&self) -> Exit {
        let Err(error) = self.bake() else { return Exit::Held };
        say("error", &error);
        match error {
            BakeError::Level(error) => exit_of(&error),
            BakeError::Print(_) => Exit::NoVerdict,
            BakeError::Engine(_) | BakeError::Output(_) => Exit::BadUsage,
        }
    }

    fn bake(&self) -> Result<(), BakeError> {
        let baked = firkin_bake::load(&self.input, &self.baking.options())?;
        let world = FileKind::Marked { name: "a world file", start: &MAGIC };
        Outputs::beside(&baked.sources).claim("-o", &self.out, world)?;
        let (level, map) = (&baked.level, baked.level.map()?);
        tell_remarks(&baked, &map);
        let bytes = firkin_bake::save(level, &self.out)?;
        let counts = [
            ("triangles", map.triangle_count()),
            ("bounds", level.bounds.len()),
            ("bodies", level.props.len()),
            ("waters", level.waters.len()),
            ("spawns", level.spawns.len()),
            ("warnings", baked.warnings.len()),
            ("bytes", bytes),
        ];
        let counts = counts.map(|(what, count)| format!("{what} {count}")).join(", ");
        Ok(writeln!(io::stdout(), "{}: {counts}", self.out.display())?)
    }
}

pub fn exit_of(error: &firkin_bake::Error) -> Exit {
    use ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match &*error.fault {
        Fault::NoBlender(_) => Exit::NoVerdict,
        // A path that names no place for a file is the user's to mend; a full disk is not.
        Fault::Unwritable(why)
            if !matches!(why.kind(), NotFound | NotADirectory | IsADirectory) =>
        {
            Exit::NoVerdict
        }
        _ => Exit::BadUsage,
    }
}

/// With standard error closed there is nowhere to say more, and the exit code still tells.
pub fn say(kind: &str, text: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {text}");
}

/// `map` is the level's, with a scene's own pieces after it.
pub fn tell_remarks(baked: &Baked, map: &Map) {
    const WHY: &str = "for having no area or repeating another";
    baked.notes.iter().for_each(|note| say("note", note));
    baked.warnings.iter().for_each(|warning| say("warning", warning));

    let mut ends = vec![0];
    for mesh in baked.level.meshes.iter().take(baked.mesh_names.len()) {
        ends.push(ends[ends.len() - 1] + mesh.triangles.len() as u32);
    }
    let mut dropped = BTreeMap::new();
    for &triangle in map.dropped_triangles() {
        let mesh = ends.partition_point(|&end| end <= triangle) - 1;
        dropped.entry(baked.mesh_names.get(mesh)).or_insert((0, triangle)).0 += 1;
    }
    for (name, (count, first)) in dropped {
        match name {
            Some(name) => say("note", format!("{name:?}: dropped {count} of its triangles {WHY}")),
            None => say(
                "warning",
                format!(
                    "dropped {count} of the map's triangles {WHY}; the first is number {first}"
                ),
            ),
        }
    }
}
