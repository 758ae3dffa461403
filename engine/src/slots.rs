//! A list whose entries keep their index, with generations to tell a reused index from its past.

use crate::snapshot::{Reader, SnapshotError, Writer, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    generation: u32,
}

impl Key {
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }

    pub fn save(self, out: &mut Writer) {
        out.whole(self.index);
        out.whole(self.generation);
    }

    pub fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        Ok(Self { index: from.whole()?, generation: from.whole()? })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    entries: Vec<Option<T>>,
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// How many indices there are, used or free.
    pub fn places(&self) -> usize {
        self.entries.len()
    }

    pub fn insert(&mut self, value: T) -> Key {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.generations.push(0);
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = Some(value);
        self.key(index)
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        let generation = &mut self.generations[key.index as usize];
        *generation = generation.wrapping_add(1);
        self.free.push(key.index);
        self.entries[key.index as usize].take()
    }

    pub fn key(&self, index: u32) -> Key {
        Key { index, generation: self.generations[index as usize] }
    }

    pub fn get(&self, key: Key) -> Option<&T> {
        let entry = self.entries.get(key.index as usize)?;
        entry.as_ref().filter(|_| self.key(key.index) == key)
    }

    /// Whatever is at `index` now.
    pub fn at(&self, index: u32) -> Option<&T> {
        self.entries[index as usize].as_ref()
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.get(key)?;
        self.entries[key.index as usize].as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let entries = (0..).zip(&self.entries);
        entries.filter_map(|(index, entry)| Some((self.key(index), entry.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let entries = (0..).zip(&mut self.entries);
        entries.filter_map(|(index, entry)| Some((index, entry.as_mut()?)))
    }

    /// With the order of the free places, so that later entries get the same keys after a load.
    pub fn save(&self, out: &mut Writer, mut save_entry: impl FnMut(u32, &T, &mut Writer)) {
        out.count(self.generations.len());
        self.generations.iter().for_each(|&generation| out.whole(generation));
        out.count(self.free.len());
        self.free.iter().for_each(|&index| out.whole(index));
        self.iter().for_each(|(key, entry)| save_entry(key.index, entry, out));
    }

    pub fn load(
        from: &mut Reader,
        limit: usize,
        mut load_entry: impl FnMut(&mut Reader) -> Result<T, SnapshotError>,
    ) -> Result<Self, SnapshotError> {
        Self::load_indexed(from, limit, |_, from| load_entry(from))
    }

    pub fn load_indexed(
        from: &mut Reader,
        limit: usize,
        mut load_entry: impl FnMut(u32, &mut Reader) -> Result<T, SnapshotError>,
    ) -> Result<Self, SnapshotError> {
        let (generations, free) = (from.list(Reader::whole)?, from.list(Reader::whole)?);
        require(generations.len() <= limit, "count")?;
        let mut is_used = vec![true; generations.len()];
        for &index in &free {
            require(is_used.get_mut(index as usize).is_some_and(std::mem::take), "free place")?;
        }
        let entries = (0..)
            .zip(is_used)
            .map(|(at, is_used)| is_used.then(|| load_entry(at, from)).transpose());
        Ok(Self { entries: entries.collect::<Result<_, _>>()?, generations, free })
    }
}

impl<T> std::ops::Index<u32> for Slots<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.entries[index as usize].as_ref().expect("the engine keeps no index of a freed slot")
    }
}

impl<T> std::ops::IndexMut<u32> for Slots<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.entries[index as usize].as_mut().expect("the engine keeps no index of a freed slot")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_place_has_a_new_key_which_survives_being_a_number() {
        let mut slots = Slots::default();
        let [_, old, _] = ['a', 'b', 'c'].map(|value| slots.insert(value));
        slots.remove(old);
        assert_eq!(slots.len(), 2);
        let new = slots.insert('d');
        assert_eq!((new.to_bits(), Key::from_bits(new.to_bits())), (0x1_0000_0001, new));
    }
}
