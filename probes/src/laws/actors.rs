//! The `player` law, which holds movers to the same. Passing through things is in `passing`.

mod abilities;

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;

use super::Law;
use super::overlaps::Overlaps;
use super::part::Role;
use super::stage::{Contact, Other};
use super::state::angle_between;
use super::step::{Approach, Step, approach};
use super::verdict::{Finding, Kind, Verdict};
use super::ways::{Legs, Ways};
use crate::oracle::{Limited, greatest, separation};
use crate::scene::{MoverKind, PlayerSettings, Thing};
use crate::wording::{length, number};

/// Metres that it may be inside a solid.
const INSIDE: f64 = 0.001;
/// Metres that it may move in a tick to win back its skin.
const SKIN: f64 = 0.003;
/// Metres. What has just freed it is still so near.
const FREED: f64 = 0.01;
/// The least upward part of the normal of what it stands on.
const UNDERFOOT: f64 = 0.7;
/// It is stuck, or left behind, once it has made under this share of its way for so many seconds.
const STUCK: [f64; 2] = [0.1, 0.25];
/// In m/s. A slower walk, rise or platform is not judged.
const BRISK: f64 = 0.5;
/// A loose body carries at no more than its own surface's speed, and half as much again for the
/// height of the foot.
const LEVERAGE: f64 = 1.5;

#[derive(Clone, Copy, Default)]
struct Memory {
    /// The fastest that what it last stood on can have carried it.
    carried: f64,
    /// For so many ticks it has asked for this and got nowhere.
    stuck: (u32, DVec3),
    left_behind_for: u32,
    /// The fastest that it may still be going of its own accord, if it takes time to slow.
    gait: f64,
    is_dead: bool,
}

pub struct Actors {
    memories: Vec<Memory>,
    /// Whether walkers that overlap are parted.
    pub separation: bool,
}

/// One player or mover in one step.
struct Actor<'a> {
    step: &'a Step<'a>,
    thing: usize,
    /// The level velocity that it asks for. Of a player that changes its gait, the faster.
    asked: DVec3,
    /// How fast it starts to rise.
    rise: f64,
    legs: Legs,
    walks: bool,
    is_in_a_crowd: bool,
    /// A player's.
    settings: Option<&'a PlayerSettings>,
}

impl Actors {
    pub fn new(things: usize, separation: bool) -> Self {
        Self { memories: vec![Memory::default(); things], separation }
    }

    pub fn set_dead(&mut self, thing: usize, is_dead: bool) {
        self.memories[thing].is_dead = is_dead;
    }

    pub fn judge(&mut self, step: &Step, overlaps: &Overlaps, verdict: &mut Verdict) {
        for thing in
            step.things().filter(|&it| step.part(it).body.is_none() && step.stage.is_loose(it))
        {
            let memory = &mut self.memories[thing];
            let actor = Actor::new(step, thing, verdict.tick - 1, memory.is_dead, self.separation);
            actor.judge_depth(overlaps, verdict);
            actor.judge_knockback(verdict);
            actor.judge_stopping(overlaps, verdict);
            actor.judge_solidity(verdict);
            let gait = actor.gait(memory);
            let carried = memory.carried.at_least(actor.fastest_carrier());
            memory.carried = if step.after.state(thing).sample.grounded {
                actor.fastest_carrier()
            } else {
                carried
            };
            if overlaps.is_excused(thing) || step.ends(thing).iter().any(|it| it.sample.crushed) {
                (memory.stuck.0, memory.left_behind_for) = (0, 0);
                continue;
            }
            actor.judge_speed([gait, carried], verdict);
            actor.judge_walk(memory, verdict);
            actor.judge_rise(verdict);
            actor.judge_ride(memory, verdict);
        }
    }
}

fn settings_of<'a>(step: &Step<'a>, thing: usize) -> Option<&'a PlayerSettings> {
    let Thing::Player(player) = step.stage.scene.thing(thing) else { return None };
    Some(step.stage.scene.settings_of(player, step.after.state(thing).sample.settings_from))
}

fn feels_nothing(step: &Step, body: usize) -> bool {
    let [before, after] = step.ends(body);
    let free = before.velocity + step.stage.gravity_on(body) * step.stage.dt;
    step.part(body).is_dynamic() && after.velocity.distance(free) < 1e-4 * free.length()
}

fn is_solid(step: &Step, thing: usize) -> bool {
    settings_of(step, thing).is_some_and(|it| it.abilities.solid)
}

impl<'a> Actor<'a> {
    fn new(step: &'a Step<'a>, thing: usize, tick: u32, is_dead: bool, separation: bool) -> Self {
        let (scene, [before, after]) = (step.stage.scene, step.ends(thing));
        let jostles = |thing: usize| match scene.thing(thing) {
            Thing::Mover(mover) => mover.kind == MoverKind::Walker,
            Thing::Player(_) => scene.player_push_mass.is_some(),
            Thing::Body(_) => false,
        };
        let meets = |is: &dyn Fn(usize) -> bool| {
            is(thing) && step.neighbours[thing].iter().any(|&it| is(it))
        };
        let is_in_a_crowd = (separation && meets(&jostles)) || meets(&|it| is_solid(step, it));
        let settings = settings_of(step, thing);
        let (asked, rise, legs, walks) = match scene.thing(thing) {
            Thing::Player(player) => {
                let settings = scene.settings_of(player, after.sample.settings_from);
                let command = if is_dead { Default::default() } else { player.command_at(tick) };
                let speed = match after.sample {
                    it if it.swimming => settings.swim_speed,
                    it if it.crouched => settings.crouch_speed,
                    _ if command.sprint => settings.sprint_speed,
                    _ => settings.walk_speed,
                };
                let heading = DVec3::new(command.movement.x.into(), 0.0, command.movement.y.into());
                let jumps = command.jump && before.sample.grounded;
                let legs = Legs {
                    radius: settings.radius.into(),
                    step_height: settings.step_height.into(),
                    max_slope: settings.max_slope.into(),
                };
                let rise = if jumps { settings.jump_speed.into() } else { before.velocity.y };
                (
                    heading.clamp_length_max(1.0) * f64::from(speed),
                    rise,
                    legs,
                    !after.sample.swimming,
                )
            }
            Thing::Mover(mover) => {
                let legs = Legs {
                    radius: 0.0,
                    step_height: mover.step_height.into(),
                    max_slope: FRAC_PI_4,
                };
                (
                    before.velocity.with_y(0.0),
                    before.velocity.y,
                    legs,
                    mover.kind != MoverKind::Projectile,
                )
            }
            Thing::Body(_) => unreachable!("a body is no actor"),
        };
        Self { step, thing, asked, rise, legs, walks, is_in_a_crowd, settings }
    }

    fn is_a_player(&self) -> bool {
        self.step.part(self.thing).role == Role::Player
    }

    fn bodies_near(&self) -> impl Iterator<Item = usize> {
        self.step.neighbours[self.thing]
            .iter()
            .copied()
            .filter(|&it| self.step.part(it).body.is_some())
    }

    /// What it held is not among its neighbours until the next step.
    fn has_let_go(&self) -> bool {
        let holding = self.step.ends(self.thing)[1].sample.holding;
        let mut held = self.step.stage.linkage.held();
        held.any(|[body, holder]| holder == self.thing && holding != Some(body as u32))
    }

    fn is_left_alone(&self) -> bool {
        !self.is_in_a_crowd
            && !self.step.is_cued[self.thing]
            && self.knockback() == 0.0
            && self.bodies_near().all(|it| self.step.path(it).is_still)
    }

    fn travel(&self) -> DVec3 {
        let [before, after] = self.step.ends(self.thing);
        after.centre - before.centre
    }

    fn note(
        &self,
        verdict: &mut Verdict,
        share: f64,
        [clause, object]: [&'static str; 2],
        says: impl FnOnce() -> String,
    ) {
        let (part, thing) = (self.step.part(self.thing), self.thing);
        verdict.note(Law::Player, share, || Finding {
            kind: Kind::new(Law::Player, part.label, clause).with(object),
            thing,
            place: self.step.after.state(thing).centre,
            says: format!("`{}` {}", part.name, says()),
        });
    }

    /// A mover gives way to a moving body only on the next tick, so only what stands still counts.
    fn judge_depth(&self, overlaps: &Overlaps, verdict: &mut Verdict) {
        let (step, stage) = (self.step, self.step.stage);
        if step.after.state(self.thing).sample.crushed || overlaps.is_parting(self.thing) {
            return;
        }
        for contact in step.after.contacts_of(self.thing) {
            let is_static =
                contact.other.thing().is_none_or(|it| step.part(it).role == Role::Fixed);
            if self.is_a_player() || is_static {
                let object = contact.other.thing().map_or(Kind::MAP, |_| "a body");
                self.note(verdict, contact.depth() / INSIDE, ["is inside", object], || {
                    let (depth, other) = (length(contact.depth()), stage.name_of(contact.other));
                    format!("is {depth} inside {other}, and is not reported crushed")
                });
            }
        }
    }

    /// The fastest that any body near it, or a solid player under it, could carry it.
    fn fastest_carrier(&self) -> f64 {
        let (step, foot) = (
            self.step,
            self.step.part(self.thing).reach.at_most(2.0 * self.step.part(self.thing).core()),
        );
        let speed = |body: usize| {
            let ([before, after], part, dt) = (step.ends(body), step.part(body), step.stage.dt);
            let arm = part.reach
                + if part.is_dynamic() {
                    foot.at_most((LEVERAGE - 1.0) * part.reach)
                } else {
                    foot
                };
            let moved = before.centre.distance(after.centre)
                + angle_between(before.rotation, after.rotation) * arm;
            greatest([before, after].map(|it| it.velocity.length() + it.spin.length() * arm))
                .at_least(moved / dt)
        };
        let rides = step.stage.scene.rides || !self.is_a_player();
        let height = |thing: usize| step.ends(thing)[0].centre.y;
        let is_a_head = |&&it: &&usize| {
            is_solid(step, self.thing)
                && is_solid(step, it)
                && height(it) + foot < height(self.thing)
        };
        let heads = step.neighbours[self.thing].iter().filter(is_a_head);
        let pace = |&player: &usize| {
            let [before, after] = step.ends(player);
            before.centre.distance(after.centre) / step.stage.dt
        };
        greatest(self.bodies_near().map(speed).chain(heads.map(pace)).filter(|_| rides))
            .at_least(0.0)
    }

    /// Whether it stands on the body alone, with room overhead. To be freed of that, it need only rise.
    fn is_borne_by(&self, body: usize) -> bool {
        let (step, solid) = (self.step, self.step.after.state(self.thing).solid());
        let raised = solid.moved(DVec3::Y * step.part(self.thing).core());
        let is_underfoot =
            |it: &Contact| it.other == Other::Thing(body) && it.normal.y >= UNDERFOOT;
        step.stage.scene.rides
            && matches!(step.after.contacts_of(self.thing), [only] if is_underfoot(only))
            && self.bodies_near().count() == 1
            && step.part(body).pieces.len() == 1
            && step.stage.walls.nearest(&raised, 0.0).is_none()
    }

    /// Whether a kinematic body's way through this step leads into where it stood.
    fn is_batted_by(&self, body: usize) -> bool {
        let (step, [before, _]) = (self.step, self.step.ends(self.thing));
        let closing = |_| step.surface_speed(body) * step.stage.dt;
        let near = (self.asked.length() + self.knockback()) * step.stage.dt + FREED;
        let is_batted = |[_, piece]: [usize; 2]| {
            let at = |share| separation(before.solid(), &step.solid_at(body, piece, share));
            !matches!(approach(near, at, closing), Approach::Clear)
        };
        step.part(body).role == Role::Kinematic
            && step.stage.pairs(self.thing, Other::Thing(body)).any(is_batted)
    }

    fn judge_speed(&self, [gait, carried]: [f64; 2], verdict: &mut Verdict) {
        let (step, dt) = (self.step, self.step.stage.dt);
        let ([before, after], part) = (step.ends(self.thing), step.part(self.thing));
        if self.is_in_a_crowd || step.is_cued[self.thing] {
            return;
        }
        // A steep slope turns a fall aside.
        let gravity = match step.stage.scene.thing(self.thing) {
            Thing::Mover(mover) => step.stage.gravity.y * f64::from(mover.gravity_scale),
            _ => step.stage.gravity.y,
        };
        let fall = self.rise.abs().at_least(after.velocity.y.abs()) + gravity.abs() * dt;
        let sliding = if before.sample.grounded && after.sample.grounded { 0.0 } else { fall };
        let sinking = if before.sample.swimming || after.sample.swimming {
            self.settings.map_or(0.0, |it| it.swim_speed.into())
        } else {
            0.0
        };
        let own = (gait + self.knockback() + sliding + sinking) * dt
            + SKIN
            + 4.0 * after.rounding.length();
        let moved = self.travel().with_y(0.0).length();
        if moved <= own {
            return verdict.plot(Law::Player, 0.0);
        }
        let gap = |body: usize, end: usize| {
            let states = [self.thing, body].map(|it| step.ends(it)[end]);
            step.stage.gap([self.thing, body], states, f64::INFINITY)
        };
        let is_pressed_by = |&body: &usize| match self.is_a_player() {
            true => {
                !step.path(body).is_still
                    && !self.is_borne_by(body)
                    && (gap(body, 1) <= FREED + SKIN || self.is_batted_by(body))
            }
            false => gap(body, 0) <= SKIN || self.is_batted_by(body),
        };
        let pressing: Vec<_> = self.bodies_near().filter(is_pressed_by).collect();
        let feels_nothing = |&body: &usize| feels_nothing(step, body);
        let is_a_deck = |&body: &usize| {
            step.stage.scene.rides
                && after.sample.grounded
                && step.part(body).reach > 2.0 * part.core()
        };
        if !self.is_a_player()
            && !pressing.is_empty()
            && !pressing.iter().any(is_a_deck)
            && !self
                .bodies_near()
                .any(|it| is_a_deck(&it) && !step.path(it).is_still && gap(it, 1) <= SKIN)
            && pressing.iter().all(feels_nothing)
        {
            return self.note(
                verdict,
                moved / own,
                ["is shoved by a body that feels nothing", ""],
                || {
                    format!(
                        "is shoved {} by `{}`, which is not slowed",
                        length(moved),
                        step.part(pressing[0]).name
                    )
                },
            );
        }
        let mut freeing: f64 =
            pressing.iter().map(|&it| 2.0 * (step.part(it).reach + part.reach)).sum();
        // A player is freed before its step and after it. Only a kinematic body sweeps it any further.
        if let Some(settings) = self.settings
            && !self.bodies_near().any(|it| self.is_batted_by(it))
        {
            freeing = freeing.at_most(2.0 * f64::from(settings.abilities.max_escape));
        }
        // What it has let go of may have been inside it.
        if let Some(settings) = self.settings.filter(|_| self.has_let_go()) {
            freeing += f64::from(settings.abilities.max_escape);
        }
        let allowed = own + carried * dt + freeing;
        let clause = if carried > 0.0 {
            "goes faster than it is carried"
        } else {
            "goes faster than it asks"
        };
        self.note(verdict, moved / allowed, [clause, ""], || {
            let [speed, asked, most] = [moved / dt, self.asked.length(), allowed / dt].map(number);
            format!(
                "goes at {speed} m/s; it asks for {asked} m/s, and all else explains {most} m/s"
            )
        });
    }

    fn judge_walk(&self, memory: &mut Memory, verdict: &mut Verdict) {
        let (step, speed) = (self.step, self.asked.length());
        let is_on_foot = self.walks && step.ends(self.thing).iter().all(|it| it.sample.grounded);
        let is_stuck = speed >= BRISK && self.travel().length() < STUCK[0] * speed * step.stage.dt;
        let ticks = if memory.stuck.1 == self.asked { memory.stuck.0 + 1 } else { 1 };
        memory.stuck =
            (if is_on_foot && is_stuck && self.is_left_alone() { ticks } else { 0 }, self.asked);
        // It may be turning about, and slow for that reason.
        let acceleration = self.settings.and_then(|it| it.abilities.acceleration);
        let turning =
            acceleration.map_or(0.0, |it| (STUCK[0] * 2.0 * speed / f64::from(it)).at_most(1e4));
        if memory.stuck.0 != step.stage.ticks_in(STUCK[1] + turning) {
            return;
        }
        let (ways, heading) = (Ways::new(step, self.thing), self.asked / speed);
        let (clause, way) = match () {
            () if ways.can_slide(heading, &self.legs) => {
                ("sticks where it could slide on", "along what it touches")
            }
            () if ways.can_step(heading, &self.legs) => {
                ("sticks at a step that it could take", "up a step")
            }
            () => return,
        };
        self.note(verdict, 2.0, [clause, ""], || {
            format!(
                "has got nowhere for {} s at {} m/s, though a way is open {way}",
                STUCK[1],
                number(speed)
            )
        });
    }

    fn judge_rise(&self, verdict: &mut Verdict) {
        let (step, after) = (self.step, self.step.after.state(self.thing));
        let left = self.rise + step.stage.gravity.y * step.stage.dt;
        let is_aloft = self.is_a_player()
            && self.walks
            && !after.sample.grounded
            && !step.ends(self.thing)[0].sample.swimming;
        if is_aloft
            && left >= BRISK
            && after.velocity.y <= 0.0
            && self.is_left_alone()
            && Ways::new(step, self.thing).can_rise()
        {
            self.note(verdict, 2.0, ["stops rising where it could slide on", ""], || {
                format!(
                    "loses a rise of {} m/s, though a way is open within 10° of straight up",
                    number(left)
                )
            });
        }
    }

    /// Where the scene asks for riding, a level platform carries what stands on it alone.
    fn judge_ride(&self, memory: &mut Memory, verdict: &mut Verdict) {
        let step = self.step;
        let is_idle = step.stage.scene.rides
            && self.walks
            && self.asked == DVec3::ZERO
            && memory.gait + self.knockback() == 0.0
            && !self.is_in_a_crowd;
        let deck = match *step.after.contacts_of(self.thing) {
            [only]
                if is_idle
                    && only.normal.y > 0.999
                    && step.after.state(self.thing).sample.grounded =>
            {
                only.other.thing()
            }
            _ => None,
        };
        let deck = deck
            .filter(|&it| step.part(it).role == Role::Kinematic && self.bodies_near().count() == 1);
        let velocity = deck.map(|it| {
            step.after.state(it).velocity_at(step.after.state(self.thing).centre).with_y(0.0)
        });
        let is_left = |it: &DVec3| {
            it.length() >= BRISK
                && self.travel().with_y(0.0).length() < STUCK[0] * it.length() * step.stage.dt
        };
        let Some((deck, velocity)) = deck.zip(velocity.filter(is_left)) else {
            memory.left_behind_for = 0;
            return;
        };
        memory.left_behind_for += 1;
        let share = f64::from(memory.left_behind_for) * step.stage.dt / STUCK[1];
        self.note(verdict, share, ["is left behind by its platform", ""], || {
            format!(
                "stands still while `{}` slides from under it at {} m/s",
                step.part(deck).name,
                number(velocity.length())
            )
        });
    }
}
