//! Keeping an island's manifolds true to where its bodies are, and to where they are going.

use super::sides::Sides;
use super::{Island, Link, Member, Role, Surroundings};
use crate::collision::{Builder, Contact, Manifolds, MotionBound, Partner};
use crate::math::{max, min};
use crate::world::islands::HEAP;
use crate::world::motion::{HEADROOM, Moving, Path, generous, relative_motion};
use crate::world::threads::{count_shares, share_out};

/// A heap leaves to position correction a surprise of up to this share of the thinner body's inner radius.
const CORRECTED: f64 = 0.1;

/// One thread's memory for finding manifolds, and the link that each is for.
#[derive(Default)]
pub struct Finder {
    builder: Builder,
    manifolds: Manifolds,
    found: Vec<(usize, Contact)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Ahead,
    ToTheNextTick,
    AtTheAnswer,
}

impl Island {
    #[inline]
    pub(super) fn deepest(&self, link: &Link) -> f64 {
        max(-link.contact.gap(), 0.0).into()
    }

    /// The inner radius of its thinner body.
    pub(super) fn thinnest(&self, link: &Link) -> f64 {
        let [a, b] = link.sides.map(|side| self.members[side as usize].moving.inner_radius);
        min(a, b)
    }

    /// Whether it is with a player.
    pub(super) fn is_a_push(&self, link: &Link) -> bool {
        matches!(self.members[link.sides[1] as usize].role, Role::Pusher(_))
    }

    /// Corrects the manifolds, from the link at `first` on, for where the bodies now are.
    pub(super) fn track(&mut self, first: usize) {
        for Link { sides, contact, most_drift, .. } in &mut self.links[first..] {
            let [a, b] = sides.map(|side| &self.members[side as usize].moving);
            contact.track(|| a.seen_from(b), a.reach, *most_drift, &mut self.manifolds);
        }
    }

    /// Sees that every manifold holds for what the bodies are set to do in a step of the time `left`.
    pub(super) fn look_ahead(&mut self, around: &Surroundings, left: f64) {
        let time = self.span(left);
        self.refresh(around, time, Look::Ahead);
    }

    /// The same as the tick ends. A contact with no points need only be true now.
    pub(super) fn look_to_the_next_tick(&mut self, around: &Surroundings) {
        let time = self.span(around.settings.dt());
        self.refresh(around, time, Look::ToTheNextTick);
    }

    /// The same for velocities that have been solved for. Returns whether they would take a body
    /// into a point that the solve did not know of.
    pub(super) fn is_surprised(&mut self, around: &Surroundings, time: f64) -> bool {
        self.refresh(around, time, Look::AtTheAnswer)
    }

    #[inline(always)]
    fn refresh(&mut self, around: &Surroundings, time: f64, look: Look) -> bool {
        let may_fall = look != Look::AtTheAnswer;
        for Member { moving, path, .. } in &mut self.members {
            let fall = if may_fall { 0.5 * moving.pull * time * time } else { 0.0 };
            *path = Path { travel: moving.rigid.velocity * time, stray: moving.swing(time) + fall };
        }
        self.stale.clear();
        self.doubtful.clear();
        for (place, link) in self.links.iter().enumerate() {
            let is_done =
                look == Look::ToTheNextTick && !link.contact.is_near() && link.contact.is_true();
            if is_done {
                continue;
            }
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let (a, b) = (first.path, second.path);
            let far = a.stray + b.stray + a.travel.distance(b.travel);
            if !link.contact.allows_any(far) {
                let needed = relative_motion([a, b], &second.moving.rigid.frame);
                if !link.contact.allows(needed) {
                    let pull = if may_fall { 0.0 } else { first.moving.pull + second.moving.pull };
                    // A correction takes no time.
                    let time = min(time, around.settings.dt());
                    let slack = needed.slack + 0.5 * pull * time * time;
                    self.stale.push((place, MotionBound { slack, ..needed }));
                    self.doubtful.push(place);
                    continue;
                }
            }
            if f64::from(link.left_out) < far {
                self.doubtful.push(place);
            }
        }
        self.find_stale(around);
        self.budget.contacts = self.links.iter().filter(|link| link.contact.is_near()).count();
        for link in &self.links[self.first_on_the_ground..] {
            let depth = self.deepest(link);
            // The points of a body that has sunk, or of a spindly one, may not show all of its depth.
            let Member { moving: Moving { is_spindly, inner_radius, .. }, room, .. } =
                &mut self.members[link.sides[0] as usize];
            let is_in_doubt = depth > 2.0 * link.slop || *is_spindly;
            *room = if is_in_doubt { 0.0 } else { 0.5 * *inner_radius - depth };
            *room = max(*room, link.contact.room());
        }
        !may_fall && self.finds_a_surprise(time as f32)
    }

    /// Among the `doubtful` links. Those that are near to being one are not left out again.
    fn finds_a_surprise(&mut self, time: f32) -> bool {
        let mut is_surprised = false;
        for &place in &self.doubtful {
            let link = &self.links[place];
            let [noted, allowed] = match () {
                () if !self.budget.is_coarse() => [0.05 * link.slop; 2],
                () if self.dynamic <= HEAP => [0.25 * link.slop, link.slop],
                () => [0.25 * link.slop, max(link.slop, CORRECTED * self.thinnest(link))],
            };
            if self.would_sink(link, time, noted) {
                is_surprised = is_surprised || self.would_sink(link, time, allowed);
                self.links[place].is_urgent = true;
            }
        }
        is_surprised
    }

    fn find_stale(&mut self, around: &Surroundings) {
        let Self { members, links, manifolds, stale, builder, finders, budget, .. } = self;
        let find = |link: &Link, needed, memory: (&mut Builder, &mut Manifolds)| {
            find(
                around,
                link.sides.map(|side| &members[side as usize]),
                (needed, budget.coarseness),
                memory,
            )
        };
        let reach = |link: &Link| members[link.sides[0] as usize].moving.reach;
        let count = count_shares(|| stale.len());
        if count <= 1 {
            for &(place, needed) in stale.iter() {
                let (new, reach) =
                    (find(&links[place], needed, (builder, manifolds)), reach(&links[place]));
                links[place].contact.renew(new, reach, manifolds);
            }
            return;
        }
        let shares = share_out(
            finders,
            (count, stale.len()),
            |Finder { builder, manifolds, found }, jobs| {
                manifolds.clear();
                found.extend(stale[jobs].iter().map(|&(place, needed)| {
                    (place, find(&links[place], needed, (builder, manifolds)))
                }));
            },
        );
        for finder in shares {
            for (place, mut new) in finder.found.drain(..) {
                new.patches = manifolds.copy(&finder.manifolds, &new.patches);
                let reach = reach(&links[place]);
                links[place].contact.renew(new, reach, manifolds);
            }
        }
    }

    /// Whether moving for `time` would take a point deeper than it is by more than is `allowed`.
    pub(super) fn would_sink(&self, link: &Link, time: f32, allowed: f64) -> bool {
        let members = link.sides.map(|side| &self.members[side as usize]);
        let allowed = allowed as f32;
        self.manifolds.patches[link.contact.patches.clone()].iter().any(|patch| {
            let closing = Sides::of(members, patch).closing();
            let mut points = self.manifolds.points[patch.points.clone()].iter();
            points.any(|point| closing(point.lever) * time > max(point.separation, 0.0) + allowed)
        })
    }
}

/// The contact of two members, for the motion that is `needed` and some more.
fn find(
    around: &Surroundings,
    [first, second]: [&Member; 2],
    (needed, coarseness): (MotionBound, f64),
    memory: (&mut Builder, &mut Manifolds),
) -> Contact {
    let (a, b, is_ground) = (&first.moving, &second.moving, second.role == Role::Ground);
    let margin =
        a.margin_among(coarseness) + if is_ground { a } else { b }.margin_among(coarseness);
    let motion =
        generous(MotionBound { slack: margin + HEADROOM * needed.slack, ..needed }, margin);
    let within = a.reach + b.reach + motion.slack + motion.travel.length();
    match around.body(first.role) {
        Some(body) if is_ground || a.centre().distance_squared(b.centre()) <= within * within => {
            let other = around.body(second.role).map(Partner::Body);
            let partner = other.unwrap_or(Partner::Ground(around.ground));
            Contact::find((body, partner), &a.seen_from(b), motion, memory)
        }
        _ => Contact::default(),
    }
}
