//! How a body turns when nothing touches it.

use glam::{Mat3, Vec3};

use crate::math::lanes::{Lanes, Matrices, Vectors};

/// The factors of Euler's equations, for principal moments of `inertia` and a substep of `h`.
#[inline(always)]
pub fn euler_rates<L: Lanes>(inertia: Vectors<L>, h: f32) -> Vectors<L> {
    let Vectors { x, y, z } = inertia;
    Vectors::new((y - z) / x, (z - x) / y, (x - y) / z) * L::splat(h)
}

/// How a free body's spin changes in a substep: Euler's equations at the midpoint, which keeps
/// both its energy and the size of its angular momentum. `axes` are its principal ones.
#[inline(always)]
pub fn precession<L: Lanes>(
    axes: &Matrices<L>,
    [inertia, rates]: [Vectors<L>; 2],
    spin: Vectors<L>,
) -> Vectors<L> {
    let own = axes.transposed().times(spin);
    let mut change = Vectors::ZERO;
    for _ in 0..3 {
        let Vectors { x, y, z } = own + change * L::splat(0.5);
        change = rates.each_times(Vectors::new(y * z, z * x, x * y));
    }
    // Three rounds fall short at great speed, where what is left must not add energy.
    let next = own + change;
    let (before, after) = (own.each_times(own).dot(inertia), next.each_times(next).dot(inertia));
    let gains = after.above(before * L::splat(1.0 + 8.0 * f32::EPSILON));
    axes.times(Vectors::choose(gains, next * (before / after).root() - own, change))
}

/// A capsule or a cylinder turns steadily about its angular momentum, and besides about its own
/// axis, by this share of its spin about that. It is exact however fast the body rolls.
#[inline(always)]
pub fn own_roll<L: Lanes>(inertia: Vectors<L>) -> L {
    L::splat(1.0) - inertia.y / inertia.x
}

/// Twice the energy of a kilogram's motion.
pub fn twice_kinetic(axes: &Mat3, inertia: Vec3, velocity: Vec3, spin: Vec3) -> f32 {
    let own = axes.transpose() * spin;
    velocity.length_squared() + (own * own).dot(inertia)
}
