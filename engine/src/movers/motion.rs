//! One mover's tick: along x, along z, then up or down, each by a true sweep.

use glam::{DVec3, Vec3};

use super::nearby::{Nearby, Stop};
use super::{Mover, MoverKind};
use crate::dynamics::WorldSettings;
use crate::geometry::AxisBox;
use crate::limits::MAX_SPEED;
use crate::math::across;
use crate::tolerance::{MOVER_SKIN, TOUCH};

/// The least upward part of a normal that a mover stands on: 45°, with room for rounding.
const WALKABLE: f64 = std::f64::consts::FRAC_1_SQRT_2 - 1e-6;
/// The most surfaces that one move follows. What is left of it after that is dropped.
const SLIDES: u32 = 4;

/// A box on its way.
pub struct Motion<'a> {
    pub shape: AxisBox,
    pub nearby: Nearby<'a>,
}

impl Motion<'_> {
    fn advance(&mut self, motion: DVec3) -> Option<Stop> {
        let stop = self.nearby.sweep(&self.shape, motion);
        self.shape.centre += motion * stop.map_or(1.0, |stop| stop.made);
        stop
    }

    /// Makes a level move, up any slope that can be walked. Returns the wall that stops it.
    pub fn glide(&mut self, stride: DVec3) -> Option<Stop> {
        let (mut left, mut rise) = (1.0, 0.0);
        for _ in 0..SLIDES {
            let stop = self.advance(stride.with_y(rise) * left)?;
            left *= 1.0 - stop.made;
            if stop.normal.y < WALKABLE {
                return Some(Stop { made: 1.0 - left, ..stop });
            }
            rise = -stop.normal.dot(stride) / stop.normal.y;
        }
        None
    }

    /// Tries `stride` again from `height` higher up. If that is no step, it stays where it is.
    fn step_up(&mut self, stride: DVec3, height: f64) -> bool {
        let start = self.shape;
        self.advance(DVec3::Y * height);
        let (raised, way) = (self.shape, stride.normalize());
        self.advance(stride);
        let has_gained = (self.shape.centre - start.centre).dot(way) > 0.5 * stride.length();
        let is_a_step = has_gained
            && self.advance(DVec3::Y * (start.centre.y - raised.centre.y)).is_none_or(|stop| {
                // The steep side of a kerb or a pipe ends. That of a hill is still there further on.
                let uphill = -stop.normal.with_y(0.0).normalize_or(-way);
                stop.normal.y >= WALKABLE || self.nearby.sweep(&raised, uphill * height).is_none()
            });
        if !is_a_step {
            self.shape = start;
        }
        is_a_step
    }

    /// Goes down onto ground that is within `reach`. If there is none, it does not move.
    fn settle(&mut self, reach: f64, however_steep: bool) -> bool {
        let ground = self.nearby.sweep(&self.shape, DVec3::NEG_Y * reach);
        let ground = ground.filter(|stop| however_steep || stop.normal.y >= WALKABLE);
        self.shape.centre.y -= ground.map_or(0.0, |stop| reach * stop.made);
        ground.is_some()
    }

    /// Slides down whatever is too steep to stand on. Returns whether it has landed, or is wedged.
    fn fall(&mut self, mut rest: DVec3) -> bool {
        for _ in 0..SLIDES {
            match self.advance(rest) {
                None => return false,
                Some(stop) if stop.normal.y >= WALKABLE => return true,
                Some(stop) => rest = across(rest * (1.0 - stop.made), stop.normal),
            }
            if rest.y > 0.0 {
                break;
            }
        }
        true
    }

    /// Gives way to a lift or a door, as far as the other solids let it.
    fn give_way(&mut self) {
        if let Some(gap) = self.nearby.intrusion(&self.shape) {
            let way = if gap.normal.y >= WALKABLE { DVec3::Y / gap.normal.y } else { gap.normal };
            self.advance(way * (MOVER_SKIN - gap.distance));
        }
    }
}

impl Mover {
    pub(super) fn step(&mut self, settings: &WorldSettings, nearby: Nearby<'_>) {
        let dt = 1.0 / f64::from(settings.rate);
        let gravity = f64::from(settings.gravity.y) * f64::from(self.gravity_scale);
        let before = self.velocity.as_dvec3();
        let after = (before.y + gravity * dt).clamp((-MAX_SPEED).into(), MAX_SPEED.into());
        let travel = before.with_y(0.5 * (before.y + after)) * dt;

        let mut motion = Motion { shape: self.shape(), nearby };
        (self.came_from, self.struck) = (self.position, None);
        self.velocity.y = after as f32;
        if self.kind == MoverKind::Projectile {
            self.fly(&mut motion, travel);
        } else {
            self.walk(&mut motion, travel);
        }
        self.position = motion.shape.centre.as_vec3();
    }

    /// In one line: an axis at a time, a fast shot would go round corners.
    fn fly(&mut self, motion: &mut Motion<'_>, travel: DVec3) {
        let stop = motion.advance(travel);
        self.grounded = stop.is_some_and(|stop| stop.normal.y >= WALKABLE);
        if let Some(stop) = stop {
            (self.velocity, self.struck) = (Vec3::ZERO, Some(stop.struck));
        }
    }

    fn walk(&mut self, motion: &mut Motion<'_>, travel: DVec3) {
        let step_height = f64::from(self.step_height);
        // Far enough for a stair, or for the steepest slope down at this speed.
        let reach = crate::math::max(step_height, travel.x.abs() + travel.z.abs()) + 2.0 * TOUCH;
        let keeps_down = self.grounded && travel.y < 0.0;
        let drop = if keeps_down { -reach } else { travel.y };
        motion.nearby.cover(&motion.shape.swept(travel.with_y(drop)).bounds());
        if self.kind != MoverKind::Sensor {
            motion.give_way();
        }
        let mut has_stepped = false;
        for stride in [DVec3::X * travel.x, DVec3::Z * travel.z] {
            let Some(wall) = motion.glide(stride) else { continue };
            if keeps_down && motion.step_up(stride * (1.0 - wall.made), step_height) {
                has_stepped = true;
            } else {
                self.struck = Some(wall.struck);
            }
        }
        self.grounded = (keeps_down && motion.settle(reach, has_stepped))
            || (travel.y < 0.0 && motion.fall(DVec3::Y * travel.y));
        if self.grounded || (travel.y > 0.0 && motion.advance(DVec3::Y * travel.y).is_some()) {
            self.velocity.y = 0.0;
        }
    }
}
