//! Grabs the mouse pointer for a game that aims with it, and releases it.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

use super::motion::PointerMotion;
use super::{Action, Controls, Device, TakesInput};
use crate::platform::WebPage;

/// A grab fails while another program has the pointer, as a window manager does during Alt-Tab. Bevy logs
/// each failure, so the wait before the next try doubles, from `FIRST_RETRY` up to `SLOWEST_RETRY`.
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    let is_in_page = resource_exists::<WebPage>;
    app.init_resource::<PointerState>();
    app.add_systems(Last, (update_state, grab).chain().run_if(not(is_in_page)));
    app.add_systems(Startup, guess_device.run_if(is_in_page));
    app.add_systems(PreUpdate, pause_on_escape.after(super::update_prompts).run_if(is_in_page));
    app.add_systems(Last, lock_in_page.run_if(is_in_page));
}

/// While an entity has this and no menu is open, the pointer is hidden and held in the window.
#[derive(Component)]
pub(crate) struct GrabsPointer;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PointerState {
    #[default]
    Free,
    Grabbed,
    /// The window lost the focus while a game wanted the pointer, or a browser has yet to grant the lock. Only a
    /// click grabs it, so that switching windows never traps it. Until then the mouse neither aims nor fires.
    AwaitingClick,
}

fn update_state(
    window: Single<&Window>,
    grabbers: Query<(), With<GrabsPointer>>,
    menus: Query<(), With<TakesInput>>,
    mut pointer: ResMut<PointerState>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    let is_clicked = mouse.get_just_pressed().len() > 0;
    // The click that takes the pointer back must not go on to fire.
    if *pointer == PointerState::AwaitingClick {
        mouse.release_all();
    }
    *pointer = match *pointer {
        _ if grabbers.is_empty() || !menus.is_empty() => PointerState::Free,
        _ if !window.focused => PointerState::AwaitingClick,
        PointerState::AwaitingClick if !is_clicked => PointerState::AwaitingClick,
        _ => PointerState::Grabbed,
    };
}

/// The grab mode that was last asked for, and when to ask for it again.
#[derive(Default)]
struct GrabAttempt {
    mode: CursorGrabMode,
    retry_at: Duration,
    wait: Duration,
}

/// Asks for the grab mode that the state needs. Where the pointer cannot be locked, as on X11, Bevy confines
/// it. If that fails too, Bevy restores the old mode, and this system tries again.
fn grab(
    pointer: Res<PointerState>,
    motion: Res<PointerMotion>,
    mouse: Res<ButtonInput<MouseButton>>,
    time: Res<Time<Real>>,
    mut cursor: Single<&mut CursorOptions>,
    mut attempt: Local<GrabAttempt>,
) {
    let mode = match *pointer {
        PointerState::Free | PointerState::AwaitingClick => CursorGrabMode::None,
        // An absolute pointer aims by moving the cursor, which a lock would hold still.
        PointerState::Grabbed if motion.is_absolute => CursorGrabMode::Confined,
        PointerState::Grabbed => CursorGrabMode::Locked,
    };
    if mode != attempt.mode || mouse.get_just_pressed().len() > 0 {
        *attempt = GrabAttempt { mode, retry_at: Duration::ZERO, wait: FIRST_RETRY };
    }
    let is_visible = mode == CursorGrabMode::None;
    if cursor.visible != is_visible || (cursor.grab_mode != mode && time.elapsed() >= attempt.retry_at) {
        cursor.visible = is_visible;
        cursor.grab_mode = mode;
        attempt.retry_at = time.elapsed() + attempt.wait;
        attempt.wait = SLOWEST_RETRY.min(attempt.wait * 2);
    }
}

/// A phone shows its touch controls from the start, and is never asked to click.
fn guess_device(page: Res<WebPage>, mut controls: ResMut<Controls>) {
    if page.is_touch_screen() {
        controls.device = Device::Touch;
    }
}

/// In a browser it is the page that grants the lock, and the state follows it.
fn lock_in_page(
    page: Res<WebPage>,
    controls: Res<Controls>,
    grabbers: Query<(), With<GrabsPointer>>,
    menus: Query<(), With<TakesInput>>,
    mut pointer: ResMut<PointerState>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    // The click that takes the pointer must not go on to fire.
    if *pointer == PointerState::AwaitingClick {
        mouse.release_all();
    }
    let is_wanted = !grabbers.is_empty() && menus.is_empty() && controls.device != Device::Touch;
    *pointer = match (is_wanted, page.lock_pointer(is_wanted)) {
        (false, _) => PointerState::Free,
        (true, true) => PointerState::Grabbed,
        (true, false) => PointerState::AwaitingClick,
    };
}

/// Stands in for the Escape that the browser has used to free the pointer or to leave full screen.
fn pause_on_escape(page: Res<WebPage>, menus: Query<(), With<TakesInput>>, mut controls: ResMut<Controls>) {
    if page.take_escape() && menus.is_empty() {
        controls.presses.push(Action::Pause);
    }
}
