//! Which movers touch each other, or touch players.

use glam::DVec3;

use super::Server;
use crate::geometry::AxisBox;
use crate::geometry::axis_box::entry;
use crate::handles::{Actor, PlayerId};
use crate::math::max;
use crate::movers::{MoverId, MoverKind};
use crate::tolerance::MOVER_SKIN;

/// A mover and something whose box is within 1 mm of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Of two movers, the one with the lower index.
    pub mover: MoverId,
    /// What it touches.
    pub other: Actor,
    /// For a projectile, how far along its last move the touch began, from 0 to 1. Otherwise 0.
    pub fraction: f32,
}

/// What [`Server::find_touches`] found. Keep one from tick to tick, and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Touches {
    found: Vec<Touch>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    actor: Actor,
    /// Itself, or the mover that it rides.
    party: Actor,
    start: AxisBox,
    motion: DVec3,
    /// The least and the greatest x on its way.
    span: [f64; 2],
}

impl Entry {
    fn new(actor: Actor, party: Actor, end: AxisBox, trail: DVec3) -> Self {
        let end = end.grown(0.5 * MOVER_SKIN);
        let AxisBox { centre, half } = end.swept(trail);
        let span = [centre.x - half.x, centre.x + half.x];
        Self { actor, party, start: end.shifted(trail), motion: -trail, span }
    }

    fn touch(&self, other: &Self) -> Option<Touch> {
        let (fraction, _) =
            entry(self.start.shadows_of_box(&other.start), self.motion - other.motion)?;
        match [self.actor.min(other.actor), self.actor.max(other.actor)] {
            [Actor::Mover(mover), second] if self.party != other.party => {
                Some(Touch { mover, other: second, fraction: max(fraction, 0.0) as f32 })
            }
            _ => None,
        }
    }
}

impl Touches {
    /// Each pair once, by `mover` and then by `other`.
    pub fn all(&self) -> &[Touch] {
        &self.found
    }
}

impl Server {
    /// Replaces `touches` with those that hold now. A projectile also touches whatever it passed
    /// through in the last tick. Decor and dead players touch nothing, nor does a rider its carrier
    /// or that carrier's other riders.
    pub fn find_touches(&self, touches: &mut Touches) {
        let Touches { found, entries } = touches;
        let movers = self.movers().filter(|(_, mover)| mover.kind() != MoverKind::Decor);
        let living = self.players.iter().filter(|(_, player)| !player.state.is_dead());
        entries.clear();
        entries.extend(movers.map(|(id, mover)| {
            let party = Actor::Mover(self.movers.leader(id, mover));
            Entry::new(Actor::Mover(id), party, mover.shape(), mover.trail())
        }));
        entries.extend(living.map(|(key, player)| {
            let actor = Actor::Player(PlayerId(key));
            Entry::new(actor, actor, player.controller.box_round(&player.state), DVec3::ZERO)
        }));
        // Not the crowd's grid, which one wide sensor or fast shot would turn into a single cell.
        entries
            .sort_unstable_by(|a, b| a.span[0].total_cmp(&b.span[0]).then(a.actor.cmp(&b.actor)));
        found.clear();
        for (place, first) in entries.iter().enumerate() {
            let near = entries[place + 1..].iter().take_while(|it| it.span[0] <= first.span[1]);
            found.extend(near.filter_map(|second| first.touch(second)));
        }
        found.sort_unstable_by_key(|touch| (touch.mover, touch.other));
    }
}
