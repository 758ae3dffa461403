//! The part of a shape that faces a given way: a point, a line or a flat face.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, DVec3};

use crate::geometry::{Convex, Cuboid, Cylinder, RING, RING_ORDER, Segment, Symmetric};
use crate::math::{max, min, sign};
use crate::tolerance::{OVERHANG, SAME_POINT, UPRIGHT};

/// Whether a point stays in a manifold however far it is from touching.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    IfNear,
    Always,
}

pub enum Outline {
    Point(DVec3),
    Line(Segment),
    Flat(Flat),
}

impl Outline {
    /// Generous on purpose: a face counts up to 45° away, so that the points which will touch
    /// once the body has turned are already in the manifold.
    pub fn of(shape: &Convex, toward: DVec3) -> Self {
        match shape {
            Convex::Round(round) if round.core.span() == DVec3::ZERO => {
                Self::Point(round.farthest(toward))
            }
            Convex::Round(round) => Self::Line(round.core.shifted(toward * round.radius)),
            Convex::Cuboid(cuboid) => Self::Flat(Flat::face(cuboid, toward)),
            Convex::Cylinder(cylinder) if cylinder.axis().dot(toward).abs() >= FRAC_1_SQRT_2 => {
                Self::Flat(Flat::cap(cylinder, toward))
            }
            Convex::Cylinder(cylinder) => Self::Line(cylinder.side_line(toward)),
        }
    }

    pub fn corners(&self, toward: DVec3, mut visit: impl FnMut(DVec3, Keep)) {
        match self {
            Self::Point(point) => visit(*point, Keep::IfNear),
            Self::Line(line) => {
                [line.start, line.end].into_iter().for_each(|end| visit(end, Keep::IfNear))
            }
            Self::Flat(flat) => flat.corners(toward, visit),
        }
    }

    pub fn edges(&self, mut visit: impl FnMut(Segment)) {
        match self {
            Self::Point(_) => {}
            Self::Line(line) => visit(*line),
            Self::Flat(flat) => {
                let boundary = flat.boundary();
                for (index, &from) in boundary.iter().enumerate() {
                    visit(Segment {
                        start: flat.at(from),
                        end: flat.at(boundary[(index + 1) % boundary.len()]),
                    });
                }
            }
        }
    }
}

/// Every point of `shape` that could be the first to reach an endless plane lying `toward` it.
pub fn corners(shape: &Convex, toward: DVec3, mut visit: impl FnMut(DVec3, Keep)) {
    if let Convex::Cuboid(cuboid) = shape {
        return [0, 7, 3, 4, 5, 2, 6, 1]
            .into_iter()
            .for_each(|index| visit(cuboid.corner(index), Keep::IfNear));
    }
    let outline = Outline::of(shape, toward);
    outline.corners(toward, &mut visit);
    if let (Convex::Cylinder(cylinder), Outline::Flat(cap)) = (shape, &outline)
        && let Some(deepest) = cap.deepest(toward)
    {
        visit(cap.at(deepest) - cap.normal * (2.0 * cylinder.half_length), Keep::IfNear);
    }
}

/// A straight line of the surface through the point that is farthest along `toward`.
pub fn leading_line(shape: &Convex, toward: DVec3) -> Segment {
    match shape {
        Convex::Round(round) => round.core.shifted(toward * round.radius),
        Convex::Cylinder(cylinder) => cylinder.side_line(toward),
        Convex::Cuboid(cuboid) => {
            let local = cuboid.frame.local_vector(toward);
            let start = local.map(sign) * cuboid.half;
            let mut end = start;
            end[local.abs().min_position()] *= -1.0;
            Segment { start: cuboid.frame.world_point(start), end: cuboid.frame.world_point(end) }
        }
    }
}

/// A box's face or a cylinder's cap. Places on it are given in units of its half sizes.
pub struct Flat {
    centre: DVec3,
    normal: DVec3,
    axes: [DVec3; 2],
    half: DVec2,
    is_round: bool,
}

const SQUARE: [DVec2; 4] =
    [DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0)];

impl Flat {
    fn face(cuboid: &Cuboid, toward: DVec3) -> Self {
        let local = cuboid.frame.local_vector(toward);
        let facing = local.abs().max_position();
        let (u, v) = ((facing + 1) % 3, (facing + 2) % 3);
        let axes = cuboid.frame.axis_list();
        let normal = axes[facing] * sign(local[facing]);
        let centre = cuboid.centre() + normal * cuboid.half[facing];
        Self {
            centre,
            normal,
            axes: [axes[u], axes[v]],
            half: DVec2::new(cuboid.half[u], cuboid.half[v]),
            is_round: false,
        }
    }

    fn cap(cylinder: &Cylinder, toward: DVec3) -> Self {
        let normal = cylinder.axis() * sign(cylinder.axis().dot(toward));
        Self {
            centre: cylinder.centre() + normal * cylinder.half_length,
            normal,
            axes: [cylinder.frame.axes.x_axis, cylinder.frame.axes.z_axis],
            half: DVec2::splat(cylinder.radius),
            is_round: true,
        }
    }

    /// Of two faces, the one to clip against: a cap is exact as a boundary, but only sixteen
    /// chords as an outline.
    pub fn clips_better_than(&self, other: &Self) -> bool {
        self.is_round && (!other.is_round || self.half.x > other.half.x)
    }

    pub fn is_round(&self) -> bool {
        self.is_round
    }

    /// The nearest point of a cap to one in its plane.
    pub fn within_rim(&self, point: DVec3) -> DVec3 {
        self.centre + (point - self.centre).clamp_length_max(self.half.x)
    }

    fn boundary(&self) -> &'static [DVec2] {
        if self.is_round { &RING } else { &SQUARE }
    }

    fn at(&self, place: DVec2) -> DVec3 {
        self.centre
            + self.axes[0] * (place.x * self.half.x)
            + self.axes[1] * (place.y * self.half.y)
    }

    fn in_plane(&self, vector: DVec3) -> DVec2 {
        DVec2::new(self.axes[0].dot(vector), self.axes[1].dot(vector))
    }

    fn deepest(&self, toward: DVec3) -> Option<DVec2> {
        self.lean(toward, UPRIGHT)
    }

    fn lean(&self, toward: DVec3, least_tilt: f64) -> Option<DVec2> {
        let lean = self.in_plane(toward);
        (lean.length_squared() > least_tilt * least_tilt).then(|| lean.normalize())
    }

    pub fn corners(&self, toward: DVec3, mut visit: impl FnMut(DVec3, Keep)) {
        if !self.is_round {
            return [0, 2, 1, 3]
                .into_iter()
                .for_each(|index| visit(self.at(SQUARE[index]), Keep::IfNear));
        }
        // Even within `UPRIGHT`, the rim between two of the ring can be microns deeper than both.
        let lean = self.lean(toward, UPRIGHT * UPRIGHT);
        if let Some(deepest) = lean {
            visit(self.at(deepest), Keep::IfNear);
        }
        // One step of the ring, and a little more in case the deepest is taken for a point of it.
        let flanking = RING[1].x - SAME_POINT / self.half.x;
        for place in RING_ORDER.map(|index| RING[index]) {
            // A tilted cap always keeps the two that flank its deepest point, and the one across.
            let nearness = lean.map_or(0.0, |deepest| deepest.dot(place));
            let is_kept = nearness >= flanking || nearness <= -HALF_STEP_COSINE;
            visit(self.at(place), if is_kept { Keep::Always } else { Keep::IfNear });
        }
    }

    /// Where a line from `point` along `along` meets its plane.
    pub fn under(&self, point: DVec3, along: DVec3) -> DVec3 {
        point - along * (self.normal.dot(point - self.centre) / self.normal.dot(along))
    }

    /// For a point in its plane.
    pub fn holds(&self, point: DVec3) -> bool {
        let (offset, half) = (self.in_plane(point - self.centre), self.half + OVERHANG);
        if self.is_round {
            offset.length_squared() <= half.x * half.x
        } else {
            offset.abs().cmple(half).all()
        }
    }

    /// The fractions at which a line in its plane enters and leaves it, were the line endless.
    pub fn span_of(&self, line: &Segment) -> Option<[f64; 2]> {
        let (start, step) = (self.in_plane(line.start - self.centre), self.in_plane(line.span()));
        if self.is_round {
            let squared = step.length_squared();
            if squared < 1e-20 {
                return None;
            }
            let middle = -start.dot(step) / squared;
            let room = self.half.x * self.half.x - (start + step * middle).length_squared();
            let half = (room >= 0.0).then(|| (room / squared).sqrt())?;
            return Some([middle - half, middle + half]);
        }
        let [mut enters, mut exits] = [f64::MIN, f64::MAX];
        for axis in 0..2 {
            let (from, to, half) = (start[axis], start[axis] + step[axis], self.half[axis]);
            // A line that runs along a boundary must not be cut wherever rounding has it cross.
            if max(from.abs(), to.abs()) <= half + OVERHANG {
                continue;
            }
            if step[axis] == 0.0 {
                return None;
            }
            let (one, other) = ((-half - from) / step[axis], (half - from) / step[axis]);
            enters = max(enters, min(one, other));
            exits = min(exits, max(one, other));
        }
        (enters <= exits).then_some([enters, exits])
    }
}

/// cos 11.25°, a hair under: half a step of the ring.
const HALF_STEP_COSINE: f64 = 0.980_785;
