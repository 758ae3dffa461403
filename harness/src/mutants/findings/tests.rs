use super::super::samples::run_of;
use super::*;
use Verdict::{Equivalent, Killed, Survived, Timeout, Unviable};

#[test]
fn a_run_holds_with_no_survivor_and_is_vacuous_if_nothing_compiled() {
    let judge = |verdicts: &[Verdict]| {
        let (plan, judged) = run_of(verdicts);
        let findings = Findings::of(&plan, &judged);
        (findings.held(), findings.is_vacuous())
    };
    assert_eq!(judge(&[Killed, Timeout, Unviable]), (true, false));
    assert_eq!([judge(&[Killed, Survived]), judge(&[Unviable])], [(false, false), (true, true)]);
}

#[test]
fn an_equivalent_that_is_not_one_and_a_named_mutant_that_does_not_compile_are_flagged() {
    let (mut plan, mut judged) = run_of(&[Killed, Equivalent, Unviable, Unviable, Killed]);
    plan.mutants[..2].iter_mut().for_each(|it| it.equivalent = Some(String::new()));
    plan.mutants[3..].iter_mut().for_each(|it| it.origin = Origin::Named);
    judged.values_mut().for_each(|it| it.detail = Some("why".into()));
    let flags =
        ["`m0` is listed as equivalent, but its verdict is killed", "`m3` does not compile: why"];
    assert_eq!(Findings::of(&plan, &judged).flags(), flags);
    assert!(!Findings::of(&plan, &judged).held());
}

#[test]
fn a_rule_is_pinned_only_by_its_own_check_and_with_no_survivor() {
    let cases = [
        (Timeout, "own", Pinning::Pinned),
        (Survived, "own", Pinning::Loose),
        (Timeout, "other", Pinning::ByOthers),
    ];
    for (verdict, killer, expected) in cases {
        let (plan, mut judged) = run_of(&[Killed, verdict]);
        judged.get_mut(&0).unwrap().killed_by = vec![killer.into()];
        let (findings, tests) =
            (Findings::of(&plan, &judged), ["own", "other"].map(String::from).into());
        assert!(findings.rules()[0].pinning == expected);
        assert_eq!(findings.idle(&tests), [if killer == "own" { "other" } else { "own" }]);
    }
}

#[test]
fn verdicts_are_counted_in_all_and_by_file_and_an_untried_one_says_why() {
    let (mut plan, mut judged) = run_of(&[Killed, Survived, Killed, Survived, Killed]);
    plan.mutants[3].replacement = "<=".into();
    [1, 3].iter().for_each(|index| judged.get_mut(index).unwrap().route = Route::Unreached);
    let findings = Findings::of(&plan, &judged);
    assert_eq!((findings.counts().get(Killed), findings.counts().total()), (3, 5));
    let by_file = findings.modules().into_iter().map(|(file, counts)| (file, counts.get(Survived)));
    assert_eq!(Vec::from_iter(by_file), [("0.rs", 0), ("1.rs", 2)]);
    let whys =
        [0, 1, 3].map(|it| findings.rows[it].why_untried().map(|why| why.contains("with values")));
    assert_eq!(whys, [None, Some(false), Some(true)]);
}

#[test]
fn a_constant_is_loose_only_if_it_survives_both_ways() {
    let (mut plan, judged) = run_of(&[Survived, Survived, Survived, Killed, Survived, Survived]);
    for (index, mutant) in plan.mutants.iter_mut().enumerate() {
        (mutant.file, mutant.genre) =
            ((index / 2).to_string(), if index < 4 { CONSTANT } else { "" }.into());
    }
    assert_eq!(
        Vec::from_iter(Findings::of(&plan, &judged).loose_constants().map(|it| &it.name)),
        ["m1"]
    );
}

#[test]
fn news_is_what_began_or_ceased_to_survive_and_not_what_is_no_longer_built() {
    let before = run_of(&[Killed, Survived, Survived, Survived]);
    let now = run_of(&[Survived, Killed, Survived, Verdict::Unbuilt]);
    let news = Findings::of(&now.0, &now.1).news_since(&Findings::of(&before.0, &before.1));
    assert!(matches!(news.survivors[..], [(Row { index: 0, .. }, Some(Killed))]));
    assert!(matches!(news.mended[..], [Row { index: 1, .. }]));
}
