//! The control for tests that read the source, such as one that runs `cargo fmt --check`.
//!
//! A placebo is the unmutated code, disturbed as a mutant would disturb it: in its spacing, its
//! comments, its lines and its lints. A test that fails for that cannot tell what a mutant does.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::{
    Mutant,
    baseline::{BASELINE_LIMITS, BEFORE, failed_baseline, what_failed},
    guard::{Guard, Phase, Stop},
    log,
    stage::Stage,
    syntax,
};
use crate::error::Error;

/// Put at the end of a file, the first that builds: a crate may deny the compiler's warning. Clippy
/// objects to both.
const BLEMISHES: [&str; 2] = ["\nconst _:bool={let unused=0;1==1}; \t", "\nconst _:bool=1==1; \t"];

const RESPELT: &str = "when it is only spelt differently,";

/// The tests of `stage` that pass on the user's code and fail on the placebo of the `chosen`
/// mutants. It leaves the files as the user has them.
pub(super) fn spelling_tests(
    guard: &Guard,
    stage: &Stage,
    chosen: &[usize],
) -> Result<BTreeSet<String>, Error> {
    let (sandbox, mut by_file) = (guard.sandbox, BTreeMap::<_, Vec<_>>::new());
    for mutant in chosen.iter().map(|&index| &sandbox.plan.mutants[index]) {
        by_file.entry(&mutant.file).or_default().push(mutant);
    }
    let placebos = by_file.into_iter().filter_map(|(file, mutants)| {
        let source = &sandbox.plan.sources[file];
        Some((file, respelt(source, &mutants).filter(|_| file.ends_with(".rs"))?))
    });
    let (placebos, mut stop) = (Vec::from_iter(placebos), None);
    for blemish in BLEMISHES.iter().filter(|_| !placebos.is_empty()) {
        placebos
            .iter()
            .try_for_each(|(file, it)| sandbox.write(file, &format!("{it}{blemish}")))?;
        guard.clear_log();
        stop = guard.try_out(&stage.to_the_end(), BASELINE_LIMITS)?.stop;
        if !matches!(stop, Some(Stop::Failed(Phase::Build))) {
            break;
        }
    }
    let failures = stop.map(|stop| {
        to_blame(&stop, &guard.log()).ok_or_else(|| {
            let what = format!("{RESPELT} {}", what_failed(guard, stop));
            guard.no_verdict("the unmutated code,", what)
        })
    });
    placebos.iter().try_for_each(|(file, _)| sandbox.restore(file))?;
    let Some(failures) = failures else { return Ok(BTreeSet::new()) };
    guard.clear_log();
    match guard.try_out(stage, BASELINE_LIMITS)?.stop {
        Some(stop) => Err(failed_baseline(guard, stop, BEFORE)),
        None => failures,
    }
}

/// `None` unless discounting these tests would account for the `stop`.
fn to_blame(stop: &Stop, printed: &str) -> Option<BTreeSet<String>> {
    let tests = log::failures(printed);
    (matches!(stop, Stop::Failed(Phase::Test)) && !tests.is_empty()).then_some(tests)
}

/// The same tokens, spaced otherwise where the `mutants` are, and with the text of each in a
/// comment. `None` if it is not a file of Rust.
fn respelt(source: &str, mutants: &[&Mutant]) -> Option<String> {
    syntax::parse(source)?;
    let (mut gaps, mut additions) = (Vec::new(), BTreeMap::<usize, String>::new());
    find_gaps(syntax::tokens(source)?, source, &mut gaps);
    for mutant in mutants {
        let span = mutant.span(source);
        let first = gaps.partition_point(|&gap| gap <= span.start);
        let last = gaps.partition_point(|&gap| gap <= span.end).max(first + 1);
        let Some(inside) = gaps.get(first..last) else { continue };
        for &gap in inside {
            additions.entry(gap).or_insert(" ".into());
        }
        let text = mutant.replacement.replace("/*", "/ *").replace("*/", "* /").replace('\n', " ");
        let moves_lines = source[span].lines().count() != mutant.replacement.lines().count().max(1);
        let end = if moves_lines { "\n" } else { "" };
        *additions.entry(inside[0]).or_default() +=
            &format!("/* {text} ~ changed by cargo-mutants ~ */{end}");
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (gap, addition) in additions {
        text.extend([&source[copied..gap], &addition]);
        copied = gap;
    }
    Some(text + &source[copied..])
}

/// Adds, in order, the ends of the tokens that a comment can follow unnoticed. There is none inside
/// a macro's call, which may quote its arguments, nor in an attribute or a doc comment.
fn find_gaps(tokens: TokenStream, source: &str, gaps: &mut Vec<usize>) {
    let mut is_opaque = false;
    for token in tokens {
        let bytes = token.span().byte_range();
        let is_doc = ["//", "/*"].iter().any(|start| source[bytes.start..].starts_with(start));
        let sign = match &token {
            TokenTree::Punct(sign) => Some(sign),
            _ => None,
        };
        if let (TokenTree::Group(group), false) = (&token, is_opaque) {
            find_gaps(group.stream(), source, gaps);
        }
        if !is_doc && sign.is_none_or(|sign| sign.spacing() == Spacing::Alone) {
            gaps.push(bytes.end);
        }
        is_opaque = sign.is_some_and(|sign| matches!(sign.as_char(), '!' | '#'));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutants::{Verdict, catalogue::Place, samples::run_of};

    /// Each mutant reaches from its first text to the end of its second, and has the third instead.
    fn placebo(source: &str, mutants: &[[&str; 3]]) -> String {
        let mutant = |[from, to, replacement]: &[&str; 3]| Mutant {
            start: Place::of(source, source.find(from).unwrap()),
            end: Place::of(source, source.rfind(to).unwrap() + to.len()),
            replacement: replacement.to_string(),
            ..run_of(&[Verdict::Killed]).0.mutants.remove(0)
        };
        let mutants = Vec::from_iter(mutants.iter().map(mutant));
        respelt(source, &Vec::from_iter(&mutants)).unwrap()
    }

    #[test]
    fn a_placebo_has_the_same_tokens_and_leaves_macros_and_documentation_alone() {
        let source =
            "fn a<'x>(b: &'x u8) -> u8 {\n/// Doc.\nlet c = *b/2; assert!(c>0, \"é\"); c >> 1\n}";
        let placebo = placebo(source, &[["'x", "1", "\"*/ /*\""], [">>", ">>", "<<"]]);
        let [before, after] = [source, &placebo].map(|it| syntax::tokens(it).unwrap().to_string());
        assert_eq!(before.replace(' ', ""), after.replace(' ', ""));
        assert!(placebo.contains("/// Doc.\n") && placebo.contains("(c>0, \"é\")"), "{placebo}");
        assert!(placebo.contains(">> /* << ~") && placebo.lines().count() == 5, "{placebo}");
    }

    #[test]
    fn a_placebo_is_disturbed_just_where_its_mutant_is_or_else_as_soon_after_as_it_can_be() {
        let of = |mutant| {
            placebo("fn a() { b(1+2); m!(3>4); }", &[mutant])
                .replace(" ~ changed by cargo-mutants ~", "")
        };
        assert_eq!(of(["+", "+", "-"]), "fn a() { b(1+ /* - */2); m!(3>4); }");
        assert_eq!(of(["1", "2", "0"]), "fn a() { b(1 /* 0 */+ 2 ); m!(3>4); }");
        assert_eq!(of([">", ">", "<"]), "fn a() { b(1+2); m!(3>4) /* < */; }");
    }

    #[test]
    fn a_placebo_that_fails_discounts_only_tests_that_are_named_in_a_run_that_ended() {
        let (named, failed) = ("test tidy ... FAILED", Stop::Failed(Phase::Test));
        assert_eq!(to_blame(&failed, named), Some(["tidy".into()].into()));
        assert_eq!([to_blame(&failed, "error"), to_blame(&Stop::Disturbed, named)], [None, None]);
    }
}
