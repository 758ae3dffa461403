//! Telling formats apart, reading within a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use firkin_engine::level::{self, Level, WorldFileError};
use firkin_engine::limits::MAX_WORLD_FILE_BYTES;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Baked, Error, Fault, MAX_INPUT_BYTES, Options, blender};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Blend,
    Gltf,
    Stage,
    World,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        Self::by_content(path).or_else(|| Self::by_name(path))
    }

    fn by_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "blend" | "blend1" => Some(Self::Blend),
            "gltf" | "glb" => Some(Self::Gltf),
            "json" => Some(Self::Stage),
            "world" => Some(Self::World),
            _ => None,
        }
    }

    /// A pipe is not looked into, since that would take its first bytes away.
    fn by_content(path: &Path) -> Option<Self> {
        let mut start = [0; 8];
        path.is_file().then(|| File::open(path))?.ok()?.read_exact(&mut start).ok()?;
        let marks = [
            (&level::MAGIC[..], Self::World),
            (crate::gltf::GLB_MAGIC, Self::Gltf),
            (b"BLENDER", Self::Blend),
        ];
        marks.into_iter().find(|(mark, _)| start.starts_with(mark)).map(|(_, format)| format)
    }
}

/// Whether [`load`] knows the file's format, by its first bytes or else its name.
pub fn is_level(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// Bakes a `.blend`, `.gltf`, `.glb` or stage (`.json`) file, or reads a world file.
pub fn load(path: &Path, options: &Options) -> Result<Baked, Error> {
    let mut baked = bake(path, options).map_err(|fault| fault.in_file(path))?;
    if options.strict && !baked.warnings.is_empty() {
        return Err(Fault::Inexact(baked.warnings).in_file(path));
    }
    baked.sources.insert(0, path.to_owned());
    Ok(baked)
}

fn bake(path: &Path, options: &Options) -> Result<Baked, Fault> {
    // A file that is not there is told as such, whatever its name.
    fs::metadata(path).map_err(Fault::Unreadable)?;
    match Format::of(path).ok_or(Fault::UnknownFormat)? {
        Format::Blend => crate::from_stage(&blender::extract(path, options.blender.as_deref())?),
        Format::Stage => crate::from_stage(&read(path, MAX_INPUT_BYTES)?),
        Format::Gltf => {
            crate::from_gltf(&read(path, MAX_INPUT_BYTES)?, path.parent().unwrap_or(path))
        }
        Format::World => match read(path, MAX_WORLD_FILE_BYTES) {
            Err(Fault::TooLarge(_)) => Err(WorldFileError::TooLarge.into()),
            bytes => crate::from_world(&bytes?),
        },
    }
}

pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Fault> {
    let file = File::open(path).map_err(Fault::Unreadable)?;
    let stated = file.metadata().map_or(0, |metadata| metadata.len());
    if stated > limit as u64 {
        return Err(Fault::TooLarge(limit));
    }
    let mut bytes = Vec::with_capacity(stated as usize);
    // A pipe states no size, so the limit is on what is read too.
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;
    if bytes.len() > limit { Err(Fault::TooLarge(limit)) } else { Ok(bytes) }
}

/// `what` is the format, for the message.
pub(crate) fn parse_json<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T, Fault> {
    let refuse = |cause: &str| {
        let cause: String = cause.chars().filter(|c| !c.is_control()).take(300).collect();
        Fault::Malformed(format!("this is not {what}: {cause}"))
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, b'{', ..] | [b'{', 0, ..]) {
        return Err(refuse("it is in UTF-16; save it as UTF-8"));
    }
    let parsed = serde_json::from_slice(bytes).or_else(|error| {
        // glTF lets an index be written as `3.0`. This way is slower, and its errors have no line.
        if !error.to_string().starts_with("invalid type: floating point") {
            return Err(error);
        }
        let mut document = serde_json::from_slice(bytes)?;
        make_whole(&mut document);
        serde_json::from_value(document)
    });
    parsed.map_err(|error| refuse(&error.to_string()))
}

/// The parser limits how deep a document is.
fn make_whole(value: &mut Value) {
    let whole = value.as_f64().filter(|&number| f64::from(number as u32) == number);
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(entries) => entries.values_mut().for_each(make_whole),
        _ => whole.into_iter().for_each(|number| *value = (number as u32).into()),
    }
}

/// Writes a world file, and gives its size. If that fails, whatever was at `path` is still there.
pub fn save(level: &Level, path: &Path) -> Result<usize, Error> {
    let is_a_source = |format: Option<Format>| format.is_some_and(|it| it != Format::World);
    let write = || {
        if is_a_source(Format::by_name(path)) || is_a_source(Format::by_content(path)) {
            return Err(Fault::NotForAWorld);
        }
        let bytes = level.to_bytes()?;
        replace(path, &bytes).map_err(Fault::Unwritable)?;
        Ok(bytes.len())
    };
    write().map_err(|fault| fault.in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must stay one.
        return fs::write(path, bytes);
    }
    // Through a link, so that it stays one too.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let create = |draft: &Path| File::create_new(draft);
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().prefix(".bake").make_in(folder, create)?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|error| error.error)
}
