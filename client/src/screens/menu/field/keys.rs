//! Turns keystrokes into edits.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::{CaretMotion, FieldEdit};

/// The modifier keys that are down. They are tracked for each keystroke, because one slow frame may hold
/// the whole of a Ctrl+V.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::screens::menu) struct Modifiers {
    /// The key that is down as Control, or as the Command key of a Mac.
    command: Option<KeyCode>,
    shift: Option<KeyCode>,
}

impl Modifiers {
    /// Call this with every press and every release.
    pub(in crate::screens::menu) fn update(&mut self, keystroke: &KeyboardInput) {
        self.command.take_if(|key| *key == keystroke.key_code);
        self.shift.take_if(|key| *key == keystroke.key_code);
        match keystroke.logical_key {
            _ if !keystroke.state.is_pressed() => {}
            Key::Control | Key::Super => self.command = Some(keystroke.key_code),
            Key::Shift => self.shift = Some(keystroke.key_code),
            _ => {}
        }
    }

    pub(in crate::screens::menu) fn edit_for(self, keystroke: &KeyboardInput) -> Option<FieldEdit> {
        let is_command = self.command.is_some();
        let is_shift = self.shift.is_some();
        Some(match &keystroke.logical_key {
            _ if !keystroke.state.is_pressed() => return None,
            Key::Character(typed) if is_command => return shortcut(typed, keystroke.key_code),
            Key::Character(_) | Key::Space if !is_command => {
                FieldEdit::Type(keystroke.text.as_ref()?.to_string())
            }
            Key::Insert if is_command => FieldEdit::Copy,
            Key::Insert if is_shift => FieldEdit::Paste,
            Key::Delete if is_shift => FieldEdit::Cut,
            Key::Backspace => FieldEdit::Erase(self.step(-1)),
            Key::Delete => FieldEdit::Erase(self.step(1)),
            Key::Home => self.move_or_select(CaretMotion::ToStart),
            Key::End => self.move_or_select(CaretMotion::ToEnd),
            _ => return None,
        })
    }

    /// The edit that the left arrow (−1) or the right arrow (1) makes.
    pub(in crate::screens::menu) fn arrow(self, direction: isize) -> FieldEdit {
        self.move_or_select(self.step(direction))
    }

    fn step(self, direction: isize) -> CaretMotion {
        match (self.command.is_some(), direction < 0) {
            (false, true) => CaretMotion::LetterBack,
            (false, false) => CaretMotion::LetterForward,
            (true, true) => CaretMotion::WordBack,
            (true, false) => CaretMotion::WordForward,
        }
    }

    fn move_or_select(self, motion: CaretMotion) -> FieldEdit {
        if self.shift.is_some() { FieldEdit::Select(motion) } else { FieldEdit::Move(motion) }
    }
}

/// Shortcuts go by the layout's letters. A layout with no Latin letters has them where QWERTY does.
fn shortcut(typed: &str, key: KeyCode) -> Option<FieldEdit> {
    let shortcuts = [
        ("a", KeyCode::KeyA, FieldEdit::SelectAll),
        ("c", KeyCode::KeyC, FieldEdit::Copy),
        ("x", KeyCode::KeyX, FieldEdit::Cut),
        ("v", KeyCode::KeyV, FieldEdit::Paste),
    ];
    let is_pressed = |letter: &str, position| {
        if typed.is_ascii() { typed.eq_ignore_ascii_case(letter) } else { key == position }
    };
    shortcuts.into_iter().find(|(letter, position, _)| is_pressed(letter, *position)).map(|(.., edit)| edit)
}
