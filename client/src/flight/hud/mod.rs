//! Everything that is written over the flight.

mod advice;
mod icons;
mod standings;
mod status;
mod tags;

use bevy::prelude::*;

use super::GAME;

const MARGIN_PX: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<icons::Icons>();
    app.add_plugins((status::plugin, standings::plugin, advice::plugin, tags::plugin));
}

/// Makes a node a root of the HUD: under the screens that all games share, and gone with the round.
fn root() -> impl Bundle {
    (GlobalZIndex(-1), DespawnOnExit(GAME))
}

/// A strip across the window, whose contents are centred.
fn strip(top: Val, bottom: Val) -> impl Bundle {
    let (position_type, justify_content) = (PositionType::Absolute, JustifyContent::Center);
    (Node { position_type, justify_content, top, bottom, width: percent(100), ..default() }, root())
}
