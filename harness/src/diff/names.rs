//! Names the numbers of an output: by their path in JSON, by their column and row in a table, and
//! otherwise by the text round them. No verdict rests on a name, so it reads whatever it is given.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    line::{CONTEXT, Line},
    number::Number,
};
use crate::wording::clipped;

/// A table's header may come after a title.
const MOST_LINES_BEFORE_A_HEADER: usize = 20;
/// Semicolons come before commas, which may be decimal ones.
const DELIMITERS: [u8; 3] = *b"\t;,";

/// Is asked about the numbers of a text in their order.
pub(super) struct Namer<'a> {
    /// From the line that it is on.
    lines: &'a [Line<'a>],
    has_many_lines: bool,
    json: Json,
    table: Option<Table>,
    /// Of this line: its cells if it is a row of the table, and a digest of its shape once asked for.
    cells: Vec<&'a [u8]>,
    shape: Option<u64>,
    row: u64,
}

struct Table {
    line: u64,
    delimiter: u8,
    columns: Vec<String>,
}

impl<'a> Namer<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        let table = (0..lines.len().min(MOST_LINES_BEFORE_A_HEADER))
            .find_map(|it| Table::under(&lines[it..]));
        let (json, has_many_lines) = (Json::default(), lines.len() > 1);
        let mut namer =
            Namer { lines, has_many_lines, json, table, cells: vec![], shape: None, row: 0 };
        namer.start_line();
        namer
    }

    fn start_line(&mut self) {
        let Some(line) = self.lines.first() else { return };
        self.json.start_line(line.text);
        let table = self.table.as_ref().filter(|it| line.number > it.line && !self.json.is_open);
        let row = table.map(|it| (cells(line.text, it.delimiter), it.columns.len()));
        self.cells = row.filter(|(cells, width)| cells.len() == *width).unwrap_or_default().0;
        self.row += u64::from(!self.cells.is_empty());
        self.shape = None;
    }

    /// Moves to the `nth` number of a line. Gives a digest that it shares with the others of its
    /// series: those of its column, of its path, or of its place in lines of the same shape.
    pub fn go_to(&mut self, line: Line, nth: usize, number: &Number) -> u64 {
        while self.lines[0].number < line.number {
            self.json.read_to(self.lines[0].text, usize::MAX);
            self.lines = &self.lines[1..];
            self.start_line();
        }
        self.json.read_to(line.text, number.place.start);
        if !self.json.path.is_empty() {
            return xxh3_64_with_seed(self.series_path().as_bytes(), 0);
        }
        match self.column(number) {
            Some(column) => column as u64,
            None => self.shape.get_or_insert_with(|| line.label(0) as u64).wrapping_add(nth as u64),
        }
    }

    /// Of the number that it is on, and of its series.
    pub fn names(&self, number: &Number) -> [String; 2] {
        if !self.json.path.is_empty() {
            return [self.json.text(false), self.series_path()].map(|it| clipped(&it, 2 * CONTEXT));
        }
        let Some((column, table)) = self.column(number).zip(self.table.as_ref()) else {
            return [(); 2].map(|()| self.lines[0].around(number));
        };
        let (name, key) =
            (&table.columns[column], format!("{} {}", table.columns[0], plain(self.cells[0])));
        let key = if column == 0 { String::new() } else { format!(" ({})", key.trim()) };
        [format!("{name}, row {}{key}", self.row), name.clone()]
    }

    /// In JSON Lines the series runs from line to line, and otherwise along the outermost array.
    fn series_path(&self) -> String {
        self.json.text(!(self.has_many_lines && self.json.began_on_this_line))
    }

    /// That of a number which is a whole cell, or a part of one with a decimal comma.
    fn column(&self, number: &Number) -> Option<usize> {
        let mut end = 0;
        let column = self.cells.iter().position(|cell| {
            end += cell.len() + 1;
            number.place.start < end
        })?;
        let cell = plain(self.cells[column]);
        (cell == number.text || is_a_number(&cell)).then_some(column)
    }
}

impl Table {
    /// If the first line has only names, and one of the next few as many cells with a number among
    /// them. A row of units may come between.
    fn under(lines: &[Line]) -> Option<Table> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let split =
                |line: &Line| Vec::from_iter(cells(line.text, delimiter).into_iter().map(plain));
            let (columns, has_a_number) =
                (split(&lines[0]), |cells: &[String]| cells.iter().any(|it| is_a_number(it)));
            // A spreadsheet pads a title with empty cells.
            let is_a_header =
                columns.iter().skip(1).any(|it| !it.is_empty()) && !has_a_number(&columns);
            let is_its_row = |row: Vec<String>| row.len() == columns.len() && has_a_number(&row);
            (is_a_header && lines[1..].iter().take(3).map(split).any(is_its_row)).then_some(Table {
                line: lines[0].number,
                delimiter,
                columns,
            })
        })
    }
}

/// With their quotes, since a number is found by its offset.
fn cells(line: &[u8], delimiter: u8) -> Vec<&[u8]> {
    let mut is_quoted = false;
    let ends_a_cell = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        byte == delimiter && !is_quoted
    };
    line.split(ends_a_cell).collect()
}

fn plain(cell: &[u8]) -> String {
    let text = String::from_utf8_lossy(cell);
    clipped(text.trim_matches([' ', '"', '\r', '\u{feff}']), CONTEXT)
}

fn is_a_number(cell: &str) -> bool {
    cell.replace(',', ".").parse::<f64>().is_ok()
}

/// Follows the brackets and keys of a document that starts a line.
#[derive(Default)]
struct Json {
    is_open: bool,
    began_on_this_line: bool,
    path: Vec<Step>,
    /// How much of this line is read.
    read: usize,
    /// Where the string that it is in began, and the last whole one.
    quote: Option<usize>,
    last_string: std::ops::Range<usize>,
}

enum Step {
    Index(u64),
    Key(String),
}

impl Json {
    fn start_line(&mut self, line: &[u8]) {
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        // Not `[1.5] a log's line`, nor `{a: 1}`.
        let begins = match text {
            [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'"', ..]),
            [b'['] | [b'[', .., b']' | b',' | b'[' | b'{'] => true,
            _ => false,
        };
        self.began_on_this_line = self.path.is_empty() && begins;
        self.is_open = !self.path.is_empty() || begins;
        (self.read, self.quote, self.last_string) = (0, None, 0..0);
    }

    fn read_to(&mut self, line: &[u8], end: usize) {
        while self.is_open && self.read < end.min(line.len()) {
            match (line[self.read], self.quote, self.path.last_mut()) {
                (b'\\', Some(_), _) => self.read += 1,
                (b'"', Some(start), _) => (self.quote, self.last_string) = (None, start..self.read),
                (_, Some(_), _) => {}
                (b'"', None, _) => self.quote = Some(self.read + 1),
                (b'[', ..) => self.path.push(Step::Index(0)),
                (b'{', ..) => self.path.push(Step::Key(String::new())),
                (b']' | b'}', ..) => drop(self.path.pop()),
                (b',', _, Some(Step::Index(index))) => *index += 1,
                (b':', _, Some(Step::Key(key))) => {
                    *key =
                        clipped(&String::from_utf8_lossy(&line[self.last_string.clone()]), CONTEXT);
                }
                _ => {}
            }
            self.read += 1;
        }
    }

    /// `bodies[3].position[1]`, perhaps with `[]` for the first index. Only so many steps are told.
    fn text(&self, mut blanks_an_index: bool) -> String {
        let step = |step: &Step| match step {
            Step::Index(_) if std::mem::take(&mut blanks_an_index) => "[]".into(),
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) => format!(".{key}"),
        };
        let text = String::from_iter(self.path.iter().take(32).map(step));
        text.strip_prefix('.').unwrap_or(&text).to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::number::numbers;

    /// Each number's name, and its series'.
    fn named(text: &str) -> Vec<String> {
        let lines = Vec::from_iter(
            (1..)
                .zip(text.split('\n'))
                .map(|(number, text)| Line { number, text: text.as_bytes() }),
        );
        let (mut namer, mut all) = (Namer::new(&lines), Vec::new());
        for &line in &lines {
            for (nth, number) in numbers(line.text).enumerate() {
                namer.go_to(line, nth, &number);
                all.push(namer.names(&number).join(" of "));
            }
        }
        all
    }

    #[test]
    fn json_is_named_by_its_paths_however_it_is_laid_out() {
        let text = r#"{"a\"[": "x,]", "bodies": [{"at": [1.5, NaN]}, {"at": [2]}], "e": 3}"#;
        let expected = [
            "bodies[0].at[0] of bodies[].at[0]",
            "bodies[0].at[1] of bodies[].at[1]",
            "bodies[1].at[0] of bodies[].at[0]",
            "e of e",
        ];
        assert_eq!(named(text), expected);
        assert_eq!(
            named(&format!("\u{feff}{}", text.replace('{', "{\r\n ").replace(", ", ",\n"))).len(),
            4
        );
        assert_eq!(named(&format!("hello\n{{\n{}\nbye", &text[1..])), expected);
        let mixed = named("[0.5] started\n{\"v\": [7]}\nx 1");
        assert_eq!(mixed, ["[#] started of [#] started", "v[0] of v[0]", "x # of x #"]);
    }

    #[test]
    fn a_table_is_named_by_its_columns_and_rows_however_it_was_saved() {
        let expected = ["y, row 1 (name a, b) of y", "y, row 2 (name c) of y"];
        assert_eq!(named("name,y\n\"a, b\",1.5\nc,2"), expected);
        assert_eq!(
            named("\u{feff}A title\r\n\"name\";\"y\"\r\na, b;\"1.5\"\r\n\r\nc; 2\r"),
            expected
        );
        assert_eq!(
            named("t\tx\n0\t1\ndone in 3"),
            ["t, row 1 of t", "x, row 1 (t 0) of x", "done in # of done in #"]
        );
        assert_eq!(named("A title,\nname,y\n-,m\nc,2"), expected[1..]);
        assert_eq!(named("well, then\nx 1, y 2"), ["x #, y 2 of x #, y 2", "x 1, y # of x 1, y #"]);
    }
}
