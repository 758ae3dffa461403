//! Movers: cheap boxes for crowds and projectiles, in the same world as the bodies.

mod crowd;
mod eject;
mod grid;
mod motion;
mod mover;
mod nearby;
mod saved;

use glam::{DVec3, Vec3};

pub(crate) use crowd::Member;
pub(crate) use motion::WALKABLE;
pub use mover::{Mover, MoverDef, MoverId, MoverKind};

use crate::body::{Body, BodyId};
use crate::error::{Error, each_within};
use crate::geometry::{AxisBox, Gap};
use crate::limits::{MAX_HALF_SIZE, MAX_MOVERS};
use crate::math::Frame;
use crate::slots::Slots;
use crate::solids::{Obstacle, Solids};
use crate::tolerance::MOVER_SKIN;
use crate::world::{Pusher, World};
use crowd::Crowd;
use motion::Motion;
use nearby::{Nearby, Patch};

#[derive(Clone, Debug, Default)]
pub(crate) struct Movers {
    all: Slots<Mover>,
    scratch: Scratch,
}

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Default)]
struct Scratch {
    obstacles: Vec<Obstacle>,
    /// By the index of a mover.
    patches: Vec<Patch>,
    /// The index of each mover that stands on a body which can move, and that body as the tick began.
    aboard: Vec<(u32, BodyId, Frame)>,
    crowd: Crowd,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Scratch").finish_non_exhaustive()
    }
}

fn stale(id: MoverId) -> Error {
    Error::StaleHandle { what: "mover", index: id.index() }
}

/// A loose body that is not twice as wide as the mover's sole carries nothing.
fn carries(deck: &Body, mover: &Mover) -> bool {
    !deck.is_dynamic() || deck.colliders.reach >= 2.0 * mover.shape().half.with_y(0.0).length()
}

impl Movers {
    pub fn add(&mut self, def: &MoverDef) -> Result<MoverId, Error> {
        if self.all.len() >= MAX_MOVERS {
            return Err(Error::TooMany { what: "movers", limit: MAX_MOVERS });
        }
        Ok(MoverId(self.all.insert(Mover::new(def)?)))
    }

    pub fn remove(&mut self, id: MoverId) -> Result<(), Error> {
        self.all.remove(id.0).ok_or_else(|| stale(id))?;
        for (_, rider) in self.all.iter_mut() {
            rider.seat.take_if(|(carrier, _)| *carrier == id);
        }
        Ok(())
    }

    pub fn get(&self, id: MoverId) -> Result<&Mover, Error> {
        self.all.get(id.0).ok_or_else(|| stale(id))
    }

    pub fn get_mut(&mut self, id: MoverId) -> Result<&mut Mover, Error> {
        self.all.get_mut(id.0).ok_or_else(|| stale(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = (MoverId, &Mover)> {
        self.all.iter().map(|(key, mover)| (MoverId(key), mover))
    }

    /// A mover's seat, its carrier's, and so on down to one that goes by itself.
    fn seats(&self, rider: &Mover) -> impl Iterator<Item = (MoverId, Vec3)> {
        let next = |&(carrier, _): &(MoverId, Vec3)| self.all.get(carrier.0)?.seat;
        // A game can make a ring by assigning one mover over another.
        std::iter::successors(rider.seat, next).take(self.all.len())
    }

    /// The mover that takes this one along: itself, unless it rides.
    pub fn leader(&self, id: MoverId, mover: &Mover) -> MoverId {
        self.seats(mover).last().map_or(id, |(leader, _)| leader)
    }

    pub fn attach(&mut self, rider: MoverId, carrier: MoverId, offset: Vec3) -> Result<(), Error> {
        each_within("a rider's offset", offset, 2.0 * MAX_HALF_SIZE)?;
        if rider == carrier || self.seats(self.get(carrier)?).any(|(below, _)| below == rider) {
            return Err(Error::RidesItself);
        }
        let rider = self.get_mut(rider)?;
        (rider.seat, rider.grounded, rider.struck) = (Some((carrier, offset)), false, None);
        Ok(())
    }

    pub fn detach(&mut self, rider: MoverId) -> Result<(), Error> {
        self.get_mut(rider)?.seat = None;
        Ok(())
    }

    pub fn eject(&mut self, id: MoverId, solids: &Solids<'_>) -> Result<bool, Error> {
        let mover = self.get_mut(id)?;
        Ok(mover.seat.is_none() && mover.eject(&mover.view(solids)))
    }

    /// Moves each as if it were alone.
    pub fn step(&mut self, world: &World) {
        let Scratch { obstacles: list, patches, aboard, .. } = &mut self.scratch;
        list.clear();
        patches.clear();
        aboard.clear();
        for (index, mover) in self.all.iter_mut() {
            patches.resize_with(index as usize + 1, Patch::default);
            if mover.seat.is_none() {
                let (solids, patch) = (mover.view(&world.solids()), &mut patches[index as usize]);
                let Some(id) = mover.step(world.settings(), Nearby { solids, list, patch }) else {
                    continue;
                };
                let deck = world.bodies.at(id.index());
                aboard.extend(deck.can_move().then(|| (index, id, deck.frame())));
            }
        }
    }

    /// The walkers as bodies feel them. What one stands on feels nothing, if it could carry it. It must follow
    /// [`step`](Self::step).
    pub fn walls(&self, world: &World, rides: bool) -> impl Iterator<Item = (MoverId, Pusher)> {
        let mut aboard = self.scratch.aboard.iter().peekable();
        self.iter().filter_map(move |(id, mover)| {
            let deck = aboard.next_if(|it| it.0 == id.index()).map(|it| it.1);
            let deck = deck.filter(|it| carries(world.bodies.at(it.index()), mover));
            let body = deck.map(|it| world.bodies.at(it.index()));
            let carried = body.filter(|_| rides).map_or(Vec3::ZERO, |it| {
                it.velocity() + it.spin().cross((mover.sole() - it.centre()).as_vec3())
            });
            let stride = ((mover.position - mover.came_from) / world.settings().dt()).as_vec3();
            let wall = || Pusher::wall(mover.shape(), [stride, carried], mover.filter());
            mover.joins_the_crowd().then(|| (id, wall().passing([None, deck])))
        })
    }

    /// Once the bodies have stepped: takes movers along with those that they stand on, if they
    /// `ride`, and before the kinematic ones that went through where they stand.
    pub fn follow_bodies(&mut self, world: &World, rides: bool) {
        let Scratch { obstacles: list, aboard, .. } = &mut self.scratch;
        let is_swept = self.all.len() > 0 && world.bodies.has_a_kinematic_under_way();
        if !is_swept && (aboard.is_empty() || !rides) {
            return;
        }
        let mut aboard = aboard.iter().filter(|_| rides).peekable();
        for (index, mover) in self.all.iter_mut().filter(|(_, it)| it.seat.is_none()) {
            let (solids, mut shape) = (mover.view(&world.solids()), mover.shape());
            let mut drift = |shape: &mut AxisBox, solids, by: DVec3| {
                list.clear();
                let nearby = Nearby { solids, list, patch: &mut Patch::default() };
                let mut motion = Motion { shape: *shape, nearby };
                motion.drift(by);
                motion.shape.centre - std::mem::replace(shape, motion.shape).centre
            };
            let mut others = solids;
            if let Some(&(_, deck, was)) = aboard.next_if(|it| it.0 == index)
                && carries(world.bodies.at(deck.index()), mover)
            {
                let (sole, body) = (mover.sole(), world.bodies.at(deck.index()));
                let ride = body.frame().world_point(was.local_point(sole)) - sole;
                others = solids.ignoring(deck);
                drift(&mut shape, others, ride);
                // A loose deck does not feel it, and may tumble into its side or wedge it against a wall.
                let is_in_its_side = |gap: &Gap| gap.distance < 0.0 && gap.normal.y < WALKABLE;
                if body.is_dynamic()
                    && let Some(gap) = body.gap_from(&shape.convex()).filter(is_in_its_side)
                {
                    drift(&mut shape, others, gap.normal * (MOVER_SKIN - gap.distance));
                }
            }
            if is_swept && mover.kind != MoverKind::Sensor {
                others.sweep_past(shape.convex(), world.settings().dt(), |body, by| {
                    // It cannot push a dynamic body away, so one must not hold it in the other's path.
                    drift(&mut shape, solids.ignoring(body).without_dynamic(), by)
                });
            }
            mover.position = shape.centre;
        }
    }

    /// Parts the walkers, and `players` with them. It must follow [`step`](Self::step).
    pub fn separate(
        &mut self,
        solids: &Solids<'_>,
        players: &[Member],
        mut shove_player: impl FnMut(u32, DVec3) -> DVec3,
    ) {
        let Scratch { obstacles: list, patches, crowd, .. } = &mut self.scratch;
        let walkers = self.all.iter().filter(|(_, mover)| mover.joins_the_crowd());
        crowd.members.clear();
        crowd.members.extend(walkers.map(|(key, it)| {
            Member::new(it.came_from, it.shape(), it.push_mass, key.index, false)
        }));
        crowd.members.extend(players);
        crowd.separate(|member, shove| {
            if member.is_player {
                member.shape.centre = shove_player(member.index, shove);
                return;
            }
            let solids = self.all[member.index].view(solids);
            let nearby = Nearby { solids, list, patch: &mut patches[member.index as usize] };
            let mut motion = Motion { shape: member.shape, nearby };
            motion.glide(shove);
            (member.shape, member.clearing) = (motion.shape, motion.nearby.clearing(&motion.shape));
        });
        for member in crowd.members.iter().filter(|member| !member.is_player) {
            self.all[member.index].position = member.shape.centre;
        }
    }

    /// Puts each rider on its seat, whatever is there.
    pub fn pin_riders(&mut self) {
        for index in 0..self.scratch.patches.len() as u32 {
            let Some(rider) = self.all.get(self.all.key(index)) else { continue };
            let from_leader = |(_, sum), (carrier, offset)| (Some(carrier), sum + offset);
            let (leader, offset) = self.seats(rider).fold((None, Vec3::ZERO), from_leader);
            if let Some(leader) = leader.and_then(|leader: MoverId| self.all.get(leader.0)) {
                let (position, velocity) = (leader.position + offset.as_dvec3(), leader.velocity);
                let rider = &mut self.all[index];
                (rider.came_from, rider.position) = (rider.position, position);
                rider.velocity = velocity;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use crate::{Filter, PlayerSettings, Server};

    fn server_with<const N: usize>(defs: [MoverDef; N]) -> (Server, [MoverId; N]) {
        let mut server = Server::new(world_of(&[floor()], &[]), PlayerSettings::default()).unwrap();
        let ids = defs.map(|def| server.add_mover(&def).unwrap());
        (server, ids)
    }

    fn walker() -> MoverDef {
        MoverDef::new(Vec3::ONE).position(Vec3::Y)
    }

    #[test]
    fn a_rider_is_let_go_by_a_detach_or_by_the_removal_of_its_own_carrier() {
        let (mut server, [a, b, c, d]) = server_with([(); 4].map(|()| walker()));
        for (rider, carrier) in [(a, b), (b, c), (d, c)] {
            server.attach(rider, carrier, Vec3::Y * 8_192.0).unwrap();
        }
        assert_eq!(
            [c, a].map(|carrier| server.attach(c, carrier, Vec3::Y)),
            [Err(Error::RidesItself), Err(Error::RidesItself)]
        );
        server.restore(&server.snapshot()).unwrap();
        server.remove_mover(b).unwrap();
        assert!(server.mover(b).is_err() && MoverId::from_bits(d.to_bits()) == d);
        assert_eq!([a, d].map(|id| server.mover(id).unwrap().carrier()), [None, Some(c)]);
        server.detach(d).unwrap();
        assert_eq!(server.mover(d).unwrap().carrier(), None);
    }

    #[test]
    fn a_mover_is_as_it_was_described_and_last_set() {
        let def = MoverDef::new(Vec3::splat(8_192.0))
            .step_height(0.1)
            .meets(Filter::MAP)
            .position(Vec3::X);
        let mut mover = Mover::new(&def).unwrap();
        assert_eq!((mover.step_height, mover.meets, mover.came_from), (0.1, Filter::MAP, DVec3::X));
        mover.set_position(Vec3::Z).unwrap();
        mover.set_velocity(Vec3::ONE).unwrap();
        mover.steer(glam::Vec2::new(2.0, 3.0)).unwrap();
        assert_eq!((mover.position(), mover.velocity()), (Vec3::Z, Vec3::new(2.0, 1.0, 3.0)));
    }

    #[test]
    fn a_mover_that_came_from_too_far_is_not_restored() {
        let (mut server, [id]) = server_with([walker()]);
        server.mover_mut(id).unwrap().came_from = DVec3::X * 2e12;
        assert!(server.restore(&server.snapshot()).is_err());
    }

    #[test]
    fn a_server_prints_without_its_scratch() {
        assert_eq!(format!("{:?}", server_with([]).0).matches("Scratch { .. }").count(), 2);
    }
}
