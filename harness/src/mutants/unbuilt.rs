//! Finds the mutants in code that `cfg` leaves out, by asking the compiler.
//!
//! Each file gets a `compile_error!` under the same conditions as each of its mutants. Those that
//! are reported are taken out again until the build passes, and the rest are in code left out.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use proc_macro2::TokenStream;
use syn::{
    Attribute,
    parse::{ParseStream, Parser},
    spanned::Spanned,
    visit::{self, Visit},
};

use super::{
    Journal, Judgement, Sandbox, Verdict,
    guard::{Guard, RENDERED},
    log,
    packages::Target,
    stage::Stage,
    syntax,
};
use crate::error::Error;

const MARK: &str = "firkin: this is built:";
const LOG: &str = "With these features and on this platform, `cfg` leaves this code out.\n";

/// A file, and the `cfg` attributes round a place in it.
type Condition<'a> = (&'a str, String);

/// Gives their verdict to those of the `chosen` mutants that no build has, and gives the others.
pub(crate) fn leave_out_unbuilt(
    sandbox: &Sandbox,
    mut chosen: Vec<usize>,
    journal: &mut dyn Journal,
) -> Result<Vec<usize>, Error> {
    let (guard, mut all) = (Guard::new(sandbox)?, BTreeSet::new());
    for (stage, mutants) in sandbox.by_stage(chosen.iter().copied())? {
        all.extend(unbuilt(&guard, stage, &mutants)?);
    }
    all.iter().try_for_each(|&it| journal.record(it, Judgement::of(Verdict::Unbuilt), LOG))?;
    chosen.retain(|index| !all.contains(index));
    Ok(chosen)
}

fn unbuilt(guard: &Guard, mut stage: Stage, chosen: &[usize]) -> Result<Vec<usize>, Error> {
    let Sandbox { plan, packages, .. } = guard.sandbox;
    let mut doubts = Vec::from_iter(conditions_of(guard.sandbox, chosen));
    let tests = stage.exact_test_build(RENDERED);
    // Code that is built, but not for these tests, is not left out: it is untested.
    if !stage.packages.is_empty() {
        let owners = chosen.iter().filter_map(|&index| packages.owner_of(&plan.mutants[index]));
        stage.packages.extend(owners.map(|package| package.spec()));
    }
    let mut roots = BTreeSet::new();
    for build in [tests, stage.plain_build(RENDERED)] {
        roots.extend(log::crate_roots(&build_until_it_passes(guard, &build, &mut doubts)?));
    }
    let is_explained =
        |it: &&Target| roots.contains(&it.src_path) || !it.required_features.is_empty();
    let left_out = doubts.into_iter().flat_map(|(_, mutants)| mutants).filter(|&index| {
        let targets = packages.targets_of(&plan.mutants[index]);
        !targets.is_empty() && targets.iter().all(is_explained)
    });
    Ok(left_out.collect())
}

/// Leaves only the `doubts` whose code is not in this build, and gives what it printed. A build
/// that fails for another reason shows nothing to be left out.
fn build_until_it_passes(
    guard: &Guard,
    build: &[String],
    doubts: &mut Vec<(Condition, Vec<usize>)>,
) -> Result<String, Error> {
    let sandbox = guard.sandbox;
    while !doubts.is_empty() {
        let mut texts = BTreeMap::new();
        for (number, ((file, attributes), _)) in doubts.iter().enumerate() {
            *texts.entry(*file).or_insert_with(|| sandbox.plan.sources[*file].clone()) +=
                &format!("\n{attributes} compile_error!(\"{MARK} {number}\");");
        }
        texts.iter().try_for_each(|(file, text)| sandbox.write(file, text))?;
        guard.clear_log();
        let (stop, printed) = (guard.build(build)?, guard.log());
        texts.keys().try_for_each(|file| sandbox.restore(file))?;
        if stop.is_none() {
            return Ok(printed);
        }
        let number =
            |line: &str| line.strip_prefix("error: ")?.strip_prefix(MARK)?.trim().parse().ok();
        let built: BTreeSet<usize> = printed.lines().filter_map(number).collect();
        let mut numbers = 0..;
        doubts
            .retain(|_| !built.is_empty() && numbers.next().is_some_and(|it| !built.contains(&it)));
    }
    Ok(String::new())
}

/// Those in files of Rust, by the condition on which they are built.
fn conditions_of<'a>(
    sandbox: &Sandbox<'a>,
    chosen: &[usize],
) -> BTreeMap<Condition<'a>, Vec<usize>> {
    let (plan, mut files, mut all) = (sandbox.plan, BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for &index in chosen.iter().filter(|&&index| plan.mutants[index].file.ends_with(".rs")) {
        let mutant = &plan.mutants[index];
        let (file, source) = (mutant.file.as_str(), &plan.sources[&mutant.file]);
        if let Some(regions) = files.entry(file).or_insert_with(|| Regions::of(source)) {
            all.entry((file, regions.attributes_round(mutant.span(source))))
                .or_default()
                .push(index);
        }
    }
    all
}

/// The parts of a file that have a `cfg` attribute, each with that attribute.
struct Regions<'a> {
    source: &'a str,
    found: Vec<(Range<usize>, String)>,
}

impl<'a> Regions<'a> {
    fn of(source: &'a str) -> Option<Self> {
        let mut regions = Regions { source, found: Vec::new() };
        regions.visit_file(&syntax::parse(source)?);
        Some(regions)
    }

    fn attributes_round(&self, span: Range<usize>) -> String {
        let round =
            self.found.iter().filter(|(it, _)| it.start <= span.start && span.end <= it.end);
        round.map(|(_, attribute)| attribute.as_str()).collect()
    }

    /// Most kinds of syntax give no common way to their attributes, so these are parsed again.
    fn add(&mut self, syntax: &impl Spanned) {
        let bytes = syntax.span().byte_range();
        let text = &self.source[bytes.clone()];
        if text.starts_with(['#', '/']) {
            let leading = |input: ParseStream| {
                Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?).0)
            };
            self.add_attributes(bytes, &leading.parse_str(text).unwrap_or_default());
        }
    }

    fn add_attributes(&mut self, bytes: Range<usize>, attributes: &[Attribute]) {
        let lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
        let conditions = lists.filter(|list| list.path.is_ident("cfg"));
        self.found.extend(conditions.map(|it| (bytes.clone(), format!("#[cfg({})]", it.tokens))));
    }
}

macro_rules! visit_with_attributes {
    ($($method:ident: $kind:ident),+) => {
        $(fn $method(&mut self, it: &syn::$kind) {
            self.add(it);
            visit::$method(self, it);
        })+
    };
}

impl Visit<'_> for Regions<'_> {
    visit_with_attributes!(
        visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem, visit_stmt: Stmt,
        visit_expr: Expr, visit_arm: Arm, visit_field_value: FieldValue, visit_variant: Variant
    );

    /// It may have them inside its braces.
    fn visit_item_mod(&mut self, it: &syn::ItemMod) {
        self.add_attributes(it.span().byte_range(), &it.attrs);
        visit::visit_item_mod(self, it);
    }
}

#[test]
fn a_place_has_the_conditions_of_what_is_round_it_and_of_nothing_beside_it() {
    let source = "/// Doc.\n#[cfg(a)] impl T { fn f(#[cfg(b)] x: u8) { one;
        #[cfg(c)] let y = two; match x { #[cfg(d)] 0 => three, _ => S { #[cfg(e)] z: four } } } }
        mod m { #![cfg(g)] fn h() { five } }";
    let regions = Regions::of(source).unwrap();
    let round = |word: &str| {
        let start = source.find(word).unwrap();
        regions.attributes_round(start..start + word.len()).replace("#[cfg(", "").replace(")]", "")
    };
    assert_eq!(["one", "two", "three", "four", "five"].map(round), ["a", "ac", "ad", "ae", "g"]);
}
