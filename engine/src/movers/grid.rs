//! Finding the boxes that overlap, by a uniform grid that is kept as one sorted array.

use crate::geometry::AxisBox;
use crate::math::max;

/// A cell is its row along x times this, plus its place along z.
const ROW: u64 = 1 << 32;
/// Cells each way from the origin. Whatever is further shares the last, which only costs time.
const FARTHEST: f64 = (1 << 30) as f64;

/// In a crush, a box is parted from no more than so many in a pass. So thousands on one spot cost no
/// more than a crowd of them, and take more ticks to part.
const MOST_PARTNERS: usize = 32;

#[derive(Default)]
pub struct Grid {
    /// (cell, index), sorted.
    entries: Vec<(u64, u32)>,
    /// By index.
    places: Vec<Place>,
}

struct Place {
    shape: AxisBox,
    cell: u64,
    /// Where its neighbours begin among the entries: in the row before its own, in that, and after.
    starts: [u32; 3],
}

/// The middle one of the three cells round `cell` in each of three rows.
fn rows(cell: u64) -> [u64; 3] {
    [cell - ROW, cell, cell + ROW]
}

impl Grid {
    /// A cell is twice the widest half extent, so boxes that overlap are at most one cell apart.
    pub fn fill(&mut self, shapes: impl Iterator<Item = AxisBox> + Clone) {
        let widest = shapes.clone().fold(0.0, |most, it| max(most, max(it.half.x, it.half.z)));
        let line = |at: f64| {
            ((at / (2.0 * widest)).clamp(-FARTHEST, FARTHEST) + 2.0 * FARTHEST) as u32 as u64
        };
        self.places.clear();
        self.places.extend(shapes.map(|shape| Place {
            shape,
            cell: line(shape.centre.x) * ROW + line(shape.centre.z),
            starts: [0; 3],
        }));
        self.entries.clear();
        self.entries.extend(self.places.iter().map(|place| place.cell).zip(0..));
        self.entries.sort_unstable();

        let mut starts = [0_u32; 3];
        for &(cell, index) in &self.entries {
            for (start, middle) in starts.iter_mut().zip(rows(cell)) {
                while self.entries.get(*start as usize).is_some_and(|it| it.0 < middle - 1) {
                    *start += 1;
                }
            }
            self.places[index as usize].starts = starts;
        }
    }

    /// As it was when the grid was filled.
    pub fn shape(&self, index: usize) -> &AxisBox {
        &self.places[index].shape
    }

    /// Replaces `found` with the later boxes that overlapped box `index` when the grid was filled,
    /// in order. In a crush it finds only the first few.
    pub fn later_overlaps(&self, index: u32, found: &mut Vec<u32>) {
        let Place { shape, cell, starts } = &self.places[index as usize];
        let overlaps = |&other: &u32| shape.overlap(self.shape(other as usize)).min_element() > 0.0;
        let each_row = starts
            .iter()
            .zip(rows(*cell))
            .map(|(&start, middle)| (&self.entries[start as usize..], middle + 1));
        found.clear();
        if each_row.clone().any(|(row, last)| row.get(MOST_PARTNERS).is_some_and(|it| it.0 <= last))
        {
            let round = rows(*cell).into_iter().flat_map(|middle| middle - 1..=middle + 1);
            let cells = [*cell].into_iter().chain(round.filter(|other| other != cell));
            let later = cells.flat_map(|cell| {
                let first = self.entries.partition_point(|&entry| entry <= (cell, index));
                self.entries[first..].iter().take_while(move |it| it.0 == cell).map(|it| it.1)
            });
            found.extend(later.filter(overlaps).take(MOST_PARTNERS));
        } else {
            for (row, last) in each_row {
                let others = row.iter().take_while(|it| it.0 <= last).map(|it| it.1);
                found.extend(others.filter(|&other| other > index).filter(overlaps));
            }
        }
        found.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, I8Vec3, U8Vec3};
    use quickcheck::{Gen, QuickCheck};

    use super::*;

    fn agrees_with_all_against_all(boxes: Vec<([i8; 3], [u8; 3])>, is_far: bool) -> bool {
        let shapes = boxes.iter().map(|&(at, size)| AxisBox {
            centre: I8Vec3::from(at).as_dvec3() / DVec3::new(32.0, 128.0, 32.0)
                + if is_far { 3e9 } else { 0.0 },
            half: (U8Vec3::from(size).as_dvec3() + 1.0) / 512.0,
        });
        let (mut grid, mut found) = (Grid::default(), Vec::new());
        grid.fill(shapes.clone());
        (0..).zip(shapes.clone()).all(|(index, shape)| {
            grid.later_overlaps(index, &mut found);
            let later = (0..).zip(shapes.clone()).skip(index as usize + 1);
            let overlapping = later.filter(|(_, other)| shape.overlap(other).min_element() > 0.0);
            overlapping.map(|(other, _)| other).eq(found.iter().copied())
        })
    }

    #[test]
    fn the_grid_finds_the_same_pairs_as_testing_all_against_all() {
        QuickCheck::new()
            .rng(Gen::from_size_and_seed(200, 1))
            .quickcheck(agrees_with_all_against_all as fn(_, _) -> _);
    }

    #[test]
    fn a_box_looks_only_at_the_nine_cells_round_it() {
        let centres = (0..36)
            .map(|it| DVec3::new(f64::from(it / 6 - 3), 0.0, f64::from(it % 6 - 3)) * 8.0 + 1.0);
        let mut grid = Grid::default();
        grid.fill(centres.map(|centre| AxisBox { centre, half: DVec3::splat(4.0) }));
        assert_eq!(
            [7, 14, 28].map(|it| grid.places[it].starts),
            [[0, 6, 12], [7, 13, 19], [21, 27, 33]]
        );
    }
}
