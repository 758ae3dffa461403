//! What the laws know of a scene besides its trace, and one tick of that trace.

use glam::DVec3;

use super::part::{Part, Role};
use super::state::State;
use super::verdict::Kind;
use crate::oracle::{Limited, Separation, Walls, separation_below};
use crate::scene::{Filter, Scene, Script};

/// Metres. Things that are nearer than this, besides rounding, are listed as a contact.
pub const NEAR: f64 = 0.002;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub walls: &'a Walls,
    pub parts: Vec<Part<'a>>,
    pub script: Script<'a>,
    pub gravity: DVec3,
    /// Seconds in a tick.
    pub dt: f64,
}

/// What a thing is in contact with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Other {
    Map,
    Thing(usize),
}

impl Other {
    pub fn thing(self) -> Option<usize> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }
}

/// `thing` is a player or a mover if either is, and otherwise a dynamic body.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub thing: usize,
    pub other: Other,
    pub gap: f64,
    /// The way in which `thing` leaves the other.
    pub normal: DVec3,
    /// How much of the gap may be the trace's rounding.
    pub rounding: f64,
}

impl Contact {
    pub fn key(&self) -> (usize, Other) {
        (self.thing, self.other)
    }

    /// The overlap that rounding does not explain.
    pub fn depth(&self) -> f64 {
        (-self.gap - self.rounding).at_least(0.0)
    }

    pub fn things(&self) -> impl Iterator<Item = usize> + use<> {
        [self.thing].into_iter().chain(self.other.thing())
    }
}

/// Every thing at one tick.
#[derive(Clone, Default)]
pub struct Frame {
    /// `None` for a thing that is not there.
    pub states: Vec<Option<State>>,
    /// In order of their keys.
    pub contacts: Vec<Contact>,
}

impl Frame {
    /// Of a thing that is known to be there.
    pub fn state(&self, thing: usize) -> &State {
        self.states[thing].as_ref().expect("the thing is in the world")
    }

    pub fn contact(&self, key: (usize, Other)) -> Option<&Contact> {
        self.contacts.binary_search_by_key(&key, Contact::key).ok().map(|at| &self.contacts[at])
    }

    /// Those in which it is the `thing`: for a player or a mover, all of them.
    pub fn contacts_of(&self, thing: usize) -> &[Contact] {
        let before = |thing| self.contacts.partition_point(|it| it.thing < thing);
        &self.contacts[before(thing)..before(thing + 1)]
    }
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, walls: &'a Walls) -> Self {
        Self {
            scene,
            walls,
            parts: scene.things().map(|thing| Part::new(scene, thing)).collect(),
            script: Script::new(scene),
            gravity: scene.gravity.into(),
            dt: 1.0 / f64::from(scene.rate),
        }
    }

    pub fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.dt).ceil() as u32
    }

    /// Whether solids are meant to stop it: a dynamic body, a player, or a mover with no seat.
    pub fn is_loose(&self, thing: usize) -> bool {
        !matches!(self.parts[thing].role, Role::Kinematic | Role::Fixed)
            && !self.script.is_seated(thing)
    }

    pub fn meets(&self, thing: usize, other: Other) -> bool {
        let filter = other.thing().map_or(Filter::MAP, |other| self.script.filter(other));
        self.script.filter(thing).admits(filter)
    }

    /// The pair as a contact has it, unless neither stops the other.
    pub fn key_of(&self, [a, b]: [usize; 2]) -> Option<(usize, Other)> {
        let (thing, other) =
            if self.parts[b].body.is_none() || !self.is_loose(a) { (b, a) } else { (a, b) };
        let is_a_pair = self.is_loose(thing) && self.parts[other].body.is_some();
        (is_a_pair && self.meets(thing, Other::Thing(other)))
            .then_some((thing, Other::Thing(other)))
    }

    pub fn contact(
        &self,
        states: &[Option<State>],
        (thing, other): (usize, Other),
    ) -> Option<Contact> {
        let own = states[thing].as_ref()?;
        let theirs = other.thing().and_then(|other| states[other].as_ref());
        let rounding = own.rounding + theirs.map_or(DVec3::ZERO, |it| it.rounding);
        let up_to = NEAR + rounding.element_sum();
        let Separation { gap, direction } = match theirs {
            None => self.walls.nearest(&own.solid, up_to)?,
            Some(theirs) if !own.bounds.is_within(up_to, &theirs.bounds) => return None,
            Some(theirs) => separation_below(&own.solid, &theirs.solid, up_to),
        };
        let rounding = rounding.dot(direction.abs());
        (gap < up_to).then_some(Contact { thing, other, gap, normal: direction, rounding })
    }

    /// Of the thinner of the two. The map has no thickness of its own.
    pub fn thickness(&self, (thing, other): (usize, Other)) -> f64 {
        let theirs = other.thing().map_or(f64::INFINITY, |other| self.parts[other].thickness);
        self.parts[thing].thickness.at_most(theirs)
    }

    pub fn name_of(&self, other: Other) -> String {
        other.thing().map_or(Kind::MAP.into(), |other| format!("`{}`", self.parts[other].name))
    }

    pub fn label_of(&self, other: Other) -> &'static str {
        other.thing().map_or(Kind::MAP, |other| self.parts[other].label_as_object())
    }

    /// The labels of a pair, in an order that does not depend on which was listed first.
    pub fn labels(&self, (thing, other): (usize, Other)) -> (&'static str, &'static str) {
        let (own, theirs) = (self.parts[thing].label, self.label_of(other));
        let are_peers = [Some(thing), other.thing()]
            .iter()
            .all(|it| it.is_some_and(|it| self.parts[it].is_dynamic()));
        if are_peers && theirs < own { (theirs, own) } else { (own, theirs) }
    }
}
