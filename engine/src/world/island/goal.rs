//! The kinds of solve that a step makes.

/// `step` is the length of this one, and `span` what that would be if no impact had cut it short.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Velocities to move by: `u ≥ −gap / step` where a gap is open.
    ///
    /// Where it is closed, `u ≥ 0`, but for taking back the gap, the overlap and the slip from a
    /// friction anchor that the last step's curves have left. No more is taken back than that can
    /// be: feeding back the error of a solve would set a tall stack swaying.
    Move {
        step: f64,
        span: f64,
    },
    /// Velocities to keep: `u ≥ 0` where the gap is closed. The impulses of the move count towards
    /// these, so what it gave to push out can be taken back, and adds no energy.
    Land {
        step: f64,
        span: f64,
    },
    /// The same again, with at least `1 + e` times the impulse where there was an impact.
    Bounce {
        step: f64,
    },
    /// As `Move` and as `Land`, from no impulse, for bodies that were slowed to their limits.
    HoldMove {
        step: f64,
    },
    Hold,
    /// As `HoldMove`, for the ground alone and with no friction, whatever that does to the rest.
    Ground {
        step: f64,
    },
    /// Moves, in place of velocities, that undo overlaps. They have no friction.
    Correct(Overlaps),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overlaps {
    /// Those that the tick began with, each by no more than this.
    Old(f32),
    /// Those that the tick has made. The old ones only get no deeper.
    New,
    /// The same, but for those of kinematic bodies, which take the overlap when they crush.
    Uncrushed,
    /// The same, but in what is firm alone, whatever that does to the rest.
    InWhatIsFirm,
    /// The same for the ground alone, which is firmer than any kinematic body.
    InTheGround,
}

impl Goal {
    #[inline]
    pub fn is_a_landing(self) -> bool {
        matches!(self, Self::Land { .. } | Self::Bounce { .. })
    }
}
