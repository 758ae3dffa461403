//! `figures/<probe>.csv`: one row for each case.

use std::io::{self, Write};

use crate::probe::{Probe, Value, case::Case, cell::Cells, figure::columns};

pub(crate) const IN_MEMORY: &str = "rows of one width can be written to memory";

pub(crate) fn write(cells: &mut Cells<impl Write>, case: &Case) -> io::Result<()> {
    cells.number(case.index)?;
    cells.number(case.ok())?;
    cells.optional(case.inputs.map(|digest| Value::Uint(digest).hex()))?;
    cells.number(Value::Uint(case.digest).hex())?;
    for (_, value) in case.figures() {
        cells.optional(value)?;
        cells.optional(value.map(Value::hex))?;
    }
    cells.end_row()
}

pub(crate) fn header(probe: &Probe) -> Vec<u8> {
    let mut cells = Cells::new(Vec::new());
    cells.header(columns(&probe.spec.figures)).and_then(|()| cells.finish()).expect(IN_MEMORY)
}

pub(crate) fn line(case: &Case) -> String {
    let mut cells = Cells::new(Vec::new());
    let row = write(&mut cells, case).and_then(|()| cells.finish()).expect(IN_MEMORY);
    String::from_utf8_lossy(&row).into_owned()
}
