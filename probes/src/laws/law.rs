//! The laws by name.

/// Something that must hold in any scene. `docs/laws.md` states each in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Law {
    Contained,
    NoTunnelling,
    Depth,
    Energy,
    Momentum,
    NoActionAtADistance,
    Parting,
    Rest,
    SameAnywhere,
    Player,
    Rollback,
    Finite,
    Joint,
}

impl Law {
    /// In the order of the variants.
    pub const ALL: [Self; 13] = [
        Self::Contained,
        Self::NoTunnelling,
        Self::Depth,
        Self::Energy,
        Self::Momentum,
        Self::NoActionAtADistance,
        Self::Parting,
        Self::Rest,
        Self::SameAnywhere,
        Self::Player,
        Self::Rollback,
        Self::Finite,
        Self::Joint,
    ];

    /// Whether a run must judge it, given the `only` law that is asked for, if not all are.
    pub(super) fn is_wanted(self, only: Option<Self>) -> bool {
        only.is_none_or(|only| only == self)
    }

    /// That of its figure too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Contained => "contained",
            Self::NoTunnelling => "no-tunnelling",
            Self::Depth => "depth",
            Self::Energy => "energy",
            Self::Momentum => "momentum",
            Self::NoActionAtADistance => "no-action-at-a-distance",
            Self::Parting => "parting",
            Self::Rest => "rest",
            Self::SameAnywhere => "same-anywhere",
            Self::Player => "player",
            Self::Rollback => "rollback",
            Self::Finite => "finite",
            Self::Joint => "joint",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|law| law.name() == name)
    }
}
