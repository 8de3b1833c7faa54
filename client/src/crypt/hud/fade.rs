//! Fades a level in from black once it is drawn, and out again as its results end.

use bevy::prelude::*;
use sortie_core::TICK_S;

use super::{HudLayer, hud_root};
use crate::crypt::{CryptSystems, GAME};
use crate::easing::approach;
use crate::round::{Connection, Phase, Room, SceneStatus};
use crate::ui::whole_window;

const FADE_S: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_overlay);
    app.add_systems(Update, update_fade.in_set(CryptSystems::Overlay));
}

#[derive(Component)]
struct FadeOverlay;

fn spawn_overlay(mut commands: Commands) {
    commands.spawn((FadeOverlay, hud_root(HudLayer::Fade), whole_window(), BackgroundColor(Color::BLACK)));
}

fn update_fade(
    connection: Connection,
    room: Res<Room>,
    scene: Res<SceneStatus>,
    time: Res<Time<Real>>,
    mut colour: Single<&mut BackgroundColor, With<FadeOverlay>>,
) {
    let is_ending = match (room.phase, connection.room_tick()) {
        (Phase::Results { until, .. }, Some(now)) => until.since(now) as f32 * TICK_S < 1.5 * FADE_S,
        _ => false,
    };
    let goal = if is_ending || !scene.is_ready() { 1.0 } else { 0.0 };
    let alpha = approach(colour.0.alpha(), goal, time.delta_secs() / FADE_S);
    colour.set_if_neq(BackgroundColor(Color::BLACK.with_alpha(alpha)));
}
