//! Taking an island's bodies and contacts out of the world.

use glam::DVec3;

use super::budget::Budget;
use super::{Island, Link, Member, Role, Surroundings};
use crate::body::Body;
use crate::collision::{Contact, Pose};
use crate::math::{max, min};
use crate::tolerance::{AT_REST, PARTING_SPEED, RECYCLING, SLOP};
use crate::world::islands::{HEAP, Members};
use crate::world::motion::{Moving, Path};

/// Square metres. A kilogram of a player has this moment of inertia, so that nothing turns it.
const UPRIGHT_MOMENT: f64 = 1e6;

impl Member {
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
        let Surroundings { bodies, pairs, contacts, .. } = *around;
        let dt = around.settings.dt();
        self.members.clear();
        self.links.clear();
        self.manifolds.clear();
        self.trail.0.clear();
        self.trail.1.clear();
        (self.is_stalled, self.carrier) = (false, None);
        (self.dynamic, self.mass) = (members.slots.len(), 0.0);
        let mut momentum = 0.0;
        for &slot in members.slots {
            let (index, moving) = (bodies.awake[slot], pairs.starts[slot].moving);
            self.members.push(Member::new(Role::Body(index), moving, dt));
            self.mass += 1.0 / moving.rigid.inverse_mass;
            momentum += moving.rigid.velocity.length() / moving.rigid.inverse_mass;
            if bodies.at(index).is_placed {
                self.unbury(around, self.members.len() - 1);
            }
        }
        for (_, pusher) in members.pushes.iter().map(|&place| pairs.pushes[place]) {
            self.load_mass(&pairs.pushers[pusher].0, Role::Pusher(pusher));
        }
        self.mean_speed = momentum / self.mass;
        self.budget = Budget::new(dt, self.dynamic, self.layers(around), self.toppling(around));
        let ground = self.guest(Role::Ground, || Moving::STILL);
        for pair in members.pairs.iter().map(|&place| &pairs.list[place]) {
            let sides =
                [0, 1].map(|side| match (pair.indices[side], pairs.slot_of(pair.indices[side])) {
                    (_, Some(slot)) if pair.is_dynamic[side] => around.islands.place_of(slot),
                    (index, _) => {
                        self.guest(Role::Body(index), || pairs.start_of(bodies, index).moving)
                    }
                });
            self.link(around, sides, &pair.contact);
        }
        for (slot, pusher) in members.pushes.iter().map(|&place| pairs.pushes[place]) {
            let (body, role) = (&pairs.pushers[pusher].0, Role::Pusher(pusher));
            let player = match self.mass_place(body, role) {
                Some(place) => place as u32,
                None => self.guest(role, || Moving::new(body, DVec3::ZERO)),
            };
            self.members[around.islands.place_of(slot) as usize].opposed += pairs.pushers[pusher].1;
            self.link(around, [around.islands.place_of(slot), player], &Contact::default());
        }
        let mut cursor = 0;
        self.first_on_the_ground = self.links.len();
        for (place, &slot) in (0..).zip(members.slots) {
            if !self.members[place as usize].is_buried {
                let kept = contacts.recall([bodies.id(bodies.awake[slot]); 2], &mut cursor);
                match kept {
                    Some(kept) => self.link(around, [place, ground], &kept.contact),
                    None => self.link(around, [place, ground], &self.in_the_air(around, place)),
                }
            }
        }
        self.load_joints(around, members, ground);
        self.budget.joints = self.joints.size();
        self.budget.is_a_net = !self.joints.is_empty() && !self.system.joints.is_direct();
        // Pairs were tracked as they were found.
        let has_moved = members.slots.iter().any(|&slot| bodies.at(bodies.awake[slot]).is_placed);
        self.track(if has_moved { 0 } else { members.pairs.len() });
        // The order matters little at rest, and a heap is chaotic anyway.
        let is_astir = || self.dynamic <= HEAP && self.fastest() > AT_REST.1;
        if (self.dynamic > 1 || members.pairs.len() > 1) && (!self.budget.is_coarse() || is_astir())
        {
            self.sort_links(members.pairs.len());
        }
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
    fn sort_links(&mut self, pairs: usize) {
        let (paired, on_the_ground) = self.links.split_at_mut(self.first_on_the_ground);
        let height = |link: &Link| {
            link.sides.map(|side| self.members[side as usize].moving.centre().y).iter().sum::<f64>()
        };
        for links in [&mut paired[..pairs], on_the_ground] {
            links.sort_unstable_by(|a, b| {
                height(b).total_cmp(&height(a)).then(a.sides.cmp(&b.sides))
            });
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
        if let Some(way) = around.ground.way_out(body, &moving.rigid.frame, &mut self.builder) {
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

    fn link(&mut self, around: &Surroundings, sides: [u32; 2], contact: &Contact) {
        let mut contact = contact.clone();
        contact.patches = self.manifolds.copy(&around.contacts.manifolds, &contact.patches);
        let [a, b] = sides.map(|side| &self.members[side as usize].moving);
        let (thinnest, coarseness) = (min(a.inner_radius, b.inner_radius), self.budget.coarseness);
        self.links.push(Link {
            sides,
            contact,
            slop: min(SLOP[0] * thinnest, SLOP[1] * coarseness),
            most_drift: min(
                RECYCLING[0] * coarseness * coarseness * coarseness * a.reach,
                RECYCLING[1] * thinnest,
            ),
            weight: ((max(a.pull, b.pull) + 1.0) / max(a.rigid.inverse_mass, b.rigid.inverse_mass))
                as f32,
            left_out: f32::MAX,
            is_urgent: false,
            old_depth: 0.0,
            is_crushing: false,
        });
    }
}
