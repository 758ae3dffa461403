//! A value of the parsed file that knows its key and its place, so that it can refuse itself.

use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::{line_at, nearest, quote};
use super::{Result, SECTIONS, SETTINGS};
use crate::scene::{Fault, SceneError};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    text: &'a str,
    /// The key that holds this value, or the array that it is in. Empty for the whole file.
    pub key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

pub(super) struct Table<'a> {
    pub node: Node<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Node<'a> {
    pub fn root(text: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, key: "", value }
    }

    pub fn line(&self) -> usize {
        line_at(self.text.as_bytes(), self.value.span().start)
    }

    /// The value as the file spells it.
    pub fn quote(&self) -> String {
        quote(self.text.get(self.value.span()).unwrap_or_default())
    }

    pub fn error(&self, fault: Fault) -> SceneError {
        SceneError::new(Some(self.line()), fault)
    }

    pub fn wrong_type(&self, expected: impl Into<String>) -> SceneError {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "text".to_owned(),
            DeValue::Integer(_) => "a whole number".to_owned(),
            DeValue::Float(_) => "a decimal number".to_owned(),
            DeValue::Boolean(_) => "a flag".to_owned(),
            DeValue::Datetime(_) => "a date or time".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
        };
        self.error(Fault::WrongType {
            key: self.key.into(),
            value: self.quote(),
            found,
            expected: expected.into(),
        })
    }

    pub fn out_of_range(&self, expected: String) -> SceneError {
        self.error(Fault::OutOfRange { key: self.key.into(), value: self.quote(), expected })
    }

    /// Any number, rounded once from its digits: going through f64 would round an f32 twice.
    pub fn float<T: FromStr>(&self) -> Option<T> {
        match self.value.get_ref() {
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::Integer(number) if number.radix() == 10 => number.as_str().parse().ok(),
            DeValue::Integer(number) => {
                let whole = u128::from_str_radix(number.as_str(), number.radix());
                whole.unwrap_or(u128::MAX).to_string().parse().ok()
            }
            _ => None,
        }
    }

    pub fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.wrong_type("true or false"))
    }

    pub fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.wrong_type("text in quotes"))
    }

    /// One of the `choices`, by its name. `word` is this value, or a part of it.
    pub fn choose<T: Copy>(self, what: &str, word: &str, choices: &[(T, &str)]) -> Result<T> {
        let chosen = choices.iter().find(|(_, name)| *name == word);
        chosen.map(|&(choice, _)| choice).ok_or_else(|| {
            let nearest = nearest(word, choices.iter().map(|&(_, name)| name)).unwrap_or_default();
            self.error(Fault::UnknownWord {
                what: what.into(),
                word: quote(word),
                nearest: nearest.into(),
            })
        })
    }

    pub fn list(self, expected: &str) -> Result<impl ExactSizeIterator<Item = Node<'a>> + use<'a>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.wrong_type(expected))?;
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    /// A list of exactly `N` values, each read by `read`.
    pub fn array<T: Copy + Default, const N: usize>(
        self,
        expected: &str,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let items = self.list(expected)?;
        if items.len() != N {
            return Err(self.wrong_type(expected));
        }
        let mut values = [T::default(); N];
        for (value, item) in values.iter_mut().zip(items) {
            *value = read(item)?;
        }
        Ok(values)
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// A table whose keys have yet to be checked.
    pub fn any_table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.wrong_type("a table"))?;
        Ok(Table { node: self, entries })
    }

    /// A table with no keys but the `known` ones.
    pub fn table(self, known: &[&str]) -> Result<Table<'a>> {
        if !self.is_table() {
            return Err(self.wrong_type(format!("a table such as {{ {} = … }}", known[0])));
        }
        let table = self.any_table()?;
        table.allow_only(known)?;
        Ok(table)
    }
}

impl<'a> Table<'a> {
    /// What messages call this table.
    fn title(&self) -> String {
        match self.node.key {
            "" => "the scene".to_owned(),
            "parts" => "this part".to_owned(),
            "commands" => "this command".to_owned(),
            key if SECTIONS.contains(&key) => format!("this [[{key}]]"),
            key => format!("`{key}`"),
        }
    }

    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(first) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(());
        };
        let (word, table) = (first.get_ref().as_ref(), self.title());
        let key = quote(word);
        let mistypes_tick = word == "ticks" && known.contains(&"tick");
        let fault = if SETTINGS.contains(&word) && !mistypes_tick {
            Fault::MisplacedKey { key, table }
        } else {
            let nearest = nearest(word, known.iter().copied()).unwrap_or_default().to_owned();
            Fault::UnknownKey { key, table, nearest, known: known.join(", ") }
        };
        Err(SceneError::new(Some(line_at(self.node.text.as_bytes(), first.span().start)), fault))
    }

    pub fn get(&self, key: &'static str) -> Option<Node<'a>> {
        self.entries.get(key).map(|value| Node { key, value, ..self.node })
    }

    pub fn require(&self, key: &'static str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| {
            self.node.error(Fault::MissingKey { key: key.into(), table: self.title() })
        })
    }

    pub fn read<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Overwrites a default, if the key is there.
    pub fn set<T>(
        &self,
        field: &mut T,
        key: &'static str,
        read: impl FnOnce(Node<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *field = value;
        }
        Ok(())
    }

    /// The entries of `[[key]]`, if any.
    pub fn tables(&self, key: &'static str) -> Result<Vec<Node<'a>>> {
        let expected = format!("[[{key}]], in double brackets, above each one");
        let nodes = self.read(key, |node| node.list(&expected))?;
        Ok(nodes.into_iter().flatten().collect())
    }

    /// The value of the only one of `shapes` that is there.
    pub fn only_shape(&self, shapes: &[&'static str]) -> Result<Node<'a>> {
        match self.present(shapes)[..] {
            [only] => Ok(only),
            [] => Err(self
                .node
                .error(Fault::NoShape { table: self.title(), choices: shapes.join(", ") })),
            [first, second, ..] => Err(second.error(Fault::TwoShapes {
                table: self.title(),
                first: first.key.into(),
                second: second.key.into(),
            })),
        }
    }

    /// The value of the only one of an event's `actions` that is there.
    pub fn only_action(&self, actions: &[&'static str]) -> Result<Node<'a>> {
        match self.present(actions)[..] {
            [only] => Ok(only),
            [] => Err(self.node.error(Fault::NoAction { choices: actions.join(", ") })),
            [first, second, ..] => Err(second
                .error(Fault::TwoActions { first: first.key.into(), second: second.key.into() })),
        }
    }

    /// The value of whichever of `keys` is there.
    pub fn at_most_one(&self, keys: &[&'static str]) -> Result<Option<Node<'a>>> {
        match self.present(keys)[..] {
            [Node { key: first, .. }, node @ Node { key: second, .. }, ..] => {
                Err(node.error(Fault::EitherKey { table: self.title(), first, second }))
            }
            ref nodes => Ok(nodes.first().copied()),
        }
    }

    /// The values of those `keys` that are there, in the order of the file.
    pub fn present(&self, keys: &[&'static str]) -> Vec<Node<'a>> {
        let mut nodes: Vec<_> = keys.iter().filter_map(|key| self.get(key)).collect();
        nodes.sort_by_key(|node| node.value.span().start);
        nodes
    }
}
