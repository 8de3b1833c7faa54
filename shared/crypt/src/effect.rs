//! The effects that clients animate and play sounds for.

use serde::{Deserialize, Serialize};
use sortie_core::PlayerId;

use crate::{Action, Cell, Death, Direction};

/// Something that has just happened. A player's replica produces these itself, in order, and a watcher's
/// reads them from the recording. They only trigger animations and sounds: positions always come from the
/// replica's board.
///
/// `hero` is an index into [`Board::heroes`](crate::Board::heroes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Effect {
    /// A hero went from one cell to the next.
    Stepped { hero: u8, from: Cell, to: Cell },
    /// A hero swung round a quarter.
    Turned { hero: u8, from: Direction, to: Direction },
    /// A hero killed the skeleton on `target`.
    Attacked { hero: u8, target: Cell },
    /// An action ran into something, or was refused because a partner acted first.
    Blocked { hero: u8, action: Action },
    /// A hero left by the door.
    Exited { hero: u8 },
    /// A hero fell, or was struck by spikes or a skeleton.
    Died { hero: u8, death: Death },
    /// A burst floor cracked under a hero.
    Cracked(Cell),
    /// A burst floor fell away.
    Collapsed(Cell),
    /// All the spikes with this period struck.
    SpikesStruck { period: u8 },
    /// The last enemy is dead.
    DoorOpened,
    /// The server has confirmed that every hero is out.
    Won,
    /// A turn was taken back.
    Undone { by: PlayerId },
    /// The board went back to its start.
    Restarted { by: PlayerId },
    /// Someone took a hint for this board.
    Hinted { by: PlayerId },
    /// The server refused a command that this player had already been shown, and the board has jumped back.
    Refused,
    /// Someone in a race, perhaps this player, got out, or someone on another board of a shared level did.
    Finished { player: PlayerId },
    /// A player's move killed a hero. This only marks a replay's timeline, and no replica produces it.
    Lost { player: PlayerId },
}

impl Effect {
    /// The hero that it happened to, if any.
    pub(crate) fn hero(self) -> Option<u8> {
        match self {
            Self::Stepped { hero, .. }
            | Self::Turned { hero, .. }
            | Self::Attacked { hero, .. }
            | Self::Blocked { hero, .. }
            | Self::Exited { hero }
            | Self::Died { hero, .. } => Some(hero),
            _ => None,
        }
    }
}
