//! Writes CSV cell by cell, keeping text and numbers apart.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

pub(crate) struct Cells<W: Write> {
    csv: csv::Writer<W>,
    scratch: String,
}

impl<W: Write> Cells<W> {
    pub fn new(writer: W) -> Self {
        Cells { csv: csv::Writer::from_writer(writer), scratch: String::new() }
    }

    /// Text that a spreadsheet would run as a formula gets a `'` in front. So does text that starts
    /// with one, so that a reader gets the text back by dropping one leading `'`.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        match text.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
            true => self.number(format_args!("'{text}")),
            false => self.number(text),
        }
    }

    /// Writes the cell just as it displays.
    pub fn number(&mut self, number: impl Display) -> io::Result<()> {
        self.scratch.clear();
        write!(self.scratch, "{number}").map_err(io::Error::other)?;
        Ok(self.csv.write_field(&self.scratch)?)
    }

    /// A number, or an empty cell.
    pub fn optional(&mut self, number: Option<impl Display>) -> io::Result<()> {
        match number {
            Some(number) => self.number(number),
            None => self.number(""),
        }
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        Ok(self.csv.write_record(None::<&[u8]>)?)
    }

    pub fn header(&mut self, names: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
        names.into_iter().try_for_each(|name| self.text(name.as_ref()))?;
        self.end_row()
    }

    /// Flushes, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.csv.into_inner().map_err(|error| error.into_error())
    }
}

/// A whole table, under a header of names with commas between.
pub(crate) fn in_memory(
    header: &str,
    rows: impl FnOnce(&mut Cells<Vec<u8>>) -> io::Result<()>,
) -> String {
    let mut cells = Cells::new(Vec::new());
    let written = cells.header(header.split(',')).and_then(|()| rows(&mut cells));
    let bytes = written.and_then(|()| cells.finish()).expect("writing into memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}
