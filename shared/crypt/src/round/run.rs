//! A run: several rooms in one round, through which the party moves together.

use std::sync::Arc;

use sortie_core::{Game, Outbox, Outcome, Tick};

use super::boards::Boards;
use super::score::BoardResult;
use super::tuning::TUNING;
use super::{Crypt, broadcast, record, send};
use crate::wire::EventKind;
use crate::{Level, RunProgress};

pub(super) struct Run {
    levels: Vec<Arc<Level>>,
    /// The index of the room that the party is in.
    index: usize,
    leaves_at: Option<Tick>,
}

impl Run {
    pub(super) fn new(levels: Vec<Arc<Level>>) -> Self {
        Self { levels, index: 0, leaves_at: None }
    }

    pub(super) fn progress(&self) -> RunProgress {
        RunProgress {
            room: self.index as u32 + 1,
            rooms: self.levels.len() as u32,
            leaves_at: self.leaves_at,
        }
    }
}

impl Crypt {
    /// Tells the players when they will leave the room. Returns false if the round is not a run.
    pub(super) fn announce_leaving(&mut self, out: &mut Outbox<Self>) -> bool {
        let Some(run) = &mut self.run else { return false };
        let leaves_at = self.now + TUNING.leaving_ticks;
        run.leaves_at = Some(leaves_at);
        broadcast(EventKind::Cleared { leaves_at }, out);
        true
    }

    /// Takes everyone to the next room, whether or not they got out of this one. Leaving the last wins the run.
    pub(super) fn leave_room(&mut self, out: &mut Outbox<Self>) {
        let Some(run) = self.run.as_mut().filter(|run| !run.progress().is_last_room()) else {
            self.outcome = Some(Outcome::Won);
            return;
        };
        run.index += 1;
        run.leaves_at = None;
        for (&player, seat) in &mut self.seats {
            if let Some(board) = self.boards.of(player) {
                seat.earlier_rooms = seat.earlier_rooms.plus(BoardResult::of(&board.synced));
            }
            // Commands for the last room that are still on their way now carry an old count, and are dropped.
            seat.count_refusal();
        }
        let players: Vec<_> = self.seats.iter().map(|(&player, seat)| (player, seat.kind)).collect();
        self.boards = Boards::dealt(run.levels[run.index].clone(), &players, self.now);
        self.deadline = None;
        for (&player, _) in self.seats.iter().filter(|(_, seat)| seat.is_idle) {
            self.boards.set_idle(player, true, &mut Outbox::default());
        }
        for &player in self.seats.keys() {
            send(player, EventKind::Entered(Box::new(self.setup(player))), out);
        }
        record(EventKind::Entered(Box::new(self.all_seeing_setup())), out);
    }
}
