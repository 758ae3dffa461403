//! A probe, one case of it, and what its cases come to: draws, figures, records and digests.

mod as_bits;
pub(crate) mod as_debug;
pub(crate) mod case;
pub(crate) mod cell;
pub(crate) mod definition;
mod digest;
pub(crate) mod draw;
pub(crate) mod example;
pub(crate) mod features;
pub(crate) mod figure;
mod histogram;
mod inputs;
pub(crate) mod json;
pub(crate) mod kinds;
mod launcher;
pub(crate) mod model;
pub(crate) mod outcome;
pub(crate) mod record;
pub(crate) mod rounding;
pub(crate) mod scale;
pub(crate) mod tally;
pub(crate) mod testimony;
pub(crate) mod trace;
pub(crate) mod validate;
pub(crate) mod value;
pub(crate) mod view;

pub(crate) use definition::{Probe, Size};
pub(crate) use draw::Draw;
pub(crate) use example::{Breach, Example};
pub(crate) use figure::Figure;
pub(crate) use launcher::Launcher;
pub(crate) use outcome::Outcome;
pub(crate) use record::Record;
pub(crate) use value::Value;
pub(crate) use view::{Shown, View};
