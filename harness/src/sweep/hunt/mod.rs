//! Looks for a probe's worst case, and makes a failing one simpler.
//!
//! Both work on the random numbers from which a case is made, and on nothing else. So they suit
//! every probe as it is, and try only cases that its generator can make.

pub(crate) mod command;
pub(crate) mod examples;
mod folder;
mod report;
mod saved;
mod search;
mod shrink;
pub(crate) mod shrink_command;
mod trial;
mod variety;

pub(crate) use saved::SavedCase;
pub use saved::saved_case;
pub(crate) use search::{Find, Search};
pub(crate) use shrink::{Shrunk, TIMEOUTS_FOR_A_SCENE, shrink, shrink_briefly};
pub(crate) use trial::{Point, Trial, Trier};
