use glam::{DQuat, DVec3, Vec2, Vec3};

use crate::scene::{MapForm, MapPiece, Mesh};

/// Each triangle's centre, and its normal at the length of its area.
fn faces(mesh: &Mesh) -> impl Iterator<Item = (Vec3, Vec3)> {
    mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0)
    })
}

#[test]
fn a_ground_faces_up_and_its_cells_fill_its_size() {
    for (size, cell, triangles) in
        [([32.0, 32.0], 2.0, 512), ([3.0, 0.9], 0.3, 60), ([5.0, 1.0], 2.0, 6)]
    {
        let size = Vec2::from(size);
        let piece = MapPiece::new(MapForm::Ground { size, cell });
        let mesh = piece.mesh();
        assert_eq!(
            (mesh.triangles.len(), piece.form.triangle_count()),
            (triangles, triangles as u64)
        );
        let each = Vec3::Y * size.element_product() / triangles as f32;
        assert!(faces(&mesh).all(|(_, area)| area.abs_diff_eq(each, 1e-6)));
        assert_eq!(mesh.vertices[0], Vec3::new(size.x, 0.0, size.y) / -2.0);
        assert_eq!(mesh.vertices.last(), Some(&-mesh.vertices[0]));
    }
}

#[test]
fn a_block_faces_outward_and_numbers_its_corners_by_their_signs() {
    let mesh = MapPiece::block(DVec3::new(2.0, 4.0, 6.0)).mesh();
    assert_eq!(
        [1, 2, 4].map(|index| mesh.vertices[index].to_array()),
        [[1.0, -2.0, -3.0], [-1.0, 2.0, -3.0], [-1.0, -2.0, 3.0]]
    );
    let volume: f32 = faces(&mesh).map(|(centre, area)| centre.dot(area) / 3.0).sum();
    assert_eq!(volume, 48.0);
}

#[test]
fn a_piece_is_turned_before_it_is_placed() {
    let quarter_about_y = DQuat::from_xyzw(0.0, 1.0, 0.0, 1.0);
    let piece = MapPiece::triangles(DVec3::AXES, [[0, 1, 2]])
        .turned(quarter_about_y)
        .at(DVec3::splat(10.0));
    assert_eq!(
        piece.mesh().vertices,
        [[10.0, 10.0, 9.0], [10.0, 11.0, 10.0], [11.0, 10.0, 10.0]].map(Vec3::from)
    );
}
