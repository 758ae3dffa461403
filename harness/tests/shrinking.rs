//! Classic shrinking problems, beside proptest. With `--nocapture` each prints its row of the table.
//!
//! Most are those of Johannes Link's Shrinking Challenge.

use std::{collections::BTreeSet, fmt::Debug};

use firkin_harness::{Draw, Probe, Record, Size, counterexample};
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed, TestError, TestRunner},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const SEEDS: u64 = 10;
const CASES: u32 = 200_000;

/// How many things a value has, and then the sum of their sizes.
fn size(value: &Value) -> (usize, u128) {
    let sum = |(count, total), (more, size)| (count + more, total + size);
    match value {
        Value::Array(all) => all.iter().map(size).fold((1, 0), sum),
        Value::Object(all) => all.values().map(size).fold((0, 0), sum),
        Value::String(text) => (1 + text.chars().count(), 0),
        other => (1, other.as_f64().map_or(0, |x| x.abs().ceil() as u128)),
    }
}

/// On every seed we must end at `least`, which no run of proptest may beat.
fn beside_proptest<T: Serialize + Debug + 'static>(
    name: &str,
    least: &str,
    ours: fn(&mut Draw) -> T,
    theirs: impl Strategy<Value = T>,
    fails: fn(&T) -> bool,
) {
    let run = move |case: &T, record: &mut Record| {
        if fails(case) {
            record.fail("it fails");
        }
    };
    let probe = Probe::new(name, "", ours, run).cases(CASES.into(), 1, 1).build();
    let (least, mut tries, mut rivals) = (serde_json::from_str::<Value>(least).unwrap(), 0, vec![]);
    for seed in 1..=SEEDS {
        let found = counterexample(&probe, Size::Quick, seed).unwrap().unwrap();
        assert_eq!(size(&serde_json::from_str(&found.inputs).unwrap()), size(&least), "{found:?}");
        tries += found.tries;
        let config = Config {
            cases: CASES,
            max_shrink_iters: u32::MAX - 1,
            failure_persistence: None,
            rng_seed: RngSeed::Fixed(seed),
            ..Config::default()
        };
        let holds = |case| if fails(&case) { Err(TestCaseError::fail("")) } else { Ok(()) };
        let Err(TestError::Fail(_, rival)) = TestRunner::new(config).run(&theirs, holds) else {
            panic!("proptest found no failure")
        };
        rivals.push(serde_json::to_value(rival).unwrap());
    }
    rivals.sort_by_key(size);
    assert!(size(&least) <= size(&rivals[0]), "proptest ends at {}", rivals[0]);
    let ties = rivals.iter().filter(|it| size(it) == size(&least)).count();
    let median = &rivals[rivals.len() / 2];
    println!("| {name} | `{least}` | {} | `{median:.60}` | {ties} of {SEEDS} |", tries / SEEDS);
}

fn integers(draw: &mut Draw) -> Vec<i32> {
    draw.list(0..30, |draw| draw.int(..))
}

fn distinct<'a>(all: impl IntoIterator<Item = &'a i32>) -> usize {
    BTreeSet::from_iter(all).len()
}

#[test]
fn a_list_that_is_not_its_own_reverse() {
    let fails = |all: &Vec<i32>| !all.iter().eq(all.iter().rev());
    beside_proptest("reverse", "[0,1]", integers, vec(any::<i32>(), 0..30), fails);
}

#[test]
fn a_duplicate_from_a_generator_that_marks_no_spans() {
    let ours = |draw: &mut Draw| (0..draw.below(50)).map(|_| draw.below(1000) as i32).collect();
    let fails = |all: &Vec<i32>| distinct(all) < all.len();
    beside_proptest("duplicate", "[0,0]", ours, vec(0..1000, 0..50), fails);
}

#[test]
fn a_large_element_in_a_list_whose_length_comes_first() {
    let ours = |draw: &mut Draw| (0..draw.int(1..=100)).map(|_| draw.below(1001)).collect();
    let theirs = (1..=100_usize).prop_flat_map(|length| vec(0..=1000_usize, length));
    beside_proptest("length-list", "[900]", ours, theirs, |all| all.iter().any(|&x| x >= 900));
}

#[test]
fn three_distinct_elements() {
    beside_proptest("distinct", "[0,1,-1]", integers, vec(any::<i32>(), 0..30), |it| {
        distinct(it) > 2
    });
}

#[test]
fn five_distinct_elements_in_lists_of_lists() {
    let (ours, theirs) =
        (|it: &mut Draw| it.list(0..8, integers), vec(vec(any::<i32>(), 0..30), 0..8));
    let fails = |all: &Vec<Vec<i32>>| distinct(all.iter().flatten()) > 4;
    beside_proptest("large-union", "[[0,1,-1,2,-2]]", ours, theirs, fails);
}

#[test]
fn over_ten_elements_in_lists_of_lists() {
    let ours = |draw: &mut Draw| draw.list(0..15, |draw| draw.list(0..15, |_| 0));
    let fails = |all: &Vec<Vec<i32>>| all.iter().flatten().count() > 10;
    let theirs = vec(vec(Just(0), 0..15), 0..15);
    beside_proptest("nested-lists", "[[0,0,0,0,0,0,0,0,0,0,0]]", ours, theirs, fails);
}

#[test]
fn an_element_that_is_still_there_after_its_deletion() {
    let ours = |draw: &mut Draw| (draw.list(1..20, |draw| draw.int(-100..100)), draw.below(20));
    let fails = |(all, place): &(Vec<i32>, usize)| {
        all.get(*place).is_some_and(|x| all.iter().filter(|&other| other == x).count() > 1)
    };
    beside_proptest("deletion", "[[0,0],0]", ours, (vec(-100..100, 1..20), 0..20_usize), fails);
}

#[test]
fn two_indices_that_point_at_each_other() {
    let ours = |draw: &mut Draw| draw.list(0..11, |draw| draw.int(0..=10));
    let fails = |all: &Vec<usize>| {
        all.iter().all(|&it| it < all.len())
            && (0..all.len()).any(|i| all[i] != i && all[all[i]] == i)
    };
    beside_proptest("coupling", "[1,0]", ours, vec(0..=10_usize, 0..11), fails);
}

fn pair(draw: &mut Draw) -> (u32, u32) {
    (draw.int(1..1000), draw.int(1..1000))
}

#[test]
fn two_numbers_that_are_equal() {
    let fails = |&(a, b): &(u32, u32)| a >= 10 && a == b;
    beside_proptest("difference-0", "[10,10]", pair, (1..1000_u32, 1..1000_u32), fails);
}

#[test]
fn two_numbers_that_differ_by_one() {
    let fails = |&(a, b): &(u32, u32)| a >= 10 && a.abs_diff(b) == 1;
    beside_proptest("difference-1", "[10,9]", pair, (1..1000_u32, 1..1000_u32), fails);
}

#[test]
fn five_lists_of_small_sums_whose_total_overflows() {
    let ours = |draw: &mut Draw| [(); 5].map(|()| draw.list(0..5, |draw| draw.int(..)));
    let fails = |lists: &[Vec<i16>; 5]| {
        let sums = lists.each_ref().map(|it| it.iter().copied().fold(0, i16::wrapping_add));
        sums.iter().all(|&sum| sum < 256) && sums.into_iter().fold(0, i16::wrapping_add) >= 5 * 256
    };
    let theirs = [(); 5].map(|()| vec(any::<i16>(), 0..5));
    beside_proptest("bound-5", "[[],[],[],[-1],[-32768]]", ours, theirs, fails);
}

#[test]
fn a_list_whose_sum_is_too_large() {
    let ours = |draw: &mut Draw| draw.list(0..30, |draw| draw.int(0..=600));
    let fails = |all: &Vec<u32>| all.iter().sum::<u32>() > 1000;
    beside_proptest("sum", "[401,600]", ours, vec(0..=600_u32, 0..30), fails);
}

#[test]
fn a_float_that_absorbs_one() {
    let (ours, theirs) = (|draw: &mut Draw| draw.float(0.0..1e30), 0.0..1e30);
    beside_proptest("absorption", "9007199254740992.0", ours, theirs, |x: &f64| x + 1.0 == *x);
}

#[test]
fn text_with_a_repeated_character() {
    let fails = |text: &String| text.chars().zip(text.chars().skip(1)).any(|(a, b)| a == b);
    beside_proptest("text", r#""00""#, |draw| draw.text(0..32), any::<String>(), fails);
}

#[derive(Clone, Debug, Deserialize, Serialize)]
enum Sum {
    Of(i8),
    Add(Box<Sum>, Box<Sum>),
    Div(Box<Sum>, Box<Sum>),
}

impl Sum {
    fn draw(draw: &mut Draw, depth: u32) -> Sum {
        draw.span(|draw| match draw.below(if depth == 0 { 1 } else { 3 }) {
            0 => Sum::Of(draw.int(-9..=9)),
            kind => [Sum::Add, Sum::Div][kind - 1](
                Sum::draw(draw, depth - 1).into(),
                Sum::draw(draw, depth - 1).into(),
            ),
        })
    }

    fn value(&self) -> Option<i64> {
        match self {
            Sum::Of(x) => Some((*x).into()),
            Sum::Add(a, b) => Some(a.value()? + b.value()?),
            Sum::Div(a, b) => a.value()?.checked_div(b.value()?),
        }
    }

    fn divides_by_a_written_zero(&self) -> bool {
        match self {
            Sum::Of(_) => false,
            Sum::Div(_, b) if matches!(**b, Sum::Of(0)) => true,
            Sum::Add(a, b) | Sum::Div(a, b) => {
                a.divides_by_a_written_zero() || b.divides_by_a_written_zero()
            }
        }
    }
}

#[test]
fn a_calculator_that_divides_by_zero() {
    let theirs = (-9..=9_i8).prop_map(Sum::Of).prop_recursive(5, 32, 2, |part| {
        let parts = (part.clone().prop_map(Box::new), part.prop_map(Box::new));
        prop_oneof![
            parts.clone().prop_map(|(a, b)| Sum::Add(a, b)),
            parts.prop_map(|(a, b)| Sum::Div(a, b)),
        ]
    });
    let fails = |sum: &Sum| !sum.divides_by_a_written_zero() && sum.value().is_none();
    let least = r#"{"Div":[{"Of":0},{"Add":[{"Of":0},{"Of":0}]}]}"#;
    beside_proptest("calculator", least, |draw| Sum::draw(draw, 5), theirs, fails);
}
