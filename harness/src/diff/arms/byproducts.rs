//! Tells what a build prints and leaves behind from what a program does.
//!
//! Each pattern is narrow. A byproduct that is taken for output shows as a change, whereas output
//! that is taken for a byproduct would hide one.

use std::{path::Path, sync::LazyLock};

use regex::bytes::Regex;

/// Cargo's status lines, whose first word ends in column 12.
const PROGRESS: &str = r"
      ( \ {3}Compiling | \ {4}Checking | \ Documenting | \ {7}Fresh | \ {7}Dirty | \ {6}Adding
      | \ {4}Removing | \ {4}Updating | \ Downgrading | \ {2}Downloaded
      ) \ [\w-]+\ v\d+\.\d+\.\d+\S* (\ \(.*\) (:\ .*)?)? (\ ->\ [v\#].*)?
    | \ {4}Finished \ `?[\w-]+`? (\ profile)? \ \[.*\]\ target\(s\)\ in\ .*
    | \ {5}Running \ (`.*` | .*\.rs\ \(.*\))
    | \ {4}Blocking \ waiting\ for\ file\ lock\ .*
    | \ {4}Updating \ ((crates\.io | `.*`)\ index | git\ (repository|submodule)\ `.*`)
    | \ {5}Locking \ \d+\ packages?(\ to\ .*)?
    | \ Downloading \ crates\ \.\.\. | \ {2}Downloaded \ \d+\ crates?\ \(.*";

/// What lies between the two groups differs with each run, or with an edit to a comment: the times
/// of `cargo test`, a doctest's line, and the number that the system gave a thread that panics.
const INCIDENTALS: [&str; 4] = [
    r"^(test result: .* filtered out); finished in [\d.]+s()$",
    r"^(all doctests ran) in [\d.]+s; merged doctests compilation took [\d.]+s()$",
    r"^(test \S+ -.*?) \(line \d+\)((?: - [a-z ]+)? \.\.\. )",
    r"^(thread '.*') \(\d+\)( panicked at )",
];

/// Rustc's, each with its place and up to the empty line; cargo's count of them; a build script's.
const WARNINGS: &str = r"
      warning(\[\w+\])?: \ .* \n \ +-->\ .*\.rs:\d+:\d+ (\n ([\ \d] | \.\.\. | (note|help):\ ) .*)* \n
    | warning:\ `\S+`\ \(.*\)\ generated\ \d+\ warnings?.*
    | warning:\ [\w-]+@\d+\.\d+\.\d+\S*:\ .*";

fn lines_of(pattern: &str) -> Regex {
    Regex::new(&format!("(?xm-u) ^(?:{pattern}\n) \\n")).expect("the pattern is well formed")
}

static PROGRESS_LINES: LazyLock<Regex> = LazyLock::new(|| lines_of(PROGRESS));
static WARNING_LINES: LazyLock<Regex> = LazyLock::new(|| lines_of(WARNINGS));
static INCIDENTAL_PARTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    INCIDENTALS.map(|it| Regex::new(&format!("(?m-u){it}")).expect("it is well formed"))
});

pub(super) fn without_progress(printed: &[u8]) -> Vec<u8> {
    let blank = |text: Vec<u8>, part: &Regex| part.replace_all(&text, b"$1$2").into_owned();
    INCIDENTAL_PARTS.iter().fold(PROGRESS_LINES.replace_all(printed, b"").into_owned(), blank)
}

pub(super) fn without_progress_or_warnings(printed: &[u8]) -> Vec<u8> {
    without_progress(&WARNING_LINES.replace_all(printed, b""))
}

/// Of cargo's `target`, only the profiles' folders count: a program may put its results beside them.
pub(super) fn is_build_folder(folder: &Path) -> bool {
    folder.ends_with("__pycache__")
        || folder.ends_with(".git")
        || folder.join(".cargo-lock").exists()
        || (folder.join("CACHEDIR.TAG").exists() && !folder.ends_with("target"))
}

pub(super) fn is_build_file(file: &Path) -> bool {
    let names = ["Cargo.lock", "CACHEDIR.TAG", ".rustc_info.json", ".future-incompat-report.json"];
    names.iter().any(|name| file.ends_with(name))
}

/// ELF, Mach-O, a Java class, an archive of objects, or a Windows program.
pub(super) fn is_compiled(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n", b"MZ\x90\0"];
    starts.iter().any(|start| bytes.starts_with(start))
}

#[test]
fn a_programs_own_lines_stay_even_if_they_read_like_cargos() {
    let own = "   Compiling shaders\n     Running step 3\n    Finished in 3 ticks\n    Checking ball \
               v1 = 0.5\n    Updating 35 cells of the index\nwarning: sank 2 m\n\n";
    let build =
        "   Compiling toy v1.0.0 (<arm>)\nwarning: unused\n --> src/main.rs:1:5\n  |\n1 | x\n\n";
    let kept = without_progress_or_warnings([build, own, build].concat().as_bytes());
    assert_eq!(String::from_utf8(kept).unwrap(), own);
}

#[test]
fn a_builds_leavings_are_told_from_results_that_lie_beside_them() {
    let root = tempfile::tempdir().unwrap();
    for file in ["target/CACHEDIR.TAG", "target/debug/.cargo-lock", "cache/CACHEDIR.TAG"] {
        let file = root.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
    let is_left = |folder| is_build_folder(&root.path().join(folder));
    assert_eq!(["target/debug", "cache", "__pycache__"].map(is_left), [true; 3]);
    assert_eq!(["target", "target/results"].map(is_left), [false; 2]);
    assert!(is_build_file(Path::new("a/Cargo.lock")) && !is_build_file(Path::new("a/door.lock")));
    assert!(is_compiled(b"\x7fELF\x02") && !is_compiled(b"\x89PNG"));
}
