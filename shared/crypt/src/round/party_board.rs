//! One board of a round, and the players who share out its heroes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use sortie_core::{PlayerId, PlayerKind, Tick};

use super::assignment::{HeroAssignment, HeroCandidate};
use super::score::BoardResult;
use super::tuning::TUNING;
use crate::board::BoardState;
use crate::recorded::RecordedBoard;
use crate::synced_board::{CommandResult, SyncedBoard};
use crate::{Attempt, Command, HeroState, Holder, RaceProgress, Status};

pub(super) struct PartyBoard {
    pub(super) synced: SyncedBoard,
    /// Whether the room has been sent the board's [progress](Self::progress).
    pub(super) is_progress_sent: bool,
    pub(super) number: u32,
    finished: Option<Tick>,
    /// The result, once the board is won. Each [`Place`] holds a reference to it, so the count of references also
    /// tells how many players may yet come back.
    result: Arc<OnceLock<BoardResult>>,
    members: BTreeMap<PlayerId, BoardMember>,
    assignment: HeroAssignment,
    /// For how long a person whose own heroes have all left has been waiting for the rest.
    waited_ticks: u32,
    /// The holders as they were last sent to the players.
    sent_holders: Vec<Option<Holder>>,
}

/// A player at a board.
pub(super) struct BoardMember {
    pub(super) kind: PlayerKind,
    pub(super) is_idle: bool,
    /// The tick at which a player who has sent no command yet is taken to be away.
    pub(super) away_at: Option<Tick>,
    /// For how long the player has held a hero in play and sent nothing.
    quiet_ticks: u32,
    /// The heroes that the player gave up on leaving or going idle, and gets back on returning.
    claims: Vec<usize>,
}

impl BoardMember {
    pub(super) fn new(kind: PlayerKind, now: Tick) -> Self {
        let away_at = Some(now + TUNING.away_ticks);
        Self { kind, is_idle: false, away_at, quiet_ticks: 0, claims: Vec::new() }
    }
}

/// The place at a board that is kept for a player who has left. Dropping it frees the place.
pub(super) struct Place {
    pub(super) board: u32,
    pub(super) member: BoardMember,
    result: Arc<OnceLock<BoardResult>>,
}

impl Place {
    /// The board's result, if it has been won, before the player left or since.
    pub(super) fn result(&self) -> Option<BoardResult> {
        self.result.get().copied()
    }
}

impl PartyBoard {
    pub(super) fn new(number: u32, start: Attempt) -> Self {
        let heroes = start.board().heroes().len();
        Self {
            synced: SyncedBoard::new(start),
            is_progress_sent: true,
            number,
            finished: None,
            result: Arc::default(),
            members: BTreeMap::new(),
            assignment: HeroAssignment::new(heroes),
            waited_ticks: 0,
            sent_holders: vec![None; heroes],
        }
    }

    pub(super) fn members(&self) -> &BTreeMap<PlayerId, BoardMember> {
        &self.members
    }

    /// Whether anyone plays here, or may come back to.
    pub(super) fn is_in_use(&self) -> bool {
        !self.members.is_empty() || self.kept_places() > 0
    }

    /// Whether a newcomer may play here. Places are kept for those who are idle or may come back, so that nobody
    /// returns to find every hero taken.
    pub(super) fn has_place_for(&self, kind: PlayerKind) -> bool {
        let heroes = self.synced.board().heroes();
        let count_from = |lowest| self.members.values().filter(|member| member.kind >= lowest).count();
        let has_place = match kind {
            PlayerKind::FillIn => self.members.len() < heroes.len(),
            // A bot never takes a hero from a person, so among people it would have none.
            PlayerKind::Bot if count_from(PlayerKind::Person) > 0 => false,
            PlayerKind::Bot | PlayerKind::Person => {
                count_from(PlayerKind::Bot) + self.kept_places() < heroes.len()
            }
        };
        let is_everyone_in = heroes.iter().all(|hero| hero.state != HeroState::Exited);
        has_place && is_everyone_in && self.is_shared() && !self.members.is_empty()
    }

    pub(super) fn join(&mut self, player: PlayerId, member: BoardMember) {
        self.assignment.join(player, member.kind, &member.claims);
        self.members
            .insert(player, BoardMember { is_idle: false, quiet_ticks: 0, claims: Vec::new(), ..member });
    }

    pub(super) fn leave(&mut self, player: PlayerId) -> Option<Place> {
        let mut member = self.members.remove(&player)?;
        member.claims.extend(self.assignment.leave(player));
        Some(Place { board: self.number, member, result: self.result.clone() })
    }

    /// An idle player's heroes go to the others at the board, bots too, until the player is back.
    pub(super) fn set_idle(&mut self, player: PlayerId, is_idle: bool) {
        let is_shared = self.is_shared();
        let Some(member) = self.members.get_mut(&player) else { return };
        member.is_idle = is_idle;
        member.quiet_ticks = 0;
        match (is_shared, is_idle) {
            (false, _) => {}
            (true, true) => member.claims = self.assignment.leave(player),
            (true, false) => self.assignment.join(player, member.kind, &std::mem::take(&mut member.claims)),
        }
    }

    pub(super) fn submit(&mut self, player: PlayerId, command: &Command, now: Tick) -> CommandResult {
        let Some(member) = self.members.get_mut(&player) else { return CommandResult::Refused };
        member.away_at = None;
        member.quiet_ticks = 0;
        let holder_of = |hero: u8| self.sent_holders.get(usize::from(hero)).copied().flatten();
        let may_move = |hero| holder_of(hero).is_some_and(|holder| holder.allows(player, member.kind));
        let result = self.synced.submit(player, command, may_move);
        if result == CommandResult::Accepted {
            self.is_progress_sent = false;
            if self.synced.board().status() == Status::Won {
                self.finished = Some(now);
                self.result.get_or_init(|| BoardResult::of(&self.synced));
            }
        }
        result
    }

    /// Counts one more tick for each player who is needed and does nothing, and for those who wait for the rest.
    pub(super) fn count_waiting(&mut self) {
        if !self.is_shared() || self.finished.is_some() {
            return;
        }
        let heroes = || self.synced.board().heroes().iter().zip(self.assignment.holders());
        let mut is_person_waiting = false;
        for (player, member) in &mut self.members {
            let is_needed = heroes().any(|(hero, holder)| {
                hero.state != HeroState::Exited && holder.is_some_and(|holder| holder.id == *player)
            });
            member.quiet_ticks = if is_needed { member.quiet_ticks.saturating_add(1) } else { 0 };
            is_person_waiting |= !is_needed && !member.is_idle && member.kind == PlayerKind::Person;
        }
        self.waited_ticks = if is_person_waiting { self.waited_ticks.saturating_add(1) } else { 0 };
    }

    pub(super) fn holders(&self) -> &[Option<Holder>] {
        &self.sent_holders
    }

    /// Brings the [holders](Self::holders) up to date, and returns whether they have changed.
    pub(super) fn update_holders(&mut self) -> bool {
        let is_away = |id| self.members.get(&id).is_some_and(|it| it.quiet_ticks >= TUNING.away_ticks);
        let takes_help = self.waited_ticks >= TUNING.away_ticks;
        let to_holder =
            |HeroCandidate { id, kind }| Holder { player: id, kind, away: is_away(id), takes_help };
        let holders = self.assignment.holders().iter().map(|assigned| assigned.map(to_holder));
        if holders.clone().eq(self.sent_holders.iter().copied()) {
            return false;
        }
        self.sent_holders = holders.collect();
        true
    }

    pub(super) fn finished(&self) -> Option<Tick> {
        self.finished
    }

    pub(super) fn progress(&self) -> RaceProgress {
        let board = self.synced.board();
        RaceProgress {
            board: self.number,
            turns: board.turns(),
            enemies_left: board.enemies_left() as u16,
            status: board.status(),
            hinted: self.synced.hinted(),
            finished: self.finished,
        }
    }

    /// The board's progress, once for each of its players.
    pub(super) fn standings(&self) -> impl Iterator<Item = (PlayerId, RaceProgress)> {
        let progress = self.progress();
        self.members.keys().map(move |player| (*player, progress))
    }

    pub(super) fn state(&self) -> BoardState {
        BoardState::of(self.synced.board(), self.progress())
    }

    pub(super) fn recorded(&self) -> RecordedBoard {
        RecordedBoard { state: self.state(), holders: self.sent_holders.clone() }
    }

    fn is_shared(&self) -> bool {
        self.sent_holders.len() > 1
    }

    fn kept_places(&self) -> usize {
        Arc::strong_count(&self.result) - 1
    }
}
