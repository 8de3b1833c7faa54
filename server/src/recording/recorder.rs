//! One round's recording: it gathers frames into parts, and keeps the scoreboard for the ending.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie_core::{FileId, Outcome, PlayerId, PlayerKind, Recorded, Score, Tick};
use sortie_replay::limits::MAX_FINAL_SCORES;
use sortie_replay::{
    Ending, FinalScore, Frame, Header, Keyframe, PART_TICKS, PARTS_PER_KEYFRAME, Part, Player,
};

use super::{RecordingItem, RecordingStart, RoomRecordings};

/// The most players who are listed after they have left. The earliest to leave go first.
const MAX_LEAVERS: usize = MAX_FINAL_SCORES / 2;

/// What a room knows of a round, and its game does not.
pub(crate) struct RoundDescription {
    pub(crate) room: String,
    pub(crate) mode: &'static str,
    pub(crate) map: String,
    pub(crate) stage: Option<(u8, u8)>,
    pub(crate) map_file: Option<(FileId, Arc<[u8]>)>,
}

/// Dropping a recorder whose round has begun ends the recording as abandoned.
pub(crate) struct Recorder<G: Recorded> {
    channel: RoomRecordings,
    /// It is taken when the first frame starts the recording.
    description: Option<RoundDescription>,
    /// The part that is being filled.
    part: Option<Part<G>>,
    parts_until_keyframe: u32,
    has_gap: bool,
    /// The newest frame. There is none before the first, or once the recording has ended.
    last_frame: Option<Arc<Frame<G>>>,
    players: BTreeMap<PlayerId, Player>,
    leavers: VecDeque<FinalScore>,
}

impl<G: Recorded> Recorder<G> {
    pub(crate) fn new(channel: RoomRecordings, description: RoundDescription) -> Self {
        Self {
            channel,
            description: Some(description),
            part: None,
            parts_until_keyframe: 0,
            has_gap: false,
            last_frame: None,
            players: BTreeMap::new(),
            leavers: VecDeque::new(),
        }
    }

    pub(crate) fn join(&mut self, player: Player) {
        self.leavers.retain(|leaver| leaver.player.name != player.name);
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
        if let Some(description) = self.description.take() {
            self.channel.send(RecordingItem::Start(Box::new(start(game, description))));
        }
        if self.part.as_ref().is_some_and(|part| frame.tick.since(part.frames[0].tick) >= PART_TICKS) {
            self.send_part();
        }
        let mut part = self.part.take().unwrap_or_else(|| self.begin_part(game));
        part.frames.push(frame.clone());
        self.part = Some(part);
        self.last_frame = Some(frame);
    }

    /// Ends the recording at its newest frame. It does nothing unless one is under way.
    pub(crate) fn end(&mut self, outcome: Option<Outcome>) {
        let Some(frame) = self.last_frame.take() else { return };
        self.send_part();
        let line = |player: &Player| {
            let score = frame.seat(player.id).map(|seat| seat.score).unwrap_or_default();
            FinalScore { player: player.clone(), score, has_left: false }
        };
        let mut scores: Vec<_> = self.players.values().map(line).chain(self.leavers.drain(..)).collect();
        scores.sort_by_key(|line| Reverse(line.score.points));
        let length: Tick = frame.tick;
        self.channel.send(RecordingItem::End(Ending { outcome, length, scores }));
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

    fn send_part(&mut self) {
        if let Some(part) = self.part.take() {
            self.has_gap = !self.channel.send_part(part);
        }
    }
}

impl<G: Recorded> Drop for Recorder<G> {
    fn drop(&mut self) {
        self.end(None);
    }
}

fn start<G: Recorded>(game: &G, description: RoundDescription) -> RecordingStart {
    let RoundDescription { room, mode, map, stage, map_file } = description;
    let (map_id, map_bytes) = map_file.unzip();
    let header =
        Header { room, mode: mode.into(), map, stage, map_file: map_id.map(Into::into), ..Header::of::<G>() };
    RecordingStart { header, map: map_bytes, has_secrets: game.has_secrets() }
}
