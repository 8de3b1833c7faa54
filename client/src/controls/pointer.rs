//! Holding the mouse pointer in the window, and letting it go.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

use super::TakesInput;
use super::motion::Motion;

/// A grab fails while another program has the pointer, as a window manager does during Alt-Tab. Bevy logs each
/// failure, so the wait before the next try doubles, from the first of these to the second.
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>().add_systems(Last, (update, grab).chain());
}

/// While an entity has this and nothing takes input, the pointer is hidden and held in the window.
#[derive(Component)]
pub(crate) struct GrabsPointer;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pointer {
    #[default]
    Free,
    Grabbed,
    /// The window lost the focus while a game wanted the pointer. Only a click gives it back, so that
    /// switching windows never traps it; and until then the mouse neither aims nor fires.
    AwaitingClick,
}

fn update(
    window: Single<&Window>,
    grabbers: Query<(), With<GrabsPointer>>,
    menus: Query<(), With<TakesInput>>,
    mut pointer: ResMut<Pointer>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    let is_clicked = mouse.get_just_pressed().len() > 0;
    // The click that takes the pointer back must not go on to fire.
    if *pointer == Pointer::AwaitingClick {
        mouse.release_all();
    }
    *pointer = match *pointer {
        _ if grabbers.is_empty() || !menus.is_empty() => Pointer::Free,
        _ if !window.focused => Pointer::AwaitingClick,
        Pointer::AwaitingClick if !is_clicked => Pointer::AwaitingClick,
        _ => Pointer::Grabbed,
    };
}

/// The mode that was last asked for, and when to ask for it again.
#[derive(Default)]
struct Attempt {
    mode: CursorGrabMode,
    retry_at: Duration,
    wait: Duration,
}

/// Bevy confines the pointer where it cannot be locked, as on X11. If that fails too, it puts the old mode back.
fn grab(
    pointer: Res<Pointer>,
    motion: Res<Motion>,
    mouse: Res<ButtonInput<MouseButton>>,
    time: Res<Time<Real>>,
    mut cursor: Single<&mut CursorOptions>,
    mut attempt: Local<Attempt>,
) {
    let mode = match *pointer {
        Pointer::Free | Pointer::AwaitingClick => CursorGrabMode::None,
        // An absolute pointer aims by moving the cursor, which a lock would hold still.
        Pointer::Grabbed if motion.is_absolute => CursorGrabMode::Confined,
        Pointer::Grabbed => CursorGrabMode::Locked,
    };
    if mode != attempt.mode || mouse.get_just_pressed().len() > 0 {
        *attempt = Attempt { mode, retry_at: Duration::ZERO, wait: FIRST_RETRY };
    }
    let is_visible = mode == CursorGrabMode::None;
    if cursor.visible != is_visible || (cursor.grab_mode != mode && time.elapsed() >= attempt.retry_at) {
        cursor.visible = is_visible;
        cursor.grab_mode = mode;
        attempt.retry_at = time.elapsed() + attempt.wait;
        attempt.wait = SLOWEST_RETRY.min(attempt.wait * 2);
    }
}
