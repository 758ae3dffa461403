//! The substepped contact solver.
//!
//! Contacts are found once a tick. Each substep applies gravity and the last impulses, solves with a
//! push out of any overlap, moves the bodies, finds the contact points again, and solves without the
//! push so that none of it is kept as speed. Bounce comes last. The scheme is Erin Catto's "soft step".

mod batch;
mod colouring;
mod crew;
mod effort;
mod flight;
mod friction;
mod kernel;
mod link;
mod lookahead;
mod motion;
mod order;
mod packing;
mod spin;
mod stage;
mod stirs;
#[cfg(feature = "parallel")]
mod team;
mod widths;

use super::Bodies;
use super::collide::{Contact, Contacts};
use super::islands::Islands;
use super::warm_start;
use super::world::WorldSettings;
use crate::contact::{Manifolds, Outcome};
use crate::math::lanes::Lanes;
use crate::tolerance::{ROLLED_OVER, SPECULATIVE, TUMBLING};
use colouring::Colouring;
use crew::{Crew, Task};
use link::Alone;
pub(super) use motion::pay_for_lift;
use motion::{Mover, Velocity};
use order::Seats;
pub use widths::Solvers;

pub struct Solver<L: Lanes> {
    colouring: Colouring,
    crew: Crew<L>,
    #[cfg(feature = "parallel")]
    team: team::Team<L>,
}

impl<L: Lanes> Default for Solver<L> {
    fn default() -> Self {
        Self {
            colouring: Colouring::default(),
            crew: Crew::default(),
            #[cfg(feature = "parallel")]
            team: team::Team::default(),
        }
    }
}

impl<L: Lanes> Solver<L> {
    /// Moves the bodies that are awake, and leaves the impulses in `contacts`.
    pub(super) fn solve(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        islands: &Islands,
        settings: &WorldSettings,
    ) {
        let Contacts { manifolds, pairs, pushes, statics, .. } = contacts;
        if bodies.reporting > 0 {
            manifolds.outcomes.resize(manifolds.points.len(), Outcome::default());
        }
        let task = Task::new(bodies, islands, [pairs, pushes, statics], settings);
        #[cfg(feature = "parallel")]
        if let Some(call) = (self.team.call_for)(&task) {
            self.team.solve(call, &task, &mut self.colouring, manifolds);
            return finish(bodies, contacts, settings, |slot| self.team.outcome(slot));
        }
        self.load_all(&task, manifolds);
        self.crew.solve(&task, &mut Alone(manifolds));
        finish(bodies, contacts, settings, |slot| self.crew.outcome(slot));
    }

    fn load_all(&mut self, task: &Task, manifolds: &Manifolds) {
        let seats = |contact: &Contact| Some(Seats { slots: contact.slots, ..Seats::default() });
        self.colouring.colour(task);
        self.crew.load_bodies(task, 0..task.bodies.awake.len());
        self.crew.load_contacts(task, &self.colouring, manifolds, seats);
    }
}

fn finish<'a>(
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    settings: &WorldSettings,
    outcome: impl Fn(usize) -> (&'a Mover, Velocity),
) {
    warm_start::remember(bodies, contacts, |slot| &outcome(slot as usize).0.turn);
    for slot in 0..bodies.awake.len() {
        let (index, (mover, mut velocity)) = (bodies.awake[slot], outcome(slot));
        let body = &mut bodies.all[index];
        if contacts.touches_only_statics(slot) {
            mover.shed_gained_energy(&mut velocity, body, settings.gravity, settings.dt());
        }
        let reach = body.reach;
        if mover.tumble() * reach > TUMBLING || mover.tumble() > ROLLED_OVER {
            contacts.ask_second_look(slot, mover.tumble().sqrt() * reach);
        }
        // Its box was made to hold more than its margin.
        if mover.write_back(&velocity, body, settings.dt()) > SPECULATIVE as f32 {
            bodies.follow(index);
        }
    }
}

#[cfg(test)]
mod fixtures;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod ticks;
