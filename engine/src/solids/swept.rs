//! Taking a player or a mover through what the kinematic bodies did in the last tick.
//!
//! A bat can be on one side of it as a tick begins, and on the other as it ends. So the tick is
//! followed by conservative advancement, and it is pushed aside each time that it is met.

use glam::DVec3;

use super::Solids;
use crate::body::{Body, BodyId, BodyKind};
use crate::geometry::{Convex, Gap, gap};
use crate::math::{Frame, max, min, rotation};
use crate::tolerance::{MOVER_SKIN, TOUCH};
use crate::world::path_of;

/// The most times that a tick is stopped. The last of them are spread over what is left of it.
const STOPS: u32 = 512;
/// Pushes at each stop. One that slides along a wall takes several.
const PUSHES: u32 = 6;
/// With more that crush it at once, it stays where it is.
const MOST_CRUSHERS: usize = 4;
/// It is pinched if those leave it so many metres deep, and with this share of the depth that it had.
const PINCH: f64 = 2e-3;
const STUCK: f64 = 0.9;

/// The frame of a body's centre of mass, so many seconds `ago`.
fn earlier(body: &Body, ago: f64) -> Frame {
    let turned = rotation::by(body.spin.as_dvec3() * -ago) * body.rotation.as_dquat();
    let centre = body.centre() - body.velocity.as_dvec3() * ago;
    Frame::new(centre, turned)
}

/// No point of the body closes this gap faster.
fn closing(body: &Body, Gap { normal, .. }: Gap) -> f64 {
    let turning = body.spin.as_dvec3().cross(normal).length() * body.colliders.lever;
    normal.dot(body.velocity.as_dvec3()) + turning
}

impl Solids<'_> {
    /// For a `shape` that stood still through the last `dt`. `give_way` moves it as far as all but
    /// the given body let it, and returns the move that it made. An overlap that is shallow as the
    /// tick ends is left. Returns a body that it could not give way to, even one that has gone by.
    pub(crate) fn sweep_past(
        &self,
        mut shape: Convex<'_>,
        dt: f64,
        mut give_way: impl FnMut(BodyId, DVec3) -> DVec3,
    ) -> Option<BodyId> {
        // Any deeper, and the shortest way out could be by the far side.
        let deepest = 0.5 * shape.inner_radius();
        let (mut ago, mut crusher) = (dt, None);
        // What has crushed it pushes it no more, but another body still may.
        let mut passed = [None; MOST_CRUSHERS];
        for left in (1..=STOPS).rev() {
            let (mut wait, mut met) = (f64::MAX, None);
            let bounds = shape.bounds();
            self.each_body(
                |other| other.overlaps(&bounds),
                |id, body| {
                    // A leaf of the tree holds the path and more, by a history that must not count.
                    let reaches = |own| path_of(body, dt).bounds(own).overlaps(&bounds);
                    let is_near = || reaches(body.colliders.bounds(&earlier(body, dt)));
                    if body.kind != BodyKind::Kinematic
                        || !body.can_move()
                        || passed.contains(&Some(id))
                        || !is_near()
                    {
                        return;
                    }
                    body.colliders.each_part(
                        &earlier(body, ago),
                        |it| reaches(it.bounds()),
                        |part| {
                            if !self.finds(part.collider) {
                                return;
                            }
                            let gap = gap(&shape, &part.shape, f64::MAX);
                            let graze = max(0.5 * body.colliders.inner_radius, MOVER_SKIN);
                            let closing = closing(body, gap);
                            // The second half of the stops must last to the end of the tick.
                            let even = if 2 * left < STOPS {
                                closing * ago / f64::from(left)
                            } else {
                                0.0
                            };
                            let depth = min(deepest, max(graze, even));
                            if closing > 0.0 {
                                wait = min(wait, (max(gap.distance, 0.0) + depth) / closing);
                            }
                            if gap.distance < -TOUCH
                                && met.is_none_or(|held| (gap.distance, id, part.place) < held)
                            {
                                met = Some((gap.distance, id, part.place));
                            }
                        },
                    );
                },
            );
            if let Some((_, id, place)) = met.filter(|_| ago < dt) {
                let body = self.body(id).colliders.part(&earlier(self.body(id), ago), place).shape;
                let mut overlap = gap(&shape, &body, f64::MAX);
                let first = overlap.distance;
                // It was crushed already, and to push it now could take it out by the far side.
                let was_crushed = first < -shape.inner_radius();
                for _ in 0..if was_crushed { 0 } else { PUSHES } {
                    shape =
                        shape.shifted(give_way(id, overlap.normal * (TOUCH - overlap.distance)));
                    overlap = gap(&shape, &body, f64::MAX);
                    if overlap.distance >= -TOUCH {
                        break;
                    }
                }
                if overlap.distance < -deepest {
                    let Some(free) = passed.iter_mut().find(|it| it.is_none()) else { break };
                    *free = Some(id);
                    continue;
                }
                if overlap.distance < -PINCH && overlap.distance < STUCK * first {
                    crusher = crusher.or(Some(id));
                }
                wait = min(wait, deepest / max(closing(self.body(id), overlap), 0.0));
            }
            ago -= max(wait, ago / f64::from(left * left));
            if ago <= 0.0 {
                break;
            }
        }
        passed[0].or(crusher)
    }
}
