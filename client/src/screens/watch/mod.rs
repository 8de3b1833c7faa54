//! The screens of someone who watches a replay or a live room.
//!
//! `clock` advances the round. `commands` and `timeline` act on the watcher's input, and `bar` draws the controls.

mod bar;
mod clock;
mod commands;
mod failure;
mod marks;
mod menus;
#[cfg(test)]
mod tests;
mod timeline;

use bevy::prelude::*;

use crate::controls::{ControlMode, Controls};
use crate::session::{WatchSession, Watching};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((clock::plugin, commands::plugin, failure::plugin));
    app.add_plugins((bar::plugin, timeline::plugin, menus::plugin));
    app.add_systems(First, set_control_mode);
}

/// Whether a replay or a live room has a round on screen. A clip in the middle of a game does not count.
fn has_round(watch: Option<Res<WatchSession>>, watching: Option<Res<Watching>>) -> bool {
    watch.is_some() && watching.is_some()
}

fn set_control_mode(
    watch: Option<Res<WatchSession>>,
    watching: Option<Res<Watching>>,
    mut controls: ResMut<Controls>,
) {
    controls.mode = match watch {
        None => ControlMode::Playing,
        Some(_) if watching.is_some_and(|watching| watching.is_free_camera()) => ControlMode::Flying,
        Some(_) => ControlMode::Watching,
    };
}
