//! Freeing a capsule from the bodies that have moved into it.

use glam::{DVec3, Vec3};

use super::{Among, Capsule, Solids};
use crate::dynamics::{Body, BodyId};
use crate::geometry::sweep::{Inside, clearing_distance};
use crate::geometry::{Convex, Gap, Round, Solid, gap};
use crate::math::{direction, rounding};
use crate::tolerance::TOUCH;

/// What it takes to get a capsule out of the bodies that it overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Escape {
    /// It overlaps none.
    Clear,
    /// This move frees it, and nothing is in the way.
    Move(Vec3),
    /// There is no free way out. This is the body that it is deepest in.
    Crushed(BodyId),
}

fn gap_to(capsule: &Round, convex: &Convex) -> Gap {
    gap(&Convex::Round(*capsule), convex, f64::MAX)
}

/// The deepest overlap's normal, the body's own axes in both senses, and the level part of each.
fn ways_out(body: &Body, normal: DVec3) -> impl Iterator<Item = DVec3> {
    let [x, y, z] = body.frame().axis_list();
    let ways = [normal, x, -x, y, -y, z, -z];
    let level =
        ways.into_iter().filter(|way| way.y != 0.0).filter_map(|way| direction(way.with_y(0.0)));
    ways.into_iter().chain(level)
}

/// The move along `way` that leaves the capsule barely clear, even once it is rounded to `f32`.
fn move_out(capsule: &Round, convex: &Convex, way: DVec3) -> DVec3 {
    let clearance = 0.25 * TOUCH + rounding(capsule.centre());
    let past_it = (convex.centre() - capsule.centre()).dot(way)
        + convex.extent(way)
        + capsule.extent(way)
        + clearance;
    way * clearing_distance(way, past_it, clearance, |shift| {
        gap_to(&capsule.shifted(shift), convex)
    })
}

impl Solids<'_> {
    /// The shortest move that takes `capsule` out of the bodies that it overlaps, among those that
    /// neither the map nor another body blocks.
    pub fn escape(&self, capsule: &Capsule) -> Escape {
        let (capsule, bounds) = (&capsule.0, capsule.0.bounds());
        let mut deepest: Option<(f64, BodyId)> = None;
        let mut shortest: Option<((f32, BodyId), DVec3)> = None;
        self.each_body(
            |other| other.overlaps(&bounds),
            |id, body| {
                let convex = body.convex();
                let overlap = gap(&Convex::Round(*capsule), &convex, 0.0);
                if overlap.distance >= -TOUCH {
                    return;
                }
                if deepest.is_none_or(|held| (overlap.distance, id) < held) {
                    deepest = Some((overlap.distance, id));
                }
                for shift in
                    ways_out(body, overlap.normal).map(|way| move_out(capsule, &convex, way))
                {
                    let rank = (shift.length() as f32, id);
                    if shortest.is_none_or(|(held, _)| rank < held) && self.is_free(capsule, shift)
                    {
                        shortest = Some((rank, shift));
                    }
                }
            },
        );
        match (shortest, deepest) {
            (Some((_, shift)), _) => Escape::Move(shift.as_vec3()),
            (None, Some((_, id))) => Escape::Crushed(id),
            (None, None) => Escape::Clear,
        }
    }

    /// Bodies that the capsule starts in are tested only where it ends.
    fn is_free(&self, capsule: &Round, shift: DVec3) -> bool {
        // A little thinner, so that what it merely touches on the way does not stop it.
        let thin = capsule.grown(-0.5 * TOUCH);
        let starts_in = |convex: &Convex| gap_to(capsule, convex).distance < -TOUCH;
        self.first_in_the_way(&thin, shift, Inside::MayLeave, starts_in).is_none()
            && self.deepest(&capsule.shifted(shift), -TOUCH, Among::Bodies).is_none()
    }
}
