//! Finding what is in each sensor, or went clean through it during the tick.

use glam::DVec3;

use super::Bodies;
use super::events::{Against, Touch};
use crate::body::{Body, BodyKind};
use crate::geometry::sweep::{Inside, first_touch};
use crate::geometry::{Solid, gap};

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
        let shape = body.convex();
        let path = shape.bounds().union(shape.shifted(-shift).bounds());
        bodies.visit(
            |bounds| bounds.overlaps(&path),
            |other| {
                let [sensor, sensed] =
                    if body.is_sensor() { [index, other] } else { [other, index] };
                if senses(bodies.at(sensor), bodies.at(sensed))
                    && bodies.at(other).convex().bounds().overlaps(&path)
                    && meets(body, shift, bodies.at(other))
                {
                    let against = Against::Body(bodies.id(sensed));
                    report(Touch { body: bodies.id(sensor), against, is_sensed: true });
                }
            },
        );
    };
    for &sensor in &bodies.sensors {
        look_round(sensor, DVec3::ZERO);
    }
    for (slot, &index) in bodies.awake.iter().enumerate() {
        let body = bodies.at(index);
        let shift = body.convex().centre() - start_of(slot);
        if shift.length() > 0.5 * body.collider.inner_radius {
            look_round(index, shift);
        }
    }
}

fn senses(sensor: &Body, other: &Body) -> bool {
    sensor.is_sensor()
        && !other.is_sensor()
        && other.kind != BodyKind::Fixed
        && sensor.filter().admits(other.filter())
}

/// Whether `body` overlaps `other`, or came into it from outside while moving by `shift`.
fn meets(body: &Body, shift: DVec3, other: &Body) -> bool {
    let (shape, other) = (body.convex(), other.convex());
    if shift == DVec3::ZERO {
        return gap(&shape, &other, 0.0).distance < 0.0;
    }
    let gap_at = |moved| gap(&shape.shifted(moved - shift), &other, f64::MAX);
    gap_at(DVec3::ZERO).distance >= 0.0 && first_touch(shift, 1.0, Inside::Hits, gap_at).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_body_meets_a_sensor_that_it_is_in_or_came_into_but_not_one_that_it_left() {
        let sensor = Body::new(&ball_at(0.0, 0.0)).unwrap();
        let is_met =
            |(x, shift)| meets(&Body::new(&ball_at(x, 0.0)).unwrap(), DVec3::X * shift, &sensor);
        assert_eq!([(0.9, 0.0), (3.0, 6.0)].map(is_met), [true; 2]);
        assert_eq!([(1.0, 0.0), (3.0, 3.0), (3.0, 1.0)].map(is_met), [false; 3]);
    }
}
