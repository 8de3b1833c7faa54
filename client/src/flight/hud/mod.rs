//! The flight's HUD.

mod icons;
mod messages;
mod name_tags;
mod standings;
mod status;

use bevy::prelude::*;
use sortie_flight::Flight;

pub(super) use self::messages::Announcement;
pub(super) use self::name_tags::world_tag;
use super::{FlightSystems, GAME, InRound};
use crate::round::{Round, WatchKind};
use crate::ui::{UiViewport, set_visible};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<icons::Icons>();
    app.add_plugins((status::plugin, standings::plugin, messages::plugin, name_tags::plugin));
    app.add_systems(Update, hide_during_clip.in_set(InRound).in_set(FlightSystems::Draw));
}

/// A part of the HUD that a clip goes without. Its figures would be of an earlier moment, and perhaps another pilot's,
/// beside the round's results.
#[derive(Component)]
struct HiddenDuringClip;

fn hide_during_clip(round: Res<Round<Flight>>, mut parts: Query<&mut Visibility, With<HiddenDuringClip>>) {
    for mut visibility in &mut parts {
        set_visible(&mut visibility, !round.watched.is_some_and(WatchKind::is_clip));
    }
}

/// The distance from the window's edge to the HUD.
fn margin_px(viewport: UiViewport) -> f32 {
    if viewport.is_compact() { 8.0 } else { 14.0 }
}

/// The components of a top-level HUD node. It is drawn under the screens that all games share, and is
/// despawned with the round.
fn hud_root() -> impl Bundle {
    (GlobalZIndex(-1), DespawnOnExit(GAME))
}

/// A top-level HUD row that spans the window and centres its contents.
fn centred_row(top: Val) -> impl Bundle {
    let position_type = PositionType::Absolute;
    let justify_content = JustifyContent::Center;
    (Node { position_type, justify_content, top, width: percent(100), ..default() }, hud_root())
}
