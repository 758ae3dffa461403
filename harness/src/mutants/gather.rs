//! Gathers the named and the generated mutants, ties them to rules, and makes a run's plan.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path};

use super::{
    Mutant, Origin, Plan, Project, Selection, Tool,
    catalogue::{Catalogue, Equivalent, Place, Sources, split_function},
    changes::Changes,
    extra,
    select::glob_set,
};
use crate::error::Error;

/// A function that carries a rule.
struct Carrier<'a> {
    rule: &'a str,
    file: &'a str,
    lines: RangeInclusive<usize>,
}

/// `root` is the copy of the `project`.
pub(crate) fn gather(
    project: &Project,
    root: &Path,
    catalogue: &Catalogue,
    selection: &Selection,
    tool: &Tool,
) -> Result<Plan, Error> {
    let files = glob_set(&selection.file)?;
    let changes = selection.in_diff.as_ref().map(|base| Changes::since(project, base));
    let changes = changes.transpose()?;
    let sources = &mut Sources::new(root);
    let mut stale = catalogue.stale_against(sources);
    let carriers = carriers(catalogue, sources);

    let mut mutants = if selection.wants_named() { named(catalogue, sources) } else { Vec::new() };
    if selection.wants_generated() {
        let mut generated = tool.list()?;
        // Wanted or not, or else an equivalent among them would seem to be gone.
        for file in tool.files()? {
            generated.extend(extra::in_file(&file, text_of(&file, sources)?));
        }
        identify(&mut generated, &carriers, sources)?;
        let examined = glob_set(tool.globs)?;
        for equivalent in catalogue.equivalents.iter().filter(|it| examined.is_match(&it.file)) {
            stale.extend(explain(equivalent, &mut generated, sources));
        }
        generated.retain(|mutant| selection.extra || mutant.origin != Origin::Extra);
        mutants.extend(generated);
    }
    selection.refuse_unknown(catalogue, &mutants)?;
    mutants.retain(|mutant| {
        let file = Path::new(&mutant.file);
        selection.names(mutant, catalogue)
            && files.is_match(file)
            && file.starts_with(&project.member)
    });
    if let Some(changes) = changes {
        mutants = touched(mutants, changes, &carriers)?;
    }
    selection.take_sample(&mut mutants);

    let mut texts = BTreeMap::new();
    for Mutant { file, .. } in &mutants {
        if !texts.contains_key(file) {
            texts.insert(file.clone(), text_of(file, sources)?.to_owned());
        }
    }
    Ok(Plan { rules: catalogue.rules.clone(), mutants, sources: texts, stale })
}

fn text_of<'a>(file: &str, sources: &'a mut Sources) -> Result<&'a str, Error> {
    sources.text(file).map_err(|why| Error::Usage(format!("no mutant can be applied: {why}")))
}

fn carriers<'a>(catalogue: &'a Catalogue, sources: &mut Sources) -> Vec<Carrier<'a>> {
    let mut carriers = Vec::new();
    for rule in &catalogue.rules {
        for path in &rule.functions {
            let (file, _) = split_function(path).unwrap_or_default();
            let found = sources.function(path).unwrap_or_default().into_iter();
            carriers.extend(found.map(|lines| Carrier { rule: &rule.id, file, lines }));
        }
    }
    carriers
}

/// A patch that does not apply is left out: the audit has flagged it.
fn named(catalogue: &Catalogue, sources: &mut Sources) -> Vec<Mutant> {
    let patches = catalogue.rules.iter().flat_map(|it| it.mutants.iter().map(move |one| (it, one)));
    let mutants = patches.filter_map(|(rule, patch)| {
        let span = sources.only(&patch.file, &patch.find).ok()?;
        let text = sources.text(&patch.file).ok()?;
        let name = format!("{}: {}", rule.id, patch.name);
        Some(Mutant {
            id: name.clone(),
            name,
            origin: Origin::Named,
            genre: "Named".into(),
            file: patch.file.clone(),
            package: None,
            start: Place::of(text, span.start),
            end: Place::of(text, span.end),
            replacement: patch.replace.trim().to_owned(),
            rules: vec![rule.id.clone()],
            equivalent: patch.equivalent.clone().or(patch.tolerated.clone().map(|it| it.reason)),
            bound: patch.tolerated.as_ref().map(|it| it.bound),
        })
    });
    mutants.collect()
}

/// A generated mutant's name, less its place.
fn change_in(mutant: &Mutant) -> &str {
    let place = format!("{}:{}:{}: ", mutant.file, mutant.start.line, mutant.start.column);
    mutant.name.strip_prefix(&place).unwrap_or(&mutant.name)
}

/// Gives generated mutants their rules and their ids.
fn identify(all: &mut [Mutant], carriers: &[Carrier], sources: &mut Sources) -> Result<(), Error> {
    let mut seen = BTreeMap::new();
    for mutant in all {
        let (file, line) = (&mutant.file, mutant.start.line);
        let around = carriers.iter().filter(|it| it.file == file && it.lines.contains(&line));
        mutant.rules = around.map(|carrier| carrier.rule.to_owned()).collect();
        mutant.rules.dedup();

        let code = text_of(file, sources)?.lines().nth(line - 1).unwrap_or_default().trim();
        let id = format!("{file}: {}: {code}", change_in(mutant));
        let count = seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        mutant.id = format!("{id} #{count}");
    }
    Ok(())
}

/// Marks the mutant that `equivalent` stands for, or says why there is not exactly one.
fn explain(equivalent: &Equivalent, all: &mut [Mutant], sources: &mut Sources) -> Option<String> {
    let Equivalent { file, mutant: change, within, reason, bound } = equivalent;
    // The audit has flagged a file or a text that is gone.
    let span = match within {
        Some(text) => sources.only(file, text).ok()?,
        None => 0..usize::MAX,
    };
    let text = sources.text(file).ok()?;
    let fits = |mutant: &&mut Mutant| {
        mutant.file == *file
            && change_in(mutant) == change
            && span.contains(&mutant.start.offset_in(text))
    };
    match &mut all.iter_mut().filter(fits).collect::<Vec<_>>()[..] {
        [] => Some(format!("the equivalent `{change}` is gone: {file} has no such mutant")),
        [only] => {
            (only.equivalent, only.bound) = (Some(reason.clone()), *bound);
            None
        }
        several => Some(format!(
            "the equivalent `{change}` fits {} mutants in {file}: narrow it with `within`",
            several.len()
        )),
    }
}

/// The mutants on changed lines, and the named mutants of every rule whose code has changed.
fn touched(
    mutants: Vec<Mutant>,
    mut changes: Changes,
    carriers: &[Carrier],
) -> Result<Vec<Mutant>, Error> {
    let mut changed_rules = Vec::new();
    for carrier in carriers {
        if changes.touch(carrier.file, &carrier.lines)? {
            changed_rules.push(carrier.rule);
        }
    }
    let mut kept = Vec::new();
    for mutant in mutants {
        let by_rule = mutant.origin == Origin::Named && changed_rules.contains(&&*mutant.rules[0]);
        if by_rule || changes.touch(&mutant.file, &mutant.lines())? {
            kept.push(mutant);
        }
    }
    Ok(kept)
}
