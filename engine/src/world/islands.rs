//! Bodies that are joined, or may touch in a tick, form an island, which is stepped by itself and sleeps as one.

use glam::Vec3;

use super::Bodies;
use super::pairs::Pairs;
use crate::math::{Groups, Sets};
use crate::solver::count_regions;

/// An island of more bodies is a heap, which costs too much to step twice in a tick.
pub const HEAP: usize = 128;

/// An island of more bodies is coarse: it errs by more, so as to cost less.
pub const FEW: usize = 25;

/// What one island is made of.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub slots: &'a [usize],
    /// Places in the lists of [`Pairs`].
    pub pairs: &'a [usize],
    pub pushes: &'a [usize],
    pub joints: &'a [usize],
}

#[derive(Default)]
pub struct Islands {
    /// Of the slots of the bodies that are awake.
    sets: Sets,
    /// By slot. A kinematic body passes nothing on, so it is in no island.
    numbers: Vec<Option<usize>>,
    /// By slot, its place among its island's members.
    places: Vec<u32>,
    /// For each pair, the slots of those of its bodies that are dynamic. One alone is there twice.
    ends: Vec<Option<[usize; 2]>>,
    /// For each pair, the island that is stepped with it.
    owners: Vec<Option<usize>>,
    groups: [Groups; 4],
    /// By slot: the root of its set, and for a root how many that has.
    sizes: Vec<(usize, usize)>,
    centres: Vec<(Vec3, u32)>,
}

impl Islands {
    pub fn find(&mut self, bodies: &Bodies, pairs: &Pairs) {
        let count = bodies.awake.len();
        self.sets.reset(count);
        self.ends.clear();
        for pair in &pairs.list {
            let [a, b] = pair.indices.map(|index| pairs.slot_of(index));
            let [a, b] =
                [if pair.is_dynamic[0] { a } else { b }, if pair.is_dynamic[1] { b } else { a }];
            let ends = a.zip(b).map(<[usize; 2]>::from);
            self.ends.push(ends);
            if let Some(slots) = ends.filter(|_| pair.is_linked) {
                self.sets.join(slots.map(|slot| slot as u32));
            }
        }
        for (_, slots) in &pairs.joints {
            self.sets.join(slots.map(|slot| slot as u32));
        }
        if count > HEAP {
            self.widen_heaps(pairs);
        }
        let mut islands = 0;
        self.numbers.clear();
        for slot in 0..count {
            let root = self.sets.root(slot as u32) as usize;
            let is_new = root == slot && pairs.starts[slot].moving.rigid.is_dynamic();
            let number =
                if is_new { Some(islands) } else { self.numbers.get(root).copied().flatten() };
            self.numbers.push(number);
            islands += usize::from(is_new);
        }
        let Self {
            numbers,
            ends,
            owners,
            places,
            centres,
            groups: [slots, inner, pushes, joints],
            ..
        } = self;
        slots.fill(islands, count, |slot| numbers[slot]);
        // Which pairs there are that are not linked depends on their boxes, and so on the way that the
        // world faces. A coarse island takes them in all the same, as that spares stepping it again.
        owners.clear();
        owners.extend(ends.iter().zip(&pairs.list).map(|(&ends, pair)| {
            let [a, b] = ends?.map(|slot| numbers[slot]);
            a.filter(|&island| a == b && (pair.is_linked || slots.of(island).len() > FEW))
        }));
        inner.fill(islands, owners.len(), |pair| owners[pair]);
        pushes.fill(islands, pairs.pushes.len(), |push| numbers[pairs.pushes[push].0]);
        joints.fill(islands, pairs.joints.len(), |joint| numbers[pairs.joints[joint].1[0]]);
        places.resize(count, 0);
        for island in 0..islands {
            if count_regions(slots.of(island).len()) > 1 {
                sort_into_regions(slots.of_mut(island), pairs, centres);
            }
            (0..).zip(slots.of(island)).for_each(|(place, &slot)| places[slot] = place);
        }
    }

    /// A heap takes in the islands that it comes close to. Its bodies are struck so often that one would
    /// soon stray into them, and it would all be stepped again.
    fn widen_heaps(&mut self, pairs: &Pairs) {
        let Self { sets, ends, sizes, .. } = self;
        sizes.clear();
        sizes.extend((0..pairs.starts.len() as u32).map(|slot| (sets.root(slot) as usize, 0)));
        for slot in 0..sizes.len() {
            let root = sizes[slot].0;
            sizes[root].1 += 1;
        }
        let is_in_a_heap = |&slot: &usize| sizes[sizes[slot].0].1 > HEAP;
        for (slots, pair) in ends.iter().zip(&pairs.list) {
            if let Some(slots) = slots.filter(|it| pair.is_close && it.iter().any(is_in_a_heap)) {
                sets.join(slots.map(|slot| slot as u32));
            }
        }
    }

    pub fn is_in_a_heap(&self, slot: usize) -> bool {
        self.numbers
            .get(slot)
            .copied()
            .flatten()
            .is_some_and(|it| self.groups[0].of(it).len() > HEAP)
    }

    pub fn all(&self) -> impl Iterator<Item = Members<'_>> {
        (0..self.groups[0].count()).map(|island| self.members(island))
    }

    pub fn members(&self, island: usize) -> Members<'_> {
        let [slots, pairs, pushes, joints] = self.groups.each_ref().map(|groups| groups.of(island));
        Members { slots, pairs, pushes, joints }
    }

    /// Whether any has the pair at this `place` in their list.
    pub fn has_pair(&self, place: usize) -> bool {
        self.owners[place].is_some()
    }

    /// Of the bodies of the pair at a `place`, if both are dynamic.
    #[inline]
    pub fn places_of_pair(&self, place: usize) -> Option<[u32; 2]> {
        self.ends[place].filter(|[a, b]| a != b).map(|[a, b]| [self.places[a], self.places[b]])
    }

    pub fn place_of(&self, slot: usize) -> u32 {
        self.places[slot]
    }
}

/// Lists a heap's bodies so that each of the solver's regions is compact, and in order of slot.
fn sort_into_regions(slots: &mut [usize], pairs: &Pairs, centres: &mut Vec<(Vec3, u32)>) {
    let centre = |slot: usize| pairs.starts[slot].moving.centre();
    centres.clear();
    centres.extend(slots.iter().map(|&it| ((centre(it) - centre(slots[0])).as_vec3(), it as u32)));
    bisect(centres, slots.len().div_ceil(count_regions(slots.len())));
    slots.iter_mut().zip(centres).for_each(|(slot, it)| *slot = it.1 as usize);
}

/// Across the axis along which they are most spread, until the regions have this `size`.
fn bisect(centres: &mut [(Vec3, u32)], size: usize) {
    if centres.len() <= size {
        return centres.sort_unstable_by_key(|it| it.1);
    }
    let each = centres.iter().map(|it| (it.0, it.0));
    let (low, high) = each.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let (axis, middle) = ((high - low).max_position(), centres.len().div_ceil(size) / 2 * size);
    centres
        .select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = centres.split_at_mut(middle);
    bisect(left, size);
    bisect(right, size);
}
