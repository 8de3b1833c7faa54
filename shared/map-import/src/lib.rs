//! Prepares a map on the host.

pub use sortie_map::Blockout;
