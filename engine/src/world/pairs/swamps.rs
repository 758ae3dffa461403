//! Bounding the cost of bodies that are put inside each other by the hundred.
//!
//! Every one of them overlaps every other, so even listing the pairs costs the square of their
//! number. They are found by their centres alone, and each is parted from only the next few.

use crate::world::motion::Moving;

/// No more bodies than this can have their centres in one cell without overlapping.
const CAPACITY: usize = 8;
/// How many of the others in its cell each of the rest meets.
const PARTNERS: usize = 3;

/// A cube whose side is a power of two, and no more than the thickness of a body in it.
type Cell = (i32, [i64; 3]);

#[derive(Default)]
pub struct Swamps {
    /// The cell and the index of each body that may be in one, in order.
    entries: Vec<(Cell, u32)>,
}

fn cell_of(moving: &Moving) -> Cell {
    let level = libm::frexp(moving.inner_radius).1;
    (level, (moving.centre() * libm::ldexp(1.0, -level)).floor().as_i64vec3().to_array())
}

impl Swamps {
    pub fn fill<'a>(&mut self, bodies: impl Iterator<Item = (u32, &'a Moving)>) {
        self.entries.clear();
        self.entries.extend(bodies.map(|(index, moving)| (cell_of(moving), index)));
        self.entries.sort_unstable();
    }

    /// The bodies that their cells have no room for.
    pub fn surplus(&self) -> impl Iterator<Item = u32> {
        let cells = self.entries.chunk_by(|a, b| a.0 == b.0);
        cells.flat_map(|cell| cell.iter().skip(CAPACITY)).map(|&(_, index)| index)
    }

    /// Those that one of them meets, in order of index. They are all earlier than it.
    pub fn list_partners(&self, index: u32, moving: &Moving, found: &mut Vec<u32>) {
        let place = self.entries.partition_point(|&entry| entry < (cell_of(moving), index));
        found.clear();
        found.extend(self.entries[place - PARTNERS..place].iter().map(|&(_, index)| index));
    }
}
