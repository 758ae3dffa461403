//! Nested dissection of a large system, so that threads can sweep it together.
//!
//! The bodies are cut into equal runs, the *regions*. A constraint within one belongs to it, and any
//! other to the *separator* of the least half, quarter or eighth that holds both its bodies. Two halves
//! share no body, so they are swept side by side, and then their separator is. The cuts depend on the
//! system alone, so the bits do not depend on the threads.

use super::batch::Batches;
use super::colouring::Colouring;
use super::{FEW_BODIES, Octet, System};
use crate::math::lanes::Lanes;
use crate::threads::do_both;

/// The fewest bodies in a region, and the most regions. With more, too many batches are part empty.
const REGIONS: [usize; 2] = [256, 8];

/// For so many bodies that can move. Those that lie together should be listed together.
pub fn count_regions(bodies: usize) -> usize {
    1 << (bodies / REGIONS[0]).clamp(1, REGIONS[1]).ilog2()
}

/// The constraints of a region or a separator. They are listed from left to right, so each separator is
/// in the middle of its halves.
#[repr(align(128))]
pub struct Part<L> {
    pub batches: Batches<L>,
    /// What its last sweep returned.
    pub swept: (f32, f32),
}

impl<L: Lanes> Default for Part<L> {
    fn default() -> Self {
        Self { batches: Batches::default(), swept: (0.0, 0.0) }
    }
}

/// The bodies that one part may touch.
pub struct Span<'a> {
    /// The place of the part, and the seat of the first body.
    pub part: usize,
    pub first: usize,
    pub velocities: &'a mut [Octet],
    /// Empty for a separator, whose halves have seen to it.
    pub history: &'a mut [[Octet; 2]],
}

/// While a system is cut, each region has its bodies and then a copy of all those that cannot move.
#[derive(Default)]
pub struct Regions {
    pub count: usize,
    /// The bodies that can move, those in a region, and those that cannot.
    dynamic: usize,
    size: usize,
    still: usize,
}

impl Regions {
    /// Colours the `system`'s constraints by part, and seats its bodies by region.
    pub fn cut(&mut self, system: &mut System, colouring: &mut Colouring) {
        let bodies = system.velocities.len();
        self.count = if system.joints.are_on { 1 } else { count_regions(bodies) };
        if bodies <= FEW_BODIES {
            return colouring.in_turn(system);
        } else if self.count == 1 {
            return colouring.colour(system, 1, |_| 0);
        }
        self.dynamic = system.masses.iter().rposition(Octet::can_move).map_or(1, |it| it + 1);
        (self.size, self.still) = (self.dynamic.div_ceil(self.count), bodies - self.dynamic);
        let (last, size) = (self.dynamic as u32 - 1, self.size as u32);
        colouring.colour(system, 2 * self.count - 1, |[a, b]| {
            let (low, high) = (a.min(b).min(last), a.max(b));
            let (low, high) = (low / size, if high <= last { high } else { low } / size);
            (low ^ high).checked_ilog2().map_or(2 * low, |level| 2 * (high >> level << level) - 1)
        });
        self.spread(&mut system.velocities);
        self.spread(&mut system.masses);
        self.spread(&mut system.weights);
    }

    fn spread<T: Copy + Default>(&self, all: &mut Vec<T>) {
        let Self { count, dynamic, size, still, .. } = *self;
        let stride = size + still;
        all.resize(count * stride, T::default());
        let last = all.len() - still;
        all.copy_within(dynamic..dynamic + still, last);
        for region in (0..count).rev() {
            let (bodies, seat) = (self.bodies_of(region), region * stride);
            all.copy_within(bodies.clone(), seat);
            all[seat + bodies.len()..seat + size].fill(T::default());
            all.copy_within(last.., seat + size);
        }
    }

    /// Puts the bodies back in their places.
    pub fn join(&self, system: &mut System) {
        if self.count > 1 {
            self.close_up(&mut system.velocities);
            self.close_up(&mut system.masses);
            self.close_up(&mut system.weights);
        }
    }

    fn close_up<T: Copy>(&self, all: &mut Vec<T>) {
        for region in 0..self.count {
            let (bodies, seat) = (self.bodies_of(region), region * (self.size + self.still));
            all.copy_within(seat..seat + bodies.len(), bodies.start);
        }
        all.drain(self.dynamic..all.len() - self.still);
    }

    fn bodies_of(&self, region: usize) -> std::ops::Range<usize> {
        (region * self.size).min(self.dynamic)..((region + 1) * self.size).min(self.dynamic)
    }

    /// Gives the place of each body in a `span`.
    #[inline(always)]
    pub fn seats(&self, span: &Span) -> impl Fn(u32) -> u32 + Copy + use<> {
        let [dynamic, size, still, first, seats] =
            [self.dynamic, self.size, self.still, span.first, span.velocities.len()]
                .map(|it| it as u32);
        move |body| match body.checked_sub(dynamic) {
            None => body + body / size * still - first,
            Some(place) => seats - still + place,
        }
    }
}

/// Gives `work` each of the `parts`, after its halves. It must be inlined, as for [`Lanes::run`].
#[inline(always)]
pub fn each_part<L: Lanes>(
    parts: &mut [Part<L>],
    (velocities, history): (&mut [Octet], &mut [[Octet; 2]]),
    work: impl Fn(&mut Part<L>, Span) + Sync,
) {
    descend(parts, Span { part: 0, first: 0, velocities, history }, &work);
}

fn descend<L: Lanes>(
    parts: &mut [Part<L>],
    mut span: Span,
    work: &(impl Fn(&mut Part<L>, Span) + Sync),
) {
    let (left, rest) = parts.split_at_mut(parts.len() / 2);
    let Some((own, right)) = rest.split_first_mut() else { return };
    if !left.is_empty() {
        let (part, first, middle) = (span.part, span.first, span.velocities.len() / 2);
        let velocities = span.velocities.split_at_mut(middle);
        let history = std::mem::take(&mut span.history).split_at_mut(middle);
        span.part += left.len();
        let after = (span.part + 1, first + middle);
        do_both(
            || {
                descend(
                    left,
                    Span { part, first, velocities: velocities.0, history: history.0 },
                    work,
                )
            },
            || {
                let (part, first) = after;
                descend(
                    right,
                    Span { part, first, velocities: velocities.1, history: history.1 },
                    work,
                )
            },
        );
    }
    L::run(
        #[inline(always)]
        || work(own, span),
    );
}
