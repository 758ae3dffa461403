//! The players and the movers of a world, with random commands.

use firkin_harness::Draw;
use glam::{DQuat, DVec3, Vec3Swizzles};

use super::features::Feature;
use super::layout::{Layout, TRIES};
use crate::oracle::Solid;
use crate::probes::kit::Draws;
use crate::scene::{Change, Command, Mover, MoverKind, Player, Water};

/// Metres over the floor at which one starts.
const SKIN: f64 = 0.002;

/// A player that changes its mind every so often, for so many `ticks`. It sets off along `first`.
pub fn wanderer(
    draw: &mut Draw,
    mut player: Player,
    first: DVec3,
    [ticks, rate]: [u32; 2],
) -> Player {
    // Some never jump, and some never stop.
    let [jumps, sprints, crouches, rests] =
        [0.4, 0.5, 0.3, 0.4].map(|often| draw.pick(&[0.0, often]));
    let (mut tick, mut heading) = (0, first.with_y(0.0).normalize_or(DVec3::X));
    while tick < ticks {
        let pace = if draw.chance(rests) { 0.0 } else { draw.pick(&[1.0, 1.0, 1.0, 0.4]) };
        let [jump, sprint, crouch] = [jumps, sprints, crouches].map(|chance| draw.chance(chance));
        let movement = (heading * pace).xz().as_vec2();
        player = player.starting_at(tick, Command { movement, sprint, crouch, jump });
        tick += (draw.scale(0.15, 2.0) * f64::from(rate)).ceil() as u32;
        let any = draw.level_direction();
        heading = draw.pick(&[heading, any]);
    }
    player
}

impl Layout<'_> {
    pub fn add_actors(&mut self) {
        if self.uses(Feature::Water, 1.0) {
            let depth = self.half * self.draw.range(0.1, 0.8);
            self.scene
                .water
                .push(Water::between(DVec3::splat(-self.half), DVec3::new(0.0, depth, self.half)));
        }
        let counts = [(); 2].map(|()| self.draw.pick(&[1, 1, 2, 4]));
        self.scene.rides = self.draw.chance(0.6);
        for index in 0..counts[0] {
            if self.uses(Feature::Players, 1.0) {
                self.add_player(format!("p{index}"));
            }
        }
        for index in 0..counts[1] {
            if self.uses(Feature::Movers, 1.0) {
                self.add_mover(format!("m{index}"));
            }
        }
        self.scene.rides &= self.scene.thing_count() > self.scene.bodies.len();
    }

    /// Puts in a solid that is given about the origin, on a floor if it finds one. Says where.
    fn stand(&mut self, solid: &Solid) -> Option<DVec3> {
        let lowest = solid.extent(DVec3::NEG_Y);
        let spot = (0..TRIES).find_map(|_| {
            let spot = self.spot();
            // From low down as well, so that some start under a ceiling.
            let spot = spot.with_y(self.draw.pick(&[spot.y, spot.y / 4.0, 0.02]) + lowest);
            self.has_room(&solid.moved(spot)).then_some(spot)
        })?;
        let drop = self.slide(&solid.moved(spot), DVec3::NEG_Y * 4.0 * self.half);
        let spot = spot
            + drop.map_or(DVec3::ZERO, |(drop, _)| drop.with_y((drop.y + SKIN).clamp(drop.y, 0.0)));
        self.solids.push((solid.moved(spot), None));
        Some(spot)
    }

    fn add_player(&mut self, name: String) {
        if self.scene.players.is_empty() {
            self.scene.player_push_mass = self.draw.chance(0.2).then_some(1.0);
            if self.draw.chance(0.2) {
                let (settings, size) =
                    (&mut self.scene.player_settings, self.draw.scale(0.5, 1.5) as f32);
                [
                    &mut settings.radius,
                    &mut settings.height,
                    &mut settings.crouch_height,
                    &mut settings.step_height,
                ]
                .into_iter()
                .for_each(|length| *length *= size);
                settings.sprint_speed = self.draw.scale(5.0, 20.0) as f32;
            }
        }
        let (settings, target) = (self.scene.player_settings, self.target(None));
        let capsule =
            Solid::upright_capsule(DVec3::ZERO, settings.radius.into(), settings.height.into());
        let Some(feet) = self.stand(&capsule) else { return };
        let (player, clock) = (Player::new(name, feet), [self.scene.ticks, self.scene.rate]);
        let player = if self.draw.chance(0.2) {
            player
        } else {
            wanderer(self.draw, player, target - feet, clock)
        };
        self.scene.players.push(player);
    }

    fn add_mover(&mut self, name: String) {
        let (width, target) = (self.draw.scale(0.1, 1.0), self.target(None));
        let size = DVec3::new(width, width * self.draw.range(1.0, 3.0), width);
        let Some(centre) = self.stand(&Solid::cuboid(DVec3::ZERO, DQuat::IDENTITY, size / 2.0))
        else {
            return;
        };
        let (mover, way) = (Mover::new(&name, size, centre), target - centre);
        if self.draw.chance(0.15) {
            let velocity = way.normalize_or(DVec3::X) * self.draw.scale(5.0, 150.0);
            return self.scene.movers.push(mover.kind(MoverKind::Projectile).moving(velocity));
        }
        let speed = self.draw.pick(&[0.0, 1.0, 1.0]) * self.draw.scale(0.5, 8.0);
        let mover = mover.moving(way.with_y(0.0).normalize_or(DVec3::X) * speed);
        self.scene.movers.push(mover.push_mass(self.draw.scale(1.0, 1_000.0)));
        for _ in 0..self.draw.below(3) {
            let steer = Some((self.draw.level_direction() * speed).xz().as_vec2());
            self.change(&name, Change { steer, ..Change::default() });
        }
    }
}
