//! The program under test, and the means to start it.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, ExitCode, Output},
    thread,
};

use firkin_harness::{Draw, Figure, Harness, Probe, Record, View, test_main};

/// Set in a child process, to say which program it is to be.
pub const ROLE: &str = "HARNESS_TEST_ROLE";
pub const MARKUP: &str = "<script>alert(1)</script>";

pub fn main(role: &str) -> ExitCode {
    match role {
        "commands" => Harness::new("sim", probes()).main(),
        "sim" => Harness::new("sim", crate::diff::sim::probes())
            .benchmarks(crate::diff::sim::benchmarks)
            .benchmark_files(crate::bench::of_file)
            .allocation_counter(crate::diff::sim::count_allocations)
            .main(),
        #[cfg(unix)]
        "night" => Harness::new("sim", crate::nightly::program::probes()).main(),
        #[cfg(unix)]
        "drag" => crate::mutants::witnesses::main(),
        "greeter" => {
            println!("{}", if firkin_harness::is_a_worker() { "again" } else { "hello" });
            let code = Harness::new("sim", [check("lone")]).main();
            println!("goodbye");
            code
        }
        #[cfg(unix)]
        "fragile tests" => test_main([crate::nightly::program::fragile()]),
        "piped" => {
            let name = std::io::read_to_string(std::io::stdin()).unwrap();
            Harness::new("sim", [check(&format!("from-{}", name.trim()))]).main()
        }
        "tests" => test_main(probes()),
        "kinds" => crate::kinds::program::main(),
        "tests of kinds" => test_main(crate::kinds::program::probes()),
        "twins" => Harness::new("sim", [check("twin"), check("Twin")]).main(),
        "scales" => {
            let scales = Probe::new("scales", "", |_| (), |_, _| {}).rules(&["weight"]);
            Harness::new("sim", [scales]).main()
        }
        "many" => Harness::new("sim", (1..=40).map(gap)).main(),
        "empty" => Harness::new("sim", Vec::<Probe>::new()).main(),
        _ => panic!("no such role"),
    }
}

pub fn probes() -> Vec<Probe> {
    vec![noise(), canary(), fall(), hostile(), threads(), check("lone")]
}

fn check(name: &str) -> Probe {
    Probe::new(name, "", |_| (), |_, _| {}).build()
}

/// So many tenths of a millimetre, of which 39 are allowed.
fn gap(tenths: u32) -> Probe {
    let run = |&gap: &f64, record: &mut Record| record.figure("gap", gap);
    Probe::new(format!("gap-{tenths}"), "", move |_| f64::from(tenths) / 1e4, run)
        .area(["even", "odd"][tenths as usize % 2])
        .figure(Figure::new("gap", "m").at_most(0.0039))
        .view(|gap, _| View::new("<!--takes-->", gap))
        .build()
}

/// Floats of every size, in more cases than a histogram has buckets.
fn noise() -> Probe {
    let run = |&(x, power): &(f64, f64), record: &mut Record| {
        record.figure("narrow", (x * libm::exp2(power / 8.0)) as f32);
        record.figure("wide", x * libm::exp2(power));
    };
    let generate = |draw: &mut Draw| (draw.range(-1.0, 1.0), draw.range(-1070.0, 1000.0));
    Probe::new("noise", "Any float", generate, run)
        .cases(10, 12_000, 1_000_000)
        .rules(&["rule-a", "rule-b"])
        .figure(Figure::new("narrow", "m"))
        .figure(Figure::new("wide", "m"))
        .build()
}

/// Of every hundred cases, one breaks the limit, one is NaN and one panics.
fn canary() -> Probe {
    let run = |&(index, noise): &(u64, f64), record: &mut Record| {
        record.show(index);
        match index % 100 {
            3 => record.figure("depth", 2.0 + noise),
            5 => record.figure("depth", -f64::NAN),
            8 => panic!("the canary died"),
            _ => record.figure("depth", noise),
        }
    };
    Probe::new("canary", "Must fail", |draw| (draw.index(), draw.unit()), run)
        .cases(10, 1000, 1000)
        .figure(Figure::new("depth", "m").at_most(1.0))
        .view(|_, shown| View::new("<!--takes-->", &Vec::from_iter(shown.all::<u64>())))
        .build()
}

fn fall() -> Probe {
    let run = |&height: &u64, record: &mut Record| {
        record.step(0, "ball", &["y", "asleep"], &[0.1_f32.into(), false.into()]);
        record.step(1, "+lamp", &["lit", "y"], &[true.into(), (-0.0).into()]);
        record.figure("height", height);
    };
    Probe::new("fall", "Counts", |draw| draw.index() + 1, run)
        .cases(1, 200, 200)
        .figure(Figure::new("height", "m").at_least(1.0))
        .scene(|height| format!("height = {height}\n"))
        .build()
}

/// Markup and formulas wherever a probe has text.
fn hostile() -> Probe {
    let name = format!("={MARKUP}");
    let figure = Figure::new(&name, format!("@{MARKUP}"));
    let run = move |&x: &f64, record: &mut Record| {
        record.figure(&name, x);
        record.reach(MARKUP);
        record.fail(MARKUP);
    };
    Probe::new("hostile", MARKUP, |draw| draw.unit(), run)
        .cases(3, 3, 3)
        .rules(&[MARKUP])
        .figure(figure)
        .must_reach(format!("never {MARKUP}"))
        .build()
}

fn threads() -> Probe {
    let run = |_: &(), _: &mut Record| drop(thread::spawn(|| panic!("a bystander")).join());
    Probe::new("threads", "Another thread panics", |_| (), run).build()
}

/// An empty current folder in which to run the program.
pub struct Place(tempfile::TempDir, &'static str);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Ran {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Place {
    pub fn new() -> Self {
        Place::of("commands")
    }

    /// For the program of this role.
    pub fn of(role: &'static str) -> Self {
        Place(tempfile::tempdir().unwrap(), role)
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn manifest(&self, folder: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(arguments.split_whitespace());
        command.current_dir(&self.0).env(ROLE, self.1);
        command
    }

    /// Runs the program, which must exit with `code`.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Ran {
        finish(&mut self.command(arguments), code)
    }

    /// Runs a shell script in which `$0` is the program.
    #[cfg(unix)]
    #[track_caller]
    pub fn shell(&self, script: &str, code: i32) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(env::current_exe().unwrap());
        finish(shell.current_dir(&self.0).env(ROLE, self.1), code)
    }
}

#[track_caller]
pub fn finish(command: &mut Command, code: i32) -> Ran {
    let ran = Ran::from(command.output().unwrap());
    assert_eq!(ran.code, Some(code), "{command:?}\n{}{}", ran.stdout, ran.stderr);
    ran
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
