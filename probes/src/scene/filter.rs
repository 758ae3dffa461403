//! Which things of a scene meet which.

use serde::Serialize;

/// The groups that a thing is in and the groups that it meets, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Filter {
    pub groups: u32,
    pub meets: u32,
}

impl Filter {
    pub const BODY: Self = Self::of(1);
    pub const MAP: Self = Self::of(1 << 31);
    pub const PLAYER: Self = Self::of(1 << 30);
    pub const MOVER: Self = Self::of(1 << 29);
    pub const NOTHING: Self = Self { groups: 1, meets: 0 };

    const fn of(groups: u32) -> Self {
        Self { groups, meets: u32::MAX }
    }

    /// Whether each is in a group that the other meets.
    pub fn admits(self, other: Self) -> bool {
        self.groups & other.meets != 0 && other.groups & self.meets != 0
    }

    pub(super) fn is_plain(&self) -> bool {
        *self == Self::BODY
    }
}
