//! How the dynamic bodies of a world start.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::features::Feature;
use super::layout::{Layout, TRIES, shifted, solid};
use crate::oracle::Limited;
use crate::probes::kit::{Draws, turn};
use crate::scene::Body;

/// Metres between neighbours, at most.
const WIDEST_GAP: f64 = 0.05;
const HEAVY_LOAD: f64 = 1_000.0;

impl Layout<'_> {
    /// Puts in so many bodies, less those that find no room.
    pub fn arrange(&mut self, arrangement: Feature, count: usize) {
        let before = self.scene.bodies.len();
        match arrangement {
            Feature::Row => self.line(count, false),
            Feature::Stack => self.line(count, true),
            Feature::Cluster => self.cluster(count),
            Feature::Limbs => self.limbs(count),
            Feature::Overlapping => self.overlapping(count),
            _ => (0..count).for_each(|_| _ = self.single(arrangement == Feature::SetDown)),
        }
        let least =
            if matches!(arrangement, Feature::Scattered | Feature::SetDown) { 1 } else { 2 };
        if self.scene.bodies.len() >= before + least {
            self.maker.used.add(arrangement);
        }
    }

    fn gap(&mut self) -> f64 {
        self.draw.pick(&[0.0, 1.0]) * self.draw.scale(1e-4, WIDEST_GAP)
    }

    /// Square to the axes, upright, tilted a little, or any way at all.
    fn pose(&mut self) -> DQuat {
        let yaw = turn(DVec3::Y, self.draw.range(0.0, TAU));
        let tilt = turn(
            DVec3::X,
            self.draw.pick(&[0.0, TAU / 4.0, TAU / 2.0])
                + self.draw.pick(&[0.0, 1.0]) * self.draw.scale(0.001, 0.3),
        );
        let any = self.draw.rotation();
        self.draw.pick(&[DQuat::IDENTITY, yaw, yaw * tilt, any])
    }

    pub fn single(&mut self, is_set_down: bool) -> Option<usize> {
        let body = self.maker.body(self.draw).turned(self.pose());
        let body = self.somewhere(&body)?;
        self.put_if_it_fits(if is_set_down { self.set_down(body) } else { body })
    }

    /// Each beside the last, or on top of it.
    fn line(&mut self, count: usize, is_a_stack: bool) {
        let yaw = turn(DVec3::Y, self.draw.pick(&[0.0, 1.0]) * self.draw.range(0.0, TAU));
        let along = if is_a_stack { DVec3::Y } else { yaw * DVec3::X };
        let (gap, sloppiness) = (self.gap(), self.draw.pick(&[0.0, 0.0, 0.05, 0.4]));
        let is_heavy = is_a_stack && count > 1 && self.uses(Feature::HeavyLoad, 1.0);
        // A row may stand on edge, as dominoes do.
        let yaw =
            if is_a_stack { yaw } else { yaw * turn(DVec3::Z, self.draw.pick(&[0.0, TAU / 4.0])) };
        let first = self.maker.body(self.draw).turned(yaw);
        let first = self.somewhere(&first).map(|body| self.set_down(body));
        let Some(mut last) = first.and_then(|body| self.put_if_it_fits(body)) else { return };
        for index in 1..count {
            let (before, aside) =
                (&self.scene.bodies[last], self.draw.point_within(DVec3::splat(sloppiness)));
            let (edge, start) = (solid(before).extent(along), before.position.as_dvec3());
            let body = self.maker.body(self.draw).turned(yaw * turn(DVec3::Y, aside.y));
            let body = body.at(start + (aside * self.maker.scale).reject_from(along));
            let body = shifted(
                body.clone(),
                along * (edge + solid(&body).extent(-along) + if is_heavy { 0.0 } else { gap }),
            );
            let body = match is_a_stack {
                true if is_heavy && index + 1 == count => {
                    self.riding(body, Some(last)).mass(HEAVY_LOAD * self.maker.lightest())
                }
                true => self.riding(body, Some(last)),
                false => self.on_the_floor(body),
            };
            let Some(next) = self.put_if_it_fits(body) else { return };
            last = next;
        }
    }

    /// Raised clear and let down again, if there is anything to let it down on.
    fn on_the_floor(&self, body: Body) -> Body {
        let bounds = solid(&body).bounds();
        let raised = shifted(body.clone(), DVec3::Y * (bounds.high.y - bounds.low.y));
        let lowered = self.set_down(raised.clone());
        if lowered == raised { body } else { lowered }
    }

    /// Each brought in from some side until it is a gap from the rest.
    fn cluster(&mut self, count: usize) {
        let is_grounded = self.draw.chance(0.5);
        let Some(first) = self.single(is_grounded) else { return };
        let (middle, gap) = (self.scene.bodies[first].position.as_dvec3(), self.gap());
        let mut reach = self.maker.scale;
        for _ in 1..count {
            let body = self.maker.body(self.draw).turned(self.pose());
            let own = solid(&body).bounds();
            let distance = reach + own.low.distance(own.high);
            (0..TRIES).find_map(|_| {
                let side = self.draw.direction();
                let outside = body.clone().at(middle + side * distance);
                let (way, _) = self.slide(&solid(&outside), -side * distance)?;
                let placed = self.put_if_it_fits(shifted(outside, way + side * gap))?;
                let far = solid(&self.scene.bodies[placed]).extent(side) - side.dot(middle);
                reach = reach.at_least(far);
                Some(placed)
            });
        }
    }

    /// On one spot, or near it; now and then in the map as well.
    fn overlapping(&mut self, count: usize) {
        let is_grounded = self.draw.chance(0.5);
        let Some(first) = self.single(is_grounded) else { return };
        let middle = self.scene.bodies[first].position.as_dvec3();
        let (spread, may_enter_the_map) =
            (self.maker.scale * self.draw.pick(&[0.0, 0.3, 1.5]), self.draw.chance(0.2));
        for _ in 1..count {
            let body = self.maker.body(self.draw).turned(self.pose());
            let body = body.at(middle + self.draw.point_within(DVec3::splat(spread)));
            if self.is_clear_of_the_map(&solid(&body))
                || (may_enter_the_map && self.is_in_the_open(body.position.into()))
            {
                self.put(body);
            }
        }
    }
}
