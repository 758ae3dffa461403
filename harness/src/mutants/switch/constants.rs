//! Mutants of constants, which share a build of their own.
//!
//! A constant `K` becomes a type of that name, and each read of it a call of `K::read`. An import brings
//! in both a type and a value, so the compiler finds the right one. The value is left as a static that
//! is of no use: a read that was missed then fails to compile, and cannot see the old value unnoticed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{
    built::{Built, Causes, Shared, position_of},
    diagnostics,
    mentions::{self, Definition},
    rig::Rig,
    steps::Bytes,
    weave::{path_to, runtime},
};
use crate::{
    error::Error,
    mutants::{Sandbox, stage::Stage, syntax::parse},
};

const NEEDED_EARLY: &str =
    "its constant is named in a type, a pattern, another constant, a format or a doctest";

struct Constant {
    file: String,
    definition: Definition,
    /// By file, where each read of it ends.
    reads: BTreeMap<String, Vec<usize>>,
    /// The value that each gives it, by their place in the plan.
    mutants: BTreeMap<usize, String>,
}

pub(super) struct Constants {
    list: Vec<Constant>,
}

impl Constants {
    /// Takes from the mutants that would be `rebuilt` those whose constants are only read as the program runs.
    pub fn take_from(rebuilt: &mut Causes, sandbox: &Sandbox) -> Result<Self, Error> {
        let mut found = BTreeMap::<_, (Definition, BTreeMap<usize, String>)>::new();
        for &index in rebuilt.keys() {
            let mutant = &sandbox.plan.mutants[index];
            let source = sandbox.original(&mutant.file);
            let mutated = mutant.built_into(source);
            let all =
                parse(source).map(|it| mentions::definitions(&it.items, 0)).unwrap_or_default();
            let changed = |it: Definition| Some((value_under(&it, source, &mutated)?, it));
            if let Some((value, definition)) = all.into_iter().find_map(changed) {
                let key = (mutant.file.clone(), definition.whole.start);
                found
                    .entry(key)
                    .or_insert((definition, BTreeMap::new()))
                    .1
                    .insert(index, value.into());
            }
        }
        let mut list = Vec::new();
        for ((file, _), (definition, mutants)) in found {
            let Some(reads) = reads_of((&file, &definition), sandbox.texts()?) else {
                rebuilt.extend(mutants.keys().map(|&index| (index, NEEDED_EARLY.into())));
                continue;
            };
            rebuilt.retain(|index, _| !mutants.contains_key(index));
            list.push(Constant { file, definition, reads, mutants });
        }
        Ok(Constants { list })
    }

    /// Those that name any of them.
    fn files(&self) -> BTreeSet<&String> {
        self.list.iter().flat_map(|it| it.reads.keys()).collect()
    }

    /// With the `chosen` behind the switch.
    fn write(&self, rig: &Rig, chosen: &[&Constant]) -> Result<(), Error> {
        for (tag, file) in self.files().into_iter().enumerate() {
            let ends = chosen.iter().flat_map(|it| it.reads.get(file)).flatten();
            let mut edits: Vec<(Bytes, String)> =
                ends.map(|&end| (end..end, "::read(&())".into())).collect();
            let (source, mut slots) = (rig.sandbox.original(file), 0);
            for constant in chosen.iter().filter(|it| it.file == *file) {
                let text = constant.stand_in(source, (tag, slots));
                edits.push((constant.definition.whole.clone(), text));
                slots += constant.mutants.len();
            }
            edits.sort_by_key(|(bytes, _)| bytes.start);
            let mut text = source.to_owned();
            edits.into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, &new));
            if slots > 0 {
                text += &runtime(tag, [slots, 0], &rig.wires());
            }
            rig.sandbox.write(file, &text)?;
        }
        Ok(())
    }
}

impl Shared for Constants {
    fn len(&self) -> usize {
        self.list.iter().map(|it| it.mutants.len()).sum()
    }

    /// Each round drops the constants that the compiler's errors name.
    fn build(&self, rig: &Rig, stage: &Stage) -> Result<Built, Error> {
        let (mut built, mut chosen) = (Built::begin(rig)?, Vec::from_iter(&self.list));
        while !chosen.is_empty() {
            self.write(rig, &chosen)?;
            if rig.build(stage, "json")?.is_none() {
                break;
            }
            let objections =
                diagnostics::objections(&rig.lane().guard.log(), &rig.sandbox.bench.root);
            let about = |it: &Constant| {
                objections.iter().find(|error| error.text.contains(&it.definition.name))
            };
            let is_any_named = chosen.iter().any(|it| about(it).is_some());
            for constant in chosen.extract_if(.., |it| !is_any_named || about(it).is_some()) {
                let error =
                    about(constant).or(objections.first()).and_then(|it| it.text.lines().next());
                let cause = format!(
                    "with the switch in, it does not build ({})",
                    error.unwrap_or("no cause given")
                );
                built.rebuild(constant.mutants.keys().copied(), &cause);
            }
        }
        built.end(rig, self.list.iter().flat_map(|it| it.mutants.keys().copied()))
    }

    /// Every read is as slow with no mutant as with one.
    fn function_of(&self, _: usize) -> Option<(usize, usize)> {
        Some((0, 0))
    }

    fn restore(&self, rig: &Rig) -> Result<(), Error> {
        self.files().into_iter().try_for_each(|file| rig.sandbox.restore(file))
    }
}

impl Constant {
    /// For its definition, in the file with this `tag`. Its mutants have the slots from the `first`.
    fn stand_in(&self, source: &str, (tag, first): (usize, usize)) -> String {
        let Definition { name, visibility, kind, value, depth, .. } = &self.definition;
        let (visibility, kind) =
            (visibility.clone().map_or("", |it| &source[it]), &source[kind.clone()]);
        let path = path_to(tag, *depth);
        // Each value is still worked out by the compiler, which may refuse it.
        let constant =
            |value: &str| format!("const {name}_SWITCHED: {kind} = {value}; {name}_SWITCHED");
        let (mut arms, mut notes) = (String::new(), String::new());
        for (slot, (&index, value)) in (first..).zip(&self.mutants) {
            let position = position_of(index);
            arms += &format!("{position} => {{ {} }}\n", constant(value));
            notes += &format!("{path}::reach({slot}, {position}); ");
        }
        // The argument gives any reference in its type the lifetime that it has in a constant.
        format!(
            "static {name}: {name} = {name} {{}};\n{visibility} struct {name} {{}}\n\
             impl {name} {{ #[inline] {visibility} fn read(_: &'static ()) -> {kind} {{\n\
             match {path}::position() {{\n{arms}_ => {{ {notes}{} }} }} }} }}",
            constant(&source[value.clone()])
        )
    }
}

/// The value that a constant has in the `mutated` text of its file, if that is all that has changed.
fn value_under<'a>(definition: &Definition, source: &str, mutated: &'a str) -> Option<&'a str> {
    let Bytes { start, end } = definition.value;
    let value = mutated.strip_prefix(&source[..start])?.strip_suffix(&source[end..])?;
    syn::parse_str::<syn::Expr>(value).is_ok().then_some(value)
}

/// `None` if any file needs it before the program runs. A file that does not define the name is taken
/// to mean the nearest definition that it can see. If that is wrong, it will not compile.
fn reads_of(
    (home, Definition { name, visibility, .. }): (&str, &Definition),
    sources: &BTreeMap<String, String>,
) -> Option<BTreeMap<String, Vec<usize>>> {
    let naming = || sources.iter().filter(|(_, text)| text.contains(name));
    let is_in_an_example =
        |text: &str| text.split("```").skip(1).step_by(2).any(|it| it.contains(name));
    if visibility.is_some() && naming().any(|(_, text)| is_in_an_example(text)) {
        return None;
    }
    let rust = naming().filter(|(file, _)| file.ends_with(".rs"));
    let files =
        Vec::from_iter(rust.filter_map(|(file, text)| Some((Path::new(file), parse(text)?))));
    let mut homes = Vec::new();
    for (file, syntax) in &files {
        let own = mentions::definitions(&syntax.items, 0).into_iter().filter(|it| it.name == *name);
        homes.extend(own.map(|it| (*file, it.visibility.is_some())));
    }
    let meant_by = |file: &Path| {
        let seen = homes.iter().filter(|(home, is_public)| {
            *is_public || *home == file || file.starts_with(folder_of(home))
        });
        seen.max_by_key(|(home, _)| home.iter().zip(file).take_while(|(a, b)| a == b).count())
    };
    let readers = files.iter().filter(|(file, _)| meant_by(file).is_some_and(|it| it.0 == home));
    let reads = readers
        .map(|(file, syntax)| Some((file.to_str()?.to_owned(), mentions::reads(syntax, name)?)));
    reads.collect::<Option<BTreeMap<_, _>>>().filter(|it| it.contains_key(home))
}

/// That of the modules under the one in this `file`.
fn folder_of(file: &Path) -> PathBuf {
    match ["mod.rs", "lib.rs", "main.rs"].iter().any(|it| file.ends_with(it)) {
        true => file.with_file_name(""),
        false => file.with_extension(""),
    }
}
