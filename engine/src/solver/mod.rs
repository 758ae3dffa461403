//! Finds the impulses that make bodies' velocities obey their constraints. It knows no shapes.
//!
//! For a contact point with normal `n` and arms `r₁` and `r₂`, the speed of parting is
//! `u = n·(v₁ + ω₁×r₁ − v₂ − ω₂×r₂)`. Its impulse `λ` must satisfy
//!
//! ```text
//! λ ≥ floor,    u ≥ target,    (λ − floor)(u − target) = 0
//! ```
//!
//! and a patch's friction stays within `μ Σλ`, against the slip. Contacts are rigid: how stiff they
//! are depends on nothing.
//!
//! Each iteration is a sweep of projected Gauss-Seidel. Between sweeps the impulses are carried on
//! along the way that they have been going, by `β = |Δλₖ|² / |Δλₖ₋₁|²`. This is the nonsmooth
//! nonlinear conjugate gradient method of Silcowitz-Hansen, Niebe and Erleben (2010). Where masses
//! are far apart, `ballast` preconditions it. Sweeps that go round in a circle are under-relaxed.
//!
//! A stack that can stand is solved directly, by a `descent`. So are `joints`, after each sweep.
//! A large system is cut into `regions`.

mod ballast;
mod batch;
mod colouring;
mod constraint;
mod contact;
mod descent;
mod footing;
mod joints;
mod regions;
mod rigid;
mod sweeps;

pub use constraint::{Constraint, Friction, Row};
pub use joints::{Activity, JointRow};
pub use regions::count_regions;
pub use rigid::Rigid;

use glam::{DVec3, Mat3, Vec3};

#[cfg(target_arch = "x86_64")]
use crate::math::lanes::Avx2;
use crate::math::lanes::{Narrow, Quad};
use crate::math::max;
use ballast::Ballast;
use joints::Joints;
use regions::Part;
use sweeps::Sweeper;

/// Fewer bodies cannot fill the lanes, and are solved one constraint after another.
const FEW_BODIES: usize = 6;

/// How many sweeps are made with ballast, and without it, in turn. Fewer, and the true masses
/// are left unsettled.
const STINT: u32 = 96;
/// A solve that must have so many sweeps bears a load.
const HEAVY_BURDEN: u32 = 16;

/// Two quads that lie together, for lanes to gather.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Octet([Quad; 2]);

impl Octet {
    /// Of a body's masses.
    #[inline(always)]
    fn can_move(&self) -> bool {
        self.0[0][3] > 0.0
    }

    /// Of a body's velocity and spin.
    #[inline]
    fn is_stiller_than(&self, speed: f32) -> bool {
        self.0.as_flattened().iter().all(|part| part.abs() <= speed)
    }
}

/// When to stop.
#[derive(Clone, Copy)]
pub struct IterationBudget {
    /// A sweep that changes no speed by more than this is the last.
    pub tolerance: f32,
    /// The share of the greatest change that a first sweep makes, which is added to that.
    pub roughness: f32,
    pub least_sweeps: u32,
    pub most_sweeps: u32,
    /// The way that is up, if the bodies may be a stack that stands. No row may then have a floor.
    pub up: Option<Vec3>,
}

/// Bodies and their constraints. The last body is the one that stands still.
#[derive(Default)]
pub struct System {
    /// Linear, then angular.
    velocities: Vec<Octet>,
    /// The inverse inertia's diagonal and the inverse mass, then the rest of the inverse inertia.
    masses: Vec<Octet>,
    /// What turns the square of a change of each velocity into that of a momentum.
    weights: Vec<[f32; 2]>,
    /// The inverse mass of the lightest body.
    lightest: f32,
    /// The square of the most that the first sweep of any solve has changed a speed by.
    impact: f32,
    /// Whether the last solve ended with rows that were far from met, and only worked against each other.
    pub is_jammed: bool,
    pub constraints: Vec<Constraint>,
    pub rows: Vec<Row>,
    pub joints: Joints,
}

impl System {
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.rows.clear();
    }

    /// Adds constraints with rows of their own. What is left in the two lists is of no use.
    #[inline]
    pub fn take_in(&mut self, constraints: &mut Vec<Constraint>, rows: &mut Vec<Row>) {
        if self.constraints.is_empty() {
            std::mem::swap(&mut self.constraints, constraints);
            return std::mem::swap(&mut self.rows, rows);
        }
        let (first, shift) = (self.constraints.len(), self.rows.len());
        self.constraints.append(constraints);
        self.rows.append(rows);
        for Constraint { rows, .. } in &mut self.constraints[first..] {
            *rows = rows.start + shift..rows.end + shift;
        }
    }

    /// Their velocities are taken as seen from what moves at `drift`, which keeps rounding small.
    pub fn load<'a>(&mut self, bodies: impl Iterator<Item = &'a Rigid>, drift: DVec3) {
        self.velocities.clear();
        self.masses.clear();
        self.weights.clear();
        (self.lightest, self.impact, self.is_jammed) = (0.0, 0.0, false);
        for body in bodies {
            let mass = if body.is_dynamic() { 1.0 / body.inverse_mass } else { 0.0 };
            self.weights
                .push([mass * mass, mass * mass * body.moments.max_element()].map(|it| it as f32));
            self.lightest = max(self.lightest, body.inverse_mass as f32);
            let [linear, angular] =
                [body.velocity - drift, body.spin].map(|it| it.as_vec3().extend(0.0));
            self.velocities.push(Octet([linear.to_array(), angular.to_array()]));
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } =
                body.inverse_inertia * body.undamped[1] as f32;
            self.masses
                .push(Octet([[x.x, y.y, z.z, body.mobility() as f32], [x.y, x.z, y.z, 0.0]]));
        }
        self.velocities.push(Octet::default());
        self.masses.push(Octet::default());
        self.weights.push([0.0; 2]);
    }

    /// For a solve that goes on from the last, whose first guesses the velocities now have.
    pub fn forget_guesses(&mut self) {
        self.constraints.iter_mut().for_each(|it| it.guess = (Vec3::ZERO, Friction::ZERO));
    }

    /// Linear and angular. Zeros come out positive: the padding of a batch can change their sign.
    #[inline]
    pub fn velocity(&self, body: usize) -> [Vec3; 2] {
        self.velocities[body].0.map(|quad| Vec3::from_slice(&quad) + 0.0)
    }

    /// Whether no body has a speed or a spin of more than this.
    fn is_stiller_than(&self, speed: f32) -> bool {
        self.velocities.iter().all(|it| it.is_stiller_than(speed))
    }

    /// The square of the most that a sweep changed a momentum by, as a speed of the lightest body.
    /// Impulses that only work against each other can go on changing for ever, and do not show here.
    fn change_since(&self, history: &[[Octet; 2]]) -> f32 {
        self.change_from(history.iter().map(|[before, _]| before))
    }

    fn change_from<'a>(&self, velocities: impl Iterator<Item = &'a Octet>) -> f32 {
        let each = self.velocities.iter().zip(velocities).zip(&self.weights);
        let most = each.fold(0.0, |most, ((Octet(now), Octet(before)), weights)| {
            let squared = |part: usize| {
                Vec3::from_slice(&now[part]).distance_squared(Vec3::from_slice(&before[part]))
            };
            max(most, squared(0) * weights[0] + squared(1) * weights[1])
        });
        most * self.lightest * self.lightest
    }
}

/// Memory for solving one system after another.
#[derive(Default)]
pub struct Solver {
    sweeper: Sweeper,
    ballast: Ballast,
    lone: Vec<Part<f32>>,
    narrow: Vec<Part<Narrow>>,
    #[cfg(target_arch = "x86_64")]
    avx2: Vec<Part<Avx2>>,
}

impl Solver {
    /// Returns how many sweeps it took.
    pub fn solve(&mut self, system: &mut System, iterations: IterationBudget) -> u32 {
        if iterations.most_sweeps < 3 * STINT
            || system.joints.are_on
            || !self.ballast.is_needed(system)
        {
            return self.sweep(system, iterations);
        }
        let stint = IterationBudget { most_sweeps: STINT, ..iterations };
        let mut sweeps = self.sweep(
            system,
            IterationBudget { least_sweeps: iterations.least_sweeps.min(STINT), ..stint },
        );
        // Under a steady load, sweeps can all but stall while it still sinks.
        let mut is_due = sweeps == STINT || (sweeps > 1 && iterations.least_sweeps >= HEAVY_BURDEN);
        let stint = IterationBudget { least_sweeps: 0, up: None, ..stint };
        while is_due && sweeps + 2 * STINT <= iterations.most_sweeps {
            system.forget_guesses();
            self.ballast.load(system);
            sweeps += self.sweep(
                system,
                IterationBudget {
                    tolerance: stint.tolerance * self.ballast.damping(),
                    roughness: stint.roughness * self.ballast.damping(),
                    ..stint
                },
            );
            self.ballast.unload(system);
            let last = self.sweep(system, stint);
            (sweeps, is_due) = (sweeps + last, last == STINT);
        }
        sweeps
    }

    /// With the widest lanes that the processor has. The bits are the same whichever it is.
    fn sweep(&mut self, system: &mut System, iterations: IterationBudget) -> u32 {
        if system.constraints.is_empty() && (!system.joints.are_on || system.joints.is_direct()) {
            if system.joints.are_on {
                system.joints.start(&mut system.velocities);
                system.joints.finish();
            }
            return system.joints.are_on.into();
        }
        if system.velocities.len() <= FEW_BODIES || system.constraints.is_empty() {
            return self.sweeper.solve(&mut self.lone, system, iterations);
        }
        #[cfg(target_arch = "x86_64")]
        if Avx2::is_available() {
            return self.sweeper.solve(&mut self.avx2, system, iterations);
        }
        self.sweeper.solve(&mut self.narrow, system, iterations)
    }
}

#[cfg(test)]
mod tests;
