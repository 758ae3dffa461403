//! The rule catalogue: a folder of TOML files. Its format is in `docs/mutants.md`.

mod audit;
pub(super) mod functions;
mod sources;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::error::Error;
pub(crate) use sources::{Place, Sources};

/// Where it is looked for, from the root of the workspace.
pub(crate) const USUAL_FOLDER: &str = "probes/rules";
const FORMAT: u64 = 1;

#[derive(Default)]
pub(crate) struct Catalogue {
    pub rules: Vec<Rule>,
    pub equivalents: Vec<Equivalent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    format: u64,
    #[serde(default)]
    rule: Vec<Rule>,
    #[serde(default)]
    equivalent: Vec<Equivalent>,
    #[serde(default)]
    tolerated: Vec<Equivalent>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    pub id: String,
    /// The name of its file, less `.toml`.
    #[serde(skip)]
    pub area: String,
    pub statement: String,
    /// Each `file.rs::function` or `file.rs::Type::method`.
    pub functions: Vec<String>,
    /// Each the name of a probe, or `file.rs::test`.
    #[serde(default)]
    pub checks: Vec<String>,
    #[serde(default, rename = "mutant", skip_serializing)]
    pub mutants: Vec<Patch>,
}

/// A named mutant.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Patch {
    pub name: String,
    pub file: String,
    pub find: String,
    pub replace: String,
    /// Why no check can tell it from the original.
    pub equivalent: Option<String>,
    pub tolerated: Option<Tolerance>,
}

/// Why a mutant that changes bits does no harm, and the most that it may move a figure.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tolerance {
    pub reason: String,
    pub bound: f64,
}

/// A generated mutant that no check can tell from the original, or with a `bound` need not.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Equivalent {
    pub file: String,
    /// Its name in cargo-mutants, less the file, line and column.
    pub mutant: String,
    /// Source text in which it starts, to tell it from others of that name.
    pub within: Option<String>,
    pub reason: String,
    pub bound: Option<f64>,
}

impl Catalogue {
    /// The catalogue in the `given` folder of a workspace, or in the usual one if that exists.
    pub fn find(root: &Path, given: Option<&Path>) -> Result<Option<Catalogue>, Error> {
        let folder = given.unwrap_or(Path::new(USUAL_FOLDER));
        if given.is_none() && !root.join(folder).is_dir() {
            return Ok(None);
        }
        let mut catalogue = Catalogue::default();
        for file in pages(root, folder)? {
            let area = file.file_stem().unwrap_or_default().to_string_lossy();
            fs::read_to_string(root.join(&file))
                .map_err(|error| error.to_string())
                .and_then(|text| catalogue.add(&area, &text))
                .map_err(|problem| Error::Damaged { path: file.clone(), problem })?;
        }
        Ok(Some(catalogue))
    }

    /// From the area and the text of each file.
    pub fn built_in(files: &[(&str, &str)]) -> Result<Catalogue, Error> {
        let mut catalogue = Catalogue::default();
        for (area, text) in files {
            let path = format!("{area}.toml").into();
            catalogue.add(area, text).map_err(|problem| Error::Damaged { path, problem })?;
        }
        Ok(catalogue)
    }

    fn add(&mut self, area: &str, text: &str) -> Result<(), String> {
        let page: Page = toml::from_str(text).map_err(|error| error.to_string())?;
        if page.format != FORMAT {
            return Err(format!("its format is {}, and this program reads {FORMAT}", page.format));
        }
        for rule in page.rule {
            if self.rules.iter().any(|earlier| earlier.id == rule.id) {
                return Err(format!("there is already a rule {:?}: rename one", rule.id));
            }
            rule.validate().map_err(|problem| format!("the rule {:?} {problem}", rule.id))?;
            self.rules.push(Rule { area: area.into(), ..rule });
        }
        if let Some(bare) =
            page.equivalent.iter().chain(&page.tolerated).find(|one| is_blank(&one.reason))
        {
            return Err(format!("the equivalent mutant {:?} needs a reason", bare.mutant));
        }
        if let Some(Equivalent { mutant, .. }) =
            page.equivalent.iter().find(|it| it.bound.is_some())
        {
            return Err(format!(
                "the equivalent mutant {mutant:?} has a bound: list it as [[tolerated]]"
            ));
        }
        if let Some(Equivalent { mutant, .. }) =
            page.tolerated.iter().find(|it| !it.bound.is_some_and(is_a_bound))
        {
            return Err(format!("the tolerated mutant {mutant:?} needs a bound of 0 or more"));
        }
        self.equivalents.extend(page.equivalent.into_iter().chain(page.tolerated));
        Ok(())
    }
}

impl Rule {
    fn validate(&self) -> Result<(), String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if self.id.is_empty() || !self.id.chars().all(is_plain) {
            return Err("needs an id of ASCII letters, digits, `-`, `_` and `.`".into());
        }
        if is_blank(&self.statement) {
            return Err("needs a statement".into());
        }
        let mut names = BTreeSet::new();
        for Patch { name, find, replace, equivalent, tolerated, .. } in &self.mutants {
            if is_blank(name) || !names.insert(name) {
                return Err(format!("needs a name of its own for the mutant {name:?}"));
            }
            if is_blank(find) || find == replace {
                return Err(format!("has a mutant {name:?} that finds or changes nothing"));
            }
            if equivalent.as_deref().is_some_and(is_blank) {
                return Err(format!("needs a reason why the mutant {name:?} is equivalent"));
            }
            match tolerated {
                Some(_) if equivalent.is_some() => {
                    return Err(format!(
                        "has a mutant {name:?} that is both equivalent and tolerated"
                    ));
                }
                Some(it) if is_blank(&it.reason) || !is_a_bound(it.bound) => {
                    return Err(format!(
                        "needs a reason and a bound of 0 or more to tolerate the mutant {name:?}"
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_a_bound(number: f64) -> bool {
    (0.0..f64::MAX).contains(&number)
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// The TOML files of `folder` in order of name, as paths from `root`.
fn pages(root: &Path, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let unusable = |problem| Error::Damaged { path: folder.to_owned(), problem };
    let names: Result<BTreeSet<_>, _> = fs::read_dir(root.join(folder))
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let names =
        names.map_err(|error| unusable(format!("no catalogue can be read here: {error}")))?;
    // Editors and file managers leave hidden files beside the ones that they open.
    let shown = names.iter().filter(|name| !name.to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = shown.map(|name| folder.join(name)).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    match files.is_empty() {
        true => Err(unusable("a catalogue needs at least one .toml file".into())),
        false => Ok(files),
    }
}

/// The file and the function of `file.rs::function`. A probe's name has neither.
pub(crate) fn split_function(path: &str) -> Option<(&str, &str)> {
    let end = path.find(".rs::")? + ".rs".len();
    Some((&path[..end], &path[end + "::".len()..]))
}

/// Whether `test`, as `cargo test` prints it, is the catalogue's `check`.
pub(crate) fn is_check(check: &str, test: &str) -> bool {
    match split_function(check) {
        Some((_, function)) => test.rsplit("::").next() == Some(function),
        None => test == check,
    }
}
