//! Pointer lock and full screen. A browser grants both only after a gesture, and ends both when it pleases.
//!
//! Winit asks for each once, and never learns whether it got it or still has it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use bevy::platform::time::Instant;
use wasm_bindgen::JsCast;
use web_sys::PointerEvent;

use super::dom;

/// Chromium refuses the lock for over a second after Escape, so one click is good for several requests.
const LOCK_REQUESTS: u8 = 4;
const RETRY_AFTER: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct PointerLock {
    is_wanted: Cell<bool>,
    was_held: Cell<bool>,
    /// Whether the game has freed the pointer, and the browser has yet to do so.
    is_releasing: Cell<bool>,
    requests_left: Cell<u8>,
    requested_at: Cell<Option<Instant>>,
    /// Whether the browser has taken the lock away.
    pub(super) was_lost: Cell<bool>,
}

impl PointerLock {
    pub(super) fn new() -> Rc<Self> {
        let lock = Rc::<Self>::default();
        let clicked = lock.clone();
        // Safari grants the lock only within the click's own event.
        dom::listen(&dom::canvas(), "pointerdown", move |event| {
            let is_mouse = event.dyn_ref::<PointerEvent>().is_some_and(|it| it.pointer_type() == "mouse");
            if is_mouse && clicked.is_wanted.get() && !Self::is_held() {
                clicked.requests_left.set(LOCK_REQUESTS);
                clicked.request();
            }
        });
        lock
    }

    /// Returns whether the mouse may aim. Where there is no lock to be had, as on an iPad, it aims without one.
    pub(super) fn update(&self, is_wanted: bool) -> bool {
        if dom::property(&dom::document(), "exitPointerLock").is_undefined() {
            return true;
        }
        let is_held = Self::is_held();
        let was_wanted = self.is_wanted.replace(is_wanted);
        if self.was_held.replace(is_held) && !is_held && !self.is_releasing.take() {
            self.was_lost.set(is_wanted);
            self.requests_left.set(0);
        } else if is_wanted && !was_wanted {
            self.requests_left.set(LOCK_REQUESTS);
        }

        if is_held && !is_wanted && !self.is_releasing.replace(true) {
            dom::document().exit_pointer_lock();
        }
        if is_wanted && !is_held && self.requests_left.get() > 0 && is_due(&self.requested_at) {
            self.request();
        }
        is_held
    }

    fn is_held() -> bool {
        dom::document().pointer_lock_element().is_some()
    }

    fn request(&self) {
        self.requests_left.update(|left| left - 1);
        self.requested_at.set(Some(Instant::now()));
        dom::request(&dom::canvas(), "requestPointerLock");
    }
}

/// The page's own script may enter and leave full screen too, so the game leaves it only when its own setting changes.
#[derive(Default)]
pub(super) struct FullScreen {
    was_wanted: Cell<Option<bool>>,
    was_full: Cell<bool>,
    requested_at: Cell<Option<Instant>>,
    /// Whether it has just ended.
    pub(super) was_lost: Cell<bool>,
}

impl FullScreen {
    pub(super) fn update(&self, is_wanted: bool, is_playing: bool) {
        let document = dom::document();
        let is_full = document.fullscreen_element().is_some();
        let has_setting_changed = self.was_wanted.replace(Some(is_wanted)) == Some(!is_wanted);
        if self.was_full.replace(is_full) && !is_full {
            self.was_lost.set(true);
            return;
        }
        if is_full && has_setting_changed && !is_wanted {
            dom::request(&document, "exitFullscreen");
        }
        let can_retry =
            || is_playing && is_due(&self.requested_at) && dom::user_activation("isActive") == Some(true);
        if is_wanted && !is_full && (has_setting_changed || can_retry()) {
            self.requested_at.set(Some(Instant::now()));
            // The whole page fills the screen, so that its front can still be shown.
            dom::request(&document.document_element().into(), "requestFullscreen");
        }
    }
}

fn is_due(requested_at: &Cell<Option<Instant>>) -> bool {
    requested_at.get().is_none_or(|then| then.elapsed() >= RETRY_AFTER)
}
