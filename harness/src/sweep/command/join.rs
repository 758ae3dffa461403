//! Joins the shards of a sweep.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{conclude, describe};
use crate::{
    error::{Error, Exit},
    program::Harness,
    store::{Manifest, Tables, input_file, saved},
    sweep::{
        folder::RunFolder,
        options::{Extras, Workers},
    },
    wording::{printable, quoted},
};

struct Part<'a> {
    path: &'a Path,
    run: Manifest,
}

pub(crate) fn join(
    harness: &Harness,
    shards: &[PathBuf],
    out: &Path,
    extras: (&Extras, bool),
    workers: &Workers,
) -> Result<Exit, Error> {
    let parts = shards.iter().map(|path| Ok(Part { path, run: Manifest::read(path)? }));
    let parts = parts.collect::<Result<Vec<_>, Error>>()?;
    refuse_unless_whole(&parts)?;
    let mut whole = parts[0].run.whole();
    whole.jobs = parts.iter().map(|part| part.run.jobs).fold(0, usize::saturating_add);
    whole.started = parts.iter().map(|part| part.run.started.clone()).min().unwrap_or_default();
    if whole.engine != harness.engine {
        return Err(Error::Usage("merge with the --engine that ran the shards".into()));
    }
    if whole.run != harness.run {
        let option = whole.run.map_or("no --run".into(), |it| format!("--run {}", quoted(&it)));
        return Err(Error::Usage(format!(
            "merge with {}, as the shards were run",
            printable(&option)
        )));
    }
    if let Some(why) = input_file::mismatch(&whole.inputs, &harness.inputs) {
        return Err(Error::Usage(format!("{} cannot be merged: {why}", shards[0].display())));
    }
    let (ours, plan) = describe(harness, &whole.probe_names(), whole.setup, whole.jobs)?;
    if let Some(why) = whole.probe_apart(&ours).or_else(|| ours.probe_apart(&whole)) {
        return Err(Error::Usage(format!("merge with the program that ran the shards: {why}")));
    }
    (whole.probes, whole.inputs) = (ours.probes, ours.inputs);

    // Everything is read and checked before `out` is touched.
    let (mut ledgers, mut pieces) = (plan.new_ledgers(), Vec::new());
    for (place, (probe, _)) in plan.probes.iter().enumerate() {
        for part in &parts {
            let ledger = saved::read_final(part.path, &part.run, probe)?;
            pieces.push((place, ledger.next, Tables::of(part.path), ledger.seal));
            ledgers[place].merge(ledger);
        }
    }
    pieces.sort_by_key(|&(place, end, ..)| (place, end));
    let folder = RunFolder::start_merge(out, whole, plan)?;
    let tables = folder.tables(&mut ledgers)?;
    for (place, _, shard, seal) in pieces.into_iter().filter(|it| !folder.plan.sparse[it.0]) {
        ledgers[place].seal.bytes +=
            tables.append_from(&folder.plan.probes[place].0, &shard, seal)?;
    }
    let seconds = parts.iter().filter_map(|part| part.run.seconds).max_by(f64::total_cmp);
    conclude(folder, &ledgers, seconds.unwrap_or_default(), extras, workers)
}

/// A merge that lacked a shard would pass for a run with fewer failures.
fn refuse_unless_whole(parts: &[Part]) -> Result<(), Error> {
    let (first, mut seen) = (&parts[0], BTreeMap::new());
    let of = first.run.setup.shard.map_or(1, |shard| shard.of);
    for Part { path, run } in parts {
        let path = path.display();
        let Some(shard) = run.setup.shard.filter(|shard| shard.index < shard.of) else {
            return Err(Error::Usage(format!("{path} is a whole sweep, and not a shard")));
        };
        let miscount = (shard.of != of).then(|| format!("it is {shard}, and not one of {of}"));
        if let Some(why) = miscount.or_else(|| run.difference(&first.run)) {
            let first = first.path.display();
            return Err(Error::Usage(format!("{path} is not of the same sweep as {first}: {why}")));
        }
        if let Some(other) = seen.insert(shard.index, path.to_string()) {
            let twice = format!("shard {shard} is given twice, as {other} and as {path}");
            return Err(Error::Usage(twice));
        }
        if !run.finished {
            let why = format!("{path}, shard {shard}, is unfinished: finish it with --resume");
            return Err(Error::NoVerdict(why));
        }
    }
    let missing = (0..of).filter(|index| !seen.contains_key(index)).take(20);
    let missing: Vec<_> = missing.map(|index| format!("shard {index}/{of} is missing")).collect();
    if missing.is_empty() { Ok(()) } else { Err(Error::NoVerdict(missing.join("; "))) }
}
