//! The way out for a body that was put part way through the map.

use glam::DVec3;

use super::{Builder, Ground, MotionBound, slop_of};
use crate::body::{Body, Part};
use crate::filter::Filter;
use crate::geometry::{Round, Segment, Solid, Triangle};
use crate::math::{Frame, MovingBox, min};
use crate::tolerance::{ARRIVED, AT_REST, PLACED_DEPTH};

/// The cosine of the widest angle at which something counts as straight over or under a face.
const FACING: f64 = 0.7;

impl Ground<'_> {
    /// For a body that was put part way through the map, with the centre of a collider behind the
    /// surface: the longest move that takes such a centre just out of the front.
    pub fn way_out(&self, body: &Body, frame: &Frame, scratch: &mut Builder) -> Option<DVec3> {
        let mut longest: Option<DVec3> = None;
        self.each_near(body, frame, MotionBound::NONE, |part| {
            let is_longer = |way: &DVec3| longest.is_none_or(|it| it.length() < way.length());
            longest = self.way_out_of((body, frame), &part, scratch).filter(is_longer).or(longest);
        });
        longest
    }

    /// The point of the map that is nearest to the centre of a `part`, and its face, among those within
    /// `room` of its box. It leaves those in the `scratch`.
    fn nearest_face(
        &self,
        Part { collider, shape, .. }: &Part,
        room: f64,
        scratch: &mut Builder,
    ) -> Option<(DVec3, Triangle)> {
        if !collider.blocks(Filter::of(Filter::MAP)) {
            return None;
        }
        let bounds = shape.bounds().grown(room as f32);
        self.list_faces(&MovingBox::new(bounds, DVec3::ZERO), &mut scratch.nearby);
        let point = Round { core: Segment::point(shape.centre()), radius: 0.0 };
        let each = scratch.nearby.iter().map(|&index| {
            let triangle = self.map.triangle(self.map.face(index));
            let nearest = triangle.nearest(&point);
            // Of faces that are as near, such as the two sides of a sheet, one in front counts.
            let rank = nearest.gap.distance - ARRIVED * nearest.gap.normal.dot(triangle.normal);
            (rank, nearest.point, triangle)
        });
        each.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|it| (it.1, it.2))
    }

    /// Whether a part in front of the map would be taken into it by a move of `depth` against a `normal`.
    fn is_in_the_way_back(
        &self,
        (body, frame): (&Body, &Frame),
        (normal, depth): (DVec3, f64),
        scratch: &mut Builder,
    ) -> bool {
        let mut is_in_the_way = false;
        self.each_near(body, frame, MotionBound { travel: normal * -depth, slack: 0.0 }, |part| {
            let Some((nearest, face)) = self.nearest_face(&part, depth, scratch) else { return };
            let away = (part.shape.centre() - nearest).normalize();
            is_in_the_way |= min(face.normal.dot(normal), away.dot(normal)) > FACING
                && face.height(part.shape.farthest(-face.normal)) < depth;
        });
        is_in_the_way
    }

    fn way_out_of(
        &self,
        whole: (&Body, &Frame),
        part @ Part { shape, .. }: &Part,
        scratch: &mut Builder,
    ) -> Option<DVec3> {
        let (centre, inner) = (shape.centre(), shape.inner_radius());
        let (nearest, triangle) = self.nearest_face(part, 0.0, scratch)?;
        let (height, through) = (triangle.height(centre), shape.extent(triangle.normal));
        let is_behind =
            height < 0.0 && (nearest - centre).normalize().dot(triangle.normal) > FACING;
        let spoke = Segment { start: centre, end: shape.farthest(triangle.normal) };
        let deep = min(PLACED_DEPTH, 0.5 * inner);
        // Behind a bend, it can reach far past one face's plane while it only grazes the next face.
        let crosses = |&index: &u32| {
            let other = self.map.triangle(self.map.face(index));
            other.pierced_by(&spoke).is_some() && other.height(spoke.end).abs() > deep
        };
        let is_deep = height + through > deep
            && (shape.distance_to(nearest) < -deep || scratch.nearby.iter().any(crosses));
        // What has only sunk in the back leaves by the back, if the rest of its body lets it.
        let sunk = height + through;
        let mut is_hooked = || {
            sunk > AT_REST.0 * slop_of(shape)
                && shape.distance_to(nearest) < 0.0
                && self.is_in_the_way_back(whole, (triangle.normal, sunk), scratch)
        };
        (is_behind && (is_deep || is_hooked())).then(|| triangle.normal * (0.01 * inner - height))
    }
}
