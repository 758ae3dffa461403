//! The gate's verdict, and the evidence for it.

use crate::{
    error::Exit,
    page::{document::Page, section::Section},
};

/// What one step of the gate found.
pub(crate) struct Finding {
    pub step: String,
    /// `None` if it was skipped.
    pub exit: Option<Exit>,
    pub result: String,
    /// Its own report, as Markdown. Its page is in a folder of its name.
    pub summary: Option<String>,
}

pub(crate) fn verdict(findings: &[Finding], notes: Vec<String>) -> (Exit, Page) {
    let steps = |exit: Option<Exit>| {
        let found = findings.iter().filter(|finding| finding.exit == exit);
        Vec::from_iter(found.map(|finding| finding.step.as_str())).join(", ")
    };
    let [failed, unknown, skipped] = [Some(Exit::Found), Some(Exit::NoVerdict), None].map(steps);
    let (exit, verdict) = if !failed.is_empty() {
        (Exit::Found, format!("The gate FAILED: {failed}"))
    } else if !unknown.is_empty() {
        (Exit::NoVerdict, format!("The gate has no verdict: {unknown}"))
    } else if !skipped.is_empty() {
        (Exit::Held, format!("The gate passed, without {skipped}"))
    } else {
        (Exit::Held, "The gate passed".into())
    };
    let row = |finding: &Finding| {
        let state = match finding.exit {
            Some(Exit::Held) => "ok",
            Some(Exit::Found) => "FAILED",
            Some(_) => "no verdict",
            None => "",
        };
        [&finding.step, state, &finding.result].map(String::from).to_vec()
    };
    let header = ["step", "state", "result"].map(String::from).to_vec();
    let table = [header].into_iter().chain(findings.iter().map(row)).collect();
    let reported = findings.iter().filter(|finding| finding.summary.is_some());
    let page = Page {
        held: exit == Exit::Held,
        verdict,
        notes,
        links: reported.map(|finding| format!("{}/index.html", finding.step)).collect(),
        sections: vec![Section { title: "Evidence".into(), table, ..Section::default() }],
        enclosures: findings.iter().filter_map(|finding| finding.summary.clone()).collect(),
    };
    (exit, page)
}
