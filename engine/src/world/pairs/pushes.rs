//! The bodies that players may touch in a tick.

use glam::Vec3;

use super::{Pairs, Start};
use crate::body::{Body, BodyKind, Collider, Colliders, Surface};
use crate::filter::Filter;
use crate::geometry::{Round, Solid, gap};
use crate::math::max;
use crate::shape::{Form, Material, Shape};
use crate::tolerance::{SKIN, WAKING_SPEED};
use crate::world::Bodies;

/// A player as bodies feel it: an upright capsule that nothing can move, with a limit to its strength.
#[derive(Clone, Copy, Debug)]
pub struct Pusher {
    pub capsule: Round,
    pub velocity: Vec3,
    /// In newtons, on each body.
    pub force: f32,
}

impl Pairs {
    pub(super) fn find_pushes(&mut self, bodies: &mut Bodies, pusher: &Pusher) {
        // The player stops a skin short of what it walks into, so that is where its push begins.
        let (radius, half_length) =
            ((pusher.capsule.radius + SKIN) as f32, 0.5 * pusher.capsule.core.span().y as f32);
        let (material, filter) = (Material::SLIPPERY, Filter::of(Filter::PLAYERS));
        let surface = Surface { material, filter, is_sensor: false };
        let collider = Collider::new(Shape(Form::Round { radius, half_length }), surface);
        let mut player = Body::at_rest(Colliders::plain(collider));
        (player.kind, player.position, player.velocity) =
            (BodyKind::Kinematic, pusher.capsule.centre(), pusher.velocity);
        let Start { bounds, path, .. } = self.begin(&player);
        let (envelope, mut nearby) = (path.bounds(bounds), std::mem::take(&mut self.nearby));
        bodies.list_near(&self.to_search(envelope), &mut nearby);
        for &index in &nearby {
            let body = bodies.at(index);
            let walks_into = || {
                let (capsule, mut is_met) = (player.part(0).shape, false);
                body.each_part(
                    |bounds| bounds.overlaps(&envelope),
                    |part| {
                        let nearest = gap(&part.shape, &capsule, path.travel.length());
                        is_met |= part.collider.blocks(filter)
                            && nearest.normal.dot(path.travel)
                                > max(nearest.distance, WAKING_SPEED * self.dt);
                    },
                );
                is_met
            };
            if body.is_dynamic()
                && body.colliders.may_meet(&player.colliders)
                && self.envelope_of(bodies, index).overlaps(&envelope)
                && (!body.is_asleep() || walks_into())
            {
                bodies.wake(index);
                self.pushes.extend(bodies.slot_of(index).map(|slot| (slot, self.pushers.len())));
            }
        }
        self.nearby = nearby;
        self.pushers.push((player, pusher.force));
        self.admit_woken(bodies);
    }
}
