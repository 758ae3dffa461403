//! Scenes, the oracle and the probes.

pub mod oracle;
pub mod scene;
