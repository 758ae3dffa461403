//! Scenes as values, as triangles and as files.

mod jointed;
mod meshes;
mod reading;
mod refusals;
mod round_trip;
