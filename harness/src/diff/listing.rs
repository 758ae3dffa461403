//! `diff.csv` and `changes.csv`, written as the changes are found.

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use super::{
    number::{Number, Width},
    tolerance::Tolerance,
    ulps,
};
use crate::{
    error::Error,
    probe::{Value, cell::Cells},
};

const HEADERS: [&str; 2] = ["probe,case,figure,a,b,a_bits,b_bits,ulps", "probe,case,change,text"];

/// Where a command put some lines.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Stdout,
    Stderr,
    File(&'a str),
}

impl Source<'_> {
    /// For the `probe` column.
    pub fn column(self) -> String {
        match self {
            Source::Stdout => "run".into(),
            Source::Stderr => "stderr".into(),
            Source::File(name) => format!("file:{name}"),
        }
    }

    /// Something in it, for a reader.
    pub fn titled(self, title: &str) -> String {
        match self {
            Source::Stdout => title.into(),
            Source::Stderr => format!("standard error: {title}"),
            Source::File(name) => format!("{name}: {title}"),
        }
    }

    /// One of its lines, for a reader.
    pub fn place(self, line: u64) -> String {
        match self {
            Source::Stdout => line.to_string(),
            Source::Stderr => format!("{line} of standard error"),
            Source::File(name) => format!("{line} of {name}"),
        }
    }
}

pub(crate) struct Listing {
    figures: Sheet,
    changes: Sheet,
    /// Whether `figures` has a column for it.
    has_a_tolerance: bool,
}

struct Sheet {
    cells: Cells<Box<dyn Write>>,
    path: PathBuf,
}

impl Sheet {
    fn create(path: PathBuf, header: &str) -> Result<Sheet, Error> {
        let file = File::create(&path).map_err(Error::writing(&path))?;
        let mut cells = Cells::new(Box::new(file) as Box<dyn Write>);
        cells.header(header.split(',')).map_err(Error::writing(&path))?;
        Ok(Sheet { cells, path })
    }

    fn row(
        &mut self,
        probe: &str,
        case: u64,
        text: &str,
        rest: impl FnOnce(&mut Cells<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let write = |cells: &mut Cells<_>| {
            cells.text(probe)?;
            cells.number(case)?;
            cells.text(text)?;
            rest(cells)?;
            cells.end_row()
        };
        write(&mut self.cells).map_err(Error::writing(&self.path))
    }
}

impl Listing {
    pub fn create(
        [figures, changes]: [PathBuf; 2],
        tolerance: Tolerance,
    ) -> Result<Listing, Error> {
        let last = if tolerance.is_given() { ",tolerated" } else { "" };
        Ok(Listing {
            has_a_tolerance: tolerance.is_given(),
            figures: Sheet::create(figures, &[HEADERS[0], last].concat())?,
            changes: Sheet::create(changes, HEADERS[1])?,
        })
    }

    /// For a comparison of which only the verdict is wanted.
    pub fn nowhere() -> Listing {
        let sheet = || Sheet { cells: Cells::new(Box::new(io::sink())), path: PathBuf::new() };
        Listing { figures: sheet(), changes: sheet(), has_a_tolerance: false }
    }

    pub(super) fn figure(
        &mut self,
        probe: &str,
        case: u64,
        figure: &str,
        values: [Option<Value>; 2],
        is_tolerated: bool,
    ) -> Result<(), Error> {
        let mut tolerated = self.has_a_tolerance.then_some(is_tolerated).into_iter();
        self.figures.row(probe, case, figure, |cells| {
            values.iter().try_for_each(|&value| cells.optional(value))?;
            values.iter().try_for_each(|value| cells.optional(value.map(Value::hex)))?;
            cells.optional(values[0].zip(values[1]).and_then(|(a, b)| ulps(a, b)))?;
            tolerated.try_for_each(|it| cells.number(it))
        })
    }

    pub(super) fn number(
        &mut self,
        (source, line): (Source, u64),
        text: &str,
        (numbers, width): ([&Number; 2], Width),
        is_tolerated: bool,
    ) -> Result<(), Error> {
        let mut tolerated = self.has_a_tolerance.then_some(is_tolerated).into_iter();
        self.figures.row(&source.column(), line, text, |cells| {
            numbers.iter().try_for_each(|number| cells.number(number.text))?;
            Number::bits(numbers, width).iter().try_for_each(|bits| cells.number(bits))?;
            cells.optional(Number::ulps(numbers, width))?;
            tolerated.try_for_each(|it| cells.number(it))
        })
    }

    pub(super) fn change(
        &mut self,
        probe: &str,
        case: u64,
        change: &str,
        text: &str,
    ) -> Result<(), Error> {
        self.changes.row(probe, case, change, |cells| cells.text(text))
    }

    pub fn finish(self) -> Result<(), Error> {
        [self.figures, self.changes].into_iter().try_for_each(|sheet| {
            sheet.cells.finish().map(drop).map_err(Error::writing(&sheet.path))
        })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_listing_that_could_not_be_written_says_so_when_it_is_finished() {
        let listing =
            Listing::create(["/dev/null", "/dev/full"].map(PathBuf::from), Tolerance::default())
                .unwrap();
        assert!(listing.finish().is_err());
    }
}
