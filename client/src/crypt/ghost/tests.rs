use std::sync::Arc;

use sortie_core::{Game, Outbox, PlayerId, PlayerKind, Replica, TICK_HZ};
use sortie_crypt::{Cell, Crypt, CryptReplica, Direction, Effect, Level, Move};

use super::run::{CryptRecorder, CryptRun, course_id};
use crate::ghosts::tests::{assert_survives_junk, stored_run};
use crate::ghosts::{CourseId, Run};

const SAMPLE: &str = include_str!("../../../../tests/version-2/client/ghosts/crypt.json");
const ME: PlayerId = PlayerId(0);

/// A room that is won by `EEEE`: the first of those slays the skeleton.
fn level(name: &str, extra_row: &str) -> Level {
    Level::parse(&format!("name = '{name}'\ngrid = '''\n>.ID\n....\n{extra_row}'''")).unwrap()
}

/// A player alone on a level, whose commands are predicted.
struct SoloRace {
    replica: CryptReplica,
    recorder: CryptRecorder,
    tick: f64,
}

impl SoloRace {
    fn new() -> Self {
        let mut game = Crypt::new(Arc::new(level("Test", "")));
        game.join(ME, PlayerKind::Person, &mut Outbox::default());
        let replica = CryptReplica::open(game.setup(ME), ME).unwrap();
        Self { recorder: CryptRecorder::new(replica.board()), replica, tick: 0.0 }
    }

    /// Presses keys, without a frame. `U` is undo, and `X` is restart.
    fn press(&mut self, keys: &str) -> Vec<Effect> {
        let mut effects = Vec::new();
        for key in keys.chars() {
            let command = match key {
                'U' => self.replica.undo_command(),
                'X' => self.replica.restart_command(),
                _ => self.replica.command_for(0, Move::read(&key.to_string()).unwrap()[0].action),
            };
            self.replica.anticipate(&command.unwrap(), &mut effects);
        }
        effects
    }

    /// Waits that many seconds before each word of `frames`, and presses the word's keys in one frame.
    fn play(mut self, seconds: f64, frames: &str) -> Self {
        for keys in frames.split(' ') {
            self.tick += seconds * f64::from(TICK_HZ);
            let effects = self.press(keys);
            self.recorder.observe(effects.into_iter(), self.replica.board(), self.tick);
        }
        self
    }

    fn ghost_turns(&self, ghost: &CryptRun) -> usize {
        ghost.taken_by(self.recorder.clock_cs(self.tick)).0.len()
    }
}

fn run(seconds: f64, frames: &str, hinted: bool) -> CryptRun {
    SoloRace::new().play(seconds, frames).recorder.finish(hinted).unwrap()
}

#[test]
fn a_run_is_only_the_turns_that_won_and_its_clock_starts_with_the_first() {
    let clean = run(0.5, "E E E E", false);
    assert_eq!(clean.caption(), "Ghost: 4 turns in 1.50 s");
    let (turns, is_out) = clean.taken_by(Some(150));
    assert_eq!((Vec::from_iter(turns.iter().map(|turn| turn.cell.x)), is_out), (vec![0, 1, 2, 3], true));

    let mut wandering = SoloRace::new().play(60.0, "S R X E").play(0.5, "E S R U U E E");
    assert_eq!(wandering.recorder.finish(false), Some(clean));
    assert_eq!(wandering.recorder.finish(false), None);
}

#[test]
fn a_long_think_counts_as_three_seconds_and_a_slow_frame_loses_no_turn() {
    assert_eq!(run(60.0, "EEE E", true).caption(), "Ghost: 4 turns in 3.00 s, hinted");
}

#[test]
fn the_ghost_sets_off_with_the_player_waits_while_they_think_and_goes_back_with_them() {
    let ghost = run(2.0, "E E E E", false);
    let race = SoloRace::new().play(60.0, "");
    assert_eq!(race.ghost_turns(&ghost), 0);
    let race = race.play(1.0, "S");
    assert_eq!(race.ghost_turns(&ghost), 1);
    let race = race.play(60.0, "");
    assert_eq!(race.ghost_turns(&ghost), 2);
    let race = race.play(1.0, "N").play(1.0, "");
    assert_eq!(race.ghost_turns(&ghost), 3);
    let race = race.play(1.0, "U");
    assert_eq!(race.ghost_turns(&ghost), 1);
    assert_eq!(race.play(1.0, "X").ghost_turns(&ghost), 0);
}

#[test]
fn a_run_with_turns_that_were_not_seen_is_no_ghost_unless_it_is_begun_again() {
    let after_a_gap = |frames| {
        let mut race = SoloRace::new();
        race.press("E");
        race.play(1.0, frames).recorder.finish(false)
    };
    assert_eq!(after_a_gap("E E E"), None);
    assert_eq!(after_a_gap("E X E E E E"), Some(run(1.0, "E E E E", false)));
}

#[test]
fn turns_decide_then_a_hint_then_the_time_and_the_verdict_agrees() {
    let ghost = run(1.0, "E E E E", false);
    let hinted_ghost = run(1.0, "E E E E", true);
    let long_ghost = run(0.1, "S N E E E E", false);
    for (mine, ghost, verdict) in [
        (&hinted_ghost, &long_ghost, "You beat your ghost by 2 turns"),
        (&long_ghost, &ghost, "Your ghost won by 2 turns"),
        (&run(2.0, "E E E E", false), &hinted_ghost, "You beat your ghost, with no hint"),
        (&run(0.2, "E E E E", true), &ghost, "Your ghost won, with no hint"),
        (&run(0.65, "E E E E", false), &ghost, "You beat your ghost by 1.05 s"),
        (&run(1.1, "E E E E", false), &ghost, "Your ghost won by 0.30 s"),
        (&ghost, &ghost, "A dead heat with your ghost"),
    ] {
        assert_eq!(mine.verdict(ghost), verdict);
        assert_eq!(mine.beats(ghost), verdict.starts_with("You beat"), "{verdict}");
    }
}

#[test]
fn a_ghost_belongs_to_a_grid_whatever_its_name() {
    assert_eq!(course_id(&level("Old", "")), course_id(&level("New", "")));
    assert_ne!(course_id(&level("Old", "")), course_id(&level("Old", "....\n")));
}

fn sample_level() -> CourseId {
    course_id(crate::crypt::board_after("two-sentries", "").level())
}

#[test]
fn the_stored_sample_opens() {
    let run: CryptRun = stored_run(SAMPLE, &sample_level());
    assert_eq!(run.caption(), "Ghost: 16 turns in 6.55 s");
    let third = *run.taken_by(Some(100)).0.last().unwrap();
    assert_eq!((third.cell, third.facing), (Cell { x: 6, y: 1 }, Direction::West));
}

#[test]
fn a_damaged_file_is_refused_or_safe_to_show() {
    assert_survives_junk::<CryptRun>(SAMPLE, &sample_level(), |run| {
        assert!(run.taken_by(None).0.is_empty() && run.taken_by(Some(u32::MAX)).1);
        assert_eq!(run.verdict(run), "A dead heat with your ghost");
    });
}
