//! How a body turns when nothing touches it.

use glam::{Mat3, Vec3};

/// How a free body's spin changes in a substep: Euler's equations at the midpoint, which keeps
/// both its energy and the size of its angular momentum. `axes` are its principal ones.
pub fn precession(axes: &Mat3, inertia: Vec3, spin: Vec3, h: f32) -> Vec3 {
    let own = axes.transpose() * spin;
    let rates = Vec3::new(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y)
        / inertia
        * h;
    let mut change = Vec3::ZERO;
    for _ in 0..3 {
        let middle = own + change * 0.5;
        change = rates * Vec3::new(middle.y * middle.z, middle.z * middle.x, middle.x * middle.y);
    }
    // Three rounds fall short at great speed, where what is left must not add energy.
    let energy = |spin: Vec3| (spin * spin).dot(inertia);
    let (before, after) = (energy(own), energy(own + change));
    if after > before * (1.0 + 8.0 * f32::EPSILON) {
        change = (own + change) * (before / after).sqrt() - own;
    }
    *axes * change
}

/// A capsule or a cylinder turns steadily about its angular momentum, and at this rate about its
/// own `axis` besides. That is exact however fast it rolls.
pub fn own_roll(axis: Vec3, inertia: Vec3, spin: Vec3) -> f32 {
    (1.0 - inertia.y / inertia.x) * axis.dot(spin)
}

/// Twice the energy of a kilogram's motion.
pub fn twice_kinetic(axes: &Mat3, inertia: Vec3, velocity: Vec3, spin: Vec3) -> f32 {
    let own = axes.transpose() * spin;
    velocity.length_squared() + (own * own).dot(inertia)
}
