//! A body and how far it may get in a tick.

use glam::{DVec3, Vec3};

use super::body::Body;
use crate::contact::Approach;
use crate::geometry::{Convex, Solid};
use crate::math::{Aabb, Frame, max};
use crate::tolerance::SPECULATIVE;

/// What a neighbour asks of it comes first, so as to lie in few lines of the cache.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Moving {
    centre: DVec3,
    /// How far its farthest point is from its centre.
    pub radius: f64,
    pub travel: DVec3,
    /// The length of that.
    pub pace: f64,
    /// How far turning moves its surface, and how far it moves any point: a ball has only the second.
    pub swing: f64,
    pub whirl: f64,
    /// The length of its travel, or of that of a body or player about to strike it.
    hurry: f64,
    /// The most that it may be lifted out of the map once the tick is solved.
    pub lift: f64,
    /// How far turning did move its surface, if that was too far for its contacts to have foreseen.
    pub tumbled: f64,
    /// Whether it has a contact with what stands still, and with what moves.
    pub meets_statics: bool,
    pub meets_movers: bool,
    pub frame: Frame,
    bounds: Aabb,
    /// Its bounds grown by its margin.
    reach: Aabb,
}

impl Moving {
    pub fn new(body: &Body, gravity: Vec3, dt: f32) -> Self {
        let frame = body.frame();
        let falls = body.is_dynamic() && !body.is_asleep();
        let pull = if falls { gravity + body.drive[0] } else { Vec3::ZERO };
        let turn = ((body.spin + body.drive[1] * dt) * dt).as_dvec3();
        let (shape, radius) = (Convex::new(&body.shape, frame), body.reach.into());
        // Gravity widens the margin, but is no part of the forecast: the body may be resting.
        let unturning = Self::unturning(&shape, (body.velocity * dt).as_dvec3());
        Self {
            frame,
            radius,
            swing: shape.swing(turn),
            whirl: turn.length() * radius,
            hurry: unturning.hurry + f64::from(pull.length() * dt * dt),
            ..unturning
        }
        .with_reach()
    }

    #[inline]
    pub fn unturning(shape: &Convex, travel: DVec3) -> Self {
        Self {
            frame: Frame::WORLD,
            bounds: shape.bounds(),
            reach: Aabb::EMPTY,
            centre: shape.centre(),
            radius: f64::INFINITY,
            travel,
            pace: travel.length(),
            swing: 0.0,
            whirl: 0.0,
            hurry: travel.length(),
            lift: 0.0,
            tumbled: 0.0,
            meets_statics: false,
            meets_movers: false,
        }
        .with_reach()
    }

    #[inline]
    fn with_reach(self) -> Self {
        Self { reach: self.bounds.grown(self.margin() as f32), ..self }
    }

    /// One that comes on by `hurry`, and may pass that on to it.
    pub fn meet_mover(&mut self, hurry: f64) {
        self.meets_movers = true;
        if hurry > self.hurry {
            self.hurry = hurry;
            self.reach = self.with_reach().reach;
        }
    }

    pub fn hurry(&self) -> f64 {
        self.hurry
    }

    pub fn shape<'a>(&self, body: &'a Body) -> Convex<'a> {
        Convex::new(&body.shape, self.frame)
    }

    pub fn margin(&self) -> f64 {
        SPECULATIVE + self.swing + self.hurry
    }

    pub fn reach(&self) -> Aabb {
        self.reach
    }

    /// Whether the balls round the two are more than `margin` apart.
    pub fn is_far_from(&self, other: &Self, margin: f64) -> bool {
        let near = self.radius + other.radius + margin;
        self.centre.distance_squared(other.centre) > near * near
    }

    /// Whether it moves too little for any pair of such bodies to need parting: well under
    /// half of what a contact foresees.
    pub fn is_calm(&self) -> bool {
        self.tumbled == 0.0 && max(self.pace + self.swing, self.lift) < 0.4 * SPECULATIVE
    }

    pub fn approach(&self, other: &Self) -> Approach {
        let travel = self.travel - other.travel;
        // Bodies that move together still meet if something stops the one in front.
        let closing = max(travel.length(), max(self.hurry, other.hurry));
        let swing = self.swing + other.swing;
        Approach { travel, margin: SPECULATIVE + swing + closing, swing, is_second_static: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_body_reaches_as_far_as_the_fastest_thing_about_to_strike_it() {
        let mut moving = Moving::unturning(&ball(DVec3::ZERO, 1.0), DVec3::X * 0.25);
        for (theirs, hurry) in [(0.125, 0.25), (0.5, 0.5)] {
            moving.meet_mover(theirs);
            assert!(moving.meets_movers && moving.hurry() == hurry);
            assert_near(moving.reach().max.y, 1.0 + SPECULATIVE + hurry, 1e-6);
        }
    }

    #[test]
    fn two_bodies_close_by_both_their_swings_and_are_far_past_the_margin() {
        let moving = |x, swing| Moving {
            swing,
            radius: 1.0,
            ..Moving::unturning(&ball(DVec3::X * x, 1.0), DVec3::ZERO)
        };
        let (a, b) = (moving(0.0, 0.5), moving(5.0, 0.25));
        assert_near([a.approach(&b).swing, a.approach(&b).margin], [0.75, 0.77], 1e-12);
        assert_eq!([2.9, 3.0].map(|margin| a.is_far_from(&b, margin)), [true, false]);
    }

    #[test]
    fn a_body_is_calm_unless_it_moves_is_lifted_or_has_tumbled() {
        let is_calm = |(pace, swing, lift, tumbled)| {
            let still = Moving::unturning(&ball(DVec3::ZERO, 1.0), DVec3::ZERO);
            Moving { pace, swing, lift, tumbled, ..still }.is_calm()
        };
        assert!(is_calm((0.004, 0.003, 0.007, 0.0)));
        let lively =
            [(0.005, 0.004, 0.0, 0.0), (0.0, 0.0, 0.4 * SPECULATIVE, 0.0), (0.0, 0.0, 0.0, 1e-9)];
        assert_eq!(lively.map(is_calm), [false; 3]);
    }
}
