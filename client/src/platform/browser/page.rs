//! The real [`Page`], and the events through which the game and the page's script talk.

use std::cell::Cell;
use std::rc::Rc;

use bevy::prelude::*;
use send_wrapper::SendWrapper;
use sortie_netclient::Address;
use wasm_bindgen::JsCast;
use web_sys::{CustomEvent, CustomEventInit};

use super::canvas::Canvas;
use super::capture::{FullScreen, PointerLock};
use super::dom;
use crate::platform::{Page, WebPage};

pub(super) fn plugin(app: &mut App) {
    let join = Rc::<Cell<Option<String>>>::default();
    let latest = join.clone();
    dom::listen(&dom::window(), "sortie:join", move |event| {
        latest.set(event.dyn_ref::<CustomEvent>().and_then(|event| event.detail().as_string()));
    });
    let page = BrowserPage { join, canvas: Canvas::new(), pointer: PointerLock::new(), screen: default() };
    app.insert_resource(WebPage(Box::new(SendWrapper::new(page))));
}

pub(super) fn send_status(json: &str) {
    let options = CustomEventInit::new();
    options.set_detail(&json.into());
    if let Ok(event) = CustomEvent::new_with_event_init_dict("sortie:status", &options) {
        _ = dom::window().dispatch_event(&event);
    }
}

struct BrowserPage {
    join: Rc<Cell<Option<String>>>,
    canvas: Canvas,
    pointer: Rc<PointerLock>,
    screen: FullScreen,
}

impl Page for SendWrapper<BrowserPage> {
    fn server(&self) -> Address {
        sortie_netclient::page_address()
    }

    fn send_status(&self, json: &str) {
        if !super::window::has_failed() {
            send_status(json);
        }
    }

    fn take_join(&self) -> Option<String> {
        self.join.take()
    }

    fn size_and_pixel_ratio(&self) -> (Vec2, f32) {
        (self.canvas.available_size(), dom::window().device_pixel_ratio() as f32)
    }

    fn fit_canvas(&self, pixel_ratio: f32) {
        self.canvas.set_stretch(dom::window().device_pixel_ratio() as f32 / pixel_ratio);
    }

    fn is_touch_screen(&self) -> bool {
        dom::window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
    }

    fn reserve_keys(&self, keys: Vec<KeyCode>) {
        self.canvas.reserve_keys(keys);
    }

    fn lock_pointer(&self, is_wanted: bool) -> bool {
        self.pointer.update(is_wanted)
    }

    fn fill_screen(&self, is_wanted: bool, is_playing: bool) {
        self.screen.update(is_wanted, is_playing);
    }

    fn take_escape(&self) -> bool {
        self.pointer.was_lost.take() | self.screen.was_lost.take()
    }
}
