//! A tick of a lone body that comes near nothing. It is the one step that an island would take, with
//! nothing to load or to solve.

use super::timing::is_setting_off;
use super::{Outcome, Surroundings};
use crate::limits::{MAX_SPEED, MAX_SPIN};
use crate::tolerance::LONGEST_STEP;
use crate::world::islands::Members;
use crate::world::motion::Moving;

/// `None` if the island is anything more.
#[inline]
pub fn fly(around: &Surroundings, members: Members) -> Option<Outcome> {
    let Members { slots: &[slot], pairs: [], pushes: [], joints: [] } = members else {
        return None;
    };
    let (start, dt) = (&around.pairs.starts[slot], around.settings.dt());
    let (body, path) = (around.bodies.at(around.bodies.awake[slot]), start.path);
    let is_free = dt <= LONGEST_STEP
        && around.round == 0
        && !body.is_placed
        && !body.has_locks()
        && around
            .contacts
            .recall([around.bodies.id(around.bodies.awake[slot]); 2], &mut 0)
            .is_none()
        && around.ground.is_clear_of(
            start.moving.centre() + 0.5 * path.travel,
            start.moving.reach + 0.5 * path.travel.length() + path.stray,
        );
    if !is_free {
        return None;
    }
    let mut moving = start.moving;
    moving.rigid.accelerate(0.5 * dt);
    let (swung, was_within) = (moving.swing(dt), is_within_the_limits(&moving));
    moving.rigid.advance(moving.rigid.velocity * dt, dt);
    moving.rigid.accelerate(0.5 * dt);
    let mut outcome = Outcome::new(around, slot, &moving, swung, [].into_iter());
    outcome.is_held_awake = is_setting_off([start.moving.speed(), moving.speed()], dt)
        || moving.is_pulled(around.settings.gravity);
    (was_within && is_within_the_limits(&moving) && !outcome.has_strayed).then_some(outcome)
}

#[inline]
pub fn is_within_the_limits(Moving { rigid, .. }: &Moving) -> bool {
    rigid.velocity.as_vec3().length_squared() <= MAX_SPEED * MAX_SPEED
        && rigid.spin.as_vec3().length_squared() <= MAX_SPIN * MAX_SPIN
}
