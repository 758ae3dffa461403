//! Taking an island's bodies and contacts out of the world.

use glam::DVec3;

use super::budget::Budget;
use super::{Island, Link, Member, Role, Surroundings};
use crate::body::Body;
use crate::collision::{Contact, Manifolds, Pose};
use crate::math::{max, min};
use crate::threads::{Run, at_least, count_shares};
use crate::tolerance::{AT_REST, PARTING_SPEED, RECYCLING, SLOP};
use crate::world::islands::{HEAP, Members};
use crate::world::motion::{Moving, Path};
use crate::world::pairs::Start;

/// Square metres. A kilogram of a player has this moment of inertia, so that nothing turns it.
const UPRIGHT_MOMENT: f64 = 1e6;

/// A link that has yet to be loaded.
pub struct Planned {
    sides: [u32; 2],
    /// The place of its pair, if it has one.
    pair: Option<u32>,
    /// Of its two centres together.
    height: f64,
}

impl Member {
    #[inline]
    fn new(role: Role, moving: Moving, dt: f64) -> Self {
        Self {
            role,
            moving,
            path: Path::default(),
            held: [DVec3::ZERO; 2],
            swung: 0.0,
            speed: 0.0,
            pace: match role {
                Role::Body(_) if !moving.rigid.is_dynamic() => {
                    moving.rigid.velocity.length() + moving.tumbling() * moving.lever
                }
                _ => 0.0,
            },
            opposed: 0.0,
            allowance: PARTING_SPEED * dt,
            room: 0.0,
            is_supported: false,
            is_buried: false,
            was_loaded: false,
            group: 0,
            is_borne: false,
        }
    }
}

impl Island {
    pub(super) fn load(&mut self, around: &Surroundings, members: Members) {
        let Surroundings { pairs, .. } = *around;
        let dt = around.settings.dt();
        self.members.clear();
        self.trail.0.clear();
        self.trail.1.clear();
        (self.is_stalled, self.carrier) = (false, None);
        (self.dynamic, self.mass) = (members.slots.len(), 0.0);
        let (mut momentum, mut has_moved) = (0.0, false);
        for &slot in members.slots {
            let Start { id, moving, is_placed, .. } = &pairs.starts[slot];
            self.members.push(Member::new(Role::Body(id.index()), *moving, dt));
            self.mass += 1.0 / moving.rigid.inverse_mass;
            momentum += moving.rigid.velocity.length() / moving.rigid.inverse_mass;
            if *is_placed {
                has_moved = true;
                self.unbury(around, self.members.len() - 1);
            }
        }
        for (_, pusher) in members.pushes.iter().map(|&place| pairs.pushes[place]) {
            self.load_mass(&pairs.pushers[pusher].0, Role::Pusher(pusher));
        }
        self.mean_speed = momentum / self.mass;
        self.budget = Budget::new(dt, self.dynamic, self.layers(around), self.toppling(around));
        let ground = self.guest(Role::Ground, || Moving::STILL);
        self.plan_links(around, members, ground);
        self.load_joints(around, members, ground);
        self.budget.joints = self.joints.size();
        self.budget.is_a_net = !self.joints.is_empty() && !self.system.joints.is_direct();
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

    fn plan_links(&mut self, around: &Surroundings, members: Members, ground: u32) {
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

    /// A player's mass is one more dynamic member, after the bodies.
    fn load_mass(&mut self, body: &Body, role: Role) {
        if body.is_dynamic() && self.mass_place(body, role).is_none() {
            let mut moving = Moving::new(body, DVec3::ZERO);
            moving.rigid.set_moments(DVec3::splat(UPRIGHT_MOMENT), DVec3::ONE);
            self.members.push(Member::new(role, moving, 0.0));
            (self.dynamic, self.mass) = (self.dynamic + 1, self.mass + f64::from(body.mass));
        }
    }

    fn mass_place(&self, body: &Body, role: Role) -> Option<usize> {
        let members = if body.is_dynamic() { &self.members[..self.dynamic] } else { &[] };
        members.iter().rposition(|member| member.role == role)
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

    /// Its height, in thicknesses of its bodies.
    fn layers(&self, around: &Surroundings) -> f64 {
        if self.dynamic == 1 {
            return 1.0;
        }
        let down = around.settings.gravity.as_dvec3().normalize_or_zero();
        let (mut lowest, mut highest, mut radii) = (f64::MAX, f64::MIN, 0.0);
        for Member { moving, .. } in &self.members {
            let depth = moving.centre().dot(down);
            (lowest, highest, radii) =
                (min(lowest, depth), max(highest, depth), radii + moving.inner_radius);
        }
        let count = self.dynamic as f64;
        min((highest - lowest) * count / (2.0 * radii) + 1.0, count)
    }

    /// In radians a second: about how fast one of its bodies would topple.
    fn toppling(&self, around: &Surroundings) -> f64 {
        let radii: f64 = self.members.iter().map(|it| it.moving.inner_radius).sum();
        (f64::from(around.settings.gravity.length()) * self.dynamic as f64 / radii).sqrt()
    }

    /// What was put part way through the map leaves by the front. Until its centre is out, it does
    /// nothing else.
    fn unbury(&mut self, around: &Surroundings, place: usize) {
        let Member { role, moving, allowance, is_buried, .. } = &mut self.members[place];
        let Some(body) = around.body(*role) else { return };
        if let Some(way) = around.ground.way_out(
            body,
            &moving.rigid.frame,
            &mut at_least(&mut self.shares, 1)[0].builder,
        ) {
            *is_buried = way.length() > *allowance;
            moving.rigid.frame.origin += way.clamp_length_max(*allowance);
            *allowance = max(*allowance - way.length(), 0.0);
            if *is_buried {
                (moving.rigid.velocity, moving.rigid.spin, moving.rigid.acceleration) =
                    Default::default();
            }
        }
    }

    /// The place of a member that is not dynamic.
    pub(super) fn guest(&mut self, role: Role, moving: impl FnOnce() -> Moving) -> u32 {
        let found = self.members[self.dynamic..].iter().position(|member| member.role == role);
        let place = found.map_or(self.members.len(), |place| self.dynamic + place);
        if found.is_none() {
            self.members.push(Member { group: u32::MAX, ..Member::new(role, moving(), 0.0) });
        }
        place as u32
    }

    /// With no contact yet.
    #[inline(always)]
    fn link(&self, sides: [u32; 2]) -> Link {
        let [a, b] = sides.map(|side| &self.members[side as usize].moving);
        let (thinnest, coarseness) = (min(a.inner_radius, b.inner_radius), self.budget.coarseness);
        Link {
            sides,
            slop: min(SLOP[0] * thinnest, SLOP[1] * coarseness),
            most_drift: min(
                RECYCLING[0] * coarseness * coarseness * coarseness * a.reach,
                RECYCLING[1] * thinnest,
            ),
            weight: ((max(a.pull, b.pull) + 1.0) / max(a.rigid.inverse_mass, b.rigid.inverse_mass))
                as f32,
            left_out: f32::MAX,
            ..Link::default()
        }
    }
}
