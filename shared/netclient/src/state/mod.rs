//! Everything that a client knows from its stream alone.
//!
//! Nothing here sends or predicts, so the same items always build the same state.

mod interpolation;
mod loading;
mod room;
mod round;
mod view;
mod view_clock;

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

pub(crate) use loading::GameReaders;
use loading::LoadingRound;
pub use loading::RequiredFile;
pub use room::{Notice, RoomState, RoundInfo};
use round::{AnyRound, RoundContext};
pub(crate) use round::{MAX_EFFECTS, Round};
use sortie_core::{FileId, Game, Loaded, SetupError, Tick, clean_text};
use sortie_protocol::{
    Acks, EncodedClip, MAX_CLIP_BYTES, MAX_NAME_CHARS, MAX_NOTICE_CHARS, Phase, Receipt, RoundStart,
    ServerMessage,
};
pub use view::View;
pub(crate) use view::game_time;
pub(crate) use view_clock::ViewClock;

use crate::ended::clean_refusal;
use crate::{Clip, Ended, Games, StatCounts, StreamItem};

/// How many notices are kept for a caller that is not taking them. The oldest go first.
const MAX_NOTICES: usize = 64;

/// The room and its current round, as a stream has described them so far.
pub(crate) struct StreamState {
    games: GameReaders,
    room: RoomState,
    notices: VecDeque<Notice>,
    view_clock: ViewClock,
    round: CurrentRound,
    /// The file with which the round was opened, if it needs one. Its clips need it too.
    file: Option<(FileId, Loaded)>,
    /// The round's newest clip, until it is taken.
    clip: Option<EncodedClip>,
    /// How many rounds have been announced, on this connection and on earlier ones.
    rounds_announced: u32,
    stat_counts: StatCounts,
}

/// What an item did to the state, as far as the rest of the client needs to know.
pub(crate) enum Applied {
    /// A connection began, and everything from an earlier one was forgotten.
    Welcome,
    /// A round replaced the last. It may still be waiting for its file.
    NewRound(RoundInfo),
    /// The round waits in the lobby, and nobody is ready for it unless they have said so.
    InLobby,
    /// Some other message was applied.
    OtherMessage,
    /// A snapshot was decoded, and is now the round's newest.
    Snapshot { receipt: Option<Receipt>, bytes: usize },
    /// A snapshot was of no use: it was overtaken, or its round is not open.
    Discarded,
}

#[derive(Default)]
enum CurrentRound {
    #[default]
    None,
    Loading(LoadingRound),
    Open(Box<dyn AnyRound>),
}

impl StreamState {
    pub(crate) fn new(games: GameReaders) -> Self {
        Self {
            games,
            room: RoomState::default(),
            notices: VecDeque::new(),
            view_clock: ViewClock::default(),
            round: CurrentRound::None,
            file: None,
            clip: None,
            rounds_announced: 0,
            stat_counts: StatCounts::default(),
        }
    }

    /// Takes in the stream's next item, which arrived at `now`. An error means that the stream is over.
    pub(crate) fn apply(&mut self, item: &StreamItem, now: Duration) -> Result<Applied, Ended> {
        match item {
            StreamItem::Message(message) => self.apply_message(message),
            StreamItem::Snapshot(bytes) => match self.round_in_context() {
                Some((round, mut context)) => {
                    round.apply_snapshot(bytes, now, &mut context).map_err(Ended::unplayable)
                }
                None => Ok(Applied::Discarded),
            },
        }
    }

    /// Lets time pass on the view clock.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.view_clock.advance(elapsed);
    }

    pub(crate) fn room(&self) -> &RoomState {
        &self.room
    }

    pub(crate) fn view_clock(&self) -> &ViewClock {
        &self.view_clock
    }

    pub(crate) fn stat_counts(&self) -> StatCounts {
        self.stat_counts
    }

    pub(crate) fn has_seen_a_round(&self) -> bool {
        self.rounds_announced > 0
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.drain(..).collect()
    }

    /// Opens the newest clip. One that cannot be shown now is dropped, as it would be stale later.
    pub(crate) fn take_clip(&mut self, games: &Games) -> Option<Clip> {
        let encoded = self.clip.take().filter(|_| matches!(self.round, CurrentRound::Open(_)))?;
        Clip::open(encoded, games, self.room.round?.game, self.file.as_ref())
    }

    /// The file without which the current round cannot open.
    pub(crate) fn required_file(&self) -> Option<RequiredFile> {
        let CurrentRound::Loading(loading) = &self.round else { return None };
        loading.required_file()
    }

    /// Opens a round that is loading, given its file if it requires one.
    pub(crate) fn open_round(&mut self, file: Option<Loaded>) -> Result<(), SetupError> {
        match std::mem::take(&mut self.round) {
            CurrentRound::Loading(loading) => {
                self.file = loading.required_file().map(|required| required.id).zip(file.clone());
                let (round, events) = loading.open(file)?;
                self.round = CurrentRound::Open(round);
                self.view_clock.on_new_round();
                for event in events {
                    self.apply_event(&event)?;
                }
            }
            other @ (CurrentRound::None | CurrentRound::Open(_)) => self.round = other,
        }
        Ok(())
    }

    /// The open round's number and the snapshots that it has received, once there has been one.
    pub(crate) fn snapshot_acks(&self) -> Option<(u8, Acks)> {
        let CurrentRound::Open(round) = &self.round else { return None };
        Some((self.room.round?.number, round.acks()?))
    }

    /// The open round, if it is of game `G`.
    pub(crate) fn round<G: Game>(&self) -> Option<&Round<G>> {
        let CurrentRound::Open(round) = &self.round else { return None };
        (round.as_ref() as &dyn Any).downcast_ref()
    }

    /// The open round, if it is of game `G`.
    pub(crate) fn round_mut<G: Game>(&mut self) -> Option<&mut Round<G>> {
        let CurrentRound::Open(round) = &mut self.round else { return None };
        (round.as_mut() as &mut dyn Any).downcast_mut()
    }

    /// What to draw at `now` with no prediction: everything is interpolated, on the view clock.
    pub(crate) fn view<G: Game>(&self, now: Duration) -> Option<View<G>> {
        self.round::<G>()?.view(self.view_clock.tick_at(now)?, self.room.phase)
    }

    /// Queues effects that the player predicted at the room's tick `at`, among those from the stream.
    pub(crate) fn push_predicted_effects<G: Game>(&mut self, at: Tick, effects: Vec<G::Effect>) {
        if let Some((round, mut context)) = self.round_in_context()
            && let Some(round) = (round as &mut dyn Any).downcast_mut::<Round<G>>()
        {
            round.push_effects(at, effects, &mut context);
        }
    }

    fn apply_message(&mut self, message: &ServerMessage) -> Result<Applied, Ended> {
        let mut notice = None;
        match message {
            ServerMessage::Welcome { you, room, snapshot_interval } => {
                self.room = RoomState::new(clean_text(room, MAX_NAME_CHARS), *you);
                self.replace_round(CurrentRound::None);
                self.view_clock = ViewClock::default();
                self.view_clock.set_snapshot_interval(*snapshot_interval);
                return Ok(Applied::Welcome);
            }
            ServerMessage::Round(start) => {
                return self.begin_round(start).map(Applied::NewRound).map_err(Ended::unplayable);
            }
            ServerMessage::Phase(Phase::Lobby) => {
                self.room.phase = Phase::Lobby;
                return Ok(Applied::InLobby);
            }
            ServerMessage::Phase(phase) => self.room.phase = *phase,
            ServerMessage::Lobby(lobby) => self.room.set_lobby(lobby),
            ServerMessage::Story(story) => self.room.set_story(story.as_ref()),
            ServerMessage::Joined(member) => notice = self.room.add_member(member),
            ServerMessage::Left(id) => notice = self.room.remove_member(*id),
            ServerMessage::Chat(id, text) => notice = self.room.chat_notice(*id, text, Notice::Said),
            ServerMessage::TeamChat(id, text) => {
                notice = self.room.chat_notice(*id, text, Notice::SaidToTeam);
            }
            ServerMessage::TeamRefused(refusal) => notice = Some(Notice::of_team_refusal(*refusal)),
            ServerMessage::Pings(pings) => self.room.update_pings(pings),
            ServerMessage::Announcement(text) => {
                notice = Some(Notice::Announced(clean_text(text, MAX_NOTICE_CHARS)));
            }
            ServerMessage::RoundChanged => {
                notice = Some(Notice::Announced("The host has changed the round.".into()));
            }
            ServerMessage::Standings(standings) => self.room.update_standings(standings),
            ServerMessage::Event(bytes) => self.apply_event(bytes).map_err(Ended::unplayable)?,
            ServerMessage::SnapshotInterval(ticks) => self.view_clock.set_snapshot_interval(*ticks),
            ServerMessage::Activity(activity) => self.room.activity = *activity,
            ServerMessage::Clip(clip) => {
                self.clip = (clip.replay.len() <= MAX_CLIP_BYTES).then(|| clip.clone());
            }
            ServerMessage::Refused(reason) => {
                return Err(Ended::Refused(clean_refusal(reason.clone().into())));
            }
            ServerMessage::Goodbye(reason) => {
                return Err(Ended::Goodbye(clean_text(&reason.to_string(), MAX_NOTICE_CHARS)));
            }
        }
        self.notices.extend(notice);
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
        Ok(Applied::OtherMessage)
    }

    fn begin_round(&mut self, start: &RoundStart) -> Result<RoundInfo, SetupError> {
        let loading = self.games.read(start, self.room.me)?;
        self.rounds_announced += 1;
        let info = RoundInfo {
            number: start.number,
            serial: self.rounds_announced,
            game: loading.game(),
            stage: start.stage,
        };
        self.room.round = Some(info);
        if self.room.phase != Phase::Lobby {
            self.room.phase = Phase::Waiting;
        }
        self.replace_round(CurrentRound::Loading(loading));
        if self.required_file().is_none() {
            self.open_round(None)?;
        }
        Ok(info)
    }

    fn replace_round(&mut self, round: CurrentRound) {
        self.round = round;
        self.file = None;
        self.clip = None;
    }

    fn apply_event(&mut self, bytes: &[u8]) -> Result<(), SetupError> {
        if let CurrentRound::Loading(loading) = &mut self.round {
            return loading.buffer_event(bytes);
        }
        let Some((round, mut context)) = self.round_in_context() else { return Ok(()) };
        round.apply_event(bytes, &mut context).map_err(|cause| SetupError(cause.to_string()))
    }

    fn round_in_context(&mut self) -> Option<(&mut (dyn AnyRound + 'static), RoundContext<'_>)> {
        let CurrentRound::Open(round) = &mut self.round else { return None };
        let context = RoundContext {
            phase: self.room.phase,
            view_clock: &mut self.view_clock,
            stat_counts: &mut self.stat_counts,
        };
        Some((round.as_mut(), context))
    }
}
