//! What the game tells the page's front.

use bevy::prelude::*;
use serde::Serialize;
use sortie_core::TICK_HZ;
use sortie_netclient::DownloadProgress;
use sortie_protocol::{Phase, RefusalCode};

use super::Front;
use crate::assets::Loading;
use crate::platform::WebPage;
use crate::round::SceneStatus;
use crate::screens::pages::ConnectAttempt;
use crate::session::{AnySession, Room, WatchRequest, WatchSession, Watching};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GameState {
    #[default]
    Loading,
    Ready,
    Joining,
    /// The first round has been drawn. The front stays away from then on, between rounds and rooms too.
    Playing,
    /// A replay or a live room is on its way.
    Opening,
    /// It has been drawn, or a live room has said why it has nothing to show.
    Watching,
    Failed,
}

impl GameState {
    pub(super) fn hides_front(self) -> bool {
        matches!(self, Self::Playing | Self::Watching)
    }
}

/// The detail of a `sortie:status` event.
#[derive(Default, PartialEq, Serialize)]
pub(super) struct Status {
    state: GameState,
    /// Of the assets while loading, and of a replay or a host's own map while that downloads.
    progress: f32,
    name: String,
    /// The room that is played in, or is watched live.
    room: Option<String>,
    game: Option<&'static str>,
    phase: Option<&'static str>,
    /// The whole seconds of a replay that lie before the moment on screen.
    seconds: Option<u32>,
    paused: bool,
    message: Option<String>,
    code: Option<RefusalCode>,
}

pub(super) fn update_state(
    loading: Res<Loading>,
    scene: Res<SceneStatus>,
    session: AnySession,
    attempt: Option<Res<ConnectAttempt>>,
    mut front: ResMut<Front>,
) {
    let is_shown = front.state.hides_front() || scene.is_ready();
    front.state = match (&session.play, &session.watch) {
        _ if loading.failure.is_some() => GameState::Failed,
        _ if !loading.is_done => GameState::Loading,
        (None, None) if attempt.is_none() => GameState::Ready,
        (Some(_), _) if is_shown => GameState::Playing,
        (_, Some(watch)) if is_shown || watch.is_waiting() => GameState::Watching,
        _ => front.state,
    };
}

#[expect(clippy::too_many_arguments, reason = "the status sums up the whole game")]
pub(super) fn report(
    page: Res<WebPage>,
    loading: Res<Loading>,
    room: Res<Room>,
    settings: Res<Settings>,
    session: AnySession,
    watching: Option<Res<Watching>>,
    attempt: Option<Res<ConnectAttempt>>,
    mut front: ResMut<Front>,
) {
    let mut status = Status { state: front.state, progress: 1.0, name: settings.name.clone(), ..default() };
    match front.state {
        GameState::Loading => status.progress = loading.progress,
        GameState::Failed => status.message.clone_from(&loading.failure),
        GameState::Ready => {
            let (message, code) = front.failure.clone().unzip();
            status = Status { message, code: code.flatten(), ..status };
        }
        GameState::Joining | GameState::Playing => {
            status.add_round(&room);
            status.room = room.round.map(|_| room.room.clone());
            status.progress = session.play.and_then(|it| it.network.download_progress()).map_or(1.0, share);
        }
        GameState::Opening | GameState::Watching => {
            status.add_round(&room);
            if let Some(attempt) = attempt {
                status.progress = attempt.download_progress().map_or(0.0, share);
            } else if let Some(watch) = &session.watch {
                status.add_watch(watch, watching.as_deref());
            }
        }
    }
    if front.reported.as_ref() != Some(&status) {
        page.send_status(&serde_json::to_string(&status).unwrap_or_default());
        front.reported = Some(status);
    }
}

impl Status {
    fn add_round(&mut self, room: &Room) {
        self.game = room.round.map(|round| round.game);
        self.phase = room.round.map(|_| phase_name(room.phase));
    }

    fn add_watch(&mut self, watch: &WatchSession, watching: Option<&Watching>) {
        self.progress = watch.download_progress().map_or(1.0, share);
        if let WatchRequest::Live { room, .. } = watch.request() {
            self.room.clone_from(room);
        } else if let Some(viewer) = watching.map(Watching::viewer) {
            self.seconds = Some(viewer.position() as u32 / TICK_HZ);
            self.paused = viewer.is_paused();
        }
    }
}

fn share(download: DownloadProgress) -> f32 {
    download.received as f32 / download.size.max(1) as f32
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Lobby => "lobby",
        Phase::Waiting => "waiting",
        Phase::Countdown { .. } => "countdown",
        Phase::Playing { .. } => "playing",
        Phase::Results { .. } => "results",
    }
}
