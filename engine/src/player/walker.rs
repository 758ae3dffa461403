//! The sweeps of one step: sliding along walls, stepping up, keeping to the ground, falling.

use glam::DVec3;

use super::{Controller, level};
use crate::geometry::Round;
use crate::geometry::sweep::Inside;
use crate::math::{across, direction, max, min};
use crate::solids::{Among, Capsule, Found, Solids, Struck};
use crate::tolerance::{ARRIVED, PLAYER_FORESIGHT, SKIN, SLIDING, TOUCH};

/// The most surfaces that one move slides along. What is left of it after that is dropped.
const SLIDES: u32 = 6;
/// Cosine. A touch this near to a face's normal is on a flush joint, which the skin will clear.
const SEAM: f64 = 0.999_9;
/// The least that the upward parts of a gully's two normals add up to. Upright walls make none.
const GULLY: f64 = 0.02;
/// What leaves less than this share of a rise is a ceiling: it leans over by more than 26°.
const KEPT_RISE: f64 = 0.8;
/// Metres. A gap of less is a skin that has been worn, and not rounding.
const WHOLE_SKIN: f64 = SKIN - 0.1 * TOUCH;

#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub feet: DVec3,
    pub height: f64,
    /// What its last move left it standing on.
    ground: Option<Stop>,
    controller: &'a Controller,
    solids: &'a Solids<'a>,
}

/// What ended a move.
#[derive(Clone, Copy)]
struct Stop {
    /// The share of the move that is left.
    left: f64,
    normal: DVec3,
    face_normal: DVec3,
    point: DVec3,
    struck: Struck,
}

impl Stop {
    /// On an edge it is the face that counts, so a stair's nose can be stood on.
    fn standing_normal(&self) -> DVec3 {
        if self.face_normal.y > self.normal.y { self.face_normal } else { self.normal }
    }
}

impl<'a> Walker<'a> {
    pub fn new(
        controller: &'a Controller,
        solids: &'a Solids<'a>,
        feet: DVec3,
        crouched: bool,
    ) -> Self {
        Self { feet, controller, solids, height: controller.height(crouched), ground: None }
    }

    pub fn footing(&self) -> Option<Struck> {
        self.ground.map(|stop| stop.struck)
    }

    /// How the ground underfoot rises for each metre along x and z.
    pub fn gradient(&self) -> DVec3 {
        let normal = self.ground.filter(|stop| self.is_ground(stop)).map(|it| it.standing_normal());
        normal.map_or(DVec3::ZERO, |normal| -level(normal) / normal.y)
    }

    /// How much of `rise` there is no room for overhead.
    pub fn lack_of_headroom(mut self, rise: f64) -> f64 {
        let ceiling = if rise > TOUCH { self.advance(DVec3::Y * rise) } else { None };
        ceiling.map_or(0.0, |stop| rise * stop.left)
    }

    fn capsule(&self) -> Round {
        Capsule::standing(self.feet, self.controller.settings.radius.into(), self.height).0
    }

    /// Moves by `motion`, or to a skin short of the first thing in the way.
    fn advance(&mut self, motion: DVec3) -> Option<Stop> {
        let stop = self.first_stop(&self.capsule(), motion);
        self.feet += motion * stop.map_or(1.0, |stop| 1.0 - stop.left);
        stop
    }

    fn first_stop(&self, capsule: &Round, motion: DVec3) -> Option<Stop> {
        let path = motion + direction(motion)? * PLAYER_FORESIGHT;
        let found = self.first_past_a_graze(capsule, path)?;
        let gap = -found.gap.normal.dot(path) * found.fraction;
        let made = max(gap - SKIN, 0.0) / max(-found.gap.normal.dot(motion), ARRIVED * ARRIVED);
        (made < 1.0).then(|| {
            let surface = self.solids.surface_struck(&found, capsule, path);
            // A face that the move runs along would not turn it, and the same edge would stop it again.
            let is_a_seam = gap > TOUCH
                && found.gap.normal.dot(surface.face_normal) > SEAM
                && -surface.face_normal.dot(path) > SLIDING * path.length();
            Stop {
                left: 1.0 - made,
                normal: if is_a_seam { surface.face_normal } else { found.gap.normal },
                face_normal: surface.face_normal,
                point: surface.point,
                struck: self.solids.struck(found.part),
            }
        })
    }

    /// A graze gives no slant to be turned by, so it would stop the same move on every tick.
    fn first_past_a_graze(&self, capsule: &Round, path: DVec3) -> Option<Found<'a>> {
        let first =
            |it: &Round| self.solids.first_in_the_way(it, path, Inside::MayLeave, |_| false);
        let found = first(capsule)?;
        let is_a_graze = -found.gap.normal.dot(path) <= SLIDING * path.length();
        if is_a_graze { first(&capsule.grown(-2.0 * ARRIVED)) } else { Some(found) }
    }

    fn is_ground(&self, stop: &Stop) -> bool {
        stop.standing_normal().y >= self.controller.walkable
    }

    /// Goes down onto ground that is within `reach`. If there is none, it does not move.
    fn settle(&mut self, reach: f64) -> Option<Stop> {
        let (mut lowered, down) = (*self, DVec3::NEG_Y * (reach + SKIN));
        let mut ground = lowered.advance(down)?;
        if !self.is_ground(&ground) {
            // It may be lowered into a gully, but not down a slope to the floor: that is a fall.
            let reach = down * ground.left + DVec3::NEG_Y * 8.0 * SKIN;
            ground = lowered
                .floor()
                .or_else(|| lowered.slip(reach).filter(|_| lowered.floor().is_none()))?;
        }
        *self = Self { ground: Some(ground), ..lowered };
        self.ground
    }

    /// Ground just underfoot, though a steep slope beside it be nearer still.
    fn floor(&self) -> Option<Stop> {
        let stop = self.first_stop(&self.capsule().grown(-8.0 * SKIN), DVec3::NEG_Y * 12.0 * SKIN);
        stop.filter(|stop| self.is_ground(stop))
    }

    /// The plane that a player stands on between two steep slopes, if their crease can be walked.
    fn gully(&self, first: DVec3, second: DVec3) -> Option<DVec3> {
        let crease = direction(first.cross(second))?;
        let is_open_above = first.y + second.y > GULLY;
        direction(across(DVec3::Y, crease))
            .filter(|up| is_open_above && up.y >= self.controller.walkable)
    }

    pub fn settle_if_touching(&mut self) -> bool {
        self.settle(SKIN).is_some()
    }

    /// Makes a level `stride`, up any step in its way. Returns whether it took one.
    pub fn stride(&mut self, stride: DVec3) -> bool {
        self.ground = None;
        let start = *self;
        if self.slide(stride, true) {
            let gains = |stepped: &Self| {
                (stepped.feet - self.feet).dot(stride) > TOUCH * stride.length()
                    && !stepped.is_squeezed_in_beside(self)
            };
            let step_by = |walker: Self, lift| walker.stepped_up(stride, lift).filter(gains);
            // Under a lintel it rises only as far as its foot alone would have to.
            let with_least_headroom = || {
                let foot =
                    Self { height: 2.0 * f64::from(self.controller.settings.radius), ..start };
                step_by(start, step_by(foot, self.step_height())?.feet.y - start.feet.y + SKIN)
            };
            *self =
                step_by(start, self.step_height()).or_else(with_least_headroom).unwrap_or(*self);
        }
        self.ground.is_some()
    }

    /// Whether it is level with `other`, and further on only by wearing its skin thin.
    fn is_squeezed_in_beside(&self, other: &Self) -> bool {
        (self.feet.y - other.feet.y).abs() < SKIN
            && self.solids.deepest(&self.capsule(), WHOLE_SKIN, Among::Everything).is_some()
    }

    /// Makes a level `stride`, and keeps to the ground.
    pub fn walk(&mut self, stride: DVec3) {
        let start = self.feet;
        if self.stride(stride) {
            return;
        }
        // Far enough for a stair, or for the steepest slope down at this speed.
        let steepest = (1.0 / (self.controller.walkable * self.controller.walkable) - 1.0).sqrt();
        let mut lowered = *self;
        lowered.settle(max(self.step_height(), stride.length() * steepest));
        // Slipping into a gully is no reason to go faster: what would is left to fall.
        if level(lowered.feet - start).length() <= stride.length() + TOUCH {
            *self = lowered;
        }
    }

    fn step_height(&self) -> f64 {
        self.controller.settings.step_height.into()
    }

    /// The same stride made `lift` higher, if that leads onto ground no higher than a step.
    fn stepped_up(self, stride: DVec3, lift: f64) -> Option<Self> {
        let mut raised = self;
        raised.advance(DVec3::Y * lift);
        let land = |stride: DVec3| {
            let mut walker = raised;
            walker.slide(stride, false);
            let stop = walker.advance(DVec3::Y * (self.feet.y - walker.feet.y - 2.0 * SKIN))?;
            Some((Self { ground: Some(stop), ..walker }, stop))
        };
        let footing = { self }.settle(SKIN);
        let is_a_step = |stop: &Stop| {
            self.is_ground(stop) && self.rise_to(stop.point, footing.as_ref()) <= self.step_height()
        };
        let (walker, stop) = land(stride)?;
        if is_a_step(&stop) {
            return Some(walker);
        }
        if self.is_ground(&stop) {
            // The stride has reached the stair after next.
            return [0.5, 0.25]
                .into_iter()
                .filter_map(|share| land(stride * share))
                .find(|(_, stop)| is_a_step(stop))
                .map(|(walker, _)| walker);
        }
        // A kerb with a sloping face, or a pipe, takes several short strides to get on top of.
        let ahead = stride.normalize() * f64::from(self.controller.settings.radius);
        let has_a_top = [0.5, 1.0]
            .into_iter()
            .filter_map(|share| land(stride + ahead * share))
            .any(|(top, stop)| is_a_step(&stop) && top.feet.y > walker.feet.y);
        (has_a_top && stop.point.y - self.feet.y <= self.step_height()).then_some(walker)
    }

    /// How high `point` is over the ground. On a slope or a stair's nose, that is not at the feet.
    fn rise_to(&self, point: DVec3, footing: Option<&Stop>) -> f64 {
        let plane = footing.map(|stop| (stop.point, stop.standing_normal()));
        let over_plane =
            plane.map_or(f64::MAX, |(origin, normal)| (point - origin).dot(normal) / normal.y);
        min(point.y - self.feet.y, over_plane)
    }

    /// Makes a level move, along walls and, if it `climbs`, up walkable slopes. Returns whether it
    /// met a wall. A slope too steep to walk is a wall: it turns the move but never lifts it.
    pub fn slide(&mut self, stride: DVec3, climbs: bool) -> bool {
        let (mut rest, mut gradient) = (stride, DVec3::ZERO);
        let mut last_wall: Option<(DVec3, DVec3)> = None;
        for _ in 0..SLIDES {
            if rest.dot(stride) <= ARRIVED * ARRIVED {
                break;
            }
            let Some(stop) = self.advance(rest.with_y(gradient.dot(rest))) else {
                break;
            };
            rest *= stop.left;
            if climbs && stop.normal.y >= self.controller.walkable {
                gradient = -level(stop.normal) / stop.normal.y;
                continue;
            }
            // The level direction in which this surface meets a move that follows the slope.
            let wall = direction(level(stop.normal) + gradient * stop.normal.y)
                .unwrap_or(-stride.normalize());
            let along = across(rest, wall);
            let last = last_wall.replace((wall, stop.normal));
            let Some((_, other)) = last.filter(|(last, _)| along.dot(*last) < -ARRIVED) else {
                rest = along;
                continue;
            };
            // In a corner. One that is a gully is followed only by a player already wedged in it.
            let gully = self.gully(other, stop.normal);
            let Some(up) = gully.filter(|_| climbs && self.floor().is_none()) else { break };
            let crease = level(other.cross(stop.normal)).normalize_or_zero();
            (rest, gradient) = (crease * rest.dot(crease), -level(up) / up.y);
        }
        last_wall.is_some()
    }

    /// Makes a level `stride` and then a `rise`, which is negative in a fall. Returns whether the
    /// ground or a ceiling stopped it.
    pub fn fly(&mut self, stride: DVec3, rise: f64) -> bool {
        self.ground = None;
        self.slide(stride, true);
        if rise >= 0.0 {
            return self.rise(rise);
        }
        self.ground = self.slip(DVec3::Y * rise).or_else(|| self.settle(0.0));
        self.ground.is_some()
    }

    /// Slides up along walls that lean over it. Returns whether it met a ceiling.
    fn rise(&mut self, mut left: f64) -> bool {
        let (mut way, mut last) = (DVec3::Y, None);
        for _ in 0..SLIDES {
            let Some(stop) = self.advance(way * left) else { return false };
            (way, left) =
                (deflected(way, stop.normal, last.replace(stop.normal)), left * stop.left);
            if way.y < KEPT_RISE {
                break;
            }
        }
        true
    }

    /// Slides down whatever is too steep to stand on, and returns what it lands on. Wedged between
    /// such slopes, it has landed.
    fn slip(&mut self, mut rest: DVec3) -> Option<Stop> {
        let (mut last_slope, mut fall) = (None, rest.length());
        for _ in 0..SLIDES {
            let stop = self.advance(rest)?;
            if self.is_ground(&stop) {
                return Some(stop);
            }
            let last = last_slope.replace(stop.normal);
            let opposed = last.filter(|&last| across(rest, stop.normal).dot(last) < 0.0);
            (rest, fall) = (deflected(rest * stop.left, stop.normal, last), fall * stop.left);
            // One slope turns at most half of a fall sideways. One after another would turn more.
            rest *= min(0.5 * fall / max(level(rest).length(), f64::MIN_POSITIVE), 1.0);
            let gully = opposed.and_then(|last| self.gully(last, stop.normal));
            if let Some(face_normal) = gully.or((rest.y >= -ARRIVED).then_some(DVec3::Y)) {
                return Some(Stop { face_normal, ..stop });
            }
        }
        None
    }

    /// Makes any `motion`, along whatever it meets. Returns the part that nothing opposed.
    pub fn drift(&mut self, mut motion: DVec3) -> DVec3 {
        let (mut left, mut last) = (1.0, None);
        for _ in 0..SLIDES {
            let Some(stop) = self.advance(motion * left) else { break };
            left *= stop.left;
            motion = deflected(motion, stop.normal, last.replace(stop.normal));
        }
        motion
    }
}

/// `motion` along the surface with `normal`, or along its crease with the one met before.
fn deflected(motion: DVec3, normal: DVec3, last: Option<DVec3>) -> DVec3 {
    let along = across(motion, normal);
    last.filter(|&last| along.dot(last) < 0.0).map_or(along, |last| {
        let crease = direction(last.cross(normal)).unwrap_or(DVec3::ZERO);
        crease * along.dot(crease)
    })
}

#[cfg(test)]
mod tests;
