//! Moving bodies through the substeps of a tick, one to a lane.

use glam::Quat;

use super::batch::WideVelocity;
use super::motion::{Mover, Stance, Velocity};
use super::spin::{euler_rates, own_roll, precession};
use crate::limits::{MAX_SPEED, MAX_SPIN};
use crate::math::lanes::{Lanes, Matrices, Rotations, Vectors, each_lane, gather_vectors};
use crate::shape::Symmetry;

/// The lanes of as many [`Mover`]s, whose fields say what these mean.
pub struct Flight<L: Lanes> {
    shift: Vectors<L>,
    turned: Rotations<L>,
    rolled: L,
    turn: Matrices<L>,
    start_axes: Matrices<L>,
    axes: Matrices<L>,
    inverse_mass: L,
    unit_inertia: Vectors<L>,
    /// About its own axes.
    inverse_moments: Vectors<L>,
    euler_rates: Vectors<L>,
    own_roll: L,
    /// What gravity and forces add to its velocity and its spin in a substep, and what damping
    /// then divides them by.
    gains: [Vectors<L>; 2],
    dampers: [L; 2],
    is_damped: bool,
    /// The lanes that are harder to turn about some axes than others, those of them that have no
    /// axis of symmetry, and those whose axes matter at all.
    is_lopsided: L::Mask,
    precesses: L::Mask,
    has_axes: L::Mask,
    is_cylinder: L::Mask,
}

impl<L: Lanes> Flight<L> {
    #[inline(always)]
    pub fn new(movers: &[Mover], gravity: glam::Vec3, h: f32) -> Self {
        let movers = &movers[..L::WIDTH];
        let (x, inverse_mass) =
            gather_vectors(|lane| (movers[lane].start_axes.x_axis, movers[lane].inverse_mass));
        let (y, linear_damping) =
            gather_vectors::<L>(|lane| (movers[lane].start_axes.y_axis, movers[lane].damping[0]));
        let (z, angular_damping) =
            gather_vectors::<L>(|lane| (movers[lane].start_axes.z_axis, movers[lane].damping[1]));
        let (unit_inertia, _) = gather_vectors::<L>(|lane| (movers[lane].unit_inertia, 0.0));
        let (force, _) = gather_vectors(|lane| (movers[lane].drive[0], 0.0));
        let (torque, _) = gather_vectors::<L>(|lane| (movers[lane].drive[1], 0.0));
        let lanes_with = |test: fn(&Mover) -> bool| {
            movers.iter().rev().fold(0, |bits, mover| bits << 1 | u32::from(test(mover)))
        };
        let is_lopsided = L::mask(lanes_with(Mover::is_lopsided));
        let rolls = L::mask(lanes_with(|mover| mover.symmetry == Symmetry::AboutY));
        let (axes, one, step) = (Matrices([x, y, z]), L::splat(1.0), L::splat(h));
        let Vectors { x, y, z } = unit_inertia;
        let pull = Vectors::splat(gravity) + force;
        Self {
            shift: Vectors::ZERO,
            turned: Rotations::splat(Quat::IDENTITY),
            rolled: L::ZERO,
            turn: Matrices::diagonal(Vectors::new(one, one, one)),
            start_axes: axes,
            axes,
            inverse_mass,
            unit_inertia,
            inverse_moments: Vectors::new(inverse_mass / x, inverse_mass / y, inverse_mass / z),
            euler_rates: euler_rates(unit_inertia, h),
            own_roll: L::choose(rolls, own_roll(unit_inertia), L::ZERO),
            gains: [
                Vectors::choose(inverse_mass.above(L::ZERO), pull * step, Vectors::ZERO),
                torque * step,
            ],
            dampers: [one + step * linear_damping, one + step * angular_damping],
            is_damped: L::any((linear_damping + angular_damping).above(L::ZERO)),
            is_lopsided,
            precesses: is_lopsided & L::mask(lanes_with(|mover| mover.symmetry == Symmetry::None)),
            has_axes: is_lopsided | rolls,
            is_cylinder: L::mask(lanes_with(Mover::is_cylinder)),
        }
    }

    #[inline(always)]
    pub fn accelerate(&self, velocities: &mut [Velocity]) {
        let velocities = &mut velocities[..L::WIDTH];
        let WideVelocity { mut linear, mut angular } =
            WideVelocity::gather(velocities, |lane| lane);
        if L::any(self.precesses) {
            let change = precession(&self.axes, [self.unit_inertia, self.euler_rates], angular);
            angular = Vectors::choose(self.precesses, angular + change, angular);
        }
        linear += self.gains[0];
        angular += self.gains[1];
        if self.is_damped {
            (linear, angular) = (linear / self.dampers[0], angular / self.dampers[1]);
        }
        WideVelocity { linear, angular }.scatter(velocities, |lane| lane);
    }

    #[inline(always)]
    pub fn advance(&mut self, movers: &[Mover], velocities: &mut [Velocity], h: f32) {
        let (velocities, step) = (&mut velocities[..L::WIDTH], L::splat(h));
        let WideVelocity { linear, mut angular } = self.capped(movers, velocities);
        self.shift += linear * step;
        let axis = self.axes.0[1];
        let roll = self.own_roll * axis.dot(angular);
        self.turned = self.turned.turned((angular - axis * roll) * step);
        self.rolled += roll * step;
        self.turn = self.turned.matrices();
        if L::any(self.has_axes) {
            let axes = self.turn.times_each(&self.start_axes);
            self.axes = Matrices::choose(self.has_axes, &axes, &self.axes);
            angular += (self.axes.0[1] - axis) * roll;
        }
        if L::any(self.is_cylinder) {
            let (swing, is_sure) = Rotations::between(self.start_axes.0[1], self.axes.0[1]);
            self.turn = Matrices::choose(self.is_cylinder & is_sure, &swing.matrices(), &self.turn);
        }
        WideVelocity { linear, angular }.scatter(velocities, |lane| lane);
    }

    /// Few bodies are near a limit, so those that are get looked at one by one.
    #[inline(always)]
    fn capped(&self, movers: &[Mover], velocities: &[Velocity]) -> WideVelocity<L> {
        let mut wide = WideVelocity::gather(velocities, |lane| lane);
        let is_slow = L::splat(MAX_SPEED * MAX_SPEED).above(wide.linear.dot(wide.linear))
            & L::splat(MAX_SPIN * MAX_SPIN).above(wide.angular.dot(wide.angular));
        for lane in each_lane(L::bits(!is_slow)) {
            #[cfg(test)]
            crate::testing::spend("caps a lane");
            let [linear, angular] =
                movers[lane].capped(self.axes.0[1].get(lane), &velocities[lane]);
            wide.linear.set(lane, linear);
            wide.angular.set(lane, angular);
        }
        wide
    }

    #[inline(always)]
    pub fn show(&self, stances: &mut [Stance]) {
        let mut inverse_inertia = Matrices::diagonal(self.inverse_moments);
        if L::any(self.is_lopsided) {
            let (Matrices([x, y, z]), own) = (self.axes, self.inverse_moments);
            let turned =
                Matrices([x * own.x, y * own.y, z * own.z]).times_each(&self.axes.transposed());
            inverse_inertia = Matrices::choose(self.is_lopsided, &turned, &inverse_inertia);
        }
        let stances = &mut stances[..L::WIDTH];
        for (place, shift) in [self.shift.x, self.shift.y, self.shift.z].into_iter().enumerate() {
            let (Vectors { x: a, y: b, z: c }, Vectors { x, y, z }) =
                (self.turn.0[place], inverse_inertia.0[place]);
            L::scatter_two(
                [[a, b, c, shift], [x, y, z, self.inverse_mass]],
                #[inline(always)]
                |lane, quads| {
                    stances[lane].0[place] = quads;
                },
            );
        }
    }

    /// Tells each mover where it has got to.
    pub fn land(&self, movers: &mut [Mover]) {
        for (lane, mover) in movers.iter_mut().enumerate() {
            (mover.shift, mover.rolled) = (self.shift.get(lane), self.rolled.get(lane) + 0.0);
            (mover.turn, mover.axes) = (self.turn.get(lane), self.axes.get(lane));
            mover.turned =
                Quat::from_array(self.turned.get(lane).to_array().map(|part| part + 0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use glam::{DVec3, Vec3};

    use super::super::effort::Effort;
    use crate::dynamics::Body;
    use crate::math::lanes::Narrow;
    use crate::{BodyDef, Shape};

    /// Each after 0.01 s.
    fn flown(shapes: [Shape; 4], motions: [[Vec3; 2]; 4]) -> [Mover; 4] {
        let mut movers =
            shapes.map(|shape| Mover::new(&Body::new(&BodyDef::new(shape)).unwrap(), Effort::NONE));
        let mut flight = Flight::<Narrow>::new(&movers, Vec3::ZERO, 0.01);
        flight.advance(
            &movers,
            &mut motions.map(|[linear, angular]| Velocity::new(linear, angular)),
            0.01,
        );
        flight.land(&mut movers);
        movers
    }

    #[test]
    fn each_lane_is_held_to_the_limits_by_itself() {
        let motions = [(600.0, 0.0), (0.0, 300.0), (400.0, 100.0), (0.0, 0.0)];
        let movers = flown(
            [(); 4].map(|()| Shape::cuboid(Vec3::ONE).unwrap()),
            motions.map(|(speed, spin)| [Vec3::X * speed, Vec3::Y * spin]),
        );
        assert_near(movers.map(|it| it.shift.x), [5.0, 0.0, 4.0, 0.0], 1e-6);
        assert_near(movers.map(|it| it.turned.w), [1.0, libm::cos(1.0), libm::cos(0.5), 1.0], 1e-6);
    }

    #[test]
    fn a_roll_is_shared_between_the_turn_and_the_roll_and_only_a_cylinders_surface_stays_put() {
        let shapes = [
            Shape::cylinder(0.5, 1.0),
            Shape::capsule(0.5, 1.0),
            Shape::sphere(1.0),
            Shape::cuboid(Vec3::ONE),
        ];
        for (mover, turns) in flown(shapes.map(Result::unwrap), [[Vec3::ZERO, Vec3::Y * 10.0]; 4])
            .iter()
            .zip([false, true, true, true])
        {
            let whole = crate::math::rotation::turned(mover.turned, Vec3::Y * mover.rolled);
            assert_near(whole.to_array(), turn(DVec3::Y, 0.1).to_array(), 1e-6);
            assert_eq!(mover.turn.z_axis.x > 0.01, turns);
        }
    }

    #[test]
    fn only_a_lane_near_a_limit_is_looked_at_alone_and_zeros_land_positive() {
        let motions = [
            [Vec3::X * 499.0, Vec3::Y * 199.0],
            [Vec3::X * 600.0, Vec3::ZERO],
            [Vec3::ZERO; 2],
            [Vec3::ZERO; 2],
        ];
        assert_work("caps a lane", 1, || {
            _ = flown([(); 4].map(|()| Shape::sphere(1.0).unwrap()), motions)
        });
        let mut movers = [Mover::STILL];
        let flight = Flight::<f32>::new(&movers, Vec3::ZERO, 0.01);
        Flight {
            rolled: -0.0,
            turned: Rotations::splat(Quat::from_xyzw(-0.0, 0.0, 0.0, 1.0)),
            ..flight
        }
        .land(&mut movers);
        assert_eq!([movers[0].rolled, movers[0].turned.x].map(f32::to_bits), [0; 2]);
    }
}
