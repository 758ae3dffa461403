use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, Vec3};
use proptest::prelude::*;

use super::brute::{Kind, Model, any_direction, any_rotation, any_scale};
use super::{assert_near, at, seeded, turn};
use crate::oracle::vectors::lesser;
use crate::oracle::{Solid, Terrain, gap};
use crate::scene::{MapForm, MapPiece};

/// The same triangles, without what a ground or a block knows of its inside.
pub fn as_mesh(piece: &MapPiece) -> MapPiece {
    MapPiece::new(MapForm::Mesh(piece.mesh()))
}

/// Two slopes that fall by `fall` a metre from a crest along z, in cells of 0.5 m.
fn ridge(fall: f64) -> MapPiece {
    let flat = MapPiece::ground(16.0, 0.5).mesh();
    let bent = flat
        .vertices
        .iter()
        .map(|vertex| vertex.as_dvec3().with_y(-fall * f64::from(vertex.x.abs())));
    MapPiece::triangles(bent, flat.triangles)
}

pub fn any_body() -> impl Strategy<Value = Model> {
    let kind =
        prop::sample::select(vec![Kind::Sphere, Kind::Capsule, Kind::Cuboid, Kind::Cylinder]);
    let rotation = prop_oneof![1 => Just(DQuat::IDENTITY), 1 => Just(turn(DVec3::X, FRAC_PI_2)), 4 => any_rotation()];
    let size = [0.05..0.7, 0.05..0.7, 0.05..0.7];
    (kind, size, rotation).prop_map(|(kind, size, rotation)| Model {
        kind,
        size: size.into(),
        centre: DVec3::ZERO,
        rotation,
    })
}

/// The body, with its last point against `outward` put `depth` past `target`.
pub fn pressed(body: &Model, target: DVec3, outward: DVec3, depth: f64) -> Solid {
    body.solid().moved(target - body.farthest(-outward) - outward * depth)
}

/// On a seam of a grid of 0.5 m, just beside one, or anywhere.
fn near_seam() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), any_scale(-6.0..-1.0), -1.0..1.0]
}

fn any_depth() -> impl Strategy<Value = f64> {
    any_scale(-7.0..-1.1)
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn seams_in_a_flat_floor_hide_no_depth(
        body in any_body(), x in near_seam(), z in near_seam(), depth in any_depth(),
        cell in prop::sample::select(vec![0.25, 2.0]),
    ) {
        let floor = Terrain::new(&[as_mesh(&MapPiece::ground(8.0, cell))]);
        let found = floor.gap(&pressed(&body, at(x, 0.0, z), DVec3::Y, depth), 1.0);
        prop_assert!((found + depth).abs() < 1e-7, "{found}");
    }

    #[test]
    fn a_turned_ground_reads_the_same_but_for_its_rounding(
        body in any_body(), x in near_seam(), z in near_seam(), depth in any_depth(), world in any_rotation(),
    ) {
        let ground = MapPiece::ground(8.0, 2.0).turned(world);
        let world = ground.rotation.as_dquat().normalize();
        let solid = pressed(&body, world * at(x, 0.0, z), world * DVec3::Y, depth);
        for piece in [as_mesh(&ground), ground] {
            let found = Terrain::new(&[piece]).gap(&solid, 1.0);
            prop_assert!((found + depth).abs() < 5e-7, "{found}");
        }
    }

    /// The ways off a ridge are the directions square to its crest, between its two normals.
    #[test]
    fn a_body_pressed_into_a_gentle_ridge_reads_that_depth(
        body in any_body(), z in near_seam(), lean in -1.0..1.0, depth in any_scale(-7.0..-2.0).prop_map(f64::abs),
    ) {
        let fall = 1.0 / 16.0;
        let solid = pressed(&body, at(0.0, 0.0, z), at(lean * fall, 1.0, 0.0).normalize(), depth);
        let below_crest = |lean: f64| solid.extent(at(-lean * fall, -1.0, 0.0));
        let sampled = (-64..=64).map(|step| below_crest(f64::from(step) / 64.0)).fold(depth, lesser);
        let found = Terrain::new(&[ridge(fall)]).depth(&solid);
        prop_assert!(found < sampled + 1e-7 && found > sampled * 0.999 - 1e-7, "{found} for {sampled}");
    }

    #[test]
    fn a_box_of_triangles_reads_as_the_solid_box_at_faces_edges_and_corners(
        body in any_body(), outward in any_direction(), flatten in 0..3usize, along in -1.0..1.0,
        depth in any_scale(-7.0..-2.0),
    ) {
        let free = [DVec3::ZERO, DVec3::Z, at(1.0, 0.0, 1.0)][flatten];
        let outward = (outward * (DVec3::ONE - free)).normalize();
        let target = outward.signum() * (DVec3::ONE - free) + free * along;
        let solid = pressed(&body, target, outward, depth);
        let expected = gap(&solid, &Solid::cuboid(DVec3::ZERO, DQuat::IDENTITY, DVec3::ONE));
        let block = MapPiece::block(DVec3::splat(2.0));
        for piece in [as_mesh(&block), block] {
            let found = Terrain::new(&[piece]).gap(&solid, 1.0);
            prop_assert!((found - expected).abs() < 1e-7, "{found} for {expected}");
        }
    }

    #[test]
    fn the_index_finds_the_nearest_of_all_triangles(body in any_body(), place in any_direction()) {
        let piece = MapPiece::ground(5.0, 0.7).turned(turn(DVec3::ONE, 0.3));
        let solid = body.solid().moved(at(place.x * 5.0, 3.0 + place.y, place.z * 5.0));
        let mesh = piece.mesh();
        let gap_to = |triangle: &[u32; 3]| gap(&solid, &Solid::triangle(triangle.map(|index| mesh.vertices[index as usize].as_dvec3())));
        let nearest = mesh.triangles.iter().map(gap_to).fold(f64::INFINITY, lesser);
        let terrain = Terrain::new(&[piece]);
        assert_near(terrain.gap(&solid, f64::INFINITY), nearest);
        assert_near(terrain.gap(&solid, 2.5), lesser(nearest, 2.5));
    }
}

#[test]
fn a_thin_pole_cannot_slip_sideways_through_fine_cells() {
    let pole = Solid::cylinder(at(0.0, 0.5, 0.0), DQuat::IDENTITY, 0.02, 1.0);
    let floor = as_mesh(&MapPiece::ground(4.0, 0.0625));
    let wall = floor.clone().turned(turn(DVec3::Z, FRAC_PI_2)).at(at(0.019, 0.0, 0.0));
    assert_near(Terrain::new(std::slice::from_ref(&floor)).depth(&pole), 0.5);
    assert_near(Terrain::new(&[floor, wall]).depth(&pole), 0.5);
}

#[test]
fn a_body_deep_in_a_fine_rough_floor_reads_its_depth_to_within_the_roughness() {
    let flat = MapPiece::ground(2.0, 0.0625).mesh();
    let roughen = |(vertex, index): (&Vec3, u32)| {
        vertex.as_dvec3().with_y(0.002 * libm::sin(f64::from(index * index)))
    };
    let floor =
        MapPiece::triangles(flat.vertices.iter().zip(0..).map(roughen), flat.triangles.clone());
    let sunk = Solid::cuboid(DVec3::Y * 0.3, DQuat::IDENTITY, DVec3::splat(0.5));
    let found = Terrain::new(&[floor]).depth(&sunk);
    assert!((found - 0.2).abs() <= 0.0021, "{found}");
}

#[test]
fn a_slab_on_thousands_of_bumps_reads_the_highest() {
    let flat = MapPiece::ground(4.0, 0.0625).mesh();
    let roughen = |(vertex, index): (&Vec3, u32)| {
        vertex.as_dvec3().with_y(0.002 * libm::sin(f64::from(index * index)))
    };
    let floor =
        MapPiece::triangles(flat.vertices.iter().zip(0..).map(roughen), flat.triangles.clone());
    let terrain = Terrain::new(&[floor]);
    for (yaw, depth) in [(0.0, 0.001), (0.3, 0.002), (0.7, 0.003), (1.1, 0.05)] {
        let slab =
            Solid::cuboid(DVec3::Y * (0.102 - depth), turn(DVec3::Y, yaw), at(1.3, 0.1, 1.3));
        let found = terrain.depth(&slab);
        assert!((found - depth).abs() < 1e-5, "{found} for {depth}");
    }
}

#[test]
fn a_box_sunk_at_the_edge_of_a_fine_floor_leaves_by_the_shorter_of_the_top_and_the_side() {
    let floor = Terrain::new(&[as_mesh(&MapPiece::ground(4.0, 0.0625))]);
    let tilted = Solid::cuboid(DVec3::ZERO, turn(DVec3::Z, 1e-8), DVec3::splat(0.5));
    for (inside, expected) in [(0.1, 0.1), (0.19, 0.19), (0.21, 0.2), (2.0, 0.2)] {
        assert_near(floor.depth(&tilted.moved(at(2.5 - inside, 0.3, 0.0))), expected);
    }
    // A pole that reaches 0.64 m under the floor, and grazes its edge by 1 mm, leaves sideways.
    let across = at(1.0, -1.0, 0.0).normalize() * 0.199;
    let end = |along: f64| at(2.0 + along, along, 0.0) + across;
    let grazing = floor.depth(&Solid::capsule_between(end(-0.3), end(2.0), 0.2));
    assert!((0.001..0.02).contains(&grazing), "{grazing}");
}

#[test]
fn a_seam_between_two_pieces_hides_no_depth() {
    let half = |x, cell| as_mesh(&MapPiece::ground(4.0, cell).at(at(x, 0.0, 0.3)));
    let tilted = Solid::cuboid(DVec3::ZERO, turn(at(1.0, 0.0, 1.0), 0.7), DVec3::ONE);
    let sunk = tilted.moved(-tilted.support(DVec3::NEG_Y) - DVec3::Y * 0.01);
    assert_near(Terrain::new(&[half(-2.0, 2.0), half(2.0, 0.8)]).depth(&sunk), 0.01);
}

#[test]
fn a_barrel_on_stairs_reads_the_deeper_of_its_edge_and_its_tread() {
    let steps =
        [MapPiece::ground(8.0, 2.0), MapPiece::block(at(2.0, 0.4, 4.0)).at(at(-1.0, 0.0, 0.0))];
    let edge = at(0.0, f64::from(0.2f32), 0.0);
    for (into_edge, into_tread) in [(0.001, 0.0002), (0.0002, 0.001)] {
        let (reach, rise) = (0.5 - into_edge, 0.5 - into_tread - edge.y);
        let centre = edge + at(f64::sqrt(reach * reach - rise * rise), rise, 0.0);
        let barrel = Solid::cylinder(centre, turn(DVec3::X, FRAC_PI_2), 0.5, 0.5);
        assert_near(Terrain::new(&steps).depth(&barrel), 0.001);
        assert_near(Terrain::new(&steps.each_ref().map(as_mesh)).depth(&barrel), 0.001);
    }
}

#[test]
fn a_ball_over_a_free_edge_reads_only_its_overlap() {
    let ground = MapPiece::ground(4.0, 2.0);
    let ball = Solid::sphere(at(2.0, 0.0, 0.0) + at(0.8, 0.6, 0.0) * 0.499, 0.5);
    assert_near(Terrain::new(&[as_mesh(&ground)]).depth(&ball), 0.001);
    assert_near(Terrain::new(&[ground]).depth(&ball), 0.001);
}

#[test]
fn what_is_under_a_ground_is_sunk_but_what_is_behind_a_mesh_is_not() {
    let piece = MapPiece::ground(4.0, 2.0).at(DVec3::Y);
    let (mesh, ground) = (Terrain::new(&[as_mesh(&piece)]), Terrain::new(&[piece]));
    let ball = |x, y| Solid::sphere(at(x, y, 0.0), 0.5);
    assert_eq!(mesh.depth(&ball(0.0, -9.0)), 0.0);
    assert_near(ground.depth(&ball(0.0, -9.0)), 10.5);
    assert_near(ground.depth(&ball(2.4, -9.0)), 10.5);
    assert_eq!(ground.depth(&ball(2.6, -9.0)), 0.0);
    // Almost through: the short way out is by the back, which does not count.
    assert_near(mesh.depth(&ball(0.0, 0.51)), 0.99);
}

#[test]
fn a_turned_block_is_solid_and_is_met_at_its_rounded_faces() {
    let block =
        MapPiece::block(DVec3::splat(2.0)).turned(turn(DVec3::ONE, 1.0)).at(DVec3::splat(1_000.0));
    let mesh = block.mesh();
    let terrain = Terrain::new(&[block]);
    assert_near(terrain.depth(&Solid::sphere(DVec3::splat(1_000.0), 0.25)), 1.25);
    for triangle in mesh.triangles {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].as_dvec3());
        let outward = (b - a).cross(c - a).normalize();
        for clear in [-0.001, 0.001] {
            let ball = Solid::sphere((a + b + c) / 3.0 + outward * (0.25 + clear), 0.25);
            assert_near(terrain.gap(&ball, 1.0), clear);
        }
    }
}

#[test]
fn a_malformed_map_makes_every_depth_nan() {
    let ball = Solid::sphere(DVec3::splat(50.0), 1.0);
    for piece in
        [MapPiece::ground(4.0, 2.0).at(DVec3::NAN), MapPiece::triangles(DVec3::AXES, [[0, 1, 3]])]
    {
        assert!(Terrain::new(&[piece]).depth(&ball).is_nan());
    }
    assert_eq!(Terrain::new(&[]).gap(&ball, 2.0), 2.0);
}
