//! One round's recording: it gathers frames into parts, and keeps the scoreboard for the ending.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie_core::{FileId, Outcome, PlayerId, PlayerKind, Recorded, Score};
use sortie_replay::limits::MAX_FINAL_SCORES;
use sortie_replay::{
    Ending, FinalScore, Frame, Header, Keyframe, PART_TICKS, PARTS_PER_KEYFRAME, Part, Player,
};

use super::{RecordingItem, RecordingStart, RoomRecordings};

/// The most players who are listed after they have left. The earliest to leave go first.
const MAX_LEAVERS: usize = MAX_FINAL_SCORES / 2;

/// A part ends early at this many events, as a crowd of racers or of pings would take it past the limit on its JSON.
const MAX_EVENTS_PER_PART: usize = 6000;

/// What a room knows of a round, and its game does not.
#[derive(Clone)]
pub(crate) struct RoundDescription {
    pub(crate) room: String,
    pub(crate) mode: &'static str,
    pub(crate) map: String,
    pub(crate) stage: Option<(u8, u8)>,
    pub(crate) map_file: Option<(FileId, Arc<[u8]>)>,
    pub(crate) counted: CountedOutcomes,
}

/// The outcomes with which a round adds to a campaign's running score.
#[derive(Clone, Copy)]
pub(crate) struct CountedOutcomes {
    pub(crate) defeat: bool,
    pub(crate) others: bool,
}

impl RoundDescription {
    pub(crate) fn header<G: Recorded>(&self) -> Header {
        Header {
            room: self.room.clone(),
            mode: self.mode.into(),
            map: self.map.clone(),
            stage: self.stage,
            map_file: self.map_file.as_ref().map(|(id, _)| (*id).into()),
            ..Header::of::<G>()
        }
    }
}

/// Dropping a recorder whose round has begun ends the recording as abandoned.
pub(crate) struct Recorder<G: Recorded> {
    channel: RoomRecordings,
    /// It is taken when the first frame starts the recording.
    description: Option<RoundDescription>,
    /// The part that is being filled.
    part: Option<Part<G>>,
    /// How many events that part has.
    part_events: usize,
    parts_until_keyframe: u32,
    has_gap: bool,
    counted: CountedOutcomes,
    /// The newest frame. There is none before the first, or once the recording has ended.
    last_frame: Option<Arc<Frame<G>>>,
    players: BTreeMap<PlayerId, Player>,
    /// The scores of those who have joined since the newest frame, in which their seats are empty or someone else's.
    joining_scores: BTreeMap<PlayerId, Score>,
    leavers: VecDeque<FinalScore>,
}

impl<G: Recorded> Recorder<G> {
    pub(crate) fn new(channel: RoomRecordings, description: RoundDescription) -> Self {
        Self {
            channel,
            counted: description.counted,
            description: Some(description),
            part: None,
            part_events: 0,
            parts_until_keyframe: 0,
            has_gap: false,
            last_frame: None,
            players: BTreeMap::new(),
            joining_scores: BTreeMap::new(),
            leavers: VecDeque::new(),
        }
    }

    /// A player who resumes takes back their line. Anyone else starts a new one, even under the name of one who has left.
    pub(crate) fn join(&mut self, player: Player, score: Score, is_resuming: bool) {
        let earlier_line = self.leavers.iter().rposition(|leaver| leaver.player.name == player.name);
        if let Some(index) = earlier_line.filter(|_| is_resuming) {
            self.leavers.remove(index);
        }
        self.joining_scores.insert(player.id, score);
        self.players.insert(player.id, player);
    }

    /// Keeps a client's line for the final scoreboard, if they have played.
    pub(crate) fn leave(&mut self, id: PlayerId, score: Score) {
        let Some(player) = self.players.remove(&id) else { return };
        if player.kind != PlayerKind::FillIn && self.last_frame.is_some() {
            self.leavers.push_back(FinalScore { player, score, has_left: true });
            self.leavers.drain(..self.leavers.len().saturating_sub(MAX_LEAVERS));
        }
    }

    /// Adds the frame of the game as it is now.
    pub(crate) fn push(&mut self, game: &G, frame: Arc<Frame<G>>) {
        let has_lasted =
            self.part.as_ref().is_some_and(|part| frame.tick.since(part.frames[0].tick) >= PART_TICKS);
        if has_lasted || self.part_events + frame.events.len() > MAX_EVENTS_PER_PART {
            self.send_part(false);
            self.part_events = 0;
        }
        self.part_events += frame.events.len();
        let mut part = self.part.take().unwrap_or_else(|| self.begin_part(game));
        // The start goes out only once no more of the game's code can panic, so that it is sure of its end.
        if let Some(description) = self.description.take() {
            self.channel.send(RecordingItem::Start(Box::new(start(game, description))));
        }
        self.joining_scores.clear();
        part.frames.push(frame.clone());
        self.part = Some(part);
        self.last_frame = Some(frame);
    }

    /// Ends the recording at its newest frame. It does nothing unless one is under way.
    pub(crate) fn end(&mut self, outcome: Option<Outcome>) {
        let Some(frame) = self.last_frame.take() else { return };
        self.send_part(true);
        let adds_to_total = match outcome {
            Some(Outcome::Lost) => self.counted.defeat,
            Some(_) => self.counted.others,
            None => false,
        };
        let line = |player: &Player| {
            let in_frame = frame.seat(player.id).map(|seat| seat.score);
            let score = self.joining_scores.get(&player.id).copied().or(in_frame).unwrap_or_default();
            let campaign_total =
                player.campaign_total + if adds_to_total { score.campaign_score.into() } else { 0 };
            FinalScore { player: Player { campaign_total, ..player.clone() }, score, has_left: false }
        };
        // A bot that has only just filled in, as when the last clients leave together, never played.
        let has_played =
            |it: &&Player| it.kind != PlayerKind::FillIn || !self.joining_scores.contains_key(&it.id);
        let mut scores: Vec<_> =
            self.players.values().filter(has_played).map(line).chain(self.leavers.drain(..)).collect();
        scores.sort_by_key(|line| Reverse(line.score.points));
        self.channel.send(RecordingItem::End(Ending { outcome, length: frame.tick, scores }));
    }

    fn begin_part(&mut self, game: &G) -> Part<G> {
        let mut keyframe = None;
        if self.parts_until_keyframe == 0 || self.has_gap {
            self.parts_until_keyframe = PARTS_PER_KEYFRAME;
            let players = self.players.values().cloned().collect();
            keyframe = Some(Keyframe { players, setup: game.recorded_setup(), follows_gap: self.has_gap });
        }
        self.parts_until_keyframe -= 1;
        Part { keyframe, frames: Vec::with_capacity(PART_TICKS as usize) }
    }

    fn send_part(&mut self, is_last: bool) {
        if let Some(part) = self.part.take() {
            self.has_gap = !self.channel.send_part(part, is_last);
        }
    }
}

impl<G: Recorded> Drop for Recorder<G> {
    fn drop(&mut self) {
        self.end(None);
    }
}

fn start<G: Recorded>(game: &G, description: RoundDescription) -> RecordingStart {
    let header = description.header::<G>();
    let map = description.map_file.map(|(_, bytes)| bytes);
    RecordingStart { header, map, has_secrets: game.has_secrets() }
}
