//! Small helpers for the browser's own objects.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Document, Event, EventTarget, HtmlCanvasElement, Window};

pub(super) const CANVAS_SELECTOR: &str = "#game";

pub(super) fn window() -> Window {
    web_sys::window().expect("the game runs in a page, and not in a worker")
}

pub(super) fn document() -> Document {
    window().document().expect("a page has a document")
}

pub(super) fn canvas() -> HtmlCanvasElement {
    let element = document().query_selector(CANVAS_SELECTOR).ok().flatten();
    element.and_then(|element| element.dyn_into().ok()).expect("the page has the game's canvas")
}

/// Listens for as long as the page lives. The handler may prevent the event's default.
pub(super) fn listen(target: &EventTarget, name: &'static str, handler: impl FnMut(&Event) + 'static) {
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), handler)
        .forget();
}

/// Reads a property that not every browser has. It is `undefined` where it, or the object, is missing.
pub(super) fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Calls a method that not every browser has. Returns `None` if it is missing or throws.
pub(super) fn call(object: &JsValue, method: &str, arguments: &[&str]) -> Option<JsValue> {
    let arguments: Array = arguments.iter().copied().map(JsValue::from).collect();
    property(object, method).dyn_ref::<Function>()?.apply(object, &arguments).ok()
}

/// Calls a method that the browser may refuse. A refusal is expected, so it is kept out of the console.
pub(super) fn request(object: &JsValue, method: &str) {
    if let Some(promise) = call(object, method, &[]).and_then(|result| result.dyn_into::<Promise>().ok()) {
        let outcome = JsFuture::from(promise);
        spawn_local(async move { _ = outcome.await });
    }
}

/// Reads `isActive` or `hasBeenActive`, which say whether the player has just clicked or pressed a key, or ever has.
/// An older browser does not say.
pub(super) fn user_activation(flag: &str) -> Option<bool> {
    property(&property(&window().navigator(), "userActivation"), flag).as_bool()
}
