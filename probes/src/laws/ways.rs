//! Whether a way lies open to a player or a mover, by the oracle's own sweeps.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_6};

use glam::{DQuat, DVec3};

use super::stage::Other;
use super::state::turn_by;
use super::step::Step;
use crate::oracle::{Limited, Solid, first_touch, gap, least_gap, separation};

/// Metres that a way must be open for, and that it is taken above the floor.
const LENGTH: f64 = 0.1;
const LIFT: f64 = 0.003;
/// Metres of room along the way: less than the skin that the thing keeps already.
const ROOM: f64 = 0.000_3;
/// The share of its step height and of its steepest slope that it must surely manage.
const SURELY: f64 = 0.8;
const STEP_LEVELS: u32 = 12;
/// Radians that a rise may have to lean.
const LEAN: f64 = 0.17;

/// A thing at the end of a step, and all that is solid round it.
pub struct Ways<'a> {
    solid: &'a Solid,
    obstacles: Vec<Solid>,
    room: f64,
}

/// What a thing can climb.
pub struct Legs {
    /// The radius of its round foot; 0 for a box.
    pub radius: f64,
    pub step_height: f64,
    pub max_slope: f64,
}

impl<'a> Ways<'a> {
    pub fn new(step: &'a Step, thing: usize) -> Self {
        let (stage, state) = (step.stage, step.after.state(thing));
        let bodies = step.neighbours[thing].iter().filter(|&&it| step.part(it).body.is_some());
        let pairs = bodies.flat_map(|&it| stage.solids([thing, it], [state, step.after.state(it)]));
        let mut obstacles: Vec<_> = pairs.map(|[_, theirs]| theirs.clone()).collect();
        if stage.meets(thing, Other::Map) {
            obstacles.extend(
                stage.walls.triangles_in(&step.path(thing).sweep).into_iter().map(Solid::triangle),
            );
        }
        Self { solid: state.solid(), obstacles, room: ROOM + 2.0 * state.rounding.length() }
    }

    fn is_clear(&self, solid: &Solid, motion: DVec3) -> bool {
        let (reach, end) = (solid.bounds().swept(motion), solid.moved(motion));
        let mut near =
            self.obstacles.iter().filter(|it| it.bounds().is_within(LIFT + self.room, &reach));
        near.all(|it| {
            gap(&end, it) >= LIFT / 2.0 + self.room && least_gap(solid, motion, it) >= self.room
        })
    }

    /// Whether it could go on along `heading`, or along a wall that turns it by 60° at most.
    pub fn can_slide(&self, heading: DVec3, legs: &Legs) -> bool {
        let lifted = self.solid.moved(DVec3::Y * LIFT);
        let climb = libm::tan(FRAC_PI_6.at_most(SURELY * legs.max_slope));
        let turned =
            [0.0, 1.0, -1.0, 2.0, -2.0].map(|it| turn_by(DVec3::Y * it * FRAC_PI_6) * heading);
        turned
            .into_iter()
            .chain([heading.with_y(climb)])
            .any(|way| self.is_clear(&lifted, way * LENGTH))
    }

    /// Whether there is a step ahead that it could rise to, go on to and stand on.
    pub fn can_step(&self, heading: DVec3, legs: &Legs) -> bool {
        let bounds = self.solid.bounds();
        let (middle, half) = (bounds.low.midpoint(bounds.high), (bounds.high - bounds.low) / 2.0);
        // With a flat foot, so that nothing taller than the step passes under its edge.
        let flat = match legs.radius {
            0.0 => self.solid.clone(),
            radius => Solid::cylinder(middle, DQuat::IDENTITY, radius, half.y),
        };
        let stride = heading * (legs.radius + LENGTH);
        let toe = if legs.radius == 0.0 { self.solid.support(heading) } else { middle };
        let toe = toe.with_y(bounds.low.y) + stride;
        (1..=STEP_LEVELS).any(|level| {
            let rise =
                DVec3::Y * SURELY * legs.step_height * f64::from(level) / f64::from(STEP_LEVELS);
            self.is_clear(self.solid, rise)
                && self.is_clear(&flat.moved(rise), stride)
                && self.has_footing(toe + rise, rise.y - LIFT, legs)
        })
    }

    fn has_footing(&self, above: DVec3, drop: f64, legs: &Legs) -> bool {
        let (toe, down) = (Solid::sphere(above, self.room / 2.0), DVec3::NEG_Y * drop);
        let touches =
            self.obstacles.iter().filter_map(|it| Some((first_touch(&toe, down, it)?, it)));
        touches.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(share, it)| {
            separation(&toe.moved(down * share), it).direction.y
                >= libm::cos(SURELY * legs.max_slope)
        })
    }

    /// Whether it could go on rising, straight up or along a wall that leans a little.
    pub fn can_rise(&self) -> bool {
        let leaning = (0..8)
            .map(|it| turn_by(DVec3::Y * f64::from(it) * FRAC_PI_4) * DVec3::new(LEAN, 1.0, 0.0));
        leaning.chain([DVec3::Y]).any(|way| self.is_clear(self.solid, way * LENGTH))
    }
}
