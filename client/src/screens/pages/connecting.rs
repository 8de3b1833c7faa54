//! Opens a session in the background, while a screen offers to cancel.

use bevy::prelude::*;
use sortie_netclient::DialError;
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
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{MapImport, PlayerProfile, Session, SessionRequest};
use crate::settings::{DataDir, Settings};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Connect>();
    let attempt = (begin, finish.run_if(resource_exists::<ConnectAttempt>));
    app.add_systems(Update, attempt.chain().in_set(ScreenSystems::Navigate).before(follow_session));
    let is_open = is_showing(Screen::Connecting).and_then(resource_exists::<ConnectAttempt>);
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_open));
}

/// Asks for a session to be opened. It replaces the current one, if there is one.
#[derive(Message)]
pub(crate) struct Connect(pub(crate) SessionRequest);

/// A session that is being opened. If this is dropped, a connection that succeeds later is closed at once.
#[derive(Resource)]
pub(in crate::screens) struct ConnectAttempt {
    /// The address to show, unless a server is being started in this process.
    address: Option<String>,
    request: SessionRequest,
    task: BackgroundTask<anyhow::Result<Session>>,
    opened: Option<Session>,
}

fn begin(
    mut requests: MessageReader<Connect>,
    args: Res<Args>,
    settings: Res<Settings>,
    data: Res<DataDir>,
    import: Res<MapImport>,
    mut screens: ResMut<ScreenStack>,
    mut commands: Commands,
) {
    let Some(Connect(request)) = requests.read().last() else { return };
    let address = match request {
        SessionRequest::Join { server, .. } => Some(server.address.to_string()),
        SessionRequest::Solo(_) | SessionRequest::Host(_) => None,
    };
    let wanted = request.clone();
    let player = PlayerProfile::new(&args, &settings);
    let data = data.clone();
    let import = import.clone();
    let task = BackgroundTask::spawn(async move || Session::open(wanted, player, &data, &import).await);
    commands.insert_resource(ConnectAttempt { address, request: request.clone(), task, opened: None });
    screens.open(Screen::Connecting);
}

/// Collects the attempt's result. The old session is closed only once the new one is open, and the new one is
/// installed only once the old scene is gone.
fn finish(
    mut attempt: ResMut<ConnectAttempt>,
    game: Res<State<ActiveGame>>,
    old: Option<Res<Session>>,
    mut screens: ResMut<ScreenStack>,
    mut alerts: ResMut<Alerts>,
    front: Option<ResMut<Front>>,
    mut commands: Commands,
) {
    match attempt.task.poll() {
        Some(Ok(session)) => attempt.opened = Some(session),
        Some(Err(cause)) => {
            screens.close(Screen::Connecting);
            match front.filter(|_| old.is_none()) {
                Some(mut front) => front.show_failure(&cause),
                None => {
                    show_failure(&cause, attempt.request.clone(), &mut screens, &mut alerts, &mut commands);
                }
            }
            commands.remove_resource::<ConnectAttempt>();
        }
        None => {}
    }
    if attempt.opened.is_some() && old.is_some() {
        commands.remove_resource::<Session>();
    } else if let Some(session) = attempt.opened.take_if(|_| **game == ActiveGame::NONE) {
        commands.insert_resource(session);
        commands.remove_resource::<ConnectAttempt>();
    }
}

/// Asks the player for what the join lacked, or else says why it failed.
fn show_failure(
    cause: &anyhow::Error,
    request: SessionRequest,
    screens: &mut ScreenStack,
    alerts: &mut Alerts,
    commands: &mut Commands,
) {
    let SessionRequest::Join { server, room } = request else { return alerts.raise("Cannot start", cause) };
    match cause.downcast_ref() {
        Some(DialError::Changed(change)) => {
            let interrupted = InterruptedAction::Joining { room };
            CertificatePrompt { change: change.clone(), server, interrupted }.open(screens, commands);
        }
        Some(DialError::Refused(refusal)) if refusal.code == RefusalCode::Password => {
            let refusal = server.password.is_some().then(|| refusal.message.clone());
            PasswordPrompt::new(server, room, refusal).open(screens, commands);
        }
        // A server that is restarting may be up at the next try.
        Some(DialError::Unreachable { .. } | DialError::HungUp(_)) => {
            alerts.raise_with_rejoin("Cannot join", cause, Some(SessionRequest::Join { server, room }));
        }
        Some(_) | None => alerts.raise("Cannot join", cause),
    }
}

fn show(
    attempt: Res<ConnectAttempt>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut commands: Commands,
) {
    menu.begin(PageLayout::Narrow, if attempt.address.is_some() { "Connecting…" } else { "Starting…" });
    menu.text(attempt.address.as_deref().unwrap_or("The game is being set up."));
    if menu.back_button("Cancel") {
        commands.remove_resource::<ConnectAttempt>();
        screens.back();
    }
}
