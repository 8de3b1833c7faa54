//! The crypt's messages. For a player they carry the level and the changes that are made, and never a board.
//! For a watcher they carry [boards](crate::recorded), and never a move.

use serde::{Deserialize, Serialize};
use sortie_core::{PlayerId, PlayerKind, Tick};

use crate::action::ActionKind;
use crate::level::LevelText;
use crate::recorded::{BoardEvent, RecordedBoard};
use crate::{Move, Status};

/// Something that a player can do to a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Change {
    Play(Move),
    Undo,
    Restart,
    Hint,
}

/// A player's request, with the revision of the board that they saw. A [`CryptReplica`](crate::CryptReplica)
/// builds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub(crate) change: Change,
    /// The kind of action that a move was on the sender's screen, or `None` if it was blocked there.
    pub(crate) kind: Option<ActionKind>,
    /// The latest revision of the board that the sender had received.
    pub(crate) seen: u32,
    /// How many refusals the sender had received, wrapping. A count that is behind the server's marks a
    /// command that was sent after a refused one.
    pub(crate) refusals: u8,
}

/// A message from the server to a [`CryptReplica`](crate::CryptReplica).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event(pub(crate) EventKind);

/// The first three variants answer commands. Each command gets one answer, in order, except that a refusal
/// also answers all the commands that were sent after the refused one. `Cleared` ends a room of a run, and
/// `Entered` starts the replica afresh in the next. No player is sent `Board`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum EventKind {
    Changed { by: PlayerId, change: Change },
    Ignored,
    Refused,
    HeroesAssigned(Vec<Option<Holder>>),
    Progressed(Vec<(PlayerId, RaceProgress)>),
    Withdrew(PlayerId),
    Deadline(Option<Tick>),
    Cleared { leaves_at: Tick },
    Entered(Box<Setup>),
    Board(BoardEvent),
}

/// The set-up document: the current state of a round, for one player or for every watcher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub(crate) level: LevelText,
    pub(crate) run: Option<RunProgress>,
    pub(crate) boards: SetupBoards,
    pub(crate) racers: Vec<(PlayerId, RaceProgress)>,
    pub(crate) deadline: Option<Tick>,
}

/// The boards that a set-up document holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SetupBoards {
    /// A player's own board, with the moves that they need for undoing.
    Own {
        kind: PlayerKind,
        refusals: u8,
        moves: Vec<Move>,
        revision: u32,
        hinted: bool,
        holders: Vec<Option<Holder>>,
    },
    /// Every board at which someone is. A racer's progress gives the number of theirs.
    Recorded(Vec<RecordedBoard>),
}

/// How far a party has come through a run of rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunProgress {
    /// The room that it is in, from 1.
    pub room: u32,
    /// How many rooms there are.
    pub rooms: u32,
    /// When the party leaves this room, once it is over: for the next, or to win the run.
    pub leaves_at: Option<Tick>,
}

impl RunProgress {
    /// Whether this room's door ends the run.
    pub fn is_last_room(&self) -> bool {
        self.room >= self.rooms
    }
}

/// The player that a hero is assigned to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    /// The player's id.
    pub player: PlayerId,
    /// Whether the player is a person or a bot.
    pub kind: PlayerKind,
    /// They have been idle for so long that any person may move the hero until they act again.
    pub away: bool,
    /// A partner has waited outside for so long that any person at the board may move the hero too.
    pub takes_help: bool,
}

impl Holder {
    /// Whether `player` may move the hero.
    pub(crate) fn allows(&self, player: PlayerId, kind: PlayerKind) -> bool {
        self.player == player || ((self.away || self.takes_help) && kind == PlayerKind::Person)
    }
}

/// How far a player's board has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RaceProgress {
    /// The board's number, which is the same for all who share it.
    pub board: u32,
    /// Turns taken and not undone.
    pub turns: u32,
    /// Enemies still alive on their board.
    pub enemies_left: u16,
    /// Whether they are playing, dead or finished.
    pub status: Status,
    /// Whether they have taken a hint.
    pub hinted: bool,
    /// When they finished.
    pub finished: Option<Tick>,
}

impl RaceProgress {
    /// A key that sorts the standings. The least is first, and all who have not finished tie for last.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.finished.is_none(), self.finished.map(|tick| (self.hinted, self.turns, tick)))
    }
}
