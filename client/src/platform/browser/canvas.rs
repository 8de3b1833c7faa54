//! The game's canvas: its size, and the input on it that the browser must not act on.
//!
//! Winit can only prevent every default or none, and the first would take F5, F11 and pasting from the player.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bevy::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, KeyboardEvent, MouseEvent};

use super::dom;
use crate::platform::shortcuts::is_left_to_browser;

pub(super) struct Canvas {
    element: HtmlCanvasElement,
    bound_keys: Rc<RefCell<Vec<KeyCode>>>,
    /// The stretch that the canvas's style has now.
    stretch: Cell<Option<f32>>,
}

impl Canvas {
    pub(super) fn new() -> Self {
        let element = dom::canvas();
        let bound_keys = Rc::<RefCell<Vec<KeyCode>>>::default();
        // Firefox opens its menu bar as Alt comes up.
        for name in ["keydown", "keyup"] {
            let bound_keys = bound_keys.clone();
            dom::listen(&element, name, move |event| {
                let Some(key) = event.dyn_ref::<KeyboardEvent>() else { return };
                if !is_left_to_browser(&key.code(), key.ctrl_key() || key.meta_key(), &bound_keys.borrow()) {
                    event.prevent_default();
                }
            });
        }
        // A touch that is not prevented is repeated as a click, and a double tap zooms.
        for name in ["contextmenu", "wheel", "touchstart", "auxclick"] {
            dom::listen(&element, name, |event| event.prevent_default());
        }
        // The middle button scrolls or pastes, and those at the side go back and forward.
        for name in ["mousedown", "mouseup"] {
            dom::listen(&element, name, |event| {
                if event.dyn_ref::<MouseEvent>().is_some_and(|mouse| mouse.button() != 0) {
                    event.prevent_default();
                }
            });
        }
        let clicked = element.clone();
        dom::listen(&element, "pointerdown", move |_| _ = clicked.focus());
        Self { element, bound_keys, stretch: Cell::new(None) }
    }

    pub(super) fn reserve_keys(&self, keys: Vec<KeyCode>) {
        self.bound_keys.replace(keys);
    }

    /// The size of the canvas's parent, in CSS pixels.
    pub(super) fn available_size(&self) -> Vec2 {
        let size = |parent: web_sys::Element| ivec2(parent.client_width(), parent.client_height()).as_vec2();
        self.element.parent_element().map(size).unwrap_or_default()
    }

    /// Lays the canvas out smaller than its parent by this factor, and stretches it to fill the parent.
    ///
    /// Winit always draws one pixel for each of the screen's in the canvas's layout box, and gives pointer positions
    /// within that box. A transform changes neither, so this is how to draw fewer pixels.
    pub(super) fn set_stretch(&self, stretch: f32) {
        if self.stretch.replace(Some(stretch)) == Some(stretch) {
            return;
        }
        let side = format!("{}%", 100.0 / stretch);
        let transform = if stretch == 1.0 { "none".into() } else { format!("scale({stretch})") };
        let properties = [
            ("width", side.as_str()),
            ("height", &side),
            ("transform", &transform),
            ("transform-origin", "0 0"),
        ];
        for (name, value) in properties {
            _ = self.element.style().set_property_with_priority(name, value, "important");
        }
    }
}
