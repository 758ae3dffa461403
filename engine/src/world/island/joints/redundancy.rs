//! Contacts that joints make redundant, such as that of a door with the floor it stands flush on.
//!
//! No motion that the joints allow changes such a gap, so any load would solve it. Sweeps would drift
//! to one whose friction jams the door. It is given none, and the joints bear it all.
//!
//! Each member has a projector `P` onto the twists `(v, reach · ω)` that its locked axes leave it,
//! and those of the bodies that link it to what is not dynamic. A row `J` is redundant if `P J = 0`
//! on both sides. Where `P` is in doubt it is left too wide, and the contact is solved as any other.

use glam::{DMat2, DVec2, DVec3, Vec2, Vec3};

use super::Couplings;
use super::layout::Law;
use crate::collision::Point;
use crate::math::max;
use crate::world::island::rows::{Goal, Overlaps};
use crate::world::island::sides::Sides;
use crate::world::island::{Island, Member, Role};

/// Radians. A row is square to a twist within this, and so many times the error of the joints.
const SQUARE: (f64, f64) = (1e-4, 2.0);
/// Radians. Two points have a pivot between them if they are so near to opposite.
const IN_LINE: f32 = 1e-3;
/// The most times that the joints are gone through, forwards and backwards in turn.
const PASSES: usize = 4;

/// How much of what a patch does the joints do already.
#[derive(Clone, Copy, PartialEq)]
pub enum Redundancy {
    None,
    /// They hold a place among its points, as under a puck whose height alone is locked. The points
    /// keep it level, but could all press any harder together, so they get no friction.
    Shared,
    /// They hold every point.
    Whole,
}

/// A twist or a wrench of one member, with turns scaled by its reach.
#[derive(Clone, Copy, Default)]
struct Screw([DVec3; 2]);

impl Screw {
    fn wrench(member: &Member, force: DVec3, torque: DVec3) -> Self {
        let is_ground = member.role == Role::Ground;
        Self([force, if is_ground { torque } else { torque / member.moving.reach }])
    }

    fn dot(self, other: Self) -> f64 {
        self.0[0].dot(other.0[0]) + self.0[1].dot(other.0[1])
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self([self.0[0] + other.0[0] * times, self.0[1] + other.0[1] * times])
    }

    fn over(self, size: f64) -> Self {
        Self(self.0.map(|it| it / size))
    }
}

/// The ways in which a member can move.
#[derive(Clone, Copy)]
pub struct Leeway {
    /// Orthonormal. For a dynamic body, the wrenches that do not move it; for any other, its one twist.
    basis: [Screw; 6],
    count: usize,
    is_dynamic: bool,
    /// The angle by which the basis may be out.
    play: f64,
}

impl Leeway {
    fn of(member: &Member) -> Self {
        let rigid = &member.moving.rigid;
        let mut leeway =
            Self { basis: Default::default(), count: 0, is_dynamic: true, play: SQUARE.0 };
        if !rigid.is_dynamic() {
            leeway.bar(Screw([rigid.velocity, rigid.spin * member.moving.reach]));
            leeway.is_dynamic = false;
        }
        leeway
    }

    fn is_whole(&self) -> bool {
        self.is_dynamic && self.count == 0
    }

    /// `P` times it.
    fn project(&self, screw: Screw) -> Screw {
        let each = self.basis[..self.count].iter();
        let along = each.fold(Screw::default(), |sum, &it| sum.plus(it, it.dot(screw)));
        if self.is_dynamic { screw.plus(along, -1.0) } else { along }
    }

    fn bears(&self, wrench: Screw) -> bool {
        self.is_nothing(self.project(wrench), wrench)
    }

    fn is_nothing(&self, part: Screw, whole: Screw) -> bool {
        part.dot(part) <= self.play * self.play * whole.dot(whole)
    }

    /// Returns whether that is news.
    fn bar(&mut self, wrench: Screw) -> bool {
        let is_new = self.is_dynamic && self.count < 6 && !self.bears(wrench);
        if is_new {
            let left = self.project(wrench);
            self.basis[self.count] = left.over(left.dot(left).sqrt());
            self.count += 1;
        }
        is_new
    }
}

impl Couplings {
    /// Whether any member is known to have lost a way of moving.
    #[inline]
    pub fn is_moored(&self) -> bool {
        !self.leeways.is_empty()
    }

    /// Of a patch with these `points`, between the members at `places`.
    pub fn redundancy(
        &self,
        (places, members): ([u32; 2], [&Member; 2]),
        sides: &Sides,
        points: &[Point],
    ) -> Redundancy {
        let leeways = places.map(|place| &self.leeways[place as usize]);
        if leeways.iter().any(|it| it.is_whole()) {
            return Redundancy::None;
        }
        let wrench = |side: usize, lever: Vec2| {
            let [force, torque] = sides.wrench(side, lever).map(Vec3::as_dvec3);
            Screw::wrench(members[side], force, torque)
        };
        let is_held = |lever: Vec2| (0..2).all(|side| leeways[side].bears(wrench(side, lever)));
        if points.iter().all(|it| is_held(it.lever)) {
            return Redundancy::Whole;
        }
        // `P J` is linear in the lever. Least squares finds where it is least, nearest to the middle.
        let middle = points.iter().map(|it| it.lever).sum::<Vec2>() / points.len() as f32;
        let (mut gram, mut slope) = (DMat2::ZERO, DVec2::ZERO);
        for (side, leeway) in leeways.iter().enumerate() {
            let [base, x, y] =
                [Vec2::ZERO, Vec2::X, Vec2::Y].map(|it| leeway.project(wrench(side, middle + it)));
            let [x, y] = [x, y].map(|it| it.plus(base, -1.0));
            gram += DMat2::from_cols_array(&[x.dot(x), x.dot(y), x.dot(y), y.dot(y)]);
            slope += DVec2::new(x.dot(base), y.dot(base));
        }
        let damping = 1e-9 * (gram.x_axis.x + gram.y_axis.y) + 1e-100;
        let pivot = middle - ((gram + DMat2::IDENTITY * damping).inverse() * slope).as_vec2();
        let arms = || points.iter().map(|it| it.lever - pivot);
        // Points that lie within less than half a turn of one of them leave it outside.
        let is_outermost = |arm: Vec2| arms().all(|it| arm.perp_dot(it) >= -IN_LINE * arm.dot(it));
        if is_held(pivot) && !arms().any(is_outermost) {
            Redundancy::Shared
        } else {
            Redundancy::None
        }
    }

    /// Bars, for one side of the joint at `place`, the wrenches that it can pass on and the other side can bear.
    fn pass_on(&mut self, place: usize, members: &[Member], side: usize) -> bool {
        let joint = &self.list[place];
        let [own, other] = [side, 1 - side].map(|it| joint.sides[it] as usize);
        if joint.is_broken
            || joint.is_open
            || self.leeways[other].is_whole()
            || !self.leeways[own].is_dynamic
        {
            return false;
        }
        let error = SQUARE.1 * (joint.error[0] / joint.reach + joint.error[1]);
        self.leeways[own].play =
            max(self.leeways[own].play, max(self.leeways[other].play, SQUARE.0 + error));
        // Gram-Schmidt on what the other side cannot bear. A sum of rows that leaves none is borne.
        let (mut pivots, mut count, mut is_news) = ([[Screw::default(); 2]; 6], 0, false);
        for row in &self.rows[joint.rows.clone()] {
            if !matches!(row.law, Law::Limit([low, high]) if low == high) {
                continue;
            }
            let [given, taken] = [side, 1 - side].map(|it| {
                let force = if it == 0 { -row.gradient.linear } else { row.gradient.linear };
                Screw::wrench(&members[joint.sides[it] as usize], force, row.gradient.angular[it])
            });
            let (mut given, mut left) = (given, self.leeways[other].project(taken));
            for &[with, pivot] in &pivots[..count] {
                let times = -pivot.dot(left);
                (given, left) = (given.plus(with, times), left.plus(pivot, times));
            }
            if self.leeways[own].is_nothing(left, taken) {
                is_news |= self.leeways[own].bar(given);
            } else if count < 6 {
                pivots[count] = [given, left].map(|it| it.over(left.dot(left).sqrt()));
                count += 1;
            }
        }
        is_news
    }
}

impl Island {
    /// For the joints as they were last tracked.
    pub(in crate::world::island) fn find_leeways(&mut self, goal: Goal) {
        let (joints, members) = (&mut self.joints, &self.members);
        joints.leeways.clear();
        // An overlap that the tick has made is undone, even if a joint must give.
        let may_give = match goal {
            Goal::Correct(which) => !matches!(which, Overlaps::Old(_)),
            _ => matches!(goal, Goal::Ground { .. }),
        };
        if may_give || self.budget.contacts == 0 || !joints.reaches_past(self.dynamic) {
            return;
        }
        joints.leeways.extend(members.iter().map(Leeway::of));
        for pass in 0..PASSES {
            let (count, mut is_news) = (joints.list.len(), false);
            for place in (0..count).map(|it| if pass % 2 == 0 { it } else { count - 1 - it }) {
                is_news |= joints.pass_on(place, members, 0) | joints.pass_on(place, members, 1);
            }
            if !is_news {
                break;
            }
        }
    }
}
