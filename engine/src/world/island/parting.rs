//! The overlaps that a tick begins with, such as those of bodies that were put inside each other.
//! They part slowly, and take nothing else into anything.

use super::goal::Overlaps;
use super::{Island, Link, Surroundings};
use crate::math::{max, min};
use crate::tolerance::{PARTING_SPEED, PLACED_DEPTH};

/// The shares of a slow move that are tried in turn.
pub const TRIES: [f64; 3] = [1.0, 0.25, 0.04];
/// The slops by which such a move may open a joint. Wider, and the overlap that is left can keep it open.
pub const WRENCHED: f64 = 10.0;

impl Island {
    /// Returns whether the tick begins with any.
    pub(super) fn note_old_overlaps(&mut self) -> bool {
        self.is_parting.clear();
        // A joint gives way to any other overlap, and there may be no way out of this one.
        let slops = if self.joints.is_empty() { 2.0 } else { 1.0 };
        let is_old = |island: &Self, link: &Link| {
            island.deepest(link) > slops * link.slop && !island.is_a_push(link)
        };
        if !self.any_link(|link| is_old(self, link)) {
            return false;
        }
        for place in 0..self.links.len() {
            if is_old(self, &self.links[place]) {
                self.links[place].old_depth = self.deepest(&self.links[place]);
                self.is_parting.resize(self.members.len(), false);
                let was_placed = self.was_placed(&self.links[place]);
                for side in self.links[place].sides.map(|side| side as usize) {
                    self.is_parting[side] |= side < self.dynamic && was_placed;
                }
            }
        }
        !self.is_parting.is_empty()
    }

    /// Whether a link began deeper than a step could have left it.
    pub(super) fn was_placed(&self, link: &Link) -> bool {
        link.old_depth > min(PLACED_DEPTH, 0.5 * self.thinnest(link))
    }

    /// A body on its way out can drag a joined one into something, or be wedged by one into the
    /// ground. The move is then taken back, and a shorter one tried.
    pub(super) fn part_slowly(&mut self, around: &Surroundings) {
        for share in TRIES {
            self.hold_poses();
            let most = share * PARTING_SPEED * around.settings.dt();
            self.correct_once(around, Overlaps::Old(most as f32));
            let must_hold = |link: &Link| {
                (self.is_firm(link) && link.old_depth == 0.0)
                    || !link.sides.iter().any(|&side| self.is_parting[side as usize])
            };
            if self.joints.is_empty()
                || !(self.dragged().any(must_hold)
                    || self.has_deepened(around)
                    || self.has_stretched(WRENCHED / self.budget.care))
            {
                break;
            }
            self.restore_poses();
            self.look_to_the_next_tick(around);
        }
        for place in 0..self.links.len() {
            let depth = self.deepest(&self.links[place]);
            // Parts that interlock can leave one overlap by going deeper into another.
            let held = self.before.1.get(place).filter(|_| self.was_placed(&self.links[place]));
            let gained = held.map_or(0.0, |(_, before)| max(depth - before, 0.0));
            self.links[place].old_depth = min(self.links[place].old_depth + gained, depth);
        }
    }

    /// Whether a slow move has left bodies deeper in each other, all told. Only parts that interlock may need that.
    fn has_deepened(&self, around: &Surroundings) -> bool {
        let is_plain = |&side: &u32| {
            let body = around.body(self.members[side as usize].role);
            body.is_none_or(|it| it.colliders.compound().is_none())
        };
        let plain =
            self.links.iter().zip(&self.before.1).filter(|it| it.0.sides.iter().all(is_plain));
        self.dragged().next().is_some()
            && plain.map(|(link, (_, depth))| self.deepest(link) - depth).sum::<f64>() > 0.0
    }

    /// For a correction that has been solved for. Where joints and contacts disagree it can take a
    /// body right through something thin, and leave no overlap to show for it.
    pub(super) fn shorten_a_plunge(&mut self, around: &Surroundings) {
        for _ in TRIES {
            self.is_surprised(around, 1.0);
            let plunges = |link: &Link| {
                !self.is_a_push(link) && self.would_sink(link, 1.0, self.thinnest(link))
            };
            if !self.links.iter().any(plunges) {
                break;
            }
            for member in self.bodies() {
                member.moving.rigid.velocity *= TRIES[1];
                member.moving.rigid.spin *= TRIES[1];
            }
        }
    }

    /// The links that a slow move has taken deeper, and past their slop. Such a move is made tick
    /// after tick, so even a little would add up.
    pub(super) fn dragged(&self) -> impl Iterator<Item = &Link> {
        let each = self.links.iter().zip(&self.before.1).filter(|(link, (_, depth))| {
            self.deepest(link) > max(depth + 0.05 * link.slop, 1.5 * link.slop)
                && !self.is_a_push(link)
        });
        each.map(|it| it.0)
    }
}
