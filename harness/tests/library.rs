//! The library as a probe's author meets it: verdicts, random numbers and traces.

use firkin_harness::{
    CheckError, Draw, Figure, Probe, ProbeBuilder, Record, Size, TraceWriter, Value, check,
};
use proptest::{prelude::*, test_runner::RngSeed};

/// Ten cases that hold `depth`, except that case 7 does `odd` instead.
fn with_odd_case(odd: fn(&mut Record)) -> ProbeBuilder<u64> {
    let run = move |&index: &u64, record: &mut Record| match index {
        7 => odd(record),
        _ => record.figure("depth", 0.5),
    };
    Probe::new("odd", "", |draw| draw.index(), run)
        .cases(10, 10, 10)
        .figure(Figure::new("depth", "m").at_most(1.0))
}

fn failure(probe: impl Into<Probe>) -> String {
    match check(&probe.into(), Size::Quick) {
        Err(error @ CheckError::Failed(_)) => error.to_string(),
        other => panic!("it should have run and failed: {other:?}"),
    }
}

#[track_caller]
fn assert_case_7_fails(odd: fn(&mut Record), why: &str) {
    let text = failure(with_odd_case(odd));
    for expected in ["1 of 10 cases failed", why, "replay odd 7 --seed 1"] {
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
    }
}

/// The worst of these values of one figure in one case, or `None` if the case fails.
fn judge<V: Into<Value> + Copy + Sync>(figure: Figure, values: &'static [V]) -> Option<f64> {
    let run = move |_: &(), record: &mut Record| values.iter().for_each(|&x| record.figure("f", x));
    let probe = Probe::new("one", "", |_| (), run).figure(figure).build();
    check(&probe, Size::Quick).ok()?.worst("f")
}

fn figure() -> Figure {
    Figure::new("f", "")
}

#[test]
fn a_probe_that_holds_passes_with_its_worst_value() {
    let probe = with_odd_case(|record| record.figure("depth", 0.75)).build();
    assert_eq!(check(&probe, Size::Quick).unwrap().worst("depth"), Some(0.75));
}

#[test]
fn the_canary_fails_with_its_figure_and_its_replay_command() {
    let why = "depth is 1.5 m, and must be at most 1";
    assert_case_7_fails(|record| record.figure("depth", 1.5), why);
}

#[test]
fn a_missing_an_undeclared_or_a_nan_figure_fails_its_case() {
    assert_case_7_fails(|_| {}, "depth was never recorded");
    assert_case_7_fails(|record| record.figure("depth", f32::NAN), "depth is NaN");
    let undeclared = |record: &mut Record| {
        record.figure("depth", 0.5);
        record.figure("dpeth", 0.5);
    };
    assert_case_7_fails(undeclared, "`dpeth`, which is not a declared figure");
}

#[test]
fn a_stated_failure_or_a_ragged_step_fails_its_case() {
    let stated = |record: &mut Record| {
        record.figure("depth", 0.5);
        record.fail("it fell through");
    };
    assert_case_7_fails(stated, "case 7: it fell through");
    let ragged = |record: &mut Record| record.step(0, "a", &["x", "y"], &[1.into()]);
    assert_case_7_fails(ragged, "1 values for 2 columns");
}

#[test]
fn a_panic_in_the_run_or_the_generator_is_a_failure_with_its_message_and_place() {
    assert_case_7_fails(|_| panic!("lost {}", 3), ": lost 3");
    assert_case_7_fails(|_| panic!(), concat!("panicked at ", file!(), ":", line!()));
    let text = failure(Probe::new("p", "", |draw| draw.pick::<u8>(&[]), |_, _| {}));
    assert!(text.contains(file!()) && text.contains("nothing to draw from"), "{text}");
}

#[test]
fn a_late_panic_is_not_crowded_out_by_broken_limits() {
    let run = |&index: &u64, record: &mut Record| {
        assert!(index != 90, "late");
        record.figure("f", 2.0);
    };
    let probe = Probe::new("p", "", |draw| draw.index(), run).cases(99, 99, 99);
    let text = failure(probe.figure(figure().at_most(1.0)));
    assert!(text.contains("case 0: f is 2.0") && text.contains(": late"), "{text}");
}

#[test]
fn a_mark_that_no_case_reached_fails_the_probe() {
    let reaching = |record: &mut Record| {
        record.figure("depth", 0.5);
        record.reach("the wall");
    };
    let probe = || with_odd_case(reaching).must_reach("the wall");
    check(&probe().build(), Size::Quick).unwrap();
    let text = failure(probe().cases(7, 7, 7));
    assert!(text.contains("no case reached \"the wall\"") && text.contains("--cases"), "{text}");
}

#[test]
fn a_figure_recorded_several_times_keeps_its_worst() {
    assert_eq!(judge(figure().at_most(5.0), &[1, 4, 2]), Some(4.0));
    assert_eq!(judge(figure().at_least(0.0), &[3, 1, 2]), Some(1.0));
    assert_eq!(judge(figure().within(5.0, 3.0), &[6, 2, 7]), Some(2.0));
    assert_eq!(judge(figure(), &[1, 9, 2]), Some(9.0));
    assert_eq!(judge(figure(), &[1.0, f64::NAN, 2.0]), None);
    assert_eq!(judge(figure().exactly(1.0), &[true, false, true]), None);
}

#[test]
fn limits_are_inclusive_and_fail_one_step_past() {
    assert_eq!(judge(figure().at_least(1.0).at_most(2.0), &[1.0]), Some(1.0));
    assert_eq!(judge(figure().at_least(1.0).at_most(2.0), &[0.9999999999999999]), None);
    assert_eq!(judge(figure().at_most(2.0).at_least(1.0), &[2.0000000000000004]), None);
    assert_eq!(judge(figure().within(4.0, 0.5), &[3.4999999999999996]), None);
    assert_eq!(judge(figure().at_most(2.0).goal(1.0), &[2.0]), Some(2.0));
    assert_eq!(judge(figure().exactly(0.0), &[-0.0]), Some(0.0));
    assert_eq!(judge(figure().at_most(0.001), &[0.001_f32]), Some(0.001_f32.into()));
    assert_eq!(judge(figure().at_most(0.001), &[0.0010000002_f32]), None);
    assert_eq!(judge(figure().at_most(1e300), &[f32::INFINITY]), None);
}

#[test]
fn a_probe_that_cannot_be_recorded_or_judged_is_refused() {
    let named = |name: &str| Probe::new(name, "", |_| (), |_, _| {});
    let long = "a".repeat(81);
    let bad_names = ["", "../up", "a/b", "a b", "-flag", ".hidden", "NUL", "com1.x", &long];
    let bad_definitions = [
        named("p").cases(0, 1, 1),
        named("p").figure(figure()).figure(figure()),
        named("p").figure(figure()).figure(Figure::new("f_bits", "")),
        named("p").figure(Figure::new("ok", "")),
        named("p").figure(figure().at_most(f64::INFINITY)),
        named("p").figure(figure().within(1.0, -0.1)),
    ];
    for probe in bad_names.map(named).into_iter().chain(bad_definitions).map(Probe::from) {
        let result = check(&probe, Size::Quick);
        assert!(matches!(result, Err(CheckError::NotRun(_))), "{probe:?}");
    }
}

#[test]
fn the_generators_first_values_never_change() {
    let mut draw = Draw::new(1, "drops", 7);
    assert_eq!(
        [draw.unit(), draw.unit(), draw.unit()],
        [0.22950940146122434, 0.36205064633651995, 0.07510837733266074]
    );
}

#[test]
fn the_seed_the_name_and_the_index_each_change_the_draw() {
    let first = |seed, name, index| Draw::new(seed, name, index).unit();
    for other in [first(2, "a", 2), first(1, "b", 2), first(1, "a", 3), first(2, "a", 1)] {
        assert_ne!(other, first(1, "a", 2));
    }
}

#[test]
fn every_kind_of_draw_spends_one_unit_number() {
    let (mut draw, mut units) = (Draw::new(3, "a", 0), Draw::new(3, "a", 0));
    for _ in 0..100 {
        assert_eq!(draw.range(-1.0, 3.0), 4.0 * units.unit() - 1.0);
        assert_eq!(draw.below(10), (10.0 * units.unit()) as usize);
        assert_eq!(draw.chance(0.25), units.unit() < 0.25);
        assert_eq!(draw.pick(&[false, true]), units.unit() >= 0.5);
    }
}

#[test]
fn a_trace_keeps_names_as_text_and_refuses_a_ragged_row() {
    let mut trace = TraceWriter::new(Vec::new(), &["x", "@on"]).unwrap();
    trace.row(0, "=1+1", &[(-0.5).into(), true.into()]).unwrap();
    assert!(trace.row(1, "a", &[1.into()]).is_err());
    trace.row(1, "-a,\"b\"", &[(-3).into(), false.into()]).unwrap();
    let text = String::from_utf8(trace.finish().unwrap()).unwrap();
    assert_eq!(text, "tick,name,x,'@on\n0,'=1+1,-0.5,1\n1,\"'-a,\"\"b\"\"\",-3,0\n");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn a_decimal_reads_back_to_the_same_bits(narrow: f32, wide: f64) {
        let narrow_again: f32 = Value::from(narrow).to_string().parse()?;
        let wide_again: f64 = Value::from(wide).to_string().parse()?;
        prop_assert_eq!(narrow_again.to_bits(), narrow.to_bits());
        prop_assert_eq!(wide_again.to_bits(), wide.to_bits());
    }
}
