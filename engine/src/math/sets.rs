//! Sorting small whole numbers into sets.

use std::ops::Range;

/// A union-find. The lowest number of a set is its root.
#[derive(Default)]
pub struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    /// Puts each of so many numbers in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    #[inline]
    pub fn root(&mut self, mut item: u32) -> u32 {
        let parents = &mut self.parents;
        while parents[item as usize] != item {
            parents[item as usize] = parents[parents[item as usize] as usize];
            item = parents[item as usize];
        }
        item
    }

    /// Returns whether they were apart.
    #[inline]
    pub fn join(&mut self, items: [u32; 2]) -> bool {
        let [a, b] = items.map(|item| self.root(item));
        self.parents[a.max(b) as usize] = a.min(b);
        a != b
    }

    pub fn are_joined(&mut self, [a, b]: [u32; 2]) -> bool {
        self.root(a) == self.root(b)
    }
}

/// Numbers, listed by group.
#[derive(Default)]
pub struct Groups {
    items: Vec<usize>,
    ends: Vec<usize>,
}

impl Groups {
    /// `group_of` gives each of so many numbers its group, or none.
    pub fn fill(&mut self, groups: usize, count: usize, group_of: impl Fn(usize) -> Option<usize>) {
        self.ends.clear();
        self.ends.resize(groups, 0);
        (0..count).filter_map(&group_of).for_each(|group| self.ends[group] += 1);
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        self.items.resize(total, 0);
        for (item, group) in (0..count).filter_map(|item| Some((item, group_of(item)?))) {
            self.items[self.ends[group]] = item;
            self.ends[group] += 1;
        }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn of(&self, group: usize) -> &[usize] {
        self.of_all(group..group + 1)
    }

    /// Those of a run of groups, which must not be empty.
    #[inline]
    pub fn of_all(&self, groups: Range<usize>) -> &[usize] {
        &self.items[self.places_of(groups)]
    }

    pub fn of_mut(&mut self, group: usize) -> &mut [usize] {
        let places = self.places_of(group..group + 1);
        &mut self.items[places]
    }

    #[inline]
    fn places_of(&self, groups: Range<usize>) -> Range<usize> {
        groups.start.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[groups.end - 1]
    }
}
