//! What a probe is asked to make a small scene of, and what it answers.

use super::{figure::Figure, value::Value, view::View};

/// A figure that broke its limit: what [`ProbeBuilder::shrink`](crate::ProbeBuilder::shrink) and
/// [`ProbeBuilder::example`](crate::ProbeBuilder::example) are asked to keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// The figure's name. For the example of a panic or a call of `fail`, `(other failures)`.
    pub figure: String,
    /// Its value in the failing case: that of the kind, if there is one. NaN if there is no value.
    pub value: f64,
    /// The lowest value that holds.
    pub low: Option<f64>,
    /// The highest value that holds.
    pub high: Option<f64>,
    /// The kind given to [`Record::kind`](crate::Record::kind), if any. For a panic or a call of
    /// `fail`, its message with `#` for each number.
    pub kind: Option<String>,
}

impl Breach {
    pub(crate) fn new(figure: &Figure, value: Option<Value>, kind: Option<&str>) -> Self {
        let ((low, high), value) = (figure.limit.bounds(), value.map_or(f64::NAN, Value::to_f64));
        Breach { figure: figure.name.clone(), value, low, high, kind: kind.map(String::from) }
    }
}

/// The smallest scene that a probe could make of one kind of failure.
#[derive(Clone, Debug)]
pub struct Example {
    /// The text of a scene file that fails in that kind.
    pub scene: String,
    /// A sentence on it: its size, and what breaks.
    pub says: String,
    /// A page that plays it.
    pub view: Option<View>,
}
