//! A line of text that can be edited. Bevy's own editor cannot hide a password, and it lives on a node, while a
//! menu's nodes are made anew at each change.

mod clipboard;
mod keys;
mod selection;
mod view;

use bevy::prelude::*;

pub(super) use self::clipboard::TextClipboard;
pub(super) use self::keys::Modifiers;
pub(super) use self::selection::{Edit, Selection, Span};
pub(super) use self::view::{FieldText, text_box};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((clipboard::plugin, view::plugin));
}

/// The state of the field that has the focus. The text itself belongs to the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Editor {
    pub(super) selection: Selection,
    pub(super) preedit: Preedit,
}

/// What an input method is composing. It is shown in the selection's place until it is committed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Preedit {
    pub(super) text: String,
    /// The byte that the input method's caret is before.
    pub(super) caret: Option<usize>,
}

/// A bullet for each character, so that a selection fits the masked text as it does the real one.
pub(super) fn mask(text: &str) -> String {
    "•".repeat(text.chars().count())
}
