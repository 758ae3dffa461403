//! A shape as lines, for drawing.

use glam::DVec3;

use super::{Convex, RING};
use crate::math::direction;

impl Convex<'_> {
    /// Visits the ends of each of its edges, or of chords that follow its curves.
    pub fn each_line(&self, mut visit: impl FnMut([DVec3; 2])) {
        let (core, radius, across) = match self {
            Self::Round(round) => {
                let axis = direction(round.core.span()).unwrap_or(DVec3::Y);
                let (x, z) = axis.any_orthonormal_pair();
                for (end, tip) in [(round.core.start, -axis), (round.core.end, axis)] {
                    [x, z]
                        .into_iter()
                        .for_each(|side| arc(end, [side, tip], round.radius, 8, &mut visit));
                }
                (round.core, round.radius, [x, z])
            }
            Self::Cylinder(it) => {
                (it.spine(), it.radius, [it.frame.axes.x_axis, it.frame.axes.z_axis])
            }
            Self::Cuboid(_) | Self::Hull(_) => {
                self.each_triangle(|triangle, seams| {
                    // Two faces run along each edge, one each way.
                    let edges = (0..3).filter(|&it| !seams[it]).map(|it| triangle.edge(it));
                    let once = edges.filter(|it| it.start.to_array() < it.end.to_array());
                    once.for_each(|it| visit([it.start, it.end]));
                });
                return;
            }
        };
        arc(core.start, across, radius, RING.len(), &mut visit);
        if core.start != core.end {
            arc(core.end, across, radius, RING.len(), &mut visit);
            for side in across.into_iter().flat_map(|way| [way * radius, way * -radius]) {
                visit([core.start + side, core.end + side]);
            }
        }
    }
}

/// So many sixteenths of a circle, from the first of its `axes` towards the second.
fn arc(
    centre: DVec3,
    axes: [DVec3; 2],
    radius: f64,
    steps: usize,
    visit: &mut impl FnMut([DVec3; 2]),
) {
    let at = |step: usize| {
        let way = RING[step % RING.len()] * radius;
        centre + axes[0] * way.x + axes[1] * way.y
    };
    (0..steps).for_each(|step| visit([at(step), at(step + 1)]));
}
