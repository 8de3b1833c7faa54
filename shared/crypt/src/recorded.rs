//! How the crypt is recorded and watched.
//!
//! Players are sent moves, and play them by the rules. A watcher gets the state that each move led to and its effects,
//! so a replay needs no rule. The types below are stored, as are the [`Setup`] and the [`Effect`]s.

use serde::{Deserialize, Serialize};
use sortie_core::{Highlight, HighlightKind, PlayerId, Recorded};

use crate::board::BoardState;
use crate::wire::{EventKind, SetupBoards};
use crate::{Crypt, CryptReplica, Effect, Event, Holder, Setup};

/// A board and the players who hold its heroes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RecordedBoard {
    pub(crate) state: BoardState,
    pub(crate) holders: Vec<Option<Holder>>,
}

/// Something that has happened to one of the boards. Each is recorded once, for every seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BoardEvent {
    /// A player has come to a board.
    Seated { player: PlayerId, board: RecordedBoard },
    /// A turn, an undo, a restart or a hint has left a board in this state.
    Changed(BoardState),
    /// One effect of the change that follows. Each has its own event, so that a release that lacks it skips no more.
    Showed { board: u32, effect: Effect },
    /// A board's heroes have changed hands.
    Assigned { board: u32, holders: Vec<Option<Holder>> },
}

impl Recorded for Crypt {
    type Aim = ();

    /// A spectator could pass one racer's route on to another, who may yet join.
    fn has_secrets(&self) -> bool {
        self.is_race()
    }

    fn recorded_setup(&self) -> Setup {
        self.all_seeing_setup()
    }

    /// Only a forged replay has a player's moves, which would make the replica run the rules.
    fn adopt_setup(setup: &mut Setup) -> Option<String> {
        if let SetupBoards::Own { .. } = setup.boards {
            setup.boards = SetupBoards::Recorded(Vec::new());
        }
        None
    }

    fn is_recorded(Event(event): &Event) -> bool {
        matches!(event, EventKind::Withdrew(_) | EventKind::Deadline(_) | EventKind::Cleared { .. })
    }

    fn highlight(effect: &Effect) -> Option<Highlight> {
        let (kind, player) = match *effect {
            Effect::Finished { player } => (HighlightKind::Finish, player),
            Effect::Lost { player } => (HighlightKind::Death, player),
            _ => return None,
        };
        Some(Highlight { kind, player, other: None })
    }

    /// The server's own effects only mark the timeline. Those that are shown come from the replica.
    fn watcher_gets(_: PlayerId, _: &Effect) -> bool {
        false
    }

    fn is_seat_in_play(replica: &CryptReplica, seat: PlayerId) -> bool {
        replica.progress_of(seat).is_some_and(|progress| progress.finished.is_none())
    }
}
