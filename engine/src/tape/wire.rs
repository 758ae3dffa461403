//! The arguments of a recorded call, as bytes. Each reads back to the same bits.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec2, Vec3};

use crate::filter::Filter;
use crate::handles::{Actor, BodyId, JointId, MoverId, PieceId, PlayerId};
use crate::map::Map;
use crate::shape::{Material, Shape, ShapeReader, ShapeWriter};
use crate::slots::Key;
use crate::snapshot::{Reader, SnapshotError, Writer};

pub type Decoded<T> = Result<T, SnapshotError>;

/// A hull or a map is written out only the first time.
#[derive(Default)]
pub struct Encoder {
    pub bytes: Vec<u8>,
    shapes: ShapeWriter,
    maps: BTreeSet<u64>,
}

impl Encoder {
    pub fn out(&mut self) -> Writer<'_> {
        Writer(&mut self.bytes)
    }
}

/// The hulls and the maps that have been read so far.
#[derive(Clone)]
pub struct Seen {
    shapes: ShapeReader<'static>,
    maps: BTreeMap<u64, Map>,
}

impl Default for Seen {
    fn default() -> Self {
        Self { shapes: ShapeReader::reusing(std::iter::empty()), maps: BTreeMap::new() }
    }
}

pub struct Decoder<'a> {
    pub from: Reader<'a>,
    pub seen: &'a mut Seen,
}

impl Decoder<'_> {
    pub fn get<T: Decode>(&mut self) -> Decoded<T> {
        T::decode(self)
    }
}

pub trait Encode {
    fn encode(&self, to: &mut Encoder);
}

pub trait Decode: Sized {
    fn decode(from: &mut Decoder) -> Decoded<Self>;
}

/// For a type that has a way to a [`Writer`] and back.
macro_rules! wire {
    ($type:ty, |$value:ident, $out:ident| $write:expr, |$from:ident| $read:expr) => {
        impl $crate::tape::Encode for $type {
            fn encode(&self, to: &mut $crate::tape::Encoder) {
                let ($value, $out) = (self, &mut to.out());
                $write
            }
        }

        impl $crate::tape::Decode for $type {
            fn decode(from: &mut $crate::tape::Decoder) -> $crate::tape::Decoded<Self> {
                let $from = &mut from.from;
                $read
            }
        }
    };
}

/// For a struct that is its fields, all of which must be named.
macro_rules! wire_fields {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::tape::Encode for $type {
            fn encode(&self, to: &mut $crate::tape::Encoder) {
                $(self.$field.encode(to);)*
            }
        }

        impl $crate::tape::Decode for $type {
            fn decode(from: &mut $crate::tape::Decoder) -> $crate::tape::Decoded<Self> {
                Ok(Self { $($field: from.get()?),* })
            }
        }
    };
}

/// For an enum with no fields, by its place in a list that must never be reordered.
macro_rules! wire_choice {
    ($type:ty, $all:expr, $what:literal) => {
        $crate::tape::wire!(
            $type,
            |it, out| out.byte($all.iter().take_while(|&other| other != it).count() as u8),
            |from| $crate::snapshot::checked(
                $all.get(usize::from(from.byte()?)).copied().ok_or(()),
                $what
            )
        );
    };
}

pub(crate) use {wire, wire_choice, wire_fields};

wire!(bool, |it, out| out.flags([*it]), |from| Ok(from.flags()? == [true]));
wire!(u8, |it, out| out.byte(*it), |from| from.byte());
wire!(u32, |it, out| out.whole(*it), |from| from.whole());
wire!(u64, |it, out| Key::from_bits(*it).save(out), |from| Key::load(from).map(Key::to_bits));
wire!(f32, |it, out| out.float(*it), |from| from.float());
wire!(Vec2, |it, out| out.floats(it.to_array()), |from| from.floats().map(Vec2::from));
wire!(Vec3, |it, out| out.vector(*it), |from| from.vector());
wire!(Quat, |it, out| out.floats(it.to_array()), |from| from.floats().map(Quat::from_array));
wire!(Filter, |it, out| it.save(out), |from| Filter::load(from));
wire!(Material, |it, out| it.save(out), |from| Material::load(from));
wire!(BodyId, |it, out| it.0.save(out), |from| Key::load(from).map(Self));
wire!(JointId, |it, out| it.0.save(out), |from| Key::load(from).map(Self));
wire!(PieceId, |it, out| it.0.save(out), |from| Key::load(from).map(Self));
wire!(PlayerId, |it, out| it.0.save(out), |from| Key::load(from).map(Self));
wire!(MoverId, |it, out| it.0.save(out), |from| Key::load(from).map(Self));

wire!(
    Actor,
    |it, out| {
        let (Actor::Player(PlayerId(key)) | Actor::Mover(MoverId(key))) = it;
        out.flags([matches!(it, Actor::Player(_))]);
        key.save(out);
    },
    |from| {
        let ([is_a_player], key) = (from.flags()?, Key::load(from)?);
        Ok(if is_a_player { Self::Player(PlayerId(key)) } else { Self::Mover(MoverId(key)) })
    }
);

impl Encode for Shape {
    fn encode(&self, to: &mut Encoder) {
        to.shapes.write(self, &mut Writer(&mut to.bytes));
    }
}

impl Decode for Shape {
    fn decode(from: &mut Decoder) -> Decoded<Self> {
        from.seen.shapes.read(&mut from.from)
    }
}

impl Encode for Map {
    fn encode(&self, to: &mut Encoder) {
        let is_new = to.maps.insert(self.fingerprint());
        is_new.encode(to);
        if is_new { self.save(&mut to.out()) } else { to.out().long(self.fingerprint()) }
    }
}

impl Decode for Map {
    fn decode(from: &mut Decoder) -> Decoded<Self> {
        if from.get()? {
            let map = Self::load(&mut from.from)?;
            from.seen.maps.insert(map.fingerprint(), map.clone());
            return Ok(map);
        }
        from.seen.maps.get(&from.from.long()?).cloned().ok_or(SnapshotError::Malformed("piece"))
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, to: &mut Encoder) {
        T::encode(self, to);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, to: &mut Encoder) {
        self.is_some().encode(to);
        self.iter().for_each(|it| it.encode(to));
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(from: &mut Decoder) -> Decoded<Self> {
        from.get::<bool>()?.then(|| from.get()).transpose()
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, to: &mut Encoder) {
        to.out().count(self.len());
        self.iter().for_each(|it| it.encode(to));
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(from: &mut Decoder) -> Decoded<Self> {
        (0..from.from.whole()?).map(|_| from.get()).collect()
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    fn encode(&self, to: &mut Encoder) {
        self.iter().for_each(|it| it.encode(to));
    }
}

impl<T: Decode + Default + Copy, const N: usize> Decode for [T; N] {
    fn decode(from: &mut Decoder) -> Decoded<Self> {
        let mut all = [T::default(); N];
        all.iter_mut().try_for_each(|it| from.get().map(|read| *it = read)).map(|()| all)
    }
}

macro_rules! tuples {
    ($(($($name:ident $place:tt),*))*) => {$(
        impl<$($name: Encode),*> Encode for ($($name,)*) {
            fn encode(&self, to: &mut Encoder) {
                $(self.$place.encode(to);)*
            }
        }

        impl<$($name: Decode),*> Decode for ($($name,)*) {
            fn decode(from: &mut Decoder) -> Decoded<Self> {
                Ok(($(from.get::<$name>()?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl Encode for () {
    fn encode(&self, _: &mut Encoder) {}
}
