//! A hull's corners, and the farthest of them in a direction, by hill climbing along its edges.

use glam::DVec3;

use super::bounds::Bounds;

/// Up to this many corners, looking at them all is quicker than a climb.
const FEW: usize = 20;

/// Cells along each side of the cube map of directions.
const CELLS: usize = 6;

/// The most corners of one height that are searched for a way up, before all are looked at instead.
const WIDEST_PLATEAU: usize = 16;

#[derive(Debug)]
pub(super) struct Corners {
    pub points: Vec<DVec3>,
    neighbours: Vec<Vec<u32>>,
    /// The farthest corner for the middle of each cell of the cube map. Empty if there are few.
    starts: Vec<u32>,
    /// More than the rounding of a height along a unit direction.
    rounding: f64,
}

impl Corners {
    /// Each of the `edges` begins with its two ends.
    pub fn new(points: Vec<DVec3>, edges: &[[usize; 4]]) -> Self {
        let rounding = 16.0 * f64::EPSILON * Bounds::of_points(points.iter().copied()).magnitude();
        let mut corners = Self { points, neighbours: Vec::new(), starts: Vec::new(), rounding };
        if corners.points.len() > FEW {
            corners.neighbours.resize(corners.points.len(), Vec::new());
            for &[from, to, ..] in edges {
                corners.neighbours[from].push(to as u32);
                corners.neighbours[to].push(from as u32);
            }
            let mut last = 0;
            for cell in 0..6 * CELLS * CELLS {
                last = corners.climb(last, middle_of(cell));
                corners.starts.push(last);
            }
        }
        corners
    }

    /// `direction` has length 1.
    #[inline]
    pub fn farthest(&self, direction: DVec3) -> DVec3 {
        let corner = match self.starts.is_empty() {
            true => self.scan(direction),
            false => self.climb(self.starts[cell_of(direction)], direction),
        };
        self.points[corner as usize]
    }

    #[inline]
    fn scan(&self, direction: DVec3) -> u32 {
        let (mut best, mut top) = (0, f64::NEG_INFINITY);
        for (point, corner) in self.points.iter().zip(0..) {
            let height = point.dot(direction);
            if height > top {
                (best, top) = (corner, height);
            }
        }
        best
    }

    /// Rounding can hide the rise of an edge, so a corner with no higher neighbour need not be the
    /// top. But the corners above any height are connected: the top is among those that can be
    /// reached without going down by more than rounding.
    fn climb(&self, mut best: u32, direction: DVec3) -> u32 {
        let height = |corner: u32| self.points[corner as usize].dot(direction);
        let mut top = height(best);
        'climb: loop {
            let (mut plateau, mut count, mut searched) = ([best; WIDEST_PLATEAU], 1, 0);
            while searched < count {
                for &next in &self.neighbours[plateau[searched] as usize] {
                    let height = height(next);
                    if height > top {
                        (best, top) = (next, height);
                    } else if height >= top - self.rounding && !plateau[..count].contains(&next) {
                        if count == WIDEST_PLATEAU {
                            return self.scan(direction);
                        }
                        plateau[count] = next;
                        count += 1;
                    }
                }
                if best != plateau[0] {
                    continue 'climb;
                }
                searched += 1;
            }
            return best;
        }
    }
}

/// The cell of the cube map that `direction` points through.
#[inline]
fn cell_of(direction: DVec3) -> usize {
    let axis = direction.abs().max_position();
    let scale = 0.5 * CELLS as f64 / direction[axis].abs();
    let across = |step: usize| {
        ((direction[(axis + step) % 3] * scale + 0.5 * CELLS as f64) as usize).min(CELLS - 1)
    };
    let side = 2 * axis + usize::from(direction[axis] < 0.0);
    (side * CELLS + across(1)) * CELLS + across(2)
}

fn middle_of(cell: usize) -> DVec3 {
    let across = |index: usize| (2 * (index % CELLS) + 1) as f64 / CELLS as f64 - 1.0;
    let side = cell / (CELLS * CELLS);
    let mut direction = DVec3::splat(if side.is_multiple_of(2) { 1.0 } else { -1.0 });
    direction[(side / 2 + 1) % 3] = across(cell / CELLS);
    direction[(side / 2 + 2) % 3] = across(cell);
    direction.normalize()
}
