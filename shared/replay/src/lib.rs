//! The replay format. A replay on disk, a spectator's stream and a kill cam are all written in it.
//!
//! A replay is a header, the *parts* of a round, and an ending. A part is two seconds of *frames*, and a frame is
//! everything in the round at one tick. Every few parts one begins with a *keyframe*, from which playing can start.
//!
//! | folder or file | job |
//! | --- | --- |
//! | `format` | Turns parts into bytes and back. It knows numbers by their names and messages as JSON, and no game. |
//! | `typed` | Turns a game's own types into those, and reads them into the types of a later release. |
//! | `reader` | Checks a file, indexes it, and fetches its parts. |
//! | `folder` | Stores replays within a cap, lists them and keeps them. A browser has none. |
//!
//! Only `folder` opens a file, and nothing reads a clock. `docs/replays.md` describes the format.

mod documents;
mod error;
#[cfg(not(target_family = "wasm"))]
mod folder;
mod format;
pub mod limits;
mod reader;
mod typed;

pub use documents::{Ending, FinalScore, Header, MapId, Player, Schema};
pub use error::ReplayError;
#[cfg(not(target_family = "wasm"))]
pub use folder::{
    FolderError, MAX_RECORDED_REPLAYS, Recording, RecordingError, ReplayEntry, ReplayFolder, ReplayState,
    StandaloneReplay, find_map, open_file,
};
pub use format::{RawFrame, RawKeyframe, RawPart, Table, encode_ending, encode_map, encode_opening};
pub use reader::{PartPlace, Replay, Source, Summary};
pub use typed::{Frame, Keyframe, Part, PartReader, Seat};

/// The version of the format. It rises only for a change that an earlier release could not skip over.
pub const FORMAT_VERSION: u32 = 1;
/// What a replay's file name ends in, after the dot.
pub const EXTENSION: &str = "sortie";
/// A part lasts this long, so a crash loses no more. Each part stands alone, and with half this length a replay is a fifth larger.
pub const PART_TICKS: u32 = 2 * sortie_core::TICK_HZ;
/// Every so many parts, one has a keyframe. A seek starts from the keyframe before the nearest, so whatever events show for
/// no longer than this need not be in a set-up document.
pub const PARTS_PER_KEYFRAME: u32 = 3;
