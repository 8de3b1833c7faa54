//! `--screen`: opens a screen without the clicks that lead to it, for screenshots. `--touch` shows it as a
//! touch screen would.

use bevy::prelude::*;
use sortie_protocol::Phase;

use super::ScreenSystems;
use super::pages::follow_session;
use super::stack::{Screen, ScreenStack};
use crate::args::{Args, StartScreen};
use crate::controls::{Controls, Device};
use crate::round::SceneStatus;
use crate::session::{AnySession, PendingSession, Room, WatchKind, Watching};

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<Args>().touch {
        app.world_mut().resource_mut::<Controls>().device = Device::Touch;
    }
    if let Some(screen) = app.world().resource::<Args>().screen {
        app.insert_resource(PendingStartScreen(screen));
    }
    app.add_systems(
        Update,
        open.in_set(ScreenSystems::Navigate)
            .after(follow_session)
            .run_if(resource_exists::<PendingStartScreen>.and_then(not(resource_exists::<PendingSession>))),
    );
}

/// The screen that `--screen` asked for. The resource is removed when that screen opens.
#[derive(Resource)]
pub(crate) struct PendingStartScreen(StartScreen);

fn open(
    pending: Res<PendingStartScreen>,
    room: Res<Room>,
    scene: Res<SceneStatus>,
    session: AnySession,
    watching: Option<Res<Watching>>,
    mut screens: ResMut<ScreenStack>,
    mut commands: Commands,
) {
    let watched = watching.map(|watching| watching.kind());
    let is_right_phase = match room.phase {
        _ if pending.0 == StartScreen::KillCam => watched == Some(WatchKind::KillCam),
        _ if pending.0 == StartScreen::BestMoment => watched == Some(WatchKind::BestMoment),
        Phase::Results { .. } => pending.0 == StartScreen::Results,
        Phase::Playing { .. } => pending.0 != StartScreen::Results,
        Phase::Lobby => true,
        Phase::Waiting | Phase::Countdown { .. } => false,
    };
    if !session.is_open() || (is_right_phase && scene.is_ready()) {
        if let Some(screen) = screen_to_open(pending.0) {
            screens.open(screen);
        }
        commands.remove_resource::<PendingStartScreen>();
    }
}

/// Returns `None` for a start screen that appears without being opened.
fn screen_to_open(start: StartScreen) -> Option<Screen> {
    Some(match start {
        StartScreen::Title
        | StartScreen::Results
        | StartScreen::KillCam
        | StartScreen::BestMoment
        | StartScreen::Overview
        | StartScreen::Lobby => {
            return None;
        }
        StartScreen::Name => Screen::Name,
        StartScreen::Invite => Screen::Invite,
        StartScreen::Players => Screen::Players,
        StartScreen::ChangeGame => Screen::ChangeGame,
        StartScreen::Solo => Screen::Solo,
        StartScreen::Levels => Screen::Levels,
        StartScreen::Host => Screen::Host,
        StartScreen::Join => Screen::Join,
        StartScreen::Password => Screen::Password,
        StartScreen::Settings => Screen::Settings,
        StartScreen::Keys => Screen::Keys,
        StartScreen::Replays => Screen::Replays,
        StartScreen::Rooms => Screen::Rooms,
        StartScreen::Pause => Screen::Pause,
        StartScreen::Scoreboard => Screen::Scoreboard,
        StartScreen::Chat => Screen::Chat,
    })
}
