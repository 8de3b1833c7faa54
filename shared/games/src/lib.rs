//! The list of games, and the names of the modes in which they are played. The server and the client share both.

mod map_scale;

use serde::{Deserialize, Serialize};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_netclient::Games;
use sortie_shooter::Shooter;

pub use crate::map_scale::MapScale;

/// Every game, for a client to play.
pub fn games() -> Games {
    Games::default().with::<Shooter>().with::<Flight>().with::<Crypt>()
}

/// A way to play one or more games, which a host asks for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeName {
    /// Together against waves of guards
    Assault,
    /// Everyone for themselves
    Deathmatch,
    /// One button, stars and bombs
    Flight,
    /// A turn-based puzzle
    Crypt,
    /// Flight, assault and crypt, with one running score
    Campaign,
}

impl ModeName {
    /// Every mode, in the order of a default server's rooms.
    pub const ALL: [Self; 5] = [Self::Assault, Self::Deathmatch, Self::Flight, Self::Crypt, Self::Campaign];

    /// The mode that [`as_str`](Self::as_str) gives that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.as_str() == name)
    }

    /// How many players bots fill its room up to, unless the host says otherwise.
    pub fn usual_bots(self) -> u8 {
        if self == Self::Deathmatch { 6 } else { 0 }
    }

    /// Its name in flags, and that of its default room.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Assault => "assault",
            Self::Deathmatch => "deathmatch",
            Self::Flight => "flight",
            Self::Crypt => "crypt",
            Self::Campaign => "campaign",
        }
    }
}
