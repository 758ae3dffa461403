//! Some contacts and their bodies, taken through the substeps of a tick by one thread.

use glam::Vec3;

use super::colouring::Colouring;
use super::effort::Effort;
use super::flight::Flight;
use super::kernel::{Goal, Pass};
use super::link::{Link, Motions};
use super::motion::{Mover, Stance, Velocity};
use super::order::{Order, Seats};
use super::packing::Sources;
use super::stage::Stage;
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;
use crate::dynamics::islands::Islands;
use crate::dynamics::{Bodies, WorldSettings};
use crate::math::lanes::Lanes;
use crate::tolerance::{PAIR_SWEEPS, RECOVERY, STATIC_SWEEPS, SUBSTEP_RATE, SUBSTEPS};

/// What every crew of a tick works from.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub bodies: &'a Bodies,
    pub islands: &'a Islands,
    pub stages: [&'a [Contact]; 3],
    pub gravity: Vec3,
    substeps: u32,
    /// The length of each.
    h: f32,
}

impl<'a> Task<'a> {
    pub fn new(
        bodies: &'a Bodies,
        islands: &'a Islands,
        stages: [&'a [Contact]; 3],
        settings: &WorldSettings,
    ) -> Self {
        let substeps = SUBSTEP_RATE.div_ceil(settings.rate).max(SUBSTEPS);
        let h = 1.0 / (settings.rate * substeps) as f32;
        Self { bodies, islands, stages, gravity: settings.gravity, substeps, h }
    }
}

pub struct Crew<L: Lanes> {
    /// One for each of its bodies, then at least one that stands still, for unused lanes.
    movers: Vec<Mover>,
    flights: Vec<Flight<L>>,
    motions: Motions,
    stances: Vec<Stance>,
    order: Order,
    pairs: Stage<L, 2>,
    pushes: Stage<L, 1>,
    statics: Stage<L, 1>,
    bodies: usize,
}

impl<L: Lanes> Default for Crew<L> {
    fn default() -> Self {
        let (movers, flights, motions, stances, order) = Default::default();
        let (pairs, pushes, statics) = Default::default();
        Self { movers, flights, motions, stances, order, pairs, pushes, statics, bodies: 0 }
    }
}

/// Calls a method on each stage. Whatever is solved last has the last word, so a body is pushed by
/// others, then by players, and only then held by the map.
macro_rules! in_order {
    ($crew:ident, $passes:expr, |$stage:ident, $pass:pat_param| $action:expr) => {{
        let [for_pairs, for_pushes, for_statics] = $passes;
        {
            let ($stage, $pass) = (&mut $crew.pairs, for_pairs);
            $action;
        }
        {
            let ($stage, $pass) = (&mut $crew.pushes, for_pushes);
            $action;
        }
        {
            let ($stage, $pass) = (&mut $crew.statics, for_statics);
            $action;
        }
    }};
    ($crew:ident, |$stage:ident| $action:expr) => {
        in_order!($crew, [(); 3], |$stage, ()| $action)
    };
}

impl<L: Lanes> Crew<L> {
    /// Takes on the bodies in `slots` of the list of those awake. Its own slots count from 0.
    pub fn load_bodies(&mut self, task: &Task, slots: impl ExactSizeIterator<Item = usize>) {
        let velocities = &mut self.motions.velocities;
        self.bodies = slots.len();
        self.movers.clear();
        velocities.clear();
        self.movers.extend(slots.map(|slot| {
            let body = task.bodies.at(task.bodies.awake[slot]);
            velocities.push(Velocity::of(body));
            Mover::new(body, Effort::new(task.islands.pairs_with(slot), body.velocity.length()))
        }));
        self.take_off(task);
    }

    fn take_off(&mut self, task: &Task) {
        let flights = self.bodies.div_ceil(L::WIDTH);
        let slots = (flights * L::WIDTH).max(self.bodies + 1);
        self.movers.resize(slots, Mover::STILL);
        self.motions.velocities.resize(slots, Velocity::default());
        self.stances.resize(slots, Stance::STILL);
        self.stances[slots - 1] = Stance::STILL;
        self.flights.clear();
        L::run(
            #[inline(always)]
            || {
                for place in 0..flights {
                    let first = place * L::WIDTH;
                    self.flights.push(Flight::new(&self.movers[first..], task.gravity, task.h));
                    self.flights[place].show(&mut self.stances[first..]);
                }
            },
        );
    }

    /// Takes on the contacts that have `seats` in it.
    pub fn load_contacts(
        &mut self,
        task: &Task,
        colouring: &Colouring,
        manifolds: &Manifolds,
        seats: impl Fn(&Contact) -> Option<Seats>,
    ) {
        in_order!(self, [0, 1, 2], |stage, place| {
            let contacts = task.stages[place];
            let members = self.order.sort((contacts, &colouring.turns[place]), manifolds, &seats);
            let from = Sources { contacts, manifolds, movers: &self.movers, h: task.h };
            stage.load(members, &from, &self.stances)
        });
        self.motions.stirs.reset(self.movers.len(), colouring.turns_in_a_round);
    }

    /// Moves its bodies, and leaves the impulses in the manifolds.
    pub fn solve(&mut self, task: &Task, link: &mut dyn Link) {
        for left in (0..task.substeps).rev() {
            self.substep(task.h, left == 0, link);
            if left == 0 {
                link.write(&mut |out| {
                    in_order!(self, task.stages, |stage, list| if !stage.is_empty() {
                        stage.store(list, out)
                    })
                });
                let has_bounce = self.pairs.has_bounce()
                    || self.pushes.has_bounce()
                    || self.statics.has_bounce();
                if link.end_round(has_bounce) {
                    self.bounce(task, link);
                }
            }
            if task.bodies.reporting > 0 {
                link.write(&mut |out| {
                    in_order!(self, task.stages, |stage, list| stage.tally(list, out))
                });
            }
        }
        for (flight, movers) in
            self.flights.iter().zip(self.movers[..self.bodies].chunks_mut(L::WIDTH))
        {
            flight.land(movers);
        }
    }

    /// Where the body in one of its own slots has got to.
    pub fn outcome(&self, slot: usize) -> (&Mover, Velocity) {
        (&self.movers[slot], self.motions.velocities[slot])
    }

    fn bounce(&mut self, task: &Task, link: &mut dyn Link) {
        let [pairs, pushes, statics] = rigid_passes(Goal::Bounce, task.h);
        self.pass([pairs, pushes, Pass { lead: task.gravity * (-0.5 * task.h), ..statics }], link);
    }

    fn substep(&mut self, h: f32, is_last: bool, link: &mut dyn Link) {
        L::run(
            #[inline(always)]
            || {
                for (place, flight) in self.flights.iter().enumerate() {
                    flight.accelerate(&mut self.motions.velocities[place * L::WIDTH..]);
                }
            },
        );
        in_order!(self, |stage| stage.note_approach(&self.motions.velocities));
        in_order!(self, |stage| if !stage.is_empty() {
            stage.warm_start(&mut self.motions, link)
        });
        link.end_round(true);
        self.pass(recovering_passes(h), link);
        L::run(
            #[inline(always)]
            || {
                for (place, flight) in self.flights.iter_mut().enumerate() {
                    let first = place * L::WIDTH;
                    flight.advance(&self.movers[first..], &mut self.motions.velocities[first..], h);
                    flight.show(&mut self.stances[first..]);
                }
            },
        );
        self.pass(
            rigid_passes(Goal::Relax, h).map(|pass| Pass { after: Some(h), is_last, ..pass }),
            link,
        );
    }

    fn pass(&mut self, passes: [Pass; 3], link: &mut dyn Link) {
        self.motions.stirs.begin_pass();
        while self.round(&passes, link) {}
        link.end_pass(&mut self.motions);
    }

    /// Returns whether another is wanted.
    pub fn round(&mut self, passes: &[Pass; 3], link: &mut dyn Link) -> bool {
        in_order!(self, passes, |stage, pass| if !stage.is_empty() {
            stage.solve(&mut self.motions, &self.stances, pass, link)
        });
        link.end_round(self.motions.stirs.next_round())
    }
}

pub fn rigid_passes(goal: Goal, h: f32) -> [Pass; 3] {
    [PAIR_SWEEPS, STATIC_SWEEPS, STATIC_SWEEPS].map(|sweeps| Pass {
        goal,
        rate: 1.0 / h,
        recovery: 0.0,
        is_sprung: false,
        lead: Vec3::ZERO,
        sweeps,
        is_last: goal == Goal::Bounce,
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
