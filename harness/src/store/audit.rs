//! Holds a recorded run's tables and blocks against its `run.json`.

use super::{
    BLOCKS, MANIFEST, RecordedProbe, RecordedRun, blocks::Blocks, table::Table, table_name,
};
use crate::error::Error;

impl RecordedRun {
    /// Reads every table, and fails unless it has the cases and the failures that `run.json` lists.
    pub fn check_tables(&self) -> Result<(), Error> {
        for probe in &self.probes {
            let (mut table, mut failed) = (Table::open(self, probe)?, 0);
            while table.advance()? {
                failed += u64::from(!table.row.ok);
            }
            if probe.rows.is_some() {
                failed = self.blocks(probe)?.0.values().map(|block| block.failed).sum();
            }
            if let Some(listed) = probe.failed.filter(|&listed| listed != failed) {
                let problem = format!("{failed} of its cases failed, and {MANIFEST} says {listed}");
                return Err(Error::Damaged { path: self.table(probe), problem });
            }
        }
        Ok(())
    }

    /// As the run wrote them, or else as the rows add up.
    pub fn blocks(&self, probe: &RecordedProbe) -> Result<Blocks, Error> {
        if probe.rows.is_some() {
            let path = self.folder.join(BLOCKS).join(table_name(&probe.name));
            return Blocks::read(&path, probe.cases);
        }
        let (mut blocks, mut table) = (Blocks::default(), Table::open(self, probe)?);
        while table.advance()? {
            blocks.add(table.row.case, table.row.ok, table.row.inputs, table.row.digest);
        }
        Ok(blocks)
    }
}
