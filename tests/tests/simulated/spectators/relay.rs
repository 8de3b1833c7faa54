//! The relay alone, with stand-ins for a replay's bytes.

use std::sync::Arc;
use std::time::Duration;

use sortie_core::{Rng, TICK_HZ, Tick};
use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedDecoder, FeedMessage, FeedStatus};
use sortie_replay::{PART_TICKS, PARTS_PER_KEYFRAME};
use sortie_server::{Relay, RelayCursor};

const DELAY: Duration = Duration::from_secs(20);
const PART_S: u32 = PART_TICKS / TICK_HZ;
const DELAY_PARTS: u8 = (DELAY.as_secs() / PART_S as u64) as u8;

/// A message of a round, which is known by its number. Its parts count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    Opening(u8),
    Part(u8, u8),
    Ending(u8),
}

/// A room that a test plays by hand, and its relay.
struct Room {
    relay: Relay,
    now: Duration,
    round: u8,
    parts: u8,
}

impl Room {
    fn playing(has_secrets: bool) -> Self {
        let mut room = Self { relay: Relay::new(DELAY), now: Duration::ZERO, round: 0, parts: 0 };
        room.begin(has_secrets);
        room
    }

    fn begin(&mut self, has_secrets: bool) -> Piece {
        self.round += 1;
        self.parts = 0;
        let map = ([self.round; 32], Arc::from([self.round]));
        self.relay.begin_round(self.now, &[self.round], Some(map), has_secrets);
        Piece::Opening(self.round)
    }

    fn add_part(&mut self, padding: usize) -> Piece {
        let has_keyframe = u32::from(self.parts).is_multiple_of(PARTS_PER_KEYFRAME);
        let bytes = [vec![self.round, self.parts], vec![0; padding]].concat();
        self.parts += 1;
        self.relay.add_part(self.now, &bytes, has_keyframe, Tick(u32::from(self.parts) * PART_TICKS));
        Piece::Part(self.round, self.parts - 1)
    }

    /// Plays that many parts at their usual pace.
    fn play(&mut self, parts: u8) {
        for _ in 0..parts {
            self.wait(PART_S);
            self.add_part(0);
        }
    }

    fn end(&mut self) -> Piece {
        self.relay.end_round(self.now, &[self.round]);
        Piece::Ending(self.round)
    }

    fn wait(&mut self, seconds: u32) {
        self.now += Duration::from_secs(seconds.into());
    }

    fn read(&mut self, cursor: &mut RelayCursor) -> Vec<Piece> {
        let mut decoder = FeedDecoder::default();
        decoder.push(&self.relay.read(self.now, cursor).unwrap().concat());
        let piece = |message| match message {
            FeedMessage::Opening { bytes, .. } => Piece::Opening(bytes[0]),
            FeedMessage::Part { bytes, .. } => Piece::Part(bytes[0], bytes[1]),
            FeedMessage::Ending(bytes) => Piece::Ending(bytes[0]),
            other => panic!("{other:?}"),
        };
        std::iter::from_fn(|| decoder.next_message().unwrap()).map(piece).collect()
    }

    fn newcomer_sees(&mut self) -> Vec<Piece> {
        self.read(&mut RelayCursor::default())
    }

    fn status(&mut self, has_clients: bool) -> FeedStatus {
        self.newcomer_sees();
        self.relay.status(self.now, has_clients)
    }
}

#[test]
fn nothing_comes_early_by_either_clock_however_a_room_pauses_hurries_or_restarts() {
    for seed in 0..50 {
        let mut rng = Rng::new(seed);
        let mut room = Room::playing(true);
        let mut cursor = RelayCursor::default();
        let mut made = vec![(Piece::Opening(1), room.now)];
        let mut seen = 0;
        let mut read_for = |room: &mut Room, made: &[(Piece, Duration)], seconds: u32, is_playing: bool| {
            for _ in 0..=seconds * 2 {
                for piece in room.read(&mut cursor) {
                    assert_eq!(piece, made[seen].0, "seed {seed}");
                    assert!(room.now >= made[seen].1 + DELAY, "seed {seed}: {piece:?}");
                    if let Piece::Part(round, index) = piece {
                        let is_past = round < room.round || !is_playing || room.parts > index + DELAY_PARTS;
                        assert!(is_past, "seed {seed}: {piece:?} at part {}", room.parts);
                    }
                    seen += 1;
                }
                room.now += Duration::from_millis(seconds.min(1).into()) * 500;
            }
            seen
        };
        for _ in 0..200 {
            made.push((room.add_part(0), room.now));
            if rng.below(25) == 0 {
                made.push((room.end(), room.now));
                made.push((room.begin(true), room.now));
                made.push((room.add_part(0), room.now));
            }
            let seconds = *rng.pick(&[0, 0, 1, PART_S, PART_S, PART_S, 7, 60]).unwrap();
            read_for(&mut room, &made, seconds, true);
        }
        made.push((room.end(), room.now));
        assert_eq!(read_for(&mut room, &made, 21, false), made.len(), "seed {seed}");
    }
}

#[test]
fn a_spectator_is_told_why_there_is_nothing_to_see() {
    let mut room = Room::playing(true);
    for remaining_s in (1..=20 + PART_S).rev() {
        assert_eq!(room.status(true), FeedStatus::StartsIn { seconds: remaining_s });
        assert_eq!(room.newcomer_sees(), []);
        room.wait(1);
        if room.now.as_secs().is_multiple_of(PART_S.into()) {
            room.add_part(0);
        }
    }
    assert_eq!(room.newcomer_sees(), [Piece::Opening(1), Piece::Part(1, 0)]);
    assert_eq!(room.status(true), FeedStatus::Showing);
    room.wait(10);
    assert_eq!([true, false].map(|it| room.status(it)), [FeedStatus::Paused, FeedStatus::NobodyPlaying]);
    room.end();
    assert_eq!(room.status(false), FeedStatus::Showing);
    room.wait(21);
    assert_eq!(
        [true, false].map(|it| room.status(it)),
        [FeedStatus::BetweenRounds, FeedStatus::NobodyPlaying]
    );
    assert_eq!(room.newcomer_sees(), []);
}

#[test]
fn the_last_seconds_of_a_round_come_at_their_own_pace_even_after_a_long_pause() {
    let mut room = Room::playing(true);
    let mut cursor = RelayCursor::default();
    room.play(DELAY_PARTS + 1);
    assert_eq!(room.read(&mut cursor).last(), Some(&Piece::Part(1, 0)));
    room.wait(600);
    room.end();
    assert_eq!(room.read(&mut cursor), []);
    room.now += Duration::from_millis(1);
    for index in 1..DELAY_PARTS {
        room.wait(PART_S);
        assert_eq!(room.read(&mut cursor), [Piece::Part(1, index)]);
    }
    room.wait(PART_S);
    assert_eq!(room.read(&mut cursor), [Piece::Part(1, DELAY_PARTS), Piece::Ending(1)]);
}

#[test]
fn a_round_with_no_secrets_is_not_held_but_does_not_overtake_one_that_is() {
    let mut room = Room::playing(false);
    room.play(1);
    assert_eq!(room.newcomer_sees(), [Piece::Opening(1), Piece::Part(1, 0)]);

    let mut room = Room::playing(true);
    room.play(1);
    room.end();
    room.begin(false);
    room.play(DELAY_PARTS - 1);
    assert_eq!(room.newcomer_sees(), []);
    room.play(2);
    assert_eq!(room.newcomer_sees().last(), Some(&Piece::Part(2, DELAY_PARTS)));
}

#[test]
fn a_newcomer_starts_at_once_from_the_second_newest_keyframe_that_is_old_enough() {
    let per_keyframe = PARTS_PER_KEYFRAME as u8;
    let mut room = Room::playing(true);
    room.play(DELAY_PARTS + 30 * per_keyframe + 1);
    let parts = (29 * per_keyframe..=30 * per_keyframe).map(|index| Piece::Part(1, index));
    let expected: Vec<_> = [Piece::Opening(1)].into_iter().chain(parts).collect();
    assert_eq!(room.newcomer_sees(), expected);
    room.wait(3600);
    assert_eq!(room.newcomer_sees(), expected, "the room is paused");
}

#[test]
fn spectators_share_the_bytes_and_one_who_stops_reading_is_dropped_alone() {
    let mut room = Room::playing(false);
    room.play(1);
    let [mut quick, mut stalled] = [(); 2].map(|()| RelayCursor::default());
    let [one, other] = [&mut quick, &mut stalled].map(|cursor| room.relay.read(room.now, cursor).unwrap());
    assert!(Arc::ptr_eq(&one[1], &other[1]));
    for index in 1..30 {
        room.play(1);
        assert_eq!(room.read(&mut quick), [Piece::Part(1, index)]);
    }
    assert_eq!(room.relay.read(room.now, &mut stalled), Err(Reason::SpectatorTooSlow));
    assert_eq!(Arc::strong_count(&one[1]), 2, "the relay has let go of the first part");
}

#[test]
fn a_round_that_is_too_large_to_hold_loses_parts_and_opens_again_at_a_keyframe() {
    let mut room = Room::playing(true);
    let mut cursor = RelayCursor::default();
    let mut seen = Vec::new();
    for index in 0..2 * DELAY_PARTS {
        room.wait(PART_S);
        room.add_part(if index < 2 { 17 << 20 } else { 0 });
        seen.extend(room.read(&mut cursor));
    }
    let next_keyframe = Piece::Part(1, PARTS_PER_KEYFRAME as u8);
    assert_eq!(seen[..4], [Piece::Opening(1), Piece::Part(1, 0), Piece::Opening(1), next_keyframe]);
}

#[test]
fn a_rounds_map_is_kept_for_as_long_as_a_spectator_may_need_it() {
    let mut room = Room::playing(true);
    room.play(1);
    room.end();
    room.begin(true);
    room.play(DELAY_PARTS + 5);
    assert_eq!(room.relay.map([1; 32]).as_deref(), Some(&[1][..]));
    room.play(20);
    assert_eq!([1, 2].map(|round| room.relay.map([round; 32]).is_some()), [false, true]);
}
