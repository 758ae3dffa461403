//! A glTF mesh's triangles, read through its accessors.

use firkin_engine::limits::MAX_TRIANGLES;
use glam::DVec3;

use super::buffers::Buffers;
use super::document::{Document, Primitive, item};
use crate::draft::Geometry;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;
const MOST_ELEMENTS: usize = 3 * MAX_TRIANGLES;

#[derive(Default)]
pub struct Decoded {
    pub geometry: Geometry,
    /// Whether it has points or lines, which are left out.
    pub has_lines: bool,
}

/// `spend` is told of each run of elements before it is read.
pub fn decode(
    document: &Document,
    buffers: &mut Buffers,
    mesh: usize,
    mut spend: impl FnMut(usize) -> Result<(), String>,
) -> Result<Decoded, String> {
    let mut decoded = Decoded::default();
    for primitive in &item(&document.meshes, "meshes", mesh)?.primitives {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES)
        else {
            decoded.has_lines = true;
            continue;
        };
        refuse_compression(document, primitive)?;
        for accessor in primitive.indices.into_iter().chain([positions]) {
            spend(item(&document.accessors, "accessors", accessor)?.count.min(MOST_ELEMENTS))?;
        }
        let vertices = elements::<3>(document, buffers, positions)?;
        let indices: Vec<u32> = match primitive.indices {
            Some(at) => elements(document, buffers, at)?.iter().map(|&[it]| it as u32).collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        let part = Geometry {
            vertices: vertices.into_iter().map(|at| DVec3::from(at).as_vec3()).collect(),
            triangles: triangles(mode, &indices)?,
        };
        part.flaw().map_or(Ok(()), |flaw| Err(format!("in meshes[{mesh}], {flaw}")))?;
        let Geometry { vertices, triangles } = &mut decoded.geometry;
        let first = vertices.len() as u32;
        triangles.extend(part.triangles.iter().map(|corners| corners.map(|at| first + at)));
        vertices.extend(part.vertices);
    }
    Ok(decoded)
}

/// Unless the extension is required, the file holds the plain data too.
fn refuse_compression(document: &Document, primitive: &Primitive) -> Result<(), String> {
    let applies = |name: &&String| {
        primitive.extensions.contains_key(*name) || name.ends_with("_meshopt_compression")
    };
    let mut required = document.extensions_required.iter().filter(applies);
    required.find(|name| name.ends_with("_compression")).map_or(Ok(()), |name| {
        Err(format!("its mesh is packed with {name}: export it without compression"))
    })
}

fn triangles(mode: u32, indices: &[u32]) -> Result<Vec<[u32; 3]>, String> {
    let strip = |(step, at): (usize, &[u32])| [at[0], at[1 + step % 2], at[2 - step % 2]];
    // A strip turns a corner with triangles of no area, which were never meant to be there.
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    match (mode, indices.as_chunks()) {
        (TRIANGLES, (triangles, [])) => Ok(triangles.to_vec()),
        (TRIANGLES, _) => Err(format!("{} indices make no whole triangles", indices.len())),
        (STRIP, _) => Ok(indices.windows(3).enumerate().map(strip).filter(has_area).collect()),
        (FAN, _) => Ok(indices.windows(2).skip(1).map(|at| [indices[0], at[0], at[1]]).collect()),
        _ => Err(format!("a primitive has mode {mode}, and modes run from 0 to 6")),
    }
}

/// Indices if `N` is 1, and positions if it is 3.
fn elements<const N: usize>(
    document: &Document,
    buffers: &mut Buffers,
    index: usize,
) -> Result<Vec<[f64; N]>, String> {
    let accessor = item(&document.accessors, "accessors", index)?;
    let mut read = || {
        let expected = if N == 1 { "SCALAR" } else { "VEC3" };
        if accessor.kind != expected {
            return Err(format!("its type is {:?}, and must be {expected}", accessor.kind));
        } else if accessor.count > MOST_ELEMENTS {
            return Err(format!("it has {} elements, past {MOST_ELEMENTS}", accessor.count));
        }
        let component = match N {
            1 => Component::of_indices(accessor.component_type)?,
            _ => Component::of(accessor.component_type, accessor.normalized)?,
        };
        let mut values = match accessor.buffer_view {
            Some(view) => component.read(buffers, view, accessor.byte_offset, accessor.count)?,
            None => vec![[0.0; N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (count, places, new) = (sparse.count, &sparse.indices, &sparse.values);
            let places = Component::of_indices(places.component_type)?.read(
                buffers,
                places.buffer_view,
                places.byte_offset,
                count.min(values.len()),
            )?;
            let new = component.read(buffers, new.buffer_view, new.byte_offset, places.len())?;
            for ([place], value) in places.into_iter().zip(new) {
                *values.get_mut(place as usize).ok_or("a sparse index is past its end")? = value;
            }
        }
        Ok(values)
    };
    read().map_err(|why| format!("accessors[{index}]: {why}"))
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    value: fn(&[u8]) -> f64,
    /// The stored number that stands for 1, if it is normalized.
    unit: Option<f64>,
}

impl Component {
    fn of(code: u32, is_normalized: bool) -> Result<Self, String> {
        let (size, value, unit): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |at| (at[0] as i8).into(), 127.0),
            5121 => (1, |at| at[0].into(), 255.0),
            5122 => (2, |at| i16::from_le_bytes([at[0], at[1]]).into(), 32_767.0),
            5123 => (2, |at| u16::from_le_bytes([at[0], at[1]]).into(), 65_535.0),
            5125 => (4, |at| u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(), 1.0),
            5126 => (4, |at| f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(), 1.0),
            _ => return Err(format!("{code} is no componentType")),
        };
        Ok(Self { size, value, unit: (is_normalized && size < 4).then_some(unit) })
    }

    fn of_indices(code: u32) -> Result<Self, String> {
        match code {
            5121 | 5123 | 5125 => Self::of(code, false),
            _ => Err(format!("indices cannot have the componentType {code}")),
        }
    }

    fn read<const N: usize>(
        self,
        buffers: &mut Buffers,
        view: usize,
        offset: usize,
        count: usize,
    ) -> Result<Vec<[f64; N]>, String> {
        let (bytes, stride) = buffers.view(view)?;
        let (width, bytes) = (N * self.size, bytes.get(offset..).unwrap_or_default());
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(width);
        let end = stride.saturating_mul(count.saturating_sub(1)).saturating_add(width);
        if stride < width || (count > 0 && end > bytes.len()) {
            return Err(format!("its {count} elements do not fit in bufferViews[{view}]"));
        }
        let number = |at: usize| {
            let value = (self.value)(&bytes[at..]);
            self.unit.map_or(value, |unit| (value / unit).clamp(-1.0, 1.0))
        };
        let element =
            |at: usize| std::array::from_fn(|part| number(at * stride + part * self.size));
        Ok((0..count).map(element).collect())
    }
}
