//! The crypt's HUD, and the areas of the window that it leaves clear for the room.

mod badges;
mod banner;
mod buttons;
mod fade;
mod header;
mod roster;

use bevy::prelude::*;
use sortie_crypt::CryptReplica;

use super::GAME;

const MARGIN_PX: f32 = 12.0;
const HEADER_PX: f32 = 78.0;
const BANNER_PX: f32 = 58.0;
/// The size of the group of buttons in each bottom corner. The roster has the same width.
const CORNER_PX: Vec2 = Vec2::new(192.0, 114.0);
/// The roster's height when all its lines are in use.
const ROSTER_HEIGHT_PX: f32 = 230.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((header::plugin, roster::plugin, banner::plugin, buttons::plugin));
    app.add_plugins((badges::plugin, fade::plugin));
}

/// The HUD's layers, from back to front. All are behind the screens that the games share.
#[derive(Clone, Copy)]
enum HudLayer {
    Badges = -3,
    Panels,
    Fade,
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
    !replica.is_race() || replica.standings().len() > 1
}

/// The three areas in which the room may be drawn: between the groups of buttons, or above them and either
/// beside or below the roster. Any of them may be empty.
pub(super) fn clear_areas(window: Vec2, has_roster: bool) -> [Rect; 3] {
    let corner = CORNER_PX + MARGIN_PX;
    let roster = if has_roster { vec2(corner.x, ROSTER_HEIGHT_PX) } else { Vec2::ZERO };
    let between = Rect { min: vec2(corner.x, HEADER_PX), max: window - vec2(corner.x, BANNER_PX) };
    let beside = Rect { min: vec2(0.0, HEADER_PX), max: window - vec2(roster.x, corner.y) };
    let below = Rect { min: vec2(0.0, HEADER_PX + roster.y), max: window - vec2(0.0, corner.y) };
    [between, beside, below].map(|area| area.inflate(-MARGIN_PX / 2.0))
}
