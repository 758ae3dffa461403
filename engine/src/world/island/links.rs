//! Keeping an island's manifolds true to where its bodies are, and to where they are going.

use super::shares::Share;
use super::sides::Sides;
use super::{Island, Link, Member, Role, Surroundings};
use crate::collision::{Builder, Contact, Manifolds, MotionBound, Partner};
use crate::math::{max, min};
use crate::threads::Run;
use crate::world::islands::HEAP;
use crate::world::motion::{HEADROOM, Moving, Path, generous, relative_motion};

/// A heap leaves to position correction a surprise of up to this share of the thinner body's inner radius.
const CORRECTED: f64 = 0.1;

/// What a look ahead has seen in one run of links.
#[derive(Clone, Copy, Default)]
pub struct Sighting {
    /// How many have points.
    pub contacts: usize,
    has_found: bool,
    is_bouncy: bool,
    is_surprised: bool,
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

    /// Corrects the manifolds for where the bodies now are.
    pub(super) fn track(&mut self) {
        self.each_run(|island, run| {
            run.items.iter_mut().for_each(|link| island.track_link(link, &mut run.share.manifolds));
        });
    }

    #[inline(always)]
    pub(super) fn track_link(&self, link: &mut Link, manifolds: &mut Manifolds) {
        let [a, b] = link.sides.map(|side| &self.members[side as usize].moving);
        link.contact.track(|| a.seen_from(b), a.reach, link.most_drift, manifolds);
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

    fn refresh(&mut self, around: &Surroundings, time: f64, look: Look) -> bool {
        let may_fall = look != Look::AtTheAnswer;
        for Member { moving, path, .. } in &mut self.members {
            let fall = if may_fall { 0.5 * moving.pull * time * time } else { 0.0 };
            *path = Path { travel: moving.rigid.velocity * time, stray: moving.swing(time) + fall };
        }
        self.each_run(|island, Run { items, share, .. }| {
            share.sighting = Sighting::default();
            for link in items {
                let is_in_doubt = island.refresh_link(around, link, (time, look), share);
                share.sighting.contacts += usize::from(link.contact.is_near());
                share.sighting.is_bouncy |= link.contact.is_bouncy;
                if is_in_doubt && look == Look::AtTheAnswer {
                    island.note_a_surprise(link, time as f32, share);
                }
            }
        });
        let sightings = self.shares[..self.runs].iter().map(|it| it.sighting);
        self.budget.contacts = sightings.clone().map(|it| it.contacts).sum();
        self.has_found = sightings.clone().any(|it| it.has_found);
        self.is_bouncy = sightings.clone().any(|it| it.is_bouncy);
        for link in &self.links[self.first_on_the_ground..] {
            let depth = self.deepest(link);
            // The points of a body that has sunk, or of a spindly one, may not show all of its depth.
            let Member { moving: Moving { is_spindly, inner_radius, .. }, room, .. } =
                &mut self.members[link.sides[0] as usize];
            let is_in_doubt = depth > 2.0 * link.slop || *is_spindly;
            *room = if is_in_doubt { 0.0 } else { 0.5 * *inner_radius - depth };
            *room = max(*room, link.contact.room());
        }
        sightings.clone().any(|it| it.is_surprised)
    }

    /// Returns whether the link may now reach a point that the last solve did not know of.
    #[inline(always)]
    fn refresh_link(
        &self,
        around: &Surroundings,
        link: &mut Link,
        (time, look): (f64, Look),
        share: &mut Share,
    ) -> bool {
        if look == Look::ToTheNextTick && !link.contact.is_near() && link.contact.is_true() {
            return false;
        }
        let members @ [first, second] = link.sides.map(|side| &self.members[side as usize]);
        let (a, b) = (first.path, second.path);
        let far = a.stray + b.stray + a.travel.distance(b.travel);
        if !link.contact.is_near() && second.role != Role::Ground {
            let (a, b) = (&first.moving, &second.moving);
            let within = a.reach + b.reach + far;
            if a.centre().distance_squared(b.centre()) > within * within {
                return false;
            }
        }
        if !link.contact.allows_any(far) {
            let needed = relative_motion([a, b], &second.moving.rigid.frame);
            if !link.contact.allows(needed) {
                let has_fallen = look != Look::AtTheAnswer;
                let pull = if has_fallen { 0.0 } else { first.moving.pull + second.moving.pull };
                // A correction takes no time.
                let time = min(time, around.settings.dt());
                let needed =
                    MotionBound { slack: needed.slack + 0.5 * pull * time * time, ..needed };
                let memory = (&mut share.builder, &mut share.manifolds);
                let new = find(around, members, (needed, self.budget.coarseness), memory);
                link.contact.renew(new, first.moving.reach, &mut share.manifolds);
                share.sighting.has_found = true;
                return true;
            }
        }
        f64::from(link.left_out) < far
    }

    /// A link that is near to being one is not left out again.
    fn note_a_surprise(&self, link: &mut Link, time: f32, share: &mut Share) {
        let [noted, allowed] = match () {
            () if !self.budget.is_coarse() => [0.05 * link.slop; 2],
            () if self.dynamic <= HEAP => [0.25 * link.slop, link.slop],
            () => [0.25 * link.slop, max(link.slop, CORRECTED * self.thinnest(link))],
        };
        if self.sinks(link, &share.manifolds, time, noted) {
            share.sighting.is_surprised |= self.sinks(link, &share.manifolds, time, allowed);
            link.is_urgent = true;
        }
    }

    /// Whether moving for `time` would take a point deeper than it is by more than is `allowed`.
    pub(super) fn would_sink(&self, link: &Link, time: f32, allowed: f64) -> bool {
        self.sinks(link, self.manifolds_of(link), time, allowed)
    }

    fn sinks(&self, link: &Link, manifolds: &Manifolds, time: f32, allowed: f64) -> bool {
        let members = link.sides.map(|side| &self.members[side as usize]);
        let allowed = allowed as f32;
        manifolds.each(&link.contact.patches).any(|(patch, points)| {
            let closing = Sides::of(members, patch).closing();
            points.iter().any(|it| closing(it.lever) * time > max(it.separation, 0.0) + allowed)
        })
    }
}

/// The contact of two members, for the motion that is `needed` and some more.
#[inline(never)]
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
