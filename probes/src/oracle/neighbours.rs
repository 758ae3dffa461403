//! Which of many boxes overlap.

use glam::DVec3;

use super::bounds::{Bounds, Tree};

/// Fewer boxes than this are quicker tried pair by pair than put in a tree.
const FEW: usize = 24;

impl Bounds {
    pub fn grown(self, by: f64) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// All that it covers on the way.
    pub fn swept(self, motion: DVec3) -> Self {
        self.with(Self { low: self.low + motion, high: self.high + motion })
    }
}

/// Each pair of overlapping boxes of which at least one `is_active`, in order and the lower first.
pub fn overlapping(
    boxes: &[(usize, Bounds)],
    is_active: impl Fn(usize) -> bool,
) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    each_overlapping(boxes, is_active, |pair| pairs.push(pair));
    pairs.sort_unstable();
    pairs
}

/// The same in no set order, without the memory for a list of them.
pub fn each_overlapping(
    boxes: &[(usize, Bounds)],
    is_active: impl Fn(usize) -> bool,
    mut visit: impl FnMut([usize; 2]),
) {
    let tree = (boxes.len() >= FEW).then(|| Tree::new(boxes, |(_, bounds)| *bounds));
    for &(own, bounds) in boxes.iter().filter(|(own, _)| is_active(*own)) {
        let mut meet = |&(other, _): &(usize, Bounds)| {
            if other > own || !is_active(other) {
                visit([own.min(other), own.max(other)]);
            }
            0.0
        };
        match &tree {
            Some(tree) => tree.each_near(&bounds, 0.0, meet),
            None => {
                boxes.iter().filter(|it| it.1.is_within(0.0, &bounds)).for_each(|it| _ = meet(it))
            }
        }
    }
}
