//! The effects that clients show and play sounds for.

use serde::{Deserialize, Serialize};
use sortie_core::PlayerId;

/// Something that happened to a pilot at a column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// The pilot that it happened to.
    pub player: PlayerId,
    /// What happened.
    pub kind: EffectKind,
    /// The column's number. [`FlightReplica::ahead_m`](crate::FlightReplica::ahead_m) says where that is.
    pub column: u32,
    /// The height of the star or bomb. For a miss, and for going out, that of the plane.
    pub height_m: f32,
}

/// The kind of an [`Effect`]. Each column gives a pilot exactly one of `Star`, `Bomb` and `Miss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EffectKind {
    /// The pilot took the star.
    Star,
    /// The star also earned a bonus.
    Bonus,
    /// The pilot set off a bomb, which costs a life.
    Bomb,
    /// The pilot touched nothing, which costs a life, or ends practice.
    Miss,
    /// The pilot lost their last life.
    Out,
}
