//! Where a glTF file's bytes are: in a GLB's chunk, in a `data:` address, or in a file beside it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, general_purpose};
use percent_encoding::percent_decode_str;

use super::document::{Buffer, Document, item};
use crate::{Fault, MAX_INPUT_BYTES};

pub const GLB_MAGIC: &[u8] = b"glTF";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    general_purpose::PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The JSON of a `.gltf` or a `.glb`, and the latter's binary chunk.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Fault> {
    if !bytes.starts_with(GLB_MAGIC) {
        return Ok((bytes, None));
    }
    let refuse = |text: String| Fault::Malformed(format!("the GLB file {text}: export it again"));
    let truncated = || refuse(format!("is truncated after {} bytes", bytes.len()));
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(truncated)?;
        Ok::<_, Fault>(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(refuse(format!("has version {version}, and only 2 is read")));
    }
    let (mut chunks, mut at) = (BTreeMap::new(), 12);
    while at < length {
        let (size, kind) = (word(at)?, word(at + 4)? as u32);
        let chunk = bytes[at + 8..].get(..size).ok_or_else(truncated)?;
        chunks.entry(kind.to_le_bytes()).or_insert(chunk);
        at += 8 + size;
    }
    let json = chunks.get(b"JSON").ok_or_else(|| refuse("has no JSON chunk".into()))?;
    Ok((json, chunks.get(b"BIN\0").copied()))
}

/// Loads each buffer when it is first needed, so one that only holds textures may be missing.
pub struct Buffers<'a> {
    document: &'a Document,
    chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: BTreeMap<usize, Cow<'a, [u8]>>,
    bytes_read: usize,
    pub files: Vec<PathBuf>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self { document, chunk, folder, loaded: BTreeMap::new(), bytes_read: 0, files: Vec::new() }
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, "bufferViews", index)?;
        if !self.loaded.contains_key(&view.buffer) {
            let buffer = item(&self.document.buffers, "buffers", view.buffer)?;
            let bytes =
                self.load(buffer).map_err(|why| format!("buffers[{}] {why}", view.buffer))?;
            self.loaded.insert(view.buffer, bytes);
        }
        let rest = self.loaded[&view.buffer].get(view.byte_offset..);
        let bytes = rest.and_then(|rest| rest.get(..view.byte_length));
        let overrun = || format!("bufferViews[{index}] runs past the end of its buffer");
        Ok((bytes.ok_or_else(overrun)?, view.byte_stride))
    }

    fn load(&mut self, &Buffer { ref uri, byte_length }: &Buffer) -> Result<Cow<'a, [u8]>, String> {
        let bytes = match uri.as_deref().map(|uri| (uri, uri.strip_prefix("data:"))) {
            None => Cow::Borrowed(self.chunk.ok_or("has no `uri`, and there is no GLB chunk")?),
            Some((_, Some(data))) => {
                let (_, digits) = data.split_once(";base64,").ok_or("is not in base64")?;
                BASE64.decode(digits).map_err(|error| format!("has bad base64: {error}"))?.into()
            }
            Some((uri, None)) => self.read_file(uri, byte_length)?.into(),
        };
        if bytes.len() < byte_length {
            return Err(format!("is truncated: it has {} of {byte_length} bytes", bytes.len()));
        }
        Ok(bytes)
    }

    fn read_file(&mut self, uri: &str, length: usize) -> Result<Vec<u8>, String> {
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if relative.starts_with('/')
            || relative.split('/').next().is_some_and(|it| it.contains(':'))
        {
            return Err(format!("is at {uri:?}: only a path relative to this file is followed"));
        }
        self.bytes_read = self.bytes_read.saturating_add(length);
        if self.bytes_read > MAX_INPUT_BYTES {
            return Err(format!("takes the buffers past {} MiB", MAX_INPUT_BYTES >> 20));
        }
        let (path, mut bytes) = (self.folder.join(relative), Vec::new());
        // Opening a pipe would wait for ever.
        if !path.is_file() {
            return Err(format!("is in {path:?}, which is missing: keep it beside the glTF file"));
        }
        File::open(&path)
            .and_then(|file| file.take(length as u64).read_to_end(&mut bytes))
            .map_err(|error| format!("is in {path:?}, which cannot be read: {error}"))?;
        self.files.push(path);
        Ok(bytes)
    }
}
