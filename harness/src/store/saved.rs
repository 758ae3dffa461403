//! `progress/<probe>.state`: a ledger on disk, for `--resume` and `merge`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Manifest, PROGRESS, Tables, ledger::Ledger, state_name, write_whole};
use crate::{error::Error, probe::Probe};

fn path(folder: &Path, probe: &Probe) -> PathBuf {
    folder.join(PROGRESS).join(state_name(probe.name()))
}

/// The file's first line. It also tells a file that was copied in from another run.
fn checksum(run: &Manifest, probe: &Probe, json: &[u8]) -> String {
    let shard = run.setup.shard.map(|shard| shard.to_string()).unwrap_or_default();
    let owner = format!("{} {shard} {}", probe.name(), run.started);
    let owner = xxh3_64_with_seed(owner.as_bytes(), run.setup.seed);
    format!("{:016x}\n", xxh3_64_with_seed(json, owner))
}

pub(crate) fn write(
    folder: &Path,
    run: &Manifest,
    probe: &Probe,
    ledger: &Ledger,
) -> Result<(), Error> {
    write_whole(&path(folder, probe), |mut file| {
        let json = serde_json::to_vec(ledger)?;
        file.write_all(checksum(run, probe, &json).as_bytes())?;
        file.write_all(&json)
    })
}

/// `None` if none was saved. It is an error if it, or the table that it describes, has changed.
pub(crate) fn read(folder: &Path, run: &Manifest, probe: &Probe) -> Result<Option<Ledger>, Error> {
    let path = path(folder, probe);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(Error::reading(&path))?,
    };
    let damaged = |path| Error::Damaged { path, problem: "it is not as its sweep left it".into() };
    let ledger: Ledger = (bytes.split_at_checked(17))
        .filter(|(sum, json)| *sum == checksum(run, probe, json).as_bytes())
        .and_then(|(_, json)| serde_json::from_slice(json).ok())
        .ok_or_else(|| damaged(path))?;
    let table = Tables::of(folder).path(probe);
    match ledger.seal.bytes == 0 || ledger.seal.starts(&table).map_err(Error::reading(&table))? {
        true => Ok(Some(ledger)),
        false => Err(damaged(table)),
    }
}

/// That of a finished shard.
pub(crate) fn read_final(folder: &Path, run: &Manifest, probe: &Probe) -> Result<Ledger, Error> {
    let entry = run.probes.iter().find(|entry| entry.name == probe.name());
    let is_final = |it: &Ledger| entry.is_some_and(|entry| entry.cases == it.tally.cases);
    read(folder, run, probe)?.filter(is_final).ok_or_else(|| Error::Damaged {
        path: folder.to_owned(),
        problem: format!("progress/ lacks the end of {}: copy the whole folder", probe.name()),
    })
}
