//! The web page that the game runs in.

use bevy::prelude::*;
use sortie_netclient::Address;

/// The page. This resource exists only in a browser.
#[derive(Resource, Deref)]
pub(crate) struct WebPage(pub(crate) Box<dyn Page>);

/// An event from the page's own script. Its detail is JSON.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a browser has a page"))]
pub(crate) enum PageRequest {
    Join(String),
    Watch {
        json: String,
        /// A replay from the visitor's own disk.
        bytes: Option<Vec<u8>>,
    },
    /// Ends what is being watched or opened.
    Stop,
}

/// What the game asks of its page. The methods that take `is_wanted` are called every frame.
pub(crate) trait Page: Send + Sync {
    /// The server that served the page.
    fn server(&self) -> Address;

    /// Sends the page's own script a `sortie:status` event.
    fn send_status(&self, json: &str);

    /// The last request, if one has come since the last call. It replaces any before it.
    fn take_request(&self) -> Option<PageRequest>;

    /// The room that the canvas has, in CSS pixels, and the screen's pixels for each of those.
    fn size_and_pixel_ratio(&self) -> (Vec2, f32);

    /// Fills that room with a canvas that has this many pixels for each CSS pixel.
    fn fit_canvas(&self, pixel_ratio: f32);

    /// Whether the device's main pointer is a finger.
    fn is_touch_screen(&self) -> bool;

    /// Names the keys that the player has bound, which the browser must then leave to the game.
    fn reserve_keys(&self, keys: Vec<KeyCode>);

    /// Locks or frees the pointer, and returns whether it is locked. A browser may hold the lock back until the next
    /// click.
    fn lock_pointer(&self, is_wanted: bool) -> bool;

    /// Enters or leaves full screen when `is_wanted` changes. While it is wanted and the player `is_playing`, it is also
    /// entered at their next click or key, which is the only time at which a browser allows it.
    fn fill_screen(&self, is_wanted: bool, is_playing: bool);

    /// Whether the browser has ended the pointer lock or full screen since the last call. It does so for Escape, and
    /// then keeps that key from the game.
    fn take_escape(&self) -> bool;
}

#[cfg(test)]
pub(super) mod fake {
    use std::sync::{Arc, Mutex, MutexGuard};

    use super::*;

    /// A page that a test drives and inspects.
    #[derive(Clone, Default)]
    pub(crate) struct FakePage(Arc<Mutex<FakePageState>>);

    #[derive(Default)]
    pub(crate) struct FakePageState {
        pub(crate) statuses: Vec<String>,
        pub(crate) request: Option<PageRequest>,
        pub(crate) wants_pointer: bool,
        pub(crate) grants_pointer: bool,
        pub(crate) has_escaped: bool,
    }

    impl FakePage {
        pub(crate) fn add_to(app: &mut App) -> Self {
            let page = Self::default();
            app.insert_resource(WebPage(Box::new(page.clone())));
            page
        }

        pub(crate) fn state(&self) -> MutexGuard<'_, FakePageState> {
            self.0.lock().unwrap()
        }
    }

    impl Page for FakePage {
        fn server(&self) -> Address {
            "localhost".parse().unwrap()
        }

        fn send_status(&self, json: &str) {
            self.state().statuses.push(json.into());
        }

        fn take_request(&self) -> Option<PageRequest> {
            self.state().request.take()
        }

        fn size_and_pixel_ratio(&self) -> (Vec2, f32) {
            (vec2(1280.0, 720.0), 1.0)
        }

        fn fit_canvas(&self, _: f32) {}

        fn is_touch_screen(&self) -> bool {
            false
        }

        fn reserve_keys(&self, _: Vec<KeyCode>) {}

        fn lock_pointer(&self, is_wanted: bool) -> bool {
            let mut state = self.state();
            state.wants_pointer = is_wanted;
            is_wanted && state.grants_pointer
        }

        fn fill_screen(&self, _: bool, _: bool) {}

        fn take_escape(&self) -> bool {
            std::mem::take(&mut self.state().has_escaped)
        }
    }
}
