//! Deterministic 3D game physics.
