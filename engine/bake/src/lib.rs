//! Blender and glTF files in, a [`Level`] out.
//!
//! ```no_run
//! let baked = firkin_bake::load("level.glb".as_ref(), &firkin_bake::Options::default())?;
//! for warning in &baked.warnings {
//!     eprintln!("warning: {warning}");
//! }
//! firkin_bake::save(&baked.level, "level.world".as_ref())?;
//! # Ok::<(), firkin_bake::Error>(())
//! ```
//!
//! A game needs this crate only to bake. The engine loads a world file by itself.

mod assembly;
mod blender;
mod decompose;
mod draft;
mod error;
mod files;
mod gltf;
mod map_filters;
mod placing;
mod role;
mod shapes;

use std::fmt;
use std::path::{Path, PathBuf};

use firkin_engine::level::Level;

pub use error::{Error, Fault};
pub use files::{is_level, load, save};

/// The most bytes of a glTF file, of its buffers together, and of a stage.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

/// How to bake. Start from the default and change its fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Blender, or a Python that has the `bpy` module. Without it, both are looked for on the path.
    pub blender: Option<PathBuf>,
    /// Makes every warning an error.
    pub strict: bool,
}

/// A level, and how it differs from the file that it came from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Baked {
    /// It passes [`Level::check`].
    pub level: Level,
    /// What was approximated or skipped, so that the level will not behave as the file says.
    pub warnings: Vec<Remark>,
    /// What was read in a way that may surprise, or within the error that `docs/maps.md` states.
    pub notes: Vec<Remark>,
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
    /// The object or node behind each of the level's meshes. A world file does not keep them.
    pub mesh_names: Vec<String>,
}

/// Something said of one object or node, or of the whole file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The object or node.
    pub name: Option<String>,
    /// What is said.
    pub text: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.iter().try_for_each(|name| write!(out, "{name:?}: "))?;
        out.write_str(&self.text.replace(char::is_control, " "))
    }
}

/// Bakes the JSON that the extract script writes. It needs no Blender.
pub fn from_stage(json: &[u8]) -> Result<Baked, Fault> {
    blender::bake(json)
}

/// Bakes a `.gltf` or `.glb` file's bytes. Buffers that it names are looked for in `folder`.
pub fn from_gltf(bytes: &[u8], folder: &Path) -> Result<Baked, Fault> {
    gltf::bake(bytes, folder)
}

/// Bakes a world file's bytes, which is to say that it reads them.
fn from_world(bytes: &[u8]) -> Result<Baked, Fault> {
    Ok(Baked { level: Level::from_bytes(bytes)?, ..Baked::default() })
}
