//! The joints of a scene under way and the bodies that its players hold, followed through its trace and its events by the oracle.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::{Load, Sample};
use crate::oracle::{Limited, Link, Pose};
use crate::scene::{Action, BodyKind, Cue, JointAction, Scene, Script, numbers};

#[derive(Clone)]
pub struct Linkage<'a> {
    scene: &'a Scene,
    /// Of each joint, the numbers of its bodies.
    bodies: Vec<[Option<usize>; 2]>,
    /// The pose and the spin of each body that any joint names, when last seen.
    seen: BTreeMap<usize, (Pose, DVec3)>,
    /// By number. `None` for a joint that is not there.
    pub links: Vec<Option<Link<'a>>>,
    /// The pairs of bodies that a joint keeps from meeting, the lower first.
    unmet: BTreeSet<[usize; 2]>,
    /// Those of the bodies that any joint names which are not dynamic.
    moored: BTreeSet<usize>,
    /// Each held body with its holder, at the start of the last step and at its end.
    held: [Vec<[usize; 2]>; 2],
}

impl<'a> Linkage<'a> {
    pub fn new(scene: &'a Scene, script: &Script) -> Self {
        let numbers = if scene.joints.is_empty() { BTreeMap::new() } else { numbers(scene) };
        let ends = scene.joints.iter().map(|it| [it.first.as_ref(), Some(&it.second)]);
        let bodies: Vec<_> =
            ends.map(|it| it.map(|it| it.map(|it| numbers[it.as_str()]))).collect();
        let start = |&thing: &usize| {
            let body = &scene.bodies[thing];
            (thing, (Pose::new(body.position, body.rotation), body.spin.into()))
        };
        let named = || bodies.iter().flatten().flatten();
        let seen = named().map(start).collect();
        let moored = named().copied().filter(|&it| scene.bodies[it].kind != BodyKind::Dynamic);
        let (moored, unmet, held) = (moored.collect(), BTreeSet::new(), Default::default());
        let links = vec![None; bodies.len()];
        let mut linkage = Self { scene, bodies, seen, links, unmet, moored, held };
        script.early_joints().into_iter().for_each(|joint| linkage.add(joint));
        linkage.list_unmet();
        linkage
    }

    /// Those that are there, each with its number.
    pub fn each(&self) -> impl Iterator<Item = (usize, &Link<'a>)> {
        self.links.iter().enumerate().filter_map(|(joint, link)| Some((joint, link.as_ref()?)))
    }

    /// Whether no joint keeps two things from meeting, and neither carries the other.
    pub fn lets_meet(&self, [a, b]: [usize; 2]) -> bool {
        let (lower, higher) = (a.min(b), a.max(b));
        let goes_with = |held: usize| {
            held == lower || (self.is_unmet([held, lower]) && !self.moored.contains(&lower))
        };
        !self.is_unmet([a, b])
            && !self.held().any(|[held, holder]| holder == higher && goes_with(held))
    }

    /// Whether a joint keeps two bodies from meeting.
    fn is_unmet(&self, [a, b]: [usize; 2]) -> bool {
        self.unmet.contains(&[a.min(b), a.max(b)])
    }

    /// Each body that was held at either end of the last step, with its holder.
    pub fn held(&self) -> impl Iterator<Item = [usize; 2]> {
        self.held.iter().flatten().copied()
    }

    fn ends(&self, joint: usize) -> [(Pose, DVec3); 2] {
        self.bodies[joint].map(|body| body.map(|it| self.seen[&it]).unwrap_or_default())
    }

    fn add(&mut self, joint: usize) {
        let poses = self.ends(joint).map(|it| it.0);
        self.links[joint] = Some(Link::new(&self.scene.joints[joint], self.bodies[joint], poses));
    }

    fn list_unmet(&mut self) {
        let pair = |(_, link): (usize, &Link)| match link.bodies {
            [Some(a), Some(b)] if !link.joint.collide => Some([a.min(b), a.max(b)]),
            _ => None,
        };
        self.unmet = self.each().filter_map(pair).collect();
    }

    /// Takes in the events of the tick that it last saw.
    pub fn cue(&mut self, cues: &[Cue]) {
        for &(subject, action) in cues {
            let Some(subject) = subject else { continue };
            if let Action::Change(_, change) = action {
                match change.retuning.kind {
                    Some(BodyKind::Dynamic) => _ = self.moored.remove(&subject),
                    Some(_) => _ = self.moored.insert(subject),
                    None => {}
                }
            }
            match action {
                Action::Joint(_, JointAction::Add) => self.add(subject),
                Action::Joint(_, JointAction::Remove) => self.links[subject] = None,
                Action::Joint(_, JointAction::Adjust(adjustment)) => {
                    self.links[subject].iter_mut().for_each(|link| link.adjust(*adjustment));
                }
                Action::Remove(_) => self.links.iter_mut().for_each(|link| {
                    link.take_if(|link| link.bodies.contains(&Some(subject)));
                }),
                Action::Change(_, change) if change.is_a_placement() => {
                    let Some((pose, _)) = self.seen.get_mut(&subject) else { continue };
                    pose.position = change.position.map_or(pose.position, DVec3::from);
                    pose.rotation =
                        change.rotation.map_or(pose.rotation, |it| it.as_dquat().normalize());
                    self.read(&vec![0.0; self.links.len()]);
                }
                _ => {}
            }
        }
        if !cues.is_empty() {
            self.list_unmet();
        }
    }

    /// `samples` are those of the next tick.
    pub fn follow(&mut self, samples: &[(usize, Sample)]) {
        let turns = |this: &Self| -> Vec<f64> {
            let turn = |[a, b]: [(Pose, DVec3); 2]| a.1.distance(b.1) / f64::from(this.scene.rate);
            (0..this.links.len()).map(|joint| turn(this.ends(joint))).collect()
        };
        let held = samples.iter().filter_map(|(thing, it)| Some([it.holding? as usize, *thing]));
        self.held = [std::mem::take(&mut self.held[1]), held.collect()];
        let before = turns(self);
        for (thing, sample) in samples.iter().filter(|_| !self.links.is_empty()) {
            if let Some(seen) = self.seen.get_mut(thing) {
                *seen = (Pose::new(sample.position, sample.rotation), sample.spin.into());
            }
        }
        let most = before.into_iter().zip(turns(self)).map(|(a, b)| a.at_least(b));
        self.read(&most.collect::<Vec<_>>());
    }

    fn read(&mut self, turns: &[f64]) {
        for (joint, &turn) in turns.iter().enumerate() {
            let poses = self.ends(joint).map(|it| it.0);
            self.links[joint].iter_mut().for_each(|link| link.follow(poses, turn));
        }
    }

    /// The joints that should be there, and that the engine has no more.
    pub fn broken(&self, loads: &[Option<Load>]) -> Vec<usize> {
        self.each().map(|it| it.0).filter(|&joint| loads[joint].is_none()).collect()
    }

    pub fn remove(&mut self, joints: &[usize]) {
        if !joints.is_empty() {
            joints.iter().for_each(|&joint| self.links[joint] = None);
            self.list_unmet();
        }
    }
}
