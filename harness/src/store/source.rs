//! Finds the commit that the running program was built from.
//!
//! Beside each executable, cargo leaves a `.d` file that lists its sources. If none has changed
//! since the build, their repository describes the program, wherever the user stands. A stamp made
//! by a build script would instead rebuild the program after every commit.

use super::git;
use std::{
    collections::BTreeSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// The code that was built, as far as it can be known.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Source {
    pub commit: Option<String>,
    pub dirty: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_no_commit: Option<String>,
}

const NO_LIST: &str = "the program is not where cargo built it";
const STALE: &str = "the sources have changed since the program was built";
const NO_GIT: &str = "git is missing, or does not track the program's sources";

impl Source {
    /// `anchor` is one of the program's own source files, as `file!()` gives it.
    pub fn of_this_program(anchor: &str) -> Source {
        let executable = std::env::current_exe().unwrap_or_default();
        Source::of(&executable, Path::new(anchor))
            .unwrap_or_else(|why| Source { why_no_commit: Some(why.into()), ..Source::default() })
    }

    /// That of the current folder, in which `command` runs.
    pub fn of_command(command: &str) -> Source {
        let Some(repository) = Repository::around(Path::new(".")) else {
            let why = "git is missing, or the current folder is in no repository";
            return Source { why_no_commit: Some(why.into()), ..Source::default() };
        };
        let has_untracked = named_files(command).any(|file| repository.omits(&file));
        let dirty = Some(repository.edited || has_untracked);
        Source { dirty, commit: Some(repository.commit), why_no_commit: None }
    }

    fn of(executable: &Path, anchor: &Path) -> Result<Source, &'static str> {
        let built = modified(executable).ok_or(NO_LIST)?;
        let list = fs::read_to_string(executable.with_extension("d")).map_err(|_| NO_LIST)?;
        let sources = prerequisites(&list);
        let anchor = sources.iter().find(|source| source.ends_with(anchor)).ok_or(NO_LIST)?;
        if sources.iter().any(|source| modified(source).is_none_or(|time| time > built)) {
            return Err(STALE);
        }
        let repository = Repository::holding(anchor).ok_or(NO_GIT)?;
        // Cargo's list leaves out the manifests, and has the files that build scripts generate.
        let manifest_changed = repository.tracked.iter().any(|file| {
            (file.ends_with("Cargo.toml") || file.ends_with("Cargo.lock"))
                && modified(file).is_some_and(|time| time > built)
        });
        let build_folder = executable.ancestors().find(|folder| folder.join("deps").is_dir());
        let is_generated =
            |file: &Path| build_folder.is_some_and(|folder| file.starts_with(folder));
        let has_untracked =
            sources.iter().any(|file| !is_generated(file) && repository.omits(file));
        Ok(Source {
            dirty: Some(repository.edited || manifest_changed || has_untracked),
            commit: Some(repository.commit),
            why_no_commit: None,
        })
    }

    pub fn short_commit(&self) -> Option<&str> {
        self.commit.as_ref()?.get(..7)
    }
}

/// On Linux this names the running program even after a build has replaced its file.
pub(crate) fn this_program() -> PathBuf {
    let (file, link) = (std::env::current_exe().unwrap_or_default(), Path::new("/proc/self/exe"));
    let is_replaced = link.exists() && !same_file::is_same_file(&file, link).unwrap_or(false);
    if cfg!(target_os = "linux") && is_replaced { link.into() } else { file }
}

pub(super) fn digest_of_this_program() -> Option<String> {
    digest_of_file(&this_program())
}

fn digest_of_file(path: &Path) -> Option<String> {
    let mut file = fs::File::open(path).ok()?;
    let (mut digest, mut buffer) = (Xxh3Default::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(format!("{:016x}", digest.digest())),
            count => digest.update(&buffer[..count]),
        }
    }
}

/// Of all that is known of a command's code beyond its commit: the files that it names, and the
/// edits to tracked ones. `harness` is the digest of the program that draws its cases.
pub(super) fn digest_of_command(command: &str, harness: &str) -> String {
    let mut digest = Xxh3Default::new();
    let edits = git(Path::new("."), &["diff-index", "--patch", "--binary", "HEAD"]);
    let files = named_files(command).filter_map(|file| digest_of_file(&file));
    for part in [harness.to_owned()].into_iter().chain(edits).chain(files) {
        digest.update(part.as_bytes());
    }
    format!("{:016x}", digest.digest())
}

fn named_files(command: &str) -> impl Iterator<Item = PathBuf> {
    shlex::split(command).into_iter().flatten().map(PathBuf::from).filter(|it| it.is_file())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// The files after the colon of a makefile's first rule, where a space in a name is `\ `.
fn prerequisites(makefile: &str) -> Vec<PathBuf> {
    let rule = makefile.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let (_, files) = rule.split_once(": ").unwrap_or_default();
    files.split(' ').map(|file| file.replace('\0', " ").into()).collect()
}

struct Repository {
    root: PathBuf,
    commit: String,
    tracked: BTreeSet<PathBuf>,
    /// Whether a tracked file differs from the commit.
    edited: bool,
}

impl Repository {
    /// The repository that tracks `file`; not one that it was merely unpacked in.
    fn holding(file: &Path) -> Option<Repository> {
        Repository::around(file.parent()?).filter(|repository| !repository.omits(file))
    }

    fn around(folder: &Path) -> Option<Repository> {
        let found = git(folder, &["rev-parse", "HEAD", "--show-toplevel"])?;
        let (commit, root) = found.trim_end_matches('\n').split_once('\n')?;
        let root = fs::canonicalize(root).ok()?;
        let files = git(&root, &["ls-files", "-z", "--recurse-submodules"])?;
        Some(Repository {
            commit: commit.to_owned(),
            tracked: files.split_terminator('\0').map(|file| root.join(file)).collect(),
            edited: !git(&root, &["status", "--porcelain", "--untracked-files=no"])?.is_empty(),
            root,
        })
    }

    /// Whether `file` lies in the working tree without being tracked.
    fn omits(&self, file: &Path) -> bool {
        !self.tracked.contains(file)
            && fs::canonicalize(file).is_ok_and(|real| {
                real.starts_with(&self.root) && real.is_file() && !self.tracked.contains(&real)
            })
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = git::command(folder).args(arguments).output().ok()?;
    (output.status.success()).then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use std::{fs::File, time::Duration};

    use super::*;

    /// A committed project, in a folder with a space in its name.
    struct Project(tempfile::TempDir);

    impl Project {
        fn new() -> Self {
            let project = Project(tempfile::tempdir().unwrap());
            for file in ["src/main.rs", "Cargo.toml", "README.md"] {
                project.write(file, "first");
            }
            project.git(&["init"]);
            project.git(&["add", "."]);
            let commit = "-c user.name=a -c user.email=a@a -c commit.gpgsign=false commit -m first";
            project.git(&commit.split(' ').collect::<Vec<_>>());
            project
        }

        fn path(&self, file: &str) -> PathBuf {
            self.0.path().join("my project").join(file)
        }

        fn git(&self, arguments: &[&str]) -> String {
            git(&self.path(""), arguments).unwrap().trim().to_owned()
        }

        fn write(&self, file: &str, text: &str) {
            fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
            fs::write(self.path(file), text).unwrap();
        }

        fn build(&self, sources: &[&str]) {
            let escape = |file: &&str| self.path(file).display().to_string().replace(' ', "\\ ");
            let sources: Vec<_> = sources.iter().map(escape).collect();
            self.write("target/sim.d", &format!("sim: {}\n", sources.join(" ")));
            self.write("target/sim", "");
        }

        fn touch_after_the_build(&self, file: &str) {
            let file = File::options().write(true).open(self.path(file)).unwrap();
            file.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
        }

        fn source(&self) -> Result<Source, &'static str> {
            Source::of(&self.path("target/sim"), Path::new("src/main.rs"))
        }
    }

    #[test]
    fn a_fresh_build_has_its_repositorys_commit_and_is_dirty_once_that_is_edited() {
        let project = Project::new();
        project.write("notes.txt", "not built, not tracked");
        project.build(&["src/main.rs"]);
        let source = project.source().unwrap();
        assert_eq!(source.commit, Some(project.git(&["rev-parse", "HEAD"])));
        assert_eq!(source.dirty, Some(false));

        project.write("src/main.rs", "the second");
        project.build(&["src/main.rs"]);
        assert_eq!(project.source().unwrap().dirty, Some(true));
    }

    #[test]
    fn an_untracked_source_or_a_newer_manifest_makes_it_dirty() {
        let project = Project::new();
        project.write("src/new.rs", "");
        project.build(&["src/main.rs", "src/new.rs"]);
        assert_eq!(project.source().unwrap().dirty, Some(true));

        project.build(&["src/main.rs"]);
        project.touch_after_the_build("Cargo.toml");
        assert_eq!(project.source().unwrap().dirty, Some(true));
    }

    #[test]
    fn a_program_older_than_its_sources_has_no_commit() {
        let project = Project::new();
        project.build(&["src/main.rs"]);
        project.touch_after_the_build("src/main.rs");
        assert_eq!(project.source(), Err(STALE));
    }

    #[test]
    fn code_unpacked_inside_another_repository_does_not_take_its_commit() {
        let project = Project::new();
        project.write("unpacked/src/main.rs", "");
        project.build(&["unpacked/src/main.rs"]);
        assert_eq!(project.source(), Err(NO_GIT));
    }
}
