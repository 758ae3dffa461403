//! Each thing's deepest overlap with the map and with the others, by the oracle.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Sample;
use crate::oracle::{Solid, Terrain, depth, greatest};
use crate::scene::MapPiece;

#[derive(Clone)]
pub struct Depths {
    terrain: Terrain,
    placed: Vec<Option<Placed>>,
    /// Places in the list of samples, by where their boxes begin along x.
    order: Vec<usize>,
    /// The depths of the pairs last measured in which neither had moved.
    still_pairs: BTreeMap<[usize; 2], f64>,
}

#[derive(Clone)]
struct Placed {
    pose: [u32; 8],
    solid: Solid,
    low: DVec3,
    high: DVec3,
    in_map: f64,
    has_moved: bool,
}

impl Depths {
    pub fn new(map: &[MapPiece], things: usize) -> Self {
        let (order, still_pairs) = Default::default();
        Self { terrain: Terrain::new(map), placed: vec![None; things], order, still_pairs }
    }

    /// A thing whose `pose` has the bits that it had is not measured again against what is still.
    pub fn place(&mut self, thing: usize, solid: Solid, pose: [u32; 8]) {
        if self.placed[thing].as_ref().is_none_or(|placed| placed.pose != pose) {
            let reach =
                |sense: f64| DVec3::from_array(DVec3::AXES.map(|axis| solid.extent(axis * sense)));
            let in_map = self.terrain.depth(&solid);
            self.placed[thing] = Some(Placed {
                pose,
                low: -reach(-1.0),
                high: reach(1.0),
                solid,
                in_map,
                has_moved: true,
            });
        }
    }

    /// Fills in the depth of each sample. Things from `first_player` on pass through each other,
    /// unless both are `in_the_crowd`.
    pub fn measure(
        &mut self,
        samples: &mut [(usize, Sample)],
        first_player: usize,
        in_the_crowd: impl Fn(usize) -> bool,
    ) {
        let placed =
            |thing: usize| self.placed[thing].as_ref().expect("each sample's thing was placed");
        for (thing, sample) in samples.iter_mut() {
            (sample.depth, sample.in_solids) = (placed(*thing).in_map, placed(*thing).in_map);
        }
        let known = std::mem::take(&mut self.still_pairs);
        self.order.clear();
        self.order.extend(0..samples.len());
        self.order
            .sort_by(|&a, &b| placed(samples[a].0).low.x.total_cmp(&placed(samples[b].0).low.x));
        for (rank, &first) in self.order.iter().enumerate() {
            let a = placed(samples[first].0);
            for &second in &self.order[rank + 1..] {
                let b = placed(samples[second].0);
                if b.low.x > a.high.x {
                    break;
                }
                let are_near = (a.low.cmple(b.high) & b.low.cmple(a.high)).all();
                let things = [samples[first].0, samples[second].0];
                let has_a_body = things.iter().any(|&thing| thing < first_player);
                if are_near && (has_a_body || things.into_iter().all(&in_the_crowd)) {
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
            }
        }
        self.placed.iter_mut().flatten().for_each(|placed| placed.has_moved = false);
    }
}

#[test]
fn a_pair_that_has_lain_still_is_measured_again_when_one_moves() {
    let mut depths = Depths::new(&[], 2);
    for apart in [1.5, 1.5, 1.5, 1.0, 1.0, 1.0, 3.0, 1.75, 1.75] {
        for (thing, x) in [0.0, apart].into_iter().enumerate() {
            depths.place(thing, Solid::sphere(DVec3::X * x, 1.0), [(x as f32).to_bits(); 8]);
        }
        let mut samples = [0, 1].map(|thing| (thing, Sample::default()));
        depths.measure(&mut samples, 2, |_| false);
        assert_eq!(samples.map(|(_, sample)| sample.depth), [greatest([2.0 - apart, 0.0]); 2]);
    }
}
