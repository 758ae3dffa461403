//! The rows that a joint needs: what each measures, and what it asks of that.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::body::Locks;
use crate::joint::{Axis, Gradient, Joint, JointPose};
use crate::math::{across, direction, max, sign};

/// Each has the number of an axis of the first frame, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Axis(Axis),
    /// Locks that go together are measured along ways that stay as they are for a step, so that a
    /// wheel's spin does not mix them up. The offset along one of the world's axes, if all are locked;
    /// along one of the frame's, if another is `free`; and the swing, if there may be none.
    Gap(usize),
    Drift {
        along: usize,
        free: usize,
    },
    Tilt(usize),
    /// The angle between the two frames' poles.
    Lean,
    /// A speed alone: the relative spin, and one of the two ways across a distance joint.
    Spin(usize),
    Sway(usize),
    /// How far a body with a locked axis has turned about it in this step.
    Turn(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Law {
    Limit([f64; 2]),
    /// Friction is one with no speed.
    Motor {
        speed: f64,
        most: f64,
    },
    /// It pulls only from outside its `rest`, unless that is one place.
    Spring {
        rest: [f64; 2],
        speed: f64,
        stiffness: f64,
        damping: f64,
        most: f64,
    },
    /// The mass that steadies a taut distance joint: see `stiffening`.
    Brace,
    Unused,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub measure: Measure,
    pub law: Law,
    /// Where the joint keeps its steady load: the axis, and 0 to 2 for limit, motor and friction.
    pub home: Option<(Axis, usize)>,
    pub load: f64,
    pub position: f64,
    pub gradient: Gradient,
    /// What its curve adds to the straight line of a move.
    pub miss: f64,
    /// Its speed and its position half way through the move, and the impulse that this took.
    pub midway: [f64; 2],
    pub moved: f64,
}

impl Row {
    pub fn new(measure: Measure, law: Law, home: Option<(Axis, usize)>) -> Self {
        let (load, position, gradient, miss, midway, moved) = Default::default();
        Self { measure, law, home, load, position, gradient, miss, midway, moved }
    }

    /// How far it is past a limit, and which way.
    #[inline]
    pub fn error(&self) -> f64 {
        let Law::Limit(limits) = self.law else { return 0.0 };
        beyond(self.position, limits)
    }
}

/// How far a `position` is outside a range, and which way.
#[inline]
pub fn beyond(position: f64, [low, high]: [f64; 2]) -> f64 {
    position - position.clamp(low, high)
}

impl Measure {
    #[inline]
    pub fn turns(self) -> bool {
        match self {
            Self::Axis(axis) => axis.turns(),
            Self::Tilt(_) | Self::Lean | Self::Spin(_) | Self::Turn(_) => true,
            Self::Gap(_) | Self::Drift { .. } | Self::Sway(_) => false,
        }
    }

    /// Whether it needs more of a pose than the anchors.
    pub fn is_oriented(self) -> bool {
        !matches!(self, Self::Gap(_) | Self::Sway(_) | Self::Axis(Axis::Distance))
    }

    /// `motion` gives the velocity of one anchor from the other, and the relative spin.
    #[inline]
    pub fn gradient(self, pose: &JointPose, motion: impl Fn() -> [DVec3; 2]) -> Gradient {
        match self {
            Self::Axis(axis) => pose.gradient(axis, motion),
            Self::Gap(axis) => pose.between(DVec3::AXES[axis]),
            Self::Drift { along, .. } => pose.gradient(Axis::ALONG[along], motion),
            Self::Tilt(axis) => pose.gradient(Axis::ABOUT[axis], motion),
            Self::Lean => Gradient::about(direction(pose.swing).unwrap_or(DVec3::Y)),
            Self::Spin(axis) | Self::Turn(axis) => Gradient::about(pose.axes[0].col(axis)),
            Self::Sway(which) => {
                // Each is bounded alone, so the two must turn with the scene.
                let along = direction(pose.offset).unwrap_or(DVec3::Y);
                let level = along.cross(DVec3::Y).normalize_or(DVec3::X);
                pose.between(if which == 0 { level } else { along.cross(level) })
            }
        }
    }

    /// The `gradient` is that which it had as the step began.
    #[inline]
    pub fn position(self, pose: &JointPose, gradient: &Gradient) -> Option<f64> {
        Some(match self {
            Self::Axis(axis) => pose.position(axis),
            Self::Gap(axis) => pose.offset[axis],
            Self::Drift { free, .. } => {
                across(pose.offset, pose.axes[0].col(free)).dot(gradient.linear)
            }
            Self::Tilt(_) => pose.swing.dot(gradient.angular[1]),
            // Past half a turn, the swing is about the opposite axis.
            Self::Lean => match pose.swing.length() {
                angle if angle > 2.0 && pose.swing.dot(gradient.angular[1]) < -0.5 * angle => {
                    TAU - angle
                }
                angle => angle,
            },
            Self::Turn(axis) => 2.0 * sign(pose.turn.w) * pose.turn.xyz()[axis],
            Self::Spin(_) | Self::Sway(_) => return None,
        })
    }
}

/// Radians. At a swing of half a turn the three angles are undefined, and near it they change without
/// bound. A joint that limits one, or has a spring on one, stops here.
const FURTHEST_LEAN: f64 = PI - 0.1;

const SHUT: Law = Law::Limit([0.0; 2]);

pub fn rows_of_locks([along, about]: Locks, rows: &mut Vec<Row>) {
    let locked = |axes: [bool; 3]| (0..3).filter(move |&axis| axes[axis]);
    let measures = locked(along).map(Measure::Gap).chain(locked(about).map(Measure::Turn));
    rows.extend(measures.map(|measure| Row::new(measure, SHUT, None)));
}

/// `mass_on` gives the two bodies' reduced mass, or moment of inertia, on an axis.
pub fn rows_of_joint(
    joint: &Joint,
    pole: usize,
    mass_on: impl Fn(Axis) -> f64,
    rows: &mut Vec<Row>,
) {
    let is_shut = |axis| joint.freedom(axis).is_shut();
    // A size of nothing has no gradient, so it locks the axes that it is made of instead.
    let is_closed = |axis: Axis| {
        let sizes: &[Axis] = match axis {
            Axis::X => &[Axis::Distance],
            Axis::Y | Axis::Z => &[Axis::Distance, Axis::Radius],
            Axis::AboutY | Axis::AboutZ if pole == 0 => &[Axis::Swing],
            _ => &[],
        };
        is_shut(axis) || sizes.iter().copied().any(is_shut)
    };
    let mut open = (0..3).filter(|&axis| !is_closed(Axis::ALONG[axis]));
    let open = [open.next(), open.next()];
    let is_upright = (0..3).all(|axis| axis == pole || is_closed(Axis::ABOUT[axis]));
    let is_steered = (0..3).any(|it| it != pole && joint.freedom(Axis::ABOUT[it]).limits.is_some());
    let start = rows.len();
    let mut add = |measure, law, home| rows.push(Row::new(measure, law, home));
    for axis in Axis::ALL {
        let (own, is_about) = (axis as usize % 3, Axis::ABOUT.contains(&axis));
        let (freedom, home) = (joint.freedom(axis), |which| Some((axis, which)));
        if is_closed(axis) {
            match open {
                _ if axis.is_a_size() => {}
                _ if is_about && is_upright && own != pole => {
                    add(Measure::Tilt(own), SHUT, home(0))
                }
                [None, _] if !is_about => add(Measure::Gap(own), SHUT, home(0)),
                [Some(free), None] if !is_about => {
                    add(Measure::Drift { along: own, free }, SHUT, home(0))
                }
                _ => add(Measure::Axis(axis), SHUT, home(0)),
            }
            continue;
        }
        if let Some([low, high]) = freedom.limits.map(|it| it.map(f64::from)) {
            let low = if axis.is_a_size() && low == 0.0 { f64::NEG_INFINITY } else { low };
            add(Measure::Axis(axis), Law::Limit([low, high]), home(0));
        }
        if axis == Axis::Distance && (freedom.limits.is_some() || freedom.motor.is_some()) {
            (0..2).for_each(|which| add(Measure::Sway(which), Law::Brace, None));
        }
        if freedom.is_locked() {
            continue;
        }
        // A speed needs no angle, which is as well where that has a pole. But a wheel is driven about
        // its own axle, however that is steered.
        let is_an_axle = is_upright || (own == pole && is_steered);
        let moving = if is_about && !is_an_axle { Measure::Spin(own) } else { Measure::Axis(axis) };
        if let Some(motor) = freedom.motor.filter(|motor| motor.max > 0.0) {
            let (rest, speed, most) = (motor.rest(), motor.speed.into(), motor.max.into());
            match motor.gains(mass_on(axis)) {
                None => add(moving, Law::Motor { speed, most }, home(1)),
                Some([0.0, 0.0]) => {}
                Some([stiffness, damping]) => {
                    let has_a_place = stiffness > 0.0 || rest[0] < rest[1];
                    let measure = if has_a_place { Measure::Axis(axis) } else { moving };
                    add(measure, Law::Spring { rest, speed, stiffness, damping, most }, home(1));
                }
            }
        }
        if freedom.friction > 0.0 {
            add(moving, Law::Motor { speed: 0.0, most: freedom.friction.into() }, home(2));
        }
    }
    let has_an_angle =
        |row: &Row| matches!(row.measure, Measure::Axis(it) if Axis::ABOUT.contains(&it));
    let widest = |axis| joint.freedom(axis).limits.map_or(PI, |it| max(-it[0], it[1]).into());
    let [a, b] = [1, 2].map(|next| widest(Axis::ABOUT[(pole + next) % 3]));
    let is_stopped = is_upright
        || (a * a + b * b).sqrt() < FURTHEST_LEAN
        || (pole == 0 && widest(Axis::Swing) < FURTHEST_LEAN);
    if !is_stopped && rows[start..].iter().any(has_an_angle) {
        rows.push(Row::new(Measure::Lean, Law::Limit([f64::NEG_INFINITY, FURTHEST_LEAN]), None));
    }
}
