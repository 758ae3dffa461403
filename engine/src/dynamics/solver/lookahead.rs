//! What a stage asks for before it needs it, once it is too large for the cache.

use super::batch::Batch;
use super::packing::Packed;
use super::stage::Watch;
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;
use crate::prefetch::prefetch;

/// Some 4 MB of batches. With fewer, asking costs more than it saves.
pub const MANY_CONTACTS: usize = 8_000;

#[inline(always)]
pub fn batch<L, const SIDES: usize>(
    watch: &Watch<SIDES>,
    batch: &Batch<L, SIDES>,
    packed: &Packed<L, SIDES>,
) {
    #[cfg(test)]
    crate::testing::spend("looks ahead to a batch");
    prefetch(batch);
    prefetch(&packed.patches[watch.patches.clone()]);
    prefetch(&packed.rows[watch.rows.clone()]);
}

/// `in_a_lane` gives the contact so many batches ahead. Each of a contact, its patch and its points
/// says where the next is, so each is asked for a batch before the next.
#[inline(always)]
pub fn manifold(
    in_a_lane: impl Fn(usize) -> Option<u32>,
    contacts: &[Contact],
    manifolds: &Manifolds,
) {
    let contact = |ahead| in_a_lane(ahead).map(|index| &contacts[index as usize]);
    let patch = |ahead| contact(ahead).map(|contact| &manifolds.patches[contact.patches.start]);
    contact(3).into_iter().for_each(prefetch);
    patch(2).into_iter().for_each(prefetch);
    patch(1).into_iter().for_each(|patch| prefetch(&manifolds.points[patch.points.clone()]));
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::*;
    use crate::contact::{Anchor, Point};
    use crate::dynamics::warm_start::Partner;
    use crate::testing::*;
    use crate::{Material, World};

    fn lines<T>(count: usize) -> u32 {
        (count * size_of::<T>()).div_ceil(64) as u32
    }

    #[test]
    fn a_contact_is_asked_for_three_batches_ahead_its_patch_two_and_its_points_one() {
        let mut manifolds = Manifolds::default();
        for x in 0..9_u8 {
            let point = Point::new([Anchor::CENTRE; 2], Vec3::X * f32::from(x), 0.0);
            manifolds.add(DVec3::Y, Material::default(), point);
        }
        let contacts = [Contact::new([0, 1], Partner::Static, manifolds.finish().unwrap())];
        let fetched = |only: usize| {
            let in_a_lane = |ahead| (ahead == only).then_some(0);
            count_work("fetches a line", || manifold(in_a_lane, &contacts, &manifolds))
        };
        let expected =
            [0, lines::<Point>(9), lines::<crate::contact::Patch>(1), lines::<Contact>(1)];
        assert_eq!([0, 1, 2, 3].map(fetched), expected);
    }

    /// A row of balls at rest, each touching the next.
    fn row(pairs: usize) -> World {
        world_of(&[], &Vec::from_iter((0..=pairs).map(|place| ball_at(place as f32, 0.0))))
    }

    /// What the solver alone takes of a `step`, with one lane to a batch.
    fn spent(step: &'static str, world: &mut World) -> u32 {
        let mut count = 0;
        world.step_with(&[], |_, bodies, contacts, islands, settings| {
            let mut solver = super::super::Solver::<f32>::default();
            #[cfg(feature = "parallel")]
            {
                solver.team.call_for = |_| None;
            }
            count = count_work(step, || solver.solve(bodies, contacts, islands, settings));
        });
        count
    }

    #[test]
    fn only_a_large_stage_looks_ahead_and_in_a_later_round_only_to_what_is_due() {
        assert_eq!(spent("fetches a line", &mut row(MANY_CONTACTS - 1)), 0);
        // Three times in each of four substeps, for each batch but the first.
        let whole_passes = 12 * (MANY_CONTACTS as u32 - 1);
        let mut world = row(MANY_CONTACTS);
        assert_eq!(spent("looks ahead to a batch", &mut world), whole_passes);
        world.bodies.all[0].velocity = Vec3::X;
        let more = spent("looks ahead to a batch", &mut world) - whole_passes;
        assert!((1..2_000).contains(&more), "{more}");
    }
}
