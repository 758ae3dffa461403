//! A mesh as convex hulls, so that it can move.
//!
//! Each of its connected pieces that is convex is one hull, exactly. The rest are cut by parry's V-HACD.

use std::collections::BTreeMap;

use firkin_engine::level::PropShape;
use glam::DVec3;
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use crate::draft::Draft;
use crate::placing::extent;
use crate::{Fault, shapes};

/// A piece is convex if its volume is within this share of its hull's.
const CONVEX: f64 = 0.005;
/// Voxels along a piece's longest side, and the share of its hull's volume that a part may add.
const RESOLUTION: u32 = 64;
const CONCAVITY: f32 = 0.002;
/// A mesh of more concave pieces than this, or more convex ones, is cut as a whole.
const MOST_PIECES: [usize; 2] = [16, 1_000];
/// From each piece that is cut.
const MOST_HULLS: u32 = 64;
/// What cutting a piece counts as, in the bake's allowance of vertices. It takes a second or so.
const COST: usize = 100_000;

#[derive(Default)]
pub struct Piece {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    /// Those that share no point. A file repeats a point wherever its normal or its colour changes.
    fn pieces(&self) -> Vec<Self> {
        let mut firsts = BTreeMap::new();
        let key = |point: &DVec3| (*point + 0.0).to_array().map(f64::to_bits);
        let welded: Vec<u32> = self
            .points
            .iter()
            .zip(0..)
            .map(|(it, own)| *firsts.entry(key(it)).or_insert(own))
            .collect();
        let mut parents = welded.clone();
        let root = |parents: &mut [u32], mut point: u32| {
            while parents[point as usize] != point {
                parents[point as usize] = parents[parents[point as usize] as usize];
                point = parents[point as usize];
            }
            point
        };
        for triangle in &self.triangles {
            let roots = triangle.map(|point| root(&mut parents, point));
            roots
                .iter()
                .for_each(|&it| parents[it as usize] = roots[0].min(roots[1]).min(roots[2]));
        }
        let (mut pieces, mut places) = (BTreeMap::<u32, Self>::new(), vec![None; welded.len()]);
        for triangle in &self.triangles {
            let piece = pieces.entry(root(&mut parents, triangle[0])).or_default();
            let corners = triangle.map(|point| {
                *places[welded[point as usize] as usize].get_or_insert_with(|| {
                    piece.points.push(self.points[point as usize]);
                    piece.points.len() as u32 - 1
                })
            });
            piece.triangles.push(corners);
        }
        pieces.into_values().collect()
    }

    fn is_convex(&self) -> bool {
        // From the middle, a bowl encloses less than its hull. From its rim it might not.
        let apex = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        let cones = self.triangles.iter().map(|it| it.map(|at| self.points[at as usize] - apex));
        let volume = cones.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>().abs() / 6.0;
        shapes::hull_volume(&self.points).is_none_or(|hull| (volume - hull).abs() <= CONVEX * hull)
    }

    /// The points of each part. They lie on its surface.
    fn cut(&self) -> Vec<Vec<DVec3>> {
        let Some([low, high]) = extent(self.points.iter().copied()) else { return Vec::new() };
        let size = (high - low).max_element();
        let unit = |point: &DVec3| Vector::from_array(((point - low) / size).as_vec3().to_array());
        let points: Vec<_> = self.points.iter().map(unit).collect();
        let settings = VHACDParameters {
            resolution: RESOLUTION,
            concavity: CONCAVITY,
            max_convex_hulls: MOST_HULLS,
            ..VHACDParameters::default()
        };
        let parts = VHACD::decompose(&settings, &points, &self.triangles, true);
        let placed = |point: &Vector| low + DVec3::from(point.to_array().map(f64::from)) * size;
        let parts = parts.compute_primitive_intersections(&points, &self.triangles);
        parts.iter().filter(|it| !it.is_empty()).map(|it| it.iter().map(placed).collect()).collect()
    }
}

/// One hull or more.
pub fn hulls(name: &str, mesh: &Piece, draft: &mut Draft) -> Result<Vec<PropShape>, Fault> {
    let pieces = mesh.pieces();
    let (convex, concave): (Vec<_>, Vec<_>) = pieces.iter().partition(|it| it.is_convex());
    if concave.is_empty() && convex.len() <= 1 {
        return Ok(vec![shapes::hull(name, &mesh.points, draft)?]);
    }
    let is_crumbs = concave.len() > MOST_PIECES[0] || convex.len() > MOST_PIECES[1];
    let (convex, concave) = if is_crumbs { (Vec::new(), vec![mesh]) } else { (convex, concave) };
    let mut parts: Vec<_> = convex.iter().map(|it| it.points.clone()).collect();
    for piece in concave {
        draft.spend(COST).map_err(|why| Fault::of(name, why))?;
        parts.extend(piece.cut());
    }
    let hulls = parts
        .iter()
        .map(|it| shapes::nearest_hull(it).map(|it| it.0).map_err(|why| Fault::of(name, why)));
    let hulls = hulls.collect::<Result<Vec<_>, _>>()?;
    draft.note(name, format!("it is concave, and is baked as {} convex hulls", hulls.len()));
    Ok(hulls)
}
