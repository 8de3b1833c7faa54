//! A board that players change over a network. It counts revisions, so that it can tell when a command was
//! sent without knowledge of another player's change. The server decides commands with this code, and a
//! client predicts the decision with the same code.

use sortie_core::PlayerId;

use crate::wire::Change;
use crate::{Attempt, Board, Command, Effect, Move, Status};

/// The server's decision on a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandResult {
    Accepted,
    /// The command does nothing, which its sender could also see.
    Ignored,
    /// The command would not do what its sender saw it do.
    Refused,
}

#[derive(Clone, Debug)]
pub(crate) struct SyncedBoard {
    attempt: Attempt,
    hinted: bool,
    /// Counts turns, undos and restarts.
    revision: u32,
    /// Who made the latest revisions of any kind.
    changes: RevisionAuthors,
    /// Who made the latest undos and restarts.
    rewinds: RevisionAuthors,
}

/// Records enough about who made which revision to tell whether a player has missed someone else's.
#[derive(Clone, Copy, Debug, Default)]
struct RevisionAuthors {
    /// The player who made the `latest` revision.
    author: Option<PlayerId>,
    latest: u32,
    /// The latest revision made by anyone other than `author`.
    latest_by_another: u32,
}

impl RevisionAuthors {
    fn record(&mut self, by: PlayerId, revision: u32) {
        *self = Self { author: Some(by), latest: revision, latest_by_another: self.latest_not_by(by) };
    }

    fn latest_not_by(&self, player: PlayerId) -> u32 {
        if self.author == Some(player) { self.latest_by_another } else { self.latest }
    }
}

impl SyncedBoard {
    pub(crate) fn new(attempt: Attempt) -> Self {
        Self::resume(attempt, 0, false)
    }

    pub(crate) fn resume(attempt: Attempt, revision: u32, hinted: bool) -> Self {
        Self {
            attempt,
            hinted,
            revision,
            changes: RevisionAuthors::default(),
            rewinds: RevisionAuthors::default(),
        }
    }

    pub(crate) fn attempt(&self) -> &Attempt {
        &self.attempt
    }

    pub(crate) fn board(&self) -> &Board {
        self.attempt.board()
    }

    pub(crate) fn hinted(&self) -> bool {
        self.hinted
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    /// Decides a command, and applies it if it is accepted. `holds` says which heroes the sender may move.
    pub(crate) fn submit(
        &mut self,
        by: PlayerId,
        command: &Command,
        holds: impl Fn(u8) -> bool,
    ) -> CommandResult {
        let is_permitted = match command.change {
            Change::Play(hero_move) => holds(hero_move.hero),
            // A player who holds no hero must not be able to spoil the game for those who play.
            Change::Undo | Change::Restart | Change::Hint => {
                (0..self.board().heroes().len() as u8).any(holds)
            }
        };
        let is_stale = command.seen < self.changes.latest_not_by(by);
        match command.change {
            _ if !is_permitted => CommandResult::Refused,
            Change::Play(_) if is_stale && command.kind.is_none() => CommandResult::Ignored,
            Change::Play(hero_move) if is_stale && !self.is_as_predicted(hero_move, command) => {
                CommandResult::Refused
            }
            // Two players who both undo a death mean one turn, not two. A partner's ordinary turn does not
            // stop an undo, or a busy partner could never be interrupted.
            Change::Undo if command.seen < self.rewinds.latest_not_by(by) => CommandResult::Refused,
            change if self.apply(by, change) => CommandResult::Accepted,
            _ => CommandResult::Ignored,
        }
    }

    /// Applies a change without checking who may make it. Returns false if it changes nothing.
    pub(crate) fn apply(&mut self, by: PlayerId, change: Change) -> bool {
        let changed = match change {
            _ if self.board().status() == Status::Won => false,
            Change::Play(hero_move) => self.attempt.play(hero_move),
            Change::Undo => self.attempt.undo(),
            Change::Restart => self.attempt.restart(),
            Change::Hint => return !std::mem::replace(&mut self.hinted, true),
        };
        if changed {
            self.revision = self.revision.saturating_add(1);
            self.changes.record(by, self.revision);
            if !matches!(change, Change::Play(_)) {
                self.rewinds.record(by, self.revision);
            }
        }
        changed
    }

    /// Appends the effects of a change that has just been made.
    pub(crate) fn push_change_effects(&self, by: PlayerId, change: Change, effects: &mut Vec<Effect>) {
        match change {
            Change::Play(_) => self.attempt.push_turn_effects(effects),
            Change::Undo => effects.push(Effect::Undone { by }),
            Change::Restart => effects.push(Effect::Restarted { by }),
            Change::Hint => effects.push(Effect::Hinted { by }),
        }
    }

    /// Whether a move that crossed another player's change is still legal, of the same kind, and not fatal.
    /// This keeps a player from dying to, or being surprised by, a turn that they never saw.
    fn is_as_predicted(&self, hero_move: Move, command: &Command) -> bool {
        let mut board = self.board().clone();
        board.classify(hero_move) == command.kind
            && board.play(hero_move).is_some()
            && board.status() != Status::Lost
    }
}
