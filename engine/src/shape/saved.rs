//! Shapes in a snapshot. A hull's points are written once, however many bodies have it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Form, Hull, Shape};
use crate::snapshot::{Reader, SnapshotError, Writer, checked};

const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const CUBOID: u8 = 2;
const HULL: u8 = 3;
const CYLINDER: u8 = 4;

/// The hulls written so far, by digest. Equal hulls are one, whether or not they share memory.
#[derive(Default)]
pub struct ShapeWriter(BTreeMap<u128, u32>);

impl ShapeWriter {
    pub fn write(&mut self, shape: &Shape, out: &mut Writer) {
        match shape.0 {
            Form::Round { radius, half_length: 0.0 } => {
                out.byte(SPHERE);
                out.float(radius);
            }
            Form::Round { radius, half_length } => {
                out.byte(CAPSULE);
                out.floats([radius, half_length]);
            }
            Form::Cuboid { half } => {
                out.byte(CUBOID);
                out.vector(half * 2.0);
            }
            Form::Cylinder { radius, half_length } => {
                out.byte(CYLINDER);
                out.floats([radius, half_length]);
            }
            Form::Hull(ref hull) => {
                let next = self.0.len() as u32;
                let number = *self.0.entry(hull.digest).or_insert(next);
                out.byte(HULL);
                out.whole(number);
                if number == next {
                    out.count(hull.points.len());
                    hull.points.iter().for_each(|&point| out.vector(point));
                }
            }
        }
    }
}

#[derive(Clone)]
pub struct ShapeReader<'a> {
    /// Hulls that need not be built again, which makes a rollback cheap.
    built: BTreeMap<u128, &'a Shape>,
    read: Vec<Shape>,
}

impl<'a> ShapeReader<'a> {
    pub fn reusing(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        let hulls = shapes.filter_map(|shape| match &shape.0 {
            Form::Hull(hull) => Some((hull.digest, shape)),
            _ => None,
        });
        Self { built: hulls.collect(), read: Vec::new() }
    }

    pub fn read(&mut self, from: &mut Reader) -> Result<Shape, SnapshotError> {
        let shape = match from.byte()? {
            SPHERE => Shape::sphere(from.float()?),
            CAPSULE => Shape::capsule(from.float()?, from.float()?),
            CUBOID => Shape::cuboid(from.vector()?),
            CYLINDER => Shape::cylinder(from.float()?, from.float()?),
            HULL => return self.read_hull(from),
            _ => return Err(SnapshotError::Malformed("kind of shape")),
        };
        checked(shape, "size")
    }

    fn read_hull(&mut self, from: &mut Reader) -> Result<Shape, SnapshotError> {
        let number = from.whole()? as usize;
        if number == self.read.len() {
            let points = from.list(Reader::vector)?;
            self.read.push(match self.built.get(&Hull::digest_of(&points)) {
                Some(&shape) => shape.clone(),
                None => Shape(Form::Hull(Arc::new(checked(Hull::new(&points), "hull")?))),
            });
        }
        self.read.get(number).cloned().ok_or(SnapshotError::Malformed("hull"))
    }
}
