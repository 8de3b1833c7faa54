//! Passes one room's recordings on to its spectators, late if the round has something to hide.
//!
//! A part of such a round is *held* until it is old enough by two clocks. By the room's, so that a round that pauses or
//! runs slow shows nothing that is still true. And by the real one, so that a room that catches up in a burst shows
//! nothing early. Once the round has ended, its clock is taken to run on, so its last seconds come at their usual pace.
//!
//! All spectators read the same *released* messages, each through a cursor of their own. So a spectator costs no memory
//! here, and a slow one delays nobody.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sortie_core::{TICK, TICK_HZ, Tick};
use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedMessage, FeedStatus, MAX_PAYLOAD_BYTES};
use sortie_replay::PART_TICKS;

/// A released message is kept for this long. A spectator who is further behind is dropped.
const MAX_LAG: Duration = Duration::from_secs(30);
/// The most that is held back. Further parts are left out, and the round opens afresh at a keyframe that fits.
const MAX_HELD_BYTES: usize = 32 << 20;
/// How often a room that keeps time makes a part.
const PART_LENGTH: Duration = TICK.saturating_mul(PART_TICKS);
/// A round that makes no part for this long is said to be paused.
const PAUSED_AFTER: Duration = PART_LENGTH.saturating_mul(2);

/// One room's feed. Each `now` is the time since any fixed moment.
pub struct Relay {
    delay: Duration,
    /// The round that the room is playing.
    recording: Option<Recording>,
    held: VecDeque<Held>,
    held_bytes: usize,
    /// Each with the time at which it was released.
    released: VecDeque<(Duration, Entry)>,
    /// How many released messages have been forgotten.
    forgotten: u64,
    /// The round of the last released message, unless that was its ending.
    showing: Option<Showing>,
}

/// A spectator's place in a [`Relay`].
#[derive(Default)]
pub struct RelayCursor {
    /// The number of the next message. There is none before the first read.
    next: Option<u64>,
}

/// A host's own map, with its SHA-256.
type MapFile = ([u8; 32], Arc<[u8]>);

struct Round {
    delay: Duration,
    opening: Arc<[u8]>,
    map: Option<MapFile>,
}

struct Recording {
    round: Arc<Round>,
    newest_tick: Tick,
    last_heard: Duration,
    /// Whether the opening and every part since have been queued.
    is_open: bool,
}

struct Showing {
    round: Arc<Round>,
    /// The numbers of the last two keyframes, the earlier first. A newcomer starts at that one, as a viewer needs some
    /// seconds in hand.
    keyframes: [u64; 2],
}

struct Entry {
    round: Arc<Round>,
    kind: Kind,
    message: Arc<[u8]>,
}

#[derive(Clone, Copy)]
enum Kind {
    Opening,
    KeyPart,
    Part,
    Ending,
}

struct Held {
    entry: Entry,
    due: Duration,
    /// The tick that the room has yet to reach before this is old enough.
    awaited_tick: Option<Tick>,
}

impl Relay {
    /// A relay that holds a round with secrets back by `delay`.
    pub fn new(delay: Duration) -> Self {
        Self {
            delay,
            recording: None,
            held: VecDeque::new(),
            held_bytes: 0,
            released: VecDeque::new(),
            forgotten: 0,
            showing: None,
        }
    }

    /// Takes the bytes with which the replay of a new round begins.
    pub fn begin_round(&mut self, now: Duration, opening: &[u8], map: Option<MapFile>, has_secrets: bool) {
        self.stop_recording(now);
        let delay = if has_secrets { self.delay } else { Duration::ZERO };
        let opening = FeedMessage::Opening { delay_ms: delay.as_millis() as u32, bytes: opening.into() };
        let round = Arc::new(Round { delay, opening: opening.encode().into(), map });
        self.recording = Some(Recording { round, newest_tick: Tick(0), last_heard: now, is_open: false });
    }

    /// Takes the round's next part, whose last frame is at `last_tick`.
    pub fn add_part(&mut self, now: Duration, part: &[u8], has_keyframe: bool, last_tick: Tick) {
        let Some(recording) = &mut self.recording else { return };
        recording.newest_tick = last_tick;
        recording.last_heard = now;
        let round = recording.round.clone();
        let was_open = recording.is_open;
        let fits = part.len() <= MAX_PAYLOAD_BYTES && self.held_bytes + part.len() <= MAX_HELD_BYTES;
        recording.is_open = fits && (was_open || has_keyframe);

        if recording.is_open {
            let awaited_tick =
                Some(last_tick + (round.delay.as_secs_f64() * f64::from(TICK_HZ)).ceil() as u32);
            if !was_open {
                self.hold(now, &round, Kind::Opening, round.opening.clone(), awaited_tick);
            }
            let kind = if has_keyframe { Kind::KeyPart } else { Kind::Part };
            let message = FeedMessage::Part { has_keyframe, bytes: part.into() }.encode();
            self.hold(now, &round, kind, message.into(), awaited_tick);
        }
        for held in &mut self.held {
            held.awaited_tick.take_if(|awaited| *awaited <= last_tick);
        }
        self.release(now);
    }

    /// Takes the bytes with which the round's replay ends, whether it was finished or abandoned.
    pub fn end_round(&mut self, now: Duration, ending: &[u8]) {
        if let Some(recording) = self.stop_recording(now) {
            let message = FeedMessage::Ending(ending.into()).encode();
            self.hold(now, &recording.round, Kind::Ending, message.into(), None);
        }
        self.release(now);
    }

    /// The encoded [`FeedMessage`]s that are new to that spectator. Fails if they have fallen too far behind.
    pub fn read(&mut self, now: Duration, cursor: &mut RelayCursor) -> Result<Vec<Arc<[u8]>>, Reason> {
        self.release(now);
        let mut messages = Vec::new();
        let first = match (cursor.next, &self.showing) {
            (Some(next), _) => next,
            (None, Some(showing)) => {
                messages.push(showing.round.opening.clone());
                showing.keyframes[0]
            }
            (None, None) => self.next_number(),
        };
        let skipped = first.checked_sub(self.forgotten).ok_or(Reason::SpectatorTooSlow)?;
        messages.extend(self.released.range(skipped as usize..).map(|(_, entry)| entry.message.clone()));
        cursor.next = Some(self.next_number());
        Ok(messages)
    }

    /// What there is to see, as of the last read.
    pub fn status(&self, now: Duration, has_clients: bool) -> FeedStatus {
        let next = self.held.front();
        let stands_still = self.recording.as_ref().is_some_and(|it| now > it.last_heard + PAUSED_AFTER)
            && next.is_none_or(|next| next.awaited_tick.is_some());
        let starts_in = match (next, &self.recording) {
            (Some(next), _) => Some(next.due.saturating_sub(now).max(self.play_needed_for(next, now))),
            (None, Some(Recording { round, last_heard, .. })) if !round.delay.is_zero() => {
                Some((*last_heard + PART_LENGTH + round.delay).saturating_sub(now))
            }
            (None, _) => None,
        };
        match starts_in {
            _ if stands_still && has_clients => FeedStatus::Paused,
            _ if stands_still => FeedStatus::NobodyPlaying,
            _ if self.showing.is_some() => FeedStatus::Showing,
            Some(wait) => FeedStatus::StartsIn { seconds: (wait.as_secs_f32().round() as u32).max(1) },
            None if has_clients => FeedStatus::BetweenRounds,
            None => FeedStatus::NobodyPlaying,
        }
    }

    /// The map with that hash, if a round that spectators may still be watching is played on it. The room's playlist
    /// may have been replaced since.
    pub fn map(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        let released = self.released.iter().map(|(_, entry)| entry);
        let entries = released.chain(self.held.iter().map(|held| &held.entry));
        let mut maps = entries.filter_map(|entry| entry.round.map.as_ref());
        maps.find(|(hash, _)| *hash == sha256).map(|(_, bytes)| bytes.clone())
    }

    /// Lets the real clock stand in for that of the round, which has stopped for good.
    fn stop_recording(&mut self, now: Duration) -> Option<Recording> {
        let recording = self.recording.take()?;
        for held in &mut self.held {
            if let Some(awaited) = held.awaited_tick.take() {
                held.due = held.due.max(now + TICK * awaited.since(recording.newest_tick));
            }
        }
        Some(recording)
    }

    /// How much more of the round must be played before that message is old enough.
    fn play_needed_for(&self, held: &Held, now: Duration) -> Duration {
        let Some((awaited, recording)) = held.awaited_tick.zip(self.recording.as_ref()) else {
            return Duration::ZERO;
        };
        let since_last_part = now.saturating_sub(recording.last_heard).min(PART_LENGTH);
        (TICK * awaited.since(recording.newest_tick)).saturating_sub(since_last_part)
    }

    fn hold(
        &mut self,
        now: Duration,
        round: &Arc<Round>,
        kind: Kind,
        message: Arc<[u8]>,
        awaited_tick: Option<Tick>,
    ) {
        self.held_bytes += message.len();
        let entry = Entry { round: round.clone(), kind, message };
        self.held.push_back(Held { entry, due: now + round.delay, awaited_tick });
    }

    /// Releases what is old enough, in order, and forgets what no spectator may still need.
    fn release(&mut self, now: Duration) {
        while self.held.front().is_some_and(|held| held.awaited_tick.is_none() && held.due <= now)
            && let Some(Held { entry, .. }) = self.held.pop_front()
        {
            self.held_bytes -= entry.message.len();
            let number = self.next_number();
            match (entry.kind, &mut self.showing) {
                (Kind::Opening, showing) => {
                    *showing = Some(Showing { round: entry.round.clone(), keyframes: [number + 1; 2] });
                }
                (Kind::KeyPart, Some(showing)) => showing.keyframes = [showing.keyframes[1], number],
                (Kind::Part, Some(_)) => {}
                (Kind::Ending, Some(showing)) if Arc::ptr_eq(&showing.round, &entry.round) => {
                    self.showing = None;
                }
                // This is the ending of a round that never opened.
                _ => continue,
            }
            self.released.push_back((now, entry));
        }
        let first_needed = self.showing.as_ref().map_or(u64::MAX, |showing| showing.keyframes[0]);
        while self.forgotten < first_needed
            && self.released.front().is_some_and(|(at, _)| *at + MAX_LAG < now)
        {
            self.released.pop_front();
            self.forgotten += 1;
        }
    }

    fn next_number(&self) -> u64 {
        self.forgotten + self.released.len() as u64
    }
}
