//! Linking a body that has left its foreseen path with whatever it may have met there.

use super::{Pair, Pairs, Start, can_meet, in_order};
use crate::body::Body;
use crate::collision::{MotionBound, Pose, may_meet};
use crate::math::{Frame, min};
use crate::world::Bodies;
use crate::world::contacts::{Contacts, rank};
use crate::world::motion::Path;

/// The most places along their ways at which two bodies are tried.
const MOST_PLACES: f64 = 16.0;

impl Pairs {
    /// Takes the `path` that the body in a slot did follow. `has_strayed` if that was not foreseen.
    pub fn learn(&mut self, bodies: &mut Bodies, slot: usize, path: Path, has_strayed: bool) {
        self.starts[slot].path = path;
        if has_strayed {
            self.envelopes[slot] =
                self.envelopes[slot].union(path.bounds(self.starts[slot].bounds));
            bodies.broad.cover(
                bodies.awake[slot],
                self.to_search(self.envelopes[slot]),
                path.travel.as_vec3(),
            );
        }
    }

    /// Links each of the bodies in `strays` with whatever it may have met unawares, and tells `redo`
    /// of both. `was_stepped` says whether an island knew of the pair at a place in the list.
    pub fn link_strays(
        &mut self,
        strays: &[usize],
        (bodies, contacts): (&mut Bodies, &Contacts),
        was_stepped: impl Fn(usize) -> bool,
        ends_in_a_heap: impl Fn([usize; 2]) -> Option<[Pose; 2]>,
        mut redo: impl FnMut(usize),
    ) {
        let (known, mut nearby) = (self.list.len(), std::mem::take(&mut self.nearby));
        bodies.broad.list_neighbours(&[]);
        for &slot in strays.iter().filter(|&&slot| !self.starts[slot].is_swamped) {
            let (index, own) = (bodies.awake[slot], self.starts[slot]);
            let others =
                bodies.list_round(index, &self.to_search(self.envelopes[slot]), &mut nearby);
            for &other in others.iter().filter(|&&other| bodies.can_be_paired(other)) {
                let (body, partner) = (bodies.at(index), bodies.at(other));
                let their_slot = bodies.slot_of(other);
                if other == index
                    || their_slot.and_then(|it| self.starts.get(it)).is_some_and(|it| it.is_swamped)
                    || !self.envelope_of(bodies, other).overlaps(&self.envelopes[slot])
                    || !can_meet(bodies, [index, other])
                {
                    continue;
                }
                let place = self.list[..known]
                    .binary_search_by_key(&rank([index, other]), |pair| rank(pair.indices));
                if place.is_ok_and(&was_stepped) {
                    continue;
                }
                let theirs = self.start_of(bodies, other);
                let stray =
                    own.path.stray + if their_slot.is_some() { theirs.path.stray } else { 0.0 };
                let motion =
                    MotionBound { travel: own.path.travel - theirs.path.travel, slack: stray };
                let frames = [&own.moving.rigid.frame, &theirs.moving.rigid.frame];
                if !may_meet([body, partner], frames, motion) {
                    continue;
                }
                if let Some(ends) = their_slot.and_then(|it| ends_in_a_heap([slot, it]))
                    && only_grazed([body, partner], [&own, &theirs], ends, motion)
                {
                    continue;
                }
                match place {
                    Ok(place) => self.list[place].is_linked = true,
                    Err(_) => {
                        let first = in_order([(index, &own.moving), (other, &theirs.moving)])[0];
                        let sides = if first == index { [&own, &theirs] } else { [&theirs, &own] };
                        self.list.push(Pair { is_linked: true, ..Pair::apart(sides) });
                    }
                }
                [Some(slot), their_slot.filter(|_| partner.is_dynamic())]
                    .into_iter()
                    .flatten()
                    .for_each(&mut redo);
            }
        }
        self.nearby = nearby;
        for pair in self.list.iter().filter(|pair| pair.is_linked) {
            pair.indices.into_iter().for_each(|index| self.wake(bodies, index));
        }
        self.search(bodies, contacts);
    }
}

/// Whether two bodies are apart at their `ends`, and at places on the way there that are too close together
/// for one to pass through the other. Such a graze is not worth stepping a heap again.
fn only_grazed(
    bodies: [&Body; 2],
    starts: [&Start; 2],
    ends: [Pose; 2],
    motion: MotionBound,
) -> bool {
    let [a, b] = starts.map(|it| &it.moving);
    let way = motion.travel.length() + motion.slack;
    let places = (way / (2.0 * min(a.inner_radius, b.inner_radius))).floor() + 1.0;
    // The ends do not tell how a body has turned, if that may be far.
    let is_known = places == 1.0 || starts.iter().all(|it| it.path.stray < it.moving.reach);
    let are_apart = |place: u32| {
        let share = f64::from(place) / places;
        let frames = [0, 1].map(|side| {
            let (start, end) = (&starts[side].moving, ends[side]);
            let rotation = start.rigid.rotation.lerp(end.rotation, share);
            Frame::new(start.centre().lerp(end.position, share), rotation)
        });
        !may_meet(bodies, frames.each_ref(), MotionBound::NONE)
    };
    is_known && places <= MOST_PLACES && (1..=places as u32).rev().all(are_apart)
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use crate::testing::*;
    use crate::{BodyDef, Shape};

    /// The pellet lies under a leaning plank, until a club knocks it into that.
    #[test]
    fn a_heap_is_stepped_once_though_it_throws_a_body_at_one_that_is_close() {
        let block = BodyDef::new(Shape::cuboid(Vec3::ONE).unwrap());
        let at = |index: u8| Vec3::new((index % 12).into(), -0.6, (index / 12).into());
        let mut bodies = Vec::from_iter((0..144).map(|it| block.clone().position(at(it))));
        let (ball, plank) = (Shape::sphere(0.1).unwrap(), Vec3::new(0.1, 1.0, 0.8));
        let club = BodyDef::new(ball.clone()).mass(50.0).velocity(Vec3::Z * 45.0);
        let plank = BodyDef::new(Shape::cuboid(plank).unwrap()).rotation(turn(DVec3::Z, 0.8));
        bodies.extend([
            BodyDef::new(ball).mass(0.1),
            club.position(Vec3::new(-0.1415, 0.0, -0.1415)),
            plank.position(Vec3::new(0.05, 0.35, 0.3)),
        ]);
        let mut world = world_of(&[], &bodies);
        // Work is counted by thread, so the tick must stay on this one.
        #[cfg(feature = "parallel")]
        let _pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        assert_work("steps a heap", 1, || world.step());
    }
}
