//! The players and the movers of a world, with random commands.

use firkin_harness::Draw;
use glam::{DQuat, DVec3, Vec3Swizzles};

use super::features::Feature;
use super::layout::{Layout, TRIES};
use crate::oracle::Solid;
use crate::probes::kit::Draws;
use crate::scene::{
    Action, Change, Command, Event, Hold, Mover, MoverKind, Player, PlayerSettings, Water,
};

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
        let (settings, target) = (self.own_settings(), self.target(None));
        let capsule =
            Solid::upright_capsule(DVec3::ZERO, settings.radius.into(), settings.height.into());
        let Some(feet) = self.on_a_head(&settings).or_else(|| self.stand(&capsule)) else { return };
        let own = Some(settings).filter(|it| *it != self.scene.player_settings);
        let player = Player { settings: own, ..Player::new(name, feet) };
        let clock = [self.scene.ticks, self.scene.rate];
        let player = if self.draw.chance(0.2) {
            player
        } else {
            wanderer(self.draw, player, target - feet, clock)
        };
        self.scene.players.push(player);
    }

    /// Feet for a solid player over the last one, if there is room there.
    fn on_a_head(&mut self, settings: &PlayerSettings) -> Option<DVec3> {
        let below = self.scene.players.last().filter(|_| settings.abilities.solid)?;
        let height = f64::from(self.scene.settings_of(below, None).height);
        let feet = below.feet.as_dvec3() + DVec3::Y * (height + 0.1);
        let feet = feet + self.draw.level_direction() * self.draw.range(0.0, 0.4);
        let capsule = Solid::upright_capsule(feet, settings.radius.into(), settings.height.into());
        (self.draw.chance(0.5) && self.has_room(&capsule)).then(|| {
            self.solids.push((capsule, None));
            feet
        })
    }

    fn add_mover(&mut self, name: String) {
        let (width, target) = (self.draw.scale(0.1, 1.0), self.target(None));
        let size = DVec3::new(width, width * self.draw.range(1.0, 3.0), width);
        let Some(centre) = self.stand(&Solid::cuboid(DVec3::ZERO, DQuat::IDENTITY, size / 2.0))
        else {
            return;
        };
        let (mover, way) = (Mover::new(&name, size, centre), target - centre);
        let mover = Mover { reports_contacts: self.draw.chance(0.5), ..mover };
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

/// What players can do besides walking.
impl Layout<'_> {
    fn own_settings(&mut self) -> PlayerSettings {
        let mut own = self.scene.player_settings;
        if self.uses(Feature::OwnSettings, 0.7) {
            let size = self.draw.scale(0.6, 1.3) as f32;
            let lengths =
                [&mut own.radius, &mut own.height, &mut own.crouch_height, &mut own.step_height];
            lengths.into_iter().for_each(|length| *length *= size);
            [own.walk_speed, own.jump_speed] = [(); 2].map(|()| self.draw.scale(2.0, 8.0) as f32);
            own.abilities.max_escape = self.draw.scale(0.1, 3.0) as f32;
            own.abilities.braking = self.draw.scale(2.0, 50.0) as f32;
        }
        if self.uses(Feature::Acceleration, 0.8) {
            let [ground, air] = [(); 2].map(|()| self.draw.scale(4.0, 100.0) as f32);
            own.abilities.acceleration = Some(ground);
            own.abilities.air_acceleration = self.draw.pick(&[None, Some(0.0), Some(air)]);
        }
        if self.uses(Feature::PlayerMass, 0.8) {
            own.abilities.mass = Some(self.draw.scale(20.0, 200.0) as f32);
        }
        own.abilities.solid = self.uses(Feature::SolidPlayers, 0.9);
        own
    }

    pub fn add_player_events(&mut self) {
        for player in self.scene.players.clone() {
            let (name, settings) = (&player.name, *self.scene.settings_of(&player, None));
            while self.uses(Feature::Knocks, 0.6) {
                let way = self.draw.direction();
                let velocity =
                    (way.with_y(way.y.abs() - 0.2) * self.draw.scale(1.0, 40.0)).as_vec3();
                let change = match self.draw.chance(0.5) {
                    true => Change { velocity: Some(velocity), ..Change::default() },
                    false => Change { impulse: Some(velocity * 80.0), ..Change::default() },
                };
                self.change(name, change);
            }
            if self.uses(Feature::OwnSettings, 0.5) {
                let settings = Some(self.own_settings());
                self.change(name, Change { settings, ..Change::default() });
            }
            if self.uses(Feature::Teleports, 0.7) {
                let (radius, height) = (settings.radius.into(), settings.height.into());
                let feet = self.stand(&Solid::upright_capsule(DVec3::ZERO, radius, height));
                if let Some(feet) = feet {
                    self.change(
                        name,
                        Change { position: Some(feet.as_vec3()), ..Change::default() },
                    );
                }
            }
            self.carry(&player);
        }
    }

    /// It grabs at the nearest body for a while, swings that about, and may throw it or let it go.
    fn carry(&mut self, player: &Player) {
        let is_late =
            |name: &str| self.scene.events.iter().any(|it| it.action == Action::Add(name.into()));
        let bodies = self.dynamic_bodies().into_iter().map(|it| &self.scene.bodies[it]);
        let nearest = bodies
            .filter(|it| !is_late(&it.name))
            .min_by_key(|it| it.position.distance(player.feet).to_bits());
        let Some(body) = nearest.map(|it| it.name.clone()) else { return };
        if !self.uses(Feature::Carrying, 0.9) {
            return;
        }
        let share = |share: f64| (share * f64::from(self.scene.ticks)) as u32;
        for [first, last] in [[0.0, 0.3], [0.35, 0.4]].map(|it| it.map(share)) {
            let offset = (self.draw.direction() * self.draw.range(0.3, 2.0)).as_vec3();
            let rotation = self.draw.chance(0.5).then(|| self.draw.rotation().as_quat());
            let hold = Some(Some(Hold { body: body.clone(), offset, rotation }));
            let change = Change { hold, until: Some(last), ..Change::default() };
            let action = Action::Change(player.name.clone(), change.into());
            self.scene.events.push(Event { tick: first, action });
        }
        let throw = Some((self.draw.direction() * self.draw.scale(1.0, 30.0)).as_vec3());
        let ends = [
            Change { throw, ..Change::default() },
            Change { hold: Some(None), ..Change::default() },
        ];
        if let Some(end) = ends.get(self.draw.below(3)) {
            self.event([0.45, 0.6], Action::Change(player.name.clone(), end.clone().into()));
        }
    }
}
