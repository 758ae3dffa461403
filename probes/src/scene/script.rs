//! A scene's events, tick by tick, and what they have made of its things so far.

use std::collections::BTreeMap;

use super::{Action, JointAction, Scene, Thing, numbers};

/// An action that is due, and the number of the thing that it is done to. For that of a joint or a
/// piece, it is its place among those.
pub type Cue<'a> = (Option<usize>, &'a Action);

#[derive(Clone)]
pub struct Script<'a> {
    /// With their ticks, the next one last.
    to_come: Vec<(u32, Cue<'a>)>,
    /// Changes that are done again, each with its last tick.
    repeating: Vec<(u32, Cue<'a>)>,
    is_late: Vec<bool>,
    is_a_late_joint: Vec<bool>,
    is_seated: Vec<bool>,
}

impl<'a> Script<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let numbers = numbers(scene);
        let mut is_late = vec![false; scene.thing_count()];
        let joints: BTreeMap<_, _> = scene.joints.iter().map(|it| &it.name).zip(0..).collect();
        let pieces: BTreeMap<_, _> = scene.pieces.iter().map(|it| &it.name).zip(0..).collect();
        let (mut to_come, mut is_a_late_joint) = (Vec::new(), vec![false; joints.len()]);
        for event in &scene.events {
            let subject = match &event.action {
                Action::Joint(name, _) => joints.get(name).copied(),
                Action::Piece(name, _) => pieces.get(name).copied(),
                action => action.subject().and_then(|name| numbers.get(name).copied()),
            };
            match (subject, &event.action) {
                (Some(thing), Action::Add(_)) => is_late[thing] = true,
                (Some(joint), Action::Joint(_, JointAction::Add)) => is_a_late_joint[joint] = true,
                _ => {}
            }
            to_come.push((event.tick, (subject, &event.action)));
        }
        to_come.sort_by_key(|&(tick, _)| tick);
        to_come.reverse();
        let is_seated = |thing| matches!(thing, Thing::Mover(mover) if mover.seat.is_some());
        Self {
            to_come,
            repeating: Vec::new(),
            is_a_late_joint,
            is_late,
            is_seated: scene.things().map(is_seated).collect(),
        }
    }

    /// Whether an event brings the thing in, so that it is not there at the start.
    pub fn is_late(&self, thing: usize) -> bool {
        self.is_late[thing]
    }

    /// Whether a mover has been given a seat, and has not left it.
    pub fn is_seated(&self, thing: usize) -> bool {
        self.is_seated[thing]
    }

    /// The joints that are there at the start.
    pub fn early_joints(&self) -> Vec<usize> {
        (0..self.is_a_late_joint.len()).filter(|&joint| !self.is_a_late_joint[joint]).collect()
    }

    /// What is done before the step of `tick`, in the order written. Ask for each tick in turn.
    pub fn due(&mut self, tick: u32) -> Vec<Cue<'a>> {
        self.repeating.retain(|&(until, _)| tick <= until);
        let mut due: Vec<_> = self.repeating.iter().map(|&(_, cue)| cue).collect();
        while let Some((_, cue)) = self.to_come.pop_if(|(when, _)| *when <= tick) {
            if let Action::Change(_, change) = cue.1 {
                self.repeating.extend(change.until.map(|until| (until, cue)));
            }
            due.push(cue);
        }
        for cue in &due {
            if let (Some(thing), Action::Change(_, change)) = *cue {
                let seat = change.seat.as_ref();
                self.is_seated[thing] = seat.map_or(self.is_seated[thing], Option::is_some);
            }
        }
        due
    }
}
