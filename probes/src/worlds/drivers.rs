//! What sets a world's bodies going: throws, spins and kinematic bodies.

use firkin_harness::Draw;
use glam::DVec3;

use super::features::Feature;
use super::layout::{Layout, solid};
use super::things::THINNEST;
use crate::oracle::{Limited, Solid};
use crate::probes::kit::{Draws, turn};
use crate::scene::{Body, BodyKind, Shape};

/// In m/s and rad/s.
pub const FASTEST_THROW: f64 = 150.0;
const FASTEST_SPIN: f64 = 100.0;

/// The velocity that takes a point along `way` at about `speed`, and the one that it arrives with.
pub fn aim(way: DVec3, speed: f64, gravity: DVec3) -> [DVec3; 2] {
    let time = (way.length() / speed).clamp(1e-4, 1.0);
    let velocity = (way / time - gravity * time / 2.0).clamp_length_max(FASTEST_THROW);
    [velocity, velocity + gravity * time]
}

/// About any axis, or about the body's own, as a top or a wheel spins.
pub fn spin(draw: &mut Draw, body: &Body) -> DVec3 {
    let (any, own) = (draw.direction(), body.rotation.as_dquat() * DVec3::Y);
    draw.pick(&[any, any, own]) * draw.scale(1.0, FASTEST_SPIN)
}

impl Layout<'_> {
    pub fn throw_and_spin(&mut self) {
        let (bodies, share) = (self.dynamic_bodies(), self.draw.pick(&[0.0, 0.3, 1.0]));
        for (rank, &index) in bodies.iter().enumerate() {
            if rank > 0 && !self.draw.chance(share) {
                continue;
            }
            if let Some(velocity) = self.throw(index) {
                self.scene.bodies[index].velocity = velocity.as_vec3();
            }
            if self.uses(Feature::Spins, 0.8) {
                self.scene.bodies[index].spin =
                    spin(self.draw, &self.scene.bodies[index]).as_vec3();
            }
        }
    }

    fn throw(&mut self, index: usize) -> Option<DVec3> {
        let speed = match () {
            () if self.uses(Feature::FastThrows, 0.8) => self.draw.scale(15.0, FASTEST_THROW),
            () if self.uses(Feature::Throws, 1.0) => {
                self.draw.scale(0.01, 15.0).at_least(self.draw.scale(0.01, 15.0))
            }
            () => return None,
        };
        let (own, gravity) = (solid(&self.scene.bodies[index]), self.scene.gravity.into());
        let start = self.scene.bodies[index].position.as_dvec3();
        let target = self.target(Some(index));
        if self.uses(Feature::Grazes, 0.8) {
            // Its side passes the target by a hair.
            let [_, arrival] = aim(target - start, speed, gravity);
            let aside = self.draw.direction().reject_from(arrival).try_normalize()?;
            let miss = own.extent(-aside) + aside.dot(start) + self.draw.scale(1e-4, 0.02);
            return Some(aim(target + aside * miss - start, speed, gravity)[0]);
        }
        Some(match self.draw.chance(0.8) {
            true => aim(target - start, speed, gravity)[0],
            false => self.draw.direction() * speed,
        })
    }

    fn kinematic(&mut self, name: &str, shape: Shape) -> Body {
        let [friction, restitution] = self.maker.surface(self.draw);
        Body { friction, restitution, ..Body::new(name, shape).kind(BodyKind::Kinematic) }
    }

    fn kinematic_box(&mut self, name: &str, size: DVec3) -> Body {
        let size = size.max(DVec3::splat(2.0 * THINNEST)).as_vec3();
        self.kinematic(name, Shape::Box { size })
    }

    fn slab(&mut self, name: &str, half_width: f64) -> Body {
        let size = DVec3::new(2.0 * half_width, self.draw.scale(0.01, 0.5), 2.0 * half_width);
        self.kinematic_box(name, size)
    }

    /// Those that things are then set down on.
    pub fn add_decks(&mut self) {
        let height = DVec3::Y * self.half * self.draw.range(0.05, 0.4);
        if self.uses(Feature::Lift, 1.0) {
            let (level, any) = (self.draw.level_direction(), self.draw.direction());
            let way = self.draw.pick(&[DVec3::Y, DVec3::NEG_Y, level, level, any]);
            let lift = self.slab("lift", 0.4 * self.half).at(height + DVec3::X * 0.45 * self.half);
            let speed = self.draw.scale(0.01, 5.0);
            self.put(lift.moving(way * speed));
        }
        if self.uses(Feature::Turntable, 1.0) {
            let shape = Shape::Cylinder {
                radius: 0.4 * self.half as f32,
                half_length: self.draw.scale(0.01, 0.1) as f32,
            };
            let table = self.kinematic("turntable", shape).at(height - DVec3::X * 0.45 * self.half);
            let spin = self.draw.scale(0.1, 6.0);
            self.put(table.spinning(DVec3::Y * spin));
        }
    }

    /// Those that are aimed at what is there.
    pub fn add_machines(&mut self) {
        let loose = |it: &&(Solid, Option<usize>)| {
            it.1.is_none_or(|it| self.scene.bodies[it].kind == BodyKind::Dynamic)
        };
        let victims: Vec<_> = self.solids.iter().filter(loose).map(|it| it.0.clone()).collect();
        if victims.is_empty() {
            return;
        }
        let victim = &victims[self.draw.below(victims.len())];
        let bounds = victim.bounds();
        let (middle, size) = (bounds.low.midpoint(bounds.high), bounds.low.distance(bounds.high));
        if self.uses(Feature::Press, 1.0) {
            let (level, speed) = (self.draw.level_direction(), self.draw.scale(0.1, 10.0));
            let from = self.draw.pick(&[DVec3::Y, DVec3::Y, level]);
            let half_width = size * self.draw.scale(0.6, 3.0);
            let rotation = DVec3::Y
                .cross(from)
                .try_normalize()
                .map(|axis| turn(axis, std::f64::consts::FRAC_PI_2));
            let press = self.slab("press", half_width).turned(rotation.unwrap_or_default());
            let gap = speed * self.seconds() * self.draw.range(0.0, 0.3);
            let distance =
                victim.extent(from) - from.dot(middle) + solid(&press).extent(-from) + gap;
            self.put(press.at(middle + from * distance).moving(-from * speed));
        }
        if self.uses(Feature::Paddle, 1.0) {
            let (arm, any) = (
                size * self.draw.scale(1.5, 10.0).at_most(4.0 / size).at_least(1.0),
                self.draw.direction(),
            );
            let blade = DVec3::new(
                2.5 * arm,
                size * self.draw.scale(0.5, 3.0),
                self.draw.scale(0.002, 0.2),
            );
            let tilt = self.draw.pick(&[0.0, 0.0, 1.0]) * self.draw.range(0.0, 3.0);
            let (frame, lead) = (turn(any, tilt), self.draw.range(0.8, 2.4));
            let spin =
                frame * DVec3::Y * self.draw.scale(0.5, FASTEST_SPIN).at_most(FASTEST_THROW / arm);
            let paddle = self.kinematic_box("paddle", blade);
            self.put(
                paddle
                    .at(middle - frame * DVec3::X * arm)
                    .turned(frame * turn(DVec3::Y, -lead))
                    .spinning(spin),
            );
        }
    }
}
