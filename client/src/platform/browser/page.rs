//! The real [`Page`], and the events through which the game and the page's script talk.

use std::cell::Cell;
use std::rc::Rc;

use bevy::prelude::*;
use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use sortie_netclient::Address;
use wasm_bindgen::JsCast;
use web_sys::{CustomEvent, CustomEventInit, Event};

use super::canvas::Canvas;
use super::capture::{FullScreen, PointerLock};
use super::dom;
use crate::platform::{Page, PageRequest, WebPage};

pub(super) fn plugin(app: &mut App) {
    let request = Rc::<Cell<Option<PageRequest>>>::default();
    let listen = |name, read: fn(&Event) -> Option<PageRequest>| {
        let latest = request.clone();
        dom::listen(&dom::window(), name, move |event| latest.set(read(event)));
    };
    listen("sortie:join", |event| detail(event).map(PageRequest::Join));
    listen("sortie:watch", |event| {
        let bytes = dom::property(event, "bytes").dyn_ref().map(Uint8Array::to_vec);
        Some(PageRequest::Watch { json: detail(event)?, bytes })
    });
    listen("sortie:stop", |_| Some(PageRequest::Stop));
    let page = BrowserPage { request, canvas: Canvas::new(), pointer: PointerLock::new(), screen: default() };
    app.insert_resource(WebPage(Box::new(SendWrapper::new(page))));
}

fn detail(event: &Event) -> Option<String> {
    event.dyn_ref::<CustomEvent>()?.detail().as_string()
}

pub(super) fn send_status(json: &str) {
    let options = CustomEventInit::new();
    options.set_detail(&json.into());
    if let Ok(event) = CustomEvent::new_with_event_init_dict("sortie:status", &options) {
        _ = dom::window().dispatch_event(&event);
    }
}

struct BrowserPage {
    request: Rc<Cell<Option<PageRequest>>>,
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

    fn take_request(&self) -> Option<PageRequest> {
        self.request.take()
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
