//! What a mutation run is to try.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Mutant, catalogue::Rule};

/// All that a report needs besides the verdicts. The shards of a run have the same plan.
#[derive(Deserialize, Serialize)]
pub(crate) struct Plan {
    pub rules: Vec<Rule>,
    pub mutants: Vec<Mutant>,
    /// The text of each file that has a mutant.
    pub sources: BTreeMap<String, String>,
    /// Where the catalogue does not fit the source.
    pub stale: Vec<String>,
}
