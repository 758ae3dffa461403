//! Where players can start in a level that has no spawns.

use firkin_harness::Draw;
use glam::{DVec3, Vec3, Vec3Swizzles};

use super::explore::Reach;
use crate::oracle::{Bounds, Solid, Walls};
use crate::scene::PlayerSettings;

const POINTS: usize = 2_000;
/// So many of those points say which parts of the level they can get to.
const VOTERS: usize = 64;
/// Metres by which a roof is over its floor at least, and beside it at most.
const HEADROOM: f32 = 1.5;

/// Evenly by area, where there is room to stand, and not at the very top of the level.
pub fn points(walls: &Walls, extent: &Bounds, settings: &PlayerSettings) -> Vec<Vec3> {
    let (radius, height) = (f64::from(settings.radius), f64::from(settings.height));
    let (mut floors, mut area) = (Vec::new(), 0.0);
    walls.each_in(&extent.grown(1.0), |[a, b, c], _| {
        let normal = (b - a).cross(c - a);
        if normal.normalize().y >= libm::cos(settings.max_slope.into()) {
            area += normal.length();
            floors.push((area, [a, b, c], normal.normalize().y));
        }
    });
    let mut draw = Draw::new(0, "floor", 0);
    let point = |_| {
        let chosen = draw.unit() * area;
        let &(_, [a, b, c], upright) = floors.get(floors.partition_point(|it| it.0 < chosen))?;
        let point = a.lerp(b.lerp(c, draw.unit()), draw.unit().sqrt());
        let feet = point + DVec3::Y * (radius / upright - radius + 0.002);
        let has_room = walls.nearest(&Solid::upright_capsule(feet, radius, height), 0.0).is_none();
        (has_room && !walls.buries(feet + DVec3::Y * radius)).then_some(feet.as_vec3())
    };
    let points: Vec<_> = (0..POINTS).filter_map(point).collect();
    let is_inside = |it: &Vec3| f64::from(it.y) < extent.high.y - height / 2.0;
    if points.iter().any(is_inside) {
        points.into_iter().filter(is_inside).collect()
    } else {
        points
    }
}

/// Less the perches, such as the top of a wall or a ledge outside it: few get there, and from there
/// one drops to where many do, or out of the level.
pub fn without_perches(points: &[Vec3], reach: &Reach) -> Vec<Vec3> {
    let mut votes = vec![0; reach.places.len()];
    for voter in points.iter().take(VOTERS).filter_map(|&it| reach.place_of(it)) {
        reach.all_from(voter).into_iter().for_each(|place| votes[place] += 1);
    }
    let most = votes.iter().copied().max().unwrap_or(0);
    let crowd = |place: usize| if reach.brinks.contains(&place) { most } else { votes[place] };
    let is_a_perch =
        |place: usize| reach.all_from(place).iter().any(|&it| crowd(it) > 2 * votes[place] + 1);
    points.iter().copied().filter(|&it| !reach.place_of(it).is_some_and(is_a_perch)).collect()
}

/// Less the roofs: parts that mostly lie under the sky and over a floor that they do not lead to.
pub fn without_roofs(points: &[Vec3], reach: &Reach, walls: &Walls) -> Vec<Vec3> {
    let placed: Vec<_> = points.iter().filter_map(|&it| Some((it, reach.place_of(it)?))).collect();
    let reached_from = |place: usize| {
        let mut is_reached = vec![false; reach.places.len()];
        reach.all_from(place).into_iter().for_each(|it| is_reached[it] = true);
        is_reached
    };
    let is_over_another = |&(point, place): &(Vec3, usize)| {
        let is_reached = reached_from(place);
        let is_below =
            |it: &Vec3| it.y < point.y - HEADROOM && it.xz().distance(point.xz()) < HEADROOM;
        walls.is_under_the_sky((point + Vec3::Y).into())
            && placed.iter().any(|it| !is_reached[it.1] && is_below(&it.0))
    };
    let marks: Vec<_> = placed.iter().map(is_over_another).collect();
    let is_a_roof = |place: usize| {
        let is_reached = reached_from(place);
        let theirs = placed.iter().zip(&marks).filter(|(it, _)| is_reached[it.1]);
        theirs.map(|(_, &is_marked)| if is_marked { 1 } else { -1 }).sum::<i32>() > 0
    };
    placed.iter().filter(|it| !is_a_roof(it.1)).map(|it| it.0).collect()
}
