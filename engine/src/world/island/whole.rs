//! Bodies that touch only each other, taken as one, so that mending their error keeps their momenta.

use glam::{DMat3, DVec3};

use super::{Island, Member};
use crate::math::max;
use crate::solver::Rigid;

/// The one rigid body that has the mass and the momenta of those that contacts have pushed.
#[derive(Clone, Copy)]
pub struct Whole {
    centre: DVec3,
    velocity: DVec3,
    inertia: DMat3,
    /// Angular, about the centre.
    momentum: DVec3,
}

impl Whole {
    fn of<'a>(rigids: impl Iterator<Item = &'a Rigid> + Clone) -> Self {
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
        Self { centre, velocity, inertia, momentum }
    }

    fn spin_for(&self, momentum: DVec3) -> DVec3 {
        self.inertia.inverse() * momentum
    }
}

impl Island {
    fn pushed(&self) -> impl Iterator<Item = &Rigid> + Clone {
        self.members.iter().filter(|it| it.was_loaded).map(|it| &it.moving.rigid)
    }

    fn each_pushed(&mut self, change: impl FnMut(&mut Rigid)) {
        let pushed = self.bodies().iter_mut().filter(|it| it.was_loaded);
        pushed.map(|it| &mut it.moving.rigid).for_each(change);
    }

    /// `None` if nothing has been pushed in this tick, or something from outside has pushed.
    pub(super) fn whole(&self) -> Option<Whole> {
        let (bodies, guests) = self.members.split_at(self.dynamic);
        let is_pushed = |it: &Member| it.was_loaded;
        if guests.iter().any(is_pushed) || !bodies.iter().any(is_pushed) {
            return None;
        }
        Some(Whole::of(self.pushed()))
    }

    /// All of the bodies as one, if they have joints and nothing but a contact could change their
    /// angular momentum.
    pub(super) fn in_free_fall(&self) -> Option<Whole> {
        let rigids = self.members[..self.dynamic].iter().map(|it| &it.moving.rigid);
        let falls = [self.members[0].moving.rigid.acceleration[0], DVec3::ZERO];
        let is_free = !self.joints.is_empty()
            && !self.joints.reaches_past(self.dynamic)
            && rigids.clone().all(|it| it.acceleration == falls && it.damping == [0.0; 2]);
        is_free.then(|| Whole::of(rigids))
    }

    /// Gives back what stiffening has taken from bodies that were so as the tick began.
    pub(super) fn keep_angular_momentum(&mut self, start: Option<Whole>) {
        if let Some((start, (now, pushed))) = start.zip(self.in_free_fall().zip(self.whole())) {
            // What the limit of spin has taken cannot be given back.
            let spin = pushed.spin_for(start.momentum - now.momentum);
            let is_over = |Member { moving, was_loaded, .. }: &Member| {
                let (axis, spin) =
                    (moving.rigid.frame.axes.y_axis, (moving.rigid.spin + spin).as_vec3());
                *was_loaded
                    && moving.symmetry.capped_spin(axis.as_vec3(), spin).distance(spin) > 0.01
            };
            if self.members.iter().any(is_over) {
                return;
            }
            self.restore_angular_momentum(Whole {
                momentum: pushed.momentum + start.momentum - now.momentum,
                ..pushed
            });
        }
    }

    /// Takes `energy` from the bodies' motion within the `whole`. Returns how much that had.
    pub(super) fn take_from_within(&mut self, whole: Whole, energy: f64) -> f64 {
        let spin = whole.spin_for(whole.momentum);
        let carried = |it: &Rigid| whole.velocity + spin.cross(it.frame.origin - whole.centre);
        let own = |it: &Rigid| it.kinetic_energy(it.velocity - carried(it), it.spin - spin);
        let within: f64 = self.pushed().map(own).sum();
        if within > 0.0 {
            let scale = max(1.0 - energy / within, 0.0).sqrt();
            self.each_pushed(|rigid| {
                rigid.velocity = carried(rigid).lerp(rigid.velocity, scale);
                rigid.spin = spin.lerp(rigid.spin, scale);
            });
        }
        within
    }

    /// Moving bodies that are passing each other changes their angular momentum. This gives back
    /// what they had `before`.
    pub(super) fn restore_angular_momentum(&mut self, before: Whole) {
        let Some(now) = self.whole() else { return };
        let spin = now.spin_for(before.momentum - now.momentum);
        self.each_pushed(|rigid| {
            rigid.velocity += spin.cross(rigid.frame.origin - now.centre);
            rigid.spin += spin;
        });
    }
}
