//! A doctest is named by its line, which moves when the code above it is edited.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::{Captures, Regex};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(test |---- |    )(.+?\.rs)( - .*?\(line )(\d+)\)")
        .expect("it is well formed")
});

/// For each line of documentation in an edited file, the line that it has in the user's.
pub(super) struct DocLines(BTreeMap<usize, usize>);

impl DocLines {
    pub fn of(original: &str, edited: &str) -> DocLines {
        let (old, new) = (documentation(original), documentation(edited));
        // A mutant may take some away, so those after the first edit are counted from the end.
        let unedited = original.lines().zip(edited.lines()).take_while(|(a, b)| a == b).count();
        let from_the_end = new.iter().rev().zip(old.iter().rev()).map(|(&new, &old)| (new, old));
        let unmoved = new.iter().filter(|&&line| line <= unedited).map(|&line| (line, line));
        DocLines(from_the_end.chain(unmoved).collect())
    }

    fn original(&self, line: usize) -> usize {
        self.0.range(..=line).next_back().map_or(line, |(new, old)| line - new + old)
    }
}

/// Its lines' numbers.
fn documentation(text: &str) -> Vec<usize> {
    let starts = ["///", "//!", "/**", "/*!", "#[doc", "#![doc"];
    let lines = (1..).zip(text.lines().map(str::trim));
    lines
        .filter(|(_, line)| starts.iter().any(|start| line.starts_with(start)))
        .map(|it| it.0)
        .collect()
}

/// The `log`, with each doctest of the `edited` files at its real line.
pub(super) fn corrected(log: &str, edited: &BTreeMap<String, DocLines>) -> String {
    let correct = |name: &Captures| match (edited.get(&name[2]), name[4].parse()) {
        (Some(lines), Ok(line)) => {
            format!("{}{}{}{})", &name[1], &name[2], &name[3], lines.original(line))
        }
        _ => name[0].to_owned(),
    };
    NAME.replace_all(log, correct).into_owned()
}

#[test]
fn a_doctest_keeps_its_line_when_a_body_with_documentation_in_it_is_replaced() {
    let original = "/// ```\nfn a() {\n/// ```\nfn inner() {}\n}\n/// ```\nfn b() {}";
    let lines = DocLines::of(original, "/// ```\nfn a() {}\n/// ```\nfn b() {}");
    let log =
        "test a.rs - a (line 1) ... ok\n---- a.rs - b (line 3) stdout ----\ntest c.rs - (line 3)";
    let edited = BTreeMap::from([("a.rs".into(), lines)]);
    assert_eq!(corrected(log, &edited), log.replace("b (line 3)", "b (line 6)"));
}
