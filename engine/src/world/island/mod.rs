//! Taking one island through a tick.
//!
//! The tick is cut into steps, each of which is the RATTLE form of velocity Verlet:
//!
//! 1. Apply half the step's gravity. Solve for velocities that take no gap past closed.
//! 2. Move by those, and find the contacts again.
//! 3. Apply the other half. Solve for velocities at which no closed gap is closing, and bounce.
//! 4. Move bodies out of any overlap that is deeper than the slop, leaving their velocities alone.
//!
//! So free flight is exact however long a step is, and an island at rest takes the tick in one. A
//! step ends early where an impact lands, and is short while bodies in contact turn fast.

mod accounts;
mod advancing;
mod arcs;
mod attempts;
mod bends;
mod bounce;
mod budget;
mod carrier;
mod correction;
mod flight;
mod goal;
mod joints;
mod landing;
mod linking;
mod links;
mod loading;
mod loads;
mod parting;
mod reports;
mod rows;
mod shares;
mod sides;
mod solving;
mod strength;
mod targets;
mod timing;
mod whole;

use glam::{DVec3, Vec3};

use super::contacts::{Contacts, Lasting, Stores};
use super::events::{Found, Incident, Push};
use super::islands::{HEAP, Islands, Members};
use super::motion::{Moving, Path, State};
use super::pairs::Pairs;
use super::{Bodies, WorldSettings};
use crate::body::Body;
use crate::collision::{Contact, Ground};
use crate::joint::{Joint, JointState};
use crate::math::max;
use crate::slots::Slots;
use crate::solver::{Rigid, Solver, System};
use crate::tolerance::AT_REST;
use budget::Budget;
use goal::Goal;

/// The world as a tick begins. Stepping an island changes nothing in it.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub ground: Ground<'a>,
    pub bodies: &'a Bodies,
    pub joints: &'a Slots<Joint>,
    pub contacts: &'a Contacts,
    pub pairs: &'a Pairs,
    pub islands: &'a Islands,
    pub settings: &'a WorldSettings,
    pub round: u32,
}

/// What became of a body.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub state: State,
    pub path: Path,
    /// Whether it left the path that was foreseen.
    pub has_strayed: bool,
    /// The fastest that any point of it is moving, or was moved.
    pub speed: f64,
    /// Whether its island is setting off, leans on a player, or touches a kinematic body that is under way.
    pub is_held_awake: bool,
    /// Whether it is still on its way out of the map.
    pub is_buried: bool,
    pub round: u32,
}

/// What became of a joint.
#[derive(Clone, Copy)]
pub struct JointOutcome {
    pub index: u32,
    pub state: JointState,
    pub is_broken: bool,
}

/// What islands leave. Each item has a slot of its island and the round, by which to tell whether
/// the island was stepped again.
#[derive(Default)]
pub struct Results {
    /// Each island's lie together, and have one tag, with where they end.
    pub contacts: Vec<Lasting>,
    pub ends: Vec<((usize, u32), usize)>,
    pub stores: Stores,
    pub points: Vec<((usize, u32), Found)>,
    pub pushes: Vec<((usize, u32), Push)>,
    pub crushes: Vec<((usize, u32), Incident)>,
    pub joints: Vec<((usize, u32), JointOutcome)>,
}

impl Results {
    pub fn take_from(&mut self, other: &mut Self) {
        let (first, store) = (self.contacts.len(), self.stores.take_from(&mut other.stores));
        self.ends.extend(other.ends.drain(..).map(|(tag, end)| (tag, first + end)));
        self.contacts.append(&mut other.contacts);
        self.contacts[first..].iter_mut().for_each(|it| it.store += store);
        self.points.append(&mut other.points);
        self.pushes.append(&mut other.pushes);
        self.crushes.append(&mut other.crushes);
        self.joints.append(&mut other.joints);
    }

    pub fn clear(&mut self) {
        self.contacts.clear();
        self.ends.clear();
        self.stores.clear();
        self.points.clear();
        self.pushes.clear();
        self.crushes.clear();
        self.joints.clear();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body(u32),
    Pusher(usize),
    Ground,
}

/// The island's dynamic bodies come first, then whatever else they may touch.
#[derive(Clone, Copy)]
struct Member {
    role: Role,
    moving: Moving,
    /// What it is set to do in the time that is being looked ahead.
    path: Path,
    /// Its velocity and its spin before a solve that may be taken back.
    held: [DVec3; 2],
    /// Its moments of inertia, while a correction has rounded them.
    moments: DVec3,
    /// How far turning has moved its surface in this tick.
    swung: f64,
    /// Of its fastest point, as a solve of a coarse island begins.
    speed: f64,
    /// How fast the surface of a kinematic body moves, a roll aside.
    pace: f64,
    /// In newtons: the most that the players and the movers beside it can push it by.
    opposed: f32,
    /// What it had as the tick began, and has been given since.
    allowed_energy: f64,
    /// How much further position correction may move it.
    allowance: f64,
    /// Where that has taken it in this tick, if its island has joints.
    dragged: Vec3,
    /// How far its centre can move without reaching the ground.
    room: f64,
    is_supported: bool,
    is_buried: bool,
    /// Whether a contact or a joint has pushed it in this tick.
    was_loaded: bool,
    /// The least place among the bodies that such pushes link it to. What is not dynamic is past them all.
    group: u32,
    /// For the first of a group: whether anything that is not dynamic has pushed one of them.
    is_borne: bool,
}

/// A contact between two members.
#[derive(Clone, Default)]
struct Link {
    sides: [u32; 2],
    contact: Contact,
    /// The one that has its manifold.
    share: u32,
    /// The depth that is allowed, and the drift for which its manifold is used again.
    slop: f64,
    most_drift: f64,
    /// In newtons, of the lighter body, and a little more.
    weight: f32,
    /// The least gap of the patches that the last solve was not told of.
    left_out: f32,
    /// Whether an answer would have sunk it, so that it must not be left out again.
    is_urgent: bool,
    /// How deep it was as the tick began, if that was well past the slop.
    old_depth: f64,
    /// Whether it is a kinematic body's, and pushed as hard as it may in the last step.
    is_crushing: bool,
}

/// Memory for stepping one island after another.
#[derive(Default)]
pub struct Island {
    members: Vec<Member>,
    /// How many of them are dynamic, and their mass.
    dynamic: usize,
    mass: f64,
    /// In newtons, of its bodies, and a little more.
    weight: f64,
    /// Their speed as the tick began, as a mean by mass.
    mean_speed: f64,
    /// The place of the member that it rides.
    carrier: Option<usize>,
    /// Pairs, then players, then the ground, which so has the last word.
    links: Vec<Link>,
    first_on_the_ground: usize,
    joints: joints::Couplings,
    /// Where each link comes from.
    plan: Vec<linking::Planned>,
    /// The first `runs` are in use.
    shares: Vec<shares::Share>,
    runs: usize,
    /// Whether it has the threads to itself.
    pub is_alone: bool,
    /// Whether the last look ahead found any manifold again, and whether it left any that is bouncy.
    has_found: bool,
    is_bouncy: bool,
    budget: Budget,
    /// By member: whether it began the tick well inside something. Empty if nothing is sunk.
    is_parting: Vec<bool>,
    /// The members, and the links with their depths, as a step that may be taken again began.
    before: (Vec<Member>, Vec<(Link, f64)>),
    /// Whether it has nothing for a kinematic body to crush it against.
    is_unopposed: bool,
    /// Whether a kinematic body has pushed as hard as it may in this tick.
    has_crushed: bool,
    /// The sides of the links by which one has in any attempt at it, and in those before this.
    crushing: Vec<[u32; 2]>,
    yielding: Vec<[u32; 2]>,
    /// Whether the last step was an instant that left nothing to land.
    is_stalled: bool,
    /// Whether springs may press its contacts with far more than its weight. Any depth then stands for
    /// energy, which a later tick would get back with no motion to pay for it.
    is_sprung: bool,
    /// Whether a pass of correction has left its joints wider open, by turning a body too far.
    has_overshot: bool,
    /// Whether this step's landing is of an impact that bounces, and can pass it on in another step.
    takes_turns: bool,
    /// Whether the move that is being solved for will be taken, whatever it finds.
    is_last_try: bool,
    /// Whether it leaves the curves of its joints to position correction.
    is_straight: bool,
    /// The fastest that any point of a member moved as the tick began.
    first_speed: f64,
    /// The worst error of this tick that its bodies' poses will not show, as a share of what is allowed.
    worst: f64,
    /// The time and each dynamic member's centre, at the end of each step but the last.
    trail: (Vec<f64>, Vec<DVec3>),
    /// The bodies as the tick began, if they fall freely.
    began: Vec<Rigid>,
    wholes: Vec<whole::Whole>,
    system: System,
    /// The places of the bodies that the last solve pushed.
    pushed: Vec<u32>,
    solver: Solver,
}

impl Surroundings<'_> {
    fn body(&self, role: Role) -> Option<&Body> {
        match role {
            Role::Body(index) => Some(self.bodies.at(index)),
            Role::Pusher(place) => Some(&self.pairs.pushers[place].0),
            Role::Ground => None,
        }
    }
}

impl Island {
    /// Takes the island from the start of the tick to its end, with this much `care`.
    fn attempt(
        &mut self,
        around: &Surroundings,
        members: Members,
        care: f64,
        results: &mut Results,
    ) {
        let (dt, tag) = (around.settings.dt(), (members.slots[0], around.round));
        self.load(around, members);
        (self.has_crushed, self.has_overshot, self.worst) = (false, false, 0.0);
        if care > 1.0 {
            self.budget.take_care(care);
        }
        let mut left = dt;
        self.begin_groups();
        self.look_ahead(around, dt);
        self.find_carrier();
        self.allow_energy(1.0);
        self.first_speed = self.fastest();
        if self.first_speed < AT_REST.1 {
            self.budget.note_rest(self.spread());
        }
        let is_sunk = self.note_old_overlaps();
        self.note_open_joints();
        let judged = &self.links[..if self.dynamic <= HEAP { self.links.len() } else { 0 }];
        let sunk = (!is_sunk).then(|| judged.iter().map(|link| self.deepest(link)).sum());
        while left > 0.0 {
            if left < dt {
                self.look_ahead(around, left);
            }
            let energy = self.is_bouncy.then(|| self.energy());
            let (step, span) = self.make_the_move(around, left);
            self.note_plunges();
            left = if step < left { left - step } else { 0.0 };
            // An instant in which nothing bounced has done all that another could.
            self.is_stalled = step <= timing::INSTANT;
            self.land(around, [step, span], left > 0.0, energy);
            self.end_the_joints_step();
            self.note_touches(around, tag, results);
            self.hold_to_the_limits(around, Goal::Hold);
            self.correct_positions(around, left == 0.0, is_sunk);
            if left > 0.0 {
                // By the end of the tick, a swing may have no motion left to pay with.
                if care > 1.0 && self.joints.is_empty() {
                    self.pay_for_lifting(sunk);
                }
                self.trail.0.push(dt - left);
                self.trail
                    .1
                    .extend(self.members[..self.dynamic].iter().map(|it| it.moving.centre()));
            }
        }
        self.unstiffen();
        self.keep_angular_momentum();
        self.worst = max(self.worst, self.pay_for_lifting(sunk));
    }

    /// The speed of the fastest point of any member that takes part. Which others are among them
    /// depends on their boxes, and so on the way that the world faces.
    fn fastest(&self) -> f64 {
        let speed = |place: usize| self.speed_aboard(&self.members[place].moving);
        let own = (0..self.dynamic).map(speed).fold(0.0, max);
        if self.members.len() == self.dynamic + 1 {
            return own;
        }
        let near =
            self.links[..self.first_on_the_ground].iter().filter(|link| link.contact.is_near());
        let met = near
            .map(|link| link.sides[0].max(link.sides[1]))
            .chain(self.system.joints.joined().iter().copied());
        met.map(|place| place as usize)
            .filter(|&place| place >= self.dynamic)
            .map(speed)
            .fold(own, max)
    }

    fn bodies(&mut self) -> &mut [Member] {
        &mut self.members[..self.dynamic]
    }

    fn accelerate(&mut self, time: f64) {
        self.temper_torques();
        self.bodies().iter_mut().for_each(|member| member.moving.rigid.accelerate(time));
        self.joints.note_acceleration(time);
    }
}
