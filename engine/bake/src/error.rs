//! Why a bake failed.

use std::io;
use std::path::PathBuf;

use firkin_engine::level::WorldFileError;

use crate::Remark;

/// A fault, and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", file.display())]
#[non_exhaustive]
pub struct Error {
    /// As it was given.
    pub file: PathBuf,
    /// What is wrong.
    pub fault: Box<Fault>,
}

/// What is wrong with a file, or stands in the way of reading or writing it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It could not be read.
    #[error("cannot read the file: {0}")]
    Unreadable(io::Error),
    /// It could not be written, and is as it was.
    #[error("cannot write the file: {0}")]
    Unwritable(io::Error),
    /// Neither its name nor its first bytes are those of a format that is baked.
    #[error("this is no .blend, .gltf, .glb, stage (.json) or world file")]
    UnknownFormat,
    /// The world file was to go where a level's source is, or would be looked for.
    #[error("this is a level's source, by its name or content: give the world file another name")]
    NotForAWorld,
    /// It has more bytes than this limit.
    #[error("the file is larger than {} MiB: use fewer or coarser meshes", .0 >> 20)]
    TooLarge(usize),
    /// It breaks its format's rules. The text says where.
    #[error("{0}")]
    Malformed(String),
    /// One object or node cannot be baked.
    #[error("{0}")]
    Part(Remark),
    /// There is nothing in it to bake.
    #[error("it has no mesh, body, water or spawn marker to bake{}", listed(.0))]
    Empty(Vec<Remark>),
    /// [`strict`](crate::Options::strict) is set, and there are these warnings.
    #[error("it cannot be baked exactly, and --strict allows no warning{}", listed(.0))]
    Inexact(Vec<Remark>),
    /// There is no Blender to read it with. The text says what was tried.
    #[error(
        "Blender is needed to read it, and {0}. Install Blender from blender.org and put it on the \
         PATH, or name it with --blender or FIRKIN_BLENDER; or `pip install bpy` into Python 3.11; \
         or export the level as .glb, which needs no Blender"
    )]
    NoBlender(String),
    /// Blender ran, and gave no stage. The text is the end of what it printed.
    #[error("Blender could not read it; it may be damaged, or from a newer Blender:\n{0}")]
    BlenderFailed(String),
    /// The engine refuses the world file, or the level.
    #[error(transparent)]
    World(#[from] WorldFileError),
}

impl Fault {
    pub(crate) fn of(name: &str, text: impl ToString) -> Self {
        Self::Part(Remark { name: Some(name.into()), text: text.to_string() })
    }

    pub(crate) fn in_file(self, file: impl Into<PathBuf>) -> Error {
        Error { file: file.into(), fault: Box::new(self) }
    }
}

fn listed(warnings: &[Remark]) -> String {
    warnings.iter().map(|warning| format!("\n  {warning}")).collect()
}
