//! Keys on the screen, for typing with a gamepad or a finger.

use bevy::prelude::*;

use super::field::{Edit, Span};
use super::{Frame, Menu, Poke};

const LAYOUTS: [[&str; 4]; 3] = [
    ["1234567890", "qwertyuiop", "asdfghjkl:", "zxcvbnm.-?"],
    ["1234567890", "QWERTYUIOP", "ASDFGHJKL:", "ZXCVBNM.-?"],
    ["!@#$%^&*()", "[]{}<>/\\|~", "+=_,;'\"`€£", "áéíóúäöüñç"],
];

/// While it is up, its keys stand in for the open screen's items, and its strokes go to one field there.
pub(super) struct Keyboard {
    field: usize,
    layout: usize,
    stroke: Option<Poke>,
    is_done: bool,
}

impl Keyboard {
    /// It comes after the copy of the field.
    pub(super) const FIRST_KEY: usize = 1;

    pub(super) fn new(field: usize) -> Self {
        Self { field, layout: 0, stroke: None, is_done: false }
    }

    pub(super) fn take_stroke(&mut self, item: usize) -> Option<Poke> {
        self.stroke.take_if(|_| item == self.field)
    }

    fn list_keys(&mut self, menu: &mut Menu) {
        for keys in LAYOUTS[self.layout] {
            menu.side_by_side(keys.chars().count());
            for key in keys.chars().map(String::from) {
                if menu.button(&key) {
                    self.stroke = Some(Poke::Edit(Edit::Type(key)));
                }
            }
        }
        menu.side_by_side(4);
        if menu.button(["ABC", "#+=", "abc"][self.layout]) {
            self.layout = (self.layout + 1) % LAYOUTS.len();
        }
        if menu.button("Space") {
            self.stroke = Some(Poke::Edit(Edit::Type(" ".into())));
        }
        if menu.button("Erase") {
            self.stroke = Some(Poke::Edit(Edit::Erase(Span::LetterBack)));
        }
        if menu.primary("Done") {
            (self.stroke, self.is_done) = (Some(Poke::Press), true);
        }
    }
}

impl Menu {
    pub(super) fn put_keyboard_away(&mut self) {
        if let Some(keyboard) = self.keyboard.take() {
            (self.focus, self.is_backing_out) = (Some(keyboard.field), false);
        }
    }
}

pub(super) fn cover_page(mut menu: ResMut<Menu>) {
    let Some(mut keyboard) = menu.keyboard.take() else { return };
    let field = menu.page.items.get(keyboard.field).filter(|_| !keyboard.is_done).cloned();
    let Some(field) = field else {
        menu.focus = Some(keyboard.field);
        return;
    };
    menu.begin(Frame::Card, "");
    keyboard.stroke = menu.take_poke().filter(|poke| *poke != Poke::Press);
    menu.add(&field.label, &field.value, field.kind);
    keyboard.list_keys(&mut menu);
    menu.keyboard = Some(keyboard);
}
