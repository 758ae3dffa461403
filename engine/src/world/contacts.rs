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
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// In order of [`rank`].
    pub list: Vec<Lasting>,
    pub manifolds: Manifolds,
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

impl Contacts {
    /// The contact that was kept for two bodies, in either order. `cursor` only speeds a search
    /// that follows the one before.
    #[inline]
    pub fn recall(&self, between: [BodyId; 2], cursor: &mut usize) -> Option<&Lasting> {
        let wanted = rank(between.map(BodyId::index));
        if self.list.get(*cursor).is_none_or(|it| it.rank() > wanted) {
            *cursor = 0;
        }
        let rest = &self.list[*cursor..];
        *cursor += rest
            .iter()
            .take(8)
            .position(|it| it.rank() >= wanted)
            .unwrap_or_else(|| rest.partition_point(|it| it.rank() < wanted));
        let found = self
            .list
            .get(*cursor)
            .filter(|it| it.between == between || it.between == [between[1], between[0]]);
        *cursor = cursor.saturating_sub(usize::from(found.is_none()));
        found
    }

    pub fn forget(&mut self, id: BodyId) {
        self.list.retain(|it| !it.between.contains(&id));
    }

    pub fn forget_ground_of(&mut self, id: BodyId) {
        if let Ok(place) = self.list.binary_search_by_key(&rank([id.index(); 2]), Lasting::rank) {
            self.list.remove(place);
        }
    }

    /// For a `ground` that has changed within these boxes. The loads are kept, so a contact that the
    /// change does not touch goes on as it would have.
    pub fn find_again_near(&mut self, changed: &[Aabb], bodies: &Bodies, ground: Ground) {
        let (Self { list, manifolds }, mut builder) = (self, Builder::default());
        for Lasting { between, contact } in
            list.iter_mut().filter(|it| it.between[0] == it.between[1])
        {
            let Ok(body) = bodies.get(between[0]) else { continue };
            let reach = 1.01 * (body.colliders.reach + contact.range());
            let bounds = Aabb::around(contact.found_at(), glam::DVec3::splat(reach));
            if changed.iter().any(|it| it.overlaps(&bounds)) {
                contact.find_again((body, Partner::Ground(ground)), (&mut builder, manifolds));
            }
        }
    }

    pub fn save(&self, bodies: &Bodies, out: &mut Writer) {
        let living =
            || self.list.iter().filter(|it| it.between.iter().all(|&id| bodies.get(id).is_ok()));
        out.count(living().count());
        for Lasting { between, contact } in living() {
            between.iter().for_each(|id| out.whole(id.index()));
            contact.save(&self.manifolds, out);
        }
    }

    pub fn load(from: &mut Reader, bodies: &Bodies, ground: Ground) -> Result<Self, SnapshotError> {
        let (mut builder, mut manifolds) = (Builder::default(), Manifolds::default());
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
            let contact = Contact::load(from, (first, partner), (&mut builder, &mut manifolds))?;
            Ok(Lasting { between: indices.map(|index| bodies.id(index)), contact })
        })?;
        require(list.is_sorted_by(|a, b| a.rank() < b.rank()), "order of contacts")?;
        Ok(Self { list, manifolds })
    }
}
