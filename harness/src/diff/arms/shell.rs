//! An arm of `--run`: a shell command, in files that are unpacked anew for each run.

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use regex::{Captures, Regex};

use super::{
    Arms, byproducts,
    output::{Named, Output, Watch, stamp},
};
use crate::{
    checkout::{
        archive::Archive,
        cache::{Slot, note_cached, remove_folder},
        environment::{self, Environment, in_checkout},
        process::Job,
    },
    error::Error,
    isolation::SHELL,
    terminal::note,
    wording::quoted,
};

/// The files outside the arm that the run may have read, each with its size and time.
const INPUTS: &str = "inputs.json";
/// Where the arm lies in the folder that is watched, so that `../result` is in there too.
const DEPTH: &str = "_/_/source";

pub(super) fn run(
    arms: &Arms,
    archive: &Archive,
    label: &str,
    script: &str,
    fresh: Option<&Slot>,
) -> Result<Output, Error> {
    let is_own = |file: &&PathBuf| {
        in_checkout(file, &arms.repo.root).is_some_and(|place| archive.has(&place))
    };
    if let Some(file) = named_paths(script).iter().find(is_own) {
        return Err(Error::Usage(format!(
            "--run names {} in the checkout, so both arms would use that one: give its relative path",
            file.display()
        )));
    }
    let key = archive
        .key_with_history()
        .with(script)
        .with(&arms.repo.root)
        .with(&arms.repo.prefix)
        .with(environment::run_key());
    let key = if fresh.is_none() { key.with(rust_toolchain(arms)) } else { key };
    let cached = fresh.is_none().then(|| arms.cache.slot(&format!("run-{key}"))).transpose()?;
    let slot = fresh.or(cached.as_ref()).expect("one of the two is there");
    let watched = slot.path.join("run");
    let source = watched.join(DEPTH);
    let read = |folder: &Path| Output::read(folder, &archive.root_in(&source), &source);

    let _work = slot.work()?;
    if let Some(folder) = slot.result(key).filter(|folder| inputs_are_unchanged(folder)) {
        note_cached(label);
        return read(&folder);
    }
    let folder = slot.keep(key, |folder| {
        note(format_args!("Running {label}"));
        let named = [named_paths(script), named_programs(script)].concat();
        let before = stamps(&named);
        let ran = execute(arms, archive, script, &watched, &Job { arm: label, folder });
        // Only the output is kept. What cannot be deleted now goes with the slot.
        let _ = remove_folder(&watched);
        ran?;
        // A file that the command itself writes is no input.
        let inputs: Vec<_> = before.intersection(&stamps(&named)).cloned().collect();
        let json = serde_json::to_vec(&inputs).map_err(Error::writing(folder))?;
        fs::write(folder.join(INPUTS), json).map_err(Error::writing(folder))
    })?;
    read(&folder)
}

/// What the command can reach in the checkout and is in no arm: an ignored build, say, or a venv.
pub(super) fn shared_with_the_checkout(
    arms: &Arms,
    archive: &Archive,
    script: &str,
) -> BTreeSet<PathBuf> {
    let reached = [named_paths(script), environment::search_paths()].concat();
    let places = reached.iter().filter_map(|path| in_checkout(path, &arms.repo.root));
    places.filter(|place| !archive.has(place)).collect()
}

/// The compiled code among that: a build of the checkout, which both arms would run in place of
/// their own. A virtual environment's is Python's, and not the project's.
pub(super) fn builds_in_the_checkout(
    arms: &Arms,
    archive: &Archive,
    script: &str,
) -> BTreeSet<PathBuf> {
    let root = &arms.repo.root;
    let is_compiled = |file: &Path| {
        let mut start = Vec::new();
        file.is_file()
            && File::open(file).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok()
            && byproducts::is_compiled(&start)
    };
    let is_a_build = |place: &PathBuf| {
        let path = root.join(place);
        let mut inside = path.read_dir().into_iter().flatten().flatten();
        !path.ancestors().any(|folder| folder.join("pyvenv.cfg").exists())
            && (is_compiled(&path) || inside.any(|file| is_compiled(&file.path())))
    };
    // Of the folders on `PATH`, only what the command names counts.
    let programs = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut libraries = environment::search_paths();
    libraries.retain(|folder| !programs.contains(folder));
    let reached = [named_paths(script), named_programs(script), libraries].concat();
    let places = reached.iter().filter_map(|path| in_checkout(path, root));
    places.filter(|place| !archive.has(place)).filter(is_a_build).collect()
}

fn execute(
    arms: &Arms,
    archive: &Archive,
    script: &str,
    watched: &Path,
    job: &Job,
) -> Result<(), Error> {
    remove_folder(watched)?;
    let source = &watched.join(DEPTH);
    archive.unpack(source)?;
    archive.add_history(source)?;
    let root = archive.root_in(source);
    let folder: PathBuf = root.join(&arms.repo.prefix).components().collect();
    if !folder.is_dir() {
        return Err(job.failed(format!(
            "has no folder {} to run the command in",
            arms.repo.prefix.display()
        )));
    }
    let mut environment = Environment::new(archive, &arms.repo.root, &arms.repo.prefix, source);
    // So that cargo's own lines can be recognised.
    environment.set("CARGO_TERM_COLOR", "never");
    environment.set("CARGO_TERM_PROGRESS_WHEN", "never");
    // Tests that run side by side end, and print, in any order.
    if environment.get("RUST_TEST_THREADS").is_none() {
        environment.set("RUST_TEST_THREADS", "1");
    }
    let mut named = named_files(script, &environment);
    named.retain(|it| !it.path.starts_with(watched));
    let watch = Watch::start(watched, source, &root, &named)?;
    match job.run(environment.command(SHELL[0], &folder).args([SHELL[1], script]))? {
        status if status.success() => watch.save(job.folder),
        status => Err(job.failed(format!("failed in its command ({status})"))),
    }
}

/// Rustup changes the compiler without changing the programs on the path.
fn rust_toolchain(arms: &Arms) -> String {
    let version =
        std::process::Command::new("rustc").arg("-V").current_dir(&arms.repo.root).output();
    version.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}

/// Whatever in a command may name a file. It is split both as a shell would, and at every separator.
fn words(script: &str) -> Vec<String> {
    let bare = script.split(|c: char| c.is_whitespace() || ";&|<>()='\"`:".contains(c));
    shlex::split(script).into_iter().flatten().chain(bare.map(String::from)).collect()
}

/// The absolute paths in a command, with `~` or `$HOME` at their start filled in.
fn named_paths(script: &str) -> Vec<PathBuf> {
    let expand =
        |word: &String| match word.strip_prefix("~/").or_else(|| word.strip_prefix("$HOME/")) {
            Some(rest) => Some(env::home_dir()?.join(rest)),
            None => Some(PathBuf::from(word)),
        };
    words(script).iter().filter_map(expand).filter(|path| path.is_absolute()).collect()
}

/// The files and folders outside the arm that a command may write.
fn named_files(script: &str, environment: &Environment) -> Vec<Named> {
    let paths = |script: &str| named_paths(&with_variables(script, environment));
    let appended = script.split(">>").skip(1).filter_map(|rest| {
        let word = shlex::Shlex::new(rest).next()?;
        let word = with_variables(word.split([';', '&', '|', ')']).next()?, environment);
        named_paths(&quoted(&word)).into_iter().next()
    });
    let appended: Vec<_> = appended.collect();
    let is_a_device = |path: &PathBuf| {
        ["/dev", "/proc", "/sys"].iter().any(|it| path.starts_with(it))
            && !path.parent().is_some_and(|it| it.starts_with("/dev/shm"))
    };
    let paths = paths(script).into_iter().filter(|path| !is_a_device(path));
    paths.map(|path| Named { is_appended_to: appended.contains(&path), path }).collect()
}

/// Fills in each `$NAME`, `${NAME}` and `${NAME:-default}` that is set.
fn with_variables(text: &str, environment: &Environment) -> String {
    let variable = Regex::new(r"\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})").expect("it is well formed");
    let value = |found: &Captures| {
        let name = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        let value = environment.get(name).and_then(|it| it.to_str());
        value.or(found.get(3).map(|it| it.as_str())).unwrap_or(&found[0]).to_owned()
    };
    variable.replace_all(text, value).into_owned()
}

/// The programs on the path that a command's words name.
fn named_programs(script: &str) -> Vec<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let locate = |word: &String| {
        folders
            .iter()
            .map(|folder| folder.join(word))
            .find(|file| file.is_absolute() && file.is_file())
    };
    words(script).iter().filter_map(locate).collect()
}

fn stamps(files: &[PathBuf]) -> BTreeSet<(String, String)> {
    files.iter().map(|file| (file.to_string_lossy().into_owned(), stamp_of_target(file))).collect()
}

fn stamp_of_target(file: &Path) -> String {
    format!("{:?}", file.canonicalize().ok().and_then(|file| stamp(&file)))
}

fn inputs_are_unchanged(folder: &Path) -> bool {
    let json = fs::read(folder.join(INPUTS)).unwrap_or_default();
    let inputs = serde_json::from_slice::<Vec<(PathBuf, String)>>(&json);
    inputs.is_ok_and(|inputs| inputs.iter().all(|(file, then)| stamp_of_target(file) == *then))
}
