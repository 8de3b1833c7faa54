//! All the boards on which one level is being played, and who plays on which.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_core::{Outbox, PlayerId, PlayerKind, Tick};

use super::deadline::Contender;
use super::party_board::{BoardMember, PartyBoard, Place};
use super::tuning::TUNING;
use super::{broadcast, record, send};
use crate::recorded::{BoardEvent, RecordedBoard};
use crate::synced_board::CommandResult;
use crate::wire::{Change, EventKind};
use crate::{Attempt, Command, Crypt, Effect, Level, RaceProgress, Status};

pub(super) struct Boards {
    start: Attempt,
    /// The boards by their numbers, which count up as they are opened.
    boards: BTreeMap<u32, PartyBoard>,
    next_number: u32,
    numbers: BTreeMap<PlayerId, u32>,
}

impl Boards {
    pub(super) fn new(level: Arc<Level>) -> Self {
        Self { start: Attempt::new(level), boards: BTreeMap::new(), next_number: 0, numbers: BTreeMap::new() }
    }

    /// The boards for players who all arrive at once. They are split into groups of even size, and people are kept
    /// apart from bots, for whom they would have to wait. No event is sent, as each player gets a new set-up.
    pub(super) fn dealt(level: Arc<Level>, players: &[(PlayerId, PlayerKind)], now: Tick) -> Self {
        let heroes = level.hero_count();
        let mut boards = Self::new(level);
        for kind in [PlayerKind::Person, PlayerKind::Bot] {
            let alike: Vec<_> = players.iter().filter(|(_, it)| *it == kind).collect();
            let numbers: Vec<_> = (0..alike.len().div_ceil(heroes)).map(|_| boards.open()).collect();
            for (&&(player, _), &number) in alike.iter().zip(numbers.iter().cycle()) {
                boards.seat(player, number, BoardMember::new(kind, now), &mut Outbox::default());
            }
        }
        boards
    }

    pub(super) fn level(&self) -> &Arc<Level> {
        self.start.board().level()
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<&PartyBoard> {
        self.boards.get(self.numbers.get(&player)?)
    }

    /// Seats a newcomer at the oldest board that has a place, or else at a new one. Fill-in bots open no further
    /// board of a shared level, where they would only spend the server's time.
    pub(super) fn join(&mut self, player: PlayerId, kind: PlayerKind, now: Tick, out: &mut Outbox<Crypt>) {
        self.boards.retain(|_, board| board.is_in_use());
        let may_open = kind != PlayerKind::FillIn || self.level().hero_count() == 1 || self.boards.is_empty();
        let number = match self.boards.iter().find(|(_, board)| board.has_place_for(kind)) {
            Some((&number, _)) => number,
            None if may_open => self.open(),
            None => return,
        };
        self.seat(player, number, BoardMember::new(kind, now), out);
    }

    pub(super) fn rejoin(&mut self, player: PlayerId, place: Place, out: &mut Outbox<Crypt>) {
        self.seat(player, place.board, place.member, out);
    }

    pub(super) fn leave(&mut self, player: PlayerId, out: &mut Outbox<Crypt>) -> Option<Place> {
        let board = self.boards.get_mut(&self.numbers.remove(&player)?)?;
        let place = board.leave(player);
        broadcast(EventKind::Withdrew(player), out);
        publish_holders(board, out);
        place
    }

    pub(super) fn set_idle(&mut self, player: PlayerId, is_idle: bool, out: &mut Outbox<Crypt>) {
        if let Some(board) = self.of_mut(player) {
            board.set_idle(player, is_idle);
            publish_holders(board, out);
        }
    }

    /// Decides a command. If it is accepted, this tells everyone at its sender's board.
    pub(super) fn submit(
        &mut self,
        player: PlayerId,
        command: &Command,
        now: Tick,
        out: &mut Outbox<Crypt>,
    ) -> CommandResult {
        let Some(board) = self.of_mut(player) else { return CommandResult::Refused };
        let was_door_open = board.synced.board().door_is_open();
        let result = board.submit(player, command, now);
        if result == CommandResult::Accepted {
            send_to_board(board, &EventKind::Changed { by: player, change: command.change }, out);
            record_change(board, player, command.change, was_door_open, out);
        }
        result
    }

    /// Lets a tick pass. Progress is sent in batches, so that what a player receives does not grow with how fast the
    /// others type. A finish is sent at once, as it may end the round.
    pub(super) fn step(&mut self, now: Tick, out: &mut Outbox<Crypt>) {
        let is_due = now.0.is_multiple_of(TUNING.progress_ticks);
        let mut updates = Vec::new();
        for board in self.boards.values_mut() {
            board.count_waiting();
            publish_holders(board, out);
            if !board.is_progress_sent && (is_due || board.finished().is_some()) {
                board.is_progress_sent = true;
                updates.extend(board.standings());
            }
        }
        if !updates.is_empty() {
            broadcast(EventKind::Progressed(updates), out);
        }
    }

    pub(super) fn standings(&self) -> impl Iterator<Item = (PlayerId, RaceProgress)> {
        self.boards.values().flat_map(PartyBoard::standings)
    }

    /// The boards at which someone is.
    pub(super) fn recorded(&self) -> Vec<RecordedBoard> {
        self.boards.values().filter(|board| !board.members().is_empty()).map(PartyBoard::recorded).collect()
    }

    /// The players who count toward the end of the level. One who has finished counts even when idle.
    pub(super) fn contenders(&self) -> impl Iterator<Item = Contender> + Clone {
        self.boards.values().flat_map(|board| {
            let finished = board.finished();
            let members = board.members().values().filter(move |it| !it.is_idle || finished.is_some());
            members.map(move |it| Contender { kind: it.kind, finished, away_at: it.away_at })
        })
    }

    fn of_mut(&mut self, player: PlayerId) -> Option<&mut PartyBoard> {
        self.boards.get_mut(self.numbers.get(&player)?)
    }

    fn open(&mut self) -> u32 {
        let number = self.next_number;
        self.next_number = number.wrapping_add(1);
        self.boards.insert(number, PartyBoard::new(number, self.start.clone()));
        number
    }

    fn seat(&mut self, player: PlayerId, number: u32, member: BoardMember, out: &mut Outbox<Crypt>) {
        let Some(board) = self.boards.get_mut(&number) else { return };
        self.numbers.insert(player, number);
        board.join(player, member);
        broadcast(EventKind::Progressed(vec![(player, board.progress())]), out);
        publish_holders(board, out);
        record(EventKind::Board(BoardEvent::Seated { player, board: board.recorded() }), out);
    }
}

fn publish_holders(board: &mut PartyBoard, out: &mut Outbox<Crypt>) {
    if board.update_holders() {
        send_to_board(board, &EventKind::HeroesAssigned(board.holders().to_vec()), out);
        let assigned = BoardEvent::Assigned { board: board.number, holders: board.holders().to_vec() };
        record(EventKind::Board(assigned), out);
    }
}

/// Records the effects that the players see of a change, and the state that it has led to.
fn record_change(
    board: &PartyBoard,
    by: PlayerId,
    change: Change,
    was_door_open: bool,
    out: &mut Outbox<Crypt>,
) {
    let state = board.state();
    let mut effects = Vec::new();
    board.synced.push_change_effects(by, change, &mut effects);
    effects.extend((!was_door_open && board.synced.board().door_is_open()).then_some(Effect::DoorOpened));
    match (state.progress.status, change) {
        (Status::Won, _) => {
            effects.push(Effect::Won);
            out.effects.push(Effect::Finished { player: by });
        }
        (Status::Lost, Change::Play(_)) => out.effects.push(Effect::Lost { player: by }),
        (Status::Lost | Status::Playing, _) => {}
    }
    for effect in effects {
        record(EventKind::Board(BoardEvent::Showed { board: board.number, effect }), out);
    }
    record(EventKind::Board(BoardEvent::Changed(state)), out);
}

fn send_to_board(board: &PartyBoard, event: &EventKind, out: &mut Outbox<Crypt>) {
    for &player in board.members().keys() {
        send(player, event.clone(), out);
    }
}
