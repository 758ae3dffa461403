//! Freeing a capsule from the bodies that have moved into it.

use glam::{DVec3, Vec3};

use super::{Among, Capsule, Solids};
use crate::body::{Body, BodyId, Collider, Part};
use crate::geometry::sweep::{Inside, clearing_distance, first_touch};
use crate::geometry::{Convex, Gap, Round, Solid, gap};
use crate::math::{Frame, direction, rounding};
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

/// The deepest overlap's normal, the collider's own axes in both senses, and the level part of each.
fn ways_out(body: &Body, collider: &Collider, normal: DVec3) -> impl Iterator<Item = DVec3> {
    let rotation = body.rotation.as_dquat() * collider.rotation().as_dquat();
    let [x, y, z] = Frame::new(DVec3::ZERO, rotation).axis_list();
    let ways = [normal, x, -x, y, -y, z, -z];
    let level =
        ways.into_iter().filter(|way| way.y != 0.0).filter_map(|way| direction(way.with_y(0.0)));
    ways.into_iter().chain(level)
}

/// Whether `shift` is within 60° of the way that a kinematic body has come from.
fn is_backwards(body: &Body, shift: DVec3) -> bool {
    !body.is_dynamic() && -shift.normalize().dot(body.velocity.as_dvec3().normalize_or_zero()) > 0.5
}

/// Whether `shift` takes the capsule's core into the body, and so out by its far side.
fn goes_through(capsule: &Round, (body, convex): (&Body, &Convex), shift: DVec3) -> bool {
    let core = Round { radius: 2.0 * TOUCH, ..*capsule };
    let gap_at = |shift| gap_to(&core.shifted(shift), convex);
    // Once a press is past the middle of it, the nearer side is the one that it did not come from.
    (is_backwards(body, shift) && gap_at(DVec3::ZERO).distance < 0.0)
        || first_touch(shift, 1.0, Inside::MayLeave, gap_at).is_some()
}

/// The move along `way` that leaves the capsule clear by `clearance`.
fn move_out(capsule: &Round, convex: &Convex, way: DVec3, clearance: f64) -> DVec3 {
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
        // It must still be clear once the caller has added the move in `f32`.
        match self.shortest_way(&capsule.0, rounding(capsule.0.centre()), false, |_, _| true) {
            Ok(None) => Escape::Clear,
            Ok(Some(shift)) => Escape::Move(shift.as_vec3()),
            Err(id) => Escape::Crushed(id),
        }
    }

    /// The same for a player, who is crushed before it is taken through a body and out by the far side,
    /// or moved by more than `most`. It may also step to either side, out from between a body and a wall.
    pub(crate) fn way_out(&self, capsule: &Round, most: f64) -> Result<Option<DVec3>, BodyId> {
        self.shortest_way(capsule, 0.0, true, |body, shift| {
            shift.length() <= most && !goes_through(capsule, body, shift)
        })
    }

    /// Whether `shift` takes the capsule out by the trailing side of `press`, a kinematic body that it is in.
    pub(crate) fn leaves_behind(&self, capsule: &Round, press: BodyId, shift: DVec3) -> bool {
        let (bounds, mut is_behind) = (capsule.bounds(), false);
        self.each_collider(
            |other| other.overlaps(&bounds),
            |id, body, part| {
                is_behind |= id == press
                    && is_backwards(body, shift)
                    && gap_to(capsule, &part.shape).distance < -TOUCH;
            },
        );
        is_behind
    }

    /// The move if one is needed, or else the body that crushes it.
    fn shortest_way(
        &self,
        capsule: &Round,
        spare: f64,
        may_sidestep: bool,
        is_allowed: impl Fn((&Body, &Convex), DVec3) -> bool,
    ) -> Result<Option<DVec3>, BodyId> {
        let (bounds, clearance) = (capsule.bounds(), 0.25 * TOUCH + spare);
        let mut deepest: Option<(f64, BodyId)> = None;
        let mut shortest: Option<((f32, BodyId), DVec3)> = None;
        self.each_collider(
            |other| other.overlaps(&bounds),
            |id, body, Part { collider, shape: convex, .. }| {
                let overlap = gap(&Convex::Round(*capsule), &convex, 0.0);
                if overlap.distance >= -TOUCH {
                    return;
                }
                if deepest.is_none_or(|held| (overlap.distance, id) < held) {
                    deepest = Some((overlap.distance, id));
                }
                let side = direction(overlap.normal.cross(DVec3::Y)).filter(|_| may_sidestep);
                for shift in ways_out(body, collider, overlap.normal)
                    .chain(side.into_iter().flat_map(|side| [side, -side]))
                    .map(|way| move_out(capsule, &convex, way, clearance))
                {
                    let rank = (shift.length() as f32, id);
                    if shortest.is_none_or(|(held, _)| rank < held)
                        && is_allowed((body, &convex), shift)
                        && self.is_free(capsule, shift)
                    {
                        shortest = Some((rank, shift));
                    }
                }
            },
        );
        match (shortest, deepest) {
            (None, Some((_, id))) => Err(id),
            _ => Ok(shortest.map(|(_, shift)| shift)),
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
