//! What can be wrong with a map.

use std::fmt::Display;

use crate::{Limit, Map};

/// Why a map cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MapError {
    /// The file is not glTF, or is damaged.
    #[error("the map is not a glTF 2.0 file that can be read ({0}); export it again")]
    Unreadable(String),
    /// The named file ends early.
    #[error("{0} is cut short; copy or export it again")]
    CutShort(String),
    /// The named part of the map holds a number that is not finite.
    #[error("{0} holds NaN or an infinite number; mend or delete it")]
    NotFinite(String),
    /// The file needs the named glTF extension.
    #[error("the map uses {0}, which is not supported; export it without that")]
    Extension(String),
    /// A download holds the named thing, which its host should have turned into plain data.
    #[error("the map uses {0}, which only a host decodes; update the server")]
    NotPlain(&'static str),
    /// The map refers to a file outside its own folder.
    #[error("the map names {0:?}, which is outside its folder; put the file beside it, or export as .glb")]
    Outside(String),
    /// The map refers to a file that cannot be read.
    #[error("the map needs the file {name:?}, which cannot be read: {cause}")]
    Missing {
        /// The file's path from the map's folder.
        name: String,
        /// Why it cannot be read.
        cause: String,
    },
    /// An image cannot be used.
    #[error("the map's image {name:?} cannot be used ({cause}); save it as PNG or JPEG")]
    BadImage {
        /// The image's file, name or number.
        name: String,
        /// Why it cannot be used.
        cause: String,
    },
    /// The map has too much of something.
    #[error("the map is over the limit of {} {}; {}", .0.max, .0.unit, .0.advice)]
    Over(Limit),
    /// The map has too much of something, and the named object or place is the cause.
    #[error("the map is over the limit of {} {}, at {object}; {}", .limit.max, .limit.unit, .limit.advice)]
    OverAt {
        /// The limit that is passed.
        limit: Limit,
        /// The object that passes it, or else the largest, or the place.
        object: String,
    },
    /// The collision measures that many metres, which is too many to bake.
    #[error("the map measures {0:.0} m, over the limit of {max} m; check its scale", max = Map::MAX_SIZE_M)]
    TooLarge(f32),
    /// The named part of the map is more than that many metres from the origin.
    #[error("{0} reaches past the limit of {1} m from the origin; check its scale and position")]
    TooFar(String, f32),
    /// Nothing in the map collides.
    #[error(
        "the map has no floor, as nothing collides; add a mesh whose name does not begin with \"visual\""
    )]
    NoCollision,
    /// The file has no prepared data, or has it in another version of the format.
    #[error("the map was not prepared by this version of the game; update the game or the server")]
    NotPrepared,
    /// The prepared data breaks the stated rule, so no working importer wrote it.
    #[error("the map's prepared data is not valid: {0}")]
    InvalidData(&'static str),
}

impl MapError {
    /// Names the object that was being read, unless the error already names one that its author can find.
    pub(crate) fn about(self, object: impl Display) -> Self {
        match self {
            Self::Unreadable(cause) => Self::Unreadable(format!("in {object}, {cause}")),
            Self::NotFinite(part) => Self::NotFinite(format!("{part} of {object}")),
            Self::Over(limit) => Self::OverAt { limit, object: object.to_string() },
            other => other,
        }
    }
}
