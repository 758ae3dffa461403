//! Writes the tables of `figures/`. Each is opened anew every time, so that no number of probes can
//! use up the file handles.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::{FIGURES, rows, seal::Seal, table_name};
use crate::{error::Error, probe::Probe};

#[derive(Clone)]
pub(crate) struct Tables(PathBuf);

impl Tables {
    pub fn of(folder: &Path) -> Tables {
        Tables(folder.join(FIGURES))
    }

    pub fn path(&self, probe: &Probe) -> PathBuf {
        self.0.join(table_name(probe.name()))
    }

    /// Cuts the table back to what is sealed, and gives it its header if that is nothing.
    pub fn rewind(&self, probe: &Probe, seal: &mut Seal) -> Result<(), Error> {
        let path = self.path(probe);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        file.and_then(|file| file.set_len(seal.bytes)).map_err(Error::writing(&path))?;
        match seal.bytes {
            0 => self.append(probe, &rows::header(probe), seal),
            _ => Ok(()),
        }
    }

    /// Adds all of the rows, or none.
    pub fn append(&self, probe: &Probe, rows: &[u8], seal: &mut Seal) -> Result<(), Error> {
        let path = self.path(probe);
        let file = File::options().write(true).open(&path).and_then(|mut file| {
            file.seek(SeekFrom::Start(seal.bytes))?;
            // The first error is the one to report.
            file.write_all(rows).inspect_err(|_| drop(file.set_len(seal.bytes)))
        });
        file.map_err(Error::writing(&path))?;
        seal.add(rows);
        Ok(())
    }

    /// Fails if something else has deleted the table or changed its length.
    pub fn check(&self, probe: &Probe, seal: Seal) -> Result<(), Error> {
        let path = self.path(probe);
        match path.metadata().is_ok_and(|metadata| metadata.len() == seal.bytes) {
            true => Ok(()),
            false => Err(Error::NoVerdict(format!(
                "{} was changed while the sweep ran: --resume makes it again",
                path.display()
            ))),
        }
    }

    /// Adds the sealed rows of a shard's table, and gives their length.
    pub fn append_from(&self, probe: &Probe, shard: &Tables, seal: Seal) -> Result<u64, Error> {
        let (from, to) = (shard.path(probe), self.path(probe));
        let header = rows::header(probe).len() as u64;
        let mut rows = File::open(&from).map_err(Error::reading(&from))?;
        rows.seek(SeekFrom::Start(header)).map_err(Error::reading(&from))?;
        let table = File::options().append(true).open(&to);
        let copy = |mut table| io::copy(&mut rows.take(seal.bytes - header), &mut table);
        table.and_then(copy).map_err(Error::writing(&to))
    }
}
