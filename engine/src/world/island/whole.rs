//! Bodies that touch only each other, taken as one, so that mending their error keeps their momenta.

use glam::{DMat3, DVec3};

use super::{Island, Member};
use crate::math::max;
use crate::solver::Rigid;
use crate::world::islands::HEAP;

/// The one rigid body that has the mass and the momenta of a group of bodies that have pushed each other.
#[derive(Clone, Copy)]
pub struct Whole {
    pub group: u32,
    centre: DVec3,
    velocity: DVec3,
    inertia: DMat3,
    /// Angular, about the centre.
    momentum: DVec3,
}

impl Whole {
    fn of<'a>(group: u32, rigids: impl Iterator<Item = &'a Rigid> + Clone) -> Self {
        let mass: f64 = rigids.clone().map(|it| 1.0 / it.inverse_mass).sum();
        let mean = |of: fn(&Rigid) -> DVec3| {
            rigids.clone().map(|it| of(it) / it.inverse_mass).sum::<DVec3>() / mass
        };
        let (centre, velocity) = (mean(|it| it.frame.origin), mean(|it| it.velocity));
        let (mut inertia, mut momentum) = (DMat3::ZERO, DVec3::ZERO);
        for rigid in rigids {
            let (arm, own) = (rigid.frame.origin - centre, rigid.inertia());
            let [x, y, z] = DVec3::AXES.map(|axis| arm.cross(axis.cross(arm)) / rigid.inverse_mass);
            inertia += own + DMat3::from_cols(x, y, z);
            momentum +=
                own * rigid.spin + arm.cross(rigid.velocity - velocity) / rigid.inverse_mass;
        }
        Self { group, centre, velocity, inertia, momentum }
    }

    /// The velocity that a body would have as part of it, at this `spin`.
    fn carrying(&self, rigid: &Rigid, spin: DVec3) -> DVec3 {
        self.velocity + spin.cross(rigid.frame.origin - self.centre)
    }

    fn spin_for(&self, momentum: DVec3) -> DVec3 {
        self.inertia.inverse() * momentum
    }
}

/// Notes that these two of the `members` have pushed each other. The first so many are `dynamic`.
#[inline]
pub fn note_push(members: &mut [Member], dynamic: usize, sides: [u32; 2]) {
    let [a, b] = sides.map(|side| {
        let member = &mut members[side as usize];
        member.was_loaded = true;
        member.group
    });
    if sides[0].max(sides[1]) as usize >= dynamic {
        members.get_mut(a.min(b) as usize).into_iter().for_each(|first| first.is_borne = true);
    } else if a != b {
        members[a.min(b) as usize].is_borne |= members[a.max(b) as usize].is_borne;
        let joining = members[..dynamic].iter_mut().filter(|it| it.group == a.max(b));
        joining.for_each(|it| it.group = a.min(b));
    }
}

fn pushed(members: &[Member], group: u32) -> impl Iterator<Item = &Rigid> + Clone {
    members.iter().filter(move |it| it.is_in(group)).map(|it| &it.moving.rigid)
}

fn each_pushed(members: &mut [Member], group: u32, change: impl FnMut(&mut Rigid)) {
    members.iter_mut().filter(|it| it.is_in(group)).map(|it| &mut it.moving.rigid).for_each(change);
}

/// Turns a group as one, so that it has this angular `momentum`.
fn give_momentum(members: &mut [Member], group: u32, momentum: DVec3) {
    let now = Whole::of(group, pushed(members, group));
    let spin = now.spin_for(momentum - now.momentum);
    each_pushed(members, group, |rigid| {
        rigid.velocity += spin.cross(rigid.frame.origin - now.centre);
        rigid.spin += spin;
    });
}

impl Member {
    fn is_in(&self, group: u32) -> bool {
        self.was_loaded && self.group == group
    }
}

impl Island {
    /// Each body starts a tick in a group of its own. A heap is one group, as sorting it out would be dear.
    pub(super) fn begin_groups(&mut self) {
        if self.dynamic <= HEAP {
            (0..).zip(self.bodies()).for_each(|(place, member)| member.group = place);
        }
        self.began.clear();
        if self.falls_freely() {
            self.began.extend(self.members[..self.dynamic].iter().map(|it| it.moving.rigid));
        }
    }

    /// Lists the `wholes`, and says whether there are any. A group that something from outside has pushed is none.
    pub(super) fn find_wholes(&mut self) -> bool {
        let bodies = &self.members[..self.dynamic];
        self.wholes.clear();
        for (group, first) in
            (0..).zip(bodies).filter(|(place, it)| it.group == *place && !it.is_borne)
        {
            if first.was_loaded || (self.dynamic > HEAP && pushed(bodies, group).next().is_some()) {
                self.wholes.push(Whole::of(group, pushed(bodies, group)));
            }
        }
        !self.wholes.is_empty()
    }

    /// Whether it is of a group that something from outside has pushed.
    pub(super) fn is_borne(&self, place: usize) -> bool {
        let Member { was_loaded, group, .. } = self.members[place];
        was_loaded && self.members[group as usize].is_borne
    }

    /// Whether only a contact from outside could change the angular momentum of its groups.
    fn falls_freely(&self) -> bool {
        let mut rigids = self.members[..self.dynamic].iter().map(|it| &it.moving.rigid);
        let falls = [self.members[0].moving.rigid.acceleration[0], DVec3::ZERO];
        (!self.joints.is_empty() || (2..=HEAP).contains(&self.dynamic))
            && !self.joints.reaches_past(self.dynamic)
            && rigids.all(|it| it.acceleration == falls && it.damping == [0.0; 2])
    }

    /// Gives free bodies the angular momentum that they began the tick with. Stiffening takes some, and
    /// so does friction across a gap, where an impact had no step of its own.
    pub(super) fn keep_angular_momentum(&mut self) {
        let is_exact = self.joints.is_empty() && self.budget.can_cut();
        if is_exact || self.began.is_empty() || !self.find_wholes() {
            return;
        }
        for now @ &Whole { group, .. } in &self.wholes {
            let began = self.began.iter().zip(&self.members).filter(|it| it.1.is_in(group));
            let momentum = Whole::of(group, began.map(|it| it.0)).momentum;
            // What the limit of spin has taken cannot be given back.
            let spin = now.spin_for(momentum - now.momentum);
            let is_over = |Member { moving, .. }: &Member| {
                let spin = (moving.rigid.spin + spin).as_vec3();
                moving.symmetry.capped_spin(&moving.rigid.frame.axes, spin).distance(spin) > 0.01
            };
            if !self.members.iter().filter(|it| it.is_in(group)).any(is_over) {
                give_momentum(&mut self.members, group, momentum);
            }
        }
    }

    /// Takes from the bodies' motion within the `wholes` its share of `energy`, beside so much motion
    /// `elsewhere`. Returns how much the two had.
    pub(super) fn take_from_within(&mut self, energy: f64, elsewhere: f64) -> f64 {
        let mut within = elsewhere;
        for whole in &self.wholes {
            let spin = whole.spin_for(whole.momentum);
            let own = |it: &Rigid| {
                it.kinetic_energy(it.velocity - whole.carrying(it, spin), it.spin - spin)
            };
            within += pushed(&self.members, whole.group).map(own).sum::<f64>();
        }
        for whole in self.wholes.iter().filter(|_| within > 0.0) {
            let (scale, spin) =
                (max(1.0 - energy / within, 0.0).sqrt(), whole.spin_for(whole.momentum));
            each_pushed(&mut self.members, whole.group, |rigid| {
                rigid.velocity = whole.carrying(rigid, spin).lerp(rigid.velocity, scale);
                rigid.spin = spin.lerp(rigid.spin, scale);
            });
        }
        within
    }

    /// Of the `wholes`.
    pub(super) fn energy_of_spin(&self) -> f64 {
        self.wholes.iter().map(|it| 0.5 * it.momentum.dot(it.spin_for(it.momentum))).sum()
    }

    /// Takes a `share` of the energy of the `wholes`' spin, for when there is no other motion left to take.
    pub(super) fn take_from_spin(&mut self, share: f64) {
        for whole in self.wholes.iter().filter(|_| share > 0.0) {
            give_momentum(&mut self.members, whole.group, whole.momentum * (1.0 - share).sqrt());
        }
    }

    /// Moving bodies that are passing each other changes their angular momentum. This gives back
    /// what the `wholes` had when they were found.
    pub(super) fn restore_angular_momentum(&mut self) {
        for whole in &self.wholes {
            give_momentum(&mut self.members, whole.group, whole.momentum);
        }
    }
}
