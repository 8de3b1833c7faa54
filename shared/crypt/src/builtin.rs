//! The levels that ship with the game.

use std::sync::{Arc, LazyLock};

use crate::Level;

/// A shipped level.
#[derive(Clone, Debug)]
pub struct BuiltinLevel {
    /// What `--map` and playlists call it: the stem of its file in `assets/levels`.
    pub id: &'static str,
    /// The level, with its par.
    pub level: Arc<Level>,
}

macro_rules! levels {
    ($($id:literal par $par:literal,)+) => {
        &[$(($id, $par, include_str!(concat!("../../../assets/levels/", $id, ".toml")))),+]
    };
}

/// Each level's id, par and text. The par is written down so that a server need not solve anything at
/// start-up, and a test checks it against the solver.
const FILES: &[(&str, u32, &str)] = levels![
    "first-steps" par 5,
    "room-to-swing" par 7,
    "after-you" par 7,
    "the-long-way-round" par 10,
    "rusty-guard" par 8,
    "long-reach" par 10,
    "over-the-edge" par 13,
    "splinters" par 10,
    "two-sentries" par 16,
    "count-to-three" par 8,
    "bed-of-nails" par 14,
    "four-drummers" par 14,
    "thin-ice" par 12,
    "save-it-for-later" par 17,
    "stepping-stones" par 18,
    "corner-work" par 21,
    "three-pillars" par 23,
    "round-the-well" par 24,
    "odd-and-even" par 25,
    "the-gallery" par 29,
    "four-bridges" par 31,
    "four-corners" par 33,
    "fuse-and-clock" par 35,
    "last-one-standing" par 37,
    "out-of-the-pocket" par 41,
    "the-two-halls" par 43,
    "the-kings-tomb" par 51,
    "elbow-room" par 13,
    "crossed-blades" par 14,
    "toll-gate" par 16,
    "keep-time" par 18,
    "back-to-back" par 19,
    "the-doorkeeper" par 21,
    "hold-still" par 23,
    "cover-me" par 29,
    "third-in-line" par 13,
    "tight-squeeze" par 16,
    "threes-a-crowd" par 20,
    "the-night-watch" par 23,
    "single-file" par 26,
    "musical-chairs" par 28,
    "mind-your-points" par 12,
    "bringing-up-the-rear" par 18,
    "the-procession" par 32,
];

/// The shipped levels in teaching order: those for one hero, then for two, three and four.
pub fn builtin() -> &'static [BuiltinLevel] {
    static LEVELS: LazyLock<Vec<BuiltinLevel>> = LazyLock::new(|| {
        let read = |&(id, par, file)| {
            let level = Level::parse(file).unwrap_or_else(|error| panic!("shipped level {id}: {error}"));
            BuiltinLevel { id, level: Arc::new(level.with_par(Some(par))) }
        };
        FILES.iter().map(read).collect()
    });
    &LEVELS
}
