//! Manifolds that are used again while a contact barely moves.
//!
//! A manifold is kept with the pose of the first body, as the second sees it, at which it was found.
//! Until the body has drifted from there, each point only has its separation corrected. The pose
//! alone is state: the manifold follows from it, and is found again after a restore.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::body::{Body, BodyId};
use crate::contact::{Anchor, Manifolds, Patch, Point};
use crate::geometry::Convex;
use crate::math::{Columns, Frame, rotation};
use crate::prefetch::prefetch;
use crate::slots::Key;
use crate::snapshot::{Reader, SnapshotError, Writer, require};

#[derive(Clone, Debug, Default)]
pub struct Rests {
    /// In order of `between`, once a tick is over.
    list: Vec<Rest>,
    /// In the axes of the second body. They stay where they are from tick to tick, among some
    /// that are no longer needed.
    kept: Manifolds,
    /// Those found during a tick, until it is over.
    fresh: Manifolds,
}

#[derive(Clone, Debug)]
struct Rest {
    /// The same body twice, for one on the map.
    between: [BodyId; 2],
    position: Vec3,
    rotation: Quat,
    patches: Patches,
}

/// A rest with none is kept too, so that bodies which are all but touching cost little.
#[derive(Clone, Debug)]
enum Patches {
    Unknown,
    Fresh(Range<usize>),
    Kept(Range<usize>),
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

/// Sorts as the pair does, with no branch.
#[inline]
fn rank(between: [BodyId; 2]) -> u128 {
    let [first, second] = between.map(|id| u128::from(id.to_bits().rotate_left(32)));
    (first << 64) + second
}

impl Rests {
    pub fn clear(&mut self) {
        self.list.clear();
        self.fresh.clear();
    }

    pub fn make_room(&mut self, bodies: usize) {
        self.list.reserve(bodies);
        self.kept.make_room(bodies);
        self.fresh.make_room(bodies);
    }

    /// Ends a tick: `old` becomes what this has carried over, and this is left as scratch.
    pub fn replace(&mut self, old: &mut Self) {
        self.list.sort_unstable_by_key(|rest| rank(rest.between));
        let kept_by =
            |rest: &Rest| if let Patches::Kept(kept) = &rest.patches { kept.len() } else { 0 };
        let starts_afresh =
            old.kept.patches.len() > 2 * self.list.iter().map(kept_by).sum::<usize>();
        if starts_afresh {
            std::mem::swap(&mut self.kept, &mut old.kept);
            old.kept.clear();
        }
        for rest in &mut self.list {
            let (from, patches) = match rest.patches.clone() {
                Patches::Fresh(patches) => (&self.fresh, patches),
                Patches::Kept(patches) if starts_afresh => (&self.kept, patches),
                _ => continue,
            };
            rest.patches =
                Patches::Kept(old.kept.copy(from, patches, |normal| normal, |_, point| *point));
        }
        std::mem::swap(&mut self.list, &mut old.list);
    }

    #[cfg(feature = "parallel")]
    pub fn append(&mut self, other: &Self) {
        let by = self.fresh.append(&other.fresh);
        self.list.extend(other.list.iter().cloned().map(|rest| match rest.patches {
            Patches::Fresh(Range { start, end }) => {
                Rest { patches: Patches::Fresh(start + by..end + by), ..rest }
            }
            _ => rest,
        }));
    }

    /// `cursor` only speeds a search that follows the one before.
    fn find(&self, between: [BodyId; 2], cursor: &mut usize) -> Option<&Rest> {
        let is_before = |rest: &Rest| rank(rest.between) < rank(between);
        let is_here = |place: usize| {
            !self.list.get(place).is_some_and(is_before)
                && (place == 0 || self.list.get(place - 1).is_some_and(is_before))
        };
        *cursor = [*cursor + 1, *cursor]
            .into_iter()
            .find(|&place| is_here(place))
            .unwrap_or_else(|| self.list.partition_point(is_before));
        self.prefetch_ahead_of(*cursor);
        self.list.get(*cursor).filter(|rest| rank(rest.between) == rank(between))
    }

    /// A manifold's patch must have come before its points can be asked for.
    #[inline]
    fn prefetch_ahead_of(&self, place: usize) {
        let patch = |ahead: usize| match &self.list[place..].get(ahead)?.patches {
            Patches::Kept(patches) => self.kept.patches.get(patches.start),
            _ => None,
        };
        patch(6).into_iter().for_each(prefetch);
        let points = |patch: &Patch| self.kept.points[patch.points.start..].first_chunk::<2>();
        patch(3).and_then(points).into_iter().for_each(prefetch);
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
        let reach = first.reach + first.shape.centre_of_mass().length();
        let near = old.find(between, cursor).map(|rest| (rest.clone(), drift(rest)));
        let near =
            near.filter(|(_, (shift, turn))| shift.length() + turn.length() * reach <= allowed);
        let (mut rest, (mut shift, turn)) = near.unwrap_or_else(|| {
            let rest =
                Rest { between, position: position.as_vec3(), rotation, patches: Patches::Unknown };
            (rest.clone(), drift(&rest))
        });
        let (from, patches) = match rest.patches.clone() {
            Patches::Kept(patches) => (&old.kept, patches),
            _ => {
                let shape = Convex::new(&first.shape, Frame::new(rest.position, rest.rotation));
                find(&shape, &mut self.fresh);
                let patches = self.fresh.finish().unwrap_or(0..0);
                rest.patches = Patches::Fresh(patches.clone());
                (&self.fresh, patches)
            }
        };
        self.list.push(rest);
        if patches.is_empty() {
            return None;
        }

        let centre = first.shape.centre_of_mass();
        if centre != Vec3::ZERO {
            shift += turn.cross(rotation::matrix(rotation) * centre);
        }
        let axes = Columns::of(frame.axes.as_mat3());
        let placed = |normal: Vec3, point: &Point| {
            let [first, second] = point.anchors;
            Point {
                anchors: [
                    Anchor { offset: axes.times(first.offset), ..first },
                    Anchor { offset: axes.times(second.offset), ..second },
                ],
                arm: axes.times(point.arm),
                separation: point.separation + normal.dot(shift + turn.cross(point.arm)),
                ..*point
            }
        };
        Some(out.copy(from, patches, |normal| axes.times(normal), placed))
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
            Ok(Rest { between, position, rotation, patches: Patches::Unknown })
        })?;
        require(list.is_sorted_by(|a, b| a.between < b.between), "order of rests")?;
        Ok(Self { list, ..Self::default() })
    }
}

#[cfg(test)]
mod tests;
