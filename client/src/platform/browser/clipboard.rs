//! The system's clipboard, through the `copy` and `paste` events. Bevy's own needs `navigator.clipboard`, which a
//! plain `http://` page lacks.

use std::sync::{Arc, Mutex};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use gloo_events::{EventListener, EventListenerOptions};

use super::dom;

const FORMAT: &str = "text/plain";

pub(super) fn plugin(app: &mut App) {
    let pasted = Pasted::default();
    app.insert_resource(pasted.clone());
    dom::listen(&dom::document(), "paste", move |event| {
        // What is pasted into the page's own fields may be a password.
        if dom::document().active_element().is_some_and(|element| dom::canvas().is_same_node(Some(&element)))
            && let Ok(mut slot) = pasted.0.lock()
        {
            let text = dom::call(&dom::property(event, "clipboardData"), "getData", &[FORMAT]);
            *slot = text.and_then(|text| text.as_string());
        }
    });
}

/// The text of the last `paste` event. The browser sends that before the frame in which the game reads the keys.
#[derive(Resource, Clone, Default)]
struct Pasted(Arc<Mutex<Option<String>>>);

#[derive(SystemParam)]
pub(crate) struct SystemClipboard<'w>(Res<'w, Pasted>);

impl SystemClipboard<'_> {
    pub(crate) fn get(&mut self) -> Option<String> {
        self.0.0.lock().ok()?.take()
    }

    /// Returns whether the browser took the text, as it does just after a click or a key.
    pub(crate) fn set(&mut self, text: &str) -> bool {
        let text = text.to_owned();
        let options = EventListenerOptions::enable_prevent_default();
        let _fill = EventListener::new_with_options(&dom::document(), "copy", options, move |event| {
            dom::call(&dom::property(event, "clipboardData"), "setData", &[FORMAT, &text]);
            event.prevent_default();
        });
        dom::call(&dom::document(), "execCommand", &["copy"]).is_some_and(|is_done| is_done.is_truthy())
    }
}
