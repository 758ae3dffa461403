//! Reading `[[map]]`.

use glam::{DVec3, Vec2, Vec3};

use super::Result;
use super::bodies::{MATERIAL_KEYS, read_material};
use super::node::Node;
use crate::scene::map::{block_corners, grid_triangles};
use crate::scene::{Fault, MapForm, MapPiece, Mesh, limits};

const FORMS: [&str; 5] = ["ground", "block", "mesh", "heights", "bound"];

/// Metres, for a ground that states no `cell`.
const DEFAULT_CELL: f32 = 2.0;

/// The `world`'s pieces count towards the limits.
pub(super) fn read_map(nodes: &[Node<'_>], world: &[MapPiece]) -> Result<Vec<MapPiece>> {
    let mut triangles = world.iter().map(|piece| piece.form.triangle_count()).sum();
    let mut bounds = world.iter().filter_map(MapPiece::bound_normal).count();
    let read = |&node: &Node<'_>| {
        let piece = read_piece(node, &mut triangles)?;
        bounds += usize::from(piece.bound_normal().is_some());
        if bounds > limits::MAX_BOUNDS {
            let (what, mend) = ("bounds".into(), "fewer".into());
            let limit = limits::MAX_BOUNDS;
            return Err(node.error(Fault::TooMany { what, count: bounds as u64, limit, mend }));
        }
        Ok(piece)
    };
    nodes.iter().map(read).collect()
}

/// `triangles` is the count over the pieces so far.
fn read_piece(node: Node<'_>, triangles: &mut u64) -> Result<MapPiece> {
    let table = node.table(&[&FORMS[..], &["position", "rotation"], &MATERIAL_KEYS].concat())?;
    let form = table.only_shape(&FORMS)?;
    let mut piece = MapPiece::new(match form.key {
        "ground" => read_ground(form)?,
        "block" => MapForm::Block {
            size: form.table(&["size"])?.require("size")?.lengths(limits::MAP_SIZE)?,
        },
        "bound" => {
            MapForm::Bound { normal: form.table(&["normal"])?.require("normal")?.direction()? }
        }
        "heights" => MapForm::Mesh(read_heights(form)?),
        _ => MapForm::Mesh(read_mesh(form)?),
    });
    *triangles += piece.form.triangle_count();
    if *triangles > limits::MAX_TRIANGLES as u64 {
        return Err(form.error(Fault::TooMany {
            what: "map triangles".into(),
            count: *triangles,
            limit: limits::MAX_TRIANGLES,
            mend: "a larger `cell` or a smaller map".into(),
        }));
    }
    table.set(&mut piece.position, "position", Node::position)?;
    table.set(&mut piece.rotation, "rotation", Node::rotation)?;
    piece.set_material(read_material(&table, piece.material())?);
    check_placed_vertices(&piece, form)?;
    Ok(piece)
}

fn read_ground(node: Node<'_>) -> Result<MapForm> {
    let table = node.table(&["size", "cell"])?;
    let length = |node: Node<'_>| node.number(limits::MAP_SIZE, "m");
    let size = Vec2::from(table.require("size")?.array("two numbers, [x, z]", length)?);
    Ok(MapForm::Ground { size, cell: table.read("cell", length)?.unwrap_or(DEFAULT_CELL) })
}

/// A grid from the origin, with its rows along x.
fn read_heights(node: Node<'_>) -> Result<Mesh> {
    let table = node.table(&["rows", "cell"])?;
    let cell = table.read("cell", |it| it.number(limits::MAP_SIZE, "m"))?.unwrap_or(DEFAULT_CELL);
    let height = |it: Node<'_>| it.number(-limits::MAX_COORDINATE..=limits::MAX_COORDINATE, "m");
    let row = |it: Node<'_>| it.list("a list of heights")?.map(height).collect::<Result<Vec<_>>>();
    let list = table.require("rows")?;
    let rows = list.list("a list of rows")?.map(row).collect::<Result<Vec<_>>>()?;
    if rows.len() < 2 || rows.iter().any(|it| it.len() != rows[0].len() || it.len() < 2) {
        return Err(list.error(Fault::NotAGrid));
    }
    let at = |index: usize| (index as f64 * f64::from(cell)) as f32;
    let heights = rows
        .iter()
        .enumerate()
        .flat_map(|(z, row)| row.iter().enumerate().map(move |(x, &y)| Vec3::new(at(x), y, at(z))));
    let triangles = grid_triangles([rows[0].len() as u32 - 1, rows.len() as u32 - 1]);
    Ok(Mesh { vertices: heights.collect(), triangles })
}

fn read_mesh(node: Node<'_>) -> Result<Mesh> {
    let table = node.table(&["vertices", "triangles"])?;
    let filled_list = |key, expected| {
        let node = table.require(key)?;
        let items = node.list(expected)?;
        if items.len() == 0 {
            Err(node.error(Fault::EmptyMesh { key: key.into() }))
        } else {
            Ok(items)
        }
    };
    let vertices = filled_list("vertices", "a list of [x, y, z]")?;
    let vertices: Vec<Vec3> = vertices.map(Node::position).collect::<Result<_>>()?;
    // The limit on the file's size keeps this far within a u32.
    let last = (vertices.len() - 1) as u32;
    let triangles = filled_list("triangles", "a list of [a, b, c]")?
        .map(|triangle| {
            triangle.array("three indices of vertices, [a, b, c]", |index| index.whole(0..=last))
        })
        .collect::<Result<_>>()?;
    Ok(Mesh { vertices, triangles })
}

fn check_placed_vertices(piece: &MapPiece, form: Node<'_>) -> Result<()> {
    let place = piece.placement();
    let check = |node: Node<'_>, point: DVec3| {
        let vertex = place(point);
        if vertex.abs().max_element() > limits::MAX_COORDINATE {
            return Err(node.error(Fault::VertexTooFar { vertex: vertex.to_string() }));
        }
        Ok(())
    };
    let check_corners =
        |size| block_corners(size).into_iter().try_for_each(|corner| check(form, corner));
    match &piece.form {
        MapForm::Ground { size, .. } => check_corners(Vec3::new(size.x, 0.0, size.y)),
        MapForm::Block { size } => check_corners(*size),
        MapForm::Bound { .. } => Ok(()),
        MapForm::Mesh(mesh) if form.key == "heights" => {
            mesh.vertices.iter().try_for_each(|it| check(form, it.as_dvec3()))
        }
        MapForm::Mesh(mesh) => {
            let nodes = form.any_table()?.require("vertices")?.list("a list")?;
            nodes.zip(&mesh.vertices).try_for_each(|(node, vertex)| check(node, vertex.as_dvec3()))
        }
    }
}
