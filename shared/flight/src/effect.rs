//! Moments to show and sound.

use serde::{Deserialize, Serialize};
use sortie_core::PlayerId;

/// Something that happened to a pilot at a column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// To whom.
    pub player: PlayerId,
    /// What.
    pub what: Happening,
    /// At which column. [`FlightReplica::ahead_m`](crate::FlightReplica::ahead_m) says where that is.
    pub column: u32,
    /// The height of the star or bomb. For a miss, and for going out, that of the plane.
    pub height_m: f32,
}

/// Each column gives a pilot exactly one of `Star`, `Bomb` and `Miss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Happening {
    /// Took the star.
    Star,
    /// That star earned a bonus too.
    Bonus,
    /// Set off a bomb, which costs a life.
    Bomb,
    /// Touched nothing, which costs a life, or ends practice.
    Miss,
    /// That life was the last.
    Out,
}
