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
mod replays;
mod rooms;
mod settings;
mod solo;
mod team_choice;
mod title;

use bevy::prelude::*;

use super::ScreenSystems;
use super::stack::{Screen, ScreenStack};
use crate::platform::IS_BROWSER;
use crate::session::AnySession;

const MAX_PASSWORD_CHARS: usize = 128;

pub(super) use connecting::{Connect, ConnectAttempt};
pub(super) use modes::title_of;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((rooms::plugin, connecting::plugin, password::plugin));
    app.add_plugins((pause::plugin, settings::plugin, keys::plugin));
    app.add_plugins((lobby::plugin, invite::plugin));
    // In a browser the page's front takes the place of these.
    if !IS_BROWSER {
        app.add_plugins((title::plugin, solo::plugin, host::plugin, join::plugin, certificate::plugin));
        app.add_plugins((name::plugin, players::plugin, change_game::plugin, replays::plugin));
    }
    app.add_systems(Update, follow_session.in_set(ScreenSystems::Navigate));
}

/// Closes every menu when a session begins, and opens the title when it ends. During a change of room, the
/// "Connecting" screen stays on top. A replay that was chosen from the list leads back to the list.
pub(super) fn follow_session(
    session: AnySession,
    mut was_playing: Local<Option<bool>>,
    mut came_from_list: Local<bool>,
    mut screens: ResMut<ScreenStack>,
) {
    let is_playing = session.is_open();
    let was_asked_in_game =
        [Screen::Pause, Screen::Ending, Screen::Waiting].into_iter().any(|screen| screens.contains(screen));
    let is_changing_room = !is_playing && screens.contains(Screen::Connecting) && was_asked_in_game;
    if was_playing.replace(is_playing) != Some(is_playing) {
        let returns_to_list = std::mem::replace(&mut *came_from_list, screens.contains(Screen::Replays));
        screens.close_all();
        if !is_playing {
            screens.open(Screen::Title);
        }
        if returns_to_list && !is_playing {
            screens.open(Screen::Replays);
        }
        if is_changing_room {
            screens.open(Screen::Connecting);
        }
    }
}
