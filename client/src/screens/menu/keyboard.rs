//! The on-screen keyboard, for typing with a gamepad or a finger.

use bevy::prelude::*;

use super::field::{CaretMotion, FieldEdit};
use super::{Menu, PageLayout, UiEvent};

const LAYOUTS: [[&str; 4]; 3] = [
    ["1234567890", "qwertyuiop", "asdfghjkl:", "zxcvbnm.-?"],
    ["1234567890", "QWERTYUIOP", "ASDFGHJKL:", "ZXCVBNM.-?"],
    ["!@#$%^&*()", "[]{}<>/\\|~", "+=_,;'\"`€£", "áéíóúäöüñç"],
];

/// While the keyboard is open, its keys replace the screen's items, and its keystrokes go to one field of that screen.
pub(super) struct OnScreenKeyboard {
    field: usize,
    layout: usize,
    keystroke: Option<UiEvent>,
    is_done: bool,
}

impl OnScreenKeyboard {
    /// The index of the first key. Item 0 is a copy of the field that is being edited.
    pub(super) const FIRST_KEY: usize = 1;

    pub(super) fn new(field: usize) -> Self {
        Self { field, layout: 0, keystroke: None, is_done: false }
    }

    pub(super) fn take_keystroke(&mut self, item: usize) -> Option<UiEvent> {
        self.keystroke.take_if(|_| item == self.field)
    }

    fn list_keys(&mut self, menu: &mut Menu) {
        for keys in LAYOUTS[self.layout] {
            menu.side_by_side(keys.chars().count());
            for key in keys.chars().map(String::from) {
                if menu.button(&key) {
                    self.keystroke = Some(UiEvent::Edit(FieldEdit::Type(key)));
                }
            }
        }
        menu.side_by_side(5);
        // A finger has no key for going back.
        self.is_done |= menu.button("Hide");
        if menu.button(["ABC", "#+=", "abc"][self.layout]) {
            self.layout = (self.layout + 1) % LAYOUTS.len();
        }
        if menu.button("Space") {
            self.keystroke = Some(UiEvent::Edit(FieldEdit::Type(" ".into())));
        }
        if menu.button("Erase") {
            self.keystroke = Some(UiEvent::Edit(FieldEdit::Erase(CaretMotion::LetterBack)));
        }
        if menu.primary("Done") {
            self.keystroke = Some(UiEvent::Press);
            self.is_done = true;
        }
    }
}

impl Menu {
    pub(super) fn close_keyboard(&mut self) {
        if let Some(keyboard) = self.keyboard.take() {
            self.focus = Some(keyboard.field);
            self.is_going_back = false;
        }
    }
}

/// Replaces the page that the screen has just listed with the keyboard's, if the keyboard is open.
pub(super) fn replace_page(mut menu: ResMut<Menu>) {
    let Some(mut keyboard) = menu.keyboard.take() else { return };
    let field = menu.page.items.get(keyboard.field).filter(|_| !keyboard.is_done).cloned();
    let Some(field) = field else {
        menu.focus = Some(keyboard.field);
        return;
    };
    menu.begin(PageLayout::Keyboard, "");
    keyboard.keystroke = menu.take_event().filter(|event| *event != UiEvent::Press);
    menu.add(&field.label, &field.value, field.kind);
    keyboard.list_keys(&mut menu);
    menu.keyboard = Some(keyboard);
}
