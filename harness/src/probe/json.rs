//! A case as text: JSON, but with `NaN`, `Infinity` and `-Infinity`, and with keys of any type.

use serde::{Serialize, Serializer, de::value::Error, ser};

use super::inputs::is_hashed;

pub(crate) fn text<T: Serialize + ?Sized>(case: &T) -> Result<String, Error> {
    case.serialize(Json)
}

struct Json;

fn plain(x: impl Serialize) -> Result<String, Error> {
    serde_json::to_string(&x).map_err(ser::Error::custom)
}

fn float(x: f64, finite: impl Serialize) -> Result<String, Error> {
    match x {
        f64::INFINITY => Ok("Infinity".into()),
        f64::NEG_INFINITY => Ok("-Infinity".into()),
        _ if x.is_nan() => Ok("NaN".into()),
        _ => plain(finite),
    }
}

/// The members of an array or an object, which may be a variant's.
struct Members {
    brackets: [char; 2],
    variant: Option<Name>,
    all: Vec<String>,
    key: String,
}

impl Members {
    fn new(brackets: [char; 2], variant: Option<Name>) -> Result<Members, Error> {
        Ok(Members { brackets, variant, all: Vec::new(), key: String::new() })
    }

    fn key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let key = text(key)?;
        self.key = if key.starts_with(['"', '[', '{']) { key } else { plain(key)? } + ":";
        Ok(())
    }

    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.all.push(std::mem::take(&mut self.key) + &text(value)?);
        Ok(())
    }

    fn close(mut self, is_sorted: bool) -> Result<String, Error> {
        if is_sorted {
            self.all.sort();
        }
        let text = format!("{}{}{}", self.brackets[0], self.all.join(","), self.brackets[1]);
        self.variant.map_or(Ok(text.clone()), |it| Ok(format!("{{{}:{text}}}", plain(it)?)))
    }
}

macro_rules! plain {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, x: $type) -> Result<String, Error> {
            plain(x)
        }
    )+};
}

type Name = &'static str;
type Opened = Result<Members, Error>;
const ARRAY: [char; 2] = ['[', ']'];
const OBJECT: [char; 2] = ['{', '}'];

impl Serializer for Json {
    type Ok = String;
    type Error = Error;
    type SerializeSeq = Members;
    type SerializeTuple = Members;
    type SerializeTupleStruct = Members;
    type SerializeTupleVariant = Members;
    type SerializeMap = Members;
    type SerializeStruct = Members;
    type SerializeStructVariant = Members;

    plain!(serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_bytes: &[u8]);
    plain!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    plain!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    plain!(serialize_i128: i128, serialize_u128: u128);

    fn serialize_f32(self, x: f32) -> Result<String, Error> {
        float(x.into(), x)
    }

    fn serialize_f64(self, x: f64) -> Result<String, Error> {
        float(x, x)
    }

    fn serialize_none(self) -> Result<String, Error> {
        plain(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Result<String, Error> {
        text(inner)
    }

    fn serialize_unit(self) -> Result<String, Error> {
        plain(())
    }

    fn serialize_unit_struct(self, _: Name) -> Result<String, Error> {
        plain(())
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<String, Error> {
        plain(variant)
    }

    fn serialize_newtype_struct<T>(self, _: Name, inner: &T) -> Result<String, Error>
    where
        T: Serialize + ?Sized,
    {
        text(inner)
    }

    fn serialize_newtype_variant<T>(
        self,
        _: Name,
        _: u32,
        name: Name,
        x: &T,
    ) -> Result<String, Error>
    where
        T: Serialize + ?Sized,
    {
        Ok(format!("{{{}:{}}}", plain(name)?, text(x)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Opened {
        Members::new(ARRAY, None)
    }

    fn serialize_tuple(self, _: usize) -> Opened {
        Members::new(ARRAY, None)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Opened {
        Members::new(ARRAY, None)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Opened {
        Members::new(ARRAY, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Opened {
        Members::new(OBJECT, None)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Opened {
        Members::new(OBJECT, None)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Opened {
        Members::new(OBJECT, Some(variant))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<String, Error> {
        let mut members = Members::new(ARRAY, None)?;
        items.into_iter().try_for_each(|item| members.value(&item))?;
        members.close(is_hashed::<I>())
    }

    fn collect_map<K, V, I>(self, entries: I) -> Result<String, Error>
    where
        K: Serialize,
        V: Serialize,
        I: IntoIterator<Item = (K, V)>,
    {
        let mut members = Members::new(OBJECT, None)?;
        for (key, value) in entries {
            members.key(&key).and_then(|()| members.value(&value))?;
        }
        members.close(is_hashed::<I>())
    }
}

macro_rules! compound {
    ($kind:ident: $($method:ident($($field:ident)?) => $part:ident),+) => {
        impl ser::$kind for Members {
            type Ok = String;
            type Error = Error;

            $(fn $method<T>(&mut self, $($field: Name,)? member: &T) -> Result<(), Error>
            where
                T: Serialize + ?Sized,
            {
                $(self.key($field)?;)?
                self.$part(member)
            })+

            fn end(self) -> Result<String, Error> {
                self.close(false)
            }
        }
    };
}

compound!(SerializeSeq: serialize_element() => value);
compound!(SerializeTuple: serialize_element() => value);
compound!(SerializeTupleStruct: serialize_field() => value);
compound!(SerializeTupleVariant: serialize_field() => value);
compound!(SerializeMap: serialize_key() => key, serialize_value() => value);
compound!(SerializeStruct: serialize_field(field) => value);
compound!(SerializeStructVariant: serialize_field(field) => value);

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Serialize)]
    enum Shape {
        Point,
        Ball(f32),
        Pair(u128, char),
        Named { name: Option<&'static str>, sizes: BTreeMap<u8, ()> },
    }

    #[test]
    fn what_json_can_say_is_json_and_the_rest_is_not_lost() {
        let named = Shape::Named { name: Some("a\"\n"), sizes: BTreeMap::from([(1, ()), (2, ())]) };
        let case = vec![Shape::Point, Shape::Ball(0.1), Shape::Pair(u128::MAX, 'é'), named];
        assert_eq!(text(&case).unwrap(), serde_json::to_string(&case).unwrap());
        let odd = (f32::NAN, [f64::INFINITY, f64::NEG_INFINITY], BTreeMap::from([((1, 2), -0.0)]));
        assert_eq!(text(&odd).unwrap(), "[NaN,[Infinity,-Infinity],{[1,2]:-0.0}]");
    }
}
