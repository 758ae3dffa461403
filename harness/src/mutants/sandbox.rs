//! The copy of the project in which mutants are tried. Every edit of it goes through here.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    path::PathBuf,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::SystemTime,
};

use walkdir::WalkDir;

use super::{
    Config, Judgement, Origin, Plan,
    doc_lines::{self, DocLines},
    packages::Packages,
    stage::Stage,
    workbench::Bench,
};
use crate::error::Error;

pub(crate) struct Sandbox<'a> {
    pub(super) bench: &'a Bench,
    pub(super) config: &'a Config,
    pub(super) plan: &'a Plan,
    pub(super) packages: Packages,
    /// By the name of each file that has been edited.
    edited: Mutex<BTreeMap<String, DocLines>>,
    /// Of the Rust and Markdown files as they were copied, once they have been asked for.
    texts: OnceLock<BTreeMap<String, String>>,
    /// What was in it before any test ran.
    pristine: BTreeSet<(PathBuf, u64)>,
}

impl<'a> Sandbox<'a> {
    pub fn new(bench: &'a Bench, config: &'a Config, plan: &'a Plan) -> Result<Self, Error> {
        let (packages, (edited, texts, pristine)) = (Packages::members(bench)?, Default::default());
        let sandbox = Sandbox { bench, config, plan, packages, edited, texts, pristine };
        Ok(Sandbox { pristine: sandbox.contents(), ..sandbox })
    }

    /// Whether there are packages whose tests a generated mutant misses, though no setting says so.
    pub fn leaves_out_tests_unasked(&self) -> bool {
        let has_generated = self.plan.mutants.iter().any(|mutant| mutant.origin != Origin::Named);
        has_generated && self.packages.count() > 1 && !self.config.chooses_packages()
    }

    /// The `chosen` mutants of the plan, by the command that runs all their tests.
    pub(super) fn by_stage(
        &self,
        chosen: impl IntoIterator<Item = usize>,
    ) -> Result<BTreeMap<Stage, Vec<usize>>, Error> {
        let mut stages = BTreeMap::<_, Vec<_>>::new();
        for index in chosen {
            let stage = self.config.stage(&self.plan.mutants[index], &self.packages)?;
            stages.entry(stage).or_default().push(index);
        }
        Ok(stages)
    }

    /// It must first be asked for while no file is edited. A link is left out, since it may lead out of the copy.
    pub(super) fn texts(&self) -> Result<&BTreeMap<String, String>, Error> {
        if let Some(texts) = self.texts.get() {
            return Ok(texts);
        }
        let read = |path: &PathBuf| {
            let name = path.strip_prefix(&self.bench.root).ok()?.to_str()?;
            let is_wanted = (name.ends_with(".rs") || name.ends_with(".md")) && !path.is_symlink();
            Some((name.to_owned(), is_wanted.then(|| fs::read_to_string(path))?.ok()?))
        };
        let files = self.bench.files()?;
        Ok(self.texts.get_or_init(|| files.iter().filter_map(read).collect()))
    }

    pub(super) fn original(&self, file: &str) -> &str {
        let found = self.plan.sources.get(file).or_else(|| self.texts.get()?.get(file));
        found.expect("only a file that has been read is edited")
    }

    /// `file` is one of the plan's, or of the [`Self::texts`].
    pub(super) fn write(&self, file: &str, text: &str) -> Result<(), Error> {
        self.expect(file, text);
        let path = self.bench.root.join(file);
        fs::write(&path, text).map_err(Error::writing(&path))
    }

    pub(super) fn write_as_of(
        &self,
        file: &str,
        text: &str,
        time: SystemTime,
    ) -> Result<(), Error> {
        self.write(file, text)?;
        let path = self.bench.root.join(file);
        File::open(&path).and_then(|file| file.set_modified(time)).map_err(Error::writing(&path))
    }

    /// For an edit that cargo-mutants is about to make.
    pub(super) fn expect(&self, file: &str, text: &str) {
        self.edited().insert(file.into(), DocLines::of(self.original(file), text));
    }

    pub(super) fn restore(&self, file: &str) -> Result<(), Error> {
        self.write(file, self.original(file))
    }

    /// What tests have just `printed`, with doctests named as in the user's files.
    pub(super) fn with_real_lines(&self, printed: &str) -> String {
        doc_lines::corrected(printed, &self.edited())
    }

    fn edited(&self) -> MutexGuard<'_, BTreeMap<String, DocLines>> {
        self.edited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A catch is provisional if tests have added, removed or resized a file: that may be why they
    /// failed, and a resumed run starts from a clean copy in which it would not show.
    pub(super) fn qualified(&self, judgement: Judgement) -> Judgement {
        let is_theirs =
            |(name, _): &(PathBuf, u64)| !self.edited().contains_key(&*name.to_string_lossy());
        let provisional = judgement.verdict.is_caught()
            && self.contents().symmetric_difference(&self.pristine).any(is_theirs);
        Judgement { provisional, ..judgement }
    }

    /// With their sizes, but for the files that we or cargo write.
    fn contents(&self) -> BTreeSet<(PathBuf, u64)> {
        let root = &self.bench.root;
        let entries = WalkDir::new(root).into_iter().flatten().filter_map(|entry| {
            let name = entry.path().strip_prefix(root).ok()?.to_owned();
            let is_ours = name.ends_with("Cargo.lock")
                || self.plan.sources.contains_key(&*name.to_string_lossy());
            let file = entry.metadata().ok().filter(|it| it.is_file());
            (!is_ours).then(|| (name, file.map_or(0, |file| file.len())))
        });
        entries.collect()
    }
}
