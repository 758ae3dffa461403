use super::*;

fn compared(texts: [&[u8]; 2], rules: Rules) -> LinesDiff {
    let mut diff = LinesDiff::default();
    diff.add(Source::Stdout, texts, rules, &mut Listing::nowhere()).unwrap();
    diff
}

/// The changed numbers as `a>b`, then the removed, the added and the moved lines.
fn changes(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> Vec<String> {
    let diff = compared([a.as_ref(), b.as_ref()], Rules::default());
    let mut changes: Vec<_> =
        diff.changes.kept.iter().map(|change| change.values.join(">")).collect();
    for (sign, lines) in ["-", "+"].iter().zip(&diff.first_lone) {
        changes.extend(lines.iter().map(|(_, text)| format!("{sign}{text}")));
    }
    changes.extend(diff.first_moved.iter().map(|(_, text)| format!("~{text}")));
    assert_eq!(changes.is_empty(), diff.verdict() == Verdict::Identical);
    changes
}

#[test]
fn lines_are_matched_by_their_text_and_their_indices() {
    let after = "case 0 hits 1 d 0.1\ncase 1 hits 3 d 0.6\ncase 2 hits 9 d 0.7";
    assert_eq!(
        changes("case 1 hits 3 d 0.5\ncase 2 hits 4 d 0.7", after),
        ["4>9", "0.5>0.6", "+case 0 hits 1 d 0.1"]
    );
}

#[test]
fn a_last_line_break_counts() {
    assert_eq!(changes("x 1\n", "x 1"), ["+(no line break at the end)"]);
    assert_eq!(changes("x 1", "x 1\n"), ["-(no line break at the end)"]);
}

#[test]
fn a_line_that_moves_has_changed() {
    for (a, b) in [
        ("ball 1.5\nbox 2.5", "box 2.5\nball 1.5"),
        ("ball\n0 0 1\nbox\n5 0 1", "ball\n5 0 1\nbox\n0 0 1"),
        ("ball\nat 0 1\nbox\nat 5 1", "ball\nat 5 1\nbox\nat 0 1"),
        ("test a\nPASS\ntest b\nFAIL", "test a\nFAIL\ntest b\nPASS"),
        ("a\nx 1\nb\ny 2", "b\nx 1\na\ny 2"),
        ("0 0 1\n5 0 1", "5 0 1\n0 0 1"),
        ("at 0 0 1\nat 5 0 1", "at 5 0 1\nat 0 0 1"),
        ("tick 1\nhit 0.5\ntick 2", "tick 1\ntick 2\nhit 0.5"),
        ("pit 1:\nx 0.5\nhill 2:", "pit 1:\nhill 2:\nx 0.5"),
        ("pit 1\n x 0.5\nhill 2\n y 0.5", "pit 1\n y 0.5\nhill 2\n x 0.5"),
        ("x 1\n\ny 2", "y 2\n\nx 1"),
    ] {
        for found in [changes(a, b), changes(b, a)] {
            assert!(!found.is_empty() && found.iter().all(|one| one.starts_with('~')), "{a}");
        }
    }
}

#[test]
fn only_the_row_that_went_under_another_heading_is_named() {
    assert_eq!(changes("a\nx 1\ny 2\nb\nz 3\nc", "a\ny 2\nb\nz 3\nc\nx 1"), ["~x 1"]);
}

#[test]
fn an_added_section_moves_nothing() {
    let found = changes("b\nok\nx 1\nc\nok\nx 2", "a\nok\nb\nok\nx 1\nc\nok\nx 2");
    assert_eq!(found, ["+a", "+ok"]);
}

#[test]
fn values_that_swap_places_in_a_series_have_changed() {
    assert_eq!(changes("[a]\nx 1\n[b]\nx 2", "[a]\nx 2\n[b]\nx 1"), ["1>2", "2>1"]);
}

#[test]
fn a_line_put_into_a_series_shifts_nothing_and_repeats_are_counted() {
    assert_eq!(changes("y 1.0\ny 2.0\ny 3.0", "y 0.5\ny 1.0\ny 2.0\ny 3.0"), ["+y 0.5"]);
    assert_eq!(changes("y 1\ny 1\nok\nok", "y 1\nok\nok\nok"), ["-y 1", "+ok"]);
}

#[test]
fn padding_does_not_hide_a_numbers_line_and_is_a_change_by_itself() {
    assert_eq!(changes("x  9.5 m", "x 10.5 m"), ["9.5>10.5"]);
    assert_eq!(changes("1 | x |", "1 |x  |"), ["-1 | x |", "+1 |x  |"]);
}

#[test]
fn bytes_that_are_not_text_are_compared_as_they_are() {
    assert_eq!(changes(b"1 \xfe", b"1 \xff").len(), 2);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn outputs_are_the_same_if_their_lines_are_in_order_or_with_any_order_once_sorted(
        [a, b] in proptest::array::uniform2(proptest::collection::vec("[ab]?( [12]){0,2}\n", 0..4)),
        turn in 0_usize..4,
    ) {
        let mut turned = a.clone();
        turned.rotate_left(turn.min(a.len()));
        for other in [b, turned] {
            let is_same = |any_order| {
                let (texts, rules) = ([a.concat(), other.concat()], Rules { any_order, ..Rules::default() });
                compared(texts.each_ref().map(|it| it.as_bytes()), rules).verdict() == Verdict::Identical
            };
            let sorted = |lines: &[String]| std::collections::BinaryHeap::from(lines.to_vec()).into_sorted_vec();
            proptest::prop_assert_eq!(is_same(false), a == other);
            proptest::prop_assert_eq!(is_same(true), sorted(&a) == sorted(&other));
        }
    }

    #[test]
    fn one_changed_digit_anywhere_is_found(before in "[0-9a-fx .\n-]{0,30}", after in "[0-9a-fx .\n-]{0,30}") {
        let [a, b] = [3, 4].map(|digit| format!("n 1\n{before}1{digit}{after}"));
        proptest::prop_assert!(!changes(&a, &b).is_empty());
        proptest::prop_assert!(changes(&a, &a).is_empty());
    }
}

fn diff_of(a: &str, b: &str) -> LinesDiff {
    let ignore = [Regex::new("^took").unwrap()];
    compared([a.as_bytes(), b.as_bytes()], Rules { ignore: &ignore, ..Rules::default() })
}

#[test]
fn lines_are_counted_as_ignored_respelled_or_changed_and_the_first_largest_change_is_kept() {
    let diff = diff_of("took 1\na 1.0\nb 2\nc 8 4 9 5", "took 2\na 1.00\nb 2\nc 8 5 6 8");
    assert_eq!(
        (diff.ignored, diff.respelled, diff.changed_lines, diff.changes.count),
        (2, 1, 1, 3)
    );
    assert_eq!((diff.changes.largest, diff.lines), (Some(-3.0), 3));
}

#[test]
fn only_so_many_changes_and_so_much_of_a_line_are_kept() {
    let diff = diff_of(&"x 1\n".repeat(30), &("x 2\n".repeat(30) + &"y".repeat(300) + "\n"));
    assert_eq!((diff.changes.count, diff.changes.kept.len()), (30, 5));
    let wide = diff_of(&"1.0 ".repeat(30), &"2.0 ".repeat(30));
    assert_eq!((wide.changes.count, wide.changes.kept.len()), (30, MOST_KEPT));
    assert_eq!(diff.first_lone[1][0].1, "y".repeat(240) + "…");
}

#[test]
fn the_lines_kept_are_so_many_in_all_and_not_for_each_file() {
    let (mut diff, added) = (LinesDiff::default(), "new\n".repeat(MOST_KEPT - 1));
    for source in [Source::Stdout, Source::File("a")] {
        diff.add(source, [b"", added.as_bytes()], Rules::default(), &mut Listing::nowhere())
            .unwrap();
    }
    assert_eq!((diff.lone[1], diff.first_lone[1].len()), (2 * (MOST_KEPT as u64 - 1), MOST_KEPT));
}

#[test]
fn a_change_is_weighed_against_its_series_and_a_lost_number_comes_first() {
    let a = "digest deadbeef\nx 1e-17\nx 50.0\ny 10.0\nz 3.0\nw 0.0\n";
    let b = "digest deadbee0\nx -3e-17\nx 50.0\ny 10.1\nz nan\nw -0.0\n";
    assert_eq!(
        changes(a, b),
        ["3.0>nan", "10.0>10.1", "1e-17>-3e-17", "0.0>-0.0", "deadbeef>deadbee0"]
    );
}

fn within(tolerance: Tolerance, a: &str, b: &str) -> LinesDiff {
    compared([a.as_bytes(), b.as_bytes()], Rules { tolerance, ..Rules::default() })
}

#[test]
fn a_tolerance_excuses_numbers_within_it_and_nothing_else() {
    let loose = Tolerance::default().absolute(0.5);
    for (b, verdict) in [
        ("x 1.0\ny 2.0\n", Verdict::Identical),
        ("x 1.5\ny 2.0\n", Verdict::Tolerated),
        ("x 1.5\ny 2.6\n", Verdict::Moved),
        ("x 1.5\ny nan\n", Verdict::Moved),
        ("y 2.0\nx 1.5\n", Verdict::Moved),
        ("x 1.5\ny 2.0\nz\n", Verdict::Reshaped),
        ("x 1.5\ny 2.0 m\n", Verdict::Reshaped),
    ] {
        assert_eq!(within(loose, "x 1.0\ny 2.0\n", b).verdict(), verdict, "{b}");
    }
    // What is beyond it comes first, however small beside its series.
    let kept = within(loose, "x 0.1\ny 900.0", "x 0.5\ny 901.0").changes.kept;
    assert_eq!(
        Vec::from_iter(kept.iter().map(|it| (&*it.name, it.is_tolerated))),
        [("y #", false), ("x #", true)]
    );
}

#[test]
fn ulps_are_an_f32s_only_if_its_whole_series_was_printed_from_one() {
    let verdict = |other: &str| {
        let [a, b] = ["0.1", "0.10000001"].map(|x| format!("x {x}\n{other}\n"));
        within(Tolerance::default().ulps(1), &a, &b).verdict()
    };
    assert_eq!(["x 0.33333334", "y 0.3333333333333333"].map(verdict), [Verdict::Tolerated; 2]);
    assert_eq!(verdict("x 0.3333333333333333"), Verdict::Moved);
}

#[test]
fn the_series_that_matter_most_are_plotted_with_their_largest_changes() {
    let table = |bump: f64| {
        let row = |tick| format!("{tick},1.0,{:?}\n", if tick == 777 { 2.0 + bump } else { 2.0 });
        String::from_iter(["tick,x,y\n".to_owned()].into_iter().chain((0..2000).map(row)))
    };
    let mut diff = LinesDiff::default();
    let mut add = |name, texts: [&str; 2]| {
        diff.add(
            Source::File(name),
            texts.map(str::as_bytes),
            Rules::default(),
            &mut Listing::nowhere(),
        )
        .unwrap();
        Vec::from_iter(diff.changes.plots.iter().map(|it| (it.title.clone(), it.points.len())))
    };
    assert_eq!(add("lone", ["a 1.0\nb 2.0", "a 1.0\nb 2.1"]), [("lone: every figure".into(), 2)]);
    assert_eq!(add("other", ["c 1.0", "c 1.1"]), [("lone: every figure".into(), 2)]);
    assert_eq!(add("small", [&table(0.0), &table(0.5)]), [("small: y".into(), 500)]);
    assert_eq!(
        add("large", [&table(0.0), &table(3.0)]),
        [("large: y".into(), 500), ("small: y".into(), 500)]
    );
    assert!(diff.changes.plots[0].points.contains(&(778.0, [2.0, 5.0])));
    assert_eq!(diff.changes.kept[0].name, "y, row 778 (tick 777)");
}
