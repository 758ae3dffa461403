//! Taking an island's bodies out of the world.

use glam::{DVec3, Vec3};

use super::budget::Budget;
use super::{Island, Member, Role, Surroundings};
use crate::body::Body;
use crate::math::{max, min};
use crate::threads::at_least;
use crate::tolerance::PARTING_SPEED;
use crate::world::islands::Members;
use crate::world::motion::{Moving, Path};
use crate::world::pairs::Start;

/// Square metres. A kilogram of a player has this moment of inertia, so that nothing turns it.
const UPRIGHT_MOMENT: f64 = 1e6;

impl Member {
    #[inline]
    fn new(role: Role, moving: Moving, dt: f64) -> Self {
        Self {
            role,
            moving,
            path: Path::default(),
            held: [DVec3::ZERO; 2],
            moments: moving.rigid.moments,
            swung: 0.0,
            speed: 0.0,
            pace: match role {
                Role::Body(_) if !moving.rigid.is_dynamic() => {
                    moving.rigid.velocity.length() + moving.tumbling() * moving.lever
                }
                _ => 0.0,
            },
            opposed: 0.0,
            allowed_energy: 0.0,
            allowance: PARTING_SPEED * dt,
            dragged: Vec3::ZERO,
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
        (self.dynamic, self.mass, self.weight) = (members.slots.len(), 0.0, 0.0);
        let (mut momentum, mut has_moved) = (0.0, false);
        for &slot in members.slots {
            let Start { id, moving, is_placed, .. } = &pairs.starts[slot];
            self.members.push(Member::new(Role::Body(id.index()), *moving, dt));
            self.mass += 1.0 / moving.rigid.inverse_mass;
            self.weight += (moving.pull + 1.0) / moving.rigid.inverse_mass;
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
        self.load_links(around, has_moved);
    }

    /// A player's mass is one more dynamic member, after the bodies.
    fn load_mass(&mut self, body: &Body, role: Role) {
        if body.is_dynamic() && self.mass_place(body, role).is_none() {
            let mut moving = Moving::new(body, DVec3::ZERO);
            moving.rigid.set_moments(DVec3::splat(UPRIGHT_MOMENT), DVec3::ONE);
            self.members.push(Member::new(role, moving, 0.0));
            self.weight += (moving.pull + 1.0) * f64::from(body.mass);
            (self.dynamic, self.mass) = (self.dynamic + 1, self.mass + f64::from(body.mass));
        }
    }

    pub(super) fn mass_place(&self, body: &Body, role: Role) -> Option<usize> {
        let members = if body.is_dynamic() { &self.members[..self.dynamic] } else { &[] };
        members.iter().rposition(|member| member.role == role)
    }

    /// The mass of its heaviest body over that of its lightest.
    pub(super) fn spread(&self) -> f64 {
        let inverses =
            || self.members[..self.dynamic].iter().map(|it| it.moving.rigid.inverse_mass);
        inverses().fold(0.0, max) / inverses().fold(f64::MAX, min)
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
}
