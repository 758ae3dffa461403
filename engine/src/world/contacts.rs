//! The contacts that last from one tick to the next. A body that sleeps has none.

use super::Bodies;
use crate::body::{BodyId, BodyKind};
use crate::collision::{Builder, Contact, Ground, Manifolds, Partner};
use crate::math::Aabb;
use crate::snapshot::{Reader, SnapshotError, Writer, require};

/// A contact, and the bodies that it is between in its own order. One with the ground has its body twice.
#[derive(Clone, Debug)]
pub struct Lasting {
    pub between: [BodyId; 2],
    pub contact: Contact,
    /// The one that has its manifold.
    pub store: u32,
}

/// Manifolds, where they were made. A large island hands over all its own, which spares copying them.
/// They still hold the last step's impulses, so they are only ever read or copied.
#[derive(Clone, Debug)]
pub struct Stores {
    /// The first is common to all, and those past `used` are spare.
    list: Vec<Manifolds>,
    used: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// In no order, and with some that are no longer in force.
    pub list: Vec<Lasting>,
    /// The [`rank`] and the place of each that is, in order.
    pub ranks: Vec<(u64, usize)>,
    pub stores: Stores,
}

/// Sorts pairs of indices by the lower and then by the higher.
#[inline]
pub fn rank([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl Lasting {
    pub fn rank(&self) -> u64 {
        rank(self.between.map(BodyId::index))
    }
}

impl Default for Stores {
    fn default() -> Self {
        Self { list: vec![Manifolds::default()], used: 1 }
    }
}

impl Stores {
    pub const COMMON: u32 = 0;

    pub fn clear(&mut self) {
        self.list[..self.used].iter_mut().for_each(Manifolds::clear);
        self.used = 1;
    }

    #[inline]
    pub fn at(&self, store: u32) -> &Manifolds {
        &self.list[store as usize]
    }

    #[inline]
    pub fn common(&mut self) -> &mut Manifolds {
        &mut self.list[Self::COMMON as usize]
    }

    /// Takes `all` these, and leaves them empty. Returns the store of the first, which the rest follow.
    pub fn adopt<'a>(&mut self, all: impl Iterator<Item = &'a mut Manifolds>) -> u32 {
        let first = self.used;
        for manifolds in all {
            self.list.resize_with(self.list.len().max(self.used + 1), Manifolds::default);
            std::mem::swap(manifolds, &mut self.list[self.used]);
            self.used += 1;
        }
        first as u32
    }

    /// The same for all of the `other`'s.
    pub fn take_from(&mut self, other: &mut Self) -> u32 {
        self.adopt(other.list[..std::mem::replace(&mut other.used, 1)].iter_mut())
    }
}

impl Contacts {
    /// The contact that was kept for two bodies, in either order. `cursor` only speeds a search
    /// that follows the one before.
    #[inline]
    pub fn recall(&self, between: [BodyId; 2], cursor: &mut usize) -> Option<&Lasting> {
        let wanted = rank(between.map(BodyId::index));
        if self.ranks.get(cursor.wrapping_sub(1)).is_none_or(|it| it.0 >= wanted) {
            *cursor = 0;
        }
        let rest = &self.ranks[*cursor..];
        *cursor += (rest.iter().take(16).position(|it| it.0 >= wanted))
            .unwrap_or_else(|| rest.partition_point(|it| it.0 < wanted));
        let found = &self.list[self.ranks.get(*cursor).filter(|it| it.0 == wanted)?.1];
        (found.between == between || found.between == [between[1], between[0]]).then_some(found)
    }

    pub fn forget(&mut self, id: BodyId) {
        let is_its_own = |rank: u64| [(rank >> 32) as u32, rank as u32].contains(&id.index());
        self.ranks.retain(|it| !is_its_own(it.0));
    }

    pub fn forget_ground_of(&mut self, id: BodyId) {
        if let Ok(place) = self.ranks.binary_search_by_key(&rank([id.index(); 2]), |it| it.0) {
            self.ranks.remove(place);
        }
    }

    /// For a `ground` that has changed within these boxes. The loads are kept, so a contact that the
    /// change does not touch goes on as it would have.
    pub fn find_again_near(&mut self, changed: &[Aabb], bodies: &Bodies, ground: Ground) {
        let (mut builder, mut found) = (Builder::default(), Manifolds::default());
        for &(_, place) in self.ranks.iter().filter(|it| it.0 == rank([it.0 as u32; 2])) {
            let Lasting { between, contact, store } = &mut self.list[place];
            let Ok(body) = bodies.get(between[0]) else { continue };
            let reach = 1.01 * (body.colliders.reach + contact.range());
            let bounds = Aabb::around(contact.found_at(), glam::DVec3::splat(reach));
            if changed.iter().any(|it| it.overlaps(&bounds)) {
                found.clear();
                contact.move_to(self.stores.at(*store), &mut found);
                contact.find_again((body, Partner::Ground(ground)), (&mut builder, &mut found));
                contact.move_to(&found, self.stores.common());
                *store = Stores::COMMON;
            }
        }
    }

    pub fn save(&self, bodies: &Bodies, out: &mut Writer) {
        let all = self.ranks.iter().map(|it| &self.list[it.1]);
        let living = all.filter(|it| it.between.iter().all(|&id| bodies.get(id).is_ok()));
        out.count(living.clone().count());
        for Lasting { between, contact, store } in living {
            between.iter().for_each(|id| out.whole(id.index()));
            contact.save(self.stores.at(*store), out);
        }
    }

    pub fn load(from: &mut Reader, bodies: &Bodies, ground: Ground) -> Result<Self, SnapshotError> {
        let (mut builder, mut stores) = (Builder::default(), Stores::default());
        let list = from.list(|from| {
            let indices = [from.whole()?, from.whole()?];
            let can_move = |&index: &u32| {
                (index as usize) < bodies.all.places()
                    && bodies.all.at(index).is_some_and(|body| body.kind != BodyKind::Fixed)
            };
            require(indices.iter().all(can_move), "body of a contact")?;
            let [first, second] = indices.map(|index| bodies.at(index));
            let partner = if indices[0] == indices[1] {
                Partner::Ground(ground)
            } else {
                Partner::Body(second)
            };
            let contact = Contact::load(from, (first, partner), (&mut builder, stores.common()))?;
            let between = indices.map(|index| bodies.id(index));
            Ok(Lasting { between, contact, store: Stores::COMMON })
        })?;
        let ranks = Vec::from_iter(list.iter().map(Lasting::rank).zip(0..));
        require(ranks.is_sorted_by(|a, b| a.0 < b.0), "order of contacts")?;
        Ok(Self { list, ranks, stores })
    }
}
