//! Finding what is in each sensor, or went clean through it during the tick.

use glam::DVec3;

use super::Bodies;
use super::events::{Against, Touch};
use crate::body::{BodyKind, Part};
use crate::geometry::sweep::{Inside, first_touch};
use crate::geometry::{Convex, gap};

/// In no set order, and perhaps more than once. `start_of` gives the centre that the body in a
/// slot had as the tick began.
pub fn each_touch(
    bodies: &Bodies,
    start_of: impl Fn(usize) -> DVec3,
    mut report: impl FnMut(Touch),
) {
    if bodies.sensors.is_empty() {
        return;
    }
    let mut look_round = |index: u32, shift: DVec3| {
        let body = bodies.at(index);
        // A sensor that has not moved need only look with the parts that sense.
        let mut look = |part: Part| {
            let path = part.shape.bounds().union(part.shape.shifted(-shift).bounds());
            let mut offer = |other: u32, theirs: Part| {
                let mut sides = [(index, &part), (other, &theirs)];
                sides.sort_by_key(|side| !side.1.collider.is_sensor);
                let [(sensor, sensing), (sensed, felt)] = sides;
                if other != index
                    && sensing.collider.is_sensor
                    && felt.collider.blocks(sensing.collider.filter)
                    && bodies.at(sensed).kind != BodyKind::Fixed
                    && theirs.shape.bounds().overlaps(&path)
                    && meets(&part.shape, shift, &theirs.shape)
                {
                    let against = Against::Body(bodies.id(sensed));
                    let colliders = [sensing.collider.id, felt.collider.id];
                    report(Touch { body: bodies.id(sensor), against, is_sensed: true, colliders });
                }
            };
            let is_near = |bounds: &_| path.overlaps(bounds);
            bodies.visit(is_near, |other| {
                let body = bodies.at(other);
                if part.collider.is_sensor || body.colliders.has_sensor {
                    body.each_part(is_near, |theirs| offer(other, theirs));
                }
            });
        };
        body.each_part(
            |_| true,
            |part| {
                if part.collider.is_sensor || shift != DVec3::ZERO {
                    look(part);
                }
            },
        );
    };
    for &sensor in &bodies.sensors {
        look_round(sensor, DVec3::ZERO);
    }
    for (slot, &index) in bodies.awake.iter().enumerate() {
        let body = bodies.at(index);
        let shift = body.centre() - start_of(slot);
        if shift.length() > 0.5 * body.colliders.inner_radius {
            look_round(index, shift);
        }
    }
}

/// Whether `shape` overlaps `other`, or came into it from outside while moving by `shift`.
fn meets(shape: &Convex, shift: DVec3, other: &Convex) -> bool {
    if shift == DVec3::ZERO {
        return gap(shape, other, 0.0).distance < 0.0;
    }
    let gap_at = |moved| gap(&shape.shifted(moved - shift), other, f64::MAX);
    gap_at(DVec3::ZERO).distance >= 0.0 && first_touch(shift, 1.0, Inside::Hits, gap_at).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::Body;
    use crate::testing::*;

    #[test]
    fn a_body_meets_a_sensor_that_it_is_in_or_came_into_but_not_one_that_it_left() {
        let sensor = Body::new(&ball_at(0.0, 0.0)).unwrap();
        let is_met = |(x, shift)| {
            meets(
                &Body::new(&ball_at(x, 0.0)).unwrap().part(0).shape,
                DVec3::X * shift,
                &sensor.part(0).shape,
            )
        };
        assert_eq!([(0.9, 0.0), (3.0, 6.0)].map(is_met), [true; 2]);
        assert_eq!([(1.0, 0.0), (3.0, 3.0), (3.0, 1.0)].map(is_met), [false; 3]);
    }
}
