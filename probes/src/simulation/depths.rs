//! Each thing's deepest overlap with the map and with the others, by the oracle.

use std::collections::BTreeMap;

use super::Sample;
use crate::oracle::{Bounds, Sides, Solid, Terrain, depth, each_overlapping, greatest};
use crate::scene::{Filter, MapPiece};

#[derive(Clone)]
pub struct Depths {
    terrain: Terrain,
    placed: Vec<Option<Placed>>,
    /// The depths of the pairs last measured in which neither had moved.
    still_pairs: BTreeMap<[usize; 2], f64>,
}

#[derive(Clone)]
struct Placed {
    pose: [u32; 8],
    solid: Solid,
    bounds: Bounds,
    sides: Sides,
    in_map: f64,
    has_moved: bool,
}

impl Depths {
    pub fn new(map: &[MapPiece], things: usize) -> Self {
        Self {
            terrain: Terrain::new(map),
            placed: vec![None; things],
            still_pairs: BTreeMap::new(),
        }
    }

    /// A thing whose `pose` has the bits that it had is not measured again against what is still.
    /// Its side of each surface follows from its last place, so place it at every tick.
    pub fn place(&mut self, thing: usize, solid: Solid, pose: [u32; 8]) {
        if self.placed[thing].as_ref().is_none_or(|placed| placed.pose != pose) {
            let mut sides = self.placed[thing].take().map(|last| last.sides).unwrap_or_default();
            let in_map = self.terrain.follow(&solid, &mut sides);
            let bounds = solid.bounds();
            self.placed[thing] =
                Some(Placed { pose, solid, bounds, sides, in_map, has_moved: true });
        }
    }

    /// For a thing that has been put somewhere else, and did not go there.
    pub fn forget(&mut self, thing: usize) {
        self.placed[thing] = None;
    }

    /// Fills in the depth of each sample in what its `filter` meets. Things from `first_player` on pass through each other,
    /// unless both are `in_the_crowd`.
    pub fn measure(
        &mut self,
        samples: &mut [(usize, Sample)],
        first_player: usize,
        in_the_crowd: impl Fn(usize) -> bool,
        filter: impl Fn(usize) -> Filter,
    ) {
        let placed =
            |thing: usize| self.placed[thing].as_ref().expect("each sample's thing was placed");
        for (thing, sample) in samples.iter_mut() {
            sample.depth =
                if filter(*thing).admits(Filter::MAP) { placed(*thing).in_map } else { 0.0 };
            sample.in_solids = sample.depth;
        }
        let known = std::mem::take(&mut self.still_pairs);
        // A malformed solid reads NaN already, and its bounds would spoil its neighbours' in a tree.
        let all = samples.iter().map(|(thing, _)| placed(*thing)).enumerate();
        let boxes: Vec<_> =
            all.filter(|it| !it.1.solid.is_malformed()).map(|(at, it)| (at, it.bounds)).collect();
        each_overlapping(
            &boxes,
            |_| true,
            |[first, second]| {
                let things = [samples[first].0, samples[second].0];
                let has_a_body = things.iter().any(|&thing| thing < first_player);
                let meet = has_a_body && filter(things[0]).admits(filter(things[1]));
                if meet || things.into_iter().all(&in_the_crowd) {
                    let [a, b] = things.map(placed);
                    // No overlap is deeper than that of the boxes round it, so a crush is soon measured.
                    let most = (a.bounds.high - b.bounds.low)
                        .min(b.bounds.high - a.bounds.low)
                        .min_element();
                    let so_far = |it: &Sample| if has_a_body { it.in_solids } else { it.depth };
                    if [first, second].iter().all(|&index| most <= so_far(&samples[index].1)) {
                        return;
                    }
                    let are_still = !a.has_moved && !b.has_moved;
                    let known = known.get(&things).filter(|_| are_still);
                    let depth = known.copied().unwrap_or_else(|| depth(&a.solid, &b.solid));
                    if are_still {
                        self.still_pairs.insert(things, depth);
                    }
                    for index in [first, second] {
                        let sample = &mut samples[index].1;
                        sample.depth = greatest([sample.depth, depth]);
                        if has_a_body {
                            sample.in_solids = greatest([sample.in_solids, depth]);
                        }
                    }
                }
            },
        );
        self.placed.iter_mut().flatten().for_each(|placed| placed.has_moved = false);
    }
}

#[test]
fn every_overlap_in_a_cloud_is_found_even_beside_a_malformed_solid() {
    let ball = |thing: usize| {
        let centre = [1.0, 2.0, 3.0].map(|rate| 4.0 * libm::sin(rate * (thing * thing) as f64));
        Solid::sphere(
            centre.into(),
            if thing == 7 { f64::NAN } else { 0.2 + 0.1 * (thing % 5) as f64 },
        )
    };
    let mut depths = Depths::new(&[], 200);
    (0..200).for_each(|thing| depths.place(thing, ball(thing), [0; 8]));
    let mut samples: Vec<_> = (0..200).map(|thing| (thing, Sample::default())).collect();
    depths.measure(&mut samples, 200, |_| false, |_| Filter::BODY);
    assert!(samples.remove(7).1.depth.is_nan());
    for (thing, sample) in &samples {
        let others = samples.iter().filter(|other| other.0 != *thing);
        let deepest = greatest(others.map(|other| depth(&ball(*thing), &ball(other.0))));
        assert!((sample.depth - deepest).abs() < 1e-12, "{} for {deepest}", sample.depth);
    }
}

#[test]
fn a_thing_keeps_its_side_from_one_place_to_the_next() {
    let mut depths = Depths::new(&[MapPiece::ground(8.0, 2.0)], 2);
    for heights in [[1.0, -3.0], [-2.0, -2.0]] {
        for (thing, y) in heights.into_iter().enumerate() {
            let ball = Solid::sphere([2.0 * thing as f64, y, 0.0].into(), 0.5);
            depths.place(thing, ball, [(y as f32).to_bits(); 8]);
        }
    }
    let mut samples = [0, 1].map(|thing| (thing, Sample::default()));
    depths.measure(&mut samples, 2, |_| false, |_| Filter::BODY);
    assert_eq!(samples.map(|(_, sample)| sample.depth), [2.5, 0.0]);
}

#[test]
fn a_pair_that_has_lain_still_is_measured_again_when_one_moves() {
    let mut depths = Depths::new(&[], 2);
    for apart in [1.5, 1.5, 1.5, 1.0, 1.0, 1.0, 3.0, 1.75, 1.75] {
        for (thing, x) in [0.0, apart].into_iter().enumerate() {
            depths.place(thing, Solid::sphere(glam::DVec3::X * x, 1.0), [(x as f32).to_bits(); 8]);
        }
        let mut samples = [0, 1].map(|thing| (thing, Sample::default()));
        depths.measure(&mut samples, 2, |_| false, |_| Filter::BODY);
        assert_eq!(samples.map(|(_, sample)| sample.depth), [greatest([2.0 - apart, 0.0]); 2]);
    }
}
