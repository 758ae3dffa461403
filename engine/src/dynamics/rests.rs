//! Manifolds that are used again while a contact barely moves.
//!
//! A manifold is kept with the pose of the first body, as the second sees it, at which it was found.
//! Until the body has drifted from there, each point only has its separation corrected. The pose
//! alone is state: the manifold follows from it, and is found again after a restore.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::body::{Body, BodyId};
use crate::contact::{Anchor, Manifolds, Point};
use crate::geometry::Convex;
use crate::math::{Frame, rotation};
use crate::slots::Key;
use crate::snapshot::{Reader, SnapshotError, Writer, require};

#[derive(Clone, Debug, Default)]
pub struct Rests {
    /// In order of `between`, once a tick is over.
    list: Vec<Rest>,
    /// In the axes of the second body.
    manifolds: Manifolds,
}

#[derive(Clone, Debug)]
struct Rest {
    /// The same body twice, for one on the map.
    between: [BodyId; 2],
    position: Vec3,
    rotation: Quat,
    /// Empty until they have been found.
    patches: Range<usize>,
}

/// A contact that is almost still.
pub struct Resting<'a> {
    pub between: [BodyId; 2],
    pub first: &'a Body,
    /// The second body's frame and rotation, or the world's.
    pub seen_from: (&'a Frame, Quat),
    /// How far any point of the first may move before the manifold is found again.
    pub allowed: f32,
}

impl Rests {
    pub fn clear(&mut self) {
        self.list.clear();
        self.manifolds.clear();
    }

    pub fn put_in_order(&mut self) {
        self.list.sort_unstable_by_key(|rest| rest.between);
    }

    #[cfg(feature = "parallel")]
    pub fn append(&mut self, other: &Self) {
        let by = self.manifolds.append(&other.manifolds);
        let moved =
            |rest: &Rest| Rest { patches: rest.patches.start + by..rest.patches.end + by, ..*rest };
        self.list.extend(other.list.iter().map(moved));
    }

    /// `cursor` only speeds a search that follows the one before.
    fn find(&self, between: [BodyId; 2], cursor: &mut usize) -> Option<&Rest> {
        let is_before = |rest: &Rest| rest.between < between;
        let is_here = |place: usize| {
            !self.list.get(place).is_some_and(is_before)
                && (place == 0 || self.list.get(place - 1).is_some_and(is_before))
        };
        *cursor = [*cursor + 1, *cursor]
            .into_iter()
            .find(|&place| is_here(place))
            .unwrap_or_else(|| self.list.partition_point(is_before));
        self.list.get(*cursor).filter(|rest| rest.between == between)
    }

    /// Adds the contact to `out`, and keeps it. It comes from `old` if that has it near enough, and
    /// otherwise from `find`, which is given the first shape as the second sees it.
    pub fn carry_over(
        &mut self,
        (old, cursor): (&Self, &mut usize),
        resting: &Resting,
        out: &mut Manifolds,
        find: impl FnOnce(&Convex, &mut Manifolds),
    ) -> Option<Range<usize>> {
        let Resting { between, first, seen_from: (frame, turn), allowed } = *resting;
        let position = frame.local_point(first.position.as_dvec3());
        let rotation = rotation::then(first.rotation, turn.conjugate());
        let drift = |rest: &Rest| {
            (
                (position - rest.position.as_dvec3()).as_vec3(),
                rotation::small_turn(rest.rotation, rotation),
            )
        };
        let reach = first.shape.reach() + first.shape.centre_of_mass().length();
        let is_near = |rest: &&Rest| {
            let (shift, turn) = drift(rest);
            shift.length() + turn.length() * reach <= allowed
        };
        let mut rest = old.find(between, cursor).filter(is_near).cloned().unwrap_or(Rest {
            between,
            position: position.as_vec3(),
            rotation,
            patches: 0..0,
        });
        rest.patches = if rest.patches.is_empty() {
            find(
                &Convex::new(&first.shape, Frame::new(rest.position, rest.rotation)),
                &mut self.manifolds,
            );
            self.manifolds.finish()?
        } else {
            self.manifolds.copy(&old.manifolds, rest.patches, |normal| normal, |_, point| *point)
        };

        let (mut shift, turn) = drift(&rest);
        let centre = first.shape.centre_of_mass();
        if centre != Vec3::ZERO {
            shift += turn.cross(rotation::matrix(rotation) * centre);
        }
        let axes = frame.axes.as_mat3();
        let placed = |normal: Vec3, point: &Point| Point {
            anchors: point.anchors.map(|anchor| Anchor { offset: axes * anchor.offset, ..anchor }),
            arm: axes * point.arm,
            separation: point.separation + normal.dot(shift + turn.cross(point.arm)),
            ..*point
        };
        let patches =
            out.copy(&self.manifolds, rest.patches.clone(), |normal| axes * normal, placed);
        self.list.push(rest);
        Some(patches)
    }

    pub fn save(&self, out: &mut Writer) {
        out.count(self.list.len());
        for rest in &self.list {
            rest.between.iter().for_each(|id| id.0.save(out));
            out.vector(rest.position);
            out.floats(rest.rotation.to_array());
        }
    }

    pub fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let list = from.list(|from| {
            let between = [BodyId(Key::load(from)?), BodyId(Key::load(from)?)];
            let (position, rotation) = (from.vector()?, Quat::from_array(from.floats()?));
            require((rotation::length(rotation) - 1.0).abs() < 1e-5, "rotation")?;
            Ok(Rest { between, position, rotation, patches: 0..0 })
        })?;
        require(list.is_sorted_by(|a, b| a.between < b.between), "order of rests")?;
        Ok(Self { list, manifolds: Manifolds::default() })
    }
}
