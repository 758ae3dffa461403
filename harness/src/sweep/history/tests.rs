use super::*;
use crate::{
    probe::Size,
    store::{Manifest, Setup, Source, input_file::InputFile},
};
use State::{Mended, New, NotSeenAgain, StillFailing};

/// A night for each mark. `F` fails and `.` holds, both in 100 cases and each on code of its own.
/// The rest hold too: `s` on the first night's code, `h` in half the cases, `f` in fewer still, and
/// `l` against another limit.
fn nights(marks: &str) -> Vec<Night> {
    let setup = Setup {
        rows: Default::default(),
        seed: 1,
        size: Size::Full,
        cases: None,
        shard: None,
        budget_seconds: None,
    };
    let run = Manifest::new("sim", Source::default(), &[], setup, 1);
    let night = |(day, mark): (usize, char)| {
        let reading = Reading {
            figure: Figure::new("x", "").at_most(if mark == 'l' { 2.0 } else { 1.0 }),
            is_declared: true,
            cases: match mark {
                'h' => 50,
                'f' => 49,
                _ => 100,
            },
            failed: u64::from(mark == 'F'),
            worst: None,
            failure: None,
            named: Vec::new(),
        };
        let mut run = run.clone();
        run.executable = Some(if mark == 's' { 0 } else { day }.to_string());
        Night { path: day.to_string().into(), run, readings: vec![("p".into(), vec![reading])] }
    };
    marks.chars().enumerate().map(night).collect()
}

fn state(marks: &str, replayed: fn(&Night) -> Replayed) -> Option<State> {
    let nights = nights(marks);
    let series = Series { replayed: Some(replayed(&nights[0])), ..series(&nights).remove(0) };
    series.spell().map(|spell| spell.state)
}

#[test]
fn a_failure_is_new_for_one_night_and_its_spell_is_the_last_unbroken_one() {
    let states = ["..", "F", "F.F", "FF"].map(|marks| state(marks, |_| Replayed::Holds));
    assert_eq!(states, [None, Some(New), Some(New), Some(StillFailing)]);

    let nights = nights("F..FF..");
    let spell = series(&nights)[0].spell().unwrap();
    let ends = [spell.held_before.unwrap(), spell.first, spell.last, spell.held_after.unwrap()];
    assert_eq!(ends.map(|it| it.night.path.to_str().unwrap()), ["2", "3", "4", "5"]);
}

#[test]
fn only_a_fair_test_and_a_replay_that_holds_mend_a_figure() {
    for (marks, expected) in [
        ("F.", Mended),
        ("Fh", Mended),
        ("Fsl.", Mended),
        ("Fs", NotSeenAgain),
        ("Ff", NotSeenAgain),
        ("Fl", NotSeenAgain),
    ] {
        assert_eq!(state(marks, |_| Replayed::Holds), Some(expected), "{marks}");
    }
    assert_eq!(state("F.", |_| Replayed::ProvesNothing("")), Some(NotSeenAgain));
}

#[test]
fn a_mend_is_news_for_seven_runs_and_a_doubt_or_a_failing_replay_for_ever() {
    let states = ["F.......", "F........", "F.........", "Fssssssss"];
    assert_eq!(
        states.map(|marks| state(marks, |_| Replayed::Holds)),
        [Some(Mended), None, None, Some(NotSeenAgain)]
    );
    let replayed = state("F........", |night| Replayed::Fails { night, case: 0, why: "".into() });
    assert_eq!(replayed, Some(StillFailing));
}

#[test]
fn code_is_the_same_by_a_clean_commit_or_by_the_executable_and_only_with_the_same_input() {
    let is_same = |commits: [&str; 2], dirty, executables: [Option<&str>; 2], inputs: [u64; 2]| {
        let mut nights = nights("..");
        for (side, Night { run, .. }) in nights.iter_mut().enumerate() {
            (run.source.commit, run.source.dirty) = (Some(commits[side].into()), Some(dirty));
            run.executable = executables[side].map(String::from);
            run.inputs = vec![InputFile::new("level", "a", inputs[side])];
        }
        nights[0].has_the_code_of(&nights[1])
    };
    let (one_build, two_builds) = ([Some("1"); 2], [Some("1"), Some("2")]);
    assert!(is_same(["a", "a"], false, two_builds, [0, 0]));
    assert!(is_same(["a", "b"], true, one_build, [0, 0]));
    assert!(!is_same(["a", "a"], true, two_builds, [0, 0]));
    assert!(!is_same(["a", "b"], false, [None; 2], [0, 0]));
    assert!(!is_same(["a", "a"], false, one_build, [0, 1]));
}
