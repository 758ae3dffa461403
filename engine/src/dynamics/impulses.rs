//! Every body's remembered impulses, in one list, so that a body with more allocates nothing.

use super::warm_start::Remembered;

#[derive(Clone, Debug, Default)]
pub struct Impulses {
    list: Vec<Remembered>,
    /// By the index of the body. One that is outgrown is left empty for one twice as large.
    shelves: Vec<Shelf>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Shelf {
    start: usize,
    used: usize,
    room: usize,
}

/// Enough for a box that lies on one thing and leans on another.
const FIRST_ROOM: usize = 8;

impl Impulses {
    pub fn of(&self, index: u32) -> &[Remembered] {
        let Shelf { start, used, .. } = self.shelves[index as usize];
        &self.list[start..start + used]
    }

    /// A body must be given this before anything else.
    pub fn clear(&mut self, index: u32) {
        if self.shelves.len() <= index as usize {
            self.shelves.resize(index as usize + 1, Shelf::default());
        }
        self.shelves[index as usize].used = 0;
    }

    #[inline]
    pub fn push(&mut self, index: u32, impulse: Remembered) {
        let shelf = &mut self.shelves[index as usize];
        if shelf.used == shelf.room {
            *shelf = enlarged(*shelf, &mut self.list, impulse);
        }
        self.list[shelf.start + shelf.used] = impulse;
        shelf.used += 1;
    }

    pub fn retain(&mut self, index: u32, keeps: impl Fn(&Remembered) -> bool) {
        let Shelf { start, used, .. } = self.shelves[index as usize];
        self.clear(index);
        for place in start..start + used {
            if keeps(&self.list[place]) {
                self.push(index, self.list[place]);
            }
        }
    }
}

#[cold]
fn enlarged(old: Shelf, list: &mut Vec<Remembered>, filler: Remembered) -> Shelf {
    let new = Shelf { start: list.len(), room: FIRST_ROOM.max(2 * old.room), ..old };
    list.extend_from_within(old.start..old.start + old.used);
    list.resize(new.start + new.room, filler);
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shelf_that_is_outgrown_doubles() {
        let saved = [[1, 0].as_slice(), &[0; 29], &[1], &[0; 12], &1.0_f32.to_le_bytes()].concat();
        let filler =
            super::super::warm_start::load(&mut crate::snapshot::Reader::new(&saved)).unwrap()[0];
        let rooms = [0, 8]
            .map(|room| enlarged(Shelf { room, ..Shelf::default() }, &mut Vec::new(), filler).room);
        assert_eq!(rooms, [8, 16]);
    }
}
