//! Telling a game which touches of its players and movers began and ended in a tick.

use std::cmp::Reverse;

use glam::{DVec3, Vec3};

use super::Server;
use crate::body::ColliderId;
use crate::geometry::{Convex, Solid};
use crate::handles::{Actor, BodyId, MoverId, PlayerId};
use crate::math::max;
use crate::movers::{MoverKind, WALKABLE};
use crate::slots::Key;
use crate::snapshot::{Reader, SnapshotError, Writer, require};
use crate::solids::{Solids, Struck};
use crate::tolerance::BOUNCE_SPEED;
use crate::world::Against;

/// Metres. A touch begins within the first, which is more than any skin, and lasts across the second.
const GAPS: [f64; 2] = [1.5e-3, 4e-3];

/// How a player or a mover touches something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TouchKind {
    /// At a slope that it could stand on.
    Underfoot,
    /// At any steeper: a wall, a ceiling, or a body that strikes it.
    Beside,
    /// It is in a sensor, or went through one in the tick.
    Sensed,
}

/// A touch of a player or a mover that began or ended, from [`Server::events`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorEvent {
    /// Whether the touch began, rather than ended.
    pub began: bool,
    /// Whose touch it is. If it ended with a removal, this handle or the body's is stale.
    pub actor: Actor,
    /// What it touches.
    pub against: Against,
    /// Which collider, if that is a body. Each has touches of its own.
    pub collider: Option<ColliderId>,
    /// Each kind is a touch of its own. The rest is zero for a sensor, and for an end.
    pub kind: TouchKind,
    /// How fast the two were closing along `normal` as the tick began, in metres a second.
    pub speed: f32,
    /// In newton seconds. Against a dynamic body, what that body felt in the tick. Against anything
    /// else, `speed` times a player's mass (80 kg if it has none) or a mover's push mass.
    pub impulse: f32,
    /// Where it was hardest.
    pub point: Vec3,
    /// The way that the actor was pushed there.
    pub normal: Vec3,
}

/// Ordered as events are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Touch {
    actor: Actor,
    against: Against,
    collider: Option<ColliderId>,
    kind: TouchKind,
}

/// One point of a touch.
#[derive(Clone, Copy, Debug)]
struct Found {
    touch: Touch,
    /// Whether the solver gave the impulse, so that those of its points add up.
    is_solved: bool,
    impulse: f32,
    speed: f32,
    point: Vec3,
    normal: Vec3,
}

/// An actor as the tick began.
#[derive(Clone, Copy, Debug)]
struct Start {
    actor: Actor,
    /// A player's feet or a mover's centre.
    position: DVec3,
    velocity: Vec3,
    kilograms: f32,
    /// The least upward part of a normal that it stands on.
    walkable: f64,
    has_contacts: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Events {
    /// In order. All else is of the last tick only.
    touches: Vec<Touch>,
    list: Vec<ActorEvent>,
    /// In order of actor.
    starts: Vec<Start>,
    found: Vec<Found>,
}

impl Found {
    fn bare(touch: Touch) -> Self {
        let (point, normal) = (Vec3::ZERO, Vec3::ZERO);
        Self { touch, is_solved: false, impulse: 0.0, speed: 0.0, point, normal }
    }

    fn event(self, began: bool) -> ActorEvent {
        let Self { touch: Touch { actor, against, collider, kind }, impulse, speed, .. } = self;
        let Self { point, normal, .. } = self;
        ActorEvent { began, actor, against, collider, kind, speed, impulse, point, normal }
    }
}

impl Start {
    fn contact(
        &self,
        (against, collider): (Against, Option<ColliderId>),
        [point, normal, surface_velocity]: [Vec3; 3],
    ) -> Found {
        let is_underfoot = f64::from(normal.y) >= self.walkable;
        let kind = if is_underfoot { TouchKind::Underfoot } else { TouchKind::Beside };
        let speed = max((surface_velocity - self.velocity).dot(normal), 0.0);
        let touch = Touch { actor: self.actor, against, collider, kind };
        Found { speed, point, normal, ..Found::bare(touch) }
    }
}

impl Server {
    /// The touches of players and movers that ended in the last tick, and then those that began,
    /// each in a fixed order. They are with the map, bodies and sensors: for those with each other,
    /// see [`find_touches`](Self::find_touches).
    ///
    /// Dead players and decor touch nothing. Other movers are sensed, but have contacts only if they
    /// [report them](crate::MoverDef::reports_contacts).
    pub fn events(&self) -> &[ActorEvent] {
        &self.events.list
    }

    /// As a tick begins.
    pub(super) fn note_starts(&mut self) {
        let (starts, has_sensors) = (&mut self.events.starts, self.world.has_sensors());
        starts.clear();
        for (id, mover) in self.movers.iter().filter(|it| it.1.kind() != MoverKind::Decor) {
            starts.extend((has_sensors || mover.reports).then(|| Start {
                actor: Actor::Mover(id),
                position: mover.shape().centre,
                velocity: mover.velocity(),
                kilograms: mover.kilograms(),
                walkable: WALKABLE,
                has_contacts: mover.reports,
            }));
        }
        for (key, player) in self.players.iter().filter(|it| !it.1.state.is_dead()) {
            starts.push(Start {
                actor: Actor::Player(PlayerId(key)),
                position: player.state.precise_feet(),
                velocity: player.state.velocity() + player.state.carried(),
                kilograms: player.controller.settings().kilograms(),
                walkable: player.controller.walkable(),
                has_contacts: true,
            });
        }
    }

    /// As it ends.
    pub(super) fn list_events(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        let Events { touches, starts, found, .. } = &mut events;
        found.clear();
        for push in self.world.pushes() {
            let actor = self.scratch.owners[push.source];
            let place = starts.binary_search_by_key(&actor, |start| start.actor);
            if let Some(start) = place.ok().map(|it| &starts[it]).filter(|it| it.has_contacts) {
                let against = (Against::Body(push.body), Some(push.collider));
                let contact = start.contact(against, [push.point, push.normal, push.velocity]);
                found.push(Found { is_solved: true, impulse: push.impulse, ..contact });
            }
        }
        starts.iter().for_each(|start| self.find_touches_of(start, touches, found));
        events.compare();
        self.events = events;
    }

    fn find_touches_of(&self, start: &Start, touches: &[Touch], found: &mut Vec<Found>) {
        let (shape, position, solids) = self.whereabouts(start.actor);
        if self.world.has_sensors() {
            solids.each_sensor(&shape, position - start.position, |body, collider| {
                let (against, collider) = (Against::Body(body), Some(collider));
                let kind = TouchKind::Sensed;
                found.push(Found::bare(Touch { actor: start.actor, against, collider, kind }));
            });
        }
        if !start.has_contacts {
            return;
        }
        solids.each_contact(&shape, GAPS[1], |struck, collider, gap, point| {
            let (against, body) = match struck {
                Struck::Body(id) => (Against::Body(id), self.world.body(id).ok()),
                _ => (Against::Map, None),
            };
            let surface = body.map_or(Vec3::ZERO, |it| {
                it.velocity() + it.spin().cross((point - it.centre()).as_vec3())
            });
            let contact = start
                .contact((against, collider), [point.as_vec3(), gap.normal.as_vec3(), surface]);
            // An impact that has yet to land begins its touch when it does, and so has its impulse.
            let is_loose = body.is_some_and(|it| it.is_dynamic());
            let is_to_come = is_loose
                && contact.touch.kind == TouchKind::Beside
                && surface.dot(contact.normal) > BOUNCE_SPEED;
            if (gap.distance < GAPS[0] && !is_to_come)
                || touches.binary_search(&contact.touch).is_ok()
            {
                let impulse = if is_loose { 0.0 } else { contact.speed * start.kilograms };
                found.push(Found { impulse, ..contact });
            }
        });
    }

    /// Its shape, its position as [`Start`] has it, and what it meets.
    fn whereabouts(&self, actor: Actor) -> (Convex<'static>, DVec3, Solids<'_>) {
        let solids = self.world.solids();
        match actor {
            Actor::Player(id) => {
                let player = &self.players[id.index()];
                let solids = player.controller.view(&player.state, &solids);
                (player.shape(), player.state.precise_feet(), solids)
            }
            Actor::Mover(id) => {
                let mover = self.movers.get(id).expect("a tick removes no mover");
                let shape = mover.shape().convex();
                (shape, shape.centre(), mover.view(&solids))
            }
        }
    }
}

impl Events {
    fn compare(&mut self) {
        let Self { touches, list, found, .. } = self;
        // The hardest point comes first. The rest of the key leaves the sort no ties to settle.
        found.sort_unstable_by_key(|it| {
            let place = [it.point, it.normal].map(|vector| vector.to_array().map(f32::to_bits));
            (it.touch, Reverse([it.impulse, it.speed].map(f32::to_bits)), place)
        });
        list.clear();
        let has_ended = |touch: &&Touch| found.binary_search_by_key(*touch, |it| it.touch).is_err();
        list.extend(touches.iter().filter(has_ended).map(|&it| Found::bare(it).event(false)));
        let each_touch = || found.chunk_by(|a, b| a.touch == b.touch);
        for points in each_touch().filter(|it| touches.binary_search(&it[0].touch).is_err()) {
            let solved = points.iter().filter(|it| it.is_solved).map(|it| it.impulse).sum();
            list.push(Found { impulse: max(solved, points[0].impulse), ..points[0] }.event(true));
        }
        touches.clear();
        touches.extend(each_touch().map(|points| points[0].touch));
    }

    pub fn save(&self, out: &mut Writer) {
        out.count(self.touches.len());
        for &Touch { actor, against, collider, kind } in &self.touches {
            let (is_a_player, key) = match actor {
                Actor::Player(id) => (true, id.0),
                Actor::Mover(id) => (false, id.0),
            };
            let kinds = [kind == TouchKind::Beside, kind == TouchKind::Sensed];
            out.flags([is_a_player, against != Against::Map, kinds[0], kinds[1]]);
            key.save(out);
            if let Against::Body(body) = against {
                body.0.save(out);
                out.whole(collider.unwrap_or_default().0);
            }
        }
    }

    pub fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let touches = if from.version() == 1 { Vec::new() } else { from.list(load_touch)? };
        require(touches.is_sorted_by(|a, b| a < b), "order of touches")?;
        Ok(Self { touches, ..Self::default() })
    }
}

fn load_touch(from: &mut Reader) -> Result<Touch, SnapshotError> {
    let ([is_a_player, is_a_body, is_beside, is_sensed], key) = (from.flags()?, Key::load(from)?);
    let actor = if is_a_player { Actor::Player(PlayerId(key)) } else { Actor::Mover(MoverId(key)) };
    let (against, collider) = match is_a_body {
        true => (Against::Body(BodyId(Key::load(from)?)), Some(ColliderId(from.whole()?))),
        false => (Against::Map, None),
    };
    let kind = match (is_beside, is_sensed) {
        (false, false) => TouchKind::Underfoot,
        (true, false) => TouchKind::Beside,
        (false, true) => TouchKind::Sensed,
        (true, true) => return Err(SnapshotError::Malformed("kind of touch")),
    };
    Ok(Touch { actor, against, collider, kind })
}
