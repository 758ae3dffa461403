//! Starts a new arm's target directory with copies of what another arm built from registries.
//!
//! A published package never changes, and cargo still checks each copy against the arm's own flags,
//! features and compiler. Nothing built from a repository's files is ever copied.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{
    cache::{Cache, Slot},
    key::files_under,
};

pub(crate) const TARGET: &str = "target";
/// The hashes that cargo gave the third-party units of a slot's last build, one a line.
const UNITS: &str = "third-party";

/// Cargo names all that belongs to a unit `<name>-<hash>`, with or without an extension.
fn unit_of(path: &Path) -> Option<&str> {
    path.iter().find_map(|part| {
        let (_, hash) = part.to_str()?.split('.').next()?.rsplit_once('-')?;
        (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
    })
}

/// Notes which of a slot's artifacts others may copy.
pub(super) fn offer(slot: &Slot, artifacts: &[PathBuf]) -> io::Result<()> {
    let target = slot.path.join(TARGET);
    let units: BTreeSet<_> =
        artifacts.iter().filter_map(|path| unit_of(path.strip_prefix(&target).ok()?)).collect();
    fs::write(slot.path.join(UNITS), Vec::from_iter(units).join("\n"))
}

/// Seeds `slot` from the last used of its `family`. If that fails, the build only takes longer.
pub(super) fn seed(cache: &Cache, slot: &Slot, family: &str) {
    let relatives = cache.names().into_iter().filter(|name| name.starts_with(family));
    for donor in relatives.filter_map(|name| cache.slot(&name).ok()) {
        if let Some(_work) = donor.try_work()
            && copy_units(&donor.path, &slot.path).is_ok()
        {
            return;
        }
    }
}

fn copy_units(donor: &Path, slot: &Path) -> io::Result<()> {
    let units = fs::read_to_string(donor.join(UNITS))?;
    let units: BTreeSet<_> = units.lines().collect();
    let (from, draft) = (donor.join(TARGET), slot.join("target.draft"));
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    fs::create_dir(&draft)?;
    for file in files_under(&from)? {
        if unit_of(&file).is_some_and(|unit| units.contains(unit)) {
            let (original, copy) = (from.join(&file), draft.join(&file));
            fs::create_dir_all(copy.parent().unwrap_or(&draft))?;
            fs::copy(&original, &copy)?;
            // Cargo rebuilds a unit that is older than one it depends on.
            File::open(&copy)?.set_modified(original.metadata()?.modified()?)?;
        }
    }
    fs::rename(draft, slot.join(TARGET))
}
