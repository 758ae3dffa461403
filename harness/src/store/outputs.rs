//! Files that an option names for writing. A slip in one must not cost the user another file.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{self, Path, PathBuf},
};

use same_file::is_same_file;

use crate::{
    error::{OutputError, Refusal},
    probe::view::TAKE,
};

/// What is to be written. Only a file of the same kind, or an empty one, may be replaced.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum FileKind<'a> {
    /// What a [`TraceWriter`](crate::TraceWriter) writes.
    Trace,
    /// The page of a [`View`](crate::View).
    View,
    /// A scene whose first two keys are those of this text. If the text's first line says `@generated`,
    /// so must the scene's.
    SceneLike(&'a str),
    /// A format that is known by its first bytes.
    Marked {
        /// Such as "a world file".
        name: &'static str,
        /// What every such file begins with.
        start: &'a [u8],
    },
}

/// The files that one command reads and writes.
#[derive(Debug)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    claimed: Vec<(&'static str, PathBuf)>,
}

impl Outputs {
    /// For a command that reads these `inputs`.
    pub fn beside(inputs: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Outputs { inputs: inputs.into_iter().map(Into::into).collect(), claimed: Vec::new() }
    }

    /// Checks that `option` may write a file of this `kind` to `path`, and writes nothing.
    pub fn claim(
        &mut self,
        option: &'static str,
        path: &Path,
        kind: FileKind,
    ) -> Result<(), OutputError> {
        self.check(path, kind).map_err(|why| OutputError { option, path: path.into(), why })?;
        self.claimed.push((option, path.into()));
        Ok(())
    }

    fn check(&self, path: &Path, kind: FileKind) -> Result<(), Refusal> {
        // Comparing by identity opens both, and would wait for ever on a pipe.
        let is_it = |other: &PathBuf| match other.is_file() && path.is_file() {
            true => is_same_file(other, path).unwrap_or(false),
            false => real(other) == real(path),
        };
        if self.inputs.iter().any(is_it) {
            Err(Refusal::Input)
        } else if let Some((option, _)) = self.claimed.iter().find(|(_, other)| is_it(other)) {
            Err(Refusal::Shared(option))
        } else if path.is_dir() {
            Err(Refusal::Folder)
        } else if !path.exists() && !real(path).parent().is_some_and(Path::is_dir) {
            Err(Refusal::NoFolder)
        } else if path.is_file() && !kind.may_replace(path).map_err(Refusal::Unreadable)? {
            Err(Refusal::OtherKind(kind.name()))
        } else {
            Ok(())
        }
    }

    /// Writes a whole file in one step: if that fails, the old one is still there.
    pub fn replace(path: &Path, text: &str) -> io::Result<()> {
        // A device or a pipe must stay one, as must a link.
        if !path.is_file() {
            return fs::write(path, text);
        }
        let (path, old) = (real(path), File::options().write(true).open(path)?.metadata()?);
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.as_file().set_permissions(old.permissions())?;
        draft.write_all(text.as_bytes())?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    }
}

/// One spelling for a file, whether or not it is there yet.
fn real(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.into());
    let by_folder = || Some(fs::canonicalize(whole.parent()?).ok()?.join(whole.file_name()?));
    fs::canonicalize(path).ok().or_else(by_folder).unwrap_or(whole)
}

impl FileKind<'_> {
    fn name(self) -> &'static str {
        match self {
            FileKind::Trace => "a trace",
            FileKind::View => "a view",
            FileKind::SceneLike(_) => "a scene that this command wrote",
            FileKind::Marked { name, .. } => name,
        }
    }

    fn may_replace(self, path: &Path) -> io::Result<bool> {
        /// A page's data follows its scripts, which are far shorter than this.
        const MOST_BYTES: u64 = 16 << 20;
        let mut file = BufReader::new(File::open(path)?);
        let start = file.fill_buf()?;
        Ok(match self {
            _ if start.is_empty() => true,
            FileKind::Trace => {
                [b"tick,name,", b"tick,name\n"].iter().any(|it| start.starts_with(*it))
            }
            FileKind::Marked { start: mark, .. } => start.starts_with(mark),
            FileKind::SceneLike(text) => {
                let old = String::from_utf8_lossy(start);
                first_keys(&old) == first_keys(text) && (is_generated(&old) || !is_generated(text))
            }
            FileKind::View => {
                let mut lines = file.take(MOST_BYTES).split(b'\n').map_while(Result::ok);
                lines.any(|line| line.starts_with(TAKE.as_bytes()))
            }
        })
    }
}

fn is_generated(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains("@generated"))
}

/// What the first lines that are not comments begin with, up to a value.
fn first_keys(text: &str) -> Vec<&str> {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let ends_key = |sign: char| sign.is_ascii_digit() || "=:- ".contains(sign);
    lines.filter_map(|line| line.split(ends_key).next()).take(2).collect()
}
