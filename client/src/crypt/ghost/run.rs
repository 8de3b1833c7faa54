//! A won level as a ghost repeats it, and the clock by which the two race.
//!
//! A run is only the turns that won. Its clock starts with the first of them, goes back with an undo or a restart, and
//! stops while the player thinks. The ghost walks by that same clock, so whoever reaches the door first has the better time.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use sortie_core::TICK_HZ;
use sortie_crypt::{Board, Cell, Direction, Effect, Level};

use crate::ghosts::{CourseId, Run};

/// The clock runs for at most this long after a turn.
const MAX_PAUSE_CS: u32 = 300;
/// A longer win makes no ghost.
const MAX_TURNS: usize = 2000;

/// A time in hundredths of a second, and where the knight stood and faced after the turn that it took then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredTurn", into = "StoredTurn")]
pub(in crate::crypt) struct TimedTurn {
    at_cs: u32,
    pub(in crate::crypt) cell: Cell,
    pub(in crate::crypt) facing: Direction,
}

type StoredTurn = (u32, i8, i8, Direction);

impl From<StoredTurn> for TimedTurn {
    fn from((at_cs, x, y, facing): StoredTurn) -> Self {
        Self { at_cs, cell: Cell { x, y }, facing }
    }
}

impl From<TimedTurn> for StoredTurn {
    fn from(turn: TimedTurn) -> Self {
        (turn.at_cs, turn.cell.x, turn.cell.y, turn.facing)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CryptRun {
    hinted: bool,
    turns: Vec<TimedTurn>,
}

impl Run for CryptRun {
    const FILE: &str = "crypt.json";
    const MAX_COURSES: usize = 256;

    /// The fewest turns are best, as in the player's records. A hint and then the time decide a tie.
    fn beats(&self, other: &Self) -> bool {
        (self.turns.len(), self.hinted, self.time_cs()) < (other.turns.len(), other.hinted, other.time_cs())
    }

    fn is_valid(&self) -> bool {
        (1..=MAX_TURNS).contains(&self.turns.len()) && self.turns.is_sorted_by_key(|turn| turn.at_cs)
    }
}

impl CryptRun {
    /// The turns that had been taken at that time, and whether they are all of them.
    pub(super) fn taken_by(&self, clock_cs: Option<u32>) -> (&[TimedTurn], bool) {
        let count = self.turns.partition_point(|turn| Some(turn.at_cs) <= clock_cs);
        (&self.turns[..count], count == self.turns.len())
    }

    /// What there is to beat, such as "Ghost: 14 turns in 6.25 s".
    pub(super) fn caption(&self) -> String {
        let hint = if self.hinted { ", hinted" } else { "" };
        format!("Ghost: {} in {}{hint}", turns_text(self.turns.len()), seconds_text(self.time_cs()))
    }

    /// How this run of the player's did against their ghost.
    pub(super) fn verdict(&self, ghost: &Self) -> String {
        let turns = turns_text(self.turns.len().abs_diff(ghost.turns.len()));
        let time = seconds_text(self.time_cs().abs_diff(ghost.time_cs()));
        let by_turns = self.turns.len().cmp(&ghost.turns.len());
        match (by_turns, self.hinted.cmp(&ghost.hinted), self.time_cs().cmp(&ghost.time_cs())) {
            (Ordering::Less, ..) => format!("You beat your ghost by {turns}"),
            (Ordering::Greater, ..) => format!("Your ghost won by {turns}"),
            (_, Ordering::Less, _) => "You beat your ghost, with no hint".into(),
            (_, Ordering::Greater, _) => "Your ghost won, with no hint".into(),
            (.., Ordering::Less) => format!("You beat your ghost by {time}"),
            (.., Ordering::Greater) => format!("Your ghost won by {time}"),
            (.., Ordering::Equal) => "A dead heat with your ghost".into(),
        }
    }

    fn time_cs(&self) -> u32 {
        self.turns.last().map_or(0, |turn| turn.at_cs)
    }
}

fn turns_text(turns: usize) -> String {
    if turns == 1 { "1 turn".into() } else { format!("{turns} turns") }
}

fn seconds_text(time_cs: u32) -> String {
    format!("{}.{:02} s", time_cs / 100, time_cs % 100)
}

/// Identifies a level by its grid, so that a new name keeps its ghost and any change to the room does not.
pub(super) fn course_id(level: &Level) -> CourseId {
    CourseId::of(level.grid().as_bytes())
}

/// Notes the turns that stand on a board with one hero, and keeps the race's clock.
pub(super) struct CryptRecorder {
    start: TimedTurn,
    /// These are never more than the board's own history, which has a limit.
    turns: Vec<TimedTurn>,
    /// The tick at which a turn was last taken or undone.
    changed_at: f64,
    /// Whether the board has turns that were not seen, as after a lost connection. A restart mends that.
    has_lost_track: bool,
    is_won: bool,
}

impl CryptRecorder {
    pub(super) fn new(board: &Board) -> Self {
        let hero = Board::new(board.level().clone()).heroes()[0];
        let start = TimedTurn { at_cs: 0, cell: hero.cell, facing: hero.facing };
        Self { start, turns: Vec::new(), changed_at: 0.0, has_lost_track: false, is_won: false }
    }

    /// The race's time at `tick`. There is none before the first turn.
    pub(super) fn clock_cs(&self, tick: f64) -> Option<u32> {
        let since_cs = ((tick - self.changed_at) * 100.0 / f64::from(TICK_HZ)).round() as u32;
        // Once the player is out, the ghost has nobody to wait for.
        let pause_cs = if self.is_won { since_cs } else { since_cs.min(MAX_PAUSE_CS) };
        Some(self.turns.last()?.at_cs.saturating_add(pause_cs))
    }

    /// Takes in a frame's effects, and the board that they have led to. A frame may hold several turns.
    pub(super) fn observe(&mut self, effects: impl Iterator<Item = Effect>, board: &Board, tick: f64) {
        for effect in effects {
            let next = TimedTurn { at_cs: self.clock_cs(tick).unwrap_or(0), ..self.last_turn() };
            match effect {
                Effect::Stepped { to, .. } => self.turns.push(TimedTurn { cell: to, ..next }),
                Effect::Turned { to, .. } => self.turns.push(TimedTurn { facing: to, ..next }),
                Effect::Attacked { .. } => self.turns.push(next),
                Effect::Undone { .. } => drop(self.turns.pop()),
                Effect::Restarted { .. } => self.turns.clear(),
                _ => continue,
            }
            self.changed_at = tick;
        }
        // The server may have refused the latest turns.
        self.turns.truncate(board.turns() as usize);
        let hero = board.heroes()[0];
        let last = self.last_turn();
        let is_in_step =
            (self.turns.len(), last.cell, last.facing) == (board.turns() as usize, hero.cell, hero.facing);
        self.has_lost_track = board.turns() > 0 && (self.has_lost_track || !is_in_step);
    }

    /// Ends the race with a win. Returns the run the first time, if all of it was seen.
    pub(super) fn finish(&mut self, hinted: bool) -> Option<CryptRun> {
        let was_won = std::mem::replace(&mut self.is_won, true);
        (!was_won && !self.has_lost_track).then(|| CryptRun { hinted, turns: self.turns.clone() })
    }

    fn last_turn(&self) -> TimedTurn {
        self.turns.last().copied().unwrap_or(self.start)
    }
}
