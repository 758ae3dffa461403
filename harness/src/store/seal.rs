//! The length and the digest of a table, by which a resumed or merged run knows it to be whole.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Seal {
    pub bytes: u64,
    /// Chained line by line, so that it does not matter in which pieces the lines came.
    digest: u64,
}

impl Seal {
    pub fn add(&mut self, lines: &[u8]) {
        self.bytes += lines.len() as u64;
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            self.digest = xxh3_64_with_seed(line, self.digest);
        }
    }

    /// Whether the file starts with the lines that were sealed.
    pub fn starts(self, path: &Path) -> io::Result<bool> {
        let mut file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            opened => BufReader::new(opened?).take(self.bytes),
        };
        let (mut found, mut line) = (Seal::default(), Vec::new());
        while file.read_until(b'\n', &mut line)? > 0 {
            found.add(&line);
            line.clear();
        }
        Ok(found == self)
    }
}

#[test]
fn a_seal_fits_only_a_file_that_starts_with_its_lines_however_they_came() {
    let (folder, mut seal) = (tempfile::tempdir().unwrap(), Seal::default());
    let table = folder.path().join("table");
    ["a,1\nb,2\n", "c,3\n"].iter().for_each(|lines| seal.add(lines.as_bytes()));
    assert!(!seal.starts(&table).unwrap());
    for (text, fits) in [
        ("a,1\nb,2\nc,3\n", true),
        ("a,1\nb,2\nc,3\nd,", true),
        ("a,1\nb,2\n", false),
        ("a,1\nb,7\nc,3\n", false),
        ("b,2\na,1\nc,3\n", false),
    ] {
        std::fs::write(&table, text).unwrap();
        assert_eq!(seal.starts(&table).unwrap(), fits, "{text}");
    }
    // A table that cannot be opened may yet be whole, so it must not be made again.
    #[cfg(unix)]
    assert!(seal.starts(&table.join("inside")).is_err());
}
