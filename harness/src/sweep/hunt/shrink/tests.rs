use proptest::prelude::{Strategy, any};
use rand_pcg::rand_core::Rng;
use serde::Serialize;

use crate::{
    probe::{Draw, Figure, Probe, Record, Size, as_debug::AsDebug, model::Model},
    sweep::{
        hunt::saved_case,
        testing::{Counterexample, check, counterexample},
    },
};

/// It must be the same from any seed, and its file must fail as it did.
#[track_caller]
fn least_of(probe: &Probe) -> String {
    let shrunk = |seed| counterexample(probe, Size::Quick, seed).unwrap().unwrap();
    let [first, others @ ..] = [1, 2, 3, 4].map(shrunk);
    for Counterexample { inputs, file, why, .. } in others {
        assert_eq!(inputs, first.inputs);
        let saved = saved_case("saved", &file, std::slice::from_ref(probe));
        assert_eq!(counterexample(&saved, Size::Quick, 1).unwrap().unwrap().why, why);
    }
    first.inputs
}

#[track_caller]
fn least<T: Serialize + 'static>(generate: fn(&mut Draw) -> T, fails: fn(&T) -> bool) -> String {
    let run = move |case: &T, record: &mut Record| record.figure("fails", fails(case));
    let probe = Probe::new("p", "", generate, run).figure(Figure::new("fails", "").exactly(0.0));
    least_of(&probe.cases(5000, 1, 1).build())
}

#[test]
fn floats_end_with_few_places_and_near_zero() {
    assert_eq!(least(|draw| draw.range(-10.0, 7.0), |x| x.abs() > 2.5), "3.0");
    assert_eq!(least(|draw| draw.unit(), |x| (0.731..0.78).contains(x)), "0.74");
    assert_eq!(least(|draw| draw.float::<f32>(..), |x| *x > 0.0 && *x < 0.25), "0.1");
    assert_eq!(least(|draw| draw.float::<f64>(..), |x| *x > 0.0 && *x < 2e-40), "1e-40");
    assert_eq!(least(|draw| draw.float::<f64>(..), |x| *x < -17.5), "-18.0");
    assert_eq!(least(|draw| draw.float::<f32>(..), |x| (1e30..1e38).contains(x)), "1e+30");
    assert_eq!(least(|it| it.list(.., |it| it.float::<f64>(..)), |all| all != all), "[NaN]");
}

#[test]
fn integers_end_at_their_threshold_at_any_width_and_from_any_source() {
    assert_eq!(
        least(|draw| draw.int::<u64>(..), |&x| x > u64::MAX - 2),
        (u64::MAX - 1).to_string()
    );
    assert_eq!(
        least(|draw| draw.int::<i128>(..), |&x| x < -(1 << 100)),
        (-(1_i128 << 100) - 1).to_string()
    );
    assert_eq!(least(|draw| draw.next_u64(), |&x| x > 1000 && x % 7 == 3), "1004");
    let until_tails = |draw: &mut Draw| {
        Vec::from_iter(std::iter::from_fn(|| draw.chance(0.9).then(|| draw.below(100))))
    };
    assert_eq!(least(until_tails, |all| all.contains(&42)), "[42]");
}

#[test]
fn another_librarys_value_shrinks_as_it_does_at_home() {
    let strategy = |draw: &mut Draw| {
        AsDebug(draw.strategy(proptest::collection::vec(any::<u16>().prop_map(Some), 0..40)))
    };
    assert_eq!(least(strategy, |all| all.iter().any(|&x| x >= Some(900))), r#""[Some(900)]""#);
    let mixed = |draw: &mut Draw| draw.list(0..9, |it| (it.below(9), it.arbitrary::<Vec<u16>>()));
    let fails = |all: &Vec<(usize, Vec<u16>)>| {
        all.iter().any(|it| it.0 > 2 && it.1.iter().any(|&x| x >= 900))
    };
    assert_eq!(least(mixed, fails), "[[3,[900]]]");
}

#[test]
fn a_failure_stays_at_its_own_place_whatever_its_words() {
    let run = |text: &String, record: &mut Record| match text.chars().count() {
        0 => record.fail("it is empty"),
        1 => panic!("it is short"),
        2..5 => {}
        _ => record.fail(format_args!("{text:?} is long")),
    };
    let generate = |draw: &mut Draw| draw.text(if draw.index() < 9 { 0..90 } else { 0..1 });
    let probe = Probe::new("p", "", generate, run).cases(9, 9, 9).build();
    let ends = (1..30).map(|seed| counterexample(&probe, Size::Quick, seed).unwrap().unwrap());
    let ends = std::collections::BTreeSet::from_iter(ends.map(|it| it.inputs));
    assert_eq!(Vec::from_iter(ends), [r#""""#, r#""0""#, r#""00000""#]);
}

#[test]
fn a_simulation_is_shortened_and_does_not_slip_into_a_far_worse_failure() {
    let run = |&(ticks, x): &(f64, f64), record: &mut Record| {
        (0..ticks as u64).for_each(|tick| record.step(tick, "ball", &[], &[]));
        record.figure("depth", if x == 0.0 { 100.0 } else { x });
    };
    let probe = Probe::new("p", "", |draw| (draw.range(20.0, 500.0), draw.range(0.0, 4.0)), run);
    let probe = probe.figure(Figure::new("depth", "").at_most(2.5)).cases(99, 99, 99).build();
    assert_eq!(least_of(&probe), "[20.0,3.0]");
}

/// The system forgets all but three values.
#[derive(Default)]
struct Stack(Vec<u8>);

impl Model for Stack {
    type System = Vec<u8>;
    type Operation = Option<u8>;
    type Answer = Option<u8>;

    fn system() -> Vec<u8> {
        Vec::new()
    }

    fn draw(&self, draw: &mut Draw) -> Option<u8> {
        (!draw.chance(0.4) || self.0.is_empty()).then(|| draw.int(..))
    }

    fn expect(&mut self, push: &Option<u8>) -> Option<u8> {
        self.0.extend(push);
        push.is_none().then(|| self.0.pop().expect("a pop is drawn only when there is a value"))
    }

    fn perform(system: &mut Vec<u8>, push: &Option<u8>) -> Option<u8> {
        system.extend(push);
        system.truncate(3);
        push.is_none().then(|| system.pop())?
    }
}

#[test]
fn operations_keep_their_preconditions_and_a_failed_check_shows_the_shrunk_ones() {
    let probe = Probe::of_model::<Stack>("stack", "", 0..50).cases(99, 99, 99).build();
    assert_eq!(least_of(&probe), "[0,0,0,1,null]");
    // A mutation run asks for verdicts alone.
    let is_shrunk = std::env::var_os("FIRKIN_NO_SHRINKING").is_none();
    let told = check(&probe, Size::Quick).unwrap_err().to_string();
    let shrunk =
        "shrunk: operation 4 gave Some(0), and the model Some(1)\n        Inputs: [0,0,0,1,null]";
    assert_eq!(told.contains(shrunk), is_shrunk, "{told}");
}
