//! The impulses by which the patches under one body would bring it to rest, if there are any.
//!
//! There are often many, so it takes those of a bed of equal springs that cannot pull, one at each closed
//! point: a Winkler foundation. With `J` their rows, `W` their stiffness and `p` the body's momentum,
//! `JᵀW J y = −p` and `λ = W J y`.

use std::ops::{Add, Range};

use glam::{DMat3, DVec2, DVec3};

use super::{Constraint, Row, System};
use crate::math::max;

/// The most times that the springs which would pull are taken out.
const ROUNDS: u32 = 6;
/// The share of the bed's stiffness that is added every way, since a point or a line of springs holds only some.
const SLACK: f64 = 1e-12;
/// A spring that pulls by less than this share of their mean load is let be.
const ROUNDING: f64 = 1e-7;

/// Linear, then angular about a body's centre of mass.
#[derive(Clone, Copy, Default)]
pub struct Wrench(pub DVec3, pub DVec3);

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

/// A patch's load with its torque about each tangent, and its friction along each with its couple.
type Impulses = [DVec3; 2];

/// A patch, as one of its bodies has it.
#[derive(Clone, Copy)]
pub struct Site {
    /// The two tangents and the normal, as they push that body.
    axes: DMat3,
    arm: DVec3,
}

impl Site {
    #[inline]
    pub fn of(constraint: &Constraint, side: usize) -> Self {
        let (first, normal) = (constraint.tangent.as_dvec3(), constraint.normal.as_dvec3());
        let axes = DMat3::from_cols(first, normal.cross(first), normal);
        Self { axes: if side == 0 { axes } else { -axes }, arm: constraint.arms[side].as_dvec3() }
    }

    #[inline]
    pub fn wrench(&self, [pressing, rubbing]: Impulses) -> Wrench {
        let push = self.axes * rubbing.with_z(pressing.x);
        Wrench(
            push,
            self.arm.cross(push) + self.axes * DVec3::new(pressing.y, pressing.z, rubbing.z),
        )
    }
}

/// A closed point.
struct Spring {
    row: usize,
    lever: DVec2,
    /// Along the normal, and across it.
    stiffness: [f64; 2],
    /// How far it is pressed in. One that has been taken out may be again.
    sunk: f64,
}

impl Spring {
    fn impulse(&self) -> f64 {
        self.stiffness[0] * self.sunk
    }
}

struct Patch {
    constraint: usize,
    site: Site,
    springs: Range<usize>,
    friction: f64,
    limit: f64,
    impulses: Impulses,
}

/// `JᵀW J`: its linear block, that between the two, and its angular block.
struct Bed([DMat3; 3]);

#[derive(Default)]
pub struct Footing {
    patches: Vec<Patch>,
    springs: Vec<Spring>,
}

impl Footing {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.springs.clear();
    }

    /// Adds the constraint at an `index`, on one `side` of which the body is. A point that may close
    /// faster than the `tolerance` is open.
    pub fn add(&mut self, index: usize, system: &System, side: usize, tolerance: f32) {
        let (constraint, first) = (&system.constraints[index], self.springs.len());
        let stiffness = [1.0, f64::from(constraint.friction > 0.0)];
        for row in constraint.rows.clone() {
            let Row { lever, target, .. } = system.rows[row];
            if target >= -tolerance {
                self.springs.push(Spring { row, lever: lever.as_dvec2(), stiffness, sunk: 0.0 });
            }
        }
        self.patches.push(Patch {
            constraint: index,
            site: Site::of(constraint, side),
            springs: first..self.springs.len(),
            friction: constraint.friction.into(),
            limit: constraint.limit.into(),
            impulses: Default::default(),
        });
    }

    /// Finds impulses that take all that they can of this `momentum`, and returns what they leave.
    pub fn bear(&mut self, momentum: Wrench) -> Option<Wrench> {
        let Self { patches, springs } = self;
        for _ in 0..ROUNDS {
            let mut bed = Bed([DMat3::ZERO; 3]);
            patches.iter().for_each(|it| bed.add(&it.site, &springs[it.springs.clone()]));
            let (sinking, mut left) = (bed.sinking(momentum), momentum);
            for patch in patches.iter_mut() {
                patch.impulses = press(&patch.site, &mut springs[patch.springs.clone()], sinking);
                left = left + patch.site.wrench(patch.impulses);
            }
            let mean = springs.iter().map(Spring::impulse).sum::<f64>() / springs.len() as f64;
            if mean.is_nan() || mean <= 0.0 {
                break;
            }
            if springs.iter().all(|it| it.impulse() >= -ROUNDING * mean)
                && patches.iter().all(|it| it.holds(&springs[it.springs.clone()]))
            {
                return Some(left);
            }
            // From now on friction is shared as the load is.
            for patch in patches.iter() {
                for Spring { stiffness, sunk, .. } in &mut springs[patch.springs.clone()] {
                    let share = if patch.friction > 0.0 { max(*sunk / mean, 0.0) } else { 0.0 };
                    *stiffness = [f64::from(*sunk > 0.0), share];
                }
            }
        }
        None
    }

    /// The index of each constraint, with its impulses.
    pub fn patches(&self) -> impl Iterator<Item = (usize, Impulses)> {
        self.patches.iter().map(|it| (it.constraint, it.impulses))
    }

    /// The same for each row that is closed.
    pub fn rows(&self) -> impl Iterator<Item = (usize, f32)> {
        self.springs.iter().map(|it| (it.row, max(it.impulse(), 0.0) as f32))
    }
}

impl Patch {
    /// Whether its load is within its limit, and its friction within the ellipsoid of `contact`.
    fn holds(&self, springs: &[Spring]) -> bool {
        let [pressing, rubbing] = self.impulses;
        if rubbing == DVec3::ZERO {
            return pressing.x <= self.limit;
        }
        let centre = DVec2::new(pressing.y, pressing.z) / pressing.x;
        let leverage: f64 = springs.iter().map(|it| it.lever.distance(centre) * it.impulse()).sum();
        // One point has no couple but rounding.
        let twisting =
            (rubbing.z + rubbing.truncate().dot(centre)) / max(leverage / pressing.x, 1e-9);
        pressing.x <= self.limit && rubbing.with_z(twisting).length() <= self.friction * pressing.x
    }
}

impl Bed {
    /// The springs of one patch act as one at their centre, with a stiffness against turning.
    fn add(&mut self, Site { axes, arm }: &Site, springs: &[Spring]) {
        let DMat3 { x_axis: first, y_axis: second, z_axis: normal } = *axes;
        if let Some((stiffness, centre, [xx, yy, xy])) = moments(springs, 0) {
            self.add_row(
                stiffness,
                normal,
                arm.cross(normal) + first * centre.x + second * centre.y,
            );
            self.0[2] +=
                outer(first * xx + second * xy, first) + outer(first * xy + second * yy, second);
        }
        if let Some((stiffness, centre, [xx, yy, _])) = moments(springs, 1) {
            self.add_row(stiffness, first, arm.cross(first) - normal * centre.x);
            self.add_row(stiffness, second, arm.cross(second) - normal * centre.y);
            self.0[2] += outer(normal * (xx + yy), normal);
        }
    }

    #[inline]
    fn add_row(&mut self, stiffness: f64, push: DVec3, turn: DVec3) {
        self.0[0] += outer(push * stiffness, push);
        self.0[1] += outer(push * stiffness, turn);
        self.0[2] += outer(turn * stiffness, turn);
    }

    /// Solves for `y`, by the Schur complement of the linear block.
    fn sinking(&self, momentum: Wrench) -> Wrench {
        let [linear, mixed, angular] = self.0;
        let slack = |of: DMat3| DMat3::IDENTITY * (SLACK * of.diagonal().element_sum());
        let inverse = (linear + slack(linear)).inverse();
        let carried = mixed.transpose() * inverse;
        let turning = angular - carried * mixed + slack(angular);
        let turn = turning.inverse_or_zero() * (carried * momentum.0 - momentum.1);
        Wrench(inverse * (-momentum.0 - mixed * turn), turn)
    }
}

/// The sum of one `kind` of stiffness, its centre, and its second moments about that.
#[inline]
fn moments(springs: &[Spring], kind: usize) -> Option<(f64, DVec2, [f64; 3])> {
    let sum: f64 = springs.iter().map(|it| it.stiffness[kind]).sum();
    let centre = springs.iter().map(|it| it.lever * it.stiffness[kind]).sum::<DVec2>() / sum;
    let second = springs.iter().map(|it| {
        let DVec2 { x, y } = it.lever - centre;
        DVec3::new(x * x, y * y, x * y) * it.stiffness[kind]
    });
    (sum > 0.0).then(|| (sum, centre, second.sum::<DVec3>().to_array()))
}

/// Presses the springs of a patch in by `y`, and returns what they give.
fn press(
    Site { axes, arm }: &Site,
    springs: &mut [Spring],
    Wrench(shift, turn): Wrench,
) -> Impulses {
    let [linear, angular] = [shift + turn.cross(*arm), turn].map(|it| axes.transpose_mul_vec3(it));
    let [mut pressing, mut rubbing] = [DVec3::ZERO; 2];
    for spring in springs {
        let lever = spring.lever;
        spring.sunk = linear.z + lever.dot(angular.truncate());
        pressing += DVec3::new(1.0, lever.x, lever.y) * spring.impulse();
        let sliding = (linear.truncate() - lever * angular.z) * spring.stiffness[1];
        rubbing += sliding.extend(-sliding.dot(lever));
    }
    [pressing, rubbing]
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}
