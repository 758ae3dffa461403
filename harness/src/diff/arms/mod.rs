//! Arms: a commit or the working tree, unpacked, built and run apart from the checkout.
//!
//! An arm's folder is named by a digest of its files and holds its own target directory, so no arm
//! can run another's code. This module knows nothing of how results are compared.

mod byproducts;
mod output;
mod shell;

use std::{collections::BTreeSet, path::PathBuf};

use crate::{
    checkout::{
        archive::{self, Archive, Borrowed, Dependencies},
        cache::{Cache, Slot},
        features::{FeatureSet, Features},
        key::Key,
        packing::packed,
        program::{Program, Sweeping},
        repo::{Repo, Revision},
    },
    error::Error,
    store::RecordedRun,
    wording::named,
};
pub(crate) use output::{Left, Output};

/// What is done in each arm.
pub(crate) struct Recipe {
    /// A command to run in place of building the program. If it turns out to be a worker, its probes
    /// are swept.
    pub script: Option<String>,
    pub sweeping: Sweeping,
}

/// Makes the arms of one repository.
pub(crate) struct Arms {
    pub repo: Repo,
    pub cache: Cache,
    pub recipe: Recipe,
    /// Those of a commit's arm. The working tree's has them as they are on disk.
    pub dependencies: Dependencies,
    /// The diff's own folder, as a real path.
    pub out: PathBuf,
}

/// An arm that has run. Its results stay on disk while this lives.
pub(crate) struct Arm {
    pub label: String,
    pub results: Results,
    archive: Archive,
    /// The places in the checkout that its command may have used.
    shared: BTreeSet<PathBuf>,
    /// Those that hold compiled code.
    shared_builds: BTreeSet<PathBuf>,
    scratch: Option<Slot>,
}

pub(crate) enum Results {
    Swept(Box<Program>, RecordedRun),
    Printed(Output),
}

impl Arm {
    /// The code in the files that differ from `other`'s. `None` if no file of any kind does.
    pub fn change_from(&self, other: &Arm) -> Option<String> {
        (self.archive.key != other.archive.key).then(|| self.archive.changed_code(&other.archive))
    }

    /// A command chooses its own.
    pub fn features(&self) -> Features {
        match &self.results {
            Results::Swept(program, _) => program.features.clone(),
            Results::Printed(_) => Features::default(),
        }
    }
}

impl Arms {
    /// Changes whenever a file of the working tree does.
    pub fn working_files(&self) -> Result<String, Error> {
        Ok(self.packed(&Revision::WorkingTree)?.1.key.to_string())
    }

    /// The code in the files that differ between a commit and the working tree.
    pub fn change_since(&self, commit: &str) -> Result<String, Error> {
        let (_, before) = self.packed(&Revision::Commit(commit.to_owned()))?;
        Ok(before.changed_code(&self.packed(&Revision::WorkingTree)?.1))
    }

    fn packed(&self, revision: &Revision) -> Result<(String, Archive), Error> {
        packed(&self.repo, &self.cache, revision, self.dependencies, &self.out)
    }

    /// With `fresh`, it runs even if the cache has its results.
    pub fn run(
        &self,
        revision: &Revision,
        features: &FeatureSet,
        fresh: bool,
    ) -> Result<Arm, Error> {
        let (mut label, archive) = self.packed(revision)?;
        if *features != FeatureSet::default() {
            label += &format!(" with {features}");
        }
        let scratch = fresh.then(|| self.cache.scratch()).transpose()?;
        let (Arms { repo, cache, .. }, Recipe { script, sweeping }) = (self, &self.recipe);
        let sweep = |program: Program| {
            let program = program.seeded(sweeping.seed).given(&sweeping.inputs)?;
            let run = program.sweep(sweeping, scratch.as_ref().map(|slot| slot.path.as_path()))?;
            Ok::<_, Error>(Results::Swept(Box::new(program), run))
        };
        let results = match script {
            None => {
                sweep(Program::build(repo, cache, &archive, &label, &sweeping.building, features)?)?
            }
            Some(script) => match shell::run(self, &archive, &label, script, scratch.as_ref())? {
                // With nothing to read, a worker prints the same lines whatever its code does.
                output if output.is_of_a_worker() => {
                    sweep(Program::of_workers(repo, cache, &archive, &label, script)?)?
                }
                output => Results::Printed(output),
            },
        };
        let [shared, shared_builds] = match script {
            Some(script) => [shell::shared_with_the_checkout, shell::builds_in_the_checkout]
                .map(|find| find(self, &archive, script)),
            None => Default::default(),
        };
        Ok(Arm { label, shared, shared_builds, results, archive, scratch })
    }
}

/// Fails if the arms lack a change or share a build, since the same results then
/// prove nothing.
pub(crate) fn require_all_tested(a: &Arm, b: &Arm) -> Result<(), Error> {
    if let Some(builds) = named(a.shared_builds.union(&b.shared_builds)) {
        return Err(Error::NoVerdict(format!(
            "the arms agree, but both use what was built in the checkout: {builds}. Have the command build it, and give its relative path"
        )));
    }
    archive::untested([&a.archive.left_out, &b.archive.left_out]).map_or(Ok(()), |untested| {
        Err(Error::NoVerdict(format!(
            "the arms agree, but they lack a submodule: run `git submodule update --init`. {untested}"
        )))
    })
}

/// What a reader must know about two arms before trusting their comparison.
pub(crate) fn caveats(a: &Arm, b: &Arm) -> Vec<String> {
    let mut caveats = archive::warnings([&a.archive.left_out, &b.archive.left_out]);
    caveats.extend(a.archive.borrowed.iter().map(|Borrowed { folder, is_committed }| {
        let version = match is_committed {
            true => "A has it as at its own HEAD, and B as it is on disk",
            false => "the arms have it as it is on disk",
        };
        format!("{} is outside the repository: {version}", folder.display())
    }));
    caveats.extend(a.shared.union(&b.shared).map(|place| {
        format!(
            "The command or a search path names the checkout's {}, so no change in that is tested",
            place.display()
        )
    }));
    let is_one_run = |key: fn(&Archive) -> Key| key(&a.archive) == key(&b.archive);
    let is_one_run = match a.results {
        Results::Swept(..) => is_one_run(|archive| archive.key),
        Results::Printed(_) => is_one_run(Archive::key_with_history),
    };
    if is_one_run && a.scratch.is_none() && b.scratch.is_none() {
        caveats.push("Both arms have the same files, so one run stands for both; --twice checks that it is stable".into());
    }
    caveats
}
