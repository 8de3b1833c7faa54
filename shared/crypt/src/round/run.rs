//! A run: several rooms in one round, through which the party moves together.

use std::sync::Arc;

use sortie_core::{Game, Outbox, Tick};

use super::boards::Boards;
use super::score::BoardResult;
use super::tuning::TUNING;
use super::{Crypt, broadcast, send};
use crate::wire::EventKind;
use crate::{Level, RunProgress};

pub(super) struct Run {
    levels: Vec<Arc<Level>>,
    /// The index of the room that the party is in.
    index: usize,
    next_room_at: Option<Tick>,
}

impl Run {
    pub(super) fn new(levels: Vec<Arc<Level>>) -> Self {
        Self { levels, index: 0, next_room_at: None }
    }

    pub(super) fn progress(&self) -> RunProgress {
        RunProgress {
            room: self.index as u32 + 1,
            rooms: self.levels.len() as u32,
            next_room_at: self.next_room_at,
        }
    }
}

impl Crypt {
    /// Announces the next room. Returns false if there is none.
    pub(super) fn announce_next_room(&mut self, out: &mut Outbox<Self>) -> bool {
        let Some(run) = self.run.as_mut().filter(|run| !run.progress().is_last_room()) else { return false };
        let next_room_at = self.now + TUNING.between_rooms_ticks;
        run.next_room_at = Some(next_room_at);
        broadcast(EventKind::Cleared { next_room_at }, out);
        true
    }

    /// Takes everyone to the next room, whether or not they got out of this one.
    pub(super) fn enter_next_room(&mut self, out: &mut Outbox<Self>) {
        let Some(run) = &mut self.run else { return };
        run.index += 1;
        run.next_room_at = None;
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
    }
}
