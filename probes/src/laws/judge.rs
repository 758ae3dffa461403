//! Judges a trace, tick by tick, by every law that needs no second run.

use glam::{DVec3, Vec3};

use super::actors::Actors;
use super::assemblies::Assemblies;
use super::course::Courses;
use super::energy::Energy;
use super::group::Accounts;
use super::joints::Joints;
use super::momentum::Momentum;
use super::overlaps::Overlaps;
use super::passing::Passing;
use super::rest::Rest;
use super::stage::{Frame, NEAR, Stage, boxes_of};
use super::state::State;
use super::step::Step;
use super::verdict::{Breach, Finding, Kind, Verdict};
use super::{Law, deflection};
use crate::oracle::{Bounds, Limited, Walls};
use crate::scene::{Action, JointAction, Scene};
use crate::simulation::{Load, Sample};

pub struct Judge<'a> {
    stage: Stage<'a>,
    /// The one law to judge, if not all.
    only: Option<Law>,
    frame: Frame,
    /// Those of the last step.
    neighbours: Vec<Vec<usize>>,
    is_cued: Vec<bool>,
    /// The bodies that had a target in the last step.
    led: Vec<usize>,
    overlaps: Overlaps,
    passing: Passing,
    energy: Accounts<Energy>,
    momentum: Accounts<Momentum>,
    rest: Rest,
    courses: Courses,
    joints: Joints,
    actors: Actors,
    /// The first tick at which something was overlapped or crushed, so that physics left its motion open.
    first_excuse: Option<u32>,
    pub verdict: Verdict,
}

/// What events have done, besides marking their things as cued.
struct Upsets {
    /// By thing: whether it may overlap what it did not, and whether its centre was put somewhere.
    is_placed: Vec<bool>,
    is_moved: Vec<bool>,
    /// By joint: whether it was added, or given limits.
    is_set: Vec<bool>,
}

impl<'a> Judge<'a> {
    /// `samples` are those of tick 0.
    pub fn new(
        scene: &'a Scene,
        walls: &'a Walls,
        only: Option<Law>,
        samples: &[(usize, Sample)],
    ) -> Self {
        let things = scene.thing_count();
        let mut judge = Self {
            stage: Stage::new(scene, walls),
            only,
            frame: Frame { states: vec![None; things], ..Frame::default() },
            neighbours: vec![Vec::new(); things],
            is_cued: vec![true; things],
            led: Vec::new(),
            overlaps: Overlaps::new(things),
            passing: Passing::default(),
            energy: Accounts::new(things),
            momentum: Accounts::new(things),
            rest: Rest::new(things),
            courses: Courses::new(things),
            joints: Joints::new(scene.joints.len(), things),
            actors: Actors::new(things, scene.separation),
            first_excuse: None,
            verdict: Verdict::new(scene.ticks),
        };
        let all = vec![true; things];
        judge
            .begin(samples, &Upsets { is_placed: all.clone(), is_moved: all, ..judge.no_upsets() });
        judge.is_cued.fill(false);
        judge
    }

    /// Takes in the events of this tick. If there are any, `samples` is asked what they left.
    pub fn cue<E>(
        &mut self,
        samples: impl FnOnce() -> Result<Vec<(usize, Sample)>, E>,
    ) -> Result<(), E> {
        let cues = self.stage.script.due(self.verdict.tick);
        let mut stopping = std::mem::take(&mut self.led);
        if cues.is_empty() && stopping.is_empty() {
            return Ok(());
        }
        let mut upsets = self.no_upsets();
        let were_there = self.stage.linkage.each().map(|(joint, link)| (joint, link.bodies));
        let were_there: Vec<_> = were_there.collect();
        self.stage.linkage.cue(&cues);
        for (joint, bodies) in were_there {
            if self.stage.linkage.links[joint].is_none() {
                self.unjoin(bodies, &mut upsets);
            }
        }
        if cues.iter().any(|cue| matches!(cue.1, Action::Piece(..))) {
            self.change_the_map(&mut upsets);
        }
        for cue in cues {
            if let (Some(thing), false) =
                (cue.0, matches!(cue.1, Action::Joint(..) | Action::Piece(..)))
            {
                self.neighbours[thing].iter().for_each(|&it| self.rest.disturb(it));
            }
            match cue {
                (Some(joint), Action::Joint(_, action)) => {
                    let bodies = self.stage.linkage.links[joint].iter().flat_map(|it| it.bodies);
                    bodies.flatten().for_each(|thing| self.is_cued[thing] = true);
                    upsets.is_set[joint] |=
                        !matches!(action, JointAction::Adjust(it) if it.limits.is_none());
                }
                (_, Action::Piece(..)) => {}
                (_, Action::Gravity(gravity)) => {
                    self.stage.gravity = gravity.as_dvec3();
                    self.is_cued.fill(true);
                }
                (_, Action::Separation(separates)) => self.actors.separation = *separates,
                (Some(thing), Action::Remove(_)) => {
                    self.energy.forget(thing);
                    self.momentum.forget(thing);
                }
                (Some(thing), Action::Add(_)) => {
                    self.is_cued[thing] = true;
                    (upsets.is_placed[thing], upsets.is_moved[thing]) = (true, true);
                }
                (Some(thing), Action::Change(_, change)) => {
                    self.is_cued[thing] = true;
                    upsets.is_placed[thing] |= change.is_a_placement();
                    upsets.is_moved[thing] |= change.position.is_some()
                        || change.rotation.is_some()
                        || change.changes_the_parts();
                    self.stage.parts[thing].refit(change);
                    if change.retuning.kind.is_some() {
                        self.energy.forget(thing);
                        self.momentum.forget(thing);
                    }
                    if change.target.is_some()
                        || change.velocity.or(change.spin).is_some()
                        || change.retuning.kind.is_some()
                    {
                        stopping.retain(|&it| it != thing);
                    }
                    self.led.extend(change.target.map(|_| thing));
                    change
                        .dead
                        .into_iter()
                        .for_each(|is_dead| self.actors.set_dead(thing, is_dead));
                }
                (None, _) => {}
            }
        }
        // A fixed body that is moved drags what is joined to it.
        for (_, link) in self.stage.linkage.each() {
            if link.bodies.iter().flatten().any(|&thing| upsets.is_moved[thing]) {
                link.bodies.iter().flatten().for_each(|&thing| self.is_cued[thing] = true);
            }
        }
        // One that has reached its target stops, though its sample still has the motion that took it there.
        let mut samples = samples()?;
        for (thing, sample) in samples.iter_mut().filter(|it| stopping.contains(&it.0)) {
            (sample.velocity, sample.spin, self.is_cued[*thing]) = (Vec3::ZERO, Vec3::ZERO, true);
        }
        self.begin(&samples, &upsets);
        Ok(())
    }

    /// What is within the box of a piece that comes or goes is cued, and may be inside one that comes.
    fn change_the_map(&mut self, upsets: &mut Upsets) {
        let tick = Some(self.verdict.tick);
        self.stage.set_scenery(tick);
        for stay in self.stage.scene.stays().iter().filter(|it| it.ticks.contains(&tick)) {
            let piece = stay.placed();
            let meshes = piece
                .map
                .iter()
                .map(|it| Bounds::of_points(it.mesh().vertices.into_iter().map(DVec3::from)));
            let Some(bounds) = meshes.chain(boxes_of(&piece.water)).reduce(Bounds::with) else {
                continue;
            };
            for (thing, state) in self.frame.states.iter().enumerate() {
                if state.as_ref().is_some_and(|it| {
                    it.bounds.is_within(NEAR + it.rounding.element_sum(), &bounds)
                }) {
                    self.is_cued[thing] = true;
                    upsets.is_placed[thing] |= stay.ticks[0] == tick;
                }
            }
        }
    }

    fn no_upsets(&self) -> Upsets {
        let (none, joints) = (vec![false; self.is_cued.len()], self.stage.scene.joints.len());
        Upsets { is_placed: none.clone(), is_moved: none, is_set: vec![false; joints] }
    }

    /// Bodies that a joint kept from meeting may be inside each other when it goes.
    fn unjoin(&mut self, bodies: [Option<usize>; 2], upsets: &mut Upsets) {
        for thing in bodies.into_iter().flatten().filter(|&it| self.stage.parts[it].is_dynamic()) {
            (self.is_cued[thing], upsets.is_placed[thing]) = (true, true);
        }
    }

    fn begin(&mut self, samples: &[(usize, Sample)], upsets: &Upsets) {
        self.stage.assemblies = Assemblies::new(&self.stage.linkage, &self.stage.parts);
        let (states, tick) = (self.states(samples), self.verdict.tick);
        let before = Frame { states: states.clone(), ..std::mem::take(&mut self.frame) };
        let step = Step::new(&self.stage, &before, states, &self.is_cued);
        self.joints.place(&step, &upsets.is_set, &upsets.is_moved, tick);
        let placed = self.overlaps.place(&step, &upsets.is_placed, tick);
        self.verdict.placed_depth = self.verdict.placed_depth.at_least(placed);
        if Law::Rest.is_wanted(self.only) {
            self.rest.begin(&step, &self.overlaps, tick);
        }
        (self.frame, self.neighbours) = (step.after, step.neighbours);
    }

    fn states(&self, samples: &[(usize, Sample)]) -> Vec<Option<State>> {
        let mut states = vec![None; self.stage.parts.len()];
        for &(thing, sample) in samples {
            let unmoved = self.frame.states[thing]
                .as_ref()
                .filter(|it| !self.is_cued[thing] && it.has_the_pose_of(&sample));
            states[thing] = Some(match unmoved {
                Some(old) => State {
                    sample,
                    velocity: sample.velocity.into(),
                    spin: sample.spin.into(),
                    ..old.clone()
                },
                None => State::new(self.stage.scene, thing, &self.stage.parts[thing], sample),
            });
        }
        states
    }

    /// Judges the step that led to `samples`. False if they are not numbers, and no more can be judged.
    pub fn see(&mut self, samples: &[(usize, Sample)], loads: &[Option<Load>]) -> bool {
        self.verdict.tick += 1;
        if !self.judge_finite(samples) {
            return false;
        }
        self.stage.linkage.follow(samples);
        self.stage.linkage.held().for_each(|[body, _]| self.is_cued[body] = true);
        let broken = self.stage.linkage.broken(loads);
        // The trace does not say when in the step a joint let go.
        for &joint in &broken {
            let bodies = self.stage.link(joint).bodies.into_iter().flatten();
            bodies.for_each(|thing| self.is_cued[thing] |= self.stage.parts[thing].is_dynamic());
        }
        self.judge_step(samples, &broken);
        self.is_cued.fill(false);
        if !broken.is_empty() {
            let mut upsets = self.no_upsets();
            for &joint in &broken {
                self.unjoin(self.stage.link(joint).bodies, &mut upsets);
            }
            self.stage.linkage.remove(&broken);
            self.begin(samples, &upsets);
        }
        true
    }

    /// `broken` are the joints that the engine let go in it.
    fn judge_step(&mut self, samples: &[(usize, Sample)], broken: &[usize]) {
        let judges = |law: Law| law.is_wanted(self.only);
        let step = Step::new(&self.stage, &self.frame, self.states(samples), &self.is_cued);
        let (overlaps, verdict, clusters) =
            (&mut self.overlaps, &mut self.verdict, step.clusters());
        overlaps.follow(&step, verdict.tick);
        overlaps.excuse(&self.joints.follow(&step, overlaps));
        if let Some(thing) = step.things().find(|&thing| overlaps.is_excused(thing)) {
            verdict.excused.get_or_insert((0, thing)).0 += 1;
            self.first_excuse.get_or_insert(verdict.tick);
        }
        if [Law::Contained, Law::NoTunnelling, Law::Player].into_iter().any(judges) {
            self.passing.judge(&step, overlaps, verdict);
        }
        if judges(Law::Depth) {
            overlaps.judge_depth(&step, verdict);
        }
        if judges(Law::Parting) {
            overlaps.judge_parting(&step, verdict);
        }
        if judges(Law::Energy) {
            self.energy.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::Momentum) {
            self.momentum.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::NoActionAtADistance) {
            deflection::judge(&step, &clusters, verdict);
        }
        if judges(Law::Rest) {
            self.rest.judge(&step, &clusters, overlaps, verdict);
        }
        if judges(Law::Player) {
            self.actors.judge(&step, overlaps, verdict);
        }
        self.joints.judge(&step, broken, verdict);
        self.courses.judge(&step, verdict);
        (self.frame, self.neighbours) = (step.after, step.neighbours);
    }

    fn judge_finite(&mut self, samples: &[(usize, Sample)]) -> bool {
        let mut are_numbers = true;
        for &(thing, sample) in samples {
            let vectors = [sample.position, sample.velocity, sample.spin].map(|it| it.to_array());
            let numbers = || vectors.into_iter().flatten().chain(sample.rotation.to_array());
            let broken = numbers().find(|it| !it.is_finite());
            are_numbers &= broken.is_none();
            let odd = broken.or_else(|| numbers().find(|it| it.is_subnormal()));
            self.verdict.note(Law::Finite, if odd.is_some() { 2.0 } else { 0.0 }, || {
                let part = &self.stage.parts[thing];
                let clause = if broken.is_some() {
                    "has a state that is not finite"
                } else {
                    "has a subnormal number"
                };
                let place = self.frame.states[thing].as_ref().map_or(DVec3::ZERO, |it| it.centre);
                let says = format!("`{}` {clause}: {:e}", part.name, odd.unwrap_or_default());
                Finding { kind: Kind::new(Law::Finite, part.label, clause), thing, place, says }
            });
        }
        are_numbers
    }

    /// For how many ticks physics said how things must move, and they were not seen to do otherwise.
    pub fn lawful_ticks(&self) -> u32 {
        let of_motion =
            |it: &&Breach| !matches!(it.kind.law, Law::Finite | Law::Rollback | Law::SameAnywhere);
        let breaches = self.verdict.breaches().filter(of_motion).map(|it| it.first_tick);
        breaches.chain(self.first_excuse).min().map_or(self.verdict.tick, |tick| tick - 1)
    }

    /// Fills in each sample's deepest overlap, from whichever side.
    pub fn add_depths(&self, samples: &mut [(usize, Sample)]) {
        for contact in &self.frame.contacts {
            for thing in contact.things() {
                if let Ok(place) = samples.binary_search_by_key(&thing, |it| it.0) {
                    samples[place].1.depth = samples[place].1.depth.at_least(-contact.gap);
                }
            }
        }
    }
}
