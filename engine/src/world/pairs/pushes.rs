//! The bodies that players and movers may touch in a tick.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};

use super::{Pairs, Start};
use crate::body::{Body, BodyId, BodyKind, Collider, Colliders, Surface};
use crate::collision::{MotionBound, may_meet};
use crate::filter::Filter;
use crate::geometry::{AxisBox, Convex, Gap, Round, Solid, gap};
use crate::math::{Aabb, max, min, sign};
use crate::shape::{Combine, Form, Material, Shape};
use crate::tolerance::{LONGEST_STEP, SKIN, WAKING_SPEED};
use crate::world::Bodies;
use crate::world::motion::Moving;

/// A mover can resist with so many times the force that holds a body up and stops it in one step.
/// With no limit, what was pressed against it would go through the ground.
const FIRMNESS: f64 = 16.0;
/// A foot holds on any slope up to 45°.
const FOOT_FRICTION: f32 = 1.0;

/// A player or a mover as bodies feel it for one tick.
#[derive(Clone, Copy, Debug)]
pub struct Pusher {
    role: Role,
    velocity: Vec3,
    filter: Filter,
    /// Bodies that do not feel it.
    held: Option<BodyId>,
    footing: Option<BodyId>,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    /// Nothing can move it, and it pushes each body with at most this force.
    Legs { capsule: Round, force: f32 },
    /// It is dynamic, and never turns. On a deck it has friction, and that gravity along +Y.
    Mass { capsule: Round, mass: f32, deck: Option<(BodyId, f32)> },
    /// Nothing can move it, and its `stride` counts only along with a body or away from it.
    Wall { shape: AxisBox, stride: Vec3 },
}

impl Pusher {
    pub fn legs(capsule: Round, velocity: Vec3, force: f32) -> Self {
        let (role, filter) = (Role::Legs { capsule, force }, Filter::of(Filter::PLAYERS));
        Self { role, velocity, filter, held: None, footing: None }
    }

    pub fn mass(capsule: Round, velocity: Vec3, mass: f32) -> Self {
        Self {
            role: Role::Mass { capsule, mass, deck: None },
            ..Self::legs(capsule, velocity, 0.0)
        }
    }

    /// A mover, which stops bodies but pushes them only as fast as it is `carried`.
    pub fn wall(shape: AxisBox, [stride, carried]: [Vec3; 2], filter: Filter) -> Self {
        Self {
            role: Role::Wall { shape, stride },
            velocity: carried,
            filter,
            held: None,
            footing: None,
        }
    }

    pub fn passing(self, [held, footing]: [Option<BodyId>; 2]) -> Self {
        Self { held, footing, ..self }
    }

    fn passes(&self, bodies: &Bodies, index: u32) -> bool {
        self.footing == Some(bodies.id(index))
            || self.held.is_some_and(|it| bodies.goes_with(index, it))
    }

    pub fn weighing_on(mut self, body: BodyId, gravity: f32) -> Self {
        if let Role::Mass { deck, .. } = &mut self.role {
            *deck = Some((body, gravity));
        }
        self
    }

    fn deck(&self) -> Option<BodyId> {
        if let Role::Mass { deck: Some((body, _)), .. } = self.role { Some(body) } else { None }
    }

    fn is_a_wall(&self) -> bool {
        matches!(self.role, Role::Wall { .. })
    }

    /// Round all of its way in `time`.
    fn envelope(&self, time: f64) -> Aabb {
        let travel = self.velocity.as_dvec3() * time;
        match self.role {
            Role::Wall { shape, .. } => shape.swept(travel).bounds(),
            Role::Legs { capsule, .. } | Role::Mass { capsule, .. } => {
                capsule.grown(SKIN).bounds().swept(travel.as_vec3())
            }
        }
    }

    /// A mover's is given quarter turns, until its +X faces a `point`. A wedge with friction has many
    /// answers, and the order of its corners picks one: that must not depend on how the world faces.
    fn body_facing(mut self, point: DVec3) -> Body {
        let Role::Wall { shape, .. } = &mut self.role else { return self.body() };
        let toward = point - shape.centre;
        let rotation = if toward.x.abs() < toward.z.abs() {
            shape.half = shape.half.zyx();
            Quat::from_xyzw(0.0, FRAC_1_SQRT_2 * -sign(toward.z) as f32, 0.0, FRAC_1_SQRT_2)
        } else if toward.x < 0.0 {
            Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
        } else {
            Quat::IDENTITY
        };
        let mut body = self.body();
        body.rotation = rotation;
        body
    }

    /// The body that stands in for it.
    fn body(&self) -> Body {
        let (form, position) = match self.role {
            // The player stops a skin short of what it walks into, so that is where its push begins.
            Role::Legs { capsule, .. } | Role::Mass { capsule, .. } => {
                let half_length = 0.5 * capsule.core.span().y as f32;
                (
                    Form::Round { radius: (capsule.radius + SKIN) as f32, half_length },
                    capsule.centre(),
                )
            }
            Role::Wall { shape, .. } => (Form::Cuboid { half: shape.half.as_vec3() }, shape.centre),
        };
        let foot = self.deck().and_then(|_| Material::new(FOOT_FRICTION, 0.0).ok());
        let material =
            foot.map_or(Material::SLIPPERY, |it| it.with_friction_rule(Combine::Maximum));
        let surface = Surface { material, filter: self.filter, is_sensor: false };
        let mut body = Body::at_rest(Colliders::plain(Collider::new(Shape(form), surface)));
        (body.kind, body.position, body.velocity) = (BodyKind::Kinematic, position, self.velocity);
        if let Role::Mass { mass, deck, .. } = self.role {
            (body.kind, body.mass, body.gravity_scale) = (BodyKind::Dynamic, mass, 0.0);
            body.drive[0].y = deck.map_or(0.0, |(_, gravity)| gravity);
        }
        body
    }
}

impl Body {
    /// The least gap of `shape` from those of its solid colliders that are about as near as touching.
    pub(crate) fn gap_from(&self, shape: &Convex) -> Option<Gap> {
        let (bounds, mut nearest) = (shape.bounds().grown(0.5), None::<(Gap, u16)>);
        self.each_part(
            |other| other.overlaps(&bounds),
            |part| {
                let found = (gap(shape, &part.shape, f64::MAX), part.place);
                let rank = |(gap, place): (Gap, u16)| (gap.distance, place);
                if !part.collider.is_sensor && nearest.is_none_or(|held| rank(found) < rank(held)) {
                    nearest = Some(found);
                }
            },
        );
        nearest.map(|(gap, _)| gap)
    }
}

impl Pairs {
    /// For the players, who wake what they move into.
    pub(super) fn find_pushes(&mut self, bodies: &mut Bodies, pushers: &[Pusher]) {
        for (source, pusher) in pushers.iter().enumerate().filter(|it| !it.1.is_a_wall()) {
            self.find_pushes_of(bodies, source, pusher);
        }
    }

    fn find_pushes_of(&mut self, bodies: &mut Bodies, source: usize, pusher: &Pusher) {
        let player = pusher.body();
        let moving = Moving::new(&player, self.gravity);
        let (bounds, path) = (player.colliders.bounds(&moving.rigid.frame), moving.path(self.dt));
        let (envelope, mut nearby) = (path.bounds(bounds), std::mem::take(&mut self.nearby));
        bodies.list_near(&self.to_search(envelope), &mut nearby);
        for &index in &nearby {
            let (id, body) = (Some(bodies.id(index)), bodies.at(index));
            let walks_into = || {
                let (capsule, mut is_met) = (player.part(0).shape, false);
                body.each_part(
                    |bounds| bounds.overlaps(&envelope),
                    |part| {
                        let nearest = gap(&part.shape, &capsule, path.travel.length());
                        is_met |= part.collider.blocks(pusher.filter)
                            && nearest.normal.dot(path.travel)
                                > max(nearest.distance, WAKING_SPEED * self.dt);
                    },
                );
                is_met
            };
            if body.is_dynamic()
                && !pusher.passes(bodies, index)
                && body.colliders.may_meet(&player.colliders)
                && self.envelope_of(bodies, index).overlaps(&envelope)
                && (!body.is_asleep() || pusher.deck() == id || walks_into())
                && self.may_touch(bodies, index, &player)
            {
                bodies.wake(index);
                self.pushes.extend(bodies.slot_of(index).map(|slot| (slot, self.pushers.len())));
            }
        }
        self.nearby = nearby;
        let force = if let Role::Legs { force, .. } = pusher.role { force } else { 0.0 };
        self.pushers.push((player, force, source));
        self.admit_woken(bodies);
    }

    /// Whether the path of the body at `index` comes near a pusher's stand-in. Their boxes alone would
    /// tell by the way that the world faces.
    fn may_touch(&self, bodies: &Bodies, index: u32, stand_in: &Body) -> bool {
        let Start { moving, path, .. } = self.start_of(bodies, index);
        let travel = path.travel - stand_in.velocity.as_dvec3() * self.dt;
        let frames = [&moving.rigid.frame, &stand_in.frame()];
        may_meet([bodies.at(index), stand_in], frames, MotionBound { travel, slack: path.stray })
    }

    /// For the movers, which wake nothing.
    pub(super) fn find_stops(&mut self, bodies: &Bodies, pushers: &[Pusher]) {
        if !bodies.awake.is_empty() {
            self.each_near(bodies, pushers, Pusher::is_a_wall, |pairs, slot, source| {
                pairs.add_stop(bodies, slot, (source, &pushers[source]));
            });
        }
    }

    /// Gives each of the `strays` the pushers that it may have met unawares, and tells `redo` of it.
    pub fn link_strays_to_pushers(
        &mut self,
        strays: &[usize],
        (bodies, pushers): (&Bodies, &[Pusher]),
        mut redo: impl FnMut(usize),
    ) {
        let mut known = std::mem::take(&mut self.known);
        known.clear();
        known.extend(self.pushes.iter().map(|&(slot, place)| (slot, self.pushers[place].2)));
        known.sort_unstable();
        self.each_near(
            bodies,
            pushers,
            |_| true,
            |pairs, slot, source| {
                if strays.binary_search(&slot).is_err()
                    || known.binary_search(&(slot, source)).is_ok()
                {
                    return;
                }
                let before = pairs.pushes.len();
                if pushers[source].is_a_wall() {
                    pairs.add_stop(bodies, slot, (source, &pushers[source]));
                } else if let Some(place) = pairs.pushers.iter().position(|it| it.2 == source)
                    && pairs.may_touch(bodies, bodies.awake[slot], &pairs.pushers[place].0)
                {
                    pairs.pushes.push((slot, place));
                }
                if pairs.pushes.len() > before {
                    redo(slot);
                }
            },
        );
        self.known = known;
    }

    /// Visits the slot of each dynamic body that is awake and may meet one of the `chosen` pushers, and
    /// that one's place in their list.
    fn each_near(
        &mut self,
        bodies: &Bodies,
        pushers: &[Pusher],
        chosen: impl Fn(&Pusher) -> bool,
        mut visit: impl FnMut(&mut Self, usize, usize),
    ) {
        let mut nearby = std::mem::take(&mut self.nearby);
        for (source, pusher) in pushers.iter().enumerate().filter(|it| chosen(it.1)) {
            let envelope = pusher.envelope(self.dt);
            let colliders = std::cell::LazyCell::new(|| pusher.body().colliders);
            bodies.list_near(&envelope, &mut nearby);
            for &index in &nearby {
                if let Some(slot) = self.slot_of(index)
                    && bodies.at(index).is_dynamic()
                    && self.envelopes[slot].overlaps(&envelope)
                    && !pusher.passes(bodies, index)
                    && bodies.at(index).colliders.may_meet(&colliders)
                {
                    visit(self, slot, source);
                }
            }
        }
        self.nearby = nearby;
    }

    /// A mover has a stand-in of its own for each body.
    fn add_stop(&mut self, bodies: &Bodies, slot: usize, (source, pusher): (usize, &Pusher)) {
        let Role::Wall { shape, stride } = pusher.role else { return };
        let body = bodies.at(bodies.awake[slot]);
        let mut wall = pusher.body_facing(body.centre());
        // Boxes have picked it out by where it is, and not by where it has been.
        if !self.may_touch(bodies, bodies.awake[slot], &wall) {
            return;
        }
        // The mover has already made its stride, so this starts behind it and ends where it is. It
        // goes along as far as the body does, and by the rest only where that takes it away.
        let stride = stride.as_dvec3();
        let pace = (body.velocity - wall.velocity).as_dvec3().dot(stride) / stride.length_squared();
        let gap_at = |along: DVec3| body.gap_from(&shape.shifted(-along * self.dt).convex());
        // A stride that went round the body is no straight line.
        let (along, gap) = (pace > 0.0)
            .then(|| stride * min(pace, 1.0))
            .map(|along| (along, gap_at(along)))
            .filter(|(_, gap)| gap.is_none_or(|it| it.distance >= 0.0))
            .unwrap_or_else(|| (DVec3::ZERO, gap_at(DVec3::ZERO)));
        wall.velocity += along.as_vec3();
        wall.position -= along * self.dt;
        if let Some(Gap { normal: away, distance, .. }) = gap {
            let receding = max(min((stride - along).dot(away), distance / self.dt), 0.0);
            wall.velocity += (away * receding).as_vec3();
            wall.position -= away * (receding * self.dt);
        }
        let Start { moving, path, .. } = &self.starts[slot];
        let speed =
            max(moving.speed(), path.travel.length() / self.dt) + f64::from(wall.velocity.length());
        let stopping = speed / min(self.dt, LONGEST_STEP) + moving.pull;
        let force = FIRMNESS * f64::from(body.mass) * stopping;
        self.pushes.push((slot, self.pushers.len()));
        self.pushers.push((wall, force as f32, source));
    }
}
