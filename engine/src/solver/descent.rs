//! Carrying the loads of a stack down to the ground, a body at a time.
//!
//! A sweep passes a load through one body, so a tall stack sags while its sweeps catch up, and then sways.
//! But a stack that stands has a plain answer: rest. So each body, from the top down, is stopped by those
//! that bear it, and they are given the reaction. If all can be stopped the answer is exact, whatever the
//! height and the masses. If one cannot, as in an arch or a tower that topples, it is left to the sweeps.

use glam::{DMat3, DVec3, Vec2, Vec3};

use super::footing::{Footing, Site, Wrench};
use super::{Constraint, Friction, Octet, Row, System};
use crate::math::Groups;

/// Sine. Across a normal that rises less, neither body bears the other.
const LEVEL: f32 = 0.2;

#[derive(Clone, Copy, Default)]
struct Bearer {
    /// What it has been given so far.
    given: Wrench,
    /// How many constraints it has yet to be given the reaction of.
    waiting: u32,
}

#[derive(Default)]
pub struct Descent {
    /// The bodies and their masses in their own places, as the solve began.
    velocities: Vec<Octet>,
    masses: Vec<Octet>,
    bearers: Vec<Bearer>,
    /// By constraint: the body that it bears, if it bears one.
    borne: Vec<Option<u32>>,
    /// By body: the constraints that bear it.
    supports: Groups,
    /// The bodies whose loads are all known.
    ready: Vec<u32>,
    /// The answer, by constraint and by row. The rest of it is zero.
    frictions: Vec<(usize, Friction)>,
    impulses: Vec<(usize, f32)>,
    footing: Footing,
}

impl Descent {
    /// Before any sweep.
    pub fn begin(&mut self, system: &System) {
        self.velocities.clone_from(&system.velocities);
        self.masses.clone_from(&system.masses);
    }

    /// Whether every body can be brought within a `tolerance` of rest. The `system` must have the
    /// impulses that it began with.
    #[inline(never)]
    pub fn find(&mut self, system: &System, up: Vec3, tolerance: f32) -> bool {
        if system.rows.iter().any(|row| row.target > tolerance) {
            return false;
        }
        self.sort(system, up);
        self.frictions.clear();
        self.impulses.clear();
        let mut next = 0;
        while let Some(&body) = self.ready.get(next) {
            if !self.stop(body as usize, system, tolerance) {
                return false;
            }
            next += 1;
        }
        // Some are left if they bear each other in a ring.
        next == self.velocities.len()
    }

    /// Gives the `system` the answer.
    pub fn end(&self, system: &mut System) {
        system.velocities.clone_from(&self.velocities);
        system.constraints.iter_mut().for_each(|it| it.impulse = Friction::ZERO);
        system.rows.iter_mut().for_each(|row| row.impulse = 0.0);
        self.frictions.iter().for_each(|&(at, friction)| system.constraints[at].impulse = friction);
        self.impulses.iter().for_each(|&(at, impulse)| system.rows[at].impulse = impulse);
    }

    /// Finds who bears whom, and the bodies that bear none.
    fn sort(&mut self, system: &System, up: Vec3) {
        let Self { masses, bearers, borne, supports, ready, .. } = self;
        borne.clear();
        bearers.clear();
        bearers.resize(masses.len(), Bearer::default());
        for constraint @ &Constraint { bodies: [a, b], normal, .. } in &system.constraints {
            let rise = normal.dot(up);
            let sides = match [a, b].map(|it| masses[it as usize].can_move()) {
                [true, true] if rise.abs() <= LEVEL => None,
                [true, true] if rise < 0.0 => Some([b, a]),
                [true, _] => Some([a, b]),
                [false, _] => Some([b, a]),
            };
            sides.iter().for_each(|&[_, lower]| bearers[lower as usize].waiting += 1);
            borne.push(sides.map(|[upper, _]| upper));
            take_back(constraint, &system.rows[constraint.rows.clone()], bearers);
        }
        supports.fill(masses.len(), borne.len(), |index| borne[index].map(|it| it as usize));
        ready.clear();
        ready.extend((0..).zip(&*bearers).filter(|it| it.1.waiting == 0).map(|it| it.0));
    }

    /// Brings to rest a body that has all its loads, if its supports can.
    fn stop(&mut self, body: usize, system: &System, tolerance: f32) -> bool {
        let Self { velocities, masses, bearers, footing, .. } = self;
        if !masses[body].can_move() {
            return velocities[body].is_stiller_than(tolerance);
        }
        let sides_of =
            |it: &Constraint| if it.bodies[0] as usize == body { [0, 1] } else { [1, 0] };
        footing.clear();
        for &index in self.supports.of(body) {
            let constraint = &system.constraints[index];
            if constraint.slip.length() > tolerance {
                return false;
            }
            footing.add(index, system, sides_of(constraint)[0], tolerance);
        }
        let [linear, angular] = velocities[body].0.map(|it| Vec3::from_slice(&it).as_dvec3());
        let [[xx, yy, zz, inverse_mass], [xy, xz, yz, _]] =
            masses[body].0.map(|it| it.map(f64::from));
        let inverse_inertia = DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
        let own = Wrench(linear / inverse_mass, inverse_inertia.inverse() * angular);
        let Some(left) = footing.bear(own + bearers[body].given) else { return false };
        let velocity = [left.0 * inverse_mass, inverse_inertia * left.1];
        velocities[body] = Octet(velocity.map(|it| it.as_vec3().extend(0.0).to_array()));
        self.impulses.extend(footing.rows());
        for (index, impulses @ [_, rubbing]) in footing.patches() {
            let constraint = &system.constraints[index];
            let lower = sides_of(constraint)[1];
            let Bearer { given, waiting } = &mut bearers[constraint.bodies[lower] as usize];
            (*given, *waiting) =
                (*given + Site::of(constraint, lower).wrench(impulses), *waiting - 1);
            self.ready.extend((*waiting == 0).then_some(constraint.bodies[lower]));
            let (sliding, twisting) = (rubbing.truncate().as_vec2(), rubbing.z as f32);
            self.frictions.push((index, Friction { sliding, twisting, rolling: Vec2::ZERO }));
        }
        velocities[body].is_stiller_than(tolerance)
    }
}

/// Undoes what the velocities have had from a constraint: all of its impulses but the first guess.
#[inline]
fn take_back(constraint: &Constraint, rows: &[Row], bearers: &mut [Bearer]) {
    let (guessed, friction) = constraint.guess;
    let each = rows.iter().map(|row| Vec3::new(1.0, row.lever.x, row.lever.y) * row.impulse);
    let Friction { sliding, twisting, rolling } = friction + constraint.impulse * -1.0;
    let pressing = guessed - each.sum::<Vec3>() + Vec3::new(0.0, rolling.x, rolling.y);
    let impulses = [pressing.as_dvec3(), sliding.extend(twisting).as_dvec3()];
    for side in 0..if impulses == [DVec3::ZERO; 2] { 0 } else { 2 } {
        let Bearer { given, .. } = &mut bearers[constraint.bodies[side] as usize];
        *given = *given + Site::of(constraint, side).wrench(impulses);
    }
}
