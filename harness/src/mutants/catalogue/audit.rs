//! Holds a catalogue against the source, without building anything.

use super::{Catalogue, Rule, Sources, split_function};
use crate::probe::Probe;

impl Catalogue {
    /// Each way in which it no longer describes the source, as a sentence.
    pub fn stale_against(&self, sources: &mut Sources) -> Vec<String> {
        let mut stale = Vec::new();
        for rule in &self.rules {
            stale.extend(audit(rule, sources).iter().map(|what| format!("{}: {what}", rule.id)));
        }
        for equivalent in &self.equivalents {
            let missing = match &equivalent.within {
                Some(text) => sources.only(&equivalent.file, text).err(),
                None => sources.text(&equivalent.file).err(),
            };
            let name = &equivalent.mutant;
            stale.extend(missing.map(|why| format!("the equivalent `{name}` is gone: {why}")));
        }
        stale
    }

    /// Each way in which it and the program's probes disagree. A probe may also pin a rule that has
    /// its entry `elsewhere`.
    pub fn stale_against_probes(&self, probes: &[Probe], elsewhere: &[Rule]) -> Vec<String> {
        let mut stale = Vec::new();
        for rule in &self.rules {
            let named = rule.checks.iter().filter(|check| split_function(check).is_none());
            let gone = named.filter(|check| probes.iter().all(|probe| probe.name() != *check));
            stale.extend(gone.map(|check| format!("{}: there is no probe `{check}`", rule.id)));
        }
        for probe in probes {
            let name = probe.name();
            for id in probe.rules() {
                match self.rules.iter().find(|rule| rule.id == id) {
                    None if elsewhere.iter().any(|rule| rule.id == id) => {}
                    None => stale.push(format!("{id}: `{name}` pins it, and it has no entry")),
                    Some(rule) if rule.checks.iter().any(|check| check == name) => {}
                    Some(_) => stale.push(format!("{id}: `{name}` pins it: add that to `checks`")),
                }
            }
        }
        stale
    }
}

fn audit(rule: &Rule, sources: &mut Sources) -> Vec<String> {
    let mut stale = Vec::new();
    if rule.checks.is_empty() {
        stale.push("it has no check".to_owned());
    }
    if rule.functions.is_empty() {
        stale.push("it has no function".to_owned());
    }
    let tests = rule.checks.iter().filter(|check| split_function(check).is_some());
    for path in rule.functions.iter().chain(tests) {
        stale.extend(sources.function(path).err().map(|why| why.to_string()));
    }
    for patch in &rule.mutants {
        let missing = sources.only(&patch.file, &patch.find).err();
        stale.extend(
            missing.map(|why| format!("the mutant `{}` does not apply: {why}", patch.name)),
        );
    }
    stale
}
