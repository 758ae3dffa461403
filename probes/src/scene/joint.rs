//! The joints of a scene.

use glam::{DQuat, DVec3, Quat, Vec3};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum JointKind {
    Fixed,
    Ball,
    Hinge,
    Slider,
    /// A rod, a rope or a spring.
    Distance,
    /// Free until it is limited.
    Generic,
}

impl JointKind {
    /// In the order of the variants.
    pub const NAMED: [(Self, &'static str); 6] = [
        (Self::Fixed, "fixed"),
        (Self::Ball, "ball"),
        (Self::Hinge, "hinge"),
        (Self::Slider, "slider"),
        (Self::Distance, "distance"),
        (Self::Generic, "generic"),
    ];

    /// As written in a scene file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    /// Those that its `motor` and `friction` act on. Its `limits` act on the first.
    pub fn main_axes(self) -> &'static [Axis] {
        match self {
            Self::Ball => &Axis::TURNING,
            Self::Hinge => &[Axis::AboutX],
            Self::Slider => &[Axis::X],
            Self::Distance => &[Axis::Distance],
            Self::Fixed | Self::Generic => &[],
        }
    }

    fn locked_axes(self) -> &'static [Axis] {
        use Axis::*;
        match self {
            Self::Fixed => &[X, Y, Z, AboutX, AboutY, AboutZ],
            Self::Ball => &[X, Y, Z],
            Self::Hinge => &[X, Y, Z, AboutY, AboutZ],
            Self::Slider => &[Y, Z, AboutX, AboutY, AboutZ],
            Self::Distance | Self::Generic => &[],
        }
    }
}

/// A coordinate of a joint's second frame, as its first frame sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Axis {
    X,
    Y,
    Z,
    AboutX,
    AboutY,
    AboutZ,
    /// The angle between the two X axes.
    Swing,
    /// Between the anchors.
    Distance,
    /// From the first frame's X axis to the second anchor.
    Radius,
}

impl Axis {
    /// In the order of the variants.
    pub const NAMED: [(Self, &'static str); 9] = [
        (Self::X, "x"),
        (Self::Y, "y"),
        (Self::Z, "z"),
        (Self::AboutX, "about_x"),
        (Self::AboutY, "about_y"),
        (Self::AboutZ, "about_z"),
        (Self::Swing, "swing"),
        (Self::Distance, "distance"),
        (Self::Radius, "radius"),
    ];
    pub const SLIDING: [Self; 3] = [Self::X, Self::Y, Self::Z];
    pub const TURNING: [Self; 3] = [Self::AboutX, Self::AboutY, Self::AboutZ];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::NAMED.into_iter().map(|it| it.0)
    }

    /// As written in a scene file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    /// Whether it is in radians, and not in metres.
    pub fn is_an_angle(self) -> bool {
        Self::TURNING.contains(&self) || self == Self::Swing
    }
}

/// `max` is the most force or torque that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Motor {
    Speed {
        speed: f32,
        max: f32,
    },
    /// A spring by its frequency, and `damping` as a ratio to the critical.
    Position {
        target: f32,
        hertz: f32,
        damping: f32,
        max: Option<f32>,
    },
    /// A spring and a damper, in N/m and N s/m or in N m/rad and N m s/rad. If `per_mass`, both are for
    /// each kilogram of the two bodies' reduced mass. Neither acts within its `play`, which is so far
    /// under the target and so far over it.
    Drive {
        target: f32,
        play: [f32; 2],
        speed: f32,
        stiffness: f32,
        damping: f32,
        per_mass: bool,
        max: Option<f32>,
    },
}

impl Motor {
    /// Whether it can go on doing work. A spring, a damper or a brake cannot.
    pub fn is_powered(self) -> bool {
        matches!(self, Self::Speed { speed, .. } | Self::Drive { speed, .. } if speed != 0.0)
    }
}

/// What acts on one axis of a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Freedom {
    /// Equal ones lock it.
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    /// The most force or torque with which it resists.
    pub friction: Option<f32>,
}

impl Freedom {
    pub fn within(low: f64, high: f64) -> Self {
        Self { limits: Some([low as f32, high as f32]), ..Self::default() }
    }

    pub fn is_locked(&self) -> bool {
        self.limits.is_some_and(|[low, high]| low == high)
    }

    fn over(self, under: Self) -> Self {
        Self {
            limits: self.limits.or(under.limits),
            motor: self.motor.or(under.motor),
            friction: self.friction.or(under.friction),
        }
    }
}

/// Its anchors and rotations are in the world, as the bodies stand when it is added.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Joint {
    /// Unique among the scene's things and joints.
    pub name: String,
    pub kind: JointKind,
    /// The names of its bodies. `None` is the world.
    pub first: Option<String>,
    pub second: String,
    /// Of the first body's frame, and of the second's unless that has its own.
    pub anchor: Vec3,
    /// The frame's X is the joint's axis.
    pub rotation: Quat,
    pub second_anchor: Option<Vec3>,
    pub second_rotation: Option<Quat>,
    /// On the [main axes](JointKind::main_axes).
    pub main: Freedom,
    pub swing_limit: Option<f32>,
    /// In the order of the axes. What is set here takes the place of all else.
    pub axes: Vec<(Axis, Freedom)>,
    /// The force and the torque that break it.
    pub breaks_at: [Option<f32>; 2],
    /// Whether its two bodies meet.
    pub collide: bool,
}

impl Joint {
    /// Along the world's X, and named after its second body.
    pub fn new(kind: JointKind, first: Option<&str>, second: &str, anchor: DVec3) -> Self {
        Self {
            name: format!("{second}-{}", kind.name()),
            kind,
            first: first.map(String::from),
            second: second.into(),
            anchor: anchor.as_vec3(),
            rotation: Quat::IDENTITY,
            second_anchor: None,
            second_rotation: None,
            main: Freedom::default(),
            swing_limit: None,
            axes: Vec::new(),
            breaks_at: [None; 2],
            collide: false,
        }
    }

    /// Aims its X along a vector that is not zero, by the shortest turn.
    #[must_use]
    pub fn along(self, axis: DVec3) -> Self {
        Self { rotation: DQuat::from_rotation_arc(DVec3::X, axis.normalize()).as_quat(), ..self }
    }

    /// Gives the second body an anchor of its own.
    #[must_use]
    pub fn to(self, anchor: DVec3) -> Self {
        Self { second_anchor: Some(anchor.as_vec3()), ..self }
    }

    #[must_use]
    pub fn limits(self, low: f64, high: f64) -> Self {
        Self { main: Freedom::within(low, high).over(self.main), ..self }
    }

    #[must_use]
    pub fn motor(self, motor: Motor) -> Self {
        Self { main: Freedom { motor: Some(motor), ..self.main }, ..self }
    }

    #[must_use]
    pub fn friction(self, most: f64) -> Self {
        Self { main: Freedom { friction: Some(most as f32), ..self.main }, ..self }
    }

    pub fn bodies(&self) -> impl Iterator<Item = &str> {
        self.first.iter().chain([&self.second]).map(String::as_str)
    }

    /// The anchor and the rotation of each end.
    pub fn frames(&self) -> [(Vec3, Quat); 2] {
        let anchor = self.second_anchor.unwrap_or(self.anchor);
        [(self.anchor, self.rotation), (anchor, self.second_rotation.unwrap_or(self.rotation))]
    }

    /// All that acts on each axis when it is added, its kind's locks included.
    pub fn freedoms(&self) -> [Freedom; Axis::NAMED.len()] {
        let mut all = [Freedom::default(); Axis::NAMED.len()];
        for &axis in self.kind.locked_axes() {
            all[axis as usize] = Freedom::within(0.0, 0.0);
        }
        for (rank, &axis) in self.kind.main_axes().iter().enumerate() {
            let limits = self.main.limits.filter(|_| rank == 0);
            all[axis as usize] = Freedom { limits, ..self.main };
        }
        all[Axis::Swing as usize].limits = self.swing_limit.map(|angle| [0.0, angle]);
        for &(axis, freedom) in &self.axes {
            all[axis as usize] = freedom.over(all[axis as usize]);
        }
        let distance = &mut all[Axis::Distance as usize];
        let is_bare =
            matches!(distance, Freedom { limits: None, motor: None, friction: None | Some(0.0) });
        if self.kind == JointKind::Distance && is_bare {
            let [a, b] = self.frames().map(|it| it.0.as_dvec3());
            distance.limits = Some([a.distance(b) as f32; 2]);
        }
        all
    }
}

/// What an event does to a joint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum JointAction {
    Add,
    Remove,
    Adjust(Adjustment),
}

/// Each field that is set is applied. `Some(None)` takes the limits or the motor away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Adjustment {
    /// `None` for the [main axes](JointKind::main_axes).
    pub on: Option<Axis>,
    pub limits: Option<Option<[f32; 2]>>,
    pub motor: Option<Option<Motor>>,
}

impl Adjustment {
    /// The same for each axis that it acts on.
    pub fn by_axis(self, kind: JointKind) -> Vec<(Axis, Self)> {
        let axes = if self.on.is_some() { self.on.as_slice() } else { kind.main_axes() };
        let own = |axis| Self { limits: self.limits.filter(|_| axis == axes[0]), ..self };
        axes.iter().map(|&axis| (axis, own(axis))).collect()
    }
}
