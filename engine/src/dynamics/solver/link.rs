//! What a crew needs of the others that solve the same tick.

use super::motion::Velocity;
use super::stirs::Stirs;
use crate::contact::Manifolds;
use crate::math::lanes::MAX_WIDTH;

/// What solving a contact changes, for each body of a crew.
#[derive(Default)]
pub struct Motions {
    pub velocities: Vec<Velocity>,
    pub stirs: Stirs,
}

/// The `lanes` of one side of a batch whose bodies other crews move too.
#[cfg_attr(not(feature = "parallel"), expect(dead_code))]
pub struct Border<'a> {
    pub turn: u32,
    pub slots: &'a [u32; MAX_WIDTH],
    pub lanes: u32,
}

/// The methods that have a body do all that a lone crew needs.
pub trait Link {
    fn write(&mut self, change: &mut dyn FnMut(&mut Manifolds));

    /// Waits for the earlier turns of this round, and takes what they did.
    fn fetch(&mut self, _: Border, _: &mut Motions) {}

    fn post(&mut self, _: Border, _: &Motions) {}

    /// Says that this crew will post nothing more before a turn of this round.
    fn skip_to(&mut self, _turn: u32) {}

    /// Ends a round, and returns whether any crew `wants_more`.
    fn end_round(&mut self, wants_more: bool) -> bool {
        wants_more
    }

    /// Waits for every crew, and takes all that they did.
    fn end_pass(&mut self, _: &mut Motions) {}
}

/// A crew that has every contact.
pub struct Alone<'a>(pub &'a mut Manifolds);

impl Link for Alone<'_> {
    fn write(&mut self, change: &mut dyn FnMut(&mut Manifolds)) {
        change(self.0);
    }
}
