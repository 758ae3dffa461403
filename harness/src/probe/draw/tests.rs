use std::{collections::BTreeSet, fmt::Debug};

use rand_pcg::rand_core::Rng;

use super::*;

fn samples<T>(make: impl Fn(&mut Draw) -> T) -> Vec<T> {
    (0..2000).map(|case| make(&mut Draw::new(1, "p", case))).collect()
}

fn everything(draw: &mut Draw) -> impl Debug + use<> {
    let plain = (draw.range(-3.0, 9.0), draw.below(7), draw.below(1 << 60), draw.chance(0.3));
    let integers = (draw.int::<i128>(..), draw.int::<u64>(..), draw.int(-3_i8..100));
    let floats = (draw.float::<f64>(..), draw.float(-1.0_f32..0.25), draw.float(2.0..=1e9));
    let sets = (draw.set(1..4, |draw| draw.int(0..5_u8)), draw.text(..6), draw.next_u64());
    let foreign = (draw.strategy(0..1000_u32), draw.arbitrary::<Vec<u8>>());
    (plain, integers, floats, sets, foreign, draw.weighted(&[(1, 'a'), (0, 'b'), (9, 'c')]))
}

#[test]
fn a_case_is_the_same_in_a_sweep_on_a_tape_and_from_its_choices_under_another_seed() {
    for case in 0..300 {
        let swept = format!("{:?}", everything(&mut Draw::new(1, "p", case)));
        let mut taped = Draw::new(1, "p", case).starting_with(Vec::new());
        assert_eq!(format!("{:?}", everything(&mut taped)), swept);
        let ((drawn, structure), mut written) = (taped.into_drawn(), Vec::new());
        structure.choices.iter().for_each(|choice| choice.write(&mut written));
        for units in [drawn, written] {
            assert!(units.iter().all(|unit| (0.0..1.0).contains(unit)));
            let again = everything(&mut Draw::new(2, "q", 0).starting_with(units));
            assert_eq!(format!("{again:?}"), swept);
        }
    }
}

#[test]
fn any_tape_gives_values_in_their_ranges() {
    for case in 0..2000 {
        let mut dice = Draw::new(3, "tape", case);
        let unit = |_| [0.0, 1_f64.next_down(), dice.unit()][dice.below(3)];
        let mut draw = Draw::new(1, "p", case).starting_with((0..40).map(unit).collect());
        assert!((-3..100).contains(&draw.int(-3..100)) && draw.int(..-7_i64) < -7);
        assert!((-900..=5).contains(&draw.int(-900..=5)) && draw.int(u128::MAX..) == u128::MAX);
        assert!((-1.0..0.25).contains(&draw.float(-1.0_f32..0.25)) && draw.float(..-2.0) < -2.0);
        assert!((-0.5..=8.0).contains(&draw.float(-0.5..=8.0)) && draw.float(3.0..) >= 3.0);
        assert!(draw.weighted(&[(0, false), (1, true), (0, false)]));
        assert!((2..=3).contains(&draw.map(2..=3, |draw| (draw.below(3), draw.character())).len()));
    }
}

#[test]
fn integers_reach_their_bounds_every_size_and_each_other() {
    let all = samples(|draw| [(); 2].map(|()| draw.int::<i64>(..)));
    let first = BTreeSet::from_iter(all.iter().map(|pair| pair[0]));
    assert!([i64::MIN, -1, 0, 1, i64::MAX].iter().all(|edge| first.contains(edge)));
    let sizes = BTreeSet::from_iter(first.iter().map(|x| x.unsigned_abs().leading_zeros()));
    assert_eq!(sizes.len(), 65);
    assert!(all.iter().any(|[a, b]| a == b && (1000..1 << 62).contains(a) && a.count_ones() > 9));
}

#[test]
fn floats_reach_their_edges_and_nan_only_without_bounds() {
    let bits = BTreeSet::from_iter(samples(|draw| draw.float::<f32>(..).to_bits()));
    let edges = [0.0, -0.0, 1.0, f32::MAX, f32::MIN_POSITIVE, f32::NEG_INFINITY, f32::NAN, 1e-45];
    assert!(edges.iter().all(|edge| bits.contains(&edge.to_bits())));
    let bounded = samples(|draw| draw.float(0.0..=10.0_f64));
    assert!(bounded.iter().all(|x| x.is_sign_positive() && *x <= 10.0) && bounded.contains(&10.0));
    assert!(bounded.iter().filter(|x| (1.0..9.0).contains(*x)).count() > 700);
}

#[test]
fn weights_lengths_and_orders_come_as_often_as_they_should() {
    let heavy = samples(|draw| draw.weighted(&[(1, false), (3, true)]));
    assert!(heavy.iter().filter(|&&it| it).count().abs_diff(1500) < 80);
    let lengths = samples(|draw| draw.list(2..12, Draw::unit).len());
    assert_eq!(BTreeSet::from_iter(lengths), BTreeSet::from_iter(2..12));
    let orders = samples(|draw| {
        let mut order = [0, 1, 2];
        draw.permute(&mut order);
        order
    });
    let count = |order| orders.iter().filter(|&it| it == order).count();
    assert!(orders.iter().take(50).all(|order| count(order).abs_diff(333) < 70));
    let characters = BTreeSet::from_iter(samples(Draw::character));
    assert!(['0', 'z', '\0', '"', '😀', '\u{feff}'].iter().all(|it| characters.contains(it)));
}

#[test]
#[should_panic(expected = "only 2 different values came, and at least 3 are needed")]
fn a_set_that_cannot_be_filled_says_so() {
    Draw::new(1, "p", 0).set(3..5, |draw| draw.below(2));
}
