//! Every body's remembered impulses, in one list, so that a body with more allocates nothing.

use super::warm_start::Remembered;

#[derive(Clone, Debug, Default)]
pub struct Impulses {
    list: Vec<Remembered>,
    /// By the index of the body. One that is outgrown is left empty for one at least twice as large.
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

    /// Gives `fill` room for at `most` so many more. It returns how many of them to keep.
    #[inline]
    pub fn write(
        &mut self,
        index: u32,
        most: usize,
        fill: impl FnOnce(&mut [Remembered]) -> usize,
    ) {
        let shelf = &mut self.shelves[index as usize];
        if shelf.used + most > shelf.room {
            *shelf = enlarged(*shelf, most, &mut self.list);
        }
        shelf.used += fill(&mut self.list[shelf.start + shelf.used..][..most]);
    }

    pub fn push(&mut self, index: u32, impulse: Remembered) {
        self.write(index, 1, |room| {
            room[0] = impulse;
            1
        });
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
fn enlarged(old: Shelf, more: usize, list: &mut Vec<Remembered>) -> Shelf {
    let room = FIRST_ROOM.max((old.used + more).next_power_of_two());
    let new = Shelf { start: list.len(), room, ..old };
    list.extend_from_within(old.start..old.start + old.used);
    list.resize(new.start + new.room, Remembered::NONE);
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shelf_that_is_outgrown_doubles_until_there_is_room_and_no_sooner() {
        let mut impulses = Impulses::default();
        impulses.clear(0);
        let sizes = [(3, 3), (5, 1), (4, 4), (1, 0), (30, 0)].map(|(most, kept)| {
            impulses.write(0, most, |_| kept);
            impulses.list.len()
        });
        assert_eq!((sizes, impulses.of(0).len()), ([8, 8, 8, 8 + 16, 8 + 16 + 64], 8));
    }
}
