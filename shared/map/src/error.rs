//! What can be wrong with a map.

use glam::Vec3;

use crate::{Limit, Map};

/// Why a map cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MapError {
    /// The file is not glTF, or is damaged.
    #[error("the map is not a glTF 2.0 file that can be read ({0}); export it again")]
    Unreadable(String),
    /// The file, or one beside it, ends early.
    #[error("{0} is cut short; copy or export it again")]
    CutShort(String),
    /// That part of it holds a number that is not finite.
    #[error("{0} holds NaN or an infinite number; mend or delete it")]
    NotFinite(String),
    /// It cannot be read without that extension.
    #[error("the map uses {0}, which is not supported; export it without compression or extensions")]
    Extension(String),
    /// It names a file that is not beside it or below.
    #[error("the map names {0:?}, which is outside its folder; put the file beside it, or export as .glb")]
    Outside(String),
    /// A file that it names cannot be read.
    #[error("the map needs the file {name:?}, which cannot be read: {cause}")]
    Missing {
        /// From the map's folder.
        name: String,
        /// Why not.
        cause: String,
    },
    /// An image cannot be used.
    #[error("the map's image {name:?} cannot be used ({cause}); save it as PNG or JPEG")]
    BadImage {
        /// Its file, name or number.
        name: String,
        /// Why not.
        cause: String,
    },
    /// It has too much of something.
    #[error("the map is over the limit of {} {}; {}", .0.max, .0.what, .0.cure)]
    Over(Limit),
    /// Its collision measures that many metres, which is too many to bake.
    #[error("the map measures {0:.0} m, over the limit of {max} m; check its scale", max = Map::MAX_SIZE_M)]
    TooLarge(f32),
    /// That part of it is over so many metres from the origin.
    #[error("{0} reaches past the limit of {1} m from the origin; check its scale and position")]
    TooFar(String, f32),
    /// Nothing in it collides.
    #[error(
        "the map has no floor, as nothing collides; add a mesh whose name does not begin with \"visual\""
    )]
    NoCollision,
    /// The navmesh came out empty.
    #[error("the map has no floor to walk on; one must face up, slope by at most 45° and be 3 m across")]
    NoFloor,
    /// No bake gave a sound navmesh.
    #[error(
        "the map's floor could not be divided for finding paths; simplify its collision or move some of it"
    )]
    Tangled,
}

/// A marker that cannot be walked to from the map's main floor.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the marker {name:?} at {position:.1} is unreachable, {}", match .moved_to {
    Some(place) => format!("and is moved to {place:.1}"),
    None => "and is left out".into(),
})]
pub struct Unreachable {
    /// Its node's name.
    pub name: String,
    /// Where the file has it.
    pub position: Vec3,
    /// The floor nearby that is used instead, if there is one.
    pub moved_to: Option<Vec3>,
}
