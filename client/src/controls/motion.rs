//! How far the mouse has moved in this frame.
//!
//! A tablet, a virtual machine or a remote desktop has an absolute pointer, whose raw "motion" is its
//! position. Winit does not say which kind it has, so that is judged by what the cursor does.

use bevy::input::InputSystems;
use bevy::input::mouse::MouseMotion;
use bevy::prelude::*;
use bevy::window::CursorMoved;

/// A raw report shorter than this is taken for a movement. As a position it would be in the screen's very
/// corner.
const MIN_POSITION: f32 = 64.0;
/// No mouse moves this many counts in one report.
const MAX_MOVEMENT: f32 = 4000.0;
/// Even at its slowest setting, a system moves the cursor a pixel for this many counts.
const MAX_COUNTS_PER_PIXEL: f32 = 25.0;
/// The cursor counts as being at the window's edge within this many pixels of it.
const EDGE_PX: f32 = 8.0;
/// An absolute pointer can go no further than the window's side, so there it keeps turning the view.
const EDGE_COUNTS_PER_S: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PointerMotion>().add_message::<CursorMoved>();
    app.add_systems(PreUpdate, measure.after(InputSystems).before(super::read_devices));
}

#[derive(Resource, Default)]
pub(super) struct PointerMotion {
    /// The motion in the mouse's counts: x is right and y is down.
    pub(super) counts: Vec2,
    /// Whether the pointer reports positions and not movements.
    pub(super) is_absolute: bool,
}

fn measure(
    mut reports: MessageReader<MouseMotion>,
    mut cursor_moves: MessageReader<CursorMoved>,
    window: Option<Single<&Window>>,
    time: Res<Time<Real>>,
    mut motion: ResMut<PointerMotion>,
) {
    let reports: Vec<Vec2> = reports.read().map(|report| report.delta).collect();
    let moved: Vec2 = cursor_moves.read().filter_map(|it| it.delta).sum();
    let edge = window.and_then(|window| edge_under_cursor(&window));
    // At an edge the cursor stops, whatever the mouse does.
    let moved_freely = if edge == Some(Vec2::ZERO) { moved } else { Vec2::ZERO };
    if let Some(is_absolute) = are_positions(&reports, moved_freely) {
        motion.is_absolute = is_absolute;
    }
    motion.counts = if motion.is_absolute {
        moved + Vec2::X * edge.unwrap_or_default().x * EDGE_COUNTS_PER_S * time.delta_secs()
    } else {
        reports.iter().sum()
    };
}

/// Which edges of the window the cursor is at: on each axis, −1 or 1 at an edge and 0 between them. Returns
/// `None` if the cursor is outside the window.
fn edge_under_cursor(window: &Window) -> Option<Vec2> {
    let cursor = window.cursor_position()?;
    let side = |at: f32, size: f32| f32::from(at > size - EDGE_PX) - f32::from(at < EDGE_PX);
    Some(vec2(side(cursor.x, window.width()), side(cursor.y, window.height())))
}

/// Whether a frame's raw reports are positions. Returns `None` if the frame gives no evidence either way.
fn are_positions(reports: &[Vec2], cursor_moved: Vec2) -> Option<bool> {
    if reports.iter().any(|report| report.min_element() < 0.0 || report.length() < MIN_POSITION) {
        return Some(false);
    }
    let total: Vec2 = reports.iter().sum();
    let is_too_far = reports.iter().any(|report| report.length() > MAX_MOVEMENT);
    let went_against = total.dot(cursor_moved) < 0.0;
    let fell_short =
        cursor_moved != Vec2::ZERO && cursor_moved.length() * MAX_COUNTS_PER_PIXEL < total.length();
    (is_too_far || went_against || fell_short).then_some(true)
}
