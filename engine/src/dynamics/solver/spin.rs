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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn after_a_substep(spin: Vec3, h: f32) -> (Vec3, Vec3) {
        let (inertia, axes) =
            (Vectors::<f32>::new(2.0, 3.0, 4.0), Matrices::diagonal(Vectors::new(1.0, 1.0, 1.0)));
        (
            spin + precession(&axes, [inertia, euler_rates(inertia, h)], Vectors::splat(spin))
                .get(0),
            inertia.get(0),
        )
    }

    #[test]
    fn a_free_spin_follows_eulers_equations_at_the_midpoint() {
        let spin = Vec3::new(3.0, 2.0, 1.0);
        let (next, _) = after_a_substep(spin, 0.01);
        let Vec3 { x, y, z } = (spin + next) * 0.5;
        assert_near(
            next - spin,
            Vec3::new(-y * z / 2.0, 2.0 * z * x / 3.0, -x * y / 4.0) * 0.01,
            1e-6,
        );
    }

    #[test]
    fn the_fastest_spin_gains_no_energy_and_loses_little() {
        let mut dice = Dice::default();
        for spin in [(); 200].map(|()| dice.vector(150.0).as_vec3()) {
            let (next, inertia) = after_a_substep(spin, 1.0 / 240.0);
            let share = (next * next).dot(inertia) / (spin * spin).dot(inertia);
            assert!((0.99..1.000_002).contains(&share), "{share}");
        }
    }

    #[test]
    fn a_spin_is_left_as_it_is_unless_it_gains_more_than_rounding() {
        let (axes, mut dice) =
            (Matrices::diagonal(Vectors::<f32>::new(1.0, 1.0, 1.0)), Dice::default());
        let (inertia, rates) = (Vectors::new(2.0, 3.0, 4.0), Vectors::new(1e-9, 0.0, 0.0));
        for spin in [(); 20].map(|()| dice.vector(1.0).as_vec3()) {
            assert_eq!(
                precession(&axes, [inertia, rates], Vectors::splat(spin)).x,
                1e-9 * (spin.y * spin.z)
            );
        }
    }
}
