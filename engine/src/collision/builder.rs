//! Making a manifold of bounded size from the points that the features of two shapes offer.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::{Manifolds, Patch, Point};
use crate::body::{Body, Part};
use crate::geometry::{Convex, Solid};
use crate::math::Frame;
use crate::math::min;
use crate::shape::Material;
use crate::solver::Friction;
use crate::tolerance::{ARRIVED, COPLANAR, FLUSH, PARALLEL, SAME_POINT, UPRIGHT};

/// With more candidates than this, only the deepest in each cell of a grid over the body is kept.
const MOST_CANDIDATES: usize = 48;
/// Cells from the body's centre to its farthest point.
const CELLS: f64 = 6.0;
/// A patch with more points than a cap's 17 keeps the second number of them.
const PATCH_POINTS: [usize; 2] = [17, 12];

/// What a point is against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Face(u32),
    /// One that the point has yet to come over.
    FaceAhead(u32),
    /// By its face, and its place in that.
    Edge(u32, u8),
    Fixed(u32),
    /// The second body of a pair.
    Partner,
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub normal: DVec3,
    pub arm: DVec3,
    pub separation: f64,
    pub ahead: Vec3,
    pub material: Material,
    pub radius: f32,
    pub roundness: f32,
    pub source: Source,
    /// The places of the two colliders in their bodies.
    pub parts: [u16; 2],
    /// Whether it is where a round side crosses a line at a narrow angle.
    pub is_narrow: bool,
}

impl Candidate {
    /// For a `corner` of `shape` that is `height` over something flat.
    pub fn over_plane(
        shape: &Convex,
        corner: DVec3,
        (normal, height): (DVec3, f64),
        material: Material,
        source: Source,
    ) -> Self {
        let (arm, radius) = (corner - shape.centre(), rolling_radius(shape, normal));
        Self {
            normal,
            arm,
            separation: height,
            ahead: Vec3::ZERO,
            material,
            radius,
            roundness: roundness(shape, normal),
            source,
            parts: [0; 2],
            is_narrow: false,
        }
    }

    fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal.distance_squared(other.normal) <= COPLANAR * COPLANAR
    }

    /// How far what it is against lies behind the plane of the `other`'s.
    fn step_from(&self, other: &Self) -> f64 {
        self.separation - other.separation - self.normal.dot(self.arm - other.arm)
    }

    /// Two colliders share one only if they meet one plane together, and it `has_room`.
    fn shares_a_patch_with(&self, other: &Self, has_room: bool) -> bool {
        self.is_parallel_to(other)
            && self.material == other.material
            && (self.parts[0] == other.parts[0]
                || (has_room
                    && self.ahead == other.ahead
                    && self.radius == other.radius
                    && self.step_from(other).abs() <= FLUSH))
    }
}

/// The radius on which `shape` would roll if it were touched along `normal`.
pub fn rolling_radius(shape: &Convex, normal: DVec3) -> f32 {
    match shape {
        Convex::Round(round) => round.radius as f32,
        Convex::Cylinder(it) if it.axis().cross(normal).length_squared() > UPRIGHT * UPRIGHT => {
            it.radius as f32
        }
        _ => 0.0,
    }
}

/// The radius of `shape` where it is touched along `normal`. A rim, like a corner, has none.
pub fn roundness(shape: &Convex, normal: DVec3) -> f32 {
    match shape {
        Convex::Cylinder(it) if it.axis().dot(normal).abs() > PARALLEL => 0.0,
        _ => rolling_radius(shape, normal),
    }
}

/// Memory for finding one contact after another.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    pub(super) candidates: Vec<Candidate>,
    pub(super) nearby: Vec<u32>,
    ranked: Vec<([i8; 4], usize)>,
    kept: Vec<Candidate>,
    /// The candidates of the first body's colliders that have been looked at.
    pub(super) gathered: Vec<Candidate>,
}

impl Builder {
    /// Takes the candidates as those of one `part` of a body in this `frame`.
    #[inline]
    pub(super) fn gather(&mut self, body: &Body, part: &Part, frame: &Frame) {
        self.thin_out(frame, part.shape.reach());
        if body.colliders.compound().is_none() {
            return std::mem::swap(&mut self.candidates, &mut self.gathered);
        }
        let offset = part.shape.centre() - frame.origin;
        self.gathered.extend(self.candidates.drain(..).map(|it| Candidate {
            arm: it.arm + offset,
            parts: [part.place, it.parts[1]],
            ..it
        }));
    }

    /// Bounds the candidates, however many triangles a collider of this `reach` lies on. The grid has
    /// the body's axes, so that it is the same whichever way the world faces.
    fn thin_out(&mut self, frame: &Frame, reach: f64) {
        if self.candidates.len() <= MOST_CANDIDATES {
            return;
        }
        let Self { candidates, ranked, kept, .. } = self;
        let cell = |Candidate { normal, arm, source, .. }: &Candidate| {
            let [normal, arm] = [normal, arm].map(|it| frame.local_vector(*it));
            // Of 26 directions. With fewer, a wall could stand in for the floor that it leans over.
            let (facing, place) = ((normal * 1.4).round(), (arm * (CELLS / reach)).floor());
            let side = facing.dot(DVec3::new(1.0, 3.0, 9.0)) as i8;
            // A face that is still ahead may turn out to be hidden, and must not stand in for one here.
            let side = if let Source::FaceAhead(_) = source { side + 27 } else { side };
            [side, place.x as i8, place.y as i8, place.z as i8]
        };
        ranked.clear();
        ranked.extend(candidates.iter().map(cell).zip(0..));
        ranked.sort_unstable();
        kept.clear();
        kept.extend(ranked.chunk_by(|a, b| a.0 == b.0).filter_map(|cell| {
            let each = cell.iter().map(|&(_, place)| candidates[place]);
            each.reduce(|a, b| if b.separation < a.separation { b } else { a })
        }));
        std::mem::swap(candidates, kept);
    }

    /// The candidate whose plane the next patch lies in: the first, or the nearest that is parallel to it.
    /// The underside of a thin floor must not part the colliders that stand on its top.
    #[inline]
    fn next_to_lead(&self) -> Option<Candidate> {
        let (first, last) = self.gathered.first().zip(self.gathered.last())?;
        let others = if first.parts[0] == last.parts[0] { &[] } else { &self.gathered[1..] };
        let is_nearer = |lead: &Candidate, it: &Candidate| {
            it.separation < lead.separation
                && it.is_parallel_to(first)
                && it.step_from(lead) < -FLUSH
        };
        Some(*others.iter().fold(first, |lead, it| if is_nearer(lead, it) { it } else { lead }))
    }

    /// Moves what was gathered to `out` as patches. Sharing a patch is what makes a floor of many
    /// triangles act as one face.
    pub(super) fn finish(&mut self, out: &mut Manifolds) -> Range<usize> {
        let start = out.patches.len();
        while let Some(first) = self.next_to_lead() {
            let begins = out.points.len();
            self.gathered.retain(|candidate| {
                let has_room = out.points.len() - begins < MOST_CANDIDATES;
                let belongs = candidate.shares_a_patch_with(&first, has_room);
                if belongs {
                    add_point(&mut out.points, begins, candidate);
                }
                !belongs
            });
            if out.points.len() - begins > PATCH_POINTS[0] {
                spread(&mut out.points[begins..]);
                out.points.truncate(begins + PATCH_POINTS[1]);
            }
            let Some(deepest) = out.points[begins..]
                .iter()
                .reduce(|a, b| if b.separation < a.separation { b } else { a })
            else {
                // Only a normal that is no number fails to match itself.
                self.gathered.remove(0);
                continue;
            };
            let (arm, normal, tangent) = (
                deepest.arm,
                first.normal.as_vec3(),
                first.normal.any_orthonormal_vector().as_vec3(),
            );
            for point in &mut out.points[begins..] {
                point.lever = Vec2::new(
                    normal.cross(tangent).dot(point.arm - arm),
                    tangent.dot(arm - point.arm),
                );
            }
            out.patches.push(Patch {
                normal,
                tangent,
                arm,
                ahead: first.ahead,
                material: first.material,
                radius: first.radius,
                roundness: first.roundness,
                points: begins..out.points.len(),
                force: Friction::ZERO,
                impulse: Friction::ZERO,
                slip: Vec2::ZERO,
                impact_speed: 0.0,
            });
        }
        start..out.patches.len()
    }
}

/// Of two points at one place in a patch, the deeper stays.
fn add_point(points: &mut Vec<Point>, begins: usize, candidate: &Candidate) {
    let (arm, separation) = (candidate.arm.as_vec3(), candidate.separation as f32);
    let fixed = if let Source::Fixed(index) = candidate.source { Some(index) } else { None };
    let point = Point {
        arm,
        lever: Vec2::ZERO,
        found_separation: separation,
        separation,
        force: 0.0,
        impulse: 0.0,
        fixed,
        parts: candidate.parts,
    };
    let is_twin =
        |other: &&mut Point| other.arm.distance_squared(arm) <= (SAME_POINT * SAME_POINT) as f32;
    match points[begins..].iter_mut().find(is_twin) {
        Some(twin) if separation < twin.separation - ARRIVED as f32 => *twin = point,
        Some(_) => {}
        None => points.push(point),
    }
}

/// Puts first the deepest point, and then each that is farthest from those before it. Of the first
/// few, those that touch count for more.
fn spread(points: &mut [Point]) {
    for place in 0..PATCH_POINTS[1] {
        let (chosen, rest) = points.split_at_mut(place);
        let worth = |point: &Point| {
            let Some(deepest) = chosen.first() else { return -point.separation };
            let nearest = chosen
                .iter()
                .fold(f32::MAX, |least, it| min(least, it.arm.distance_squared(point.arm)));
            let above = point.separation - deepest.separation + SAME_POINT as f32;
            if 2 * place < PATCH_POINTS[1] { nearest / (above * above) } else { nearest }
        };
        let ranked = rest.iter().map(worth).zip(0..);
        rest.swap(0, ranked.fold((f32::MIN, 0), |a, b| if b.0 > a.0 { b } else { a }).1);
    }
}
