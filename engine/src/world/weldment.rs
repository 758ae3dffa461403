//! Bodies that are welded together, taken as one rigid body.
//!
//! A light part cannot hold by itself what is meant for the whole: it would pass the limits of speed
//! before its joints had shared that out.

use std::collections::BTreeSet;

use glam::{DMat3, DVec3};

use super::World;
use crate::body::{Body, BodyId};
use crate::math::max;

/// A dynamic body, with all those that unbreakable welds join it to.
pub(crate) struct Weldment {
    first: u32,
    others: BTreeSet<u32>,
    pub mass: f64,
    /// A mean by mass.
    pub gravity_scale: f64,
    /// Its centre of mass, and the velocity of that.
    pub centre: DVec3,
    pub velocity: DVec3,
    /// About that centre, in the world's axes.
    pub inertia: DMat3,
    /// No point of it is further from that centre.
    pub reach: f64,
}

fn inertia_of(body: &Body) -> DMat3 {
    let axes = body.frame().axes;
    axes * body.inertia() * axes.transpose()
}

impl World {
    pub(crate) fn weldment(&self, id: BodyId) -> Weldment {
        let (first, mut others, mut waiting) = (id.index(), BTreeSet::new(), Vec::new());
        let mut next = Some(first);
        while let Some(index) = next {
            let ties = self.bodies.at(index).ties.iter();
            let welds = ties.filter(|tie| self.joints[tie.joint].is_a_lasting_weld());
            let welded = welds.filter_map(|tie| tie.other);
            waiting.extend(
                welded.filter(|&it| {
                    it != first && self.bodies.at(it).is_dynamic() && others.insert(it)
                }),
            );
            next = waiting.pop();
        }
        let bodies = || [&first].into_iter().chain(&others).map(|&it| self.bodies.at(it));
        let mass: f64 = bodies().map(|it| f64::from(it.mass)).sum();
        let mean =
            |of: fn(&Body) -> DVec3| bodies().map(|it| of(it) * (f64::from(it.mass) / mass)).sum();
        let (centre, velocity): (DVec3, DVec3) =
            (mean(Body::centre), mean(|it| it.velocity.as_dvec3()));
        let (mut inertia, mut reach, mut gravity_scale) = (DMat3::ZERO, 0.0, 0.0);
        for body in bodies() {
            let arm = body.centre() - centre;
            let [x, y, z] =
                DVec3::AXES.map(|axis| arm.cross(axis.cross(arm)) * f64::from(body.mass));
            inertia += inertia_of(body) + DMat3::from_cols(x, y, z);
            gravity_scale += f64::from(body.gravity_scale) * (f64::from(body.mass) / mass);
            reach = max(reach, arm.length() + body.colliders.reach);
        }
        Weldment { first, others, mass, gravity_scale, centre, velocity, inertia, reach }
    }
}

impl Weldment {
    pub fn has(&self, id: BodyId) -> bool {
        id.index() == self.first || self.others.contains(&id.index())
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u32> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }

    /// One body's share of a vector and its moment about the centre: what moves it with the rest.
    pub(super) fn share_of(&self, body: &Body, [vector, moment]: [DVec3; 2]) -> [DVec3; 2] {
        if self.others.is_empty() {
            return [vector, moment];
        }
        let turning = self.inertia.inverse() * moment;
        let moving = vector / self.mass + turning.cross(body.centre() - self.centre);
        [moving * f64::from(body.mass), inertia_of(body) * turning]
    }
}
