//! Scenes, the oracle and the probes.
