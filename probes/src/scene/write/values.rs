//! Numbers, lists and tables as TOML.

use std::fmt::{self, Debug, Display, Formatter};

pub fn quoted(text: &str) -> toml::Value {
    toml::Value::from(text)
}

/// The shortest decimal that reads back to a float's bits.
pub struct Number<T>(pub T);

impl<T: Debug> Display for Number<T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Rust's `NaN` is TOML's `nan`.
        out.write_str(&format!("{:?}", self.0).to_ascii_lowercase())
    }
}

pub struct List<const N: usize>(pub [f32; N]);

impl<const N: usize> Display for List<N> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "[{}]", self.0.map(|number| Number(number).to_string()).join(", "))
    }
}

/// The keys of a table. They display on one line, in braces.
#[derive(Default)]
pub struct Entries(Vec<String>);

impl Entries {
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push(format!("{key} = {value}"));
        self
    }

    pub fn with_any(self, key: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |entries, value| entries.with(key, value))
    }

    /// Leaves out a value that has the bits of the default, so that a small scene is a short file.
    pub fn unless<T: Display>(self, key: &str, value: T, default: T) -> Self {
        let value = value.to_string();
        self.with_any(key, Some(&value).filter(|it| **it != default.to_string()))
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// A line each.
    pub fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|entry| writeln!(out, "{entry}"))
    }
}

impl Display for Entries {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{{ {} }}", self.0.join(", "))
    }
}
