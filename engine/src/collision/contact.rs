//! The contact of two bodies, which persists from tick to tick.
//!
//! A manifold is kept with the pose of the first body, as the second sees it, at which it was found,
//! and with the motion that it allowed for. Until the body has drifted from there or is set to go
//! past that bound, only its separations are corrected. This is Box3D's contact recycling. The pose
//! and the bound alone are state: the manifold follows from them, and is found again on a restore.

use std::ops::Range;

use glam::{DQuat, DVec3, Quat, Vec3};

use super::{Builder, Ground, Manifolds, MotionBound, NEARLY, Patch, Point, parts};
use crate::body::Body;
use crate::geometry::Segment;
use crate::math::{Frame, max, min, rotation};
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, require};
use crate::solver::Friction;
use crate::tolerance::SLOP;

/// Of a centre of mass, in the second body's frame or the world's.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

#[derive(Clone, Copy)]
pub enum Partner<'a> {
    Ground(Ground<'a>),
    Body(&'a Body),
}

/// What a manifold was found from.
#[derive(Clone, Copy, Debug)]
struct Origin {
    position: DVec3,
    rotation: Quat,
    travel: Vec3,
    slack: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Contact {
    origin: Option<Origin>,
    pub patches: Range<usize>,
    /// How far the first body's centre has moved from the origin, how far it has turned, and the most
    /// that this has moved any point of it.
    shift: Vec3,
    turn: Vec3,
    swing: f32,
    /// The shift and the swing together.
    drift: f32,
    /// The least separation of its points.
    least: f32,
    /// Whether any patch may have a load, or something left of one.
    pub is_loaded: bool,
    pub is_bouncy: bool,
    /// Whether a tilt can sink it, unseen, by as much as that moves any point.
    is_narrow: bool,
    /// If it has no patches: no more than the gap at the origin.
    clearance: f64,
}

impl Origin {
    /// Only a scene too extreme to solve makes one that is not.
    fn is_sound(&self) -> bool {
        let largest = self.position.as_vec3().abs() + self.travel.abs();
        largest.element_sum() <= FARTHEST && (0.0..=FARTHEST).contains(&self.slack)
    }
}

impl Contact {
    pub fn is_near(&self) -> bool {
        !self.patches.is_empty()
    }

    /// Whether it would be near for this `motion` too. It may have been found for a wider slack,
    /// which took in a longer travel.
    pub fn is_near_within(&self, motion: MotionBound) -> bool {
        let foreseen = self.origin.map_or(0.0, |origin| origin.travel.length());
        f64::from(self.gap()) - max(foreseen.into(), motion.travel.length())
            <= NEARLY * motion.slack
    }

    /// How far from the first body its manifold took things in.
    pub fn range(&self) -> f64 {
        self.origin.map_or(0.0, |origin| f64::from(origin.slack + origin.travel.length()))
    }

    /// Where the first body's centre was when its manifold was found.
    pub fn found_at(&self) -> DVec3 {
        self.origin.map_or(DVec3::ZERO, |origin| origin.position)
    }

    /// Corrects the separations for a new `pose` of the first body, if that has not gone too far.
    #[inline(always)]
    pub fn track(
        &mut self,
        pose: impl FnOnce() -> Pose,
        reach: f64,
        most_drift: f64,
        manifolds: &mut Manifolds,
    ) {
        if self.origin.is_some() {
            self.follow(&pose(), reach, most_drift);
            self.correct(manifolds);
        }
    }

    /// The first half of tracking, which leaves the manifold alone.
    #[inline(always)]
    pub fn follow(&mut self, pose: &Pose, reach: f64, most_drift: f64) {
        let Some(origin) = &self.origin else { return };
        let turn = rotation::small_turn(origin.rotation.as_dquat(), pose.rotation);
        (self.shift, self.turn) = ((pose.position - origin.position).as_vec3(), turn.as_vec3());
        // The length of that turn is a chord, as is the move of a point.
        self.swing = (turn.length() * reach) as f32;
        self.drift = self.shift.length() + self.swing;
        let is_tilted = self.is_narrow && f64::from(self.swing) > SLOP[1];
        if self.is_near() && (self.drift() > most_drift || is_tilted) {
            self.origin = None;
        }
    }

    /// The second half.
    #[inline(always)]
    pub fn correct(&mut self, manifolds: &mut Manifolds) {
        if self.origin.is_none() || !self.is_near() {
            return;
        }
        let (mut least, mut load) = (f32::MAX, 0.0);
        for patch in &manifolds.patches[self.patches.clone()] {
            let separation = self.separations(patch);
            for point in &mut manifolds.points[patch.points.clone()] {
                point.separation = separation(point);
                (least, load) = (min(least, point.separation), load + point.force + point.impulse);
            }
            load += patch.impact_speed;
        }
        (self.least, self.is_loaded) = (least, load > 0.0);
    }

    /// Finds the gap that correcting it would.
    #[inline(always)]
    pub fn measure(&mut self, manifolds: &Manifolds) {
        let least = |(patch, points): (&Patch, &[Point])| {
            points.iter().map(self.separations(patch)).fold(f32::MAX, min)
        };
        self.least = manifolds.each(&self.patches).map(least).fold(f32::MAX, min);
    }

    #[inline(always)]
    fn separations(&self, patch: &Patch) -> impl Fn(&Point) -> f32 + use<> {
        let (rise, tilt) = (patch.normal.dot(self.shift), patch.normal.cross(self.turn));
        move |point| point.found_separation + rise + tilt.dot(point.arm)
    }

    /// Takes a copy of its manifold.
    #[inline]
    pub fn move_to(&mut self, from: &Manifolds, to: &mut Manifolds) {
        self.patches = if self.is_near() { to.copy(from, &self.patches) } else { 0..0 };
    }

    fn drift(&self) -> f64 {
        self.drift.into()
    }

    /// The least separation of its points, once it has been tracked.
    #[inline]
    pub fn gap(&self) -> f32 {
        if self.is_near() { self.least } else { f32::MAX }
    }

    /// Whether the manifold, once it has been tracked, holds for every motion of no more than `far`.
    #[inline]
    pub fn allows_any(&self, far: f64) -> bool {
        let needed = self.drift() + far;
        self.origin.is_some_and(|origin| needed <= origin.slack.into() || needed < self.clearance)
    }

    /// Whether the manifold, once it has been tracked, holds for where the bodies are.
    #[inline]
    pub fn is_true(&self) -> bool {
        self.allows_any(0.0) || self.allows(MotionBound::NONE)
    }

    /// Whether the manifold, once it has been tracked, holds for this motion.
    #[inline]
    pub fn allows(&self, motion: MotionBound) -> bool {
        self.origin.is_some_and(|origin| {
            let foreseen = Segment { start: DVec3::ZERO, end: origin.travel.as_dvec3() };
            let off_course = |shift: DVec3| foreseen.nearest(shift).distance(shift);
            let strays = if self.is_near() {
                self.drift() + off_course(motion.travel)
            } else {
                // Nothing is near any part of the way that was foreseen.
                let shift = self.shift.as_dvec3();
                f64::from(self.swing) + max(off_course(shift), off_course(shift + motion.travel))
            };
            strays + motion.slack <= origin.slack.into()
        })
    }

    /// One with a manifold that is found anew, and no loads.
    pub fn find(
        (first, second): (&Body, Partner),
        pose: &Pose,
        motion: MotionBound,
        (builder, manifolds): (&mut Builder, &mut Manifolds),
    ) -> Self {
        let origin = Origin {
            position: pose.position,
            rotation: pose.rotation.as_quat(),
            travel: motion.travel.as_vec3(),
            slack: motion.slack as f32,
        };
        let mut contact = Self::at(origin, first, second, builder, manifolds);
        contact.track(|| *pose, first.colliders.reach, f64::MAX, manifolds);
        contact
    }

    /// Of a body that has nothing within `room` of it.
    #[inline]
    pub fn apart(pose: &Pose, room: f64) -> Self {
        let (position, rotation) = (pose.position, pose.rotation.as_quat());
        let origin = Origin { position, rotation, travel: Vec3::ZERO, slack: room as f32 };
        Self { origin: Some(origin), clearance: room, ..Self::default() }
    }

    /// How far the first body is known to be from touching, once it has been tracked.
    #[inline]
    pub fn room(&self) -> f64 {
        if self.clearance > 0.0 { self.clearance - self.drift() } else { f64::MIN }
    }

    /// Becomes the `new` contact, and hands it the loads. The first body has this `reach`.
    #[inline]
    pub fn renew(&mut self, new: Self, reach: f64, manifolds: &mut Manifolds) {
        let old = std::mem::replace(self, new);
        self.is_loaded = old.is_loaded;
        if old.is_loaded {
            manifolds.hand_over(old.patches, &self.patches, reach as f32);
        }
    }

    /// From where it was last found, for a partner that has changed. It must then be tracked.
    pub fn find_again(
        &mut self,
        (first, second): (&Body, Partner),
        (builder, manifolds): (&mut Builder, &mut Manifolds),
    ) {
        if let Some(origin) = self.origin {
            let new = Self::at(origin, first, second, builder, manifolds);
            self.renew(new, first.colliders.reach, manifolds);
        }
    }

    fn at(
        origin: Origin,
        first: &Body,
        second: Partner,
        builder: &mut Builder,
        out: &mut Manifolds,
    ) -> Self {
        let frame = Frame::new(origin.position, origin.rotation.as_dquat());
        let motion = MotionBound { travel: origin.travel.as_dvec3(), slack: origin.slack.into() };
        let mut clearance = 0.0;
        match second {
            Partner::Ground(ground) => ground.find(first, &frame, motion, builder),
            Partner::Body(second) => {
                clearance = parts::find([first, second], &frame, motion, builder)
            }
        }
        let is_narrow = builder.gathered.iter().any(|it| it.is_narrow);
        let patches = builder.finish(out);
        let is_bouncy =
            out.patches[patches.clone()].iter().any(|it| it.material.restitution() > 0.0);
        Self { origin: Some(origin), patches, clearance, is_bouncy, is_narrow, ..Self::default() }
    }

    /// Whether it can be kept for the next tick.
    pub fn is_lasting(&self) -> bool {
        self.origin.is_some_and(|origin| origin.is_sound())
    }

    /// For one that [`Self::is_lasting`]. What is zero takes a flag and no more.
    pub fn save(&self, manifolds: &Manifolds, out: &mut Writer) {
        let Some(Origin { position, rotation, travel, slack }) = self.origin else { return };
        out.wide_vector(position);
        out.floats(rotation.to_array());
        out.float(slack);
        out.sparse([travel]);
        out.count(self.patches.len());
        for patch in &manifolds.patches[self.patches.clone()] {
            let Friction { sliding, twisting, rolling } = patch.force;
            out.sparse([sliding.extend(twisting), rolling.extend(0.0), patch.slip.extend(0.0)]);
            out.count(patch.points.len());
            for points in manifolds.points[patch.points.clone()].chunks(8) {
                let force = |place: usize| points.get(place).map_or(0.0, |point| point.force);
                out.flags::<8>(std::array::from_fn(|place| force(place) > 0.0));
                (0..8).map(force).filter(|&force| force > 0.0).for_each(|force| out.float(force));
            }
        }
    }

    /// Another release may find other points. Loads that have none to go to are dropped.
    pub fn load(
        from: &mut Reader,
        (first, second): (&Body, Partner),
        (builder, manifolds): (&mut Builder, &mut Manifolds),
    ) -> Result<Self, SnapshotError> {
        let (position, rotation) = (from.wide_vector()?, from.rotation()?);
        let (slack, [travel]) = (from.float()?, from.sparse()?);
        let origin = Origin { position, rotation, travel, slack };
        require(origin.is_sound(), "contact")?;
        let contact =
            Self { is_loaded: true, ..Self::at(origin, first, second, builder, manifolds) };
        for place in 0..from.whole()? as usize {
            let [sliding, rolling, slip] = from.sparse()?;
            let mut points = 0..0;
            if let Some(patch) = manifolds.patches[contact.patches.clone()].get_mut(place) {
                (patch.force, patch.slip, points) = (
                    Friction {
                        sliding: sliding.truncate(),
                        twisting: sliding.z,
                        rolling: rolling.truncate(),
                    },
                    slip.truncate(),
                    patch.points.clone(),
                );
            }
            for _ in 0..from.whole()?.div_ceil(8) {
                for is_loaded in from.flags::<8>()? {
                    let force = if is_loaded { from.float()? } else { 0.0 };
                    require(force >= 0.0, "load")?;
                    points
                        .next()
                        .into_iter()
                        .for_each(|point| manifolds.points[point].force = force);
                }
            }
        }
        Ok(contact)
    }
}
