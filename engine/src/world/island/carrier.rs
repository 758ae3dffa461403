//! The kinematic body that an island rides, such as a lift, a train or a turntable.
//!
//! Whether bodies are at rest, and whether they have gained energy, are judged from their speeds. Those
//! are taken from the carrier, so a stack stands on it as it does on the ground.

use glam::DVec3;

use super::{Island, Link, Role};
use crate::solver::Rigid;
use crate::world::motion::Moving;

impl Rigid {
    /// The velocity and the spin that `rider` would have if it were fixed to this.
    pub(super) fn seat_of(&self, rider: &Rigid) -> [DVec3; 2] {
        [self.velocity + self.spin.cross(rider.frame.origin - self.frame.origin), self.spin]
    }
}

impl Island {
    /// It has one if all that it touches or is joined to is under way, and moves as one. Players do not count.
    /// The manifolds must be true: the gap of one that is not is left out of a snapshot.
    pub(super) fn find_carrier(&mut self) {
        if self.members.len() == self.dynamic + 1 {
            return;
        }
        let touches =
            |link: &&Link| link.contact.is_near() && f64::from(link.contact.gap()) <= link.slop;
        let touched =
            self.links.iter().filter(touches).map(|link| link.sides[0].max(link.sides[1]));
        let joined = if self.joints.is_empty() { &[] } else { self.system.joints.joined() };
        let guests = touched.chain(joined.iter().copied()).map(|it| it as usize);
        let mut guests = guests
            .filter(|&it| it >= self.dynamic && !matches!(self.members[it].role, Role::Pusher(_)));
        let rigid = |place: usize| &self.members[place].moving.rigid;
        self.carrier = guests.next().filter(|&first| {
            let moves_with_it =
                |it| rigid(first).seat_of(rigid(it)) == [rigid(it).velocity, rigid(it).spin];
            self.members[first].moving.speed() > 0.0 && guests.all(moves_with_it)
        });
    }

    #[inline]
    pub(super) fn carrier(&self) -> Option<&Rigid> {
        self.carrier.map(|place| &self.members[place].moving.rigid)
    }

    /// The velocity of the frame in which it is solved.
    #[inline]
    pub(super) fn drift(&self) -> DVec3 {
        self.carrier().map_or(DVec3::ZERO, |it| it.velocity)
    }

    /// A body's velocity and spin, as seen from the carrier.
    #[inline]
    pub(super) fn motion_aboard(&self, rigid: &Rigid) -> [DVec3; 2] {
        let Some(carrier) = self.carrier() else { return [rigid.velocity, rigid.spin] };
        let [velocity, spin] = carrier.seat_of(rigid);
        [rigid.velocity - velocity, rigid.spin - spin]
    }

    #[inline]
    pub(super) fn speed_aboard(&self, moving: &Moving) -> f64 {
        let [velocity, spin] = self.motion_aboard(&moving.rigid);
        velocity.length() + spin.length() * moving.reach
    }

    #[inline]
    pub(super) fn kinetic_energy_aboard(&self, rigid: &Rigid) -> f64 {
        let [velocity, spin] = self.motion_aboard(rigid);
        rigid.kinetic_energy(velocity, spin)
    }

    /// Potential in the body's own free acceleration, and in the centrifugal force of the carrier's spin.
    /// With the kinetic energy aboard it makes Jacobi's integral, which the carrier's pushes do not change.
    #[inline]
    pub(super) fn potential_energy_aboard(&self, rigid: &Rigid) -> f64 {
        let (fall, place) = (rigid.acceleration[0], rigid.frame.origin);
        let Some(carrier) = self.carrier() else { return -fall.dot(place) / rigid.inverse_mass };
        // The still air is a steady wind aboard.
        let (fall, [velocity, spin]) =
            (fall - carrier.velocity * rigid.damping[0], carrier.seat_of(rigid));
        -fall.dot(place - carrier.frame.origin) / rigid.inverse_mass
            - rigid.kinetic_energy(velocity - carrier.velocity, spin)
    }

    /// Whether the carrier's spin does work on a body even so: against the air, or by tipping it.
    pub(super) fn is_worked_aboard(&self, rigid: &Rigid) -> bool {
        self.carrier().filter(|it| it.spin != DVec3::ZERO).is_some_and(|carrier| {
            rigid.damping != [0.0; 2] || carrier.spin.cross(rigid.acceleration[0]) != DVec3::ZERO
        })
    }
}
