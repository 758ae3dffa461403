//! The folder through which a lane's probes are summoned, and in which they answer.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use crate::{
    error::Error,
    probe::testimony::{EXTENSION, Heading, PRESENT, SUMMONS, Statement, Summons},
    store::reuse,
};

/// What one probe said.
pub(super) struct Account {
    pub heading: Heading,
    pub statements: Vec<Statement>,
}

/// By the stems of their files.
pub(super) type Accounts = BTreeMap<String, Account>;

pub(super) struct Stand(pub PathBuf);

impl Stand {
    pub fn new(folder: PathBuf) -> Result<Self, Error> {
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        let stand = Stand(folder);
        stand.clear().map(|()| stand)
    }

    pub fn clear(&self) -> Result<(), Error> {
        reuse::remove(reuse::entries(&self.0)?)
    }

    /// Whether a probe has run since it was cleared.
    pub fn has_seen_a_probe(&self) -> bool {
        self.0.join(PRESENT).exists()
    }

    pub fn summon(&self, summons: &Summons) -> Result<(), Error> {
        self.clear()?;
        let (path, json) = (self.0.join(SUMMONS), serde_json::to_vec(summons));
        fs::write(&path, json.expect("it is plain data")).map_err(Error::writing(&path))
    }

    /// Takes the answers, and withdraws the summons.
    pub fn take(&self) -> Result<Accounts, Error> {
        let mut accounts = Accounts::new();
        for path in reuse::entries(&self.0)? {
            if path.extension().is_some_and(|it| it == EXTENSION) {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                accounts.extend(read(&path)?.map(|account| (stem, account)));
            }
        }
        self.clear().map(|()| accounts)
    }
}

/// A crash may have cut it anywhere.
fn read(path: &Path) -> Result<Option<Account>, Error> {
    let bytes = fs::read(path).map_err(Error::reading(path))?;
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let heading = lines.next().and_then(|line| serde_json::from_slice(line).ok());
    let statements = lines.map_while(|line| serde_json::from_slice(line).ok()).collect();
    Ok(heading.map(|heading| Account { heading, statements }))
}
