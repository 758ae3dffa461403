//! The handles by which a game names what it has added.

use crate::slots::Key;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// Its place among its kind. They are numbered from 0, and a removed one's place is used again.
            pub fn index(self) -> u32 {
                self.0.index
            }

            /// The handle as a number, to keep beside a snapshot or to send to another machine.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that gave `bits`. Any other number gives a stale one, or another thing's.
            pub fn from_bits(bits: u64) -> Self {
                Self(Key::from_bits(bits))
            }
        }
    };
}

handle! {
    /// A handle to a body of one [`World`](crate::World). It goes stale when the body is removed.
    BodyId
}

handle! {
    /// A handle to a joint of one [`World`](crate::World). It goes stale when the joint is removed or
    /// breaks, or when either of its bodies is removed.
    JointId
}

handle! {
    /// A handle to a piece that was added to a world's map. It goes stale when the piece is removed.
    PieceId
}

handle! {
    /// A handle to a player of one [`Server`](crate::Server). It goes stale when the player is removed.
    PlayerId
}

handle! {
    /// A handle to a mover of one [`Server`](crate::Server). It goes stale when the mover is removed.
    MoverId
}

/// A mover or a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Actor {
    /// A mover.
    Mover(MoverId),
    /// A player.
    Player(PlayerId),
}
