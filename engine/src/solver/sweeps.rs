//! Sweeping a system until it has converged.

use super::batch::{Momentum, Packing};
use super::colouring::Colouring;
use super::descent::Descent;
use super::regions::{Part, Regions, each_part};
use super::{IterationBudget, Octet, System};
use crate::math::lanes::{Lanes, Narrow};
use crate::math::max;
use crate::threads::at_least;

/// A solve has stalled if, after so many sweeps, the square of what one changes a speed by is this share
/// of the tolerance's. Its impulses may still grow, as wedged rows press ever harder on each other.
const STALL: (u32, f32) = (64, 1e-4);

/// Sweeps go round in a circle if so many of them have gone no further than so many times the last.
/// A load moves the centre of friction, and friction can then move the load by more.
const CIRCLE: (u32, f32) = (16, 2.0);
/// Past this, sweeps would take too long to get anywhere.
const LEAST_RELAXATION: f32 = 1.0 / 16.0;

#[derive(Default)]
pub struct Sweeper {
    regions: Regions,
    colouring: Colouring,
    /// For each body, its velocity before this sweep, and the way that it has been going.
    history: Vec<[Octet; 2]>,
    /// The velocities when it was last asked whether sweeps go round in a circle.
    mark: Vec<Octet>,
    descent: Descent,
}

impl Sweeper {
    /// Returns how many sweeps it took.
    pub fn solve<L: Lanes>(
        &mut self,
        parts: &mut Vec<Part<L>>,
        system: &mut System,
        iterations: IterationBudget,
    ) -> u32 {
        if iterations.up.is_some() {
            self.descent.begin(system);
        }
        self.regions.cut(system, &mut self.colouring);
        let parts = at_least(parts, 2 * self.regions.count - 1);
        self.history.clear();
        self.history.resize(system.velocities.len(), Default::default());
        self.pack(parts, system);
        if system.joints.are_on {
            system.joints.start(&mut system.velocities);
        }
        let Some(sweeps) = self.iterate(parts, system, iterations) else {
            self.regions.join(system);
            self.descent.end(system);
            return 1;
        };
        if system.joints.are_on {
            system.joints.finish();
        }
        parts.iter().for_each(|part| part.batches.unpack(system));
        self.regions.join(system);
        sweeps
    }

    #[inline]
    fn pack<L: Lanes>(&mut self, parts: &mut [Part<L>], system: &mut System) {
        let (System { velocities, masses, constraints, rows, .. }, regions) =
            (system, &self.regions);
        each_part(
            parts,
            (velocities, &mut self.history),
            #[inline(always)]
            |part, span| {
                let masses = &masses[span.first..];
                let cut = (regions.count > 1).then(|| regions.seats(&span));
                let seat_of = move |body: u32| cut.map_or(body, |seat_of| seat_of(body));
                let packing = Packing { constraints, rows, masses, seat_of };
                part.batches.pack(&packing, self.colouring.colours(span.part), span.velocities);
            },
        );
    }

    #[inline]
    fn iterate<L: Lanes>(
        &mut self,
        parts: &mut [Part<L>],
        system: &mut System,
        iterations: IterationBudget,
    ) -> Option<u32> {
        let memory = (&mut self.history[..], &mut self.mark, &mut self.descent);
        if let [part] = parts {
            return L::run(
                #[inline(always)]
                || {
                    converge(
                        system,
                        memory,
                        iterations,
                        #[inline(always)]
                        |system, history, momentum| {
                            carry_on(&mut system.velocities, history, momentum);
                            part.batches.sweep(&mut system.velocities, &system.masses, momentum)
                        },
                    )
                },
            );
        }
        converge(system, memory, iterations, |system, history, momentum| {
            let masses = &system.masses;
            each_part(
                parts,
                (&mut system.velocities, history),
                #[inline(always)]
                |part, span| {
                    carry_on(span.velocities, span.history, momentum);
                    part.swept =
                        part.batches.sweep(span.velocities, &masses[span.first..], momentum);
                },
            );
            parts.iter().fold((0.0, 0.0), |all, it| (all.0 + it.swept.0, max(all.1, it.swept.1)))
        })
    }
}

/// `sweep` does one of the contacts, and returns what their batches do. Returns how many that took,
/// unless the `descent` has the answer.
#[inline(always)]
fn converge(
    system: &mut System,
    (history, mark, descent): (&mut [[Octet; 2]], &mut Vec<Octet>, &mut Descent),
    iterations: IterationBudget,
    mut sweep: impl FnMut(&mut System, &mut [[Octet; 2]], Momentum) -> (f32, f32),
) -> Option<u32> {
    let (mut momentum, mut last, mut sweeps) = (Momentum::RESTART, 0.0, 0);
    loop {
        #[cfg(test)]
        crate::testing::spend("sweeps");
        let (mut change, mut worst) = sweep(system, history, momentum);
        // Joints that have just been settled stay so, if no contact has stirred them.
        if system.joints.are_on && !(sweeps == 0 && change == 0.0 && system.joints.is_direct()) {
            let found = system.joints.sweep(&mut system.velocities, momentum);
            (change, worst) = (change + found.0, max(worst, found.1));
        }
        if sweeps == 0 {
            system.impact = max(system.impact, worst);
        }
        sweeps += 1;
        let tolerance = iterations.tolerance + iterations.roughness * system.impact.sqrt();
        // Once there is work to do it is done well, or a slow sway would soon call for more.
        let within = tolerance * if sweeps <= iterations.least_sweeps.max(1) { 1.0 } else { 0.5 };
        // A relaxed sweep shows only that share of what is left to do.
        let enough = within * momentum.relaxation;
        let is_near = worst <= 1e4 * enough * enough;
        let has_converged = || {
            worst <= enough * enough
                || (is_near && system.change_since(history) <= enough * enough)
                || (sweeps >= STALL.0 && system.change_since(history) <= STALL.1 * enough * enough)
        };
        // What is at rest, and is asked for nothing more, needs no proof.
        let may_stop = sweeps >= iterations.least_sweeps
            || (sweeps == 1
                && system.rows.iter().all(|row| row.target <= iterations.tolerance)
                && system.is_stiller_than(iterations.tolerance));
        if sweeps >= iterations.most_sweeps || (may_stop && has_converged()) {
            system.is_jammed = !is_near && sweeps >= STALL.0;
            return Some(sweeps);
        }
        if sweeps == 1
            && iterations.up.is_some_and(|up| descent.find(system, up, iterations.tolerance))
        {
            return None;
        }
        let mut relaxation = momentum.relaxation;
        if sweeps % CIRCLE.0 == 0 {
            let stride = system.change_since(history);
            if sweeps > CIRCLE.0 && system.change_from(mark.iter()) < CIRCLE.1 * CIRCLE.1 * stride {
                // So small a circle is rounding, among rows that are wedged.
                if may_stop && sweeps >= STALL.0 && stride <= within * within {
                    return Some(sweeps);
                }
                (relaxation, last) = (max(0.5 * relaxation, LEAST_RELAXATION), 0.0);
            }
            mark.clone_from(&system.velocities);
        }
        let onward = if change < last { Momentum::of(change / last) } else { Momentum::RESTART };
        (momentum, last) = (Momentum { relaxation, ..onward }, change);
    }
}

/// Does to the velocities what the next sweep will do to each impulse before it solves for it.
#[inline(always)]
fn carry_on(velocities: &mut [Octet], history: &mut [[Octet; 2]], momentum: Momentum) {
    for (Octet(velocity), [Octet(before), Octet(way)]) in velocities.iter_mut().zip(history) {
        for part in 0..2 {
            let [now, last] = [velocity[part], before[part]].map(Narrow::from);
            let onward = Narrow::from(way[part]) * momentum.beta;
            way[part] = (onward + (now - last) * momentum.kept).to_array();
            velocity[part] = (now + onward).to_array();
            before[part] = velocity[part];
        }
    }
}
