//! Has a probe make an example of each kind of failure, and writes them into a folder's `kinds/`.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use super::{Point, TIMEOUTS_FOR_A_SCENE};
use crate::{
    error::Error,
    isolation::{self, CRASHED, Stage},
    probe::{
        Breach, Example, Probe,
        case::HUNG,
        kinds::{Group, Kind},
    },
    store::write_of_kind,
    sweep::{
        options::Workers,
        report::kinds::{Examples, Written},
        runner::STACK_BYTES,
    },
    terminal::progress::{Progress, Status},
    wording::{counted, printable},
};

const GLANCE: Duration = Duration::from_millis(50);
/// A thread that hangs keeps a core until the program ends, so after so many no more are started.
const MOST_HUNG: usize = 8;

/// What the examples of one probe are made from.
pub(crate) struct Order<'a> {
    pub probe: &'a Probe,
    pub seed: u64,
    pub groups: &'a [Group<'a>],
    /// The draws of a case that the kinds name.
    pub point: &'a dyn Fn(u64) -> Point,
    pub with_pages: bool,
}

/// The first example that a kind's cases gave, and from which; and the panics on the way.
type Answer = (Option<(u64, Example)>, Vec<String>);

impl Order<'_> {
    /// A kind whose example panics, crashes or hangs goes without, since the verdict stands anyway.
    pub fn write(&self, folder: &Path, workers: &Workers) -> Result<Examples, Error> {
        let kinds = self.groups.iter().flat_map(|it| it.kinds.iter().map(move |kind| (it, kind)));
        let kinds: Vec<_> = kinds
            .filter(|(_, kind)| kind.name != HUNG && !kind.name.starts_with(CRASHED))
            .collect();
        let mut examples = Examples::new();
        if kinds.is_empty() || !self.probe.code.has_examples() {
            return Ok(examples);
        }
        let (progress, started) = (Progress::of(kinds.len() as u64, "example"), Instant::now());
        let (name, count) = (self.probe.name(), counted(kinds.len() as u64, "kind"));
        progress.note(format_args!("Making examples of {count} of failure of {name}"));
        let warn = |place: usize, what: &str| {
            let warning = format!("the example of {} {what}", self.title(kinds[place]));
            progress.note(format_args!("warning: {}", printable(&warning)));
        };
        let (sender, answers) = mpsc::channel();
        // Each kind under way, and for how long: by glances, which a suspended process does not take.
        let mut running = BTreeMap::new();
        let (mut next, mut hung) = (0, 0);
        loop {
            while running.len() < workers.jobs() && next < kinds.len() && hung < MOST_HUNG {
                self.start(next, kinds[next], sender.clone())?;
                running.insert(next, Duration::ZERO);
                next += 1;
            }
            if running.is_empty() {
                break;
            }
            match answers.recv_timeout(GLANCE) {
                Ok((place, (made, panics))) if running.remove(&place).is_some() => {
                    panics.iter().take(1).for_each(|panic| warn(place, panic));
                    if let Some(made) = made {
                        let written = self.save(folder, kinds[place], made)?;
                        examples.insert(kinds[place].1.stem.clone(), written);
                    }
                }
                Err(RecvTimeoutError::Timeout) => running.retain(|&place, time| {
                    *time += GLANCE;
                    let has_hung = *time >= workers.case_timeout * TIMEOUTS_FOR_A_SCENE;
                    if has_hung {
                        warn(place, "hung");
                        hung += 1;
                    }
                    !has_hung
                }),
                // From a thread that was given up.
                _ => {}
            }
            let done = (next - running.len()) as u32;
            let each = started.elapsed().checked_div(done);
            let time_left = each.map(|each| each * (kinds.len() as u32 - done));
            progress.show(Status { cases_done: done.into(), time_left });
        }
        if let left @ 1.. = (kinds.len() - next) as u64 {
            let left = counted(left, "kind");
            progress.note(format_args!("warning: {hung} examples hung, so {left} went without"));
        }
        Ok(examples)
    }

    /// On a thread of its own, which can be left behind.
    fn start(
        &self,
        place: usize,
        (group, Kind { name, tally, .. }): (&Group, &Kind),
        answers: Sender<(usize, Answer)>,
    ) -> Result<(), Error> {
        let cases = Vec::from_iter(tally.smallest.iter().map(|it| {
            let breach = Breach::new(&group.figure, it.value, tally.is_named.then_some(name));
            (it.case, (self.point)(it.case), breach)
        }));
        let (probe, seed) = (self.probe.clone(), self.seed);
        let work = move || {
            let mut panics = Vec::new();
            let made = cases.into_iter().find_map(|(case, point, breach)| {
                let mut draw = point.draw(seed, probe.name());
                let task = point.task(Stage::Example, probe.name(), seed);
                let made = isolation::catch(&task, || probe.code.example(&mut draw, &breach));
                Some((case, made.map_err(|panic| panics.push(panic)).ok()??))
            });
            drop(answers.send((place, (made, panics))));
        };
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        spawned.map(drop).map_err(|error| Error::NoVerdict(format!("no thread starts: {error}")))
    }

    fn save(
        &self,
        folder: &Path,
        (group, kind): (&Group, &Kind),
        (case, Example { scene, says, view }): (u64, Example),
    ) -> Result<Written, Error> {
        let scene = write_of_kind(folder, &kind.stem, "toml", &scene)?;
        let caption = format!("{}: FAILED: {says}", self.title((group, kind)));
        let page = view.filter(|_| self.with_pages).map(|view| view.html(&caption));
        let page = page.map(|page| write_of_kind(folder, &kind.stem, "html", &page)).transpose()?;
        Ok(Written { case, says, scene, page })
    }

    /// With no `: `, at which a page splits its caption.
    fn title(&self, (group, kind): (&Group, &Kind)) -> String {
        format!("{}, {}, {}", self.probe.name(), group.figure.name, kind.name).replace(": ", ", ")
    }
}
