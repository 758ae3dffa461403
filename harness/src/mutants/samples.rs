//! A plan and its verdicts in a few words, for tests.

use std::collections::BTreeMap;

use super::{
    Judgement, Mutant, Origin, Plan, Verdict,
    catalogue::{Place, Rule},
};

/// Mutant `m0` is in `0.rs`, `m1` in `1.rs`, `m2` in `0.rs` again, and so on. All are of the one
/// rule, whose check is `own`.
pub fn run_of(verdicts: &[Verdict]) -> (Plan, BTreeMap<usize, Judgement>) {
    let place = Place { line: 1, column: 1 };
    let mutant = |index: usize| Mutant {
        name: format!("m{index}"),
        id: format!("m{index}"),
        origin: Origin::CargoMutants,
        genre: String::new(),
        file: format!("{}.rs", index % 2),
        package: None,
        start: place,
        end: place,
        replacement: String::new(),
        rules: vec!["rule".into()],
        equivalent: None,
        bound: None,
    };
    let rule = r#"{"id": "rule", "statement": "", "functions": [], "checks": ["own"]}"#;
    let rules: Vec<Rule> = vec![serde_json::from_str(rule).unwrap()];
    let mutants = (0..verdicts.len()).map(mutant).collect();
    let plan = Plan { rules, mutants, sources: BTreeMap::new(), stale: Vec::new() };
    (plan, verdicts.iter().map(|&it| Judgement::of(it)).enumerate().collect())
}
