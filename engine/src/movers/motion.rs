//! One mover's tick: on the level, then up or down, each by true sweeps.

use glam::{DVec3, Vec3};

use super::nearby::{Nearby, Stop};
use super::{Mover, MoverKind};
use crate::body::{BodyId, BodyKind};
use crate::geometry::{AxisBox, Gap};
use crate::limits::MAX_SPEED;
use crate::math::{across, max, min};
use crate::solids::Struck;
use crate::tolerance::{ARRIVED, BOUNCE_SPEED, MOVER_SKIN, SLOPE_ROUNDING, TOUCH};
use crate::world::WorldSettings;

/// The least upward part of a normal that a mover stands on: 45°, with room for rounding.
pub const WALKABLE: f64 = std::f64::consts::FRAC_1_SQRT_2 - SLOPE_ROUNDING;
/// The most surfaces that one move follows. What is left of it after that is dropped.
const SLIDES: u32 = 4;
/// Metres. Half the thickness of the slab that feels for the top of a step.
const SOLE: f64 = 0.01;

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

    /// Makes what a `wall` has left of a level move along that wall, and along any next one.
    fn follow(&mut self, mut wall: Stop, stride: DVec3) {
        let (mut rest, mut last) = (stride, DVec3::ZERO);
        for _ in 1..SLIDES {
            let along = across(rest, wall.normal.with_y(0.0).normalize_or(-stride.normalize()));
            if along.dot(last) < -ARRIVED {
                // A corner, unless it is a gully whose crease can be walked.
                let crease = last.cross(wall.normal).normalize_or(DVec3::Y);
                let level = crease.with_y(0.0);
                if level.length() >= WALKABLE {
                    self.advance(crease * (rest.dot(level) / level.length_squared()));
                }
                break;
            }
            let Some(next) =
                (along.dot(stride) > ARRIVED * ARRIVED).then(|| self.glide(along)).flatten()
            else {
                break;
            };
            (rest, last, wall) = (along * (1.0 - next.made), wall.normal, next);
        }
    }

    /// Tries `stride` again from `height` higher up. If that is no step, or takes it no further than
    /// to `rival`, it stays where it is.
    fn step_up(&mut self, stride: DVec3, height: f64, rival: DVec3) -> bool {
        let start = self.shape;
        self.advance(DVec3::Y * height);
        let (raised, way) = (self.shape, stride.normalize());
        if let Some(wall) = self.advance(stride) {
            self.follow(wall, stride * (1.0 - wall.made));
        }
        let is_a_step = (self.shape.centre - rival).dot(way) > TOUCH
            && self.advance(DVec3::Y * (start.centre.y - raised.centre.y)).is_none_or(|stop| {
                // The steep side of a kerb or a pipe ends. That of a hill is still there further on.
                let uphill = -stop.normal.with_y(0.0).normalize_or(-way);
                (stop.normal.y >= WALKABLE || self.nearby.sweep(&raised, uphill * height).is_none())
                    && !self.is_flying_at(stop.struck, &start, way)
            });
        if !is_a_step {
            self.shape = start;
        }
        is_a_step
    }

    /// Whether it is a loose body that rises or falls beside the ground under `shape`, comes against
    /// its `way` or tumbles. If it is large, it would feel nothing of a mover on it, and fly on into that.
    fn is_flying_at(&mut self, struck: Struck, shape: &AxisBox, way: DVec3) -> bool {
        let solids = self.nearby.solids;
        solids.body_struck(struck).filter(|it| it.is_dynamic()).is_some_and(|body| {
            let ground = self.nearby.sweep(shape, DVec3::NEG_Y * SOLE);
            let deck = ground.and_then(|it| solids.body_struck(it.struck));
            let velocity = (body.velocity - deck.map_or(Vec3::ZERO, |it| it.velocity)).as_dvec3();
            let tumbling = f64::from(body.spin.with_y(0.0).length()) * body.colliders.reach;
            max(velocity.y.abs(), -velocity.dot(way)) + tumbling > BOUNCE_SPEED.into()
        })
    }

    /// As [`Self::step_up`], from only as far up as its sole alone would have to go.
    fn step_under_a_lintel(&mut self, stride: DVec3, height: f64, rival: DVec3) -> bool {
        let (whole, half) = (self.shape, min(self.shape.half.y, SOLE));
        let sole = whole.centre - DVec3::Y * (whole.half.y - half);
        self.shape = AxisBox { centre: sole, half: whole.half.with_y(half) };
        let rise = self.step_up(stride, height, rival).then_some(self.shape.centre.y - sole.y);
        self.shape = whole;
        rise.is_some_and(|rise| self.step_up(stride, rise + MOVER_SKIN, rival))
    }

    /// Makes any `motion`, along whatever it meets.
    pub fn drift(&mut self, mut motion: DVec3) {
        for _ in 0..SLIDES {
            let Some(stop) = self.advance(motion) else { break };
            motion = across(motion * (1.0 - stop.made), stop.normal);
        }
    }

    /// Goes down onto ground that is within `reach`. If there is none, it does not move.
    fn settle(&mut self, reach: f64, however_steep: bool) -> Option<Stop> {
        let ground = self.nearby.sweep(&self.shape, DVec3::NEG_Y * reach);
        let ground = ground.filter(|stop| however_steep || stop.normal.y >= WALKABLE)?;
        self.shape.centre.y -= reach * ground.made;
        Some(ground)
    }

    /// Slides down whatever is too steep to stand on. Returns what it has landed on, or is wedged by.
    fn fall(&mut self, mut rest: DVec3) -> Option<Stop> {
        let mut last = None;
        for _ in 0..SLIDES {
            let stop = *last.insert(self.advance(rest)?);
            rest = across(rest * (1.0 - stop.made), stop.normal);
            if stop.normal.y >= WALKABLE || rest.y > 0.0 {
                break;
            }
        }
        last
    }

    /// Gives way to a lift or a door, as far as the other solids let it. It stops a loose body, which
    /// may only lift it, and only if it `stands`.
    fn give_way(&mut self, stands: bool) {
        let counts =
            |kind, gap: Gap| kind == BodyKind::Kinematic || (stands && gap.normal.y >= WALKABLE);
        if let Some(gap) = self.nearby.intrusion(&self.shape, counts) {
            let way = if gap.normal.y >= WALKABLE { DVec3::Y / gap.normal.y } else { gap.normal };
            self.drift(way * (MOVER_SKIN - gap.distance));
        }
    }
}

impl Mover {
    /// Returns the body that it ends up standing on.
    pub(super) fn step(&mut self, settings: &WorldSettings, nearby: Nearby<'_>) -> Option<BodyId> {
        if self.is_out_of_bounds() {
            (self.came_from, self.velocity) = (self.position, Vec3::ZERO);
            return None;
        }
        let dt = 1.0 / f64::from(settings.rate);
        let gravity = f64::from(settings.gravity.y) * f64::from(self.gravity_scale);
        let before = self.velocity.as_dvec3();
        let after = (before.y + gravity * dt).clamp((-MAX_SPEED).into(), MAX_SPEED.into());
        let travel = before.with_y(0.5 * (before.y + after)) * dt;

        let mut motion = Motion { shape: self.shape(), nearby };
        (self.came_from, self.struck) = (self.position, None);
        self.velocity.y = after as f32;
        let ground = if self.kind == MoverKind::Projectile {
            self.fly(&mut motion, travel);
            None
        } else {
            self.walk(&mut motion, travel)
        };
        self.position = motion.shape.centre;
        if let Some(Struck::Body(id)) = ground { Some(id) } else { None }
    }

    fn fly(&mut self, motion: &mut Motion<'_>, travel: DVec3) {
        motion.give_way(false);
        let stop = motion.advance(travel);
        self.grounded = stop.is_some_and(|stop| stop.normal.y >= WALKABLE);
        if let Some(stop) = stop {
            (self.velocity, self.struck) = (Vec3::ZERO, Some(stop.struck));
        }
    }

    fn walk(&mut self, motion: &mut Motion<'_>, travel: DVec3) -> Option<Struck> {
        let step_height = f64::from(self.step_height);
        // Far enough for a stair, or for the steepest slope down at this speed.
        let reach = max(step_height, travel.x.abs() + travel.z.abs()) + 2.0 * TOUCH;
        let keeps_down = self.grounded && travel.y < 0.0;
        let drop = if keeps_down { -reach } else { travel.y };
        motion.nearby.cover(&motion.shape.swept(travel.with_y(drop)).bounds());
        if self.kind != MoverKind::Sensor {
            motion.give_way(true);
        }
        let (stride, mut has_stepped) = (travel.with_y(0.0), false);
        if let Some(wall) = motion.glide(stride) {
            let (at_the_wall, rest) = (motion.shape, stride * (1.0 - wall.made));
            motion.follow(wall, rest);
            let along_it = std::mem::replace(&mut motion.shape, at_the_wall);
            has_stepped = keeps_down
                && (motion.step_up(rest, step_height, along_it.centre)
                    || motion.step_under_a_lintel(rest, step_height, along_it.centre));
            if !has_stepped {
                (motion.shape, self.struck) = (along_it, Some(wall.struck));
            }
        }
        let ground = keeps_down.then(|| motion.settle(reach, has_stepped)).flatten();
        let ground =
            ground.or_else(|| (travel.y < 0.0).then(|| motion.fall(DVec3::Y * travel.y))?);
        self.grounded = ground.is_some();
        if self.grounded || (travel.y > 0.0 && motion.advance(DVec3::Y * travel.y).is_some()) {
            self.velocity.y = 0.0;
        }
        // What wedges it from above is no deck.
        ground.filter(|stop| stop.normal.y > 0.0).map(|stop| stop.struck)
    }
}

#[cfg(test)]
mod tests {
    use super::super::MoverDef;
    use super::super::nearby::Patch;
    use super::*;
    use crate::World;
    use crate::testing::*;

    /// Moves a box of 1 m from `start`, and gives where it ends.
    fn moved<T>(world: &World, start: DVec3, act: impl FnOnce(&mut Motion) -> T) -> (DVec3, T) {
        let nearby =
            Nearby { solids: world.solids(), list: &mut Vec::new(), patch: &mut Patch::default() };
        let mut motion =
            Motion { shape: AxisBox { centre: start, half: DVec3::splat(0.5) }, nearby };
        let answer = act(&mut motion);
        (motion.shape.centre, answer)
    }

    fn walked(
        triangles: &[Corners],
        start: DVec3,
        grounded: bool,
        travel: DVec3,
    ) -> (DVec3, Mover) {
        let mut mover =
            Mover { grounded, ..Mover::new(&MoverDef::new(Vec3::ONE).velocity(Vec3::Y)).unwrap() };
        (moved(&world_of(triangles, &[]), start, |motion| mover.walk(motion, travel)).0, mover)
    }

    #[test]
    fn a_glide_says_how_much_of_the_whole_stride_it_made() {
        let world = world_of(
            &[sheet(at(1.5, -0.5, 0.0), at(-0.1, 1.0, 0.0)), sheet(DVec3::X * 3.5, -DVec3::X)],
            &[],
        );
        assert_near(
            moved(&world, DVec3::ZERO, |it| it.glide(DVec3::X * 4.0)).1.unwrap().made,
            0.75,
            1e-3,
        );
    }

    #[test]
    fn a_step_takes_only_what_is_left_of_the_stride() {
        let step = [block(at(1.5, -1.0, -9.0), at(9.0, 0.3, 9.0)), vec![floor()]].concat();
        assert_near(
            walked(&step, DVec3::Y * 0.501, true, at(1.5, -0.01, 0.0)).0,
            [1.5, 0.801, 0.0],
            1e-6,
        );
    }

    #[test]
    fn a_step_up_ends_on_ground_or_on_a_steep_side_that_has_a_top() {
        let steps = |triangles: &[Corners]| {
            moved(&world_of(triangles, &[]), DVec3::Y * 0.501, |it| {
                it.step_up(DVec3::X * 0.1, 0.5, DVec3::ZERO)
            })
        };
        let foot = at(0.501, 0.0, 0.0);
        let kerb = [[0.501, 0.0, -9.0], [0.501, 0.0, 9.0], [0.701, 0.4, 0.0]];
        assert_near(steps(&[kerb]).0, [0.1, 0.7, 0.0], 3e-3);
        assert!(!steps(&[sheet(foot, at(-2.0, 1.0, 0.0))]).1);
        assert!(steps(&[sheet(foot, at(-0.5, 1.0, 0.0)), sheet(DVec3::X * 0.8, -DVec3::X)]).1);
    }

    #[test]
    fn a_fall_onto_a_steep_slope_slides_with_what_is_left_of_it() {
        let world = world_of(&[sheet(at(0.5, -0.5, 0.0), at(-0.8, 0.6, 0.0))], &[]);
        let (end, has_landed) = moved(&world, DVec3::Y, |it| it.fall(DVec3::Y * -4.0));
        assert_near(end, [-1.44, -1.92, 0.0], 3e-3);
        assert!(has_landed.is_none());
    }

    #[test]
    fn a_mover_gives_way_straight_up_to_a_slope_that_rises_under_it() {
        let deck = crate::BodyDef::new(crate::Shape::cuboid(Vec3::new(20.0, 2.0, 20.0)).unwrap());
        let world = world_of(&[], &[deck.rotation(turn(DVec3::Z, libm::asin(0.6)))]);
        assert_near(
            moved(&world, DVec3::Y * 2.0, |it| it.give_way(true)).0,
            DVec3::Y * (1.701 / 0.8),
            1e-6,
        );
    }

    #[test]
    fn a_grounded_mover_keeps_down_by_a_step_or_by_as_far_as_it_goes() {
        let keeps_down = |drop: f64, grounded, travel| {
            walked(&[floor()], DVec3::Y * (0.501 + drop), grounded, travel).1.grounded
        };
        assert_eq!(
            [0.550_05, 0.550_2].map(|drop| keeps_down(drop, true, DVec3::Y * -0.01)),
            [true, false]
        );
        assert_eq!(
            [4.9, 5.1].map(|drop| keeps_down(drop, true, at(2.0, -0.01, -3.0))),
            [true, false]
        );
        assert!(!keeps_down(0.1, false, DVec3::Y * -0.01) && !keeps_down(0.1, true, DVec3::ZERO));
    }

    #[test]
    fn a_jump_goes_straight_up_and_a_shot_lands_only_on_ground() {
        let (end, mover) = walked(&[floor()], DVec3::Y, true, DVec3::Y * 0.25);
        assert_eq!((end, mover.velocity), (DVec3::Y * 1.25, Vec3::Y));
        let lands = |normal| {
            let mut shot = mover.clone();
            moved(&world_of(&[sheet(DVec3::ZERO, normal)], &[]), DVec3::ONE, |it| {
                shot.fly(it, -DVec3::ONE)
            });
            shot.grounded
        };
        assert_eq!(
            [at(0.99, 1.0, 0.0), at(1.0, 1.0, 0.0), at(1.01, 1.0, 0.0)].map(lands),
            [true, true, false]
        );
    }

    #[test]
    fn a_step_is_tried_from_its_own_height_and_no_more() {
        let way_in = [
            block(at(0.501, -1.0, -9.0), at(9.0, 0.3, 9.0)),
            block(at(0.501, 1.6, -9.0), at(9.0, 9.0, 9.0)),
        ];
        let (end, _) = moved(&world_of(&way_in.concat(), &[]), DVec3::Y * 0.501, |it| {
            it.step_up(DVec3::X, 0.5, DVec3::ZERO)
        });
        assert_near(end, [1.0, 0.801, 0.0], 1e-6);
    }

    #[test]
    fn a_steep_side_is_a_step_if_it_ends_within_a_step_further_on() {
        let (kerb, hill) = (
            [[0.501, 0.0, -9.0], [0.501, 0.0, 9.0], [0.701, 0.4, 0.0]],
            sheet(DVec3::X * 1.5, -DVec3::X),
        );
        assert!(
            moved(&world_of(&[kerb, hill], &[]), DVec3::Y * 0.501, |it| it.step_up(
                DVec3::X * 0.1,
                0.5,
                DVec3::ZERO
            ))
            .1
        );
    }

    #[test]
    fn a_mover_with_no_weight_neither_lands_nor_stops() {
        let (_, mover) = walked(&[floor()], DVec3::Y * 0.501, false, DVec3::ZERO);
        assert_eq!((mover.grounded, mover.velocity), (false, Vec3::Y));
    }

    #[test]
    fn a_step_comes_down_no_further_than_it_went_up() {
        let (end, _) =
            moved(&world_of(&[], &[]), DVec3::Y, |it| it.step_up(DVec3::X, 0.5, DVec3::ZERO));
        assert_eq!(end, at(1.0, 1.0, 0.0));
    }

    #[test]
    fn a_fall_that_is_turned_upwards_is_wedged() {
        let world = world_of(&[sheet(at(1.5, -0.5, 0.0), at(-0.8, 0.6, 0.0))], &[]);
        let (end, is_wedged) = moved(&world, DVec3::ZERO, |it| it.fall(at(4.0, -0.1, 0.0)));
        assert!(is_wedged.is_some() && end.y < 0.0);
    }
}
