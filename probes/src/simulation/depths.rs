//! Each thing's deepest overlap with the map and with the others, by the oracle.

use glam::DVec3;

use super::Sample;
use crate::oracle::{Solid, Terrain, gap, greatest};
use crate::scene::MapPiece;

#[derive(Clone)]
pub struct Depths {
    terrain: Terrain,
    placed: Vec<Option<Placed>>,
    /// Places in the list of samples, by where their boxes begin along x.
    order: Vec<usize>,
}

#[derive(Clone)]
struct Placed {
    pose: [u32; 8],
    solid: Solid,
    low: DVec3,
    high: DVec3,
    in_map: f64,
}

impl Depths {
    pub fn new(map: &[MapPiece], things: usize) -> Self {
        Self { terrain: Terrain::new(map), placed: vec![None; things], order: Vec::new() }
    }

    /// A thing whose `pose` has the bits that it had is not measured against the map again.
    pub fn place(&mut self, thing: usize, solid: Solid, pose: [u32; 8]) {
        if self.placed[thing].as_ref().is_none_or(|placed| placed.pose != pose) {
            let reach =
                |sense: f64| DVec3::from_array(DVec3::AXES.map(|axis| solid.extent(axis * sense)));
            let in_map = self.terrain.depth(&solid);
            self.placed[thing] =
                Some(Placed { pose, low: -reach(-1.0), high: reach(1.0), solid, in_map });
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
                    let depth = -gap(&a.solid, &b.solid);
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
    }
}
