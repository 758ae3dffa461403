//! Making an island's links, from its pairs and from the contacts that the last tick left.

use glam::DVec3;

use super::{Island, Link, Role, Surroundings};
use crate::collision::{Contact, Manifolds, Pose};
use crate::math::{max, min};
use crate::threads::{Run, at_least, count_shares};
use crate::tolerance::{AT_REST, RECYCLING, SLOP};
use crate::world::islands::{HEAP, Members};
use crate::world::motion::Moving;

/// A link that has yet to be loaded.
pub struct Planned {
    sides: [u32; 2],
    /// The place of its pair, if it has one.
    pair: Option<u32>,
    /// Of its two centres together.
    height: f64,
}

impl Island {
    /// Those that are planned. A body `has_moved` if it may not be where its pairs were found.
    pub(super) fn load_links(&mut self, around: &Surroundings, has_moved: bool) {
        self.runs = if self.is_alone { count_shares(|| self.plan.len()) } else { 1 };
        at_least(&mut self.shares, self.runs);
        self.links.resize_with(self.plan.len(), Link::default);
        self.each_run(|island, Run { first, number, items, share }| {
            share.manifolds.clear();
            share.sighting.contacts = 0;
            let mut cursor = 0;
            for (link, planned) in items.iter_mut().zip(&island.plan[first..]) {
                *link = Link { share: number as u32, ..island.link(planned.sides) };
                island.load_contact(
                    around,
                    (link, planned.pair),
                    &mut share.manifolds,
                    &mut cursor,
                );
                // Pairs were followed as they were found.
                if planned.pair.is_some() && !has_moved {
                    link.contact.correct(&mut share.manifolds);
                } else {
                    island.track_link(link, &mut share.manifolds);
                }
                share.sighting.contacts += usize::from(link.contact.is_near());
            }
        });
        if self.dynamic > HEAP {
            self.budget.contacts = self.shares().iter().map(|it| it.sighting.contacts).sum();
        }
    }

    pub(super) fn plan_links(&mut self, around: &Surroundings, members: Members, ground: u32) {
        let Surroundings { bodies, pairs, islands, .. } = *around;
        self.plan.clear();
        for &place in members.pairs {
            let sides = islands.places_of_pair(place).unwrap_or_else(|| {
                let pair = &pairs.list[place];
                [0, 1].map(|side| match (pair.indices[side], pairs.slot_of(pair.indices[side])) {
                    (_, Some(slot)) if pair.is_dynamic[side] => islands.place_of(slot),
                    (index, _) => {
                        self.guest(Role::Body(index), || pairs.start_of(bodies, index).moving)
                    }
                })
            });
            self.plan.push(Planned { sides, pair: Some(place as u32), height: 0.0 });
        }
        for (slot, pusher) in members.pushes.iter().map(|&place| pairs.pushes[place]) {
            let (body, role) = (&pairs.pushers[pusher].0, Role::Pusher(pusher));
            let player = match self.mass_place(body, role) {
                Some(place) => place as u32,
                None => self.guest(role, || Moving::new(body, DVec3::ZERO)),
            };
            self.members[islands.place_of(slot) as usize].opposed += pairs.pushers[pusher].1;
            self.plan.push(Planned {
                sides: [islands.place_of(slot), player],
                pair: None,
                height: 0.0,
            });
        }
        self.first_on_the_ground = self.plan.len();
        let unburied =
            (0..members.slots.len() as u32).filter(|&it| !self.members[it as usize].is_buried);
        self.plan.extend(unburied.map(|it| Planned {
            sides: [it, ground],
            pair: None,
            height: 0.0,
        }));
        // The order matters little at rest, and a heap is chaotic anyway.
        let is_astir = || self.members.iter().any(|it| it.moving.speed() > AT_REST.1);
        if (self.dynamic > 1 || members.pairs.len() > 1)
            && (!self.budget.is_coarse() || (self.dynamic <= HEAP && is_astir()))
        {
            self.sort_plan(members.pairs.len());
        }
    }

    /// Gives a link what was kept or found for it, if anything was.
    #[inline(always)]
    fn load_contact(
        &self,
        around: &Surroundings,
        (link, pair): (&mut Link, Option<u32>),
        manifolds: &mut Manifolds,
        cursor: &mut usize,
    ) {
        let Surroundings { bodies, pairs, contacts, .. } = *around;
        let (contact, from) = match (pair, link.sides.map(|it| self.members[it as usize].role)) {
            (Some(place), _) => {
                let pair = &pairs.list[place as usize];
                (&pair.contact, pairs.manifolds_of(pair, contacts))
            }
            (None, [Role::Body(index), Role::Ground]) => {
                match contacts.recall([bodies.id(index); 2], cursor) {
                    Some(kept) => (&kept.contact, contacts.stores.at(kept.store)),
                    None => return link.contact = self.in_the_air(around, link.sides[0]),
                }
            }
            _ => return,
        };
        link.contact.clone_from(contact);
        link.contact.move_to(from, manifolds);
    }

    /// The contact with the ground of a body that has none. Most such bodies are nowhere near it.
    #[inline]
    fn in_the_air(&self, around: &Surroundings, place: u32) -> Contact {
        let moving = &self.members[place as usize].moving;
        let room =
            moving.speed() * around.settings.dt() + 2.0 * moving.path(around.settings.dt()).stray;
        if !around.ground.is_clear_of(moving.centre(), moving.reach + room) {
            return Contact::default();
        }
        Contact::apart(&Pose { position: moving.centre(), rotation: moving.rigid.rotation }, room)
    }

    /// From the top down. Impacts with friction can have several answers, and the order of the links
    /// picks one: it must not be that in which bodies were added.
    fn sort_plan(&mut self, pairs: usize) {
        for Planned { sides, height, .. } in &mut self.plan {
            *height = sides.map(|side| self.members[side as usize].moving.centre().y).iter().sum();
        }
        let (paired, on_the_ground) = self.plan.split_at_mut(self.first_on_the_ground);
        for links in [&mut paired[..pairs], on_the_ground] {
            links
                .sort_unstable_by(|a, b| b.height.total_cmp(&a.height).then(a.sides.cmp(&b.sides)));
        }
    }

    /// With no contact yet.
    #[inline(always)]
    fn link(&self, sides: [u32; 2]) -> Link {
        let [a, b] = sides.map(|side| &self.members[side as usize].moving);
        let (thinnest, coarseness) = (min(a.inner_radius, b.inner_radius), self.budget.coarseness);
        let slop = min(SLOP[0] * thinnest, SLOP[1] * coarseness);
        Link {
            sides,
            slop,
            most_drift: min(
                RECYCLING[0] * coarseness * coarseness * coarseness * a.reach,
                min(RECYCLING[1] * thinnest, RECYCLING[2] * slop),
            ),
            weight: ((max(a.pull, b.pull) + 1.0) / max(a.rigid.inverse_mass, b.rigid.inverse_mass))
                as f32,
            left_out: f32::MAX,
            ..Link::default()
        }
    }
}
