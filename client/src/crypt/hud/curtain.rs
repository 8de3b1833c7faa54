//! Fades a level in once it is drawn, and out as its results end.

use bevy::prelude::*;
use sortie_core::TICK_S;
use sortie_protocol::Phase;

use super::{Layer, root};
use crate::crypt::{GAME, Step};
use crate::easing::approach;
use crate::round::{Connection, Room, SceneStatus};
use crate::ui::whole_window;

const FADE_S: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), hang).add_systems(Update, draw.in_set(Step::Label));
}

#[derive(Component)]
struct Curtain;

fn hang(mut commands: Commands) {
    commands.spawn((Curtain, root(Layer::Curtain), whole_window(), BackgroundColor(Color::BLACK)));
}

fn draw(
    connection: Connection,
    (room, shown, time): (Res<Room>, Res<SceneStatus>, Res<Time<Real>>),
    mut colour: Single<&mut BackgroundColor, With<Curtain>>,
) {
    let is_ending = match (room.phase, connection.room_tick()) {
        (Phase::Results { until, .. }, Some(now)) => until.since(now) as f32 * TICK_S < 1.5 * FADE_S,
        _ => false,
    };
    let alpha =
        approach(colour.0.alpha(), (is_ending || !shown.is_ready()).into(), time.delta_secs() / FADE_S);
    colour.set_if_neq(BackgroundColor(Color::BLACK.with_alpha(alpha)));
}
