//! Reads `figures/<probe>.csv` a row at a time, by its bits, even after a spreadsheet has saved it.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Chain, Cursor, Read},
    path::PathBuf,
};

use csv::ByteRecord;

use super::{RecordedProbe, RecordedRun};
use crate::{
    error::Error,
    probe::{Value, figure::columns},
    wording::{clipped, counted, grouped},
};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header may come after a title, or after Excel's `sep=;`.
const MOST_LINES_BEFORE_THE_HEADER: u64 = 20;
const LONGEST_LINE: u64 = 1 << 24;
const MEND: &str = "Use the sweep's own file, or have the spreadsheet import every column as text";
// The places of `columns`. Each figure's decimal and bits follow.
const CASE: usize = 0;
const OK: usize = 1;
const INPUTS: usize = 2;
const DIGEST: usize = 3;
const FIXED: usize = 4;

type Text = BufReader<Box<dyn Read + Send>>;

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub case: u64,
    pub ok: bool,
    pub inputs: Option<u64>,
    pub digest: u64,
    /// In the order in which the figures were declared.
    pub values: Vec<Option<Value>>,
}

pub(crate) struct Table {
    pub row: Row,
    path: PathBuf,
    /// The header's line, then the rest.
    reader: csv::Reader<Chain<Cursor<Vec<u8>>, Text>>,
    record: ByteRecord,
    names: Vec<String>,
    /// Where in the file's rows each of `names` is.
    places: Vec<usize>,
    /// Of the header, without any empty cells at its end.
    width: usize,
    lines_before: u64,
    /// The rows that it must have.
    cases: u64,
    /// Whether cases may be left out between them.
    is_sparse: bool,
    read: u64,
}

impl Table {
    pub fn open(run: &RecordedRun, probe: &RecordedProbe) -> Result<Table, Error> {
        let path = run.table(probe);
        let file = File::open(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::Unfinished { path: path.clone(), why: "the file is missing".into() }
            }
            _ => Error::reading(&path)(error),
        })?;
        // Only `diff` is given tables that people have saved.
        #[cfg(feature = "diff")]
        let file = encoding_rs_io::DecodeReaderBytes::new(file);
        let mut text: Text = BufReader::new(Box::new(file));
        let start = find_header(&mut text).map_err(Error::reading(&path))?;
        let (line, delimiter, lines_before) = match start {
            Start::Header { line, delimiter, lines_before } => (line, delimiter, lines_before),
            Start::Empty => {
                return Err(Error::Unfinished { path, why: "the file is empty".into() });
            }
            Start::Unreadable(problem) => {
                return Err(Error::Damaged { path, problem: problem.into() });
            }
        };
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(line).chain(text));
        let mut table = Table {
            row: Row::default(),
            path,
            reader,
            record: ByteRecord::new(),
            names: columns(&probe.figures()).collect(),
            places: Vec::new(),
            width: 0,
            lines_before,
            cases: probe.rows.unwrap_or(probe.cases),
            is_sparse: probe.rows.is_some(),
            read: 0,
        };
        table.read_header()?;
        Ok(table)
    }

    fn read_header(&mut self) -> Result<(), Error> {
        self.next_record()?;
        let cells: Vec<_> = self.record.iter().map(String::from_utf8_lossy).collect();
        // A spreadsheet may keep the `'` that guards a name, or drop it.
        let plain = |name: &str| name.trim().trim_start_matches('\'').to_lowercase();
        for name in &self.names {
            let among = |fits: &dyn Fn(&str) -> bool| {
                Vec::from_iter((0..cells.len()).filter(|&place| fits(&cells[place])))
            };
            let mut found = among(&|cell| cell.strip_prefix('\'').unwrap_or(cell) == name);
            if found.is_empty() {
                found = among(&|cell| plain(cell) == plain(name));
            }
            match found[..] {
                [place] if !self.places.contains(&place) => self.places.push(place),
                [_, _, ..] => {
                    return Err(self.damaged(format_args!("there are two columns named {name:?}")));
                }
                _ => return Err(self.damaged(format_args!("there is no column {name:?}"))),
            }
        }
        let mut unused = (0..cells.len())
            .filter(|place| !self.places.contains(place))
            .map(|place| &cells[place]);
        if let Some(cell) = unused.find(|cell| plain(cell).ends_with("_bits")) {
            return Err(
                self.damaged(format_args!("run.json lists no figure for the column {cell:?}"))
            );
        }
        self.width = filled_width(&self.record);
        Ok(())
    }

    /// Passes over empty rows. False at the end of the file.
    fn next_record(&mut self) -> Result<bool, Error> {
        while self.reader.read_byte_record(&mut self.record).map_err(Error::reading(&self.path))? {
            if filled_width(&self.record) > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the next case into `row`. False after the last, if the file has just the cases it should.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if !self.next_record()? {
            return if self.read == self.cases { Ok(false) } else { Err(self.cut_short()) };
        }
        if let Err(damage) = self.parse() {
            let is_last = self.read < self.cases && !self.next_record()?;
            return Err(if is_last && self.read + 1 < self.cases {
                self.cut_short()
            } else {
                damage
            });
        }
        self.read += 1;
        Ok(true)
    }

    fn cut_short(&self) -> Error {
        let why =
            format!("it ends after {} of its {}", grouped(self.read), counted(self.cases, "case"));
        Error::Unfinished { path: self.path.clone(), why }
    }

    fn parse(&mut self) -> Result<(), Error> {
        if self.record.len() < self.width || filled_width(&self.record) > self.width {
            let (cells, columns) = (self.record.len(), self.width);
            return Err(self.damaged(format_args!("it has {cells} cells for {columns} columns, as when a row is cut or a decimal comma is not quoted")));
        }
        // As a float, since a spreadsheet may write 7 as `7.0` or `7E+00`.
        let case = self.decimal(CASE).filter(|case| *case >= 0.0 && case.fract() == 0.0);
        let case = case.ok_or_else(|| self.bad_cell(CASE, "a case's index"))? as u64;
        if self.read == self.cases {
            return Err(self.damaged(format_args!(
                "there are more rows than the {} of run.json",
                counted(self.cases, "case")
            )));
        } else if self.is_sparse {
            if self.read > 0 && case <= self.row.case {
                return Err(self.damaged("rows were sorted or repeated"));
            }
        } else if case != self.read {
            let due = self.read;
            return Err(self.damaged(format_args!(
                "case {case} stands where case {due} should: rows were sorted, repeated or deleted"
            )));
        }
        let ok = match self.cell(OK) {
            cell if cell.eq_ignore_ascii_case("true") => true,
            cell if cell.eq_ignore_ascii_case("false") => false,
            _ => return Err(self.bad_cell(OK, "true or false")),
        };
        let digest =
            |column| self.hex(column, 16).ok_or_else(|| self.bad_cell(column, "16 hex digits"));
        // Only a case that failed can lack its inputs or a figure.
        let inputs = (ok || !self.cell(INPUTS).is_empty()).then(|| digest(INPUTS)).transpose()?;
        let digest = digest(DIGEST)?;
        let mut values = std::mem::take(&mut self.row.values);
        values.clear();
        for decimal in (FIXED..self.names.len()).step_by(2) {
            values.push(self.value(decimal, ok)?);
        }
        self.row = Row { case, ok, inputs, digest, values };
        Ok(())
    }

    fn cell(&self, column: usize) -> &str {
        let bytes = self.record[self.places[column]].trim_ascii();
        str::from_utf8(bytes.strip_prefix(b"'").unwrap_or(bytes)).unwrap_or("\u{fffd}")
    }

    fn hex(&self, column: usize, digits: usize) -> Option<u64> {
        let cell = self.cell(column);
        // `1.2E+07` and `+1234567` are not hex, whatever their length.
        let is_hex = cell.len() == digits && cell.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hex.then(|| u64::from_str_radix(cell, 16).ok())?
    }

    fn decimal(&self, column: usize) -> Option<f64> {
        self.cell(column).replace(',', ".").parse().ok()
    }

    fn value(&self, decimal: usize, ok: bool) -> Result<Option<Value>, Error> {
        let bits = decimal + 1;
        if let Some(wide) = self.hex(bits, 16) {
            return Ok(Some(Value::F64(f64::from_bits(wide))));
        }
        if let Some(narrow) = self.hex(bits, 8) {
            let value = f32::from_bits(narrow as u32);
            // Half of an f64's digits would pass for an f32's.
            let is_half_of =
                |x: f64| x.to_bits() >> 32 == narrow && (f64::from(value) / x - 1.0).abs() > 1e-3;
            if !self.decimal(decimal).is_some_and(is_half_of) {
                return Ok(Some(Value::F32(value)));
            }
        }
        match !ok && self.cell(bits).is_empty() && self.cell(decimal).is_empty() {
            true => Ok(None),
            false => Err(self.bad_cell(bits, "the 8 or 16 hex digits of its figure")),
        }
    }

    /// Refuses rows whose digests differ only as a spreadsheet would make them.
    pub fn refuse_rounded_digests(&self, other: &Table) -> Result<(), Error> {
        [INPUTS, DIGEST]
            .into_iter()
            .try_for_each(|column| self.refuse_rounding(column, other.cell(column)))
    }

    /// The same for a figure. Its bits may truly end in zeros, so they are doubted only if the
    /// decimal beside them is not as the sweep wrote it.
    pub fn refuse_rounded_bits(
        &self,
        figure: usize,
        other: &Table,
        other_figure: usize,
    ) -> Result<(), Error> {
        let decimal = FIXED + 2 * figure;
        let as_written = |value: Value| self.cell(decimal).replace(',', ".") == value.to_string();
        match self.row.values[figure].is_none_or(as_written) {
            true => Ok(()),
            false => self.refuse_rounding(decimal + 1, other.cell(FIXED + 2 * other_figure + 1)),
        }
    }

    /// A spreadsheet takes `4008000000000001` or `3812e004` for a number, keeps 15 digits of it, and
    /// may write back something that is still valid hex.
    fn refuse_rounding(&self, column: usize, theirs: &str) -> Result<(), Error> {
        let ours = self.cell(column);
        if is_rounded_from(ours, theirs) {
            let name = &self.names[column];
            return Err(self.damaged(format_args!(
                "{name} is {ours}, which is the other run's {theirs} as a spreadsheet rounds it"
            )));
        }
        Ok(())
    }

    fn bad_cell(&self, column: usize, wanted: &str) -> Error {
        let (name, cell) = (&self.names[column], self.cell(column));
        let cause = match self.decimal(column) {
            _ if column <= OK => "",
            Some(_) => ": a spreadsheet took it for a number",
            None => ": it was cut or edited",
        };
        self.damaged(format_args!("{name} is {:?}, not {wanted}{cause}", clipped(cell, 40)))
    }

    fn damaged(&self, problem: impl Display) -> Error {
        let line = self.lines_before + self.record.position().map_or(1, csv::Position::line);
        Error::Damaged {
            path: self.path.clone(),
            problem: format!("line {line}: {problem}. {MEND}"),
        }
    }
}

fn is_rounded_from(cell: &str, original: &str) -> bool {
    let is_near = |(cell, original): (u64, f64)| (original / cell as f64 - 1.0).abs() <= 1e-14;
    cell != original
        && cell.ends_with('0')
        && cell.parse().ok().zip(original.parse().ok()).is_some_and(is_near)
}

fn filled_width(record: &ByteRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.trim_ascii().is_empty()).count()
}

enum Start {
    Header { line: Vec<u8>, delimiter: u8, lines_before: u64 },
    Empty,
    Unreadable(&'static str),
}

/// Reads up to the end of the header, which is known by its cell `digest`.
fn find_header(text: &mut Text) -> io::Result<Start> {
    let mut lines = text.take(LONGEST_LINE);
    for lines_before in 0..=MOST_LINES_BEFORE_THE_HEADER {
        let mut line = Vec::new();
        lines.read_until(b'\n', &mut line)?;
        if lines_before == 0 && line.is_empty() {
            return Ok(Start::Empty);
        } else if line.contains(&0) {
            return Ok(Start::Unreadable(
                "it is UTF-16 with no byte-order mark, or not text at all: save it as CSV in UTF-8",
            ));
        }
        let is_digest = |cell: &[u8]| {
            String::from_utf8_lossy(cell)
                .trim_matches(['"', ' ', '\n', '\u{feff}'])
                .eq_ignore_ascii_case("digest")
        };
        let splits =
            |delimiter: &u8| line.split(|byte| byte == delimiter || *byte == b'\r').any(is_digest);
        if let Some(delimiter) = DELIMITERS.into_iter().find(splits) {
            return Ok(Start::Header { line, delimiter, lines_before });
        }
    }
    Ok(Start::Unreadable("it has no header `case,ok,inputs,digest,…`: use the sweep's own file"))
}

#[cfg(test)]
mod tests {
    use super::is_rounded_from;

    #[test]
    fn hex_counts_as_rounded_only_if_it_is_the_same_number_to_a_spreadsheet() {
        assert!(is_rounded_from("4008000000000000", "4008000000000001"));
        assert!(is_rounded_from("38120000", "3812e004"));
        assert!(!is_rounded_from("38120000", "38120001"));
        assert!(!is_rounded_from("0000000000000000", "0000000000000001"));
        // This one overflows to infinity.
        assert!(!is_rounded_from("0267513962478340", "2436149073e73750"));
    }
}
