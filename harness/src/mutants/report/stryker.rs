//! A run in Stryker's mutation-testing report schema, which other viewers and dashboards read.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::mutants::{Route, Row, Verdict, folder::MutationRun};

pub(super) fn report(run: &MutationRun) -> String {
    let (mut mutants, mut tests) = (BTreeMap::<_, Vec<_>>::new(), run.manifest.tests.clone());
    for row in &run.findings().rows {
        mutants.entry(&row.mutant.file).or_default().push(mutant(row));
        tests.extend(row.judgement.killed_by.iter().cloned());
    }
    let file = |(name, mutants)| {
        (name, json!({ "language": "rust", "source": run.plan.sources[name], "mutants": mutants }))
    };
    let tests: Vec<_> = tests.iter().map(|name| json!({ "id": name, "name": name })).collect();
    let report = json!({
        "schemaVersion": "1",
        "thresholds": { "high": 100, "low": 100 },
        "framework": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
        "files": mutants.into_iter().map(file).collect::<BTreeMap<&String, _>>(),
        "testFiles": { "": { "tests": tests } },
    });
    report.to_string() + "\n"
}

fn mutant(Row { index, mutant, judgement }: &Row) -> Json {
    let (status, reason) = match judgement.verdict {
        Verdict::Killed => ("Killed", &judgement.detail),
        Verdict::Survived if judgement.route == Route::Unreached => ("NoCoverage", &None),
        Verdict::Survived => ("Survived", &None),
        Verdict::Timeout => ("Timeout", &judgement.detail),
        Verdict::Unviable => ("CompileError", &judgement.detail),
        Verdict::Unbuilt => ("Ignored", &Some("`cfg` leaves it out".into())),
        Verdict::Equivalent | Verdict::Tolerated => ("Ignored", &mutant.equivalent),
    };
    let mut json = json!({
        "id": index.to_string(),
        "description": mutant.name,
        "mutatorName": mutant.genre,
        "replacement": mutant.replacement,
        "location": { "start": mutant.start, "end": mutant.end },
        "status": status,
        "killedBy": judgement.killed_by,
    });
    if let Some(reason) = reason {
        json["statusReason"] = reason.as_str().into();
    }
    json
}
