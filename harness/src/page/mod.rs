//! What reports share: sections, pages, charts and their axes.

pub(crate) mod chart;
pub(crate) mod document;
pub(crate) mod histogram;
pub(crate) mod layout;
pub(crate) mod section;
