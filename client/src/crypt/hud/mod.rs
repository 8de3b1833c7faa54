//! Everything written over the room, and how much of the window that leaves clear.

mod banner;
mod buttons;
mod curtain;
mod header;
mod pins;
mod roster;

use bevy::prelude::*;
use sortie_crypt::CryptReplica;

use super::GAME;

const MARGIN_PX: f32 = 12.0;
const HEADER_PX: f32 = 78.0;
const BANNER_PX: f32 = 58.0;
/// Each of the two bottom corners' buttons, and the roster's width.
const CORNER_PX: Vec2 = Vec2::new(192.0, 114.0);
/// With all its lines.
const ROSTER_HEIGHT_PX: f32 = 230.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((header::plugin, roster::plugin, banner::plugin, buttons::plugin));
    app.add_plugins((pins::plugin, curtain::plugin));
}

/// From back to front. All are behind the screens that the games share.
#[derive(Clone, Copy)]
enum Layer {
    Pins = -3,
    Panels,
    Curtain,
}

fn root(layer: Layer) -> impl Bundle {
    (GlobalZIndex(layer as i32), DespawnOnExit(GAME))
}

fn absolute() -> Node {
    Node { position_type: PositionType::Absolute, ..default() }
}

/// Whether there are rivals or partners to list.
pub(super) fn has_roster(replica: &CryptReplica) -> bool {
    !replica.is_race() || replica.standings().len() > 1
}

/// Where the room may go: between the corners, or above them and either beside or below the roster. Any
/// may be empty.
pub(super) fn clear_areas(window: Vec2, has_roster: bool) -> [Rect; 3] {
    let corner = CORNER_PX + MARGIN_PX;
    let roster = if has_roster { vec2(corner.x, ROSTER_HEIGHT_PX) } else { Vec2::ZERO };
    let between = Rect { min: vec2(corner.x, HEADER_PX), max: window - vec2(corner.x, BANNER_PX) };
    let beside = Rect { min: vec2(0.0, HEADER_PX), max: window - vec2(roster.x, corner.y) };
    let below = Rect { min: vec2(0.0, HEADER_PX + roster.y), max: window - vec2(0.0, corner.y) };
    [between, beside, below].map(|area| area.inflate(-MARGIN_PX / 2.0))
}
