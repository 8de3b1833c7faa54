//! The ids of players and of replicated entities.

use serde::{Deserialize, Serialize};

/// A player's slot in a room. The id is reused once its player has left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// Who controls a player. The kinds are in rising order of priority: a lower one gives up its seat to a
/// higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    /// A bot that the room runs until a client takes the seat.
    FillIn,
    /// A client that says it is a bot.
    Bot,
    /// A person.
    Person,
}

/// The id of a replicated entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId {
    /// Its slot, below [`Self::SLOTS`]. Neighbouring slots are the cheapest to send.
    pub index: u16,
    /// A count that changes when the slot is reused or the entity teleports, so that clients do not
    /// interpolate across the jump.
    pub generation: u8,
}

impl EntityId {
    /// How many entities a round can hold at once.
    pub const SLOTS: usize = 2048;
}
