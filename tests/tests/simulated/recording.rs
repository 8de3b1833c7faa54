//! Tests of what a room hands over of a round that does not run smoothly from start to end.

use std::time::Duration;

use sortie_core::{Outcome, Tick};
use sortie_netclient::Faults;
use sortie_replay::{Ending, PART_TICKS, RawPart};
use sortie_server::{Config, RecordingItem, RecordingReceiver, RoomConfig, recording_channel};
use sortie_tests::{Peer, Sim};

use crate::tally::Tally;

/// All that was handed over of one round.
#[derive(Default)]
struct Handed {
    parts: Vec<RawPart>,
    ending: Option<Ending>,
}

/// Ada and Ben in play, and the reader's end of their room's recordings.
struct Table {
    sim: Sim,
    ada: Peer,
    ben: Peer,
    receiver: RecordingReceiver,
    rounds: Vec<Handed>,
}

impl Table {
    fn new() -> Self {
        let (sender, receiver) = recording_channel();
        let config = Config::new(vec![RoomConfig { bots: 0, ..Tally::room("a") }], 1);
        let mut sim = Sim::new(Config { recordings: Some(sender), ..config });
        let [ada, ben] = ["Ada", "Ben"].map(|name| sim.join(Tally::guest(name).resuming()));
        sim.until_playing();
        Self { sim, ada, ben, receiver, rounds: Vec::new() }
    }

    fn press(&mut self, peer: Peer, times: usize) {
        for _ in 0..times {
            self.sim[peer].set_input::<Tally>(|hand| hand.presses.press());
        }
        self.sim.run(0.5);
    }

    fn end(&mut self, outcome: Option<Outcome>) {
        self.sim[self.ada].command::<Tally>(outcome);
        self.sim.run(0.2);
    }

    /// Reads what has been handed over. Each round must end before the next starts, and have nothing after its end.
    fn read(&mut self) -> &[Handed] {
        for (_, item) in self.receiver.try_iter() {
            let open = self.rounds.last_mut().filter(|round| round.ending.is_none());
            match (item, open) {
                (RecordingItem::Start(_), None) => self.rounds.push(Handed::default()),
                (RecordingItem::Part(part), Some(round)) => round.parts.push(part.into_raw()),
                (RecordingItem::End(ending), Some(round)) => round.ending = Some(ending),
                _ => panic!("an item is out of order"),
            }
        }
        &self.rounds
    }
}

impl Handed {
    fn ticks(&self) -> Vec<u32> {
        self.parts.iter().flat_map(|part| &part.frames).map(|frame| frame.tick.0).collect()
    }

    /// Each line's name and points, and whether its player left.
    fn lines(&self) -> Vec<(&str, i32, bool)> {
        let scores = &self.ending.as_ref().unwrap().scores;
        scores.iter().map(|line| (&*line.player.name, line.score.points, line.has_left)).collect()
    }

    /// Checks that the round ended so, and that no frame up to its length is missing.
    #[track_caller]
    fn assert_is_whole(&self, outcome: Option<Outcome>) {
        let ending = self.ending.as_ref().unwrap();
        let length = ending.length.0;
        let due = (1..=length).filter(|&tick| tick == 1 || tick % 2 == 0 || tick == length);
        assert_eq!((ending.outcome, self.ticks()), (outcome, due.collect()));
    }
}

#[test]
fn the_last_frame_is_of_the_last_step_whichever_tick_that_is() {
    let mut lengths = Vec::new();
    for extra_ticks in 0..4 {
        let mut table = Table::new();
        for _ in 0..PART_TICKS - 4 + extra_ticks {
            table.sim.run_a_tick();
        }
        table.end(Some(Outcome::Won));
        let sortie_protocol::Phase::Results { length, .. } = table.sim.inspect().phase else { panic!() };
        table.sim.leave(table.ben);
        table.sim.run(1.0);
        let [round] = table.read() else { panic!() };
        round.assert_is_whole(Some(Outcome::Won));
        assert_eq!(round.ending.as_ref().unwrap().length, length);
        assert_eq!(round.lines(), [("Ada", 0, false), ("Ben", 0, false)]);
        lengths.push(length.0);
    }
    assert!(lengths.iter().any(|length| length % 2 == 1), "{lengths:?}");
}

#[test]
fn a_player_who_resumes_has_one_line_with_all_their_points() {
    let mut table = Table::new();
    let ben = table.ben;
    table.press(ben, 3);
    table.sim.set_faults(ben, Faults { loss: 1.0, latency: Duration::ZERO, ..Faults::default() });
    table.sim.run(7.0);
    table.sim.set_faults(ben, Faults::default());
    table.sim.until(3.0, |sim| sim[ben].stats().resumes == 1);
    table.sim.run(0.5);
    table.press(ben, 2);
    table.end(Some(Outcome::Won));
    let [round] = table.read() else { panic!() };
    round.assert_is_whole(Some(Outcome::Won));
    assert_eq!(round.lines(), [("Ben", 5, false), ("Ada", 0, false)]);
    let joined = round.parts.iter().flat_map(|part| &part.frames).flat_map(|frame| &frame.joined);
    assert_eq!(joined.map(|player| &*player.name).collect::<Vec<_>>(), ["Ben"]);
}

#[test]
fn a_leaver_keeps_their_line_even_if_another_takes_their_seat_and_name() {
    let mut table = Table::new();
    table.press(table.ben, 3);
    table.sim.leave(table.ben);
    table.sim.run(0.2);
    let namesake = table.sim.join(Tally::guest("Ben"));
    table.sim.run(0.5);
    table.press(namesake, 1);
    table.end(Some(Outcome::Won));
    assert_eq!(table.read()[0].lines(), [("Ben", 3, true), ("Ben", 1, false), ("Ada", 0, false)]);
}

#[test]
fn a_round_that_everyone_leaves_ends_with_no_outcome_and_their_scores() {
    let mut table = Table::new();
    table.press(table.ada, 2);
    for peer in [table.ada, table.ben] {
        table.sim.leave(peer);
        table.sim.run(0.3);
    }
    let [round] = table.read() else { panic!() };
    round.assert_is_whole(None);
    assert_eq!(round.lines(), [("Ada", 2, true), ("Ben", 0, true)]);
}

#[test]
fn a_restart_ends_one_recording_before_the_next_and_a_round_that_was_never_played_has_none() {
    let mut table = Table::new();
    table.press(table.ada, 2);
    for _ in 0..2 {
        table.sim.server.coordinator.restart_round(None).unwrap();
        table.sim.run(1.0);
    }
    table.sim.until_playing();
    table.press(table.ben, 1);
    table.end(Some(Outcome::Lost));
    let [first, second] = table.read() else { panic!() };
    first.assert_is_whole(None);
    second.assert_is_whole(Some(Outcome::Lost));
    assert_eq!((first.lines()[0], second.lines()[0]), (("Ada", 2, false), ("Ben", 1, false)));
}

#[test]
fn a_panic_in_the_game_ends_the_recording_with_all_its_frames() {
    let mut table = Table::new();
    table.press(table.ada, 2);
    table.end(None);
    assert!(table.sim[table.ben].ended().is_some());
    let [round] = table.read() else { panic!() };
    round.assert_is_whole(None);
    assert_eq!(round.lines(), [("Ada", 2, false), ("Ben", 0, false)]);
}

#[test]
fn a_stalled_reader_costs_one_gap_after_which_there_is_a_keyframe() {
    let mut table = Table::new();
    table.sim.run(25.0);
    let waiting = table.read()[0].parts.len();
    table.sim.run(6.0);
    table.end(Some(Outcome::Won));
    let [round] = table.read() else { panic!() };
    let follows_gap = |part: &RawPart| part.keyframe.as_ref().is_some_and(|keyframe| keyframe.follows_gap);
    assert_eq!(waiting, 8);
    for (index, pair) in round.parts.windows(2).enumerate() {
        let skipped = pair[1].frames[0].tick.since(pair[0].frames[pair[0].frames.len() - 1].tick) > 2;
        assert_eq!((skipped, follows_gap(&pair[1])), (index + 1 == waiting, index + 1 == waiting));
    }
    assert_eq!(round.ticks().last().copied().map(Tick), Some(round.ending.as_ref().unwrap().length));
}

#[test]
fn a_round_that_ends_while_the_reader_is_stalled_still_has_its_last_seconds_and_its_ending() {
    let mut table = Table::new();
    table.sim.run(25.0);
    table.end(Some(Outcome::Won));
    let [round] = table.read() else { panic!() };
    assert_eq!(round.ticks().last().copied().map(Tick), Some(round.ending.as_ref().unwrap().length));
    assert!(round.parts.last().unwrap().keyframe.as_ref().unwrap().follows_gap);
}
