use allocation_counter::measure;

use super::*;

/// Cells along each side of a tile, each 0.5 m.
const CELLS: usize = 8;
const TILE: f32 = 4.0;

/// Hills over `tiles` each way, from the corner of the tile at `place`, with that corner for an origin.
fn hills(place: [i8; 2], tiles: usize, roughness: f32) -> Map {
    let columns = tiles * CELLS + 1;
    let height = |index: usize| {
        let [x, z] = [(index % columns, place[0]), (index / columns, place[1])]
            .map(|(own, tile)| own as f32 * 0.5 + f32::from(tile) * TILE);
        roughness * libm::sinf(0.9 * x + 0.4) * libm::cosf(0.7 * z)
    };
    let (mut map, heights) =
        (MapBuilder::new(), Vec::from_iter((0..columns * columns).map(height)));
    map.add_height_field(&heights, columns, Vec3::ZERO, Vec2::splat(0.5), Material::default())
        .unwrap();
    map.build()
}

fn empty() -> World {
    World::new(Map::default(), WorldSettings::default()).unwrap()
}

fn add_tile(world: &mut World, place: [i8; 2], roughness: f32) -> PieceId {
    let corner = Vec3::new(place[0].into(), 0.0, place[1].into()) * TILE;
    world.add_piece(&hills(place, 1, roughness), corner, Quat::IDENTITY).unwrap()
}

/// The edges that can be felt, each once.
fn felt(world: &World) -> Vec<[[i32; 3]; 2]> {
    let mut edges = Vec::new();
    world.draw([Vec3::splat(-99.0), Vec3::splat(99.0)], |line| {
        let mut ends = line.ends.map(|end| (end * 1e3).round().as_ivec3().to_array());
        ends.sort_unstable();
        edges.extend((line.of == Drawn::Map).then_some(ends));
    });
    edges.sort_unstable();
    edges
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn tiles_that_come_and_go_in_any_order_make_the_map_that_was_built_whole(
        order in proptest::strategy::Just(vec![[1, 0], [0, 1], [1, 1], [2, 1]]).prop_shuffle(),
        roughness in prop::sample::select(vec![0.0_f32, 0.02, 0.3]),
        aim in any_vector(0.3),
    ) {
        let mut tiled = World::new(hills([0, 0], 1, roughness), WorldSettings::default()).unwrap();
        let ids: Vec<_> = order.iter().map(|&place| add_tile(&mut tiled, place, roughness)).collect();
        tiled.remove_piece(ids[order.iter().position(|it| it[0] == 2).unwrap()]).unwrap();
        let whole = World::new(hills([0, 0], 2, roughness), WorldSettings::default()).unwrap();
        prop_assert_eq!(felt(&tiled), felt(&whole));
        // A ball that rolls over the corner where all four meet.
        let ends = [tiled, whole].map(|mut world| {
            let start = Vec3::new(3.4, 0.9, 3.4) + aim;
            let def = BodyDef::new(Shape::sphere(0.2).unwrap()).position(start);
            let id = world.add_body(&def.velocity(Vec3::new(1.2, -2.0, 1.2))).unwrap();
            run(&mut world, 60);
            world.body(id).unwrap().position()
        });
        prop_assert!(ends[0].distance(ends[1]) < 0.005, "{:?}", ends);
    }

    #[test]
    fn a_restore_from_any_tick_of_a_changing_map_carries_on_bit_for_bit(
        changes in prop::collection::vec((0..4_usize, 0..3_u8), 12),
        spin in any_vector(3.0),
    ) {
        let play = |world: &mut World, (tile, action): (usize, u8)| {
            let (place, data) = ([[0, 0], [1, 0], [0, 1], [1, 1]][tile], tile as u64 + 1);
            let found = world.map().pieces().find(|(_, it)| it.user_data() == data);
            match found.map(|(id, piece)| (id, piece.position())) {
                None => {
                    let id = add_tile(world, place, 0.2);
                    world.set_piece_user_data(id, data).unwrap();
                }
                Some((id, _)) if action == 0 => world.remove_piece(id).unwrap(),
                Some((id, at)) => world.place_piece(id, at.with_y(f32::from(action - 1) * -0.1), Quat::IDENTITY).unwrap(),
            }
            run(world, 7);
            world.snapshot()
        };
        let mut world = empty();
        (0..4).for_each(|tile| _ = play(&mut world, (tile, 0)));
        for (shape, [x, z]) in each_shape(0.8, 1.0).into_iter().zip([[4., 4.], [4., 2.], [2., 4.], [6., 4.], [4., 6.]]) {
            world.add_body(&BodyDef::new(shape).position(Vec3::new(x, 1.0, z)).spin(spin)).unwrap();
        }
        let states: Vec<_> = changes.iter().map(|&change| play(&mut world, change)).collect();
        for from in [0, 7, 3, 10] {
            world.restore(&states[from]).unwrap();
            for (&change, state) in changes.iter().zip(&states).skip(from + 1).take(3) {
                prop_assert!(play(&mut world, change) == *state);
            }
        }
    }
}

#[test]
fn what_sleeps_on_a_piece_falls_when_that_goes_and_so_do_players_and_movers() {
    let mut server = Server::new(empty(), PlayerSettings::default()).unwrap();
    let [near, _] = [[0, 0], [3, 0]].map(|place| add_tile(server.world_mut(), place, 0.0));
    let crates = [2.0, 14.0].map(|x| {
        server.world_mut().add_body(&cube(x, 0.5).position(Vec3::new(x, 0.5, 1.0))).unwrap()
    });
    let player = server.add_player(Vec3::new(1.0, 0.0, 3.0)).unwrap();
    let mover =
        server.add_mover(&MoverDef::new(Vec3::ONE).position(Vec3::new(3.0, 0.51, 3.0))).unwrap();
    (0..60).for_each(|_| server.tick());
    assert!(
        matches!(server.player(player).unwrap().standing_on(), Some(Struck::Piece(id, _)) if id == near)
    );
    server.world_mut().remove_piece(near).unwrap();
    assert_eq!(crates.map(|id| server.world().body(id).unwrap().is_asleep()), [false, true]);
    (0..60).for_each(|_| server.tick());
    let heights = [
        height(server.world(), crates[0]),
        server.player(player).unwrap().feet().y,
        server.mover(mover).unwrap().position().y,
    ];
    assert!(heights.iter().all(|&y| y < -4.0), "{heights:?}");
    assert_refused(server.world_mut().remove_piece(near), "piece 0 is gone");
}

#[test]
fn a_world_restores_a_piece_that_it_was_offered_or_has_lately_had_and_names_any_other() {
    let (mut host, mut guest, tile) = (empty(), empty(), hills([0, 0], 1, 0.2));
    host.add_piece(&tile, Vec3::X, QUARTER).unwrap();
    let (with, without) = (host.snapshot(), guest.snapshot());
    assert!(with.len() < 100);
    assert_eq!(guest.restore(&with), Err(SnapshotError::UnknownPiece(tile.fingerprint()).into()));
    guest.offer_piece(&hills([0, 0], 1, 0.2)).unwrap();
    for (snapshot, triangles) in [(&with, 128), (&without, 0), (&with, 128), (&without, 0)] {
        run(&mut guest, 1_700);
        guest.restore(snapshot).unwrap();
        assert_eq!((guest.map().triangle_count(), &guest.snapshot()), (triangles, snapshot));
    }
    run(&mut guest, 1_900);
    assert_refused(guest.restore(&with), "offer_piece");
    // The game still holds this one.
    host.restore(&without).unwrap();
    run(&mut host, 1_900);
    assert_eq!(host.restore(&with), Ok(()));
}

#[test]
fn a_change_takes_no_more_memory_in_a_large_map_than_in_a_small_one() {
    let cost = |tiles| {
        let mut world = World::new(hills([0, 0], tiles, 0.2), WorldSettings::default()).unwrap();
        let mut change = || {
            let id = add_tile(&mut world, [-1, 0], 0.2);
            world.remove_piece(id).unwrap();
        };
        change();
        measure(change).bytes_total
    };
    assert!(cost(24) <= cost(2) * 11 / 10);
}

#[test]
fn a_piece_brings_its_water_and_bad_pieces_are_refused_by_name() {
    let (mut world, mut pond, mut fence) = (empty(), MapBuilder::new(), MapBuilder::new());
    pond.add_water(Vec3::new(9.0, -5.0, 0.0), Vec3::splat(10.0)).unwrap();
    fence.add_bound(Vec3::ZERO, Vec3::Y, Material::default()).unwrap();
    let (pond, tile) = (pond.build(), hills([0, 0], 1, 0.0));
    let id = world.add_piece(&pond, Vec3::Z * 9.0, QUARTER).unwrap();
    let float = world.add_body(&ball(0.0, 0.0).mass(261.8)).unwrap();
    run(&mut world, 60);
    assert!(height(&world, float).abs() < 1e-3);
    let before = world.snapshot();
    assert_refused(
        world.place_piece(id, Vec3::ZERO, Quat::from_xyzw(0.0, 0.1, 0.0, 1.0)),
        "quarter turns",
    );
    assert_refused(world.add_piece(&fence.build(), Vec3::ZERO, QUARTER), "no bounds");
    assert_refused(world.offer_piece(&world.map().clone()), "no pieces of its own");
    assert_refused(world.add_piece(&tile, Vec3::NAN, QUARTER), "position is NaN");
    assert_refused(world.add_piece(&tile, Vec3::X * 16_383.0, QUARTER), "placed vertex");
    assert_eq!(world.snapshot(), before);
    world.remove_piece(id).unwrap();
    run(&mut world, 60);
    assert!(height(&world, float) < -4.0);
    let field = |heights: &[f32], columns, cell| {
        MapBuilder::new().add_height_field(
            heights,
            columns,
            Vec3::ZERO,
            Vec2::splat(cell),
            Material::default(),
        )
    };
    assert_refused(field(&[0.0; 7], 3, 1.0), "7 heights do not make whole rows of 3");
    assert_refused(field(&[0.0; 3], 3, 1.0), "two each way");
    assert_refused(field(&[0.0; 4], 0, 1.0), "rows of 0");
    assert_refused(field(&[0.0; 4], 2, 0.0), "cell is 0");
    assert_refused(field(&[f32::NAN; 4], 2, 1.0), "NaN");
}

#[test]
fn a_piece_that_the_game_keeps_is_known_after_an_equal_one_has_been_let_go() {
    let mut world = empty();
    let dropped = add_tile(&mut world, [0, 0], 0.1);
    world.remove_piece(dropped).unwrap();
    let kept = hills([0, 0], 1, 0.1);
    let id = world.add_piece(&kept, Vec3::ZERO, Quat::IDENTITY).unwrap();
    let saved = world.snapshot();
    world.remove_piece(id).unwrap();
    run(&mut world, 31 * 60);
    assert_eq!(world.restore(&saved), Ok(()));
}
