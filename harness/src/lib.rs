//! Randomized probes, recorded to the bit.
