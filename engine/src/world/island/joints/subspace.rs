//! The ways in which joints leave a body free to move: in the world, and beside a body that it touches.
//!
//! Such a motion subspace is a projector `P` onto twists `(v, reach · ω)`. It spreads from what is taken to be still,
//! through the locked axes of joint after joint. Where it is in doubt it is left too wide.

use glam::DVec3;

use super::Coupling;
use super::layout::{Law, Row};
use crate::math::{Groups, Sets, max};
use crate::world::island::goal::{Goal, Overlaps};
use crate::world::island::{Island, Member, Role};

/// Radians. A row is square to a twist within this, and so many times the error of the joints.
const SQUARE: (f64, f64) = (1e-4, 2.0);
/// The most joints that are gone through from one side of a contact, in search of the other.
const NEAREST_JOINTS: usize = 32;

/// A twist or a wrench of one member, with turns scaled by its reach.
#[derive(Clone, Copy, Default)]
pub struct Screw([DVec3; 2]);

impl Screw {
    pub fn wrench(member: &Member, force: DVec3, torque: DVec3) -> Self {
        let is_ground = member.role == Role::Ground;
        Self([force, if is_ground { torque } else { torque / member.moving.reach }])
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0[0].dot(other.0[0]) + self.0[1].dot(other.0[1])
    }

    pub fn plus(self, other: Self, times: f64) -> Self {
        Self([self.0[0] + other.0[0] * times, self.0[1] + other.0[1] * times])
    }

    fn over(self, size: f64) -> Self {
        Self(self.0.map(|it| it / size))
    }
}

/// The ways in which a member can move.
#[derive(Clone, Copy)]
pub struct MotionSubspace {
    /// Orthonormal. For a dynamic body, the wrenches that do not move it; for any other, its one twist.
    basis: [Screw; 6],
    count: usize,
    is_dynamic: bool,
    /// The angle by which the basis may be out.
    play: f64,
}

impl MotionSubspace {
    const FREE: Self =
        Self { basis: [Screw([DVec3::ZERO; 2]); 6], count: 0, is_dynamic: true, play: SQUARE.0 };
    const NONE: Self = Self { is_dynamic: false, ..Self::FREE };

    fn of(member: &Member) -> Self {
        let (rigid, mut subspace) = (&member.moving.rigid, Self::FREE);
        if !rigid.is_dynamic() {
            subspace.bar(Screw([rigid.velocity, rigid.spin * member.moving.reach]));
            subspace.is_dynamic = false;
        }
        subspace
    }

    fn is_whole(&self) -> bool {
        self.is_dynamic && self.count == 0
    }

    /// `P` times it.
    pub fn project(&self, screw: Screw) -> Screw {
        let each = self.basis[..self.count].iter();
        let along = each.fold(Screw::default(), |sum, &it| sum.plus(it, it.dot(screw)));
        if self.is_dynamic { screw.plus(along, -1.0) } else { along }
    }

    pub fn bears(&self, wrench: Screw) -> bool {
        self.is_nothing(self.project(wrench), wrench)
    }

    /// Whether it bears all but this `share` of a `wrench`.
    pub fn bears_all_but(&self, share: f64, wrench: Screw) -> bool {
        let left = self.project(wrench);
        left.dot(left) <= share * share * wrench.dot(wrench)
    }

    fn is_nothing(&self, part: Screw, whole: Screw) -> bool {
        part.dot(part) <= self.play * self.play * whole.dot(whole)
    }

    /// For a dynamic body. Returns whether that is news.
    fn bar(&mut self, wrench: Screw) -> bool {
        let is_new = self.count < 6 && !self.bears(wrench);
        if is_new {
            let left = self.project(wrench);
            self.basis[self.count] = left.over(left.dot(left).sqrt());
            self.count += 1;
        }
        is_new
    }

    /// For one `side` of a joint: bars the wrenches that the joint can pass on and the `other` side
    /// can bear. Returns whether any is news.
    fn narrow(
        &mut self,
        other: &Self,
        (joint, side): (&Coupling, usize),
        rows: &[Row],
        members: &[Member],
    ) -> bool {
        if !self.is_dynamic || self.count == 6 || !joint.holds() {
            return false;
        }
        let (held, error) = (self.play, joint.error[0] / joint.reach + joint.error[1]);
        self.play = max(held, max(other.play, SQUARE.0 + SQUARE.1 * error));
        // Gram-Schmidt on what the other side cannot bear. A sum of rows that leaves none is borne.
        let (mut pivots, mut count, mut is_news) = ([[Screw::default(); 2]; 6], 0, false);
        for Row { gradient, .. } in joint.locks(rows) {
            let [given, taken] = [side, 1 - side].map(|it| {
                let force = if it == 0 { -gradient.linear } else { gradient.linear };
                Screw::wrench(&members[joint.sides[it] as usize], force, gradient.angular[it])
            });
            let (mut given, mut left) = (given, other.project(taken));
            for &[with, pivot] in &pivots[..count] {
                let times = -pivot.dot(left);
                (given, left) = (given.plus(with, times), left.plus(pivot, times));
            }
            if self.is_nothing(left, taken) {
                is_news |= self.bar(given);
            } else if count < 6 {
                pivots[count] = [given, left].map(|it| it.over(left.dot(left).sqrt()));
                count += 1;
            }
        }
        if !is_news {
            self.play = held;
        }
        is_news
    }
}

impl Coupling {
    fn holds(&self) -> bool {
        !self.is_broken && !self.is_open
    }

    fn is_at_a_limit(&self, rows: &[Row]) -> bool {
        rows[self.rows.clone()].iter().any(|row| {
            let near = self.slop[usize::from(row.measure.turns())];
            matches!(row.law, Law::Limit([low, high])
                if low < high && !(low + near..high - near).contains(&row.position))
        })
    }

    fn locks<'a>(&self, rows: &'a [Row]) -> impl Iterator<Item = &'a Row> + use<'a> {
        let is_locked = |row: &&Row| matches!(row.law, Law::Limit([low, high]) if low == high);
        rows[self.rows.clone()].iter().filter(is_locked)
    }
}

#[derive(Default)]
pub struct Subspaces {
    /// Whether they are true of the joints as those now are, and whether this solve has a use for any.
    pub are_found: bool,
    pub are_on: bool,
    /// By member, in the world. Empty unless a joint holds one to what is not dynamic.
    moored: Vec<MotionSubspace>,
    /// In order of link, for those that touch within a mechanism: a side, and its subspace beside the other.
    relative: Vec<(usize, usize, MotionSubspace)>,
    /// Those of them whose two sides have a joint that is at a limit.
    pub(super) stopped: Vec<usize>,
    /// The members that joints link, and those that they weld.
    mechanisms: Sets,
    welds: Sets,
    spreading: Spreading,
    /// By member. All are free between two searches.
    searched: Vec<MotionSubspace>,
}

#[derive(Default)]
struct Spreading {
    /// By member, its sides of joints: twice the joint's place, plus the side.
    ties: Groups,
    /// The members whose subspaces have narrowed, each with the joint by which it did.
    queue: Vec<(usize, Option<usize>)>,
}

impl Spreading {
    /// From the members in the `queue`, through so many joints at `most`.
    fn spread(&mut self, subspaces: &mut [MotionSubspace], island: &Island, mut most: usize) {
        let (Island { joints, members, .. }, mut next) = (island, 0);
        while let Some(&(from, by)) = self.queue.get(next) {
            next += 1;
            for &tie in self.ties.of(from).iter().filter(|&&tie| Some(tie / 2) != by).take(most) {
                let (joint, side) = (&joints.list[tie / 2], 1 - tie % 2);
                let to = joint.sides[side] as usize;
                if let Ok([own, other]) = subspaces.get_disjoint_mut([to, from])
                    && members[to].role != Role::Ground
                    && own.narrow(other, (joint, side), &joints.rows, members)
                {
                    self.queue.push((to, Some(tie / 2)));
                }
                most -= 1;
            }
        }
    }
}

impl Subspaces {
    /// Each pair that is known to bound the two sides of the link at `place`.
    pub(super) fn of(
        &self,
        place: usize,
        sides: [u32; 2],
    ) -> impl Iterator<Item = [&MotionSubspace; 2]> {
        let [a, b] = sides.map(|side| self.moored.get(side as usize).filter(|it| !it.is_whole()));
        let found = self.relative.binary_search_by_key(&place, |it| it.0).ok();
        let relative = found.map(|found| match &self.relative[found] {
            (_, 0, own) => [own, &MotionSubspace::NONE],
            (.., own) => [&MotionSubspace::NONE, own],
        });
        a.zip(b).map(Into::into).into_iter().chain(relative)
    }

    fn find(&mut self, island: &Island) {
        let Island { joints, members, links, .. } = island;
        let member_of = |tie: usize| Some(joints.list[tie / 2].sides[tie % 2] as usize);
        self.spreading.ties.fill(members.len(), 2 * joints.list.len(), member_of);
        self.moored.clear();
        if joints.reaches_past(island.dynamic) {
            self.moored.extend(members.iter().map(MotionSubspace::of));
            self.spreading.queue.clear();
            self.spreading.queue.extend((island.dynamic..members.len()).map(|it| (it, None)));
            self.spreading.spread(&mut self.moored, island, usize::MAX);
        }
        self.mechanisms.reset(members.len());
        self.welds.reset(members.len());
        for joint in joints.list.iter().filter(|it| it.holds()) {
            if joint.sides.iter().all(|&side| members[side as usize].role != Role::Ground) {
                self.mechanisms.join(joint.sides);
            }
            if joint.is_weld {
                self.welds.join(joint.sides);
            }
        }
        self.relative.clear();
        self.stopped.clear();
        for (place, link) in links[..island.first_on_the_ground].iter().enumerate() {
            if f64::from(link.contact.gap()) <= link.slop && self.mechanisms.are_joined(link.sides)
            {
                let found = self.search(island, link.sides);
                self.relative.extend(found.map(|(side, subspace)| (place, side, subspace)));
                let is_stopped = |&tie: &usize| {
                    let joint = &joints.list[tie / 2];
                    joint.sides[1 - tie % 2] == link.sides[1] && joint.is_at_a_limit(&joints.rows)
                };
                if self.spreading.ties.of(link.sides[0] as usize).iter().any(is_stopped) {
                    self.stopped.push(place);
                }
            }
        }
    }

    /// One of two `sides`, and its subspace beside the other, unless that is whole.
    fn search(&mut self, island: &Island, sides: [u32; 2]) -> Option<(usize, MotionSubspace)> {
        if self.welds.are_joined(sides) {
            return Some((0, MotionSubspace::NONE));
        }
        let Self { spreading, searched, .. } = self;
        let sides = sides.map(|side| side as usize);
        // A hub is soon found from any of its spokes.
        let far =
            usize::from(spreading.ties.of(sides[0]).len() <= spreading.ties.of(sides[1]).len());
        searched.resize(searched.len().max(island.members.len()), MotionSubspace::FREE);
        searched[sides[1 - far]] = MotionSubspace::NONE;
        spreading.queue.clear();
        spreading.queue.push((sides[1 - far], None));
        spreading.spread(searched, island, NEAREST_JOINTS);
        let found = searched[sides[far]];
        spreading.queue.iter().for_each(|&(member, _)| searched[member] = MotionSubspace::FREE);
        (!found.is_whole()).then_some((far, found))
    }
}

impl Island {
    /// For the joints as they were last tracked.
    pub(in crate::world::island) fn find_subspaces(&mut self, goal: Goal) {
        // An overlap that the tick has made is undone, even if a joint must give.
        let may_give = match goal {
            Goal::Correct(which) => !matches!(which, Overlaps::Old(_)),
            _ => matches!(goal, Goal::Ground { .. }),
        };
        self.joints.subspaces.are_on = false;
        if may_give || self.budget.contacts == 0 || self.joints.is_empty() {
            return;
        }
        let mut subspaces = std::mem::take(&mut self.joints.subspaces);
        // In a correction, kinematic bodies stand still.
        if !subspaces.are_found || matches!(goal, Goal::Correct(_)) {
            subspaces.find(self);
        }
        subspaces.are_found = true;
        subspaces.are_on = !(subspaces.moored.is_empty()
            && subspaces.relative.is_empty()
            && subspaces.stopped.is_empty());
        self.joints.subspaces = subspaces;
    }
}
