//! Feeds a case's raw bits to a digest through serde.
//!
//! Binary formats would not do: they keep a NaN's sign, and refuse or blur `flatten` and
//! `skip_serializing_if`, which scene types use.

use serde::{Serialize, Serializer, de::value::Error, ser};

use super::digest::Digest;

pub(crate) fn feed(case: &impl Serialize, digest: &mut Digest) -> Result<(), Error> {
    case.serialize(&mut Feed(digest))
}

/// Whether a collection's order changes from run to run. Serde hands over the collection itself, and
/// says no more of it than its type's name does.
pub(super) fn is_hashed<T>() -> bool {
    let outermost = std::any::type_name::<T>().split('<').next().unwrap_or_default();
    outermost.ends_with("HashMap") || outermost.ends_with("HashSet")
}

struct Feed<'a>(&'a mut Digest);

impl Feed<'_> {
    /// Brackets keep `[[1], [2]]` apart from `[[1, 2], []]`.
    fn open(&mut self, variant: &str) -> Result<&mut Self, Error> {
        self.0.bytes(variant.as_bytes());
        Ok(self)
    }

    /// Feeds a digest of each member, sorted.
    fn in_any_order(&mut self, members: impl Iterator<Item: Serialize>) -> Result<(), Error> {
        let mut own = Digest::new();
        let digests = members.map(|member| feed(&member, &mut own).map(|()| own.take()));
        let mut digests = digests.collect::<Result<Vec<_>, _>>()?;
        digests.sort_unstable();
        self.open("in any order")?;
        digests.into_iter().for_each(|digest| self.0.value(digest));
        self.close()
    }

    fn close(&mut self) -> Result<(), Error> {
        self.0.bytes(b"]");
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident: $number:ty),+) => {$(
        #[inline]
        fn $method(self, x: $number) -> Result<(), Error> {
            self.0.value(x);
            Ok(())
        }
    )+};
}

type Name = &'static str;

impl Serializer for &mut Feed<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_bool: bool, serialize_f32: f32, serialize_f64: f64);
    numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_i128(self, x: i128) -> Result<(), Error> {
        self.serialize_bytes(&x.to_le_bytes())
    }

    fn serialize_u128(self, x: u128) -> Result<(), Error> {
        self.serialize_bytes(&x.to_le_bytes())
    }

    fn serialize_char(self, x: char) -> Result<(), Error> {
        self.serialize_u32(x.into())
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Error> {
        // The flag tells text from a bracket or a field's name.
        self.0.value(true);
        self.0.bytes(bytes);
        Ok(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_unit_variant("Option", 0, "None")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Result<(), Error> {
        self.serialize_newtype_variant("Option", 1, "Some", inner)
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.open("")?.close()
    }

    fn serialize_unit_struct(self, _: Name) -> Result<(), Error> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<(), Error> {
        self.open(variant)?.close()
    }

    fn serialize_newtype_struct<T>(self, _: Name, inner: &T) -> Result<(), Error>
    where
        T: Serialize + ?Sized,
    {
        inner.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, name: Name, x: &T) -> Result<(), Error>
    where
        T: Serialize + ?Sized,
    {
        x.serialize(self.open(name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Self, Error> {
        self.open(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_struct_variant(self, _: Name, _: u32, tag: Name, _: usize) -> Result<Self, Error> {
        self.open(tag)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Error> {
        if is_hashed::<I>() {
            return self.in_any_order(items.into_iter());
        }
        self.open("")?;
        items.into_iter().try_for_each(|item| item.serialize(&mut *self))?;
        self.close()
    }

    fn collect_map<K, V, I>(self, entries: I) -> Result<(), Error>
    where
        K: Serialize,
        V: Serialize,
        I: IntoIterator<Item = (K, V)>,
    {
        if is_hashed::<I>() {
            return self.in_any_order(entries.into_iter());
        }
        self.open("")?;
        for (key, value) in entries {
            key.serialize(&mut *self).and_then(|()| value.serialize(&mut *self))?;
        }
        self.close()
    }
}

macro_rules! compound {
    ($kind:ident: $($method:ident($($field:ident)?)),+) => {
        impl ser::$kind for &mut Feed<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T>(&mut self, $($field: Name,)? member: &T) -> Result<(), Error>
            where
                T: Serialize + ?Sized,
            {
                $(self.0.bytes($field.as_bytes());)?
                member.serialize(&mut **self)
            })+

            fn end(self) -> Result<(), Error> {
                self.close()
            }
        }
    };
}

compound!(SerializeSeq: serialize_element());
compound!(SerializeTuple: serialize_element());
compound!(SerializeTupleStruct: serialize_field());
compound!(SerializeTupleVariant: serialize_field());
compound!(SerializeMap: serialize_key(), serialize_value());
compound!(SerializeStruct: serialize_field(field));
compound!(SerializeStructVariant: serialize_field(field));
