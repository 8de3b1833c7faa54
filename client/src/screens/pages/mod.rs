//! The screens that are menus. Each is a system that lists its items while the screen is visible.

mod certificate;
mod change_game;
mod connecting;
mod crosshair_preview;
mod game_choice;
mod host;
mod invite;
mod join;
mod keys;
mod lobby;
mod modes;
mod name;
mod password;
mod pause;
mod players;
mod recent_servers;
mod rooms;
mod settings;
mod solo;
mod team_choice;
mod title;

use bevy::prelude::*;

use super::ScreenSystems;
use super::stack::{Screen, ScreenStack};
use crate::platform::IS_BROWSER;
use crate::session::Session;

const MAX_PASSWORD_CHARS: usize = 128;

pub(super) use connecting::{Connect, ConnectAttempt};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((rooms::plugin, connecting::plugin, password::plugin));
    app.add_plugins((pause::plugin, settings::plugin, keys::plugin));
    app.add_plugins((lobby::plugin, invite::plugin));
    // In a browser the page's front takes the place of these.
    if !IS_BROWSER {
        app.add_plugins((title::plugin, solo::plugin, host::plugin, join::plugin, certificate::plugin));
        app.add_plugins((name::plugin, players::plugin, change_game::plugin));
    }
    app.add_systems(Update, follow_session.in_set(ScreenSystems::Navigate));
}

/// Closes every menu when a session begins, and opens the title when it ends. During a change of room, the
/// "Connecting" screen stays on top.
pub(super) fn follow_session(
    session: Option<Res<Session>>,
    mut was_playing: Local<Option<bool>>,
    mut screens: ResMut<ScreenStack>,
) {
    let is_playing = session.is_some();
    let was_asked_in_game = screens.contains(Screen::Pause) || screens.contains(Screen::Ending);
    let is_changing_room = !is_playing && screens.contains(Screen::Connecting) && was_asked_in_game;
    if was_playing.replace(is_playing) != Some(is_playing) {
        screens.close_all();
        if !is_playing {
            screens.open(Screen::Title);
        }
        if is_changing_room {
            screens.open(Screen::Connecting);
        }
    }
}
