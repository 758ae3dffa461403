//! One row of a joint: what it asks, and which of its bounds it is at.
//!
//! With `u` its speed, `λ` its impulse and `γ` its softness, `u + γλ` is kept within `speeds` by the
//! least impulse that will do it, as far as `most` allows. A lock has equal speeds and no bound on its
//! impulse; a motor has one; a limit has two speeds, and does nothing between them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// It has no impulse.
    Idle,
    /// It is solved for the lower of its speeds, or for the higher.
    Low,
    High,
    /// It gives all that it may, one way or the other.
    Pushing,
    Pulling,
}

#[derive(Clone, Copy, Debug)]
pub struct JointRow {
    pub speeds: [f64; 2],
    pub most: f64,
    pub softness: f64,
    pub impulse: f64,
    pub activity: Activity,
}

/// Metres or radians a second. A row that is out by less is left as it is.
const MISS: f64 = 1e-7;

impl JointRow {
    pub const FREE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    pub const UNUSED: Self = Self {
        speeds: Self::FREE,
        most: f64::INFINITY,
        softness: 0.0,
        impulse: 0.0,
        activity: Activity::Idle,
    };

    /// The speed that it is solved for, if it is.
    #[inline]
    pub fn target(&self) -> Option<f64> {
        match self.activity {
            Activity::Low => Some(self.speeds[0]),
            Activity::High => Some(self.speeds[1]),
            _ => None,
        }
    }

    /// Whether it is always solved for, or never.
    #[inline]
    pub(super) fn is_locked(&self) -> bool {
        (self.speeds[0] == self.speeds[1] && self.most == f64::INFINITY)
            || self.speeds == Self::FREE
    }

    /// The impulse of one that is not solved for.
    #[inline]
    pub(super) fn pinned(&self) -> f64 {
        match self.activity {
            Activity::Pushing => self.most,
            Activity::Pulling => -self.most,
            _ => 0.0,
        }
    }

    /// Makes the activity that it had last one that it can have now.
    #[inline]
    pub(super) fn begin(&mut self) {
        let is_exact = self.speeds[0] == self.speeds[1];
        self.activity = match self.activity {
            kept @ (Activity::Pushing | Activity::Pulling) if is_exact && self.most.is_finite() => {
                kept
            }
            _ if is_exact => Activity::Low,
            kept if self.target().is_some_and(f64::is_finite) => kept,
            _ => Activity::Idle,
        };
    }

    /// Stops solving for it if the `impulse` that this takes is not allowed, and says whether it did.
    #[inline]
    pub(super) fn bind(&mut self, impulse: f64) -> bool {
        let is_one_sided = self.speeds[0] != self.speeds[1];
        self.activity = match self.activity {
            Activity::Low if is_one_sided && impulse < 0.0 => Activity::Idle,
            Activity::High if impulse > 0.0 => Activity::Idle,
            Activity::Low if impulse > self.most => Activity::Pushing,
            Activity::Low | Activity::High if impulse < -self.most => Activity::Pulling,
            _ => return false,
        };
        true
    }

    /// What one that is not solved for would become at this `speed`, and how far out it is.
    #[inline]
    pub(super) fn release(&self, speed: f64) -> Option<(Activity, f64)> {
        let speed = speed + self.softness * self.pinned();
        let (under, over) = (self.speeds[0] - speed, speed - self.speeds[1]);
        match self.activity {
            Activity::Idle if under > MISS => Some((Activity::Low, under)),
            Activity::Idle if over > MISS => Some((Activity::High, over)),
            Activity::Pushing if -under > MISS => Some((Activity::Low, -under)),
            Activity::Pulling if -over > MISS && self.speeds[0] == self.speeds[1] => {
                Some((Activity::Low, -over))
            }
            Activity::Pulling if -over > MISS => Some((Activity::High, -over)),
            _ => None,
        }
    }
}
