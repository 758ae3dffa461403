//! Motion along curves keeps its energy.

use std::f32::consts::PI;

use super::*;

/// The greatest of a `measure` of one body in the last two seconds of ten.
fn at_its_last(mut world: World, def: &BodyDef, measure: impl Fn(&Body) -> f32) -> f32 {
    let id = world.add_body(def).unwrap();
    run(&mut world, 480);
    let each = (0..120).map(|_| {
        world.step();
        measure(world.body(id).unwrap())
    });
    each.max_by(f32::total_cmp).unwrap()
}

#[test]
fn a_marble_in_a_bowl_loses_little_more_than_the_facets_take() {
    const FACETS: u32 = 200;
    let on_the_bowl =
        |angle: f32, radius: f32| Vec3::new(libm::sinf(angle), -libm::cosf(angle), 0.0) * radius;
    for (radius, swings) in [(0.3, 14.0), (2.0, 5.5)] {
        let rim = |place: u32| on_the_bowl(PI * (place as f32 / FACETS as f32 - 0.5), radius);
        let corners: Vec<_> =
            (0..=FACETS).flat_map(|it| [rim(it) - Vec3::Z, rim(it) + Vec3::Z]).collect();
        let triangles: Vec<_> = (0..FACETS)
            .flat_map(|it| [[0, 1, 2], [1, 3, 2]].map(|triangle| triangle.map(|at| at + 2 * it)))
            .collect();
        let mut map = MapBuilder::new();
        map.add_mesh(&corners, &triangles, Material::default()).unwrap();
        let world = World::new(map.build(), WorldSettings::default()).unwrap();
        let (start, bottom) = (on_the_bowl(1.0, 0.899 * radius), -0.9 * radius);
        let marble = BodyDef::new(Shape::sphere(0.1 * radius).unwrap()).position(start);
        let kept =
            at_its_last(world, &marble, |it| (it.position().y - bottom) / (start.y - bottom));
        // Each crease takes the square of its angle from the energy of motion, and a swing has 2 rad of them.
        let taken = swings * 2.0 * PI / FACETS as f32;
        assert!((1.0 - 1.2 * taken..1.0).contains(&kept), "{kept} of a swing in {radius} m");
    }
}

#[test]
fn a_weighted_ball_goes_on_rocking() {
    for (friction, angle) in [(0.0, 1.0), (0.8, 1.0), (0.8, 0.3)] {
        let weighted = BodyDef::new(Shape::sphere(0.1).unwrap())
            .centre_of_mass(Vec3::Y * -0.05)
            .material(Material::new(friction, 0.0).unwrap())
            .position(Vec3::Y * 0.1)
            .rotation(Quat::from_xyzw(0.0, 0.0, libm::sinf(0.5 * angle), libm::cosf(0.5 * angle)));
        let kept =
            at_its_last(on_ground(), &weighted, |it| 2.0 * libm::asinf(it.rotation().z) / angle);
        assert!(
            (0.88..1.0).contains(&kept),
            "{kept} of {angle} rad, with a friction of {friction}"
        );
    }
}
