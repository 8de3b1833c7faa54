//! Reads the versioned TOML that people edit: the server's config and bans, crypt levels, and the client's
//! settings and progress.
//!
//! The `toml` crate parses. This one adds the `version` check, forgiving decoding, and errors that give a
//! line, a key and a remedy. It takes text and touches no file, so a game may use it.
//!
//! A key is written as its full path, such as `room[1].playlist[0].map`. The empty key is the top level.

mod decoder;
mod document;
mod error;
mod hints;
#[cfg(test)]
mod tests;

pub use document::{TomlDocument, decode_table, join_keys};
pub use error::{TextPosition, TomlError, VersionError};
pub use hints::BACKSLASH_ADVICE;
