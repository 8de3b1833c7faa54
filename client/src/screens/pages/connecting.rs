//! Opens a session in the background, while a screen offers to cancel.

use bevy::prelude::*;
use sortie_netclient::{DialError, DownloadProgress, Ended};
use sortie_protocol::RefusalCode;

use super::certificate::{CertificatePrompt, InterruptedAction};
use super::follow_session;
use super::password::PasswordPrompt;
use crate::args::Args;
use crate::platform::BackgroundTask;
use crate::round::ActiveGame;
use crate::screens::ScreenSystems;
use crate::screens::alert::Alerts;
use crate::screens::front::Front;
use crate::screens::loading::describe_download;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{
    AnySession, FetchProgress, MapImport, OpenedSession, PlayerProfile, Session, SessionRequest,
    TargetServer, WatchRequest, WatchSession, WatchStart,
};
use crate::settings::{DataDir, Settings};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Connect>();
    let attempt = (begin, finish.run_if(resource_exists::<ConnectAttempt>));
    app.add_systems(Update, attempt.chain().in_set(ScreenSystems::Navigate).before(follow_session));
    let is_open = is_showing(Screen::Connecting).and_then(resource_exists::<ConnectAttempt>);
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_open));
}

/// Asks for a session to be opened. It replaces the current one, if there is one.
#[derive(Message, Clone)]
pub(crate) enum Connect {
    Play(SessionRequest),
    Watch(WatchRequest),
}

impl Connect {
    /// A request to join a room, or to watch it.
    pub(in crate::screens) fn to_room(
        server: TargetServer,
        room: Option<String>,
        is_spectator: bool,
    ) -> Self {
        match is_spectator {
            true => Self::Watch(WatchRequest::Live { server, room }),
            false => Self::Play(SessionRequest::Join { server, room }),
        }
    }

    /// The server that is asked, unless the request is for something on this computer.
    pub(super) fn server_mut(&mut self) -> Option<&mut TargetServer> {
        match self {
            Self::Play(SessionRequest::Join { server, .. }) => Some(server),
            Self::Play(SessionRequest::Solo(_) | SessionRequest::Host(_)) => None,
            Self::Watch(request) => request.server_mut(),
        }
    }

    /// The heading and the text of the screen that waits for it.
    fn describe(&self) -> (&'static str, String) {
        match self {
            Self::Play(SessionRequest::Join { server, .. })
            | Self::Watch(WatchRequest::Live { server, .. } | WatchRequest::Replay { server, .. }) => {
                ("Connecting…", server.address.to_string())
            }
            Self::Play(SessionRequest::Solo(_) | SessionRequest::Host(_)) => {
                ("Starting…", "The game is being set up.".into())
            }
            Self::Watch(WatchRequest::File(_) | WatchRequest::Bytes { .. }) => {
                ("Opening…", "The replay is being read.".into())
            }
        }
    }
}

/// A session that is being opened. If this is dropped, a connection that succeeds later is closed at once.
#[derive(Resource)]
pub(in crate::screens) struct ConnectAttempt {
    request: Connect,
    task: BackgroundTask<anyhow::Result<OpenedSession>>,
    download: FetchProgress,
    opened: Option<OpenedSession>,
}

impl ConnectAttempt {
    /// The download of a server's replay.
    pub(in crate::screens) fn download_progress(&self) -> Option<DownloadProgress> {
        self.download.get()
    }
}

fn begin(
    mut requests: MessageReader<Connect>,
    mut args: ResMut<Args>,
    settings: Res<Settings>,
    data: Res<DataDir>,
    import: Res<MapImport>,
    mut screens: ResMut<ScreenStack>,
    mut commands: Commands,
) {
    let Some(request) = requests.read().last() else { return };
    let data = data.clone();
    let download = FetchProgress::default();
    let task = match request.clone() {
        Connect::Play(wanted) => {
            let player = PlayerProfile::new(&args, &settings);
            let import = import.clone();
            BackgroundTask::spawn(async move || {
                Ok(OpenedSession::Play(Session::open(wanted, player, &data, &import).await?.into()))
            })
        }
        Connect::Watch(wanted) => {
            let start = WatchStart::take_from(&mut args);
            let download = download.clone();
            BackgroundTask::spawn(async move || {
                Ok(OpenedSession::Watch(WatchSession::open(wanted, start, &data, &download).await?.into()))
            })
        }
    };
    commands.insert_resource(ConnectAttempt { request: request.clone(), task, download, opened: None });
    screens.open(Screen::Connecting);
}

/// Collects the attempt's result. The old session is closed only once the new one is open, and the new one is
/// installed only once the old scene is gone.
fn finish(
    mut attempt: ResMut<ConnectAttempt>,
    game: Res<State<ActiveGame>>,
    old: AnySession,
    mut screens: ResMut<ScreenStack>,
    mut alerts: ResMut<Alerts>,
    front: Option<ResMut<Front>>,
    mut commands: Commands,
) {
    match attempt.task.poll() {
        Some(Ok(opened)) => attempt.opened = Some(opened),
        Some(Err(cause)) => {
            screens.close(Screen::Connecting);
            match front.filter(|_| !old.is_open()) {
                Some(mut front) => front.show_failure(&cause),
                None => {
                    show_failure(&cause, attempt.request.clone(), &mut screens, &mut alerts, &mut commands);
                }
            }
            commands.remove_resource::<ConnectAttempt>();
        }
        None => {}
    }
    if attempt.opened.is_some() && old.is_open() {
        commands.remove_resource::<Session>();
        commands.remove_resource::<WatchSession>();
    } else if let Some(opened) = attempt.opened.take_if(|_| **game == ActiveGame::NONE) {
        commands.queue(opened);
        commands.remove_resource::<ConnectAttempt>();
    }
}

/// Asks the player for what the request lacked, or else says why it failed.
fn show_failure(
    cause: &anyhow::Error,
    mut request: Connect,
    screens: &mut ScreenStack,
    alerts: &mut Alerts,
    commands: &mut Commands,
) {
    let heading = match request {
        Connect::Play(SessionRequest::Join { .. }) => "Cannot join",
        Connect::Play(SessionRequest::Solo(_) | SessionRequest::Host(_)) => "Cannot start",
        Connect::Watch(_) => "Cannot watch",
    };
    let Some(server) = request.server_mut().cloned() else { return alerts.raise(heading, cause) };
    match (cause.downcast_ref(), cause.downcast_ref(), request) {
        (Some(DialError::Changed(change)), _, request) => {
            let interrupted = InterruptedAction::Connecting(request);
            CertificatePrompt { change: change.clone(), server, interrupted }.open(screens, commands);
        }
        (Some(DialError::Refused(refusal)), _, request) if refusal.code == RefusalCode::Password => {
            let refusal = server.password.is_some().then(|| refusal.message.clone());
            PasswordPrompt::new(request, refusal).open(screens, commands);
        }
        (Some(DialError::Refused(refusal)), _, Connect::Play(SessionRequest::Join { room, .. }))
        | (_, Some(Ended::Refused(refusal)), Connect::Play(SessionRequest::Join { room, .. }))
            if refusal.code == RefusalCode::Full =>
        {
            alerts.raise_with_offer(heading, cause, "Watch instead", Connect::to_room(server, room, true));
        }
        // A server that is restarting may be up at the next try.
        (Some(DialError::Unreachable { .. } | DialError::HungUp(_)), _, request) => {
            alerts.raise_with_retry(heading, cause, Some(request));
        }
        _ => alerts.raise(heading, cause),
    }
}

fn show(
    attempt: Res<ConnectAttempt>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut commands: Commands,
) {
    let (heading, text) = attempt.request.describe();
    menu.begin(PageLayout::Narrow, heading);
    menu.text(attempt.download_progress().map_or(text, |progress| describe_download("replay", progress)));
    if menu.back_button("Cancel") {
        commands.remove_resource::<ConnectAttempt>();
        screens.back();
    }
}

#[cfg(test)]
mod tests {
    use sortie_protocol::Reason;

    use super::*;

    /// Fails a request to join or watch the room "yard". Returns the room that the alert offers to watch, and whether
    /// the password is asked for.
    fn fail(is_spectator: bool, cause: impl Into<anyhow::Error>) -> (Option<String>, bool) {
        let server = TargetServer::new("127.0.0.1".parse().unwrap(), None);
        let request = Connect::to_room(server, Some("yard".into()), is_spectator);
        let mut screens = ScreenStack::default();
        let mut alerts = Alerts::default();
        show_failure(&cause.into(), request, &mut screens, &mut alerts, &mut World::new().commands());
        let offered = match alerts.offer() {
            Some(("Watch instead", Connect::Watch(WatchRequest::Live { room, .. }))) => room.clone(),
            _ => None,
        };
        (offered, screens.contains(Screen::Password))
    }

    #[test]
    fn a_player_who_finds_no_seat_is_offered_to_watch_and_a_spectator_is_asked_for_the_password() {
        let offered = (Some("yard".into()), false);
        assert_eq!(fail(false, DialError::Refused(Reason::ServerFull.into())), offered);
        assert_eq!(fail(false, Ended::Refused(Reason::ServerFull.into())), offered);
        assert_eq!(fail(true, DialError::Refused(Reason::NoSpectators.into())), (None, false));
        assert_eq!(fail(true, DialError::Refused(Reason::PasswordWrong.into())), (None, true));
    }
}
