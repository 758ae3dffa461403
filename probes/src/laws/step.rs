//! One step of a run: what its two ends prove of the paths between them, and what came near what.

use glam::DVec3;

use super::part::{Part, Role};
use super::springs;
use super::stage::{Frame, NEAR, Other, Stage};
use super::state::{State, angle_between};
use crate::oracle::{Bounds, Limited, Separation, Solid, greatest, overlapping};
use crate::scene::Thing;

/// An impact sends what it strikes off at no more than twice its own speed.
const REBOUND: f64 = 2.0;
/// Metres round a player or a mover within which it may find a way, a step or a footing.
const ELBOW_ROOM: f64 = 0.15;

/// Bounds on where a thing went between two ticks.
#[derive(Clone, Copy)]
pub struct Path {
    /// How far any point can have been from [`Step::solid_at`].
    pub slack: f64,
    /// The longest that its centre's path can have been.
    pub length: f64,
    /// The most that it can have turned, in radians.
    pub turn: f64,
    /// For a player or a mover, the most that it can have tried to move.
    stride: f64,
    /// Round all that it can have touched.
    pub sweep: Bounds,
    /// Whether it neither moved nor had any speed.
    pub is_still: bool,
}

pub struct Step<'a> {
    pub stage: &'a Stage<'a>,
    pub before: &'a Frame,
    pub after: Frame,
    /// `None` for a thing that is not there.
    paths: Vec<Option<Path>>,
    /// For each thing, those that it may have touched. At least one of each pair is loose. A player or
    /// a mover also has those that stand round it.
    pub neighbours: Vec<Vec<usize>>,
    /// The things that an event moved, struck or changed just before the step.
    pub is_cued: &'a [bool],
    /// By assembly, whether a motor works in it.
    has_power: Vec<bool>,
}

impl<'a> Step<'a> {
    /// `states` are those after the step.
    pub fn new(
        stage: &'a Stage<'a>,
        before: &'a Frame,
        states: Vec<Option<State>>,
        is_cued: &'a [bool],
    ) -> Self {
        let path = |(thing, after): (usize, &Option<State>)| {
            let after = after.as_ref()?;
            Some(Path::new(stage, thing, before.states[thing].as_ref().unwrap_or(after), after))
        };
        let paths = states.iter().enumerate().map(path).collect();
        let links = stage.linkage.links.iter();
        let springs =
            links.map(|it| it.as_ref().map_or(0.0, |it| springs::energy(it, &stage.parts)));
        let after = Frame { states, contacts: Vec::new(), springs: springs.collect() };
        let is_powered = |&joint: &usize| springs::is_powered(stage.link(joint));
        let has_power =
            stage.assemblies.all.iter().map(|it| it.joints.iter().any(is_powered)).collect();
        let mut step =
            Self { stage, before, after, paths, neighbours: Vec::new(), is_cued, has_power };
        step.find_neighbours();
        if step.allow_for_blows() {
            step.find_neighbours();
        }
        step.find_contacts();
        step
    }

    /// The things that are there.
    pub fn things(&self) -> impl Iterator<Item = usize> {
        (0..self.paths.len()).filter(|&thing| self.paths[thing].is_some())
    }

    pub fn part(&self, thing: usize) -> &'a Part<'a> {
        &self.stage.parts[thing]
    }

    pub fn path(&self, thing: usize) -> &Path {
        self.paths[thing].as_ref().expect("the thing is in the world")
    }

    pub fn ends(&self, thing: usize) -> [&State; 2] {
        let after = self.after.state(thing);
        [self.before.states[thing].as_ref().unwrap_or(after), after]
    }

    /// The fastest that any point of it is seen to move.
    pub fn surface_speed(&self, thing: usize) -> f64 {
        greatest(self.ends(thing).map(|end| end.surface_speed(self.part(thing))))
    }

    pub fn may_touch_the_map(&self, thing: usize) -> bool {
        self.stage.meets(thing, Other::Map) && self.stage.walls.reaches(&self.path(thing).sweep)
    }

    /// Whether water may have borne it up or slowed it. That starts in the tick in which it would fall in.
    pub fn is_wet(&self, thing: usize) -> bool {
        let (before, dt) = (self.ends(thing)[0], self.stage.dt);
        let fall = || (before.velocity.y.abs() + self.stage.gravity_on(thing).y.abs() * dt) * dt;
        let is_near = |water: &Bounds| {
            before.bounds.is_within(fall() + NEAR + before.rounding.length(), water)
        };
        self.part(thing).floats() && self.stage.waters.iter().any(is_near)
    }

    /// Whether an event, water, a moving kinematic body, a player or a mover may have worked on it.
    pub fn is_driven(&self, thing: usize) -> bool {
        let drives = |&other: &usize| match self.part(other).role {
            Role::Player | Role::Mover => true,
            Role::Kinematic => !self.path(other).is_still,
            Role::Dynamic | Role::Fixed => false,
        };
        let moorings = self.stage.assemblies.of(thing).into_iter().flat_map(|it| &it.moorings);
        self.is_cued[thing]
            || self.is_wet(thing)
            || self.neighbours[thing].iter().chain(moorings.flatten()).any(drives)
    }

    /// Whether a motor works in its assembly.
    pub fn is_powered(&self, thing: usize) -> bool {
        self.stage.assemblies.place(thing).is_some_and(|place| self.has_power[place])
    }

    /// The dynamic bodies, in sets that have no joint to one outside them, and can have touched none.
    pub fn clusters(&self) -> Vec<Vec<usize>> {
        let mut is_taken = vec![false; self.paths.len()];
        let clusters = self.things().map(|first| self.gather(first, &mut is_taken));
        clusters.filter(|cluster| !cluster.is_empty()).collect()
    }

    pub fn cluster_of(&self, thing: usize) -> Vec<usize> {
        self.gather(thing, &mut vec![false; self.paths.len()])
    }

    fn gather(&self, first: usize, is_taken: &mut [bool]) -> Vec<usize> {
        let (mut cluster, mut next) = (Vec::new(), vec![first]);
        while let Some(thing) = next.pop() {
            if self.part(thing).is_dynamic() && !std::mem::replace(&mut is_taken[thing], true) {
                cluster.push(thing);
                next.extend(&self.neighbours[thing]);
                // Each leads to the first of its assembly, and that one to them all.
                let fellows = self.stage.assemblies.fellows(thing);
                let is_first = fellows.first() == Some(&thing);
                next.extend(fellows.iter().take(if is_first { usize::MAX } else { 1 }));
            }
        }
        cluster
    }

    /// Where a piece most likely was at a `share` of the step: its thing on a parabola, turning freely.
    pub fn solid_at(&self, thing: usize, piece: usize, share: f64) -> Solid {
        let ([before, after], part) = (self.ends(thing), self.part(thing));
        if self.path(thing).is_still {
            return after.solids[piece].clone();
        }
        let bulge =
            (before.velocity - after.velocity) * self.stage.dt * share * (1.0 - share) / 2.0;
        let (rotation, _) = before.turned_freely(part, share * self.stage.dt);
        let centre = before.centre.lerp(after.centre, share) + bulge;
        part.pieces[piece].solid_at(centre, rotation).unwrap_or_else(|| after.solid().clone())
    }

    /// The longest that the path of a piece's centroid can have been.
    pub fn length_of(&self, thing: usize, piece: usize) -> f64 {
        let path = self.path(thing);
        path.length + path.turn * self.part(thing).pieces[piece].offset.length()
    }

    fn find_neighbours(&mut self) {
        let stage = self.stage;
        let boxes: Vec<_> = self.things().map(|thing| (thing, self.path(thing).sweep)).collect();
        self.neighbours = vec![Vec::new(); self.paths.len()];
        for [a, b] in overlapping(&boxes, |thing| stage.is_loose(thing)) {
            let are_actors = [a, b].iter().all(|&it| stage.parts[it].body.is_none());
            if are_actors || stage.key_of([a, b]).is_some() {
                // An actor looks for its way further than it can touch.
                if are_actors || stage.parts[b].body.is_some() || self.may_meet(a, b) {
                    self.neighbours[a].push(b);
                }
                self.neighbours[b].push(a);
            }
        }
    }

    fn may_meet(&self, body: usize, actor: usize) -> bool {
        let (path, [before, after]) = (self.path(body), self.ends(actor));
        let own =
            path.length + (path.turn * self.part(body).reach).at_most(2.0 * self.part(body).reach);
        let reach = own + before.centre.distance(after.centre) + self.path(actor).stride + NEAR;
        self.stage.gap([body, actor], [self.after.state(body), after], reach) < reach
    }

    /// A body may be struck and stopped again within a tick, and show neither. Says whether any may.
    fn allow_for_blows(&mut self) -> bool {
        let speeds: Vec<_> = (0..self.paths.len())
            .map(|thing| self.paths[thing].map_or(0.0, |_| self.surface_speed(thing)))
            .collect();
        let mut impacts: Vec<_> = self
            .neighbours
            .iter()
            .map(|near| greatest(near.iter().map(|&it| speeds[it])))
            .collect();
        // Joints pass an impact on, and may give the motion of one body to another.
        for assembly in &self.stage.assemblies.all {
            let own = assembly.bodies.iter().chain(assembly.moorings.iter().flatten());
            let struck = assembly.bodies.iter().map(|&it| impacts[it]);
            let fastest = greatest(own.map(|&it| speeds[it]).chain(struck));
            assembly.bodies.iter().for_each(|&thing| impacts[thing] = fastest);
        }
        let mut has_grown = false;
        for (thing, path) in self.paths.iter_mut().enumerate() {
            let part = &self.stage.parts[thing];
            let Some(path) = path.as_mut().filter(|_| part.is_dynamic()) else { continue };
            let travel = REBOUND * impacts[thing].at_least(0.0) * self.stage.dt;
            path.length += travel;
            path.turn += travel / part.reach;
            if travel > NEAR {
                (path.sweep, has_grown) = (path.sweep.grown(travel / 2.0), true);
            }
        }
        has_grown
    }

    fn find_contacts(&mut self) {
        let stage = self.stage;
        let is_as_it_was = |thing: usize| {
            let [before, after] = self.ends(thing);
            !self.is_cued[thing] && before.has_the_pose_of(&after.sample)
        };
        let mut keys = Vec::new();
        for thing in self.things().filter(|&thing| stage.is_loose(thing)) {
            keys.extend(stage.meets(thing, Other::Map).then_some((thing, Other::Map)));
            let pairs = self.neighbours[thing].iter().map(|&it| [thing.min(it), thing.max(it)]);
            keys.extend(pairs.filter_map(|pair| stage.key_of(pair)).filter(|key| key.0 == thing));
        }
        let contact = |key: (usize, Other)| match [key.0]
            .into_iter()
            .chain(key.1.thing())
            .all(is_as_it_was)
        {
            true => self.before.contact(key).copied(),
            false => stage.contact(&self.after.states, key),
        };
        self.after.contacts = keys.into_iter().filter_map(contact).collect();
    }
}

impl Path {
    fn new(stage: &Stage, thing: usize, before: &State, after: &State) -> Self {
        let (part, dt) = (&stage.parts[thing], stage.dt);
        let rounding = before.rounding.length() + after.rounding.length();
        let ends = before.bounds.with(after.bounds).grown(NEAR + rounding);
        let chord = before.centre.distance(after.centre);
        let is_still = before.has_the_pose_of(&after.sample)
            && [before, after]
                .iter()
                .all(|it| it.velocity == DVec3::ZERO && it.spin == DVec3::ZERO);
        if part.body.is_none() {
            return Self { is_still, ..Self::of_an_actor(stage, thing, [before, after], ends) };
        } else if is_still {
            return Self { slack: 0.0, length: 0.0, turn: 0.0, stride: 0.0, sweep: ends, is_still };
        }
        let fall = stage.gravity_on(thing) * dt;
        let change = after.velocity - before.velocity;
        // It flew, or it was held up, or something in between struck it.
        let jolt = (change - fall).length().at_most(change.length() + fall.length() / 8.0);
        let drift = (before.velocity + change / 2.0) * dt - (after.centre - before.centre);
        let (rotation, spin) = before.turned_freely(part, dt);
        let twist = part.tumble(after.rotation, after.spin - spin) * dt * part.reach;
        let swing = twist + 2.0 * part.turned_by(rotation, after.rotation);
        let stray = jolt * dt + 2.0 * drift.length();

        let [spin, speed, tumble] = if part.is_dynamic() {
            // It may trade spin for speed, or one axis for another, but not gain energy.
            let spin = greatest([before, after].map(|it| part.most_spin(it.rotation, it.spin)));
            let energy = greatest([before, after].map(|it| it.kinetic_energy(part)));
            let tumble = greatest([before, after].map(|it| part.tumble(it.rotation, it.spin)));
            [spin, (2.0 * energy).sqrt() + fall.length(), tumble]
        } else {
            [
                before.spin.length(),
                before.velocity.length(),
                part.tumble(before.rotation, before.spin),
            ]
        };
        // An arc of angle θ strays from its chord by under θ²/8 of its radius.
        let arc = part.reach * (tumble * dt) * (tumble * dt) / 2.0;
        let bulge = stray + change.length() * dt / 8.0;
        let ball =
            Bounds::of_points([before.centre, after.centre]).grown(part.reach + NEAR + rounding);
        let turning = ends.grown(arc + swing);
        let sweep = Bounds { low: turning.low.max(ball.low), high: turning.high.min(ball.high) };
        Self {
            slack: stray + swing.at_most(2.0 * part.reach) + rounding,
            length: (speed * dt).at_least(chord) + rounding,
            turn: (spin * dt).at_least(angle_between(before.rotation, after.rotation)),
            stride: 0.0,
            sweep: sweep.grown(bulge),
            is_still,
        }
    }

    /// It goes up, along and down, or an axis at a time, and then may be carried and pushed out.
    fn of_an_actor(
        stage: &Stage,
        thing: usize,
        [before, after]: [&State; 2],
        ends: Bounds,
    ) -> Self {
        let (step_height, speed) = match stage.scene.thing(thing) {
            Thing::Mover(mover) => (mover.step_height, 0.0),
            Thing::Body(_) => unreachable!("a body is no actor"),
            Thing::Player(player) => {
                let settings = stage.scene.settings_of(player, after.sample.settings_from);
                let speeds = [settings.walk_speed, settings.sprint_speed, settings.swim_speed];
                (settings.step_height, greatest(speeds.map(f64::from)))
            }
        };
        let own =
            greatest([before, after].map(|it| {
                it.velocity.length() + f64::from(it.sample.carried + it.sample.knockback)
            }));
        let stride = (speed + own + stage.gravity.length() * stage.dt) * stage.dt;
        let moved = (after.centre - before.centre).abs().element_sum();
        let rise =
            if before.sample.grounded || before.sample.swimming { step_height.into() } else { 0.0 };
        let room = stride + f64::from(step_height).at_least(stage.parts[thing].core()) + ELBOW_ROOM;
        let length = moved + 2.0 * (stride + rise) + NEAR;
        let slack = 2.0 * (moved + own * stage.dt) + if moved > NEAR { rise } else { NEAR };
        Self { slack, length, turn: 0.0, stride, sweep: ends.grown(room), is_still: false }
    }
}

/// What became of a gap over a step.
pub enum Approach {
    /// It stayed above the level.
    Clear,
    /// It was this, which is not above it.
    Down(f64),
    Unknown,
}

/// Conservative advancement. `at` gives the separation at a share of the step, and `closing` the most
/// that a whole step can narrow a gap along a direction.
pub fn approach(
    level: f64,
    at: impl Fn(f64) -> Separation,
    closing: impl Fn(DVec3) -> f64,
) -> Approach {
    const MOST_LOOKS: u32 = 100;
    // Aiming a little under the level gets there in finitely many steps.
    let (mut share, aim) = (0.0, level - 0.2 * level.abs());
    for _ in 0..MOST_LOOKS {
        let Separation { gap, direction } = at(share);
        if gap <= level {
            return Approach::Down(gap);
        }
        let closing = closing(direction).at_least(f64::MIN_POSITIVE);
        share += (gap - aim) / closing;
        if share >= 1.0 {
            return Approach::Clear;
        }
    }
    Approach::Unknown
}
