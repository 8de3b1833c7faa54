//! The change from one room to the next: darkness closes in on the door, and opens again round the knight.

use bevy::prelude::*;
use sortie_core::TICK_S;
use sortie_crypt::Crypt;

use super::{HudLayer, hud_root};
use crate::crypt::camera::CameraFraming;
use crate::crypt::{CryptSystems, GAME, cell_centre, has_relic};
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::round::{Connection, Phase, Room, Round, SceneStatus};
use crate::ui::{UiViewport, set_visible, whole_window};

const SWEEP_S: f32 = 0.6;
/// The iris starts to close this long before the room goes, which leaves it a moment to spare.
const CLOSING_S: f32 = 0.7;
const SOFT_EDGE_PX: f32 = 48.0;
/// The iris centres on a point this far above the floor.
const FOCUS_HEIGHT_M: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (move_iris, draw_iris).chain().in_set(CryptSystems::Overlay));
}

#[derive(Component, Default)]
struct Iris {
    /// From 0 when the window is black to 1 when all of it is clear.
    openness: f32,
    is_closing: bool,
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Iris::default(),
        hud_root(HudLayer::Iris),
        whole_window(),
        BackgroundGradient::default(),
    ));
}

fn move_iris(
    connection: Connection,
    room: Res<Room>,
    round: Res<Round<Crypt>>,
    scene: Res<SceneStatus>,
    time: Res<Time<Real>>,
    clock: Res<EasingClock>,
    mut iris: Single<&mut Iris>,
) {
    let ticks_left = match room.phase {
        // A replay rests on its last frame.
        Phase::Results { .. } if round.watched.is_some() => None,
        Phase::Results { until, .. } => connection.room_tick().map(|now| until.since(now) as f32),
        // The last room of a run stays in view for its results.
        _ if has_relic(&round.replica) => None,
        _ => round.replica.leaves_at().map(|at| (f64::from(at.0) - round.view.tick) as f32),
    };
    iris.is_closing = ticks_left.is_some_and(|ticks| ticks * TICK_S < CLOSING_S);
    let goal = if iris.is_closing || !scene.is_ready() { 0.0 } else { 1.0 };
    iris.openness =
        match ticks_left.filter(|_| round.watched.is_some() && iris.is_closing && scene.is_ready()) {
            // A watcher can pause or seek within the closing, so for them it follows from the time.
            Some(ticks) => (1.0 - (CLOSING_S - ticks * TICK_S) / SWEEP_S).max(0.0),
            None => approach(iris.openness, goal, time.delta_secs().max(clock.delta_s) / SWEEP_S),
        };
}

fn draw_iris(
    round: Res<Round<Crypt>>,
    framing: Res<CameraFraming>,
    viewport: Res<UiViewport>,
    overlay: Single<(&Iris, &mut BackgroundGradient, &mut Visibility)>,
) {
    let (iris, mut gradient, mut visibility) = overlay.into_inner();
    set_visible(&mut visibility, iris.openness < 1.0);
    if iris.openness >= 1.0 {
        return;
    }
    let knight = round.replica.my_heroes().next().unwrap_or(0);
    let focus = match iris.is_closing {
        true => round.replica.level().door(),
        false => round.replica.board().heroes()[usize::from(knight)].cell,
    };
    let centre = framing.project(cell_centre(focus).with_y(FOCUS_HEIGHT_M)) * viewport.size;
    let reach_px = centre.max(viewport.size - centre).length() + SOFT_EDGE_PX;
    let radius_px = reach_px * iris.openness.powi(2);
    // The middle darkens as the edge reaches it, so that the last of the light goes out and does not pop.
    let middle = Color::BLACK.with_alpha((1.0 - radius_px / SOFT_EDGE_PX).max(0.0));
    let stops = vec![
        ColorStop::px(middle, (radius_px - SOFT_EDGE_PX).max(0.0)),
        ColorStop::px(Color::BLACK, radius_px.max(1.0)),
        ColorStop::px(Color::BLACK, reach_px),
    ];
    let position = UiPosition::top_left(px(centre.x), px(centre.y));
    *gradient = RadialGradient::new(position, RadialGradientShape::Circle(px(reach_px)), stops).into();
}
