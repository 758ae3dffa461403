//! A scene to time, and its contenders.

use std::{fmt, path::Path};

/// Runs the code that it is given, and says how many times that allocated.
pub type AllocationCounter = fn(&mut dyn FnMut()) -> u64;

/// Makes a benchmark of a file, or says what is wrong with the file.
pub type BenchmarkReader = fn(&Path) -> Result<Benchmark, String>;

/// What makes a program's benchmarks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scenes {
    Fixed(fn() -> Vec<Benchmark>),
    Seeded(fn(u64) -> Vec<Benchmark>),
}

impl Scenes {
    pub fn make(self, seed: u64) -> Vec<Benchmark> {
        match self {
            Scenes::Fixed(make) => make(),
            Scenes::Seeded(make) => make(seed),
        }
    }
}

/// A scene to time, tick by tick, on each of its contenders.
///
/// ```
/// use firkin_harness::Benchmark;
///
/// let falling = Benchmark::new("falling", "A thousand drops of rain", 600).contender("euler", || {
///     let mut speeds = vec![0.0_f32; 1000];
///     move || std::hint::black_box(&mut speeds).iter_mut().for_each(|speed| *speed += 0.16)
/// });
/// ```
pub struct Benchmark {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) ticks: u32,
    pub(crate) operations: u32,
    pub(crate) contenders: Vec<Contender>,
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Contender {
    pub name: String,
    pub threads: u32,
    pub is_only_when_named: bool,
    pub start: Box<dyn Fn() -> Box<dyn FnMut()>>,
    pub depth: Option<Box<dyn Fn(u32) -> Depth>>,
}

/// In metres, and what the report must say of how it was measured.
type Depth = (f64, Option<String>);

impl Benchmark {
    /// A round of it is so many `ticks` from a fresh start.
    pub fn new(name: impl Into<String>, about: impl Into<String>, ticks: u32) -> Self {
        let (name, about) = (name.into(), about.into());
        Benchmark {
            name,
            about,
            ticks: ticks.max(1),
            operations: 1,
            contenders: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Says that a tick does something `count` times, because one is too short for the clock. Times
    /// and allocations are then given for one.
    #[must_use]
    pub fn operations(self, count: u32) -> Self {
        Benchmark { operations: count.max(1), ..self }
    }

    /// Adds a contender on one thread. The first is the one that the others are compared with.
    ///
    /// `start` is not timed. It builds the scene, and returns what does one tick. Tick N must be
    /// the same work after every start.
    #[must_use]
    pub fn contender<Tick: FnMut() + 'static>(
        self,
        name: impl Into<String>,
        start: impl Fn() -> Tick + 'static,
    ) -> Self {
        self.threaded_contender(name, 1, start)
    }

    /// The same, for one that works on so many `threads` of its own.
    #[must_use]
    pub fn threaded_contender<Tick: FnMut() + 'static>(
        mut self,
        name: impl Into<String>,
        threads: u32,
        start: impl Fn() -> Tick + 'static,
    ) -> Self {
        let start = Box::new(move || Box::new(start()) as Box<dyn FnMut()>);
        let (name, is_only_when_named) = (name.into(), false);
        self.contenders.push(Contender { name, threads, is_only_when_named, start, depth: None });
        self
    }

    /// Gives the `depth` column of the contender that was added last. `measure` is called once, and
    /// is not timed. It is given the ticks of a round, and gives the deepest overlap in metres that
    /// they leave, and perhaps a note on how it looked.
    ///
    /// # Panics
    ///
    /// If there is no contender yet.
    #[must_use]
    pub fn depth(mut self, measure: impl Fn(u32) -> (f64, Option<String>) + 'static) -> Self {
        self.contenders.last_mut().expect("a depth is a contender's").depth =
            Some(Box::new(measure));
        self
    }

    /// Leaves out the contender that was added last, unless `bench --contender` names it.
    ///
    /// # Panics
    ///
    /// If there is no contender yet.
    #[must_use]
    pub fn only_when_named(mut self) -> Self {
        self.contenders.last_mut().expect("it is said of a contender").is_only_when_named = true;
        self
    }

    /// Adds a sentence, less its full stop, to the report of a run that times this scene.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl fmt::Debug for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Benchmark").field("name", &self.name).finish_non_exhaustive()
    }
}
