//! Mutants that share a build: woven into their files, less those that the compiler rejects.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use super::{
    built::{Built, Causes, Shared, position_of},
    diagnostics::{self, Objection},
    outline::{self, Function, Outline},
    rig::Rig,
    variant::{Choice, FIRST_MUTANT, Mark, Strand, Variant},
    weave::{Part, Woven},
};
use crate::{
    error::Error,
    mutants::{Mutant, Origin, Plan, baseline::what_failed, guard::Stop, stage::Stage},
};

/// Bytes of mutated bodies in one build. More means fewer builds and baselines, and more memory.
const MOST_BYTES: usize = 12_000_000;

/// The mutants of one file, by their place in the plan.
struct Sheet<'a> {
    file: &'a str,
    functions: Vec<Function>,
    variants: BTreeMap<usize, Variant>,
}

#[derive(Default)]
pub(super) struct Batch<'a> {
    sheets: Vec<Sheet<'a>>,
    bytes: usize,
}

/// What the compiler has refused in its first form.
#[derive(Clone, Default)]
struct Fallbacks {
    /// The mutants that need a whole body.
    copied: BTreeSet<usize>,
    /// By sheet, the functions that can have no choices, and no watch on their comparisons.
    plain: BTreeSet<(usize, usize)>,
}

impl Fallbacks {
    fn choice<'a>(&self, index: usize, sheet: usize, variant: &'a Variant) -> Option<&'a Choice> {
        let is_refused =
            self.copied.contains(&index) || self.plain.contains(&(sheet, variant.function));
        variant.choice.as_ref().filter(|_| !is_refused)
    }
}

/// It grows whenever an objection is met.
fn concessions(built: &Built, Fallbacks { copied, plain }: &Fallbacks) -> usize {
    built.unviable.len() + built.to_rebuild.len() + copied.len() + plain.len()
}

/// Puts the `chosen` mutants into batches, and gives those that cannot be switched.
pub(super) fn divide<'a>(plan: &'a Plan, chosen: &[usize]) -> (Vec<Batch<'a>>, Causes) {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for &index in chosen {
        by_file.entry(plan.mutants[index].file.as_str()).or_default().push(index);
    }
    let (mut batches, mut others) = (Vec::<Batch>::new(), Causes::new());
    for (file, indices) in by_file {
        let source = &plan.sources[file];
        let (outline, mut variants) = (Outline::of(source), BTreeMap::new());
        for index in indices {
            match variant(&plan.mutants[index], index, source, &outline) {
                Ok(variant) => drop(variants.insert(index, variant)),
                Err(cause) => drop(others.insert(index, cause.into())),
            }
        }
        let sheet = Sheet { file, functions: outline.functions, variants };
        let bytes = sheet.variants.values().map(|variant| variant.body.len()).sum();
        match batches.last_mut() {
            _ if sheet.variants.is_empty() => {}
            Some(last) if last.bytes + bytes <= MOST_BYTES => {
                last.bytes += bytes;
                last.sheets.push(sheet);
            }
            _ => batches.push(Batch { sheets: vec![sheet], bytes }),
        }
    }
    (batches, others)
}

/// Or else why it cannot be switched.
fn variant(
    mutant: &Mutant,
    index: usize,
    source: &str,
    outline: &Outline,
) -> Result<Variant, &'static str> {
    let span = mutant.span(source);
    let mut functions = outline.functions.iter().enumerate();
    let holder = functions.find(|(_, function)| function.holds(&span));
    let (place, function) = holder.ok_or_else(|| outline.why_not_held(&span))?;
    let (before, after) = (function.body.start..span.start, span.end..function.body.end);
    let body = [&source[before], &mutant.inserted(), &source[after]].concat();
    let mark = Mark::of(mutant, &span, function);
    let position = position_of(index);
    let choice = Choice::of(mutant, &span, function, source);
    match outline::is_copyable(&body) {
        true => Ok(Variant { position, function: place, body, choice, mark }),
        false => Err("it reaches beyond its function's body"),
    }
}

impl Shared for Batch<'_> {
    fn len(&self) -> usize {
        self.sheets.iter().map(|sheet| sheet.variants.len()).sum()
    }

    /// Each round drops what the compiler objects to.
    fn build(&self, rig: &Rig, stage: &Stage) -> Result<Built, Error> {
        let (mut built, mut fallbacks) = (Built::begin(rig)?, Fallbacks::default());
        loop {
            let woven = self.write(rig, &built, &fallbacks)?;
            if woven.is_empty() {
                break;
            }
            let Some(stop) = rig.build(stage, "json")? else { break };
            let before = concessions(&built, &fallbacks);
            let mut first_error = None;
            if matches!(stop, Stop::Failed(_)) {
                let tried = fallbacks.clone();
                for objection in
                    diagnostics::objections(&rig.lane().guard.log(), &rig.sandbox.bench.root)
                {
                    first_error = first_error.or(objection.text.lines().next().map(str::to_owned));
                    self.uphold(
                        objection,
                        &woven,
                        rig.sandbox.plan,
                        (&tried, &mut fallbacks),
                        &mut built,
                    );
                }
                // A bad choice can cause errors elsewhere in its function.
                if fallbacks.copied != tried.copied {
                    fallbacks.plain = tried.plain;
                }
            }
            if before == concessions(&built, &fallbacks) {
                let what = match first_error {
                    Some(error) => format!("does not build ({error})"),
                    None => what_failed(&rig.lane().guard, stop),
                };
                let cause = format!("with the switch in, it {what}");
                built.rebuild(self.variants().map(|(index, _)| index), &cause);
            }
        }
        built.end(rig, self.variants().map(|(index, _)| index))
    }

    /// The function that holds a mutant, as the places of its sheet and of itself.
    fn function_of(&self, index: usize) -> Option<(usize, usize)> {
        let mut sheets = self.sheets.iter().enumerate();
        sheets.find_map(|(place, sheet)| Some((place, sheet.variants.get(&index)?.function)))
    }

    fn restore(&self, rig: &Rig) -> Result<(), Error> {
        self.sheets.iter().try_for_each(|sheet| rig.sandbox.restore(sheet.file))
    }
}

impl Batch<'_> {
    fn variants(&self) -> impl Iterator<Item = (usize, &Variant)> {
        self.sheets.iter().flat_map(|sheet| &sheet.variants).map(|(&index, it)| (index, it))
    }

    /// Gives each woven file, by its real path, with the place of its sheet.
    fn write(
        &self,
        rig: &Rig,
        built: &Built,
        fallbacks: &Fallbacks,
    ) -> Result<BTreeMap<PathBuf, (usize, Woven)>, Error> {
        let mut all = BTreeMap::new();
        for (place, sheet) in self.sheets.iter().enumerate() {
            let mut strands = BTreeMap::<_, Strand>::new();
            for (index, variant) in &sheet.variants {
                if !built.to_rebuild.contains_key(index) {
                    let strand = strands.entry(variant.function).or_default();
                    strand.is_plain = fallbacks.plain.contains(&(place, variant.function));
                    if !built.unviable.contains_key(index) {
                        let choice = fallbacks.choice(*index, place, variant);
                        strand.choices.extend(choice.map(|choice| (variant.position, choice)));
                        strand.variants.push(variant);
                    }
                }
            }
            let source = &rig.sandbox.plan.sources[sheet.file];
            if strands.is_empty() {
                rig.sandbox.write(sheet.file, source)?;
                continue;
            }
            let woven = Woven::new(source, &sheet.functions, &strands, place, &rig.wires());
            rig.sandbox.write(sheet.file, &woven.text)?;
            let path = rig.sandbox.bench.root.join(sheet.file);
            all.insert(fs::canonicalize(&path).map_err(Error::reading(&path))?, (place, woven));
        }
        Ok(all)
    }

    /// Only an error inside a mutant's own copy shows that it is unviable. One elsewhere, as in
    /// the schema, shows that the weaving is at fault.
    fn uphold(
        &self,
        objection: Objection,
        woven: &BTreeMap<PathBuf, (usize, Woven)>,
        plan: &Plan,
        (tried, fallbacks): (&Fallbacks, &mut Fallbacks),
        built: &mut Built,
    ) {
        let mut places = objection.places.iter();
        let found = places.find_map(|(file, byte)| woven.get(file).map(|it| (it, *byte)));
        let Some(((place, woven), byte)) = found else { return };
        let variants = &self.sheets[*place].variants;
        let error = objection.text.lines().next().unwrap_or_default();
        let cause = match objection.is_lint {
            true => format!("a lint is denied, which `cap_lints = true` would lift ({error})"),
            false => format!("with the switch in, it does not build ({error})"),
        };
        match woven.part_at(byte) {
            Part::Variant(position) => {
                let index = (position - FIRST_MUTANT) as usize;
                if tried.choice(index, *place, &variants[&index]).is_some() {
                    fallbacks.copied.insert(index);
                } else if objection.is_lint || plan.mutants[index].origin == Origin::Named {
                    // A named mutant is meant to compile, so it gets the benefit of the doubt.
                    built.rebuild([index], &cause);
                } else {
                    built.unviable.entry(index).or_insert(objection);
                }
            }
            Part::Function(function) if !tried.plain.contains(&(*place, function)) => {
                fallbacks.plain.insert((*place, function));
            }
            Part::Function(function) => {
                let own = variants.iter().filter(|(_, variant)| variant.function == function);
                built.rebuild(own.map(|(&index, _)| index), &cause);
            }
            Part::File => built.rebuild(variants.keys().copied(), &cause),
        }
    }
}
