//! Contact points, gathered into patches that share a normal.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::geometry::{Convex, Solid};
use crate::math::across;
use crate::shape::Material;
use crate::tolerance::{ARRIVED, COPLANAR, LEVEL_CAP, SAME_POINT, UPRIGHT};

/// How to find a contact's place on a body again once the body has turned.
///
/// On a round surface the contact does not ride with the material. It is `offset`, which does,
/// plus `ball` along the normal, plus `rim` along the part of the normal that is square to the axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Anchor {
    /// From the body's centre, in world axes, at the start of the tick.
    pub offset: Vec3,
    pub ball: f32,
    pub rim: f32,
}

impl Anchor {
    pub const CENTRE: Self = Self { offset: Vec3::ZERO, ball: 0.0, rim: 0.0 };

    /// For `point` on the surface of `shape`, which touches something in the direction `toward`.
    pub fn on(
        shape: &Convex,
        point: DVec3,
        toward: DVec3,
        is_on_a_floor: impl Fn() -> bool,
    ) -> Self {
        let offset = point - shape.centre();
        let (offset, ball, rim) = match shape {
            Convex::Round(round) => (offset - toward * round.radius, round.radius, 0.0),
            Convex::Cuboid(_) | Convex::Hull(_) => (offset, 0.0, 0.0),
            Convex::Cylinder(cylinder) => {
                let (radial, lean) =
                    (across(offset, cylinder.axis()), across(toward, cylinder.axis()));
                let tilt = lean.length();
                let is_farthest =
                    tilt > UPRIGHT && radial.dot(lean) >= tilt * (cylinder.radius - ARRIVED);
                // A nearly level cap's low point races round its rim, and only a floor is there to meet it.
                if is_farthest && (tilt > LEVEL_CAP || is_on_a_floor()) {
                    (offset - radial, 0.0, cylinder.radius)
                } else {
                    (offset, 0.0, 0.0)
                }
            }
        };
        Self { offset: offset.as_vec3(), ball: ball as f32, rim: rim as f32 }
    }
}

/// What a point is against, where the map and the static bodies share one contact.
#[derive(Clone, Copy, Debug, Default)]
pub enum Source {
    Face(u32),
    /// One that the point will come over during the tick.
    FaceAhead(u32),
    /// By its face, and its place in that.
    Edge(u32, u8),
    Body(u32),
    /// A bound, or the partner of a pair.
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Point {
    pub anchors: [Anchor; 2],
    /// On the first body's surface, from its centre.
    pub arm: Vec3,
    pub separation: f32,
    /// Along the normal, in one substep: the first guess before solving, and the result after.
    pub impulse: f32,
    pub source: Source,
}

/// What became of a [`Point`]: its impulse over the whole tick, and its arm and gap at the end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub load: f32,
    pub arm: Vec3,
    pub separation: f32,
}

impl Point {
    pub const fn new(anchors: [Anchor; 2], arm: Vec3, separation: f64) -> Self {
        Self { anchors, arm, separation: separation as f32, impulse: 0.0, source: Source::Other }
    }

    /// For a `corner` of `shape` that is `height` over something flat that never moves.
    pub fn over_plane(shape: &Convex, corner: DVec3, normal: DVec3, height: f64) -> Self {
        let anchors = [Anchor::on(shape, corner, -normal, || true), Anchor::CENTRE];
        Self::new(anchors, (corner - shape.centre()).as_vec3(), height)
    }
}

/// Points with one normal and one material. Friction acts on the patch as a whole.
#[derive(Clone, Debug)]
pub struct Patch {
    pub normal: Vec3,
    pub material: Material,
    pub points: Range<usize>,
    pub grip: Grip,
}

/// Friction's impulses on the first body in one substep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Grip {
    /// Across the normal.
    pub drag: Vec3,
    /// About the normal.
    pub twist: f32,
    /// Against rolling, about an axis across the normal.
    pub brake: Vec3,
}

impl Grip {
    pub const NONE: Self = Self { drag: Vec3::ZERO, twist: 0.0, brake: Vec3::ZERO };
}

/// All the patches of a tick. Points are added in any order, one contact at a time.
#[derive(Clone, Debug, Default)]
pub struct Manifolds {
    pub patches: Vec<Patch>,
    pub points: Vec<Point>,
    /// One for each point once it is solved, but only if events need them.
    pub outcomes: Vec<Outcome>,
    /// The points of the contact being built, each with its patch.
    pending: Vec<(usize, Point)>,
    finished_patches: usize,
    /// What the points now being added are marked with.
    pub source: Source,
}

impl Manifolds {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.points.clear();
        self.outcomes.clear();
        self.finished_patches = 0;
    }

    /// Enough for so many `bodies` on rough ground, so that it seldom has to grow.
    pub fn make_room(&mut self, bodies: usize) {
        self.patches.reserve(8 * bodies + 32);
        self.points.reserve(16 * bodies + 64);
        self.pending.reserve(64);
    }

    /// Of two points at one place in a patch, the deeper stays.
    pub fn add(&mut self, normal: DVec3, material: Material, point: Point) {
        let point = Point { source: self.source, ..point };
        let patch = self.patch_for(normal.as_vec3(), material);
        let is_twin = |other: &Point| {
            other.arm.distance_squared(point.arm) <= (SAME_POINT * SAME_POINT) as f32
        };
        match self.pending.iter_mut().find(|(theirs, other)| *theirs == patch && is_twin(other)) {
            Some((_, twin)) if point.separation < twin.separation - ARRIVED as f32 => *twin = point,
            Some((_, twin)) => {
                if let (Source::FaceAhead(_), Source::Face(_)) = (twin.source, point.source) {
                    twin.source = point.source;
                }
            }
            None => self.pending.push((patch, point)),
        }
    }

    /// Sharing a patch is what makes a floor of many triangles act as one face.
    fn patch_for(&mut self, normal: Vec3, material: Material) -> usize {
        let is_same = |patch: &Patch| {
            patch.material == material
                && patch.normal.distance_squared(normal) <= (COPLANAR * COPLANAR) as f32
        };
        (self.finished_patches..self.patches.len())
            .find(|&index| is_same(&self.patches[index]))
            .unwrap_or_else(|| {
                self.patches.push(Patch { normal, material, points: 0..0, grip: Grip::NONE });
                self.patches.len() - 1
            })
    }

    /// How many points the contact being built has so far.
    pub fn pending_points(&self) -> usize {
        self.pending.len()
    }

    /// Drops each point of the contact being built that a point of another patch hides, by the
    /// test that `test_for` gives it. Both come with their normals. A dropped point hides nothing.
    pub fn drop_pending<Test: Fn(DVec3, &Point) -> bool>(
        &mut self,
        test_for: impl Fn(DVec3, &Point) -> Test,
    ) {
        if self.patches.len() - self.finished_patches < 2 {
            return;
        }
        let normal = |patch: usize| self.patches[patch].normal.as_dvec3();
        for place in (0..self.pending.len()).rev() {
            let (patch, point) = &self.pending[place];
            let mut others = self.pending.iter().filter(|(other, _)| other != patch);
            let is_hidden_by = test_for(normal(*patch), point);
            if others.any(|(other, by)| is_hidden_by(normal(*other), by)) {
                self.pending.remove(place);
            }
        }
    }

    /// Adds a whole contact of `from`, with a change to each normal and to each point, which comes
    /// with its old normal.
    #[inline]
    pub fn copy(
        &mut self,
        from: &Self,
        patches: Range<usize>,
        new_normal: impl Fn(Vec3) -> Vec3,
        new_point: impl Fn(Vec3, &Point) -> Point,
    ) -> Range<usize> {
        for patch in &from.patches[patches] {
            let (first, points) = (self.points.len(), &from.points[patch.points.clone()]);
            self.points.extend(points.iter().map(|point| new_point(patch.normal, point)));
            let (normal, points) = (new_normal(patch.normal), first..self.points.len());
            self.patches.push(Patch { normal, points, ..*patch });
        }
        std::mem::replace(&mut self.finished_patches, self.patches.len())..self.patches.len()
    }

    /// Adds all of `other`, and returns how many places its patches have moved.
    #[cfg(feature = "parallel")]
    pub fn append(&mut self, other: &Self) -> usize {
        self.copy(other, 0..other.patches.len(), |normal| normal, |_, point| *point).start
    }

    /// Ends a contact and returns its patches, if it has any.
    pub fn finish(&mut self) -> Option<Range<usize>> {
        let first_patch = self.finished_patches;
        if first_patch == self.patches.len() {
            return None;
        }
        for index in first_patch..self.patches.len() {
            let first = self.points.len();
            self.points.extend(
                self.pending.iter().filter(|(patch, _)| *patch == index).map(|(_, point)| *point),
            );
            if self.points.len() > first {
                self.patches.swap(self.finished_patches, index);
                self.patches[self.finished_patches].points = first..self.points.len();
                self.finished_patches += 1;
            }
        }
        self.pending.clear();
        self.patches.truncate(self.finished_patches);
        (first_patch < self.finished_patches).then_some(first_patch..self.finished_patches)
    }
}

#[cfg(test)]
mod tests;
