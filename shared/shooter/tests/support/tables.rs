//! What the tables that are printed by hand need of the machine. It is outside `src`, which may touch no file.

use std::path::Path;

/// The seeds of a table's cell: as many as the variable `SEEDS` says, or else `usual`.
pub(crate) fn seed_count(usual: u64) -> u64 {
    std::env::var("SEEDS").map_or(usual, |count| count.parse().expect("SEEDS must be a whole number"))
}

/// The parties that a table has rows for: those that the variable `PARTIES` lists, or else `usual`.
pub(crate) fn party_sizes(usual: &[u8]) -> Vec<u8> {
    let Ok(list) = std::env::var("PARTIES") else { return usual.to_vec() };
    list.split_whitespace().map(|size| size.parse().expect("PARTIES must be whole numbers")).collect()
}

/// Writes a figure into `docs`.
pub(crate) fn write_figure(name: &str, contents: &str) {
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name), contents).unwrap();
}
