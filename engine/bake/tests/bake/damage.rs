//! Whatever is done to a file, it is refused or bakes into a level that runs. Nothing panics.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(it, n)| pointers(it, format!("{at}/{n}"), all));
        }
        Value::Object(items) => {
            items.iter().for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all));
        }
        _ => {}
    }
    all.extend((!at.is_empty()).then_some(at));
}

fn runs_if_baked(baked: Result<Baked, Fault>) -> bool {
    baked.map(|baked| baked.level.world().unwrap().step()).is_ok()
}

#[test]
fn every_value_in_turn_is_replaced_by_each_of_some_awkward_ones() {
    let awkward = json!([null, 0, 1, -1, 3, 1e-30, 1e30, 1e308, u64::MAX, "", [], {}]);
    for (text, bake) in [(RAMP, ramp as fn(&[(&str, Value)]) -> _), (STAGE, stage)] {
        let (mut all, mut verdicts) = (Vec::new(), [0; 2]);
        pointers(&serde_json::from_str(text).unwrap(), String::new(), &mut all);
        for (pointer, value) in
            all.iter().flat_map(|at| awkward.as_array().unwrap().iter().map(move |it| (at, it)))
        {
            verdicts[usize::from(runs_if_baked(bake(&[(pointer, value.clone())])))] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let bytes = ramp_as_glb();
    for length in 4..bytes.len() {
        assert_refused(from_gltf(&bytes[..length], Path::new("")), "truncated");
    }
}

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn a_glb_with_changed_headers_or_data_does_not_panic(
        edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = ramp_as_glb();
        let binary: Vec<_> = (4..20).chain(bytes.len() - 68..bytes.len()).collect();
        for (place, byte) in edits {
            bytes[*place.get(&binary)] = byte;
        }
        runs_if_baked(from_gltf(&bytes, Path::new("")));
    }
}
