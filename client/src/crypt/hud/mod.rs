//! The crypt's HUD, and the areas of the window that it leaves clear for the room.

mod badges;
mod banner;
mod buttons;
mod card;
mod header;
mod iris;
mod layout;
mod roster;

use bevy::prelude::*;
use sortie_crypt::CryptReplica;

pub(super) use self::layout::HudLayout;
use super::GAME;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((header::plugin, roster::plugin, banner::plugin, buttons::plugin));
    app.add_plugins((badges::plugin, card::plugin, iris::plugin));
}

/// The HUD's layers, from back to front. All are behind the screens that the games share.
#[derive(Clone, Copy)]
enum HudLayer {
    Badges = -4,
    Panels,
    Card,
    Iris,
}

/// The components of a top-level HUD node, which is despawned with the round.
fn hud_root(layer: HudLayer) -> impl Bundle {
    (GlobalZIndex(layer as i32), DespawnOnExit(GAME))
}

fn absolute() -> Node {
    Node { position_type: PositionType::Absolute, ..default() }
}

/// Whether there are rivals or partners to list.
pub(super) fn has_roster(replica: &CryptReplica) -> bool {
    replica.standings().len() > 1
}
