//! Where players can start in a level that has no spawns.

use firkin_harness::Draw;
use glam::{DVec3, Vec3};

use super::explore::Reach;
use crate::oracle::{Bounds, Solid, Walls};
use crate::scene::PlayerSettings;

const POINTS: usize = 2_000;
/// So many of those points say which parts of the level they can get to.
const VOTERS: usize = 64;

/// Evenly by area, where there is room to stand, and not on the level's roof.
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

/// Less the perches, such as the top of a wall: few get there, and from there one drops to where many do.
pub fn without_perches(points: &[Vec3], reach: &Reach) -> Vec<Vec3> {
    let mut votes = vec![0; reach.places.len()];
    for voter in points.iter().take(VOTERS).filter_map(|&it| reach.place_of(it)) {
        reach.all_from(voter).into_iter().for_each(|place| votes[place] += 1);
    }
    let is_a_perch =
        |place: usize| reach.all_from(place).iter().any(|&it| votes[it] > 2 * votes[place] + 1);
    points.iter().copied().filter(|&it| !reach.place_of(it).is_some_and(is_a_perch)).collect()
}
