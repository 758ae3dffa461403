use proptest::test_runner::TestCaseError;

use super::*;

fn shown(hits: &[Hit]) -> Vec<(Struck, f32)> {
    hits.iter().map(|hit| (hit.struck, (hit.fraction * 1e3).round() / 1e3)).collect()
}

/// A block of the map is met as triangles, and a fixed box as one convex shape.
fn meets_both_alike(rotation: Quat, from: Quat, aim: Vec3) -> Result<(), TestCaseError> {
    let corners: Vec<_> =
        (0..8).map(|it| Vec3::from([0, 1, 2].map(|bit| (it >> bit & 1) as f32 - 0.5))).collect();
    let quads =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mut map = MapBuilder::new();
    map.add_mesh(
        &corners,
        quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).as_flattened(),
        Material::default(),
    )
    .unwrap();
    let (map, mut world) = (map.build(), in_space());
    world.add_body(&cube(0.0, 0.0).kind(BodyKind::Fixed)).unwrap();
    let start = (from.as_dquat() * firkin_engine::glam::DVec3::X * 4.0).as_vec3();
    let (motion, mut found) = ((aim - start) * 2.0, Vec::new());
    for shape in each_shape(0.6, 1.7) {
        let posed = shape.at(start, rotation).unwrap();
        let hits =
            [Solids::of_map(&map), world.solids()].map(|it| it.cast(&posed, motion).unwrap());
        prop_assert_eq!(hits[0].is_some(), hits[1].is_some());
        for (solids, hit) in [Solids::of_map(&map), world.solids()].into_iter().zip(hits) {
            let Some(hit) = hit else { continue };
            prop_assert!((hit.fraction - hits[1].unwrap().fraction).abs() < 1e-4);
            prop_assert!((hit.point.abs().max_element() - 0.5).abs() < 1e-4, "{:?}", hit);
            let stop = start + motion * hit.fraction;
            for (push, count) in [(1e-3, 0), (-1e-3, 1)] {
                solids.overlaps(&shape.at(stop + hit.normal * push, rotation).unwrap(), &mut found);
                prop_assert_eq!(found.len().min(1), count, "{:?} {:?}", shape, hit);
            }
            // Beside a corner, another way out may be shorter than the way in.
            let least = if found[0].normal.dot(hit.normal) > 0.999 { 9e-4 } else { 0.0 };
            prop_assert!((least..1.1e-3).contains(&found[0].depth), "{:?} {:?}", shape, found);
            // The point is on the shape too.
            let mut alone = in_space();
            alone.add_body(&BodyDef::new(shape.clone()).position(stop).rotation(rotation)).unwrap();
            let speck = Capsule::new(hit.point, hit.point, 1e-3).unwrap();
            prop_assert!(alone.solids().overlap(&speck).is_some(), "{:?} {:?}", shape, hit);
        }
    }
    Ok(())
}

#[test]
fn a_tip_that_grazes_the_edge_of_a_block_is_no_deeper_than_it_was_pushed() {
    let rotation = Quat::from_xyzw(-0.6419114, -0.26599753, -0.6547411, 0.29750496);
    let from = Quat::from_xyzw(0.46887758, 0.30720106, 0.12025315, 0.8193415);
    meets_both_alike(rotation, from, Vec3::new(0.3076215, -0.22718182, 0.71846783)).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn any_shape_meets_a_block_of_the_map_where_it_meets_the_same_box_as_a_body(
        rotation in any_rotation(),
        from in any_rotation(),
        aim in any_vector(1.2),
    ) {
        meets_both_alike(rotation, from, aim)?;
    }
}

#[test]
fn a_tilted_barrel_lands_on_its_rim_and_a_crate_slides_over_seams() {
    let (world, barrel) = (on_ground(), Shape::cylinder(0.3, 0.4).unwrap());
    let tilt = Quat::from_xyzw(0.0, 0.0, 1.0, 3.0);
    let hit = world.solids().cast(&barrel.at(Vec3::Y, tilt).unwrap(), -Vec3::Y).unwrap().unwrap();
    assert!((hit.fraction - (1.0 - 0.3 * 0.6 - 0.4 * 0.8)).abs() < 1e-6);
    assert_near(hit.point, [0.0; 3], 1e-6);
    let shape = Shape::cuboid(Vec3::ONE).unwrap();
    let resting = shape.at(Vec3::new(-3.0, 0.5, 0.0), Quat::IDENTITY).unwrap();
    assert_eq!(world.solids().cast(&resting, Vec3::X * 6.0), Ok(None));
    assert_refused(world.solids().cast(&resting, Vec3::NAN), "motion is NaN");
    assert_refused(shape.at(Vec3::INFINITY, Quat::IDENTITY), "position is inf");
}

#[test]
fn all_hits_come_once_and_in_order_with_their_meshes_and_materials() {
    let (mut map, ice) = (MapBuilder::new(), Material::new(0.02, 0.0).unwrap());
    for (y, material) in [(-6.0, Material::default()), (-2.0, ice)] {
        map.add_height_field(&[y; 25], 5, Vec3::new(-2.0, 0.0, -2.0), Vec2::ONE, material).unwrap();
    }
    let mut server = Server::new(
        World::new(map.build(), WorldSettings::default()).unwrap(),
        PlayerSettings::default(),
    )
    .unwrap();
    let body = server.world_mut().add_body(&cube(0.0, -4.5).material(ice)).unwrap();
    let player = server.add_player(Vec3::Y * -1.8).unwrap();
    let crowd = |kind| MoverDef::new(Vec3::ONE).position(Vec3::Y * -8.5).kind(kind);
    let mover = server.add_mover(&crowd(MoverKind::Walker)).unwrap();
    server.add_mover(&crowd(MoverKind::Decor)).unwrap();
    let (mut hits, origin, down) = (Vec::new(), Vec3::Y, Vec3::Y * -10.0);
    server.solids().ray_all(origin, down, &mut hits).unwrap();
    let expected = [
        (Struck::Player(player), 0.1),
        (Struck::Triangle(42), 0.3),
        (Struck::Body(body), 0.5),
        (Struck::Triangle(10), 0.7),
        (Struck::Mover(mover), 0.9),
    ];
    assert_eq!(shown(&hits), expected);
    let finishes: Vec<_> = hits.iter().map(|hit| (hit.mesh, hit.material == ice)).collect();
    assert_eq!(
        finishes,
        [(None, false), (Some(1), true), (None, true), (Some(0), false), (None, false)]
    );
    assert_eq!(server.solids().ray(origin, down), Ok(Some(hits[0])));
    let slab = Shape::cuboid(Vec3::new(3.0, 1.0, 3.0)).unwrap();
    server
        .solids()
        .cast_all(&slab.at(Vec3::Y * 1.5, Quat::IDENTITY).unwrap(), down, &mut hits)
        .unwrap();
    assert!(shown(&hits).iter().map(|it| it.1).eq(expected.map(|it| it.1)));

    let first = |solids: Solids| solids.ray(origin, down).unwrap().map(|hit| hit.struck);
    let floor = Some(Struck::Triangle(42));
    assert_eq!(first(server.solids().ignoring_player(player)), floor);
    assert_eq!(first(server.world().solids()), floor);
    let movers = server.solids().filtered(Filter::new(1, Filter::MOVERS));
    assert_eq!(
        [first(movers), first(movers.ignoring_mover(mover))],
        [Some(Struck::Mover(mover)), None]
    );
    server.player_mut(player).unwrap().set_dead(true);
    assert_eq!(first(server.solids()), floor);
}

#[test]
fn of_hits_that_are_equally_near_the_map_comes_first_then_bodies_then_movers_each_in_order() {
    // The top of each is level with the ground.
    let mut server = Server::new(on_ground(), PlayerSettings::default()).unwrap();
    let mover = MoverDef::new(Vec3::ONE).position(Vec3::Y * -0.5);
    let movers = [(); 2].map(|()| server.add_mover(&mover).unwrap());
    let body = cube(0.0, -0.5).kind(BodyKind::Fixed);
    let bodies = [(); 2].map(|()| server.world_mut().add_body(&body).unwrap());
    let origin = Vec3::new(0.25, 1.0, 0.125);
    let ball = Capsule::new(origin, origin, 0.25).unwrap();
    for (meets, expected) in [
        (u32::MAX, Struck::Triangle(1)),
        (!Filter::MAP, Struck::Body(bodies[0])),
        (Filter::MOVERS, Struck::Mover(movers[0])),
    ] {
        let (solids, down) = (server.solids().filtered(Filter::new(1, meets)), Vec3::Y * -2.0);
        for hit in [solids.ray(origin, down), solids.sweep(&ball, down)] {
            assert_eq!(hit.unwrap().unwrap().struck, expected);
        }
    }
}
