//! Finding Blender, and running the extract script in it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path};
use std::process::{Command, Stdio};

use crate::{Fault, MAX_INPUT_BYTES, files};

const SCRIPT: &str = include_str!("extract.py");
/// In the order that they are looked for on the path.
const PROGRAMS: [&str; 3] = ["blender", "python3", "python"];
/// Of what Blender printed, for the message when it fails.
const LINES_SHOWN: usize = 12;

/// The stage of a `.blend` file.
pub fn extract(blend: &Path, setting: Option<&Path>) -> Result<Vec<u8>, Fault> {
    let blend = path::absolute(blend).map_err(Fault::Unreadable)?;
    let no_room = |error| Fault::NoBlender(format!("it has no temporary folder to use: {error}"));
    let folder = tempfile::tempdir().map_err(no_room)?;
    let at = |name: &str| folder.path().join(name);
    let (script, stage, log) = (at("extract.py"), at("stage.json"), at("log"));
    fs::write(&script, SCRIPT).map_err(no_room)?;

    let mut why_not = "neither `blender` nor a Python with `bpy` is on the PATH".to_owned();
    for program in setting.map_or(PROGRAMS.map(Path::new).to_vec(), |program| vec![program]) {
        let ran = run(program, [&script, &blend, &stage], &log);
        let printed = last_lines(&log);
        let name = program.display();
        match ran {
            // The script makes the file once it has `bpy`, and fills it last.
            Ok(_) if stage.exists() => {
                let stage = files::read(&stage, MAX_INPUT_BYTES)?;
                let is_whole = ran.is_ok_and(|has_succeeded| has_succeeded) && !stage.is_empty();
                return if is_whole { Ok(stage) } else { Err(Fault::BlenderFailed(printed)) };
            }
            Ok(_) if is_python(program) && setting.is_none() => {}
            Ok(_) => why_not = format!("`{name}` did not run the script ({})", printed.trim()),
            Err(error) if error.kind() == ErrorKind::NotFound && setting.is_none() => {}
            Err(error) => why_not = format!("`{name}` cannot be started: {error}"),
        }
    }
    Err(Fault::NoBlender(why_not))
}

fn is_python(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with("python") || name == "py"
}

fn run(program: &Path, [script, blend, stage]: [&Path; 3], log: &Path) -> io::Result<bool> {
    let mut command = Command::new(program);
    if !is_python(program) {
        // Without the user's add-ons, or any script that the file holds.
        command.args(["--background", "--factory-startup", "--disable-autoexec"]);
        command.args(["--python-exit-code", "1", "--python"]);
    }
    let log = File::create(log)?;
    command.arg(script).arg("--").args([blend, stage]);
    Ok(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).status()?.success())
}

fn last_lines(log: &Path) -> String {
    let printed = fs::read(log).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    let lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let indented = |line: &&str| format!("  {}", line.replace(char::is_control, " "));
    let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].iter().map(indented);
    if lines.is_empty() { "  it printed nothing".into() } else { Vec::from_iter(last).join("\n") }
}
