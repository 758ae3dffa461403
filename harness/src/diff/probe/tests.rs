use super::*;

#[test]
fn a_lone_figure_another_unit_or_another_outcome_is_no_identical_run() {
    let figure = |unit| FigureDiff {
        figure: [Figure::new("x", "m"), Figure::new("x", unit)],
        tally: Default::default(),
        changed: 0,
        largest: None,
        most_ulps: None,
        places: [0; 2],
    };
    let diffs = [
        ProbeDiff { figures: vec![figure("m")], ..ProbeDiff::default() },
        ProbeDiff { figures: vec![figure("mm")], ..ProbeDiff::default() },
        ProbeDiff { passed: [true, false], ..ProbeDiff::default() },
    ];
    assert_eq!(
        diffs.map(|it| it.verdict()),
        [Verdict::Identical, Verdict::Reshaped, Verdict::Reshaped]
    );
    let mut diff = figure("m");
    for (case, x) in (0..).zip([1.0, -3.0, 2.0]) {
        diff.note_change(case, Some(0.0.into()), Some(Value::F64(x)));
    }
    assert_eq!(diff.largest, Some((-3.0, 1)));
}
