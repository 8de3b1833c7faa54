//! The chat: the last few lines, and a field to type in, to everyone or to the player's team.

mod field;
mod history;
mod overlay;
mod panel;

use bevy::prelude::*;

pub(in crate::screens) use self::history::ChatHistory;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((field::plugin, history::plugin, overlay::plugin));
}

/// Whom a line is for. As a resource, it is that of the line that the player is typing.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ChatAudience {
    #[default]
    Everyone,
    Team,
}
