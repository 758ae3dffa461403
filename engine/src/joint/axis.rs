//! The coordinates of a joint, and what may be asked of each.

use std::f32::consts::PI;

use super::Motor;
use crate::error::{Error, in_range};
use crate::limits::{MAX_FORCE, MAX_JOINT_TRAVEL};

/// A coordinate of a joint's second frame, as its first sees it.
///
/// The turn from one frame to the other is a twist about X, and then a swing of that axis. If Y or Z
/// is freer than both the others, the twist is about that one instead: `docs/joints.md` has the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// The offset along the first frame's X, in metres. It is a slider's axis.
    X,
    /// Along its Y.
    Y,
    /// Along its Z.
    Z,
    /// The twist in radians, counted through whole turns. It is a hinge's axis.
    AboutX,
    /// The part of the swing that is about the first frame's Y.
    AboutY,
    /// The part that is about its Z.
    AboutZ,
    /// The angle between the two frames' X axes, whose limit is a cone.
    Swing,
    /// From one anchor to the other.
    Distance,
    /// From the first frame's X axis to the second anchor.
    Radius,
}

impl Axis {
    /// In the order above.
    pub const ALL: [Self; 9] = [
        Self::X,
        Self::Y,
        Self::Z,
        Self::AboutX,
        Self::AboutY,
        Self::AboutZ,
        Self::Swing,
        Self::Distance,
        Self::Radius,
    ];
    pub(crate) const ALONG: [Self; 3] = [Self::X, Self::Y, Self::Z];
    pub(crate) const ABOUT: [Self; 3] = [Self::AboutX, Self::AboutY, Self::AboutZ];

    /// Whether it is an angle.
    pub fn turns(self) -> bool {
        (Self::AboutX..=Self::Swing).contains(&self)
    }

    /// Whether it is a size, and so never negative.
    pub(crate) fn is_a_size(self) -> bool {
        self >= Self::Swing
    }
}

/// What holds on one [`Axis`]. The default leaves it free.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Freedom {
    /// The least and the most. If they are equal, it is locked.
    pub limits: Option<[f32; 2]>,
    /// What drives it.
    pub motor: Option<Motor>,
    /// The force, or the torque, that it takes to move it.
    pub friction: f32,
}

/// How far a turning axis may go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Latitude {
    Locked,
    /// To less than half a turn each way.
    Limited,
    /// By wider limits, or by a spring.
    Tethered,
    /// By friction.
    Braked,
    Free,
    /// By a motor that has no target.
    Driven,
}

impl Freedom {
    pub(super) const LOCKED: Self = Self { limits: Some([0.0; 2]), motor: None, friction: 0.0 };

    pub(crate) fn is_locked(&self) -> bool {
        self.limits.is_some_and(|[low, high]| low == high)
    }

    pub(crate) fn is_shut(&self) -> bool {
        self.limits == Some([0.0; 2])
    }

    pub(super) fn is_short_of_a_half_turn(&self) -> bool {
        self.limits.is_some_and(|[low, high]| -PI < low && high < PI)
    }

    pub(super) fn latitude(&self) -> Latitude {
        let is_sprung =
            |motor: Motor| motor.gains(1.0).is_some_and(|[stiffness, _]| stiffness > 0.0);
        match self.motor {
            _ if self.is_locked() => Latitude::Locked,
            _ if self.is_short_of_a_half_turn() => Latitude::Limited,
            _ if self.limits.is_some() || self.motor.is_some_and(is_sprung) => Latitude::Tethered,
            Some(_) => Latitude::Driven,
            None if self.friction > 0.0 => Latitude::Braked,
            None => Latitude::Free,
        }
    }

    pub(crate) fn checked(self, axis: Axis) -> Result<Self, Error> {
        if let Some([low, high]) = self.limits {
            let least = if axis.is_a_size() { 0.0 } else { -MAX_JOINT_TRAVEL };
            in_range("lower limit", low, least, MAX_JOINT_TRAVEL)?;
            in_range("upper limit", high, least, MAX_JOINT_TRAVEL)?;
            if low > high {
                return Err(Error::LimitsOutOfOrder { low, high });
            }
        }
        in_range("joint friction", self.friction, 0.0, MAX_FORCE)?;
        self.motor.as_ref().map_or(Ok(()), Motor::check).map(|()| self)
    }
}
