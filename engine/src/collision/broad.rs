//! The broad phase: the tree of boxes, and for each body that is awake a list of its neighbours.
//!
//! A list holds at least every body whose leaf overlaps the owner's, and lasts until the owner's is
//! moved or half as many more have come near. It only saves searching the tree, which answers whenever
//! there is none.

use std::ops::Range;

use glam::Vec3;

use crate::math::{Aabb, Tree};

/// A body with more neighbours has no list, so that memory cannot grow as the square of the bodies.
const LONGEST_LIST: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Broad {
    tree: Tree,
    /// By the index of the body.
    entries: Vec<Entry>,
    /// Every list, each in order of index, and what is left of old ones.
    listed: Vec<u32>,
    /// How much of that is in use.
    in_use: usize,
    /// The bodies that their new neighbours' lists do not know of yet.
    moved: Vec<u32>,
    found: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    leaf: Option<u32>,
    list: Option<Range<usize>>,
    /// The room after the list.
    spare: usize,
    has_moved: bool,
}

impl Broad {
    pub fn insert(&mut self, index: u32, bounds: Aabb) {
        if self.entries.len() <= index as usize {
            self.entries.resize(index as usize + 1, Entry::default());
        }
        self.entries[index as usize].leaf = Some(self.tree.insert(bounds, index));
        self.note_move(index);
    }

    /// Lists may go on naming it.
    pub fn remove(&mut self, index: u32) {
        if let Some(leaf) = self.entries[index as usize].leaf.take() {
            self.tree.remove(leaf);
        }
        self.drop_list(index);
    }

    /// Sees that a body's box holds `bounds`, and is not far larger than a few ticks of `travel` need.
    pub fn cover(&mut self, index: u32, bounds: Aabb, travel: Vec3) {
        let leaf = self.entries[index as usize].leaf;
        if leaf.is_some_and(|leaf| self.tree.cover(leaf, bounds, travel)) {
            self.note_move(index);
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// In order, at least every body whose box overlaps `bounds`, if the list of `owner` tells.
    pub fn neighbours(&self, owner: u32, bounds: &Aabb) -> Option<&[u32]> {
        let Entry { leaf, list, .. } = &self.entries[owner as usize];
        let tells = self.moved.is_empty() && self.tree.bounds((*leaf)?).contains(bounds);
        Some(&self.listed[list.clone().filter(|_| tells)?])
    }

    /// Brings all lists up to date, and gives one to each of `owners`.
    pub fn list_neighbours(&mut self, owners: &[u32]) {
        // Past this much searching, it is quicker to make them all again.
        let mut work_left = if self.in_use > 0 { LONGEST_LIST * self.entries.len() } else { 0 };
        while let Some(index) = self.moved.pop() {
            self.entries[index as usize].has_moved = false;
            if work_left > 0 {
                self.make_list(index);
                self.add_to_lists(index);
                work_left = work_left.saturating_sub(self.found.len());
                if work_left == 0 {
                    self.drop_all_lists();
                }
            }
        }
        for &index in owners {
            if self.entries[index as usize].list.is_none() {
                self.make_list(index);
            }
        }
    }

    fn note_move(&mut self, index: u32) {
        self.drop_list(index);
        if !std::mem::replace(&mut self.entries[index as usize].has_moved, true) {
            self.moved.push(index);
        }
    }

    fn drop_list(&mut self, index: u32) {
        self.in_use -= self.entries[index as usize].list.take().map_or(0, |list| list.len());
    }

    /// Among the neighbours that have just been found for `index`. A list with no room is dropped.
    fn add_to_lists(&mut self, index: u32) {
        for place in 0..self.found.len() {
            let other = self.found[place];
            let Entry { list: Some(list), spare, .. } = &mut self.entries[other as usize] else {
                continue;
            };
            let Err(at) = self.listed[list.clone()].binary_search(&index) else { continue };
            if *spare == 0 {
                self.drop_list(other);
                continue;
            }
            (list.end, *spare, self.in_use) = (list.end + 1, *spare - 1, self.in_use + 1);
            self.listed.copy_within(list.start + at..list.end - 1, list.start + at + 1);
            self.listed[list.start + at] = index;
        }
    }

    fn make_list(&mut self, index: u32) {
        let Some(leaf) = self.entries[index as usize].leaf else { return self.found.clear() };
        self.tree.list(self.tree.bounds(leaf), &mut self.found);
        if self.found.len() > LONGEST_LIST {
            return;
        }
        let spare = (self.found.len() / 2).min(LONGEST_LIST - self.found.len());
        if self.listed.len() + self.found.len() + spare > self.listed.capacity() {
            self.make_room();
        }
        self.found.sort_unstable();
        let start = self.listed.len();
        self.listed.extend(&self.found);
        self.in_use += self.found.len();
        let entry = &mut self.entries[index as usize];
        (entry.list, entry.spare) = (Some(start..self.listed.len()), spare);
        self.listed.resize(self.listed.len() + spare, 0);
    }

    /// Starts afresh if little is in use, since that costs no more than a tick with no lists.
    fn make_room(&mut self) {
        if self.listed.len() > 3 * self.in_use {
            self.drop_all_lists();
        }
        self.listed.reserve(4 * self.in_use + 2 * LONGEST_LIST);
    }

    fn drop_all_lists(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.list = None);
        self.listed.clear();
        self.in_use = 0;
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use quickcheck::{Gen, QuickCheck};

    use super::*;

    fn cube(at: [i8; 3], half: f64) -> Aabb {
        Aabb::around(DVec3::from_array(at.map(|part| f64::from(part) / 64.0)), DVec3::splat(half))
    }

    /// Each step puts one of 16 bodies somewhere or removes it, and may then ask for some lists.
    fn lists_agree_with_the_tree(steps: Vec<(u8, u8, [i8; 3])>) -> bool {
        let (mut broad, mut boxes) = (Broad::default(), [None; 16]);
        steps.into_iter().all(|(action, which, at)| {
            let index = u32::from(which % 16);
            let held = &mut boxes[index as usize];
            match (held.replace(cube(at, 0.5)), action % 8) {
                (None, _) => broad.insert(index, cube(at, 0.5)),
                (_, 0) => {
                    broad.remove(index);
                    *held = None;
                }
                _ => broad.cover(index, cube(at, 0.5), Vec3::ZERO),
            }
            let present = || (0..16).filter_map(|index| Some((index, boxes[index as usize]?)));
            let owners: Vec<_> = present().map(|(index, _)| index).step_by(2).collect();
            if action >= 64 {
                broad.list_neighbours(&owners);
            }
            let queries = present().flat_map(|(index, own)| [(index, own), (index, cube(at, 1.0))]);
            queries.into_iter().all(|(index, bounds)| {
                let mut found = Vec::new();
                broad.tree.list(&bounds, &mut found);
                let lacks_none = |list: &[u32]| found.iter().all(|item| list.contains(item));
                let list = broad.neighbours(index, &bounds);
                list.is_none_or(|list| list.is_sorted() && lacks_none(list))
            })
        })
    }

    #[test]
    fn no_sequence_of_changes_leaves_a_neighbour_out_of_a_list() {
        QuickCheck::new()
            .rng(Gen::from_size_and_seed(400, 1))
            .quickcheck(lists_agree_with_the_tree as fn(_) -> _);
    }

    #[test]
    fn lists_take_no_more_room_however_long_bodies_move() {
        let (mut broad, owners) = (Broad::default(), Vec::from_iter(0..40));
        owners.iter().for_each(|&index| broad.insert(index, cube([0; 3], 2.0)));
        for step in 0..4_000 {
            let bounds = cube([(step / 40 % 2) as i8 * 100, 0, 0], 2.0);
            broad.cover(step % 40, bounds, Vec3::ZERO);
            broad.list_neighbours(&owners);
            assert!(broad.listed.capacity() <= 12 * 40 * 40);
        }
        broad.list_neighbours(&owners);
        assert_eq!(broad.neighbours(0, &cube([100, 0, 0], 1.0)), Some(&owners[..]));
        assert_eq!(broad.in_use, 40 * 40);
    }

    #[test]
    fn a_body_with_too_many_neighbours_has_no_list() {
        let (mut broad, bounds) = (Broad::default(), cube([0; 3], 1.0));
        for index in 0..=LONGEST_LIST as u32 {
            broad.insert(index, bounds);
            broad.list_neighbours(&[0]);
            assert_eq!(broad.neighbours(0, &bounds).is_some(), index < LONGEST_LIST as u32);
        }
    }

    #[test]
    fn a_list_tells_nothing_outside_its_box_or_until_moves_are_taken_in() {
        let (mut broad, bounds) = (Broad::default(), cube([0; 3], 1.0));
        (0..2).for_each(|index| broad.insert(index, bounds));
        broad.list_neighbours(&[0]);
        assert_eq!((broad.neighbours(0, &bounds), broad.in_use), (Some(&[0, 1][..]), 2));
        assert_eq!(broad.neighbours(0, &bounds.grown(1.0)), None);
        broad.remove(1);
        broad.insert(2, bounds);
        assert_eq!(broad.neighbours(0, &bounds), None);
        broad.list_neighbours(&[0]);
        assert_eq!(broad.neighbours(0, &bounds), Some(&[0, 1, 2][..]));
    }

    #[test]
    fn lists_are_thrown_away_only_when_under_a_third_is_in_use() {
        for (listed, kept) in [(3_000, 3_000), (3_001, 0)] {
            let mut broad = Broad { listed: vec![0; listed], in_use: 1_000, ..Broad::default() };
            broad.make_room();
            assert!(broad.listed.len() == kept && broad.listed.capacity() >= 2 * kept);
        }
    }

    #[test]
    fn old_lists_are_left_alone_while_there_is_room_for_a_new_one() {
        for (room, length) in [(4, 100), (3, 4)] {
            let mut broad = Broad { listed: Vec::with_capacity(100), ..Broad::default() };
            broad.listed.resize(100 - room, 0);
            (0..3).for_each(|index| broad.insert(index, cube([0; 3], 1.0)));
            broad.list_neighbours(&[0]);
            assert_eq!(broad.listed.len(), length);
        }
    }
}
