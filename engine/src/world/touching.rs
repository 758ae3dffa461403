//! What a body is touching now.

use glam::Vec3;

use super::motion::Moving;
use super::{Against, World};
use crate::body::{BodyId, BodyKind, ColliderId};
use crate::collision::{Builder, Contact, Manifolds, MotionBound, Partner};
use crate::error::Error;
use crate::tolerance::TOUCH_ENDS;

/// A point at which a body touches something, from [`World::contacts_of`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact {
    /// What it touches.
    pub against: Against,
    /// With which of its colliders.
    pub collider: ColliderId,
    /// Which of the other body's, if it is against one.
    pub other_collider: Option<ColliderId>,
    /// Where.
    pub point: Vec3,
    /// The way that the body is pushed there.
    pub normal: Vec3,
    /// The gap, which is negative for an overlap.
    pub separation: f32,
    /// The steady load along the normal, in newtons. It is known only while the contact is awake.
    pub force: Option<f32>,
}

impl World {
    /// Where a body touches the map and other bodies as they now stand, awake or asleep. Only a pair
    /// with a dynamic body in it touches, and the map comes first.
    pub fn contacts_of(&self, id: BodyId) -> Result<Vec<BodyContact>, Error> {
        let (body, mut near, mut found) = (self.body(id)?, Vec::new(), Vec::new());
        if body.is_dynamic() {
            self.gather([id; 2], id, &mut found);
        }
        self.bodies.list_near(&body.bounds().grown(2.0 * TOUCH_ENDS as f32), &mut near);
        for index in near.into_iter().filter(|&index| index != id.index()) {
            let (other, its_id) = (self.bodies.at(index), self.bodies.id(index));
            let meets = body.colliders.may_meet(&other.colliders) && !body.passes_through(index);
            if meets && (body.is_dynamic() || other.is_dynamic()) {
                let first = if body.kind == BodyKind::Fixed { its_id } else { id };
                self.gather([first, its_id], id, &mut found);
            }
        }
        found.sort_by_key(|it| it.against);
        Ok(found)
    }

    /// The points that `asker` has a part in, of the contact `between` two bodies, or one and the ground.
    fn gather(&self, between: [BodyId; 2], asker: BodyId, found: &mut Vec<BodyContact>) {
        let kept = self.contacts.recall(between, &mut 0);
        let between = kept.map_or(between, |it| it.between);
        let [first, second] = between.map(|id| self.bodies.at(id.index()));
        let (partner, base) = match between[0] == between[1] {
            true => (Partner::Ground(self.bodies.ground(&self.map)), Moving::STILL),
            false => (Partner::Body(second), Moving::new(second, glam::DVec3::ZERO)),
        };
        let pose = Moving::new(first, glam::DVec3::ZERO).seen_from(&base);
        let (mut manifolds, slack) = (Manifolds::default(), TOUCH_ENDS);
        let motion = MotionBound { slack, ..MotionBound::NONE };
        let now = Contact::find(
            (first, partner),
            &pose,
            motion,
            (&mut Builder::default(), &mut manifolds),
        );
        if let Some(kept) = kept {
            let old = manifolds.copy(self.contacts.stores.at(kept.store), &kept.contact.patches);
            manifolds.hand_over(old, &now.patches, first.colliders.reach as f32);
        }
        let axes = base.rigid.frame.axes;
        for patch in &manifolds.patches[now.patches] {
            let points = manifolds.points[patch.points.clone()].iter();
            for point in points.filter(|it| f64::from(it.separation) <= slack) {
                let other = point.fixed.map(|index| self.bodies.id(index));
                let other = other.or((between[0] != between[1]).then_some(between[1]));
                let collider = |id: BodyId, side: usize| {
                    (id, self.bodies.at(id.index()).colliders()[usize::from(point.parts[side])].id)
                };
                let (pushed, other) = (collider(between[0], 0), other.map(|id| collider(id, 1)));
                let (own, other, sense) = match other {
                    _ if pushed.0 == asker => (pushed, other, 1.0),
                    Some(other) if other.0 == asker => (other, Some(pushed), -1.0),
                    _ => continue,
                };
                found.push(BodyContact {
                    against: other.map_or(Against::Map, |it| Against::Body(it.0)),
                    collider: own.1,
                    other_collider: other.map(|it| it.1),
                    point: (first.centre() + axes * point.arm.as_dvec3()).as_vec3(),
                    normal: (axes * patch.normal.as_dvec3() * sense).as_vec3(),
                    separation: point.separation,
                    force: kept.map(|_| point.force),
                });
            }
        }
    }
}
