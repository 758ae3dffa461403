//! `bench`: times the benchmark scenes, beside their peers or beside another commit.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::value_parser;

use super::{
    Effort, Entry, Race,
    against::{Duels, LEAST_ROUNDS, Raw, RawScene},
    interleaved, one_round,
    report::{self, DUELS, TABLE},
};
use crate::{
    checkout::{Building, Caching, Choice, Program, Repo, Revision},
    error::{Error, Exit},
    page::document::Page,
    program::{
        Harness,
        benchmark::{Benchmark, Scenes},
        cores::cores,
        seed::Seed,
    },
    store::{PlainFolder, Source},
    terminal::{note, print},
    wording::{counted, printable, table},
};

const KIND: &str = "bench";
const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Debug, clap::Args)]
#[command(mut_args(needing_against))]
pub struct Bench {
    /// The scenes to time [default: all, or none with --scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Time this scene or level file; may be repeated
    #[arg(long = "scene", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Time only this engine; may be repeated [default: all but those that --list has in brackets]
    #[arg(long = "contender", value_name = "NAME", conflicts_with_all = ["against", "list"])]
    contenders: Vec<String>,
    /// What the built-in scenes are drawn from, or `fresh` for a new seed [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Print the scenes, and time none
    #[arg(long, conflicts_with_all = ["against", "out"])]
    list: bool,
    /// Time the working tree against this commit, each built apart from the checkout
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Run each scene this many times [default: at least 3, or 7 with --against, and for 2 s]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    rounds: Option<u16>,
    /// Stop each round after this many ticks
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    ticks: Option<u32>,
    /// The repository, or the project's folder in it [default: the current folder]
    #[arg(long, value_name = "DIR", requires = "against")]
    repo: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    caching: Caching,
    /// The run folder: new, empty, or an earlier bench's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one round of each scene's first contender as JSON, for another commit's --against
    #[arg(long, hide = true, conflicts_with_all = ["against", "out"])]
    raw: bool,
}

/// Without `--against` nothing is built, so `--features rapier` would be passed over in silence.
fn needing_against(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "bin" | "example" | "features" => argument.requires("against"),
        _ => argument,
    }
}

impl Bench {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let effort = Effort {
            rounds: self.rounds.map(usize::from),
            most_ticks: self.ticks,
            counter: harness.allocation_counter,
        };
        let is_seeded = matches!(harness.benchmarks, Scenes::Seeded(_));
        if self.seed.is_some() && !is_seeded {
            return Err(Error::Usage(
                "this program's scenes have no seed: leave out --seed".into(),
            ));
        }
        let given = self.seed.map(Seed::choose).transpose()?;
        if let Some(revision) = &self.against {
            return self.against(harness, revision, given, effort);
        }
        let seed = given.unwrap_or(DEFAULT_SEED);
        let mut chosen = self.chosen(harness.benchmarks.make(seed))?;
        let mut notes = self.notes((is_seeded && !chosen.is_empty()).then_some(seed));
        chosen.extend(self.of_files(harness, &chosen)?);
        if !self.list {
            self.keep_contenders(&mut chosen)?;
        }
        if self.raw || self.list {
            let text = if self.raw { self.raw(&chosen, effort)? } else { listing(&chosen) };
            return print(&text).map(|()| Exit::Held);
        }
        let source = Source::of_this_program(harness.anchor);
        notes.extend(source.short_commit().map(|commit| match source.dirty {
            Some(true) => format!("Commit {commit}, with uncommitted changes"),
            _ => format!("Commit {commit}"),
        }));
        if cfg!(debug_assertions) {
            notes
                .push("This is not a release build, so its times say little: use --release".into());
        }
        let folder = PlainFolder::start(KIND, self.out.as_deref(), source, &[TABLE, DUELS])?;
        let race = |benchmark: &Benchmark| {
            note(format_args!("Timing {}", printable(&benchmark.name)));
            interleaved(benchmark, effort)
        };
        let races = chosen.iter().map(race).collect::<Result<Vec<_>, _>>()?;
        let rows = races.iter().flat_map(|Race { scene, entries, .. }| {
            entries.iter().map(|entry| (scene.as_str(), entry))
        });
        folder.write(TABLE, &report::table(rows))?;
        answer(folder, &report::of_races(&races, notes))
    }

    /// In the order given. `others` are timed beside them, so their names are taken.
    fn of_files(&self, harness: &Harness, others: &[Benchmark]) -> Result<Vec<Benchmark>, Error> {
        let mut benchmarks = Vec::new();
        for path in &self.files {
            let unread = || Error::Usage("this program times no files: leave out --scene".into());
            let benchmark =
                harness.benchmark_reader.ok_or_else(unread)?(path).map_err(Error::Usage)?;
            let (name, path) = (&benchmark.name, path.display());
            if others.iter().chain(&benchmarks).any(|other| other.name == *name) {
                let why =
                    format!("two scenes would be named {name:?}: rename {path}, or time it apart");
                return Err(Error::Usage(why));
            } else if benchmark.contenders.is_empty() {
                return Err(Error::NoVerdict(format!("no engine can run {path}")));
            }
            benchmarks.push(benchmark);
        }
        Ok(benchmarks)
    }

    /// In the program's order.
    fn chosen(&self, all: Vec<Benchmark>) -> Result<Vec<Benchmark>, Error> {
        if self.scenes.is_empty() && !self.files.is_empty() {
            return Ok(Vec::new());
        }
        let all: Vec<_> = all.into_iter().filter(|it| !it.contenders.is_empty()).collect();
        if all.is_empty() {
            return Err(Error::NoVerdict("this program has no benchmark scenes".into()));
        }
        for name in self.scenes.iter().filter(|name| all.iter().all(|it| it.name != **name)) {
            let names = all.iter().map(|it| &it.name);
            if let Some(nearest) = names.min_by_key(|it| strsim::damerau_levenshtein(it, name)) {
                return Err(Error::Usage(format!(
                    "no scene is named {name:?}; the nearest is `{nearest}`, and `bench --list` \
                     shows them all"
                )));
            }
        }
        let is_chosen = |it: &Benchmark| self.scenes.is_empty() || self.scenes.contains(&it.name);
        Ok(all.into_iter().filter(is_chosen).collect())
    }

    /// A scene that has none of them is left out.
    fn keep_contenders(&self, chosen: &mut Vec<Benchmark>) -> Result<(), Error> {
        let all = || chosen.iter().flat_map(|it| &it.contenders);
        if let Some(name) = self.contenders.iter().find(|name| all().all(|it| it.name != **name)) {
            let why = format!("none of these scenes runs on {name:?}: see `bench --list`");
            return Err(Error::Usage(why));
        }
        for benchmark in chosen.iter_mut() {
            benchmark.contenders.retain(|it| match &self.contenders[..] {
                [] => !it.is_only_when_named,
                named => named.contains(&it.name),
            });
        }
        chosen.retain(|it| !it.contenders.is_empty());
        Ok(())
    }

    fn raw(&self, chosen: &[Benchmark], effort: Effort) -> Result<String, Error> {
        let mut scenes = Vec::new();
        for benchmark in chosen {
            let first = &benchmark.contenders[..1];
            let round =
                if self.list { None } else { one_round(benchmark, first, effort, 0)?.pop() };
            let (name, engine) = (benchmark.name.clone(), first[0].name.clone());
            scenes.push(RawScene { name, engine, threads: first[0].threads, round });
        }
        Ok(serde_json::to_string(&Raw::new(scenes)).expect("it is plain data") + "\n")
    }

    fn notes(&self, seed: Option<u64>) -> Vec<String> {
        let drawn = seed.map(|seed| format!("The built-in scenes are drawn from seed {seed}"));
        let cut = self.ticks.map(|it| format!("Rounds were cut to {}", counted(it.into(), "tick")));
        [machine()].into_iter().chain(drawn).chain(cut).collect()
    }

    fn against(
        &self,
        harness: &Harness,
        revision: &str,
        seed: Option<u64>,
        effort: Effort,
    ) -> Result<Exit, Error> {
        if !self.files.is_empty() {
            let why = "--against times only the scenes built into both commits: leave out --scene";
            return Err(Error::Usage(why.into()));
        }
        if effort.rounds.is_some_and(|rounds| rounds < LEAST_ROUNDS) {
            return Err(Error::Usage(format!(
                "--against needs at least {LEAST_ROUNDS} rounds to tell a change from noise"
            )));
        }
        let repo = Repo::open(self.repo.as_deref().unwrap_or(Path::new(".")))?;
        let (base, cache) = (repo.commit(revision)?, self.caching.open(&repo.root)?);
        let source = Source {
            commit: repo.commit("HEAD").ok(),
            dirty: repo.is_dirty(),
            why_no_commit: None,
        };
        let folder = PlainFolder::start(KIND, self.out.as_deref(), source, &[TABLE, DUELS])?;
        let out = fs::canonicalize(&folder.path).map_err(Error::writing(&folder.path))?;
        let building = Building { choice: self.choice.clone(), own_names: harness.own_names() };
        let build = |revision| Program::of(&repo, &cache, &revision, &out, &building);
        let (a, b) = (build(Revision::Commit(base))?, build(Revision::WorkingTree)?);
        let all = Duels::run([&a, &b], &self.scenes, seed, effort)?;
        let rows = Vec::from_iter(all.duels.iter().map(|duel| {
            let RawScene { name, engine, threads, .. } = &duel.scene;
            let (engine, timing) = (engine.clone(), duel.timings[1]);
            (name, Entry { engine, threads: *threads, timing, depth: None })
        }));
        folder.write(TABLE, &report::table(rows.iter().map(|(name, it)| (name.as_str(), it))))?;
        folder.write(DUELS, &report::table_of_duels(&all.duels))?;
        answer(folder, &report::of_duels(&all, self.notes(seed)))
    }
}

fn listing(benchmarks: &[Benchmark]) -> String {
    let row = |it: &Benchmark| {
        let names = it.contenders.iter().map(|it| match it.is_only_when_named {
            true => format!("[{}]", it.name),
            false => it.name.clone(),
        });
        let engines = Vec::from_iter(names).join(", ");
        [&it.name, &it.ticks.to_string(), &engines, &it.about].map(|cell| printable(cell))
    };
    let header = ["scene", "ticks", "engines", "what it is"].map(String::from);
    table("", &Vec::from_iter([header].into_iter().chain(benchmarks.iter().map(row))))
}

/// The processor is named only where Linux tells it.
fn machine() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cores = counted(cores() as u64, "core");
    let model = model.map_or(env!("HARNESS_TARGET"), |(_, model)| model.trim());
    format!("Timed on {model}, with {cores}")
}

fn answer(folder: PlainFolder, page: &Page) -> Result<Exit, Error> {
    let places = folder.finish(page)?;
    print(&(page.terminal() + &places))?;
    Ok(if page.held { Exit::Held } else { Exit::Found })
}
