//! Each thing's deepest overlap with the map and with the others, by the oracle.

use std::collections::BTreeMap;

use super::Sample;
use crate::oracle::{Bounds, Sides, Solid, Terrain, depth, each_overlapping, greatest};
use crate::scene::{Filter, MapPiece};

#[derive(Clone)]
pub struct Depths {
    terrain: Terrain,
    placed: Vec<Option<Placed>>,
    /// The depths of the pairs of pieces last measured in which neither had moved.
    still_pairs: BTreeMap<[(usize, usize); 2], f64>,
}

#[derive(Clone)]
struct Placed {
    pose: [u32; 8],
    pieces: Vec<Piece>,
    has_moved: bool,
}

/// One collider of a body, or the whole of any other thing.
#[derive(Clone)]
struct Piece {
    solid: Solid,
    bounds: Bounds,
    sides: Sides,
    in_map: f64,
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
    pub fn place(&mut self, thing: usize, solids: impl FnOnce() -> Vec<Solid>, pose: [u32; 8]) {
        if self.placed[thing].as_ref().is_none_or(|placed| placed.pose != pose) {
            let mut last = self.placed[thing].take().into_iter().flat_map(|last| last.pieces);
            let piece = |solid: Solid| {
                let mut sides = last.next().map(|last| last.sides).unwrap_or_default();
                let in_map = self.terrain.follow(&solid, &mut sides);
                Piece { bounds: solid.bounds(), solid, sides, in_map }
            };
            let pieces = solids().into_iter().map(piece).collect();
            self.placed[thing] = Some(Placed { pose, pieces, has_moved: true });
        }
    }

    /// For a thing that has been put somewhere else, and did not go there, or that has other pieces.
    pub fn forget(&mut self, thing: usize) {
        self.placed[thing] = None;
    }

    /// Fills in the depth of each sample in what the `filter` of each of its pieces meets, of the things that it
    /// `may_meet`. Things from `first_player` on pass through each other,
    /// unless both are `in_the_crowd`.
    pub fn measure(
        &mut self,
        samples: &mut [(usize, Sample)],
        first_player: usize,
        in_the_crowd: impl Fn(usize) -> bool,
        filter: impl Fn(usize, usize) -> Filter,
        may_meet: impl Fn([usize; 2]) -> bool,
    ) {
        let placed =
            |thing: usize| self.placed[thing].as_ref().expect("each sample's thing was placed");
        let mut pieces = Vec::new();
        for (at, (thing, sample)) in samples.iter_mut().enumerate() {
            let own = || placed(*thing).pieces.iter().enumerate();
            let in_map = own().filter(|it| filter(*thing, it.0).admits(Filter::MAP));
            sample.depth = greatest(in_map.map(|it| it.1.in_map).chain([0.0]));
            sample.in_solids = sample.depth;
            // A malformed solid reads NaN already, and its bounds would spoil its neighbours' in a tree.
            pieces.extend(own().filter(|it| !it.1.solid.is_malformed()).map(|it| (at, it.0, it.1)));
        }
        let known = std::mem::take(&mut self.still_pairs);
        let boxes: Vec<_> = pieces.iter().map(|it| it.2.bounds).enumerate().collect();
        each_overlapping(
            &boxes,
            |_| true,
            |pair| {
                let [(first, own, a), (second, theirs, b)] = pair.map(|it| pieces[it]);
                let things = [samples[first].0, samples[second].0];
                let has_a_body = things.iter().any(|&thing| thing < first_player);
                let meet = has_a_body
                    && filter(things[0], own).admits(filter(things[1], theirs))
                    && may_meet(things);
                if first != second && (meet || things.into_iter().all(&in_the_crowd)) {
                    // No overlap is deeper than that of the boxes round it, so a crush is soon measured.
                    let most = (a.bounds.high - b.bounds.low)
                        .min(b.bounds.high - a.bounds.low)
                        .min_element();
                    let so_far = |it: &Sample| if has_a_body { it.in_solids } else { it.depth };
                    if [first, second].iter().all(|&index| most <= so_far(&samples[index].1)) {
                        return;
                    }
                    let are_still = things.iter().all(|&thing| !placed(thing).has_moved);
                    let key = [(things[0], own), (things[1], theirs)];
                    let known = known.get(&key).filter(|_| are_still);
                    let depth = known.copied().unwrap_or_else(|| depth(&a.solid, &b.solid));
                    if are_still {
                        self.still_pairs.insert(key, depth);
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
    (0..200).for_each(|thing| depths.place(thing, || vec![ball(thing)], [0; 8]));
    let mut samples: Vec<_> = (0..200).map(|thing| (thing, Sample::default())).collect();
    depths.measure(&mut samples, 200, |_| false, |_, _| Filter::BODY, |_| true);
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
            depths.place(thing, || vec![ball], [(y as f32).to_bits(); 8]);
        }
    }
    let mut samples = [0, 1].map(|thing| (thing, Sample::default()));
    depths.measure(&mut samples, 2, |_| false, |_, _| Filter::BODY, |_| true);
    assert_eq!(samples.map(|(_, sample)| sample.depth), [2.5, 0.0]);
}

#[test]
fn a_pair_that_has_lain_still_is_measured_again_when_one_moves() {
    let mut depths = Depths::new(&[], 2);
    for apart in [1.5, 1.5, 1.5, 1.0, 1.0, 1.0, 3.0, 1.75, 1.75] {
        for (thing, x) in [0.0, apart].into_iter().enumerate() {
            depths.place(
                thing,
                || vec![Solid::sphere(glam::DVec3::X * x, 1.0)],
                [(x as f32).to_bits(); 8],
            );
        }
        let mut samples = [0, 1].map(|thing| (thing, Sample::default()));
        depths.measure(&mut samples, 2, |_| false, |_, _| Filter::BODY, |_| true);
        assert_eq!(samples.map(|(_, sample)| sample.depth), [greatest([2.0 - apart, 0.0]); 2]);
    }
}
