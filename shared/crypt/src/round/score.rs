//! What a board is worth, and each player's line on the scoreboard.

use sortie_core::{PlayerId, Score, TICK_HZ};

use super::Crypt;
use crate::Status;
use crate::synced_board::SyncedBoard;

/// What one board, or several in a row, came to.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardResult {
    /// Up to [`Score::MAX_CAMPAIGN_SCORE`] for each board.
    worth: u32,
    turns: u32,
}

impl BoardResult {
    /// Half of a board's worth is for winning, and half for nearness to par. A hint halves the sum.
    pub(super) fn of(synced: &SyncedBoard) -> Self {
        let board = synced.board();
        let turns = board.turns();
        if board.status() != Status::Won {
            return Self { worth: 0, turns };
        }
        let half = u32::from(Score::MAX_CAMPAIGN_SCORE) / 2;
        let par = board.level().par().map_or(turns, |par| par.min(turns));
        let worth = half + half * par / turns.max(1);
        Self { worth: if synced.hinted() { worth / 2 } else { worth }, turns }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { worth: self.worth + other.worth, turns: self.turns + other.turns }
    }
}

impl Crypt {
    /// In a race, a finisher gets a point for each racer who is not ahead of them, counting themselves. Otherwise a
    /// player's points are what their boards were worth.
    pub(super) fn score_of(&self, player: PlayerId) -> Score {
        let (Some(seat), Some(board)) = (self.seats.get(&player), self.boards.of(player)) else {
            return Score::default();
        };
        let total = seat.earlier_rooms.plus(BoardResult::of(&board.synced));
        let progress = board.progress();
        let points = match progress.finished {
            _ if !self.is_race() => total.worth as usize,
            Some(_) => self.boards.standings().filter(|(_, other)| other.rank() >= progress.rank()).count(),
            None => 0,
        };
        let rooms = self.run.as_ref().map_or(1, |run| run.progress().rooms);
        Score {
            points: points as i32,
            tallies: [total.turns, progress.finished.unwrap_or(self.now).0 / TICK_HZ],
            campaign_score: (total.worth / rooms) as u8,
            team: None,
        }
    }
}
