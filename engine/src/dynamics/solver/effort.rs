//! How hard the solver works on an island.
//!
//! A load takes a round to pass through each body, and many to pass through a light one. A small
//! island, where every error shows, gets as many as it needs. A heap shares the same budget among
//! all its contacts, and has softer springs to keep it steady on so few.

use crate::math::{max, min};
use crate::tolerance::{
    CONVERGED_SHARE, ISLAND_BUDGET, PAIR_SOFTNESS, ROUNDS, STIRRED, STIRRED_SHARE,
};

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The most in a pass.
    pub rounds: u32,
    pub softness: f32,
    /// The change of speed that calls for another round.
    pub stirred: f32,
    /// The change of speed that a steady load from what stands still may leave for the next pass.
    pub slack: f32,
}

impl Effort {
    pub const NONE: Self = Self { rounds: 0, softness: 0.0, stirred: 0.0, slack: 0.0 };

    /// For a body that moves at `speed`, in an island of so many `pairs`.
    pub fn new(pairs: u32, speed: f32) -> Self {
        let rounds = (ISLAND_BUDGET / pairs.max(1)).clamp(ROUNDS[0], ROUNDS[1]);
        let scarcity = min(ROUNDS[0] as f32 / rounds as f32, 1.0);
        let in_a_heap = (speed * STIRRED_SHARE).clamp(STIRRED[1], STIRRED[2]);
        Self {
            rounds,
            softness: max(PAIR_SOFTNESS[1] * scarcity, PAIR_SOFTNESS[0]),
            stirred: max(in_a_heap * scarcity * scarcity, STIRRED[0]),
            slack: speed * CONVERGED_SHARE,
        }
    }
}
