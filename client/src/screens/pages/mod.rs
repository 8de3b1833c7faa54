//! The screens that are menus. Each is a system that lists its items while it is the one seen.

mod certificate;
mod connecting;
mod host;
mod join;
mod keys;
mod modes;
mod password;
mod pause;
mod rooms;
mod settings;
mod solo;
mod title;

use bevy::prelude::*;

use super::Step;
use super::trail::{Screen, Trail};
use crate::session::Session;

const MAX_PASSWORD_CHARS: usize = 128;

pub(super) use connecting::Connect;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((title::plugin, solo::plugin, host::plugin, join::plugin, rooms::plugin));
    app.add_plugins((connecting::plugin, pause::plugin, settings::plugin, keys::plugin));
    app.add_plugins((password::plugin, certificate::plugin));
    app.add_systems(Update, route_by_session.in_set(Step::Route));
}

/// A game begins with no menu open, and ends at the title.
pub(super) fn route_by_session(
    session: Option<Res<Session>>,
    mut was_playing: Local<Option<bool>>,
    mut trail: ResMut<Trail>,
) {
    let is_playing = session.is_some();
    let was_asked_in_game = trail.has(Screen::Pause) || trail.has(Screen::Ending);
    let is_changing_room = !is_playing && trail.has(Screen::Connecting) && was_asked_in_game;
    if was_playing.replace(is_playing) != Some(is_playing) {
        trail.close_all();
        if !is_playing {
            trail.open(Screen::Title);
        }
        if is_changing_room {
            trail.open(Screen::Connecting);
        }
    }
}
