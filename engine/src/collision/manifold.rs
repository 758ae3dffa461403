//! Contact points, gathered into patches that share a normal, with the loads that they bear.
//!
//! Vectors are in the axes of the second body, or the world's for the ground. So they stay true
//! while two bodies turn together.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::shape::Material;
use crate::solver::Friction;
use crate::tolerance::SAME_NORMAL;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// On the first body's surface, from its centre of mass.
    pub arm: Vec3,
    /// Its place in its patch, as the solver takes it.
    pub lever: Vec2,
    /// The gap where the manifold was found, and where the bodies are now.
    pub found_separation: f32,
    pub separation: f32,
    /// In newtons: the steady load, which is the solver's first guess.
    pub force: f32,
    /// So far in this step.
    pub impulse: f32,
    /// The fixed body that it is on, in a contact with the ground.
    pub fixed: Option<u32>,
    /// The places of its two colliders in their bodies.
    pub parts: [u16; 2],
}

/// Points with one normal and one material. Friction acts on the patch as a whole.
#[derive(Clone, Debug)]
pub struct Patch {
    pub normal: Vec3,
    pub tangent: Vec3,
    /// Its origin, which is its deepest point.
    pub arm: Vec3,
    /// How far the first body has yet to travel to where the points were found.
    pub ahead: Vec3,
    pub material: Material,
    /// Of the round surface that touches. Zero if neither is round, when nothing rolls.
    pub radius: f32,
    /// The radius of the first body's own surface there.
    pub roundness: f32,
    pub points: Range<usize>,
    pub force: Friction,
    pub impulse: Friction,
    /// The friction anchor: how far the surfaces have slipped since they last stuck.
    pub slip: Vec2,
    /// The fastest that a point of it has come in to land during this step.
    pub impact_speed: f32,
}

/// The patches of many contacts. A contact that is found again is added anew, and nothing is
/// taken out until all are.
#[derive(Clone, Debug, Default)]
pub struct Manifolds {
    pub patches: Vec<Patch>,
    pub points: Vec<Point>,
}

impl Manifolds {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.points.clear();
    }

    /// The points of a run of patches lie together.
    #[inline]
    pub fn points_of(&self, patches: &Range<usize>) -> Range<usize> {
        if patches.is_empty() {
            return 0..0;
        }
        self.patches[patches.start].points.start..self.patches[patches.end - 1].points.end
    }

    #[inline]
    pub fn each(
        &self,
        patches: &Range<usize>,
    ) -> impl Iterator<Item = (&Patch, &[Point])> + use<'_> {
        self.patches[patches.clone()].iter().map(|it| (it, &self.points[it.points.clone()]))
    }

    /// Adds a contact of `from`, and returns its new place. The last step's impulses stay behind: no
    /// snapshot holds them, so the next tick must not see them.
    #[inline]
    pub fn copy(&mut self, from: &Self, patches: &Range<usize>) -> Range<usize> {
        let (start, points) = (self.patches.len(), from.points_of(patches));
        let moved = |place: usize| place - points.start + self.points.len();
        self.patches.extend(from.patches[patches.clone()].iter().map(|patch| Patch {
            points: moved(patch.points.start)..moved(patch.points.end),
            impulse: Friction::ZERO,
            impact_speed: 0.0,
            ..*patch
        }));
        self.points
            .extend(from.points[points].iter().map(|point| Point { impulse: 0.0, ..*point }));
        start..self.patches.len()
    }

    /// Gives each load of the `old` patches to the nearest of the `new` points, so that none is
    /// lost when a manifold changes its shape. A turn of the normal counts as a move at `reach`.
    pub fn hand_over(&mut self, old: Range<usize>, new: &Range<usize>, reach: f32) {
        for from in old {
            let (normal, mut heir) = (self.patches[from].normal, None);
            for place in self.patches[from].points.clone() {
                let Point { arm, force, impulse, .. } = self.points[place];
                if force + impulse > 0.0
                    && let Some((patch, point)) = self.nearest(new, normal, arm, reach)
                {
                    self.points[point].force += force;
                    self.points[point].impulse += impulse;
                    heir.get_or_insert(patch);
                }
            }
            if let Some(heir) = heir {
                let Patch { tangent, force, impulse, slip, impact_speed, .. } = self.patches[from];
                let heir = &mut self.patches[heir];
                // The old tangent, turned with the normal, as a complex number in the new ones. If it
                // were only projected, the result would depend on which way it happened to lie.
                let halfway = (normal + heir.normal) / (1.0 + normal.dot(heir.normal));
                let tangent = tangent - halfway * tangent.dot(heir.normal);
                let turn = Vec2::new(
                    tangent.dot(heir.tangent),
                    tangent.dot(heir.normal.cross(heir.tangent)),
                );
                let turned = |it: Friction| Friction {
                    sliding: turn.rotate(it.sliding),
                    rolling: turn.rotate(it.rolling),
                    ..it
                };
                (heir.force, heir.impulse) =
                    (heir.force + turned(force), heir.impulse + turned(impulse));
                (heir.slip, heir.impact_speed) = (turn.rotate(slip), impact_speed);
            }
        }
    }

    fn nearest(
        &self,
        among: &Range<usize>,
        normal: Vec3,
        arm: Vec3,
        reach: f32,
    ) -> Option<(usize, usize)> {
        let mut best = (f32::MAX, None);
        for place in among.clone().filter(|&it| self.patches[it].normal.dot(normal) >= SAME_NORMAL)
        {
            let patch = &self.patches[place];
            let turned = patch.normal.distance_squared(normal) * reach * reach;
            for point in patch.points.clone() {
                let distance = self.points[point].arm.distance_squared(arm) + turned;
                if distance < best.0 {
                    best = (distance, Some((place, point)));
                }
            }
        }
        best.1
    }
}
