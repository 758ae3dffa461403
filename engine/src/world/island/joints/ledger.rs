//! The energy that springs hold, and that jointed bodies may regain or still owe.

use super::layout::{Law, Row, beyond};
use super::{Coupling, Couplings};
use crate::math::{max, min};

/// The most that a swing's energy ripples by, as a share of itself.
const RIPPLE: f64 = 0.006;

/// Of the joints of one group of bodies.
#[derive(Default)]
pub struct Ledger {
    pub joints: usize,
    /// What their springs hold, and how much of that they have gained in this tick.
    pub stored: f64,
    pub gain: f64,
    /// What the group has lately lost and may gain again. It is negative if it owes.
    credit: f64,
}

impl Ledger {
    /// How much of a tick's `gain` of energy must be taken back. A swing's energy ripples, and to take
    /// each rise would run a pendulum down. So a little of what was lost may be gained again.
    pub fn excess_of(&mut self, gain: f64, swinging: f64) -> f64 {
        let left = self.credit - gain;
        // A swing that has lost energy has that much less to ripple.
        self.credit =
            left.clamp(0.0, max(self.credit + RIPPLE * min(gain, 0.0), RIPPLE * swinging));
        -left
    }

    /// Keeps what may stand of the energy that is `unpaid`, for a later tick to pay. Returns the rest.
    /// It comes on top of what has been regained.
    pub fn owe(&mut self, unpaid: f64, swinging: f64) -> f64 {
        self.credit = -min(unpaid, 0.5 * RIPPLE * swinging);
        unpaid + self.credit
    }
}

impl Coupling {
    /// The place of one of its dynamic bodies.
    fn holder(&self) -> usize {
        self.sides[0].min(self.sides[1]) as usize
    }
}

impl Couplings {
    /// What its springs hold.
    pub fn energy(&self) -> f64 {
        stored_in(&self.rows)
    }

    pub fn allow_energy(&mut self, sign: f64) {
        for joint in &mut self.list {
            joint.allowed_energy += sign * stored_in(&self.rows[joint.rows.clone()]);
        }
    }

    /// For the bodies whose places it `has`.
    pub fn ledger(&self, has: impl Fn(usize) -> bool) -> Ledger {
        let mut ledger = Ledger::default();
        for joint in self.list.iter().filter(|it| has(it.holder())) {
            let stored = stored_in(&self.rows[joint.rows.clone()]);
            ledger.joints += 1;
            ledger.stored += stored;
            ledger.gain += stored - joint.allowed_energy;
            ledger.credit += joint.credit;
        }
        ledger
    }

    /// For a tick whose energy cannot be counted. The swing that the credit was for may be gone.
    pub fn forget_credit(&mut self) {
        self.list.iter_mut().for_each(|it| it.credit = 0.0);
    }

    pub fn keep_credit(&mut self, ledger: &Ledger, has: impl Fn(usize) -> bool) {
        let each = self.list.iter_mut().filter(|it| has(it.holder()));
        each.for_each(|it| it.credit = ledger.credit / ledger.joints as f64);
    }
}

/// Past the stretch at which a spring gives its most, it pulls no harder.
fn stored_in(rows: &[Row]) -> f64 {
    let of = |row: &Row| match row.law {
        Law::Spring { rest, stiffness, most, .. } if stiffness > 0.0 => {
            let stretch = beyond(row.position, rest).abs();
            let elastic = min(stretch, most / stiffness);
            stiffness * elastic * (stretch - 0.5 * elastic)
        }
        _ => 0.0,
    };
    rows.iter().map(of).sum()
}
