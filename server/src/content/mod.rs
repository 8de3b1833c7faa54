//! What rooms play: modes, playlists, maps and levels. No other part of the library names a game.

mod campaign;
mod crypt;
mod folder;
mod levels;
mod maps;
mod modes;
mod playlist;
mod shooter;
mod story;
mod tallies;

pub use levels::{level_files, read_level};
pub use maps::{BakeProgress, ImportObserver, MapImporter, MapRequest, map_files, read_map, sidecar_files};
pub use modes::{Tunings, is_built_in_map};
pub use playlist::{Playlist, RoundParameters};
pub(crate) use tallies::tally_names;
