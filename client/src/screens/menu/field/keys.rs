//! Turns keystrokes into edits.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::{Edit, Span};

/// The modifiers that are down. They are followed stroke by stroke, as a slow frame may hold the whole of Ctrl+V.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::screens::menu) struct Modifiers {
    /// The key that is down as Control, or as the Command key of a Mac.
    command: Option<KeyCode>,
    shift: Option<KeyCode>,
}

impl Modifiers {
    /// Takes every stroke, up or down.
    pub(in crate::screens::menu) fn follow(&mut self, stroke: &KeyboardInput) {
        self.command.take_if(|key| *key == stroke.key_code);
        self.shift.take_if(|key| *key == stroke.key_code);
        match stroke.logical_key {
            _ if !stroke.state.is_pressed() => {}
            Key::Control | Key::Super => self.command = Some(stroke.key_code),
            Key::Shift => self.shift = Some(stroke.key_code),
            _ => {}
        }
    }

    pub(in crate::screens::menu) fn edit_for(self, stroke: &KeyboardInput) -> Option<Edit> {
        let is_command = self.command.is_some();
        let is_shift = self.shift.is_some();
        Some(match &stroke.logical_key {
            _ if !stroke.state.is_pressed() => return None,
            Key::Character(typed) if is_command => return shortcut(typed, stroke.key_code),
            Key::Character(_) | Key::Space if !is_command => Edit::Type(stroke.text.as_ref()?.to_string()),
            Key::Insert if is_command => Edit::Copy,
            Key::Insert if is_shift => Edit::Paste,
            Key::Delete if is_shift => Edit::Cut,
            Key::Backspace => Edit::Erase(self.step(-1)),
            Key::Delete => Edit::Erase(self.step(1)),
            Key::Home => self.go(Span::ToStart),
            Key::End => self.go(Span::ToEnd),
            _ => return None,
        })
    }

    /// What the left arrow (−1) or the right arrow (1) does.
    pub(in crate::screens::menu) fn arrow(self, direction: isize) -> Edit {
        self.go(self.step(direction))
    }

    fn step(self, direction: isize) -> Span {
        match (self.command.is_some(), direction < 0) {
            (false, true) => Span::LetterBack,
            (false, false) => Span::LetterForward,
            (true, true) => Span::WordBack,
            (true, false) => Span::WordForward,
        }
    }

    fn go(self, span: Span) -> Edit {
        if self.shift.is_some() { Edit::Select(span) } else { Edit::Move(span) }
    }
}

/// Shortcuts go by the layout's letters. A layout with no Latin letters has them where QWERTY does.
fn shortcut(typed: &str, key: KeyCode) -> Option<Edit> {
    let shortcuts = [
        ("a", KeyCode::KeyA, Edit::SelectAll),
        ("c", KeyCode::KeyC, Edit::Copy),
        ("x", KeyCode::KeyX, Edit::Cut),
        ("v", KeyCode::KeyV, Edit::Paste),
    ];
    let is_struck = |letter: &str, position| {
        if typed.is_ascii() { typed.eq_ignore_ascii_case(letter) } else { key == position }
    };
    shortcuts.into_iter().find(|(letter, position, _)| is_struck(letter, *position)).map(|(.., edit)| edit)
}
