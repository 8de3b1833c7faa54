//! Editing a line of text. Bevy's own editor lives on a node, and a menu's nodes are made anew at each change.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

/// Control, or the Command key of a Mac.
const COMMAND_KEYS: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    Type(String),
    /// The character before the caret.
    Erase,
    EraseWord,
    /// The character after the caret.
    Delete,
    /// By this many characters to the right, or as far as there are any.
    Move(isize),
}

impl Edit {
    /// What is copied from a page or a terminal often has spaces round it, and line breaks in it.
    fn paste(copied: &str) -> Self {
        let lines = copied.split(['\r', '\n', '\t']).map(str::trim).filter(|line| !line.is_empty());
        Self::Type(lines.collect::<Vec<_>>().join(" "))
    }
}

/// How many characters follow it, so that it is at the end of a text that it has not been moved in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Caret(usize);

impl Caret {
    /// The text before it, and after it.
    pub(super) fn split(self, text: &str) -> (&str, &str) {
        text.split_at(text.char_indices().rev().take(self.0).last().map_or(text.len(), |(index, _)| index))
    }

    pub(super) fn apply(&mut self, edit: Edit, text: &mut String, max_chars: usize) {
        let (before, after) = self.split(text);
        let (mut before, mut after) = (before.to_owned(), after.chars());
        let length = text.chars().count();
        match edit {
            Edit::Type(typed) => {
                before.extend(
                    typed.chars().filter(|it| !it.is_control()).take(max_chars.saturating_sub(length)),
                );
            }
            Edit::Erase => _ = before.pop(),
            Edit::EraseWord => before.truncate(before.trim_end().trim_end_matches(|it| it != ' ').len()),
            Edit::Delete => (_, self.0) = (after.next(), self.0.saturating_sub(1)),
            Edit::Move(right) => self.0 = self.0.saturating_sub_signed(right).min(length),
        }
        *text = before + after.as_str();
    }
}

/// Turns keystrokes into edits.
#[derive(SystemParam)]
pub(super) struct Typist<'w, 's> {
    clipboard: Option<ResMut<'w, Clipboard>>,
    /// Followed stroke by stroke, as a slow frame may hold the whole of Ctrl+V.
    is_commanding: Local<'s, bool>,
}

impl Typist<'_, '_> {
    /// Takes every stroke, up or down.
    pub(super) fn read(&mut self, stroke: &KeyboardInput) -> Option<Edit> {
        if COMMAND_KEYS.contains(&stroke.key_code) {
            *self.is_commanding = stroke.state.is_pressed();
        }
        // A layout with no Latin letters has its shortcuts where QWERTY does.
        let is_v = |letter: &str| {
            letter.eq_ignore_ascii_case("v") || (!letter.is_ascii() && stroke.key_code == KeyCode::KeyV)
        };
        Some(match (&stroke.logical_key, *self.is_commanding) {
            _ if !stroke.state.is_pressed() => return None,
            (Key::Character(letter), true) if is_v(letter) => {
                Edit::paste(&self.clipboard.as_mut()?.fetch_text().poll_result()?.ok()?)
            }
            (Key::Character(_) | Key::Space, false) => Edit::Type(stroke.text.as_ref()?.to_string()),
            (Key::Backspace, false) => Edit::Erase,
            (Key::Backspace, true) => Edit::EraseWord,
            (Key::Delete, _) => Edit::Delete,
            (Key::Home, _) => Edit::Move(isize::MIN),
            (Key::End, _) => Edit::Move(isize::MAX),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use sortie_netclient::Address;

    use super::*;

    /// The text after some edits, with a bar for the caret.
    fn edited(text: &str, max_chars: usize, edits: impl IntoIterator<Item = Edit>) -> String {
        let (mut text, mut caret) = (text.to_owned(), Caret::default());
        edits.into_iter().for_each(|edit| caret.apply(edit, &mut text, max_chars));
        let (before, after) = caret.split(&text);
        format!("{before}|{after}")
    }

    #[test]
    fn edits_happen_at_the_caret_which_stays_within_the_text() {
        use Edit::{Delete, Erase, EraseWord, Move, Type};
        assert_eq!(edited("Оля 李", 9, [Move(-2), Erase, Type("ьга".into())]), "Ольга| 李");
        assert_eq!(edited("李ab", 9, [Move(isize::MIN), Move(-1), Erase, Delete, Move(1)]), "a|b");
        assert_eq!(edited("ab", 9, [Move(-1), Move(isize::MAX), Delete, Move(-1)]), "a|b");
        assert_eq!(edited("good luck all", 20, [Move(-3), EraseWord]), "good |all");
    }

    #[test]
    fn a_paste_is_one_clean_line_within_the_limit() {
        assert_eq!(edited("", 99, [Edit::paste(" one\r\n\ttwo\x1b[2J  three\n")]), "one two[2J  three|");
        assert_eq!(edited("<>", 5, [Edit::Move(-1), Edit::paste(&"李".repeat(100_000))]), "<李李李|>");
        let address = edited("", 16, [Edit::paste("  \n example.org:7800 \r\n")]);
        assert_eq!(address.trim_end_matches('|').parse::<Address>().unwrap().to_string(), "example.org:7800");
    }
}
