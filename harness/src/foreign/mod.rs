//! Probes in any language. The protocol is in `docs/workers.md`.
//!
//! A worker declares its generators and the harness draws from them. So its probes are like any
//! others, and a case costs one exchange of lines.

mod declaration;
mod generator;
mod reply;
mod worker;

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use crate::{
    error::Error,
    isolation::{CRASHED, is_a_worker},
    probe::{Probe, Record, json},
    wording::printable,
};
use generator::Datum;
pub(crate) use worker::is_a_greeting;
use worker::{Broken, Worker};

/// Starts a worker, and makes a probe of each that it declares within `timeout`.
pub(crate) fn probes(command: &str, timeout: Duration) -> Result<Vec<Probe>, Error> {
    let refuse = |problem: String| Error::BadWorker {
        command: printable(command),
        problem: printable(&problem),
    };
    let ((sender, started), own) = (mpsc::channel(), command.to_owned());
    thread::spawn(move || drop(sender.send(Worker::start(&own))));
    let Ok(started) = started.recv_timeout(timeout) else {
        let timeout = humantime::format_duration(timeout);
        return Err(refuse(format!("did not say `ready` in {timeout}: does it flush its output?")));
    };
    let (worker, declared) = started.map_err(|broken| refuse(broken.to_string()))?;
    if declared.is_empty() {
        return Err(refuse("declared no probes".into()));
    }
    // A process that only supervises has no use for it.
    let idle = Mutex::new(Vec::from_iter(is_a_worker().then_some(worker)));
    let pool = Arc::new(Pool { command: command.into(), declared, idle });
    let probe = |(place, line): (usize, &String)| {
        let pool = Arc::clone(&pool);
        declaration::probe(line, move |name, case, record| pool.run(name, case, record))
            .map_err(|problem| refuse(format!("declared its probe {} badly: {problem}", place + 1)))
    };
    pool.declared.iter().enumerate().map(probe).collect()
}

/// As many workers as there have been cases at once.
struct Pool {
    command: String,
    /// The first worker's probes, which every other must have.
    declared: Vec<String>,
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    fn run(&self, probe: &str, case: &Datum, record: &mut Record) {
        let inputs = json::text(case).expect("a datum is plain data");
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut ran = self.ask(idle, (probe, &inputs), record);
        // Such as a `kill` of the whole job. It is the case's doing only if it comes again.
        if matches!(ran, Err(Broken::Ended { is_from_outside: true, .. })) {
            record.clear();
            record.digest.take();
            ran = self.ask(None, (probe, &inputs), record);
        }
        if let Err(broken) = ran {
            let why = format!("{CRASHED}the worker {broken}");
            record.fail_at(broken.origin(), &why);
            record.is_cut_short = true;
        }
    }

    fn ask(
        &self,
        idle: Option<Worker>,
        case: (&str, &str),
        record: &mut Record,
    ) -> Result<(), Broken> {
        let mut worker = match idle {
            Some(worker) => worker,
            None => match Worker::start(&self.command)? {
                (worker, declared) if declared == self.declared => worker,
                _ => return Err(Broken::OtherProbes),
            },
        };
        worker.run(case, |line| reply::enter(line, record))?;
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        Ok(())
    }
}
