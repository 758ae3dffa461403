//! Contacts between a body and the map's sharp edges. Each is met as a capsule of no radius, but only
//! for normals in its wedge.

use glam::DVec3;

use super::builder::{Candidate, Source};
use super::mesh::Visitor;
use super::pair::Meeting;
use super::wedge::Wedge;
use super::{clip, slop_of};
use crate::geometry::{Convex, Round, Segment, Solid, Triangle};
use crate::math::direction;
use crate::shape::Material;
use crate::tolerance::{SHALLOW, TOUCH};

impl Visitor<'_> {
    /// Those that the face at `index` answers for.
    #[inline]
    pub(super) fn on_edges(
        &self,
        index: u32,
        triangle: &Triangle,
        material: Material,
        out: &mut Vec<Candidate>,
    ) {
        let (face, centre, reach) = (self.map.face(index), self.shape.centre(), self.shape.reach());
        for place in 0..3 {
            if Wedge::is_owned(face, index, place)
                && let Some(normals) = Wedge::sides_seen_from(centre, self.map, face, place)
                && !self.is_clear_of(&triangle.edge(place), reach, normals[1])
            {
                self.on_edge(
                    &Wedge::new(self.map, face, place, normals),
                    material,
                    Source::Edge(index, place as u8),
                    out,
                );
            }
        }
    }

    /// Whether a plane shows `edge` to be out of reach: that through its nearest point, or that of its
    /// far `side`.
    #[inline]
    fn is_clear_of(&self, edge: &Segment, reach: f64, side: DVec3) -> bool {
        let offset = edge.nearest(self.shape.centre()) - self.shape.centre();
        let is_clear = |toward: DVec3| {
            let room = offset.dot(toward) - self.motion.slack - self.motion.closing(-toward);
            room > reach || (room > self.shape.inner_radius() && room > self.shape.extent(toward))
        };
        direction(offset).is_some_and(is_clear) || is_clear(-side)
    }

    /// Where edges meet in a notch, a blade is least deep in each one's end, along a normal that the
    /// notch cannot have. Only the edge's whole line tells which way it must go.
    fn in_a_notch(
        &self,
        wedge: &Wedge,
        material: Material,
        source: Source,
        out: &mut Vec<Candidate>,
    ) {
        let line = Convex::Round(Round { core: wedge.line(2.0 * self.shape.reach()), radius: 0.0 });
        let Ok(meeting) = Meeting::find(self.shape, &line, self.motion) else { return };
        let gap = meeting.gap;
        if wedge.is_at_an_end(gap.normal) || !wedge.admits(self.map, gap.normal) {
            return;
        }
        clip::manifold(&meeting.first, &line, gap, 0.0, |facing| {
            let past = facing.on[1] - wedge.edge.nearest(facing.on[1]);
            let is_hidden = || wedge.is_overtaken(self.map, past, gap.normal);
            if past.length() <= TOUCH
                || (past.length() <= slop_of(self.shape) - gap.distance && is_hidden())
            {
                meeting.add(facing, gap.normal, material, source, out);
            }
        });
    }

    fn on_edge(&self, wedge: &Wedge, material: Material, source: Source, out: &mut Vec<Candidate>) {
        let edge = Convex::Round(Round { core: wedge.edge, radius: 0.0 });
        let Ok(meeting) = Meeting::find(self.shape, &edge, self.motion) else { return };
        let gap = meeting.gap;
        if wedge.admits(self.map, gap.normal) {
            return meeting.add_all(material, source, out);
        }
        if gap.distance <= TOUCH && wedge.is_at_an_end(gap.normal) {
            self.in_a_notch(wedge, material, source, out);
        }
        // Something else is nearer, yet the body may overhang this edge and be about to come down
        // on it. Those points take the nearest normal that the edge can have.
        let square = wedge.squared_up(gap.normal);
        let normal = square.unwrap_or_else(|| wedge.clearer_face(&meeting.first));
        // Along a normal that is not the true one, a touch can read as a deep overlap. It is real
        // only if the whole body is barely behind that plane.
        let clearance = wedge.clearance(&meeting.first, normal);
        let is_barely_behind = gap.distance <= TOUCH && clearance >= gap.distance - SHALLOW;
        let deepest = if is_barely_behind { clearance } else { gap.distance } - TOUCH;
        clip::overlap_along(
            &meeting.first,
            &edge,
            normal,
            meeting.depth,
            square.is_some(),
            |facing| {
                if facing.separation >= deepest {
                    meeting.add(facing, normal, material, source, out);
                }
            },
        );
    }
}
