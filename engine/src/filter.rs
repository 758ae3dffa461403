//! Which things meet which.

use crate::snapshot::{Reader, SnapshotError, Writer};

/// The groups that a thing is in, and the groups that it meets, a bit for each.
///
/// Two things collide, or a query finds a thing, only if each is in a group that the other meets.
/// The default is in group `1` and meets everything.
///
/// ```
/// use firkin_engine::Filter;
///
/// const DEBRIS: u32 = 1 << 1;
/// let debris = Filter::new(DEBRIS, !(DEBRIS | Filter::PLAYERS));
/// assert!(debris.admits(Filter::default()) && !debris.admits(debris));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    groups: u32,
    meets: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self::of(1)
    }
}

impl Filter {
    /// The group of the map's triangles and bounds. The top four bits are the engine's.
    pub const MAP: u32 = 1 << 31;
    /// The group of every player.
    pub const PLAYERS: u32 = 1 << 30;
    /// The group of every mover.
    pub const MOVERS: u32 = 1 << 29;

    /// In `groups`, and meeting `meets`.
    pub const fn new(groups: u32, meets: u32) -> Self {
        Self { groups, meets }
    }

    pub(crate) const fn of(groups: u32) -> Self {
        Self::new(groups, u32::MAX)
    }

    /// The groups that it is in.
    pub const fn groups(self) -> u32 {
        self.groups
    }

    /// The groups that it meets.
    pub const fn meets(self) -> u32 {
        self.meets
    }

    /// Admits all that either does, and perhaps more.
    pub(crate) const fn union(self, other: Self) -> Self {
        Self::new(self.groups | other.groups, self.meets | other.meets)
    }

    /// Most things meet nearly all, so it writes what they do not.
    pub(crate) fn save(self, out: &mut Writer) {
        out.whole(self.groups);
        out.whole(!self.meets);
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        Ok(Self::new(from.whole()?, !from.whole()?))
    }

    /// Whether the two meet.
    pub const fn admits(self, other: Self) -> bool {
        self.groups & other.meets != 0 && other.groups & self.meets != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_two_must_be_in_a_group_that_the_other_meets() {
        let filter = Filter::new(0b0110, 0b1100);
        assert_eq!((filter.groups(), filter.meets()), (0b0110, 0b1100));
        let others = [(0b1100, 0b0110), (0b0011, 0b0110), (0b1100, 0b1001)];
        let admitted = others.map(|(groups, meets)| filter.admits(Filter::new(groups, meets)));
        assert_eq!(admitted, [true, false, false]);
        assert_eq!(
            [Filter::MAP, Filter::PLAYERS, Filter::MOVERS].map(u32::leading_zeros),
            [0, 1, 2]
        );
    }
}
