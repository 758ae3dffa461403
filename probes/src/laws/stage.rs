//! What the laws know of a scene besides its trace, and one tick of that trace.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::DVec3;

use super::assemblies::Assemblies;
use super::part::{Part, Role};
use super::state::State;
use super::verdict::Kind;
use crate::oracle::{
    Bounds, Limited, Link, Separation, Solid, Walls, greatest, least, separation_below,
};
use crate::scene::{Combine, Filter, Material, Scene, Script, Water};
use crate::simulation::Linkage;

/// Metres. Things that are nearer than this, besides rounding, are listed as a contact.
pub const NEAR: f64 = 0.002;
/// Metres. No depth is asked to be less.
pub const LEAST_DEPTH: f64 = 2e-5;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub walls: Cow<'a, Walls>,
    /// Round each box of water.
    pub waters: Vec<Bounds>,
    pub parts: Vec<Part<'a>>,
    pub script: Script<'a>,
    pub linkage: Linkage<'a>,
    pub assemblies: Assemblies,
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

/// `thing` is a player or a mover if either is, and otherwise a dynamic body. Of compounds, it is
/// that of the nearest or deepest pair of pieces.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub thing: usize,
    pub other: Other,
    pub gap: f64,
    /// The way in which `thing` leaves the other.
    pub normal: DVec3,
    /// How much of the gap may be the trace's rounding.
    pub rounding: f64,
    /// Of the thinner of the two pieces; the map has none of its own. It is scaled, so that the depth is
    /// as large a share of it as that of any pair of their pieces is.
    pub thickness: f64,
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
    /// For each joint, the energy in its springs.
    pub springs: Vec<f64>,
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
        let parts: Vec<_> = scene.things().map(|thing| Part::new(scene, thing)).collect();
        let script = Script::new(scene);
        let linkage = Linkage::new(scene, &script);
        let mut stage = Self {
            scene,
            walls: Cow::Borrowed(walls),
            waters: boxes_of(&scene.water),
            assemblies: Assemblies::new(&linkage, &parts),
            parts,
            script,
            linkage,
            gravity: scene.gravity.into(),
            dt: 1.0 / f64::from(scene.rate),
        };
        if !scene.pieces.is_empty() {
            stage.set_scenery(None);
        }
        stage
    }

    /// To what it is after the events of `tick`, or with `None` before any.
    pub fn set_scenery(&mut self, tick: Option<u32>) {
        let (map, water) = self.scene.scenery_at(tick);
        (self.walls, self.waters) = (Cow::Owned(Walls::new(&map)), boxes_of(&water));
    }

    pub fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds / self.dt).ceil() as u32
    }

    /// Whether solids are meant to stop it: a dynamic body, a player, or a mover with no seat.
    pub fn is_loose(&self, thing: usize) -> bool {
        !matches!(self.parts[thing].role, Role::Kinematic | Role::Fixed)
            && !self.script.is_seated(thing)
    }

    /// The acceleration of a body's free flight.
    pub fn gravity_on(&self, thing: usize) -> DVec3 {
        self.gravity * self.parts[thing].gravity_scale()
    }

    /// Of a joint that is known to be there.
    pub fn link(&self, joint: usize) -> &Link<'a> {
        self.linkage.links[joint].as_ref().expect("the joint is in the world")
    }

    /// Whether a joint or a locked axis keeps a body from moving freely.
    pub fn is_tied(&self, thing: usize) -> bool {
        self.parts[thing].has_locks() || self.assemblies.of(thing).is_some()
    }

    /// Each piece of `thing`, with each piece of the other that it meets. The map is one piece.
    pub fn pairs(&self, thing: usize, other: Other) -> impl Iterator<Item = [usize; 2]> {
        let theirs = other.thing().map(|it| &self.parts[it].pieces);
        let may_meet = other.thing().is_none_or(|it| self.linkage.lets_meet([thing, it]));
        let count = if may_meet { theirs.map_or(1, Vec::len) } else { 0 };
        self.parts[thing].pieces.iter().enumerate().flat_map(move |(own, piece)| {
            let filter = move |at: usize| theirs.map_or(Filter::MAP, |it| it[at].filter);
            (0..count).filter(move |&at| piece.filter.admits(filter(at))).map(move |at| [own, at])
        })
    }

    pub fn meets(&self, thing: usize, other: Other) -> bool {
        self.pairs(thing, other).next().is_some()
    }

    /// The same pairs for two things, as they stand in their `states`.
    pub fn solids<'s>(
        &self,
        [thing, other]: [usize; 2],
        [own, theirs]: [&'s State; 2],
    ) -> impl Iterator<Item = [&'s Solid; 2]> {
        self.pairs(thing, Other::Thing(other)).map(|[a, b]| [&own.solids[a], &theirs.solids[b]])
    }

    /// The least gap of those pairs, or any proof that it is `enough`.
    pub fn gap(&self, things: [usize; 2], states: [&State; 2], enough: f64) -> f64 {
        least(self.solids(things, states).map(|[a, b]| separation_below(a, b, enough).gap))
    }

    /// The least and the most friction that there can be between two bodies, or a body and the map
    /// that is `near`. `None` if there is no map there.
    pub fn friction(&self, thing: usize, other: Other, near: &Bounds) -> Option<[f64; 2]> {
        let theirs: Vec<_> = match other {
            Other::Thing(other) => self.parts[other].materials().map(grip).collect(),
            Other::Map => {
                let rules = BTreeSet::from_iter(self.scene.whole_map().map(|it| it.friction_rule));
                let range = self.walls.friction_in(near)?;
                rules.into_iter().flat_map(|rule| range.map(|it| (it, rule))).collect()
            }
        };
        let each = || {
            self.parts[thing].materials().map(grip).flat_map(|(own, rule)| {
                theirs.iter().map(move |&(theirs, other)| rule.max(other).friction(own, theirs))
            })
        };
        Some([least(each()), greatest(each())])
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
        if theirs.is_some_and(|theirs| !own.bounds.is_within(up_to, &theirs.bounds)) {
            return None;
        }
        let of_a_pair = |pieces @ [a, b]: [usize; 2]| {
            let measure = |solid: &Solid| match theirs {
                None => self.walls.nearest(solid, up_to),
                Some(theirs) => Some(separation_below(solid, &theirs.solids[b], up_to)),
            };
            let Separation { gap, direction } = measure(&own.solids[a])?;
            let (blur, mut rounding) = (rounding, rounding.dot(direction.abs()));
            // Rounding can also have slid a corner over an edge that it was beside.
            if -gap - rounding > LEAST_DEPTH && blur.max_element() > LEAST_DEPTH {
                for [x, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                    let shift = blur * DVec3::new(x, direction.y.signum(), z);
                    let there = measure(&own.solids[a].moved(shift)).map_or(0.0, |it| it.gap);
                    rounding = rounding.at_least(there.at_most(0.0) - gap);
                }
            }
            let thickness = self.thickness((thing, other), pieces);
            (gap < up_to).then_some(Contact {
                thing,
                other,
                gap,
                normal: direction,
                rounding,
                thickness,
            })
        };
        self.pairs(thing, other).filter_map(of_a_pair).reduce(|a, b| {
            let [deeper, rest] = if b.gap < a.gap { [b, a] } else { [a, b] };
            let is_squashed = rest.depth() * deeper.thickness > deeper.depth() * rest.thickness;
            let scaled = rest.thickness * deeper.depth().at_least(rest.depth()) / rest.depth();
            Contact { thickness: if is_squashed { scaled } else { deeper.thickness }, ..deeper }
        })
    }

    /// Of the thinner of two pieces. The map has no thickness of its own.
    pub fn thickness(&self, (thing, other): (usize, Other), [own, theirs]: [usize; 2]) -> f64 {
        let theirs =
            other.thing().map_or(f64::INFINITY, |it| self.parts[it].pieces[theirs].thickness);
        self.parts[thing].pieces[own].thickness.at_most(theirs)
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

pub fn boxes_of(waters: &[Water]) -> Vec<Bounds> {
    let corners =
        |it: &Water| [-0.5, 0.5].map(|side| it.position.as_dvec3() + it.size.as_dvec3() * side);
    waters.iter().map(|it| Bounds::of_points(corners(it))).collect()
}

fn grip(material: Material) -> (f64, Combine) {
    (material.friction.into(), material.friction_rule)
}
