//! The substepped contact solver.
//!
//! Contacts are found once a tick. Each substep applies gravity and the last impulses, solves with a
//! push out of any overlap, moves the bodies, finds the contact points again, and solves without the
//! push so that none of it is kept as speed. Bounce comes last. The scheme is Erin Catto's "soft step".

mod batch;
mod colouring;
mod effort;
mod flight;
mod friction;
mod kernel;
mod motion;
mod packing;
mod spin;
mod stage;
mod stirs;
mod widths;

use glam::Vec3;

use super::Bodies;
use super::collide::Contacts;
use super::islands::Islands;
use super::warm_start;
use super::world::WorldSettings;
use crate::contact::Outcome;
use crate::math::lanes::Lanes;
use crate::tolerance::{
    PAIR_SWEEPS, RECOVERY, SPECULATIVE, STATIC_SWEEPS, SUBSTEP_RATE, SUBSTEPS, TUMBLING,
};
use colouring::Colouring;
use effort::Effort;
use flight::Flight;
use kernel::{Goal, Pass};
pub(super) use motion::pay_for_lift;
use motion::{Mover, Stance, Velocity};
use packing::Sources;
use stage::Stage;
use stirs::Stirs;
pub use widths::Solvers;

pub struct Solver<L: Lanes> {
    /// One for each body that is awake, then at least one that stands still, for unused lanes.
    movers: Vec<Mover>,
    flights: Vec<Flight<L>>,
    velocities: Vec<Velocity>,
    stances: Vec<Stance>,
    colouring: Colouring,
    stirs: Stirs,
    pairs: Stage<L, 2>,
    pushes: Stage<L, 1>,
    statics: Stage<L, 1>,
}

impl<L: Lanes> Default for Solver<L> {
    fn default() -> Self {
        let (movers, flights, velocities, stances, colouring, stirs) = Default::default();
        let (pairs, pushes, statics) = Default::default();
        Self { movers, flights, velocities, stances, colouring, stirs, pairs, pushes, statics }
    }
}

/// Calls a method on each stage. Whatever is solved last has the last word, so a body is pushed by
/// others, then by players, and only then held by the map.
macro_rules! in_order {
    ($solver:ident, $passes:expr, |$stage:ident, $pass:pat_param| $action:expr) => {{
        let [for_pairs, for_pushes, for_statics] = $passes;
        {
            let ($stage, $pass) = (&mut $solver.pairs, for_pairs);
            $action;
        }
        {
            let ($stage, $pass) = (&mut $solver.pushes, for_pushes);
            $action;
        }
        {
            let ($stage, $pass) = (&mut $solver.statics, for_statics);
            $action;
        }
    }};
    ($solver:ident, |$stage:ident| $action:expr) => {
        in_order!($solver, [(); 3], |$stage, ()| $action)
    };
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
        let substeps = SUBSTEP_RATE.div_ceil(settings.rate).max(SUBSTEPS);
        let h = 1.0 / (settings.rate * substeps) as f32;
        self.load(bodies, contacts, islands, settings.gravity, h);
        let Contacts { manifolds, pairs, pushes, statics, .. } = contacts;
        let lists = [&*pairs, pushes, statics];
        if bodies.reporting > 0 {
            manifolds.outcomes.resize(manifolds.points.len(), Outcome::default());
        }
        for left in (0..substeps).rev() {
            self.substep(h);
            if left == 0 {
                in_order!(self, lists, |stage, list| stage.store(list, manifolds));
                if self.pairs.has_bounce() || self.pushes.has_bounce() || self.statics.has_bounce()
                {
                    self.bounce(settings.gravity, h);
                }
            }
            if bodies.reporting > 0 {
                in_order!(self, lists, |stage, list| stage.tally(list, manifolds));
            }
        }
        for (flight, movers) in
            self.flights.iter().zip(self.movers[..bodies.awake.len()].chunks_mut(L::WIDTH))
        {
            flight.land(movers);
        }
        warm_start::remember(bodies, contacts, |slot| &self.movers[slot as usize].turn);
        self.finish(bodies, contacts, settings);
    }

    fn bounce(&mut self, gravity: Vec3, h: f32) {
        let [pairs, pushes, statics] = rigid_passes(Goal::Bounce, h);
        self.pass([pairs, pushes, Pass { lead: gravity * (-0.5 * h), ..statics }]);
    }

    fn load(
        &mut self,
        bodies: &Bodies,
        contacts: &Contacts,
        islands: &Islands,
        gravity: Vec3,
        h: f32,
    ) {
        let awake = || bodies.awake.iter().map(|&index| &bodies.all[index]);
        self.movers.clear();
        self.movers.extend(awake().enumerate().map(|(slot, body)| {
            Mover::new(body, Effort::new(islands.pairs_with(slot), body.velocity.length()))
        }));
        let flights = bodies.awake.len().div_ceil(L::WIDTH);
        let slots = (flights * L::WIDTH).max(bodies.awake.len() + 1);
        self.movers.resize(slots, Mover::STILL);
        self.velocities.clear();
        self.velocities.extend(awake().map(Velocity::of));
        self.velocities.resize(slots, Velocity::default());
        self.stances.resize(slots, Stance::STILL);
        self.stances[slots - 1] = Stance::STILL;
        self.flights.clear();
        L::run(
            #[inline(always)]
            || {
                for place in 0..flights {
                    let first = place * L::WIDTH;
                    self.flights.push(Flight::new(&self.movers[first..], gravity, h));
                    self.flights[place].show(&mut self.stances[first..]);
                }
            },
        );
        let (manifolds, movers, mut turns) = (&contacts.manifolds, &self.movers[..], 0);
        in_order!(
            self,
            [&contacts.pairs, &contacts.pushes, &contacts.statics],
            |stage, contacts| {
                stage.load(
                    &Sources { contacts, manifolds, movers, h },
                    &self.stances,
                    &mut self.colouring,
                    &mut turns,
                )
            }
        );
        self.stirs.reset(slots, turns);
    }

    fn substep(&mut self, h: f32) {
        L::run(
            #[inline(always)]
            || {
                for (place, flight) in self.flights.iter().enumerate() {
                    flight.accelerate(&mut self.velocities[place * L::WIDTH..]);
                }
            },
        );
        in_order!(self, |stage| stage.note_approach(&self.velocities));
        in_order!(self, |stage| stage.warm_start(&mut self.velocities));
        self.pass(recovering_passes(h));
        L::run(
            #[inline(always)]
            || {
                for (place, flight) in self.flights.iter_mut().enumerate() {
                    let first = place * L::WIDTH;
                    flight.advance(&self.movers[first..], &mut self.velocities[first..], h);
                    flight.show(&mut self.stances[first..]);
                }
            },
        );
        self.pass(rigid_passes(Goal::Relax, h).map(|pass| Pass { after: Some(h), ..pass }));
    }

    fn pass(&mut self, passes: [Pass; 3]) {
        self.stirs.begin_pass();
        loop {
            self.round(passes);
            if !self.stirs.next_round() {
                break;
            }
        }
    }

    fn round(&mut self, passes: [Pass; 3]) {
        in_order!(self, passes, |stage, pass| stage.solve(
            &mut self.velocities,
            &self.stances,
            &pass,
            &mut self.stirs
        ));
    }

    fn finish(&mut self, bodies: &mut Bodies, contacts: &mut Contacts, settings: &WorldSettings) {
        for slot in 0..bodies.awake.len() {
            let (index, mover) = (bodies.awake[slot], &self.movers[slot]);
            let (body, velocity) = (&mut bodies.all[index], &mut self.velocities[slot]);
            if contacts.touches_only_statics(slot) {
                mover.shed_gained_energy(velocity, body, settings.gravity, settings.dt());
            }
            let reach = body.shape.reach();
            if mover.tumble() * reach > TUMBLING {
                contacts.ask_second_look(slot, mover.tumble().sqrt() * reach);
            }
            // Its box was made to hold more than its margin.
            if mover.write_back(velocity, body, settings.dt()) > SPECULATIVE as f32 {
                bodies.follow(index);
            }
        }
    }
}

fn rigid_passes(goal: Goal, h: f32) -> [Pass; 3] {
    [PAIR_SWEEPS, STATIC_SWEEPS, STATIC_SWEEPS].map(|sweeps| Pass {
        goal,
        rate: 1.0 / h,
        recovery: 0.0,
        is_sprung: false,
        lead: Vec3::ZERO,
        sweeps,
        after: None,
    })
}

/// Pairs are a stiff damped spring and the map is rigid. A player gets out of a body by its own
/// means, so it never pushes harder for being inside one.
fn recovering_passes(h: f32) -> [Pass; 3] {
    let [pairs, pushes, statics] = rigid_passes(Goal::Recover, h);
    [
        Pass { recovery: RECOVERY, is_sprung: true, ..pairs },
        pushes,
        Pass { recovery: RECOVERY, ..statics },
    ]
}

#[cfg(test)]
mod tests;
