//! Steps as CSV: `tick,name,<columns…>`.

use std::io::{self, Write};

use super::{Value, cell::Cells};

/// Streams rows of `tick,name,<columns…>` to a CSV file, as `replay --trace` writes them.
///
/// Decimals read back to the same bits, bools are 0 or 1, and a name that a spreadsheet would take
/// for a formula gets a `'` in front. It does its own buffering.
pub struct TraceWriter<W: Write> {
    cells: Cells<W>,
    width: usize,
}

impl<W: Write> TraceWriter<W> {
    /// Writes the header.
    pub fn new(writer: W, columns: &[&str]) -> io::Result<Self> {
        let mut cells = Cells::new(writer);
        cells.header(["tick", "name"].iter().chain(columns))?;
        let width = columns.len();
        Ok(TraceWriter { cells, width })
    }

    /// Writes one row. It is an error unless there is one value for each column.
    pub fn row(&mut self, tick: u64, name: &str, values: &[Value]) -> io::Result<()> {
        if values.len() != self.width {
            let message = format!("{} values for {} columns", values.len(), self.width);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        self.row_with_gaps(tick, name, values.iter().copied().map(Some))
    }

    fn row_with_gaps(
        &mut self,
        tick: u64,
        name: &str,
        mut values: impl Iterator<Item = Option<Value>>,
    ) -> io::Result<()> {
        self.cells.number(tick)?;
        self.cells.text(name)?;
        values.try_for_each(|value| self.cells.optional(value))?;
        self.cells.end_row()
    }

    /// Flushes, and gives the writer back. Only this reports a failure of the last write.
    pub fn finish(self) -> io::Result<W> {
        self.cells.finish()
    }
}

/// One call of `Record::step`.
#[derive(Debug)]
pub(crate) struct Step {
    pub tick: u64,
    pub name: String,
    pub columns: &'static [&'static str],
    pub values: Vec<Value>,
}

impl Step {
    /// Each value under its column's name, and the number of earlier columns with the same name.
    fn cells(&self) -> impl Iterator<Item = ((&'static str, usize), Value)> {
        self.columns.iter().enumerate().map(|(place, &name)| {
            let repeats = self.columns[..place].iter().filter(|&&other| other == name);
            ((name, repeats.count()), self.values[place])
        })
    }
}

/// Writes steps under the union of their columns, in order of first use.
pub(crate) fn write_steps(writer: impl Write, steps: &[Step]) -> io::Result<()> {
    let mut union = Vec::new();
    for (column, _) in steps.iter().flat_map(Step::cells) {
        if !union.contains(&column) {
            union.push(column);
        }
    }
    let names: Vec<_> = union.iter().map(|&(name, _)| name).collect();
    let mut trace = TraceWriter::new(writer, &names)?;
    for step in steps {
        let cells: Vec<_> = step.cells().collect();
        let value_in = |wanted| cells.iter().find(|(column, _)| column == wanted);
        let values = union.iter().map(|column| value_in(column).map(|cell| cell.1));
        trace.row_with_gaps(step.tick, &step.name, values)?;
    }
    trace.finish().map(drop)
}
